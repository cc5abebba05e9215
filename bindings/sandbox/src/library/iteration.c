/* `next` and `pairs`, in an order that owes nothing to hashes, addresses or a table's history. */
#include "budget/budget.h"
#include "library/library.h"
#include "rpg/internal/sorting.h"

#include <assert.h>
#include <limits.h>

/* ---- The order of keys ---- */

/* A table keeps its slots when it is emptied, and a look at its keys passes them all. That is
 * overhead, since how many it has can follow the addresses of its keys. */
#define SLOTS_PER_INSTRUCTION 4

typedef enum key_rank { RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_ENTITY, RANK_OBJECT } key_rank;

typedef struct sort_key {
  key_rank rank;
  int slot; /* in the list of keys; 0 once it has been moved */
  union {
    rpg_bytes text;
    struct {
      /* Large integers that round to one float differ in `exact`. */
      lua_Number rounded;
      uint64_t exact;
    };
  };
} sort_key;

/* So many are sorted on the C stack. */
#define FEW_KEYS 32
/* Putting a key into the list, and moving it to its place. */
#define LISTING_COST 4

static sort_key describe_key(lua_State *lua, rpgv_value value, int slot) {
  sort_key key = {.slot = slot};
  uint64_t entity = 0;
  switch (rpgv_type(value)) {
  case LUA_TNUMBER:
    key.rank = RANK_NUMBER;
    key.rounded = value.tag == RPGV_INTEGER ? (lua_Number)value.as.integer : value.as.real;
    /* The only float that an integer key rounds to is 2^63, which is above them all. */
    key.exact = value.tag == RPGV_INTEGER ? (uint64_t)value.as.integer : UINT64_MAX;
    break;
  case LUA_TSTRING:
    key.rank = RANK_STRING;
    key.text = rpgv_bytes_of(value.as.string);
    break;
  case LUA_TBOOLEAN:
    key.rank = RANK_BOOLEAN;
    key.rounded = value.tag == RPGV_TRUE;
    key.exact = 0;
    break;
  default:
    rpgv_push(lua, value);
    key.rank = rpg_sandbox_of(lua)->entity_number(lua, -1, &entity) ? RANK_ENTITY : RANK_OBJECT;
    key.rounded = key.rank == RANK_ENTITY ? (lua_Number)entity : 0;
    key.exact = rpg_serial(lua, -1);
    lua_pop(lua, 1);
  }
  return key;
}

/* For rpg_stable_sort(). */
static int compare_keys(const void *first, const void *second) {
  const sort_key *left = first;
  const sort_key *right = second;
  if (left->rank != right->rank)
    return left->rank < right->rank ? -1 : 1;
  if (left->rank == RANK_STRING)
    return rpgv_compare_bytes(left->text, right->text);
  if (left->rounded != right->rounded)
    return left->rounded < right->rounded ? -1 : 1;
  return (left->exact > right->exact) - (left->exact < right->exact);
}

/* What one comparison with this key is charged. */
static uint64_t comparison_cost(const sort_key *key) {
  return key->rank == RANK_STRING ? 2 + key->text.size / RPG_BYTES_COPIED_PER_INSTRUCTION : 1;
}

/* Puts the list on top into the order of `keys`, one cycle of the permutation at a time. */
static void rearrange(lua_State *lua, sort_key *keys, int count) {
  for (int first = 1; first <= count; first++) {
    if (keys[first - 1].slot == 0)
      continue;
    lua_rawgeti(lua, -1, first);
    int slot = first;
    while (keys[slot - 1].slot != first) {
      int source = keys[slot - 1].slot;
      keys[slot - 1].slot = 0;
      lua_rawgeti(lua, -2, source);
      lua_rawseti(lua, -3, slot);
      slot = source;
    }
    keys[slot - 1].slot = 0;
    lua_rawseti(lua, -2, slot);
  }
}

