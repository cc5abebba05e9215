/* The integrity check.
 * It finds every object from the world's roots, counting the references to each on the way, and
 * then asks of each what must be true between calls. */
#include "core/backlog.h"
#include "sim/abilities/cast.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/activity.h"
#include "sim/effects/tag_index.h"
#include "sim/effects/timing.h"
#include "sim/effects/trait.h"
#include "sim/entities/grid.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/items/gear.h"
#include "sim/rules/display.h"
#include "sim/rules/run.h"
#include "sim/stats/cell.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/running_totals.h"
#include "sim/stats/summed.h"
#include "world/census.h"

#include <string.h>

typedef struct checking {
  rpg_world *world;
  const char *fault; /* the first */
  const rpg_entity *entity, *faulty_entity;
  rpg_census objects, events; /* with the references that have been found to each */
  size_t timers, waiting_runs, held_triggers, lingering_aura_targets, auras;
} checking;

static inline void expect(checking *checker, bool holds, const char *invariant) {
  if (!holds && checker->fault == NULL) {
    checker->fault = invariant;
    checker->faulty_entity = checker->entity;
  }
}

/* The list's length, having checked that its links agree in both directions. */
static size_t check_list(checking *checker, rpg_list list) {
  size_t length = 0;
  const rpg_node *last = NULL;
  for (const rpg_node *node = list.first; node != NULL; node = rpg_node_next(node)) {
    if (rpg_list_previous(list, node) != last || (last != NULL && node == list.first)) {
      expect(checker, false, "a list's links agree in both directions");
      return length;
    }
    last = node;
    length++;
  }
  expect(checker, rpg_list_last(list) == last, "a list knows its last node");
  return length;
}

static void discover(checking *checker, rpg_object *object) {
  (void)rpg_census_add(&checker->objects, object, 0);
}

/* Counts a reference that has been found. This and the next ignore null. */
static void check_reference(checking *checker, void *object) {
  if (object != NULL)
    (void)rpg_census_add(&checker->objects, object, 1);
}

static void check_event_instance(checking *checker, rpg_event_instance *instance) {
  if (instance == NULL || !rpg_census_add(&checker->events, instance, 1))
    return;
  expect(checker, !instance->event.open, "no event is open between calls");
  check_reference(checker, instance->source);
  check_reference(checker, instance->target);
  check_reference(checker, instance->dispeller);
  check_reference(checker, instance->thing);
  for (size_t i = 0; i < instance->event.fields.count; i++)
    check_reference(checker, rpg_event_instance_entities(instance)[i]);
}

/* ---- Values ---- */

/* `stat` is null for the cell of a tag. */
static void check_modifiers(checking *checker, const rpg_entity *entity, rpg_list modifiers,
                            const rpg_value *stat) {
  (void)check_list(checker, modifiers);
  RPG_EACH (rpg_modifier, modifier, modifiers, node) {
    const rpg_effect *effect = rpg_modifier_effect(modifier);
    expect(checker, modifier->spec->stat == stat, "a modifier is linked to its own stat");
    expect(checker,
           rpg_modifier_holder(modifier)->live && (effect == NULL || effect->owner == entity),
           "no modifier outlives what brought it");
  }
}

/* Compares the stat's cached reads with tags with a fresh evaluation. */
static void check_variants(checking *checker, rpg_entity *entity, rpg_value *stat,
                           rpg_list modifiers) {
  RPG_EACH (rpg_modifier, modifier, modifiers, node) {
    if (modifier->spec->filter != NULL) {
      rpg_evaluation evaluation = {.situation.tags = modifier->spec->filter->only,
                                   .base = RPG_NONE};
      const rpg_number cached = rpg_read_in(checker->world, entity, stat, evaluation.situation);
      rpg_evaluate_stat(checker->world, entity, stat, &evaluation);
      expect(checker, evaluation.value == cached,
             "a cached read with tags is what it would compute to");
    }
  }
}

