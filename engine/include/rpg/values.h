/* Stats, flags, resources and variables, and the modifiers and watchers on them.
 *
 * A formula is text, such as "10", "true" or "0.1 * max_hp". Null leaves it out.
 * `alive`, `x`, `y`, `z` and `team` are values too, built in. */
#ifndef RPG_VALUES_H
#define RPG_VALUES_H

#include "rpg/callbacks.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Definitions ---- */

typedef enum rpg_rounding {
  RPG_ROUND_NONE,
  RPG_ROUND_FLOOR,
  RPG_ROUND_CEIL,
  RPG_ROUND_NEAREST
} rpg_rounding;

typedef struct rpg_stat_def {
  uint32_t size;
  const char *name, *place;
  const char *base, *min, *max;
  rpg_rounding round;
  rpg_text_list tags;
  const char *label, *text; /* rpg/text.h */
} rpg_stat_def;

typedef struct rpg_flag_def {
  uint32_t size;
  const char *name, *place;
  const char *base;
  const char *label, *text; /* rpg/text.h */
} rpg_flag_def;

typedef enum rpg_follow { RPG_FOLLOW_CLAMP, RPG_FOLLOW_RATIO, RPG_FOLLOW_SHIFT } rpg_follow;

typedef struct rpg_resource_def {
  uint32_t size;
  const char *name, *place;
  const char *max, *regen;
  rpg_number start; /* RPG_NONE: full */
  bool life;
  rpg_follow on_max_change;
  const char *each;         /* a tag */
  const char *label, *text; /* rpg/text.h */
} rpg_resource_def;

typedef struct rpg_variable_def {
  uint32_t size;
  const char *name, *place;
  rpg_number initial;
  bool is_boolean;
  const char *label, *text; /* rpg/text.h */
} rpg_variable_def;

RPG_API rpg_stat_def rpg_default_stat_def(void);
RPG_API rpg_flag_def rpg_default_flag_def(void);
RPG_API rpg_resource_def rpg_default_resource_def(void);
RPG_API rpg_variable_def rpg_default_variable_def(void);

/* Each applies to the entities that exist already, too. */
RPG_API rpg_status rpg_define_stat(rpg_world *world, const rpg_stat_def *def);
RPG_API rpg_status rpg_define_flag(rpg_world *world, const rpg_flag_def *def);
RPG_API rpg_status rpg_define_resource(rpg_world *world, const rpg_resource_def *def);
RPG_API rpg_status rpg_define_variable(rpg_world *world, const rpg_variable_def *def);

typedef enum rpg_value_kind {
  RPG_VALUE_STAT,
  RPG_VALUE_FLAG,
  RPG_VALUE_RESOURCE,
  RPG_VALUE_VARIABLE,
  RPG_VALUE_BUILT_IN
} rpg_value_kind;

typedef struct rpg_value_info {
  rpg_value_kind kind;
  bool is_boolean;
} rpg_value_info;

RPG_API rpg_status rpg_inspect_value(rpg_world *world, rpg_name name, rpg_value_info *info);

/* ---- Reading and assigning ----
 * Reads give RPG_ERROR_STALE once a despawned entity's values are gone. */

typedef struct rpg_query_def {
  uint32_t size;
  rpg_name_list tags;   /* counts the `only` modifiers whose tags are all among these */
  rpg_number base;      /* RPG_NONE: the stat's own */
  rpg_entity_id target; /* for the modifiers that read `target.NAME`; may be null */
} rpg_query_def;

RPG_API rpg_query_def rpg_default_query_def(void);

RPG_API rpg_status rpg_get(rpg_world *world, rpg_entity_id entity, rpg_name name,
                           rpg_number *value);
/* The same as the nearest double, and as the nearest whole number. A boolean is 0 or 1. */
RPG_API rpg_status rpg_get_double(rpg_world *world, rpg_entity_id entity, rpg_name name,
                                  double *value);
RPG_API rpg_status rpg_get_int(rpg_world *world, rpg_entity_id entity, rpg_name name,
                               int64_t *value);
RPG_API rpg_status rpg_get_with(rpg_world *world, rpg_entity_id entity, rpg_name name,
                                const rpg_query_def *query, rpg_number *value);
RPG_API rpg_status rpg_get_base(rpg_world *world, rpg_entity_id entity, rpg_name name,
                                rpg_number *value);
