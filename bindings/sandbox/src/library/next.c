/* `next`, in the order of library/keys.h. It gives the least key above the last, which takes a scan
 * of the table. Walking a large table, or emptying it by its first key, would take quadratic time
 * so. The latest few such tables therefore have a walk: a sorted list of their keys, which lasts
 * until the tick ends. */
#include "library/keys.h"
#include "library/library.h"

#include "budget/budget.h"

/* A table that costs less to scan gets no walk. */
#define CHEAP_SCAN 64
/* Sorting costs about this many scans, and so waits until they have been spent. */
#define SCANS_PER_SORT 12
#define CALL_COST 6
/* Finding an object's entity or age. */
#define OBJECT_COST 6
/* The keys of a larger table do not fit the processor's cache, and take three times as long. */
#define CACHED_SLOTS 32768

/* A table's flag that caches "as a metatable, it has no __gc". Lua clears it whenever a key is
 * added, and sets it only in setmetatable. So, once set here, it says that no key has been added
 * since. */
enum { HAS_NO_NEW_KEY = 1 << 2 };

/* ---- Walks. The registry holds the table of each, and then its list. ---- */

void rpg_library_forget_walks(lua_State *lua) {
  rpg_sandbox_state *state = rpg_sandbox_of(lua)->state;
  if (state->walk_clock > 0) {
    state->walk_clock = 0;
    for (int i = 0; i < RPG_WALK_COUNT; i++)
      state->walks[i] = (rpg_walk){0};
    lua_pushboolean(lua, false);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->walks);
  }
}

static rpg_walk *find_walk(rpg_sandbox_state *state, const rpgv_table *table) {
  for (int i = 0; state->walk_clock > 0 && i < RPG_WALK_COUNT; i++)
    if (state->walks[i].table == table) {
      state->walks[i].last_use = ++state->walk_clock;
      return &state->walks[i];
    }
  return NULL;
}

void rpg_library_note_metatable(lua_State *lua, int index) {
  const rpgv_table *table = lua_topointer(lua, index);
  rpg_walk *walk =
      table->flags & HAS_NO_NEW_KEY ? NULL : find_walk(rpg_sandbox_of(lua)->state, table);
  if (walk)
    walk->has_new_key = true;
}

/* A load or a reload can give a table other contents, flags and all. */
static bool has_all_keys(const rpg_walk *walk) {
  const rpgv_table *table = walk->table;
  return (table->flags & HAS_NO_NEW_KEY) && !walk->has_new_key && table->array == walk->array &&
         table->nodes == walk->nodes;
}

static lua_Integer place_of_list(lua_State *lua, const rpg_walk *walk) {
  return 2 * (walk - rpg_sandbox_of(lua)->state->walks) + 2;
}

/* For argument 1, in place of `walk`, or else of the one that has been unused for longest. */
static rpg_walk *begin_walk(lua_State *lua, rpg_walk *walk) {
  rpg_sandbox_state *state = rpg_sandbox_of(lua)->state;
  if (state->walk_clock == 0) {
    lua_createtable(lua, 2 * RPG_WALK_COUNT, 0);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->walks);
  }
  if (!walk) {
    walk = state->walks;
    for (int i = 1; i < RPG_WALK_COUNT; i++)
      walk = state->walks[i].last_use < walk->last_use ? &state->walks[i] : walk;
  }
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->walks);
  lua_pushvalue(lua, 1);
  lua_rawseti(lua, -2, place_of_list(lua, walk) - 1);
  lua_pushnil(lua);
  lua_rawseti(lua, -2, place_of_list(lua, walk));
  lua_pop(lua, 1);
  rpgv_table *table = rpgv_at(lua, 1).as.table;
  table->flags |= HAS_NO_NEW_KEY;
  *walk = (rpg_walk){table, table->array, table->nodes, .last_use = ++state->walk_clock};
  return walk;
}

static void sort_walk(lua_State *lua, rpg_walk *walk) {
  int count = 0;
  RPGV_EACH_PAIR (pair, walk->table)
    count++;
  rpg_push_sorted_keys(lua, count);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->walks);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, place_of_list(lua, walk));
  walk->is_sorted = true;
  walk->count = count;
}

static uint64_t cost_of_key(const rpg_sort_key *key) {
  return key->rank >= RPG_RANK_ENTITY ? OBJECT_COST : rpg_comparison_cost(key);
}

