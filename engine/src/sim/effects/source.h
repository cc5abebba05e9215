/* Buffs and their sources: the values captured from one, following it live, and ending with it. */
#ifndef RPG_SOURCE_H
#define RPG_SOURCE_H

#include "sim/effects/effect.h"

/* Whose values the buff captures: its origin, or its owner once the origin cannot be read. */
static inline rpg_entity *rpg_readable_origin(const rpg_effect *buff) {
  rpg_entity *origin = rpg_effect_origin(buff);
  return origin->readable ? origin : buff->owner;
}

/* What the effect's periodic damage reads stats for: the tags and the target that its hit would
 * have now. */
rpg_situation rpg_periodic_situation(rpg_world *world, const rpg_effect *effect);
/* The buff's `at`th captured value, as `origin` has it now. The buff may be a draft. */
rpg_number rpg_source_read(rpg_world *world, const rpg_effect *buff, rpg_entity *origin,
                           uint32_t at);
void rpg_source_capture(rpg_world *world, const rpg_effect *buff, rpg_entity *origin,
                        rpg_number *captured);
/* The buff has joined its source's dependants. */
void rpg_source_follow(const rpg_effect *buff);
/* The start of a tick: live buffs whose source has changed read it afresh. */
void rpg_live_buffs_step(rpg_world *world);
/* It has died or despawned. */
void rpg_source_is_lost(rpg_world *world, rpg_entity *source);

#endif
