/* Sorting a cell's modifiers into groups, as they come and go. */
#include "sim/stats/running_totals.h"

#include "sim/effects/effect.h"

#include <assert.h>

enum { LEAST_TO_KEEP = RPG_LEAST_FOR_TOTALS / 4, MOST_BYTES_FOR_A_MODIFIER = 640 };

static const void *target_of(const rpg_modifier *modifier) {
  const rpg_modifier_spec *spec = modifier->spec;
  return spec->stat != NULL ? (const void *)spec->stat : spec->tag;
}

static rpg_running_totals *first_of(const rpg_world *world, const rpg_entity *entity) {
  return rpg_map_get(&world->running_totals, entity->object.slot);
}

rpg_running_totals *rpg_totals_of(const rpg_world *world, const rpg_entity *entity,
                                  const rpg_modifier *modifier) {
  rpg_running_totals *totals = first_of(world, entity);
  while (totals != NULL && totals->target != target_of(modifier))
    totals = totals->next;
  return totals;
}

/* ---- Inputs. `change` is 1 or -1. ---- */

/* True if the key has neither come nor gone. */
static bool count_key(rpg_world *world, rpg_map *counts, uint64_t key, int change) {
  rpg_map_entry *entry =
      change > 0 ? rpg_map_put(world->zone, counts, key) : rpg_map_find(counts, key);
  entry->count += (uint64_t)change;
  const bool is_shared = entry->count > (change > 0);
  if (entry->count == 0)
    rpg_map_erase(counts, entry);
  return is_shared;
}

static void count_readers(rpg_world *world, rpg_running_totals *totals, const rpg_formula *formula,
                          int change) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++)
    if (formula->inputs[i].source <= RPG_INPUT_WORLD)
      (void)count_key(world, &totals->readers, (uint64_t)formula->inputs[i].index + 1, change);
}

static void count_inputs_of(rpg_world *world, rpg_running_totals *totals,
                            const rpg_modifier_spec *spec, int change) {
  count_readers(world, totals, spec->formula, change);
  count_readers(world, totals, spec->when, change);
  for (unsigned at = 0; at < RPG_COUNT(totals->users_of_bit) && spec->inputs >> at != 0; at++) {
    const rpg_mask bit = (rpg_mask)1 << at;
    if ((spec->inputs & bit) != 0) {
      totals->users_of_bit[at] += (uint32_t)change;
      totals->inputs = totals->users_of_bit[at] > 0 ? totals->inputs | bit : totals->inputs & ~bit;
    }
  }
}

/* What the search for cycles follows. True if no edge has come or gone. */
static bool count_edges(rpg_world *world, rpg_running_totals *totals, const rpg_formula *formula,
                        bool is_condition, int change) {
  bool are_shared = true;
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    const uint64_t key = (uint64_t)(input.source + 1) << 33 | (uint64_t)input.index << 1;
    if (input.source <= RPG_INPUT_WORLD)
      are_shared &= count_key(world, &totals->edges, key | is_condition, change);
  }
  return are_shared;
}

static bool count_edges_of(rpg_world *world, rpg_running_totals *totals,
                           const rpg_modifier_spec *spec, int change) {
  const bool is_when_shared = count_edges(world, totals, spec->when, true, change);
  return count_edges(world, totals, spec->formula, false, change) && is_when_shared;
}

/* ---- Families and groups ---- */

/* The last of an `only` is no other's parent, and so not the commonest. */
static rpg_name_list tags_to_list_under(const rpg_modifier_spec *spec) {
  static const rpg_name none = {0};
  const rpg_modifier_filter *filter = spec->filter;
  if (filter != NULL && filter->only != NULL && filter->only->count > 0)
    return (rpg_name_list){&filter->only->names[filter->only->count - 1], 1};
  return filter != NULL && filter->any_of.count > 0 ? filter->any_of : (rpg_name_list){&none, 1};
}

bool rpg_is_first_listing(const rpg_family_listing *listing, const rpg_tags *tags) {
  rpg_name_list earlier = tags_to_list_under(rpg_family_spec(listing->family));
  earlier.count = (size_t)(listing - listing->family->listings.items);
  return !rpg_tags_have_any(tags, earlier);
}

/* A new family or group takes the place in its map of any other with its hash, which only stops
 * growing. */
static rpg_modifier_family *family_for(rpg_world *world, rpg_running_totals *totals,
                                       const rpg_modifier_spec *spec) {
  const uint64_t hash = rpg_family_hash(spec);
  rpg_modifier_family *family = rpg_map_get(&totals->families, hash);
  if (family != NULL && rpg_ask_for_same_tags(rpg_family_spec(family), spec))
    return family;
  family = rpg_alloc(world->zone, sizeof *family);
  family->hash = hash;
  family->kept_by_key = &totals->kept_by_key;
  rpg_map_put(world->zone, &totals->families, hash)->pointer = family;
  rpg_list_append(&totals->all_families, &family->node);
  const rpg_name_list tags = tags_to_list_under(spec);
  RPG_RESERVE(world->zone, family->listings, tags.count);
  for (size_t i = 0; i < tags.count; i++) {
    RPG_PUSH(world->zone, family->listings, (rpg_family_listing){.family = family});
    rpg_list_append(
        &rpg_map_put(world->zone, &totals->by_tag, rpg_listing_key(tags.items[i]))->list,
        &family->listings.items[i].node);
  }
  return family;
}

