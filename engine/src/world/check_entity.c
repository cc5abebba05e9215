/* What must be true of an entity, and of the effects and runs on it, between calls. */
#include "sim/abilities/cast.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/activity.h"
#include "sim/effects/timing.h"
#include "sim/effects/trait.h"
#include "sim/items/gear.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"
#include "sim/stats/cell.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/resource.h"
#include "sim/stats/running_totals.h"
#include "world/check.h"

#include <string.h>

/* ---- Values ---- */

/* `stat` is null for the cell of a tag. */
static void check_modifiers(rpg_checker *checker, const rpg_entity *entity, rpg_list modifiers,
                            const rpg_value *stat) {
  (void)rpg_check_list(checker, modifiers);
  RPG_EACH (rpg_modifier, modifier, modifiers, node) {
    const rpg_effect *effect = rpg_modifier_effect(modifier);
    rpg_expect(checker, modifier->spec->stat == stat, "a modifier is linked to its own stat");
    rpg_expect(checker,
               rpg_modifier_holder(modifier)->live && (effect == NULL || effect->owner == entity),
               "no modifier outlives what brought it");
  }
}

/* Holds the stat's cached reads with tags against what they would compute to. */
static void check_variants(rpg_checker *checker, rpg_entity *entity, rpg_value *stat) {
  RPG_EACH (rpg_modifier, modifier, rpg_cell_of(entity, stat)->modifiers, node) {
    if (modifier->spec->filter != NULL) {
      rpg_evaluation evaluation = {.situation.tags = modifier->spec->filter->only,
                                   .base = RPG_NONE};
      const rpg_number cached = rpg_read_in(checker->world, entity, stat, evaluation.situation);
      rpg_evaluate_stat(checker->world, entity, stat, &evaluation);
      rpg_expect(checker, evaluation.value == cached,
                 "a cached read with tags is what it would compute to");
    }
  }
}

static void check_resource(rpg_checker *checker, rpg_entity *entity, rpg_value *resource) {
  const rpg_cell cell = *rpg_cell_of(entity, resource);
  const unsigned transient = RPG_CELL_UNFILLED | RPG_CELL_FOLLOWED | RPG_CELL_CLAMPED;
  rpg_expect(checker, cell.value >= 0, "a resource is not below 0");
  if ((cell.flags & RPG_CELL_PRESENT) == 0) {
    rpg_expect(checker, cell.value == 0, "a resource that an entity lacks is 0");
  } else if (rpg_is_valid(entity)) {
    rpg_expect(checker, (cell.flags & transient) == 0, "a resource has settled");
    rpg_expect(checker, cell.maximum == rpg_maximum(checker->world, entity, resource),
               "a resource has followed its maximum");
    rpg_expect(checker, cell.value <= cell.maximum || (cell.flags & RPG_CELL_OVERFULL) != 0,
               "a resource is within its maximum");
    rpg_expect(checker, !resource->is_life || entity->alive || cell.value == 0,
               "the dead have no life");
  }
}

static void check_values(rpg_checker *checker, rpg_entity *entity) {
  rpg_world *world = checker->world;
  const rpg_cell_index cell_index = rpg_cell_index_for(world, entity);
  rpg_expect(checker, memcmp(&cell_index, rpg_cell_index_of(world, entity), sizeof cell_index) == 0,
             "its shelf says where its cells are");
  rpg_motions_catch_up(world, entity);
  for (unsigned i = 0; i < entity->cell_count; i++) {
    rpg_expect(checker, i == 0 || entity->cells[i - 1].key < entity->cells[i].key,
               "cells are in order");
    check_modifiers(checker, entity, rpg_cell_modifiers(world, &entity->cells[i]),
                    rpg_cell_value(world, &entity->cells[i]));
  }
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TAG_CELLS)
    check_modifiers(checker, entity, ((const rpg_cell *)entry->pointer)->modifiers, NULL);
  rpg_expect(checker, rpg_modifiers_count_backward(world, entity) == entity->backward_modifiers,
             "backward modifiers are counted");
  /* So that cached stats are held against a full recomputation. */
  rpg_totals_drop(world, entity);
  rpg_summed_forget_sums(world, entity);
  /* Reading adds cells, which only pushes the others on: some are checked twice, none missed. */
  for (unsigned i = 0; i < entity->cell_count && checker->fault == NULL; i++) {
    const rpg_cell cell = entity->cells[i];
    rpg_value *value = rpg_cell_value(world, &cell);
    if (value->kind == RPG_VALUE_RESOURCE) {
      check_resource(checker, entity, value);
    } else if (rpg_is_derived(value) && cell.key == value->key &&
               (cell.flags & RPG_CELL_STALE) == 0) {
      rpg_evaluation evaluation = rpg_plain_evaluation();
      rpg_evaluate_stat(world, entity, value, &evaluation);
      rpg_expect(checker, evaluation.value == cell.value,
                 "a cached stat is what it would compute to");
      check_variants(checker, entity, value);
    } else if (value->cooldown != NULL && rpg_is_valid(entity)) {
      rpg_expect(checker, rpg_cooldown_is_consistent(world, entity, value->cooldown),
                 "a spent charge is on its way back, and no other");
    }
  }
}

