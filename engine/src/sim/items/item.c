/* Defining item bases and affixes; checking, rolling and describing items. */
#include "sim/items/item.h"

#include "sim/effects/effect.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"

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
  RPG_NEED_DEF(world, def);
  return rpg_define(world, &DEFINER, def->effect.name, def->effect.place, def);
}

static rpg_status compile_weights(rpg_world *world, rpg_affix_type *affix,
                                  const rpg_affix_def *def) {
  RPG_TRY(rpg_need_items(world, def->weights, def->weight_count, "weights"));
  const rpg_tag_weight everywhere = {NULL, def->weight};
  const rpg_tag_weight *weights = def->weight_count == 0 ? &everywhere : def->weights;
  const size_t count = def->weight_count == 0 ? 1 : def->weight_count;
  affix->weight_count = count;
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
  rpg_setting setting = rpg_effect_setting(&affix->effect);
  setting.params_only = true;
  rpg_mask inputs = 0;
  RPG_TRY(rpg_compile_template(world, &setting, def->text, &affix->text, &inputs));
  return rpg_effect_type_end(world, &affix->effect, &def->effect);
}

static const rpg_definer AFFIX_DEFINER = {RPG_DEFINITION_AFFIX, "affix", sizeof(rpg_affix_type),
                                          compile_affix, rpg_effect_type_install};

rpg_status rpg_define_affix(rpg_world *world, const rpg_affix_def *def) {
  RPG_NEED_DEF(world, def);
  return rpg_define(world, &AFFIX_DEFINER, def->effect.name, def->effect.place, def);
}

rpg_status rpg_check_affix(rpg_world *world, const rpg_affix_def *def) {
  RPG_NEED_DEF(world, def);
  return rpg_try_definition(world, &AFFIX_DEFINER, def->effect.name, def);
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

/* ---- Describing ---- */

static const char *describe_affix(rpg_world *world, rpg_region *region,
                                  const rpg_item_affix *given) {
  rpg_affix_type *affix = rpg_affix_of(world, given);
  const char *name = affix->effect.definition.symbol->text;
  if (affix->text == NULL)
    return name;
  rpg_draft draft;
  rpg_draft_begin(world, &draft, world->entities.world, &affix->effect, NULL, NULL, given->params);
  rpg_context context = rpg_context_of(world, world->entities.world, &draft.effect);
  rpg_text text = {0};
  rpg_template_render(affix->text, &context.reader, name, world->zone, &text);
  rpg_charge(world, text.length);
  const char *line = rpg_region_text(region, text.bytes);
  rpg_text_free(world->zone, &text);
  return line;
}

rpg_status rpg_describe_item(rpg_world *world, const rpg_item *item, rpg_text_list *lines) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_item_check(world, item));
  rpg_region *region = rpg_results_reuse(world, &world->results.description);
  const char **texts = RPG_REGION_NEW(region, const char *, item->affix_count);
  for (size_t i = 0; i < item->affix_count; i++)
    texts[i] = describe_affix(world, region, &item->affixes[i]);
  RPG_OUT(lines, (rpg_text_list){texts, item->affix_count});
  return RPG_OK;
}
