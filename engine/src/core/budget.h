/* The accounts of instructions. All that is charged goes on one meter, and each limit is a reading
 * of that meter, so a charge is one addition and one comparison. */
#ifndef RPG_BUDGET_H
#define RPG_BUDGET_H

#include "base/hints.h"
#include "rpg/world.h"

/* What a call across either border of the engine is charged, in instructions. */
#define RPG_CALL_COST 10
/* No meter gets there, and sums of a few do not overflow. */
#define RPG_NO_LIMIT ((uint64_t)1 << 60)

typedef struct rpg_budget {
  uint64_t meter;
  /* Work that is charged in advance and refused is never done, so no charge is much more than one
   * call's budget. 0 if nothing is counted. */
  uint64_t largest_charge;
  /* The readings past which something is over its limit. */
  uint64_t call_end;     /* the running callback's own, or the outermost one's `root_end` */
  uint64_t root_end;     /* a run could otherwise last for ever, by causing costly hooks */
  uint64_t tick_end;     /* of the tick's step in progress: core/backlog.h */
  uint64_t rations_from; /* the tick is far past its limit */
  /* Hooks and watchers, since the outermost API call: those that have returned, and when the
   * outermost one that is running began. */
  uint64_t cascade_spent, cascade_began;
  uint64_t per_call, per_cascade, per_tick; /* the limits; RPG_NO_LIMIT for none */
} rpg_budget;

static inline uint64_t rpg_lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }

static inline uint64_t rpg_limit_or_none(uint64_t limit) {
  return limit == 0 ? RPG_NO_LIMIT : rpg_lesser(limit, RPG_NO_LIMIT);
}

static inline rpg_budget rpg_budget_of(const rpg_limits *limits) {
  const uint64_t per_call = rpg_limit_or_none(limits->call_instructions);
  return (rpg_budget){.largest_charge = limits->call_instructions == 0 ? 0 : per_call + 1,
                      .call_end = UINT64_MAX,
                      .tick_end = UINT64_MAX,
                      .rations_from = UINT64_MAX,
                      .per_call = per_call,
                      .per_cascade = rpg_limit_or_none(limits->cascade_instructions),
                      .per_tick = rpg_limit_or_none(limits->tick_instructions)};
}

/* What counts as far past a limit. */
static inline uint64_t rpg_far_past(const rpg_budget *budget, uint64_t limit) {
  return 2 * (limit > budget->per_call ? limit : budget->per_call) + 1;
}

static inline void rpg_budget_begin_tick(rpg_budget *budget) {
  budget->meter = 0;
  budget->tick_end = budget->per_tick;
  budget->rations_from = rpg_far_past(budget, budget->per_tick);
}

static inline void rpg_budget_end_tick(rpg_budget *budget) {
  budget->tick_end = budget->rations_from = UINT64_MAX;
}

/* A module that is being reloaded holds up the game, but may well have more to do than one call. It
 * gets what a tick has, if that is more. */
static inline void rpg_budget_begin_reload(rpg_budget *budget) {
  const uint64_t of_tick = budget->per_tick == RPG_NO_LIMIT ? 0 : budget->per_tick;
  budget->call_end = budget->meter + (of_tick > budget->per_call ? of_tick : budget->per_call);
}

static inline void rpg_budget_end_reload(rpg_budget *budget) { budget->call_end = UINT64_MAX; }

static RPG_INLINE bool rpg_budget_is_blown(const rpg_budget *budget) {
  return budget->meter > budget->call_end;
}

static RPG_INLINE void rpg_budget_charge(rpg_budget *budget, uint64_t instructions) {
  budget->meter += rpg_lesser(instructions, budget->largest_charge);
}

#endif
