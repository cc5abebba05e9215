/* The walk from its roots, which are the engine's objects, the content that has changed and the
 * waiting runs; and writing each kind of object. */
#include <string.h>

#include "api/api.h"
#include "api/effects.h"
#include "api/entities.h"
#include "api/event_tables.h"
#include "base/callbacks.h"
#include "base/outputs.h"
#include "base/protected_calls.h"
#include "content/files.h"
#include "persist/persist.h"
#include "persist/writer.h"
#include "rpg/internal/sorting.h"

static const rpgl_path HERE = {.route = RPGL_BY_VALUE};

/* ---- Handles. Each function is for the one on top. ---- */

static void write_remains(const rpgl_writer *out, const rpgl_finished_effect *remains) {
  rpg_saving *saving = out->saving;
  rpg_put_text(saving, "kind", rpgl_effect_kinds[remains->kind]);
  rpg_put_name(saving, "name", remains->name);
  rpg_put_name(saving, "slot", remains->slot);
  rpg_put_names(saving, "tags", remains->tags);
  rpg_put_number_array(saving, "params", remains->params);
  rpg_put_integer(saving, "stacks", remains->stacks);
  rpg_put_flag(saving, "paused", remains->paused);
  rpg_put_number(saving, "remaining", remains->remaining);
  rpg_put_number(saving, "period", remains->period);
  rpg_put_number(saving, "shield", remains->shield);
}

/* For an effect that has had no need of its source's handle yet. */
static void write_source(rpgl_writer *out, rpg_handle source) {
  if (rpgl_push_attachment(out->frame, source)) {
    rpgl_write_value(out, "source", rpgv_pop(out->frame->lua), HERE);
  } else if (rpg_saving_position(out->saving, source) >= 0) {
    rpg_put_object(out->saving, "source");
    rpg_put_integer(out->saving, "entity", rpg_saving_position(out->saving, source));
    rpg_put_end(out->saving);
  }
}

static void write_finished_effect(rpgl_writer *out) {
  lua_State *lua = out->frame->lua;
  const rpgl_finished_effect remains = rpgl_read_finished_effect(out->frame, lua_gettop(lua));
  write_remains(out, &remains);
  rpg_put_object(out->saving, "fields");
  for (int i = 0; i < RPGL_KEPT_FIELD_COUNT; i++) {
    const rpgl_word word = rpgl_kept_fields[i].word;
    lua_getiuservalue(lua, -1, rpgl_kept_fields[i].user_value);
    const rpgv_value value = rpgv_pop(lua);
    rpgl_push_word(out->frame, word);
    const rpgl_path step = {.route = RPGL_BY_FIELD, .key = rpgv_pop(lua)};
    if (word == WORD_DATA && !rpgv_is_nil(value) && rpgl_is_blank(out, value.as.table)) {
      rpgl_blank_data *blank = RPGL_WORK_NEW(&out->work, rpgl_blank_data, 1);
      *blank = (rpgl_blank_data){out->parent, value.as.table, out->blank_data};
      out->blank_data = blank;
    } else if (!rpgv_is_nil(value)) {
      rpgl_write_value(out, rpgl_word_texts[word], value, step);
    } else if (word == WORD_SOURCE) {
      write_source(out, RPG_HANDLE(remains.source));
    }
  }
  rpg_put_end(out->saving);
}

