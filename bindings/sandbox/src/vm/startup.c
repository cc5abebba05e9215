/* Start-up: pins Lua's hash seed, and turns weak tables off. */
#include "vm/values.h"

#include <stddef.h>
#include <string.h>

/* ---- The hash seed ----
 * lua_newstate() allocates the state, writes the seed into it, and allocates a stack before it
 * hashes any string. That second allocation is the moment to overwrite the seed. */

#define PINNED_SEED 0x72706721U

typedef struct creation {
  lua_Alloc allocate;
  void *context;
  char *state;
  size_t state_size;
  int allocations;
} creation;

static void *allocate_while_creating(void *context, void *block, size_t old_size, size_t new_size);

/* Nothing is written until the members whose values are known have been found. */
static void overwrite_seed(const creation *creating) {
  for (size_t at = 0; at + sizeof(rpgv_shared_state) <= creating->state_size;
       at += sizeof(void *)) {
    rpgv_shared_state shared;
    memcpy(&shared, creating->state + at, sizeof shared);
    if (shared.allocate == allocate_while_creating && shared.context == creating &&
        shared.total_bytes == (ptrdiff_t)creating->state_size && !shared.strings) {
      unsigned seed = PINNED_SEED;
      memcpy(creating->state + at + offsetof(rpgv_shared_state, seed), &seed, sizeof seed);
      return;
    }
  }
}

static void *allocate_while_creating(void *context, void *block, size_t old_size, size_t new_size) {
  creation *creating = context;
  if (++creating->allocations == 2)
    overwrite_seed(creating);
  void *result = creating->allocate(creating->context, block, old_size, new_size);
  if (creating->allocations == 1 && result) {
    creating->state = memset(result, 0, new_size); /* The search reads all of it. */
    creating->state_size = new_size;
  }
  return result;
}

lua_State *rpgv_new_pinned_state(lua_Alloc allocate, void *context) {
  creation creating = {.allocate = allocate, .context = context};
  lua_State *lua = lua_newstate(allocate_while_creating, &creating);
  if (lua)
    lua_setallocf(lua, allocate, context);
  return lua;
}

/* Every state has this string from its start, so pushing it cannot fail. */
static unsigned hash_of_probe(lua_State *lua) {
  lua_pushliteral(lua, "__index");
  return rpgv_pop(lua).as.string->hash;
}

bool rpgv_hash_seed_is_pinned(lua_State *lua) {
  void *context = NULL;
  lua_Alloc allocate = lua_getallocf(lua, &context);
  lua_State *twin = rpgv_new_pinned_state(allocate, context);
  if (!twin)
    return false;
  const bool agree = hash_of_probe(twin) == hash_of_probe(lua);
  lua_close(twin);
  return agree;
}

/* ---- Weak tables ---- */

/* The collector looks a metatable's weak mode up anew in every cycle, by the address of the one
 * interned "__mode" that it made at the start. With that string's text changed, a script's "__mode"
 * is another string, and means nothing to it. */
void rpgv_disable_weak_mode(lua_State *lua) {
  union {
    const char *interned;
    char *writable;
  } name = {lua_pushliteral(lua, "__mode")};
  name.writable[0] = '\xff';
  lua_pop(lua, 1);
}
