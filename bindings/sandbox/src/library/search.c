/* string.find, match, gmatch and gsub. */
#include "budget/memory.h"
#include "budget/sampling.h"
#include "library/library.h"
#include "library/pattern.h"
#include "rpg/internal/host_memory.h"

#include <string.h>

/* A pattern shorter than this is compiled on the C stack. */
#define FEW_ITEMS 48
#define REPLACEMENT_COST 3

enum { SUBJECT = 1, PATTERN, REPLACEMENT };

typedef struct search {
  rpg_matcher matcher;
  bool is_anchored;
  const char *from;         /* where the next match may begin; null when none can */
  const char *start, *end;  /* of the latest match */
  rpg_pattern_item items[]; /* in a userdata only */
} search;

static rpg_bytes check_bytes(lua_State *lua, int argument) {
  rpg_bytes text;
  text.data = rpg_check_text(lua, argument, &text.size);
  return text;
}

/* The place in the subject that an argument names, or null if that is beyond its end. */
static const char *check_start(lua_State *lua, int argument, rpg_bytes subject) {
  size_t offset = rpg_string_offset(luaL_optinteger(lua, argument, 1), subject.size);
  return offset <= subject.size ? subject.data + offset : NULL;
}

/* Of a block with `head` bytes and then room for the pattern's items. */
static size_t size_with_items(size_t head, rpg_bytes pattern) {
  return rpg_saturated_size(head + ((uint64_t)pattern.size + 1) * sizeof(rpg_pattern_item));
}

/* It may push a userdata, which the search then needs. */
static void begin_search(lua_State *lua, search *state, const char *from,
                         rpg_pattern_item few[FEW_ITEMS]) {
  rpg_bytes pattern = check_bytes(lua, PATTERN);
  state->is_anchored = pattern.data[0] == '^';
  pattern.data += state->is_anchored;
  pattern.size -= state->is_anchored;
  state->from = from;
  state->end = NULL;
  rpg_pattern_item *items =
      pattern.size < FEW_ITEMS ? few : lua_newuserdatauv(lua, size_with_items(0, pattern), 0);
  rpg_matcher_start(&state->matcher, lua, check_bytes(lua, SUBJECT), pattern, items);
}

/* An empty match where the last one ended does not count. */
static bool find_next(search *state) {
  rpg_matcher *matcher = &state->matcher;
  bool is_found = false;
  while (state->from && !is_found) {
    const char *start = state->from;
    const char *end = rpg_match_at(matcher, start);
    is_found = end && end != state->end;
    if (is_found) {
      state->start = start;
      state->from = state->end = end;
    } else {
      state->from = start < matcher->subject_end ? start + 1 : NULL;
    }
    if (state->is_anchored)
      state->from = NULL;
  }
  rpg_meter_pay(&matcher->meter);
  return is_found;
}

/* The whole match is at -1, and at 0 too in a pattern without captures. */
static void push_capture(lua_State *lua, const search *state, int index) {
  const rpg_matcher *matcher = &state->matcher;
  rpg_capture capture = {state->start, state->end};
  if (index >= 0 && matcher->capture_count > 0) {
    if (matcher->unfinished_captures >> index & 1)
      luaL_error(lua, "unfinished capture");
    capture = matcher->captures[index];
  }
  if (capture.end)
    lua_pushlstring(lua, capture.start, (size_t)(capture.end - capture.start));
  else
    lua_pushinteger(lua, capture.start - matcher->subject + 1);
}

static int push_captures(lua_State *lua, const search *state, int at_least) {
  int count = state->matcher.capture_count > at_least ? state->matcher.capture_count : at_least;
  luaL_checkstack(lua, count, "too many captures");
  for (int index = 0; index < count; index++)
    push_capture(lua, state, index);
  return count;
}

static int push_nothing_found(lua_State *lua) {
  luaL_pushfail(lua);
  return 1;
}

static int push_span(lua_State *lua, const char *subject, const char *start, const char *end) {
  lua_pushinteger(lua, start - subject + 1);
  lua_pushinteger(lua, end - subject);
  return 2;
}

