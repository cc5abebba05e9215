/* What a sandbox's owner says of its library and its files: rpg/internal/lua.h. */
#include "base/functions.h"
#include "content/loading.h"

/* Makes a frame for a call from the host, and pushes the value that was on top again. */
static void begin_above(rpgl_frame *frame, lua_State *lua) {
  luaL_checkstack(lua, 2 * RPGL_WORKING_SLOTS, NULL);
  rpgl_begin(frame, lua, rpgl_sandbox_binding(lua), lua_gettop(lua));
  lua_pushvalue(lua, -2);
}

/* Pops a function, and gives the table below it the iterator that it returns for no text. */
static void add_iterator(lua_State *lua, const char *name, bool is_lax) {
  lua_pushliteral(lua, "");
  lua_pushboolean(lua, is_lax);
  lua_call(lua, 2, 1);
  lua_setfield(lua, -2, name);
}

/* A loop holds these functions, which no table of the library has. */
static void push_iterators(lua_State *lua) {
  lua_getglobal(lua, "utf8");
  lua_createtable(lua, 0, 3);
  lua_getglobal(lua, "ipairs");
  add_iterator(lua, "ipairs", false);
  lua_getfield(lua, -2, "codes");
  add_iterator(lua, "codes", false);
  lua_getfield(lua, -2, "codes");
  add_iterator(lua, "lax_codes", true);
  lua_remove(lua, -2);
}

static rpgv_value keep_global(lua_State *lua, const char *name) {
  lua_getglobal(lua, name);
  const rpgv_value value = rpgv_at(lua, -1);
  luaL_ref(lua, LUA_REGISTRYINDEX);
  return value;
}

void rpg_lua_track_content(lua_State *lua, const rpg_native_closure *const *natives) {
  rpgl_frame frame;
  begin_above(&frame, lua);
  frame.binding->content.pcall = keep_global(lua, "pcall");
  frame.binding->content.xpcall = keep_global(lua, "xpcall");
  rpgl_push_library(&frame);
  lua_pushglobaltable(lua);
  rpgl_add_to_library(lua, LUA_GNAME);
  push_iterators(lua);
  rpgl_add_to_library(lua, "iterators");
  rpgl_track_content(&frame, natives);
  lua_settop(lua, frame.scratch_slot - 1);
}

void rpg_lua_add_file(lua_State *lua, const char *module) {
  rpgl_frame frame;
  begin_above(&frame, lua);
  rpgl_add_file(&frame, module);
  lua_settop(lua, frame.scratch_slot - 1);
}

void rpg_lua_begin_module(lua_State *lua) {
  rpgl_frame frame;
  begin_above(&frame, lua);
  rpgl_begin_module(&frame);
  lua_settop(lua, frame.scratch_slot - 1);
}

void rpg_lua_end_module(lua_State *lua, const char *module, bool succeeded) {
  rpgl_end_module(rpgl_sandbox_binding(lua), lua, module, succeeded);
}

void rpg_lua_end_loading(lua_State *lua) { rpgl_end_main_script(rpgl_sandbox_binding(lua), lua); }