static void check_resource(checking *checker, rpg_entity *entity, rpg_value *resource) {
  const rpg_cell cell = *rpg_cell_of(entity, resource);
  const unsigned transient = RPG_CELL_UNFILLED | RPG_CELL_FOLLOWED | RPG_CELL_CLAMPED;
  expect(checker, cell.value >= 0, "a resource is not below 0");
  if ((cell.flags & RPG_CELL_PRESENT) == 0) {
    expect(checker, cell.value == 0, "a resource that an entity lacks is 0");
  } else if (rpg_is_valid(entity)) {
    expect(checker, (cell.flags & transient) == 0, "a resource has settled");
    expect(checker, cell.maximum == rpg_maximum(checker->world, entity, resource),
           "a resource has followed its maximum");
    expect(checker, cell.value <= cell.maximum || (cell.flags & RPG_CELL_OVERFULL) != 0,
           "a resource is within its maximum");
    expect(checker, !resource->is_life || entity->alive || cell.value == 0,
           "the dead have no life");
  }
}

static void check_values(checking *checker, rpg_entity *entity) {
  rpg_world *world = checker->world;
  const rpg_cell_index cell_index = rpg_cell_index_for(world, entity);
  expect(checker, memcmp(&cell_index, rpg_cell_index_of(world, entity), sizeof cell_index) == 0,
         "its cell index says where its cells are");
  rpg_motions_catch_up(world, entity);
  for (unsigned i = 0; i < entity->cell_count; i++) {
    expect(checker, i == 0 || entity->cells[i - 1].key < entity->cells[i].key,
           "cells are in order");
    check_modifiers(checker, entity, rpg_cell_modifiers(world, &entity->cells[i]),
                    rpg_cell_value(world, &entity->cells[i]));
  }
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TAG_CELLS)
    check_modifiers(checker, entity, ((const rpg_cell *)entry->pointer)->modifiers, NULL);
  expect(checker, rpg_modifiers_count_backward(world, entity) == entity->backward_modifiers,
         "backward modifiers are counted");
  /* Drop the partial results, so that cached stats are compared with a full recomputation. */
  rpg_totals_drop(world, entity);
  rpg_summed_forget_sums(entity);
  /* Reading adds cells, and sheds them when memory is short, so each is checked by a copy. */
  for (unsigned i = 0; i < entity->cell_count && checker->fault == NULL; i++) {
    const rpg_cell cell = entity->cells[i];
    rpg_value *value = rpg_cell_value(world, &cell);
    if (value->kind == RPG_VALUE_RESOURCE) {
      check_resource(checker, entity, value);
    } else if (rpg_is_derived(value) && cell.key == value->key &&
               (cell.flags & RPG_CELL_STALE) == 0) {
      rpg_evaluation evaluation = rpg_plain_evaluation();
      rpg_evaluate_stat(world, entity, value, &evaluation);
      expect(checker, evaluation.value == cell.value, "a cached stat is what it would compute to");
      check_variants(checker, entity, value, cell.modifiers);
    } else if (value->cooldown != NULL && rpg_is_valid(entity)) {
      expect(checker, rpg_cooldown_is_consistent(world, entity, value->cooldown),
             "a spent charge is on its way back, and no other");
    }
  }
}

/* ---- Keyed lists ---- */

static void check_member(checking *checker, const rpg_entity *entity, rpg_list_key key,
                         const rpg_node *node) {
  const rpg_list_kind kind = rpg_kind_of_key(key);
  if (kind == RPG_LIST_INSTANCES) {
    const rpg_effect *effect = RPG_CONTAINER(rpg_effect, in_instances, node);
    expect(checker,
           effect->object.live && effect->owner == entity &&
               key == rpg_key(kind, effect->type->index, 0),
           "an instance is listed under its type");
  } else if (kind <= RPG_LIST_DEPENDANTS) {
    const rpg_effect *effect = RPG_CONTAINER(rpg_link, node, node)->effect;
    expect(checker, effect->object.live, "no hook or link outlives its effect");
    expect(checker,
           entity == (kind == RPG_LIST_DEPENDANTS ? rpg_effect_origin(effect) : effect->owner),
           "a link is on the right entity");
  } else if (kind == RPG_LIST_AURA_TARGETS) {
    const rpg_aura_target *target = RPG_CONTAINER(rpg_aura_target, in_entity, node);
    expect(checker, target->entity == entity && target->aura->effect->object.live,
           "no aura target outlives its aura");
  } else if (kind == RPG_LIST_RUNS) {
    rpg_run *run = RPG_CONTAINER(rpg_run, in_subject, node);
    expect(checker, run->object.live && run->trigger_context.subject == entity,
           "a listed run is live");
    check_reference(checker, run);
  } else if (kind == RPG_LIST_SENSING_RUNS || kind == RPG_LIST_AWAITED) {
    const rpg_run *run = RPG_CONTAINER(rpg_run, in_wait, node);
    expect(checker, run->object.live && run->phase == RPG_RUN_WAITING, "a listed wait goes on");
  } else if (kind == RPG_LIST_CASTS_AT) {
    const rpg_cast *cast = RPG_CONTAINER(rpg_cast, in_target, node);
    expect(checker, cast->buff->object.live && rpg_is_valid(entity), "no cast outlives its target");
  } else {
    rpg_object *object = rpg_container(node, sizeof(rpg_object));
    const bool may_remain = kind == RPG_LIST_MODIFIERS && entity->readable;
    expect(checker, object->live && (rpg_is_valid(entity) || may_remain),
           "what belongs to an entity ends with it");
    check_reference(checker, object);
  }
}

