/* The damage pipeline. */
#ifndef RPG_DAMAGE_H
#define RPG_DAMAGE_H

#include "stats/resource.h"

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
static RPG_INLINE rpg_status rpg_refuse_life_change(const rpg_world *world,
                                                    const rpg_entity *entity) {
  if (!entity->alive) {
    return rpg_is_valid(entity) ? RPG_REFUSED_DEAD : RPG_REFUSED_GONE;
  }
  return rpg_life_cell(world, entity) == NULL ? RPG_REFUSED_IMMUNE : RPG_OK;
}

/* `removed` may be null. */
rpg_status rpg_strike(rpg_world *world, rpg_entity *target, const rpg_hit *given,
                      rpg_number *removed);

#endif
