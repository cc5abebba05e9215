/* Events: their types, and the record that one occurrence carries to hooks and rules. */
#ifndef RPG_EVENT_H
#define RPG_EVENT_H

#include "world/world.h"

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

/* ---- Records (record.c) ---- */

/* It is no object: nothing walks records, so one is freed with its last reference. */
struct rpg_record {
  rpg_event event; /* what callbacks see */
  uint32_t references, size;
  bool revised; /* since the script's half was last brought up to date */
  const rpg_tags *tags;
  const rpg_tags *typed_tags; /* see rpg_tags_of_whole(); null until it is asked for */
  uint64_t part_bits; /* which parts were above 0 when they were last summed; until then, all */
  struct rpg_hit_work *work; /* of a hit, while it is being dealt */
  rpg_entity *source, *target, *dispeller;
  rpg_object *thing; /* the buff or gear */
  /* A hit's parts follow; or the fields, the entities that they name, and their texts. */
};

static inline rpg_number *rpg_record_parts(rpg_record *record) {
  return (rpg_number *)(record + 1);
}

enum { RPG_PARTY_HAS_SOURCE = 1, RPG_PARTY_IS_SELF = 2, RPG_PARTY_BITS = 2 };

static inline unsigned rpg_parties(const rpg_entity *source, const rpg_entity *target) {
  return (rpg_is_valid(source) ? RPG_PARTY_HAS_SOURCE : 0) |
         (source == target ? RPG_PARTY_IS_SELF : 0);
}

/* An event without a target is aimed at the entity that hears it. */
static inline unsigned rpg_parties_of(const rpg_record *record, const rpg_entity *hearer) {
  return rpg_parties(record->source, record->target != NULL ? record->target : hearer);
}

/* By field: the entity that it names, or null. */
static inline rpg_entity **rpg_record_entities(rpg_record *record) {
  return (rpg_entity **)((rpg_field *)(record + 1) + record->event.fields.count);
}

/* Each has one reference. */
rpg_record *rpg_record_create(rpg_world *world, rpg_event_shape shape, size_t trailing_size);
rpg_record *rpg_record_of_hit(rpg_world *world, rpg_entity *source, rpg_entity *target,
                              const rpg_tags *tags);
rpg_record *rpg_record_of_buff(rpg_world *world, rpg_effect *buff, rpg_entity *dispeller);
rpg_record *rpg_record_of_gear(rpg_world *world, rpg_gear *gear);
rpg_status rpg_fields_check(rpg_world *world, rpg_field_list fields);
rpg_record *rpg_record_of_fields(rpg_world *world, rpg_field_list fields, uint32_t attachment);
void rpg_record_set_parties(rpg_world *world, rpg_record *record, rpg_entity *source,
                            rpg_entity *target, const rpg_tags *tags);

void rpg_record_set_tags(rpg_record *record, const rpg_tags *tags);
/* Retaining, releasing and showing ignore null. */
static inline rpg_record *rpg_record_retain(rpg_record *record) {
  if (record != NULL) {
    record->references++;
  }
  return record;
}

void rpg_record_free(rpg_world *world, rpg_record *record);

static inline void rpg_record_release(rpg_world *world, rpg_record *record) {
  if (record != NULL && --record->references == 0) {
    rpg_record_free(world, record);
  }
}

void rpg_record_refresh(rpg_world *world, const rpg_record *record);

/* Brings the script's half up to date, and gives what a callback sees. */
static inline const rpg_event *rpg_record_show(rpg_world *world, rpg_record *record) {
  if (record == NULL) {
    return NULL;
  }
  if (record->revised && record->event.attachment != 0) {
    rpg_record_refresh(world, record);
  }
  record->revised = false;
  return &record->event;
}

/* After a change to a hit's parts: sets its amount and type. */
void rpg_record_sum_parts(rpg_world *world, rpg_record *hit);
/* The parts follow in proportion, and add up to it exactly. */
void rpg_record_set_amount(rpg_world *world, rpg_record *hit, rpg_number amount);
/* For `ev.NAME`: a number or boolean, else 0. */
rpg_number rpg_record_field(rpg_world *world, const rpg_record *record, rpg_name name);

/* A hook that cancels one stage of a landed hit ends only that stage's dispatch. */
static inline void rpg_record_reopen_dispatch(rpg_record *record) {
  record->revised |= record->event.cancel;
  record->event.cancel = false;
}

/* ---- Turns ---- */

