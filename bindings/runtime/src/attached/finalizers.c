/* Trying a finalizer in a state of its own, so that the host's collector is left alone. */
#include "attached/finalizers.h"

#include <lua.h>

static int note_whether_seen(lua_State *lua) {
  rpg_status *status = lua_touserdata(lua, lua_upvalueindex(1));
  *status = lua_gc(lua, LUA_GCISRUNNING) < 0 ? RPG_OK : RPG_ERROR_STATE;
  return 0;
}

/* Its argument is where the finalizer puts its answer. */
static int make_object(lua_State *lua) {
  lua_newtable(lua);
  lua_pushvalue(lua, 1);
  lua_pushcclosure(lua, note_whether_seen, 1);
  lua_setfield(lua, -2, "__gc");
  lua_pushvalue(lua, -1);
  lua_setmetatable(lua, -2);
  return 0;
}

rpg_status rpg_attached_check_finalizers(lua_State *lua) {
  rpg_status status = RPG_ERROR_LIMIT;
  void *context = NULL;
  const lua_Alloc allocate = lua_getallocf(lua, &context);
  lua_State *trial = lua_newstate(allocate, context);
  if (trial) {
    lua_pushcfunction(trial, make_object);
    lua_pushlightuserdata(trial, &status);
    (void)lua_pcall(trial, 1, 0, 0);
    lua_close(trial);
  }
  return status;
}
