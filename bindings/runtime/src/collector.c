#include "collector.h"

#include <limits.h>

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
