/* Scripts run alike whatever locale the host has set, and the host keeps it. */
#define _POSIX_C_SOURCE                                                                            \
  200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "embedding.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static void expect_hosts_locale(void) {
  assert_string_equal(localeconv()->decimal_point, ",");
  assert_true(strcoll("a", "B") < 0);
}

/* Few systems have another locale installed, so this compiles one. */
static int set_locale(void **state) {
  (void)state;
#ifdef __GLIBC__
  static char folder[] = "/tmp/rpg-locale-XXXXXX";
  char command[256];
  assert_non_null(mkdtemp(folder));
  snprintf(command, sizeof command, "localedef -i de_DE -f ISO-8859-1 %s/own", folder);
  assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
  assert_int_equal(setenv("LOCPATH", folder, true), 0);
  assert_non_null(setlocale(LC_ALL, "own"));
  assert_int_equal(unsetenv("LOCPATH"), 0);
  snprintf(command, sizeof command, "rm -r %s", folder);
  assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
#else
  (void)setlocale(LC_ALL, "de_DE");
#endif
  return 0;
}

static void scripts_ignore_the_locale_wherever_they_are_entered(void **state) {
  if (strcmp(localeconv()->decimal_point, ",") != 0)
    skip();
  rpg_world *world = rpg_runtime_world(*state);
  run_script(*state, "rpg.var('checks', 0)\n"
                     "local function check()\n"
                     "  assert('B' < 'a' and 1.5 .. '' == '1.5' and ('%.1f'):format(2) == '2.0')\n"
                     "  assert(tonumber('1.5') == 1.5 and not tonumber('1,5'))\n"
                     "  assert(('%q'):format('\\x85') == '\"\\x85\"')\n"
                     "  hero.checks = hero.checks + 1\n"
                     "end\n"
                     "hero.data.share = 0.1\n"
                     "rpg.buff('checked', { on_start = check, rules = { { run = function()\n"
                     "  local _ <close> = setmetatable({}, { __close = check })\n"
                     "  check()\n"
                     "  rpg.wait(9)\n"
                     "end } } })\n"
                     "check()");
  expect_hosts_locale();
  rpg_effect_id buff;
  OK(rpg_apply(world, rpg_find_entity(world, "hero"), NAME("checked"), NULL, &buff));
  expect_hosts_locale();
  OK(rpg_runtime_tick(*state));
  expect_hosts_locale();
  OK(rpg_remove(world, RPG_HANDLE(buff)));
  OK(rpg_runtime_tick(*state));
  rpg_saved saved;
  OK(rpg_save(world, &saved));
  OK(rpg_load(world, saved.text, saved.size, NULL));
  rpg_saved_free(&saved);
  expect_hosts_locale();
  run_script(*state, "assert(hero.checks == 4 and hero.data.share == 0.1, hero.checks)");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      RUNTIME_TEST(scripts_ignore_the_locale_wherever_they_are_entered),
  };
  return cmocka_run_group_tests(tests, set_locale, NULL);
}
