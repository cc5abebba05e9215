/* The message for a value that cannot be saved, with the path that leads to it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "content/files.h"
#include "persist/writer.h"

enum { MESSAGE_SIZE = 1024, STEPS_SHOWN = 12 };

#define APPEND(message, ...)                                                                       \
  snprintf((message) + strlen(message), MESSAGE_SIZE - strlen(message), __VA_ARGS__)

static void describe_member(rpg_world *world, rpg_saved_list list, rpg_handle id, char *message) {
  rpg_entity_id owner = {id.index, id.generation};
  rpg_effect_info effect;
  rpg_entity_info entity;
  rpg_item item;
  if (list == RPG_SAVED_EVENTS || list == RPG_SAVED_WATCHERS) {
    APPEND(message, list == RPG_SAVED_EVENTS ? "a pending event: ev" : "a watcher: its callback");
    return;
  }
  if (rpg_inspect_gear(world, (rpg_gear_id){id.index, id.generation}, &item, NULL) == RPG_OK) {
    APPEND(message, "the worn '%s': item", rpg_name_text(world, item.base));
    return;
  }
  if (rpg_inspect_effect(world, (rpg_effect_id){id.index, id.generation}, &effect) == RPG_OK) {
    APPEND(message, "'%s' on ", rpg_name_text(world, effect.name));
    owner = effect.owner;
  }
  if (rpg_inspect_entity(world, owner, &entity) == RPG_OK)
    APPEND(message, "%s (id %" PRIu64 "): data", entity.name, entity.number);
}

static void describe_root(const rpgl_writer *out, const rpgl_node *node, char *message) {
  for (rpg_saved_list list = 0; list < RPG_SAVED_LISTS; list++) {
    rpg_saved_member member;
    for (size_t i = 0; rpgl_root_keys[list] && rpg_saving_member(out->saving, list, i, &member);
         i++) {
      if (rpgv_is_same(rpgl_object_of_member(out, list, member), rpgl_value_of_node(node))) {
        describe_member(out->frame->world, list, member.handle, message);
        return;
      }
    }
  }
}

static void describe_content(const rpgl_content *record, int steps, char *message) {
  if (record->path.parent && steps == 0)
    APPEND(message, "...");
  else if (record->path.parent)
    describe_content(record->path.parent, steps - 1, message);
  rpgl_describe_step(message, MESSAGE_SIZE, record->path);
}

static void describe_step(const rpgl_writer *out, rpgl_path step, char *message) {
  uint64_t entity = 0;
  rpgv_push(out->frame->lua, step.key);
  if (rpg_lua_entity_number(out->frame->lua, -1, &entity))
    APPEND(message, "[entity %" PRIu64 "]", entity);
  else
    rpgl_describe_step(message, MESSAGE_SIZE, step);
  lua_pop(out->frame->lua, 1);
}

/* Nodes do not keep this, since only a refusal needs it. */
static rpgl_path step_to(const rpgl_node *node) {
  const rpgv_value parent = rpgl_value_of_node(node->parent);
  if (node->parent->tag == RPGV_TABLE) {
    RPGV_EACH_PAIR (pair, parent.as.table)
      if (rpgv_is_same(pair.at.value, rpgl_value_of_node(node)))
        return (rpgl_path){.route = RPGL_BY_FIELD, .key = pair.at.key};
    return (rpgl_path){.route = parent.as.table->metatable == node->address ? RPGL_BY_METATABLE
                                                                            : RPGL_BY_FIELD};
  }
  for (int i = 0; node->parent->tag == RPGV_CLOSURE && i < parent.as.closure->upvalue_count; i++) {
    if (parent.as.closure->upvalues[i]->value == node->address) {
      return (rpgl_path){.route = RPGL_BY_UPVALUE,
                         .key = rpgl_value_of_name(parent.as.closure->proto->captures[i].name)};
    }
  }
  return (rpgl_path){.route = RPGL_BY_VALUE};
}

static void describe_node(const rpgl_writer *out, const rpgl_node *node, int steps, char *message) {
  if (node->is_content) {
    describe_content(node->address, steps, message);
  } else if (node->tag == RPGL_RUN) {
    APPEND(message, "a run of %s: a local or an argument", (const char *)node->address);
  } else if (!node->parent) {
    describe_root(out, node, message);
  } else if (steps > 0) {
    describe_node(out, node->parent, steps - 1, message);
    describe_step(out, step_to(node), message);
  } else {
    while (node->parent && !node->is_content)
      node = node->parent;
    describe_node(out, node, STEPS_SHOWN, message);
    APPEND(message, "...");
  }
}

void rpgl_refuse_to_save(const rpgl_writer *out, rpgl_path step, const char *verb,
                         const char *what) {
  if (out->is_checksum)
    return;
  char message[MESSAGE_SIZE] = "";
  APPEND(message, "cannot %s ", out->is_export ? "export" : "save");
  describe_node(out, out->parent, STEPS_SHOWN, message);
  describe_step(out, step, message);
  APPEND(message, " %s %s", verb, what);
  const rpgl_node *root = out->parent;
  while (root->parent)
    root = root->parent;
  APPEND(message, "%s",
         root->tag == RPGL_RUN
             ? "; give the rule an `on_load`, or keep it in a table of rpg.transient"
             : "; keep it in a table of rpg.transient");
  rpg_saving_fail(out->saving, RPG_ERROR_ARGUMENT, message);
  longjmp(*out->work.on_failure, 1);
}

void rpgl_refuse_to_save_run(const rpgl_writer *out, const char *rule) {
  if (out->is_checksum)
    return;
  char message[MESSAGE_SIZE] = "";
  APPEND(message,
         "cannot %s a run of %s: it waits inside a function of C, or in code without debug "
         "information; give the rule an `on_load`",
         out->is_export ? "export" : "save", rule);
  rpg_saving_fail(out->saving, RPG_ERROR_ARGUMENT, message);
  longjmp(*out->work.on_failure, 1);
}
