/* Numbers to and from doubles and text. */
#include "base/wide.h"

#include <float.h>
#include <string.h>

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

double rpg_number_to_double(rpg_number number) {
  const uint64_t magnitude = rpg_magnitude(number);
  /* Exact operands, and a division that rounds only once. */
  if (magnitude == 0 || (FLT_EVAL_METHOD == 0 && magnitude >> DBL_MANT_DIG == 0))
    return (double)number / (double)RPG_ONE;
  /* A quotient of over 60 bits, made odd if it is inexact, rounds as the true one does. */
  const int shift = rpg_leading_zeros(magnitude);
  const rpg_wide dividend = rpg_wide_shift_left(rpg_widen(magnitude << shift), 18);
  const uint64_t quotient = rpg_wide_quotient(dividend, RPG_ONE);
  const double rounded = (double)(quotient | (uint64_t)(quotient * RPG_ONE != dividend.low));
  return (number < 0 ? -rounded : rounded) / 0x1p18 / (double)((uint64_t)1 << shift);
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