/* ---- find and match ---- */

static bool is_plain_text(lua_State *lua, rpg_bytes pattern) {
  static const char special[] = "^$*+?.([%-";
  rpg_spend(lua, pattern.size);
  for (size_t i = 0; i < pattern.size; i++)
    if (memchr(special, pattern.data[i], sizeof special - 1))
      return false;
  return true;
}

static const char *find_text(lua_State *lua, const char *from, const char *end, rpg_bytes text) {
  if (text.size == 0)
    return from;
  rpg_meter meter = {.lua = lua};
  const char *found = NULL;
  while (!found && (size_t)(end - from) >= text.size) {
    size_t starts = (size_t)(end - from) - text.size + 1;
    const char *candidate = memchr(from, text.data[0], starts);
    size_t passed = candidate ? (size_t)(candidate - from) + 1 : starts;
    rpg_meter_add(&meter, 1 + (passed + text.size) / RPG_BYTES_COPIED_PER_INSTRUCTION);
    if (candidate && memcmp(candidate, text.data, text.size) == 0)
      found = candidate;
    from += passed;
  }
  rpg_meter_pay(&meter);
  return found;
}

static int find_first(lua_State *lua) {
  rpg_bytes subject = check_bytes(lua, SUBJECT);
  rpg_bytes pattern = check_bytes(lua, PATTERN);
  const char *from = check_start(lua, 3, subject);
  if (from && (lua_toboolean(lua, 4) || is_plain_text(lua, pattern))) {
    const char *found = find_text(lua, from, subject.data + subject.size, pattern);
    return found ? push_span(lua, subject.data, found, found + pattern.size)
                 : push_nothing_found(lua);
  }
  search state;
  rpg_pattern_item few[FEW_ITEMS];
  begin_search(lua, &state, from, few);
  if (!find_next(&state))
    return push_nothing_found(lua);
  push_span(lua, subject.data, state.start, state.end);
  return 2 + push_captures(lua, &state, 0);
}

static int match_first(lua_State *lua) {
  search state;
  rpg_pattern_item few[FEW_ITEMS];
  begin_search(lua, &state, check_start(lua, 3, check_bytes(lua, SUBJECT)), few);
  return find_next(&state) ? push_captures(lua, &state, 1) : push_nothing_found(lua);
}

/* ---- gmatch ---- */

/* The iterator's upvalues. PROGRESS is what a save needs of the search: twice the offset at which
 * it goes on, plus 1 if a match has ended there; or -1 once it is over. */
enum { PROGRESS = PATTERN + 1, SEARCH };

static int match_again(lua_State *lua) {
  search *state = lua_touserdata(lua, lua_upvalueindex(SEARCH));
  state->matcher.meter.lua = lua;
  bool is_found = find_next(state);
  lua_pushinteger(lua, is_found ? 2 * (state->from - state->matcher.subject) + 1 : -1);
  lua_replace(lua, lua_upvalueindex(PROGRESS));
  return is_found ? push_captures(lua, state, 1) : 0;
}

/* Its arguments are the first three upvalues. */
static int make_matcher(lua_State *lua) {
  rpg_bytes subject = check_bytes(lua, SUBJECT);
  rpg_bytes pattern = check_bytes(lua, PATTERN);
  lua_Integer progress = luaL_checkinteger(lua, PROGRESS);
  search *state = lua_newuserdatauv(lua, size_with_items(sizeof *state, pattern), 0);
  state->is_anchored = false;
  state->from = progress >= 0 && (lua_Unsigned)progress / 2 <= subject.size
                    ? subject.data + progress / 2
                    : NULL;
  state->end = progress % 2 == 1 ? state->from : NULL;
  rpg_matcher_start(&state->matcher, lua, subject, pattern, state->items);
  rpg_meter_pay(&state->matcher.meter);
  lua_pushcclosure(lua, match_again, SEARCH);
  return 1;
}

const rpg_native_closure rpg_gmatch_iterator = {"gmatch", match_again, PROGRESS,
                                                .rebuild = make_matcher};

