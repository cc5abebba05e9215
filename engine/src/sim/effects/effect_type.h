/* The definition of an effect. Buffs, traits, items and affixes differ in how they come and go;
 * while they are there, they are the same thing. */
#ifndef RPG_EFFECT_TYPE_H
#define RPG_EFFECT_TYPE_H

#include "rpg/internal/options.h"
#include "sim/effects/aura.h"
#include "sim/stats/modifier.h"

#define RPG_MAX_PARAMS 64
#define RPG_MAX_CAPTURES 32

/* The hooks of an effect's own life. All others are events'. */
typedef enum rpg_own_hook {
  RPG_HOOK_START,
  RPG_HOOK_FINISH,
  RPG_HOOK_TICK,
  RPG_HOOK_REFRESH,
  RPG_HOOK_ACTIVATE,
  RPG_HOOK_DEACTIVATE,
  RPG_OWN_HOOKS
} rpg_own_hook;

typedef struct rpg_hook {
  rpg_callback callback;
  rpg_site site;
  rpg_value *watched;        /* if it is a watcher */
  rpg_trigger_spec *trigger; /* if it is one; then it need have no callback */
} rpg_hook;

/* A keyed list that every instance joins. */
typedef struct rpg_link_spec {
  rpg_list_key key;
  rpg_hook *hook;
  rpg_rule *rule;
} rpg_link_spec;

typedef struct rpg_shield_spec {
  const rpg_formula *amount;
  rpg_value *resource;
  rpg_number share;
  const rpg_damage_type *type; /* null: all */
} rpg_shield_spec;

typedef struct rpg_periodic_spec {
  const rpg_formula *period, *damage, *heal;
  rpg_number constant_ticks; /* exact; if the period is constant */
  rpg_number constant_error; /* how far those can be from the period that the designer means */
  const rpg_damage_type *damage_type;
  const rpg_tags *damage_tags;
  uint32_t damage_captures; /* a bit for each of the captured values that `damage` reads */
  bool partial;
} rpg_periodic_spec;

struct rpg_effect_type {
  rpg_definition definition;
  rpg_effect_kind kind;
  uint32_t index;                    /* among all four kinds */
  const rpg_periodic_spec *periodic; /* or null */
  rpg_hook *own_hooks[RPG_OWN_HOOKS];
  const rpg_tags *tags;
  rpg_modifier_specs modifiers;
  bool has_item_scope, has_extra;
  uint32_t parts_size; /* of an instance */
  bool reentrant, reentrant_given, predictable;
  rpg_number priority;
  const rpg_formula *when;

  /* An instance's numbers are its params, then the values captured from its source. */
  uint32_t param_count, capture_count;
  rpg_name *param_names;
  rpg_param_def *params;
  rpg_value **captures;

  uint32_t link_count, watch_count, rule_count, immune_count;
  rpg_link_spec *links;
  rpg_hook *watches;
  rpg_rule *rules;
  rpg_symbol **immune;
  rpg_shield_spec shield;
  const rpg_aura_spec *aura; /* or null */

  /* A buff's. */
#define RPG_FORMULA_MEMBER(name, description) const rpg_formula *name;
#define RPG_BOOLEAN_MEMBER(name, description) bool name;
#define RPG_CHOICE_MEMBER(name, type, ...) type name;
  RPG_EACH_BUFF_OPTION(RPG_FORMULA_MEMBER, RPG_BOOLEAN_MEMBER, RPG_CHOICE_MEMBER)
  bool expire_one;
  int64_t fixed_ticks; /* its duration, if applying it computes nothing and tells no one; else 0 */
  rpg_number fixed_exact_ticks; /* the same duration before it was rounded */
  rpg_symbol *group;

  const struct rpg_cast_phase *cast_phase; /* if it is an ability's cast or channel */

  /* A trait's. */
  rpg_each each;
  rpg_symbol *each_group;         /* or null. Unlike a buff's `group`, it makes nothing dormant */
  const struct rpg_set_spec *set; /* if it is a set's bonus: sim/items/sets.h */
};

/* Whether an entity keeps count of its instances, to cap them. */
static inline bool rpg_is_counted(const rpg_effect_type *type) {
  return type->instances == RPG_INSTANCES_MANY && type->max_stacks != NULL;
}

/* Each is null if the effect has none. */
static inline const rpg_formula *rpg_period_formula(const rpg_effect_type *type) {
  return type->periodic == NULL ? NULL : type->periodic->period;
}
static inline rpg_symbol *rpg_aura_buff(const rpg_effect_type *type) {
  return type->aura == NULL ? NULL : type->aura->buff;
}

/* Whether it fires for the part of a period that is left at its end. */
static inline bool rpg_fires_partly(const rpg_effect_type *type) {
  return type->periodic != NULL && type->periodic->partial;
}

size_t rpg_parts_size(const rpg_effect_type *type);

/* Whether `name` is that of an effect's own hook, which no event may take. */
bool rpg_is_own_hook_name(const char *name);

/* A definition is compiled in three steps, so that a kind can add what is its own in between:
 * begin (params, which its formulas need), the kind's own fields, then end. */
rpg_status rpg_effect_type_begin(rpg_world *world, rpg_effect_type *type, rpg_effect_kind kind,
                                 const rpg_effect_def *def);
rpg_status rpg_effect_type_end(rpg_world *world, rpg_effect_type *type, const rpg_effect_def *def);
/* The last part of that end: works out all that follows from the modifiers. */
void rpg_effect_type_set_modifiers(rpg_effect_type *type, rpg_modifier_specs modifiers);
/* Numbers its rules, and lists it by its tags and its `each`. */
void rpg_effect_type_enlist(rpg_world *world, rpg_effect_type *type);
void rpg_effect_type_release_callbacks(rpg_world *world, const rpg_effect_type *type);
/* Inside rpg_define_together(): a buff that is an ability's cast phase, which is copied. */
rpg_status rpg_define_cast_buff(rpg_world *world, const rpg_buff_def *def,
                                const struct rpg_cast_phase *cast_phase);
/* An rpg_install_fn. */
void rpg_effect_type_install(rpg_world *world, rpg_definition *definition);

static inline rpg_setting rpg_effect_setting(rpg_effect_type *type) {
  return (rpg_setting){.region = &type->definition.region, .effect = type, .may_capture = true};
}

/* Adds to the values that its instances capture from their source. */
rpg_status rpg_effect_type_capture(rpg_world *world, rpg_effect_type *type, rpg_value *value);

/* That the effect has all these params, and that their numbers are in range. */
rpg_status rpg_params_check(rpg_world *world, const rpg_effect_type *type, rpg_number_list params);
/* Writes checked params over an instance's numbers. */
void rpg_params_write(const rpg_effect_type *type, rpg_number_list params, rpg_number *numbers);

#endif
