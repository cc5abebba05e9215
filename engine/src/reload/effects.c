/* Live effects and auras pass to their new types without finishing or starting. */
#include "reload/reload.h"
#include "sim/abilities/cast.h"
#include "sim/effects/activity.h"
#include "sim/effects/apply.h"
#include "sim/effects/source.h"
#include "sim/effects/timing.h"
#include "sim/items/gear.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/watcher.h"

#include <assert.h>

/* ---- Auras keep their targets, their order, and params that await the next pass ---- */

/* Before any effect is unplugged. */
static void note_stale_params(rpg_world *world, rpg_changeover *change) {
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world) {
    const rpg_effect_type *type = aura->effect->type;
    for (uint32_t i = 0; type->definition.outdated && i < type->aura->param_count; i++) {
      const rpg_formula *formula = type->aura->params[i];
      if (rpg_effect_evaluate(world, aura->effect, formula, 0) != aura->params[i].value) {
        RPG_PUSH(world->zone, change->stale_params,
                 (rpg_stale_param){aura->effect, formula, aura->params[i]});
      }
    }
  }
}

/* Before the effect is unplugged. */
static void lift_aura_targets(rpg_world *world, rpg_effect *effect, rpg_changeover *change) {
  const rpg_aura *aura = &rpg_extra(effect)->aura;
  while (aura->aura_targets.first != NULL) {
    rpg_aura_target *target = RPG_CONTAINER(rpg_aura_target, in_aura, aura->aura_targets.first);
    RPG_PUSH(
        world->zone, change->aura_targets,
        (rpg_lost_aura_target){effect, target->entity, effect->type->aura->buff, target->until});
    rpg_aura_target_destroy(world, target);
  }
}

static void sort_auras_by_age(rpg_world *world) {
  rpg_sort_buffer auras = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world)
    RPG_PUSH(world->zone, auras, (rpg_sort_item){aura, {aura->effect->serial}});
  rpg_sort(world->zone, &auras);
  world->auras.all = (rpg_list){0};
  for (uint32_t i = 0; i < auras.count; i++)
    rpg_list_append(&world->auras.all, &((rpg_aura *)auras.items[i].item)->in_world);
  rpg_return_sort_buffer(world, auras);
}

static void restore_stale_param(const rpg_stale_param *stale) {
  const rpg_aura_spec *spec = stale->aura->type->aura;
  for (uint32_t i = 0; stale->aura->object.live && spec != NULL && i < spec->param_count; i++)
    if (RPG_SAME(spec->param_names[i], stale->param.name) &&
        rpg_is_same_formula(spec->params[i], stale->formula))
      rpg_extra(stale->aura)->aura.params[i] = stale->param;
}

/* Once all effects are plugged in again. */
static void restore_auras(rpg_world *world, const rpg_changeover *change) {
  sort_auras_by_age(world);
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world)
    if (aura->effect->type->definition.predecessor != NULL)
      (void)rpg_aura_evaluate_params(world, aura);
  for (uint32_t i = 0; i < change->stale_params.count; i++)
    restore_stale_param(&change->stale_params.items[i]);
  for (uint32_t i = 0; i < change->aura_targets.count; i++) {
    const rpg_lost_aura_target *lost = &change->aura_targets.items[i];
    if (lost->aura->object.live && rpg_aura_buff(lost->aura->type) == lost->buff) {
      rpg_aura *aura = &rpg_extra(lost->aura)->aura;
      rpg_aura_target_set_until(world, rpg_aura_target_create(world, aura, lost->entity),
                                lost->until);
    }
  }
}

/* ---- Leaving the old type ---- */

/* Whether an older instance takes the only place that the new type has for it. */
static bool is_surplus(const rpg_effect *buff, const rpg_effect_type *type) {
  if (type->instances == RPG_INSTANCES_MANY || type->instances == buff->type->instances)
    return false;
  RPG_EACH (rpg_effect, other, rpg_instances_of(buff->owner, buff->type), in_instances)
    if (type->instances == RPG_INSTANCES_ONE || other->source == buff->source)
      return other != buff;
  return false;
}

