/* Lua's allocator, and the serial numbers of its objects.
 *
 * Tables, closures, userdata and threads are stamped: their serial lies just before them. Strings,
 * arrays and the rest pay nothing for it. A table also has its hint for `#` just after it.
 *
 * Lua names a block's kind when it makes it, but not when it frees it, so a map with one bit for
 * each granule of the range says which blocks are stamped. No object is smaller than a granule, and
 * no two blocks of that size begin in the same one. */
#include "budget/memory.h"

#include "budget/budget.h"
#include "budget/sampling.h"
#include "vm/borders.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

/* Lua calls the allocator for each object, so each kind of call saves only the registers that it
 * needs. */
#ifdef __GNUC__
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

#define STAMP_SIZE sizeof(uint64_t)
#define HINT_SIZE sizeof(lua_Integer)
#define TABLE_SIZE (sizeof(rpgv_table) + HINT_SIZE)
#define GRANULE (4 * sizeof(void *))
#define FIRST_MAP_SIZE 4096
/* After a collection that has made no room. More would only use up the budget of a script that is
 * about to run out of memory. */
#define BLOCKS_BETWEEN_COLLECTIONS 1024

bool rpg_memory_open(rpg_sandbox *sandbox) {
  sandbox->state = rpg_script_realloc(sandbox->world, NULL, 0, sizeof(rpg_sandbox_state));
  if (!sandbox->state)
    return false;
  *sandbox->state = (rpg_sandbox_state){0};
  sandbox->block_start = (uintptr_t)rpg_block_start(sandbox->world);
  return true;
}

static size_t granule_of(const rpg_sandbox *sandbox, const void *block) {
  return (size_t)(((uint64_t)(uintptr_t)block - sandbox->block_start) / GRANULE);
}

static unsigned char bit_of(size_t granule) { return (unsigned char)(1U << granule % CHAR_BIT); }

OUT_OF_LINE static bool extend_map(rpg_sandbox *sandbox, size_t granule) {
  rpg_sandbox_state *state = sandbox->state;
  size_t size = state->stamp_map_size ? state->stamp_map_size : FIRST_MAP_SIZE;
  while (size <= granule / CHAR_BIT)
    size *= 2;
  unsigned char *map =
      rpg_script_realloc(sandbox->world, state->stamp_map, state->stamp_map_size, size);
  if (!map)
    return false;
  memset(map + state->stamp_map_size, 0, size - state->stamp_map_size);
  state->stamp_map = map;
  state->stamp_map_size = size;
  return true;
}

/* Gives the object, whose block this is. Null, with the block freed, if the map cannot grow. */
static inline void *stamped(rpg_sandbox *sandbox, char *stamp, size_t size) {
  rpg_sandbox_state *state = sandbox->state;
  char *object = stamp + STAMP_SIZE;
  size_t granule = granule_of(sandbox, object);
  if (granule / CHAR_BIT >= state->stamp_map_size && !extend_map(sandbox, granule))
    return rpg_script_realloc(sandbox->world, stamp, STAMP_SIZE + size, 0);
  state->stamp_map[granule / CHAR_BIT] |= bit_of(granule);
  state->last_serial++;
  memcpy(stamp, &state->last_serial, STAMP_SIZE);
  return object;
}

static inline void *new_object(rpg_sandbox *sandbox, size_t size) {
  assert(size >= GRANULE);
  char *stamp = rpg_script_realloc(sandbox->world, NULL, 0, STAMP_SIZE + size);
  return stamp ? stamped(sandbox, stamp, size) : NULL;
}

static inline void *without_hint(rpgv_table *table) {
  if (table)
    *rpgv_border_hint(table) = RPGV_NO_HINT;
  return table;
}

static void *new_table(rpg_sandbox *sandbox) {
  return without_hint(new_object(sandbox, TABLE_SIZE));
}

