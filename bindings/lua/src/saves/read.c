/* Reads the binding's branch into the state that is being built. Until the load is known to have
 * succeeded, nothing that scripts hold is touched. */
#include <stdlib.h>
#include <string.h>

#include "api/displays.h"
#include "api/entities.h"
#include "api/items.h"
#include "base/outputs.h"
#include "calls/attempts.h"
#include "calls/runs.h"
#include "saves/graph.h"
#include "saves/saves.h"

#define EACH_ITEM(child, array) for (rpg_branch child = {0}; rpg_branch_next_item(array, &(child));)

typedef struct reader {
  rpgl_frame *frame;
  const rpg_branch *list; /* of the objects */
  const void **nodes;     /* of its items */
  size_t count;
  int objects; /* on the stack: each by its position + 1 */
} reader;

#define ID_OF(type, member) ((type){(member).handle.index, (member).handle.generation})

/* ---- Making the objects ---- */

static rpg_number optional_number(const rpg_branch *saved, const char *key) {
  const rpg_branch member = rpg_branch_member(saved, key);
  return member.node ? rpg_branch_number(member) : RPG_NONE;
}

static void push_finished_effect(rpgl_frame *frame, const rpg_branch *saved) {
  const rpg_branch tags = rpg_branch_member(saved, "tags");
  const rpg_branch params = rpg_branch_member(saved, "params");
  const rpg_branch slot = rpg_branch_member(saved, "slot");
  rpg_name *names = RPGL_SCRATCH(frame, rpg_name, tags.value.size);
  rpg_named_number *numbers = RPGL_SCRATCH(frame, rpg_named_number, params.value.size);
  rpgl_effect_remains remains = {
      .kind = rpg_branch_choice(rpg_branch_member(saved, "kind"), rpgl_effect_kinds),
      .name = rpg_branch_name(rpg_branch_member(saved, "name")),
      .slot = slot.node ? rpg_branch_name(slot) : (rpg_name){0, 0},
      .stacks = (int32_t)rpg_branch_integer(rpg_branch_member(saved, "stacks"), 0, INT32_MAX),
      .paused = rpg_branch_flag(rpg_branch_member(saved, "paused")),
      .remaining = optional_number(saved, "remaining"),
      .period = optional_number(saved, "period"),
      .shield = optional_number(saved, "shield"),
      .tags = {names, 0},
      .params = {numbers, 0}};
  EACH_ITEM (tag, &tags) {
    names[remains.tags.count++] = rpg_branch_name(tag);
  }
  EACH_ITEM (param, &params) {
    rpg_branch_has_only(&param, " name value ");
    const rpg_name name = rpg_branch_name(rpg_branch_member(&param, "name"));
    numbers[remains.params.count++] =
        (rpg_named_number){name, rpg_branch_number(rpg_branch_member(&param, "value"))};
  }
  rpgl_push_finished_effect(frame, &remains);
}

static rpgl_class class_of(const rpg_branch *saved) {
  const rpg_branch word = rpg_branch_member(saved, "handle");
  const char *words[RPGL_CLASS_COUNT + 1] = {""};
  for (int candidate = RPGL_ENTITY; candidate < RPGL_CLASS_COUNT; candidate++) {
    words[candidate] = candidate == RPGL_WATCHER ? "" : rpgl_class_name((rpgl_class)candidate);
  }
  return word.node ? (rpgl_class)rpg_branch_choice(word, words) : RPGL_NO_CLASS;
}

static void push_handle(rpgl_frame *frame, const rpg_branch *saved, rpgl_class handle_class) {
  static const rpg_saved_list lists[RPGL_CLASS_COUNT] = {[RPGL_EFFECT] = RPG_SAVED_EFFECTS,
                                                         [RPGL_MODIFIER] = RPG_SAVED_EFFECTS,
                                                         [RPGL_GRANT] = RPG_SAVED_GRANTS,
                                                         [RPGL_TIMER] = RPG_SAVED_TIMERS,
                                                         [RPGL_DISPLAY] = RPG_SAVED_DISPLAYS};
  rpg_branch_has_only(saved, " handle of ");
  const rpg_branch of = rpg_branch_member(saved, "of");
  const rpg_saved_member member =
      of.node ? rpg_branch_reference(of, lists[handle_class]) : (rpg_saved_member){0};
  if (handle_class == RPGL_EFFECT) {
    rpgl_push_effect(frame, ID_OF(rpg_effect_id, member));
  } else if (handle_class == RPGL_DISPLAY && !RPG_IS_NULL(member.handle)) {
    rpgl_push_display(frame, ID_OF(rpg_display_id, member));
  } else {
    rpgl_new_removable(frame, handle_class)->id = member.handle;
  }
}

