/* Defining event types, and raising and emitting events. */
#include "sim/events/event.h"

#include "core/each_index.h"
#include "core/growth.h"
#include "sim/abilities/ability.h"
#include "sim/effects/hooks.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"
#include "sim/events/notices.h"
#include "sim/rules/rule.h"

static const struct {
  const char *name;
  rpg_event_shape shape;
  bool hooks_only;
} BUILT_IN[RPG_BUILT_IN_EVENTS] = {
    [RPG_ON_SPAWNED] = {"spawned", RPG_EVENT_PLAIN, false},
    [RPG_ON_DESPAWNED] = {"despawned", RPG_EVENT_PLAIN, false},
    [RPG_ON_DEALING_DAMAGE] = {"dealing_damage", RPG_EVENT_HIT, true},
    [RPG_ON_INCOMING_DAMAGE] = {"incoming_damage", RPG_EVENT_HIT, true},
    [RPG_ON_TAKING_DAMAGE] = {"taking_damage", RPG_EVENT_HIT, true},
    [RPG_ON_DEALT_DAMAGE] = {"dealt_damage", RPG_EVENT_HIT, false},
    [RPG_ON_TOOK_DAMAGE] = {"took_damage", RPG_EVENT_HIT, false},
    [RPG_ON_TAKING_HEAL] = {"taking_heal", RPG_EVENT_HEAL, true},
    [RPG_ON_DEALT_HEAL] = {"dealt_heal", RPG_EVENT_HEAL, false},
    [RPG_ON_TOOK_HEAL] = {"took_heal", RPG_EVENT_HEAL, false},
    [RPG_ON_DYING] = {"dying", RPG_EVENT_HIT, true},
    [RPG_ON_DIED] = {"died", RPG_EVENT_HIT, false},
    [RPG_ON_KILLED] = {"killed", RPG_EVENT_HIT, false},
    [RPG_ON_REVIVED] = {"revived", RPG_EVENT_PLAIN, false},
    [RPG_ON_RECEIVING_BUFF] = {"receiving_buff", RPG_EVENT_NEW_BUFF, true},
    [RPG_ON_GAINED_BUFF] = {"gained_buff", RPG_EVENT_BUFF, false},
    [RPG_ON_LOST_BUFF] = {"lost_buff", RPG_EVENT_BUFF, false},
    [RPG_ON_EQUIPPED] = {"equipped", RPG_EVENT_GEAR, false},
    [RPG_ON_UNEQUIPPED] = {"unequipped", RPG_EVENT_GEAR, false},
    [RPG_ON_LOADED] = {"loaded", RPG_EVENT_PLAIN, false},
};

/* ---- Types ---- */

static rpg_status compile_event(rpg_world *world, rpg_definition *definition, const void *unused) {
  (void)unused;
  rpg_event_type *type = (rpg_event_type *)definition;
  if (rpg_is_own_hook_name(definition->symbol->text))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "that name is reserved for an effect's own hook");
  type->is_built_in = definition->index < RPG_BUILT_IN_EVENTS;
  if (type->is_built_in) {
    type->shape = BUILT_IN[definition->index].shape;
    type->hooks_only = BUILT_IN[definition->index].hooks_only;
  }
  return RPG_OK;
}

static const rpg_definer DEFINER = {RPG_DEFINITION_EVENT, "event", sizeof(rpg_event_type),
                                    compile_event, NULL};

rpg_status rpg_define_event(rpg_world *world, const char *name, const char *place) {
  return rpg_define(world, &DEFINER, (rpg_heading){.name = name, .place = place}, NULL);
}

rpg_event_def rpg_default_event_def(void) { return (rpg_event_def){.size = sizeof(rpg_event_def)}; }

rpg_status rpg_declare_event(rpg_world *world, const rpg_event_def *def) {
  RPG_ACCEPT_DEF(world, event, def);
  return rpg_define(world, &DEFINER, RPG_HEADING(def), NULL);
}

void rpg_define_built_in_events(rpg_world *world) {
  for (size_t i = 0; i < RPG_COUNT(BUILT_IN); i++)
    rpg_define_built_in(world, &DEFINER, BUILT_IN[i].name);
}

