#include "scripts/reload.h"

/* The registry's key for rpg.reload, which scripts could replace in the module. */
static const char reload_key = 0;

void rpg_reload_open(lua_State *lua, int module) {
  lua_getfield(lua, module, "reload");
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &reload_key);
}

static int reload(lua_State *lua) {
  const char *const *module = (const char *const *)lua_touserdata(lua, 1);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &reload_key);
  lua_pushstring(lua, *module);
  lua_call(lua, 1, 0);
  return 0;
}

rpg_status rpg_runtime_reload(rpg_runtime *runtime, const char *module) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  if (!module)
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT, "the module is null");
  return rpg_runtime_protect(runtime, reload, (void *)&module);
}
