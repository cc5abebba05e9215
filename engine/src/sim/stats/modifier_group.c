/* Telling like modifiers, and keeping their subtotals. */
#include "sim/stats/modifier_group.h"

#include "sim/items/gear.h"
#include "sim/stats/tally.h"

#include <assert.h>
#include <string.h>

/* In instructions: the logarithm of a factor. */
enum { FACTOR_COST = 8 };

/* ---- Likeness ---- */

static bool is_of_effect(rpg_input input) {
  return input.source == RPG_INPUT_EFFECT_NUMBER || input.source == RPG_INPUT_STACKS;
}

static bool list_inputs(const rpg_formula *formula, rpg_group_inputs *inputs) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    if (is_of_effect(input))
      continue;
    if (inputs->count == RPG_MOST_GROUP_INPUTS ||
        (input.source > RPG_INPUT_STACKS_OF && input.source != RPG_INPUT_TARGET))
      return false;
    inputs->items[inputs->count++] = input;
  }
  return true;
}

bool rpg_group_inputs_of(const rpg_modifier_spec *spec, rpg_group_inputs *inputs) {
  inputs->count = 0;
  const bool is_when_listed = list_inputs(spec->when, inputs);
  inputs->of_when = inputs->count;
  return is_when_listed && list_inputs(spec->formula, inputs);
}

/* All that like modifiers share, but their filter. */
typedef struct likeness {
  uint32_t is_walked, gear, operation, part;
  rpg_group_inputs inputs;
} likeness;

static likeness likeness_of(const rpg_modifier *modifier) {
  const rpg_modifier_spec *spec = modifier->spec;
  likeness self = {.operation = spec->operation, .part = spec->part};
  const rpg_effect *effect = rpg_modifier_effect(modifier);
  if (rpg_modifier_is_local(spec, effect))
    return (likeness){.is_walked = true, .gear = rpg_effect_gear(effect)->object.slot};
  return rpg_group_inputs_of(spec, &self.inputs) ? self : (likeness){.is_walked = true};
}

static uint64_t mix(uint64_t hash, uint64_t number) {
  return (hash ^ hash >> 32 ^ number) * UINT64_C(0x9E3779B97F4A7C15);
}

static uint64_t mix_names(uint64_t hash, rpg_name_list names) {
  for (size_t i = 0; i < names.count; i++)
    hash = mix(hash, names.items[i].index);
  return mix(hash, names.count);
}

/* A filter's tags; none without one. */
typedef struct tag_lists {
  rpg_name_list only, any_of, none_of;
} tag_lists;

static tag_lists filter_of(const rpg_modifier_spec *spec) {
  const rpg_modifier_filter *filter = spec->filter;
  return filter == NULL ? (tag_lists){0}
                        : (tag_lists){rpg_tags_list(filter->only), filter->any_of, filter->none_of};
}

uint64_t rpg_family_hash(const rpg_modifier_spec *spec) {
  const tag_lists filter = filter_of(spec);
  return mix_names(mix_names(1, filter.only), filter.any_of) | 1;
}

uint64_t rpg_group_hash(const rpg_modifier *modifier) {
  const likeness self = likeness_of(modifier);
  uint64_t hash = mix_names(rpg_family_hash(modifier->spec), filter_of(modifier->spec).none_of);
  hash = mix(mix(mix(mix(hash, self.is_walked), self.gear), self.operation), self.part);
  for (uint32_t i = 0; i < self.inputs.count; i++)
    hash = mix(mix(hash, self.inputs.items[i].source), self.inputs.items[i].index);
  return mix(hash, self.inputs.of_when) | 1;
}

static bool are_same_names(rpg_name_list a, rpg_name_list b) {
  bool are_same = a.count == b.count;
  for (size_t i = 0; are_same && i < a.count; i++)
    are_same = a.items[i].index == b.items[i].index;
  return are_same;
}

bool rpg_ask_for_same_tags(const rpg_modifier_spec *a, const rpg_modifier_spec *b) {
  return are_same_names(filter_of(a).only, filter_of(b).only) &&
         are_same_names(filter_of(a).any_of, filter_of(b).any_of);
}

static bool have_same_filters(const rpg_modifier_spec *a, const rpg_modifier_spec *b) {
  return (a->filter == NULL) == (b->filter == NULL) && rpg_ask_for_same_tags(a, b) &&
         are_same_names(filter_of(a).none_of, filter_of(b).none_of);
}

