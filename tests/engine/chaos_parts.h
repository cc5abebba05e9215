/* What the chaos world's content and its actions share: the names, the dice and the checks. */
#ifndef RPG_TEST_CHAOS_PARTS_H
#define RPG_TEST_CHAOS_PARTS_H

#include "chaos.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(self, array) ((array)[roll(self, COUNT(array))])

enum { REF_OTHER, REF_START, REF_FINISH };
/* An effect's attachment says how far through its life its hooks have seen it. */
enum { UNSEEN, STARTED, FINISHED };

static const char *const BUFFS[] = {"plain",  "stacking", "each",   "many",   "strong",
                                    "weak",   "ward",     "shield", "banner", "glow",
                                    "beacon", "tethered", "soul",   "bare",   "fixed"};
static const char *const TRAITS[] = {"talent", "frail"};
static const char *const SLOTS[] = {"hand", "neck"};
static const char *const TAGS[] = {"good", "bad", "bad.worse"};
static const char *const STATS[] = {"max_hp", "attack", "armor"};
static const char *const FORMULAS[] = {
    "5", "-40", "0.1 * armor", "0.2 * attack", "world.power", "0.01 * max_hp", "hp / 50"};
static const char *const CONDITIONS[] = {"hp < 50", "attack > 12", "has('bad')", "world.power > 2"};
static const char *const VALUES[] = {"hp",   "mana",         "power",    "x",
                                     "team", "jab_ready_in", "jab_spent"};
static const char *const TYPES[] = {"untyped", "fire", "cold"};
static const char *const HIT_TAGS[] = {"spell", "fire", "elemental", "vs.bad"};
static const char *const ABILITIES[] = {"jab", "bolt", "drain", "stance"};

static inline int64_t roll(chaos *self, size_t sides) {
  if (self->choice_count > 0) {
    self->choice_count--;
    return (int64_t)(*self->choices++ % sides);
  }
  return rpg_random_between(self->world, 0, (int64_t)sides - 1);
}

static inline rpg_name named(chaos *self, const char *text) {
  return rpg_intern(self->world, text);
}

static inline void expect(chaos *self, bool holds, const char *promise) {
  self->fault = holds || self->fault != NULL ? self->fault : promise;
}

static inline rpg_status checked(chaos *self, rpg_status status) {
  expect(self, !RPG_IS_ERROR(status) || status == RPG_ERROR_STALE || status == RPG_ERROR_LIMIT,
         "what play can cause is not an error");
  return status;
}

/* In chaos_content.c. Every hook, condition and run gets `self->callback`. */
void chaos_define(chaos *self);

#endif
