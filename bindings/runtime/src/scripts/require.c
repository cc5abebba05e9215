/* `require`, and reloading a module from the host. */
#include "replay/recording.h"
#include "rpg/internal/lua.h"
#include "scripts/scripts.h"

#include <assert.h>
#include <string.h>

#define MAX_MODULE_NAME_LENGTH 255

/* The stack of one call. */
enum { NAME = 1, RUNNING, HANDLER, FILE_NAME, MODULE };

void rpg_require_forget_content(lua_State *lua) {
  lua_newtable(lua);
  rpg_registry_set(lua, RPG_REGISTRY_CONTENT);
}

void rpg_require_push_content(void *context, lua_State *lua) {
  (void)context;
  rpg_registry_push(lua, RPG_REGISTRY_CONTENT);
}

static bool push_loaded(lua_State *lua, const char *name) {
  lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  rpg_registry_push(lua, RPG_REGISTRY_CONTENT);
  if (lua_getfield(lua, -1, name) != LUA_TNIL || lua_getfield(lua, -3, name) != LUA_TNIL)
    return true;
  lua_settop(lua, NAME);
  return false;
}

static void refuse_cycle(lua_State *lua) {
  lua_Integer depth = (lua_Integer)lua_rawlen(lua, RUNNING);
  lua_Integer first = 1;
  for (; first <= depth; first++) {
    lua_rawgeti(lua, RUNNING, first);
    bool is_same = lua_rawequal(lua, -1, NAME);
    lua_pop(lua, 1);
    if (is_same)
      break;
  }
  if (first > depth)
    return;
  lua_pushliteral(lua, "");
  for (; first <= depth; first++) {
    lua_rawgeti(lua, RUNNING, first);
    lua_pushliteral(lua, " -> ");
    lua_concat(lua, 3);
  }
  luaL_error(lua, "modules require each other in a ring: %s%s", lua_tostring(lua, -1),
             lua_tostring(lua, NAME));
}

static void raise_not_found(lua_State *lua, const char *name, const char *file_name) {
  static const char *const withheld[] = {"coroutine", "debug", "io", "os", "package"};
  for (size_t i = 0; i < sizeof withheld / sizeof *withheld; i++)
    if (strcmp(name, withheld[i]) == 0)
      luaL_error(lua, "module '%s' is not available to scripts", name);
  size_t length = strlen(name);
  bool has_extension = length > 4 && strcmp(name + length - 4, ".lua") == 0;
  rpg_files_push_places(lua);
  luaL_error(lua, "module '%s' not found: no '%s' in %s%s", name, file_name, lua_tostring(lua, -1),
             has_extension ? " (leave out the '.lua')" : "");
}

/* Pushes the name of the module's file, and the module as a function. The name is without its
 * script folder, which differs between machines. */
static void push_module(lua_State *lua, const char *name) {
  const char *stem = luaL_gsub(lua, name, ".", "/");
  const char *names[2];
  names[0] = lua_pushfstring(lua, "%s.lua", stem);
  names[1] = lua_pushfstring(lua, "%s/init.lua", stem);
  rpg_found_file file;
  if (!rpg_files_find(lua, (rpg_text_list){names, 2}, &file))
    raise_not_found(lua, name, names[0]);
  file.module = name;
  rpg_files_compile(lua, &file);
  lua_pushstring(lua, file.name);
  lua_replace(lua, FILE_NAME);
  lua_replace(lua, MODULE);
  lua_settop(lua, MODULE);
}

static void note_current_module(lua_State *lua) {
  lua_rawgeti(lua, RUNNING, (lua_Integer)lua_rawlen(lua, RUNNING));
  rpg_runtime_of(lua)->play->current_module = lua_tostring(lua, -1);
  lua_pop(lua, 1);
}

static int store_module(lua_State *lua) {
  rpg_registry_push(lua, RPG_REGISTRY_CONTENT);
  lua_insert(lua, 1);
  lua_rawset(lua, 1);
  return 0;
}

