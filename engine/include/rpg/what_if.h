/* What-ifs: an entity's numbers as they would be after some changes, which are then taken back.
 *
 * Conditions, groups, resources' maximums, the buffs of the entity's auras and the live buffs that
 * it is the source of follow, as after a real change. No hook runs but those of a `predictable`
 * effect, no dice are drawn, and no trace is left. A change that would be refused, such as a buff
 * to which the entity is immune, makes no difference. They work wherever the world can be read, and
 * inside one another. */
#ifndef RPG_WHAT_IF_H
#define RPG_WHAT_IF_H

#include "rpg/items.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rpg_change_kind {
  RPG_CHANGE_EQUIP,   /* `item`, in the slot `name`, or if that is null its base's own */
  RPG_CHANGE_UNEQUIP, /* the slot `name` */
  RPG_CHANGE_GRANT,   /* the trait `name`, with `params` */
  RPG_CHANGE_REVOKE,  /* the trait `name` */
  RPG_CHANGE_APPLY,   /* the buff `name`, with `params`, `stacks` and `source` */
  RPG_CHANGE_MODIFY   /* `modifiers` */
} rpg_change_kind;

typedef struct rpg_change {
  rpg_change_kind kind;
  rpg_name name;
  rpg_item item;
  uint32_t attachment; /* the gear's while it is worn. It stays the caller's, and is not released */
  rpg_number_list params;
  int32_t stacks; /* 0: one */
  rpg_entity_id source;
  rpg_modifier_list modifiers;
} rpg_change;

typedef struct rpg_change_list {
  const rpg_change *items;
  size_t count;
} rpg_change_list;

typedef struct rpg_stat_difference {
  rpg_name name; /* of a stat or a flag */
  rpg_number before, after;
  bool is_boolean;
} rpg_stat_difference;

typedef struct rpg_stat_difference_list {
  const rpg_stat_difference *items;
  size_t count;
} rpg_stat_difference_list;

/* The stats and flags that would differ, in order of definition. Refusal: gone. */
RPG_API rpg_status rpg_what_if(rpg_world *world, rpg_entity_id entity, rpg_change_list changes,
                               rpg_stat_difference_list *differences);

/* It may only read, and must return. */
typedef void rpg_what_if_fn(void *context, rpg_world *world, rpg_entity_id entity);
/* Calls `read` while the changes are in force. Refusal: gone. */
RPG_API rpg_status rpg_read_what_if(rpg_world *world, rpg_entity_id entity, rpg_change_list changes,
                                    rpg_what_if_fn *read, void *context);
RPG_API bool rpg_in_what_if(const rpg_world *world);

#ifdef __cplusplus
}
#endif
#endif
