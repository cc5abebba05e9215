/* Names and sets of tags are freed when nothing uses them, and never before. */
#include "scene.h"

#include "base/heap_layout.h"
#include "core/world.h"

#include <stdio.h>

/* Enough new names for a collection, even with 32-bit words. */
#define CHURN "for i = 1, 9000 do e:is('passing.' .. serial + i) end serial = serial + 9000\n"

static void play(scene *self, const char *code) {
  run_script(self, code);
  while (rpg_runtime_wants_tick(self->runtime))
    run_ticks(self, 1);
}

static void open_limited(scene *self, uint64_t mebibytes) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.memory = mebibytes << 20;
  open_scene_with(self, &def);
  play(self, "rpg.stat('attack', { base = 10, tags = { 'offence' } })\n"
             "rpg.resource('hp', { max = 1e9, life = true }); rpg.event('ping')\n"
             "e, serial = rpg.spawn('e'), 0");
}

static void close_scene(scene *self) {
  OK(rpg_world_check(self->world));
  assert_int_equal(rpg_reports(self->world).count, 0);
  rpg_runtime_destroy(self->runtime);
}

static bool is_known(const scene *self, const char *text) {
  return rpg_names_look_up(self->world->names, text, strlen(text)) != NULL;
}

static void switching_tags_takes_no_lasting_memory(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  play(&self, "for i = 1, 1000000 do\n"
              "  local tag = i % 2 == 0 and 'state' .. rpg.random(24) or 'owner.' .. i // 4\n"
              "  if e:is(tag) then e:remove_tag(tag) else e:add_tag(tag) end\n"
              "  if i % 100 == 0 then rpg.tick() end\n"
              "end");
  close_scene(&self);
}

static void nor_does_any_other_use_of_a_name_even_without_ticks(void **state) {
  (void)state;
  static const char *const USES[] = {
      "e:add_tag(name); e:remove_tag(name)",
      "e:take_damage(1, { tags = { name } })",
      "e:get('attack', { tags = { name } })",
      "e:modify({ 'attack', add = 1, only = name }):remove()",
      "e:modify({ tag = name, add = 1 }):remove()",
      "rpg.display({ kind = name, of = e }):remove()",
      "rpg.entities(name); e:dispel(name)",
      "rpg.spawn('x', { tags = { name } }):despawn(); if i % 50 == 0 then rpg.tick() end"};
  for (size_t i = 0; i < RPG_COUNT(USES); i++) {
    scene self;
    char code[512];
    open_limited(&self, 4);
    play(&self, "rpg.trait('wary', { each = true, on_taking_damage = function(_, ev)\n"
                "  assert(not ev.tags.absent) end })");
    (void)snprintf(code, sizeof code, "for i = 1, 40000 do local name = 'n' .. i; %s end", USES[i]);
    play(&self, code);
    close_scene(&self);
  }
}

static void nor_does_a_game_that_switches_tags_from_c(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 4);
  const rpg_entity_id entity = rpg_entity_by_number(self.world, 1);
  for (uint32_t i = 1; i < 100000; i++) {
    const char text[] = {(char)('a' + rpg_lowest_bit(i)), '\0'};
    const rpg_name tag = rpg_intern(self.world, text);
    bool is = false;
    OK(rpg_is(self.world, entity, tag, &is));
    OK((is ? rpg_remove_tag : rpg_add_tag)(self.world, entity, tag));
  }
  close_scene(&self);
}

static void nor_do_names_that_a_game_or_its_inputs_make_up(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 2);
  const rpg_entity_id entity = rpg_entity_by_number(self.world, 1);
  OK(rpg_add_tag(self.world, entity, rpg_intern(self.world, "owner.first")));
  rpg_unintern(self.world, "owner.first");
  for (int i = 0; i < 30000; i++) {
    char text[64];
    snprintf(text, sizeof text, "owner.%040d", i);
    OK(rpg_add_tag(self.world, entity, rpg_intern(self.world, text)));
    OK(rpg_remove_tag(self.world, entity, rpg_intern(self.world, text)));
    rpg_unintern(self.world, text);
    const rpg_input_field field = {text, {.type = RPG_PLAIN_NUMBER}};
    const rpg_input_def input = event_input(0, "ping", &field);
    OK(rpg_runtime_apply_input(self.runtime, &input));
    run_ticks(&self, 1);
  }
  play(&self, "assert(e:is('owner.first'))");
  close_scene(&self);
}

