/* The formula language: operators, functions, types and error messages. */
#include "formula_bench.h"

#include "base/number.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Checks the value, written as a number or as true or false, and the number of inputs read. */
static void check_reads(const char *text, rpg_type type, const char *expected, int reads) {
  formula_bench bench = bench_open();
  const rpg_formula *formula = rpg_formula_compile(&bench.region, text, type, &bench.scope);
  if (formula == NULL) {
    fail_msg("%s", bench.scope.message);
    return;
  }
  const rpg_number value = rpg_formula_run(formula, &bench.reader);
  char digits[RPG_NUMBER_TEXT_SIZE];
  rpg_number_format(value, digits);
  const char *actual = digits;
  if (formula->type == RPG_TYPE_BOOLEAN && (value == 0 || value == RPG_ONE))
    actual = value == 0 ? "false" : "true";
  if (strcmp(actual, expected) != 0 || (reads >= 0 && bench.reads != reads))
    fail_msg("%s gave %s after %d reads, not %s", text, actual, bench.reads, expected);
  assert_string_equal(formula->text, text);
  assert_true(bench_close(&bench));
}

static void check(const char *text, const char *expected) {
  check_reads(text, RPG_TYPE_ANY, expected, -1);
}

static void refuse_as(const char *text, rpg_type type, const char *expected) {
  formula_bench bench = bench_open();
  assert_null(rpg_formula_compile(&bench.region, text, type, &bench.scope));
  const char *message = bench.scope.message;
  if (strstr(message, expected) == NULL)
    fail_msg("<%s> lacks <%s>", message, expected);
  assert_true(rpg_is_utf8(message, strlen(message)));
  assert_null(bench.region.blocks);
  assert_true(bench_close(&bench));
}

static void refuse(const char *text, const char *expected) {
  refuse_as(text, RPG_TYPE_ANY, expected);
}

typedef struct long_text {
  char bytes[2 * RPG_MAX_FORMULA_LENGTH];
} long_text;

/* The middle, between `count` of each of the others. */
static const char *nest(long_text *text, int count, const char *before, const char *middle,
                        const char *after) {
  size_t length = 0;
  for (int i = 0; i <= 2 * count; i++) {
    const char *part = i < count ? before : i == count ? middle : after;
    length += (size_t)snprintf(text->bytes + length, sizeof text->bytes - length, "%s", part);
  }
  return text->bytes;
}

static void operators_have_the_precedence_of_lua(void **state) {
  (void)state;
  check("1 + 2 * 3", "7");
  check("(1 + 2) * 3", "9");
  check("hp - y - x", "27");
  check("hp - (y - x)", "29");
  check("max_hp / hp / y", "2");
  check("-y ^ 2", "-4");
  check("y ^ 3 ^ y", "512");
  check("y ^ -x * 3", "1.5");
  check("-hp // 7 + -hp % 7 / 10", "-4.5");
  check("x - -y", "3");
  check("hp / 0 + hp // 0 + hp % 0", "0");
  check("hp < 3 * max_hp / 10", "true");
  check("alive or alive and stunned", "true");
  check("not alive or alive", "true");
  check("x < y == alive", "true");
}

static void comparisons_tell_equal_from_unequal(void **state) {
  (void)state;
  check("hp <= 30 and hp >= 30 and hp == 30 and hp ~= 31 and hp > 29 and hp < 31", "true");
  check("hp < 30 or hp > 30 or hp ~= 30 or hp == 31 or hp <= 29 or hp >= 31", "false");
  check("alive ~= stunned and stunned == false", "true");
  check("0.1 + 0.2 == 0.3", "true");
}

static void literals_names_and_comments(void **state) {
  (void)state;
  check(".5 + 2. + 1e2 + 25E-2", "102.75");
  check("0xfE+0X1", "255");
  check("攻击力*2", "50");
  check("source . attack", "10");
  check("ev.tags.not", "true");
  check("min(min, 9) + min", "14");
  check("\thp -- life\r\n + --[[ one ]] 1 -- more", "31");
}

