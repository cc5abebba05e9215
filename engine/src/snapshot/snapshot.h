/* A snapshot is an image of the world's block, and where in it the world lies. */
#ifndef RPG_SNAPSHOT_H
#define RPG_SNAPSHOT_H

#include "base/image.h"
#include "core/world.h"
#include "sim/stats/value.h"

#include <stdatomic.h>

struct rpg_snapshot {
  atomic_size_t references;
  rpg_image *image;
  const rpg_world *world; /* an address in the image, never followed */
  int64_t now;
};

/* ---- Reading ----
 * A snapshot's pointers lead into the live block, so none is followed: what lies at an address
 * is copied out of the image. */

typedef struct rpg_reading {
  const rpg_image *image;
  rpg_world world;  /* a copy; all zeros for no snapshot */
  rpg_arena *arena; /* for what is copied out */
} rpg_reading;

void rpg_reading_begin(rpg_reading *reading, const rpg_snapshot *snapshot, rpg_arena *arena);
/* Zeros for an address outside the image, such as null. */
void rpg_fetch(const rpg_reading *reading, const void *address, void *out, size_t size);
#define RPG_FETCH(reading, address, out) rpg_fetch(reading, address, out, sizeof *(out))
void *rpg_fetch_pointer(const rpg_reading *reading, const void *address);
/* The node after the one at that address, or null. */
const rpg_node *rpg_fetch_next(const rpg_reading *reading, const rpg_node *node);
rpg_handle rpg_fetch_handle(const rpg_reading *reading, rpg_object object);
/* Null if there is none. */
const rpg_symbol *rpg_fetch_symbol(const rpg_reading *reading, rpg_name name);
/* A copy on the arena; empty for null, and if memory is out. */
const char *rpg_fetch_text(const rpg_reading *reading, const char *address);

typedef struct rpg_found_entity {
  const rpg_entity *address; /* null: there is none */
  rpg_entity_key key;
  rpg_number built_in[RPG_BUILT_IN_VALUES];
  const rpg_cell *cells;
  size_t cell_count;
  const rpg_tags *tags;
  bool has_tag_modifiers, has_motions;
  const rpg_node *first_effect, *first_display;
} rpg_found_entity;

/* Gives whether there is one. */
bool rpg_fetch_entity(const rpg_reading *reading, uint64_t number, rpg_found_entity *found);

/* A walk over the entities of two snapshots at once, by number. */
typedef struct rpg_pairing {
  const rpg_found_entity *was, *is; /* one is null unless both snapshots have this very entity */
  rpg_reading before, after;
  rpg_found_entity old_entity, new_entity;
} rpg_pairing;

void rpg_pairing_begin(rpg_pairing *pair, const rpg_snapshot *before, const rpg_snapshot *after,
                       rpg_arena *arena);
bool rpg_pairing_next(rpg_pairing *pair);

/* ---- Copying an entity out ---- */

/* What one value's definition says of it. */
typedef struct rpg_declared_value {
  rpg_value_view blank; /* as an entity without a cell has it */
  uint32_t index;
  bool has_maximum, is_tagged;
} rpg_declared_value;

typedef struct rpg_declared_values {
  const rpg_declared_value *items;
  size_t count;
} rpg_declared_values;

/* What these give lies on the reading's arena, and is whole only if that has not failed. */
rpg_declared_values rpg_fetch_declared_values(const rpg_reading *reading);
void rpg_view_entity(const rpg_reading *reading, rpg_declared_values declared,
                     const rpg_found_entity *entity, rpg_entity_view *view);

/* Whether all that the entity's view would be made from lies in pages that `other` shares, and
 * owes nothing to the clock. */
bool rpg_entity_is_shared(const rpg_reading *reading, const rpg_found_entity *entity,
                          const rpg_image *other);

/* Before a snapshot: computes the stats that the view will show, if this value puts one there. */
void rpg_read_for_ability_view(rpg_world *world, rpg_entity *entity, rpg_value *value);

#endif
