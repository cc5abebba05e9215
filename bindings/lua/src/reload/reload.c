/* rpg.reload: the engine's transaction, and beside it the module cache and the copies of options.
 */
#include "api/definitions.h"

#include "api/api.h"
#include "api/transients.h"
#include "content/loading.h"
#include "persist/persist.h"
#include "reload/migration.h"

/* The stack of one call, above the frame's own slot. */
enum { NAME = 1, MODULES = 3, MODULES_BEFORE, DEFINITIONS_BEFORE };

static void need_loaded_module(rpgl_frame *frame, const char *name) {
  if (lua_getfield(frame->lua, MODULES, name) == LUA_TNIL) {
    rpg_speller speller = rpg_speller_start(name);
    for (lua_pushnil(frame->lua); lua_next(frame->lua, MODULES); lua_pop(frame->lua, 1))
      if (lua_type(frame->lua, -2) == LUA_TSTRING)
        rpg_speller_offer(&speller, lua_tostring(frame->lua, -2));
    rpgl_fail_unknown(frame, "loaded module", &speller);
  }
  lua_pop(frame->lua, 1);
}

static void push_copy_of_modules(lua_State *lua) {
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, MODULES);) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, MODULES_BEFORE);
  }
}

/* Modules that it loaded for the first time go too, since their definitions have. */
static void roll_back(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  rpg_abandon_reload(frame->world);
  if (frame->binding->content.is_loading && !frame->binding->content.is_incomplete)
    rpgl_try_undisturbed(frame->binding, rpgl_undo_loading, NULL);
  rpgl_end_reload(frame->binding);
  rpgl_empty_memos(frame);
  rpgl_forget_values(frame->binding);
  lua_pushvalue(lua, DEFINITIONS_BEFORE);
  rpgl_store(lua, &frame->binding->definitions_ref);
  for (lua_pushnil(lua); lua_next(lua, MODULES);) {
    lua_copy(lua, -2, -1);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, MODULES_BEFORE);
    lua_rawset(lua, MODULES);
  }
  lua_pushvalue(lua, NAME);
  lua_pushvalue(lua, NAME);
  lua_rawget(lua, MODULES_BEFORE);
  lua_rawset(lua, MODULES);
}

/* All that can raise an error during the transaction. Its arguments are the binding, the module's
 * name and the definitions before. */
static int stage(lua_State *lua) {
  rpgl_frame frame;
  rpgl_begin(&frame, lua, lua_touserdata(lua, 1), 3);
  rpgl_forget_values(frame.binding);
  rpgl_forget_definitions(&frame);
  rpgl_keep_definitions(&frame, 3);
  if (frame.binding->guest) /* It would see the module begin only at its first definition. */
    rpgl_begin_loading(&frame, 0);
  rpgl_push_ref(lua, frame.binding->require_ref);
  lua_pushvalue(lua, 2);
  lua_call(lua, 1, 1);
  return 1;
}

static int reload(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  const char *name = rpgl_text(frame, rpgl_argument(frame, NAME, "module"));
  if (!frame->binding->host.require)
    rpgl_fail(frame, "rpg.reload needs Lua's own `require`");
  if (!frame->binding->content.is_tracked)
    rpgl_fail(frame, "cannot reload '%s': " RPGL_UNKNOWN_LUA, name);
  rpgl_push_modules(frame);
  need_loaded_module(frame, name);
  push_copy_of_modules(lua);
  rpgl_push_ref(lua, frame->binding->definitions_ref);
  rpgl_end_loading(frame->binding, lua);
  rpgl_check(frame, rpg_begin_reload(frame->world, name));
  frame->binding->content.reloaded_module = name;
  rpgl_empty_memos(frame);

  lua_pushvalue(lua, NAME);
  lua_pushnil(lua);
  lua_rawset(lua, MODULES);
  lua_pushcfunction(lua, stage);
  lua_pushlightuserdata(lua, frame->binding);
  lua_pushvalue(lua, NAME);
  lua_pushvalue(lua, DEFINITIONS_BEFORE);
  if (lua_pcall(lua, 3, 1, 0) != LUA_OK) {
    roll_back(frame);
    return lua_error(lua);
  }
  frame->binding->reloads++;
  const rpg_status status = rpg_commit_reload(frame->world);
  if (status != RPG_OK) {
    roll_back(frame);
    rpgl_fail(frame, "cannot reload '%s': %s", name, rpg_error_message(frame->world));
  }
  rpgl_end_reload(frame->binding);
  rpgl_keep_definitions(frame, DEFINITIONS_BEFORE);
  return 1;
}

void rpgl_open_reload(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"reload", reload, 1}, {0}};
  rpg_lua_host *host = &frame->binding->host;
  if (host->require) {
    lua_pushcfunction(frame->lua, host->require);
  } else {
    lua_pushglobaltable(frame->lua);
    lua_pushliteral(frame->lua, "require");
    lua_rawget(frame->lua, -2);
    host->require = lua_tocfunction(frame->lua, -1);
  }
  rpgl_store(frame->lua, &frame->binding->require_ref);

  rpgl_add_functions(frame, functions);
}
