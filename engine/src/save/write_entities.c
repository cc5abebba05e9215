/* Writing entities and what is on them: values, chases, displays, watchers, gear and effects. */
#include "save/saving.h"
#include "sim/abilities/cast.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/timing.h"
#include "sim/effects/trait.h"
#include "sim/effects/trigger.h"
#include "sim/items/gear.h"
#include "sim/rules/display.h"
#include "sim/stats/modifier.h"
#include "sim/stats/motion.h"
#include "sim/stats/watcher.h"

/* ---- Entities ---- */

/* An object that is written only once it has a member. */
typedef struct group {
  rpg_saving *saving;
  const char *key;
  bool begun;
} group;

static void put_in_group(group *values, const rpg_value *value, rpg_number number) {
  if (!values->begun) {
    rpg_put_object(values->saving, values->key);
    values->begun = true;
  }
  rpg_put_value(values->saving, rpg_value_name(value), number, value->is_boolean);
}

static void end_group(const group *values) {
  if (values->begun)
    rpg_put_end(values->saving);
}

static void write_bases(rpg_saving *saving, const rpg_entity *entity) {
  group bases = {saving, "bases", false};
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    if ((cell->flags & RPG_CELL_HAS_BASE) != 0)
      put_in_group(&bases, rpg_cell_value(saving->world, cell), cell->base);
  }
  end_group(&bases);
}

static void write_values(rpg_saving *saving, const rpg_entity *entity) {
  group values = {saving, "values", false};
  const rpg_number fields[] = {entity->position.x, entity->position.y, entity->position.z,
                               entity->team};
  for (uint32_t i = 0; i < RPG_COUNT(fields); i++)
    if (fields[i] != 0)
      put_in_group(&values, rpg_value_at(saving->world, RPG_VALUE_X + i), fields[i]);
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    const rpg_value *value = rpg_cell_value(saving->world, cell);
    if (value->kind == RPG_VALUE_VARIABLE ? cell->value != value->initial
                                          : (cell->flags & RPG_CELL_PRESENT) != 0)
      put_in_group(&values, value, cell->value);
  }
  end_group(&values);
}

/* The maximum that each was left above, by which a load tells it from one that has been lowered. */
static void write_overfull(rpg_saving *saving, const rpg_entity *entity) {
  group maxima = {saving, "overfull", false};
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    if ((cell->flags & RPG_CELL_OVERFULL) != 0 && cell->value > cell->maximum)
      put_in_group(&maxima, rpg_cell_value(saving->world, cell), cell->maximum);
  }
  end_group(&maxima);
}

static void write_regeneration(rpg_saving *saving, const rpg_entity *entity) {
  group remainders = {saving, "regenerating", false};
  for (uint32_t i = 0; i < saving->world->definitions.resources.count; i++) {
    rpg_value *resource = saving->world->definitions.resources.items[i];
    const rpg_motion *motion = rpg_motion_on(entity, resource, RPG_MOTION_REGENERATION);
    if (motion != NULL)
      put_in_group(&remainders, resource, motion->remainder);
  }
  end_group(&remainders);
}

static void write_carry_overs(rpg_saving *saving, const rpg_entity *entity) {
  const rpg_world *world = saving->world;
  group carry_overs = {saving, "cooldown_leads", false};
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    const rpg_value *value = rpg_cell_value(saving->world, cell);
    if (value->cooldown != NULL && rpg_carry_over_since(world, cell->ended) != RPG_NONE)
      put_in_group(&carry_overs, value, rpg_carry_over_since(world, cell->ended));
  }
  end_group(&carry_overs);
  rpg_put_number(saving, "cast_lead", rpg_carry_over_since_cast(world, entity));
}

