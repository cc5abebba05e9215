/* Notices: events, changes of values and changes of displays, for the host to show.
 *
 * The host subscribes, and then either polls or sets a listener. Subscriptions and notices lie
 * outside the world's block: they outlast a load, and a restore or reset, which causes no notice of
 * what it takes away. Listening changes nothing in the simulation. */
#ifndef RPG_NOTICES_H
#define RPG_NOTICES_H

#include "rpg/displays.h"
#include "rpg/entities.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rpg_notice_kind {
  RPG_NOTICE_EVENT,  /* as it was raised, before its hooks ran */
  RPG_NOTICE_VALUE,  /* it ended a tick other than it ended the last one */
  RPG_NOTICE_DISPLAY /* it was added, has changed or was removed */
} rpg_notice_kind;

typedef struct rpg_notice {
  rpg_notice_kind kind;
  bool resimulating; /* its tick has been run before */
  /* The same whenever this happens in this tick, and on every peer. It hashes who, what and the
   * event's texts, but no amounts: a hit that a rollback only makes weaker is still that hit. */
  uint64_t key;
  int64_t tick;
  rpg_name name; /* of the event or value, or the display's kind */

  /* The subject, as it was then. The id may be stale by now. */
  rpg_entity_id entity;
  uint64_t user_id;
  rpg_point position;

  /* Its `fields` include the numbers, booleans, texts and entities that a script gave it. */
  const rpg_event *event;
  rpg_number new_value, old_value; /* the old one is RPG_NONE the first time */
  rpg_display_id display;
  const rpg_display_info *shown; /* not `valid` if it was removed */
} rpg_notice;

typedef struct rpg_notice_list {
  const rpg_notice *items;
  size_t count;
  size_t dropped; /* for lack of memory: 64 MiB of notices can wait for a poll */
} rpg_notice_list;

/* `name` is an event, a value or a kind of display. A null one takes every event or every display.
 * RPG_ERROR_UNKNOWN if it is not defined; RPG_ERROR_ARGUMENT for an event that is for hooks only.
 */
RPG_API rpg_status rpg_subscribe(rpg_world *world, rpg_notice_kind kind, rpg_name name);
/* Undoes rpg_subscribe() with these arguments. RPG_REFUSED_GONE if there was none. */
RPG_API rpg_status rpg_unsubscribe(rpg_world *world, rpg_notice_kind kind, rpg_name name);

/* Takes the notices since the last poll, oldest first. They are borrowed until the next poll,
 * whatever else is called meanwhile. RPG_ERROR_STATE inside a callback. */
RPG_API rpg_status rpg_poll(rpg_world *world, rpg_notice_list *notices);

/* It may read the world but not change it. The notice lasts until it returns. */
typedef void rpg_listener_fn(void *context, rpg_world *world, const rpg_notice *notice);
/* Has each tick end by handing over its notices, so that none is left to poll. Null switches it
 * off. */
RPG_API void rpg_set_listener(rpg_world *world, rpg_listener_fn *listener, void *context);

/* The field of that name, borrowed from the list; null if there is none. */
RPG_API const rpg_field *rpg_find_field(rpg_field_list fields, rpg_name name);

#ifdef __cplusplus
}
#endif
#endif
