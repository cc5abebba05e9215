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

/* ---- staging.c ---- */

/* The world's too, and those that were despawned but are still referred to; oldest first. */
rpg_sort_buffer rpg_all_entities(rpg_world *world);
/* Frees the reload, and rewinds the generator. */
void rpg_reload_end(rpg_world *world);

/* ---- order.c ---- */

/* Lists the definitions that are in force and those in `also`, by position, and numbers them. */
void rpg_definitions_put_in_order(rpg_world *world, const rpg_definition_array *also);
/* Gives the staged definitions the positions that a fresh start would. */
void rpg_reload_splice(rpg_world *world, const rpg_reload *reload);

/* ---- validation.c ---- */

/* Whether other definitions and the state of play can do with the staged definitions. */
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
  rpg_sort_buffer
      captures; /* buffs, each with the place of a value that it did not capture before */
  rpg_sort_buffer renewals; /* effects, each with the set of its numbers to evaluate again */
  rpg_sort_buffer rule_instance_entries; /* dismissed rule instances, each with the place of its
                                            turn in the queue */
  RPG_ARRAY(rpg_kept_run) kept_runs;
  RPG_ARRAY(rpg_lost_aura_target) aura_targets;
  RPG_ARRAY(rpg_stale_param) stale_params;
  RPG_ARRAY(rpg_trigger_context) true_rules; /* of the new rules, which take over from true ones */
} rpg_changeover;

static inline bool rpg_rule_is_outdated(const rpg_rule *rule) {
  return rule->effect != NULL ? rule->effect->definition.outdated : rule->definition.outdated;
}

/* rules.c: the new rule that goes on with an outdated one's runs and turns on this subject; null if
 * there is none, or if the script cannot carry runs from the one to the other. */
rpg_rule *rpg_rule_heir(rpg_world *world, const rpg_rule *rule, const rpg_entity *subject);
/* The rule instance of a new ongoing rule, which is made if need be; null if the subject is to have
 * none. */
rpg_rule_instance *rpg_reload_station(rpg_world *world, const rpg_trigger_context *trigger_context);
/* Takes the outdated rules out of play; and after they are renumbered, follows suit. */
void rpg_reload_dismiss_rules(rpg_world *world, rpg_changeover *change);
void rpg_reload_renumber_rules(rpg_world *world, const rpg_changeover *change);
/* Once the new rules of effects and of the world are stationed. */
void rpg_reload_restore_true_rules(rpg_world *world, const rpg_changeover *change);

/* runs.c, in this order. The first precedes the dismissal of the subject's rule instances, and the
 * second follows it. Only the last runs scripts. */
void rpg_reload_note_runs(rpg_world *world, const rpg_entity *subject, rpg_changeover *change);
void rpg_reload_withdraw_runs(rpg_world *world, rpg_entity *subject, rpg_changeover *change);
void rpg_reload_carry_runs(rpg_world *world, rpg_changeover *change);
void rpg_reload_abort_runs(rpg_world *world, const rpg_changeover *change);

/* auras.c: before any effect is unplugged; before one with an aura is; and once all are back. */
void rpg_reload_note_stale_params(rpg_world *world, rpg_changeover *change);
void rpg_reload_lift_aura_targets(rpg_world *world, rpg_effect *effect, rpg_changeover *change);
void rpg_reload_restore_auras(rpg_world *world, const rpg_changeover *change);

/* effects.c, in this order. */
void rpg_reload_unplug_effects(rpg_world *world, rpg_changeover *change);
void rpg_reload_retype_effects(rpg_world *world, rpg_changeover *change);

/* values.c: writes the pinned definitions over the old, whose contents the staged ones get. */
void rpg_reload_overwrite(rpg_world *world, const rpg_reload *reload, const rpg_changeover *change);

#endif
