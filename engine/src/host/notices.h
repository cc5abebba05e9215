/* Making notices. What they are measured against lies in the world's block, so that a tick that is
 * run again after a restore gives the same notices with the same keys. */
#ifndef RPG_NOTICES_PRIVATE_H
#define RPG_NOTICES_PRIVATE_H

#include "base/array.h"
#include "base/map.h"
#include "world/types.h"

typedef struct rpg_noticing {
  RPG_ARRAY(uint32_t) values; /* the indices of those that are followed */
  uint32_t revision;          /* of the mailbox, when `values` was made */
  uint32_t value_count;       /* how many were defined then */
  rpg_map repeats;            /* how often each thing has happened in tick `repeats_tick` */
  int64_t repeats_tick;
} rpg_noticing;

struct rpg_display;

/* Each does nothing without a subscription. */
void rpg_notice_event(rpg_world *world, const rpg_entity *subject, const rpg_symbol *name,
                      const rpg_event *event);
void rpg_notice_display(rpg_world *world, const struct rpg_display *display);
void rpg_notice_newcomer(rpg_world *world, rpg_entity *entity);
/* Differs when what the display shows does. 0 without a subscription. */
uint64_t rpg_display_fingerprint(const rpg_world *world, const struct rpg_display *display);

/* The end of a tick: notices the values that have changed, and delivers. */
void rpg_notices_step(rpg_world *world);

#endif
