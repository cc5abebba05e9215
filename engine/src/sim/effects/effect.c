/* Creating, attaching, updating and removing effects. */
#include "sim/effects/effect.h"

#include "sim/abilities/cast.h"
#include "sim/effects/activity.h"
#include "sim/effects/hooks.h"
#include "sim/effects/source.h"
#include "sim/effects/tag_index.h"
#include "sim/effects/timing.h"
#include "sim/effects/trait.h"
#include "sim/events/event.h"
#include "sim/rules/rule_instance.h"
#include "sim/stats/change.h"
#include "sim/stats/settle.h"
#include "sim/stats/watcher.h"

#include <assert.h>
#include <string.h>

static size_t period_state_size(const rpg_effect_type *type) {
  return type->periodic == NULL
             ? 0
             : sizeof(rpg_period_state) + type->periodic->partial * sizeof(rpg_number);
}

/* Of its watchers and rule instances, padded for the modifiers that follow. */
static size_t pointers_size(const rpg_effect_type *type) {
  const size_t size = (type->watch_count + type->rule_count) * sizeof(void *);
  return (size + 7) / 8 * 8;
}

size_t rpg_parts_size(const rpg_effect_type *type) {
  return period_state_size(type) + rpg_number_count(type) * sizeof(rpg_number) +
         (type->has_extra ? sizeof(rpg_effect_extra) : 0) + type->link_count * sizeof(rpg_link) +
         pointers_size(type) + type->modifiers.count * sizeof(rpg_modifier);
}

static rpg_watcher **watchers_of(const rpg_effect *effect) {
  return (rpg_watcher **)(rpg_links(effect) + effect->type->link_count);
}

/* ---- Creating ---- */

void rpg_draft_numbers(rpg_world *world, rpg_draft *draft, const rpg_effect *existing,
                       rpg_number_list params) {
  const rpg_effect *effect = &draft->effect;
  const rpg_effect_type *type = effect->type;
  for (uint32_t i = 0; i < type->param_count; i++)
    draft->numbers[i] = existing == NULL ? type->params[i].value : existing->numbers[i];
  rpg_params_write(type, params, draft->numbers);
  if (type->capture_count == 0)
    return;
  rpg_entity *origin = rpg_effect_origin(effect);
  rpg_number *captured = draft->numbers + type->param_count;
  if (existing != NULL && origin == existing->source && !rpg_is_valid(origin))
    memcpy(captured, existing->numbers + type->param_count, type->capture_count * sizeof *captured);
  else
    rpg_source_capture(world, effect, rpg_readable_origin(effect), captured);
}

rpg_status rpg_need_effect_room(rpg_world *world, const rpg_entity *entity, size_t count) {
  return rpg_need_room(world, entity->effect_count + count - 1,
                       world->settings.limits.effects_per_entity, "effects on one entity");
}

static void copy_numbers(rpg_effect *effect, const rpg_effect *draft) {
  for (uint32_t i = 0; i < rpg_number_count(effect->type); i++)
    effect->numbers[i] = draft->numbers[i];
  effect->stacks = draft->stacks;
  effect->max_stacks = draft->max_stacks;
}

static void place_parts(rpg_effect *effect, void *parts) {
  effect->numbers = (rpg_number *)((char *)parts + period_state_size(effect->type));
}

void rpg_effect_make_parts(rpg_world *world, rpg_effect *effect) {
  effect->parts_are_apart = true;
  place_parts(effect, rpg_alloc(world->zone, effect->type->parts_size));
}

void rpg_effect_free_parts(rpg_world *world, const rpg_effect *effect) {
  if (effect->parts_are_apart) {
    rpg_free(world->zone, (char *)effect->numbers - period_state_size(effect->type),
             effect->type->parts_size);
  }
}

rpg_effect *rpg_effect_create(rpg_world *world, const rpg_effect *draft) {
  rpg_effect_type *type = draft->type;
  rpg_effect *effect =
      rpg_object_create(world, RPG_OBJECT_EFFECT, sizeof *effect + type->parts_size);
  rpg_object_publish(world, &effect->object);
  effect->type = type;
  effect->owner = rpg_retain(draft->owner);
  effect->source = rpg_retain(draft->source);
  effect->serial = rpg_next_serial(world) & RPG_MAX_SERIAL;
  place_parts(effect, effect + 1);
  copy_numbers(effect, draft);
  effect->expiry = RPG_NEVER;
  rpg_timing_set_period(world, effect, true);
  if (type->has_extra) {
    rpg_extra(effect)->shield =
        rpg_max(0, rpg_effect_evaluate(world, effect, type->shield.amount, 0));
    rpg_extra(effect)->strength = rpg_effect_evaluate(world, effect, type->strength, 0);
  }
  return effect;
}

