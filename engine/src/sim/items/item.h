/* Item bases and affixes, which are effect types with a little more; and items, which are data. */
#ifndef RPG_ITEM_H
#define RPG_ITEM_H

#include "sim/effects/effect_type.h"

#define RPG_MAX_AFFIXES 64

typedef struct rpg_base_type {
  rpg_effect_type effect;
  rpg_symbol *slot; /* or null */
  uint32_t max_affixes[RPG_AFFIX_SUFFIX + 1];
} rpg_base_type;

typedef struct rpg_affix_weight {
  rpg_symbol *tag; /* null: any item */
  rpg_number weight;
} rpg_affix_weight;

typedef struct rpg_affix_type {
  rpg_effect_type effect;
  rpg_affix_kind kind;
  uint32_t weight_count;
  rpg_symbol *group;
  rpg_number level, max_level;
  rpg_affix_weight *weights;
} rpg_affix_type;

/* That its base, affixes and params are all defined. The two look-ups below rely on it. */
rpg_status rpg_item_check(rpg_world *world, const rpg_item *item);

static inline rpg_base_type *rpg_base_of(const rpg_world *world, const rpg_item *item) {
  return (rpg_base_type *)rpg_definition_of(rpg_names_find(world->names, item->base),
                                            RPG_DEFINITION_ITEM);
}

static inline rpg_affix_type *rpg_affix_of(const rpg_world *world, const rpg_item_affix *affix) {
  const rpg_symbol *symbol = rpg_names_find(world->names, affix->name);
  return (rpg_affix_type *)rpg_definition_of(symbol, RPG_DEFINITION_AFFIX);
}

rpg_item rpg_item_copy(rpg_region *region, const rpg_item *item);
/* A copy with every param: those left out are rolled, or else take their defaults. */
rpg_item rpg_item_complete(rpg_world *world, rpg_region *region, const rpg_item *item, bool roll);

#endif
