/* Defining item bases and affixes; checking and copying items. */
#include "sim/items/item.h"

#include "sim/effects/effect.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"
#include "sim/items/tiers.h"

/* ---- Defining bases and affixes ---- */

/* So that the weights of all the affixes that fit in memory add up exactly. */
#define MAX_WEIGHT RPG_INT(1000000)

rpg_item_def rpg_default_item_def(void) {
  return (rpg_item_def){.size = sizeof(rpg_item_def),
                        .effect.shield.share = RPG_ONE,
                        .max_prefixes = 3,
                        .max_suffixes = 3};
}

rpg_affix_def rpg_default_affix_def(void) {
  return (rpg_affix_def){.size = sizeof(rpg_affix_def),
                         .effect.shield.share = RPG_ONE,
                         .level = RPG_ONE,
                         .max_level = RPG_NONE,
                         .weight = RPG_INT(100)};
}

static rpg_status compile_base(rpg_world *world, rpg_definition *definition, const void *given) {
  const rpg_item_def *def = given;
  rpg_base_type *base = (rpg_base_type *)definition;
  RPG_TRY(rpg_effect_type_begin(world, &base->effect, RPG_EFFECT_ITEM, &def->effect));
  RPG_TRY(rpg_optional_symbol_from_text(world, def->slot, "the slot", &base->slot));
  base->max_affixes[RPG_AFFIX_PREFIX] = def->max_prefixes;
  base->max_affixes[RPG_AFFIX_SUFFIX] = def->max_suffixes;
  return rpg_effect_type_end(world, &base->effect, &def->effect);
}

rpg_status rpg_define_item(rpg_world *world, const rpg_item_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_ITEM, "item", sizeof(rpg_base_type),
                                      compile_base, rpg_effect_type_install};
  RPG_ACCEPT_DEF(world, item, def);
  return rpg_define(world, &DEFINER, RPG_EFFECT_HEADING(def), def);
}

static rpg_status compile_weights(rpg_world *world, rpg_affix_type *affix,
                                  const rpg_affix_def *def) {
  RPG_TRY(rpg_need_items(world, def->weights, def->weight_count, "weights"));
  const rpg_tag_weight everywhere = {NULL, def->weight};
  const rpg_tag_weight *weights = def->weight_count == 0 ? &everywhere : def->weights;
  const size_t count = def->weight_count == 0 ? 1 : def->weight_count;
  affix->weight_count = (uint32_t)count;
  affix->weights = RPG_REGION_NEW(&affix->effect.definition.region, rpg_affix_weight, count);
  for (size_t i = 0; i < count; i++) {
    if (weights[i].weight < 0 || weights[i].weight > MAX_WEIGHT) {
      return rpg_fail(world, RPG_ERROR_ARGUMENT, "a weight is from 0 to %s",
                      rpg_digits_of(MAX_WEIGHT).text);
    }
    affix->weights[i].weight = weights[i].weight;
    RPG_TRY(rpg_optional_symbol_from_text(world, weights[i].tag, "a tag", &affix->weights[i].tag));
  }
  return RPG_OK;
}

static rpg_status compile_affix(rpg_world *world, rpg_definition *definition, const void *given) {
  const rpg_affix_def *def = given;
  rpg_affix_type *affix = (rpg_affix_type *)definition;
  RPG_TRY(rpg_effect_type_begin(world, &affix->effect, RPG_EFFECT_AFFIX, &def->effect));
  RPG_TRY(rpg_need_choice(world, def->kind, RPG_AFFIX_SUFFIX, "kind"));
  RPG_TRY(rpg_need_number(world, def->level, "level"));
  RPG_TRY(rpg_need_number_or_none(world, def->max_level, "max_level"));
  affix->kind = def->kind;
  affix->level = def->level;
  affix->max_level = def->max_level == RPG_NONE ? RPG_NUMBER_MAX : def->max_level;
  if (affix->max_level < affix->level)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "max_level is below level");
  RPG_TRY(rpg_symbol_from_text(world, def->group ? def->group : definition->symbol->text, "group",
                               &affix->group));
  RPG_TRY(compile_weights(world, affix, def));
  return rpg_effect_type_end(world, &affix->effect, &def->effect);
}

static const rpg_definer AFFIX_DEFINER = {RPG_DEFINITION_AFFIX, "affix", sizeof(rpg_affix_type),
                                          compile_affix, rpg_effect_type_install};

rpg_status rpg_define_affix(rpg_world *world, const rpg_affix_def *def) {
  RPG_ACCEPT_DEF(world, affix, def);
  return rpg_define(world, &AFFIX_DEFINER, RPG_EFFECT_HEADING(def), def);
}

static rpg_status define_batch(rpg_world *world, const void *given) {
  const rpg_affix_batch *batch = given;
  const rpg_definition_array *defined = &world->definitions.by_kind[RPG_DEFINITION_AFFIX];
  rpg_effect_type *first_tier = NULL;
  for (size_t i = 0; i < batch->count; i++) {
    rpg_affix_def def = batch->defs[i];
    const bool is_tier = i > 0 && rpg_is_tier_of(&batch->defs[i - 1], &def);
    def.effect.place = batch->place_of(batch->context, i);
    def.effect.modifiers.count = is_tier ? 0 : def.effect.modifiers.count;
    def.text = is_tier ? NULL : def.text;
    RPG_TRY(rpg_admit_definition(world));
    RPG_TRY(rpg_define_within(world, &AFFIX_DEFINER, RPG_EFFECT_HEADING(&def), &def));
    rpg_effect_type *newest = (rpg_effect_type *)defined->items[defined->count - 1];
    if (is_tier)
      rpg_tier_borrow(newest, first_tier);
    else
      first_tier = newest;
  }
  return RPG_OK;
}

rpg_status rpg_define_affixes(rpg_world *world, const rpg_affix_batch *batch) {
  return rpg_define_together(world, define_batch, batch);
}

rpg_status rpg_check_affix(rpg_world *world, const rpg_affix_def *def) {
  RPG_ACCEPT_DEF(world, affix, def);
  return rpg_try_definition(world, &AFFIX_DEFINER, RPG_EFFECT_HEADING(def), def);
}

/* ---- Checking and copying items ---- */

rpg_status rpg_item_check(rpg_world *world, const rpg_item *item) {
  const rpg_effect_type *type = NULL;
  RPG_TRY(rpg_need_pointer(world, item != NULL, "the item"));
  RPG_FIND_NAME(type, world, RPG_DEFINITION_ITEM, item->base);
  RPG_TRY(rpg_need_number(world, item->level, "the level"));
  RPG_TRY(rpg_need_items(world, item->affixes, item->affix_count, "affixes"));
  if (item->affix_count > RPG_MAX_AFFIXES)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "too many affixes: at most %d", RPG_MAX_AFFIXES);
  for (size_t i = 0; i < item->affix_count; i++) {
    RPG_FIND_NAME(type, world, RPG_DEFINITION_AFFIX, item->affixes[i].name);
    RPG_TRY(rpg_params_check(world, type, item->affixes[i].params));
  }
  return RPG_OK;
}

rpg_item rpg_item_copy(rpg_region *region, const rpg_item *item) {
  rpg_item_affix *affixes =
      rpg_region_copy(region, item->affixes, item->affix_count * sizeof *affixes);
  for (size_t i = 0; i < item->affix_count; i++) {
    const rpg_number_list params = affixes[i].params;
    affixes[i].params.items =
        rpg_region_copy(region, params.items, params.count * sizeof *params.items);
  }
  return (rpg_item){item->base, item->level, affixes, item->affix_count};
}
