/* Lists, sets and tables by name. */
#include <stdlib.h>
#include <string.h>

#include "base/inputs.h"
#include "base/outputs.h"

void rpgl_table(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TTABLE)
    rpgl_fail_type(frame, input, "a table");
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  rpgl_unwrap_view(frame->lua, input.index);
}

size_t rpgl_count_entries(rpgl_frame *frame, rpgl_input table) {
  rpgl_table(frame, table);
  size_t count = 0;
  for (lua_pushnil(frame->lua); lua_next(frame->lua, table.index); lua_pop(frame->lua, 1))
    count++;
  rpg_charge(frame->world, count);
  return count;
}

size_t rpgl_list_length(rpgl_frame *frame, rpgl_input list) {
  if (!rpgl_given(list))
    return 0;
  if (list.type != LUA_TTABLE)
    rpgl_fail_type(frame, list, "a list");
  const size_t length = rpgl_count_entries(frame, list);
  for (size_t i = 1; i <= length; i++) {
    if (lua_rawgeti(frame->lua, list.index, (lua_Integer)i) == LUA_TNIL)
      rpgl_fail(frame, "'%s' must be a list, without holes or named keys", list.name);
    lua_pop(frame->lua, 1);
  }
  return length;
}

rpgl_input rpgl_element(rpgl_frame *frame, rpgl_input list, size_t position) {
  lua_rawgeti(frame->lua, list.index, (lua_Integer)position + 1);
  return rpgl_top(frame, list.name);
}

void *rpgl_list(rpgl_frame *frame, rpgl_input list, size_t size, rpgl_reader *read, size_t *count) {
  *count = rpgl_list_length(frame, list);
  char *results = rpgl_scratch(frame, *count, size);
  const int top = lua_gettop(frame->lua);
  for (size_t i = 0; i < *count; i++) {
    read(frame, rpgl_element(frame, list, i), results + (i * size));
    lua_settop(frame->lua, top);
  }
  return results;
}

static int compare_keys(const void *left, const void *right) {
  return strcmp(((const rpgl_key *)left)->text, ((const rpgl_key *)right)->text);
}

rpgl_keys rpgl_sorted_keys(rpgl_frame *frame, rpgl_input table) {
  if (!rpgl_given(table))
    return (rpgl_keys){NULL, 0};
  lua_State *lua = frame->lua;
  const size_t capacity = rpgl_count_entries(frame, table);
  rpgl_key *keys = RPGL_SCRATCH(frame, rpgl_key, capacity);
  size_t count = 0;
  const int top = lua_gettop(lua);
  for (lua_pushnil(lua); count < capacity && lua_next(lua, table.index); lua_pop(lua, 1)) {
    if (lua_type(lua, -2) != LUA_TSTRING)
      rpgl_fail(frame, "the keys of '%s' must be names", table.name);
    keys[count].text = lua_tolstring(lua, -2, &keys[count].length);
    count++;
  }
  lua_settop(lua, top);
  qsort(keys, count, sizeof *keys, compare_keys);
  return (rpgl_keys){keys, count};
}

rpgl_input rpgl_entry(rpgl_frame *frame, rpgl_input table, rpgl_key key) {
  lua_pushlstring(frame->lua, key.text, key.length);
  lua_pushvalue(frame->lua, -1);
  lua_rawget(frame->lua, table.index);
  return rpgl_top(frame, key.text);
}

/* The usual table of params or damage has one, and so no order to find. */
static bool push_sole_entry(rpgl_frame *frame, rpgl_input table) {
  lua_State *lua = frame->lua;
  rpgl_table(frame, table);
  const int top = lua_gettop(lua);
  lua_pushnil(lua);
  if (lua_next(lua, table.index) && lua_type(lua, -2) == LUA_TSTRING) {
    lua_pushvalue(lua, -2);
    if (!lua_next(lua, table.index))
      return true;
  }
  lua_settop(lua, top);
  return false;
}

