/* Single calls that would take far more than a small world has, and more than its whole range. */
#include "base/heap_layout.h"
#include "core/world.h"
#include "rpg/internal/inspection.h"
#include "scene.h"

static const char prelude[] =
    "rpg.stat('attack'); rpg.resource('hp', { max = 1e9, life = true }); rpg.var('v', 1)\n"
    "rpg.event('ping'); long = ('n'):rep(240); hero = rpg.spawn(long); rat = rpg.spawn('rat')\n"
    "function times(count, make)\n"
    "  local list = {}\n"
    "  for i = 1, count do list[i] = make(i) end\n"
    "  return list\n"
    "end\n"
    "function copies(count, value) return times(count, function() return value end) end\n"
    "function refused(call, ...)\n"
    "  local is_done, problem = pcall(call, ...)\n"
    "  assert(not is_done and problem:find('not enough memory'), problem)\n"
    "end\n";

static void open_small(scene *self, const char *script) {
  rpg_world_def def = rpg_default_world_def();
  def.limits.memory = 1 << 20;
  def.limits.call_instructions = 0;
  open_scene_in(self, def);
  run_script(self, prelude);
  run_script(self, script);
}

/* The refusal must leave the world whole, and with the room that it had. */
static void close_small(scene *self) {
  OK(rpg_world_check(self->world));
  run_script(self, "assert(rat:explain('attack').value == 0 and rpg.spawn('latecomer'))");
  rpg_runtime_destroy(self->runtime);
}

static void the_script_runs(void **state) {
  scene self;
  open_small(&self, *state);
  close_small(&self);
}

static const char explaining_a_stat[] =
    "rpg.buff(long, { instances = 'many', modifiers = copies(200, { 'attack', add = 1 }) })\n"
    "times(100, function() hero:apply(long) end)\n"
    "refused(hero.explain, hero, 'attack')\n"
    "assert(hero.attack == 200 * 100)";

static const char explaining_long_conditions[] =
    "local modifier = { 'attack', add = 1, when = 'v > 5' .. (' '):rep(4000) }\n"
    "rpg.buff('idle', { instances = 'many', modifiers = copies(10, modifier) })\n"
    "times(200, function() hero:apply('idle') end)\n"
    "refused(hero.explain, hero, 'attack')";

#define MANY_STEPS                                                                                 \
  "rpg.buff(long, { instances = 'many', steps = copies(50, { name = long, part = 'amount + 1' }) " \
  "})\n"                                                                                           \
  "times(150, function() hero:apply(long) end)\n"

static const char explaining_a_hit[] =
    MANY_STEPS "refused(rat.explain_damage, rat, 1, { source = hero })\n"
               "assert(rat:take_damage(1, { source = hero }) == 1 + 50 * 150)";

static const char averaging_a_hit[] =
    MANY_STEPS "refused(rpg.expected_hit, hero, rat, { damage = { untyped = 1 } })";

static const char describing_an_item[] =
    "rpg.item('ring'); rpg.affix(long, { text = ('{name}'):rep(400) })\n"
    "refused(rpg.describe, { base = 'ring', affixes = copies(64, { name = long }) })";

static const char texts_that_are_all_holes[] =
    "refused(rpg.display, { text = ('{v}'):rep(5400) })\n"
    "refused(rpg.display, { text = ('{name}'):rep(2700), of = hero })\n"
    "assert(rpg.display({ text = ('{v}'):rep(100) }).text == ('1'):rep(100))";

static void spawning_with_many_buffs(void **state) {
  (void)state;
  scene self;
  open_small(&self, "local modifiers = copies(300, { 'attack', add = 'v' })\n"
                    "rpg.buff('ward', { instances = 'many', modifiers = modifiers })\n"
                    "rpg.archetype('hoarder', { buffs = copies(1024, 'ward') })");
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = "hoarder";
  def.archetype = rpg_intern(self.world, "hoarder");
  rpg_entity_id spawned;
  OK(rpg_spawn(self.world, &def, &spawned));
  assert_mentions(rpg_reports(self.world).items[0].message, "not enough memory");
  OK(rpg_despawn(self.world, spawned));
  run_ticks(&self, 1);
  close_small(&self);
}