void rpg_effect_free(rpg_world *world, rpg_object *object) {
  rpg_effect *effect = (rpg_effect *)object;
  assert(!rpg_timer_is_set(&effect->timer));
  rpg_release(world, rpg_effect_gear(effect));
  if (effect->type->has_extra)
    rpg_cast_free(world, rpg_extra(effect)->cast);
  rpg_release(world, effect->owner);
  rpg_release(world, effect->source);
  rpg_effect_free_parts(world, effect);
  rpg_free(world->zone, effect, rpg_size_to_free(world->zone, effect));
}

/* ---- Keyed lists ---- */

typedef struct place {
  rpg_entity *entity;
  rpg_list_key key;
} place;

static place place_of(const rpg_effect *effect, uint32_t link) {
  const rpg_list_key key = effect->type->links[link].key;
  switch (rpg_kind_of_key(key)) {
  case RPG_LIST_BY_SOURCE:
    return (place){effect->owner, rpg_by_source_key(effect->type, effect->source)};
  case RPG_LIST_DEPENDANTS:
    return (place){rpg_effect_origin(effect), key};
  default:
    return (place){effect->owner, key};
  }
}

static bool goes_before(const rpg_effect *a, const rpg_effect *b, rpg_list_kind kind) {
  const bool by_strength = kind == RPG_LIST_GROUP;
  const rpg_number rank = by_strength ? rpg_extra(a)->strength : a->type->priority;
  const rpg_number other_rank = by_strength ? rpg_extra(b)->strength : b->type->priority;
  return rank != other_rank ? rank > other_rank : a->serial < b->serial;
}

static const rpg_effect *effect_at(const rpg_node *node) {
  return RPG_CONTAINER(rpg_link, node, node)->effect;
}

static void join_keyed_list(rpg_world *world, rpg_effect *effect, uint32_t index) {
  const place where = place_of(effect, index);
  const rpg_list_kind kind = rpg_kind_of_key(where.key);
  rpg_list *list = rpg_keyed_list_open(world, where.entity, where.key);
  rpg_node *anchor = rpg_list_last(*list);
  if (anchor != NULL &&
      (kind == RPG_LIST_HOOKS || kind == RPG_LIST_SHIELDS || kind == RPG_LIST_GROUP)) {
    anchor = goes_before(effect, effect_at(list->first), kind) ? NULL : anchor;
    uint64_t passed = 0;
    for (; anchor != NULL && goes_before(effect, effect_at(anchor), kind); passed++)
      anchor = rpg_list_previous(*list, anchor);
    rpg_charge(world, passed);
  }
  rpg_link *link = &rpg_links(effect)[index];
  link->effect = effect;
  link->spec = &effect->type->links[index];
  rpg_list_insert_after(list, anchor, &link->node);
  if (kind == RPG_LIST_DEPENDANTS)
    rpg_source_follow(effect);
}

static void leave_keyed_list(rpg_effect *effect, uint32_t index) {
  const place where = place_of(effect, index);
  rpg_keyed_list_leave(where.entity, where.key, &rpg_links(effect)[index].node);
}

/* An effect joins each keyed list but the hooks' and rules' at most once. */
static uint32_t link_to(const rpg_effect *effect, rpg_list_kind kind) {
  uint32_t index = 0;
  while (index < effect->type->link_count &&
         rpg_kind_of_key(effect->type->links[index].key) != kind)
    index++;
  return index;
}

/* ---- Attaching ---- */

void rpg_effect_join_keyed_lists(rpg_world *world, rpg_effect *effect) {
  rpg_entity *owner = effect->owner;
  const rpg_effect_type *type = effect->type;
  rpg_keyed_list_join(world, owner, rpg_key(RPG_LIST_INSTANCES, type->index, 0),
                      &effect->in_instances);

  if (rpg_is_counted(type))
    rpg_tally_add(world, owner, rpg_key(RPG_TALLY_INSTANCES, type->index, 0), 1);
  for (uint32_t i = 0; i < type->link_count; i++)
    join_keyed_list(world, effect, i);
  /* After the lists, so that a live buff is notified of the changes that it causes itself. */
  rpg_note_effect_list_change(world, owner);
  rpg_take_interest(owner, RPG_CHANNEL_SETTLE, rpg_inputs_of(type->when));
}

