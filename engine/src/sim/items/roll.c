/* Making items: rolling their params, and drawing their affixes. */
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"
#include "sim/items/pool.h"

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

static rpg_number weight_in_draw(const rpg_candidate *candidate, bool is_first) {
  return is_first && !candidate->may_be_first ? 0 : candidate->weight;
}

static const rpg_affix_type *draw(rpg_world *world, const rpg_pool *pool, bool is_first) {
  rpg_number total = 0;
  for (uint32_t i = 0; i < pool->candidates.count; i++)
    total = rpg_add(total, weight_in_draw(&pool->candidates.items[i], is_first));
  assert(total > 0);
  rpg_number ticket = rpg_random_between(world, 0, total - 1);
  const rpg_candidate *candidate = pool->candidates.items;
  for (; ticket >= weight_in_draw(candidate, is_first); candidate++)
    ticket -= weight_in_draw(candidate, is_first);
  return candidate->affix;
}

static rpg_status roll(rpg_world *world, const rpg_roll_def *def, rpg_item *rolled) {
  rpg_pool pool;
  RPG_TRY(rpg_pool_gather(world, def, &pool));
  rpg_item_affix affixes[RPG_MAX_AFFIXES];
  rpg_item item = {def->item.base, def->item.level, affixes, def->item.affix_count};
  for (size_t i = 0; i < item.affix_count; i++)
    affixes[i] = def->item.affixes[i];
  for (uint32_t i = 0; i < pool.draws && pool.candidates.count > 0; i++) {
    const rpg_affix_type *drawn = draw(world, &pool, i == 0);
    rpg_pool_take(&pool, drawn);
    affixes[item.affix_count++] = (rpg_item_affix){.name = drawn->effect.definition.symbol->name};
  }
  rpg_pool_charge(world, item.affix_count);
  RPG_ARRAY_FREE(world->zone, pool.candidates);
  return make(world, &item, rolled);
}

rpg_status rpg_roll_affixes(rpg_world *world, const rpg_roll_def *def, rpg_item *rolled) {
  RPG_ACCEPT_DEF(world, roll, def);
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, roll(world, def, rolled));
}

rpg_status rpg_roll_item(rpg_world *world, rpg_name base, rpg_number level, size_t affix_count,
                         rpg_item *rolled) {
  rpg_roll_def def = rpg_default_roll_def();
  def.item = (rpg_item){.base = base, .level = level};
  def.draws = affix_count;
  return rpg_roll_affixes(world, &def, rolled);
}
