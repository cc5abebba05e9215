/* The attached mode: a world that belongs to a host's Lua state. */
#include "rpg/attached.h"
#include "attached/finalizers.h"
#include "attached/library.h"
#include "platform.h"
#include "rpg/internal/lua.h"
#include "rpg/internal/older_defs.h"
#include "rpg/internal/script.h"
#include "rpg/internal/sheets.h"
#include "rpg/save_files.h"
#include "scripts/scripts.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

/* ---- Sheets, in a state that has no script folders ---- */

/* Its text stays on the stack. */
static const char *push_search_path(lua_State *lua) {
  bool has_path = lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE) == LUA_TTABLE &&
                  lua_getfield(lua, -1, LUA_LOADLIBNAME) == LUA_TTABLE &&
                  lua_getfield(lua, -1, "path") == LUA_TSTRING;
  return has_path ? lua_tostring(lua, -1) : "";
}

static const char *find_sheet(lua_State *lua, const char *name) {
  if (rpg_platform_is_ordinary_file(name))
    return name;
  for (const char *entry = push_search_path(lua); *entry; entry += *entry == ';') {
    size_t folder_length = strcspn(entry, "?;");
    if (entry[folder_length] == '?') {
      lua_pushlstring(lua, entry, folder_length);
      lua_pushstring(lua, name);
      lua_concat(lua, 2);
      if (rpg_platform_is_ordinary_file(lua_tostring(lua, -1)))
        return lua_tostring(lua, -1);
      lua_pop(lua, 1);
    }
    entry += strcspn(entry, ";");
  }
  return NULL;
}

static int push_text(lua_State *lua) {
  const rpg_file_text *text = lua_touserdata(lua, 1);
  lua_pushlstring(lua, text->data, text->size);
  return 1;
}

/* The copy is made in a protected call, so that running out of memory leaks nothing. */
static void push_contents(lua_State *lua, const char *path) {
  rpg_file_text text = {0};
  lua_pushcfunction(lua, push_text);
  lua_pushlightuserdata(lua, &text);
  const char *failure = rpg_platform_read_file(path, UINT64_MAX, &text);
  bool is_pushed = !failure && lua_pcall(lua, 1, 1, 0) == LUA_OK;
  rpg_host_free(text.data);
  if (failure)
    luaL_error(lua, "cannot read '%s': %s", path, failure);
  if (!is_pushed)
    lua_error(lua);
}

/* As an rpg_sheets_host's `read_file`. It tries `name` as `io.open` would, then in each folder of
 * `package.path`. */
static const char *read_sheet(lua_State *lua, rpg_bytes name, rpg_bytes *contents) {
  /* As in the rest of the module: the world may be gone, or in the middle of a call. */
  if (lua_gc(lua, LUA_GCISRUNNING) < 0)
    luaL_error(lua, "rpg cannot be used from a __gc metamethod");
  const char *path = strlen(name.data) == name.size ? find_sheet(lua, name.data) : NULL;
  if (!path)
    luaL_error(lua, "sheet '%s' not found in the current folder or those of package.path",
               name.data);
  push_contents(lua, path);
  contents->data = lua_tolstring(lua, -1, &contents->size);
  return lua_pushstring(lua, path);
}

/* ---- The standard library, through the host's own `require` ---- */

/* "rpg/a/b.lua" is "rpg.a.b". */
static const char *push_module_name(lua_State *lua, const rpg_embedded_file *file) {
  lua_pushlstring(lua, file->path, strlen(file->path) - strlen(".lua"));
  const char *name = luaL_gsub(lua, lua_tostring(lua, -1), "/", ".");
  lua_remove(lua, -2);
  return name;
}

int rpg_attached_load_module(lua_State *lua) {
  const char *name = luaL_checkstring(lua, 1);
  const char *path = lua_pushfstring(lua, "%s.lua", luaL_gsub(lua, name, ".", "/"));
  const rpg_embedded_file *file = rpg_find_embedded(rpg_standard_library, path);
  if (!file)
    return luaL_error(lua, "module '%s' is not in rpg's standard library", name);
  const char *source = lua_pushfstring(lua, "@%s", path);
  luaopen_rpg(lua);
  if (luaL_loadbufferx(lua, (const char *)file->bytes, file->size, source, "t") != LUA_OK)
    return lua_error(lua);
  rpg_lua_add_attached_module(lua, name);
  lua_pushvalue(lua, 1);
  lua_call(lua, 1, 1);
  return 1;
}

/* The name is on top of `package.preload`, and is popped. */
static void offer(lua_State *lua, lua_CFunction loader) {
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, -3) != LUA_TNIL) {
    lua_pop(lua, 2);
    return;
  }
  lua_pop(lua, 1);
  lua_pushcfunction(lua, loader);
  lua_rawset(lua, -3);
}

/* Adds "rpg" and the library's modules to `package.preload`, but replaces none. */
static void offer_modules(lua_State *lua) {
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  for (const rpg_embedded_file *file = rpg_standard_library; file->path; file++) {
    push_module_name(lua, file);
    offer(lua, rpg_attached_load_module);
  }
  lua_pushliteral(lua, "rpg");
  offer(lua, luaopen_rpg);
  lua_pop(lua, 1);
}

/* Takes the library's modules out of `package.loaded`, since a reset took their definitions. */
static void forget_library(void *context, lua_State *lua) {
  (void)context;
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  for (const rpg_embedded_file *file = rpg_standard_library; file->path; file++) {
    push_module_name(lua, file);
    lua_pushnil(lua);
    lua_rawset(lua, -3);
  }
  lua_pop(lua, 1);
}

