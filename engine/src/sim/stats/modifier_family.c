/* Telling steady groups, and keeping their results in a family's tree. */
#include "sim/stats/modifier_family.h"

#include "sim/items/gear.h"
#include "sim/stats/cycles.h"

#include <assert.h>

/* In instructions: one level of the tree. */
enum { LEVEL_COST = 4 };

/* ---- Steady groups ---- */

/* Like modifiers name the same inputs, so the first stands for all. */
static uint32_t telling_members(const rpg_modifier_group *group) {
  return group->is_local ? group->members.count : 1;
}

static bool depends_on_situation(const rpg_world *world, const rpg_entity *entity,
                                 rpg_input input) {
  if (input.source > RPG_INPUT_WORLD)
    return input.source == RPG_INPUT_TARGET;
  rpg_value *value = rpg_value_at(world, input.index);
  const rpg_cell *cell =
      rpg_cell_of(input.source == RPG_INPUT_WORLD ? world->entities.world : entity, value);
  return rpg_is_derived(value) && cell != NULL && (cell->flags & RPG_CELL_BY_SITUATION) != 0;
}

static bool is_steady(const rpg_world *world, const rpg_entity *entity,
                      const rpg_modifier_spec *spec) {
  rpg_group_inputs inputs;
  bool result = rpg_group_inputs_of(spec, &inputs) &&
                (entity->backward_modifiers == 0 || !rpg_may_be_in_cycle(world, entity, spec));
  for (uint32_t i = 0; result && i < inputs.count; i++)
    result = !depends_on_situation(world, entity, inputs.items[i]);
  return result;
}

/* An item's local modifiers are folded together, so none that reaches the stat may lie in another
 * group, as one with a filter or a tag does. */
static bool is_whole_item(const rpg_modifier_group *group) {
  const rpg_gear *gear = rpg_effect_gear(rpg_modifier_effect(group->members.items[0]));
  if (!gear->object.live || gear->effects[gear->item.affix_count] == NULL)
    return false; /* it is being taken off, or put on */
  for (size_t part = 0; part <= gear->item.affix_count; part++) {
    const rpg_effect *effect = gear->effects[part];
    const rpg_modifier_specs specs = effect->type->modifiers;
    for (const rpg_modifier_spec *spec = specs.items; spec < specs.items + specs.count; spec++)
      if (rpg_modifier_is_local(spec, effect) &&
          (spec->stat == NULL || (spec->stat == rpg_group_spec(group)->stat && spec->filter)))
        return false;
  }
  return true;
}

/* Cells that have been shed no longer say what depends on tags. */
bool rpg_group_is_steady(const rpg_world *world, const rpg_entity *entity,
                         const rpg_modifier_group *group) {
  bool result = !entity->cache_shed && (!group->is_local || is_whole_item(group));
  for (uint32_t i = 0; result && i < telling_members(group); i++)
    result = is_steady(world, entity, group->members.items[i]->spec);
  return result;
}

/* ---- The tree ---- */

static void join_winner(rpg_world *world, rpg_stat_tally *sums, rpg_winner winner) {
  if (winner.modifier != NULL)
    rpg_tally_count(world, sums, winner.modifier, NULL, winner.value);
}

void rpg_tally_join(rpg_world *world, rpg_stat_tally *sums, const rpg_stat_tally *other) {
  sums->add = rpg_wide_add(sums->add, other->add);
  sums->inc = rpg_wide_add(sums->inc, other->inc);
  sums->final = rpg_wide_add(sums->final, other->final);
  sums->at_least = rpg_max(sums->at_least, other->at_least);
  sums->at_most = rpg_min(sums->at_most, other->at_most);
  join_winner(world, sums, other->base);
  for (int part = 0; part < RPG_PARTS; part++)
    join_winner(world, sums, other->set[part]);
}

static void add_up(rpg_world *world, rpg_modifier_family *family, uint32_t at) {
  rpg_kept_group *tree = family->tree.items;
  rpg_partial_tally *total = &tree[at].total;
  *total = tree[at].group->is_ruled_out ? rpg_empty_partial_tally(family->base) : tree[at].own;
  for (uint32_t below = 2 * at + 1; below <= 2 * at + 2 && below < family->tree.count; below++) {
    rpg_tally_join(world, &total->sums, &tree[below].total.sums);
    for (int part = 0; part < RPG_PARTS; part++)
      rpg_product_join(&total->more[part], &tree[below].total.more[part]);
  }
}

/* `place` counts from 1, so that halving it leads up the tree. */
static void add_up_to_the_root(rpg_world *world, rpg_modifier_family *family, uint32_t place) {
  uint64_t cost = 0;
  for (; place > 0; place /= 2, cost += LEVEL_COST)
    if (place <= family->tree.count)
      add_up(world, family, place - 1);
  rpg_charge_cache_miss(world, cost);
}

