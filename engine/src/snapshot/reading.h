/* Finding one's way in a snapshot. Its pointers lead into the live block, so none is followed: what
 * lies at an address is copied out of the image. */
#ifndef RPG_READING_H
#define RPG_READING_H

#include "base/outside.h"
#include "sim/stats/value.h"
#include "snapshot/snapshot.h"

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

#endif
