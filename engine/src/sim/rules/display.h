/* Displays: text and numbers for the host to draw, evaluated again only when an input changes. */
#ifndef RPG_DISPLAY_H
#define RPG_DISPLAY_H

#include "sim/stats/scope.h"

typedef struct rpg_display {
  rpg_object object;
  rpg_node in_entity, in_world;
  rpg_entity *entity;
  uint64_t serial;
  rpg_name kind;
  rpg_audience audience;
  bool live, visible;
  rpg_mask inputs;
  const rpg_template *source;
  const rpg_formula *when;
  const rpg_formula **formulas;
  rpg_display_value *values;
  size_t value_count;
  rpg_text text;
  rpg_region region;
} rpg_display;

/* Compiles and evaluates it. `entity` may be null or gone, which is a refusal. */
rpg_status rpg_display_create(rpg_world *world, rpg_entity *entity, const rpg_display_def *def,
                              rpg_display **made);
void rpg_displays_step(rpg_world *world);
void rpg_display_remove(rpg_world *world, rpg_object *object);
void rpg_display_free(rpg_world *world, rpg_object *object);

#endif
