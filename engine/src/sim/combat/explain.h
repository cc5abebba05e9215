/* The account of a hit, step by step: for rpg_explain_damage(), the trace, and tools. */
#ifndef RPG_COMBAT_EXPLAIN_H
#define RPG_COMBAT_EXPLAIN_H

#include "base/text.h"
#include "sim/combat/dry_run.h"

/* The engine's own steps that come before the shields. */
typedef enum rpg_hit_stage {
  RPG_STAGE_GIVEN,
  RPG_STAGE_RANGE,
  RPG_STAGE_SCALE,
  RPG_STAGE_TAKEN
} rpg_hit_stage;

const char *rpg_stage_name(rpg_hit_stage stage);
RPG_RARE void rpg_explain_stage(rpg_world *world, const rpg_event_instance *hit,
                                rpg_hit_stage stage);

/* A stage has been passed. A trace leaves those out. */
static inline void rpg_note_stage(rpg_world *world, const rpg_event_instance *hit,
                                  rpg_hit_stage stage) {
  if (hit->work->dry_run != NULL || hit->work->account != NULL)
    rpg_explain_stage(world, hit, stage);
}

static inline bool rpg_steps_are_noted(const rpg_world *world, const rpg_event_instance *instance) {
  return instance->work != NULL && (world->host->trace != NULL || instance->work->dry_run != NULL);
}

/* A step has been taken. `effect` and `note` may be null. */
RPG_RARE void rpg_note_step(rpg_world *world, const rpg_event_instance *hit, const char *name,
                            const rpg_effect *effect, const char *note);
RPG_RARE void rpg_note_skipped_step(rpg_world *world, const rpg_event_instance *hit,
                                    const char *name, const rpg_effect *effect, const char *why);

/* The arguments are evaluated only for a trace or an explanation. */
#define RPG_NOTE_STEP(world, hit, ...)                                                             \
  (rpg_steps_are_noted(world, hit) ? rpg_note_step(world, hit, __VA_ARGS__) : (void)0)

/* ---- The account of a real hit, for a tool (rpg/internal/inspection.h) ---- */

RPG_RARE void rpg_open_account(rpg_world *world, rpg_hit_work *work);
/* A hook has returned from a hit that has an account. */
RPG_RARE void rpg_account_for_hook(rpg_world *world, const rpg_event_instance *hit,
                                   const rpg_effect *effect, const rpg_site *site);
/* Gives the account to the tool, and frees it. */
RPG_RARE void rpg_close_account(rpg_world *world, const rpg_event_instance *hit,
                                rpg_status outcome);
RPG_RARE void rpg_account_for_death(rpg_world *world, const rpg_event_instance *hit);

/* ---- Dry runs ---- */

/* What would follow once the hit has landed. */
void rpg_explain_landing(rpg_world *world, rpg_event_instance *hit, bool is_fatal);

/* Appends "12 physical + 4 fire". */
void rpg_write_parts(const rpg_world *world, rpg_text *text, const rpg_number *parts, size_t count);

#endif
