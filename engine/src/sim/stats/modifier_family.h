/* A family of groups of modifiers, and what its steady groups come to together.
 *
 * The groups of a family ask for the same tags, and differ in what they read or rule out, or in
 * their item. A *steady* group comes to the same in every read that it counts in: it reads no
 * target, nothing that depends on tags, and nothing that could be in a cycle. A family of many
 * groups keeps the steady ones' results in a tree, so that a read visits only the others.
 *
 * A kept result is good exactly as long as a cached stat would be. It is dropped when a member
 * changes, or on a notice of change to an input (sim/stats/change.h), and never during a read. */
#ifndef RPG_MODIFIER_FAMILY_H
#define RPG_MODIFIER_FAMILY_H

#include "sim/stats/modifier_group.h"
#include "sim/stats/tally.h"

/* A family with fewer groups has them all visited. */
enum { RPG_LEAST_FOR_TREE = 32 };

typedef struct rpg_partial_tally {
  rpg_stat_tally sums; /* its `more` is null */
  rpg_product more[RPG_PARTS];
} rpg_partial_tally;

/* In the tree, 2n + 1 and 2n + 2 are below n. */
typedef struct rpg_kept_group {
  rpg_partial_tally own,
      total; /* the second with all below it, and without any that is ruled out */
  rpg_modifier_group *group;
} rpg_kept_group;

/* A family's place under one tag (sim/stats/running_totals.h). */
typedef struct rpg_family_listing {
  rpg_node node;
  struct rpg_modifier_family *family;
} rpg_family_listing;

typedef struct rpg_modifier_family {
  rpg_node node;
  RPG_ARRAY(rpg_family_listing) listings;
  uint64_t hash;
  rpg_list groups, unkept_groups;
  uint32_t group_count;
  bool is_being_read; /* a read within that one may not change the tree */
  RPG_ARRAY(rpg_kept_group) tree;
  rpg_number base; /* of a flag, for which the tree's ties were decided; else 0 */
  /* A key below -> a list of rpg_group_listing. It is shared with the cell's other families. */
  rpg_map *kept_by_key;
} rpg_modifier_family;

/* A kept group is listed under each value that it reads and each tag that it rules out, and under
 * these if it reads any effect or any stat. */
enum { RPG_KEY_OF_EFFECTS = 1, RPG_KEY_OF_STATS, RPG_FIRST_VALUE_KEY };

static inline uint64_t rpg_key_of_value(uint32_t index) {
  return (uint64_t)index + RPG_FIRST_VALUE_KEY;
}

/* Of one of its modifiers. */
static inline const rpg_modifier_spec *rpg_family_spec(const rpg_modifier_family *family) {
  return rpg_group_spec(RPG_CONTAINER(rpg_modifier_group, node, family->groups.first));
}

static inline rpg_partial_tally rpg_empty_partial_tally(rpg_number base) {
  return (rpg_partial_tally){
      .sums = {.own_base = base, .at_least = RPG_NUMBER_MIN, .at_most = RPG_NUMBER_MAX}};
}

/* Counts all of `other` but its `more`s. */
void rpg_tally_join(rpg_world *world, rpg_stat_tally *sums, const rpg_stat_tally *other);

/* Whether its inputs depend on tags is known only once they have been read. */
bool rpg_group_is_steady(const rpg_world *world, const rpg_entity *entity,
                         const rpg_modifier_group *group);
/* `own` and `terms` are what gathering the steady group alone has given. It stays unkept if memory
 * is short. */
void rpg_family_keep(rpg_world *world, rpg_entity *entity, rpg_modifier_group *group,
                     rpg_partial_tally *own, rpg_term *terms, uint32_t count);
/* If it is kept. */
void rpg_family_drop(rpg_world *world, rpg_modifier_group *group);
void rpg_family_drop_all(rpg_world *world, rpg_modifier_family *family);
/* Takes the groups that rule out one of these tags out of the totals, or puts them back. */
void rpg_family_rule_out(rpg_world *world, rpg_modifier_family *family, const rpg_tags *tags,
                         bool is_ruled_out);

#endif
