/* Most formulas only hold a resource or a variable against a level that seldom moves, as
 * `hp < 0.3 * max_hp` does. So its cell keeps a no-notify range: while it stays inside, no stat,
 * rule or wait can come out differently, and none is told.
 *
 * Each read by a formula narrows the range: to one side of the level, or to nothing if the formula
 * takes the number itself. A write from outside it tells everyone and opens it wide, since all
 * that were told will read again. */
#ifndef RPG_NO_NOTIFY_H
#define RPG_NO_NOTIFY_H

#include "rpg/base.h"

#include <string.h>

/* Both ends are coarse, and outside it. All zeros is an empty one. */
typedef struct rpg_no_notify_range {
  int16_t low, high;
} rpg_no_notify_range;

#define RPG_NO_NOTIFY_EVERYWHERE ((rpg_no_notify_range){INT16_MIN, INT16_MAX})

/* To within 1%, in the same order: so a strict order of two coarse numbers holds of the exact ones.
 */
static inline int16_t rpg_coarse(rpg_number number) {
  const float rounded = (float)number;
  uint32_t bits = 0;
  memcpy(&bits, &rounded, sizeof bits);
  const int magnitude = (int)(bits >> 16 & INT16_MAX);
  return (int16_t)(number < 0 ? -magnitude : magnitude);
}

static inline bool rpg_no_notify_includes(rpg_no_notify_range no_notify, rpg_number number) {
  const int16_t coarse = rpg_coarse(number);
  return coarse > no_notify.low && coarse < no_notify.high;
}

/* `level` is as for an rpg_reader. */
static inline void rpg_no_notify_narrow(rpg_no_notify_range *no_notify, rpg_number number,
                                        rpg_number level) {
  const int16_t coarse = rpg_coarse(level);
  if (level == RPG_NONE || number == level)
    *no_notify = (rpg_no_notify_range){0};
  else if (number < level && coarse < no_notify->high)
    no_notify->high = coarse;
  else if (number > level && coarse > no_notify->low)
    no_notify->low = coarse;
}

#endif