/* ---- Keyed lists ---- */

static void check_member(rpg_checker *checker, const rpg_entity *entity, rpg_list_key key,
                         const rpg_node *node) {
  const rpg_list_kind kind = rpg_kind_of_key(key);
  if (kind == RPG_LIST_INSTANCES) {
    const rpg_effect *effect = RPG_CONTAINER(rpg_effect, in_instances, node);
    rpg_expect(checker,
               effect->object.live && effect->owner == entity &&
                   key == rpg_key(kind, effect->type->index, 0),
               "an instance is listed under its type");
  } else if (kind <= RPG_LIST_DEPENDANTS) {
    const rpg_effect *effect = RPG_CONTAINER(rpg_link, node, node)->effect;
    rpg_expect(checker, effect->object.live, "no hook or link outlives its effect");
    rpg_expect(checker,
               entity == (kind == RPG_LIST_DEPENDANTS ? rpg_effect_origin(effect) : effect->owner),
               "a link is on the right entity");
  } else if (kind == RPG_LIST_AURA_TARGETS) {
    const rpg_aura_target *aura_target = RPG_CONTAINER(rpg_aura_target, in_entity, node);
    rpg_expect(checker, aura_target->entity == entity && aura_target->aura->effect->object.live,
               "no cover outlives its aura");
  } else if (kind == RPG_LIST_RUNS) {
    rpg_run *run = RPG_CONTAINER(rpg_run, in_subject, node);
    rpg_expect(checker, run->object.live && run->trigger_context.subject == entity,
               "a listed run is live");
    rpg_check_reference(checker, run);
  } else if (kind == RPG_LIST_SENSING_RUNS || kind == RPG_LIST_AWAITED) {
    const rpg_run *run = RPG_CONTAINER(rpg_run, in_wait, node);
    rpg_expect(checker, run->object.live && run->phase == RPG_RUN_WAITING, "a listed wait goes on");
  } else if (kind == RPG_LIST_CASTS_AT) {
    const rpg_cast *cast = RPG_CONTAINER(rpg_cast, in_target, node);
    rpg_expect(checker, cast->buff->object.live && rpg_is_valid(entity),
               "no cast outlives its target");
  } else {
    rpg_object *object = rpg_container(node, sizeof(rpg_object));
    const bool may_remain = kind == RPG_LIST_MODIFIERS && entity->readable;
    rpg_expect(checker, object->live && (rpg_is_valid(entity) || may_remain),
               "what belongs to an entity ends with it");
    rpg_check_reference(checker, object);
  }
}

static void check_keyed_lists(rpg_checker *checker, const rpg_entity *entity) {
  size_t instances = 0;
  for (uint32_t i = 0; i < entity->keyed_lists.capacity; i++) {
    const rpg_map_entry *entry = &entity->keyed_lists.entries[i];
    const rpg_list_kind kind = rpg_kind_of_key(entry->key);
    rpg_expect(checker, kind != RPG_TALLY_CLEARED, "no clear is in progress");
    if (entry->key == 0 || kind >= RPG_TALLY_INSTANCES)
      continue;
    const size_t length = rpg_check_list(checker, entry->list);
    instances += kind == RPG_LIST_INSTANCES ? length : 0;
    rpg_expect(checker,
               length > 0 && rpg_keyed_list_at(entity, entry->key).first == entry->list.first,
               "a roster has members, and can be found");
    for (const rpg_node *node = entry->list.first; node != NULL && checker->fault == NULL;
         node = rpg_node_next(node))
      check_member(checker, entity, entry->key, node);
  }
  rpg_expect(checker, instances == entity->effect_count, "every effect is listed under its type");
}

void rpg_check_entity(rpg_checker *checker, rpg_entity *entity) {
  checker->entity = entity;
  rpg_expect(checker,
             entity->holds == 0 && entity->changed[RPG_CHANNEL_SETTLE] == 0 && !entity->dying &&
                 !entity->spawning,
             "an entity has settled");
  rpg_expect(checker, rpg_is_valid(entity) || (!entity->alive && entity->effect_count == 0),
             "a despawned entity is not alive, and has no effects");
  rpg_expect(checker, rpg_check_list(checker, entity->effects) == entity->effect_count,
             "effects are counted");
  uint64_t serial = 0;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    rpg_expect(checker, effect->object.live && effect->owner == entity && effect->serial > serial,
               "the pool holds live effects, oldest first");
    serial = effect->serial;
    rpg_check_reference(checker, effect);
  }
  check_keyed_lists(checker, entity);
  check_values(checker, entity);
}

/* ---- Effects ---- */

static void check_buff(rpg_checker *checker, const rpg_effect *buff) {
  const rpg_effect_type *type = buff->type;
  rpg_expect(checker, buff->stacks >= 1 && buff->stacks <= buff->max_stacks, "stacks are in range");
  rpg_expect(checker, buff->owner->alive || type->keep_on_death, "no buff survives a death");
  rpg_expect(checker,
             type->instances != RPG_INSTANCES_ONE || rpg_oldest_instance(buff->owner, type) == buff,
             "a buff with one instance has no second");
  rpg_expect(
      checker,
      !buff->by_aura ||
          rpg_keyed_list_at(buff->owner, rpg_key(RPG_LIST_AURA_TARGETS, type->index, 0)).first !=
              NULL,
      "no buff outlives the auras that grant it");
}