static void check_keyed_lists(checking *checker, const rpg_entity *entity) {
  size_t instances = 0;
  for (uint32_t i = 0; i < entity->keyed_lists.capacity; i++) {
    const rpg_map_entry *entry = &entity->keyed_lists.entries[i];
    const rpg_list_kind kind = rpg_kind_of_key(entry->key);
    expect(checker, kind != RPG_TALLY_CLEARED, "no clear is in progress");
    if (entry->key == 0 || kind >= RPG_TALLY_INSTANCES)
      continue;
    const size_t length = check_list(checker, entry->list);
    instances += kind == RPG_LIST_INSTANCES ? length : 0;
    expect(checker, length > 0 && rpg_keyed_list_at(entity, entry->key).first == entry->list.first,
           "a keyed list has members, and can be found");
    for (const rpg_node *node = entry->list.first; node != NULL && checker->fault == NULL;
         node = rpg_node_next(node))
      check_member(checker, entity, entry->key, node);
  }
  expect(checker, instances == entity->effect_count, "every effect is listed under its type");
}

static void check_entity(checking *checker, rpg_entity *entity) {
  checker->entity = entity;
  expect(checker,
         entity->holds == 0 && entity->changed[RPG_CHANNEL_SETTLE] == 0 && !entity->dying &&
             !entity->spawning,
         "an entity has settled");
  expect(checker, rpg_is_valid(entity) || (!entity->alive && entity->effect_count == 0),
         "a despawned entity is not alive, and has no effects");
  expect(checker, check_list(checker, entity->effects) == entity->effect_count,
         "effects are counted");
  uint64_t serial = 0;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    expect(checker, effect->object.live && effect->owner == entity && effect->serial > serial,
           "the pool holds live effects, oldest first");
    serial = effect->serial;
    check_reference(checker, effect);
  }
  check_keyed_lists(checker, entity);
  check_values(checker, entity);
}

/* ---- Effects ---- */

static void check_buff(checking *checker, const rpg_effect *buff) {
  const rpg_effect_type *type = buff->type;
  expect(checker, buff->stacks >= 1 && buff->stacks <= buff->max_stacks, "stacks are in range");
  expect(checker, buff->owner->alive || type->keep_on_death, "no buff survives a death");
  expect(checker,
         type->instances != RPG_INSTANCES_ONE || rpg_oldest_instance(buff->owner, type) == buff,
         "a buff with one instance has no second");
  expect(checker,
         !buff->by_aura ||
             rpg_keyed_list_at(buff->owner, rpg_key(RPG_LIST_AURA_TARGETS, type->index, 0)).first !=
                 NULL,
         "no buff outlives the auras that grant it");
}

