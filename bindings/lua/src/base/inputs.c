/* Readers of scripts' single values and tables. */
#include "base/inputs.h"
#include "base/outputs.h"
#include "rpg/internal/sorting.h"

#include <math.h>
#include <string.h>

static const char *describe(lua_State *lua, rpgl_input input) {
  switch (input.type) {
  case LUA_TNIL:
    return "nil";
  case LUA_TBOOLEAN:
    return lua_toboolean(lua, input.index) ? "true" : "false";
  case LUA_TUSERDATA:
    if (luaL_getmetafield(lua, input.index, "__name") == LUA_TSTRING)
      return lua_pushfstring(lua, "a handle (%s)", lua_tostring(lua, -1));
    return "a userdata";
  default:
    return lua_pushfstring(lua, "a %s", lua_typename(lua, input.type));
  }
}

void rpgl_fail_type(rpgl_frame *frame, rpgl_input input, const char *expected) {
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  rpgl_fail(frame, "'%s' must be %s, not %s", input.name, expected, describe(frame->lua, input));
}

static _Noreturn void fail_number(rpgl_frame *frame, rpgl_input input, const char *expected) {
  /* How a NaN prints depends on the platform. */
  const bool is_nan = isnan(lua_tonumber(frame->lua, input.index));
  lua_pushvalue(frame->lua, input.index);
  rpgl_fail(frame, "'%s' must be %s, not %s", input.name, expected,
            is_nan ? "NaN" : lua_tostring(frame->lua, -1));
}

rpg_number rpgl_number(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TNUMBER)
    rpgl_fail_type(frame, input, "a number");
  rpg_number number = 0;
  if (!rpgl_to_number(frame->lua, input.index, &number))
    fail_number(frame, input, "a finite number in the range -9e12 to 9e12");
  return number;
}

lua_Integer rpgl_integer(rpgl_frame *frame, rpgl_input input, lua_Integer low, lua_Integer high) {
  if (input.type != LUA_TNUMBER)
    rpgl_fail_type(frame, input, "a whole number");
  int is_whole = 0;
  const lua_Integer whole = lua_tointegerx(frame->lua, input.index, &is_whole);
  if (!is_whole)
    fail_number(frame, input, "a whole number");
  if (whole < low)
    fail_number(frame, input, lua_pushfstring(frame->lua, "at least %I", low));
  if (whole > high)
    fail_number(frame, input, lua_pushfstring(frame->lua, "at most %I", high));
  return whole;
}

bool rpgl_boolean(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TBOOLEAN)
    rpgl_fail_type(frame, input, "a boolean");
  return lua_toboolean(frame->lua, input.index);
}

rpg_name rpgl_name(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TSTRING)
    rpgl_fail_type(frame, input, "a string");
  const rpgl_symbol *symbol = rpgl_intern(frame, input.index);
  if (!symbol)
    rpgl_fail_status(frame, RPG_ERROR_ARGUMENT);
  return symbol->name;
}

const char *rpgl_text(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TSTRING)
    rpgl_fail_type(frame, input, "a string");
  size_t length = 0;
  const char *text = lua_tolstring(frame->lua, input.index, &length);
  rpg_charge(frame->world, length / RPGL_BYTES_PER_INSTRUCTION);
  if (strlen(text) != length)
    rpgl_fail(frame, "'%s' may not contain a zero byte", input.name);
  return rpgl_scratch_text(frame, text, length);
}

const char *rpgl_text_or(rpgl_frame *frame, rpgl_input input, const char *fallback) {
  return rpgl_given(input) ? rpgl_text(frame, input) : fallback;
}

const char *rpgl_formula(rpgl_frame *frame, rpgl_input input) {
  switch (input.type) {
  case LUA_TSTRING:
    return rpgl_text(frame, input);
  case LUA_TBOOLEAN:
    return rpgl_boolean(frame, input) ? "true" : "false";
  case LUA_TNUMBER: {
    char *text = RPGL_SCRATCH(frame, char, RPG_NUMBER_TEXT_SIZE);
    rpg_number_format(rpgl_number(frame, input), text);
    return text;
  }
  default:
    rpgl_fail_type(frame, input, "a formula (a number, a boolean or a string)");
  }
}