/* The module has begun, so nothing may raise an error before it has ended. */
static int finish_require(lua_State *lua, int result, lua_KContext context) {
  (void)context;
  assert(lua_rawlen(lua, RUNNING) > 0);
  lua_pushnil(lua);
  lua_rawseti(lua, RUNNING, (lua_Integer)lua_rawlen(lua, RUNNING));
  note_current_module(lua);
  bool succeeded = result == LUA_OK || result == LUA_YIELD;
  if (succeeded && lua_isnil(lua, -1)) {
    lua_pop(lua, 1);
    lua_pushboolean(lua, true);
  }
  if (succeeded) {
    lua_pushcfunction(lua, store_module);
    lua_pushvalue(lua, NAME);
    lua_pushvalue(lua, -3);
    succeeded = lua_pcall(lua, 2, 0, 0) == LUA_OK;
  }
  rpg_lua_end_module(lua, lua_tostring(lua, NAME), succeeded);
  if (!succeeded)
    return lua_error(lua);
  lua_pushvalue(lua, FILE_NAME);
  return 2;
}

int rpg_require(lua_State *lua) {
  rpg_bytes name;
  name.data = luaL_checklstring(lua, NAME, &name.size);
  lua_settop(lua, NAME);
  luaL_argcheck(lua, name.size <= MAX_MODULE_NAME_LENGTH, NAME, "the name is too long");
  if (!rpg_is_confined_name(name) || name.data[0] == '.')
    return luaL_error(lua, "module '%s' is not a name below the script folders", name.data);
  if (push_loaded(lua, name.data))
    return 1;
  if (rpg_runtime_of(lua)->is_asking) /* the module would become part of this world alone */
    return luaL_error(lua, "a question cannot load module '%s': require it in a script", name.data);
  rpg_registry_push(lua, RPG_REGISTRY_RUNNING_MODULES);
  refuse_cycle(lua);
  lua_pushcfunction(lua, rpg_main_script_store_traceback);
  push_module(lua, name.data);
  assert(lua_gettop(lua) == MODULE);

  lua_Integer depth = (lua_Integer)lua_rawlen(lua, RUNNING) + 1;
  lua_pushboolean(lua, false); /* makes room, so that nothing can fail once the module has begun */
  lua_rawseti(lua, RUNNING, depth);
  lua_pushnil(lua);
  lua_rawseti(lua, RUNNING, depth);
  rpg_lua_begin_module(lua);
  lua_pushvalue(lua, NAME);
  lua_rawseti(lua, RUNNING, depth);
  note_current_module(lua);
  lua_pushvalue(lua, NAME);
  lua_pushvalue(lua, FILE_NAME);
  /* Only the main script may wait in a module: runs that did would leave them in any order. */
  bool may_wait = lua == rpg_runtime_of(lua)->play->script;
  return finish_require(lua, lua_pcallk(lua, 2, 1, HANDLER, 0, may_wait ? finish_require : NULL),
                        0);
}

void rpg_require_open(lua_State *lua) {
  rpg_require_forget_content(lua);
  lua_newtable(lua);
  rpg_registry_set(lua, RPG_REGISTRY_RUNNING_MODULES);
  lua_pushcfunction(lua, rpg_require);
  lua_setfield(lua, -2, "require");
}

/* ---- Reloading ---- */

void rpg_reload_open(lua_State *lua, int module) {
  lua_getfield(lua, module, "reload");
  rpg_registry_set(lua, RPG_REGISTRY_RELOAD);
}

static int reload(lua_State *lua) {
  const char *const *module = (const char *const *)lua_touserdata(lua, 1);
  rpg_registry_push(lua, RPG_REGISTRY_RELOAD);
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
  rpg_record_reload(runtime, module);
  return rpg_runtime_protect(runtime, reload, (void *)&module);
}