/* Gives null. */
OUT_OF_LINE static void *free_block(rpg_sandbox *sandbox, char *block, size_t size) {
  rpg_sandbox_state *state = sandbox->state;
  size_t granule = granule_of(sandbox, block);
  if (size >= GRANULE && granule / CHAR_BIT < state->stamp_map_size &&
      (state->stamp_map[granule / CHAR_BIT] & bit_of(granule))) {
    state->stamp_map[granule / CHAR_BIT] ^= bit_of(granule);
    size += STAMP_SIZE + (rpgv_is_table_block(block, size) ? HINT_SIZE : 0);
    block -= STAMP_SIZE;
  } else if (size >= RPG_HUGE_STRING && rpgv_is_string_block(block, size)) {
    rpg_count_huge_string(state, size, -1);
  }
  return rpg_script_realloc(sandbox->world, block, size, 0);
}

/* Refusing a buffer's box once has Lua collect its garbage, which refusing its block would not.
 * This is asked once the box is made, since that may take a span and a larger stamp map. */
static bool should_collect_for_buffer(const rpg_sandbox *sandbox, size_t userdata_size) {
  rpg_sandbox_state *state = sandbox->state;
  if (userdata_size != RPGV_BUFFER_BOX_SIZE)
    return false;
  if (rpg_script_has_room(sandbox->world, 4 * RPG_SMALL_BUFFER)) {
    state->next_buffer_collection = 0;
    return false;
  }
  if (state->blocks_made < state->next_buffer_collection)
    return false;
  state->next_buffer_collection = state->blocks_made + BLOCKS_BETWEEN_COLLECTIONS;
  return true;
}

/* Lua collects its garbage and asks once more, so two refusals in a row are one collection. */
static void *refuse(const rpg_sandbox *sandbox) {
  rpg_sandbox_state *state = sandbox->state;
  const bool collects = state->may_be_retry || rpg_budget_charge_refusal(sandbox);
  state->may_be_retry = collects && !state->may_be_retry;
  if (state->lua)
    rpgv_allow_emergency(state->lua, collects);
  return NULL;
}

static inline void *new_block(rpg_sandbox *sandbox, int kind, size_t size) {
  if (kind < LUA_TTABLE || kind > LUA_TTHREAD)
    return rpg_script_realloc(sandbox->world, NULL, 0, size);
  return kind == LUA_TTABLE && size == sizeof(rpgv_table) ? new_table(sandbox)
                                                          : new_object(sandbox, size);
}

/* `result` is the heap's answer. */
static inline void *conclude(const rpg_sandbox *sandbox, void *result) {
  sandbox->state->blocks_made++;
  if (!result) {
    sandbox->state->next_buffer_collection = 0; /* the error may leave much garbage behind */
    return refuse(sandbox);
  }
  sandbox->state->may_be_retry = false;
  return result;
}

/* Lua rehashes its short strings in one step, which beyond this size would take most of a second.
 * It goes on with longer chains if it is refused. */
static bool outgrows_string_table(const rpg_sandbox_state *state, const void *block, size_t size) {
  enum { MOST_CHAINS = 8 << 20 };
  return size > MOST_CHAINS * sizeof(void *) && block == state->lua->strings;
}

/* `kind` is nil for a block that is resized. */
OUT_OF_LINE static void *allocate(rpg_sandbox *sandbox, void *block, int kind, size_t old_size,
                                  size_t new_size) {
  if (outgrows_string_table(sandbox->state, block, new_size)) {
    rpgv_allow_emergency(sandbox->state->lua, false);
    return NULL;
  }
  bool is_charged = new_size >= RPG_BYTES_COPIED_PER_INSTRUCTION && new_size >= old_size;
  if (is_charged && new_size > old_size &&
      !rpg_budget_allows_block(sandbox, kind, old_size, new_size))
    return refuse(sandbox);
  void *result = block ? rpg_script_realloc(sandbox->world, block, old_size, new_size)
                       : new_block(sandbox, kind, new_size);
  if (result && kind == LUA_TUSERDATA && should_collect_for_buffer(sandbox, new_size)) {
    free_block(sandbox, result, new_size);
    return refuse(sandbox);
  }
  if (result && is_charged)
    rpg_budget_charge_block(sandbox, kind, old_size, new_size);
  return conclude(sandbox, result);
}

