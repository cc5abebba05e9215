/* Lua's API gives the address of an object, but not its size or its parts. Those here are of a
 * usual 64-bit build; where they are wrong, the wrong memory is fetched, and that is all. */
#include "calls/footprints.h"

#include <string.h>

#include "api/effects.h"
#include "api/entities.h"
#include "calls/runs.h"

enum {
  VALUE_SIZE = 16,
  USERDATA_HEADER = 40,
  TABLE_SIZE = 56,
  SMALL_HASH_PART = 48,
  /* Where pointers lie, in words. Every build has that many. */
  STACK_IN_CALL = 0,
  ARRAY_IN_TABLE = 2,
  HASH_PART_IN_TABLE = 3
};

static uintptr_t word_of(const void *object, size_t position) {
  uintptr_t word = 0;
  memcpy(&word, (const char *)object + position * sizeof word, sizeof word);
  return word;
}

void rpgl_run_places(void *binding, rpg_callback run, uint64_t state,
                     uintptr_t places[RPG_RUN_PLACES]) {
  lua_State *thread = rpgl_thread_of(state);
  lua_Debug wait;
  lua_Debug caller;
  if (run.handler != ((const rpgl_binding *)binding)->callback.handler ||
      !lua_getstack(thread, 0, &wait) || !lua_getstack(thread, 1, &caller))
    return;
  places[0] = (uintptr_t)lua_getextraspace(thread);
  places[1] = places[0] + RPG_PLACE_SIZE;
  places[2] = (uintptr_t)wait.i_ci;
  places[3] = (uintptr_t)caller.i_ci;
  places[4] = word_of(caller.i_ci, STACK_IN_CALL);
}

void rpgl_attachment_footprint(void *binding, struct rpg_footprint *footprint,
                               uint32_t attachment) {
  rpgl_frame frame;
  rpgl_begin(&frame, ((rpgl_binding *)binding)->spare, binding, 0);
  lua_State *lua = frame.lua;
  const uintptr_t refs = word_of(lua_topointer(lua, LUA_REGISTRYINDEX), ARRAY_IN_TABLE);
  rpg_footprint_add(frame.world, footprint, refs + (uintptr_t)(attachment - 1) * VALUE_SIZE, 1);
  rpgl_push_ref(lua, attachment);
  const bool is_entity = rpgl_to_handle(&frame, -1, RPGL_ENTITY) != NULL;
  const size_t before =
      USERDATA_HEADER + VALUE_SIZE * (size_t)(is_entity ? RPGL_ENTITY_VALUES : RPGL_EFFECT_VALUES);
  const int data = is_entity ? RPGL_ENTITY_DATA : RPGL_EFFECT_DATA;
  /* Of an effect, hooks mostly read what is in its first user values. */
  rpg_footprint_add(frame.world, footprint, (uintptr_t)lua_touserdata(lua, -1) - before,
                    is_entity ? before + sizeof(rpgl_handle)
                              : USERDATA_HEADER + VALUE_SIZE * (size_t)data);
  if (lua_getiuservalue(lua, -1, data) == LUA_TTABLE) {
    const void *table = lua_topointer(lua, -1);
    rpg_footprint_add(frame.world, footprint, (uintptr_t)table, TABLE_SIZE);
    rpg_footprint_add(frame.world, footprint, word_of(table, HASH_PART_IN_TABLE), SMALL_HASH_PART);
  }
  lua_settop(lua, 0);
}
