/* What the names in a formula mean: compiling in a setting, and running in a context. */
#ifndef RPG_SCOPE_H
#define RPG_SCOPE_H

#include "formula/template.h"
#include "sim/stats/value.h"

/* The `source` of an rpg_input; the comments give its `index`. */
typedef enum rpg_input_source {
  RPG_INPUT_OWN,           /* a value */
  RPG_INPUT_FLAT,          /* a stat */
  RPG_INPUT_INC,           /* a stat */
  RPG_INPUT_WORLD,         /* a value */
  RPG_INPUT_EFFECT_NUMBER, /* a param, or a value captured from the source */
  RPG_INPUT_STACKS,
  RPG_INPUT_HAS,       /* a symbol */
  RPG_INPUT_STACKS_OF, /* a symbol */
  RPG_INPUT_AMOUNT,
  RPG_INPUT_TARGET,       /* a value, of the target that a stat is read against */
  RPG_INPUT_EVENT_NUMBER, /* the offset of a member of rpg_event */
  RPG_INPUT_EVENT_PARTY,  /* a bit of rpg_parties_of() */
  RPG_INPUT_EVENT_TAG,    /* a symbol */
  RPG_INPUT_EVENT_PART,   /* a damage type */
  RPG_INPUT_EVENT_FIELD,  /* a symbol */
  RPG_INPUT_TEXT_ONLY,    /* one of the setting's `text_inputs` */
  /* These come last: values of the other parties. */
  RPG_INPUT_ATTACKER,      /* a value */
  RPG_INPUT_EFFECT_SOURCE, /* a value, read now */
  RPG_INPUT_EVENT_SOURCE,  /* a value */
  RPG_INPUT_EVENT_TARGET   /* a value */
} rpg_input_source;

/* Added to a source whose `index` is a value: it is a pattern instead, such as `TYPE_min`, that
 * names another value for each damage type. */
#define RPG_INPUT_BY_TYPE 0x100U

typedef struct rpg_setting {
  rpg_region *region;
  rpg_effect_type *effect;                /* its params, `stacks` and `source.NAME` */
  bool may_capture;                       /* the effect is still being defined */
  bool params_only;                       /* there is no entity: an affix's text */
  const struct rpg_damage_type *taken_of; /* with the attacker as `source` */
  bool by_part;                           /* `amount`, and names with TYPE in them */
  bool has_target;                        /* `target.NAME` */
  const rpg_event_type *event;            /* `ev.NAME` */
  rpg_text_list text_inputs;              /* further names, which the caller's reader supplies */
  bool of_stat_or_condition;              /* so no channel that hears every change follows it */
  bool is_untracked;                      /* a text that no change needs to reach */
} rpg_setting;

/* Null text gives a null formula. `option` says where it stands, in a message; it may be null. */
rpg_status rpg_compile(rpg_world *world, const rpg_setting *setting, const char *text,
                       rpg_type type, const char *option, const rpg_formula **formula);
rpg_status rpg_compile_template(rpg_world *world, const rpg_setting *setting, const char *text,
                                const rpg_template **compiled, rpg_mask *inputs);

/* Constant, or left out. */
static inline bool rpg_is_fixed(const rpg_formula *formula) {
  return formula == NULL || formula->is_constant;
}

static inline rpg_mask rpg_inputs_of(const rpg_formula *formula) {
  return formula == NULL ? 0 : formula->mask;
}

/* Whether it reads the value, on its own entity or on the world's. `formula` may be null. */
static inline bool rpg_formula_names(const rpg_formula *formula, const rpg_value *value) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++)
    if (formula->inputs[i].source <= RPG_INPUT_WORLD &&
        formula->inputs[i].index == value->definition.index)
      return true;
  return false;
}

/* Whether it has an input with this source. `formula` may be null. */
static inline bool rpg_formula_reads(const rpg_formula *formula, uint32_t source) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++)
    if (formula->inputs[i].source == source)
      return true;
  return false;
}

/* What stats are read for. Both members are null in a plain read. */
typedef struct rpg_situation {
  const rpg_tags *tags;
  rpg_entity *target; /* only with `tags` */
} rpg_situation;

/* The numbers of two cycles (sim/stats/cycles.h); 0 for none. */
typedef struct rpg_cycles {
  uint32_t of_conversions, of_conditions;
} rpg_cycles;

static inline bool rpg_has_cycle(rpg_cycles cycles) {
  return (cycles.of_conversions | cycles.of_conditions) != 0;
}

typedef struct rpg_context {
  rpg_reader reader;
  rpg_world *world;
  rpg_entity *entity;
  const rpg_effect *effect;
  const rpg_event_instance *event;
  rpg_entity *attacker;
  rpg_number amount;
  rpg_damage_type *type; /* what TYPE stands for */
  rpg_situation situation;
  bool is_one_off;    /* nothing keeps the result, so no dependency is recorded */
  rpg_cycles without; /* the stats of these cycles are read without the cycles' modifiers */
} rpg_context;

rpg_read_fn rpg_context_read;
/* For a formula that is not constant. */
rpg_number rpg_context_run(rpg_context *context, const rpg_formula *formula);

static inline rpg_context rpg_context_of(rpg_world *world, rpg_entity *entity,
                                         const rpg_effect *effect) {
  return (rpg_context){
      .reader = {rpg_context_read}, .world = world, .entity = entity, .effect = effect};
}

static inline rpg_number rpg_run_in(rpg_context *context, const rpg_formula *formula) {
  rpg_charge_cache_miss(context->world, formula->code_length / 2);
  return formula->is_constant ? formula->constant : rpg_context_run(context, formula);
}

/* `otherwise` if the formula is null. */
static inline rpg_number rpg_evaluate(rpg_world *world, rpg_entity *entity,
                                      const rpg_effect *effect, const rpg_formula *formula,
                                      rpg_number otherwise) {
  if (formula == NULL || formula->is_constant)
    return formula == NULL ? otherwise : formula->constant;
  rpg_context context = rpg_context_of(world, entity, effect);
  return rpg_context_run(&context, formula);
}

#endif
