/* What-ifs on a character with 200 modifiers: against making the change and taking it back, and in
 * a small and a large world. */
#include "measure.h"

#include <stdio.h>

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
    "local function item(base, first)\n"
    "  local affixes = {}\n"
    "  for i = 1, 5 do affixes[i] = 'a' .. first + i end\n"
    "  return rpg.make('b' .. base, { affixes = affixes })\n"
    "end\n"
    "hero = rpg.spawn('hero', { physical_min = 10, physical_max = 30, crit_chance = 0.2 })\n"
    "foe = rpg.spawn('foe', { armor = 50, evasion = 20 })\n"
    "for i = 1, 10 do hero:equip(item(i, 5 * i - 5)) end\n"
    "for i = 1, 140 do hero:grant('t' .. i) end\n"
    "rare, passives, stats = item(1, 60), {}, rpg.definitions('stat')\n"
    "for i = 1, 200 do passives[i] = { grant = 't' .. 140 + i } end\n"
    "function damage(e) return combat.expected(e, foe).amount end\n"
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

int main(void) {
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
