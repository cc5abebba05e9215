/* The account of a hit, step by step: for rpg_explain_damage(), and for the trace. */
#ifndef RPG_COMBAT_EXPLAIN_H
#define RPG_COMBAT_EXPLAIN_H

#include "sim/combat/damage.h"
#include "sim/events/event.h"

/* Null unless the event instance is of a hit that is only being explained, and so may change
 * nothing. */
static inline struct rpg_hit_explainer *rpg_explainer_of(const rpg_event_instance *instance) {
  return instance->work == NULL ? NULL : instance->work->given->explainer;
}

static inline bool rpg_steps_are_noted(const rpg_world *world, const rpg_event_instance *instance) {
  return instance->work != NULL &&
         (world->host->trace != NULL || instance->work->given->explainer != NULL);
}

/* A step has been taken. `effect` and `note` may be null. */
RPG_RARE void rpg_note_step(rpg_world *world, const rpg_event_instance *hit, const char *name,
                            const rpg_effect *effect, const char *note);
RPG_RARE void rpg_note_skipped_step(rpg_world *world, const rpg_event_instance *hit,
                                    const char *name, const rpg_effect *effect, const char *why);

/* The arguments are evaluated only for a trace or an explanation. */
#define RPG_NOTE_STEP(world, hit, ...)                                                             \
  (rpg_steps_are_noted(world, hit) ? rpg_note_step(world, hit, __VA_ARGS__) : (void)0)
#define RPG_NOTE_SKIPPED_STEP(world, hit, ...)                                                     \
  (rpg_explainer_of(hit) != NULL ? rpg_note_skipped_step(world, hit, __VA_ARGS__) : (void)0)

/* What would follow once the hit has landed. */
void rpg_explain_landing(rpg_world *world, rpg_event_instance *hit, bool is_fatal);

#endif
