/* A reload in progress.
 *
 * Values, events and damage types are *pinned*: formulas and the state of play know them by address
 * and index, so a new one is written over the old. All other definitions are known by name, so a
 * new one takes the old one's symbol, and the old one is retired. */
#ifndef RPG_RELOAD_PRIVATE_H
#define RPG_RELOAD_PRIVATE_H

#include "rpg/reload.h"
#include "sim/effects/effect.h"
#include "sim/rules/rule.h"

#include <string.h>

static inline bool rpg_is_same_formula(const rpg_formula *a, const rpg_formula *b) {
  return a == NULL || b == NULL ? a == b : strcmp(a->text, b->text) == 0;
}

/* Null if the module no longer defines it. */
static inline rpg_effect_type *rpg_successor_of(const rpg_effect_type *type) {
  return (rpg_effect_type *)type->definition.successor;
}

/* validation.c: whether other definitions and the state of play can do with the staged definitions.
 */
rpg_status rpg_reload_check(rpg_world *world, const rpg_reload *reload);

/* ---- The parts of a commit. None runs a script: what scripts must hear of is left here. ---- */

typedef struct rpg_lost_aura_target {
  rpg_effect *aura;
  rpg_entity *entity;
  rpg_symbol *buff;
  int64_t until;
} rpg_lost_aura_target;

/* A waiting run or held trigger that may outlast the reload. */
typedef struct rpg_kept_run {
  rpg_run *run;
  rpg_rule *rule;         /* as it was before the reload */
  uint64_t state;         /* likewise */
  bool had_rule_instance; /* a live one */
  bool lost_place;        /* in this reload, so `state` is yet to be aborted */
} rpg_kept_run;

/* A param whose formula has changed its result since the aura's last pass. */
typedef struct rpg_stale_param {
  rpg_effect *aura;
  const rpg_formula *formula;
  rpg_named_number param;
} rpg_stale_param;

typedef struct rpg_changeover {
  rpg_sort_buffer entities;  /* held throughout */
  rpg_sort_buffer runs;      /* to abort */
  rpg_sort_buffer withdrawn; /* effects to conclude */
  rpg_sort_buffer captures;  /* buffs, each with the index of a capture that is new */
  rpg_sort_buffer renewals;  /* effects, each with the set of its numbers to evaluate again */
  rpg_sort_buffer queued;    /* dismissed rule instances, each with its index in the queue */
  RPG_ARRAY(rpg_kept_run) kept_runs;
  RPG_ARRAY(rpg_lost_aura_target) aura_targets;
  RPG_ARRAY(rpg_stale_param) stale_params;
  RPG_ARRAY(rpg_trigger_context) true_rules; /* of the new rules, which take over from true ones */
} rpg_changeover;

static inline bool rpg_rule_is_outdated(const rpg_rule *rule) {
  return rule->effect != NULL ? rule->effect->definition.outdated : rule->definition.outdated;
}

/* rules.c, in this order. The first takes the outdated rules out of play, and the second follows
 * the sorting of the definitions. */
void rpg_reload_dismiss_rules(rpg_world *world, rpg_changeover *change);
void rpg_reload_renumber_rules(rpg_world *world, const rpg_changeover *change);
/* Once the new rules of effects and of the world have their instances. */
void rpg_reload_restore_true_rules(rpg_world *world, const rpg_changeover *change);
void rpg_reload_carry_runs(rpg_world *world, rpg_changeover *change);
/* Runs scripts, unlike the others. */
void rpg_reload_abort_runs(rpg_world *world, const rpg_changeover *change);

/* effects.c, in this order. */
void rpg_reload_unplug_effects(rpg_world *world, rpg_changeover *change);
void rpg_reload_retype_effects(rpg_world *world, rpg_changeover *change);

#endif