static void check_extra(checking *checker, const rpg_effect *effect) {
  const rpg_effect_extra *extra = rpg_extra(effect);
  const bool live = effect->object.live;
  check_reference(checker, extra->gear);
  check_event_instance(checker, extra->cast == NULL ? NULL : extra->cast->aim.holder);
  check_reference(checker, extra->cast == NULL ? NULL : extra->cast->aim.entity);
  expect(checker, !live || extra->gear == NULL || extra->gear->object.live,
         "no effect outlives its item");
  const size_t grants = check_list(checker, extra->grants);
  expect(checker,
         effect->type->kind != RPG_EFFECT_TRAIT ||
             live == (grants > 0 || (live && effect->by_each)),
         "a trait lasts exactly while something gives it");
  RPG_EACH (rpg_trait_grant, grant, extra->grants, in_trait)
    check_reference(checker, grant);
  checker->auras += live && effect->type->aura != NULL;
  expect(checker, check_list(checker, extra->aura.aura_targets) == 0 || (live && effect->active),
         "only an active aura has targets");
  RPG_EACH (rpg_aura_target, target, extra->aura.aura_targets, in_aura) {
    checker->lingering_aura_targets += target->until != 0;
    check_reference(checker, target->entity);
  }
}

static void check_effect(checking *checker, const rpg_effect *effect) {
  const bool live = effect->object.live;
  checker->entity = effect->owner;
  check_reference(checker, effect->owner);
  check_reference(checker, effect->source);
  expect(checker, effect->started || checker->world->post_load.pending,
         "every effect has been started");
  const bool has_clock = effect->expiry != RPG_NEVER || rpg_is_periodic(effect);
  expect(checker, effect->clock_stopped == (effect->paused || !live), "a clock stops for a reason");
  expect(checker,
         rpg_timer_is_set(&effect->timer) ? has_clock && !effect->clock_stopped
                                          : effect->clock_stopped || effect->expiry == RPG_NEVER,
         "an effect that will expire has a timer");
  const int64_t due =
      rpg_max(rpg_min(effect->expiry, rpg_next_firing(effect)), checker->world->now + 1);
  expect(checker, !rpg_timer_is_set(&effect->timer) || rpg_timer_due(&effect->timer) <= due,
         "no timer is late");
  checker->timers += rpg_timer_is_set(&effect->timer);
  if (effect->type->has_extra)
    check_extra(checker, effect);
  if (!live) {
    expect(checker, effect->modifiers.count == 0 && !effect->active, "what has finished is off");
    return;
  }
  expect(checker, effect->active == (rpg_effect_acting_for((rpg_effect *)effect) == effect),
         "an effect acts exactly when its `when` holds and it leads its group");
  expect(checker,
         effect->reported_active == effect->active ||
             effect->type->own_hooks[effect->active ? RPG_HOOK_ACTIVATE : RPG_HOOK_DEACTIVATE],
         "an effect knows whether it acts, unless the hook that tells it was skipped");
  expect(checker, !effect->unsettled || effect->type->when != NULL,
         "only an effect with a `when` can be unsettled");
  if (effect->type->kind == RPG_EFFECT_BUFF)
    check_buff(checker, effect);
}

/* ---- Runs ---- */

static void check_run(checking *checker, const rpg_run *run) {
  const rpg_trigger_context *context = &run->trigger_context;
  const bool live = run->object.live;
  checker->entity = context->subject;
  check_reference(checker, context->subject);
  check_reference(checker, context->effect);
  check_event_instance(checker, context->instance);
  check_reference(checker, run->rule_instance);
  check_reference(checker, run->extra == NULL ? NULL : run->extra->awaited_entity);
  for (uint32_t i = 0; i < rpg_owned_count(run); i++)
    check_reference(checker, run->extra->owned.items[i]);
  expect(checker, live == (run->phase != RPG_RUN_RUNNING), "a run waits, is held or has ended");
  expect(checker, live || rpg_owned_count(run) == 0, "a run that has ended owns nothing");
  expect(checker, !live || context->effect == NULL || context->effect->active,
         "no run outlives its effect");
  checker->timers += rpg_timer_is_set(&run->timer);
  checker->waiting_runs += run->phase == RPG_RUN_WAITING;
  checker->held_triggers += run->phase == RPG_RUN_HELD;
}

/* ---- The roots ---- */

