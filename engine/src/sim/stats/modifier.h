/* Modifiers: compiled once as specs, and linked into the cell of their stat or tag. */
#ifndef RPG_MODIFIER_H
#define RPG_MODIFIER_H

#include "base/offset.h"
#include "sim/stats/cell.h"
#include "sim/stats/scope.h"

/* What a modifier asks of the read that it counts in. */
typedef struct rpg_modifier_filter {
  const rpg_tags *only;
  rpg_name_list any_of, none_of; /* as given: a tag's parents are not implied */
  bool needs_target;
} rpg_modifier_filter;

typedef struct rpg_modifier_spec {
  rpg_operation operation;
  rpg_part part;
  rpg_number constant;
  const rpg_formula *formula; /* null: `constant` */
  const rpg_formula *when;
  const rpg_modifier_filter *filter; /* or null */
  rpg_mask inputs;
  bool item_scope;
  /* 1 + the index of the newest stat that it reads; 0 if it reads none. */
  uint32_t newest_input;
  rpg_number priority;
  rpg_value *stat;
  const rpg_symbol *tag; /* if there is no `stat` */
} rpg_modifier_spec;

typedef struct rpg_modifier_specs {
  const rpg_modifier_spec *items;
  uint32_t count;
} rpg_modifier_specs;

typedef struct rpg_modifier {
  rpg_node node;
  const rpg_modifier_spec *spec;
  rpg_offset holder; /* an effect, or loose modifiers */
} rpg_modifier;

/* One holder's modifiers, as they are linked on its entity. */
typedef struct rpg_modifier_links {
  _Alignas(8) rpg_offset items;
  uint32_t count : 31;
  uint32_t summed : 1; /* those that can be: sim/stats/summed.h */
} rpg_modifier_links;

static inline rpg_object *rpg_modifier_holder(const rpg_modifier *modifier) {
  return rpg_offset_target(modifier, modifier->holder);
}

/* Null if the modifier is loose. */
static inline const rpg_effect *rpg_modifier_effect(const rpg_modifier *modifier) {
  const rpg_object *holder = rpg_modifier_holder(modifier);
  return holder->kind == RPG_OBJECT_EFFECT ? (const rpg_effect *)holder : NULL;
}

/* Stats' own formulas read only older stats, so without one of these there is no cycle. */
static inline bool rpg_modifier_is_backward(const rpg_modifier *modifier) {
  const rpg_modifier_spec *spec = modifier->spec;
  return spec->newest_input > (spec->stat == NULL ? 0 : spec->stat->rank);
}

uint64_t rpg_modifier_serial(const rpg_modifier *modifier);
/* Of two `base` or `set` modifiers. A tie on a flag goes by `is_unlike_base`. */
bool rpg_modifier_wins(const rpg_modifier *modifier, bool is_unlike_base, const rpg_modifier *best);

static inline rpg_number rpg_factor_of(rpg_number more) {
  return rpg_max(0, rpg_add(RPG_ONE, more));
}

rpg_status rpg_modifiers_compile(rpg_world *world, const rpg_setting *setting,
                                 rpg_modifier_list defs, rpg_modifier_specs *specs);
/* The same for a list that has been checked, into zeroed `items`. */
rpg_status rpg_modifiers_compile_into(rpg_world *world, const rpg_setting *setting,
                                      rpg_modifier_list defs, rpg_modifier_spec *items,
                                      rpg_modifier_specs *specs);
/* `items` is the holder's and has a place for each spec. */
void rpg_modifiers_link(rpg_world *world, rpg_entity *entity, rpg_modifier_specs specs,
                        rpg_object *holder, rpg_modifier_links *links, rpg_modifier *items);
void rpg_modifiers_unlink(rpg_world *world, rpg_entity *entity, rpg_modifier_links *links);
/* Their effect has woken or gone dormant. */
void rpg_modifiers_switch(rpg_world *world, rpg_entity *entity, const rpg_modifier_links *links);
/* Their effect's numbers or stacks have changed, on an entity that `has_totals`. */
void rpg_modifiers_reread(rpg_world *world, const rpg_entity *entity,
                          const rpg_modifier_links *links);
/* Of all that are linked on the entity. */
uint32_t rpg_modifiers_count_backward(const rpg_world *world, const rpg_entity *entity);

/* ---- Loose modifiers: those that a call adds, and no effect holds ---- */

/* One block: a link for each spec follows it, and then the specs. */
typedef struct rpg_loose_modifiers {
  rpg_object object;
  rpg_node in_entity;
  rpg_entity *entity;
  uint64_t serial;
  const char *label;
  rpg_modifier_specs specs;
  rpg_modifier_links links;
  rpg_region region; /* of its formulas and its label */
} rpg_loose_modifiers;

/* Compiles and links them, without settling. */
rpg_status rpg_loose_modifiers_add(rpg_world *world, rpg_entity *entity, rpg_modifier_list defs,
                                   const char *label, rpg_loose_modifiers **added);
void rpg_loose_modifiers_remove(rpg_world *world, rpg_object *object);
void rpg_loose_modifiers_free(rpg_world *world, rpg_object *object);

#endif
