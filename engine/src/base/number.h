/* Fixed-point arithmetic. Every result rounds to the nearest step, halves away from zero, and
 * saturates at RPG_NUMBER_MIN and RPG_NUMBER_MAX. It is the same on every platform. */
#ifndef RPG_NUMBER_H
#define RPG_NUMBER_H

#include "rpg/base.h"

static inline rpg_number rpg_min(rpg_number a, rpg_number b) { return a < b ? a : b; }
static inline rpg_number rpg_max(rpg_number a, rpg_number b) { return a > b ? a : b; }

static inline rpg_number rpg_clamp(rpg_number value, rpg_number low, rpg_number high) {
  return rpg_min(rpg_max(value, low), high);
}

static inline bool rpg_in_range(rpg_number value) {
  return value >= RPG_NUMBER_MIN && value <= RPG_NUMBER_MAX;
}

static inline rpg_number rpg_add(rpg_number a, rpg_number b) {
  if (b > 0) {
    return a > RPG_NUMBER_MAX - b ? RPG_NUMBER_MAX : a + b;
  }
  return a < RPG_NUMBER_MIN - b ? RPG_NUMBER_MIN : a + b;
}

static inline rpg_number rpg_subtract(rpg_number a, rpg_number b) { return rpg_add(a, -b); }

rpg_number rpg_multiply(rpg_number a, rpg_number b);
/* Dividing by zero gives 0, here and below. */
rpg_number rpg_divide(rpg_number a, rpg_number b);
/* a * b / c, rounded once. */
rpg_number rpg_scale(rpg_number a, rpg_number b, rpg_number c);
/* As Lua's // and %. */
rpg_number rpg_floor_divide(rpg_number a, rpg_number b);
rpg_number rpg_modulo(rpg_number a, rpg_number b);
/* A root of a negative gives 0. */
rpg_number rpg_power(rpg_number base, rpg_number exponent);
rpg_number rpg_sqrt(rpg_number value);
rpg_number rpg_floor(rpg_number value);
rpg_number rpg_ceil(rpg_number value);
rpg_number rpg_round(rpg_number value);

/* 128 bits, for sums that must not depend on their order, and for squared lengths. */
typedef struct rpg_wide {
  uint64_t low, high;
} rpg_wide;

/* Adds to a two's-complement sum that starts as all zeros. */
static inline void rpg_sum_add(rpg_wide *sum, rpg_number value) {
  const uint64_t low = sum->low + (uint64_t)value;
  sum->high += (uint64_t)(low < sum->low) - (uint64_t)(value < 0);
  sum->low = low;
}

rpg_number rpg_sum_total(rpg_wide sum);

/* Unsigned. */
static inline bool rpg_wide_less(rpg_wide a, rpg_wide b) {
  return a.high != b.high ? a.high < b.high : a.low < b.low;
}

rpg_wide rpg_squared_length(rpg_number x, rpg_number y, rpg_number z);
/* The greatest squared length whose length rounds to at most `length`, which is not negative. */
rpg_wide rpg_squared_reach(rpg_number length);
rpg_number rpg_length(rpg_number x, rpg_number y, rpg_number z);

#endif
