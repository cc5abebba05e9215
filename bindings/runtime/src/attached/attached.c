/* The life of a world that belongs to a host's Lua state. */
#include "rpg/attached.h"

#include "attached/files.h"
#include "attached/library.h"
#include "rpg/internal/lua.h"
#include "rpg/internal/script.h"
#include "rpg/internal/sheets.h"
#include "rpg/save_files.h"

#include <lauxlib.h>
#include <lua.h>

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

static void forget_library(void *context, lua_State *lua) {
  (void)context;
  rpg_attached_forget_library(lua);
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
                               .load = rpg_load});
  rpg_set_owner(owner->world, RPG_OWNER_LUA_STATE);
  rpg_sheets_open(lua, owner->world, &(rpg_sheets_host){.read_file = rpg_attached_read_sheet});
  lua_setiuservalue(lua, -2, 1);
  rpg_attached_offer_modules(lua);
  lua_setfield(lua, LUA_REGISTRYINDEX, OWNER_KEY);
  return 0;
}

rpg_status rpg_attached_create(lua_State *lua, const rpg_world_def *def) {
  if (!lua || (def && def->size != sizeof *def))
    return RPG_ERROR_ARGUMENT;
  if (!lua_checkstack(lua, WORKING_SLOTS))
    return RPG_ERROR_LIMIT;
  if (rpg_attached_world(lua) || lua_gc(lua, LUA_GCISRUNNING) < 0)
    return RPG_ERROR_STATE;
  creation wanted = {def ? *def : rpg_default_world_def(), RPG_OK};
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
    return luaL_error(lua, status == RPG_ERROR_STATE ? "rpg cannot be opened from a __gc metamethod"
                                                     : "not enough memory for an rpg world");
  if (is_new) /* Lua starts with warnings off, and a faulty hook would pass in silence */
    lua_warning(lua, "@on", false);
  push_owner(lua);
  lua_getiuservalue(lua, -1, 1);
  return 1;
}
