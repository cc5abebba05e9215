/* Working off the queue of a tick (core/world.h). */
#ifndef RPG_QUEUE_RULES_H
#define RPG_QUEUE_RULES_H

#include "core/world.h"

/* Whether the entry can still do anything. A save leaves out those that cannot. */
bool rpg_queue_entry_is_pending(const rpg_queue_entry *entry);
/* Outside the queue's step only. */
bool rpg_queue_has_pending_entry(const rpg_queue *queue);
/* Why no further event may be queued in this tick, with a report; or RPG_OK. */
rpg_status rpg_queue_refusal(rpg_world *world);
/* The same for an event that is being raised. What has happened cannot be refused, so `tick_events`
 * stops a built-in event only if it may be causing itself. */
rpg_status rpg_queue_admit_event(rpg_world *world, const rpg_event_type *type);
void rpg_queue_step(rpg_world *world);

#endif
