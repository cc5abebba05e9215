/* Effects: what buffs, traits, items and affixes have in common; then buffs and traits. */
#ifndef RPG_EFFECTS_H
#define RPG_EFFECTS_H

#include "rpg/rules.h"
#include "rpg/triggers.h"
#include "rpg/values.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Definitions ---- */

typedef struct rpg_param_def {
  uint32_t size;
  const char *name;
  rpg_number value; /* the default; for a range, its low end */
  bool is_range;    /* an affix's: rolled from `value` to `high`, both included */
  rpg_number high;
  rpg_number step; /* RPG_NONE: 1 between whole numbers, else 0.01 */
} rpg_param_def;

RPG_API rpg_param_def rpg_default_param_def(void);

/* A hook names an event, or start, finish, tick, refresh, activate or deactivate.
 * A watch names a value. */
typedef struct rpg_named_callback {
  const char *name;
  rpg_callback callback;
} rpg_named_callback;

typedef struct rpg_shield_def {
  const char *amount;   /* a formula: points of its own; or else */
  const char *resource; /* pays for `share` of each hit */
  rpg_number share;
  const char *type; /* null: every damage type */
  bool given; /* true: to have neither is an error, and does not mean that there is no shield */
} rpg_shield_def;

typedef struct rpg_periodic_damage_def {
  const char *amount, *type;
  rpg_text_list tags;
} rpg_periodic_damage_def;

typedef enum rpg_affects {
  RPG_AFFECTS_ALLIES,
  RPG_AFFECTS_ENEMIES,
  RPG_AFFECTS_ALL,
  RPG_AFFECTS_NEUTRAL
} rpg_affects;

typedef struct rpg_aura_def {
  const char *buff; /* null: no aura. It may be defined later */
  const char *radius;
  rpg_affects affects;
  rpg_number linger;
  const char *each;                /* only entities with this tag */
  const rpg_named_formula *params; /* the buff's, evaluated on the carrier */
  size_t param_count;
} rpg_aura_def;

typedef struct rpg_effect_def {
  const char *name, *place;
  rpg_text_list tags;
  rpg_modifier_list modifiers;
  const rpg_param_def *params;
  size_t param_count;
  const rpg_named_callback *hooks;
  size_t hook_count;
  const rpg_named_callback *watches;
  size_t watch_count;
  const rpg_rule_def *rules;
  size_t rule_count;
  rpg_number priority;
  bool reentrant;
  bool reentrant_given; /* false: the first skipped hook draws a warning */
  const char *when;     /* it is dormant while this is false */
  rpg_text_list immune;
  rpg_shield_def shield;
  const char *period;
  rpg_periodic_damage_def damage;
  const char *heal;
  rpg_aura_def aura;
  bool partial; /* expiry between two firings fires once more, for the share that has passed */
  const rpg_trigger_def *triggers; /* those of one event run in this order, before its hook */
  size_t trigger_count;
  /* Its `equipped` and `unequipped` hooks run in a what-if too (rpg/what_if.h), where they may only
   * read, and grant and revoke their owner's traits. */
  bool predictable;
} rpg_effect_def;

typedef enum rpg_instances {
  RPG_INSTANCES_ONE,
  RPG_INSTANCES_PER_SOURCE,
  RPG_INSTANCES_MANY
} rpg_instances;

typedef enum rpg_refresh {
  RPG_REFRESH_LONGEST,
  RPG_REFRESH_RESTART,
  RPG_REFRESH_KEEP,
  RPG_REFRESH_EXTEND,
  RPG_REFRESH_PANDEMIC
} rpg_refresh;

typedef struct rpg_buff_def {
  uint32_t size;
  rpg_effect_def effect;
  const char *duration, *max_stacks;
  rpg_instances instances;
  rpg_refresh refresh;
  bool reset_period;
  bool expire_one; /* expiry drops one stack and starts the duration again */
  bool keep_on_death;
  bool live;             /* reads its source afresh each tick */
  bool ends_with_source; /* "removed" when its source dies or despawns */
  const char *group, *strength;
  const char *label, *text; /* rpg/text.h */
} rpg_buff_def;

typedef struct rpg_trait_def {
  uint32_t size;
  rpg_effect_def effect;
  const char *each; /* a tag or RPG_EVERY_ENTITY: these always have it */
  /* Of the traits in a group, `each` gives an entity only the last that selects it. */
  const char *group;
  const char *label, *text; /* rpg/text.h */
  /* A set bonus: it is granted while so many different ones of these bases or affixes are worn. */
  rpg_text_list pieces;
  uint32_t pieces_needed; /* 0: all */
} rpg_trait_def;

RPG_API rpg_buff_def rpg_default_buff_def(void);
RPG_API rpg_trait_def rpg_default_trait_def(void);
RPG_API rpg_status rpg_define_buff(rpg_world *world, const rpg_buff_def *def);
RPG_API rpg_status rpg_define_trait(rpg_world *world, const rpg_trait_def *def);

/* ---- The buff pool. Every call that changes it refuses with `gone` for a despawned entity. ----
 */

typedef struct rpg_apply_def {
  uint32_t size;
  rpg_entity_id source; /* may be null, or gone */
  int32_t stacks;
  rpg_number duration; /* RPG_NONE: the buff's own */
  rpg_number_list params;
} rpg_apply_def;

