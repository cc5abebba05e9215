/* The outcomes of a hit's dice, visited one by one in place of random numbers.
 *
 * A die is a chance or a range. A run is one dry run of the hit, in which each die gets its result
 * from here. A sweep is a series of runs whose weights, their probabilities, add up to 1. Which
 * dice a run meets may depend on the earlier results, so a sweep walks a tree, depth first, and
 * each run replays the choices that lead to its leaf. */
#ifndef RPG_OUTCOMES_H
#define RPG_OUTCOMES_H

#include "base/array.h"
#include "base/number.h"

/* The weight of a certain outcome. */
#define RPG_WEIGHT_BITS 60
#define RPG_WHOLE_WEIGHT ((rpg_number)1 << RPG_WEIGHT_BITS)

/* From the cheapest to the most general. */
typedef enum rpg_sweep {
  RPG_SWEEP_MEANS,  /* branches on each chance, and gives each range its mean */
  RPG_SWEEP_ALL,    /* branches on each chance, and on each value of each range */
  RPG_SWEEP_LATTICE /* branches on the first chances, and spreads points over the other dice */
} rpg_sweep;

/* Starts as all zeros, but for `zone`. */
typedef struct rpg_outcomes {
  rpg_zone *zone;
  rpg_sweep sweep;
  RPG_ARRAY(struct rpg_branch) path;
  uint32_t runs, most_runs;
  uint32_t point;  /* of the lattice */
  uint64_t leaves; /* the sum of the finished runs' `values` */
  bool is_cut_short;

  /* Of the run in progress. */
  rpg_number weight;
  uint32_t depth, dimension; /* how many dice it has branched on, and taken from the lattice */
  uint64_t values;           /* for how many combinations of values its means stand; saturates */
  bool may_roll_zero;        /* one of those ranges reaches 0 */
} rpg_outcomes;

/* Begins the first run of the first sweep. */
void rpg_outcomes_start(rpg_outcomes *self);
/* Begins the sweep's next run. False if there is none, or if it would be one too many. */
bool rpg_outcomes_next_run(rpg_outcomes *self);
/* After a sweep: begins a more general one, unless this one has given the mean. `is_affine` says
 * that each run was affine in its ranges, so that their means could stand for them. */
bool rpg_outcomes_next_sweep(rpg_outcomes *self, bool is_affine);
void rpg_outcomes_free(rpg_outcomes *self);

/* `chance` is above 0 and below 1. */
bool rpg_outcome_of_chance(rpg_outcomes *self, rpg_number chance);
/* One of low, low + step, ..., high, which are equally likely; or their mean. */
rpg_number rpg_outcome_of_range(rpg_outcomes *self, rpg_number low, rpg_number high,
                                rpg_number step);

#endif
