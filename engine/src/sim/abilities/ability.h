/* The definition of an ability (rpg/abilities.h).
 *
 * It points to values, which a reload keeps in place, and to the buffs of its cast phases, which
 * are defined and replaced together with it. */
#ifndef RPG_ABILITY_H
#define RPG_ABILITY_H

#include "sim/abilities/cooldown.h"
#include "sim/effects/effect_type.h"

#define RPG_MAX_COSTS 64

typedef struct rpg_cost {
  rpg_value *resource, *amount;
} rpg_cost;

typedef struct rpg_blocker {
  rpg_value *flag;
  bool interrupts;
} rpg_blocker;

/* A cooldown, for the ability that takes its charges. */
typedef struct rpg_charge_source {
  rpg_value *ready_in, *charges;
} rpg_charge_source;

typedef enum rpg_ability_event {
  RPG_ON_CAST_STARTED,
  RPG_ON_ABILITY_USED,
  RPG_ON_ABILITY_INTERRUPTED,
  RPG_ABILITY_EVENTS
} rpg_ability_event;

/* What its events are made of. A cast phase has a copy, since it can outlast a reload that drops
 * the ability. */
typedef struct rpg_ability_identity {
  const rpg_symbol *symbol;
  const rpg_tags *tags;
  const rpg_event_type *events[RPG_ABILITY_EVENTS];
} rpg_ability_identity;

struct rpg_ability {
  rpg_definition definition;
  rpg_ability_identity identity;
  rpg_cooldown own;
  rpg_value *ready, *casting, *cooldown, *max_charges, *cast_time;
  rpg_value *channel_time, *range, *learned, *level; /* each may be null */
  const rpg_formula *when;
  const rpg_symbol *toggle; /* or null */
  rpg_effect_type *cast_buff, *channel_buff;
  uint32_t blocker_count, cost_count, cooldown_count;
  rpg_blocker *blockers;        /* those that interrupt first */
  rpg_cost *costs;              /* by the resource's name */
  rpg_charge_source *cooldowns; /* its own first */
  rpg_hook on_use, on_channel;
};

bool rpg_is_ability_event(const char *name);
/* For the name of an ability or a cooldown. */
rpg_status rpg_find_cooldown(rpg_world *world, const char *name, const rpg_cooldown **cooldown);
void rpg_ability_release_callbacks(rpg_world *world, const rpg_ability *ability);

#endif
