/* Reading values, and computing stats.
 *
 * A stat is always recomputed from its base and its live modifiers, or their exact sums, so it
 * cannot drift. The result is cached until one of its inputs changes. */
#ifndef RPG_EVALUATE_H
#define RPG_EVALUATE_H

#include "sim/stats/modifier.h"

typedef enum rpg_verdict {
  RPG_VERDICT_ACTIVE,
  RPG_VERDICT_DORMANT,
  RPG_VERDICT_LACKS_TAG,
  RPG_VERDICT_LACKS_ANY_TAG,
  RPG_VERDICT_HAS_TAG,
  RPG_VERDICT_LACKS_TARGET,
  RPG_VERDICT_SUSPENDED
} rpg_verdict;

/* In the evaluation's `met`: a modifier with a filter, and a value of the target. */
enum { RPG_MET_FILTER = 1, RPG_MET_TARGET = 2 };

/* A stat's modifiers and bounds as gathered in one situation, ready to be applied to any base. */
typedef struct rpg_gathered rpg_gathered;
typedef struct rpg_kept_tally rpg_kept_tally;

typedef struct rpg_evaluation rpg_evaluation;
struct rpg_evaluation {
  /* The question. */
  rpg_situation situation;         /* the stat's implied tags are added to it */
  rpg_number base;                 /* RPG_NONE: the stat's own, which it then becomes */
  bool unconverted, unconditional; /* it leaves out those of its cycles' modifiers */
  /* Called with each modifier's verdict, so that explanations come from the evaluator itself. */
  void (*visitor)(rpg_evaluation *self, const rpg_modifier *modifier, rpg_verdict verdict,
                  rpg_number value);
  bool keeps_gathered, keeps_tally;

  /* The answer. */
  rpg_number value, flat, inc;
  rpg_mask inputs;
  uint64_t walked; /* how many modifiers were visited */
  union {
    /* With `keeps_gathered`. Null if no modifier was visited, or they cannot be reduced. */
    rpg_gathered *gathered;
    /* With `keeps_tally`, in place of the numbers. Null if it has no modifier. */
    rpg_kept_tally *tally;
  };
};

static inline rpg_evaluation rpg_plain_evaluation(void) {
  return (rpg_evaluation){.base = RPG_NONE};
}

/* Whether it counts in the context's situation, held by the context's effect. */
bool rpg_modifier_counts(rpg_context *context, const rpg_modifier_spec *spec);

/* Computes a stat or flag, past its cache. */
void rpg_evaluate_stat(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                       rpg_evaluation *evaluation);

/* ---- Through the cache (cache.c) ---- */

/* What rpg_read() does when it has no fresh cell. `cell` may be null. */
rpg_number rpg_read_stale(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_cell *cell);

static inline rpg_number rpg_read(rpg_world *world, rpg_entity *entity, rpg_value *value) {
  rpg_cell *cell = rpg_cell_of(entity, value);
  if (cell == NULL ? rpg_has_initial(entity, value) : (cell->flags & RPG_CELL_STALE) == 0)
    return cell == NULL ? value->initial : cell->value;
  return rpg_read_stale(world, entity, value, cell);
}

/* False unless the value is cached or constant, and the same in any situation. */
static RPG_INLINE bool rpg_read_if_cached(const rpg_entity *entity, rpg_value *value,
                                          rpg_number *number) {
  if (!rpg_may_have_cell(entity, value)) {
    *number = value->initial;
    return rpg_has_initial(entity, value);
  }
  const rpg_cell *cell = rpg_cell_of(entity, value);
  if (cell == NULL)
    return false;
  *number = cell->value;
  return (cell->flags & (RPG_CELL_STALE | RPG_CELL_BY_SITUATION)) == 0;
}

/* Any facet of a stat. The situation reaches the stats that it is made of too. */
rpg_number rpg_read_facet_in(rpg_world *world, rpg_entity *entity, rpg_value *stat, rpg_facet facet,
                             rpg_situation situation);

/* The same for its value. */
rpg_number rpg_read_stat_in(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                            rpg_situation situation);

/* Any value. */
static RPG_INLINE rpg_number rpg_read_in(rpg_world *world, rpg_entity *entity, rpg_value *value,
                                         rpg_situation situation) {
  rpg_number number = 0;
  if (rpg_read_if_cached(entity, value, &number))
    return number;
  return rpg_is_derived(value) ? rpg_read_stat_in(world, entity, value, situation)
                               : rpg_read(world, entity, value);
}

/* A stat, from `base` in place of its own. */
rpg_number rpg_read_from_base(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                              rpg_number base, rpg_situation situation);
/* The tally of a plain read of a stat, whose `cell` is fresh. It is the cache's, and good until the
 * entity changes or sheds that; null if it just has. `anew` has it gathered again, and not used
 * again. */
const rpg_kept_tally *rpg_read_tally(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                                     const rpg_cell *cell, bool anew);
/* For `target.NAME`. 0 if `target` is null or cannot be read. */
rpg_number rpg_read_of_target(rpg_world *world, rpg_entity *target, rpg_value *value);
/* As rpg_read(), but makes no cell: for what an entity may read very many of, once each. */
rpg_number rpg_read_without_caching(rpg_world *world, rpg_entity *entity, rpg_value *value);

/* Fills in the question from the API's query, which may be null. */
rpg_status rpg_evaluation_from_query(rpg_world *world, const rpg_value *value,
                                     const rpg_query_def *query, rpg_evaluation *evaluation);

#endif
