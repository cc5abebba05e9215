/* What the dry runs of rpg_expected_damage() report to it. */
#ifndef RPG_EXPECTED_H
#define RPG_EXPECTED_H

#include "sim/combat/explain.h"
#include "sim/effects/effect.h"

typedef struct rpg_hit_averager rpg_hit_averager;

void rpg_average_stage(rpg_world *world, const rpg_event_instance *hit, rpg_hit_stage stage);
/* A step or trigger has had its turn. `context` is its own. */
void rpg_average_trigger(rpg_context *context, const rpg_hook *hook, bool has_fired);
/* The hook's function or action would have run. */
void rpg_average_without(rpg_world *world, const rpg_event_instance *hit, const rpg_hook *hook);

#endif
