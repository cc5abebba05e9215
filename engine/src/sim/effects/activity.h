/* Dormancy: an effect is active while its `when` holds and none of its group outranks it. */
#ifndef RPG_ACTIVITY_H
#define RPG_ACTIVITY_H

#include "sim/effects/effect.h"

/* The strongest of the type's group whose `when` holds, or null. */
rpg_effect *rpg_group_leader(const rpg_entity *owner, const rpg_effect_type *type);
/* Who should act in this effect's place: its group's leader, or itself, or null. */
rpg_effect *rpg_effect_acting_for(rpg_effect *effect);

/* After a change to `effect`: makes the right effect active in place of `before`. It runs no
 * script. */
rpg_handover rpg_effect_hand_over(rpg_world *world, rpg_effect *effect, rpg_effect *before);
/* Records whether its `when` holds, and hands over accordingly. */
rpg_handover rpg_effect_set_condition(rpg_world *world, rpg_effect *effect, bool holds);
/* For a member of a group: evaluates its strength again, and hands over accordingly. */
rpg_handover rpg_effect_rerank(rpg_world *world, rpg_effect *effect);
/* Stops the effect's runs and aura if it is dormant, and runs on_activate or on_deactivate if one
 * is due. */
void rpg_effect_run_activity_hook(rpg_world *world, rpg_effect *effect);

/* Runs the activity hooks of both effects, unless an earlier hook has made that needless. */
static inline void rpg_handover_run_hooks(rpg_world *world, rpg_handover handover) {
  rpg_effect *const parties[] = {handover.from, handover.to};
  for (size_t i = 0; i < RPG_COUNT(parties); i++) {
    rpg_effect *effect = parties[i];
    if (effect != NULL && effect->object.live && !(effect->active && effect->reported_active))
      rpg_effect_run_activity_hook(world, effect);
  }
}

/* Ends what it had under way: its rules' runs, and what its aura granted. */
void rpg_effect_stop_runs_and_aura(rpg_world *world, rpg_effect *effect);

/* One round of a settle. True if any `when` has changed. */
bool rpg_effects_test_conditions(rpg_world *world, rpg_entity *entity, rpg_mask changed);
/* A settle has given up on the entity's conditions: marks the effects that are left unsettled. */
void rpg_effects_note_unsettled(rpg_world *world, const rpg_entity *entity);
/* Makes the effect active or dormant, without running its hooks. */
void rpg_effect_set_active(rpg_world *world, rpg_effect *effect, bool active);
/* Whether some effect's `when` has come to differ from what its last test found. */
bool rpg_has_condition_to_turn(rpg_world *world, const rpg_entity *entity);

#endif
