/* A naive model of stats and conditions, written from the manual.
 * It recomputes every stat after
 * every change, and polls every condition in every tick. It shares the arithmetic and the formula
 * language with the engine, and nothing else. */
#ifndef RPG_TEST_REFERENCE_H
#define RPG_TEST_REFERENCE_H

#include "formula/formula.h"

#include <rpg/engine.h>

enum {
  MODEL_VALUES = 56, /* named v0, v1, ... */
  MODEL_BUFFS = 4,   /* named b0, b1, ...; each has a param `p` */
  MODEL_MAX_STACKS = 3,
  MODEL_MODIFIERS = 4,
  MODEL_HOLDERS = 16,
  MODEL_ENTITIES = 3, /* the first is the world */
  MODEL_RULES = 6,
  MODEL_CALLS = 2 * MODEL_RULES * MODEL_ENTITIES
};

/* Tags are bits; a set has the parents of its dotted tags. */
typedef unsigned model_tags;

typedef struct model_value {
  rpg_value_kind kind;
  const rpg_formula *base, *min, *max;
  rpg_rounding round;
  model_tags tags;
} model_value;

typedef struct model_modifier {
  int stat;
  model_tags tag; /* if not 0, in place of `stat` */
  rpg_operation operation;
  const rpg_formula *formula, *when;
  model_tags only, any_of, none_of;
  rpg_part part;
  bool item_scope;
  rpg_number priority;
} model_modifier;

typedef struct model_modifiers {
  model_modifier items[MODEL_MODIFIERS];
  int count;
} model_modifiers;

/* A buff, an item, an affix or what one rpg_modify() added. */
typedef struct model_holder {
  model_modifiers modifiers;
  int buff; /* -1 if it is none */
  int slot; /* of an item and its affixes, from 1 */
  int stacks;
  rpg_number param;
  int64_t expiry; /* 0: never */
  uint64_t serial;
  rpg_handle handle;
} model_holder;

typedef enum model_wait {
  MODEL_NO_WAIT,
  MODEL_WAIT,
  MODEL_WAIT_OR_ABORT,
  MODEL_WAIT_UNTIL
} model_wait;

/* An ongoing rule. Its run sets a variable of its subject to the tick, modulo 5, and waits. */
typedef struct model_rule {
  bool on_world, loop;
  const rpg_formula *when[2], *until;
  int variable;
  model_wait wait;
  int ticks;
} model_rule;

typedef struct model_rule_instance {
  bool was_true;
  uint64_t began; /* orders the waits; 0 unless a run is waiting */
  int64_t due;
} model_rule_instance;

typedef struct model_result {
  rpg_number value, flat, inc;
} model_result;

/* A cycle through values alone, or through each `when` too. */
typedef enum model_cycle { MODEL_CONVERSIONS, MODEL_CONDITIONS, MODEL_CYCLES } model_cycle;

typedef struct model_entity {
  rpg_number stored[MODEL_VALUES];     /* a variable's value; a stat's base, or RPG_NONE */
  rpg_number pool;                     /* a resource, which only conditions read */
  model_holder holders[MODEL_HOLDERS]; /* oldest first */
  int holder_count;
  model_rule_instance rule_instances[MODEL_RULES];
  /* Thrown away at every change. Without them a chain of stats would take exponential time. */
  uint64_t reaches[MODEL_CYCLES][MODEL_VALUES];
  uint64_t known[1 << MODEL_CYCLES]; /* by the kinds of modifier that are left out */
  model_result results[1 << MODEL_CYCLES][MODEL_VALUES];
} model_entity;

typedef struct model_call {
  int rule, entity;
  rpg_call_kind kind;
  bool result;
} model_call;

typedef struct model_calls {
  model_call items[MODEL_CALLS];
  int count;
} model_calls;

typedef struct model {
  rpg_scope scope; /* first, so that it leads back here */
  rpg_region region;
  model_value values[MODEL_VALUES];
  int value_count;
  const rpg_formula *pool_max;
  model_rule rules[MODEL_RULES];
  int rule_count;
  model_entity entities[MODEL_ENTITIES];
  int64_t now;
  uint64_t serial;
  uint64_t cyclic_reads; /* to show that a test got that far */
  model_tags tags;       /* of the read in progress */
  bool has_target;
  rpg_number of_target[MODEL_VALUES];
} model;

/* Null for null. */
const rpg_formula *model_compile(model *self, const char *text);
/* To be called after every change. */
void model_settle(model *self);
/* As rpg_get_with(); `base` may be RPG_NONE, and `target` null. */
rpg_number model_get(model *self, model_entity *entity, int value, model_tags tags, rpg_number base,
                     model_entity *target);
void model_remove_holder(model_entity *entity, int index);
model_calls model_tick(model *self);

#endif