void rpg_effect_link_modifiers(rpg_world *world, rpg_effect *effect) {
  void *items = (char *)watchers_of(effect) + pointers_size(effect->type);
  rpg_modifiers_link(world, effect->owner, effect->type->modifiers, &effect->object,
                     &effect->modifiers, items);
}

void rpg_effect_plug_in(rpg_world *world, rpg_effect *effect) {
  rpg_entity *owner = effect->owner;
  const rpg_effect_type *type = effect->type;
  rpg_effect_link_modifiers(world, effect);
  for (uint32_t i = 0; i < type->watch_count; i++) {
    rpg_hook *watch = &type->watches[i];
    watchers_of(effect)[i] =
        rpg_watcher_add(world, owner, watch->watched, watch->callback, effect, &watch->site);
  }
  for (uint32_t i = 0; i < type->rule_count; i++) {
    rpg_rule *rule = &type->rules[i];
    rpg_effect_rule_instances(effect)[i] =
        rule->on ? NULL : rpg_rule_instance_create(world, rule, owner, effect);
  }
  if (type->aura != NULL)
    rpg_aura_attach(world, effect);
  if (type->cast_phase != NULL)
    rpg_cast_listen(world, effect);
  rpg_timing_schedule(world, effect);
}

rpg_handover rpg_effect_attach(rpg_world *world, rpg_effect *effect) {
  assert(effect->object.live);
  rpg_entity *owner = effect->owner;
  rpg_list_append(&owner->effects, &effect->in_owner);
  owner->effect_count++;
  if (owner->indexes_effects)
    rpg_tag_index_add(world, effect);
  rpg_effect *acting = rpg_effect_acting_for(effect);
  rpg_effect_join_keyed_lists(world, effect);
  effect->condition_holds = rpg_effect_evaluate(world, effect, effect->type->when, RPG_ONE) != 0;
  const rpg_handover handover = rpg_effect_hand_over(world, effect, acting);
  effect->reported_active = effect->active;
  rpg_effect_plug_in(world, effect);
  return handover;
}

static void run_start(rpg_world *world, void *object, void *unused) {
  (void)unused;
  rpg_effect *effect = object;
  if (!effect->started) {
    effect->started = true;
    rpg_call_start_or_finish_hook(world, effect, RPG_HOOK_START);
  }
}

void rpg_effect_start(rpg_world *world, rpg_effect *effect) {
  if (effect->type->own_hooks[RPG_HOOK_START] == NULL)
    effect->started = true;
  else
    rpg_run_or_defer_callback(world, run_start, effect);
}

/* ---- Changing ---- */

void rpg_effect_update(rpg_world *world, rpg_effect *effect, const rpg_effect *draft) {
  if (draft->source != effect->source) {
    const uint32_t link = link_to(effect, RPG_LIST_DEPENDANTS);
    const bool follows_source = link < effect->type->link_count;
    if (follows_source)
      leave_keyed_list(effect, link);
    rpg_release(world, effect->source);
    effect->source = rpg_retain(draft->source);
    if (follows_source)
      join_keyed_list(world, effect, link);
  }
  const size_t size = rpg_number_count(effect->type) * sizeof(rpg_number);
  const bool differs = effect->stacks != draft->stacks ||
                       (size > 0 && memcmp(effect->numbers, draft->numbers, size) != 0);
  copy_numbers(effect, draft);
  if (differs)
    rpg_effect_note_change(world, effect);
}

void rpg_effect_note_change(rpg_world *world, const rpg_effect *effect) {
  if (effect->owner->has_totals)
    rpg_modifiers_reread(world, effect->owner, &effect->modifiers);
  rpg_note_effects_change(world, effect->owner);
}

void rpg_effect_set_strength(rpg_world *world, rpg_effect *effect, rpg_number strength) {
  assert(effect->type->group != NULL);
  if (strength != rpg_extra(effect)->strength) {
    const uint32_t link = link_to(effect, RPG_LIST_GROUP);
    leave_keyed_list(effect, link);
    rpg_extra(effect)->strength = strength;
    join_keyed_list(world, effect, link);
  }
}

