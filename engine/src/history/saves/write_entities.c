/* Writing entities, with their values; chases; displays. */
#include "history/saves/saving.h"
#include "rules/display.h"
#include "stats/motion.h"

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
  if (values->begun) {
    rpg_put_end(values->saving);
  }
}

static const rpg_value *value_in(const rpg_saving *saving, const rpg_cell *cell) {
  return rpg_value_at(saving->world, cell->key / RPG_FACETS);
}

static void write_bases(rpg_saving *saving, const rpg_entity *entity) {
  group bases = {saving, "bases", false};
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    if ((cell->flags & RPG_CELL_HAS_BASE) != 0) {
      put_in_group(&bases, value_in(saving, cell), cell->base);
    }
  }
  end_group(&bases);
}

static void write_values(rpg_saving *saving, const rpg_entity *entity) {
  group values = {saving, "values", false};
  const rpg_number fields[] = {entity->position.x, entity->position.y, entity->position.z,
                               entity->team};
  for (uint32_t i = 0; i < RPG_COUNT(fields); i++) {
    if (fields[i] != 0) {
      put_in_group(&values, rpg_value_at(saving->world, RPG_VALUE_X + i), fields[i]);
    }
  }
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    const rpg_value *value = value_in(saving, cell);
    if (value->kind == RPG_VALUE_VARIABLE ? cell->value != value->initial
                                          : (cell->flags & RPG_CELL_PRESENT) != 0) {
      put_in_group(&values, value, cell->value);
    }
  }
  end_group(&values);
}

/* The maximum that each was left above, by which a load tells it from one that has been lowered. */
static void write_overfull(rpg_saving *saving, const rpg_entity *entity) {
  group maxima = {saving, "overfull", false};
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    if ((cell->flags & RPG_CELL_OVERFULL) != 0 && cell->value > cell->maximum) {
      put_in_group(&maxima, value_in(saving, cell), cell->maximum);
    }
  }
  end_group(&maxima);
}

static void write_regeneration(rpg_saving *saving, const rpg_entity *entity) {
  group remainders = {saving, "regenerating", false};
  for (unsigned i = 0; i < entity->cell_count; i++) {
    if ((entity->cells[i].flags & RPG_CELL_REGENERATING) == 0) {
      continue;
    }
    RPG_EACH (rpg_motion, motion, rpg_roster_of(entity, RPG_ROSTER_MOTIONS), in_entity) {
      if (motion->kind == RPG_MOTION_REGENERATION && motion->value->key == entity->cells[i].key) {
        put_in_group(&remainders, motion->value, motion->remainder);
      }
    }
  }
  end_group(&remainders);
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
  if (entity->user_id != 0) {
    rpg_put_bits(saving, "user_id", entity->user_id);
  }
  write_bases(saving, entity);
  write_values(saving, entity);
  write_overfull(saving, entity);
  write_regeneration(saving, entity);
}

void rpg_write_chase(rpg_saving *saving, const void *member) {
  const rpg_motion *chase = member;
  rpg_put_entity(saving, "entity", chase->entity);
  rpg_put_text(saving, "value", rpg_value_name(chase->value));
  if (chase->kind == RPG_MOTION_BY_RATE) {
    rpg_put_formula(saving, "target", chase->target);
    rpg_put_formula(saving, "rate", chase->rate);
    rpg_put_number(saving, "remainder", chase->remainder);
    rpg_put_flag(saving, "asleep", !chase->awake);
  } else {
    rpg_put_number(saving, "start", chase->start);
    rpg_put_number(saving, "goal", chase->goal);
    rpg_put_integer(saving, "ticks", chase->ticks);
    rpg_put_integer(saving, "elapsed", chase->elapsed);
  }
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
