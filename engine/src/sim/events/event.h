/* Events: their types, and the instance that carries one occurrence to hooks and rules. */
#ifndef RPG_EVENT_H
#define RPG_EVENT_H

#include "core/world.h"
#include "sim/rules/queue.h"

#include <assert.h>

/* The first events of every world. */
typedef enum rpg_built_in_event_type {
  RPG_ON_SPAWNED,
  RPG_ON_DESPAWNED,
  RPG_ON_DEALING_DAMAGE,
  RPG_ON_INCOMING_DAMAGE,
  RPG_ON_TAKING_DAMAGE,
  RPG_ON_DEALT_DAMAGE,
  RPG_ON_TOOK_DAMAGE,
  RPG_ON_TAKING_HEAL,
  RPG_ON_DEALT_HEAL,
  RPG_ON_TOOK_HEAL,
  RPG_ON_DYING,
  RPG_ON_DIED,
  RPG_ON_KILLED,
  RPG_ON_REVIVED,
  RPG_ON_RECEIVING_BUFF,
  RPG_ON_GAINED_BUFF,
  RPG_ON_LOST_BUFF,
  RPG_ON_EQUIPPED,
  RPG_ON_UNEQUIPPED,
  RPG_ON_LOADED,
  RPG_BUILT_IN_EVENTS
} rpg_built_in_event_type;

struct rpg_event_type {
  rpg_definition definition;
  rpg_event_shape shape;
  bool is_built_in, hooks_only;
  RPG_ARRAY(rpg_rule *) rules; /* in order of definition; effects' own are on their owners */
};

static inline rpg_event_type *rpg_built_in_event(const rpg_world *world,
                                                 rpg_built_in_event_type which) {
  return rpg_definition_at(world, RPG_DEFINITION_EVENT, which);
}

void rpg_define_built_in_events(rpg_world *world);
/* Whether its occurrences can have these, for formulas and triggers. */
bool rpg_event_has_source(const rpg_event_type *type);
bool rpg_event_has_target(const rpg_event_type *type);
/* Inside rpg_define_together(): declares it unless it is declared. */
rpg_status rpg_provide_event(rpg_world *world, const char *name, const char *place,
                             const rpg_event_type **type);
/* "'dying' is for hooks only". */
rpg_status rpg_need_queued_event(rpg_world *world, const rpg_event_type *type);

/* ---- Event instances (event_instance.c) ---- */

/* Not an rpg_object: nothing iterates over event instances, so one is freed with its last
 * reference. */
struct rpg_event_instance {
  rpg_event event; /* what callbacks see */
  uint32_t references, size;
  bool revised; /* since the script's table was last brought up to date */
  const rpg_tags *tags;
  const rpg_tags *typed_tags; /* see rpg_tags_of_whole(); null until it is asked for */
  uint64_t part_bits; /* which parts were above 0 when they were last summed; until then, all */
  struct rpg_hit_work *work; /* of a hit, while it is being dealt */
  rpg_entity *source, *target, *dispeller;
  rpg_object *thing; /* the buff or gear */
  /* A hit's parts follow; or the fields, the entities that they name, and their texts. */
};

static inline rpg_number *rpg_event_instance_parts(rpg_event_instance *instance) {
  return (rpg_number *)(instance + 1);
}

enum { RPG_PARTY_HAS_SOURCE = 1, RPG_PARTY_IS_SELF = 2, RPG_PARTY_BITS = 2 };

/* An event without a target is aimed at the entity that it is raised on. */
static inline unsigned rpg_parties_of(const rpg_event_instance *instance,
                                      const rpg_entity *subject) {
  const rpg_entity *target = instance->target != NULL ? instance->target : subject;
  return (rpg_is_valid(instance->source) ? RPG_PARTY_HAS_SOURCE : 0) |
         (instance->source == target ? RPG_PARTY_IS_SELF : 0);
}

/* By field: the entity that it names, or null. */
static inline rpg_entity **rpg_event_instance_entities(rpg_event_instance *instance) {
  return (rpg_entity **)((rpg_field *)(instance + 1) + instance->event.fields.count);
}

/* Each has one reference. */
rpg_event_instance *rpg_event_instance_create(rpg_world *world, rpg_event_shape shape,
                                              size_t trailing_size);
rpg_event_instance *rpg_event_instance_of_hit(rpg_world *world, rpg_entity *source,
                                              rpg_entity *target, const rpg_tags *tags);
rpg_event_instance *rpg_event_instance_of_buff(rpg_world *world, rpg_effect *buff,
                                               rpg_entity *dispeller);
rpg_event_instance *rpg_event_instance_of_gear(rpg_world *world, rpg_gear *gear);
rpg_status rpg_fields_check(rpg_world *world, rpg_field_list fields);
rpg_event_instance *rpg_event_instance_of_fields(rpg_world *world, rpg_field_list fields,
                                                 uint32_t attachment);
void rpg_event_instance_set_parties(rpg_world *world, rpg_event_instance *instance,
                                    rpg_entity *source, rpg_entity *target, const rpg_tags *tags);

void rpg_event_instance_set_tags(rpg_event_instance *instance, const rpg_tags *tags);
/* Retaining, releasing and showing ignore null. */
static inline rpg_event_instance *rpg_event_instance_retain(rpg_event_instance *instance) {
  assert(instance == NULL || instance->references > 0);
  if (instance != NULL)
    instance->references++;
  return instance;
}

void rpg_event_instance_free(rpg_world *world, rpg_event_instance *instance);

static inline void rpg_event_instance_release(rpg_world *world, rpg_event_instance *instance) {
  assert(instance == NULL || instance->references > 0);
  if (instance != NULL && --instance->references == 0)
    rpg_event_instance_free(world, instance);
}