/* ---- Removing ---- */

void rpg_effect_leave_keyed_lists(rpg_world *world, rpg_effect *effect) {
  rpg_entity *owner = effect->owner;
  const rpg_effect_type *type = effect->type;
  rpg_keyed_list_leave(owner, rpg_key(RPG_LIST_INSTANCES, type->index, 0), &effect->in_instances);
  if (rpg_is_counted(type))
    rpg_tally_add(world, owner, rpg_key(RPG_TALLY_INSTANCES, type->index, 0), -1);
  for (uint32_t i = 0; i < type->link_count; i++)
    leave_keyed_list(effect, i);
}

void rpg_effect_unplug(rpg_world *world, rpg_effect *effect) {
  rpg_entity *owner = effect->owner;
  const rpg_effect_type *type = effect->type;
  rpg_modifiers_unlink(world, owner, &effect->modifiers);
  rpg_effect_leave_keyed_lists(world, effect);
  for (uint32_t i = 0; i < type->watch_count; i++)
    rpg_watcher_remove(world, &watchers_of(effect)[i]->object);
  for (uint32_t i = 0; i < type->rule_count; i++)
    rpg_rule_instance_dismiss(world, rpg_effect_rule_instances(effect)[i]);
  rpg_auras_note_withdrawal(world, effect);
}

rpg_handover rpg_effect_withdraw(rpg_world *world, rpg_effect *effect, rpg_reason reason) {
  assert(effect->object.live && effect->owner->effect_count > 0);
  rpg_entity *owner = effect->owner;
  const rpg_effect_type *type = effect->type;
  rpg_effect *acting = rpg_effect_acting_for(effect);
  RPG_TRACE(world, owner, "effect", "lost %s '%s': %s", type->definition.noun,
            rpg_effect_name(effect), rpg_reason_name(reason));
  effect->reason = reason & 15U;
  rpg_object_end(world, &effect->object);
  rpg_timing_stop(world, effect);
  rpg_list_remove(&owner->effects, &effect->in_owner);
  owner->effect_count--;
  if (owner->indexes_effects)
    rpg_tag_index_remove(world, effect);
  rpg_effect_unplug(world, effect);
  if (type->cast_phase != NULL)
    rpg_cast_withdraw(effect);
  const rpg_handover handover = rpg_effect_hand_over(world, effect, acting);
  rpg_timing_pass_on_next_firing(world, handover);
  if (type->kind == RPG_EFFECT_TRAIT)
    rpg_trait_end_grants(world, effect);
  rpg_note_effect_list_change(world, owner);
  return handover;
}

static void run_finish(rpg_world *world, void *object, void *unused) {
  run_start(world, object, unused);
  rpg_call_start_or_finish_hook(world, object, RPG_HOOK_FINISH);
}

void rpg_effect_conclude(rpg_world *world, rpg_effect *effect, rpg_entity *dispeller) {
  assert(!effect->object.live);
  const rpg_effect_type *type = effect->type;
  rpg_effect_stop_runs_and_aura(world, effect);
  if (type->own_hooks[RPG_HOOK_FINISH] != NULL || !effect->started)
    rpg_run_or_defer_callback(world, run_finish, effect);
  if (type->cast_phase != NULL)
    rpg_run_or_defer_callback(world, rpg_cast_conclude, effect);
  if (type->kind == RPG_EFFECT_BUFF &&
      rpg_has_built_in_listeners(world, effect->owner, RPG_ON_LOST_BUFF)) {
    rpg_event_instance *instance = rpg_event_instance_of_buff(world, effect, dispeller);
    rpg_raise(world, effect->owner, rpg_built_in_event(world, RPG_ON_LOST_BUFF), instance);
    rpg_event_instance_release(world, instance);
  }
}

bool rpg_effect_finish_by(rpg_world *world, rpg_effect *effect, rpg_reason reason,
                          rpg_entity *dispeller) {
  if (!effect->object.live)
    return false;
  rpg_hold(effect->owner);
  const rpg_handover handover = rpg_effect_withdraw(world, effect, reason);
  rpg_effect_conclude(world, effect, dispeller);
  rpg_handover_run_hooks(world, handover);
  rpg_unhold(world, effect->owner);
  return true;
}

void rpg_effect_remove(rpg_world *world, rpg_object *object) {
  (void)rpg_effect_finish(world, (rpg_effect *)object, RPG_REASON_REMOVED);
}