/* How many of the keys are not above argument 2. A loop always gives the latest. */
static int keys_up_to_last(rpg_meter *meter, const rpg_walk *walk, const rpgv_value *keys) {
  const rpgv_value given = rpgv_at(meter->lua, 2);
  if (rpgv_type(given) == LUA_TSTRING)
    rpg_meter_add(meter, rpgv_length(given.as.string) / RPG_BYTES_COPIED_PER_INSTRUCTION);
  if (walk->latest < walk->count && rpgv_is_same(given, keys[walk->latest]))
    return walk->latest + 1;
  const rpg_sort_key last = rpg_describe_key(meter->lua, given, 0);
  int low = 0;
  for (int high = walk->count; low < high;) {
    const int middle = low + (high - low) / 2;
    const rpg_sort_key key = rpg_describe_key(meter->lua, keys[middle], 0);
    rpg_meter_add(meter, cost_of_key(&key));
    if (rpg_compare_keys(&key, &last) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static int step(lua_State *lua, rpg_walk *walk) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->walks);
  lua_rawgeti(lua, -1, place_of_list(lua, walk));
  const rpgv_value *keys = rpgv_at(lua, -1).as.table->array;
  const bool wants_first = lua_isnil(lua, 2);
  rpg_meter meter = {lua, CALL_COST};
  int position = wants_first ? walk->first : keys_up_to_last(&meter, walk, keys);
  for (; position < walk->count; position++) {
    rpgv_push(lua, keys[position]);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, 1) != LUA_TNIL)
      break;
    lua_pop(lua, 2); /* it has been removed */
    rpg_meter_add(&meter, 3);
  }
  rpg_meter_pay(&meter);
  walk->latest = position;
  walk->first = wants_first ? position : walk->first;
  if (position < walk->count)
    return 2;
  walk->last_use = 0;
  lua_pushnil(lua);
  return 1;
}

/* ---- Scans ---- */

typedef struct scan {
  const rpg_sort_key *above; /* or null */
  rpg_sort_key order;
  rpgv_pair least; /* its value is nil until there is one */
  uint64_t cost;
} scan;

static bool offer_key(lua_State *lua, scan *self, rpgv_pair pair) {
  const rpg_sort_key order = rpg_describe_key(lua, pair.key, 0);
  const bool is_above = !self->above || rpg_compare_keys(&order, self->above) > 0;
  if (is_above && (rpgv_is_nil(self->least.value) || rpg_compare_keys(&order, &self->order) < 0)) {
    self->order = order;
    self->least = pair;
  }
  self->cost += cost_of_key(&order);
  return is_above;
}

/* The array is in order, so only its first key that is above counts. */
static scan find_least_key(lua_State *lua, const rpg_sort_key *above) {
  const rpgv_table *table = lua_topointer(lua, 1);
  const size_t array_size = rpgv_array_size(table);
  scan self = {.above = above};
  size_t slot = 0;
  if (above && (above->rank != RPG_RANK_NUMBER || above->rounded >= (lua_Number)array_size))
    slot = array_size;
  else if (above && above->rounded >= 1)
    slot = (size_t)above->rounded;
  uint64_t passed = rpgv_node_count(table);
  for (rpgv_pair pair; slot < array_size; passed++) {
    pair = (rpgv_pair){{{.integer = (lua_Integer)slot + 1}, RPGV_INTEGER}, table->array[slot]};
    slot = !rpgv_is_nil(pair.value) && offer_key(lua, &self, pair) ? array_size : slot + 1;
  }
  for (rpgv_pair pair; rpgv_next(table, &slot, &pair);)
    offer_key(lua, &self, pair);
  self.cost += CALL_COST + passed / RPG_SLOTS_PER_INSTRUCTION;
  rpg_spend(lua, rpgv_node_count(table) > CACHED_SLOTS ? 3 * self.cost : self.cost);
  return self;
}

/* A walk that is under way keeps its list, as Lua need not visit the keys that are added then. */
int rpg_library_next(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const bool wants_first = lua_isnil(lua, 2);
  rpg_walk *walk = find_walk(rpg_sandbox_of(lua)->state, lua_topointer(lua, 1));
  if (walk && !has_all_keys(walk) && (wants_first || !walk->is_sorted))
    walk = begin_walk(lua, walk);
  if (walk && walk->is_sorted)
    return step(lua, walk);

  const rpg_sort_key last =
      wants_first ? (rpg_sort_key){0} : rpg_describe_key(lua, rpgv_at(lua, 2), 0);
  const scan found = find_least_key(lua, wants_first ? NULL : &last);
  if (found.cost > CHEAP_SCAN) {
    walk = walk ? walk : begin_walk(lua, NULL);
    if (!wants_first || ++walk->scans == SCANS_PER_SORT)
      sort_walk(lua, walk);
  }
  if (rpgv_is_nil(found.least.value)) {
    lua_pushnil(lua);
    return 1;
  }
  rpgv_push(lua, found.least.key);
  rpgv_push(lua, found.least.value);
  return 2;
}
