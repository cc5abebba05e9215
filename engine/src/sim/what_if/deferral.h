/* Putting off the change of a what-if with a reader, until the reader needs it made.
 *
 * Most readers of one item's what-if only get values, and a projection has those. So the entity
 * stays as it is, and rpg_get() answers from the projection. Any other call of the API first makes
 * the change, in rpg_need_world(), and the what-if goes on by the undo log. */
#ifndef RPG_DEFERRAL_H
#define RPG_DEFERRAL_H

#include "sim/what_if/projection.h"
#include "sim/what_if/what_if.h"

typedef struct rpg_deferral {
  rpg_supposition supposition; /* first, and the innermost for as long as the change is put off */
  rpg_entity_id id;            /* of its entity */
  const rpg_change *change;
  rpg_status status; /* of making it */
  bool is_projected;
  rpg_swap swap;
  rpg_projection projection;
  rpg_stat_difference differences[RPG_MOST_PROJECTED];
} rpg_deferral;

/* For a supposition that has just been opened. False if the change must be made at once. */
bool rpg_defer(rpg_world *world, rpg_deferral *self, const rpg_change *change);
/* rpg_get(), while a change is put off. */
rpg_status rpg_get_projected(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_number *number);
/* Gives its `status`. After a failure, what the reader has seen is worthless. */
rpg_status rpg_end_deferral(rpg_world *world, const rpg_deferral *self);

#endif
