/* Copying an entity out of a snapshot. */
#ifndef RPG_VIEW_H
#define RPG_VIEW_H

#include "snapshot/reading.h"

/* What one value's definition says of it. */
typedef struct rpg_declared_value {
  rpg_value_view blank; /* as an entity without a cell has it */
  uint32_t index;
  bool has_maximum, is_tagged;
} rpg_declared_value;

typedef struct rpg_declared_values {
  const rpg_declared_value *items;
  size_t count;
} rpg_declared_values;

/* What these give lies on the reading's arena, and is whole only if that has not failed. */
rpg_declared_values rpg_fetch_declared_values(const rpg_reading *reading);
void rpg_view_entity(const rpg_reading *reading, rpg_declared_values declared,
                     const rpg_found_entity *entity, rpg_entity_view *view);

/* For the value whose definition is at that address. */
rpg_number rpg_fetch_number(const rpg_reading *reading, const rpg_found_entity *entity,
                            const rpg_value *address);

/* Whether all that the entity's view would be made from lies in pages that `other` shares, and
 * owes nothing to the clock. */
bool rpg_entity_is_shared(const rpg_reading *reading, const rpg_found_entity *entity,
                          const rpg_image *other);

#endif
