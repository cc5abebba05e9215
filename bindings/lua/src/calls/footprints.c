/* The memory in Lua that a waiting run and its handles take, for the engine to prefetch. */
#include "calls/handlers.h"

#include "api/effects.h"
#include "api/entities.h"
#include "calls/runs.h"

void rpgl_run_places(void *binding, rpg_callback run, uint64_t state,
                     uintptr_t places[RPG_RUN_PLACES]) {
  if (run.handler != ((const rpgl_binding *)binding)->callback.handler)
    return;
  lua_State *thread = rpgl_thread_of(state);
  const rpgv_call *wait = rpgv_thread_of(thread)->call;
  places[0] = (uintptr_t)lua_getextraspace(thread);
  places[1] = places[0] + RPG_PLACE_SIZE;
  places[2] = (uintptr_t)wait;
  places[3] = (uintptr_t)wait->caller;
  places[4] = (uintptr_t)wait->caller->function;
}

void rpgl_attachment_footprint(void *binding, struct rpg_footprint *footprint,
                               uint32_t attachment) {
  rpgl_frame frame;
  rpgl_begin(&frame, ((rpgl_binding *)binding)->spare, binding, 0);
  lua_State *lua = frame.lua;
  const rpgv_table *registry = lua_topointer(lua, LUA_REGISTRYINDEX);
  rpg_footprint_add(frame.world, footprint,
                    (uintptr_t)registry->array + (attachment - 1) * sizeof(rpgv_value), 1);
  rpgl_push_ref(lua, attachment);
  const rpgv_userdata *handle = rpgv_at(lua, -1).as.userdata;
  const bool is_entity = rpgl_to_handle(&frame, -1, RPGL_ENTITY) != NULL;
  const int data = is_entity ? RPGL_ENTITY_DATA : RPGL_EFFECT_DATA;
  /* Of an effect, hooks mostly read what is in its first user values. */
  rpg_footprint_add(frame.world, footprint, (uintptr_t)handle,
                    sizeof *handle + (size_t)data * sizeof(rpgv_value) +
                        (is_entity ? sizeof(rpgl_handle) : 0));
  if (lua_getiuservalue(lua, -1, data) == LUA_TTABLE) {
    const rpgv_table *table = lua_topointer(lua, -1);
    rpg_footprint_add(frame.world, footprint, (uintptr_t)table, sizeof *table);
    rpg_footprint_add(frame.world, footprint, (uintptr_t)table->nodes, 2 * sizeof(rpgv_node));
  }
  lua_settop(lua, 0);
}
