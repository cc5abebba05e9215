/* The tiers of an affix: rows of a sheet that differ in their names, levels and ranges.
 * Their modifiers and their text are compiled once, for the first. */
#ifndef RPG_TIERS_H
#define RPG_TIERS_H

#include "sim/items/item.h"

/* Whether their modifiers and their texts would compile alike. Both are of a batch, whose defs have
 * today's sizes and no null list. */
bool rpg_is_tier_of(const rpg_affix_def *first, const rpg_affix_def *def);
/* For a tier that has been defined without its modifiers and its text. */
void rpg_tier_borrow(rpg_effect_type *tier, rpg_effect_type *first);

#endif