static void check_entity_list(checking *checker) {
  const rpg_entities *entities = &checker->world->entities;
  expect(checker, check_list(checker, entities->all) == entities->count,
         "every entity can be found by its number");
  check_reference(checker, entities->world);
  uint64_t number = 0;
  uint32_t scripted = 0;
  RPG_EACH (rpg_entity, entity, entities->all, in_world) {
    expect(checker, rpg_is_valid(entity) && entity->number > number,
           "the world lists valid entities, oldest first");
    expect(checker, rpg_entity_numbered(checker->world, entity->number) == entity,
           "an entity's number leads to it");
    expect(checker, !entity->is_elsewhere, "a valid entity is in no other world");
    number = entity->number;
    scripted += !entity->host_owned;
    check_reference(checker, entity);
  }
  expect(checker, number <= entities->last_number, "entity numbers are not reused");
  expect(checker, scripted == entities->scripted_count, "scripts' entities are counted");
  for (uint32_t i = 0; i < entities->departed.count; i++) {
    rpg_entity *recalled = entities->departed.items[i];
    expect(checker, !recalled->readable, "the departed are forgotten with their tick");
    check_reference(checker, recalled);
  }
}

static void check_indexes(checking *checker) {
  const rpg_grid *grid = &checker->world->grid;
  size_t members = 0;
  for (uint32_t i = 0; i < grid->cells.capacity; i++) {
    members += check_list(checker, grid->cells.entries[i].list);
    RPG_EACH (rpg_entity, entity, grid->cells.entries[i].list, in_cell) {
      expect(checker, rpg_grid_key(grid, entity->position) == grid->cells.entries[i].key,
             "an entity is in the grid cell of its position");
    }
  }
  expect(checker, members == (grid->shift == 0 ? 0 : checker->world->entities.count),
         "the grid holds every entity");
  expect(checker, rpg_entity_index_is_sound(checker->world),
         "the indexes by name and by tag list every entity, or none");
  RPG_EACH (rpg_entity, entity, checker->world->entities.all, in_world) {
    expect(checker, rpg_tag_index_is_sound(checker->world, entity),
           "the index by tag lists all of an entity's effects, or none");
  }
}

static void check_relations(checking *checker) {
  const rpg_team_pair *pairs = checker->world->relations.items;
  for (uint32_t i = 0; i < checker->world->relations.count; i++) {
    const rpg_team_pair pair = pairs[i];
    expect(checker,
           pair.low < pair.high &&
               (i == 0 || pairs[i - 1].low < pair.low ||
                (pairs[i - 1].low == pair.low && pairs[i - 1].high < pair.high)),
           "pairs of teams are listed once each, in order");
    expect(checker, pair.relation == RPG_RELATION_ALLIES || pair.relation == RPG_RELATION_NEUTRAL,
           "a listed relation is not the default");
  }
}

static void check_wheel(checking *checker, const rpg_wheel *wheel) {
  size_t count = 0;
  for (size_t slot = 0; wheel->slots != NULL && slot < RPG_WHEEL_ALL_SLOTS; slot++) {
    count += check_list(checker, wheel->slots[slot]);
    RPG_EACH (rpg_timer, timer, wheel->slots[slot], node) {
      expect(checker,
             rpg_timer_slot(timer) == slot + 1U && rpg_timer_due(timer) > checker->world->now,
             "a timer is in its slot, and not overdue");
    }
  }
  expect(checker, count == wheel->count, "a wheel counts its timers");
  checker->timers -= count;
}

static void reference_entities(checking *checker, const rpg_entity_array *entities) {
  for (uint32_t i = 0; i < entities->count; i++)
    check_reference(checker, entities->items[i]);
}

static void reference_items(checking *checker, const rpg_sort_buffer *buffer) {
  for (uint32_t i = 0; i < buffer->count; i++)
    check_reference(checker, buffer->items[i].item);
}

static void check_backlog(checking *checker) {
  const rpg_world *world = checker->world;
  expect(checker, world->queue.room == UINT32_MAX, "the queue is throttled only in a tick");
  for (unsigned kind = 0; kind < RPG_BACKLOGS; kind++) {
    for (uint32_t i = 0; i < world->backlog[kind].capacity; i++) {
      const rpg_map_entry *entry = &world->backlog[kind].entries[i];
      if (entry->key != 0) {
        const rpg_object *object = rpg_offset_target(world->objects.origin, (rpg_offset)entry->key);
        expect(checker,
               object->kind == (kind == RPG_BACKLOG_AURAS ? RPG_OBJECT_EFFECT : kind) &&
                   (object->references > 0 || object->buried) &&
                   entry->count <= (uint64_t)world->now,
               "the backlog holds objects that exist, and ticks that have been");
      }
    }
  }
}

