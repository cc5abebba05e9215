/* The cache from Lua's strings to the engine's names. */
#include "base/symbols.h"

#include <string.h>

#include "base/errors.h"

enum { FIRST_CAPACITY = 512, FIRST_NAMES = 256 };

#define FIRST(first, ...) first
#define TEXT_OF_WORD(constant, ...) FIRST(__VA_ARGS__, 0),

const char *const rpgl_word_texts[RPGL_WORD_COUNT] = {"", RPGL_WORDS(TEXT_OF_WORD)};

static void rehash(lua_State *lua, rpgl_binding *binding, size_t capacity) {
  const size_t size = capacity * sizeof(rpgl_symbol);
  rpgl_symbol *symbols = lua_newuserdatauv(lua, size, 0);
  memset(symbols, 0, size);

  const rpgl_symbol *old_symbols = binding->symbols.data;
  const size_t old_capacity = binding->symbols.size / sizeof(rpgl_symbol);
  binding->symbols.data = symbols;
  binding->symbols.size = size;
  binding->symbol_mask = capacity - 1;
  for (size_t i = 0; i < old_capacity; i++)
    if (old_symbols[i].address)
      *rpgl_probe(binding, old_symbols[i].address) = old_symbols[i];
  rpgl_store(lua, &binding->symbols.ref);
}

/* It is made if it is missing, for which there must be room. */
static rpgl_symbol *symbol_at(rpgl_binding *binding, const void *address) {
  rpgl_symbol *symbol = rpgl_probe(binding, address);
  binding->symbol_count += !symbol->address;
  symbol->address = address;
  return symbol;
}

void rpgl_add_symbol(rpgl_frame *frame, rpg_name name) {
  lua_State *lua = frame->lua;
  rpgl_binding *binding = frame->binding;
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  rpgl_reserve(lua, &binding->name_refs, ((size_t)name.index + 1) * sizeof(rpgl_string));
  if (2 * binding->symbol_count > binding->symbol_mask)
    rehash(lua, binding, 2 * (binding->symbol_mask + 1));
  lua_pushstring(lua, rpg_borrow_text(frame->world, name));
  const void *address = lua_topointer(lua, -1);
  rpgl_string *string = (rpgl_string *)binding->name_refs.data + name.index;
  string->address = address;
  rpgl_store(lua, &string->ref);
  symbol_at(binding, address)->name = name;
}

void rpgl_push_name(rpgl_frame *frame, rpg_name name) {
  if (RPG_IS_NULL(name))
    lua_pushnil(frame->lua);
  else
    rpgl_push_ref_quickly(frame->binding, frame->lua, rpgl_string_of(frame, name).ref);
}

rpgl_symbol *rpgl_intern(rpgl_frame *frame, int index) {
  lua_State *lua = frame->lua;
  rpgl_symbol *symbol = rpgl_probe(frame->binding, rpgl_address_at(frame, index));
  if (!RPG_IS_NULL(symbol->name))
    return symbol;
  size_t length = 0;
  const char *text = lua_tolstring(lua, index, &length);
  if (length > RPG_MAX_NAME_LENGTH) /* whether a name gets this far depends on the cache */
    rpg_charge(frame->world, length / RPGL_BYTES_PER_INSTRUCTION);
  if (strlen(text) != length) {
    rpg_set_error(frame->world, RPG_ERROR_ARGUMENT, "a name may not contain a zero byte");
    return NULL;
  }
  rpg_name name;
  const rpg_status status = rpg_borrow_name(frame->world, text, length, &name);
  if (status == RPG_ERROR_LIMIT)
    rpgl_fail_status(frame, status);
  if (status != RPG_OK)
    return NULL;
  rpgl_push_name(frame, name);
  symbol = rpgl_probe(frame->binding, lua_topointer(lua, -1));
  lua_pop(lua, 1);
  return symbol;
}

const rpgl_symbol *rpgl_find_value(rpgl_frame *frame, int index) {
  rpgl_symbol *symbol =
      lua_type(frame->lua, index) == LUA_TSTRING ? rpgl_intern(frame, index) : NULL;
  if (!symbol || symbol->value_type != RPGL_NO_VALUE)
    return symbol;
  if (!rpg_is_defined(frame->world, RPG_DEFINITION_VALUE, symbol->name))
    return NULL;
  rpg_value_info info;
  rpgl_check(frame, rpg_inspect_value(frame->world, symbol->name, &info));
  symbol->value_type = info.is_boolean ? RPGL_BOOLEAN : RPGL_NUMBER;
  symbol->takes_modifiers = info.kind == RPG_VALUE_STAT || info.kind == RPG_VALUE_FLAG;
  return symbol;
}

void rpgl_forget_values(rpgl_binding *binding) {
  rpgl_symbol *symbols = binding->symbols.data;
  for (size_t i = 0; i <= binding->symbol_mask; i++)
    symbols[i].value_type = RPGL_NO_VALUE;
}

/* Symbols that probed past it move back, so that no search ends early. */
static void remove_symbol(rpgl_binding *binding, size_t slot) {
  rpgl_symbol *symbols = binding->symbols.data;
  symbols[slot] = (rpgl_symbol){0};
  binding->symbol_count--;
  for (size_t at = (slot + 1) & binding->symbol_mask; symbols[at].address;
       at = (at + 1) & binding->symbol_mask) {
    const rpgl_symbol moved = symbols[at];
    symbols[at] = (rpgl_symbol){0};
    *rpgl_probe(binding, moved.address) = moved;
  }
}

void rpgl_forget_freed_names(rpgl_binding *binding) {
  rpgl_symbol *symbols = binding->symbols.data;
  rpgl_string *strings = binding->name_refs.data;
  for (size_t slot = 0; slot <= binding->symbol_mask; slot++) {
    while (!RPG_IS_NULL(symbols[slot].name) &&
           !rpg_borrow_text(binding->world, symbols[slot].name)) {
      luaL_unref(binding->spare, LUA_REGISTRYINDEX, strings[symbols[slot].name.index].ref);
      strings[symbols[slot].name.index].ref = 0;
      if (symbols[slot].word == NO_WORD)
        remove_symbol(binding, slot);
      else
        symbols[slot] = (rpgl_symbol){symbols[slot].address, .word = symbols[slot].word};
    }
  }
}

void rpgl_open_symbols(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  rpgl_binding *binding = frame->binding;
  binding->is_collection_due = rpg_names_due_flag(frame->world);
  rehash(lua, binding, FIRST_CAPACITY);
  rpgl_reserve(lua, &binding->name_refs, FIRST_NAMES * sizeof(rpgl_string));
  for (int word = NO_WORD + 1; word < RPGL_WORD_COUNT; word++) {
    lua_pushstring(lua, rpgl_word_texts[word]);
    binding->word_addresses[word] = lua_topointer(lua, -1);
    rpgl_store(lua, &binding->word_refs[word]);
    symbol_at(binding, binding->word_addresses[word])->word = (uint8_t)word;
  }
}
