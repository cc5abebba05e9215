/* Growing text, UTF-8 and suggestions for typos. */
#include "base/text.h"
#include "rpg/internal/script.h"

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void text_grows_and_stays_terminated(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create((uint64_t)16 << 20, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  rpg_text text = {0};
  rpg_text_append(zone, &text, NULL, 0);
  assert_string_equal(text.bytes, "");
  for (size_t i = 1; i <= 300; i++) {
    rpg_text_append(zone, &text, "ab", 1);
    assert_int_equal(strlen(text.bytes), i);
  }
  rpg_text_format(zone, &text, "%5000d|%s", 7, "end");
  assert_int_equal(text.length, 5304);
  assert_string_equal(text.bytes + 5298, " 7|end");
  text.length = 0;
  rpg_text_format(zone, &text, "%d", 42);
  assert_string_equal(text.bytes, "42");
  rpg_text_free(zone, &text);
  assert_null(text.bytes);
  assert_int_equal(rpg_zone_bytes(zone), 0);
  rpg_heap_destroy(heap);
}

static void only_well_formed_utf8_passes(void **state) {
  (void)state;
  static const char *const good[] = {"",         "hp",           "é攻🔥",
                                     "\xC2\x80", "\xED\x9F\xBF", "\xF4\x8F\xBF\xBF"};
  static const char *const bad[] = {
      "\x80",
      "\xC0\x80",
      "\xC1\xBF",
      "\xE0\x9F\xBF",
      "\xED\xA0\x80",
      "\xF0\x8F\xBF\xBF",
      "\xF4\x90\x80\x80",
      "\xF8\x90\x80\x80",
      "\xE6\x94",
      "\xE6z\xBB",
      "\xFF",
  };
  for (size_t i = 0; i < sizeof good / sizeof *good; i++)
    assert_true(rpg_is_utf8(good[i], strlen(good[i])));
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    assert_false(rpg_is_utf8(bad[i], strlen(bad[i])));
  assert_false(rpg_is_utf8("a\0b", 3));
  assert_false(rpg_is_utf8("攻", 2));
}

static void clipping_splits_no_character(void **state) {
  (void)state;
  const size_t lengths[] = {0, 1, 1, 1, 4, 5, 5};
  for (size_t limit = 0; limit < sizeof lengths / sizeof *lengths; limit++)
    assert_int_equal(rpg_utf8_clip("a攻b", limit), lengths[limit]);
}

static bool is_near(const char *word, const char *candidate) {
  rpg_speller speller = rpg_speller_start(word);
  rpg_speller_offer(&speller, candidate);
  return speller.best != NULL;
}

static void typos_are_near_and_other_words_are_not(void **state) {
  (void)state;
  static const char *const typos[][2] = {
      {"atack", "attack"}, {"maxhp", "max_hp"},  {"duraton", "duration"}, {"sorce", "source"},
      {"hp2", "hp"},       {"ph", "hp"},         {"tgas", "tags"},        {"ATTACK", "attack"},
      {"MaxHP", "max_hp"}, {"攻去力", "攻击力"},
  };
  static const char *const others[][2] = {
      {"attack", "armor"}, {"speed", "spell"},   {"x", "y"},
      {"hp", "or"},        {"mana", "max"},      {"", "x"},
      {"hp", "hp"},        {"防御力", "攻击力"}, {"on_took_damage", "on_dealt_damage"},
      {"hp", NULL},
  };
  for (size_t i = 0; i < sizeof typos / sizeof *typos; i++)
    assert_true(is_near(typos[i][0], typos[i][1]) && is_near(typos[i][1], typos[i][0]));
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    assert_false(is_near(others[i][0], others[i][1]) || is_near(others[i][1], others[i][0]));
}

static void the_first_of_the_nearest_stays(void **state) {
  (void)state;
  static const char *const names[] = {"cold_resist", "fire_rest", "fire_res", "fire_red", "fire"};
  rpg_speller speller = rpg_speller_start("fire_rez");
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    rpg_speller_offer(&speller, names[i]);
  assert_ptr_equal(speller.best, names[2]);
  assert_int_equal(speller.distance, 1);
}

static void words_longer_than_a_name_are_near_nothing(void **state) {
  (void)state;
  char word[RPG_MAX_NAME_LENGTH + 2] = {0};
  memset(word, 'a', RPG_MAX_NAME_LENGTH);
  assert_true(is_near(word, word + 1));
  word[RPG_MAX_NAME_LENGTH] = 'a';
  assert_false(is_near(word, word + 1));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(text_grows_and_stays_terminated),
      cmocka_unit_test(only_well_formed_utf8_passes),
      cmocka_unit_test(clipping_splits_no_character),
      cmocka_unit_test(typos_are_near_and_other_words_are_not),
      cmocka_unit_test(the_first_of_the_nearest_stays),
      cmocka_unit_test(words_longer_than_a_name_are_near_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