/* Pushes a list of the `count` keys of argument 1, perhaps above a userdata. */
static void push_sorted_keys(lua_State *lua, int count, void (*spend)(lua_State *, uint64_t)) {
  sort_key few[FEW_KEYS];
  sort_key *keys =
      count <= FEW_KEYS ? few : lua_newuserdatauv(lua, sizeof *keys * (size_t)count, 0);
  lua_createtable(lua, count, 0);
  uint64_t cost_per_round = 0;
  lua_pushnil(lua);
  for (int slot = 1; slot <= count && lua_next(lua, 1); slot++) {
    lua_pop(lua, 1);
    keys[slot - 1] = describe_key(lua, rpgv_at(lua, -1), slot);
    cost_per_round += comparison_cost(&keys[slot - 1]);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, slot);
  }
  lua_pop(lua, 1);
  spend(lua, (uint64_t)count * LISTING_COST);
  for (int unmerged = count; unmerged > 1; unmerged /= 2)
    spend(lua, cost_per_round);
  rpg_stable_sort(keys, (size_t)count, sizeof *keys, compare_keys);
  rearrange(lua, keys, count);
}

/* ---- next ----
 * It returns the least key above its argument, which takes a scan of the table. Traversing a large
 * table, or emptying it by its first key, would thus take quadratic time. The latest few such
 * tables therefore have a walk: a sorted list of their keys, which lasts until the tick ends. A
 * walk is a cache, so each call is charged alike, and the rest of its work is overhead. */

/* A table that costs less to scan gets no walk. */
#define CHEAP_SCAN 64
/* Sorting costs about this many scans, and so waits until they have been spent. */
#define SCANS_PER_SORT 12
#define CALL_COST 6
/* For a scan that is too cheap to count as overhead. */
#define CALL_SURCHARGE 16
/* Finding an object's entity or age. */
#define OBJECT_COST 6
/* The keys of a larger table do not fit the processor's cache, and take three times as long. */
#define CACHED_SLOTS 32768

/* The registry holds the table of each walk, and then its list. */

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
    if (state->walks[i].mark.table == table) {
      state->walks[i].last_use = ++state->walk_clock;
      return &state->walks[i];
    }
  return NULL;
}

void rpg_library_note_metatable(lua_State *lua, int index) {
  const rpgv_table *table = lua_topointer(lua, index);
  rpg_walk *walk = rpgv_is_marked(table) ? NULL : find_walk(rpg_sandbox_of(lua)->state, table);
  if (walk)
    walk->has_new_key = true;
}

static bool has_all_keys(const rpg_walk *walk) {
  return !walk->has_new_key && rpgv_has_no_new_key(walk->mark);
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
  *walk = (rpg_walk){rpgv_mark_table(rpgv_at(lua, 1).as.table), .last_use = ++state->walk_clock};
  return walk;
}

static void sort_walk(lua_State *lua, rpg_walk *walk) {
  const int count = (int)rpgv_pair_count(walk->mark.table);
  push_sorted_keys(lua, count, rpg_spend_overhead);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->walks);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, place_of_list(lua, walk));
  walk->is_sorted = true;
  walk->count = count;
}

static uint64_t cost_of_key(const sort_key *key) {
  return key->rank >= RANK_ENTITY ? OBJECT_COST : comparison_cost(key);
}

/* How many of the keys are not above argument 2. A `for` loop passes the key that was last
 * returned. */
