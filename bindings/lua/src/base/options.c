#include "base/options.h"

#include <string.h>

#include "base/outputs.h"

/* Each option that is given leaves its key and its value on the stack. */
enum { SLOTS_AT_A_TIME = 8 };

static bool is_option(const rpgl_schema *schema, rpgl_word word) {
  return rpgl_has_word(schema->words, word) || rpgl_has_word(schema->shared_words, word);
}

static bool is_left_to_caller(rpgl_frame *frame, const rpgl_schema *schema, int key) {
  if (lua_isinteger(frame->lua, key)) {
    const lua_Integer position = lua_tointeger(frame->lua, key);
    return position >= 1 && position <= schema->positions;
  }
  return lua_type(frame->lua, key) == LUA_TSTRING && schema->allows && schema->allows(frame, key);
}

/* Of several unknown keys it names the first bytewise, so that the message is repeatable. */
static _Noreturn void fail_key(rpgl_frame *frame, rpgl_input table, const rpgl_schema *schema) {
  lua_State *lua = frame->lua;
  const char *first = NULL;
  const int key = lua_gettop(lua) + 1;
  for (lua_pushnil(lua); lua_next(lua, table.index); lua_pop(lua, 1))
    if (lua_type(lua, key) == LUA_TSTRING && !is_option(schema, rpgl_word_at(frame, key)) &&
        !is_left_to_caller(frame, schema, key) &&
        (!first || strcmp(lua_tostring(lua, key), first) < 0))
      first = lua_tostring(lua, key);
  if (!first) {
    rpgl_fail(frame, "'%s' has a value without a name: each %s is written name = value", table.name,
              schema->kind);
  }
  rpg_speller speller = rpg_speller_start(first);
  rpgl_offer_words(&speller, schema->words);
  rpgl_offer_words(&speller, schema->shared_words);
  if (schema->offer)
    schema->offer(frame, &speller);
  rpgl_fail_unknown(frame, schema->kind, &speller);
}

void rpgl_read_options(rpgl_frame *frame, rpgl_input table, const rpgl_schema *schema,
                       rpgl_options *options) {
  lua_State *lua = frame->lua;
  options->lua = lua;
  options->table = table;
  options->base = lua_gettop(lua);
  memset(options->given, 0, sizeof options->given);
  if (!rpgl_given(table))
    return;
  if (table.type != LUA_TTABLE)
    rpgl_fail_type(frame, table, "a table");
  luaL_checkstack(lua, SLOTS_AT_A_TIME + RPGL_WORKING_SLOTS, NULL);
  rpgl_unwrap_view(lua, table.index);
  int key = options->base + 1;
  lua_pushnil(lua);
  while (lua_next(lua, table.index)) {
    const rpgl_word word = rpgl_word_at(frame, key);
    if (is_option(schema, word)) {
      lua_pushvalue(lua, key);
      key += 2;
      options->given[word / 64] |= UINT64_C(1) << word % 64;
      options->offsets[word] = (uint8_t)(key - 1 - options->base);
      if (options->offsets[word] % SLOTS_AT_A_TIME == 0)
        luaL_checkstack(lua, SLOTS_AT_A_TIME + RPGL_WORKING_SLOTS, NULL);
    } else if (is_left_to_caller(frame, schema, key)) {
      rpg_charge(frame->world, 1);
      lua_pop(lua, 1);
    } else {
      fail_key(frame, table, schema);
    }
  }
}
