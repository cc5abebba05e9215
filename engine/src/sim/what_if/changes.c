/* Making the changes of a what-if, and undoing them. */
#include "core/clock.h"
#include "sim/effects/activity.h"
#include "sim/effects/apply.h"
#include "sim/effects/tag_index.h"
#include "sim/effects/timing.h"
#include "sim/items/gear.h"
#include "sim/stats/resource.h"
#include "sim/what_if/what_if.h"

#include <assert.h>
#include <string.h>

/* As in a real settle: conditions can switch one another on and off for ever. */
enum { MAX_ROUNDS = 64 };

static rpg_supposition *innermost(const rpg_world *world) { return world->what_ifs.innermost; }

/* ---- Effects ---- */

static rpg_list_key instances_key(const rpg_effect *effect) {
  return rpg_key(RPG_LIST_INSTANCES, effect->type->index, 0);
}

static void log_activity(rpg_world *world, rpg_effect *effect) {
  rpg_log_undo(world, (rpg_undo){RPG_UNDO_SWITCH_EFFECT, effect,
                                 .activity = {effect->active, effect->condition_holds}});
}

static void set_active(rpg_world *world, rpg_effect *effect, bool active) {
  if (effect->active != active) {
    effect->active = active;
    rpg_modifiers_switch(world, effect->owner, &effect->modifiers);
    innermost(world)->has_switched_aura |= effect->type->aura != NULL;
  }
}

/* As rpg_effect_hand_over(), which would rearm rules. */
static void hand_over(rpg_world *world, rpg_effect *effect, rpg_effect *before) {
  rpg_effect *const both[] = {before, rpg_effect_acting_for(effect)};
  for (int i = 0; i < 2 && both[0] != both[1]; i++) {
    if (both[i] != NULL) {
      log_activity(world, both[i]);
      set_active(world, both[i], i == 1);
    }
  }
}

static void set_condition(rpg_world *world, rpg_effect *effect, bool holds, rpg_effect *acting) {
  log_activity(world, effect);
  effect->condition_holds = holds;
  hand_over(world, effect, acting);
}

void rpg_suppose_added(rpg_world *world, rpg_effect *effect) {
  rpg_entity *owner = effect->owner;
  rpg_log_undo(world, (rpg_undo){.kind = RPG_UNDO_ADD_EFFECT, .subject = effect});
  rpg_list_append(&owner->effects, &effect->in_owner);
  owner->effect_count++;
  if (owner->indexes_effects)
    rpg_tag_index_add(world, effect);
  rpg_effect *acting = rpg_effect_acting_for(effect);
  rpg_effect_join_keyed_lists(world, effect);
  effect->condition_holds = rpg_effect_evaluate(world, effect, effect->type->when, RPG_ONE) != 0;
  effect->started = true;
  if (effect->type->group != NULL)
    hand_over(world, effect, acting);
  else
    set_active(world, effect, effect->condition_holds);
  rpg_effect_link_modifiers(world, effect);
}

static void remove_added_effect(rpg_world *world, rpg_effect *effect) {
  rpg_entity *owner = effect->owner;
  rpg_list_remove(&owner->effects, &effect->in_owner);
  owner->effect_count--;
  if (owner->indexes_effects)
    rpg_tag_index_remove(world, effect);
  rpg_modifiers_unlink(world, owner, &effect->modifiers);
  rpg_effect_leave_keyed_lists(world, effect);
  rpg_note_effect_list_change(world, owner);
  rpg_timing_stop(world, effect);
  rpg_object_end(world, &effect->object);
}

/* The index by tag takes effects only in order of age, so it is built again when it is needed. */
static void count_in_or_out(rpg_world *world, rpg_effect *effect, int change) {
  rpg_entity *owner = effect->owner;
  if (effect->type->kind <= RPG_EFFECT_TRAIT && effect->type->tags->count > 0)
    rpg_tag_index_drop(world, owner);
  if (rpg_is_counted(effect->type))
    rpg_tally_add(world, owner, rpg_key(RPG_TALLY_INSTANCES, effect->type->index, 0), change);
  owner->effect_count += change;
  effect->object.live = change > 0;
  rpg_note_effect_list_change(world, owner);
}

/* It stays in its other keyed lists, where every walk skips what is not live or not active. */
void rpg_suppose_hidden(rpg_world *world, rpg_effect *effect) {
  rpg_entity *owner = effect->owner;
  rpg_effect *acting = rpg_effect_acting_for(effect);
  rpg_log_undo(world, (rpg_undo){RPG_UNDO_HIDE_EFFECT, effect,
                                 .place = {rpg_list_previous(owner->effects, &effect->in_owner),
                                           rpg_list_previous(rpg_instances_of(owner, effect->type),
                                                             &effect->in_instances)}});
  count_in_or_out(world, effect, -1);
  rpg_list_remove(&owner->effects, &effect->in_owner);
  rpg_keyed_list_leave(owner, instances_key(effect), &effect->in_instances);
  rpg_modifiers_unlink(world, owner, &effect->modifiers);
  set_condition(world, effect, false, acting);
}

