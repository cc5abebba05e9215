/* Triggers (rpg/triggers.h): hooks that are made of formulas.
 *
 * A trigger is in the same lists as its effect's other hooks, and runs in the same order. */
#ifndef RPG_TRIGGER_H
#define RPG_TRIGGER_H

#include "sim/combat/dry_run.h"
#include "sim/effects/effect.h"
#include "sim/events/event.h"

/* Among the hooks' keyed lists, that of the steps that roll a hit. No event has this index. */
#define RPG_ROLL_LIST rpg_key(RPG_LIST_HOOKS, 0xFFFFFF, 0)
/* Each type in the order can double the portions of a hit. */
#define RPG_MAX_ORDERED_TYPES 8

/* The damage types for which two formulas of a step are 0 on every entity, as of `values_version`.
 * A step passes them over, so that a hit costs no more in a game of many types. */
typedef struct rpg_unused_types {
  uint64_t values_version;
  bool is_unused[RPG_MAX_DAMAGE_TYPES];
} rpg_unused_types;

typedef struct rpg_event_changes {
  const rpg_formula *roll_min, *roll_max, *convert, *extra, *part, *amount, *duration;
  rpg_unused_types *not_rolled, *not_gained; /* of a step that rolls, and of one that converts */
  const rpg_tags *tags;                      /* or null */
  rpg_damage_type *type;
  uint8_t order[RPG_MAX_ORDERED_TYPES]; /* damage types, by index */
  uint32_t order_count;
  bool cancel;
} rpg_event_changes;

typedef struct rpg_life_action {
  const rpg_formula *amount;
  const rpg_tags *tags;
  const rpg_damage_type *type;
  bool raw, by_part;
} rpg_life_action;

typedef struct rpg_buff_action {
  const rpg_symbol *buff;
  const rpg_formula *duration, *stacks;
  rpg_name *param_names;
  const rpg_formula **params;
  uint32_t param_count;
} rpg_buff_action;

/* What an event's tags and parties alone say of a `when`. Most conditions begin by testing those,
 * and the same few come again and again, so each trigger remembers its latest screenings. */
typedef enum rpg_screening {
  RPG_UNSCREENED,
  RPG_RULED_OUT,
  RPG_RULED_IN,
  RPG_UNDECIDED
} rpg_screening;

enum { RPG_SCREENING_BITS = 2, RPG_LOG2_OF_SCREENINGS = 6 };

/* Its low bits are left for an rpg_screening. No heap has room for 2^28 sets of tags, and a
 * collection numbers them anew. */
static inline uint32_t rpg_screening_key(const rpg_tags *tags, unsigned parties) {
  return (tags->serial << RPG_PARTY_BITS | parties) << RPG_SCREENING_BITS;
}

/* For when sets of tags get other serials. */
void rpg_forget_screenings(rpg_world *world);

struct rpg_trigger_spec {
  uint32_t screenings[1 << RPG_LOG2_OF_SCREENINGS];
  const rpg_formula *when, *chance, *cooldown;
  bool changes_event, acts;
  rpg_recipient to;
  const char *name;
  rpg_list_key kind, cooldown_key;
  rpg_event_changes changes;
  rpg_life_action damage, heal;
  rpg_buff_action apply;
  const rpg_event_type *emit;
  rpg_formula_shape part_shape, amount_shape; /* of those two changes */
};

/* Where an entity keeps the cooldown of an effect's trigger, which are counted from 1. It goes by
 * name, so that it outlasts the effect and a reload. */
static inline rpg_list_key rpg_trigger_key(const rpg_effect_type *type, uint32_t number) {
  return rpg_key(RPG_KEPT_TRIGGER, number << 2 | type->kind, type->definition.symbol->name.index);
}

static inline uint32_t rpg_trigger_key_number(rpg_list_key key) {
  return (uint32_t)(key & 0xFFFFFF) >> 2;
}

/* Null if it is no longer defined. */
static inline const rpg_effect_type *rpg_trigger_key_effect(const rpg_world *world,
                                                            rpg_list_key key) {
  const rpg_symbol *name = world->names->symbols.items[(uint32_t)(key >> 24)];
  return (const rpg_effect_type *)rpg_definition_of(name, RPG_DEFINITION_BUFF + (key & 3));
}

/* Fills in the hook, and the keyed list that it joins (trigger_spec.c). */
rpg_status rpg_trigger_compile(rpg_world *world, rpg_effect_type *type, const rpg_trigger_def *def,
                               uint32_t number, rpg_link_spec *link);

static inline uint32_t *rpg_screening_slot(rpg_trigger_spec *trigger, uint32_t key) {
  /* Serials are consecutive, so sets of tags share no slot until there are very many. */
  const uint32_t serial = key >> (RPG_SCREENING_BITS + RPG_PARTY_BITS);
  return &trigger->screenings[(serial ^ key << RPG_PARTY_BITS) % RPG_COUNT(trigger->screenings)];
}

static inline rpg_screening rpg_screening_of(rpg_trigger_spec *trigger, uint32_t key) {
  const uint32_t screening = *rpg_screening_slot(trigger, key) ^ key;
  return screening <= RPG_UNDECIDED ? (rpg_screening)screening : RPG_UNSCREENED;
}

const rpg_tags *rpg_add_tags_of_parts(rpg_world *world, rpg_event_instance *instance);

/* For formulas about an event as a whole: a hit counts as each type that it has a part of, or
 * had when it was last open. */
static inline const rpg_tags *rpg_tags_of_whole(rpg_world *world, rpg_event_instance *instance) {
  return instance->typed_tags != NULL ? instance->typed_tags
                                      : rpg_add_tags_of_parts(world, instance);
}

/* rpg_trigger_fire(), for one whose `when` has this screening. */
bool rpg_trigger_fire_screened(rpg_world *world, rpg_effect *effect, rpg_hook *hook,
                               rpg_event_instance *instance, rpg_screening screening);

/* Does all but call the hook's callback, and says whether that is due. */
static RPG_INLINE bool rpg_trigger_fire(rpg_world *world, rpg_effect *effect, rpg_hook *hook,
                                        rpg_event_instance *instance) {
  const rpg_tags *tags = rpg_tags_of_whole(world, instance);
  const rpg_screening screening =
      hook->trigger->when == NULL
          ? RPG_RULED_IN
          : rpg_screening_of(hook->trigger,
                             rpg_screening_key(tags, rpg_parties_of(instance, effect->owner)));
  return (screening != RPG_RULED_OUT || rpg_dry_run_of(instance) != NULL) &&
         rpg_trigger_fire_screened(world, effect, hook, instance, screening);
}

#endif
