/* Everything that scripts can end while the engine is working on it is an object.
 *
 * Ending one takes it out of play at once, but never frees it. Its memory lasts while anything
 * holds a reference, and then until the next call that comes from outside the engine. So a pointer
 * on the C stack is good across any script, and the only question after a hook is `live`. */
#ifndef RPG_OBJECT_H
#define RPG_OBJECT_H

#include "base/array.h"
#include "base/offset.h"
#include "core/types.h"

#include <assert.h>

typedef enum rpg_object_kind {
  RPG_OBJECT_ENTITY,
  RPG_OBJECT_EFFECT,
  RPG_OBJECT_GEAR,
  RPG_OBJECT_MODIFIERS,
  RPG_OBJECT_WATCHER,
  RPG_OBJECT_GRANT,
  RPG_OBJECT_DELAY,
  RPG_OBJECT_DISPLAY,
  RPG_OBJECT_MOTION,
  RPG_OBJECT_RULE_INSTANCE,
  RPG_OBJECT_RUN,
  RPG_OBJECT_KINDS
} rpg_object_kind;

/* The first member of each. Being live counts as one reference. */
typedef struct rpg_object {
  uint32_t slot; /* in the table of ids; 0 if it has no id */
  uint32_t kind : 4;
  uint32_t live : 1;
  uint32_t buried : 1;
  uint32_t owned : 1;       /* it ends with a run, or is an orphan (world/post_load.h) */
  uint32_t references : 25; /* topmost, where counting needs no mask */
} rpg_object;

typedef struct rpg_object_slot {
  rpg_offset object;   /* from the `origin`; 0 while the slot is free */
  uint32_t generation; /* 0 while the slot is free; no two slots have the same */
  uint32_t attachment; /* or the next free slot */
} rpg_object_slot;

/* Entities have the odd slots, in a table of their own: most calls name one, and together they stay
 * in the cache. */
enum { RPG_OTHER_IDS, RPG_ENTITY_IDS, RPG_ID_TABLES };

typedef struct rpg_id_table {
  RPG_ARRAY(rpg_object_slot) rows;
  uint32_t first_free;
} rpg_id_table;

typedef struct rpg_objects {
  const void *origin; /* the start of the world's block */
  rpg_id_table ids[RPG_ID_TABLES];
  RPG_ARRAY(rpg_object *) graveyard;
  uint32_t live_counts[RPG_OBJECT_KINDS];
  uint32_t allocated_count; /* the live ones, and those not yet freed */
} rpg_objects;

/* Zeroed and live. */
void *rpg_object_create(rpg_world *world, rpg_object_kind kind, size_t size);
/* The same for a block of the world's zone that the caller has allocated. */
void rpg_object_begin(rpg_world *world, rpg_object *object, rpg_object_kind kind);
/* Gives it an id, by which the host and scripts can name it. */
void rpg_object_publish(rpg_world *world, rpg_object *object);
/* Takes it out of play, and drops the reference that being live counts as. */
void rpg_object_end(rpg_world *world, rpg_object *object);
/* Lists an object without references for the next sweep to free. */
void rpg_object_bury(rpg_world *world, rpg_object *object);

/* Both take any object, and ignore null. */
static inline void *rpg_retain(void *object) {
  if (object != NULL)
    ((rpg_object *)object)->references++;
  return object;
}

static inline void rpg_release(rpg_world *world, void *object) {
  assert(object == NULL || ((rpg_object *)object)->references > 0);
  if (object != NULL && --((rpg_object *)object)->references == 0)
    rpg_object_bury(world, object);
}

static inline rpg_object_slot *rpg_slot_at(const rpg_objects *objects, uint32_t slot) {
  assert(slot / RPG_ID_TABLES < objects->ids[slot % RPG_ID_TABLES].rows.count);
  return &objects->ids[slot % RPG_ID_TABLES].rows.items[slot / RPG_ID_TABLES];
}

/* No slot from this one on has been given out. */
static inline uint32_t rpg_slots_end(const rpg_objects *objects) {
  const uint32_t others = objects->ids[RPG_OTHER_IDS].rows.count;
  const uint32_t entities = objects->ids[RPG_ENTITY_IDS].rows.count;
  return (others > entities ? others : entities) * RPG_ID_TABLES;
}

/* Null unless the slot is in use. */
void *rpg_object_in_slot(const rpg_objects *objects, uint32_t slot);

static RPG_INLINE void *rpg_objects_find_in(const rpg_objects *objects, unsigned table,
                                            rpg_handle handle) {
  const rpg_id_table *ids = &objects->ids[table];
  const uint32_t row = handle.index / RPG_ID_TABLES;
  const bool found = handle.generation != 0 && row < ids->rows.count &&
                     ids->rows.items[row].generation == handle.generation;
  return found ? rpg_offset_target(objects->origin, ids->rows.items[row].object) : NULL;
}

static inline void *rpg_objects_find(const rpg_objects *objects, rpg_handle handle) {
  return rpg_objects_find_in(objects, handle.index % RPG_ID_TABLES, handle);
}

static RPG_INLINE void *rpg_objects_find_kind(const rpg_objects *objects, rpg_handle handle,
                                              rpg_object_kind kind) {
  if (kind == RPG_OBJECT_ENTITY)
    return rpg_objects_find_in(objects, RPG_ENTITY_IDS, handle);
  rpg_object *object = rpg_objects_find_in(objects, RPG_OTHER_IDS, handle);
  return object != NULL && object->kind == kind ? object : NULL;
}

/* Slot 0 is never used, so null and unpublished objects both get the null id. */
static inline rpg_handle rpg_objects_handle(const rpg_objects *objects, const void *object) {
  const uint32_t slot = object == NULL ? 0 : ((const rpg_object *)object)->slot;
  return (rpg_handle){slot, rpg_slot_at(objects, slot)->generation};
}

/* The object of that kind with this id, or null. */
#define RPG_LOOK_UP(world, id, kind)                                                               \
  rpg_objects_find_kind(&(world)->objects, (rpg_handle){(id).index, (id).generation}, kind)

/* The object's id, as `type`. */
#define RPG_ID(type, world, object)                                                                \
  ((type){rpg_objects_handle(&(world)->objects, object).index,                                     \
          rpg_objects_handle(&(world)->objects, object).generation})

#endif