bool rpg_group_fits(const rpg_modifier_group *group, const rpg_modifier *modifier) {
  const likeness ours = likeness_of(group->members.items[0]);
  const likeness theirs = likeness_of(modifier);
  return memcmp(&ours, &theirs, sizeof ours) == 0 &&
         have_same_filters(rpg_group_spec(group), modifier->spec);
}

/* ---- Shares ---- */

typedef struct share_reader {
  rpg_reader reader;
  rpg_group_inputs inputs;
  const rpg_group_values *values;
  const rpg_effect *effect;
  uint32_t first_input; /* of the formula that is running */
} share_reader;

static rpg_number read_known_input(rpg_reader *reader, rpg_input input, rpg_number level) {
  (void)level;
  const share_reader *self = (const share_reader *)reader;
  if (is_of_effect(input)) {
    return input.source == RPG_INPUT_STACKS ? RPG_INT(self->effect->stacks)
                                            : self->effect->numbers[input.index];
  }
  uint32_t at = self->first_input;
  while (self->inputs.items[at].source != input.source ||
         self->inputs.items[at].index != input.index)
    at++;
  return self->values->items[at];
}

static share_reader reader_for(const rpg_modifier_group *group, const rpg_subtotal *subtotal) {
  share_reader self = {.reader = {read_known_input}, .values = &subtotal->values};
  (void)rpg_group_inputs_of(rpg_group_spec(group), &self.inputs);
  return self;
}

static rpg_number share_of(share_reader *self, const rpg_modifier *modifier) {
  const rpg_modifier_spec *spec = modifier->spec;
  self->effect = rpg_modifier_effect(modifier);
  self->first_input = 0;
  if (spec->when != NULL && rpg_formula_run(spec->when, &self->reader) == 0)
    return RPG_NONE;
  self->first_input = self->inputs.of_when;
  return spec->formula == NULL ? spec->constant : rpg_formula_run(spec->formula, &self->reader);
}

/* `change` is 1 or -1. */
static void count_share(rpg_subtotal *subtotal, rpg_operation operation, rpg_number share,
                        int change) {
  if (share == RPG_NONE)
    return;
  if (operation == RPG_OP_MORE)
    rpg_product_change(&subtotal->product, rpg_factor_of(share), change);
  else
    rpg_sum_add(&subtotal->sum, share * change);
}

/* ---- The tournament. Where nothing wins, it only shows which members count. ---- */

static bool beats(const rpg_modifier_group *group, const rpg_subtotal *subtotal, uint32_t member,
                  uint32_t best) {
  if (member == RPG_NO_MEMBER || best == RPG_NO_MEMBER)
    return member != RPG_NO_MEMBER;
  const rpg_number share = subtotal->shares.items[member].number;
  switch (rpg_group_spec(group)->operation) {
  case RPG_OP_AT_LEAST:
    return share > subtotal->shares.items[best].number;
  case RPG_OP_AT_MOST:
    return share < subtotal->shares.items[best].number;
  case RPG_OP_BASE:
  case RPG_OP_SET:
    return rpg_modifier_wins(group->members.items[member], share != subtotal->values.base,
                             group->members.items[best]);
  default:
    return false;
  }
}

static void find_best(const rpg_modifier_group *group, rpg_subtotal *subtotal, uint32_t member) {
  rpg_share *shares = subtotal->shares.items;
  uint32_t best = shares[member].number == RPG_NONE ? RPG_NO_MEMBER : member;
  for (uint32_t below = 2 * member + 1; below <= 2 * member + 2; below++)
    if (below < subtotal->shares.count && beats(group, subtotal, shares[below].best, best))
      best = shares[below].best;
  shares[member].best = best;
}

static void find_best_above(const rpg_modifier_group *group, rpg_subtotal *subtotal,
                            uint32_t member) {
  while (member > 0) {
    member = (member - 1) / 2;
    find_best(group, subtotal, member);
  }
}

/* ---- Subtotals ---- */