static void what_is_in_use_stays(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  play(
      &self,
      "e:add_tag('mark.deep'); rpg.against('hexed'); rpg.metric('score', 2)\n"
      "e:modify({ { 'attack', add = 1, only = 'fire' }, { 'attack', add = 2, any_of = { 'ice' } "
      "},\n"
      "  { tag = 'offence', add = 4 }, { 'attack', add = 8, when = 'has(\"late\")' } })\n"
      "rpg.buff('brief', { tags = { 'fleeting' }, params = { might = 3 } })\n"
      "local brief = e:apply('brief'); brief:remove()\n"
      "rpg.trait('proof', { each = true, steps = { { on = 'taking_damage', when = 'ev.tags.acid',\n"
      "  part = 0 } } })\n"
      "rpg.rule('echo', { on = 'took_damage', run = function(_, ev) heard = ev.tags end })\n"
      "e:take_damage(1, { tags = { 'queued' } })\n"
      "local before = rpg.checksum()\n"
      "for i = 1, 20000 do e:get('attack', { tags = { 'n' .. i } }) end\n"
      "assert(rpg.checksum() == before and e.tags.mark and e.tags['mark.deep'])\n"
      "assert(brief.name == 'brief' and brief.tags.fleeting and brief.params.might == 3)\n"
      "rpg.tick(); assert(heard.queued)\n"
      "rpg.buff('later', { tags = { 'late' } }); e:apply('later')\n"
      "for i = 1, 20000 do\n"
      "  local kind = ({ 'fire', 'ice', 'acid' })[i % 3 + 1]\n"
      "  local tags = { kind, 'm' .. i // 7 }\n"
      "  assert(e:get('attack', { tags = tags }) == 22 + ({ fire = 1, ice = 2, acid = 0 })[kind])\n"
      "  assert(e:take_damage(1, { tags = tags }) == (kind == 'acid' and 0 or 1))\n"
      "  if i % 100 == 0 then rpg.tick() end\n"
      "end");
  assert_false(is_known(&self, "n1") || is_known(&self, "m1"));
  assert_true(is_known(&self, "vs.hexed") && is_known(&self, "score"));
  close_scene(&self);
}

static void what_the_host_holds_stays_even_across_a_restore(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  play(&self, "e:add_tag('read'); e:is('interned')");
  rpg_snapshot *before = take(&self);
  rpg_entity_info info;
  OK(rpg_inspect_entity(self.world, rpg_entity_by_number(self.world, 1), &info));
  const rpg_name read = info.tags.items[0];
  const char *text = rpg_name_text(self.world, read);
  const rpg_name interned = rpg_intern(self.world, "interned");
  play(&self, CHURN);
  OK(rpg_restore(self.world, before, NULL));
  play(&self, "assert(e:is('read')); e:remove_tag('read'); rpg.tick()\n" CHURN CHURN);
  assert_false(is_known(&self, "passing.1"));
  assert_ptr_equal(rpg_name_text(self.world, read), text);
  assert_string_equal(text, "read");
  assert_string_equal(rpg_name_text(self.world, interned), "interned");
  rpg_snapshot_release(before);
  close_scene(&self);
}

static void however_many_names_the_host_interns(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  char text[32];
  rpg_name last = {0};
  for (int i = 0; i < 10000; i++) {
    (void)snprintf(text, sizeof text, "held %d", i);
    last = rpg_intern(self.world, text);
  }
  play(&self, CHURN CHURN);
  assert_false(is_known(&self, "passing.1"));
  assert_string_equal(rpg_name_text(self.world, last), text);
  close_scene(&self);
}

