/* The definitions of stats, flags, resources and variables, and of the built-in values. */
#ifndef RPG_VALUE_H
#define RPG_VALUE_H

#include "core/world.h"
#include "formula/formula.h"

/* A cell's key is a value's index and a facet, in 21 bits. */
#define RPG_MAX_VALUES 131072

/* The first values of every world. They lie in the entity itself. */
typedef enum rpg_built_in_value {
  RPG_VALUE_ALIVE,
  RPG_VALUE_X,
  RPG_VALUE_Y,
  RPG_VALUE_Z,
  RPG_VALUE_TEAM,
  RPG_BUILT_IN_VALUES
} rpg_built_in_value;

/* Values share the low 29 bits of a mask. */
#define RPG_MASK_EFFECT_LIST ((rpg_mask)1 << 29) /* which buffs and traits the entity has */
#define RPG_MASK_POLLED ((rpg_mask)1 << 30)      /* something whose changes are not followed */
#define RPG_MASK_EFFECTS ((rpg_mask)1 << 31)     /* the stacks and params of its effects */

#define RPG_MASK_ALL (~(rpg_mask)0)

static inline rpg_mask rpg_value_bit(uint32_t index) { return (rpg_mask)1 << index % 29; }

/* Who has ever read a value, on any entity. It only grows, and spares a change the search for
 * listeners that masks, which share bits, would suggest. */
typedef struct rpg_readership {
  /* The indices of the stats that can be made of it lie in between. */
  uint32_t first_stat, end_stat;
  bool has_formulas, has_observers;
  bool has_keen; /* on a channel that hears every change: sim/stats/change.h */
  bool has_modifiers;
} rpg_readership;

struct rpg_value {
  rpg_definition definition;
  rpg_value_kind kind;
  rpg_mask bit;
  uint32_t key;
  uint32_t cell_hint; /* where its cell was or would be last: entities of one kind agree on that */
  /* 0 until some entity has a cell for it. Bits are dealt out as they are needed, so the many
   * values that nothing touches share none with those that are in use. */
  uint64_t cell_bit;
  uint32_t rank; /* its index; 0 once a reload has made any stat read a newer one */
  bool is_boolean;
  bool is_constant;   /* its own formulas read nothing: see rpg_has_initial() */
  bool is_tagged;     /* so modifiers by tag can reach it */
  rpg_number initial; /* of a resource: its start, or RPG_NONE */
  rpg_mask inputs;    /* of its own formulas */
  const rpg_formula *base, *min, *max, *regen;
  rpg_readership readers;
  rpg_rounding round;
  const rpg_tags *tags;
  /* The ability or cooldown that it is named after, or null. There can be very many such values,
   * so snapshots list only those whose names have been looked up. */
  const rpg_symbol *ability;
  const rpg_tags *implied_tags;        /* that one's, with which it is always read; or null */
  const struct rpg_cooldown *cooldown; /* of NAME_spent and NAME_ready_in; else null */
  rpg_follow on_max_change;
  rpg_each each;
  bool is_life, comes_with_abilities;
  const char *watcher_label;
  uint64_t last_search; /* the world's `searches` when a what-if last listed it */
};

/* The value's bit, for a listener that hears every change and is no formula. */
static inline rpg_mask rpg_keen_bit(rpg_value *value) {
  value->readers.has_keen = true;
  return value->bit;
}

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

/* Whether the entity has the value's `initial`, given that it has no cell for it. */
static RPG_INLINE bool rpg_has_initial(const rpg_entity *entity, const rpg_value *value) {
  return value->is_constant && !(value->is_tagged && entity->has_tag_modifiers);
}

/* As stored: a coordinate may be behind its motion. */
static inline rpg_number rpg_built_in_of(const rpg_entity *entity, uint32_t which) {
  const rpg_number fields[RPG_BUILT_IN_VALUES] = {rpg_truth(entity->alive), entity->position.x,
                                                  entity->position.y, entity->position.z,
                                                  entity->team};
  return fields[which];
}

/* The formula, which may be null, is one of the stat's own or of a modifier of it. A null `stat`
 * stands for any. */
void rpg_note_stat_inputs(rpg_world *world, const rpg_value *stat, const rpg_formula *formula);
void rpg_define_built_in_values(rpg_world *world);
/* The part of installing a value that leaves entities alone. A reload repeats it for one that is
 * not `is_new`. */
void rpg_value_enlist(rpg_world *world, rpg_value *value, bool is_new);

/* After the newest values have been taken back. */
void rpg_values_hide_dropped(rpg_world *world);

/* One of the values that come with an ability or a cooldown. */
typedef struct rpg_ability_value_def {
  rpg_value_kind kind; /* no resource */
  rpg_stat_def stat;   /* of a flag or variable, only what they have in common with a stat */
  const rpg_symbol *ability;
  const rpg_tags *implied_tags;
  const struct rpg_cooldown *cooldown; /* copied */
} rpg_ability_value_def;

rpg_status rpg_define_ability_value(rpg_world *world, const rpg_ability_value_def *def);
/* That `resource` may be life, where `life`, which may be null, is already. */
rpg_status rpg_need_sole_life(rpg_world *world, const rpg_value *resource, const rpg_value *life);
/* That `number` is in range, and 0 or RPG_ONE for a boolean. */
rpg_status rpg_need_fitting(rpg_world *world, const rpg_value *value, rpg_number number);
/* "'hp' is a resource, not a stat". */
rpg_status rpg_need_kind(rpg_world *world, const rpg_value *value, rpg_value_kind kind);

#endif
