/* lua_newstate() allocates the state, writes the seed into it, and allocates a stack before it
 * hashes any string. That second allocation is the moment to overwrite the seed. */
#include "vm/hash_seed.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PINNED_SEED 0x72706721U
#define PROBE_KEYS 64

typedef struct tagged_value {
  union {
    void *pointer;
    lua_Integer integer;
    lua_Number number;
  } value;
  unsigned char tag;
} tagged_value;

/* How the part that all threads share begins, in every release of Lua 5.4. It is private to Lua,
 * so nothing is written until the fields whose values are known have been found. */
typedef struct shared_state {
  lua_Alloc allocate;
  void *context;
  ptrdiff_t total_bytes, debt;
  size_t estimate, last_atomic;
  void *strings;
  int string_count, string_capacity;
  tagged_value registry, nil;
  unsigned seed;
} shared_state;

typedef struct state_birth {
  lua_Alloc allocate;
  void *context;
  char *state;
  size_t state_size;
  int allocations;
} state_birth;

static void *allocate_at_birth(void *context, void *block, size_t old_size, size_t new_size);

static void overwrite_seed(const state_birth *birth) {
  for (size_t at = 0; at + sizeof(shared_state) <= birth->state_size; at += sizeof(void *)) {
    shared_state shared;
    memcpy(&shared, birth->state + at, sizeof shared);
    if (shared.allocate == allocate_at_birth && shared.context == birth &&
        shared.total_bytes == (ptrdiff_t)birth->state_size && !shared.strings) {
      unsigned seed = PINNED_SEED;
      memcpy(birth->state + at + offsetof(shared_state, seed), &seed, sizeof seed);
      return;
    }
  }
}

static void *allocate_at_birth(void *context, void *block, size_t old_size, size_t new_size) {
  state_birth *birth = context;
  if (++birth->allocations == 2)
    overwrite_seed(birth);
  void *result = birth->allocate(birth->context, block, old_size, new_size);
  if (birth->allocations == 1) {
    birth->state = result;
    birth->state_size = new_size;
  }
  return result;
}

lua_State *rpg_new_pinned_state(lua_Alloc allocate, void *context) {
  state_birth birth = {.allocate = allocate, .context = context};
  lua_State *lua = lua_newstate(allocate_at_birth, &birth);
  if (lua)
    lua_setallocf(lua, allocate, context);
  return lua;
}

static int push_key_order(lua_State *lua) {
  lua_newtable(lua);
  for (int key = 0; key < PROBE_KEYS; key++) {
    lua_pushfstring(lua, "%d probes the hash seed", key);
    lua_pushinteger(lua, key);
    lua_rawset(lua, -3);
  }
  char order[PROBE_KEYS];
  size_t count = 0;
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
    order[count++] = (char)lua_tointeger(lua, -1);
  lua_pushlstring(lua, order, count);
  return 1;
}

bool rpg_hash_seed_is_pinned(lua_State *lua) {
  lua_pushcfunction(lua, push_key_order);
  lua_call(lua, 0, 1);
  void *context = NULL;
  lua_Alloc allocate = lua_getallocf(lua, &context);
  lua_State *twin = rpg_new_pinned_state(allocate, context);
  bool agree = false;
  if (twin) {
    lua_pushcfunction(twin, push_key_order);
    agree = lua_pcall(twin, 0, 1, 0) == LUA_OK &&
            memcmp(lua_tostring(lua, -1), lua_tostring(twin, -1), PROBE_KEYS) == 0;
    lua_close(twin);
  }
  lua_pop(lua, 1);
  return agree;
}