static const char an_item_with_many_rules[] =
    "rpg.item('ring', { slot = 'finger' })\n"
    "rpg.affix('wary', { rules = copies(500, { when = 'v > 3', run = type }) })\n"
    "refused(hero.equip, hero, { base = 'ring', affixes = copies(64, { name = 'wary' }) })\n"
    "assert(hero:item('finger') == nil)";

static const char supposing_a_heavy_item[] =
    "rpg.item('ring', { slot = 'finger' })\n"
    "rpg.affix('keen', { modifiers = copies(1024, { 'attack', add = 1 }) })\n"
    "local ring = { base = 'ring', affixes = copies(64, { name = 'keen' }) }\n"
    "refused(hero.what_if, hero, { equip = ring })";

static void an_event_that_many_rules_hear(void **state) {
  (void)state;
  scene self;
  open_small(&self, "local rules = copies(200, { on = 'ping', run = type })\n"
                    "rpg.buff('ears', { instances = 'many', rules = rules })\n"
                    "times(60, function() hero:apply('ears') end)");
  const rpg_entity_id hero = rpg_entity_by_number(self.world, 1);
  OK(rpg_emit(self.world, hero, rpg_intern(self.world, "ping"), NULL));
  assert_int_equal(rpg_reports(self.world).items[0].code, RPG_ERROR_LIMIT);
  OK(rpg_despawn(self.world, hero));
  run_ticks(&self, 3 * 4096); /* until the queue has given its room back */
  close_small(&self);
}

/* A script's lists would be in the world as well, and reach the limit first. */
static void modifiers_with_long_lists_of_tags(void **state) {
  (void)state;
  enum { MOST = 1024 };
  static const char *tags[MOST];
  static rpg_modifier_def defs[MOST];
  for (int i = 0; i < MOST; i++) {
    tags[i] = "fire";
    defs[i] = rpg_default_modifier_def();
    defs[i].stat = "attack";
    defs[i].any_of = (rpg_text_list){tags, MOST};
  }
  scene self;
  open_small(&self, "");
  assert_int_equal(rpg_modify(self.world, rpg_entity_by_number(self.world, 1),
                              (rpg_modifier_list){defs, MOST}, NULL, NULL),
                   RPG_ERROR_LIMIT);
  close_small(&self);
}

static void explaining_rules(void **state) {
  (void)state;
  scene self;
  open_small(&self, "local when = copies(40, 'v < 5' .. (' '):rep(4000))\n"
                    "rpg.buff('wary', { instances = 'many', rules = { { on = 'ping', when = when, "
                    "run = type } } })\n"
                    "times(50, function() hero:apply('wary') end)");
  assert_int_equal(rpg_explain_rules(self.world, rpg_entity_by_number(self.world, 1), NULL),
                   RPG_ERROR_LIMIT);
  close_small(&self);
}

static void an_aura_stops_at_the_limit(void **state) {
  (void)state;
  scene self;
  open_small(&self,
             "rpg.buff('cheer'); rpg.trait('bard', { aura = { buff = 'cheer', radius = 5 } })\n"
             "hero:grant('bard')\n"
             "local spare = ('x'):rep(20000)\n"
             "pcall(times, 1e6, function() rpg.spawn('e') end)");
  const size_t before = rpg_world_memory(self.world).engine;
  run_ticks(&self, 1);
  assert_int_equal(rpg_reports(self.world).items[0].code, RPG_ERROR_LIMIT);
  assert_in_range(rpg_world_memory(self.world).engine, before, before + (256 << 10));
  OK(rpg_world_check(self.world));
  rpg_runtime_destroy(self.runtime);
}

/* ---- Work lists, which grow where no limit may refuse them ---- */

static void open_unbounded(scene *self, uint64_t memory) {
  rpg_world_def def = rpg_default_world_def();
  def.limits.memory = memory;
  def.limits.call_instructions = 0;
  def.limits.effects_per_entity = 1000000;
  open_scene_in(self, def);
  run_script(self, "hero = rpg.spawn('hero')");
}

