#include "collector.h"

#include <limits.h>

void rpg_collector_set_pace(lua_State *lua) {
  /* Lua's own pace does a large heap's whole cycle in a dozen ticks, each several times as long as
   * the rest. This is its slowest, which spreads one over hundreds, and still keeps up. */
  enum { USUAL_PAUSE = 0, WORK_PER_ALLOCATION = 4, LOG2_OF_BYTES_BETWEEN_STEPS = 11 };
  lua_gc(lua, LUA_GCINC, USUAL_PAUSE, WORK_PER_ALLOCATION, LOG2_OF_BYTES_BETWEEN_STEPS);
}

void rpg_collector_follow_host(const rpg_runtime *runtime) {
  bool is_stopped = !lua_gc(runtime->lua, LUA_GCISRUNNING);
  if (is_stopped != runtime->host_collects)
    lua_gc(runtime->lua, is_stopped ? LUA_GCRESTART : LUA_GCSTOP);
}

rpg_status rpg_runtime_set_collector(rpg_runtime *runtime, bool automatic) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status == RPG_OK) {
    runtime->host_collects = !automatic;
    rpg_collector_follow_host(runtime);
  }
  return status;
}

rpg_status rpg_runtime_collect(rpg_runtime *runtime, size_t bytes, bool *finished) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  /* Scripts have no finalizers, so neither call can run one or raise an error. */
  bool is_finished = true;
  if (bytes / 1024 >= INT_MAX / 1024)
    lua_gc(runtime->lua, LUA_GCCOLLECT);
  else
    is_finished = lua_gc(runtime->lua, LUA_GCSTEP, (int)(bytes / 1024));
  if (finished)
    *finished = is_finished;
  return RPG_OK;
}
