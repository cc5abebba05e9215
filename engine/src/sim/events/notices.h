/* Making notices for the host.
 *
 * The state that they are compared with lies in the world's block, so that a tick that is run again
 * after a restore gives the same notices with the same keys. */
#ifndef RPG_NOTICES_PRIVATE_H
#define RPG_NOTICES_PRIVATE_H

#include "base/array.h"
#include "base/map.h"
#include "core/types.h"

struct rpg_display;

/* Each does nothing without a subscription. */
void rpg_notice_event(rpg_world *world, const rpg_entity *subject, const rpg_symbol *name,
                      const rpg_event *event);
void rpg_notice_display(rpg_world *world, const struct rpg_display *display);
void rpg_notice_new_entity(rpg_world *world, rpg_entity *entity);
/* Differs when what the display shows does. 0 without a subscription. */
uint64_t rpg_display_fingerprint(const rpg_world *world, const struct rpg_display *display);

/* The end of a tick: notices the values that have changed, and delivers. */
void rpg_notices_step(rpg_world *world);

#endif
