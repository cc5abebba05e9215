/* The queue of a tick: first in, first out, and the only place from which a run is entered. */
#ifndef RPG_QUEUE_H
#define RPG_QUEUE_H

#include "base/array.h"
#include "core/types.h"

/* What an entry's `subject` is, and what else it has. */
typedef enum rpg_queue_entry_kind {
  RPG_ENTRY_TRIGGER, /* an entity; rule, effect, event instance: an event rule has been triggered */
  RPG_ENTRY_ONGOING, /* a rule instance that has turned true */
  RPG_ENTRY_AWAITED, /* an entity; event_type, event instance: for the runs that wait for it by then
                      */
  RPG_ENTRY_RESUME,  /* a run, waiting or held; serial, and event instance if it awaited one */
  RPG_ENTRY_DEPARTURE /* an entity that was despawned */
} rpg_queue_entry_kind;

/* It holds a reference to its subject, effect and event instance. */
typedef struct rpg_queue_entry {
  rpg_queue_entry_kind kind;
  uint32_t generation;
  void *subject;
  union {
    rpg_rule *rule;
    const rpg_event_type *event_type;
    uint64_t serial; /* of the wait: the entry lapses if the run has moved on since */
  };
  rpg_effect *effect;
  rpg_event_instance *instance;
} rpg_queue_entry;

enum { RPG_TRAIL_LENGTH = 8, RPG_MAX_BUILT_IN_EVENTS = 32 };

typedef struct rpg_queue {
  RPG_ARRAY(rpg_queue_entry) entries;
  uint32_t generation; /* of the entry in progress, from 1; 0 outside the queue's step */
  uint32_t raised;     /* events, by rules, in this tick */
  /* While events come faster than their rules can run, each step that raises them may add only
   * `intake` entries in a tick; 0: any number. Its own backlog takes no memory for each piece of
   * work, and holds up no event of a player's. `room` is the length at which the step must stop. */
  uint32_t intake, room;
  uint32_t interrupted;                /* the entries at the back that finish the one in progress */
  bool has_throttled;                  /* in this tick */
  bool has_places, has_footprints;     /* some run has had them: sim/rules/footprint.h */
  const char *trail[RPG_TRAIL_LENGTH]; /* a rule of each recent generation, to show a loop */
  /* The generation whose rules first raised each built-in event in this tick; or 0. */
  uint32_t first_raised[RPG_MAX_BUILT_IN_EVENTS];
} rpg_queue;

#define RPG_MAX_INTAKE (UINT32_C(1) << 28)

/* Entries are pushed and released in sim/events/event.h, with the event instances that they hold.
 */

#endif