/* ---- Keeping and dropping ---- */

static uint64_t key_of_tag(rpg_name tag) { return ((uint64_t)tag.index + 1) << 32; }

static void add_key(rpg_world *world, rpg_modifier_group *group, uint64_t key) {
  RPG_PUSH(world->zone, group->listings, (rpg_group_listing){.group = group, .key = key});
}

static void add_keys(rpg_world *world, rpg_modifier_group *group, const rpg_modifier_spec *spec) {
  rpg_group_inputs inputs;
  (void)rpg_group_inputs_of(spec, &inputs);
  for (const rpg_input *input = inputs.items; input < inputs.items + inputs.count; input++) {
    add_key(world, group,
            input->source <= RPG_INPUT_WORLD ? rpg_key_of_value(input->index) : RPG_KEY_OF_EFFECTS);
  }
  if (spec->newest_input != 0)
    add_key(world, group, RPG_KEY_OF_STATS);
  for (size_t i = 0; spec->filter != NULL && i < spec->filter->none_of.count; i++)
    add_key(world, group, key_of_tag(spec->filter->none_of.items[i]));
}

static void count_terms(const rpg_modifier_group *group, rpg_partial_tally *own, rpg_term *terms,
                        uint32_t count) {
  if (group->is_local && count > 0) {
    rpg_partial_tally item = rpg_empty_partial_tally(0);
    rpg_evaluation folded;
    rpg_terms_sort(terms, count);
    rpg_tally_fold(&item.sums, terms, count, &folded);
    rpg_sum_add(&own->sums.add, folded.flat);
    return;
  }
  for (uint32_t i = 0; i < count; i++)
    if (terms[i].operation == RPG_OP_MORE) /* the others are in the product already */
      rpg_product_change(&own->more[terms[i].part], rpg_factor_of(terms[i].value), 1);
}

void rpg_family_keep(rpg_world *world, rpg_entity *entity, rpg_modifier_group *group,
                     rpg_partial_tally *own, rpg_term *terms, uint32_t count) {
  rpg_modifier_family *family = group->family;
  assert(group->place == 0 && group->listings.count == 0);
  if (!rpg_heap_admit(world->heap))
    return;
  count_terms(group, own, terms, count);
  own->sums.more = NULL;
  RPG_PUSH(world->zone, family->tree, (rpg_kept_group){.own = *own, .group = group});
  group->place = family->tree.count;
  add_up_to_the_root(world, family, group->place);
  rpg_list_remove(&family->unkept_groups, &group->among_unkept);
  for (uint32_t i = 0; i < telling_members(group); i++) {
    const rpg_modifier_spec *spec = group->members.items[i]->spec;
    add_keys(world, group, spec);
    entity->stat_inputs |= spec->inputs; /* so that notices come, as for a cached stat */
    entity->any_interest |= spec->inputs;
  }
  for (uint32_t i = 0; i < group->listings.count; i++) {
    rpg_group_listing *listing = &group->listings.items[i];
    rpg_list_append(&rpg_map_put(world->zone, family->kept_by_key, listing->key)->list,
                    &listing->node);
  }
}

/* The last takes its place. */
void rpg_family_drop(rpg_world *world, rpg_modifier_group *group) {
  rpg_modifier_family *family = group->family;
  const uint32_t place = group->place;
  if (place == 0)
    return;
  assert(!family->is_being_read);
  for (; group->listings.count > 0; group->listings.count--) {
    rpg_group_listing *listing = &group->listings.items[group->listings.count - 1];
    rpg_map_unlist(family->kept_by_key, listing->key, &listing->node);
  }
  const uint32_t last = family->tree.count--;
  family->tree.items[place - 1] = family->tree.items[last - 1];
  family->tree.items[place - 1].group->place = place;
  group->place = 0;
  add_up_to_the_root(world, family, last);
  add_up_to_the_root(world, family, place == last ? 0 : place);
  rpg_list_append(&family->unkept_groups, &group->among_unkept);
}

void rpg_family_drop_all(rpg_world *world, rpg_modifier_family *family) {
  while (family->tree.count > 0)
    rpg_family_drop(world, family->tree.items[family->tree.count - 1].group);
}

void rpg_family_rule_out(rpg_world *world, rpg_modifier_family *family, const rpg_tags *tags,
                         bool is_ruled_out) {
  for (uint32_t i = 0; tags != NULL && i < tags->count; i++) {
    const rpg_list listed = rpg_map_list(family->kept_by_key, key_of_tag(tags->names[i]));
    RPG_EACH (rpg_group_listing, listing, listed, node) {
      if (listing->group->family == family) {
        listing->group->is_ruled_out = is_ruled_out;
        add_up_to_the_root(world, family, listing->group->place);
      }
    }
  }
}
