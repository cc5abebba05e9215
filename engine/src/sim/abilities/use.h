/* Using an ability: whether one may, and what then happens. */
#ifndef RPG_USE_H
#define RPG_USE_H

#include "sim/abilities/cast.h"

typedef struct rpg_use {
  rpg_world *world;
  rpg_entity *caster;
  rpg_ability *ability;
  const rpg_aim *aim;
  bool has_been_cast;       /* so what only keeps it from starting no longer counts */
  const rpg_value *blocker; /* set with RPG_REFUSED_BLOCKED */
} rpg_use;

/* The buff of a toggle that is on; else null. */
rpg_effect *rpg_toggled_buff(const rpg_use *use);
/* The refusal, or RPG_OK. */
rpg_status rpg_check_use(rpg_use *use);
/* The part of that which concerns the target. */
rpg_status rpg_check_aim(const rpg_use *use);
/* Pays, and does what the ability does. `carry_over` is in exact ticks. */
rpg_status rpg_take_effect(const rpg_use *use, rpg_number carry_over);

#endif
