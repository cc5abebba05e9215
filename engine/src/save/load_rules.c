/* Loading events, timers, rule instances, the queue and the backlog. */
#include "core/backlog.h"
#include "core/clock.h"
#include "save/loading.h"
#include "sim/effects/effect.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/rules/rule_instance.h"
#include "sim/stats/motion.h"

/* ---- Events ---- */

static rpg_field read_field(rpg_world *world, const rpg_branch *saved) {
  (void)rpg_branch_has_only(saved, " name text entity value ");
  const rpg_branch value = rpg_branch_member(saved, "value");
  rpg_field field = {.name = rpg_require_name(saved, "name"), .text = rpg_read_text(saved, "text")};
  if (value.node != NULL) {
    field.type = value.value.kind == RPG_TREE_BOOLEAN ? RPG_FIELD_BOOLEAN : RPG_FIELD_NUMBER;
    field.number = rpg_branch_value(value, field.type == RPG_FIELD_BOOLEAN);
  } else {
    const rpg_entity *entity = rpg_read_object(saved, "entity", RPG_SAVED_ENTITIES);
    field.type = field.text != NULL ? RPG_FIELD_TEXT : RPG_FIELD_ENTITY;
    field.entity = RPG_ID(rpg_entity_id, world, entity);
  }
  return field;
}

/* False if the ability is dropped. */
static bool rename_ability(rpg_loading *loading, rpg_field *field) {
  if (field->type == RPG_FIELD_TEXT && RPG_SAME(field->name, loading->world->names->ability)) {
    field->text = rpg_loading_rename(loading, RPG_DEFINITION_ABILITY, field->text);
    return field->text != NULL;
  }
  return true;
}

static rpg_event_instance *load_plain_event(rpg_loading *loading, const rpg_branch *saved) {
  const rpg_branch list = rpg_branch_member(saved, "fields");
  if (!rpg_branch_expect(&list, list.value.size <= RPG_MAX_LIST_LENGTH, "it is too long"))
    return NULL;
  rpg_field *items = RPG_REGION_NEW(&loading->scratch, rpg_field, list.value.size);
  rpg_field_list fields = {items, 0};
  const bool of_ability = rpg_read_flag(saved, "of_ability");
  bool is_kept = true;
  RPG_EACH_ITEM (field, &list) {
    items[fields.count] = read_field(loading->world, &field);
    is_kept &= !of_ability || rename_ability(loading, &items[fields.count]);
    fields.count++;
  }
  if (!is_kept || !rpg_branch_is_sound(saved) ||
      !rpg_branch_try(&list, rpg_fields_check(loading->world, fields)))
    return NULL;
  rpg_event_instance *instance = rpg_event_instance_of_fields(loading->world, fields, 0);
  if (of_ability) {
    rpg_event_instance_set_parties(loading->world, instance, NULL,
                                   rpg_read_object(saved, "target", RPG_SAVED_ENTITIES),
                                   rpg_read_tags(saved, "tags"));
  }
  return instance;
}

static void read_parts(const rpg_branch *saved, rpg_event_instance *hit) {
  const rpg_branch parts = rpg_branch_member(saved, "parts");
  RPG_EACH_MEMBER (part, &parts) {
    const rpg_definition *type = rpg_load_definition(&part, RPG_DEFINITION_DAMAGE_TYPE, part.key);
    if (type != NULL)
      rpg_event_instance_parts(hit)[type->index] = rpg_branch_number(part);
  }
  const rpg_definition *largest = rpg_require_definition(saved, "type", RPG_DEFINITION_DAMAGE_TYPE);
  hit->event.type = largest == NULL ? hit->event.type : largest->symbol->name;
  hit->event.absorbed = rpg_read_number(saved, "absorbed", 0);
}

