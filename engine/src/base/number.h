/* Fixed-point arithmetic.
 * Every result rounds to the nearest step, halves away from zero, and
 * saturates at RPG_NUMBER_MIN and RPG_NUMBER_MAX. It is the same on every platform. */
#ifndef RPG_NUMBER_H
#define RPG_NUMBER_H

#include "rpg/base.h"

static inline rpg_number rpg_min(rpg_number a, rpg_number b) { return a < b ? a : b; }
static inline rpg_number rpg_max(rpg_number a, rpg_number b) { return a > b ? a : b; }
static inline uint64_t rpg_lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline size_t rpg_lesser_size(size_t a, size_t b) { return a < b ? a : b; }

static inline rpg_number rpg_truth(bool holds) { return holds ? RPG_ONE : 0; }

static inline rpg_number rpg_clamp(rpg_number value, rpg_number low, rpg_number high) {
  return rpg_min(rpg_max(value, low), high);
}

static inline bool rpg_in_range(rpg_number value) {
  return value >= RPG_NUMBER_MIN && value <= RPG_NUMBER_MAX;
}

static inline rpg_number rpg_add(rpg_number a, rpg_number b) {
  if (b > 0)
    return a > RPG_NUMBER_MAX - b ? RPG_NUMBER_MAX : a + b;
  return a < RPG_NUMBER_MIN - b ? RPG_NUMBER_MIN : a + b;
}

static inline rpg_number rpg_subtract(rpg_number a, rpg_number b) { return rpg_add(a, -b); }

static inline uint64_t rpg_magnitude(rpg_number value) {
  return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* a * b / c, rounded once. Dividing by zero gives 0, here and below. */
rpg_number rpg_scale(rpg_number a, rpg_number b, rpg_number c);

/* Up to this, half of any divisor can be added to a dividend without leaving 64 bits. */
#define RPG_NARROW_MAX (INT64_MAX / 2)

/* Whether a * b is known to be within RPG_NARROW_MAX, as it is for the usual magnitudes. */
static inline bool rpg_narrow_product(int64_t a, int64_t b, int64_t *product) {
#if defined(__GNUC__) && defined(__SIZEOF_INT128__) && !defined(RPG_PORTABLE_WIDE)
  return !__builtin_mul_overflow(a, b, product) && rpg_magnitude(*product) <= RPG_NARROW_MAX;
#else
  const bool fits = (rpg_magnitude(a) | rpg_magnitude(b)) <= INT32_MAX;
  *product = fits ? a * b : 0;
  return fits;
#endif
}

/* The rounded quotient of a dividend within RPG_NARROW_MAX and a divisor that is not 0. */
static inline int64_t rpg_narrow_quotient(int64_t dividend, int64_t divisor) {
  const int64_t half = (int64_t)(rpg_magnitude(divisor) / 2);
  return (dividend < 0 ? dividend - half : dividend + half) / divisor;
}

static inline rpg_number rpg_multiply(rpg_number a, rpg_number b) {
  int64_t product = 0;
  return rpg_narrow_product(a, b, &product) ? rpg_narrow_quotient(product, RPG_ONE)
                                            : rpg_scale(a, b, RPG_ONE);
}

static inline rpg_number rpg_divide(rpg_number a, rpg_number b) {
  return b != 0 && rpg_magnitude(a) <= RPG_NARROW_MAX / RPG_ONE
             ? rpg_narrow_quotient(a * RPG_ONE, b)
             : rpg_scale(a, RPG_ONE, b);
}

/* As Lua's // and %. */
rpg_number rpg_floor_divide(rpg_number a, rpg_number b);
rpg_number rpg_modulo(rpg_number a, rpg_number b);
/* A root of a negative gives 0. */
rpg_number rpg_power(rpg_number base, rpg_number exponent);
rpg_number rpg_sqrt(rpg_number value);
rpg_number rpg_floor(rpg_number value);
rpg_number rpg_ceil(rpg_number value);
rpg_number rpg_round(rpg_number value);

#define RPG_DECIMALS 6
#define RPG_DECIMALS_AS_NEEDED (-1)
#define RPG_STYLED_NUMBER_SIZE 32

typedef struct rpg_number_style {
  int decimals; /* 0 to RPG_DECIMALS, or RPG_DECIMALS_AS_NEEDED */
  bool plus;    /* a sign on what is not negative too */
  bool percent; /* 0.25 as 25% */
} rpg_number_style;

/* Writes at most RPG_STYLED_NUMBER_SIZE bytes, the terminator included, and returns the length. */
size_t rpg_number_write(rpg_number number, rpg_number_style style, char *text);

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

/* Saturates. */
static inline rpg_number rpg_sum_total(rpg_wide sum) {
  const uint64_t range = (uint64_t)RPG_NUMBER_MAX - (uint64_t)RPG_NUMBER_MIN;
  const uint64_t above_least = sum.low - (uint64_t)RPG_NUMBER_MIN;
  if (above_least <= range && sum.high + (sum.low >> 63) == 0)
    return (rpg_number)sum.low;
  return sum.high >> 63 != 0 ? RPG_NUMBER_MIN : RPG_NUMBER_MAX;
}

/* Unsigned. */
static inline bool rpg_wide_less(rpg_wide a, rpg_wide b) {
  return a.high != b.high ? a.high < b.high : a.low < b.low;
}

rpg_wide rpg_squared_length(rpg_number x, rpg_number y, rpg_number z);
/* The greatest squared length whose length rounds to at most `length`, which is not negative. */
rpg_wide rpg_squared_reach(rpg_number length);
rpg_number rpg_length(rpg_number x, rpg_number y, rpg_number z);

#endif