rpg_status rpg_provide_event(rpg_world *world, const char *name, const char *place,
                             const rpg_event_type **type) {
  const rpg_symbol *symbol = rpg_symbol_of(world, name);
  if (rpg_definition_of(symbol, RPG_DEFINITION_EVENT) == NULL)
    RPG_TRY(rpg_define_within(world, &DEFINER, (rpg_heading){.name = name, .place = place}, NULL));
  *type = (const rpg_event_type *)rpg_definition_of(symbol, RPG_DEFINITION_EVENT);
  return RPG_OK;
}

bool rpg_event_has_source(const rpg_event_type *type) {
  return type->shape != RPG_EVENT_PLAIN && type->shape != RPG_EVENT_GEAR;
}

bool rpg_event_has_target(const rpg_event_type *type) {
  return type->shape == RPG_EVENT_HIT || type->shape == RPG_EVENT_HEAL ||
         rpg_is_ability_event(type->definition.symbol->text);
}

rpg_status rpg_need_queued_event(rpg_world *world, const rpg_event_type *type) {
  return type->hooks_only ? rpg_fail(world, RPG_ERROR_ARGUMENT, "'%s' is for hooks only",
                                     type->definition.symbol->text)
                          : RPG_OK;
}

/* ---- Raising ---- */

static void queue_trigger(rpg_world *world, rpg_entity *entity, rpg_rule *rule, rpg_effect *effect,
                          rpg_event_instance *instance) {
  rpg_queue_push(world, (rpg_queue_entry){.kind = RPG_ENTRY_TRIGGER,
                                          .subject = entity,
                                          .rule = rule,
                                          .effect = effect,
                                          .instance = instance});
}

enum { MOST_RULES_TO_WALK = 16 };

/* The world's rules and the entity's effects' rules, merged in order of definition. */
static void queue_rules(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                        rpg_event_instance *instance) {
  rpg_growth growth = rpg_growth_begin(world);
  rpg_sort_buffer own = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_link, link, rpg_keyed_list_for(entity, RPG_LIST_EVENT_RULES, type), node) {
    rpg_charge(world, 1);
    if (link->effect->active && rpg_may_grow(world, &growth, 0)) {
      RPG_PUSH(world->zone, own,
               (rpg_sort_item){link, {link->spec->rule->order, link->effect->serial}});
    }
  }
  rpg_sort(world->zone, &own);
  rpg_sort_buffer selecting = {0};
  const bool are_many = type->rules.count > MOST_RULES_TO_WALK;
  if (are_many) {
    rpg_each_index_gather(world, (rpg_each_list){RPG_EACH_EVENT_RULES, type->definition.index},
                          entity->tags, &selecting);
  } else {
    rpg_charge(world, type->rules.count);
  }
  const uint32_t count = are_many ? selecting.count : type->rules.count;
  uint32_t next_own = 0;
  for (uint32_t i = 0; i <= count; i++) {
    rpg_rule *rule = i == count ? NULL : are_many ? selecting.items[i].item : type->rules.items[i];
    for (; next_own < own.count && (rule == NULL || own.items[next_own].keys[0] < rule->order);
         next_own++) {
      const rpg_link *link = own.items[next_own].item;
      if (rpg_may_grow(world, &growth, 0))
        queue_trigger(world, entity, link->spec->rule, link->effect, instance);
    }
    if (rule != NULL && (!rule->each.given || rpg_each_selects(rule->each, entity)))
      queue_trigger(world, entity, rule, NULL, instance);
  }
  if (growth.status != RPG_OK)
    rpg_report_status(world, growth.status, NULL, entity);
  if (are_many)
    RPG_ARRAY_FREE(world->zone, selecting);
  rpg_return_sort_buffer(world, own);
}

RPG_OUT_OF_LINE void rpg_notify_host(rpg_world *world, rpg_entity *entity,
                                     const rpg_event_type *type,
                                     const rpg_event_instance *instance) {
  const rpg_host *host = world->host;
  if (host->observer != NULL) {
    world->calls.frozen++;
    host->observer(host->observer_context, type->definition.symbol->name,
                   RPG_ID(rpg_entity_id, world, entity), &instance->event);
    world->calls.frozen--;
  }
  if (rpg_mailbox_takes(&host->mailbox, RPG_NOTICE_EVENT))
    rpg_notice_event(world, entity, type->definition.symbol, &instance->event);
}

