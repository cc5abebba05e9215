#include "saves/graph.h"

#include <stdlib.h>
#include <string.h>

#include "api/entities.h"
#include "api/event_tables.h"
#include "api/items.h"
#include "base/outputs.h"

const char *const rpgl_root_keys[RPG_SAVED_LISTS] = {[RPG_SAVED_ENTITIES] = "entity",
                                                     [RPG_SAVED_GEAR] = "gear",
                                                     [RPG_SAVED_EFFECTS] = "effect",
                                                     [RPG_SAVED_EVENTS] = "event"};

/* What is still to be copied lies on the stack above `base`, so no nesting is too deep. */
typedef struct copier {
  rpgl_frame *frame;
  rpg_saving *saving;
  int base;
} copier;

static rpgl_datum unsavable(const char *what) {
  return (rpgl_datum){.kind = RPGL_DATUM_UNSAVABLE, .text = what};
}

static rpgl_class class_at(const rpgl_frame *frame, int index) {
  for (int candidate = RPGL_ENTITY; candidate < RPGL_CLASS_COUNT; candidate++) {
    if (rpgl_to_handle(frame, index, (rpgl_class)candidate)) {
      return (rpgl_class)candidate;
    }
  }
  return RPGL_NO_CLASS;
}

/* Leaves the object at `index` on top of the stack, if it has not been met before. */
static rpgl_datum node_at(const copier *copy, int index, rpgl_class handle_class) {
  lua_State *lua = copy->frame->lua;
  const rpg_lua_host *host = &copy->frame->binding->host;
  void **note = rpg_saving_note(copy->saving, lua_topointer(lua, index));
  if (note && !*note) {
    rpgl_node *node = lua_checkstack(lua, 2 * RPGL_WORKING_SLOTS)
                          ? rpg_saving_alloc(copy->saving, 1, sizeof *node)
                          : NULL;
    if (node) {
      node->handle_class = handle_class;
      node->age = host->age ? host->age(lua, index) : (uintptr_t)lua_topointer(lua, index);
      lua_pushvalue(lua, index);
    }
    *note = node;
  }
  if (!note || !*note) {
    return unsavable("one table more than there is room for");
  }
  rpgl_node *node = *note;
  node->references++;
  return (rpgl_datum){.kind = RPGL_DATUM_NODE, .node = node};
}

static rpgl_datum handle_at(const copier *copy, int index) {
  const rpgl_class handle_class = class_at(copy->frame, index);
  if (handle_class == RPGL_NO_CLASS || handle_class == RPGL_WATCHER) {
    return unsavable(handle_class == RPGL_WATCHER ? "a watcher" : "a userdata");
  }
  const rpgl_handle *handle = lua_touserdata(copy->frame->lua, index);
  const int64_t number =
      handle_class == RPGL_ENTITY ? rpg_saving_position(copy->saving, handle->id) : -1;
  return number >= 0 ? (rpgl_datum){.kind = RPGL_DATUM_ENTITY, .integer = number}
                     : node_at(copy, index, handle_class);
}

static rpgl_datum datum_at(const copier *copy, int index) {
  lua_State *lua = copy->frame->lua;
  rpgl_datum datum = {.kind = RPGL_DATUM_STRING};
  switch (lua_type(lua, index)) {
  case LUA_TBOOLEAN:
    return (rpgl_datum){.kind = RPGL_DATUM_BOOLEAN, .integer = lua_toboolean(lua, index)};
  case LUA_TNUMBER:
    return lua_isinteger(lua, index)
               ? (rpgl_datum){.kind = RPGL_DATUM_INTEGER, .integer = lua_tointeger(lua, index)}
               : (rpgl_datum){.kind = RPGL_DATUM_FLOAT, .real = lua_tonumber(lua, index)};
  case LUA_TSTRING:
    datum.text = lua_tolstring(lua, index, &datum.length);
    return datum;
  case LUA_TTABLE:
    return node_at(copy, index, RPGL_NO_CLASS);
  case LUA_TUSERDATA:
    return handle_at(copy, index);
  case LUA_TFUNCTION:
    return unsavable("a function");
  default:
    return unsavable(lua_isthread(lua, index) ? "a thread" : "a userdata");
  }
}

/* ---- Tables ---- */

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_pairs(const void *left, const void *right) {
  const rpgl_datum *a = &((const rpgl_pair *)left)->key;
  const rpgl_datum *b = &((const rpgl_pair *)right)->key;
  if (a->kind != b->kind) {
    return ORDER(a->kind, b->kind);
  }
  switch (a->kind) {
  case RPGL_DATUM_FLOAT:
    return ORDER(a->real, b->real);
  case RPGL_DATUM_STRING: {
    const int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order != 0 ? order : ORDER(a->length, b->length);
  }
  case RPGL_DATUM_NODE:
    return ORDER(a->node->age, b->node->age);
  case RPGL_DATUM_UNSAVABLE:
    return strcmp(a->text, b->text);
  default:
    return ORDER(a->integer, b->integer);
  }
}