/* Gives how many fit. */
static size_t fill_with_curses(scene *self) {
  const rpg_entity_id hero = rpg_entity_by_number(self->world, 1);
  const rpg_name curse = rpg_intern(self->world, "curse");
  size_t count = 0;
  while (rpg_apply(self->world, hero, curse, NULL, NULL) == RPG_OK)
    count++;
  return count;
}

static size_t count_curses(scene *self) {
  rpg_effect_list buffs;
  OK(rpg_list_buffs(self->world, rpg_entity_by_number(self->world, 1), (rpg_name){0}, &buffs));
  return buffs.count;
}

static void dispel_again(void *context, rpg_world *world, rpg_call *call) {
  int *left = context;
  if (--*left > 0)
    (void)rpg_dispel(world, call->entity, rpg_intern(world, "magic"), SIZE_MAX, call->entity, NULL);
}

static void each_level_of_hooks_lists_every_buff(void **state) {
  (void)state;
  scene self;
  open_unbounded(&self, 2 << 20);
  int left = 64;
  const rpg_named_callback hook = {"finish",
                                   rpg_register_callback(self.world, dispel_again, &left)};
  rpg_buff_def def = rpg_default_buff_def();
  def.effect.name = "curse";
  def.effect.tags = (rpg_text_list){(const char *[]){"magic"}, 1};
  def.effect.hooks = &hook;
  def.effect.hook_count = 1;
  def.instances = RPG_INSTANCES_MANY;
  OK(rpg_define_buff(self.world, &def));
  assert_true(fill_with_curses(&self) > 5000);
  const rpg_entity_id hero = rpg_entity_by_number(self.world, 1);
  OK(rpg_dispel(self.world, hero, rpg_intern(self.world, "magic"), SIZE_MAX, hero, NULL));
  assert_mentions(rpg_reports(self.world).items[0].message, "too deep for the memory that is left");
  assert_int_equal(count_curses(&self), 0);
  OK(rpg_world_check(self.world));
  rpg_runtime_destroy(self.runtime);
}

/* As fragmentation can, leaves nothing but the headroom. */
static void spend_the_range(scene *self) {
  self->world->heap->exempt_pages = 1 << 20;
  for (size_t size = 4 << 20; size >= 4 << 10; size /= 2)
    while (rpg_try_resize(self->world->script_zone, NULL, 0, size) != NULL) {
    }
}

static void all_buffs_expire_at_the_end_of_the_range(void **state) {
  (void)state;
  scene self;
  open_unbounded(&self, 16 << 20);
  run_script(&self, "rpg.buff('curse', { instances = 'many', tags = 'magic', duration = 0.1 })");
  const size_t count = fill_with_curses(&self);
  assert_true(count > 50000);
  spend_the_range(&self);
  rpg_effect_list buffs;
  OK(rpg_list_buffs(self.world, rpg_entity_by_number(self.world, 1),
                    rpg_intern(self.world, "magic"), &buffs));
  assert_int_equal(buffs.count, count);
  OK(rpg_world_check(self.world));
  run_ticks(&self, 30);
  assert_int_equal(count_curses(&self), 0);
  rpg_runtime_destroy(self.runtime);
}

#define SCRIPT_TEST(script)                                                                        \
  { #script, the_script_runs, NULL, NULL, (void *)(script) }

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRIPT_TEST(explaining_a_stat),
      SCRIPT_TEST(explaining_long_conditions),
      SCRIPT_TEST(explaining_a_hit),
      SCRIPT_TEST(averaging_a_hit),
      SCRIPT_TEST(describing_an_item),
      SCRIPT_TEST(texts_that_are_all_holes),
      cmocka_unit_test(spawning_with_many_buffs),
      SCRIPT_TEST(an_item_with_many_rules),
      SCRIPT_TEST(supposing_a_heavy_item),
      cmocka_unit_test(an_event_that_many_rules_hear),
      cmocka_unit_test(modifiers_with_long_lists_of_tags),
      cmocka_unit_test(explaining_rules),
      cmocka_unit_test(an_aura_stops_at_the_limit),
      cmocka_unit_test(each_level_of_hooks_lists_every_buff),
      cmocka_unit_test(all_buffs_expire_at_the_end_of_the_range),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