static void work_out(rpg_world *world, const rpg_modifier_group *group, rpg_subtotal *subtotal) {
  const uint32_t count = group->members.count;
  share_reader reader = reader_for(group, subtotal);
  subtotal->sum = (rpg_wide){0};
  subtotal->product = (rpg_product){0};
  RPG_RESERVE(world->zone, subtotal->shares, count);
  subtotal->shares.count = count;
  uint64_t cost = count;
  for (uint32_t member = count; member-- > 0;) {
    const rpg_modifier_spec *spec = group->members.items[member]->spec;
    const rpg_number share = share_of(&reader, group->members.items[member]);
    subtotal->shares.items[member].number = share;
    count_share(subtotal, spec->operation, share, 1);
    find_best(group, subtotal, member);
    cost += (spec->formula == NULL ? 0 : spec->formula->code_length / 2) +
            (spec->when == NULL ? 0 : spec->when->code_length / 2);
  }
  rpg_charge_cache_miss(world, cost + (uint64_t)FACTOR_COST * subtotal->product.count);
}

static void free_subtotals(rpg_world *world, rpg_modifier_group *group) {
  for (int i = 0; i < RPG_SUBTOTALS && group->subtotals[i] != NULL; i++) {
    RPG_ARRAY_FREE(world->zone, group->subtotals[i]->shares);
    rpg_free(world->zone, group->subtotals[i], sizeof(rpg_subtotal));
    group->subtotals[i] = NULL;
  }
}

const rpg_subtotal *rpg_group_subtotal(rpg_world *world, rpg_modifier_group *group,
                                       const rpg_group_values *values) {
  int at = 0;
  while (at < RPG_SUBTOTALS - 1 && group->subtotals[at] != NULL &&
         memcmp(&group->subtotals[at]->values, values, sizeof *values) != 0)
    at++;
  rpg_subtotal *subtotal = group->subtotals[at];
  if (subtotal == NULL || memcmp(&subtotal->values, values, sizeof *values) != 0) {
    if (!rpg_heap_admit_block(world->heap, 2 * sizeof(rpg_share) * group->members.count))
      return NULL;
    subtotal = subtotal != NULL ? subtotal : rpg_alloc(world->zone, sizeof *subtotal);
    subtotal->values = *values;
    work_out(world, group, subtotal);
  }
  for (; at > 0; at--)
    group->subtotals[at] = group->subtotals[at - 1];
  group->subtotals[0] = subtotal;
  return subtotal;
}

/* ---- Members ---- */

void rpg_group_add(rpg_world *world, rpg_modifier_group *group, const rpg_modifier *modifier) {
  const uint32_t member = group->members.count;
  RPG_PUSH(world->zone, group->members, modifier);
  if (member == 0) {
    group->is_walked = likeness_of(modifier).is_walked;
    group->is_local = rpg_modifier_is_local(modifier->spec, rpg_modifier_effect(modifier));
  }
  for (int i = 0; i < RPG_SUBTOTALS && group->subtotals[i] != NULL; i++)
    RPG_PUSH(world->zone, group->subtotals[i]->shares, (rpg_share){.number = RPG_NONE});
  rpg_group_reread(group, member);
}

void rpg_group_reread(rpg_modifier_group *group, uint32_t member) {
  const rpg_modifier *modifier = group->members.items[member];
  for (int i = 0; i < RPG_SUBTOTALS && group->subtotals[i] != NULL; i++) {
    rpg_subtotal *subtotal = group->subtotals[i];
    share_reader reader = reader_for(group, subtotal);
    rpg_number *share = &subtotal->shares.items[member].number;
    count_share(subtotal, modifier->spec->operation, *share, -1);
    *share = share_of(&reader, modifier);
    count_share(subtotal, modifier->spec->operation, *share, 1);
    find_best(group, subtotal, member);
    find_best_above(group, subtotal, member);
  }
}

void rpg_group_remove(rpg_modifier_group *group, uint32_t member) {
  const rpg_modifier_spec *spec = group->members.items[member]->spec;
  const uint32_t last = --group->members.count;
  group->members.items[member] = group->members.items[last];
  for (int i = 0; i < RPG_SUBTOTALS && group->subtotals[i] != NULL; i++) {
    rpg_subtotal *subtotal = group->subtotals[i];
    count_share(subtotal, spec->operation, subtotal->shares.items[member].number, -1);
    subtotal->shares.items[member].number = subtotal->shares.items[last].number;
    subtotal->shares.count = last;
    find_best_above(group, subtotal, last);
    if (member < last) {
      find_best(group, subtotal, member);
      find_best_above(group, subtotal, member);
    }
  }
}

void rpg_group_free(rpg_world *world, rpg_modifier_group *group) {
  free_subtotals(world, group);
  RPG_ARRAY_FREE(world->zone, group->members);
  RPG_ARRAY_FREE(world->zone, group->listings);
  rpg_free(world->zone, group, sizeof *group);
}
