#include <string.h>

#include "api/api.h"
#include "api/transients.h"
#include "base/shown_numbers.h"
#include "calls/attempts.h"
#include "calls/callbacks.h"
#include "content/loading.h"

enum { OPENING_SLOTS = 2 * LUA_MINSTACK };

static int fail_unknown_function(rpgl_frame *frame) {
  rpg_speller speller = rpg_speller_start(rpgl_text(frame, rpgl_argument(frame, 2, "field")));
  const rpgl_keys keys = rpgl_sorted_keys(frame, rpgl_argument(frame, 1, "rpg"));
  for (size_t i = 0; i < keys.count; i++)
    rpg_speller_offer(&speller, keys.items[i].text);
  rpgl_fail_unknown(frame, "rpg function", &speller);
}

/* Its argument is the binding. */
static int open_module(lua_State *lua) {
  static const rpgl_function metamethods[] = {{"__index", fail_unknown_function, 2}, {0}};
  static void (*const openers[])(rpgl_frame * frame) = {
      rpgl_open_symbols,      rpgl_open_attempts,      rpgl_open_entities,    rpgl_open_effects,
      rpgl_open_removables,   rpgl_open_values,        rpgl_open_modifiers,   rpgl_open_spawning,
      rpgl_open_combat,       rpgl_open_buffs,         rpgl_open_traits,      rpgl_open_items,
      rpgl_open_rules,        rpgl_open_events,        rpgl_open_displays,    rpgl_open_world,
      rpgl_open_event_tables, rpgl_open_callbacks,     rpgl_open_definitions, rpgl_open_reload,
      rpgl_open_transients,   rpgl_open_shown_numbers, rpgl_open_saves,       rpgl_open_abilities,
      rpgl_open_content,      rpgl_start_world};
  rpgl_frame frame;
  rpgl_begin(&frame, lua, lua_touserdata(lua, 1), 1);
  luaL_checkstack(lua, OPENING_SLOTS, NULL);

  lua_newtable(lua);
  rpgl_push_metatable(&frame, metamethods, RPGL_NO_CLASS);
  lua_setmetatable(lua, -2);
  rpgl_store(lua, &frame.binding->module_ref);
  for (size_t i = 0; i < RPGL_COUNT(openers); i++) {
    openers[i](&frame);
    lua_settop(lua, frame.scratch_slot);
  }
  rpgl_push_ref(lua, frame.binding->module_ref);
  return 1;
}

void rpg_lua_open(lua_State *lua, rpg_world *world, const rpg_lua_host *host) {
  if (!world) {
    luaL_error(lua, "rpg_lua_open needs a world");
    return;
  }
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  lua_pushcfunction(lua, open_module);
  rpgl_binding *binding = lua_newuserdatauv(lua, sizeof *binding, 0);
  memset(binding, 0, sizeof *binding);
  binding->world = world;
  binding->first_settings = rpg_world_settings(world);
  if (host)
    binding->host = *host;
  if (binding->host.is_sandbox)
    *(rpgl_binding **)lua_getextraspace(lua) = binding;
  lua_pushvalue(lua, -1);
  luaL_ref(lua, LUA_REGISTRYINDEX);
  lua_call(lua, 1, 1);
}
