/* Applying buffs. */
#ifndef RPG_APPLY_H
#define RPG_APPLY_H

#include "sim/effects/effect.h"

#define RPG_MAX_STACKS 1000000000

typedef struct rpg_application {
  rpg_effect_type *type;
  rpg_entity *source;
  int32_t stacks;
  rpg_number duration;    /* RPG_NONE: the buff's own */
  rpg_number_list params; /* checked */
  bool by_aura;           /* it lasts while it is granted, whatever its duration */
  const rpg_cast *cast;   /* a new instance gets a copy, before any hook runs */
} rpg_application;

/* The instance that another application from this source would refresh, or null. */
static RPG_INLINE rpg_effect *rpg_instance_to_refresh(const rpg_entity *entity,
                                                      const rpg_effect_type *type,
                                                      const rpg_entity *source) {
  if (type->instances == RPG_INSTANCES_PER_SOURCE) {
    const rpg_node *node = rpg_keyed_list_at(entity, rpg_by_source_key(type, source)).first;
    return node == NULL ? NULL : RPG_CONTAINER(rpg_link, node, node)->effect;
  }
  return type->instances == RPG_INSTANCES_ONE ? rpg_oldest_instance(entity, type) : NULL;
}

rpg_status rpg_buff_apply(rpg_world *world, rpg_entity *entity, const rpg_application *application);

/* The first steps of an application, which change nothing. The second gives the refusal, or else
 * the numbers and stacks that the instance would have. `existing` is null for a new one. */
rpg_status rpg_buff_check(rpg_world *world, const rpg_effect_type *type, const rpg_apply_def *def);
rpg_status rpg_buff_draft(rpg_world *world, rpg_entity *entity, const rpg_application *application,
                          const rpg_effect *existing, rpg_draft *draft);
/* Moves the buff's end as a refresh for this duration does, in whole ticks and exact ones. Its
 * timer stays. */
void rpg_refresh_end(rpg_world *world, rpg_effect *buff, int64_t duration, rpg_number exact);

#endif