RPG_API rpg_apply_def rpg_default_apply_def(void);

/* `def` may be null. Refusals: immune, cancelled, dead, gone, clearing, loop, expired. */
RPG_API rpg_status rpg_apply(rpg_world *world, rpg_entity_id entity, rpg_name buff,
                             const rpg_apply_def *def, rpg_effect_id *effect);

/* These three give the number of buffs that they finished. */
RPG_API rpg_status rpg_remove_buff(rpg_world *world, rpg_entity_id entity, rpg_name buff,
                                   size_t *finished);
/* At most `most` with the tag (SIZE_MAX: all), newest first. `dispeller` may be null. */
RPG_API rpg_status rpg_dispel(rpg_world *world, rpg_entity_id entity, rpg_name tag, size_t most,
                              rpg_entity_id dispeller, size_t *finished);
RPG_API rpg_status rpg_clear_buffs(rpg_world *world, rpg_entity_id entity, rpg_name_list keep,
                                   size_t *finished);

typedef struct rpg_effect_list {
  const rpg_effect_id *items; /* borrowed until the next such list */
  size_t count;
} rpg_effect_list;

/* The oldest instance, or null. */
RPG_API rpg_status rpg_find_buff(rpg_world *world, rpg_entity_id entity, rpg_name buff,
                                 rpg_effect_id *effect);
/* Oldest first. A null tag takes all. */
RPG_API rpg_status rpg_list_buffs(rpg_world *world, rpg_entity_id entity, rpg_name tag,
                                  rpg_effect_list *buffs);
/* Oldest first. A null tag takes all. */
RPG_API rpg_status rpg_list_traits(rpg_world *world, rpg_entity_id entity, rpg_name tag,
                                   rpg_effect_list *traits);
/* Whether a buff or trait has this name or tag. It warns if none is defined that does. */
RPG_API rpg_status rpg_has(rpg_world *world, rpg_entity_id entity, rpg_name name_or_tag, bool *has);
/* Summed over its instances. */
RPG_API rpg_status rpg_stacks(rpg_world *world, rpg_entity_id entity, rpg_name buff,
                              int64_t *stacks);

/* ---- Traits ---- */

/* The entity has one instance until every grant is removed. Refusals: gone, loop. */
RPG_API rpg_status rpg_grant(rpg_world *world, rpg_entity_id entity, rpg_name trait,
                             rpg_number_list params, rpg_grant_id *grant);
/* Removes every grant, and says whether that finished the trait. Refusal: gone. */
RPG_API rpg_status rpg_revoke(rpg_world *world, rpg_entity_id entity, rpg_name trait,
                              bool *finished);

/* ---- Auras ---- */

typedef struct rpg_aura_info {
  rpg_effect_id effect;
  rpg_entity_id carrier;
  rpg_number radius;
} rpg_aura_info;

typedef struct rpg_aura_list {
  const rpg_aura_info *items; /* borrowed until the next such list or explanation */
  size_t count;
} rpg_aura_list;

/* Those that are not dormant, oldest first. */
RPG_API rpg_status rpg_list_auras(rpg_world *world, rpg_aura_list *auras);

/* ---- One effect. Those that change it refuse with `gone` once it has finished. ---- */

typedef enum rpg_effect_kind {
  RPG_EFFECT_BUFF,
  RPG_EFFECT_TRAIT,
  RPG_EFFECT_ITEM,
  RPG_EFFECT_AFFIX
} rpg_effect_kind;

typedef struct rpg_effect_info {
  rpg_effect_kind kind;
  rpg_name name;
  rpg_entity_id owner, source;
  rpg_gear_id gear;   /* of an item or affix */
  rpg_name_list tags; /* with their parents; good for the life of the world */
  const rpg_name *param_names;
  const rpg_number *params;
  size_t param_count;
  bool valid, active, paused;
  int32_t stacks;
  rpg_number remaining, period, shield; /* RPG_NONE where it has none */
} rpg_effect_info;

RPG_API rpg_status rpg_inspect_effect(rpg_world *world, rpg_effect_id effect,
                                      rpg_effect_info *info);
RPG_API rpg_status rpg_set_params(rpg_world *world, rpg_effect_id effect, rpg_number_list params);
/* Leaves the timer alone. At 0 stacks the buff is consumed. */
RPG_API rpg_status rpg_add_stacks(rpg_world *world, rpg_effect_id buff, int32_t stacks);
/* RPG_NONE makes it permanent; 0 or less expires it now. */
RPG_API rpg_status rpg_set_remaining(rpg_world *world, rpg_effect_id buff, rpg_number seconds);
/* From the next firing on. */
RPG_API rpg_status rpg_set_period(rpg_world *world, rpg_effect_id effect, rpg_number seconds);
/* At 0 a buff is consumed. */
RPG_API rpg_status rpg_set_shield(rpg_world *world, rpg_effect_id effect, rpg_number points);
/* Stops, or restarts, both its timers. */
RPG_API rpg_status rpg_set_paused(rpg_world *world, rpg_effect_id effect, bool paused);

#ifdef __cplusplus
}
#endif
#endif