static void check_pending_work(checking *checker) {
  rpg_world *world = checker->world;
  const rpg_calls *calls = &world->calls;
  expect(checker, calls->nesting == 0 && calls->consequences == 0 && calls->deferred.count == 0,
         "nothing is deferred between calls");
  expect(checker, world->due.count == 0 && world->evaluator.terms.count == 0,
         "working memory is empty between calls");
  expect(checker, world->changes[RPG_CHANNEL_SETTLE].count == 0, "every change has settled");
  for (int channel = 0; channel < RPG_CHANNELS; channel++)
    reference_entities(checker, &world->changes[channel]);
  reference_entities(checker, &world->change_log.pending);
  expect(checker, world->motions.late.count == 0, "no motion is left over from a pass");
  reference_items(checker, &world->motions.stepping);
  reference_items(checker, &world->rule_instances_to_test);
  reference_items(checker, &world->waits_to_test);
  for (uint32_t i = 0; i < world->queue.entries.count; i++) {
    const rpg_queue_entry *entry = &world->queue.entries.items[i];
    check_reference(checker, entry->subject);
    if (entry->kind == RPG_ENTRY_DEPARTURE)
      check_reference(checker, entry->subject); /* the one that keeps its values */
    check_reference(checker, entry->effect);
    check_event_instance(checker, entry->instance);
  }
  /* A despawned entity may be kept by nothing but a run of its own. */
  for (uint32_t i = 0; i < rpg_slots_end(&world->objects); i++)
    if (rpg_object_in_slot(&world->objects, i) != NULL)
      discover(checker, rpg_object_in_slot(&world->objects, i));
  for (uint32_t i = 0; i < world->objects.graveyard.count; i++)
    discover(checker, world->objects.graveyard.items[i]);
  check_backlog(checker);
}

/* ---- The objects ---- */

static void check_motion(checking *checker, const rpg_motion *motion) {
  if (!motion->object.live)
    return;
  const bool is_extrapolated = motion->state == RPG_MOTION_EXTRAPOLATED;
  const rpg_cell *cell = rpg_cell_of(motion->entity, motion->value);
  expect(checker, rpg_motion_on(motion->entity, motion->value, motion->kind) == motion,
         "a motion is found through its value's cell");
  expect(checker, !motion->follows || motion->kind == RPG_MOTION_BY_RATE,
         "only a chase by rate follows its target");
  expect(checker,
         rpg_timer_is_set(&motion->timer) == is_extrapolated &&
             motion->listed == (motion->state == RPG_MOTION_STEPPING),
         "a motion that is awake has a timer or a place in the next pass");
  expect(checker,
         !is_extrapolated || ((cell->flags & RPG_CELL_STALE) != 0 &&
                              rpg_list_last(cell->motions) == cell->motions.first),
         "an extrapolated motion is alone on a stale cell");
  expect(checker,
         (motion->steps_owed > 0) == rpg_is_put_off(checker->world, RPG_OBJECT_MOTION, motion) &&
             (motion->steps_owed == 0 || motion->listed),
         "a motion that owes steps is in the backlog, and in the next pass");
}

static void check_object(checking *checker, rpg_object *object) {
  const rpg_delay *delay = (const rpg_delay *)object;
  switch (object->kind) {
  case RPG_OBJECT_ENTITY:
    check_entity(checker, (rpg_entity *)object);
    break;
  case RPG_OBJECT_EFFECT:
    check_effect(checker, (const rpg_effect *)object);
    break;
  case RPG_OBJECT_RUN:
    check_run(checker, (const rpg_run *)object);
    break;
  case RPG_OBJECT_DELAY:
    expect(checker, rpg_timer_is_set(&delay->timer) == object->live, "a live timer is set");
    checker->timers += object->live;
    check_event_instance(checker, delay->instance);
    break;
  case RPG_OBJECT_MOTION:
    check_motion(checker, (const rpg_motion *)object);
    break;
  case RPG_OBJECT_DISPLAY:
    check_reference(checker, ((rpg_display *)object)->entity);
    break;
  default:
    break;
  }
}

