/* Random formulas against their plain meaning, which is worked out as their text is written.
 * They
 * are rich in `not`, `and`, `or` and `pick`, whose code is folded, threaded and merged. */
#include "formula_bench.h"

#include "base/number.h"
#include "core/definitions.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { FORMULAS = 6000, FORMULAS_PER_BENCH = 100, DEEPEST = 4 };

typedef struct term {
  const char *text;
  rpg_number value;
  int reads; /* of inputs, with those left out that cannot matter */
} term;

typedef struct author {
  formula_bench bench;
  uint64_t state;
} author;

#define TEXT(self, ...) rpg_region_format(&(self)->bench.region, __VA_ARGS__)
#define PICK(self, array) ((array)[roll(self, sizeof(array) / sizeof *(array))])

static size_t roll(author *self, size_t sides) {
  self->state = self->state * UINT64_C(6364136223846793005) + 1;
  return (size_t)(self->state >> 33) % sides;
}

static term any_number(author *self, int depth);
static term any_boolean(author *self, int depth);

static term any_pick(author *self, int depth, term (*any_branch)(author *, int)) {
  const term test = any_boolean(self, depth - 1);
  const term yes = any_branch(self, depth - 1);
  const term no = any_branch(self, depth - 1);
  const term taken = test.value != 0 ? yes : no;
  return (term){TEXT(self, "pick(%s, %s, %s)", test.text, yes.text, no.text), taken.value,
                test.reads + taken.reads};
}

static term any_number(author *self, int depth) {
  static const term LEAVES[] = {{"x", RPG_ONE, 1},     {"y", RPG_INT(2), 1}, {"haste", 125000, 1},
                                {"0", 0, 0},           {"1", RPG_ONE, 0},    {"2", RPG_INT(2), 0},
                                {"-y", -RPG_INT(2), 1}};
  if (depth <= 0 || roll(self, 3) == 0)
    return PICK(self, LEAVES);
  if (roll(self, 3) == 0)
    return any_pick(self, depth, any_number);
  const term a = any_number(self, depth - 1);
  const term b = any_number(self, depth - 1);
  const struct {
    const char *before, *between;
    rpg_number value;
  } forms[] = {
      {"(", " +", rpg_add(a.value, b.value)},      {"(", " -", rpg_subtract(a.value, b.value)},
      {"(", " *", rpg_multiply(a.value, b.value)}, {"(", " /", rpg_divide(a.value, b.value)},
      {"min(", ",", rpg_min(a.value, b.value)},    {"max(", ",", rpg_max(a.value, b.value)}};
  const size_t form = roll(self, sizeof forms / sizeof *forms);
  return (term){TEXT(self, "%s%s%s %s)", forms[form].before, a.text, forms[form].between, b.text),
                forms[form].value, a.reads + b.reads};
}

static term any_comparison(author *self, int depth) {
  static const char *const SIGNS[] = {"<", "<=", ">", ">=", "==", "~="};
  const term a = any_number(self, depth - 1);
  const term b = any_number(self, depth - 1);
  const bool holds[] = {(a.value < b.value), a.value <= b.value, (a.value > b.value),
                        a.value >= b.value,  a.value == b.value, a.value != b.value};
  const size_t sign = roll(self, sizeof SIGNS / sizeof *SIGNS);
  return (term){TEXT(self, "(%s %s %s)", a.text, SIGNS[sign], b.text), holds[sign] ? RPG_ONE : 0,
                a.reads + b.reads};
}

static term any_boolean(author *self, int depth) {
  static const term LEAVES[] = {{"alive", RPG_ONE, 1},   {"stunned", 0, 1}, {"ev.zero", 0, 1},
                                {"ev.five", RPG_ONE, 1}, {"false", 0, 0},   {"true", RPG_ONE, 0}};
  const size_t choice = depth <= 0 ? 0 : roll(self, 12);
  if (choice < 3) {
    return choice == 0   ? PICK(self, LEAVES)
           : choice == 1 ? any_comparison(self, depth)
                         : any_pick(self, depth, any_boolean);
  }
  const term a = any_boolean(self, depth - 1);
  if (choice < 6)
    return (term){TEXT(self, "not %s", a.text), RPG_ONE - a.value, a.reads};
  const term b = any_boolean(self, depth - 1);
  if (choice == 6) { /* the first `not` makes it a comparison of booleans */
    return (term){TEXT(self, "(not %s ~= %s)", a.text, b.text), a.value == b.value ? RPG_ONE : 0,
                  a.reads + b.reads};
  }
  const bool is_and = roll(self, 2) == 0;
  const bool goes_on = is_and == (a.value != 0);
  return (term){TEXT(self, "(%s %s %s)", a.text, is_and ? "and" : "or", b.text),
                goes_on ? b.value : a.value, a.reads + (goes_on ? b.reads : 0)};
}

static void check_one(author *self, rpg_type type) {
  formula_bench *bench = &self->bench;
  const int depth = 1 + (int)roll(self, DEEPEST);
  const term meant = (type == RPG_TYPE_BOOLEAN ? any_boolean : any_number)(self, depth);
  const rpg_formula *formula = rpg_formula_compile(&bench->region, meant.text, type, &bench->scope);
  if (formula == NULL) {
    fail_msg("%s", bench->scope.message);
    return;
  }
  bench->reads = 0;
  const rpg_number value = rpg_formula_run(formula, &bench->reader);
  if (value != meant.value || bench->reads > meant.reads) {
    fail_msg("%s gave %f after %d reads, not %f after %d", meant.text, rpg_number_to_double(value),
             bench->reads, rpg_number_to_double(meant.value), meant.reads);
  }
}

static void compiled_code_means_what_its_text_says(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < FORMULAS / FORMULAS_PER_BENCH; seed++) {
    author self = {bench_open(), seed};
    for (int i = 0; i < FORMULAS_PER_BENCH; i++)
      check_one(&self, i % 4 == 0 ? RPG_TYPE_NUMBER : RPG_TYPE_BOOLEAN);
    assert_true(bench_close(&self.bench));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(compiled_code_means_what_its_text_says)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
