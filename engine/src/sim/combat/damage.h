/* Damage types, and the pipelines that deal a hit or a heal. */
#ifndef RPG_DAMAGE_H
#define RPG_DAMAGE_H

#include "core/types.h"
#include "sim/stats/resource.h"

/* Every hit has a part for each type. */
#define RPG_MAX_DAMAGE_TYPES 256
#define RPG_UNTYPED "untyped"
#define RPG_PERIODIC "periodic"

/* How a formula depends on an amount (sim/combat/linearity.h). */
typedef enum rpg_formula_shape {
  RPG_FORMULA_UNKNOWN, /* it is found when it is first needed */
  RPG_FORMULA_CONSTANT,
  RPG_FORMULA_PROPORTIONAL,
  RPG_FORMULA_AFFINE,
  RPG_FORMULA_CURVED
} rpg_formula_shape;

struct rpg_damage_type {
  rpg_definition definition;
  rpg_value *scale;
  const rpg_formula *taken;
  const rpg_tags *declared_tags; /* its name, and those of its definition */
  const rpg_tags *tags;          /* those, and all its rpg_type_taggings */
  /* The type's name for each of the world's patterns; filled in lazily. */
  RPG_ARRAY(const rpg_symbol *) names;
  /* A cache for rpg_typed_tags(), indexed by the serial of the tag set. */
  struct rpg_typed_tags {
    const rpg_tags *without, *with;
  } recent[8];
  rpg_formula_shape taken_shape;
};

/* In a name in a formula, this stands for a damage type. */
#define RPG_TYPE_PLACEHOLDER "TYPE"
#define RPG_MAX_TYPE_PATTERNS 64

static inline rpg_damage_type *rpg_damage_type_at(const rpg_world *world, size_t index) {
  return rpg_definition_at(world, RPG_DEFINITION_DAMAGE_TYPE, (uint32_t)index);
}

const rpg_tags *rpg_add_type_tags(rpg_world *world, rpg_damage_type *type, const rpg_tags *tags);

/* For the commit of a reload: its module's new taggings replace the old. */
void rpg_retag_damage_types(rpg_world *world, const struct rpg_reload *reload);

/* `tags` and the type's. */
static RPG_INLINE const rpg_tags *rpg_typed_tags(rpg_world *world, rpg_damage_type *type,
                                                 const rpg_tags *tags) {
  const struct rpg_typed_tags *known = &type->recent[tags->serial % RPG_COUNT(type->recent)];
  return known->without == tags ? known->with : rpg_add_type_tags(world, type, tags);
}

void rpg_fill_in_patterns(rpg_world *world, rpg_damage_type *type);

/* The value that `pattern`, the index of a name such as TYPE_min, names for the type; or null. */
static RPG_INLINE rpg_value *rpg_type_value(rpg_world *world, rpg_damage_type *type,
                                            uint32_t pattern) {
  if (pattern >= type->names.count)
    rpg_fill_in_patterns(world, type);
  return (rpg_value *)type->names.items[pattern]->value;
}

/* Gives its index. Some type must have such a value, since otherwise the name is a mistake. */
rpg_status rpg_add_type_pattern(rpg_world *world, const rpg_symbol *pattern,
                                const rpg_damage_type *unlisted, uint32_t *index);
/* `tags`, and the "vs." tags that the target calls for. */
const rpg_tags *rpg_add_tags_against(rpg_world *world, const rpg_entity *target,
                                     const rpg_tags *tags);

/* The tags of a hit on `target`. One whose source is gone, or that has none, gains no "vs." tag. */
static inline const rpg_tags *rpg_hit_tags(rpg_world *world, const rpg_entity *source,
                                           const rpg_entity *target, const rpg_tags *tags) {
  return rpg_is_valid(source) && world->definitions.tags_targets
             ? rpg_add_tags_against(world, target, tags)
             : tags;
}

typedef struct rpg_hit {
  rpg_number amount;
  const rpg_damage_type *type;
  rpg_entity *source;
  const rpg_tags *tags;
  const rpg_hit_def *compound; /* checked, if it has further parts or is rolled; else null */
  struct rpg_dry_run *dry_run; /* null for a real hit */
  const rpg_effect *periodic;  /* whose periodic damage it is, or null */
  bool raw;
} rpg_hit;

/* A share of a part that has been converted in order. */
typedef struct rpg_portion {
  uint32_t type;
  bool is_final;
  rpg_number weight;
  const rpg_tags *origins; /* of the types that it has been */
} rpg_portion;

/* What the steps of a hit share while it is being dealt. It lies on the C stack. */
typedef struct rpg_hit_work {
  const rpg_hit *given;
  struct rpg_dry_run *dry_run;       /* that of `given`, which each step asks for */
  struct rpg_hit_explainer *account; /* of a real hit, while a tool listens; else null */
  RPG_ARRAY(rpg_portion) portions;
  struct rpg_range *ranges; /* while it is rolled: see rpg_roll_hit() */
} rpg_hit_work;

/* The sum of the weights of one type's portions. */
static inline rpg_number rpg_weight_of_type(const rpg_hit_work *work, uint32_t type) {
  rpg_number sum = 0;
  for (uint32_t i = 0; i < work->portions.count; i++)
    sum = rpg_add(sum, work->portions.items[i].type == type ? work->portions.items[i].weight : 0);
  return sum;
}

void rpg_define_built_in_damage(rpg_world *world);

/* Why the entity can be neither hurt nor healed, or RPG_OK. */
static RPG_INLINE rpg_status rpg_refuse_life_change(const rpg_world *world,
                                                    const rpg_entity *entity) {
  if (!entity->alive)
    return rpg_is_valid(entity) ? RPG_REFUSED_DEAD : RPG_REFUSED_GONE;
  return !rpg_is_world(entity) && rpg_has_resource(entity, world->definitions.life)
             ? RPG_OK
             : RPG_REFUSED_IMMUNE;
}

/* Checks the API's description of a hit. */
rpg_status rpg_hit_from_def(rpg_world *world, const rpg_hit_def *def, rpg_hit *hit);
/* `removed` may be null. */
rpg_status rpg_apply_damage(rpg_world *world, rpg_entity *target, const rpg_hit *given,
                            rpg_number *removed);

/* What the hit's source, and its target's `taken`, would make of a part of this size. */
rpg_number rpg_scale_part(rpg_world *world, const rpg_event_instance *hit, rpg_damage_type *type,
                          rpg_number part);
rpg_number rpg_mitigate_part(rpg_world *world, const rpg_event_instance *hit, rpg_damage_type *type,
                             rpg_number part);

/* `source` and `restored` may be null. */
rpg_status rpg_apply_heal(rpg_world *world, rpg_entity *target, rpg_number amount,
                          rpg_entity *source, const rpg_tags *tags, rpg_number *restored);

#endif