/* Why it cannot go on as its new type, if it cannot. */
static rpg_reason reason_to_finish(const rpg_effect *effect) {
  const rpg_effect_type *type = rpg_successor_of(effect->type);
  if (effect->type->kind == RPG_EFFECT_TRAIT) {
    const bool is_held = type != NULL && (rpg_extra(effect)->grants.first != NULL ||
                                          rpg_each_selects(type->each, effect->owner));
    return is_held ? RPG_REASON_NONE : RPG_REASON_REVOKED;
  }
  if (effect->type->kind != RPG_EFFECT_BUFF)
    return RPG_REASON_NONE;
  if (type == NULL || (type->ends_with_source && effect->source && !effect->source->alive))
    return RPG_REASON_REMOVED;
  if (!effect->owner->alive && !type->keep_on_death)
    return RPG_REASON_DEATH;
  return is_surplus(effect, type) ? RPG_REASON_REPLACED : RPG_REASON_NONE;
}

static void unplug_all(rpg_world *world, rpg_entity *entity, rpg_changeover *change) {
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    if (!effect->type->definition.outdated)
      continue;
    if (effect->type->aura != NULL)
      lift_aura_targets(world, effect, change);
    const rpg_reason reason = reason_to_finish(effect);
    if (reason != RPG_REASON_NONE) {
      (void)rpg_effect_withdraw(world, effect, reason);
      RPG_PUSH(world->zone, change->withdrawn, (rpg_sort_item){.item = effect});
    }
  }
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    if (effect->type->definition.outdated)
      rpg_effect_unplug(world, effect);
}

void rpg_reload_unplug_effects(rpg_world *world, rpg_changeover *change) {
  note_stale_params(world, change);
  for (uint32_t i = 0; i < change->entities.count; i++)
    unplug_all(world, change->entities.items[i].item, change);
}

/* ---- Taking the new one. `was` is a copy of the effect, with the old type's parts. ---- */

/* A param that stands at its default follows it. An affix's were rolled, or came with the item. */
static rpg_number carried_param(const rpg_effect *was, const rpg_effect_type *type, uint32_t at) {
  const rpg_effect_type *old = was->type;
  for (uint32_t i = 0; i < old->param_count; i++)
    if (old->param_names[i].index == type->param_names[at].index &&
        (type->kind == RPG_EFFECT_AFFIX || was->numbers[i] != old->params[i].value))
      return was->numbers[i];
  return type->params[at].value;
}

static rpg_number read_capture(rpg_world *world, const rpg_effect *effect, uint32_t at) {
  return rpg_source_read(world, effect, rpg_readable_origin(effect), at);
}

/* The source's own effects may still be unplugged. So a live buff keeps its value until the next
 * tick, and a new capture is read again once all are back. */
static rpg_number carried_capture(rpg_world *world, rpg_effect *effect, const rpg_effect *was,
                                  uint32_t at, rpg_changeover *change) {
  const rpg_value *value = effect->type->captures[at];
  for (uint32_t i = 0; i < was->type->capture_count; i++)
    if (was->type->captures[i] == value)
      return was->numbers[was->type->param_count + i];
  RPG_PUSH(world->zone, change->captures, (rpg_sort_item){effect, {at}});
  return read_capture(world, effect, at);
}

/* Numbers that come from the new type's formulas. Those may read stats that unplugged effects
 * modify, so they are evaluated once all effects are back. */
enum {
  RENEW_MAX_STACKS = 1,
  RENEW_PERIOD = 2,
  RENEW_FIRING = 4,
  RENEW_SHIELD = 8,
  RENEW_STRENGTH = 16
};

static unsigned numbers_to_renew(const rpg_effect_type *old, const rpg_effect_type *type) {
  const bool has_new_period = type->periodic != NULL &&
                              !rpg_is_same_formula(rpg_period_formula(old), type->periodic->period);
  const bool has_new_shield = (old->shield.amount == NULL) != (type->shield.amount == NULL);
  unsigned numbers = rpg_is_same_formula(old->max_stacks, type->max_stacks) ? 0 : RENEW_MAX_STACKS;
  numbers |= has_new_period ? RENEW_PERIOD : 0;
  numbers |= has_new_period && old->periodic == NULL ? RENEW_FIRING : 0;
  if (type->has_extra) {
    numbers |= has_new_shield ? RENEW_SHIELD : 0;
    numbers |=
        old->has_extra && rpg_is_same_formula(old->strength, type->strength) ? 0 : RENEW_STRENGTH;
  }
  return numbers;
}