static void write_handle(rpgl_writer *out, rpgl_class handle_class) {
  lua_State *lua = out->frame->lua;
  const rpgl_handle *handle = lua_touserdata(lua, -1);
  const int64_t position = rpg_saving_position(out->saving, handle->id);
  uint64_t number = 0;
  rpg_put_text(out->saving, "handle", rpgl_class_name(handle_class));
  if (rpg_lua_entity_number(lua, -1, &number)) { /* An entity that the save does not hold. */
    rpgl_push_entity_name(out->frame, -1);
    rpg_put_integer(out->saving, "id", (int64_t)number);
    rpg_put_text(out->saving, "name", rpgv_pop(lua).as.string->text);
    rpg_put_flag(out->saving, "elsewhere",
                 rpgl_is_elsewhere(out->frame, -1) || rpg_is_live(out->frame->world, handle->id));
  } else if (position >= 0) {
    rpg_put_integer(out->saving, "of", position);
  } else if (handle_class == RPGL_EFFECT) {
    write_finished_effect(out);
  }
  if (handle_class == RPGL_WATCHER && position >= 0) {
    lua_getiuservalue(lua, -1, RPGL_WATCHER_FUNCTION);
    rpgl_write_value(out, "callback", rpgv_pop(lua), HERE);
  }
}

/* ---- Nodes ---- */

static void write_name(rpgl_writer *out, const rpgl_content *record) {
  const rpgl_path *path = &record->path;
  const rpgl_content *parent = rpgl_saved_parent_of(out, record);
  rpg_put_object(out->saving, "content");
  rpg_put_text(out->saving, "by", rpgl_route_words[path->route]);
  if (parent)
    rpg_put_integer(out->saving, "of", rpgl_reach_content(out, parent)->number);
  if (path->parent && path->route == RPGL_BY_ITEM && !out->is_checksum)
    rpg_put_integer(out->saving, "among", (int64_t)path->parent->item_count);
  if (!rpgv_is_nil(path->scope) && (path->parent || rpgv_length(path->scope.as.string) > 0))
    rpgl_write_value(out, path->parent ? "called" : "in", path->scope, HERE);
  if (!rpgv_is_nil(path->key))
    rpgl_write_value(out, "name", path->key, HERE);
  rpg_put_end(out->saving);
}

/* Every process has the library, and the options of a definition are no script's to hold. A
 * function is copied by naming its code. */
static bool can_be_copied(const rpgl_writer *out, const rpgl_content *record) {
  const rpgv_value object = record->object;
  if (object.tag == RPGV_TABLE)
    return record->path.route != RPGL_BY_LIBRARY && !record->is_frozen;
  return record->upvalue ||
         (object.tag == RPGV_CLOSURE && rpgl_name_code(&out->work, object.as.closure->proto));
}

static bool is_class(rpgv_value object) {
  if (object.tag == RPGV_TABLE) {
    RPGV_EACH_PAIR (pair, object.as.table)
      if (rpgv_type(pair.at.key) == LUA_TSTRING &&
          strcmp(pair.at.key.as.string->text, "__index") == 0)
        return true;
  }
  return false;
}

/* What the main script makes for an entity before its first tick is content like any other, and
 * the same path in another world leads to what it made for another entity. */
static bool is_entitys_own(const rpgl_writer *out, const rpgl_content *record) {
  const bool is_local_of_module =
      record->path.route == RPGL_BY_LOCAL && rpgv_length(record->path.scope.as.string) > 0;
  return !is_local_of_module && !is_class(record->object) &&
         !rpgl_was_made_by_module(out->frame, record);
}

static void write_content(rpgl_writer *out, rpgl_node *node, const rpgl_content *record) {
  const bool has_state = !out->is_export && rpgl_has_state(out->frame, record);
  node->needs_copy = node->needs_copy && can_be_copied(out, record);
  write_name(out, record);
  rpg_put_flag(out->saving, "copied", node->needs_copy);
  rpg_put_flag(out->saving, "own",
               out->is_export && node->needs_copy && is_entitys_own(out, record));
  if (record->upvalue) {
    rpg_put_flag(out->saving, "variable", true);
    rpg_put_flag(out->saving, "changed", has_state);
    if (has_state || node->needs_copy)
      rpgl_write_value(out, "value", *rpgl_upvalue_of(record)->value, HERE);
  } else if (record->object.tag == RPGV_TABLE) {
    if (has_state)
      rpgl_write_changes(out, record);
    if (node->needs_copy)
      rpgl_write_table(out, record->object.as.table);
    if (!out->is_export && rpgl_is_tracked_table(out->frame, record) &&
        rpgl_has_other_layout(out, record))
      rpgl_write_layout(out, record->object.as.table);
  } else if (node->needs_copy) {
    rpgl_write_function(out, record->object);
  } else if (!out->is_checksum) {
    rpgl_write_code(out, rpgl_name_code_in_list(&out->work, record));
  }
}