static void push_new_object(rpgl_frame *frame, const rpg_branch *saved) {
  const rpgl_class handle_class = class_of(saved);
  if (handle_class == RPGL_NO_CLASS) {
    rpg_branch_has_only(saved, " parts outdated items fields entries ");
    /* All the items in the array part, so that `#` owes nothing to the order of the fields. */
    const rpg_branch items = rpg_branch_member(saved, "items");
    lua_createtable(frame->lua, rpgl_size_hint(items.value.size), 0);
    if (rpg_branch_flag(rpg_branch_member(saved, "parts"))) {
      rpgl_push_ref(frame->lua, frame->binding->parts_metatable_ref);
      lua_setmetatable(frame->lua, -2);
    }
  } else if (handle_class == RPGL_ENTITY) {
    rpg_branch_has_only(saved, " handle id name ");
    const int64_t number = rpg_branch_integer(rpg_branch_member(saved, "id"), 0, INT64_MAX);
    rpgl_push_entity_handle(frame, RPGL_STALE_ID, (uint64_t)number,
                            rpg_branch_text(rpg_branch_member(saved, "name")));
  } else if (handle_class == RPGL_EFFECT && !rpg_branch_member(saved, "of").node) {
    rpg_branch_has_only(saved, " handle kind name slot tags params stacks paused remaining period "
                               "shield fields ");
    push_finished_effect(frame, saved);
  } else {
    push_handle(frame, saved, handle_class);
  }
}

/* Nil for one that is left out. */
static int push_object(const reader *in, size_t position) {
  lua_State *lua = in->frame->lua;
  if (lua_rawgeti(lua, in->objects, (lua_Integer)position + 1) == LUA_TNIL) {
    lua_pop(lua, 1);
    const rpg_branch saved = rpg_branch_item(in->list, position, in->nodes[position]);
    push_new_object(in->frame, &saved);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, in->objects, (lua_Integer)position + 1);
  }
  return lua_type(lua, -1);
}

static int push_object_at(const reader *in, rpg_branch position) {
  const int64_t index = rpg_branch_integer(position, 0, (int64_t)in->count - 1);
  if (!rpg_branch_is_sound(&position)) {
    lua_pushnil(in->frame->lua);
    return LUA_TNIL;
  }
  return push_object(in, (size_t)index);
}

/* ---- Values ---- */

static void push_bytes(lua_State *lua, rpg_branch saved) {
  static const char digits[] = "0123456789abcdef";
  const char *text = rpg_branch_text(saved);
  size_t length = strlen(text);
  if (length % 2 != 0 || strspn(text, digits) != length) {
    rpg_branch_reject(&saved, "it must be pairs of hexadecimal digits");
    length = 0;
  }
  luaL_Buffer buffer;
  char *bytes = luaL_buffinitsize(lua, &buffer, length / 2);
  for (size_t i = 0; i < length; i += 2) {
    bytes[i / 2] =
        (char)((strchr(digits, text[i]) - digits) * 16 + (strchr(digits, text[i + 1]) - digits));
  }
  luaL_pushresultsize(&buffer, length / 2);
}

static void push_tagged(const reader *in, const rpg_branch *saved) {
  lua_State *lua = in->frame->lua;
  rpg_branch tagged = {0};
  if (!rpg_branch_has_only(saved, " integer float bytes entity object ") ||
      saved->value.size != 1 || !rpg_branch_next_member(saved, &tagged)) {
    rpg_branch_reject(saved, "it must have exactly one key");
    lua_pushnil(lua);
  } else if (strcmp(tagged.key, "integer") == 0) {
    lua_pushinteger(lua, (lua_Integer)rpg_branch_bits(tagged));
  } else if (strcmp(tagged.key, "float") == 0) {
    const uint64_t bits = rpg_branch_bits(tagged);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    lua_pushnumber(lua, real);
  } else if (strcmp(tagged.key, "bytes") == 0) {
    push_bytes(lua, tagged);
  } else if (strcmp(tagged.key, "entity") == 0) {
    const rpg_saved_member entity = rpg_branch_reference(tagged, RPG_SAVED_ENTITIES);
    rpgl_push_entity(in->frame, ID_OF(rpg_entity_id, entity));
  } else {
    push_object_at(in, tagged);
  }
}

