/* Fixed-point arithmetic, against exact results. */
#include "base/wide.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define MAX RPG_NUMBER_MAX
#define MIN RPG_NUMBER_MIN

enum { TRIALS = 50000 };

static rpg_number number(const char *text) {
  rpg_number result = 0;
  if (!rpg_number_parse(text, strlen(text), &result))
    fail_msg("'%s' was refused", text);
  return result;
}

static rpg_number from_double(double value) {
  rpg_number result = 0;
  assert_true(rpg_number_from_double(value, &result));
  return result;
}

static uint64_t random_bits(uint64_t *seed) {
  *seed ^= *seed << 13;
  *seed ^= *seed >> 7;
  *seed ^= *seed << 17;
  return *seed;
}

/* Of any sign, and any length in bits. */
static rpg_number random_number(uint64_t *seed) {
  const uint64_t shape = random_bits(seed);
  return rpg_signed(random_bits(seed) >> (shape % 64), shape >> 63 != 0);
}

/* The same as rpg_scale(), one bit at a time. */
static rpg_number slow_scale(rpg_number a, rpg_number b, rpg_number c) {
  rpg_wide product = {0, 0};
  for (int bit = 63; bit >= 0; bit--) {
    const uint64_t addend = (rpg_magnitude(b) >> bit & 1) * rpg_magnitude(a);
    product = rpg_wide_add(rpg_wide_add(product, product), rpg_widen(addend));
  }
  const uint64_t divisor = rpg_magnitude(c);
  uint64_t quotient = 0;
  uint64_t remainder = 0;
  for (int bit = 127; bit >= 0 && divisor != 0; bit--) {
    remainder = remainder * 2 + (rpg_wide_shift_right(product, bit).low & 1);
    quotient = (quotient > MAX ? MAX : quotient) * 2 + remainder / divisor;
    remainder %= divisor;
  }
  quotient += divisor != 0 && remainder * 2 >= divisor;
  return rpg_signed(quotient, ((a < 0) + (b < 0) + (c < 0)) % 2 != 0);
}

typedef struct example {
  const char *left, *right, *result;
} example;

static void check(rpg_number (*operation)(rpg_number, rpg_number), const example *examples) {
  for (; examples->left != NULL; examples++) {
    char text[RPG_NUMBER_TEXT_SIZE];
    rpg_number_format(operation(number(examples->left), number(examples->right)), text);
    if (strcmp(text, examples->result) != 0)
      fail_msg("%s, %s gave %s, not %s", examples->left, examples->right, text, examples->result);
  }
}

static void sums_saturate_only_at_the_end(void **state) {
  (void)state;
  assert_int_equal(rpg_add(MAX, MAX), MAX);
  assert_int_equal(rpg_subtract(MIN, 1), MIN);
  assert_int_equal(rpg_add(MAX, MIN), 0);
  const rpg_number terms[] = {MAX, MAX, MAX, MIN, MIN, MIN, -5, MIN, MIN, MIN};
  const rpg_number totals[] = {MAX, MAX, MAX, MAX, MAX, 0, -5, MIN, MIN, MIN};
  rpg_wide sum = {0, 0};
  for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
    rpg_sum_add(&sum, terms[i]);
    assert_int_equal(rpg_sum_total(sum), totals[i]);
  }
}

static void products_and_quotients_round_halves_away_from_zero(void **state) {
  (void)state;
  static const example products[] = {
      {"100", "1.05", "105"},
      {"0.000001", "0.5", "0.000001"},
      {"-0.000001", "0.5", "-0.000001"},
      {"0.000001", "0.499999", "0"},
      {"8000000000000.000001", "-0.5", "-4000000000000.000001"},
      {"3000000", "3000000", "9000000000000"},
      {"9e12", "-9e12", "-9000000000000"},
      {0},
  };
  static const example quotients[] = {
      {"2", "3", "0.666667"},
      {"1", "-3", "-0.333333"},
      {"0.000001", "-2", "-0.000001"},
      {"5", "0", "0"},
      {"9e12", "7", "1285714285714.285714"},
      {"9e12", "0.000001", "9000000000000"},
      {0},
  };
  check(rpg_multiply, products);
  check(rpg_divide, quotients);
}

static void scaling_agrees_with_long_division(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int trial = 0; trial < TRIALS; trial++) {
    const rpg_number a = random_number(&seed);
    const rpg_number b = random_number(&seed);
    const rpg_number c = random_number(&seed);
    assert_int_equal(rpg_scale(a, b, c), slow_scale(a, b, c));
    assert_int_equal(rpg_multiply(a, b), slow_scale(a, b, RPG_ONE));
    assert_int_equal(rpg_divide(a, b), slow_scale(a, RPG_ONE, b));
  }
}

