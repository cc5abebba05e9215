/* Time, the generator, outcomes and reports. */
#include "api/api.h"
#include "api/entities.h"

void rpgl_check_not_in_callback(rpgl_frame *frame) {
  if (rpg_in_what_if(frame->world))
    rpgl_fail(frame, "rpg.%s cannot be called inside what_if", frame->function);
  if (rpg_in_callback(frame->world))
    rpgl_fail(frame, "rpg.%s cannot be called inside a rule, hook or watcher", frame->function);
  if (rpg_is_reloading(frame->world))
    rpgl_fail(frame, "rpg.%s cannot be called while a module is being reloaded", frame->function);
}

static int tick(rpgl_frame *frame) {
  const rpgl_input given = rpgl_argument(frame, 1, "ticks");
  const lua_Integer count = rpgl_given(given) ? rpgl_integer(frame, given, 0, LUA_MAXINTEGER) : 1;
  rpgl_check_not_in_callback(frame);
  const rpg_lua_host *host = &frame->binding->host;
  if (host->tick) {
    lua_settop(frame->lua, 0);
    return host->tick(host->context, frame->lua, count);
  }
  const bool was_stopped = rpg_is_stopped(frame->world);
  for (lua_Integer i = 0; i < count && rpg_is_stopped(frame->world) == was_stopped; i++)
    rpgl_check(frame, rpg_tick(frame->world));
  return 0;
}

static int now(rpgl_frame *frame) {
  lua_pushinteger(frame->lua, rpg_now(frame->world));
  return 1;
}

static int seconds(rpgl_frame *frame) {
  rpgl_push_number(frame->lua, rpg_time(frame->world));
  return 1;
}

static int tick_rate(rpgl_frame *frame) {
  rpgl_push_number(frame->lua, rpg_world_settings(frame->world).tick_rate);
  return 1;
}

static int draw(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  const rpgl_input first = rpgl_argument(frame, 1, "m");
  const rpgl_input second = rpgl_argument(frame, 2, "n");
  if (!rpgl_given(first) && !rpgl_given(second)) {
    /* The 53 bits that a double holds. */
    lua_pushnumber(lua, (lua_Number)(rpg_random_bits(frame->world) >> 11U) * 0x1p-53);
    return 1;
  }
  lua_Integer low = 1;
  lua_Integer high = rpgl_integer(frame, first, LUA_MININTEGER, LUA_MAXINTEGER);
  if (rpgl_given(second)) {
    low = high;
    high = rpgl_integer(frame, second, LUA_MININTEGER, LUA_MAXINTEGER);
  } else if (high == 0) {
    lua_pushinteger(lua, (lua_Integer)rpg_random_bits(frame->world));
    return 1;
  }
  if (low > high)
    rpgl_fail(frame, "random: the interval is empty (%I to %I)", low, high);
  lua_pushinteger(lua, rpg_random_between(frame->world, low, high));
  return 1;
}

static int chance(rpgl_frame *frame) {
  const rpg_number probability = rpgl_number(frame, rpgl_argument(frame, 1, "probability"));
  lua_pushboolean(frame->lua, rpg_chance(frame->world, probability));
  return 1;
}

static const char *read_outcome(rpgl_frame *frame, rpgl_input outcome) {
  if (rpgl_to_handle(frame, outcome.index, RPGL_ENTITY)) {
    rpgl_push_entity_name(frame, outcome.index);
    return rpgl_text(frame, rpgl_top(frame, outcome.name));
  }
  if (outcome.type == LUA_TNUMBER || outcome.type == LUA_TBOOLEAN)
    return rpgl_formula(frame, outcome);
  return rpgl_text_or(frame, outcome, NULL);
}

static int stop(rpgl_frame *frame) {
  const char *outcome = read_outcome(frame, rpgl_argument(frame, 1, "outcome"));
  rpgl_check(frame, rpg_stop(frame->world, outcome));
  return 0;
}

static int metric(rpgl_frame *frame) {
  const rpg_name name = rpgl_name(frame, rpgl_argument(frame, 1, "name"));
  const rpg_number amount = rpgl_number(frame, rpgl_argument(frame, 2, "value"));
  rpgl_check(frame, rpg_add_metric(frame->world, name, amount));
  return 0;
}

static int take_errors(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  const rpg_report_list reports = rpg_reports(frame->world);
  rpg_create_list(lua, rpgl_size_hint(reports.count));
  for (size_t i = 0; i < reports.count; i++) {
    lua_createtable(lua, 0, 3);
    lua_pushstring(lua, rpg_status_name(reports.items[i].code));
    lua_setfield(lua, -2, "code");
    lua_pushstring(lua, reports.items[i].message);
    lua_setfield(lua, -2, "message");
    lua_pushinteger(lua, (lua_Integer)reports.items[i].count);
    lua_setfield(lua, -2, "count");
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  rpg_clear_reports(frame->world);
  return 1;
}

void rpgl_open_world(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"tick", tick, 1},          {"now", now, 0},
                                            {"time", seconds, 0},       {"tick_rate", tick_rate, 0},
                                            {"random", draw, 2},        {"chance", chance, 1},
                                            {"stop", stop, 1},          {"metric", metric, 2},
                                            {"errors", take_errors, 0}, {0}};
  rpgl_add_functions(frame, functions);
}