/* ---- The world ---- */

/* In the registry, under a name and not an address, so that a host's copy of this file finds what
 * the one in rpg.so made. Its user value is the module. */
#define OWNER_KEY "rpg.attached"

enum { WORKING_SLOTS = 4 };

typedef struct world_owner {
  rpg_world *world;
} world_owner;

typedef struct creation {
  rpg_world_def def;
  rpg_status status;
} creation;

static int destroy_world(lua_State *lua) {
  world_owner *owner = lua_touserdata(lua, 1);
  rpg_set_owner(owner->world, RPG_OWNER_HOST);
  rpg_world_destroy(owner->world);
  owner->world = NULL;
  return 0;
}

static void log_as_warning(void *main_thread, rpg_log_level level, const char *message) {
  lua_warning(main_thread, level == RPG_LOG_ERROR ? "rpg: error: " : "rpg: ", true);
  lua_warning(main_thread, message, false);
}

static lua_State *main_thread_of(lua_State *lua) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  lua_State *thread = lua_tothread(lua, -1);
  lua_pop(lua, 1);
  return thread;
}

static world_owner *push_new_owner(lua_State *lua) {
  world_owner *owner = lua_newuserdatauv(lua, sizeof *owner, 1);
  owner->world = NULL;
  lua_newtable(lua);
  lua_pushcfunction(lua, destroy_world);
  lua_setfield(lua, -2, "__gc");
  lua_setmetatable(lua, -2);
  return owner;
}

/* If it raises an error, the owner is garbage and takes the world with it. */
static int create_world(lua_State *lua) {
  creation *wanted = lua_touserdata(lua, 1);
  world_owner *owner = push_new_owner(lua);
  wanted->status = rpg_world_create(&wanted->def, &owner->world);
  if (wanted->status != RPG_OK)
    return 0;
  rpg_set_log(owner->world, log_as_warning, main_thread_of(lua));

  rpg_lua_open(lua, owner->world,
               &(rpg_lua_host){.reset = forget_library,
                               .main_script = main_thread_of,
                               .has_finalizers = true,
                               .save = rpg_save,
                               .load = rpg_load,
                               .export_entities = rpg_export,
                               .import_entities = rpg_import});
  rpg_lua_track_attached(lua);
  rpg_set_owner(owner->world, RPG_OWNER_LUA_STATE);
  rpg_sheets_open(lua, owner->world, &(rpg_sheets_host){.read_file = read_sheet});
  lua_setiuservalue(lua, -2, 1);
  offer_modules(lua);
  lua_setfield(lua, LUA_REGISTRYINDEX, OWNER_KEY);
  return 0;
}

rpg_status rpg_attached_create(lua_State *lua, const rpg_world_def *def) {
  rpg_world_def room = rpg_default_world_def();
  def = def ? rpg_current_world_def(def, &room) : &room;
  if (!lua || !def)
    return RPG_ERROR_ARGUMENT;
  if (!lua_checkstack(lua, WORKING_SLOTS))
    return RPG_ERROR_LIMIT;
  if (rpg_attached_world(lua))
    return rpg_fail_creation(RPG_ERROR_STATE, "this Lua state already has one");
  if (lua_gc(lua, LUA_GCISRUNNING) < 0)
    return rpg_fail_creation(RPG_ERROR_STATE, "rpg cannot be opened from a __gc metamethod");
  creation wanted = {*def, rpg_attached_check_finalizers(lua)};
  if (wanted.status == RPG_ERROR_STATE)
    return rpg_fail_creation(wanted.status, "rpg needs Lua 5.4.4 or later");
  if (wanted.status != RPG_OK)
    return wanted.status;
  wanted.def.limits.call_instructions = 0;
  wanted.def.limits.cascade_instructions = 0;
  wanted.def.limits.tick_instructions = 0;
  lua_pushcfunction(lua, create_world);
  lua_pushlightuserdata(lua, &wanted);
  if (lua_pcall(lua, 1, 0, 0) == LUA_OK)
    return wanted.status;
  lua_pop(lua, 1);
  return RPG_ERROR_LIMIT;
}

static int push_owner(lua_State *lua) {
  lua_getfield(lua, LUA_REGISTRYINDEX, OWNER_KEY);
  return 1;
}

rpg_world *rpg_attached_world(lua_State *lua) {
  if (!lua || !lua_checkstack(lua, WORKING_SLOTS))
    return NULL;
  /* Protected, since the key is a string that may have to be made. */
  lua_pushcfunction(lua, push_owner);
  const world_owner *owner = lua_pcall(lua, 0, 1, 0) == LUA_OK ? lua_touserdata(lua, -1) : NULL;
  lua_pop(lua, 1);
  return owner ? owner->world : NULL;
}

int luaopen_rpg(lua_State *lua) {
  luaL_checkversion(lua);
  const bool is_new = !rpg_attached_world(lua);
  rpg_status status = is_new ? rpg_attached_create(lua, NULL) : RPG_OK;
  if (status != RPG_OK)
    return luaL_error(lua, "%s",
                      status == RPG_ERROR_STATE ? rpg_error_message(NULL)
                                                : "not enough memory for an rpg world");
  if (is_new) /* Lua starts with warnings off, and a faulty hook would pass in silence */
    lua_warning(lua, "@on", false);
  push_owner(lua);
  lua_getiuservalue(lua, -1, 1);
  return 1;
}