static void write_node(rpgl_writer *out, rpgl_node *node) {
  const rpgv_value object = rpgl_value_of_node(node);
  out->parent = node;
  rpg_put_object(out->saving, NULL);
  if (node->is_content) {
    write_content(out, node, node->address);
  } else if (node->tag == RPGL_VARIABLE) {
    rpg_put_flag(out->saving, "variable", true);
    rpgl_write_value(out, "value", rpgv_read(node->address), HERE);
  } else if (node->tag == RPGV_TABLE) {
    rpgl_write_table(out, object.as.table);
    if (!rpgl_is_transient(out->frame, object))
      rpgl_write_layout(out, object.as.table);
  } else if (rpgv_type(object) == LUA_TFUNCTION) {
    rpgl_write_function(out, object);
  } else {
    rpgv_push(out->frame->lua, object);
    write_handle(out, rpgl_class_of(out, object));
    lua_pop(out->frame->lua, 1);
  }
  rpg_put_end(out->saving);
}

/* ---- The engine's objects ---- */

static bool is_readable(rpg_world *world, rpg_handle id) {
  rpg_entity_info entity = {.readable = true};
  rpg_inspect_entity(world, (rpg_entity_id){id.index, id.generation}, &entity);
  return entity.readable;
}

rpgv_value rpgl_object_of_member(const rpgl_writer *out, rpg_saved_list list,
                                 rpg_saved_member member) {
  lua_State *lua = out->frame->lua;
  const uint32_t anchor = list == RPG_SAVED_EVENTS
                              ? member.event->attachment
                              : rpg_attachment(out->frame->world, member.handle);
  if (anchor == 0 || (list == RPG_SAVED_ENTITIES && !is_readable(out->frame->world, member.handle)))
    return RPGV_NIL;
  rpgl_push_ref(lua, anchor);
  if (list == RPG_SAVED_ENTITIES || list == RPG_SAVED_EFFECTS) {
    lua_getiuservalue(lua, -1, list == RPG_SAVED_ENTITIES ? RPGL_ENTITY_DATA : RPGL_EFFECT_DATA);
    lua_remove(lua, -2);
  }
  const rpgv_value object = rpgv_pop(lua);
  return object.tag == RPGV_TABLE || list == RPG_SAVED_WATCHERS ? object : RPGV_NIL;
}

/* For a tree of tables. */
static bool has_own_hints(const rpgl_writer *out, rpgv_table *table) {
  RPGV_EACH_PAIR (pair, table)
    if (pair.at.value.tag == RPGV_TABLE && has_own_hints(out, pair.at.value.as.table))
      return true;
  return rpgl_has_own_hint(out, table);
}

/* Whether the binding would make the same table again. Whether one has been made depends on how
 * hooks are written (base/callbacks.h) and on what has been read, and that must not show in a save.
 */
static bool is_as_made(const rpgl_writer *out, rpg_saved_list list, rpg_saved_member member,
                       rpgv_value object) {
  if (list == RPG_SAVED_ENTITIES || list == RPG_SAVED_EFFECTS)
    return rpgl_is_blank(out, object.as.table);
  const int top = lua_gettop(out->frame->lua);
  rpgv_push(out->frame->lua, object);
  const bool is = list == RPG_SAVED_EVENTS
                      ? rpgl_is_table_of(out->frame, member.event)
                      : list == RPG_SAVED_GEAR &&
                            rpgl_is_item_of(out->frame, (rpg_gear_id){member.handle.index,
                                                                      member.handle.generation});
  lua_settop(out->frame->lua, top);
  return is && !rpgl_content_of(out->frame, object) && !has_own_hints(out, object.as.table);
}