RPG_OUT_OF_LINE static bool queue_listeners(rpg_world *world, rpg_entity *entity,
                                            const rpg_event_type *type,
                                            rpg_event_instance *instance) {
  if (rpg_queue_admit_event(world, type) != RPG_OK || !rpg_admit_or_report(world, entity)) {
    RPG_TRACE(world, entity, "event", "'%s' dropped", type->definition.symbol->text);
    return false;
  }
  world->queue.raised += world->queue.generation > 0;
  queue_rules(world, entity, type, instance);
  return true;
}

void rpg_announce(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                  rpg_event_instance *instance) {
  if (rpg_host_wants_events(world->host))
    rpg_notify_host(world, entity, type, instance);
  if (rpg_has_queue_listeners(entity, type)
          ? queue_listeners(world, entity, type, instance)
          : rpg_may_be_awaited(world) && rpg_heap_admit(world->heap)) {
    rpg_queue_push(world, (rpg_queue_entry){.kind = RPG_ENTRY_AWAITED,
                                            .subject = entity,
                                            .event_type = type,
                                            .instance = instance});
  }
}

void rpg_raise(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
               rpg_event_instance *instance) {
  rpg_announce(world, entity, type, instance);
  rpg_dispatch(world, entity, type, instance);
}

void rpg_raise_plain(rpg_world *world, rpg_entity *entity, rpg_built_in_event_type which) {
  if (rpg_has_built_in_listeners(world, entity, which)) {
    rpg_event_instance *instance = rpg_event_instance_create(world, RPG_EVENT_PLAIN, 0);
    rpg_raise(world, entity, rpg_built_in_event(world, which), instance);
    rpg_event_instance_release(world, instance);
  }
}

void rpg_raise_hit_event(rpg_world *world, rpg_entity *entity, rpg_built_in_event_type which,
                         rpg_event_instance *instance) {
  if (rpg_is_valid(entity)) {
    rpg_event_instance_reopen_dispatch(instance);
    rpg_raise(world, entity, rpg_built_in_event(world, which), instance);
  }
}

/* ---- Emitting ---- */

rpg_emit_def rpg_default_emit_def(void) { return (rpg_emit_def){.size = sizeof(rpg_emit_def)}; }

rpg_status rpg_emit_check(rpg_world *world, rpg_entity_id id, rpg_name name,
                          const rpg_emit_def *def, rpg_entity **entity, rpg_event_type **type) {
  RPG_FIND_NAME(*type, world, RPG_DEFINITION_EVENT, name);
  if ((*type)->is_built_in) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "'%s' is built in, and cannot be emitted",
                    (*type)->definition.symbol->text);
  }
  RPG_TRY(rpg_fields_check(world, def->fields));
  return rpg_entity_to_change(world, id, entity);
}

rpg_status rpg_emit_instance(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                             rpg_event_instance *instance) {
  RPG_TRY(rpg_refuse_loops(world));
  RPG_TRY(rpg_queue_refusal(world));
  RPG_TRACE(world, entity, "event", "emitted '%s'", type->definition.symbol->text);
  world->queue.raised += world->queue.generation > 0 && !rpg_has_queue_listeners(entity, type);
  rpg_raise(world, entity, type, instance);
  return RPG_OK;
}

static rpg_status emit(rpg_world *world, rpg_entity_id id, rpg_name name, const rpg_emit_def *def) {
  RPG_ACCEPT_DEF(world, emit, def);
  rpg_entity *entity = NULL;
  rpg_event_type *type = NULL;
  RPG_TRY(rpg_emit_check(world, id, name, def, &entity, &type));
  rpg_event_instance *instance = rpg_event_instance_of_fields(world, def->fields, def->attachment);
  const rpg_status status = rpg_emit_instance(world, entity, type, instance);
  if (status != RPG_OK)
    instance->event.attachment = 0; /* it is still the caller's */
  rpg_event_instance_release(world, instance);
  return status;
}

rpg_status rpg_emit(rpg_world *world, rpg_entity_id entity, rpg_name event,
                    const rpg_emit_def *def) {
  const rpg_emit_def defaults = rpg_default_emit_def();
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, emit(world, entity, event, def == NULL ? &defaults : def));
}
