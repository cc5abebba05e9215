/* Gear: an item as it is worn, with one effect for its base and one for each affix. */
#ifndef RPG_GEAR_H
#define RPG_GEAR_H

#include "sim/effects/effect.h"

struct rpg_gear {
  rpg_object object;
  rpg_node in_owner;
  rpg_entity *owner;
  rpg_symbol *slot;
  rpg_item item;        /* as it was read, with every param */
  rpg_effect **effects; /* the base's, then the affixes'; good while the gear is live */
  rpg_region region;
  bool has_item_scope; /* some part had modifiers with item scope, when it was created */
};

/* The slot that `item`, which has been checked, goes in: `wanted`, or else its base's own. */
rpg_status rpg_gear_slot(rpg_world *world, const rpg_item *item, rpg_name wanted,
                         rpg_symbol **slot);
/* Null if the slot is empty. */
rpg_gear *rpg_gear_in(rpg_world *world, const rpg_entity *entity, const rpg_symbol *slot);
/* The base's type at 0, then the affixes'. */
rpg_effect_type *rpg_item_part(const rpg_world *world, const rpg_item *item, size_t index);
/* In its slot, with no effects yet. */
rpg_gear *rpg_gear_create(rpg_world *world, rpg_entity *owner, rpg_symbol *slot,
                          const rpg_item *item);
/* Makes an effect that is not yet attached the gear's `index`th. */
void rpg_gear_adopt(rpg_gear *gear, size_t index, rpg_effect *effect);
/* Creates and adopts its `index`th. */
rpg_effect *rpg_gear_create_effect(rpg_world *world, rpg_gear *gear, size_t index);
/* Rolls what a spawn's item leaves out, and equips it. */
rpg_status rpg_gear_issue(rpg_world *world, rpg_entity *entity, const rpg_item *item);
/* Ends it, and leaves its effects to the caller. */
void rpg_gear_leave_slot(rpg_world *world, rpg_gear *gear);
/* Its effects have finished with their owner. */
void rpg_gear_drop_all(rpg_world *world, rpg_entity *entity);
void rpg_gear_free(rpg_world *world, rpg_object *object);
/* The allocation check for wearing an item, whose 65 effects can be more than the headroom. */
rpg_status rpg_gear_admit(rpg_world *world, const rpg_item *item);

#endif
