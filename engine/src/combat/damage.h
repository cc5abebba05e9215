/* The damage pipeline. */
#ifndef RPG_DAMAGE_H
#define RPG_DAMAGE_H

#include "stats/value.h"

/* Every hit has a part for each. */
#define RPG_MAX_DAMAGE_TYPES 256
#define RPG_UNTYPED "untyped"
#define RPG_PERIODIC "periodic"

struct rpg_damage_type {
  rpg_definition definition;
  rpg_value *scale;
  const rpg_formula *taken;
};

typedef struct rpg_hit {
  rpg_number amount;
  const rpg_damage_type *type;
  rpg_number_list parts; /* further amounts; checked */
  rpg_entity *source;
  const rpg_tags *tags;
  bool raw;
} rpg_hit;

void rpg_define_built_in_damage(rpg_world *world);
/* Why the entity can be neither hurt nor healed, or RPG_OK. */
rpg_status rpg_refuse_life_change(const rpg_world *world, const rpg_entity *entity);
/* `removed` may be null. */
rpg_status rpg_strike(rpg_world *world, rpg_entity *target, const rpg_hit *given,
                      rpg_number *removed);

#endif
