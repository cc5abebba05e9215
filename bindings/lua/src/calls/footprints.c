/* Lua's API gives the address of an object, but not its size or its parts. Those here are of a
 * usual 64-bit build; where they are wrong, the wrong memory is fetched, and that is all. */
#include "calls/footprints.h"

#include <string.h>

#include "api/effects.h"
#include "api/entities.h"
#include "calls/runs.h"

enum {
  VALUE_SIZE = 16,
  THREAD_SIZE = 200,
  CALL_SIZE = 64,
  CALLS_IN_A_WAIT = 2,
  STACK_OF_A_CALL = 8 * VALUE_SIZE,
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

void rpgl_run_footprint(void *binding, struct rpg_footprint *footprint, rpg_callback run,
                        uint64_t state) {
  const rpgl_binding *self = binding;
  if (run.handler != self->callback.handler) {
    return;
  }
  lua_State *thread = rpgl_thread_of(state);
  lua_Debug call;
  rpg_footprint_add(self->world, footprint, (uintptr_t)thread - LUA_EXTRASPACE, THREAD_SIZE);
  for (int level = 0; level < CALLS_IN_A_WAIT && lua_getstack(thread, level, &call); level++) {
    rpg_footprint_add(self->world, footprint, (uintptr_t)call.i_ci, CALL_SIZE);
    rpg_footprint_add(self->world, footprint, word_of(call.i_ci, STACK_IN_CALL), STACK_OF_A_CALL);
  }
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