static rpg_event_instance *load_hit_or_heal(rpg_world *world, const rpg_branch *saved,
                                            bool is_hit) {
  rpg_entity *source = rpg_read_object(saved, "source", RPG_SAVED_ENTITIES);
  rpg_entity *target = rpg_require_object(saved, "target", RPG_SAVED_ENTITIES);
  const rpg_tags *tags = rpg_read_tags(saved, "tags");
  rpg_event_instance *instance = NULL;
  if (is_hit) {
    instance = rpg_event_instance_of_hit(world, source, target, tags);
    read_parts(saved, instance);
  } else {
    instance = rpg_event_instance_create(world, RPG_EVENT_HEAL, 0);
    rpg_event_instance_set_parties(world, instance, source, target, tags);
  }
  instance->event.landed = true;
  instance->event.amount = rpg_require_number(saved, "amount");
  instance->event.excess = rpg_read_number(saved, "excess", 0);
  return instance;
}

static rpg_effect *read_effect(const rpg_branch *saved, const char *key) {
  const rpg_branch position = rpg_branch_member(saved, key);
  rpg_effect *effect = rpg_branch_object(position, RPG_SAVED_EFFECTS);
  const bool fits = effect == NULL || effect->object.kind == RPG_OBJECT_EFFECT;
  return rpg_branch_expect(&position, fits, "it refers to modifiers, not an effect") ? effect
                                                                                     : NULL;
}

/* The buff may have changed its source, or finished, since the event was raised. */
static rpg_event_instance *load_buff_event(rpg_world *world, const rpg_branch *saved) {
  rpg_effect *buff = read_effect(saved, "buff");
  if (buff == NULL ||
      !rpg_branch_expect(saved, buff->type->kind == RPG_EFFECT_BUFF, "its buff is no buff"))
    return NULL;
  rpg_event_instance *instance = rpg_event_instance_of_buff(
      world, buff, rpg_read_object(saved, "dispeller", RPG_SAVED_ENTITIES));
  rpg_release(world, instance->source);
  rpg_event_instance_set_parties(world, instance,
                                 rpg_read_object(saved, "source", RPG_SAVED_ENTITIES), NULL,
                                 buff->type->tags);
  instance->event.reason = rpg_branch_reason(rpg_branch_member(saved, "reason"));
  return instance;
}

void *rpg_load_event(rpg_loading *loading, const rpg_branch *saved) {
  (void)rpg_branch_has_only(saved, " shape source target dispeller tags buff gear reason cancelled "
                                   "revised amount excess type absorbed parts fields of_ability ");
  const rpg_event_shape shape = rpg_require_choice(saved, "shape", rpg_shape_words);
  rpg_event_instance *instance = NULL;
  if (shape == RPG_EVENT_PLAIN) {
    instance = load_plain_event(loading, saved);
  } else if (shape == RPG_EVENT_HIT || shape == RPG_EVENT_HEAL) {
    instance = load_hit_or_heal(loading->world, saved, shape == RPG_EVENT_HIT);
  } else if (shape == RPG_EVENT_BUFF) {
    instance = load_buff_event(loading->world, saved);
  } else if (rpg_branch_expect(saved, shape == RPG_EVENT_GEAR, "it is for hooks only")) {
    rpg_gear *gear = rpg_require_object(saved, "gear", RPG_SAVED_GEAR);
    instance = gear == NULL ? NULL : rpg_event_instance_of_gear(loading->world, gear);
  }
  if (instance != NULL) {
    instance->event.cancel = rpg_read_flag(saved, "cancelled");
    instance->revised = rpg_read_flag(saved, "revised");
  }
  return instance;
}

/* One occurrence of an event, by `name`. False if it is left out. */
static bool read_occurrence(const rpg_branch *saved, rpg_queue_entry *entry) {
  entry->subject = rpg_require_holder(saved, "subject");
  entry->instance = rpg_require_object(saved, "event", RPG_SAVED_EVENTS);
  entry->event_type = rpg_require_definition(saved, "name", RPG_DEFINITION_EVENT);
  return entry->event_type != NULL && entry->instance != NULL &&
         rpg_branch_expect(saved, entry->event_type->shape == entry->instance->event.shape,
                           "its event has the wrong shape");
}

int64_t rpg_read_due(const rpg_branch *saved) {
  const rpg_loading *loading = saved->loading;
  const int64_t left = rpg_read_integer(saved, "ticks_left", 1, RPG_NEVER, RPG_NEVER);
  return left == RPG_NEVER ? left
                           : rpg_tick_after(loading->world, rpg_max(1, left - loading->elapsed));
}

