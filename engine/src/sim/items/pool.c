/* Finding the affixes that a roll may draw: by level, tags, groups and limits. */
#include "sim/items/pool.h"

#include "core/world.h"

#include <assert.h>

rpg_roll_def rpg_default_roll_def(void) {
  return (rpg_roll_def){.size = sizeof(rpg_roll_def),
                        .item.level = RPG_ONE,
                        .max_prefixes = UINT32_MAX,
                        .max_suffixes = UINT32_MAX};
}

static rpg_number weight_on(const rpg_affix_type *affix, const rpg_tags *tags, rpg_number level) {
  if (level < affix->level || level > affix->max_level)
    return 0;
  for (size_t i = 0; i < affix->weight_count; i++) {
    const rpg_symbol *tag = affix->weights[i].tag;
    if (tag == NULL || rpg_tags_have(tags, tag))
      return affix->weights[i].weight;
  }
  return 0;
}

void rpg_pool_take(rpg_pool *pool, const rpg_affix_type *affix) {
  assert(pool->room[affix->kind] > 0);
  pool->room[affix->kind]--;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < pool->candidates.count; i++) {
    const rpg_candidate candidate = pool->candidates.items[i];
    if (pool->room[candidate.affix->kind] > 0 && candidate.affix->group != affix->group)
      pool->candidates.items[kept++] = candidate;
  }
  pool->candidates.count = kept;
}

/* Takes the kept affixes out of the pool, and sees whether the roll can go ahead. */
static rpg_status settle_draws(rpg_world *world, const rpg_roll_def *def, bool is_forced,
                               rpg_pool *pool) {
  for (size_t i = 0; i < def->item.affix_count; i++) {
    const rpg_affix_type *kept = rpg_affix_of(world, &def->item.affixes[i]);
    if (pool->room[kept->kind] == 0)
      return RPG_REFUSED_FULL;
    rpg_pool_take(pool, kept);
  }
  const uint64_t room =
      rpg_lesser((uint64_t)pool->room[RPG_AFFIX_PREFIX] + pool->room[RPG_AFFIX_SUFFIX],
                 RPG_MAX_AFFIXES - def->item.affix_count);
  pool->draws = (uint32_t)rpg_lesser(def->draws, room);
  if (!is_forced)
    return RPG_OK;
  if (pool->draws == 0)
    return RPG_REFUSED_FULL;
  for (uint32_t i = 0; i < pool->candidates.count; i++)
    if (pool->candidates.items[i].may_be_first)
      return RPG_OK;
  return RPG_REFUSED_UNAVAILABLE;
}

rpg_status rpg_pool_gather(rpg_world *world, const rpg_roll_def *def, rpg_pool *pool) {
  RPG_TRY(rpg_item_check(world, &def->item));
  const rpg_base_type *base = rpg_base_of(world, &def->item);
  const rpg_tags *tags = base->effect.tags;
  RPG_TRY(rpg_tags_add_names(world, &tags, def->tags));
  rpg_symbol *forced = NULL;
  RPG_TRY(rpg_optional_symbol_from_name(world, def->forced_tag, "the forced tag", &forced));

  *pool = (rpg_pool){
      .room = {(uint32_t)rpg_lesser(def->max_prefixes, base->max_affixes[RPG_AFFIX_PREFIX]),
               (uint32_t)rpg_lesser(def->max_suffixes, base->max_affixes[RPG_AFFIX_SUFFIX])}};
  const uint32_t defined = rpg_definition_count(world, RPG_DEFINITION_AFFIX);
  for (uint32_t i = 0; i < defined && def->draws > 0; i++) {
    const rpg_affix_type *affix = rpg_definition_at(world, RPG_DEFINITION_AFFIX, i);
    const rpg_number weight = weight_on(affix, tags, def->item.level);
    if (weight > 0 && pool->room[affix->kind] > 0) {
      const bool may_be_first = forced == NULL || rpg_tags_have(affix->effect.tags, forced);
      RPG_PUSH(world->zone, pool->candidates, (rpg_candidate){affix, weight, may_be_first});
    }
  }
  const rpg_status status = settle_draws(world, def, def->force || forced != NULL, pool);
  if (status != RPG_OK) {
    rpg_pool_charge(world, def->item.affix_count);
    RPG_ARRAY_FREE(world->zone, pool->candidates);
  }
  return status;
}

void rpg_pool_charge(rpg_world *world, size_t taken) {
  rpg_charge(world, (uint64_t)rpg_definition_count(world, RPG_DEFINITION_AFFIX) * (taken + 1) / 4);
}
