/* Making items: rolling their params, and drawing their affixes. */
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"
#include "sim/items/item.h"

/* ---- Making ---- */

/* A last step that would overshoot stops at the high end, so that both ends can come up. */
static rpg_number roll_param(rpg_world *world, const rpg_param_def *param) {
  const uint64_t span = (uint64_t)param->high - (uint64_t)param->value;
  const uint64_t step = (uint64_t)param->step;
  const uint64_t steps = span / step + (span % step != 0);
  const uint64_t rolled =
      (uint64_t)rpg_random_between(world, 0, steps > INT64_MAX ? INT64_MAX : (int64_t)steps);
  return rolled == steps ? param->high : (rpg_number)((uint64_t)param->value + rolled * step);
}

static rpg_number_list complete_params(rpg_world *world, rpg_region *region,
                                       const rpg_item_affix *affix, bool roll) {
  const rpg_effect_type *type = &rpg_affix_of(world, affix)->effect;
  rpg_number numbers[RPG_MAX_PARAMS];
  for (uint32_t i = 0; i < type->param_count; i++)
    numbers[i] = RPG_NONE;
  rpg_params_write(type, affix->params, numbers);
  rpg_named_number *params = RPG_REGION_NEW(region, rpg_named_number, type->param_count);
  for (uint32_t i = 0; i < type->param_count; i++) {
    const rpg_param_def *param = &type->params[i];
    if (numbers[i] == RPG_NONE)
      numbers[i] = roll && param->is_range ? roll_param(world, param) : param->value;
    params[i] = (rpg_named_number){type->param_names[i], numbers[i]};
  }
  return (rpg_number_list){params, type->param_count};
}

rpg_item rpg_item_complete(rpg_world *world, rpg_region *region, const rpg_item *item, bool roll) {
  rpg_item_affix *affixes = RPG_REGION_NEW(region, rpg_item_affix, item->affix_count);
  for (size_t i = 0; i < item->affix_count; i++) {
    affixes[i].name = item->affixes[i].name;
    affixes[i].params = complete_params(world, region, &item->affixes[i], roll);
  }
  return (rpg_item){item->base, item->level, affixes, item->affix_count};
}

static rpg_status make(rpg_world *world, const rpg_item *item, rpg_item *made) {
  RPG_TRY(rpg_item_check(world, item));
  /* `item` may point into the previous result, so that result is freed only afterwards. */
  rpg_region region = {world->zone, NULL};
  const rpg_item complete = rpg_item_complete(world, &region, item, true);
  *rpg_results_reuse(world, &world->results.item) = region;
  RPG_OUT(made, complete);
  return RPG_OK;
}

rpg_status rpg_make_item(rpg_world *world, const rpg_item *item, rpg_item *made) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, make(world, item, made));
}

/* ---- Rolling ---- */

static rpg_number weight_on(const rpg_affix_type *affix, const rpg_base_type *base,
                            rpg_number level) {
  if (level < affix->level || level > affix->max_level)
    return 0;
  for (size_t i = 0; i < affix->weight_count; i++) {
    const rpg_symbol *tag = affix->weights[i].tag;
    if (tag == NULL || rpg_tags_have(base->effect.tags, tag))
      return affix->weights[i].weight;
  }
  return 0;
}

/* Keeps the candidates that may follow `last`, and gives their total weight. */
static rpg_number narrow(rpg_sort_buffer *candidates, const rpg_affix_type *last,
                         const uint32_t *room) {
  rpg_number total = 0;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < candidates->count; i++) {
    const rpg_affix_type *affix = candidates->items[i].item;
    if (room[affix->kind] > 0 && (last == NULL || affix->group != last->group)) {
      total = rpg_add(total, (rpg_number)candidates->items[i].keys[0]);
      candidates->items[kept++] = candidates->items[i];
    }
  }
  candidates->count = kept;
  return total;
}

static const rpg_affix_type *draw(rpg_world *world, const rpg_sort_buffer *candidates,
                                  rpg_number total) {
  uint64_t ticket = (uint64_t)rpg_random_between(world, 0, total - 1);
  const rpg_sort_item *candidate = candidates->items;
  for (; ticket >= candidate->keys[0]; candidate++)
    ticket -= candidate->keys[0];
  return candidate->item;
}

static rpg_status roll(rpg_world *world, rpg_name name, rpg_number level, size_t wanted,
                       rpg_item *rolled) {
  const rpg_base_type *base = NULL;
  RPG_FIND_NAME(base, world, RPG_DEFINITION_ITEM, name);
  RPG_TRY(rpg_need_number(world, level, "the level"));
  const uint32_t defined = rpg_definition_count(world, RPG_DEFINITION_AFFIX);
  rpg_sort_buffer candidates = {0}; /* in order of definition, with their weights */
  for (uint32_t i = 0; i < defined && wanted > 0; i++) {
    rpg_affix_type *affix = rpg_definition_at(world, RPG_DEFINITION_AFFIX, i);
    const rpg_number weight = weight_on(affix, base, level);
    if (weight > 0)
      RPG_PUSH(world->zone, candidates, (rpg_sort_item){affix, {(uint64_t)weight}});
  }

  rpg_item_affix affixes[RPG_MAX_AFFIXES];
  rpg_item item = {name, level, affixes, 0};
  uint32_t room[] = {base->max_affixes[RPG_AFFIX_PREFIX], base->max_affixes[RPG_AFFIX_SUFFIX]};
  for (const rpg_affix_type *last = NULL;
       item.affix_count < wanted && item.affix_count < RPG_MAX_AFFIXES;) {
    const rpg_number total = narrow(&candidates, last, room);
    if (total == 0)
      break;
    last = draw(world, &candidates, total);
    room[last->kind]--;
    affixes[item.affix_count++] = (rpg_item_affix){.name = last->effect.definition.symbol->name};
  }
  rpg_charge(world, (uint64_t)defined * (item.affix_count + 1) / 4);
  RPG_ARRAY_FREE(world->zone, candidates);
  return make(world, &item, rolled);
}

rpg_status rpg_roll_item(rpg_world *world, rpg_name base, rpg_number level, size_t affix_count,
                         rpg_item *rolled) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, roll(world, base, level, affix_count, rolled));
}
