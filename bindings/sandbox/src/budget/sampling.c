/* The hook that takes samples, and what it charges for calls of C. */
#include "budget/sampling.h"

#include "budget/budget.h"
#include "budget/cache_misses.h"

#include <lualib.h>
#include <string.h>

/* A prime, so that samples begin all over a loop. */
enum { PERIOD = 16381 };
/* In Lua's own instructions, of which a budget check counts about three as one. */
enum { SAMPLE_LENGTH = 32, STEPS_PER_INSTRUCTION = 4, LONGEST_SAMPLE = 1 << 14 };
/* What the hook takes for each of them. */
enum { STEP_COST = 3 };
/* A shorter string is read within what any call is charged. */
enum { LONG_ARGUMENT = 256 };

void rpg_sampling_open(lua_State *lua) {
  rpg_sandbox_of(lua)->state->sampling.names = rpgv_find_chain_names(lua);
}

/* ---- The period ----
 * It shrinks with the longest string there is, which bounds what one instruction can cost. So the
 * time that a loop can take before its first sample stays the same. */

void rpg_count_huge_string(rpg_sandbox_state *state, size_t size, int change) {
  int doublings = 0;
  while (doublings + 1 < RPG_STRING_SIZES && size >> (doublings + 1) >= RPG_HUGE_STRING)
    doublings++;
  state->sampling.huge_strings[doublings] += change;
  state->sampling.huge_string_bytes += (size_t)change * size;
  state->sampling.halvings = RPG_STRING_SIZES;
  while (state->sampling.halvings > 0 &&
         state->sampling.huge_strings[state->sampling.halvings - 1] == 0)
    state->sampling.halvings--;
}

int64_t rpg_sample_period(const rpg_sandbox_state *state) {
  return PERIOD >> state->sampling.halvings | 1;
}

/* ---- Calls of C ---- */

/* Where Lua's library takes numbers, and so numerals of any length. */
static const struct {
  const char *library, *function; /* null for all of the library */
  int first, last;
} NUMERIC_ARGUMENTS[] = {
    {LUA_MATHLIBNAME, NULL, 1, INT32_MAX}, {LUA_STRLIBNAME, NULL, 2, INT32_MAX},
    {LUA_UTF8LIBNAME, NULL, 2, INT32_MAX}, {LUA_TABLIBNAME, NULL, 2, 4},
    {LUA_STRLIBNAME, "char", 1, 1},        {LUA_UTF8LIBNAME, "char", 1, 1},
    {LUA_GNAME, "select", 1, 1},           {LUA_GNAME, "tonumber", 2, 2},
};

static bool is_named(rpgv_value key, const char *name) {
  return rpgv_type(key) == LUA_TSTRING && strcmp(key.as.string->text, name) == 0;
}

static bool has_function(const rpgv_table *library, const char *name, rpgv_value function) {
  RPGV_EACH_PAIR (pair, library)
    if (rpgv_is_same(pair.at.value, function) && (!name || is_named(pair.at.key, name)))
      return true;
  return false;
}

static bool takes_number(lua_State *lua, rpgv_value function, int argument) {
  bool is_found = false;
  const int top = lua_gettop(lua);
  lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  for (size_t i = 0; !is_found && i < sizeof NUMERIC_ARGUMENTS / sizeof *NUMERIC_ARGUMENTS; i++) {
    is_found = argument >= NUMERIC_ARGUMENTS[i].first && argument <= NUMERIC_ARGUMENTS[i].last &&
               lua_getfield(lua, top + 1, NUMERIC_ARGUMENTS[i].library) == LUA_TTABLE &&
               has_function(lua_topointer(lua, -1), NUMERIC_ARGUMENTS[i].function, function);
    lua_settop(lua, top + 1);
  }
  lua_settop(lua, top);
  return is_found;
}

static bool may_be_numeral(const rpgv_string *string) {
  return strspn((char[]){string->text[0], string->text[LONG_ARGUMENT / 2], '\0'},
                " \f\n\r\t\v+-.0123456789abcdefxpABCDEFXP") == 2;
}

/* A table and a key come first wherever they are arguments. */
static rpgv_indexing indexing_by_c_call(lua_State *lua) {
  return lua_gettop(lua) < 2 ? (rpgv_indexing){RPGV_NIL, RPGV_NIL, false}
                             : (rpgv_indexing){rpgv_at(lua, 1), rpgv_at(lua, 2), false};
}

/* A function that fails may have read any of its strings to the end, as a numeral or in search of
 * something. One that succeeds has charged for them itself, unless they were numerals. */
