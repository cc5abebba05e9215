/* The entity's handle. */
#ifndef RPGL_ENTITIES_H
#define RPGL_ENTITIES_H

#include "base/handles.h"

/* The user value that is `data`. */
enum { RPGL_ENTITY_DATA = 2, RPGL_ENTITY_VALUES = 2 };

/* Always the same handle. Nil for a null id, or for one that is stale and has no handle left. */
void rpgl_push_entity(rpgl_frame *frame, rpg_entity_id entity);
/* A new one, which its entity does not know of. */
void rpgl_push_entity_handle(rpgl_frame *frame, rpg_handle id, uint64_t number, const char *name);
/* Both are absolute indices. It neither allocates nor raises. */
void rpgl_copy_entity_handle(lua_State *lua, int from, int to);
/* Of the handle at `index`. */
void rpgl_push_entity_name(rpgl_frame *frame, int index);

rpg_entity_id rpgl_entity(rpgl_frame *frame, rpgl_input input);

static inline rpg_entity_id rpgl_optional_entity(rpgl_frame *frame, rpgl_input input) {
  return rpgl_given(input) ? rpgl_entity(frame, input) : (rpg_entity_id){0, 0};
}

/* Optional too. One that was despawned long ago is still the source that hooks and rules see. */
rpg_entity_id rpgl_source(rpgl_frame *frame, rpgl_input input);

/* In an entity's method. */
static inline rpg_entity_id rpgl_self(const rpgl_frame *frame) {
  return RPGL_ID(rpg_entity_id, frame->self);
}

/* As rpg_is_elsewhere(), for the handle at `index`. The mark outlasts the engine's entity. */
bool rpgl_is_elsewhere(const rpgl_frame *frame, int index);
void rpgl_mark_elsewhere(const rpgl_frame *frame, int index);

/* As rpgl_check(), for a read of the entity at `index`: one that is gone is named. */
void rpgl_check_read(rpgl_frame *frame, int index, rpg_status status);
/* Whether the string at `index` is a field or method that no declared value may hide. */
bool rpgl_is_reserved_member(rpgl_frame *frame, int index);

/* Scripts may not despawn such an entity. */
bool rpgl_is_host_owned(const rpgl_frame *frame, rpg_entity_id entity);

#endif