/* A read-only view is saved as a plain table of what it shows. */
static void note_metatable(const copier *copy, rpgl_node *node, int table) {
  lua_State *lua = copy->frame->lua;
  if (!lua_getmetatable(lua, table)) {
    return;
  }
  rpgl_push_ref(lua, copy->frame->binding->parts_metatable_ref);
  node->is_parts = lua_rawequal(lua, -1, -2);
  lua_pop(lua, 2);
  const void *outside = lua_topointer(lua, table);
  rpgl_unwrap_view(lua, table);
  node->has_metatable = !node->is_parts && lua_topointer(lua, table) == outside;
}

/* The key and the value are on top. The key stays there, above what they add to the work. */
static rpgl_pair take_pair(const copier *copy) {
  lua_State *lua = copy->frame->lua;
  const int key = lua_gettop(lua) - 1;
  rpgl_pair pair = {.key = datum_at(copy, key)};
  pair.value = datum_at(copy, key + 1);
  lua_rotate(lua, key, -2);
  lua_pop(lua, 1);
  return pair;
}

static void copy_table(const copier *copy, rpgl_node *node, int table) {
  lua_State *lua = copy->frame->lua;
  note_metatable(copy, node, table);
  size_t count = 0;
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
    count++;
  }
  node->pairs = rpg_saving_alloc(copy->saving, count, sizeof *node->pairs);
  if (!node->pairs) {
    return;
  }
  for (lua_pushnil(lua); lua_next(lua, table);) {
    node->pairs[node->pair_count++] = take_pair(copy);
  }
  qsort(node->pairs, count, sizeof *node->pairs, compare_pairs);
}

/* ---- Handles ---- */

/* Takes the value on top, unless it is nil. */
static void add_field(const copier *copy, rpgl_node *node, rpgl_word word) {
  lua_State *lua = copy->frame->lua;
  const int value = lua_gettop(lua);
  const char *key = rpgl_word_texts[word];
  if (!lua_isnil(lua, value)) {
    node->pairs[node->pair_count++] = (rpgl_pair){
        {.kind = RPGL_DATUM_STRING, .length = strlen(key), .text = key}, datum_at(copy, value)};
  }
  lua_remove(lua, value);
}

static void copy_finished_effect(const copier *copy, rpgl_node *node, int index) {
  rpgl_frame *frame = copy->frame;
  node->remains = rpg_saving_alloc(copy->saving, 1, sizeof *node->remains);
  node->pairs = rpg_saving_alloc(copy->saving, RPGL_KEPT_FIELD_COUNT, sizeof *node->pairs);
  if (!node->remains || !node->pairs) {
    return;
  }
  *node->remains = rpgl_remains_of_effect(frame, index);
  for (int i = 0; i < RPGL_KEPT_FIELD_COUNT; i++) {
    const rpgl_word word = rpgl_kept_fields[i].word;
    const bool is_nil =
        lua_getiuservalue(frame->lua, index, rpgl_kept_fields[i].user_value) == LUA_TNIL;
    const rpg_handle source = RPG_HANDLE(node->remains->source);
    if (word == WORD_SOURCE && is_nil && rpgl_push_attachment(frame, source)) {
      lua_remove(frame->lua, -2);
    } else if (word == WORD_SOURCE && is_nil && rpg_saving_position(copy->saving, source) >= 0) {
      /* It has had no need of a handle yet. */
      lua_pop(frame->lua, 1);
      lua_pushinteger(frame->lua, rpg_saving_position(copy->saving, source));
      add_field(copy, node, word);
      node->pairs[node->pair_count - 1].value.kind = RPGL_DATUM_ENTITY;
      continue;
    }
    add_field(copy, node, word);
  }
}

static void copy_handle(const copier *copy, rpgl_node *node, int index) {
  lua_State *lua = copy->frame->lua;
  const rpgl_handle *handle = lua_touserdata(lua, index);
  node->position = rpg_saving_position(copy->saving, handle->id);
  if (node->handle_class == RPGL_ENTITY) {
    rpg_lua_entity_number(lua, index, &node->entity_number);
    rpgl_push_entity_name(copy->frame, index);
    node->entity_name = lua_tostring(lua, -1);
    lua_pop(lua, 1);
  } else if (node->handle_class == RPGL_EFFECT && node->position < 0) {
    copy_finished_effect(copy, node, index);
  }
}

