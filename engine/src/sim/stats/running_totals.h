/* Running totals of a cell with many modifiers, so that one more or one less costs no walk.
 *
 * They sort the active modifiers of a stat's cell, or of a tag's, into groups of like ones
 * (sim/stats/modifier_group.h), and those into families (sim/stats/modifier_family.h). A family
 * that asks for tags is listed under one of its `only`, or else under each of its `any_of`, so that
 * a read meets only the families that may count in it. */
#ifndef RPG_RUNNING_TOTALS_H
#define RPG_RUNNING_TOTALS_H

#include "sim/stats/modifier_family.h"

#include <limits.h>

/* A cell with fewer modifiers is walked. */
enum { RPG_LEAST_FOR_TOTALS = 32 };

typedef struct rpg_running_totals {
  struct rpg_running_totals *next; /* of the same entity */
  const void *target;              /* the stat, or the tag's symbol */
  rpg_map groups, families;        /* by their hashes */
  rpg_list all_families;
  rpg_map by_tag;      /* rpg_listing_key() -> a list of rpg_family_listing */
  rpg_map kept_by_key; /* as in rpg_modifier_family */
  rpg_map places;      /* a modifier's address -> its group, and its place there */
  rpg_map edges;       /* an input of a formula, or of a `when` -> how many name it */
  /* Exactly as a walk would find them, since a needless notice of change can show in play. So these
   * count dormant modifiers too. */
  rpg_mask inputs;
  uint32_t users_of_bit[sizeof(rpg_mask) * CHAR_BIT];
  rpg_map readers;         /* a value's index + 1 -> how many formulas name it */
  uint32_t filtered_count; /* of the groups */
} rpg_running_totals;

/* For a cell whose modifiers have just been walked, and were many. */
RPG_RARE void rpg_totals_start(rpg_world *world, rpg_entity *entity, rpg_list modifiers);
/* Of the cell that the modifier is linked to; or null. */
rpg_running_totals *rpg_totals_of(const rpg_world *world, const rpg_entity *entity,
                                  const rpg_modifier *modifier);

/* The family that asks for no tag is listed under the null name. */
static inline uint64_t rpg_listing_key(rpg_name tag) {
  return RPG_IS_NULL(tag) ? UINT64_MAX : (uint64_t)tag.index + 1;
}

/* Whether a read with these tags meets the family here, and not under an earlier tag. */
bool rpg_is_first_listing(const rpg_family_listing *listing, const rpg_tags *tags);

static inline bool rpg_totals_name(const rpg_running_totals *totals, const rpg_value *value) {
  return rpg_map_find(&totals->readers, (uint64_t)value->definition.index + 1) != NULL;
}

/* For a modifier on an entity that `has_totals`: once it is linked, once it has woken or gone
 * dormant, and once it is unlinked. True if others read the same inputs, so that no cycle can
 * change. */
bool rpg_totals_link(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier);
bool rpg_totals_switch(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier);
bool rpg_totals_unlink(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier);
/* Its effect's numbers or stacks have changed. */
void rpg_totals_reread(rpg_world *world, const rpg_entity *entity, const rpg_modifier *modifier);
/* What the key stands for has changed (sim/stats/modifier_family.h); or anything may have. */
RPG_RARE void rpg_totals_note_change(rpg_world *world, const rpg_entity *entity, uint64_t key);
RPG_RARE void rpg_totals_note_any_change(rpg_world *world, const rpg_entity *entity);
/* Neither may be called while a stat is being computed. `left` is what the cell still has. */
void rpg_totals_drop_if_few(rpg_world *world, rpg_entity *entity, const rpg_modifier *unlinked,
                            rpg_list left);
void rpg_totals_drop(rpg_world *world, rpg_entity *entity);

#endif