static uint64_t cost_of_c_call(lua_State *lua, rpg_sampling *self) {
  const rpgv_value function = rpgv_read(rpgv_thread_of(lua)->call->function);
  const int count = lua_gettop(lua);
  const rpgv_indexing indexing = indexing_by_c_call(lua);
  uint64_t cost = rpgv_lookup_cost(indexing.object, indexing.key, self->names.read);
  for (int argument = 1; argument <= count; argument++) {
    if (lua_type(lua, argument) != LUA_TSTRING || lua_rawlen(lua, argument) < LONG_ARGUMENT)
      continue;
    const uint64_t of_reading = lua_rawlen(lua, argument) / RPG_BYTES_READ_PER_INSTRUCTION;
    if (may_be_numeral(rpgv_at(lua, argument).as.string) && takes_number(lua, function, argument))
      cost += 3 * of_reading; /* as an integer, for its kind, and as a float */
    else
      self->cost_of_failure += of_reading;
  }
  return cost;
}

uint64_t rpg_cost_of_element(lua_State *lua, int argument) {
  const rpgv_value list = rpgv_at(lua, argument);
  if (list.tag != RPGV_TABLE || !list.as.table->metatable)
    return 1;
  const rpgv_chain_names *names = &rpg_sandbox_of(lua)->state->sampling.names;
  return 1 + rpgv_lookup_cost(list, RPGV_NIL, names->read) +
         rpgv_lookup_cost(list, RPGV_NIL, names->write);
}

/* ---- Samples ---- */

static void lengthen(rpg_sampling *self, uint64_t steps) {
  steps = steps < LONGEST_SAMPLE ? steps : LONGEST_SAMPLE;
  self->steps_left = steps > self->steps_left ? (uint32_t)steps : self->steps_left;
}

/* The hook's own time counts for the tick alone, since the script is not the cause of it. */
static void charge_costly(lua_State *lua, uint64_t cost) {
  rpg_sampling *self = &rpg_sandbox_of(lua)->state->sampling;
  const uint32_t steps_before = self->steps_left;
  lengthen(self, STEPS_PER_INSTRUCTION * cost);
  const uint64_t of_hook = (uint64_t)STEP_COST * (self->steps_left - steps_before);
  rpg_charge_overhead_later(lua, cost + of_hook, cost);
}

void rpg_charge_for_failure(lua_State *lua) {
  rpg_sampling *self = &rpg_sandbox_of(lua)->state->sampling;
  charge_costly(lua, self->cost_of_failure);
  self->cost_of_failure = 0;
}

/* A sample belongs to no thread, so the hook leaves each one when it next runs there. It raises no
 * error, which would leave a pooled thread without hooks for good; the next budget check does. */
static void take_step(lua_State *lua, lua_Debug *event) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  rpg_sampling *self = &sandbox->state->sampling;
  const rpgv_call *call = rpgv_thread_of(lua)->call;
  self->cost_of_failure = event->event == LUA_HOOKCOUNT ? 0 : self->cost_of_failure;
  if (self->steps_left == 0 || !rpg_has_budget(sandbox)) {
    self->cost_of_failure = 0;
    lua_sethook(lua, NULL, 0, 0);
    return;
  }
  self->steps_left--;
  const bool is_call = event->event != LUA_HOOKCOUNT;
  if (is_call && call->function->tag == RPGV_CLOSURE)
    return;
  rpg_watch_for_miss(sandbox, is_call ? indexing_by_c_call(lua) : rpgv_indexing_of(call));
  const uint64_t cost =
      is_call ? cost_of_c_call(lua, self) : rpgv_instruction_cost(call, &self->names);
  if (cost > 0)
    charge_costly(lua, cost);
}

/* A tool's own hook stays. Lua would visit each call in progress, which a deep recursion has by the
 * hundred thousand, so it is shown only the innermost. */
void rpg_follow_sample(lua_State *thread) {
  if (lua_gethook(thread) != NULL)
    return;
  rpgv_call *last_shown = rpgv_thread_of(thread)->call;
  for (int shown = 1; shown < SAMPLE_LENGTH && last_shown->caller; shown++)
    last_shown = last_shown->caller;
  rpgv_call *hidden = last_shown->caller;
  last_shown->caller = NULL;
  lua_sethook(thread, take_step, LUA_MASKCOUNT | LUA_MASKCALL, 1);
  last_shown->caller = hidden;
}

void rpg_begin_sample(lua_State *lua, uint64_t ahead) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  rpg_charge_misses(sandbox, (uint64_t)rpg_sample_period(sandbox->state));
  lengthen(&sandbox->state->sampling, SAMPLE_LENGTH + STEPS_PER_INSTRUCTION * ahead);
  rpg_follow_sample(lua);
}

const uint32_t *rpg_sample_steps_left(lua_State *lua) {
  return &rpg_sandbox_of(lua)->state->sampling.steps_left;
}
