/* Handing values to scripts: numbers, the fields of tables, sets and read-only views. */
#ifndef RPGL_OUTPUTS_H
#define RPGL_OUTPUTS_H

#include <limits.h>

#include "base/symbols.h"

/* A whole value as an integer, any other as a float; RPG_NONE as nil. */
static inline void rpgl_push_number(lua_State *lua, rpg_number number) {
  if (number % RPG_ONE == 0)
    lua_pushinteger(lua, number / RPG_ONE);
  else if (number == RPG_NONE)
    lua_pushnil(lua);
  else
    lua_pushnumber(lua, rpg_number_to_double(number));
}

static inline void rpgl_push_value(lua_State *lua, rpg_number value, bool is_boolean) {
  if (is_boolean)
    lua_pushboolean(lua, value != 0);
  else
    rpgl_push_number(lua, value);
}

/* A count as a size for lua_createtable. */
static inline int rpgl_size_hint(size_t count) { return count < INT_MAX ? (int)count : 0; }

/* Pushes a list. For each `i` below `count`, the statement `push` pushes an element. */
#define RPGL_PUSH_LIST(lua, count, i, push)                                                        \
  do {                                                                                             \
    rpg_create_list(lua, rpgl_size_hint(count));                                                   \
    for (size_t i = 0; (i) < (count); (i)++) {                                                     \
      push;                                                                                        \
      lua_rawseti(lua, -2, (lua_Integer)(i) + 1);                                                  \
    }                                                                                              \
  } while (0)

/* Pushes a field, raw, and returns its type. `table` is an absolute index. */
static inline int rpgl_get_field(const rpgl_frame *frame, int table, rpgl_word word) {
  rpgl_push_word(frame, word);
  return lua_rawget(frame->lua, table);
}

/* These set a field of the table on top of the stack, raw. */
void rpgl_set_number(rpgl_frame *frame, rpgl_word word, rpg_number number);
void rpgl_set_name(rpgl_frame *frame, rpgl_word word, rpg_name name);
void rpgl_set_named_numbers(rpgl_frame *frame, rpg_number_list numbers);
void rpgl_add_to_set(rpgl_frame *frame, rpg_name_list names);
/* For keys that are too rare to be words. Null and RPG_NONE give nil. */
void rpgl_set_text(lua_State *lua, const char *key, const char *text);
void rpgl_set_value(lua_State *lua, const char *key, rpg_number value, bool is_boolean);
/* Has the table on top print as this text. */
void rpgl_set_tostring(lua_State *lua, const char *text);
/* Pops a value into a field of the table below it. */
void rpgl_set_field(rpgl_frame *frame, rpgl_word word);

void rpgl_push_set(rpgl_frame *frame, rpg_name_list names);

/* Replaces the table on top, whose keys are strings, with a view that refuses assignment. `advice`
 * is the error's message. */
void rpgl_wrap_in_view(rpgl_frame *frame, const char *advice);
/* If the table at the absolute `index` is a view, replaces it with the table behind it, and gives
 * its advice; otherwise null. */
const char *rpgl_unwrap_view(lua_State *lua, int index);

/* For saves: the `__tostring` of rpgl_set_tostring(), and what `pairs` gives for a view. */
extern const rpg_native_closure rpgl_fixed_text, rpgl_view_iterator;

/* The numbers that a sandbox shows for objects in place of their addresses, as in "table: #7". An
 * object gets the next when it is first shown, so they owe nothing to what else has been made, and
 * a save can hold them. */
void rpgl_open_shown_numbers(rpgl_frame *frame);
/* 0 if it has none. It neither allocates nor raises. */
lua_Integer rpgl_shown_number(const rpgl_frame *frame, rpgv_value object);
void rpgl_set_shown_number(rpgl_frame *frame, rpgv_value object, lua_Integer number);

#endif