static void show_effect(rpg_world *world, rpg_effect *effect, const rpg_undo *undo) {
  rpg_entity *owner = effect->owner;
  count_in_or_out(world, effect, 1);
  rpg_list_insert_after(&owner->effects, undo->place.in_owner, &effect->in_owner);
  rpg_list_insert_after(rpg_keyed_list_open(world, owner, instances_key(effect)),
                        undo->place.in_instances, &effect->in_instances);
  rpg_effect_link_modifiers(world, effect);
}

static void write_instance(rpg_world *world, rpg_effect *effect, const rpg_undo *state) {
  memcpy(effect->numbers, state->instance.numbers,
         rpg_number_count(effect->type) * sizeof *effect->numbers);
  effect->stacks = state->instance.stacks;
  effect->max_stacks = state->instance.max_stacks;
  rpg_effect_note_change(world, effect);
  if (effect->type->has_extra)
    rpg_extra(effect)->shield = state->instance.shield;
  if (effect->type->group != NULL)
    rpg_effect_set_strength(world, effect, state->instance.strength);
}

/* Gives what it has logged. */
static rpg_undo log_instance(rpg_world *world, rpg_effect *effect) {
  const rpg_effect_type *type = effect->type;
  const rpg_effect_extra extra = type->has_extra ? *rpg_extra(effect) : (rpg_effect_extra){0};
  rpg_number *numbers =
      RPG_REGION_NEW(&innermost(world)->region, rpg_number, rpg_number_count(type) + 1);
  memcpy(numbers, effect->numbers, rpg_number_count(type) * sizeof *numbers);
  const rpg_undo was = {
      RPG_UNDO_UPDATE_EFFECT, effect,
      .instance = {numbers, effect->stacks, effect->max_stacks, extra.shield, extra.strength}};
  rpg_log_undo(world, was);
  return was;
}

void rpg_suppose_numbers(rpg_world *world, rpg_effect *effect, const rpg_number *numbers) {
  rpg_undo state = log_instance(world, effect);
  state.instance.numbers = numbers;
  write_instance(world, effect, &state);
}

void rpg_suppose_updated(rpg_world *world, rpg_effect *effect, const rpg_effect *draft) {
  const rpg_effect_type *type = effect->type;
  rpg_effect *acting = rpg_effect_acting_for(effect);
  const rpg_undo was = log_instance(world, effect);
  const rpg_number shield =
      type->kind != RPG_EFFECT_BUFF
          ? was.instance.shield
          : rpg_max(0, rpg_effect_evaluate(world, draft, type->shield.amount, 0));
  write_instance(world, effect,
                 &(rpg_undo){.instance = {draft->numbers, draft->stacks, draft->max_stacks, shield,
                                          was.instance.strength}});
  if (type->group != NULL)
    rpg_effect_set_strength(world, effect, rpg_effect_evaluate(world, effect, type->strength, 0));
  hand_over(world, effect, acting);
}

/* ---- Traits and buffs ---- */

static rpg_status grant(rpg_world *world, rpg_entity *entity, const rpg_change *change) {
  rpg_effect_type *type = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_TRAIT, change->name);
  RPG_TRY(rpg_params_check(world, type, change->params));
  RPG_TRY(rpg_aura_check(world, type));
  rpg_effect *trait = rpg_oldest_instance(entity, type);
  rpg_draft draft;
  rpg_draft_begin(world, &draft, entity, type, trait, NULL, change->params);
  if (trait == NULL) {
    rpg_suppose_added(world, rpg_effect_create(world, &draft.effect));
  } else if (change->params.count > 0) {
    const uint32_t params = type->param_count; /* A grant captures nothing anew. */
    memcpy(draft.numbers + params, trait->numbers + params,
           type->capture_count * sizeof *draft.numbers);
    rpg_suppose_updated(world, trait, &draft.effect);
  }
  return RPG_OK;
}

static rpg_status revoke(rpg_world *world, const rpg_entity *entity, rpg_name name) {
  const rpg_effect_type *type = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_TRAIT, name);
  rpg_effect *trait = rpg_oldest_instance(entity, type);
  if (trait != NULL && !trait->by_each)
    rpg_suppose_hidden(world, trait);
  return RPG_OK;
}

/* As rpg_instance_to_refresh(), whose list by source has the hidden instances too. */
static rpg_effect *instance_to_refresh(const rpg_entity *entity,
                                       const rpg_application *application) {
  const rpg_effect_type *type = application->type;
  if (type->instances != RPG_INSTANCES_PER_SOURCE)
    return rpg_instance_to_refresh(entity, type, application->source);
  RPG_EACH (rpg_effect, instance, rpg_instances_of(entity, type), in_instances)
    if (instance->source == application->source)
      return instance;
  return NULL;
}

