/* A group of like modifiers, and what it comes to for given inputs.
 *
 * The members of a group have the same operation, part and filter, and their formulas name the same
 * inputs. So a read judges the filter and the cycles once for all of them, and reads each input
 * once. Only the members' own numbers differ: their constants, and their effects' params. Those
 * that are local to an item are grouped by their item and filter instead.
 *
 * A *subtotal* holds each member's share for one set of values of those inputs, and is kept up to
 * date as members come and go. A read looks for the subtotal with the values that it has found, and
 * else makes it. So a group needs no notice of a change to a value, and gives exactly what a walk
 * would. It has several, since one stat is read with different tags, and within its own cycle. */
#ifndef RPG_MODIFIER_GROUP_H
#define RPG_MODIFIER_GROUP_H

#include "base/product.h"
#include "base/wide.h"
#include "sim/stats/modifier.h"

enum { RPG_MOST_GROUP_INPUTS = 16, RPG_SUBTOTALS = 4 };
#define RPG_NO_MEMBER UINT32_MAX

/* What the group's formulas read, besides their own effects. */
typedef struct rpg_group_inputs {
  uint32_t count, of_when; /* those of the `when` come first */
  rpg_input items[RPG_MOST_GROUP_INPUTS];
} rpg_group_inputs;

typedef struct rpg_group_values {
  rpg_number items[RPG_MOST_GROUP_INPUTS];
  rpg_number base; /* of a flag, since that decides ties; else 0 */
} rpg_group_values;

/* Shares form a tournament tree: 2n + 1 and 2n + 2 are below n. */
typedef struct rpg_share {
  rpg_number number; /* RPG_NONE while the member's `when` fails */
  uint32_t best;     /* the member that wins among this one and all below it */
  uint32_t unused;   /* padding would bring bytes of the stack into the world's block */
} rpg_share;

typedef struct rpg_subtotal {
  rpg_group_values values;
  RPG_ARRAY(rpg_share) shares; /* by member */
  rpg_wide sum;
  rpg_product product; /* of `more`s */
} rpg_subtotal;

/* A kept group's place under one key (sim/stats/modifier_family.h). */
typedef struct rpg_group_listing {
  rpg_node node;
  uint64_t key;
  struct rpg_modifier_group *group;
} rpg_group_listing;

typedef struct rpg_modifier_group {
  rpg_node node, among_unkept; /* in its family */
  struct rpg_modifier_family *family;
  RPG_ARRAY(rpg_group_listing) listings;
  uint64_t hash;
  RPG_ARRAY(const rpg_modifier *) members;
  uint32_t place;    /* in its family's tree, from 1; 0 unless it is kept */
  bool is_ruled_out; /* by a tag of the read in progress */
  bool is_local;
  bool is_walked; /* its members count one by one: they are local, or read too much */
  rpg_subtotal *subtotals[RPG_SUBTOTALS]; /* the latest used first, then nulls */
} rpg_modifier_group;

static inline const rpg_modifier_spec *rpg_group_spec(const rpg_modifier_group *group) {
  return group->members.items[0]->spec;
}

/* The same for like modifiers, and never 0. */
uint64_t rpg_group_hash(const rpg_modifier *modifier);
bool rpg_group_fits(const rpg_modifier_group *group, const rpg_modifier *modifier);
/* The same two for the tags that modifiers ask for, which make a family. */
uint64_t rpg_family_hash(const rpg_modifier_spec *spec);
bool rpg_ask_for_same_tags(const rpg_modifier_spec *a, const rpg_modifier_spec *b);
/* False if there are too many, or one is neither its entity's, its effect's nor its target's. */
bool rpg_group_inputs_of(const rpg_modifier_spec *spec, rpg_group_inputs *inputs);

/* It becomes the last member. */
void rpg_group_add(rpg_world *world, rpg_modifier_group *group, const rpg_modifier *modifier);
/* The member's effect has other numbers or stacks. */
void rpg_group_reread(rpg_modifier_group *group, uint32_t member);
/* The last member takes its place. */
void rpg_group_remove(rpg_modifier_group *group, uint32_t member);
/* Null if there is no memory for it. It lasts until the next stat is read. */
const rpg_subtotal *rpg_group_subtotal(rpg_world *world, rpg_modifier_group *group,
                                       const rpg_group_values *values);
void rpg_group_free(rpg_world *world, rpg_modifier_group *group);

#endif
