/* Triggers (rpg/triggers.h). Each is one of its effect's hooks, and takes its place among them; it
 * only has formulas where the others have a callback. */
#ifndef RPG_TRIGGER_H
#define RPG_TRIGGER_H

#include "effects/effect.h"

/* Among the hooks' rosters, that of the steps that roll a hit. No event has this index. */
#define RPG_ROLL_ROSTER rpg_key(RPG_ROSTER_HOOKS, 0xFFFFFF, 0)
/* Each type in the order can double the portions of a hit. */
#define RPG_MAX_ORDERED_TYPES 8

typedef struct rpg_event_changes {
  const rpg_formula *roll_min, *roll_max, *convert, *extra, *part, *amount, *duration;
  const rpg_tags *tags; /* or null */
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

/* What an event's tags alone say of a `when`. Most conditions begin by testing them, and the same
 * few sets come again and again. */
typedef struct rpg_tags_verdict {
  const rpg_tags *tags;
  bool rule_out, suffice;
} rpg_tags_verdict;

struct rpg_trigger_spec {
  rpg_tags_verdict verdicts[16]; /* by the set's serial */
  const rpg_formula *when, *chance, *cooldown;
  bool changes_event, acts;
  rpg_recipient to;
  const char *name;
  rpg_roster_key cooldown_key;
  rpg_event_changes changes;
  rpg_life_action damage, heal;
  rpg_buff_action apply;
  const rpg_event_type *emit;
};

/* Where an entity keeps the cooldown of an effect's trigger, which are counted from 1. It goes by
 * name, so that it outlasts the effect and a reload. */
static inline rpg_roster_key rpg_trigger_key(const rpg_effect_type *type, uint32_t number) {
  return rpg_key(RPG_KEPT_TRIGGER, number << 2 | type->kind, type->definition.symbol->name.index);
}

static inline uint32_t rpg_trigger_key_number(rpg_roster_key key) { return (uint32_t)(key & 0xFFFFFF) >> 2; }

/* Null if it is no longer defined. */
static inline const rpg_effect_type *rpg_trigger_key_effect(const rpg_world *world,
                                                            rpg_roster_key key) {
  const rpg_symbol *name = world->names->symbols.items[(uint32_t)(key >> 24)];
  return (const rpg_effect_type *)name->definitions[RPG_DEFINITION_BUFF + (key & 3)];
}

/* Fills in the hook, and the roster that it joins (trigger_spec.c). */
rpg_status rpg_trigger_compile(rpg_world *world, rpg_effect_type *type, const rpg_trigger_def *def,
                               uint32_t number, rpg_link_spec *link);

static inline rpg_tags_verdict *rpg_verdict_for(rpg_trigger_spec *trigger, const rpg_tags *tags) {
  return &trigger->verdicts[tags->serial % RPG_COUNT(trigger->verdicts)];
}

static inline bool rpg_is_ruled_out(rpg_trigger_spec *trigger, const rpg_tags *tags) {
  const rpg_tags_verdict *verdict = rpg_verdict_for(trigger, tags);
  return verdict->tags == tags && verdict->rule_out;
}

/* For formulas about an event as a whole: a hit counts as each type that it has a part of. */
const rpg_tags *rpg_tags_of_whole(rpg_world *world, rpg_record *record);
/* Does all but call the hook's callback, and says whether that is due. */
bool rpg_trigger_fire(rpg_world *world, rpg_effect *effect, rpg_hook *hook, rpg_record *record);

#endif