static RPG_INLINE void rpg_queue_push(rpg_world *world, rpg_turn turn) {
  /* Only an event makes a new generation: held triggers that follow one another are no loop. */
  const bool is_event = turn.kind == RPG_TURN_TRIGGER || turn.kind == RPG_TURN_AWAITED;
  turn.generation = world->queue.generation + (is_event || world->queue.generation == 0);
  rpg_retain(turn.subject);
  rpg_retain(turn.effect);
  rpg_record_retain(turn.record);
  RPG_PUSH(world->zone, world->queue.turns, turn);
}

static RPG_INLINE void rpg_turn_release(rpg_world *world, const rpg_turn *turn) {
  rpg_release(world, turn->subject);
  rpg_release(world, turn->effect);
  rpg_record_release(world, turn->record);
}

/* ---- Raising ---- */

static RPG_INLINE rpg_list rpg_hooks_for(const rpg_entity *entity, rpg_built_in_event_type which) {
  return rpg_roster_at(entity, rpg_key(RPG_ROSTER_HOOKS, which, 0));
}

static RPG_INLINE bool rpg_has_hooks(const rpg_entity *entity, rpg_built_in_event_type which) {
  return rpg_hooks_for(entity, which).first != NULL;
}

static RPG_INLINE rpg_list rpg_roster_for(const rpg_entity *entity, rpg_roster roster,
                                          const rpg_event_type *type) {
  return rpg_roster_at(entity, rpg_key(roster, type->definition.index, 0));
}

static RPG_INLINE bool rpg_has_queue_listeners(const rpg_entity *entity,
                                               const rpg_event_type *type) {
  return type->rules.count > 0 ||
         rpg_roster_for(entity, RPG_ROSTER_EVENT_RULES, type).first != NULL ||
         rpg_roster_for(entity, RPG_ROSTER_AWAITED, type).first != NULL;
}

/* A run that gets its turn before the event does may yet begin to wait for it. Turns that
 * have lapsed do not count, since a loaded world lacks them. */
static inline bool rpg_may_be_awaited(const rpg_world *world) {
  const rpg_queue *queue = &world->queue;
  return queue->turns.count > 0 && (queue->generation > 0 || rpg_queue_has_pending_turn(queue));
}

static inline bool rpg_host_hears_events(const rpg_host *host) {
  return host->observer != NULL || rpg_mailbox_takes(&host->mailbox, RPG_NOTICE_EVENT);
}

/* Whether rpg_announce() could make a difference. */
static RPG_INLINE bool rpg_needs_announcing(const rpg_world *world, const rpg_entity *entity,
                                            const rpg_event_type *type) {
  return rpg_may_be_awaited(world) || rpg_host_hears_events(world->host) ||
         rpg_has_queue_listeners(entity, type);
}

/* False if raising it could make no difference, so that no record need be made. */
static RPG_INLINE bool rpg_has_listeners(const rpg_world *world, const rpg_entity *entity,
                                         const rpg_event_type *type) {
  return rpg_needs_announcing(world, entity, type) ||
         rpg_roster_for(entity, RPG_ROSTER_HOOKS, type).first != NULL;
}

static RPG_INLINE bool rpg_is_heard(const rpg_world *world, const rpg_entity *entity,
                                    rpg_built_in_event_type which) {
  return rpg_has_listeners(world, entity, rpg_built_in_event(world, which));
}

/* Tells the observer and the mailbox of an event. */
void rpg_tell_host(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                   const rpg_record *record);
/* Queues its rules and waits. That comes before its hooks, so that causes precede what they cause.
 */
void rpg_announce(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                  rpg_record *record);
/* Announces it, then runs its hooks. */
void rpg_raise(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
               rpg_record *record);
void rpg_raise_plain(rpg_world *world, rpg_entity *entity, rpg_built_in_event_type which);
/* One stage of a hit or heal that has landed; skipped for an entity that is null or gone. */
void rpg_raise_stage(rpg_world *world, rpg_entity *entity, rpg_built_in_event_type which,
                     rpg_record *record);

/* Raises a declared event, unless that would be one too many in a loop or a tick. */
rpg_status rpg_emit_record(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                           rpg_record *record);
/* For the API's two ways to emit: finds the event and the entity, and checks `def`. */
rpg_status rpg_emit_check(rpg_world *world, rpg_entity_id id, rpg_name name,
                          const rpg_emit_def *def, rpg_entity **entity, rpg_event_type **type);

#endif