static void floor_division_and_modulo_are_as_in_lua(void **state) {
  (void)state;
  static const example quotients[] = {
      {"7", "2", "3"},
      {"-7", "2", "-4"},
      {"7", "-2", "-4"},
      {"-7", "-2", "3"},
      {"-6", "2", "-3"},
      {"0.3", "0.1", "3"},
      {"7", "0", "0"},
      {"-9e12", "0.5", "-9000000000000"},
      {0},
  };
  static const example remainders[] = {
      {"7", "3", "1"},  {"-7", "3", "2"},    {"7", "-3", "-2"}, {"-7", "-3", "-1"},
      {"6", "-3", "0"}, {"5.5", "2", "1.5"}, {"7", "0", "0"},   {0},
  };
  check(rpg_floor_divide, quotients);
  check(rpg_modulo, remainders);
}

static void rounding_to_whole_numbers(void **state) {
  (void)state;
  static const char *const rows[][4] = {
      {"2.5", "2", "3", "3"},           {"-2.5", "-3", "-2", "-3"},
      {"2.499999", "2", "3", "2"},      {"-0.000001", "-1", "0", "0"},
      {"9e12", "9e12", "9e12", "9e12"}, {"-9e12", "-9e12", "-9e12", "-9e12"},
  };
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    assert_int_equal(rpg_floor(number(rows[i][0])), number(rows[i][1]));
    assert_int_equal(rpg_ceil(number(rows[i][0])), number(rows[i][2]));
    assert_int_equal(rpg_round(number(rows[i][0])), number(rows[i][3]));
  }
}

/* The inexact results were worked out in decimal arithmetic of 60 digits. */
static void powers_are_right_to_the_last_step(void **state) {
  (void)state;
  static const example powers[] = {
      {"0", "0", "1"},
      {"0", "-1", "0"},
      {"10", "12", "1000000000000"},
      {"0.1", "-12", "1000000000000"},
      {"-3", "27", "-7625597484987"},
      {"-3", "2", "9"},
      {"-2", "-2", "0.25"},
      {"0.5", "7", "0.007813"},
      {"-1.5", "7", "-17.085938"},
      {"2000000", "-1", "0.000001"},
      {"0.25", "3.5", "0.007813"},
      {"1e12", "0.25", "1000"},
      {"2", "0.5", "1.414214"},
      {"-8", "0.25", "0"},
      {"2", "0.3", "1.231144"},
      {"7", "1.5", "18.520259"},
      {"1.05", "10", "1.628895"},
      {"1.15", "99", "1021142.131044"},
      {"0.3", "-7.25", "6178.327182"},
      {"0.999999", "1000000", "0.367879"},
      {"1.000001", "29000000", "3931277293248.015325"},
      {"10", "12.9", "7943282347242.815021"},
      {"9e12", "0.999999", "8999731549792.479894"},
      {"0.000001", "-2.1", "3981071705534.972508"},
      {"1", "9e12", "1"},
      {"-1", "8999999999999", "-1"},
      {"9e12", "9e12", "9000000000000"},
      {"-10", "13", "-9000000000000"},
      {"9e12", "-9e12", "0"},
      {0},
  };
  check(rpg_power, powers);
  uint64_t seed = 2;
  for (int trial = 0; trial < TRIALS; trial++) {
    const rpg_number base = random_number(&seed);
    assert_int_equal(rpg_power(base, RPG_ONE), base);
    assert_int_equal(rpg_power(base, -RPG_ONE), rpg_divide(RPG_ONE, base));
  }
}

static void roots_and_lengths_are_the_nearest(void **state) {
  (void)state;
  assert_int_equal(rpg_sqrt(RPG_INT(-4)), 0);
  assert_int_equal(rpg_sqrt(1), 1000);
  assert_int_equal(rpg_sqrt(MAX), RPG_INT(3000000));
  assert_int_equal(rpg_length(0, 0, 0), 0);
  assert_int_equal(rpg_length(1, 1, 0), 1);
  assert_int_equal(rpg_length(1, 1, 1), 2);
  assert_int_equal(rpg_length(RPG_INT(3), RPG_INT(-4), RPG_INT(12)), RPG_INT(13));
  assert_int_equal(rpg_length(MAX, MIN, MAX), MAX);
  uint64_t seed = 3;
  for (int trial = 0; trial < TRIALS; trial++) {
    const rpg_number x = random_number(&seed) / 2;
    const rpg_number y = random_number(&seed) / 2;
    const rpg_number length = rpg_length(x, y, 1);
    const rpg_wide squared = rpg_squared_length(x, y, 1);
    assert_false(rpg_wide_less(rpg_squared_reach(length), squared));
    assert_true(rpg_wide_less(rpg_squared_reach(length - 1), squared));
    assert_int_equal(rpg_length(0, 2 * x, 0), rpg_magnitude(2 * x));
  }
}