static void renew_numbers(rpg_world *world, rpg_effect *effect, uint64_t numbers) {
  const rpg_effect_type *type = effect->type;
  if ((numbers & RENEW_MAX_STACKS) != 0) {
    const rpg_number most = rpg_effect_evaluate(world, effect, type->max_stacks, RPG_ONE);
    effect->max_stacks = (int32_t)rpg_clamp(most / RPG_ONE, 1, RPG_MAX_STACKS);
    effect->stacks = (int32_t)rpg_min(effect->stacks, effect->max_stacks);
    rpg_note_effects_change(world, effect->owner);
  }
  if ((numbers & RENEW_PERIOD) != 0) {
    rpg_timing_set_period(world, effect, (numbers & RENEW_FIRING) != 0);
    rpg_timing_schedule(world, effect);
  }
  if ((numbers & RENEW_SHIELD) != 0) {
    rpg_extra(effect)->shield =
        rpg_max(0, rpg_effect_evaluate(world, effect, type->shield.amount, 0));
  }
  if ((numbers & RENEW_STRENGTH) != 0) {
    const rpg_number strength = rpg_effect_evaluate(world, effect, type->strength, 0);
    if (type->group != NULL)
      rpg_effect_set_strength(world, effect, strength);
    else
      rpg_extra(effect)->strength = strength;
  }
}

static void carry_extra(rpg_world *world, rpg_effect *effect, const rpg_effect *was) {
  const rpg_effect_type *type = effect->type;
  rpg_effect_extra *extra = rpg_extra(effect);
  if (was->type->has_extra) {
    *extra = *rpg_extra(was);
    extra->aura = (rpg_aura){0};
    extra->cast = type->cast_phase == NULL ? NULL : extra->cast;
  }
  if (!was->type->expire_one) {
    extra->duration = rpg_stack_duration(effect, rpg_is_periodic(effect)
                                                     ? rpg_exact_ticks_left(world, effect)
                                                     : RPG_INT(rpg_ticks_left(world, effect)));
  }
}

static void carry_over(rpg_world *world, rpg_effect *effect, const rpg_effect *was,
                       rpg_changeover *change) {
  const rpg_effect_type *type = effect->type;
  for (uint32_t i = 0; i < type->param_count; i++)
    effect->numbers[i] = carried_param(was, type, i);
  for (uint32_t i = 0; i < type->capture_count; i++)
    effect->numbers[type->param_count + i] = carried_capture(world, effect, was, i, change);
  if (rpg_is_periodic(was) && rpg_is_periodic(effect)) {
    *rpg_period_of(effect) = *rpg_period_of(was);
    rpg_set_interval(effect, rpg_interval(was));
  } else {
    rpg_timing_set_period(world, effect, true); /* a first firing, so that it can be scheduled */
  }
  const unsigned numbers = numbers_to_renew(was->type, type);
  if (numbers != 0)
    RPG_PUSH(world->zone, change->renewals, (rpg_sort_item){effect, {numbers}});
  if (type->has_extra)
    carry_extra(world, effect, was);
  effect->by_each = rpg_each_selects(type->each, effect->owner);
}

static void retype(rpg_world *world, rpg_effect *effect, rpg_changeover *change) {
  const rpg_effect was = *effect;
  effect->type = rpg_successor_of(was.type);
  assert(effect->type != NULL);
  rpg_effect_make_parts(world, effect);
  carry_over(world, effect, &was, change);
  if (was.type->cast_phase != NULL && effect->type->cast_phase == NULL)
    rpg_cast_free(world, rpg_extra(&was)->cast);
  if (was.type->aura != NULL)
    rpg_aura_free_params(world, &rpg_extra(&was)->aura, was.type->aura);
  rpg_effect_free_parts(world, &was);
  rpg_effect_join_keyed_lists(world, effect);
  rpg_effect_plug_in(world, effect);
}