static void check_extra(rpg_checker *checker, const rpg_effect *effect) {
  const rpg_effect_extra *extra = rpg_extra(effect);
  const bool live = effect->object.live;
  rpg_check_reference(checker, extra->gear);
  rpg_check_event_instance(checker, extra->cast == NULL ? NULL : extra->cast->aim.holder);
  rpg_check_reference(checker, extra->cast == NULL ? NULL : extra->cast->aim.entity);
  rpg_expect(checker, !live || extra->gear == NULL || extra->gear->object.live,
             "no effect outlives its item");
  const size_t grants = rpg_check_list(checker, extra->grants);
  rpg_expect(checker,
             effect->type->kind != RPG_EFFECT_TRAIT ||
                 live == (grants > 0 || (live && effect->by_each)),
             "a trait lasts exactly while something gives it");
  RPG_EACH (rpg_trait_grant, grant, extra->grants, in_trait)
    rpg_check_reference(checker, grant);
  checker->auras += live && effect->type->aura.buff != NULL;
  rpg_expect(checker,
             rpg_check_list(checker, extra->aura.aura_targets) == 0 || (live && effect->active),
             "only an aura that acts covers anyone");
  RPG_EACH (rpg_aura_target, aura_target, extra->aura.aura_targets, in_aura) {
    checker->lingering_aura_targets += aura_target->until != 0;
    rpg_check_reference(checker, aura_target->entity);
  }
}

void rpg_check_effect(rpg_checker *checker, const rpg_effect *effect) {
  const bool live = effect->object.live;
  checker->entity = effect->owner;
  rpg_check_reference(checker, effect->owner);
  rpg_check_reference(checker, effect->source);
  rpg_expect(checker, effect->started || checker->world->post_load.pending,
             "every effect has been started");
  const bool has_clock = effect->expiry != RPG_NEVER || rpg_is_periodic(effect);
  rpg_expect(checker, effect->clock_stopped == (effect->paused || !live),
             "a clock stops for a reason");
  rpg_expect(checker,
             rpg_timer_is_set(&effect->timer)
                 ? has_clock && !effect->clock_stopped
                 : effect->clock_stopped || effect->expiry == RPG_NEVER,
             "an effect that will expire has a timer");
  const int64_t due =
      rpg_max(rpg_min(effect->expiry, rpg_next_firing(effect)), checker->world->now + 1);
  rpg_expect(checker, !rpg_timer_is_set(&effect->timer) || rpg_timer_due(&effect->timer) <= due,
             "no timer is late");
  checker->timers += rpg_timer_is_set(&effect->timer);
  if (effect->type->has_extra)
    check_extra(checker, effect);
  if (!live) {
    rpg_expect(checker, effect->modifiers.count == 0 && !effect->active,
               "what has finished is off");
    return;
  }
  rpg_expect(checker, effect->active == (rpg_effect_acting_for((rpg_effect *)effect) == effect),
             "an effect acts exactly when its `when` holds and it leads its group");
  rpg_expect(checker,
             effect->told_active == effect->active ||
                 effect->type->own_hooks[effect->active ? RPG_HOOK_ACTIVATE : RPG_HOOK_DEACTIVATE],
             "an effect knows whether it acts, unless the hook that tells it was skipped");
  rpg_expect(checker, !effect->unsettled || effect->type->when != NULL,
             "only an effect with a `when` can be unsettled");
  if (effect->type->kind == RPG_EFFECT_BUFF)
    check_buff(checker, effect);
}

/* ---- Runs ---- */

void rpg_check_run(rpg_checker *checker, const rpg_run *run) {
  const rpg_trigger_context *trigger_context = &run->trigger_context;
  const bool live = run->object.live;
  checker->entity = trigger_context->subject;
  rpg_check_reference(checker, trigger_context->subject);
  rpg_check_reference(checker, trigger_context->effect);
  rpg_check_event_instance(checker, trigger_context->instance);
  rpg_check_reference(checker, run->rule_instance);
  rpg_check_reference(checker, run->extra == NULL ? NULL : run->extra->awaited_entity);
  for (uint32_t i = 0; i < rpg_owned_count(run); i++)
    rpg_check_reference(checker, run->extra->owned.items[i]);
  rpg_expect(checker, live == (run->phase != RPG_RUN_RUNNING), "a run waits, is held or has ended");
  rpg_expect(checker, live || rpg_owned_count(run) == 0, "a run that has ended owns nothing");
  rpg_expect(checker, !live || trigger_context->effect == NULL || trigger_context->effect->active,
             "no run outlives its effect");
  checker->timers += rpg_timer_is_set(&run->timer);
  checker->waiting_runs += run->phase == RPG_RUN_WAITING;
  checker->held_triggers += run->phase == RPG_RUN_HELD;
}
