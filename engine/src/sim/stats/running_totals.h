/* Running totals of a stat with many modifiers, so that one more or one less costs no walk.
 *
 * They include the modifiers that are `summable`, which come first in the list in the stat's cell.
 * Each one's share is worked out from the totals' own copy of the inputs. A read compares that copy
 * with the inputs as they are, and works all shares out again if one differs. So the totals need no
 * notice of a change to a value, and they give exactly what a walk would. */
#ifndef RPG_RUNNING_TOTALS_H
#define RPG_RUNNING_TOTALS_H

#include "base/product.h"
#include "base/wide.h"
#include "sim/stats/modifier.h"

/* A stat with fewer summable modifiers is walked. */
enum { RPG_LEAST_FOR_TOTALS = 32 };

/* This many `more`s are multiplied as one rpg_product. Fewer each round the product before them. */
enum { RPG_LEAST_FOR_PRODUCT = 256, RPG_FACTOR_COST = 8 /* in instructions */ };

static inline rpg_number rpg_factor_of(rpg_number more) {
  return rpg_max(0, rpg_add(RPG_ONE, more));
}

typedef struct rpg_totalled_input {
  rpg_input input;
  rpg_number number;
  uint32_t formulas;       /* that name it, of active modifiers */
  uint32_t unconditionals; /* those of them whose modifier has no `when` */
} rpg_totalled_input;

typedef struct rpg_running_totals {
  struct rpg_running_totals *next; /* of the same entity */
  rpg_world *world;
  rpg_value *stat;
  rpg_map shares; /* an active modifier's address -> its share; RPG_NONE while its `when` fails */
  RPG_ARRAY(rpg_totalled_input) inputs;
  rpg_mask mask;         /* of the inputs */
  uint32_t reads_effect; /* how many of the formulas read their effect's numbers or stacks */
  bool is_stale;         /* the shares, and all that follows, are to be worked out again */
  rpg_wide add, inc;
  rpg_product more;
  /* The `more`s themselves, in no order; or none, once there have been many. */
  RPG_ARRAY(rpg_number) mores;
} rpg_running_totals;

/* Whether totals can include the modifier. `effect` is the type that it belongs to, or null. */
bool rpg_is_summable(const rpg_modifier_spec *spec, const rpg_effect_type *effect);

/* For a stat whose modifiers have just been walked, and were many. */
RPG_RARE void rpg_totals_start(rpg_world *world, rpg_entity *entity, rpg_value *stat);
/* Null if the stat has none, or if an input is in `cycle`, the stat's own. Otherwise `*others` is
 * the rest of its modifiers. */
rpg_running_totals *rpg_totals_for_read(rpg_world *world, const rpg_entity *entity, rpg_value *stat,
                                        uint32_t cycle, rpg_list *others);
/* Reads their inputs. They are then right until the next stat is read. */
void rpg_totals_update(rpg_world *world, rpg_entity *entity, rpg_running_totals *totals,
                       rpg_situation situation);

/* Makes `mores` whole. */
void rpg_totals_list_mores(rpg_world *world, const rpg_entity *entity, rpg_running_totals *totals);

/* For a summable modifier on an entity that `has_totals`, once it is linked or has woken, and once
 * it is unlinked or dormant. True if others read the same inputs, so that no cycle can change. */
bool rpg_totals_add(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier);
bool rpg_totals_remove(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier);
/* Some effect's numbers or stacks have changed. */
void rpg_totals_note_effects_change(rpg_world *world, const rpg_entity *entity);
/* Neither may be called while a stat is being computed. */
void rpg_totals_drop_if_few(rpg_world *world, rpg_entity *entity, rpg_value *stat);
void rpg_totals_drop(rpg_world *world, rpg_entity *entity);

#endif
