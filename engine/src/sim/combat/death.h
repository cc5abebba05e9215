/* Dying, in two halves with the hit's own events between them; and coming back. */
#ifndef RPG_DEATH_H
#define RPG_DEATH_H

#include "core/types.h"

/* At 0 life, asks the `dying` hooks. True if it has died of it. */
bool rpg_face_death(rpg_world *world, rpg_entity *entity, rpg_event_instance *hit);
/* Raises `died` and `killed`, then finishes what ends with it. */
void rpg_finish_death(rpg_world *world, rpg_entity *entity, rpg_event_instance *hit);
/* Both, without a source, if the entity is alive at 0 life. */
void rpg_perish(rpg_world *world, rpg_entity *entity);

#endif