static void log_timing(rpg_world *world, rpg_effect *buff) {
  const rpg_period_state period =
      rpg_is_periodic(buff) ? *rpg_period_of(buff) : (rpg_period_state){0};
  rpg_log_undo(world, (rpg_undo){RPG_UNDO_MOVE_EXPIRY, buff, .timing = {buff->expiry, period}});
}

void rpg_suppose_applied(rpg_world *world, rpg_entity *entity, const rpg_application *application) {
  rpg_effect_type *type = application->type;
  rpg_effect *buff = instance_to_refresh(entity, application);
  rpg_draft draft;
  if (rpg_buff_draft(world, entity, application, buff, &draft) != RPG_OK)
    return;
  const rpg_number seconds =
      application->by_aura ? RPG_NONE
                           : rpg_effect_evaluate(world, &draft.effect, type->duration, RPG_NONE);
  if ((seconds != RPG_NONE && seconds <= 0) || (buff != NULL && application->by_aura))
    return;
  const rpg_number ticks = rpg_unrounded_ticks(world, seconds);
  if (buff != NULL) {
    rpg_suppose_updated(world, buff, &draft.effect);
    log_timing(world, buff);
    rpg_refresh_end(world, buff, rpg_whole_ticks(ticks), ticks);
    return;
  }
  buff = rpg_effect_create(world, &draft.effect);
  buff->by_aura = application->by_aura;
  rpg_set_time_left(world, buff, rpg_whole_ticks(ticks), ticks);
  rpg_suppose_added(world, buff);
  while (rpg_tally(entity, rpg_key(RPG_TALLY_INSTANCES, type->index, 0)) >
         (uint64_t)draft.effect.max_stacks)
    rpg_suppose_hidden(world, rpg_oldest_instance(entity, type));
}

static rpg_status apply(rpg_world *world, rpg_entity *entity, const rpg_change *change) {
  rpg_application application = {.source = RPG_LOOK_UP(world, change->source, RPG_OBJECT_ENTITY),
                                 .stacks = change->stacks == 0 ? 1 : change->stacks,
                                 .params = change->params};
  RPG_FIND_NAME(application.type, world, RPG_DEFINITION_BUFF, change->name);
  RPG_TRY(rpg_buff_check(world, application.type,
                         &(rpg_apply_def){.stacks = application.stacks,
                                          .duration = RPG_NONE,
                                          .params = change->params}));
  rpg_suppose_applied(world, entity, &application);
  return RPG_OK;
}

rpg_status rpg_suppose(rpg_world *world, const rpg_change *change) {
  rpg_entity *entity = innermost(world)->entity;
  rpg_loose_modifiers *modifiers = NULL;
  RPG_TRY(rpg_need_choice(world, change->kind, RPG_CHANGE_MODIFY, "the kind of change"));
  RPG_TRY(rpg_admit(world));
  rpg_charge(world, (uint64_t)(change->item.affix_count + 1) * 4 * RPG_CALL_COST);
  switch (change->kind) {
  case RPG_CHANGE_EQUIP:
  case RPG_CHANGE_UNEQUIP:
    return rpg_suppose_equipment(world, change);
  case RPG_CHANGE_GRANT:
    return grant(world, entity, change);
  case RPG_CHANGE_REVOKE:
    return revoke(world, entity, change->name);
  case RPG_CHANGE_APPLY:
    return apply(world, entity, change);
  default:
    RPG_TRY(rpg_loose_modifiers_add(world, entity, change->modifiers, NULL, &modifiers));
    rpg_log_undo(world, (rpg_undo){.kind = RPG_UNDO_ADD_MODIFIERS, .subject = modifiers});
    return RPG_OK;
  }
}

/* ---- Settling ---- */

static bool test_conditions(rpg_world *world, rpg_entity *entity, rpg_mask changed) {
  bool has_turned = false;
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_CONDITIONAL), node) {
    rpg_effect *effect = link->effect;
    const rpg_formula *when = effect->type->when;
    rpg_charge(world, 1);
    if (effect->object.live && (when->mask & changed) != 0 &&
        (rpg_effect_evaluate(world, effect, when, 0) != 0) != effect->condition_holds) {
      set_condition(world, effect, !effect->condition_holds, rpg_effect_acting_for(effect));
      has_turned = true;
    }
  }
  return has_turned;
}

static bool was_written(const rpg_world *world, const rpg_value *resource, uint32_t first_undo) {
  for (uint32_t i = first_undo; i < world->what_ifs.undo_log.count; i++)
    if (world->what_ifs.undo_log.items[i].subject == resource)
      return true;
  return false;
}

