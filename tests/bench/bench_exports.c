/* Exporting and importing a character with ten items and twenty buffs, in a small and a large
 * world.
 */
#include "measure.h"

enum { ROUNDS = 100 };

static const char CHARACTER[] =
    "local abilities = require 'rpg.abilities'\n"
    "require 'rpg.combat'\n"
    "for i = 1, 50 do rpg.stat('s' .. i, { base = 10 }) end\n"
    "rpg.resource('hp', { max = 's1', life = true, regen = 1 })\n"
    "for i = 1, 40 do\n"
    "  rpg.affix('a' .. i, { params = { p = { 1, 9 } }, modifiers = { { 's' .. i, add = 'p' } } "
    "})\n"
    "end\n"
    "for i = 1, 10 do rpg.item('b' .. i, { slot = 'slot' .. i, modifiers = { { 's' .. i, inc = 0.1 "
    "} } }) end\n"
    "for i = 1, 20 do\n"
    "  rpg.buff('buff' .. i, { duration = 600, modifiers = { { 's' .. i, add = 'source.s50' } } "
    "})\n"
    "end\n"
    "abilities.define('blink', { cooldown = 600 })\n"
    "rpg.rule('quest', { each = true, run = function(e)\n"
    "  local reward = 20\n"
    "  rpg.wait(600)\n"
    "  e.data.gold = reward\n"
    "end })\n"
    "local hero, priest = rpg.spawn('hero'), rpg.spawn('priest')\n"
    "for i = 1, 10 do hero:equip(rpg.roll('b' .. i, { affixes = 4 })) end\n"
    "for i = 1, 20 do hero:apply('buff' .. i, { source = priest }) end\n"
    "hero.data.bag = { rpg.roll('b1', { affixes = 4 }), 'rope', 'salt' }\n"
    "abilities.use(hero, 'blink')\n"
    "rpg.tick()";

typedef struct zone {
  rpg_runtime *runtime;
  rpg_saved hero;
} zone;

static void export_hero(zone *self) {
  rpg_world *world = rpg_runtime_world(self->runtime);
  const rpg_entity_id hero = rpg_entity_by_number(world, 1);
  rpg_saved_free(&self->hero);
  bench_must(world, rpg_export(world, (rpg_entity_list){&hero, 1}, &self->hero));
}

static void export_often(void *context) {
  for (int i = 0; i < ROUNDS; i++)
    export_hero(context);
}

/* Each copy leaves again, so that the world keeps its size. */
static void import_often(void *context) {
  const zone *self = context;
  rpg_world *world = rpg_runtime_world(self->runtime);
  for (int i = 0; i < ROUNDS; i++) {
    rpg_entity_list arrived;
    bench_must(world, rpg_import(world, self->hero.text, self->hero.size, NULL, &arrived));
    bench_must(world, rpg_despawn(world, arrived.items[0]));
  }
  bench_ticks(self->runtime, 1);
}

int main(void) {
  zone small = {.runtime = bench_runtime(CHARACTER)};
  zone large = {.runtime = bench_runtime(CHARACTER)};
  bench_run(large.runtime, "for _ = 1, 50000 do rpg.spawn('other'):apply('buff1') end rpg.tick()");
  const bench_case exports[] = {{export_often, &small, ROUNDS}, {export_often, &large, ROUNDS}};
  const bench_case imports[] = {{import_often, &small, ROUNDS}, {import_often, &large, ROUNDS}};
  bench_figure("an export", bench_time(exports[0]) / 1e6, "ms", 1);
  bench_figure("its text", (double)small.hero.size / 1e3, "KB", 0);
  bench_ratio("an export among 50,000 entities / among 2", exports[1], exports[0], 1.5);
  bench_figure("an import, and despawning it", bench_time(imports[0]) / 1e6, "ms", 1);
  bench_ratio("the same among 50,000 entities / among 2", imports[1], imports[0], 1.5);
  rpg_saved_free(&small.hero);
  rpg_saved_free(&large.hero);
  rpg_runtime_destroy(small.runtime);
  rpg_runtime_destroy(large.runtime);
  return bench_verdict();
}
