/* Unsigned 128-bit arithmetic, by the compiler's own type where it has one.
 * RPG_PORTABLE_WIDE selects the plain C that other compilers get. */
#ifndef RPG_WIDE_H
#define RPG_WIDE_H

#include "base/number.h"

#include <assert.h>

#if defined(__GNUC__) && defined(__SIZEOF_INT128__) && !defined(RPG_PORTABLE_WIDE)

__extension__ typedef unsigned __int128 rpg_native_wide;

static inline int rpg_leading_zeros(uint64_t value) {
  assert(value != 0);
  return __builtin_clzll(value);
}

static inline rpg_wide rpg_wide_product(uint64_t a, uint64_t b) {
  const rpg_native_wide product = (rpg_native_wide)a * b;
  return (rpg_wide){(uint64_t)product, (uint64_t)(product >> 64)};
}

/* Rounds down. The quotient must fit in 64 bits. */
static inline uint64_t rpg_wide_quotient(rpg_wide dividend, uint64_t divisor) {
  assert(dividend.high < divisor);
  const rpg_native_wide high_unit = (rpg_native_wide)1 << 64;
  return (uint64_t)((dividend.high * high_unit + dividend.low) / divisor);
}

#else

static inline int rpg_leading_zeros(uint64_t value) {
  int count = 0;
  for (int width = 32; width > 0; width /= 2) {
    if (value >> (64 - width) == 0) {
      value <<= width;
      count += width;
    }
  }
  return count;
}

static inline rpg_wide rpg_wide_product(uint64_t a, uint64_t b) {
  const uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
  const uint64_t first_cross = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
  const uint64_t second_cross = (a & UINT32_MAX) * (b >> 32) + (first_cross & UINT32_MAX);
  return (rpg_wide){a * b, (a >> 32) * (b >> 32) + (first_cross >> 32) + (second_cross >> 32)};
}

/* One digit of a long division in base 2^32, by a divisor whose top bit is set. */
static inline uint64_t rpg_divide_digit(uint64_t *remainder, uint64_t digit, uint64_t divisor) {
  const rpg_wide dividend = {*remainder << 32 | digit, *remainder >> 32};
  /* Never too small, and too great by a few at most. */
  uint64_t quotient = *remainder / (divisor >> 32);
  while (rpg_wide_less(dividend, rpg_wide_product(quotient, divisor)))
    quotient--;
  *remainder = dividend.low - quotient * divisor;
  return quotient;
}

static inline uint64_t rpg_wide_quotient(rpg_wide dividend, uint64_t divisor) {
  if (dividend.high == 0)
    return dividend.low / divisor;
  const int shift = rpg_leading_zeros(divisor);
  const uint64_t low = dividend.low << shift;
  uint64_t remainder = dividend.high << shift | dividend.low >> 1 >> (63 - shift);
  const uint64_t upper = rpg_divide_digit(&remainder, low >> 32, divisor << shift);
  return upper << 32 | rpg_divide_digit(&remainder, low & UINT32_MAX, divisor << shift);
}

#endif

static inline rpg_wide rpg_widen(uint64_t value) { return (rpg_wide){value, 0}; }

/* Wraps around. */
static inline rpg_wide rpg_wide_add(rpg_wide a, rpg_wide b) {
  const uint64_t low = a.low + b.low;
  return (rpg_wide){low, a.high + b.high + (uint64_t)(low < a.low)};
}

static inline rpg_wide rpg_wide_shift_left(rpg_wide value, int count) {
  assert(count >= 0 && count < 64);
  return (rpg_wide){value.low << count, value.high << count | value.low >> 1 >> (63 - count)};
}

static inline rpg_wide rpg_wide_shift_right(rpg_wide value, int count) {
  assert(count >= 0 && count < 128);
  if (count >= 64)
    return rpg_widen(value.high >> (count - 64));
  return (rpg_wide){value.low >> count | value.high << 1 << (63 - count), value.high >> count};
}

/* Saturates. */
static inline rpg_number rpg_signed(uint64_t magnitude, bool is_negative) {
  const rpg_number value = magnitude > RPG_NUMBER_MAX ? RPG_NUMBER_MAX : (rpg_number)magnitude;
  return is_negative ? -value : value;
}

#endif
