/* What-ifs on a character with 200 modifiers: in instructions, against making the change and
 * taking it back, and in a small and a large world. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: popen() */

#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 2000, RANKINGS = 5, SCRIPT_SIZE = 256 };

/* Ten items with five affixes each, and 140 of 340 passives. */
static const char CHARACTER[] =
    "local loot = require 'rpg.loot'\n"
    "combat, builds = require 'rpg.combat', require 'rpg.builds'\n"
    "for i = 1, 50 do rpg.stat('s' .. i, { base = i > 40 and 's' .. i - 40 .. ' * 2' or 10 }) end\n"
    "rpg.resource('hp', { max = 's41', life = true })\n"
    "local function modifiers(i)\n"
    "  local stat = i % 10 == 0 and 'damage' or 's' .. i * 7 % 50 + 1\n"
    "  return { { stat, [({ 'add', 'inc', 'add', 'more' })[i % 4 + 1]] = 0.1 } }\n"
    "end\n"
    "for i = 1, 340 do rpg.trait('t' .. i, { modifiers = modifiers(i) }) end\n"
    "for i = 1, 70 do\n"
    "  rpg.affix('a' .. i, { params = { p = { 1, 9 } },\n"
    "    modifiers = { { 's' .. i * 3 % 50 + 1, add = 'p' } } })\n"
    "end\n"
    "for i = 1, 10 do rpg.item('b' .. i, { slot = 'slot' .. i, modifiers = modifiers(i) }) end\n"
    "loot.set('set', { pieces = { 'b8', 'b9' }, bonuses = { [2] = { modifiers = modifiers(1) } } "
    "})\n"
    "function item(base, first, count)\n"
    "  local affixes = {}\n"
    "  for i = 1, count or 5 do affixes[i] = 'a' .. first + i end\n"
    "  local made = rpg.make('b' .. base, { affixes = affixes })\n"
    "  made.rarity = 'rare'\n"
    "  return made\n"
    "end\n"
    "hero = rpg.spawn('hero', { physical_min = 10, physical_max = 30, crit_chance = 0.2 })\n"
    "foe = rpg.spawn('foe', { armor = 50, evasion = 20 })\n"
    "for i = 1, 10 do hero:equip(item(i, 5 * i - 5)) end\n"
    "for i = 1, 140 do hero:grant('t' .. i) end\n"
    "rare, passives, stats = item(1, 60), {}, rpg.definitions('stat')\n"
    "for i = 1, 200 do passives[i] = { grant = 't' .. 140 + i } end\n"
    "function damage(e) return combat.expected(e, foe).amount end\n"
    "-- of the first affix that comes, and of the first that goes\n"
    "function two_stats(e) return e.s34, e.s4 end\n"
    "function with_tags(e) return e:get('s34', { tags = 'fire' }) end\n"
    "function swap_and_back()\n"
    "  local worn = hero:equip(rare)\n"
    "  for _, stat in ipairs(stats) do local _ = hero[stat] end\n"
    "  hero:equip(worn)\n"
    "  for _, stat in ipairs(stats) do local _ = hero[stat] end\n"
    "end";

typedef struct action {
  rpg_runtime *runtime;
  const char *statement;
  int rounds;
} action;

static void repeat(void *context) {
  const action *self = context;
  char script[SCRIPT_SIZE];
  (void)snprintf(script, sizeof script, "for _ = 1, %d do %s end", self->rounds, self->statement);
  bench_run(self->runtime, script);
}

static bench_case case_of(action *self) { return (bench_case){repeat, self, self->rounds}; }

/* ---- Instructions: the program runs itself under Callgrind ---- */

enum { WARMING_ROUNDS = 500, COUNTED_ROUNDS = 2000, MOST_INSTRUCTIONS = 20000 };

/* Each script leaves the change in `change`. Those with other stats have no affix's in common. */
static const struct {
  const char *what, *script;
} CHANGES[] = {
    {"six affixes into an empty slot", "change = { equip = item(1, 60, 6), slot = 'free' }"},
    {"six taken off", "hero:equip(item(1, 0, 6)); change = { unequip = 'slot1' }"},
    {"three in place of three, of other stats",
     "hero:equip(item(1, 0, 3)); hero:grant('t339'); hero:grant('t338')\n"
     "change = { equip = item(1, 60, 3) }"},
    {"six in place of six, of other stats",
     "hero:equip(item(1, 0, 6)); change = { equip = item(1, 60, 6) }"},
    {"the same on pieces of a set",
     "hero:equip(item(8, 0, 6)); change = { equip = item(8, 60, 6) }"},
};