static void doubles_give_the_decimal_that_was_typed(void **state) {
  (void)state;
  static const char *const typed[] = {
      "0.1",   "0.07",      "-0.0",       "1000000000000.5",  "1000000000000.1", "123456789012.34",
      "9e12",  "0.0000005", "-0.0000005", "0.00000049999999", "1.0000005",       "1e-320",
      "-9e12",
  };
  for (size_t i = 0; i < sizeof typed / sizeof *typed; i++)
    assert_int_equal(from_double(strtod(typed[i], NULL)), number(typed[i]));
  assert_int_equal(from_double(0.1 + 0.2), 300000);
  uint64_t seed = 4;
  for (int trial = 0; trial < TRIALS; trial++) {
    /* Up to fifteen digits, which a double always keeps. */
    char text[40];
    const long long digits = random_number(&seed) % 1000000000000000;
    snprintf(text, sizeof text, "%llde-%d", digits, 3 + trial % 12);
    assert_int_equal(from_double(strtod(text, NULL)), number(text));
  }
}

static void doubles_out_of_range_are_refused(void **state) {
  (void)state;
  const double refused[] = {(double)NAN, HUGE_VAL, -HUGE_VAL, 9000000000000.002, -1.7e13, 1e300};
  for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
    rpg_number untouched = 7;
    assert_false(rpg_number_from_double(refused[i], &untouched));
    assert_int_equal(untouched, 7);
  }
  assert_true(rpg_number_from_double(1, NULL));
}

static void numbers_survive_text_and_give_the_nearest_double(void **state) {
  (void)state;
  uint64_t seed = 5;
  for (int trial = 0; trial < TRIALS; trial++) {
    const rpg_number value = random_number(&seed);
    char text[RPG_NUMBER_TEXT_SIZE];
    const size_t length = rpg_number_format(value, text);
    assert_int_equal(length, strlen(text));
    assert_int_equal(number(text), value);
    assert_true(rpg_number_to_double(value) == strtod(text, NULL));
  }
}

static void parsing_takes_decimals_and_nothing_else(void **state) {
  (void)state;
  assert_int_equal(number("+.5"), 500000);
  assert_int_equal(number("5."), RPG_INT(5));
  assert_int_equal(number("-1.5E+2"), RPG_INT(-150));
  assert_int_equal(number("-5e-7"), -1);
  assert_int_equal(number("0.00000049999999999999999999999"), 0);
  assert_int_equal(number("0000000000000000000000012"), RPG_INT(12));
  assert_int_equal(number("0e99999999999999999999999"), 0);
  assert_int_equal(number("1e-99999999999999999999999"), 0);
  assert_int_equal(number("9000000000000.0000004"), MAX);
  static const char *const refused[] = {
      "",
      "-",
      ".",
      "e5",
      "1e",
      "1e+",
      " 1",
      "1 ",
      "1,5",
      "1.2.3",
      "+-1",
      "0x10",
      "nan",
      "1e13",
      "9000000000000.0000005",
      "1e99999999999999999999999",
  };
  for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
    assert_false(rpg_number_parse(refused[i], strlen(refused[i]), NULL));
  assert_true(rpg_number_parse("12x", 2, NULL));
  assert_false(rpg_number_parse(NULL, 0, NULL));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sums_saturate_only_at_the_end),
      cmocka_unit_test(products_and_quotients_round_halves_away_from_zero),
      cmocka_unit_test(scaling_agrees_with_long_division),
      cmocka_unit_test(floor_division_and_modulo_are_as_in_lua),
      cmocka_unit_test(rounding_to_whole_numbers),
      cmocka_unit_test(powers_are_right_to_the_last_step),
      cmocka_unit_test(roots_and_lengths_are_the_nearest),
      cmocka_unit_test(doubles_give_the_decimal_that_was_typed),
      cmocka_unit_test(doubles_out_of_range_are_refused),
      cmocka_unit_test(numbers_survive_text_and_give_the_nearest_double),
      cmocka_unit_test(parsing_takes_decimals_and_nothing_else),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