/* Most blocks are new, too small to be charged, and no buffer's box. */
OUT_OF_LINE static void *allocate_small(rpg_sandbox *sandbox, int kind, size_t size) {
  if (kind == LUA_TSTRING && size <= RPGV_LARGEST_SHORT_STRING)
    sandbox->state->cache_misses.short_strings++;
  return conclude(sandbox, new_block(sandbox, kind, size));
}

void *rpg_memory_allocate(void *context, void *block, size_t old_size, size_t new_size) {
  if (new_size == 0)
    return block ? free_block(context, block, old_size) : NULL;
  if (block)
    return allocate(context, block, LUA_TNIL, old_size, new_size);
  /* For a new block, Lua passes its kind in place of the old size. Objects are never resized. */
  const int kind = (int)old_size;
  return new_size < RPG_BYTES_COPIED_PER_INSTRUCTION && kind != LUA_TUSERDATA
             ? allocate_small(context, kind, new_size)
             : allocate(context, NULL, kind, 0, new_size);
}

size_t rpg_allocate_tables(lua_State *lua, size_t nodes_size, void **tables, void **nodes,
                           size_t count) {
  rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  rpg_world *world = sandbox->world;
  const size_t node_blocks = rpg_script_alloc_many(world, nodes_size, nodes, count);
  const size_t stamps = rpg_script_alloc_many(world, STAMP_SIZE + TABLE_SIZE, tables, node_blocks);
  size_t made = 0;
  for (size_t i = 0; i < stamps; i++) {
    void *table = without_hint(stamped(sandbox, tables[i], TABLE_SIZE));
    if (table)
      tables[made++] = table;
  }
  for (size_t i = made; i < node_blocks; i++)
    rpg_script_realloc(world, nodes[i], nodes_size, 0);
  sandbox->state->blocks_made += 2 * made;
  return made;
}

static bool is_bare_c_function(lua_State *lua, int index) {
  if (!lua_iscfunction(lua, index))
    return false;
  if (!lua_getupvalue(lua, index, 1))
    return true;
  lua_pop(lua, 1);
  return false;
}

/* A bare C function or a light userdata counts as made when it is first asked about. */
static uint64_t blockless_serial(lua_State *lua, int index) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->serials) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->serials);
  }
  lua_pushvalue(lua, index);
  lua_rawget(lua, -2);
  uint64_t serial = (uint64_t)lua_tointeger(lua, -1);
  if (serial == 0) {
    serial = rpg_new_serial(lua);
    lua_pushvalue(lua, index);
    lua_pushinteger(lua, (lua_Integer)serial);
    lua_rawset(lua, -4);
  }
  lua_pop(lua, 2);
  return serial;
}

uint64_t rpg_serial(lua_State *lua, int index) {
  index = lua_absindex(lua, index);
  assert(lua_islightuserdata(lua, index) || lua_type(lua, index) >= LUA_TTABLE);
  if (lua_islightuserdata(lua, index) || is_bare_c_function(lua, index))
    return blockless_serial(lua, index);
  uint64_t serial = 0;
  memcpy(&serial, rpgv_block_at(lua, index) - STAMP_SIZE, STAMP_SIZE);
  return serial;
}

uint64_t rpg_new_serial(lua_State *lua) { return ++rpg_sandbox_of(lua)->state->last_serial; }

void rpg_set_serial(lua_State *lua, int index, uint64_t serial) {
  if (!is_bare_c_function(lua, index))
    memcpy(rpgv_block_at(lua, index) - STAMP_SIZE, &serial, STAMP_SIZE);
}

void rpg_make_room_for_block(lua_State *lua, size_t size) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  if (!sandbox->world) /* compiler/precompiling.c */
    return;
  /* The buffer's box is made before its block, and may take a new span and a larger stamp map. */
  const size_t for_box = RPG_SMALL_BUFFER + 2 * sandbox->state->stamp_map_size;
  if (size < SIZE_MAX - for_box && rpg_script_has_room(sandbox->world, size + for_box))
    return;
  const bool collects = rpg_budget_charge_refusal(sandbox);
  rpg_spend(lua, 0);
  if (collects)
    lua_gc(lua, LUA_GCCOLLECT);
}
