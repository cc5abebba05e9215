/* The script API: the `rpg` module of one Lua state, bound to one world. */
#ifndef RPG_LUA_H
#define RPG_LUA_H

#include "rpg/entities.h"
#include "rpg/internal/sandbox.h"
#include "rpg/saves.h"

/* What the owner of the Lua state does for the module. Any of the functions may be null. */
typedef struct rpg_lua_host {
  void *context;
  /* Takes over `rpg.tick(count)` once the call is checked, and returns as a lua_CFunction does: an
   * owned runtime yields to the host here. Null: the module ticks the world itself. */
  int (*tick)(void *context, lua_State *lua, int64_t count);
  /* `rpg.reset` has emptied the world. It may raise an error. */
  void (*reset)(void *context, lua_State *lua);
  /* Of a sandbox: orders tables and userdata as `pairs` does. */
  uint64_t (*age)(lua_State *lua, int index);
  /* Likewise: an age that no object has yet; and giving one to an object that stands for an
   * older. */
  uint64_t (*new_age)(lua_State *lua);
  void (*set_age)(lua_State *lua, int index, uint64_t age);
  /* The format of saves and exports: the four functions of rpg/save_files.h, or none. */
  rpg_status (*save)(rpg_world *world, rpg_saved *saved);
  rpg_status (*load)(rpg_world *world, const char *text, size_t size, const rpg_load_def *def);
  rpg_status (*export_entities)(rpg_world *world, rpg_entity_list entities, rpg_saved *exported);
  rpg_status (*import_entities)(rpg_world *world, const char *text, size_t size,
                                const rpg_import_def *def, rpg_entity_list *entities);
  /* The state can run `__gc` metamethods. They are then refused the module, since they may come in
   * the middle of any call, or after the world has gone. */
  bool has_finalizers;
  /* The module is opened on the main thread of a sandbox that has no other yet, and may use Lua's
   * extra space. The commonest calls then take short cuts. */
  bool is_sandbox;
  /* The `require` of scripts, which keeps the module's name as its first argument; and the table in
   * which it keeps the modules that `rpg.reload` may run again. Null: Lua's own. */
  int (*require)(lua_State *lua);
  void (*push_modules)(void *context, lua_State *lua);
  /* The thread of the main script, for tracebacks; or null. It may use one slot of the stack. */
  lua_State *(*main_script)(lua_State *lua);
} rpg_lua_host;

/* Pushes the module's table. The world must outlive the state's last call into it; `host` is
 * copied. It may raise a Lua error. For tools, each handle's metafield `__methods` lists its
 * methods. */
void rpg_lua_open(lua_State *lua, rpg_world *world, const rpg_lua_host *host);

/* ---- The scripts' own state in saves (docs/saves.md), for a sandbox ---- */

/* Once the standard library is open. Null ends `natives`, which is kept. `pcall` and `xpcall` must
 * keep in their first slot nil, or a C closure whose first upvalue is the message handler. */
void rpg_lua_track_content(lua_State *lua, const rpg_native_closure *const *natives);
/* The function on top is a file that is about to run: a module, or with null a main script. */
void rpg_lua_add_file(lua_State *lua, const char *module);
/* These stand around the running of a module. The second never raises. */
void rpg_lua_begin_module(lua_State *lua);
void rpg_lua_end_module(lua_State *lua, const char *module, bool succeeded);
/* The main script, whose thread this is, lets time pass or has ended. It never raises. */
void rpg_lua_end_loading(lua_State *lua);

/* ---- The same for a host's own Lua state ---- */

/* With the module on top, as rpg_lua_open() left it. If Lua's private layout is not the known one,
 * saves, loads and reloads stay refused. */
void rpg_lua_track_attached(lua_State *lua);
/* The function on top is the chunk of a module that `require` is about to run, and that is a script
 * even if it defines nothing. */
void rpg_lua_add_attached_module(lua_State *lua, const char *module);

/* The number to show for the table, function or userdata, in place of its address. */
int64_t rpg_lua_show(lua_State *lua, int index);

/* For loaders of other files than scripts; `module` is as rpg_lua_open() left it. Pushes two
 * functions, which return what the engine has against the affixes, or nil. They take no hooks.
 *
 *   define(names, options, batch)    defines all of an rpg_affix_batch, a light userdata, or none.
 *                                    `names` is a list, and `options` a function from each name to
 *                                    the options that `rpg.affix` would have taken.
 *   check(def)                       tries an rpg_affix_def, a light userdata; it defines nothing.
 */
void rpg_lua_push_affix_functions(lua_State *lua, int module);
/* Pushes the options with which `rpg.affix` makes this def. */
void rpg_lua_push_affix_options(lua_State *lua, const rpg_affix_def *def);

/* Whether the value at `index` is an entity's handle, and which entity's. Never raises. */
bool rpg_lua_entity_number(lua_State *lua, int index, uint64_t *number);

#endif
