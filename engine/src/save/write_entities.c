/* Writing entities, with their values; chases; displays; watchers. */
#include "save/saving.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/trigger.h"
#include "sim/rules/display.h"
#include "sim/stats/motion.h"
#include "sim/stats/watcher.h"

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

static void write_leads(rpg_saving *saving, const rpg_entity *entity) {
  const rpg_world *world = saving->world;
  group leads = {saving, "cooldown_leads", false};
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    const rpg_value *value = rpg_cell_value(saving->world, cell);
    if (value->cooldown != NULL && rpg_carry_over_since(world, cell->ended) != RPG_NONE)
      put_in_group(&leads, value, rpg_carry_over_since(world, cell->ended));
  }
  end_group(&leads);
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

void rpg_write_entity(rpg_saving *saving, const void *member) {
  const rpg_entity *entity = member;
  rpg_put_entity(saving, "id", entity);
  rpg_put_text(saving, "name", entity->name);
  if (!entity->readable) { /* no more than rpg_recall_entity() can bring back */
    rpg_put_flag(saving, "despawned", true);
    rpg_put_flag(saving, "forgotten", true);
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
  write_leads(saving, entity);
  write_trigger_cooldowns(saving, entity);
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

/* The saved effects are oldest first, so those that came before the watcher lead their list. */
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
