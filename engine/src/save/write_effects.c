/* Writing gear, effects and loose modifiers. What an effect has only because its definition says
 * so is left out, so that a patch to the definition reaches it. */
#include "save/saving.h"
#include "sim/abilities/cast.h"
#include "sim/effects/timing.h"
#include "sim/effects/trait.h"
#include "sim/items/gear.h"
#include "sim/stats/loose.h"

void rpg_write_gear(rpg_saving *saving, const void *member) {
  const rpg_gear *gear = member;
  rpg_put_entity(saving, "owner", gear->object.live ? gear->owner : NULL);
  rpg_put_text(saving, "slot", gear->slot->text);
  rpg_put_name(saving, "base", gear->item.base);
  rpg_put_number(saving, "level", gear->item.level);
  rpg_put_array(saving, "affixes");
  for (size_t i = 0; i < gear->item.affix_count; i++) {
    rpg_put_object(saving, NULL);
    rpg_put_name(saving, "name", gear->item.affixes[i].name);
    rpg_put_numbers(saving, "params", gear->item.affixes[i].params);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

/* ---- Loose modifiers ---- */

static void write_modifier(rpg_saving *saving, const rpg_modifier_spec *spec) {
  rpg_put_object(saving, NULL);
  if (spec->stat != NULL)
    rpg_put_text(saving, "stat", rpg_value_name(spec->stat));
  else
    rpg_put_text(saving, "tag", spec->tag->text);
  rpg_put_text(saving, "op", rpg_operation_name(spec->operation));
  if (spec->formula != NULL)
    rpg_put_formula(saving, "formula", spec->formula);
  else
    rpg_put_value(saving, "value", spec->constant, spec->stat != NULL && spec->stat->is_boolean);
  rpg_put_formula(saving, "when", spec->when);
  if (spec->filter != NULL) {
    rpg_put_names(saving, "only", rpg_tags_list(spec->filter->only));
    rpg_put_names(saving, "any_of", spec->filter->any_of);
    rpg_put_names(saving, "none_of", spec->filter->none_of);
  }
  rpg_put_text(saving, "part", spec->part == RPG_PART_WHOLE ? NULL : rpg_part_words[spec->part]);
  rpg_put_number(saving, "priority", spec->priority == 0 ? RPG_NONE : spec->priority);
  rpg_put_end(saving);
}

static void write_loose_modifiers(rpg_saving *saving, const rpg_loose_modifiers *loose) {
  rpg_put_entity(saving, "owner", loose->entity);
  rpg_put_text(saving, "label", loose->label);
  rpg_put_array(saving, "modifiers");
  for (uint32_t i = 0; i < loose->specs.count; i++)
    write_modifier(saving, &loose->specs.items[i]);
  rpg_put_end(saving);
}

/* ---- Effects ---- */

static void write_numbers(rpg_saving *saving, const rpg_effect *effect) {
  const rpg_effect_type *type = effect->type;
  rpg_named_number numbers[RPG_MAX_PARAMS + RPG_MAX_CAPTURES];
  size_t count = 0;
  for (uint32_t i = 0; i < type->param_count; i++)
    if (type->kind == RPG_EFFECT_AFFIX || effect->numbers[i] != type->params[i].value)
      numbers[count++] = (rpg_named_number){type->param_names[i], effect->numbers[i]};
  rpg_put_numbers(saving, "params", (rpg_number_list){numbers, count});
  for (uint32_t i = 0; i < type->capture_count; i++) {
    numbers[i] = (rpg_named_number){type->captures[i]->definition.symbol->name,
                                    effect->numbers[type->param_count + i]};
  }
  rpg_put_numbers(saving, "captured", (rpg_number_list){numbers, type->capture_count});
  if (effect->stacks != 1)
    rpg_put_integer(saving, "stacks", effect->stacks);
  if (type->max_stacks != NULL && !type->max_stacks->is_constant)
    rpg_put_integer(saving, "max_stacks", effect->max_stacks);
  if (type->shield.amount != NULL)
    rpg_put_number(saving, "shield", rpg_extra(effect)->shield);
  if (type->group != NULL && type->strength != NULL && !type->strength->is_constant)
    rpg_put_number(saving, "strength", rpg_extra(effect)->strength);
}

static void put_unless_zero(rpg_saving *saving, const char *key, rpg_number number) {
  rpg_put_number(saving, key, number == 0 ? RPG_NONE : number);
}

/* What a periodic effect knows of its times beyond their whole ticks. */
static void write_exact_times(rpg_saving *saving, const rpg_effect *effect) {
  const rpg_world *world = saving->world;
  const int64_t ticks = rpg_ticks_left(world, effect) - rpg_ticks_overdue(world, effect);
  put_unless_zero(saving, "ends_early", RPG_INT(ticks) - rpg_exact_ticks_left(world, effect));
  if (effect->type->expire_one) {
    const rpg_number duration = rpg_extra(effect)->duration;
    put_unless_zero(saving, "stack_ends_early", RPG_INT(rpg_whole_ticks(duration)) - duration);
  }
  put_unless_zero(saving, "drift", rpg_period_of(effect)->drift);
  if (rpg_interval(effect) != rpg_period_of(effect)->period)
    rpg_put_number(saving, "interval", rpg_interval(effect));
}

static void write_clocks(rpg_saving *saving, const rpg_effect *effect) {
  const rpg_world *world = saving->world;
  if (effect->expiry != RPG_NEVER)
    rpg_put_integer(saving, "ticks_left", rpg_ticks_left(world, effect));
  if (rpg_ticks_overdue(world, effect) > 0)
    rpg_put_integer(saving, "overdue", rpg_ticks_overdue(world, effect));
  if (effect->type->expire_one)
    rpg_put_integer(saving, "ticks_per_stack", rpg_whole_ticks(rpg_extra(effect)->duration));
  if (rpg_is_periodic(effect)) {
    const rpg_formula *period = effect->type->periodic.period;
    if (!period->is_constant ||
        rpg_period_of(effect)->period != rpg_exact_ticks(world, period->constant))
      rpg_put_number(saving, "period", rpg_period_of(effect)->period);
    rpg_put_number(
        saving, "next_firing",
        rpg_subtract(rpg_period_of(effect)->next_firing, RPG_INT(rpg_timing_now(world, effect))));
    write_exact_times(saving, effect);
  }
  rpg_put_flag(saving, "paused", effect->paused);
}

static void write_aura(rpg_saving *saving, const rpg_aura *aura) {
  rpg_catalogue_list *aura_targets = &saving->lists[RPG_SAVED_AURA_TARGETS];
  aura_targets->count = 0;
  RPG_EACH (rpg_aura_target, aura_target, aura->aura_targets, in_aura) {
    rpg_saving_push(saving, RPG_SAVED_AURA_TARGETS,
                    (rpg_sort_item){aura_target, {aura_target->entity->number}});
  }
  rpg_saving_sort(saving, RPG_SAVED_AURA_TARGETS);
  rpg_put_numbers(saving, "aura_params",
                  (rpg_number_list){aura->params, aura->effect->type->aura.param_count});
  rpg_put_array(saving, "covers");
  for (size_t i = 0; i < aura_targets->count; i++) {
    const rpg_aura_target *aura_target = aura_targets->items[i].item;
    rpg_put_object(saving, NULL);
    rpg_put_entity(saving, "entity", aura_target->entity);
    if (aura_target->until != 0)
      rpg_put_integer(saving, "ticks_left", rpg_max(0, aura_target->until - saving->world->now));
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

static void write_grants(rpg_saving *saving, const rpg_effect *trait) {
  int64_t count = 0;
  RPG_EACH (rpg_trait_grant, grant, rpg_extra(trait)->grants, in_trait)
    count++;
  if (count > 0)
    rpg_put_integer(saving, "grants", count);
}

static void write_cast(rpg_saving *saving, const rpg_cast *cast) {
  rpg_put_object(saving, "cast");
  rpg_put_entity(saving, "target", cast->aim.entity);
  rpg_put_position(saving, "event", cast->aim.holder);
  if (cast->aim.is_point) {
    rpg_put_number(saving, "x", cast->aim.point.x);
    rpg_put_number(saving, "y", cast->aim.point.y);
    rpg_put_number(saving, "z", cast->aim.point.z);
  }
  put_unless_zero(saving, "ends_early", cast->ends_early);
  rpg_put_end(saving);
}

void rpg_write_effect(rpg_saving *saving, const void *member) {
  if (((const rpg_object *)member)->kind == RPG_OBJECT_MODIFIERS) {
    write_loose_modifiers(saving, member);
    return;
  }
  const rpg_effect *effect = member;
  rpg_put_text(saving, "kind", rpg_effect_words[effect->type->kind]);
  rpg_put_text(saving, "name", rpg_effect_name(effect));
  rpg_put_entity(saving, "owner", effect->owner);
  rpg_put_entity(saving, "source", effect->source);
  rpg_put_position(saving, "gear", rpg_effect_gear(effect));
  write_numbers(saving, effect);
  write_clocks(saving, effect);
  if (!effect->object.live) {
    rpg_put_text(saving, "finished", rpg_reason_name(effect->reason));
    return;
  }
  rpg_put_flag(saving, "suspended", !effect->condition_holds);
  rpg_put_flag(saving, "unsettled", effect->unsettled);
  rpg_put_flag(saving, "untold", effect->told_active != effect->active);
  rpg_put_flag(saving, "unstarted", !effect->started);
  rpg_put_flag(saving, "by_aura", effect->by_aura);
  if (effect->type->kind == RPG_EFFECT_TRAIT)
    write_grants(saving, effect);
  if (effect->type->aura.buff != NULL)
    write_aura(saving, &rpg_extra(effect)->aura);
  if (effect->type->cast_phase != NULL)
    write_cast(saving, rpg_extra(effect)->cast);
}