typedef void root_visitor(rpgl_writer *out, rpg_saved_list list, rpg_saved_member member,
                          rpgv_value object);

static void visit_roots(rpgl_writer *out, root_visitor *visit) {
  out->parent = NULL;
  for (rpg_saved_list list = 0; list < RPG_SAVED_LISTS; list++) {
    rpg_saved_member member;
    for (size_t i = 0; rpgl_root_keys[list] && rpg_saving_member(out->saving, list, i, &member);
         i++) {
      const rpgv_value object = rpgl_object_of_member(out, list, member);
      if (!rpgv_is_nil(object))
        visit(out, list, member, object);
    }
  }
}

/* A table that is as it was made counts only if something else holds it too, as a second root may.
 */
static void reach_root(rpgl_writer *out, rpg_saved_list list, rpg_saved_member member,
                       rpgv_value object) {
  if (is_as_made(out, list, member, object) && !rpgl_recall(&out->work, &object.as.table->array))
    rpgl_note(&out->work, &object.as.table->array, out);
  else
    rpgl_reach(out, object)->needs_copy = true;
}

static void reach_event_if_shared(rpgl_writer *out, rpg_saved_list list, rpg_saved_member member,
                                  rpgv_value object) {
  (void)member;
  static const rpgl_word words[] = {WORD_TAGS, WORD_PARTS};
  for (size_t i = 0; list == RPG_SAVED_EVENTS && i < RPGL_COUNT(words); i++) {
    rpgl_push_word(out->frame, words[i]);
    const rpgv_value part = rpgv_get(out->frame->lua, object.as.table, rpgv_pop(out->frame->lua));
    if (part.tag == RPGV_TABLE && rpgl_node_of(out, part))
      rpgl_reach(out, object);
  }
}

static void write_link(const rpgl_writer *out, const char *key, int64_t position,
                       rpgv_value object) {
  const rpgl_node *node = rpgl_node_of(out, object);
  if (node) {
    rpg_put_object(out->saving, NULL);
    rpg_put_integer(out->saving, key, position);
    rpg_put_integer(out->saving, "object", node->number);
    rpg_put_end(out->saving);
  }
}

static void write_root(rpgl_writer *out, rpg_saved_list list, rpg_saved_member member,
                       rpgv_value object) {
  write_link(out, rpgl_root_keys[list], member.position, object);
}

static void write_roots(rpgl_writer *out) {
  rpg_put_array(out->saving, "tables");
  visit_roots(out, write_root);
  for (const rpgl_blank_data *blank = out->blank_data; blank; blank = blank->next)
    write_link(out, "finished", blank->effect->number, rpgv_of_table(blank->table));
  rpg_put_end(out->saving);
}

/* ---- Content ---- */

typedef struct ranked {
  uint64_t rank;
  const rpgl_content *item;
} ranked;

static int compare_ranks(const void *left, const void *right) {
  const uint64_t a = ((const ranked *)left)->rank;
  const uint64_t b = ((const ranked *)right)->rank;
  return (a > b) - (a < b);
}

static bool is_worth_saving(const rpgl_writer *out, const rpgl_content *record) {
  return rpgl_has_state(out->frame, record) ||
         (!out->is_checksum &&
          ((rpgl_has_other_layout(out, record) && rpgl_is_tracked_table(out->frame, record)) ||
           (out->frame->binding->last_shown > 0 && !record->upvalue &&
            rpgl_shown_number(out->frame, record->object) != 0)));
}

typedef struct ranked_list {
  ranked *items;
  size_t count, capacity;
} ranked_list;

