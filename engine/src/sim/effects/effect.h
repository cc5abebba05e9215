/* An effect: one buff, trait, item or affix on one entity.
 *
 * Adding and removing each have two halves. The first (attach, withdraw) updates every structure
 * and runs no script, so scripts never see a partial effect. The second (start, conclude) runs the
 * hooks, which may change anything. */
#ifndef RPG_EFFECT_H
#define RPG_EFFECT_H

#include "sim/effects/effect_type.h"

#include <assert.h>

/* An effect's place in one keyed list. */
typedef struct rpg_link {
  rpg_node node;
  rpg_effect *effect;
  const rpg_link_spec *spec;
} rpg_link;

/* What only some types need. */
typedef struct rpg_effect_extra {
  rpg_number shield, strength;
  rpg_number duration; /* in exact ticks: what each stack lasts, when they expire one by one */
  rpg_gear *gear;
  rpg_cast *cast; /* of a cast phase (sim/abilities/cast.h) */
  rpg_list grants;
  rpg_aura aura;
} rpg_effect_extra;

/* Of one with a period, in exact ticks. */
typedef struct rpg_period_state {
  rpg_number next_firing, period; /* the time of its next firing, and from that to the one after */
  int32_t ends_early; /* how long before its expiry, a whole tick, its duration really ends */
  int32_t drift;      /* the most that rounding can have moved the firing against that end so far */
} rpg_period_state;

struct rpg_effect {
  rpg_object object; /* live until it is withdrawn */
  rpg_timer timer;   /* the sooner of its next firing and its expiry */
  rpg_effect_type *type;
  rpg_entity *owner;
  rpg_entity *source; /* or null */
  uint64_t serial : 48;
  uint64_t reason : 4;          /* an rpg_reason */
  uint64_t active : 1;          /* not dormant */
  uint64_t reported_active : 1; /* the value of `active` that its hooks were last run for */
  uint64_t condition_holds : 1;
  uint64_t unsettled : 1; /* a `loop` error left that at odds with its `when`, untested since */
  uint64_t started : 1;
  uint64_t paused : 1;
  uint64_t clock_stopped : 1;   /* paused or finished */
  uint64_t by_aura : 1;         /* of a buff */
  uint64_t ends_with_death : 1; /* of a buff: its owner died with it, and the hooks of that death
                                   still run */
  uint64_t by_each : 1;         /* of a trait */
  uint64_t scales_locally : 1;  /* its item has modifiers with item scope */
  uint64_t parts_are_apart : 1; /* since a reload changed its type; else they follow it */
  /* While the clock is stopped, this and its next firing count from the tick it stopped at. */
  int64_t expiry;
  int32_t stacks, max_stacks;
  rpg_modifier_links modifiers;
  rpg_node in_owner, in_instances;
  /* Its parts are one block: the interval, the period, these, the extra, the links, then its
   * watchers, rule instances and modifiers. */
  rpg_number *numbers;
};

static inline bool rpg_is_periodic(const rpg_effect *effect) {
  return effect->type->periodic != NULL;
}

static inline rpg_period_state *rpg_period_of(const rpg_effect *effect) {
  assert(rpg_is_periodic(effect));
  return (rpg_period_state *)effect->numbers - 1;
}

/* The exact ticks from its last firing to its next. They differ from its period if that has changed
 * in between. */
static inline rpg_number *rpg_interval_of(const rpg_effect *effect) {
  assert(effect->type->periodic->partial);
  return (rpg_number *)rpg_period_of(effect) - 1;
}

static inline uint32_t rpg_number_count(const rpg_effect_type *type) {
  return type->param_count + type->capture_count;
}

/* Only if its type `has_extra`. */
static inline rpg_effect_extra *rpg_extra(const rpg_effect *effect) {
  return (rpg_effect_extra *)(effect->numbers + rpg_number_count(effect->type));
}

static inline rpg_link *rpg_links(const rpg_effect *effect) {
  return (rpg_link *)(rpg_extra(effect) + effect->type->has_extra);
}

/* By its type's rules: the rule instance of each ongoing one, else null. */
static inline rpg_rule_instance **rpg_effect_rule_instances(const rpg_effect *effect) {
  return (rpg_rule_instance **)(rpg_links(effect) + effect->type->link_count) +
         effect->type->watch_count;
}

static inline rpg_gear *rpg_effect_gear(const rpg_effect *effect) {
  return effect->type->has_extra ? rpg_extra(effect)->gear : NULL;
}

static inline const char *rpg_effect_name(const rpg_effect *effect) {
  return effect->type->definition.symbol->text;
}

/* Whom `source.NAME` reads. */
static inline rpg_entity *rpg_effect_origin(const rpg_effect *effect) {
  return effect->source != NULL ? effect->source : effect->owner;
}

/* Whether its hooks, watchers and rules may run. */
static inline bool rpg_effect_is_acting(const rpg_effect *effect) {
  return effect->object.live && effect->active && effect->started;
}