static void functions_compute(void **state) {
  (void)state;
  check("min(hp)", "30");
  check("min(hp, 50, y * 3, max_hp)", "6");
  check("max(1, hp, -max_hp)", "30");
  check("abs(-hp) + abs(x)", "31");
  check("floor(-haste)", "-1");
  check("ceil(haste)", "1");
  check("round(haste * 4) + round(haste)", "1");
  check("sqrt(hp - 5) + sqrt(-x)", "5");
  check("clamp(hp, 0, y * 5) + clamp(-hp, x, 5) + clamp(y, 0, 5)", "13");
  check("1 + pick(alive, hp, 2) * pick(stunned, 100, y + x)", "91");
  check("pick(stunned, alive, pick(alive, false, true))", "false");
  check("distance(4, 6)", "13");
  check("100 - distance(x + 3, y * 3, z)", "95");
  check("has('burning') and not has(\"it's {a}: \\\\\")", "true");
  check("has('it\\'s {a}: \\\\')", "false");
  check("stacks_of('burning') + flat(\"armor\") * inc('armor')", "23");
}

static void what_cannot_matter_is_not_read(void **state) {
  (void)state;
  check_reads("stunned and hp > 0 and x > 0", RPG_TYPE_ANY, "false", 1);
  check_reads("alive or hp > 0", RPG_TYPE_ANY, "true", 1);
  check_reads("alive and hp > 99", RPG_TYPE_ANY, "false", 2);
  check_reads("pick(alive, x, y + z)", RPG_TYPE_ANY, "1", 2);
  check_reads("pick(stunned, y + z, x)", RPG_TYPE_ANY, "1", 2);
}

static void untyped_inputs_are_what_their_place_needs(void **state) {
  (void)state;
  check("ev.five", "5");
  check_reads("ev.five", RPG_TYPE_BOOLEAN, "true", 1);
  check_reads("pick(alive, ev.five, ev.zero)", RPG_TYPE_BOOLEAN, "true", 2);
  check("ev.five + 1", "6");
  check("ev.zero or ev.five", "true");
  check("not ev.five", "false");
  check("ev.five == true and alive == ev.five and ev.five == 5", "true");
  check("pick(ev.five, ev.five, false)", "true");
  refuse("not abs(ev.five)", "needs a boolean");
  refuse("not -ev.five", "needs a boolean");
}

static void constants_fold_and_inputs_are_listed_once(void **state) {
  (void)state;
  formula_bench bench = bench_open();
  const rpg_formula *formula = rpg_formula_compile(
      &bench.region, "pick(1 < 2 and not false, max(2, 3) ^ 2, 0)", RPG_TYPE_NUMBER, &bench.scope);
  assert_true(formula->is_constant);
  assert_int_equal(formula->constant, RPG_INT(9));
  assert_int_equal(formula->input_count, 0);

  formula = rpg_formula_compile(&bench.region, "hp * (1 + 2 / 4)", RPG_TYPE_ANY, &bench.scope);
  assert_false(formula->is_constant);
  assert_int_equal(formula->code_length, 2);

  formula = rpg_formula_compile(&bench.region, "false and hp + max_hp + hp > haste", RPG_TYPE_ANY,
                                &bench.scope);
  const rpg_input inputs[] = {{0, 0}, {1, 0}, {0, 1}};
  assert_int_equal(formula->input_count, 3);
  assert_memory_equal(formula->inputs, inputs, sizeof inputs);
  assert_true(bench_close(&bench));
}

static void numbers_and_booleans_do_not_mix(void **state) {
  (void)state;
  refuse_as("hp", RPG_TYPE_BOOLEAN, "a boolean is needed, but 'hp' is a number");
  refuse_as("hp > 1", RPG_TYPE_NUMBER, "a number is needed, but 'hp > 1' is a boolean");
  refuse("stunned + 1", "'+' needs a number, but 'stunned' is a boolean");
  refuse("1 * (hp > 2)", "'(hp > 2)' is a boolean");
  refuse("-alive", "'-' needs a number");
  refuse("not hp < 3", "'not' needs a boolean, but 'hp' is a number");
  refuse("hp and alive", "'and' needs a boolean");
  refuse("alive and 1 or 2", "pick(condition, a, b)");
  refuse("1 < hp < 3", "'1 < hp' is a boolean");
  refuse("alive == 1", "'==' needs a boolean");
  refuse("hp ~= true", "'~=' needs a number");
  refuse("max(1, alive)", "'max' needs a number");
  refuse("pick(hp, 1, 2)", "'pick' needs a boolean");
  refuse("pick(alive, 1, false)", "'pick' needs a number");
}

