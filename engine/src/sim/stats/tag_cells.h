/* Cells for the modifiers that name a tag.
 *
 * Such a modifier is linked to the tag, not to each stat that has it, so that `{ tag = "cooldown"
 * }` costs the same with five abilities as with five thousand. A stat gathers the modifiers of its
 * tags when it is computed. */
#ifndef RPG_TAG_CELLS_H
#define RPG_TAG_CELLS_H

#include "sim/stats/cell.h"

/* The entity's cell for a tag, which is followed by its sum cell (sim/stats/summed.h); or null.
 * Unlike a stat's cell it never moves. */
static inline rpg_cell *rpg_tag_cell(const rpg_entity *entity, rpg_name tag) {
  return rpg_kept(entity, rpg_key(RPG_KEPT_TAG_CELLS, 0, tag.index));
}

/* How many of the stat's tags may have a cell on the entity. */
static RPG_INLINE uint32_t rpg_tags_to_gather(const rpg_entity *entity, const rpg_value *stat) {
  return entity->has_tag_modifiers ? stat->tags->count : 0;
}

/* As rpg_invalidate(), for the stats with the tag. Gives the tag's cell, which is made if need be.
 */
rpg_cell *rpg_invalidate_tag(rpg_world *world, rpg_entity *entity, const rpg_symbol *tag);
/* Those of tags that have no modifier left. */
void rpg_tag_cells_free_empty(rpg_world *world, rpg_entity *entity);
void rpg_tag_cells_free(rpg_world *world, rpg_entity *entity);

#endif
