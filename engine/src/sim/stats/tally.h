/* What a stat's modifiers come to, and folding that into its value. */
#ifndef RPG_TALLY_H
#define RPG_TALLY_H

#include "base/product.h"
#include "base/wide.h"
#include "sim/effects/effect.h"
#include "sim/stats/evaluate.h"

/* This many `more`s are multiplied as one rpg_product. Fewer each round the product before them. */
enum { RPG_LEAST_FOR_PRODUCT = 256, RPG_PARTS = RPG_PART_INC + 1 };

/* A modifier that cannot be folded in as it comes: a `more`, or one that is local to an item. */
typedef struct rpg_term {
  uint32_t gear; /* its slot; 0 unless the term is local */
  uint16_t part, operation;
  rpg_number value;
} rpg_term;

/* Of several `base` or `set` modifiers, the one that is winning. */
typedef struct rpg_winner {
  const rpg_modifier *modifier;
  rpg_number value;
} rpg_winner;

/* All but the terms, which are on the evaluator's stack. */
typedef struct rpg_stat_tally {
  rpg_number own_base;
  rpg_wide add, inc, final;
  rpg_winner base, set[RPG_PARTS];
  rpg_number at_least, at_most;
  rpg_product *more; /* or null: for each part, `more`s besides those among the terms */
} rpg_stat_tally;

/* Whether it counts within its item first. `scales_locally` is as in rpg_effect. */
static inline bool rpg_is_local(const rpg_modifier_spec *spec, bool scales_locally) {
  return spec->item_scope || (spec->operation == RPG_OP_ADD && scales_locally);
}

/* The same. `effect` is its own, or null. */
static inline bool rpg_modifier_is_local(const rpg_modifier_spec *spec, const rpg_effect *effect) {
  return rpg_is_local(spec, effect != NULL && effect->scales_locally);
}

/* For a modifier that counts, and has this value. */
void rpg_tally_count(rpg_world *world, rpg_stat_tally *sums, const rpg_modifier *modifier,
                     const rpg_effect *effect, rpg_number value);
void rpg_terms_sort(rpg_term *terms, size_t count);
/* Into `count` sorted ones, which have room for it. */
void rpg_terms_insert(rpg_term *terms, size_t count, rpg_term term);
/* Sets the evaluation's `flat`, `inc` and `value`. `terms` are sorted. */
void rpg_tally_fold(rpg_stat_tally *sums, const rpg_term *terms, size_t count,
                    rpg_evaluation *evaluation);

/* What a stat's own `min`, `max` and `round` come to. They apply last, in that order. */
typedef struct rpg_bounds {
  rpg_number least, most;
  rpg_rounding round;
} rpg_bounds;

static RPG_INLINE rpg_number rpg_within_bounds(rpg_bounds bounds, rpg_number value) {
  value = rpg_clamp(value, bounds.least, bounds.most);
  return bounds.round == RPG_ROUND_NONE    ? value
         : bounds.round == RPG_ROUND_FLOOR ? rpg_floor(value)
         : bounds.round == RPG_ROUND_CEIL  ? rpg_ceil(value)
                                           : rpg_round(value);
}

/* The stat's base on the context's entity; and a value within its bounds there (evaluate.c). */
rpg_number rpg_base_in(rpg_context *own, rpg_value *stat);
rpg_number rpg_bounded_in(rpg_context *own, const rpg_value *stat, rpg_number value);

/* ---- A tally that is kept whole, so that modifiers can be added to it and subtracted ---- */

/* A few such numbers add up exactly. */
static inline bool rpg_is_moderate(rpg_number number) {
  return ((uint64_t)number + ((uint64_t)1 << 59)) >> 60 == 0;
}

/* What is added to the sums of a kept tally, or what they come to. */
typedef struct rpg_narrow_sums {
  rpg_number add, inc, final;
} rpg_narrow_sums;

struct rpg_kept_tally {
  rpg_stat_tally sums;
  bool lacks_product; /* `sums` had one, which is not kept */
  bool is_simple;     /* it has only sums and `more`s of the whole stat, and all are moderate */
  rpg_narrow_sums totals;
  uint32_t count;
  rpg_term terms[]; /* sorted */
};

/* The `value` that rpg_tally_fold() gives for the kept tally with another base and these terms, and
 * with `added`, which are sums of moderate numbers. */
rpg_number rpg_fold_kept(const rpg_kept_tally *kept, rpg_number base, const rpg_narrow_sums *added,
                         const rpg_term *terms, size_t count);
/* The same with its own terms, for one that is simple. */
rpg_number rpg_fold_simple(const rpg_kept_tally *kept, rpg_number base,
                           const rpg_narrow_sums *added);

rpg_kept_tally *rpg_tally_keep(rpg_world *world, const rpg_stat_tally *sums, const rpg_term *terms,
                               uint32_t count);
/* Null is ignored. */
void rpg_kept_tally_free(rpg_world *world, rpg_kept_tally *tally);

/* ---- A tally as the few operations that it comes to, for any base ---- */

struct rpg_gathered {
  rpg_bounds bounds;
  uint32_t count;
  rpg_term steps[];
};

/* Leaves the bounds to the caller. `terms` are the last of the evaluator's, which this may move.
 * Null if the sums or products need more than a number's precision. Not for a flag, whose base
 * breaks ties. */
rpg_gathered *rpg_tally_reduce(rpg_world *world, rpg_stat_tally sums, const rpg_term *terms,
                               size_t count);
/* Gives the `value` that rpg_evaluate_stat() would. */
rpg_number rpg_gathered_apply(const rpg_gathered *gathered, rpg_number base);
void rpg_gathered_free(rpg_world *world, rpg_gathered *gathered);

#endif