static int push_value(const reader *in, rpg_branch saved) {
  lua_State *lua = in->frame->lua;
  if (saved.value.kind == RPG_TREE_BOOLEAN) {
    lua_pushboolean(lua, saved.value.integer != 0);
  } else if (saved.value.kind == RPG_TREE_INTEGER) {
    lua_pushinteger(lua, saved.value.integer);
  } else if (saved.value.kind == RPG_TREE_REAL) {
    lua_pushnumber(lua, saved.value.real);
  } else if (saved.value.kind == RPG_TREE_TEXT) {
    lua_pushlstring(lua, saved.value.text, saved.value.size);
  } else {
    push_tagged(in, &saved);
  }
  return lua_type(lua, -1);
}

/* ---- Filling the objects. Each function fills the one on top. ---- */

static int compare_keys(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* In order of their keys, since `next` follows the order in which a table was filled. */
static void fill_fields(const reader *in, const rpg_branch *fields) {
  lua_State *lua = in->frame->lua;
  if (!fields->node) {
    return;
  }
  const char **keys = (const char **)lua_newuserdatauv(lua, fields->value.size * sizeof *keys, 0);
  size_t count = 0;
  for (rpg_branch field = {0}; rpg_branch_next_member(fields, &field);) {
    keys[count++] = field.key;
  }
  qsort((void *)keys, count, sizeof *keys, compare_keys);
  for (size_t i = 0; i < count; i++) {
    lua_pushstring(lua, keys[i]);
    push_value(in, rpg_branch_member(fields, keys[i]));
    lua_rawset(lua, -4);
  }
  lua_pop(lua, 1);
}

static void fill_table(const reader *in, const rpg_branch *saved) {
  lua_State *lua = in->frame->lua;
  const rpg_branch items = rpg_branch_member(saved, "items");
  const rpg_branch fields = rpg_branch_member(saved, "fields");
  const rpg_branch entries = rpg_branch_member(saved, "entries");
  EACH_ITEM (item, &items) {
    push_value(in, item);
    lua_rawseti(lua, -2, (lua_Integer)item.index + 1);
  }
  fill_fields(in, &fields);
  EACH_ITEM (entry, &entries) {
    rpg_branch_has_only(&entry, " key value ");
    const bool has_key = push_value(in, rpg_branch_member(&entry, "key")) != LUA_TNIL;
    if (has_key && !lua_rawequal(lua, -1, -1)) {
      rpg_branch_reject(&entry, "its key is not a number");
    }
    if (has_key && rpg_branch_is_sound(&entry)) {
      push_value(in, rpg_branch_member(&entry, "value"));
      lua_rawset(lua, -3);
    } else {
      lua_pop(lua, 1);
    }
  }
}

static void fill_effect(const reader *in, const rpg_branch *saved) {
  rpgl_frame *frame = in->frame;
  const rpg_branch fields = rpg_branch_member(saved, "fields");
  rpg_effect_info info = {0};
  rpg_inspect_effect(frame->world,
                     RPGL_ID(rpg_effect_id, (rpgl_handle *)lua_touserdata(frame->lua, -1)), &info);
  for (int i = 0; i < RPGL_KEPT_FIELD_COUNT; i++) {
    const rpgl_word word = rpgl_kept_fields[i].word;
    const rpg_branch field =
        fields.node ? rpg_branch_member(&fields, rpgl_word_texts[word]) : fields;
    if (word == WORD_ITEM && !RPG_IS_NULL(info.gear)) {
      rpgl_push_gear(frame, info.gear); /* the handle may be older than its item's table */
    } else if (!field.node) {
      continue;
    } else if (push_value(in, field) !=
               (word == WORD_OWNER || word == WORD_SOURCE ? LUA_TUSERDATA : LUA_TTABLE)) {
      rpg_branch_reject(&field, "it is of the wrong type");
    }
    lua_setiuservalue(frame->lua, -2, rpgl_kept_fields[i].user_value);
  }
}

/* New keys wait on the stack, since a walk must not add any, and one may be another's old name. */
void rpgl_rename_keys(lua_State *lua, rpgl_rename_fn *rename, void *context) {
  const int table = lua_gettop(lua);
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
    const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
    const char *renamed = name ? rename(context, name) : NULL;
    if (renamed == name) {
      continue;
    }
    luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_rawset(lua, table);
    if (renamed) {
      lua_pushstring(lua, renamed);
      lua_pushvalue(lua, -2);
      lua_rotate(lua, -4, 2);
    }
  }
  while (lua_gettop(lua) > table) {
    lua_rawset(lua, table);
  }
}

/* ---- Hanging tables on the engine's state ---- */