const char *rpgl_formula_or(rpgl_frame *frame, rpgl_input input, const char *fallback) {
  return rpgl_given(input) ? rpgl_formula(frame, input) : fallback;
}

const char *rpgl_each(rpgl_frame *frame, rpgl_input input) {
  switch (input.type) {
  case LUA_TNIL:
    return NULL;
  case LUA_TBOOLEAN:
    return rpgl_boolean(frame, input) ? RPG_EVERY_ENTITY : NULL;
  case LUA_TSTRING:
    return rpg_borrow_text(frame->world, rpgl_name(frame, input));
  default:
    rpgl_fail_type(frame, input, "a tag or true");
  }
}

static _Noreturn void fail_choice(rpgl_frame *frame, rpgl_input input, const char *chosen,
                                  const char *const *choices) {
  rpg_speller speller = rpg_speller_start(chosen);
  luaL_Buffer all;
  luaL_buffinit(frame->lua, &all);
  for (; *choices; choices++) {
    if (**choices != '\0') {
      rpg_speller_offer(&speller, *choices);
      luaL_addstring(&all, luaL_bufflen(&all) > 0 ? "', '" : "");
      luaL_addstring(&all, *choices);
    }
  }
  luaL_pushresult(&all);
  if (speller.best)
    rpgl_fail_unknown(frame, input.name, &speller);
  rpgl_fail(frame, "unknown %s '%s' (expected one of '%s')", input.name, chosen,
            lua_tostring(frame->lua, -1));
}

int rpgl_choice(rpgl_frame *frame, rpgl_input input, const char *const *choices) {
  const char *chosen = rpgl_text(frame, input);
  for (int i = 0; choices[i] && chosen[0] != '\0'; i++)
    if (strcmp(choices[i], chosen) == 0)
      return i;
  fail_choice(frame, input, chosen, choices);
}

int rpgl_choice_or(rpgl_frame *frame, rpgl_input input, const char *const *choices, int fallback) {
  return rpgl_given(input) ? rpgl_choice(frame, input, choices) : fallback;
}

rpgl_symbol rpgl_value_name(rpgl_frame *frame, rpgl_input input) {
  const rpg_name name = rpgl_name(frame, input);
  const rpgl_symbol *symbol = rpgl_find_value(frame, input.index);
  if (!symbol)
    rpgl_fail_status(frame, rpg_inspect_value(frame->world, name, NULL));
  return *symbol;
}

rpg_number rpgl_value(rpgl_frame *frame, rpgl_input input, const rpgl_symbol *symbol) {
  if (symbol->value_type == RPGL_BOOLEAN)
    return rpgl_boolean(frame, input) ? RPG_ONE : 0;
  return rpgl_number(frame, input);
}

/* ---- Lists, sets and tables by name ---- */

void rpgl_table(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TTABLE)
    rpgl_fail_type(frame, input, "a table");
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  rpgl_unwrap_view(frame->lua, input.index);
  rpgl_charge_slots(frame, input.index);
}

void rpgl_charge_slots(const rpgl_frame *frame, int index) {
  enum { SLOTS_PER_INSTRUCTION = 8, FREE_SLOTS = 64 };
  if (!frame->is_sandbox)
    return;
  const rpgv_table *table = rpgl_address_at(frame, index);
  const size_t slots = rpgv_array_size(table) + rpgv_node_count(table);
  if (slots > FREE_SLOTS)
    rpg_charge_overhead(frame->world, slots / SLOTS_PER_INSTRUCTION, slots / SLOTS_PER_INSTRUCTION);
}

size_t rpgl_count_entries(rpgl_frame *frame, rpgl_input table) {
  rpgl_table(frame, table);
  size_t count = 0;
  if (frame->is_sandbox)
    count = rpgv_pair_count(rpgl_address_at(frame, table.index));
  else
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
  rpg_stable_sort(keys, count, sizeof *keys, compare_keys);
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
  size_t slot = 0;
  lua_pushnil(lua);
  if (rpgl_next(frame, table.index, &slot) && rpgl_type_at(frame, -2) == LUA_TSTRING) {
    lua_pushvalue(lua, -2);
    if (!rpgl_next(frame, table.index, &slot))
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