static void copy_pending(const copier *copy) {
  lua_State *lua = copy->frame->lua;
  for (int index = 0; (index = lua_gettop(lua)) > copy->base; lua_remove(lua, index)) {
    void **note = rpg_saving_note(copy->saving, lua_topointer(lua, index));
    if (note) {
      rpgl_node *node = *note;
      (node->handle_class == RPGL_NO_CLASS ? copy_table : copy_handle)(copy, node, index);
    }
  }
}

/* ---- Roots ---- */

/* Pushes nothing if the member has no table. */
static bool push_table_of(rpgl_frame *frame, rpg_saved_list list, rpg_saved_member member) {
  if (list == RPG_SAVED_EVENTS) {
    return member.event->attachment != 0 && rpgl_push_ref(frame->lua, member.event->attachment);
  }
  rpg_entity_info entity = {.readable = true};
  if (list == RPG_SAVED_ENTITIES) {
    rpg_inspect_entity(frame->world, (rpg_entity_id){member.handle.index, member.handle.generation},
                       &entity);
  }
  if (!entity.readable || !rpgl_push_attachment(frame, member.handle)) {
    return false;
  }
  if (list != RPG_SAVED_GEAR) {
    lua_getiuservalue(frame->lua, -1,
                      list == RPG_SAVED_ENTITIES ? RPGL_ENTITY_DATA : RPGL_EFFECT_DATA);
    lua_remove(frame->lua, -2);
  }
  const bool is_table = lua_istable(frame->lua, -1);
  lua_pop(frame->lua, is_table ? 0 : 1);
  return is_table;
}

/* Pops the root's table, and leaves `table` null if there is no room for it. */
static void copy_table_of(const copier *copy, rpgl_root *root) {
  const rpgl_datum table = datum_at(copy, copy->base + 1);
  lua_remove(copy->frame->lua, copy->base + 1);
  copy_pending(copy);
  root->table = table.kind == RPGL_DATUM_NODE ? table.node : NULL;
  if (!root->table && !rpg_saving_is_checksum(copy->saving)) {
    rpg_saving_fail(copy->saving, RPG_ERROR_LIMIT, "not enough memory to save");
  }
}

static rpgl_root *copy_root(const copier *copy, rpg_saved_list list, rpg_saved_member member) {
  rpgl_frame *frame = copy->frame;
  if (!push_table_of(frame, list, member)) {
    return NULL;
  }
  const rpg_gear_id gear = {member.handle.index, member.handle.generation};
  const bool is_as_made = list == RPG_SAVED_EVENTS
                              ? rpgl_is_table_of(frame, member.event)
                              : list == RPG_SAVED_GEAR && rpgl_is_item_of(frame, gear);
  rpgl_root *root = rpg_saving_alloc(copy->saving, 1, sizeof *root);
  if (root) {
    *root = (rpgl_root){list, member, NULL, is_as_made, NULL};
  }
  if (root && !(list == RPG_SAVED_EVENTS && is_as_made)) {
    copy_table_of(copy, root);
  }
  lua_settop(frame->lua, copy->base);
  return root;
}

/* Pops the value. */
static bool has_been_met(const copier *copy) {
  lua_State *lua = copy->frame->lua;
  void **note = lua_istable(lua, -1) ? rpg_saving_note(copy->saving, lua_topointer(lua, -1)) : NULL;
  lua_pop(lua, 1);
  return note && *note;
}

/* Whether an event has a table depends on how its hooks are written (calls/usage.h). That must not
 * show in a save, so one that is as it was made counts only if something else holds it too. */
static void copy_event_if_shared(const copier *copy, rpgl_root *root) {
  rpgl_frame *frame = copy->frame;
  const int table = copy->base + 1;
  rpgl_push_ref(frame->lua, root->member.event->attachment);
  lua_pushvalue(frame->lua, table);
  rpgl_get_field(frame, table, WORD_TAGS);
  rpgl_get_field(frame, table, WORD_PARTS);
  bool is_shared = false;
  while (lua_gettop(frame->lua) > table) {
    is_shared |= has_been_met(copy);
  }
  if (is_shared) {
    copy_table_of(copy, root);
  }
  lua_settop(frame->lua, copy->base);
}

rpgl_root *rpgl_copy_graph(rpgl_frame *frame, rpg_saving *saving) {
  const copier copy = {frame, saving, lua_gettop(frame->lua)};
  rpgl_root *first = NULL;
  rpgl_root **end = &first;
  for (rpg_saved_list list = 0; list < RPG_SAVED_LISTS; list++) {
    rpg_saved_member member;
    for (size_t i = 0; rpgl_root_keys[list] && rpg_saving_member(saving, list, i, &member); i++) {
      *end = copy_root(&copy, list, member);
      end = *end ? &(*end)->next : end;
    }
  }
  for (rpgl_root *root = first; root; root = root->next) {
    if (root->list == RPG_SAVED_EVENTS && root->is_as_made) {
      copy_event_if_shared(&copy, root);
    }
  }
  return first;
}
