/* The definitions of stats, flags, resources and variables, and of the built-in values. */
#ifndef RPG_VALUE_H
#define RPG_VALUE_H

#include "formula/formula.h"
#include "world/world.h"

/* A cell's key is a value's index and a facet, in 16 bits. */
#define RPG_MAX_VALUES 8192

/* The first values of every world. They lie in the entity itself. */
typedef enum rpg_built_in_value {
  RPG_VALUE_ALIVE,
  RPG_VALUE_X,
  RPG_VALUE_Y,
  RPG_VALUE_Z,
  RPG_VALUE_TEAM,
  RPG_BUILT_IN_VALUES
} rpg_built_in_value;

/* Values share the low 30 bits of a mask. */
#define RPG_MASK_POLLED ((rpg_mask)1 << 30)  /* something whose changes are not followed */
#define RPG_MASK_EFFECTS ((rpg_mask)1 << 31) /* the entity's effects, their stacks and params */

static inline rpg_mask rpg_value_bit(uint32_t index) { return (rpg_mask)1 << index % 30; }

struct rpg_value {
  rpg_definition definition;
  rpg_value_kind kind;
  rpg_mask bit;
  uint16_t key;
  uint16_t rank;      /* its index; 0 once a reload has made any stat read a newer one */
  uint16_t cell_hint; /* where its cell was found last: entities of one kind agree on that */
  bool is_boolean;
  bool is_constant;   /* an entity with no cell for it has `initial` */
  rpg_number initial; /* of a resource: its start, or RPG_NONE */
  rpg_mask inputs;    /* of its own formulas */
  const rpg_formula *base, *min, *max, *regen;
  rpg_rounding round;
  const rpg_tags *tags;
  rpg_follow on_max_change;
  rpg_each each;
  bool is_life;
  const char *watcher_label;
};

typedef struct rpg_tagged_stat {
  rpg_node node;
  rpg_value *stat;
} rpg_tagged_stat;

/* A stat or a flag: computed, never assigned. */
static inline bool rpg_is_derived(const rpg_value *value) { return value->kind <= RPG_VALUE_FLAG; }

static inline const char *rpg_value_name(const rpg_value *value) {
  return value->definition.symbol->text;
}

static inline rpg_value *rpg_value_at(const rpg_world *world, uint32_t index) {
  return rpg_definition_at(world, RPG_DEFINITION_VALUE, index);
}

static inline rpg_value *rpg_built_in(const rpg_world *world, rpg_built_in_value which) {
  return rpg_value_at(world, which);
}

static inline rpg_list rpg_stats_tagged(const rpg_world *world, const rpg_symbol *tag) {
  return rpg_map_list(&world->definitions.stats_by_tag, (uint64_t)tag->name.index + 1);
}

void rpg_define_built_in_values(rpg_world *world);
/* The part of installing a stat or flag, or a resource, that leaves entities alone. */
void rpg_stat_enlist(rpg_world *world, rpg_value *stat);
void rpg_resource_enlist(rpg_world *world, rpg_value *resource);
/* That `resource` may be life, where `life`, which may be null, is already. */
rpg_status rpg_need_sole_life(rpg_world *world, const rpg_value *resource, const rpg_value *life);
/* That `number` is in range, and 0 or RPG_ONE for a boolean. */
rpg_status rpg_need_fitting(rpg_world *world, const rpg_value *value, rpg_number number);
/* "'hp' is a resource, not a stat". */
rpg_status rpg_need_kind(rpg_world *world, const rpg_value *value, rpg_value_kind kind);

#endif