static void a_restore_brings_back_what_was_freed(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  play(&self, "e:add_tag('once')");
  rpg_snapshot *before = take(&self);
  play(&self, "e:remove_tag('once')\n" CHURN);
  assert_false(is_known(&self, "once"));
  OK(rpg_restore(self.world, before, NULL));
  play(&self, CHURN "assert(e:is('once') and e.tags.once)");
  rpg_snapshot_release(before);
  close_scene(&self);
}

static void a_diff_sees_a_set_that_has_taken_the_place_of_another(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  play(&self, "e:add_tag('first'); rpg.tick()");
  rpg_snapshot *before = take(&self);
  play(&self, "e:remove_tag('first')\n" CHURN "e:add_tag('other'); rpg.tick()");
  rpg_snapshot *after = take(&self);
  rpg_diff *diff = NULL;
  OK(rpg_snapshot_diff(before, after, &diff));
  assert_int_equal(diff->count, 1);
  assert_string_equal(diff->items[0].before.entity->tags.items[0], "first");
  assert_string_equal(diff->items[0].after.entity->tags.items[0], "other");
  rpg_diff_free(diff);
  rpg_snapshot_release(before);
  rpg_snapshot_release(after);
  close_scene(&self);
}

static void notices_keep_their_names_until_the_next_poll(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  OK(rpg_subscribe(self.world, RPG_NOTICE_EVENT, (rpg_name){0}));
  play(&self, "e:take_damage(1, { tags = { 'told' } }); rpg.tick()\n" CHURN);
  rpg_notice_list notices;
  OK(rpg_poll(self.world, &notices));
  play(&self, CHURN);
  assert_string_equal(rpg_name_text(self.world, notices.items[0].event->tags.items[0]), "told");
  close_scene(&self);
}

/* Look-ups are charged alike with and without an index, so no budget can show that there is one. */
static void frequent_look_ups_get_an_index_and_rare_ones_none(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  const rpg_entity_index *index = &self.world->entity_index;
  play(&self, "for i = 1, 500 do rpg.spawn('e' .. i, { tags = { 't' .. i } }) end\n"
              "function ask() assert(rpg.find('e500') == rpg.entities('t500')[1]) end ask()");
  assert_false(index->has_names || index->has_tags);
  play(&self, "for _ = 1, 10 do ask() end");
  assert_true(index->has_names && index->has_tags);
  close_scene(&self);
}

static void the_key_of_an_option_outlasts_the_name_with_its_text(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 16);
  play(&self, "e:is('stacks')");
  assert_true(is_known(&self, "stacks"));
  play(&self, CHURN CHURN "rpg.tick()");
  assert_false(is_known(&self, "stacks"));
  play(&self, "rpg.buff('b', { max_stacks = 5, tags = { 'stacks' } })\n"
              "assert(e:apply('b', { stacks = 3 }).stacks == 3)");
  close_scene(&self);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(switching_tags_takes_no_lasting_memory),
      cmocka_unit_test(nor_does_any_other_use_of_a_name_even_without_ticks),
      cmocka_unit_test(nor_does_a_game_that_switches_tags_from_c),
      cmocka_unit_test(nor_do_names_that_a_game_or_its_inputs_make_up),
      cmocka_unit_test(what_is_in_use_stays),
      cmocka_unit_test(what_the_host_holds_stays_even_across_a_restore),
      cmocka_unit_test(however_many_names_the_host_interns),
      cmocka_unit_test(a_restore_brings_back_what_was_freed),
      cmocka_unit_test(a_diff_sees_a_set_that_has_taken_the_place_of_another),
      cmocka_unit_test(notices_keep_their_names_until_the_next_poll),
      cmocka_unit_test(frequent_look_ups_get_an_index_and_rare_ones_none),
      cmocka_unit_test(the_key_of_an_option_outlasts_the_name_with_its_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
