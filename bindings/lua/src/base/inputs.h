/* Reading what scripts pass in. Each reader raises unless the value is what it should be; those
 * named `_or` or `optional` take nil too. None runs script code: tables are read raw. */
#ifndef RPGL_INPUTS_H
#define RPGL_INPUTS_H

#include "base/errors.h"
#include "base/symbols.h"

/* A value on the stack, and what messages call it. */
typedef struct rpgl_input {
  int index; /* absolute; meaningless for nil */
  int type;
  const char *name;
} rpgl_input;

static inline rpgl_input rpgl_argument(const rpgl_frame *frame, int index, const char *name) {
  return (rpgl_input){index, rpgl_type_at(frame, index), name};
}

static inline rpgl_input rpgl_top(const rpgl_frame *frame, const char *name) {
  return rpgl_argument(frame, lua_gettop(frame->lua), name);
}

static inline bool rpgl_given(rpgl_input input) { return input.type != LUA_TNIL; }

/* "'NAME' must be EXPECTED, not ..." */
_Noreturn void rpgl_fail_type(rpgl_frame *frame, rpgl_input input, const char *expected);

/* ---- Single values ---- */

/* False unless it is in range. */
static inline bool rpgl_number_from_integer(lua_Integer whole, rpg_number *number) {
  if (whole < RPG_NUMBER_MIN / RPG_ONE || whole > RPG_NUMBER_MAX / RPG_ONE)
    return false;
  *number = RPG_INT(whole);
  return true;
}

/* False unless it is a number in range. */
static inline bool rpgl_to_number(lua_State *lua, int index, rpg_number *number) {
  if (!lua_isinteger(lua, index)) {
    return lua_type(lua, index) == LUA_TNUMBER &&
           rpg_number_from_double(lua_tonumber(lua, index), number);
  }
  return rpgl_number_from_integer(lua_tointeger(lua, index), number);
}

rpg_number rpgl_number(rpgl_frame *frame, rpgl_input input);
lua_Integer rpgl_integer(rpgl_frame *frame, rpgl_input input, lua_Integer low, lua_Integer high);
bool rpgl_boolean(rpgl_frame *frame, rpgl_input input);
rpg_name rpgl_name(rpgl_frame *frame, rpgl_input input);

static inline rpg_number rpgl_number_or(rpgl_frame *frame, rpgl_input input, rpg_number fallback) {
  return rpgl_given(input) ? rpgl_number(frame, input) : fallback;
}

static inline bool rpgl_boolean_or(rpgl_frame *frame, rpgl_input input, bool fallback) {
  return rpgl_given(input) ? rpgl_boolean(frame, input) : fallback;
}

static inline rpg_name rpgl_optional_name(rpgl_frame *frame, rpgl_input input) {
  return rpgl_given(input) ? rpgl_name(frame, input) : (rpg_name){0, 0};
}

/* Texts are copies, in scratch memory: a hook may change the table that they came from. */
const char *rpgl_text(rpgl_frame *frame, rpgl_input input);
const char *rpgl_text_or(rpgl_frame *frame, rpgl_input input, const char *fallback);
/* A string, or a number or boolean as its text. */
const char *rpgl_formula(rpgl_frame *frame, rpgl_input input);
const char *rpgl_formula_or(rpgl_frame *frame, rpgl_input input, const char *fallback);
/* A tag; RPG_EVERY_ENTITY for true; null for nil and false. */
const char *rpgl_each(rpgl_frame *frame, rpgl_input input);

/* The position of a string among `choices`, which null ends. An empty choice cannot be chosen. */
int rpgl_choice(rpgl_frame *frame, rpgl_input input, const char *const *choices);
int rpgl_choice_or(rpgl_frame *frame, rpgl_input input, const char *const *choices, int fallback);

/* The name of a declared value, and a number or boolean that suits it. */
rpgl_symbol rpgl_value_name(rpgl_frame *frame, rpgl_input input);
rpg_number rpgl_value(rpgl_frame *frame, rpgl_input input, const rpgl_symbol *symbol);

/* ---- Tables ---- */

/* A table. A read-only view is replaced, on the stack, with the table behind it. */
void rpgl_table(rpgl_frame *frame, rpgl_input input);
/* For a walk with lua_next(), which passes empty slots too. rpgl_table() has paid for one. */
void rpgl_charge_slots(const rpgl_frame *frame, int index);

/* The walk is charged to the budget, which by itself counts only instructions. */
size_t rpgl_count_entries(rpgl_frame *frame, rpgl_input table);
/* The length of a list, which has no holes and no other keys. Nil is an empty one. */
size_t rpgl_list_length(rpgl_frame *frame, rpgl_input list);
/* Pushes an element, counting from 0. */
rpgl_input rpgl_element(rpgl_frame *frame, rpgl_input list, size_t position);

typedef void rpgl_reader(rpgl_frame *frame, rpgl_input input, void *result);
/* An array of what `read` makes of each element. It may leave values on the stack. */
void *rpgl_list(rpgl_frame *frame, rpgl_input list, size_t size, rpgl_reader *read, size_t *count);

typedef struct rpgl_key {
  const char *text; /* the table's own string */
  size_t length;
} rpgl_key;

typedef struct rpgl_keys {
  const rpgl_key *items;
  size_t count;
} rpgl_keys;

/* The keys, which must be strings, bytewise: the order of a Lua table must not reach the world.
 * Nil has none. */
rpgl_keys rpgl_sorted_keys(rpgl_frame *frame, rpgl_input table);
/* Pushes the key and then its value, and returns the value. */
rpgl_input rpgl_entry(rpgl_frame *frame, rpgl_input table, rpgl_key key);

static inline rpgl_input rpgl_key_of(rpgl_input entry) {
  return (rpgl_input){entry.index - 1, LUA_TSTRING, "name"};
}

/* As rpgl_list(), over the entries in order of their keys. */
void *rpgl_entries(rpgl_frame *frame, rpgl_input table, size_t size, rpgl_reader *read,
                   size_t *count);

/* Nil, one string, a list of them, or a set such as `ev.tags`. */
rpg_name_list rpgl_names(rpgl_frame *frame, rpgl_input input);
rpg_text_list rpgl_texts(rpgl_frame *frame, rpgl_input input);
/* Nil, or a table by name. */
rpg_number_list rpgl_named_numbers(rpgl_frame *frame, rpgl_input input);
const rpg_named_formula *rpgl_named_formulas(rpgl_frame *frame, rpgl_input input, size_t *count);

#endif
