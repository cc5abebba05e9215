/* Displays: HUD text, icons and visual effects that the engine keeps current and the host draws. */
#ifndef RPG_DISPLAYS_H
#define RPG_DISPLAYS_H

#include "rpg/effects.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rpg_audience {
  RPG_AUDIENCE_ALL,
  RPG_AUDIENCE_OWNER,
  RPG_AUDIENCE_ALLIES, /* the owner's team and its allies, the owner included */
  RPG_AUDIENCE_ENEMIES
} rpg_audience;

typedef struct rpg_display_def {
  uint32_t size;
  const char *kind; /* the host's own word; "hud" by default */
  rpg_entity_id of; /* null: the world */
  const char *text; /* with {formula}, {formula:.1f} and {name}; {{ and }} are braces */
  const rpg_named_formula *values;
  size_t value_count;
  const char *when;
  bool live; /* false: evaluated once */
  rpg_audience audience;
} rpg_display_def;

RPG_API rpg_display_def rpg_default_display_def(void);
/* It lasts until rpg_remove(), or until its entity despawns. Refusal: gone. */
RPG_API rpg_status rpg_add_display(rpg_world *world, const rpg_display_def *def,
                                   rpg_display_id *display);

typedef struct rpg_display_value {
  rpg_name name;
  rpg_number value;
  bool is_boolean;
} rpg_display_value;

/* As of the end of the last tick, or of its creation. */
typedef struct rpg_display_info {
  rpg_name kind;
  rpg_entity_id of;
  rpg_audience audience;
  const char *text; /* null if it has none; rpg_describe_display() translates it */
  const rpg_display_value *values;
  size_t value_count;
  bool valid, visible;
} rpg_display_info;

typedef struct rpg_display_list {
  const rpg_display_id *items; /* borrowed until the next such list */
  size_t count;
} rpg_display_list;

RPG_API rpg_status rpg_inspect_display(rpg_world *world, rpg_display_id display,
                                       rpg_display_info *info);
/* Oldest first: those whose audience includes `viewer`, or all if it is null. */
RPG_API rpg_status rpg_list_displays(rpg_world *world, rpg_entity_id viewer,
                                     rpg_display_list *displays);

#ifdef __cplusplus
}
#endif
#endif