rpg_number rpg_supposed_resource(const rpg_entity *entity, const rpg_value *resource,
                                 const rpg_cell *cell, rpg_number maximum) {
  return rpg_min(rpg_is_life_of_corpse(entity, resource)
                     ? cell->value
                     : rpg_resource_following(resource, cell, maximum),
                 maximum);
}

/* As in a real settle, `on_max_change` applies to the first move since `first_undo`. */
static void follow_maximums(rpg_world *world, rpg_entity *entity, rpg_mask changed,
                            uint32_t first_undo) {
  rpg_charge_walk(world, world->definitions.resources.count);
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_value *resource = world->definitions.resources.items[i];
    if ((rpg_inputs_of(resource->max) & changed) == 0 || !rpg_has_resource(entity, resource))
      continue;
    const rpg_number maximum = rpg_maximum(world, entity, resource);
    rpg_cell *cell = rpg_current_cell(world, entity, resource);
    if (maximum == cell->maximum)
      continue;
    const rpg_number value = was_written(world, resource, first_undo)
                                 ? rpg_min(cell->value, maximum)
                                 : rpg_supposed_resource(entity, resource, cell, maximum);
    const bool has_moved = value != cell->value;
    rpg_log_undo(world, (rpg_undo){RPG_UNDO_WRITE_RESOURCE, resource, .cell = *cell});
    cell->value = value;
    cell->maximum = maximum;
    cell->motions = (rpg_list){NULL}; /* Its regeneration must not see this value. */
    rpg_cell_clear(cell, RPG_CELL_STALE);
    if (has_moved)
      rpg_note_change(world, entity, resource);
  }
}

static void restore_resource(rpg_world *world, rpg_entity *entity, rpg_value *resource,
                             rpg_cell was) {
  rpg_cell *cell = rpg_cell_of(entity, resource);
  const bool has_moved = was.value != cell->value;
  *cell = was;
  if (has_moved)
    rpg_note_change(world, entity, resource);
}

void rpg_settle_supposed(rpg_world *world) {
  const rpg_supposition *self = innermost(world);
  rpg_mask *pending = &self->entity->changed[RPG_CHANNEL_SETTLE];
  const uint32_t first_undo = world->what_ifs.undo_log.count;
  for (int round = 0; (*pending != 0 || self->has_switched_aura) && round < MAX_ROUNDS; round++) {
    const rpg_mask changed = *pending;
    *pending = 0;
    if (test_conditions(world, self->entity, changed)) {
      *pending |= changed;
    } else {
      follow_maximums(world, self->entity, changed, first_undo);
      rpg_follow_own_auras(world, changed);
    }
  }
}

/* ---- Undoing ---- */

static void undo_step(rpg_world *world, rpg_entity *entity, const rpg_undo *undo) {
  rpg_effect *effect = undo->subject;
  rpg_gear *gear = undo->subject;
  switch (undo->kind) {
  case RPG_UNDO_ADD_EFFECT:
    remove_added_effect(world, effect);
    break;
  case RPG_UNDO_HIDE_EFFECT:
    show_effect(world, effect, undo);
    break;
  case RPG_UNDO_SWITCH_EFFECT:
    effect->condition_holds = undo->activity.condition_holds;
    set_active(world, effect, undo->activity.active);
    break;
  case RPG_UNDO_UPDATE_EFFECT:
    write_instance(world, effect, undo);
    break;
  case RPG_UNDO_ADD_GEAR:
    if (undo->borrows_attachment)
      rpg_slot_at(&world->objects, gear->object.slot)->attachment = 0;
    rpg_gear_leave_slot(world, gear);
    break;
  case RPG_UNDO_HIDE_GEAR:
    rpg_list_insert_after(rpg_keyed_list_open(world, entity, rpg_key(RPG_LIST_GEAR, 0, 0)),
                          undo->place.in_owner, &gear->in_owner);
    break;
  case RPG_UNDO_ADD_MODIFIERS:
    assert(entity->holds > 0); /* so that it does not settle */
    rpg_loose_modifiers_remove(world, undo->subject);
    break;
  case RPG_UNDO_WRITE_RESOURCE:
    restore_resource(world, entity, undo->subject, undo->cell);
    break;
  case RPG_UNDO_MOVE_EXPIRY:
    effect->expiry = undo->timing.expiry;
    if (rpg_is_periodic(effect))
      *rpg_period_of(effect) = undo->timing.period;
    break;
  }
}

void rpg_undo_supposed(rpg_world *world) {
  const rpg_supposition *self = innermost(world);
  rpg_what_ifs *what_ifs = &world->what_ifs;
  while (what_ifs->undo_log.count > self->first_undo)
    undo_step(world, self->entity, &what_ifs->undo_log.items[--what_ifs->undo_log.count]);
}