static void add_if_worth_saving(const rpgl_writer *out, ranked_list *list,
                                const rpgl_content *record) {
  if (!is_worth_saving(out, record))
    return;
  if (list->count == list->capacity) {
    const ranked *fewer = list->items;
    list->capacity = 2 * list->capacity + 16;
    list->items = RPGL_WORK_NEW(&out->work, ranked, list->capacity);
    for (size_t i = 0; i < list->count; i++)
      list->items[i] = fewer[i];
  }
  list->items[list->count++] = (ranked){record->hash, record};
}

/* By their names, since a reload changes the order of the records. */
static void reach_changed_content(rpgl_writer *out) {
  const rpgl_binding *binding = out->frame->binding;
  ranked_list changed = {0};
  RPGL_EACH_CONTENT (record, binding)
    add_if_worth_saving(out, &changed, record);
  const rpgv_table *shown = rpgl_table_in_ref(out->frame, binding->shown_ref);
  RPGV_EACH_PAIR (pair, shown)
    if (rpgl_is_builtin(out->frame, pair.at.key))
      add_if_worth_saving(out, &changed, rpgl_record_in_save(out, pair.at.key));
  if (changed.count > 1)
    rpg_stable_sort(changed.items, changed.count, sizeof(ranked), compare_ranks);
  for (size_t i = 0; i < changed.count; i++)
    rpgl_reach_content(out, changed.items[i].item);
}

/* ---- The branch ---- */

/* These say how to read the rest, and are no state. */
static void write_head(rpgl_writer *out) {
  rpgl_content_set *content = &out->frame->binding->content;
  if (content->is_incomplete) {
    rpg_saving_fail(out->saving, RPG_ERROR_LIMIT,
                    "cannot save: there was not enough memory to note what the scripts' tables "
                    "held when they had loaded; raise the memory limit, or use rpg.transient");
  }
  rpgl_write_declarations(out);
  if (out->is_export)
    return;
  content->has_played = true;
  rpg_put_flag(out->saving, "has_variables", true);
  const rpgv_table *modules = rpgl_table_in_ref(out->frame, content->late_modules_ref);
  if (modules->limit > 0) {
    rpg_put_array(out->saving, "modules");
    RPGV_EACH_PAIR (pair, modules)
      rpgl_write_value(out, NULL, pair.at.value, HERE);
    rpg_put_end(out->saving);
  }
}

static void write_script(rpgl_writer *out) {
  rpg_put_object(out->saving, "script");
  if (!out->is_checksum)
    write_head(out);
  visit_roots(out, reach_root);
  if (!out->is_export)
    reach_changed_content(out);
  rpgl_write_runs(out);
  rpg_put_array(out->saving, "objects");
  for (rpgl_node *node = out->first; node; node = node->next) {
    write_node(out, node);
    if (!node->next)
      visit_roots(out, reach_event_if_shared);
  }
  rpg_put_end(out->saving);
  write_roots(out);
  rpgl_write_ages(out);
  rpgl_write_shown_numbers(out);
  rpgl_write_code_lists(out);
  rpg_put_end(out->saving);
}

void rpgl_save_script(void *context, rpg_saving *saving) {
  rpgl_binding *binding = context;
  rpgl_frame frame;
  jmp_buf on_failure;
  if (!binding->content.is_tracked) {
    rpg_saving_fail(saving, RPG_ERROR_STATE, "cannot read the scripts' state: " RPGL_UNKNOWN_LUA);
    return;
  }
  if (binding->guest && !rpgl_try_undisturbed(binding, binding->guest->prepare_save, saving)) {
    rpg_saving_fail(saving, RPG_ERROR_LIMIT, "not enough memory to read the scripts' state");
    return;
  }
  rpgl_begin(&frame, binding->spare, binding, 0);
  rpgl_writer out = {{&frame, saving, .on_failure = &on_failure},
                     &frame,
                     saving,
                     .is_checksum = rpg_saving_is_checksum(saving),
                     .is_export = rpg_saving_is_export(saving)};
  if (setjmp(on_failure) == 0)
    write_script(&out);
  lua_settop(binding->spare, 0);
}
