/* Fixed-point arithmetic: scaling, roots, powers, and conversion to and from doubles and text. */
#include "base/number.h"

#include "base/hints.h"
#include "base/wide.h"

#include <float.h>
#include <math.h>
#include <string.h>

rpg_number rpg_scale(rpg_number a, rpg_number b, rpg_number c) {
  if (c == 0)
    return 0;
  int64_t product = 0;
  if (rpg_narrow_product(a, b, &product))
    return rpg_narrow_quotient(product, c);
  const uint64_t divisor = rpg_magnitude(c);
  const rpg_wide dividend =
      rpg_wide_add(rpg_wide_product(rpg_magnitude(a), rpg_magnitude(b)), rpg_widen(divisor / 2));
  const uint64_t quotient =
      dividend.high < divisor ? rpg_wide_quotient(dividend, divisor) : UINT64_MAX;
  return rpg_signed(quotient, ((a < 0) != (b < 0)) != (c < 0));
}

rpg_number rpg_floor_divide(rpg_number a, rpg_number b) {
  if (b == 0)
    return 0;
  const int64_t whole = a / b - (int64_t)(a % b != 0 && (a < 0) != (b < 0));
  return RPG_INT(rpg_clamp(whole, RPG_NUMBER_MIN / RPG_ONE, RPG_NUMBER_MAX / RPG_ONE));
}

rpg_number rpg_modulo(rpg_number a, rpg_number b) {
  if (b == 0)
    return 0;
  const rpg_number remainder = a % b;
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

/* Both ends of the range are whole, so these three cannot leave it. */
rpg_number rpg_floor(rpg_number value) { return value - rpg_modulo(value, RPG_ONE); }

rpg_number rpg_ceil(rpg_number value) { return -rpg_floor(-value); }

rpg_number rpg_round(rpg_number value) {
  return RPG_INT((value < 0 ? value - RPG_ONE / 2 : value + RPG_ONE / 2) / RPG_ONE);
}

static rpg_wide square(rpg_number value) {
  return rpg_wide_product(rpg_magnitude(value), rpg_magnitude(value));
}

rpg_wide rpg_squared_length(rpg_number x, rpg_number y, rpg_number z) {
  return rpg_wide_add(rpg_wide_add(square(x), square(y)), square(z));
}

/* The whole part of (length + 1/2)^2. */
rpg_wide rpg_squared_reach(rpg_number length) {
  return rpg_wide_product((uint64_t)length, (uint64_t)length + 1);
}

/* The least root whose reach holds `squared`. The estimate decides only how soon it is found. */
static rpg_number rounded_root(rpg_wide squared) {
  if (rpg_wide_less(rpg_squared_reach(RPG_NUMBER_MAX), squared))
    return RPG_NUMBER_MAX;
  const double estimate = sqrt((double)squared.high * 0x1p64 + (double)squared.low);
  rpg_number root = (rpg_number)(estimate + 0.5);
  if (estimate > 0x1p52) {
    /* A double no longer holds every digit: one of Newton's steps brings back the rest. */
    root = (rpg_number)(((uint64_t)root + rpg_wide_quotient(squared, (uint64_t)root)) / 2);
  }
  while (rpg_wide_less(rpg_squared_reach(root), squared))
    root++;
  while (root > 0 && !rpg_wide_less(rpg_squared_reach(root - 1), squared))
    root--;
  return root;
}

rpg_number rpg_sqrt(rpg_number value) {
  return value <= 0 ? 0 : rounded_root(rpg_wide_product((uint64_t)value, RPG_ONE));
}

rpg_number rpg_length(rpg_number x, rpg_number y, rpg_number z) {
  return rounded_root(rpg_squared_length(x, y, z));
}

/* ---- Powers ----
 * They use a floating point made of integers, since libm's last digits differ by platform.
 * The error stays under 2^-92 of the result, far below a step even at the end of the range. */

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

_Static_assert(FLT_EVAL_METHOD == 0 || FLT_EVAL_METHOD == 1,
               "a double must be rounded once: on 32-bit x86, compile with -msse2 -mfpmath=sse");
_Static_assert(FLT_RADIX == 2 && DBL_MANT_DIG == 53 && sizeof(double) == sizeof(uint64_t),
               "doubles must be IEEE 754");

/* ---- Doubles ----
 * A double is mantissa / 2^shift, and stands for every decimal within half its last place. In
 * units of 1 / 2^shift steps, that half is always the same. */

enum {
  HALF_LAST_PLACE = RPG_ONE / 2,
  /* Below this shift the double is beyond the range; above the last, below half a step. */
  LEAST_SHIFT = 9,
  GREATEST_SHIFT = 74,
  /* From this shift on, a double tells decimals of seven places apart. */
  FINE_SHIFT = 24
};

/* Of the decimals that a large double stands for, a person typed the shortest. */
static uint64_t coarse_steps(uint64_t mantissa, int shift) {
  const uint64_t whole = mantissa >> shift;
  const int64_t fraction = RPG_INT(mantissa - (whole << shift));
  for (int64_t unit = RPG_ONE;; unit /= 10) {
    const int64_t steps = rpg_narrow_quotient(fraction, unit << shift) * unit;
    if (unit == 1 || rpg_magnitude((steps << shift) - fraction) < HALF_LAST_PLACE)
      return whole * RPG_ONE + (uint64_t)steps;
  }
}

/* A double that stands for a half step rounds as that half does, even if it lies just below. */
static uint64_t fine_steps(uint64_t mantissa, int shift) {
  const rpg_wide upper_edge =
      rpg_wide_add(rpg_wide_product(mantissa, RPG_ONE), rpg_widen(HALF_LAST_PLACE));
  return (rpg_wide_shift_right(upper_edge, shift - 1).low + 1) / 2;
}

bool rpg_number_from_double(double value, rpg_number *number) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  const uint64_t leading_one = (uint64_t)1 << 52;
  const uint64_t mantissa = (bits & (leading_one - 1)) | leading_one;
  const int shift = 1075 - (int)(bits >> 52 & 0x7FF);
  if (shift < LEAST_SHIFT)
    return false;
  uint64_t steps = 0;
  if (shift <= GREATEST_SHIFT)
    steps = shift < FINE_SHIFT ? coarse_steps(mantissa, shift) : fine_steps(mantissa, shift);
  if (steps > RPG_NUMBER_MAX)
    return false;
  if (number != NULL)
    *number = rpg_signed(steps, bits >> 63 != 0);
  return true;
}

