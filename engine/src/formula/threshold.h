/* Most conditions hold one input against a level that seldom moves: `hp < 0.3 * max_hp`. Whoever
 * keeps the level can answer for a change to that input with one comparison. */
#ifndef RPG_THRESHOLD_H
#define RPG_THRESHOLD_H

#include "formula/formula.h"

typedef struct rpg_threshold {
  rpg_input input;
  bool if_below, if_equal, if_above;
  /* The right-hand side. It may name the input too, and lists an input as often as it is named. */
  rpg_formula level;
} rpg_threshold;

/* Null unless the formula is an input, a comparison and one operand. */
rpg_threshold *rpg_threshold_of(rpg_region *region, const rpg_formula *formula);

static inline bool rpg_threshold_holds(const rpg_threshold *threshold, rpg_number input,
                                       rpg_number level) {
  return input < level   ? threshold->if_below
         : input > level ? threshold->if_above
                         : threshold->if_equal;
}

#endif
