/* Events: hooks hear them at once, and rules through the tick's queue. */
#ifndef RPG_EVENTS_H
#define RPG_EVENTS_H

#include "rpg/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Why an effect finished. */
typedef enum rpg_reason {
  RPG_REASON_NONE,
  RPG_REASON_EXPIRED,
  RPG_REASON_REMOVED,
  RPG_REASON_DISPELLED,
  RPG_REASON_CLEARED,
  RPG_REASON_CONSUMED,
  RPG_REASON_REPLACED,
  RPG_REASON_DEATH,
  RPG_REASON_DESPAWN,
  RPG_REASON_REVOKED,
  RPG_REASON_UNEQUIPPED
} rpg_reason;

/* "expired", "removed" and so on. Static; null for RPG_REASON_NONE. */
RPG_API const char *rpg_reason_name(rpg_reason reason);

typedef enum rpg_field_type {
  RPG_FIELD_NUMBER,
  RPG_FIELD_BOOLEAN,
  RPG_FIELD_TEXT,
  RPG_FIELD_ENTITY
} rpg_field_type;

/* A plain field of a declared event. */
typedef struct rpg_field {
  rpg_name name;
  rpg_field_type type;
  rpg_number number; /* or the boolean */
  const char *text;
  rpg_entity_id entity;
} rpg_field;

typedef struct rpg_field_list {
  const rpg_field *items;
  size_t count;
} rpg_field_list;

/* Says which members of an rpg_event mean something. */
typedef enum rpg_event_shape {
  RPG_EVENT_PLAIN,    /* fields; for an ability's, target and tags, whose items are then not null */
  RPG_EVENT_HIT,      /* source target tags amount parts type; once landed, absorbed excess */
  RPG_EVENT_HEAL,     /* source target tags amount; once landed, excess */
  RPG_EVENT_NEW_BUFF, /* name source tags duration stacks */
  RPG_EVENT_BUFF,     /* name source tags buff; for lost_buff, reason and dispeller */
  RPG_EVENT_GEAR      /* gear, and the slot as `name` */
} rpg_event_shape;

/* The engine owns it. One goes through all the stages of a hit or a heal. */
typedef struct rpg_event {
  rpg_event_shape shape;
  bool open;   /* hooks may still change its amounts, tags, duration and stacks */
  bool landed; /* the amounts are now the life removed or restored */
  bool cancel;
  rpg_reason reason;
  uint32_t attachment; /* the Lua binding's */
  rpg_entity_id source, target, dispeller;
  rpg_name_list tags; /* with their parents */
  rpg_number amount, absorbed;
  rpg_number excess;       /* overkill or overheal */
  const rpg_number *parts; /* by damage type, as rpg_list_definitions() orders them */
  size_t part_count;
  rpg_name type; /* of the largest part */
  rpg_name name;
  rpg_number duration; /* RPG_NONE: permanent */
  int32_t stacks;
  rpg_effect_id buff;
  rpg_gear_id gear;
  rpg_field_list fields;
} rpg_event;

/* For hooks. All but rpg_event_cancel() give RPG_ERROR_STATE unless the event is open. */

/* Ends the dispatch and, if the event is open, what it announces. */
RPG_API rpg_status rpg_event_cancel(rpg_world *world, const rpg_event *event);
/* The parts of a hit follow in proportion. Below 0 counts as 0. */
RPG_API rpg_status rpg_event_set_amount(rpg_world *world, const rpg_event *event,
                                        rpg_number amount);
RPG_API rpg_status rpg_event_set_part(rpg_world *world, const rpg_event *event, rpg_name type,
                                      rpg_number amount);
RPG_API rpg_status rpg_event_add_tag(rpg_world *world, const rpg_event *event, rpg_name tag);
/* For receiving_buff. */
RPG_API rpg_status rpg_event_set_buff(rpg_world *world, const rpg_event *event, rpg_number duration,
                                      int32_t stacks);

RPG_API rpg_status rpg_define_event(rpg_world *world, const char *name, const char *place);

typedef struct rpg_event_def {
  uint32_t size;
  const char *name, *place;
  const char *label, *text; /* rpg/text.h */
} rpg_event_def;

RPG_API rpg_event_def rpg_default_event_def(void);
/* As rpg_define_event(), with text for players. */
RPG_API rpg_status rpg_declare_event(rpg_world *world, const rpg_event_def *def);

typedef struct rpg_emit_def {
  uint32_t size;
  rpg_field_list fields;
  uint32_t attachment; /* the Lua binding's: leave it 0 */
} rpg_emit_def;

RPG_API rpg_emit_def rpg_default_emit_def(void);

/* Runs the entity's hooks now and queues the rules. `def` may be null.
 * Refusals: gone, loop, overload. */
RPG_API rpg_status rpg_emit(rpg_world *world, rpg_entity_id entity, rpg_name event,
                            const rpg_emit_def *def);
/* The same, later. The timer ends with its entity. Refusal: gone. */
RPG_API rpg_status rpg_emit_after(rpg_world *world, rpg_entity_id entity, rpg_number seconds,
                                  rpg_name event, const rpg_emit_def *def, rpg_timer_id *timer);

#ifdef __cplusplus
}
#endif
#endif