/* A quotient of over 60 bits, made odd if it is inexact, rounds as the true one does. */
RPG_RARE static double to_double_by_long_division(rpg_number number) {
  const uint64_t magnitude = rpg_magnitude(number);
  const int shift = rpg_leading_zeros(magnitude);
  const rpg_wide dividend = rpg_wide_shift_left(rpg_widen(magnitude << shift), 18);
  const uint64_t quotient = rpg_wide_quotient(dividend, RPG_ONE);
  const double rounded = (double)(quotient | (uint64_t)(quotient * RPG_ONE != dividend.low));
  return (number < 0 ? -rounded : rounded) / 0x1p18 / (double)((uint64_t)1 << shift);
}

double rpg_number_to_double(rpg_number number) {
  /* Exact operands, and a division that rounds only once. */
  const uint64_t exact = (uint64_t)1 << DBL_MANT_DIG;
  return number == 0 || (FLT_EVAL_METHOD == 0 && (uint64_t)number + exact < 2 * exact)
             ? (double)number / (double)RPG_ONE
             : to_double_by_long_division(number);
}

/* ---- Writing ---- */

/* A value as digits / 10^decimals. */
typedef struct decimal {
  uint64_t digits;
  int decimals;
} decimal;

static decimal shorten(decimal value, int decimals) {
  if (decimals == RPG_DECIMALS_AS_NEEDED) {
    for (; value.decimals > 0 && value.digits % 10 == 0; value.decimals--)
      value.digits /= 10;
    return value;
  }
  uint64_t divisor = 1;
  for (; value.decimals > decimals; value.decimals--)
    divisor *= 10;
  value.digits = (value.digits + divisor / 2) / divisor;
  return value;
}

