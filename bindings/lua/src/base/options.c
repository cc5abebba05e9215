/* Checking tables of options against schemas, and reading them. */
#include "base/options.h"

#include <assert.h>
#include <string.h>

#include "base/outputs.h"

/* Each option that is given leaves its key and its value on the stack. */
enum { SLOTS_AT_A_TIME = 8 };

static bool is_option(const rpgl_schema *schema, rpgl_word word) {
  return rpgl_has_word(schema->words, word) || rpgl_has_word(schema->shared_words, word);
}

/* A def has dozens of fields, of which a few are given. Two letters tell most of them apart. */
static uint64_t filter_bit(const char *name) {
  const unsigned first = (unsigned char)name[0];
  return UINT64_C(1) << (first == 0 ? 0 : first * 11 + (unsigned char)name[1]) % 64;
}

static bool is_field(rpgl_frame *frame, const rpgl_schema *schema, int key) {
  size_t length = 0;
  const char *name = lua_tolstring(frame->lua, key, &length);
  for (const rpgl_field *field = schema->fields; field && field->name; field++)
    if (field->name[0] == name[0] && strcmp(field->name, name) == 0)
      return strlen(name) == length;
  return (schema->allows && schema->allows(frame, key)) ||
         (schema->parent && is_field(frame, schema->parent, key));
}

static bool is_left_to_caller(rpgl_frame *frame, const rpgl_schema *schema, int key) {
  if (lua_isinteger(frame->lua, key)) {
    const lua_Integer position = lua_tointeger(frame->lua, key);
    return position >= 1 && position <= schema->positions;
  }
  return lua_type(frame->lua, key) == LUA_TSTRING && is_field(frame, schema, key);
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
  for (const rpgl_schema *part = schema; part; part = part->parent) {
    for (const rpgl_field *field = part->fields; field && field->name; field++)
      rpg_speller_offer(&speller, field->name);
    if (part->offer)
      part->offer(frame, &speller);
  }
  rpgl_fail_unknown(frame, schema->kind, &speller);
}

void rpgl_read_options(rpgl_frame *frame, rpgl_input table, const rpgl_schema *schema,
                       rpgl_options *options) {
  lua_State *lua = frame->lua;
  options->frame = frame;
  options->table = table;
  options->base = lua_gettop(lua);
  options->others = 0;
  memset(options->given, 0, sizeof options->given);
  if (!rpgl_given(table))
    return;
  if (table.type != LUA_TTABLE)
    rpgl_fail_type(frame, table, "a table");
  luaL_checkstack(lua, SLOTS_AT_A_TIME + RPGL_WORKING_SLOTS, NULL);
  rpgl_unwrap_view(lua, table.index);
  rpgl_charge_slots(frame, table.index);
  *frame->binding->tick_surcharge += RPGL_TABLE_SURCHARGE;
  int key = options->base + 1;
  size_t slot = 0;
  lua_pushnil(lua);
  while (rpgl_next(frame, table.index, &slot)) {
    const rpgl_word word = rpgl_word_at(frame, key);
    if (is_option(schema, word)) {
      lua_pushvalue(lua, key);
      key += 2;
      options->given[word / 64] |= UINT64_C(1) << word % 64;
      options->offsets[word] = (uint8_t)(key - 1 - options->base);
      if (options->offsets[word] % SLOTS_AT_A_TIME == 0)
        luaL_checkstack(lua, SLOTS_AT_A_TIME + RPGL_WORKING_SLOTS, NULL);
    } else if (is_left_to_caller(frame, schema, key)) {
      if (lua_type(lua, key) == LUA_TSTRING)
        options->others |= filter_bit(lua_tostring(lua, key));
      rpg_charge(frame->world, 1);
      lua_pop(lua, 1);
    } else {
      fail_key(frame, table, schema);
    }
  }
}

static void read_field(rpgl_frame *frame, rpgl_input input, const rpgl_field *field, char *def) {
  char *member = def + field->offset;
  assert(!!field->read + !!field->choices + !!field->nested == 1);
  if (field->given_offset != 0)
    *(bool *)(def + field->given_offset) = true;
  if (field->read) {
    field->read(frame, input, member);
  } else if (field->choices) {
    const int choice = rpgl_choice(frame, input, field->choices);
    memcpy(member, &choice, sizeof choice);
  } else if (field->has_shorthand && input.type != LUA_TTABLE) {
    read_field(frame, input, field->nested->fields, member);
  } else {
    rpgl_read_fields(frame, input, field->nested, member);
  }
}

void rpgl_read_fields(rpgl_frame *frame, rpgl_input table, const rpgl_schema *schema, void *def) {
  lua_State *lua = frame->lua;
  const int top = lua_gettop(lua);
  assert(!schema->words && !schema->shared_words);
  rpgl_options keys;
  rpgl_read_options(frame, table, schema, &keys);
  for (size_t offset = 0; schema; offset += schema->parent_offset, schema = schema->parent) {
    for (const rpgl_field *field = schema->fields; field && field->name; field++) {
      const bool may_be_given = keys.others & filter_bit(field->name);
      if (!may_be_given && !field->is_required)
        continue;
      rpgl_input input = {0, LUA_TNIL, field->name};
      if (may_be_given) {
        lua_pushstring(lua, field->name);
        input = (rpgl_input){top + 1, lua_rawget(lua, table.index), field->name};
      }
      if (rpgl_given(input) || field->is_required)
        read_field(frame, input, field, (char *)def + offset);
      lua_settop(lua, top);
    }
  }
}