/* The gear's copy of its item lists every param, and an affix may now have other params. */
static void rebuild_gear(rpg_world *world, rpg_gear *gear) {
  const size_t count = gear->item.affix_count;
  rpg_region region = {world->zone, NULL};
  rpg_item_affix *affixes = RPG_REGION_NEW(&region, rpg_item_affix, count);
  bool scales_locally = gear->effects[0]->type->has_item_scope;
  for (size_t i = 0; i < count; i++) {
    const rpg_effect_type *type = gear->effects[i + 1]->type;
    const rpg_number_list given = gear->item.affixes[i].params;
    rpg_named_number *params = RPG_REGION_NEW(&region, rpg_named_number, type->param_count);
    for (uint32_t at = 0; at < type->param_count; at++) {
      params[at] = (rpg_named_number){type->param_names[at], type->params[at].value};
      for (size_t j = 0; j < given.count; j++)
        params[at] = RPG_SAME(given.items[j].name, params[at].name) ? given.items[j] : params[at];
    }
    affixes[i] = (rpg_item_affix){gear->item.affixes[i].name, {params, type->param_count}};
    scales_locally |= type->has_item_scope;
  }
  gear->item.affixes = affixes;
  gear->effects = rpg_region_copy(&region, (void *)gear->effects, (count + 1) * sizeof(void *));
  rpg_region_free(gear->region);
  gear->region = region;
  for (size_t i = 0; i <= count; i++) {
    gear->effects[i]->scales_locally = scales_locally;
    rpg_modifiers_switch(world, gear->owner, &gear->effects[i]->modifiers);
  }
}

static bool is_new(const rpg_effect *effect) {
  return effect != NULL && effect->type->definition.predecessor != NULL;
}

/* Retyped effects were appended to keyed lists that must be in order of age. */
static void sort_links_by_age(rpg_world *world, rpg_entity *entity, rpg_list_kind kind) {
  rpg_sort_buffer links = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, kind), node)
    RPG_PUSH(world->zone, links, (rpg_sort_item){link, {link->effect->serial}});
  rpg_sort(world->zone, &links);
  for (uint32_t i = 0; i < links.count; i++) {
    rpg_link *link = links.items[i].item;
    rpg_keyed_list_leave(entity, rpg_key(kind, 0, 0), &link->node);
    rpg_keyed_list_join(world, entity, rpg_key(kind, 0, 0), &link->node);
  }
  rpg_return_sort_buffer(world, links);
}

static void update_activity(rpg_world *world, const rpg_entity *entity) {
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    if (is_new(effect)) {
      effect->condition_holds =
          rpg_effect_evaluate(world, effect, effect->type->when, RPG_ONE) != 0;
      effect->unsettled = false;
    }
  }
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    const bool acts = rpg_effect_acting_for(effect) == effect;
    if (effect->active != acts)
      rpg_effect_set_active(world, effect, acts);
  }
}

/* New watchers begin with the values that the reload leaves. */
static void catch_watchers_up(rpg_world *world, rpg_entity *entity) {
  RPG_EACH (rpg_watcher, watcher, rpg_keyed_list_of(entity, RPG_LIST_WATCHERS), in_entity) {
    watcher->own_site.label = watcher->value->watcher_label;
    if (is_new(watcher->effect))
      watcher->last = rpg_read(world, entity, watcher->value);
  }
}

static void read_new_captures(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->captures.count; i++) {
    rpg_effect *effect = change->captures.items[i].item;
    const uint32_t at = (uint32_t)change->captures.items[i].keys[0];
    effect->numbers[effect->type->param_count + at] = read_capture(world, effect, at);
    rpg_note_effects_change(world, effect->owner);
  }
}

void rpg_reload_retype_effects(rpg_world *world, rpg_changeover *change) {
  const rpg_sort_buffer *entities = &change->entities;
  for (uint32_t i = 0; i < entities->count; i++) {
    const rpg_entity *entity = entities->items[i].item;
    RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
      if (effect->type->definition.outdated)
        retype(world, effect, change);
    RPG_EACH (rpg_gear, gear, rpg_keyed_list_of(entity, RPG_LIST_GEAR), in_owner)
      rebuild_gear(world, gear);
  }
  read_new_captures(world, change);
  for (uint32_t i = 0; i < change->renewals.count; i++)
    renew_numbers(world, change->renewals.items[i].item, change->renewals.items[i].keys[0]);
  for (uint32_t i = 0; i < entities->count; i++) {
    sort_links_by_age(world, entities->items[i].item, RPG_LIST_CONDITIONAL);
    sort_links_by_age(world, entities->items[i].item, RPG_LIST_AURAS);
    update_activity(world, entities->items[i].item);
    catch_watchers_up(world, entities->items[i].item);
  }
  restore_auras(world, change);
}
