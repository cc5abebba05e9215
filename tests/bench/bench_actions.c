/* That the fight's speed is not the fight's alone: other content, for each action, beside the
 * plainest content on the same calls. Twenty entities stay in the cache, so only work is counted.
 */
#include "measure.h"

#include <stdio.h>

enum { ACTIONS = 20000, TICKS = 200, SCRIPT_SIZE = 4096 };

#define LIBRARY                                                                                    \
  "rpg.resource('hp', { max = 1e9, life = true, start = 5e8 })\n"                                  \
  "rpg.resource('mana', { max = 1e9, regen = 1 })\n"                                               \
  "combat, abilities = require 'rpg.combat', require 'rpg.abilities'; require 'rpg.statuses'\n"    \
  "gear = { { 'physical_min', add = 10, only = 'attack' },\n"                                      \
  "  { 'physical_max', add = 20, only = 'attack' }, { 'crit_chance', add = 0.1 },\n"               \
  "  { 'damage', inc = 0.3, only = 'attack' }, { 'damage', inc = 0.2, only = 'fire' },\n"          \
  "  { 'converted_to_fire', add = 0.25, only = 'physical' }, { 'fire_res', add = 0.25 },\n"        \
  "  { 'leech', add = 0.05, only = 'physical' }, { 'armor', add = 50 }, { 'evasion', add = 10 } "  \
  "}\n"

#define ABILITIES(count, options)                                                                  \
  LIBRARY "names = {}\n"                                                                           \
          "for i = 1, " #count " do\n"                                                             \
          "  names[i] = 'skill' .. i\n"                                                            \
          "  abilities.define(names[i], { cost = { mana = 1 }, tags = 'school' .. i % 8,\n"        \
          "    " options " })\n"                                                                   \
          "end\n"
#define STRIKES "cooldown = 0.01, on_use = function(e, foe) combat.hit(e, foe) end"

/* `action` is the body of a function of `e`, `foe` and `round`. A tick follows each round. */
typedef struct scene {
  const char *what, *set_up, *action;
} scene;

static const scene PLAIN_HIT = {"", LIBRARY, "combat.hit(e, foe)"};
static const scene HITS[] = {
    {"a hit: the cookbook's formula / the library's",
     "require 'damage_formula'\n"
     "gear = { { 'luck', add = 0.1 }, { 'dodge', add = 0.1 }, { 'defence', add = 9000 },\n"
     "  { 'frost_ward', add = 0.8 } }\n"
     "weapon, rests = 'rimeblade', true",
     "rpg.hit(e, foe)"},
    {"a hit: among 25 damage types / 5",
     LIBRARY "for i = 1, 20 do combat.damage_type('t' .. i) end", "combat.hit(e, foe)"},
    {"a hit: one of 100 sets of tags, 20 with modifiers / one",
     LIBRARY "options = {}\n"
             "for i = 1, 100 do options[i] = { tags = { 'attack', 'a' .. i % 20, 'b' .. i } } end\n"
             "for i = 1, 20 do table.insert(gear, { 'damage', inc = 0.1, only = 'a' .. i }) end",
     "combat.hit(e, foe, options[round % 100 + 1])"},
    {"a hit: answered by thorns / not", LIBRARY "table.insert(gear, { 'thorns', add = 1 })",
     "combat.hit(e, foe)"},
};

static const scene PLAIN_USE = {"", ABILITIES(3, STRIKES),
                                "assert(abilities.use(e, names[round % 3 + 1], foe))"};
static const scene USES[] = {
    {"a use: 5,000 abilities defined / 3", ABILITIES(5000, STRIKES),
     "assert(abilities.use(e, names[round % 3 + 1], foe))"},
    {"a use: each of 300 in turn / of 3", ABILITIES(300, STRIKES),
     "assert(abilities.use(e, names[round % 300 + 1], foe))"},
    {"a channel's pulse / a use",
     ABILITIES(1, "channel_time = 1e6, channel_period = 1 / 60,\n"
                  "on_channel = function(e, foe) combat.hit(e, foe) end"),
     "if not e.casting then assert(abilities.use(e, names[1], foe)) end"},
};

static rpg_runtime *stage(scene wanted) {
  char script[SCRIPT_SIZE];
  (void)snprintf(script, sizeof script,
                 "%s\n"
                 "local fighters = {}\n"
                 "for i = 1, 20 do\n"
                 "  fighters[i] = rpg.spawn('fighter'); fighters[i]:modify(gear)\n"
                 "  if weapon then fighters[i]:equip(weapon) end\n"
                 "end\n"
                 "local function act(e, foe, round) %s end\n"
                 "function play()\n"
                 "  for round = 1, %d // 20 do\n"
                 "    for i = 1, 20 do act(fighters[i], fighters[21 - i], round) end\n"
                 "    if rests and round %% 50 == 0 then\n"
                 "      for _, e in ipairs(fighters) do assert(e.alive); e.hp = 400 end\n"
                 "    end\n"
                 "    rpg.tick()\n"
                 "  end\n"
                 "end",
                 wanted.set_up, wanted.action, ACTIONS);
  rpg_runtime *runtime = bench_runtime("");
  bench_must(NULL, rpg_runtime_add_folder(runtime, "examples/cookbook"));
  bench_run(runtime, script);
  return runtime;
}

static void play(void *runtime) { bench_run(runtime, "play()"); }

static void compare(const scene *scenes, size_t count, scene plain) {
  rpg_runtime *baseline = stage(plain);
  for (size_t i = 0; i < count; i++) {
    rpg_runtime *runtime = stage(scenes[i]);
    bench_ratio(scenes[i].what, (bench_case){play, runtime, ACTIONS},
                (bench_case){play, baseline, ACTIONS}, 1.5);
    rpg_runtime_destroy(runtime);
  }
  rpg_runtime_destroy(baseline);
}

static void tick(void *runtime) { bench_ticks(runtime, TICKS); }

/* The cooldown is long enough to outlast all the benchmark's ticks. */
static void measure_recovery(void) {
  static const char CROWD[] =
      "rpg.resource('mana', { max = 1e9, regen = 1 })\n"
      "rpg.ability('nova', { cost = { mana = 1e9 }, cooldown = 1e9 })\n"
      "rpg.rule('cast', { each = true, when = 'nova_ready', run = function() end })\n"
      "for _ = 1, 10000 do rpg.spawn('mage') end; rpg.tick(2)";
  rpg_runtime *idle = bench_runtime(CROWD);
  rpg_runtime *recovering = bench_runtime(CROWD);
  bench_run(recovering,
            "for _, e in ipairs(rpg.entities()) do assert(rpg.use_ability(e, 'nova')) end");
  bench_ratio("a tick: 10,000 cool down and regenerate / idle",
              (bench_case){tick, recovering, TICKS}, (bench_case){tick, idle, TICKS}, 2);
  bench_run(recovering, "local e = rpg.entities()[1]; assert(e.mana > 0 and e.nova_ready_in > 0)");
  rpg_runtime_destroy(idle);
  rpg_runtime_destroy(recovering);
}

int main(void) {
  compare(HITS, sizeof HITS / sizeof *HITS, PLAIN_HIT);
  compare(USES, sizeof USES / sizeof *USES, PLAIN_USE);
  measure_recovery();
  return bench_verdict();
}
