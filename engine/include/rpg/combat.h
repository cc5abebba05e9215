/* Damage, healing, death and revival. */
#ifndef RPG_COMBAT_H
#define RPG_COMBAT_H

#include "rpg/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_damage_type_def {
  uint32_t size;
  const char *name, *place;
  const char *scale; /* a stat of the source */
  const char *taken; /* a formula on the target, with `amount` and `source.NAME` */
} rpg_damage_type_def;

RPG_API rpg_damage_type_def rpg_default_damage_type_def(void);
RPG_API rpg_status rpg_define_damage_type(rpg_world *world, const rpg_damage_type_def *def);

typedef struct rpg_hit_def {
  uint32_t size;
  rpg_number amount;
  rpg_name type;         /* of `amount`; null: "untyped" */
  rpg_number_list parts; /* further amounts, by damage type */
  rpg_entity_id source;  /* may be null, or gone */
  rpg_name_list tags;
  bool raw; /* skips the source's hooks and scaling */
} rpg_hit_def;

RPG_API rpg_hit_def rpg_default_hit_def(void);
/* Gives the life removed. Refusals: gone, dead, immune, cancelled. */
RPG_API rpg_status rpg_damage(rpg_world *world, rpg_entity_id target, const rpg_hit_def *def,
                              rpg_number *removed);

typedef struct rpg_heal_def {
  uint32_t size;
  rpg_number amount;
  rpg_entity_id source; /* may be null, or gone */
  rpg_name_list tags;
} rpg_heal_def;

RPG_API rpg_heal_def rpg_default_heal_def(void);
/* Gives the life restored. Refusals: gone, dead, immune, cancelled. */
RPG_API rpg_status rpg_heal(rpg_world *world, rpg_entity_id target, const rpg_heal_def *def,
                            rpg_number *restored);

/* `life` is above 0, or RPG_NONE for full. Refusals: gone, alive; dead, if its maximum is 0. */
RPG_API rpg_status rpg_revive(rpg_world *world, rpg_entity_id entity, rpg_number life);

#ifdef __cplusplus
}
#endif
#endif
