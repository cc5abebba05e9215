/* Dry runs: a hit that takes its usual path, but writes nothing and calls no function. */
#ifndef RPG_DRY_RUN_H
#define RPG_DRY_RUN_H

#include "sim/combat/damage.h"
#include "sim/events/event.h"

/* It reports to an explainer (explain.c), or to an averager (expected.c) that has outcomes. */
typedef struct rpg_dry_run {
  struct rpg_hit_explainer *explainer;
  struct rpg_hit_averager *averager;
  struct rpg_outcomes *outcomes; /* stands in for the world's generator */
  /* Those that the hit would have started by now. Copies of an effect share theirs. */
  RPG_ARRAY(struct rpg_dry_cooldown) cooldowns;
} rpg_dry_run;

/* Null unless the event instance is of a hit in a dry run. */
static inline rpg_dry_run *rpg_dry_run_of(const rpg_event_instance *instance) {
  return instance->work == NULL ? NULL : instance->work->dry_run;
}

/* Checks the API's arguments, and whether the target can be hit. */
rpg_status rpg_prepare_dry_run(rpg_world *world, rpg_entity_id id, const rpg_hit_def *def,
                               rpg_hit *hit, rpg_entity **target);
/* As rpg_apply_damage(), for a hit that has its `dry_run`. */
rpg_status rpg_run_dry(rpg_world *world, rpg_entity *target, const rpg_hit *hit,
                       rpg_number *removed);

void rpg_start_dry_cooldown(rpg_world *world, rpg_dry_run *run, const rpg_entity *owner,
                            rpg_list_key key);
bool rpg_has_dry_cooldown(rpg_world *world, const rpg_dry_run *run, const rpg_entity *owner,
                          rpg_list_key key);

#endif