void *rpg_load_timer(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  (void)rpg_branch_has_only(saved, " subject name event ticks_left ");
  const int64_t due = rpg_read_due(saved);
  rpg_queue_entry event = {0};
  if (!read_occurrence(saved, &event) ||
      !rpg_branch_expect(saved, rpg_is_valid(event.subject), "its subject was despawned") ||
      !rpg_branch_expect(saved, !event.event_type->is_built_in, "its event is built in") ||
      !rpg_branch_try(saved, rpg_need_room(world, world->objects.live_counts[RPG_OBJECT_DELAY],
                                           world->settings.limits.timers, "timers")))
    return NULL;
  return rpg_delay_create(world, event.subject, event.event_type,
                          rpg_event_instance_retain(event.instance), due);
}

/* ---- Rules ---- */

bool rpg_read_trigger_context(const rpg_branch *saved, rpg_trigger_context *context) {
  *context = (rpg_trigger_context){.subject = rpg_require_holder(saved, "subject"),
                                   .instance = rpg_read_object(saved, "event", RPG_SAVED_EVENTS)};
  if (rpg_branch_has(saved, "effect")) {
    const int64_t number = rpg_require_integer(saved, "number", 1, INT32_MAX);
    rpg_effect *effect = context->effect = read_effect(saved, "effect");
    if (effect != NULL &&
        rpg_branch_expect(saved, effect->object.live && effect->owner == context->subject,
                          "its effect is not on its subject")) {
      context->rule =
          rpg_load_effect_rule(saved, effect->type, rpg_read_text(saved, "rule"), number);
    }
  } else {
    context->rule = rpg_require_definition(saved, "rule", RPG_DEFINITION_RULE);
  }
  if (context->rule == NULL || !rpg_branch_is_sound(saved))
    return false;
  const rpg_event_type *on = context->rule->on;
  return on == NULL ? !rpg_branch_has(saved, "event")
                    : context->instance != NULL && context->instance->event.shape == on->shape;
}

/* Null if it is left out. */
static rpg_rule_instance *read_rule_instance(const rpg_branch *saved) {
  rpg_trigger_context context;
  return rpg_read_trigger_context(saved, &context) ? rpg_rule_instance_for(&context) : NULL;
}

void *rpg_load_true_rule(rpg_loading *loading, const rpg_branch *saved) {
  (void)loading;
  (void)rpg_branch_has_only(saved, RPG_TRIGGER_CONTEXT_KEYS);
  rpg_rule_instance *rule_instance = read_rule_instance(saved);
  if (rule_instance != NULL)
    rule_instance->was_true = true;
  return rule_instance;
}

/* ---- The queue ---- */

/* A run whose awaited event is left out waits for the next. */
static bool read_run_entry(rpg_loading *loading, const rpg_branch *saved, rpg_queue_entry *entry) {
  const rpg_branch position = rpg_branch_member(saved, "run");
  rpg_event_instance *instance = rpg_read_object(saved, "event", RPG_SAVED_EVENTS);
  rpg_run *run = entry->subject = rpg_branch_object(position, RPG_SAVED_RUNS);
  if (run == NULL)
    return false;
  if (run->wait == RPG_WAIT_EVENT && rpg_branch_has(saved, "event")) {
    if (instance == NULL ||
        !rpg_branch_expect(saved, instance->event.shape == run->extra->awaited_event->shape,
                           "its event has the wrong shape"))
      return false;
    entry->instance = instance;
  }
  loading->runs.items[position.value.integer].is_queued = true;
  entry->serial = run->serial;
  return true;
}

static bool read_departure(const rpg_branch *saved, rpg_queue_entry *entry) {
  rpg_entity *entity = rpg_require_holder(saved, "subject");
  if (entity == NULL || !rpg_branch_expect(saved, entity->readable && entity->departure_handled,
                                           "its subject is not departing"))
    return false;
  entity->departure_handled = false;
  entry->subject = rpg_retain(entity); /* as a despawn does, to keep its values */
  return true;
}