static int keys_up_to_last(lua_State *lua, const rpg_walk *walk, const rpgv_value *keys,
                           uint64_t *cost) {
  const rpgv_value given = rpgv_at(lua, 2);
  if (rpgv_type(given) == LUA_TSTRING)
    *cost += rpgv_length(given.as.string) / RPG_BYTES_COPIED_PER_INSTRUCTION;
  if (walk->latest < walk->count && rpgv_is_same(given, keys[walk->latest]))
    return walk->latest + 1;
  const sort_key last = describe_key(lua, given, 0);
  int low = 0;
  for (int high = walk->count; low < high;) {
    const int middle = low + (high - low) / 2;
    const sort_key key = describe_key(lua, keys[middle], 0);
    *cost += cost_of_key(&key);
    if (compare_keys(&key, &last) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static int step(lua_State *lua, rpg_walk *walk) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->walks);
  lua_rawgeti(lua, -1, place_of_list(lua, walk));
  const rpgv_value *keys = rpgv_array_of(lua_topointer(lua, -1));
  assert(walk->is_sorted && (size_t)walk->count <= rpgv_array_size(lua_topointer(lua, -1)));
  const bool wants_first = lua_isnil(lua, 2);
  uint64_t cost = 0;
  int position = wants_first ? walk->first : keys_up_to_last(lua, walk, keys, &cost);
  for (; position < walk->count; position++) {
    rpgv_push(lua, keys[position]);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, 1) != LUA_TNIL)
      break;
    lua_pop(lua, 2); /* it has been removed */
    cost += 3;
  }
  rpg_spend_overhead(lua, cost);
  walk->latest = position;
  walk->first = wants_first ? position : walk->first;
  if (position < walk->count)
    return 2;
  walk->last_use = 0;
  lua_pushnil(lua);
  return 1;
}

typedef struct scan {
  const sort_key *above; /* or null */
  sort_key order;
  rpgv_pair least; /* its value is nil until there is one */
  uint64_t cost;
} scan;

static bool offer_key(lua_State *lua, scan *self, rpgv_pair pair) {
  const sort_key order = describe_key(lua, pair.key, 0);
  const bool is_above = !self->above || compare_keys(&order, self->above) > 0;
  if (is_above && (rpgv_is_nil(self->least.value) || compare_keys(&order, &self->order) < 0)) {
    self->order = order;
    self->least = pair;
  }
  self->cost += cost_of_key(&order);
  return is_above;
}

/* The array is in order, so only its first key that is above counts. */
static scan find_least_key(lua_State *lua, const sort_key *above) {
  const rpgv_table *table = lua_topointer(lua, 1);
  const size_t array_size = rpgv_array_size(table);
  scan self = {.above = above};
  size_t slot = 0;
  if (above && (above->rank != RANK_NUMBER || above->rounded >= (lua_Number)array_size))
    slot = array_size;
  else if (above && above->rounded >= 1)
    slot = (size_t)above->rounded;
  uint64_t passed = rpgv_node_count(table);
  for (rpgv_pair pair; slot < array_size; passed++) {
    pair =
        (rpgv_pair){{{.integer = (lua_Integer)slot + 1}, RPGV_INTEGER}, rpgv_array_of(table)[slot]};
    slot = !rpgv_is_nil(pair.value) && offer_key(lua, &self, pair) ? array_size : slot + 1;
  }
  for (rpgv_pair pair; rpgv_next(table, &slot, &pair);)
    offer_key(lua, &self, pair);
  self.cost += CALL_COST + passed / SLOTS_PER_INSTRUCTION;
  if (self.cost > CHEAP_SCAN)
    rpg_spend_overhead(lua, rpgv_node_count(table) > CACHED_SLOTS ? 3 * self.cost : self.cost);
  return self;
}

/* A walk that is under way keeps its list: `next` need not visit keys that are added during a
 * traversal. */