void *rpgl_entries(rpgl_frame *frame, rpgl_input table, size_t size, rpgl_reader *read,
                   size_t *count) {
  if (rpgl_given(table) && push_sole_entry(frame, table)) {
    const int key = lua_gettop(frame->lua) - 1;
    void *result = rpgl_scratch(frame, 1, size);
    read(frame, rpgl_top(frame, lua_tostring(frame->lua, key)), result);
    lua_settop(frame->lua, key - 1);
    *count = 1;
    return result;
  }
  const rpgl_keys keys = rpgl_sorted_keys(frame, table);
  char *results = rpgl_scratch(frame, keys.count, size);
  const int top = lua_gettop(frame->lua);
  for (size_t i = 0; i < keys.count; i++) {
    read(frame, rpgl_entry(frame, table, keys.items[i]), results + (i * size));
    lua_settop(frame->lua, top);
  }
  *count = keys.count;
  return results;
}

static void read_name(rpgl_frame *frame, rpgl_input input, void *name) {
  *(rpg_name *)name = rpgl_name(frame, input);
}

static rpg_name_list read_set(rpgl_frame *frame, rpgl_input set) {
  const rpgl_keys keys = rpgl_sorted_keys(frame, set);
  rpg_name *names = RPGL_SCRATCH(frame, rpg_name, keys.count);
  size_t count = 0;
  for (size_t i = 0; i < keys.count; i++) {
    const rpgl_input member = rpgl_entry(frame, set, keys.items[i]);
    if (member.type != LUA_TBOOLEAN)
      rpgl_fail(frame, "'%s' must be a list of names, or a set", set.name);
    if (rpgl_boolean(frame, member))
      names[count++] = rpgl_name(frame, rpgl_key_of(member));
    lua_pop(frame->lua, 2);
  }
  return (rpg_name_list){names, count};
}

rpg_name_list rpgl_names(rpgl_frame *frame, rpgl_input input) {
  rpg_name_list names = {NULL, 0};
  if (input.type == LUA_TSTRING) {
    rpg_name *name = RPGL_SCRATCH(frame, rpg_name, 1);
    *name = rpgl_name(frame, input);
    names = (rpg_name_list){name, 1};
  } else if (input.type == LUA_TTABLE && lua_rawlen(frame->lua, input.index) == 0) {
    names = read_set(frame, input);
  } else if (rpgl_given(input)) {
    names.items = rpgl_list(frame, input, sizeof(rpg_name), read_name, &names.count);
  }
  return names;
}

rpg_text_list rpgl_texts(rpgl_frame *frame, rpgl_input input) {
  const rpg_name_list names = rpgl_names(frame, input);
  const char **texts = RPGL_SCRATCH(frame, const char *, names.count);
  for (size_t i = 0; i < names.count; i++)
    texts[i] = rpg_borrow_text(frame->world, names.items[i]);
  return (rpg_text_list){texts, names.count};
}

static void read_named_number(rpgl_frame *frame, rpgl_input entry, void *result) {
  rpg_named_number *number = result;
  number->name = rpgl_name(frame, rpgl_key_of(entry));
  number->value = rpgl_number(frame, entry);
}

rpg_number_list rpgl_named_numbers(rpgl_frame *frame, rpgl_input input) {
  rpg_number_list numbers = {NULL, 0};
  if (rpgl_given(input)) {
    numbers.items =
        rpgl_entries(frame, input, sizeof(rpg_named_number), read_named_number, &numbers.count);
  }
  return numbers;
}

static void read_named_formula(rpgl_frame *frame, rpgl_input entry, void *result) {
  rpg_named_formula *formula = result;
  formula->name = rpgl_text(frame, rpgl_key_of(entry));
  formula->formula = rpgl_formula(frame, entry);
}

const rpg_named_formula *rpgl_named_formulas(rpgl_frame *frame, rpgl_input input, size_t *count) {
  return rpgl_entries(frame, input, sizeof(rpg_named_formula), read_named_formula, count);
}
