/* The workbench's library, as a game calls it. tests/browser/ has its page. */
#include "scene.h"

#include "rpg/workbench.h"

#include <civetweb.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define SCRIPT                                                                                     \
  "rpg.stat('attack', { base = 3 }); rpg.resource('hp', { max = 1000, life = true })"              \
  "rpg.item('axe', { slot = 'hand' }); rpg.affix('Keen', { params = { n = { 1, 9 } } })"           \
  "rpg.buff('rage', { modifiers = { { 'attack', add = 1 } } }); rpg.spawn('hero')"                 \
  "rpg.rule('bleed', { each = true, loop = true, when = 'hp > 0', run = function(e)"               \
  "  e:take_damage(rpg.random(e.attack) + rpg.host.count()) if rpg.now() == 2 then"                \
  "  print('ouch') error('no', 0) end end })"

#define POLL                                                                                       \
  "{\"do\": \"poll\", \"query\": {\"selected\": 1, \"charted\": \"hp\","                           \
  " \"buff\": {\"entity\": 1, \"buff\": \"rage\", \"stacks\": 1},"                                 \
  " \"item\": {\"entity\": 1, \"base\": \"axe\", \"level\": 1, \"affixes\": 1, \"seed\": 5}}}"
#define SET_ATTACK                                                                                 \
  "{\"do\": \"edit\", \"edit\": {\"kind\": \"set\", \"entity\": 1, \"name\": \"attack\","          \
  " \"value\": 9}}"

typedef struct game {
  scene self;
  int calls;
  rpg_workbench *workbench;
  const char *command;
  char answer[16384];
  atomic_bool is_answered;
} game;

static void open_game(game *played) {
  *played = (game){0};
  open_scene(&played->self);
  OK(rpg_runtime_add_host_function(played->self.runtime, "count", count_calls, &played->calls));
  run_script(&played->self, SCRIPT);
}

static int port_of(const rpg_workbench *workbench) {
  return (int)strtol(strrchr(rpg_workbench_address(workbench), ':') + 1, NULL, 10);
}

static void *post(void *context) {
  game *played = context;
  const int port = port_of(played->workbench);
  const char *path = strchr(strrchr(rpg_workbench_address(played->workbench), ':'), '/');
  struct mg_connection *connection =
      mg_download("127.0.0.1", port, 0, played->answer, sizeof played->answer,
                  "POST %scommand HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nContent-Length: %d\r\n\r\n%s",
                  path, port, (int)strlen(played->command), played->command);
  const int length =
      connection ? mg_read(connection, played->answer, sizeof played->answer - 1) : 0;
  played->answer[length > 0 ? length : 0] = '\0';
  mg_close_connection(connection);
  played->is_answered = true;
  return NULL;
}

/* Serves until the command is answered, and says whether the game was told of a change. */
static bool ask(game *played, const char *command) {
  pthread_t page;
  bool has_changed = false;
  played->command = command;
  played->is_answered = false;
  assert_int_equal(pthread_create(&page, NULL, post, played), 0);
  while (!played->is_answered)
    has_changed |= rpg_workbench_serve(played->workbench);
  pthread_join(page, NULL);
  return has_changed;
}

static void count_lines(void *count, const rpg_trace_line *line) {
  (void)line;
  ++*(int *)count;
}

static uint64_t checksum_of(const game *played) {
  uint64_t checksum = 0;
  OK(rpg_checksum(played->self.world, &checksum));
  return checksum;
}

static void looking_changes_nothing_that_the_game_sees(void **state) {
  (void)state;
  game games[2];
  int traced[2] = {0};
  game *watched = &games[1];
  for (size_t i = 0; i < 2; i++) {
    open_game(&games[i]);
    rpg_set_trace(games[i].self.world, count_lines, &traced[i]);
  }
  OK(rpg_workbench_open(watched->self.runtime, NULL, &watched->workbench));
  for (int tick = 1; tick <= 6; tick++) {
    for (game *played = games; played <= watched; played++) {
      rpg_world *world = played->self.world;
      assert_true(rpg_workbench_allows_tick(played->workbench));
      run_ticks(&played->self, 1);
      assert_false(rpg_workbench_serve(played->workbench));
      OK(rpg_set(world, rpg_entity_by_number(world, 1), rpg_intern(world, "x"), RPG_INT(tick)));
    }
    if (tick <= 4)
      assert_false(ask(watched, POLL));
    if (tick == 4) {
      assert_mentions(watched->answer, "\"x\":4");
      assert_mentions(watched->answer, "\"before\":3,\"after\":4");
      assert_mentions(watched->answer, "tick 2: main:1: no");
      rpg_workbench_close(watched->workbench);
      watched->workbench = NULL;
    }
    assert_int_equal(checksum_of(watched), checksum_of(&games[0]));
    assert_false(rpg_is_resimulating(watched->self.world));
  }
  assert_mentions(watched->self.said, "ouch\nrule 'bleed'");
  assert_string_equal(watched->self.said, games[0].self.said);
  assert_true(traced[0] > 0 && traced[1] == traced[0]);
  assert_int_equal(rpg_reports(watched->self.world).count, 1);
  for (size_t i = 0; i < 2; i++)
    rpg_runtime_destroy(games[i].self.runtime);
}

static void each_permission_stands_alone(void **state) {
  (void)state;
  game played;
  open_game(&played);
  rpg_workbench_def def = rpg_default_workbench_def();
  def.allow_scrubbing = true;
  FAILS(played.self, rpg_workbench_open(played.self.runtime, &def, &played.workbench),
        RPG_ERROR_ARGUMENT, "must allow pausing");
  def = rpg_default_workbench_def();
  def.allow_editing = def.allow_pausing = true;
  OK(rpg_workbench_open(played.self.runtime, &def, &played.workbench));
  rpg_workbench *second = played.workbench;
  def.port = (uint16_t)port_of(played.workbench);
  FAILS(played.self, rpg_workbench_open(played.self.runtime, &def, &second), RPG_ERROR_STATE,
        "cannot listen");
  assert_null(second);

  assert_true(ask(&played, SET_ATTACK));
  assert_false(ask(&played, "{\"do\": \"undo\"}"));
  assert_mentions(played.answer, "does not allow");
  assert_int_equal(value_of(&played.self, 1, "attack"), RPG_INT(9));
  ask(&played, "{\"do\": \"step\"}");
  assert_true(rpg_workbench_allows_tick(played.workbench));
  run_ticks(&played.self, 1);
  assert_false(rpg_workbench_allows_tick(played.workbench));
  ask(&played, "{\"do\": \"play\"}");
  assert_true(rpg_workbench_allows_tick(played.workbench));

  /* The timeline follows a game that rewinds by itself. */
  rpg_snapshot *earlier = take(&played.self);
  for (int tick = 0; tick < 3 && rpg_workbench_allows_tick(played.workbench); tick++)
    run_ticks(&played.self, 1);
  ask(&played, POLL);
  assert_mentions(played.answer, "\"first\":0,\"last\":4");
  OK(rpg_restore(played.self.world, earlier, NULL));
  ask(&played, POLL);
  assert_mentions(played.answer, "\"first\":0,\"last\":1");
  assert_mentions(played.answer, "\"problems\":[]");
  rpg_snapshot_release(earlier);
  rpg_workbench_close(played.workbench);
  rpg_runtime_destroy(played.self.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(looking_changes_nothing_that_the_game_sees),
                                     cmocka_unit_test(each_permission_stands_alone)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