static inline rpg_list rpg_instances_of(const rpg_entity *entity, const rpg_effect_type *type) {
  return rpg_keyed_list_at(entity, rpg_key(RPG_LIST_INSTANCES, type->index, 0));
}

static inline rpg_effect *rpg_oldest_instance(const rpg_entity *entity,
                                              const rpg_effect_type *type) {
  return RPG_CONTAINER(rpg_effect, in_instances, rpg_instances_of(entity, type).first);
}

static inline rpg_list_key rpg_by_source_key(const rpg_effect_type *type,
                                             const rpg_entity *source) {
  return rpg_key(RPG_LIST_BY_SOURCE, type->index, source == NULL ? 0 : source->object.slot);
}

/* A temporary effect on the stack, against which formulas such as `duration` are evaluated before
 * the real one is created or refreshed. */
typedef struct rpg_draft {
  rpg_effect effect;
  rpg_number numbers[RPG_MAX_PARAMS + RPG_MAX_CAPTURES];
} rpg_draft;

void rpg_draft_numbers(rpg_world *world, rpg_draft *draft, const rpg_effect *existing,
                       rpg_number_list params);

/* Starts from `existing`, or if that is null from the defaults, with one stack. A null `source`
 * keeps the one there is. `params` have been checked. */
static inline void rpg_draft_begin(rpg_world *world, rpg_draft *draft, rpg_entity *owner,
                                   rpg_effect_type *type, const rpg_effect *existing,
                                   rpg_entity *source, rpg_number_list params) {
  rpg_effect *effect = &draft->effect;
  effect->type = type;
  effect->owner = owner;
  effect->source = source != NULL || existing == NULL ? source : existing->source;
  effect->stacks = existing == NULL ? 1 : existing->stacks;
  effect->max_stacks = existing == NULL ? 1 : existing->max_stacks;
  effect->numbers = draft->numbers;
  if (type->param_count > 0 || type->capture_count > 0)
    rpg_draft_numbers(world, draft, existing, params);
}

static inline rpg_number rpg_effect_evaluate(rpg_world *world, const rpg_effect *effect,
                                             const rpg_formula *formula, rpg_number otherwise) {
  return rpg_evaluate(world, effect->owner, effect, formula, otherwise);
}

/* Who stopped and who began to act because of a change. Either may be null. */
typedef struct rpg_handover {
  rpg_effect *from, *to;
} rpg_handover;

/* RPG_ERROR_LIMIT unless the entity can take `count` more. */
rpg_status rpg_need_effect_room(rpg_world *world, const rpg_entity *entity, size_t count);

/* Makes the draft real, and permanent, but leaves it unknown to its owner until it is attached. */
rpg_effect *rpg_effect_create(rpg_world *world, const rpg_effect *draft);
/* The caller holds the owner from here until it has started the effect. */
rpg_handover rpg_effect_attach(rpg_world *world, rpg_effect *effect);
void rpg_effect_start(rpg_world *world, rpg_effect *effect);
/* The caller holds the owner from here until it has concluded the effect. */
rpg_handover rpg_effect_withdraw(rpg_world *world, rpg_effect *effect, rpg_reason reason);
void rpg_effect_conclude(rpg_world *world, rpg_effect *effect, rpg_entity *dispeller);
/* Both halves. False if it had finished already. */
bool rpg_effect_finish_by(rpg_world *world, rpg_effect *effect, rpg_reason reason,
                          rpg_entity *dispeller);

static inline bool rpg_effect_finish(rpg_world *world, rpg_effect *effect, rpg_reason reason) {
  return rpg_effect_finish_by(world, effect, reason, NULL);
}

/* The pieces of creating, attaching and withdrawing that depend on its type, for a change of type.
 */
void rpg_effect_make_parts(rpg_world *world, rpg_effect *effect);
void rpg_effect_free_parts(rpg_world *world, const rpg_effect *effect);
void rpg_effect_join_keyed_lists(rpg_world *world, rpg_effect *effect);
void rpg_effect_leave_keyed_lists(rpg_world *world, rpg_effect *effect);
void rpg_effect_link_modifiers(rpg_world *world, rpg_effect *effect);
/* Links its modifiers, and starts its watchers, rules, aura and timer. */
void rpg_effect_plug_in(rpg_world *world, rpg_effect *effect);
/* Undoes rpg_effect_join_keyed_lists() and rpg_effect_plug_in(), but leaves the timer. */
void rpg_effect_unplug(rpg_world *world, rpg_effect *effect);

/* Takes the draft's numbers, stacks and source. */
void rpg_effect_update(rpg_world *world, rpg_effect *effect, const rpg_effect *draft);
/* For when its stacks or numbers have changed. */
void rpg_effect_note_change(rpg_world *world, const rpg_effect *effect);
/* Moves the effect to its new rank in its group. */
void rpg_effect_set_strength(rpg_world *world, rpg_effect *effect, rpg_number strength);

void rpg_effect_remove(rpg_world *world, rpg_object *object);
void rpg_effect_free(rpg_world *world, rpg_object *object);

#endif