static rpg_modifier_group *group_for(rpg_world *world, rpg_running_totals *totals,
                                     const rpg_modifier *modifier) {
  const uint64_t hash = rpg_group_hash(modifier);
  rpg_modifier_group *group = rpg_map_get(&totals->groups, hash);
  if (group != NULL && rpg_group_fits(group, modifier))
    return group;
  group = rpg_alloc(world->zone, sizeof *group);
  group->hash = hash;
  group->family = family_for(world, totals, modifier->spec);
  rpg_map_put(world->zone, &totals->groups, hash)->pointer = group;
  rpg_list_append(&group->family->groups, &group->node);
  rpg_list_append(&group->family->unkept_groups, &group->among_unkept);
  group->family->group_count++;
  totals->filtered_count += modifier->spec->filter != NULL;
  return group;
}

static void erase_if_there(rpg_map *map, uint64_t hash, const void *ended) {
  if (rpg_map_get(map, hash) == ended)
    rpg_map_erase(map, rpg_map_find(map, hash));
}

/* With any groups that it still has. */
static void free_family(rpg_world *world, rpg_modifier_family *family) {
  for (rpg_node *node = family->groups.first; node != NULL;) {
    rpg_modifier_group *group = RPG_CONTAINER(rpg_modifier_group, node, node);
    node = rpg_node_next(node);
    rpg_group_free(world, group);
  }
  RPG_ARRAY_FREE(world->zone, family->listings);
  RPG_ARRAY_FREE(world->zone, family->tree);
  rpg_free(world->zone, family, sizeof *family);
}

/* `spec` is that of its last member. */
static void end_group(rpg_world *world, rpg_running_totals *totals, rpg_modifier_group *group,
                      const rpg_modifier_spec *spec) {
  rpg_modifier_family *family = group->family;
  erase_if_there(&totals->groups, group->hash, group);
  rpg_list_remove(&family->groups, &group->node);
  rpg_list_remove(&family->unkept_groups, &group->among_unkept);
  totals->filtered_count -= spec->filter != NULL;
  rpg_group_free(world, group);
  if (--family->group_count > 0)
    return;
  erase_if_there(&totals->families, family->hash, family);
  rpg_list_remove(&totals->all_families, &family->node);
  const rpg_name_list tags = tags_to_list_under(spec);
  for (size_t i = 0; i < tags.count; i++)
    rpg_map_unlist(&totals->by_tag, rpg_listing_key(tags.items[i]),
                   &family->listings.items[i].node);
  free_family(world, family);
}

static void note_place(rpg_world *world, rpg_running_totals *totals,
                       const rpg_modifier_group *group, uint32_t member) {
  rpg_map_put(world->zone, &totals->places, (uintptr_t)group->members.items[member])->count =
      (uint64_t)(uint32_t)rpg_offset_to(totals, group) << 32 | member;
}

static rpg_modifier_group *group_at(const rpg_running_totals *totals, const rpg_map_entry *place) {
  return rpg_offset_target(totals, (rpg_offset)(place->count >> 32));
}

/* ---- Adding and removing ---- */

static bool add_to(rpg_world *world, rpg_running_totals *totals, const rpg_modifier *modifier) {
  const rpg_effect *effect = rpg_modifier_effect(modifier);
  if ((effect != NULL && !effect->active) ||
      rpg_map_find(&totals->places, (uintptr_t)modifier) != NULL)
    return true;
  rpg_modifier_group *group = group_for(world, totals, modifier);
  rpg_family_drop(world, group);
  rpg_group_add(world, group, modifier);
  note_place(world, totals, group, group->members.count - 1);
  return count_edges_of(world, totals, modifier->spec, 1);
}

static bool remove_from(rpg_world *world, rpg_running_totals *totals,
                        const rpg_modifier *modifier) {
  rpg_map_entry *place = rpg_map_find(&totals->places, (uintptr_t)modifier);
  if (place == NULL)
    return true;
  rpg_modifier_group *group = group_at(totals, place);
  const uint32_t member = (uint32_t)place->count;
  rpg_map_erase(&totals->places, place);
  rpg_family_drop(world, group);
  rpg_group_remove(group, member);
  if (member < group->members.count)
    note_place(world, totals, group, member);
  else if (member == 0)
    end_group(world, totals, group, modifier->spec);
  return count_edges_of(world, totals, modifier->spec, -1);
}

bool rpg_totals_link(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier) {
  assert(entity->has_totals && world->evaluator.depth == 0);
  rpg_running_totals *totals = rpg_totals_of(world, entity, modifier);
  if (totals == NULL)
    return false;
  count_inputs_of(world, totals, modifier->spec, 1);
  return add_to(world, totals, modifier);
}