/* The last is more than a projection can answer, and so shows the cost of the undo log. */
static const struct {
  const char *how, *statement;
} QUESTIONS[] = {
    {"its differences", "hero:what_if(change)"},
    {"`read` of two stats", "hero:what_if(change, two_stats)"},
    {"`read` of a stat with tags", "hero:what_if(change, with_tags)"},
};

enum {
  QUESTION_COUNT = sizeof QUESTIONS / sizeof *QUESTIONS,
  CASE_COUNT = sizeof CHANGES / sizeof *CHANGES * QUESTION_COUNT
};

static int run_counted(size_t which, int rounds) {
  rpg_runtime *runtime = bench_runtime(CHARACTER);
  bench_run(runtime, CHANGES[which / QUESTION_COUNT].script);
  repeat(&(action){runtime, QUESTIONS[which % QUESTION_COUNT].statement, rounds});
  rpg_runtime_destroy(runtime);
  return EXIT_SUCCESS;
}

static double count_instructions(const char *program, size_t which, int rounds) {
  static const char TOTAL[] = "Collected :";
  char text[FILENAME_MAX + SCRIPT_SIZE];
  (void)snprintf(text, sizeof text,
                 "valgrind --tool=callgrind --callgrind-out-file=/dev/null '%s' %d %d 2>&1",
                 program, (int)which, rounds);
  FILE *output = popen(text, "r"); /* NOLINT(cert-env33-c) */
  double count = 0;
  while (output && fgets(text, sizeof text, output))
    count = strstr(text, TOTAL) ? strtod(strstr(text, TOTAL) + strlen(TOTAL), NULL) : count;
  if (!output || pclose(output) != 0 || count == 0) {
    (void)fprintf(stderr, "cannot run %s under valgrind\n", program);
    exit(EXIT_FAILURE);
  }
  return count;
}

static void print_instructions(const char *program) {
  for (size_t i = 0; i < CASE_COUNT; i++) {
    const double count = count_instructions(program, i, WARMING_ROUNDS + COUNTED_ROUNDS) -
                         count_instructions(program, i, WARMING_ROUNDS);
    char what[SCRIPT_SIZE];
    (void)snprintf(what, sizeof what, "%s: %s", CHANGES[i / QUESTION_COUNT].what,
                   QUESTIONS[i % QUESTION_COUNT].how);
    bench_figure(what, count / COUNTED_ROUNDS, "instructions", MOST_INSTRUCTIONS);
  }
}

int main(int count, char **words) {
  if (count == 3)
    return run_counted(strtoul(words[1], NULL, 10), (int)strtol(words[2], NULL, 10));
  print_instructions(words[0]);
  static const char WHAT_IF[] = "hero:what_if({ equip = rare })";
  rpg_runtime *small = bench_runtime(CHARACTER);
  rpg_runtime *large = bench_runtime(CHARACTER);
  bench_run(large, "for i = 1, 5000 do rpg.ability('skill' .. i, { cooldown = 1 }) end\n"
                   "for _ = 1, 10000 do rpg.spawn('other') end");
  action what_if = {small, WHAT_IF, ROUNDS};
  bench_ratio("an item with five affixes / swapping it and back", case_of(&what_if),
              case_of(&(action){small, "swap_and_back()", ROUNDS}), 1);
  bench_ratio("with 10,000 entities and 5,000 abilities / without",
              case_of(&(action){large, WHAT_IF, ROUNDS}), case_of(&what_if), 1.5);
  action ranking = {small, "builds.rank(hero, passives, damage)", RANKINGS};
  bench_figure("ranking 200 passives by expected damage", bench_time(case_of(&ranking)) / 1e6, "ms",
               20);
  rpg_runtime_destroy(small);
  rpg_runtime_destroy(large);
  return bench_verdict();
}