void *rpg_load_queue_entry(rpg_loading *loading, const rpg_branch *saved) {
  (void)rpg_branch_has_only(saved, RPG_TRIGGER_CONTEXT_KEYS "turn name run ");
  rpg_queue_entry entry = {.kind = rpg_require_choice(saved, "turn", rpg_queue_entry_words)};
  rpg_trigger_context context = {0};
  bool kept = false;
  switch (entry.kind) {
  case RPG_ENTRY_TRIGGER:
    kept = rpg_read_trigger_context(saved, &context) && context.instance != NULL;
    entry.subject = context.subject;
    entry.rule = context.rule;
    entry.effect = context.effect;
    entry.instance = context.instance;
    break;
  case RPG_ENTRY_ONGOING:
    entry.subject = read_rule_instance(saved);
    kept = entry.subject != NULL;
    break;
  case RPG_ENTRY_AWAITED:
    kept = read_occurrence(saved, &entry);
    break;
  case RPG_ENTRY_RESUME:
    kept = read_run_entry(loading, saved, &entry);
    break;
  case RPG_ENTRY_DEPARTURE:
    kept = read_departure(saved, &entry);
    break;
  }
  if (kept)
    rpg_queue_push(loading->world, entry);
  return NULL;
}

/* ---- What an overload has put off (core/backlog.h) ---- */

/* Null if a patch has ended the motion, or left it nowhere to go. */
static rpg_motion *read_motion(const rpg_branch *saved, rpg_motion_kind kind) {
  const rpg_entity *entity = rpg_require_holder(saved, "subject");
  rpg_value *value =
      rpg_load_definition_if_any(saved, RPG_DEFINITION_VALUE, rpg_require_text(saved, "value"));
  const int64_t steps = rpg_require_integer(saved, "steps", 1, UINT32_MAX);
  if (!rpg_branch_is_sound(saved) || !rpg_is_valid(entity) || value == NULL ||
      rpg_is_derived(value))
    return NULL;
  rpg_motion *motion = rpg_motion_on(entity, value, kind);
  if (motion == NULL || motion->state != RPG_MOTION_STEPPING)
    return NULL;
  motion->steps_owed = (uint32_t)steps;
  return motion;
}

static void *read_put_off_effect(const rpg_branch *saved, bool for_aura) {
  rpg_effect *effect = rpg_require_object(saved, "effect", RPG_SAVED_EFFECTS);
  const bool fits = effect != NULL && effect->object.kind == RPG_OBJECT_EFFECT &&
                    (!for_aura || effect->type->aura != NULL);
  return fits ? effect : NULL;
}

/* Null if it is left out. */
static rpg_object *read_put_off_object(const rpg_branch *saved, rpg_saved_work work) {
  switch (work) {
  case RPG_WORK_EFFECT:
  case RPG_WORK_AURA:
    return read_put_off_effect(saved, work == RPG_WORK_AURA);
  case RPG_WORK_GRANTS:
    return (rpg_object *)rpg_require_holder(saved, "subject");
  case RPG_WORK_TIMER:
    return rpg_require_object(saved, "timer", RPG_SAVED_TIMERS);
  case RPG_WORK_WAIT:
    return rpg_require_object(saved, "run", RPG_SAVED_RUNS);
  case RPG_WORK_RULE:
    return (rpg_object *)read_rule_instance(saved);
  case RPG_WORK_REGENERATION:
    return (rpg_object *)read_motion(saved, RPG_MOTION_REGENERATION);
  case RPG_WORK_CHASE:
    return (rpg_object *)read_motion(saved, RPG_MOTION_BY_RATE);
  case RPG_WORK_COOLDOWN:
    return (rpg_object *)read_motion(saved, RPG_MOTION_COOLDOWN);
  }
  return NULL;
}

void *rpg_load_put_off(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  (void)rpg_branch_has_only(saved, RPG_TRIGGER_CONTEXT_KEYS "work since timer run value steps ");
  const rpg_saved_work work = rpg_require_choice(saved, "work", rpg_work_words);
  const int64_t delay =
      loading->saved_tick - rpg_require_integer(saved, "since", 0, loading->saved_tick);
  const int64_t since = rpg_max(0, world->now - delay);
  rpg_object *object = read_put_off_object(saved, work);
  if (object != NULL && object->live && rpg_branch_is_sound(saved))
    rpg_backlog_set(world, work == RPG_WORK_AURA ? RPG_BACKLOG_AURAS : object->kind, object, since);
  return object;
}