/* Takes the table on top. */
static void attach_table(rpgl_frame *frame, rpg_saved_list list, rpg_saved_member member) {
  lua_State *lua = frame->lua;
  const uint32_t anchor =
      member.event ? member.event->attachment : rpg_attachment(frame->world, member.handle);
  if (list == RPG_SAVED_ENTITIES) {
    rpgl_load_entity_data(frame, ID_OF(rpg_entity_id, member));
  } else if (list == RPG_SAVED_EFFECTS) {
    rpgl_push_effect(frame, ID_OF(rpg_effect_id, member));
    if (!lua_isnil(lua, -1)) {
      lua_insert(lua, -2);
      lua_setiuservalue(lua, -2, RPGL_EFFECT_DATA);
    }
  } else if (anchor != 0) {
    lua_rawseti(lua, LUA_REGISTRYINDEX, anchor);
  } else if (member.event) {
    rpg_attach_to_event(member.event, rpgl_anchor(frame, -1));
  } else if (!RPG_IS_NULL(member.handle)) {
    rpgl_attach_top(frame, member.handle);
  }
}

static void read_root(const reader *in, const rpg_branch *saved) {
  rpg_branch_has_only(saved, " entity gear effect event object ");
  for (rpg_saved_list list = 0; list < RPG_SAVED_LISTS; list++) {
    if (!rpgl_root_keys[list] || !rpg_branch_member(saved, rpgl_root_keys[list]).node) {
      continue;
    }
    const rpg_saved_member member =
        rpg_branch_reference(rpg_branch_member(saved, rpgl_root_keys[list]), list);
    if (push_object_at(in, rpg_branch_member(saved, "object")) == LUA_TTABLE) {
      attach_table(in->frame, list, member);
    } else {
      rpg_branch_reject(saved, "its object is not a table");
    }
    lua_settop(in->frame->lua, in->objects);
  }
}

static void read_objects(rpgl_frame *frame, const rpg_branch *script) {
  lua_State *lua = frame->lua;
  rpg_branch_has_only(script, " tables objects oldest_keys ");
  const rpg_branch roots = rpg_branch_member(script, "tables");
  const rpg_branch objects = rpg_branch_member(script, "objects");
  const rpg_branch keys = rpg_branch_member(script, "oldest_keys");
  const void **nodes = RPGL_SCRATCH(frame, const void *, objects.value.size);
  reader in = {frame, &objects, nodes, 0, lua_gettop(lua) + 1};
  EACH_ITEM (object, &objects) {
    nodes[in.count++] = object.node;
  }
  lua_createtable(lua, rpgl_size_hint(in.count), 0);
  EACH_ITEM (key, &keys) {
    push_object_at(&in, key);
    lua_pop(lua, 1);
  }
  EACH_ITEM (root, &roots) {
    read_root(&in, &root);
  }
  for (size_t i = 0; i < in.count && rpg_branch_is_sound(script); i++) {
    const rpg_branch saved = rpg_branch_item(&objects, i, nodes[i]);
    if (push_object(&in, i) == LUA_TTABLE) {
      fill_table(&in, &saved);
    } else if (rpgl_to_handle(frame, -1, RPGL_EFFECT)) {
      fill_effect(&in, &saved);
    }
    lua_pop(lua, 1);
  }
  rpgl_update_items(frame, &objects, in.count);
  EACH_ITEM (root, &roots) {
    if (rpg_branch_member(&root, rpgl_root_keys[RPG_SAVED_ENTITIES]).node &&
        push_object_at(&in, rpg_branch_member(&root, "object")) == LUA_TTABLE) {
      rpgl_update_procs(lua, script->loading);
    }
    lua_settop(lua, in.objects);
  }
}

static void read_script(rpgl_frame *frame, void *argument) {
  const rpg_branch *script = argument;
  luaL_checkstack(frame->lua, 2 * RPGL_WORKING_SLOTS, NULL);
  rpgl_begin_succession(frame);
  rpg_saved_member entity;
  for (size_t i = 0; rpg_loading_member(script->loading, RPG_SAVED_ENTITIES, i, &entity); i++) {
    rpgl_pass_on_handle(frame, ID_OF(rpg_entity_id, entity), (uint64_t)entity.position);
  }
  if (script->node) {
    read_objects(frame, script);
  }
}

rpg_status rpgl_load_tables(void *context, const rpg_branch *script) {
  rpgl_binding *binding = context;
  if (rpgl_try(binding, read_script, (void *)script) || !rpg_branch_is_sound(script)) {
    return RPG_OK;
  }
  return rpg_set_error(binding->world, RPG_ERROR_LIMIT, "not enough memory to load the save");
}

void rpgl_end_load(void *context, bool succeeded) {
  rpgl_end_succession(context, succeeded);
  if (succeeded) {
    rpgl_drop_runs(context);
  }
}