/* A resource's maximum; RPG_NONE if it has none. */
RPG_API rpg_status rpg_get_max(rpg_world *world, rpg_entity_id entity, rpg_name name,
                               rpg_number *value);
RPG_API rpg_status rpg_eval(rpg_world *world, rpg_entity_id entity, const char *formula,
                            rpg_number *value, bool *is_boolean);

/* Assigns a resource, variable, coordinate or team. Refusals: gone; dead, for a corpse's life. */
RPG_API rpg_status rpg_set(rpg_world *world, rpg_entity_id entity, rpg_name name, rpg_number value);
/* For a stat or flag. Refusal: gone. */
RPG_API rpg_status rpg_set_base(rpg_world *world, rpg_entity_id entity, rpg_name name,
                                rpg_number value);

/* Calls back when the value has really changed, as the change settles. Refusal: gone. */
RPG_API rpg_status rpg_watch(rpg_world *world, rpg_entity_id entity, rpg_name name,
                             rpg_callback callback, rpg_watcher_id *watcher);

/* ---- Modifiers ---- */

/* In the order in which they apply. */
typedef enum rpg_operation {
  RPG_OP_BASE,
  RPG_OP_ADD,
  RPG_OP_INC,
  RPG_OP_MORE,
  RPG_OP_FINAL,
  RPG_OP_AT_LEAST,
  RPG_OP_AT_MOST,
  RPG_OP_SET,
  RPG_OPERATIONS
} rpg_operation;

/* "add", "at_most" and so on. Static; null if out of range. */
RPG_API const char *rpg_operation_name(rpg_operation operation);

/* What a `more` or a `set` acts on. */
typedef enum rpg_part { RPG_PART_WHOLE, RPG_PART_FLAT, RPG_PART_INC } rpg_part;

/* One operation on one stat, or on all stats with a tag. */
typedef struct rpg_modifier_def {
  uint32_t size;
  const char *stat, *tag; /* one of the two */
  rpg_operation operation;
  const char *formula; /* null: `value` */
  rpg_number value;
  const char *when;
  rpg_text_list only;
  rpg_part part;
  bool item_scope;
  rpg_number priority;
  rpg_text_list any_of, none_of; /* as `only`, for one of the tags and for none of them */
} rpg_modifier_def;

typedef struct rpg_modifier_list {
  const rpg_modifier_def *items;
  size_t count;
} rpg_modifier_list;

RPG_API rpg_modifier_def rpg_default_modifier_def(void);

/* Adds them as one change, until rpg_remove(). `label` may be null. Refusal: gone. */
RPG_API rpg_status rpg_modify(rpg_world *world, rpg_entity_id entity, rpg_modifier_list modifiers,
                              const char *label, rpg_modifier_id *id);

/* ---- Explaining ---- */

typedef struct rpg_explained_modifier {
  rpg_operation operation;
  rpg_part part;
  bool item_scope;
  bool active;
  rpg_number value;
  const char *from;  /* the effect's name or the label; null if there is neither */
  const char *why;   /* null while it is active */
  const char *cycle; /* what a cycle makes it see in place of a stat's value; or null */
} rpg_explained_modifier;

typedef struct rpg_explanation {
  rpg_number value, base;
  bool is_boolean;
  const rpg_explained_modifier *modifiers; /* oldest first */
  size_t modifier_count;
  const char *text; /* all of it as a table for people */
} rpg_explanation;

/* `query` may be null. The explanation is borrowed until the next one. */
RPG_API rpg_status rpg_explain(rpg_world *world, rpg_entity_id entity, rpg_name name,
                               const rpg_query_def *query, rpg_explanation *explanation);

/* ---- Chases ---- */

typedef struct rpg_chase_def {
  uint32_t size;
  const char *target;
  const char *rate;    /* per second; or else */
  rpg_number duration; /* seconds */
  bool follow;         /* by rate: reaching a constant target does not end it */
} rpg_chase_def;

RPG_API rpg_chase_def rpg_default_chase_def(void);

/* Moves a variable, resource or coordinate, in place of any chase that it had. Refusal: gone. */
RPG_API rpg_status rpg_chase(rpg_world *world, rpg_entity_id entity, rpg_name name,
                             const rpg_chase_def *def);
/* Leaves the value where it is; no chase is no error. Refusal: gone. */
RPG_API rpg_status rpg_stop_chase(rpg_world *world, rpg_entity_id entity, rpg_name name);

#ifdef __cplusplus
}
#endif
#endif
