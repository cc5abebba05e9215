/* Text templates: holes, formats and error messages. */
#include "formula_bench.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void check_named(const char *text, const char *name, const char *expected) {
  formula_bench bench = bench_open();
  const rpg_template *compiled = rpg_template_compile(&bench.region, text, &bench.scope);
  assert_string_equal(bench.scope.message, "");
  rpg_text out = {0};
  rpg_template_render(compiled, &bench.reader, name, bench.region.zone, &out);
  assert_string_equal(out.bytes, expected);
  rpg_text_free(bench.region.zone, &out);
  assert_true(bench_close(&bench));
}

static void check(const char *text, const char *expected) { check_named(text, "Grey", expected); }

static void refuse(const char *text, const char *expected) {
  formula_bench bench = bench_open();
  assert_null(rpg_template_compile(&bench.region, text, &bench.scope));
  if (strstr(bench.scope.message, expected) == NULL)
    fail_msg("<%s> lacks <%s>", bench.scope.message, expected);
  assert_true(bench_close(&bench));
}

static void holes_are_filled(void **state) {
  (void)state;
  check("", "");
  check("it's 100%: plain", "it's 100%: plain");
  check("HP {hp}/{max_hp}", "HP 30/120");
  check("{ haste * 100 }% faster", "12.5% faster");
  check("{alive} {hp > 99} {ev.five}", "true false 5");
  check("{name} and { name }: {攻击力}", "Grey and Grey: 25");
  check_named("<{name}>", NULL, "<>");
  check("{{hp}} {{{hp}}} }}{{", "{hp} {30} }{");
  check("{has(\"it's {a}: \\\\\")}", "false");
}

static void formats_round_halves_away_from_zero(void **state) {
  (void)state;
  check("{hp:.1f} {haste:.2f} {-haste:.2} {haste:f} {9.96:.1f}", "30.0 0.13 -0.13 0.125000 10.0");
  check("{2.5:d} {-2.5:.0f} {-0.4:d} {-0.04:.1f}", "3 -3 0 0.0");
  check("{hp:+} {-hp:+} {0:+d} {haste:+.1f}", "+30 -30 +0 +0.1");
  check("{haste:%} {haste:.0%} {haste:+.2%} {hp: % }", "12.5% 13% +12.50% 3000%");
  check("{-9e12:.6%} {0.000001:.5%}", "-900000000000000.000000% 0.00010%");
}

static void a_template_owns_its_text_and_lists_its_formulas(void **state) {
  (void)state;
  formula_bench bench = bench_open();
  char text[] = "{name}: {hp:d}/{ max_hp }";
  const rpg_template *compiled = rpg_template_compile(&bench.region, text, &bench.scope);
  memset(text, 0, sizeof text);
  assert_int_equal(compiled->formula_count, 2);
  assert_string_equal(compiled->formulas[0]->text, "hp");
  assert_string_equal(compiled->formulas[1]->text, "max_hp");
  rpg_text out = {0};
  rpg_template_render(compiled, &bench.reader, "A", bench.region.zone, &out);
  rpg_template_render(compiled, &bench.reader, "B", bench.region.zone, &out);
  assert_string_equal(out.bytes, "A: 30/120B: 30/120");
  rpg_text_free(bench.region.zone, &out);
  assert_true(bench_close(&bench));
}

static void mistakes_point_into_the_text(void **state) {
  (void)state;
  refuse("HP {hq}", "unknown name 'hq', at column 5 of the text \"HP {hq}\"");
  refuse("{hp", "not closed");
  refuse("{", "not closed");
  refuse("{hp} }", "closes nothing");
  refuse("{}", "expected a value");
  refuse("{has('burning)}", "no closing quote");
  refuse("{alive:d}", "is a boolean");
  refuse("{hp:x}", "unknown format 'x'");
  refuse("{hp:.f}", "unknown format");
  refuse("{hp:.1d}", "unknown format");
  refuse("{hp:.7f}", "at most 6 decimals");
  refuse("\xC0", "not valid UTF-8");
}

static void length_is_limited(void **state) {
  (void)state;
  char text[RPG_MAX_TEMPLATE_LENGTH + 2] = {0};
  memset(text, 'a', RPG_MAX_TEMPLATE_LENGTH);
  check(text, text);
  text[0] = '{';
  text[RPG_MAX_FORMULA_LENGTH + 2] = '}';
  refuse(text, "the formula is too long");
  text[RPG_MAX_TEMPLATE_LENGTH] = 'a';
  refuse(text, "the text is too long");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(holes_are_filled),
      cmocka_unit_test(formats_round_halves_away_from_zero),
      cmocka_unit_test(a_template_owns_its_text_and_lists_its_formulas),
      cmocka_unit_test(mistakes_point_into_the_text),
      cmocka_unit_test(length_is_limited),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