int rpg_library_next(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  rpg_spend(lua, CALL_COST);
  *rpg_tick_surcharge(rpg_sandbox_of(lua)->world) += CALL_SURCHARGE;
  const bool wants_first = lua_isnil(lua, 2);
  rpg_walk *walk = find_walk(rpg_sandbox_of(lua)->state, lua_topointer(lua, 1));
  if (walk && !has_all_keys(walk) && (wants_first || !walk->is_sorted))
    walk = begin_walk(lua, walk);
  if (walk && walk->is_sorted)
    return step(lua, walk);

  const sort_key last = wants_first ? (sort_key){0} : describe_key(lua, rpgv_at(lua, 2), 0);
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

/* ---- pairs ---- */

/* It makes a closure. */
#define ITERATOR_COST 14

/* The iterator's upvalues. A table whose keys are 1 to COUNT has nil for KEYS. */
#define KEYS lua_upvalueindex(1)
#define COUNT lua_upvalueindex(2)
#define POSITION lua_upvalueindex(3)

static bool is_key_at(lua_State *lua, lua_Integer position) {
  lua_rawgeti(lua, KEYS, position);
  bool is_same = lua_rawequal(lua, -1, 2);
  lua_pop(lua, 1);
  return is_same;
}

/* As `next` does, the iterator goes on from any key; a `for` loop passes the one last returned. */
static lua_Integer position_of_key(lua_State *lua, lua_Integer count) {
  if (lua_isnoneornil(lua, 2))
    return 0;
  lua_Integer position = lua_tointeger(lua, lua_isnil(lua, KEYS) ? 2 : POSITION);
  if (!lua_isnil(lua, KEYS) && !is_key_at(lua, position)) {
    rpg_spend(lua, (uint64_t)count);
    for (position = count; position > 0 && !is_key_at(lua, position);)
      position--;
  }
  luaL_argcheck(lua, position > 0 && position <= count, 2, "not a key of the table");
  return position;
}

static int next_in_order(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_Integer count = lua_tointeger(lua, COUNT);
  bool is_sequence = lua_isnil(lua, KEYS);
  for (lua_Integer position = position_of_key(lua, count) + 1; position <= count; position++) {
    lua_pushinteger(lua, position);
    if (!is_sequence) {
      lua_replace(lua, POSITION);
      lua_rawgeti(lua, KEYS, position);
    }
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, 1) != LUA_TNIL)
      return 2;
    lua_pop(lua, 2); /* it was removed meanwhile */
    rpg_spend(lua, 1);
  }
  lua_pushnil(lua);
  return 1;
}

static int make_iterator(lua_State *lua) {
  luaL_argexpected(lua, lua_istable(lua, 1) || lua_isnil(lua, 1), 1, "table");
  luaL_argcheck(lua, (lua_Unsigned)luaL_checkinteger(lua, 2) <= INT_MAX, 2, "out of range");
  lua_pushcclosure(lua, next_in_order, 3);
  return 1;
}

const rpg_native_closure rpg_pairs_iterator = {"pairs", next_in_order, 3, .rebuild = make_iterator};

/* For the table that is argument 1. */
static void push_iterator(lua_State *lua) {
  int count = 0;
  lua_Unsigned highest = 0; /* any key that is no positive integer counts as above all */
  const rpgv_table *table = lua_topointer(lua, 1);
  RPGV_EACH_PAIR (pair, table) {
    const bool is_position = pair.at.key.tag == RPGV_INTEGER && pair.at.key.as.integer > 0;
    const lua_Unsigned key = is_position ? (lua_Unsigned)pair.at.key.as.integer : LUA_MAXINTEGER;
    highest = key > highest ? key : highest;
    count++;
  }
  const size_t slots = rpgv_array_size(table) + rpgv_node_count(table);
  rpg_charge_overhead_later(lua, slots / SLOTS_PER_INSTRUCTION, slots / SLOTS_PER_INSTRUCTION);
  rpg_spend(lua, ITERATOR_COST + (uint64_t)count);
  if (highest == (lua_Unsigned)count)
    lua_pushnil(lua);
  else
    push_sorted_keys(lua, count, rpg_spend);
  lua_pushinteger(lua, count);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_order, 3);
}

int rpg_library_pairs(lua_State *lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    return rpg_forward_call(lua, 1, RPG_RETURN_THREE);
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  push_iterator(lua);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}