static int match_each(lua_State *lua) {
  rpg_bytes subject = check_bytes(lua, SUBJECT);
  check_bytes(lua, PATTERN);
  const char *from = check_start(lua, 3, subject);
  lua_settop(lua, PATTERN);
  lua_pushinteger(lua, from ? 2 * (from - subject.data) : -1);
  return make_matcher(lua);
}

/* ---- gsub ---- */

static void add_template(lua_State *lua, search *state, luaL_Buffer *result) {
  rpg_bytes text = check_bytes(lua, REPLACEMENT);
  const char *at = text.data;
  const char *end = at + text.size;
  for (const char *escape; (escape = memchr(at, '%', (size_t)(end - at))) != NULL;
       at = escape + 2) {
    rpg_meter_add(&state->matcher.meter, 1);
    rpg_buffer_add(result, at, (size_t)(escape - at));
    int index = escape[1] - '1';
    if (escape[1] == '%') {
      rpg_buffer_add(result, "%", 1);
    } else if (escape[1] < '0' || escape[1] > '9') {
      luaL_error(lua, "invalid use of '%%' in replacement string");
    } else if (index > 0 && index >= state->matcher.capture_count) {
      luaL_error(lua, "invalid capture index %%%d in replacement string", index + 1);
    } else {
      push_capture(lua, state, index);
      rpg_buffer_add_value(result);
    }
  }
  rpg_buffer_add(result, at, (size_t)(end - at));
}

static void add_replacement(lua_State *lua, search *state, luaL_Buffer *result) {
  if (lua_isstring(lua, REPLACEMENT)) {
    add_template(lua, state, result);
    return;
  }
  if (lua_istable(lua, REPLACEMENT)) {
    push_capture(lua, state, 0);
    lua_gettable(lua, REPLACEMENT);
  } else {
    lua_pushvalue(lua, REPLACEMENT);
    lua_call(lua, push_captures(lua, state, 1), 1);
  }
  if (!lua_toboolean(lua, -1)) {
    lua_pop(lua, 1);
    push_capture(lua, state, -1);
  } else if (!lua_isstring(lua, -1)) {
    luaL_error(lua, "invalid replacement value (a %s) in replacement %s", luaL_typename(lua, -1),
               luaL_typename(lua, REPLACEMENT));
  }
  rpg_normalise_nan(lua, -1);
  rpg_buffer_add_value(result);
}

static int replace_each(lua_State *lua) {
  rpg_bytes subject = check_bytes(lua, SUBJECT);
  check_bytes(lua, PATTERN);
  rpg_normalise_nan(lua, REPLACEMENT);
  lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
  luaL_argexpected(lua,
                   lua_isstring(lua, REPLACEMENT) || lua_istable(lua, REPLACEMENT) ||
                       lua_isfunction(lua, REPLACEMENT),
                   REPLACEMENT, "string/function/table");
  search state;
  rpg_pattern_item few[FEW_ITEMS];
  begin_search(lua, &state, subject.data, few);
  luaL_Buffer result;
  luaL_buffinit(lua, &result);
  const char *copied = subject.data;
  lua_Integer count = 0;
  const uint64_t cost = REPLACEMENT_COST - 1 + rpg_cost_of_element(lua, REPLACEMENT);
  for (; count < most && find_next(&state); count++) {
    rpg_buffer_add(&result, copied, (size_t)(state.start - copied));
    rpg_meter_add(&state.matcher.meter, cost);
    add_replacement(lua, &state, &result);
    copied = state.end;
  }
  rpg_meter_pay(&state.matcher.meter);
  if (count == 0) {
    lua_pushvalue(lua, SUBJECT);
  } else {
    rpg_buffer_add(&result, copied, (size_t)(subject.data + subject.size - copied));
    luaL_pushresult(&result);
  }
  lua_pushinteger(lua, count);
  return 2;
}

void rpg_library_amend_search(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"find", find_first},   {"gmatch", match_each}, {"gsub", replace_each},
      {"match", match_first}, {NULL, NULL},
  };
  luaL_setfuncs(lua, functions, 0);
}
