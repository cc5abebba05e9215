#include "scripts/reload.h"

void rpg_reload_open(lua_State *lua, int module) {
  lua_getfield(lua, module, "reload");
  rpg_keep(lua, RPG_KEPT_RELOAD);
}

static int reload(lua_State *lua) {
  const char *const *module = (const char *const *)lua_touserdata(lua, 1);
  rpg_push_kept(lua, RPG_KEPT_RELOAD);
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
