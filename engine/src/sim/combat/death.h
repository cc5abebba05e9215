/* Death, in two halves so that a fatal hit can raise its own events between them. */
#ifndef RPG_DEATH_H
#define RPG_DEATH_H

#include "core/types.h"

/* At 0 life, runs the `dying` hooks. True if the entity is dead after them. */
bool rpg_begin_death(rpg_world *world, rpg_entity *entity, rpg_event_instance *hit);
/* Raises `died` and `killed`, then ends the buffs that do not survive death. */
void rpg_finish_death(rpg_world *world, rpg_entity *entity, rpg_event_instance *hit);
/* Both halves, without a source, if the entity is alive at 0 life. */
void rpg_die_if_out_of_life(rpg_world *world, rpg_entity *entity);

#endif