bool rpg_totals_switch(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier) {
  assert(entity->has_totals && world->evaluator.depth == 0);
  rpg_running_totals *totals = rpg_totals_of(world, entity, modifier);
  return totals != NULL &&
         (rpg_modifier_effect(modifier)->active ? add_to(world, totals, modifier)
                                                : remove_from(world, totals, modifier));
}

bool rpg_totals_unlink(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier) {
  assert(entity->has_totals && world->evaluator.depth == 0);
  rpg_running_totals *totals = rpg_totals_of(world, entity, modifier);
  if (totals == NULL)
    return false;
  count_inputs_of(world, totals, modifier->spec, -1);
  return remove_from(world, totals, modifier);
}

void rpg_totals_reread(rpg_world *world, const rpg_entity *entity, const rpg_modifier *modifier) {
  const rpg_running_totals *totals = rpg_totals_of(world, entity, modifier);
  const rpg_map_entry *place =
      totals == NULL ? NULL : rpg_map_find(&totals->places, (uintptr_t)modifier);
  if (place != NULL) {
    rpg_family_drop(world, group_at(totals, place));
    rpg_group_reread(group_at(totals, place), (uint32_t)place->count);
  }
}

/* ---- Notices of change ---- */

void rpg_totals_note_change(rpg_world *world, const rpg_entity *entity, uint64_t key) {
  for (rpg_running_totals *totals = first_of(world, entity); totals != NULL; totals = totals->next)
    for (rpg_node *node = NULL; (node = rpg_map_list(&totals->kept_by_key, key).first) != NULL;)
      rpg_family_drop(world, RPG_CONTAINER(rpg_group_listing, node, node)->group);
}

void rpg_totals_note_any_change(rpg_world *world, const rpg_entity *entity) {
  for (rpg_running_totals *totals = first_of(world, entity); totals != NULL; totals = totals->next)
    RPG_EACH (rpg_modifier_family, family, totals->all_families, node)
      rpg_family_drop_all(world, family);
}

/* ---- Starting and dropping ---- */

/* Counts no further than `most`. */
static uint32_t count_of(rpg_list modifiers, uint32_t most) {
  uint32_t count = 0;
  for (const rpg_node *node = modifiers.first; node != NULL && count < most;
       node = rpg_node_next(node))
    count++;
  return count;
}

void rpg_totals_start(rpg_world *world, rpg_entity *entity, rpg_list modifiers) {
  const rpg_modifier *first = RPG_CONTAINER(rpg_modifier, node, modifiers.first);
  if (world->definitions.reload != NULL || rpg_totals_of(world, entity, first) != NULL ||
      !rpg_heap_admit_block(world->heap,
                            (size_t)count_of(modifiers, UINT32_MAX) * MOST_BYTES_FOR_A_MODIFIER))
    return;
  rpg_running_totals *totals = rpg_alloc(world->zone, sizeof *totals);
  *totals = (rpg_running_totals){.next = first_of(world, entity), .target = target_of(first)};
  rpg_map_put(world->zone, &world->running_totals, entity->object.slot)->pointer = totals;
  entity->has_totals = true;
  RPG_EACH (rpg_modifier, modifier, modifiers, node) {
    count_inputs_of(world, totals, modifier->spec, 1);
    (void)add_to(world, totals, modifier);
  }
}

static void drop(rpg_world *world, rpg_entity *entity, rpg_running_totals *totals) {
  assert(world->evaluator.depth == 0);
  rpg_map_entry *entry = rpg_map_find(&world->running_totals, entity->object.slot);
  rpg_running_totals *first = entry->pointer;
  rpg_running_totals **link = &first;
  while (*link != totals)
    link = &(*link)->next;
  *link = totals->next;
  entry->pointer = first;
  if (first == NULL) {
    rpg_map_erase(&world->running_totals, entry);
    entity->has_totals = false;
  }
  for (rpg_node *node = totals->all_families.first; node != NULL;) {
    rpg_modifier_family *family = RPG_CONTAINER(rpg_modifier_family, node, node);
    node = rpg_node_next(node);
    free_family(world, family);
  }
  rpg_map_free(world->zone, &totals->families);
  rpg_map_free(world->zone, &totals->kept_by_key);
  rpg_map_free(world->zone, &totals->groups);
  rpg_map_free(world->zone, &totals->by_tag);
  rpg_map_free(world->zone, &totals->places);
  rpg_map_free(world->zone, &totals->edges);
  rpg_map_free(world->zone, &totals->readers);
  rpg_free(world->zone, totals, sizeof *totals);
}

void rpg_totals_drop_if_few(rpg_world *world, rpg_entity *entity, const rpg_modifier *unlinked,
                            rpg_list left) {
  rpg_running_totals *totals = rpg_totals_of(world, entity, unlinked);
  if (totals != NULL && count_of(left, LEAST_TO_KEEP) < LEAST_TO_KEEP)
    drop(world, entity, totals);
}

void rpg_totals_drop(rpg_world *world, rpg_entity *entity) {
  while (entity->has_totals)
    drop(world, entity, first_of(world, entity));
}
