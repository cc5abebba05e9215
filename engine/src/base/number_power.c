/* Powers, in a floating point made of integers, since libm's last digits differ by platform.
 * The error stays under 2^-92 of the result, far below a step even at the end of the range. */
#include "base/wide.h"

/* mantissa / 2^127 * 2^exponent. The mantissa's top bit is set. */
typedef struct real {
  rpg_wide mantissa;
  int64_t exponent;
} real;

enum { LOGARITHM_BITS = 96, EXPONENTIAL_TERMS = 26 };

static const real real_one = {{0, (uint64_t)1 << 63}, 0};

/* The upper half of the product, less at most 2. */
static rpg_wide upper_product(rpg_wide a, rpg_wide b) {
  const rpg_wide crosses = rpg_wide_add(rpg_widen(rpg_wide_product(a.high, b.low).high),
                                        rpg_widen(rpg_wide_product(a.low, b.high).high));
  return rpg_wide_add(rpg_wide_product(a.high, b.high), crosses);
}

/* (dividend * 2^64 + last) / divisor, where dividend.high < divisor. */
static rpg_wide long_quotient(rpg_wide dividend, uint64_t last, uint64_t divisor) {
  const uint64_t high = rpg_wide_quotient(dividend, divisor);
  const rpg_wide rest = {last, dividend.low - high * divisor};
  return (rpg_wide){rpg_wide_quotient(rest, divisor), high};
}

static rpg_wide divide(rpg_wide dividend, uint64_t divisor) {
  return long_quotient(rpg_widen(dividend.high), dividend.low, divisor);
}

static real normalize(rpg_wide mantissa, int64_t exponent) {
  const int shift = rpg_leading_zeros(mantissa.high);
  return (real){rpg_wide_shift_left(mantissa, shift), exponent - shift};
}

static real ratio(uint64_t numerator, uint64_t denominator) {
  const int numerator_shift = rpg_leading_zeros(numerator);
  const int denominator_shift = rpg_leading_zeros(denominator);
  const rpg_wide dividend = rpg_wide_shift_left(rpg_widen(numerator << numerator_shift), 63);
  return normalize(long_quotient(dividend, 0, denominator << denominator_shift),
                   denominator_shift - numerator_shift);
}

static real multiply(real a, real b) {
  return normalize(upper_product(a.mantissa, b.mantissa), a.exponent + b.exponent + 1);
}

static real whole_power(real base, uint64_t exponent) {
  real result = real_one;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0)
      result = multiply(result, base);
    base = multiply(base, base);
  }
  return result;
}

/* In two's complement, with LOGARITHM_BITS after the point. Squaring doubles a logarithm, which
 * moves its next bit into the exponent. */
static rpg_wide binary_logarithm(real value) {
  rpg_wide logarithm = {(uint64_t)value.exponent, 0};
  for (int bit = 0; bit < LOGARITHM_BITS; bit++) {
    value.exponent = 0;
    value = multiply(value, value);
    logarithm = rpg_wide_shift_left(logarithm, 1);
    logarithm.low |= (uint64_t)value.exponent;
  }
  return logarithm;
}

/* The mantissa of 2^(fraction / 2^128), by Taylor's series. */
static rpg_wide binary_exponential(rpg_wide fraction) {
  const rpg_wide logarithm_of_two = {0xC9E3B39803F2F6AF, 0xB17217F7D1CF79AB};
  const rpg_wide argument = upper_product(fraction, logarithm_of_two);
  rpg_wide sum = real_one.mantissa;
  for (uint64_t term = EXPONENTIAL_TERMS; term > 0; term--)
    sum = rpg_wide_add(real_one.mantissa, divide(upper_product(sum, argument), term));
  return sum;
}

/* base^(millionths / 10^6), for an exponent below 1. */
static real fractional_power(real base, uint64_t millionths) {
  const rpg_wide logarithm = binary_logarithm(base);
  /* No number's logarithm is as low as minus this, so adding it lets the division be unsigned. */
  const int64_t bias = 64;
  const int high_bits = LOGARITHM_BITS - 64;
  rpg_wide scaled = rpg_wide_product(logarithm.low, millionths);
  scaled.high += logarithm.high * millionths + ((uint64_t)RPG_INT(bias) << high_bits);
  scaled = divide(scaled, RPG_ONE);
  return (real){binary_exponential(rpg_wide_shift_left(scaled, 128 - LOGARITHM_BITS)),
                (int64_t)(scaled.high >> high_bits) - bias};
}

static uint64_t to_steps(real value) {
  /* Larger by 2^-90, so that an exact half which came out a little short still rounds up. */
  real steps_in_one = ratio(RPG_ONE, 1);
  steps_in_one.mantissa.low |= (uint64_t)1 << 38;
  const real steps = multiply(value, steps_in_one);
  if (steps.exponent > 62)
    return UINT64_MAX;
  const uint64_t halves = steps.exponent < -1 ? 0 : steps.mantissa.high >> (62 - steps.exponent);
  return halves / 2 + halves % 2;
}

rpg_number rpg_power(rpg_number base, rpg_number exponent) {
  switch (exponent) {
  case 0:
    return RPG_ONE;
  case RPG_ONE / 2:
    return rpg_sqrt(base);
  case RPG_INT(2):
    return rpg_multiply(base, base);
  default:
    break;
  }
  const uint64_t whole = rpg_magnitude(exponent) / RPG_ONE;
  const uint64_t millionths = rpg_magnitude(exponent) % RPG_ONE;
  if (base == 0 || (base < 0 && millionths != 0))
    return 0;
  const uint64_t magnitude = rpg_magnitude(base);
  const real factor = exponent < 0 ? ratio(RPG_ONE, magnitude) : ratio(magnitude, RPG_ONE);
  real result = whole_power(factor, whole);
  if (millionths != 0)
    result = multiply(result, fractional_power(factor, millionths));
  return rpg_signed(to_steps(result), base < 0 && whole % 2 != 0);
}
