/* An entity's abilities in a snapshot. They are found through its cells, so that the abilities
 * which it has nothing to do with cost nothing. */
#ifndef RPG_ABILITY_VIEW_H
#define RPG_ABILITY_VIEW_H

#include "snapshot/reading.h"

/* Before a snapshot: computes the stats that the view will show, if this value puts one there. */
void rpg_read_for_ability_view(rpg_world *world, rpg_entity *entity, rpg_value *value);
/* Fills in `abilities` and `ability_count`. */
void rpg_view_abilities(const rpg_reading *reading, const rpg_found_entity *entity,
                        rpg_entity_view *view);

#endif
