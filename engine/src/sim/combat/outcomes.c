/* Walking the tree of a hit's dice, and the lattice for a tree that is too large. */
#include "sim/combat/outcomes.h"

#include "base/wide.h"

#include <assert.h>

/* The manual gives these bounds. */
enum {
  MOST_RUNS_AT_MEANS = 4096,
  LATTICE_POINTS = 512,
  LATTICE_BRANCHES = 5,
  MOST_RUNS = LATTICE_POINTS << LATTICE_BRANCHES
};

/* Without a shift, folding would put the points together in pairs. */
enum { LATTICE_SHIFT = 197 };

typedef struct rpg_branch {
  uint32_t taken, count;
} rpg_branch;

/* ---- Sweeps and runs ---- */

static void begin_run(rpg_outcomes *self) {
  self->weight = RPG_WHOLE_WEIGHT / (self->sweep == RPG_SWEEP_LATTICE ? LATTICE_POINTS : 1);
  self->depth = self->dimension = 0;
  self->values = 1;
  self->may_roll_zero = false;
  self->runs++;
}

static void begin_sweep(rpg_outcomes *self, rpg_sweep sweep) {
  self->sweep = sweep;
  self->most_runs = sweep == RPG_SWEEP_MEANS ? MOST_RUNS_AT_MEANS : MOST_RUNS;
  self->path.count = self->runs = self->point = 0;
  self->leaves = 0;
  self->is_cut_short = false;
  begin_run(self);
}

void rpg_outcomes_start(rpg_outcomes *self) { begin_sweep(self, RPG_SWEEP_MEANS); }

/* Moves the path to the next leaf. False after the last. */
static bool advance_path(rpg_outcomes *self) {
  for (self->path.count = self->depth; self->path.count > 0; self->path.count--) {
    rpg_branch *last = &self->path.items[self->path.count - 1];
    if (++last->taken < last->count)
      return true;
  }
  return false;
}

bool rpg_outcomes_next_run(rpg_outcomes *self) {
  self->leaves += self->values;
  if (!advance_path(self) && (self->sweep != RPG_SWEEP_LATTICE || ++self->point == LATTICE_POINTS))
    return false;
  self->is_cut_short |= self->runs == self->most_runs;
  assert(!self->is_cut_short || self->sweep != RPG_SWEEP_LATTICE);
  if (!self->is_cut_short)
    begin_run(self);
  return !self->is_cut_short;
}

bool rpg_outcomes_next_sweep(rpg_outcomes *self, bool is_affine) {
  if (!self->is_cut_short && (self->sweep != RPG_SWEEP_MEANS || is_affine))
    return false;
  /* Visiting every leaf is exact, so it is preferred unless it takes more runs than the lattice. */
  const uint64_t by_lattice = rpg_lesser((uint64_t)self->runs * LATTICE_POINTS, MOST_RUNS);
  const bool is_small = !self->is_cut_short && self->leaves <= by_lattice;
  begin_sweep(self, is_small ? RPG_SWEEP_ALL : RPG_SWEEP_LATTICE);
  return true;
}

void rpg_outcomes_free(rpg_outcomes *self) { RPG_ARRAY_FREE(self->zone, self->path); }

/* ---- Dice ---- */

/* Which of `count` results this run takes. */
static uint32_t branch(rpg_outcomes *self, uint32_t count) {
  if (self->depth == self->path.count)
    RPG_PUSH(self->zone, self->path, (rpg_branch){0, count});
  return self->path.items[self->depth++].taken;
}

/* The next coordinate of the run's point, as a number from 0 to `count` - 1.
 *
 * It is a shifted rank-1 lattice, folded by the tent transform since damage is not periodic in a
 * roll. Each multiplier is odd, so each die alone is integrated by the midpoint rule. They were
 * found one by one, each to minimise the lattice's P2 error given those before it. Further dice use
 * them again with an odd factor. */
static uint64_t from_lattice(rpg_outcomes *self, uint64_t count) {
  static const uint8_t MULTIPLIERS[] = {1,   189, 231, 125, 29,  111, 17,  177,
                                        225, 149, 45,  195, 209, 71,  237, 185};
  const uint64_t dimension = self->dimension++;
  const uint64_t lap = dimension / RPG_COUNT(MULTIPLIERS);
  const uint64_t multiplier = MULTIPLIERS[dimension % RPG_COUNT(MULTIPLIERS)] * (1 + 74 * lap);
  const uint64_t place = (self->point * multiplier + dimension * LATTICE_SHIFT) % LATTICE_POINTS;
  const uint64_t cell = rpg_lesser(2 * place, 2 * (LATTICE_POINTS - place) - 1);
  return rpg_wide_quotient(rpg_wide_product(2 * cell + 1, count), (uint64_t)2 * LATTICE_POINTS);
}

bool rpg_outcome_of_chance(rpg_outcomes *self, rpg_number chance) {
  assert(chance > 0 && chance < RPG_ONE);
  if (self->sweep == RPG_SWEEP_LATTICE && self->depth == LATTICE_BRANCHES)
    return (rpg_number)from_lattice(self, RPG_ONE) < chance;
  const bool passes = branch(self, 2) == 0;
  const rpg_number share = rpg_scale(self->weight, chance, RPG_ONE);
  self->weight = passes ? share : self->weight - share;
  return passes;
}

rpg_number rpg_outcome_of_range(rpg_outcomes *self, rpg_number low, rpg_number high,
                                rpg_number step) {
  assert(low < high && step > 0);
  const uint64_t span = (uint64_t)high - (uint64_t)low;
  const uint64_t count = span / (uint64_t)step + 1;
  const uint32_t bounded_count = (uint32_t)rpg_lesser(count, MOST_RUNS + 1);
  uint64_t offset = span / 2;
  switch (self->sweep) {
  case RPG_SWEEP_MEANS:
    self->values = rpg_lesser(self->values * bounded_count, MOST_RUNS + 1);
    self->may_roll_zero |= low <= 0;
    break;
  case RPG_SWEEP_ALL:
    self->is_cut_short |= count > MOST_RUNS;
    self->weight /= bounded_count;
    offset = rpg_lesser(branch(self, bounded_count) * (uint64_t)step, span);
    break;
  case RPG_SWEEP_LATTICE:
    offset = from_lattice(self, count) * (uint64_t)step;
    break;
  }
  return (rpg_number)((uint64_t)low + offset);
}