static void mistakes_are_explained(void **state) {
  (void)state;
  refuse("攻击力 + atack", "unknown name 'atack', at column 7 of the formula \"攻击力 + atack\"");
  refuse("has('frozen')", "unknown name 'frozen'");
  refuse("", "expected a value but the formula ends");
  refuse("hp + and", "expected a value but found 'and', at column 6");
  refuse("(hp", "expected ')'");
  refuse("hp)", "expected an operator but found ')'");
  refuse("hp 2", "expected an operator but found '2'");
  refuse("source.", "expected a name");
  refuse("hp != 1", "write '~='");
  refuse("alive && alive", "write 'and'");
  refuse("alive || alive", "write 'or'");
  refuse("!alive", "write 'not'");
  refuse("hp = 1", "write '=='");
  refuse("3hp", "'3hp' is malformed");
  refuse("0x", "malformed");
  refuse("1e13", "out of range");
  refuse("0xFFFFFFFFFFFFFFFFFF", "out of range");
  refuse("'text'", "expected a number or a boolean");
  refuse("has('burning", "no closing quote");
  refuse("has('\\n')", "escaped");
  refuse("1 --[[", "no closing");
  refuse("hp\xFF", "not valid UTF-8");
  refuse(NULL, "missing");
}

static void calls_are_checked(void **state) {
  (void)state;
  refuse("flor(hp)", "unknown function 'flor' (did you mean 'floor'?)");
  refuse("math.max(1, 2)", "unknown function 'math.max' (did you mean 'max'?)");
  refuse("random()", "unknown function 'random', at column 1");
  refuse("min()", "'min' takes 1 or more arguments");
  refuse("abs(1, 2)", "'abs' takes 1 argument");
  refuse("clamp(1, 2)", "'clamp' takes 3 arguments");
  refuse("pick(alive, 1)", "'pick' takes 3 arguments");
  refuse("distance(1)", "2 or 3 arguments");
  refuse("distance(1, 2, 3, 4)", "2 or 3 arguments");
  refuse("has(burning)", "in quotes");
  refuse("has('burning', 'x')", "'has' takes 1 argument");
  refuse("max(1,)", "expected a value");
  refuse("clamp(1 2, 3)", "expected ','");
}

static void length_and_depth_are_limited(void **state) {
  (void)state;
  const int depth = RPG_MAX_FORMULA_DEPTH;
  long_text text;
  check(nest(&text, depth, "(", "hp", ")"), "30");
  refuse(nest(&text, depth + 1, "(", "hp", ")"), "nested too deeply");
  refuse(nest(&text, 1000, "not ", "alive", ""), "nested too deeply");
  refuse(nest(&text, 1000, "x^", "x", ""), "nested too deeply");
  /* The most that can wait on the stack. */
  check(nest(&text, depth, "distance(x,y,", "z", ")"), "12");
  check(nest(&text, RPG_MAX_FORMULA_LENGTH / 2 - 1, "x+", "hp", ""), "2077");
  refuse(nest(&text, RPG_MAX_FORMULA_LENGTH / 2, "x+", "x", ""), "too long");
}

static void long_messages_keep_the_place_and_whole_characters(void **state) {
  (void)state;
  long_text text;
  refuse(nest(&text, 100, "攻击力+", "oops", "+攻击力"), "column 401 of the formula \"...");
  refuse(text.bytes, "攻击力+oops+攻击力");
  refuse(nest(&text, 1000, "攻", "", ""), "at column 1 of");
  refuse(nest(&text, 1000, "攻", "(1)", ""), "unknown function");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(operators_have_the_precedence_of_lua),
      cmocka_unit_test(comparisons_tell_equal_from_unequal),
      cmocka_unit_test(literals_names_and_comments),
      cmocka_unit_test(functions_compute),
      cmocka_unit_test(what_cannot_matter_is_not_read),
      cmocka_unit_test(untyped_inputs_are_what_their_place_needs),
      cmocka_unit_test(constants_fold_and_inputs_are_listed_once),
      cmocka_unit_test(numbers_and_booleans_do_not_mix),
      cmocka_unit_test(mistakes_are_explained),
      cmocka_unit_test(calls_are_checked),
      cmocka_unit_test(length_and_depth_are_limited),
      cmocka_unit_test(long_messages_keep_the_place_and_whole_characters),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