size_t rpg_number_write(rpg_number number, rpg_number_style style, char *text) {
  const decimal exact = {rpg_magnitude(number), style.percent ? RPG_DECIMALS - 2 : RPG_DECIMALS};
  const decimal value = shorten(exact, style.decimals);
  char buffer[RPG_STYLED_NUMBER_SIZE];
  size_t start = sizeof buffer;
  buffer[--start] = '\0';
  if (style.percent)
    buffer[--start] = '%';
  for (int place = value.decimals; place < style.decimals; place++)
    buffer[--start] = '0';
  uint64_t rest = value.digits;
  for (int place = 0; place <= value.decimals || rest != 0; place++) {
    if (place == value.decimals && place > 0)
      buffer[--start] = '.';
    buffer[--start] = (char)('0' + rest % 10);
    rest /= 10;
  }
  if (number < 0 && value.digits != 0)
    buffer[--start] = '-';
  else if (style.plus)
    buffer[--start] = '+';
  memcpy(text, buffer + start, sizeof buffer - start);
  return sizeof buffer - start - 1;
}

size_t rpg_number_format(rpg_number number, char text[RPG_NUMBER_TEXT_SIZE]) {
  const rpg_number_style plain = {.decimals = RPG_DECIMALS_AS_NEEDED};
  return text == NULL ? 0 : rpg_number_write(number, plain, text);
}

/* ---- Reading ---- */

typedef struct scanner {
  const char *cursor, *end;
} scanner;

static bool accept(scanner *input, char wanted) {
  const bool found = input->cursor < input->end && *input->cursor == wanted;
  input->cursor += found;
  return found;
}

/* True for a minus. */
static bool accept_sign(scanner *input) { return !accept(input, '+') && accept(input, '-'); }

static int64_t skip_digits(scanner *input) {
  const char *start = input->cursor;
  while (input->cursor < input->end && *input->cursor >= '0' && *input->cursor <= '9')
    input->cursor++;
  return input->cursor - start;
}

/* The first `count` digits as a whole number: zeros follow the last, and the first one left out
 * rounds. A point among them is skipped. Above RPG_NUMBER_MAX if the true value is. */
static uint64_t read_digits(scanner digits, int64_t count) {
  uint64_t value = 0;
  for (; count >= 0; count--) {
    accept(&digits, '.');
    if (digits.cursor == digits.end && value == 0)
      break;
    const uint64_t digit = digits.cursor < digits.end ? (uint64_t)(*digits.cursor++ - '0') : 0;
    if (count == 0)
      return value + (uint64_t)(digit >= 5);
    if (value > RPG_NUMBER_MAX / 10)
      return UINT64_MAX;
    value = value * 10 + digit;
  }
  return 0;
}

static bool read_exponent(scanner *input, int64_t *exponent) {
  if (!accept(input, 'e') && !accept(input, 'E'))
    return true;
  const bool is_negative = accept_sign(input);
  const char *start = input->cursor;
  const int64_t count = skip_digits(input);
  *exponent = rpg_signed(read_digits((scanner){start, input->cursor}, count), is_negative);
  return count > 0;
}

bool rpg_number_parse(const char *text, size_t length, rpg_number *number) {
  if (text == NULL)
    return false;
  scanner input = {text, text + length};
  const bool is_negative = accept_sign(&input);
  const char *start = input.cursor;
  const int64_t whole_digits = skip_digits(&input);
  const int64_t decimals = accept(&input, '.') ? skip_digits(&input) : 0;
  const scanner digits = {start, input.cursor};
  int64_t exponent = 0;
  if (whole_digits + decimals == 0 || !read_exponent(&input, &exponent) ||
      input.cursor != input.end)
    return false;
  const uint64_t steps = read_digits(digits, whole_digits + exponent + RPG_DECIMALS);
  if (steps > RPG_NUMBER_MAX)
    return false;
  if (number != NULL)
    *number = rpg_signed(steps, is_negative);
  return true;
}