/* In the order of their effects' definitions. One whose effect is no longer defined is left out. */
static void write_trigger_cooldowns(rpg_saving *saving, const rpg_entity *entity) {
  const rpg_world *world = saving->world;
  rpg_catalogue_list *running = &saving->lists[RPG_SAVED_TRIGGER_COOLDOWNS];
  running->count = 0;
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TRIGGER) {
    const rpg_effect_type *type = rpg_trigger_key_effect(world, entry->key);
    if ((int64_t)entry->count > world->now && type != NULL) {
      rpg_saving_push(
          saving, RPG_SAVED_TRIGGER_COOLDOWNS,
          (rpg_sort_item){entry, {type->definition.position, rpg_trigger_key_number(entry->key)}});
    }
  }
  if (running->count == 0)
    return;
  rpg_saving_sort(saving, RPG_SAVED_TRIGGER_COOLDOWNS);
  rpg_put_array(saving, "trigger_cooldowns");
  for (size_t i = 0; i < running->count; i++) {
    const rpg_map_entry *entry = running->items[i].item;
    const rpg_effect_type *type = rpg_trigger_key_effect(world, entry->key);
    rpg_put_object(saving, NULL);
    rpg_put_text(saving, "kind", rpg_effect_words[type->kind]);
    rpg_put_text(saving, "name", type->definition.symbol->text);
    rpg_put_integer(saving, "number", rpg_trigger_key_number(entry->key));
    rpg_put_integer(saving, "ticks_left", (int64_t)entry->count - world->now);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

/* A stat can differ in another world. The watchers of one value lie together. */
static void write_watched(rpg_saving *saving, const rpg_entity *entity) {
  group watched = {saving, "watched", false};
  const rpg_value *previous = NULL;
  RPG_EACH (rpg_watcher, watcher, rpg_keyed_list_of(entity, RPG_LIST_WATCHERS), in_entity) {
    if (watcher->value != previous)
      put_in_group(&watched, watcher->value, watcher->last);
    previous = watcher->value;
  }
  end_group(&watched);
}

void rpg_write_entity(rpg_saving *saving, const void *member) {
  const rpg_entity *entity = member;
  rpg_put_entity(saving, "id", entity);
  rpg_put_text(saving, "name", entity->name);
  if (!entity->readable || !rpg_saving_holds(saving, entity)) {
    /* No more than rpg_recall_entity() can bring back. */
    rpg_put_flag(saving, "despawned", !rpg_is_world(entity));
    rpg_put_flag(saving, "forgotten", !rpg_is_world(entity));
    rpg_put_flag(saving, "elsewhere",
                 entity->is_elsewhere || (rpg_is_valid(entity) && !rpg_is_world(entity)));
    return;
  }
  rpg_put_names(saving, "tags", rpg_tags_list(entity->tags));
  rpg_put_flag(saving, "dead", rpg_is_valid(entity) && !entity->alive);
  rpg_put_flag(saving, "despawned", !rpg_is_valid(entity));
  rpg_put_flag(saving, "host_owned", entity->host_owned && !rpg_is_world(entity));
  if (entity->user_id != 0)
    rpg_put_bits(saving, "user_id", entity->user_id);
  write_bases(saving, entity);
  write_values(saving, entity);
  write_overfull(saving, entity);
  write_regeneration(saving, entity);
  write_carry_overs(saving, entity);
  write_trigger_cooldowns(saving, entity);
  if (rpg_saving_is_export(saving))
    write_watched(saving, entity);
}

void rpg_write_chase(rpg_saving *saving, const void *member) {
  const rpg_motion *motion = member;
  const rpg_chasing *chase = member;
  rpg_put_entity(saving, "entity", motion->entity);
  rpg_put_text(saving, "value", rpg_value_name(motion->value));
  if (motion->kind == RPG_MOTION_BY_DURATION) {
    rpg_put_number(saving, "start", chase->start);
    rpg_put_number(saving, "goal", chase->goal);
    rpg_put_integer(saving, "ticks", chase->ticks);
    rpg_put_integer(saving, "elapsed", chase->elapsed);
    return;
  }
  if (motion->kind == RPG_MOTION_BY_RATE) {
    rpg_put_formula(saving, "target", chase->target);
    rpg_put_formula(saving, "rate", chase->rate);
    rpg_put_flag(saving, "follow", motion->follows);
  }
  rpg_put_flag(saving, "cooldown", motion->kind == RPG_MOTION_COOLDOWN);
  rpg_put_number(saving, "remainder", motion->remainder);
  rpg_put_flag(saving, "asleep", motion->state == RPG_MOTION_ASLEEP);
}

void rpg_write_display(rpg_saving *saving, const void *member) {
  const rpg_display *display = member;
  rpg_put_entity(saving, "entity", display->entity);
  rpg_put_name(saving, "kind", display->kind);
  rpg_put_text(saving, "audience", rpg_audience_words[display->audience]);
  rpg_put_flag(saving, "live", display->live);
  rpg_put_formula(saving, "when", display->when);
  rpg_put_flag(saving, "visible", display->visible);
  if (display->source != NULL) {
    rpg_put_text(saving, "text", display->source->text);
    rpg_put_text(saving, "shown", display->text.bytes);
  }
  rpg_put_array(saving, "values");
  for (size_t i = 0; i < display->value_count; i++) {
    rpg_put_object(saving, NULL);
    rpg_put_name(saving, "name", display->values[i].name);
    rpg_put_formula(saving, "formula", display->formulas[i]);
    rpg_put_value(saving, "shown", display->values[i].value, display->values[i].is_boolean);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

/* The saved effects are oldest first, so those that came before the watcher head their list. */
static size_t count_older_effects(const rpg_saving *saving, const rpg_watcher *watcher) {
  const rpg_catalogue_list *effects = &saving->lists[RPG_SAVED_EFFECTS];
  size_t low = 0;
  for (size_t high = effects->count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (rpg_saved_effect_serial(effects->items[middle].item) <= watcher->newest_effect)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void rpg_write_watcher(rpg_saving *saving, const void *member) {
  const rpg_watcher *watcher = member;
  rpg_put_entity(saving, "entity", watcher->entity);
  rpg_put_text(saving, "value", rpg_value_name(watcher->value));
  rpg_put_integer(saving, "older_effects", (int64_t)count_older_effects(saving, watcher));
  rpg_put_flag(saving, "off", watcher->own_site.off);
}

/* ---- Gear, loose modifiers and effects ----
 * What an effect has only because its definition says so is left out, so that a patch to the
 * definition reaches it. */

void rpg_write_gear(rpg_saving *saving, const void *member) {
  const rpg_gear *gear = member;
  const bool is_worn = gear->object.live && rpg_saving_holds(saving, gear->owner);
  rpg_put_entity(saving, "owner", is_worn ? gear->owner : NULL);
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
  rpg_put_unless_zero(saving, "priority", spec->priority);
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

/* What a periodic effect knows of its times beyond their whole ticks. */
static void write_exact_times(rpg_saving *saving, const rpg_effect *effect) {
  const rpg_world *world = saving->world;
  const int64_t ticks = rpg_ticks_left(world, effect) - rpg_ticks_overdue(world, effect);
  rpg_put_unless_zero(saving, "ends_early", RPG_INT(ticks) - rpg_exact_ticks_left(world, effect));
  if (effect->type->expire_one) {
    const rpg_number duration = rpg_extra(effect)->duration;
    rpg_put_unless_zero(saving, "stack_ends_early", RPG_INT(rpg_whole_ticks(duration)) - duration);
  }
  rpg_put_unless_zero(saving, "drift", rpg_period_of(effect)->drift);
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
    const rpg_formula *period = effect->type->periodic->period;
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
  RPG_EACH (rpg_aura_target, target, aura->aura_targets, in_aura) {
    if (rpg_saving_holds(saving, target->entity)) {
      rpg_saving_push(saving, RPG_SAVED_AURA_TARGETS,
                      (rpg_sort_item){target, {target->entity->number}});
    }
  }
  rpg_saving_sort(saving, RPG_SAVED_AURA_TARGETS);
  rpg_put_numbers(saving, "aura_params",
                  (rpg_number_list){aura->params, aura->effect->type->aura->param_count});
  rpg_put_array(saving, "covers");
  for (size_t i = 0; i < aura_targets->count; i++) {
    const rpg_aura_target *target = aura_targets->items[i].item;
    rpg_put_object(saving, NULL);
    rpg_put_entity(saving, "entity", target->entity);
    if (target->until != 0)
      rpg_put_integer(saving, "ticks_left", rpg_max(0, target->until - saving->world->now));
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
  rpg_put_unless_zero(saving, "ends_early", cast->ends_early);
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
  if (!rpg_saving_holds_effect(saving, effect)) {
    rpg_put_text(saving, "finished",
                 rpg_reason_name(effect->object.live ? RPG_REASON_REMOVED : effect->reason));
    return;
  }
  rpg_put_flag(saving, "suspended", !effect->condition_holds);
  rpg_put_flag(saving, "unsettled", effect->unsettled);
  rpg_put_flag(saving, "untold", effect->reported_active != effect->active);
  rpg_put_flag(saving, "unstarted", !effect->started);
  rpg_put_flag(saving, "by_aura", effect->by_aura);
  if (effect->type->kind == RPG_EFFECT_TRAIT)
    write_grants(saving, effect);
  if (effect->type->aura != NULL)
    write_aura(saving, &rpg_extra(effect)->aura);
  if (effect->type->cast_phase != NULL)
    write_cast(saving, rpg_extra(effect)->cast);
}
