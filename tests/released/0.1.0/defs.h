/* The defs that have grown since 0.1.0, as its headers declared them. */
#ifndef RPG_TESTS_RELEASED_DEFS_H
#define RPG_TESTS_RELEASED_DEFS_H

#include "rpg/rpg.h"

typedef struct first_modifier_def {
  uint32_t size;
  const char *stat, *tag;
  rpg_operation operation;
  const char *formula;
  rpg_number value;
  const char *when;
  rpg_text_list only;
  rpg_part part;
  bool item_scope;
  rpg_number priority;
} first_modifier_def;

typedef struct first_modifier_list {
  const first_modifier_def *items;
  size_t count;
} first_modifier_list;

typedef struct first_rule_def {
  uint32_t size;
  const char *name, *place;
  const char *on;
  const char *each;
  rpg_condition_list when;
  rpg_busy busy;
  bool loop;
  rpg_on_load on_load;
  rpg_callback run;
} first_rule_def;

typedef struct first_shield_def {
  const char *amount;
  const char *resource;
  rpg_number share;
  const char *type;
} first_shield_def;

typedef struct first_effect_def {
  const char *name, *place;
  rpg_text_list tags;
  first_modifier_list modifiers;
  const rpg_param_def *params;
  size_t param_count;
  const rpg_named_callback *hooks;
  size_t hook_count;
  const rpg_named_callback *watches;
  size_t watch_count;
  const first_rule_def *rules;
  size_t rule_count;
  rpg_number priority;
  bool reentrant;
  bool reentrant_given;
  const char *when;
  rpg_text_list immune;
  first_shield_def shield;
  const char *period;
  rpg_periodic_damage_def damage;
  const char *heal;
  rpg_aura_def aura;
} first_effect_def;

typedef struct first_world_def {
  uint32_t size;
  rpg_number tick_rate;
  uint64_t seed;
  rpg_limits limits;
} first_world_def;

typedef struct first_affix_def {
  uint32_t size;
  first_effect_def effect;
  rpg_affix_kind kind;
  const char *group;
  rpg_number level, max_level;
  rpg_number weight;
  const rpg_tag_weight *weights;
  size_t weight_count;
  const char *text;
} first_affix_def;

typedef struct first_buff_def {
  uint32_t size;
  first_effect_def effect;
  const char *duration, *max_stacks;
  rpg_instances instances;
  rpg_refresh refresh;
  bool reset_period;
  bool expire_one;
  bool keep_on_death;
  bool live;
  bool ends_with_source;
  const char *group, *strength;
} first_buff_def;

typedef struct first_chase_def {
  uint32_t size;
  const char *target;
  const char *rate;
  rpg_number duration;
} first_chase_def;

typedef struct first_damage_type_def {
  uint32_t size;
  const char *name, *place;
  const char *scale;
  const char *taken;
} first_damage_type_def;

typedef struct first_flag_def {
  uint32_t size;
  const char *name, *place;
  const char *base;
} first_flag_def;

typedef struct first_hit_def {
  uint32_t size;
  rpg_number amount;
  rpg_name type;
  rpg_number_list parts;
  rpg_entity_id source;
  rpg_name_list tags;
  bool raw;
} first_hit_def;

typedef struct first_input_def {
  uint32_t size;
  rpg_input_kind kind;
  int64_t tick;
  uint32_t player;
  uint64_t entity;
  const char *name;
  rpg_number value;
  const rpg_input_field *fields;
  size_t field_count;
  const char *code;
} first_input_def;

typedef struct first_item_def {
  uint32_t size;
  first_effect_def effect;
  const char *slot;
  uint32_t max_prefixes, max_suffixes;
} first_item_def;

typedef struct first_load_def {
  uint32_t size;
  const rpg_renaming *renamings;
  size_t renaming_count;
  rpg_text_list drop;
} first_load_def;

typedef struct first_query_def {
  uint32_t size;
  rpg_name_list tags;
  rpg_number base;
} first_query_def;

typedef struct first_resource_def {
  uint32_t size;
  const char *name, *place;
  const char *max, *regen;
  rpg_number start;
  bool life;
  rpg_follow on_max_change;
  const char *each;
} first_resource_def;

typedef struct first_runtime_def {
  uint32_t size;
  first_world_def world;
  void *context;
  rpg_print_fn *print;
  rpg_log_fn *log;
  rpg_file_loader_fn *load_file;
} first_runtime_def;

typedef struct first_spawn_def {
  uint32_t size;
  const char *name;
  rpg_name archetype;
  rpg_name_list tags;
  rpg_number_list values;
  rpg_name_list traits, buffs;
  const rpg_item *items;
  size_t item_count;
  bool host_owned;
  uint64_t user_id;
} first_spawn_def;

typedef struct first_stat_def {
  uint32_t size;
  const char *name, *place;
  const char *base, *min, *max;
  rpg_rounding round;
  rpg_text_list tags;
} first_stat_def;

typedef struct first_trait_def {
  uint32_t size;
  first_effect_def effect;
  const char *each;
} first_trait_def;

typedef struct first_variable_def {
  uint32_t size;
  const char *name, *place;
  rpg_number initial;
  bool is_boolean;
} first_variable_def;

#endif