static void check_counts(checking *checker) {
  const rpg_world *world = checker->world;
  const rpg_objects *objects = &world->objects;
  uint32_t live[RPG_OBJECT_KINDS] = {0};
  uint32_t published = 0;
  for (uint32_t i = 0; i < checker->objects.count; i++) {
    const rpg_object *object = checker->objects.items[i].address;
    const uint64_t found = checker->objects.items[i].references;
    expect(checker, found == object->references, "an object counts the references to it");
    expect(checker, found > 0 || object->buried, "an object without references is buried");
    expect(checker, object->slot == 0 || rpg_object_in_slot(objects, object->slot) == object,
           "an id leads to its object");
    checker->timers +=
        object->kind == RPG_OBJECT_MOTION && rpg_timer_is_set(&((const rpg_motion *)object)->timer);
    live[object->kind] += object->live;
    published += object->slot != 0;
  }
  for (uint32_t i = 0; i < checker->events.count; i++) {
    const rpg_event_instance *instance = checker->events.items[i].address;
    expect(checker, checker->events.items[i].references == instance->references,
           "an event counts the references to it");
  }
  const uint32_t rows =
      objects->ids[RPG_OTHER_IDS].rows.count + objects->ids[RPG_ENTITY_IDS].rows.count;
  for (unsigned table = 0; table < RPG_ID_TABLES; table++)
    for (uint32_t slot = objects->ids[table].first_free; slot != 0 && published < rows;
         slot = rpg_slot_at(objects, slot)->attachment)
      published++;
  expect(checker, published + 1 == rows, "an id is in use or free");
  expect(checker, checker->objects.count == objects->allocated_count, "no object is lost");
  for (size_t kind = 0; kind < RPG_OBJECT_KINDS; kind++)
    expect(checker, live[kind] == objects->live_counts[kind], "live objects are counted");
  expect(checker, checker->timers == 0, "every timer that is set belongs to something");
  expect(checker,
         checker->waiting_runs == world->waiting_runs &&
             checker->held_triggers == world->held_triggers,
         "waiting runs and held triggers are counted");
  expect(checker, checker->lingering_aura_targets == world->auras.lingering,
         "lingering is counted");
  expect(checker, check_list(checker, world->auras.all) == checker->auras,
         "the world lists every aura");
  expect(checker, check_list(checker, world->displays) == live[RPG_OBJECT_DISPLAY],
         "the world lists every display");
}

rpg_status rpg_world_check(rpg_world *world) {
  RPG_TRY(rpg_need_rest(world, "check the world"));
  checking checker = {.world = world, .fault = rpg_heap_check(world->heap)};
  checker.objects.allocator = checker.events.allocator = rpg_allocator_of(world);
  check_entity_list(&checker);
  check_indexes(&checker);
  check_relations(&checker);
  check_wheel(&checker, &world->effect_timers);
  check_wheel(&checker, &world->delay_timers);
  check_wheel(&checker, &world->wait_timers);
  for (uint32_t checked = 0, round = 0; round < 2; round++) {
    for (; checked < checker.objects.count && checker.fault == NULL; checked++) {
      check_object(&checker, checker.objects.items[checked].address);
      checker.entity = NULL;
    }
    if (round == 0)
      check_pending_work(&checker);
  }
  /* Checking a stat can list a new reader of the world or wake a motion, so these come last. */
  reference_entities(&checker, &world->world_readers);
  check_wheel(&checker, &world->motions.timers);
  if (checker.fault == NULL)
    check_counts(&checker);
  rpg_census_free(&checker.objects);
  rpg_census_free(&checker.events);
  if (checker.objects.failed || checker.events.failed)
    return rpg_fail(world, RPG_ERROR_LIMIT, "the process has run out of memory");
  if (checker.fault == NULL)
    return RPG_OK;
  return rpg_fail(world, RPG_ERROR_STATE, "broken invariant%s%s: %s",
                  checker.faulty_entity ? ", on " : "",
                  checker.faulty_entity ? checker.faulty_entity->name : "", checker.fault);
}