void rpg_event_instance_refresh(rpg_world *world, const rpg_event_instance *instance);

/* Brings the script's table up to date, and gives what a callback sees. */
static inline const rpg_event *rpg_event_instance_show(rpg_world *world,
                                                       rpg_event_instance *instance) {
  if (instance == NULL)
    return NULL;
  if (instance->revised && instance->event.attachment != 0)
    rpg_event_instance_refresh(world, instance);
  instance->revised = false;
  return &instance->event;
}

/* After a change to a hit's parts: sets its amount and type. */
void rpg_event_instance_sum_parts(rpg_world *world, rpg_event_instance *hit);
/* The parts follow in proportion, and add up to it exactly. */
void rpg_event_instance_set_amount(rpg_world *world, rpg_event_instance *hit, rpg_number amount);
/* For `ev.NAME`: a number or boolean, else 0. */
rpg_number rpg_event_instance_field(rpg_world *world, const rpg_event_instance *instance,
                                    rpg_name name);

/* A hook that cancels one event of a landed hit ends the dispatch of that event only. */
static inline void rpg_event_instance_reopen_dispatch(rpg_event_instance *instance) {
  instance->revised |= instance->event.cancel;
  instance->event.cancel = false;
}

/* ---- Queue entries ---- */

static RPG_INLINE void rpg_queue_push(rpg_world *world, rpg_queue_entry entry) {
  /* Only an event makes a new generation: held triggers that follow one another are no loop. */
  const bool is_event = entry.kind == RPG_ENTRY_TRIGGER || entry.kind == RPG_ENTRY_AWAITED;
  entry.generation = world->queue.generation + (is_event || world->queue.generation == 0);
  rpg_retain(entry.subject);
  rpg_retain(entry.effect);
  rpg_event_instance_retain(entry.instance);
  RPG_PUSH(world->zone, world->queue.entries, entry);
}

static RPG_INLINE void rpg_queue_entry_release(rpg_world *world, const rpg_queue_entry *entry) {
  rpg_release(world, entry->subject);
  rpg_release(world, entry->effect);
  rpg_event_instance_release(world, entry->instance);
}

/* ---- Raising ---- */

static RPG_INLINE rpg_list rpg_hooks_for(const rpg_entity *entity, rpg_built_in_event_type which) {
  return rpg_keyed_list_at(entity, rpg_key(RPG_LIST_HOOKS, which, 0));
}

static RPG_INLINE bool rpg_has_hooks(const rpg_entity *entity, rpg_built_in_event_type which) {
  return rpg_hooks_for(entity, which).first != NULL;
}

static RPG_INLINE rpg_list rpg_keyed_list_for(const rpg_entity *entity, rpg_list_kind kind,
                                              const rpg_event_type *type) {
  return rpg_keyed_list_at(entity, rpg_key(kind, type->definition.index, 0));
}

static RPG_INLINE bool rpg_has_queue_listeners(const rpg_entity *entity,
                                               const rpg_event_type *type) {
  return type->rules.count > 0 ||
         rpg_keyed_list_for(entity, RPG_LIST_EVENT_RULES, type).first != NULL ||
         rpg_keyed_list_for(entity, RPG_LIST_AWAITED, type).first != NULL;
}

/* A run that is queued ahead of the event may yet begin to wait for it. Lapsed entries do not
 * count, since a loaded world lacks them. */
static inline bool rpg_may_be_awaited(const rpg_world *world) {
  const rpg_queue *queue = &world->queue;
  return queue->entries.count > 0 && (queue->generation > 0 || rpg_queue_has_pending_entry(queue));
}

static inline bool rpg_host_wants_events(const rpg_host *host) {
  return host->observer != NULL || rpg_mailbox_takes(&host->mailbox, RPG_NOTICE_EVENT);
}

/* False if raising it could make no difference, so that no event instance need be made. */
static RPG_INLINE bool rpg_has_listeners(const rpg_world *world, const rpg_entity *entity,
                                         const rpg_event_type *type) {
  return rpg_may_be_awaited(world) || rpg_host_wants_events(world->host) ||
         rpg_has_queue_listeners(entity, type) ||
         rpg_keyed_list_for(entity, RPG_LIST_HOOKS, type).first != NULL;
}

static RPG_INLINE bool rpg_has_built_in_listeners(const rpg_world *world, const rpg_entity *entity,
                                                  rpg_built_in_event_type which) {
  return rpg_has_listeners(world, entity, rpg_built_in_event(world, which));
}

/* Tells the observer and the mailbox of an event. */
void rpg_notify_host(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                     const rpg_event_instance *instance);
/* Queues its rules and waits. That comes before its hooks, so that causes precede what they cause.
 */
void rpg_announce(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                  rpg_event_instance *instance);
/* Announces it, then runs its hooks. */
void rpg_raise(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
               rpg_event_instance *instance);
void rpg_raise_plain(rpg_world *world, rpg_entity *entity, rpg_built_in_event_type which);
/* Raises one event of a hit or heal that has landed; skipped for an entity that is null or gone. */
void rpg_raise_hit_event(rpg_world *world, rpg_entity *entity, rpg_built_in_event_type which,
                         rpg_event_instance *instance);

/* Raises a declared event, unless that would be one too many in a loop or a tick. */
rpg_status rpg_emit_instance(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                             rpg_event_instance *instance);
/* For the API's two ways to emit: finds the event and the entity, and checks `def`. */
rpg_status rpg_emit_check(rpg_world *world, rpg_entity_id id, rpg_name name,
                          const rpg_emit_def *def, rpg_entity **entity, rpg_event_type **type);

#endif
