/* Abilities: costs, cooldowns, charges, casts, channels and toggles.
 *
 * An ability's numbers and state are values named after it, such as `fireball_cooldown`, which are
 * always read with its tags. A cast is the buff "casting NAME", and a channel "channelling NAME".
 * The first definition also declares the flag `casting`, the stat `cooldown_rate` and the events
 * `cast_started`, `ability_used` and `ability_interrupted`, except those that exist. The events
 * have the fields `ability`, `target` or `x`, `y` and `z`, and for an interruption `reason`. */
#ifndef RPG_ABILITIES_H
#define RPG_ABILITIES_H

#include "rpg/entities.h"
#include "rpg/triggers.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Definitions. The numbers are formulas on the caster. ---- */

typedef struct rpg_cooldown_def {
  uint32_t size;
  const char *name, *place;
  const char *duration, *charges;
  rpg_text_list tags;
  bool starts_with_cast;    /* as a global cooldown does; otherwise when the ability takes effect */
  const char *label, *text; /* rpg/text.h */
} rpg_cooldown_def;

typedef struct rpg_ability_def {
  uint32_t size;
  const char *name, *place;
  rpg_text_list tags;
  const rpg_named_formula *costs; /* by resource */
  size_t cost_count;
  const char *cooldown, *charges;
  rpg_text_list shares; /* cooldowns, or other abilities, of which it takes a charge too */
  const char *cast_time, *channel_time, *channel_period;
  const char *range;
  const char *when;
  rpg_text_list blocked_by;     /* flags: while one is true, it cannot be started */
  rpg_text_list interrupted_by; /* flags: the same, and a cast or channel ends */
  const char *toggle;           /* a buff that using it puts on, and using it again takes off */
  bool learned;                 /* only those who have learned it can use it */
  rpg_callback on_use, on_channel;
  const char *label, *text; /* rpg/text.h */
} rpg_ability_def;

RPG_API rpg_cooldown_def rpg_default_cooldown_def(void);
RPG_API rpg_ability_def rpg_default_ability_def(void);
/* One that abilities share. */
RPG_API rpg_status rpg_define_cooldown(rpg_world *world, const rpg_cooldown_def *def);
RPG_API rpg_status rpg_define_ability(rpg_world *world, const rpg_ability_def *def);

/* ---- Using ---- */

/* An entity, a point or neither. */
typedef struct rpg_target {
  rpg_entity_id entity;
  bool is_point;
  rpg_point point;
  uint32_t attachment; /* the Lua binding's: leave it 0 */
} rpg_target;

/* Uses it, starts to cast it, or switches it off. `target` may be null. The refusals are the first
 * that applies of: gone, dead, blocked, casting, unlearned, unavailable, cooldown, cost, target,
 * range; then those of applying the cast's buff. With `blocked`, and only then, `blocker` is set to
 * the flag. */
RPG_API rpg_status rpg_use_ability(rpg_world *world, rpg_entity_id caster, rpg_name ability,
                                   const rpg_target *target, rpg_name *blocker);
/* Refuses as rpg_use_ability() would, up to `range`, and changes nothing. */
RPG_API rpg_status rpg_can_use_ability(rpg_world *world, rpg_entity_id caster, rpg_name ability,
                                       const rpg_target *target, rpg_name *blocker);
/* Ends the cast or channel in progress. A null `reason` is "interrupted". Refusals: gone, idle. */
RPG_API rpg_status rpg_interrupt(rpg_world *world, rpg_entity_id caster, const char *reason);
/* Gives back every charge of an ability or a cooldown. Refusal: gone. */
RPG_API rpg_status rpg_reset_cooldown(rpg_world *world, rpg_entity_id entity, rpg_name name);
/* For one that is `learned`. Level 0 forgets it, which ends its cast and switches it off.
 * Refusal: gone. */
RPG_API rpg_status rpg_learn_ability(rpg_world *world, rpg_entity_id entity, rpg_name ability,
                                     rpg_number level);

/* ---- Listing ---- */

typedef struct rpg_ability_info {
  rpg_name name;
  rpg_status readiness; /* what rpg_can_use_ability() gives without a target */
  rpg_name blocker;
  rpg_number level; /* RPG_NONE unless it is `learned` */
  rpg_number charges, max_charges;
  rpg_number cooldown, ready_in; /* seconds: for a whole charge, and until the next */
  bool is_casting, is_on;
  rpg_target target; /* of its cast or channel; zeros unless `is_casting` */
} rpg_ability_info;

typedef struct rpg_ability_list {
  const rpg_ability_info *items; /* borrowed until the next such list */
  size_t count;
} rpg_ability_list;

RPG_API rpg_status rpg_inspect_ability(rpg_world *world, rpg_entity_id entity, rpg_name ability,
                                       rpg_ability_info *info);
/* Those that it has learned and those that are open to all, in order of definition. */
RPG_API rpg_status rpg_list_abilities(rpg_world *world, rpg_entity_id entity,
                                      rpg_ability_list *abilities);

#ifdef __cplusplus
}
#endif

#endif
