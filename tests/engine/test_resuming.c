/* Runs and watchers through loads and reloads, under a script whose only state is a step number.
 * A game that is interrupted must keep the journal and the checksums of one that is not. */
#include "rpg/engine.h"
#include "rpg/internal/script.h"
#include "rpg/internal/tree.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define OK(...) assert_int_equal((__VA_ARGS__), RPG_OK)
#define ASSERT_HAS(text, part) assert_non_null(strstr(text, part))

enum { TICKS = 40, TEXT_SIZE = 64, MAX_NODES = 4096, TICK_BUDGET = 5000 };

/* ---- A save, as a tree in memory ---- */

typedef struct node {
  char key[TEXT_SIZE], text[TEXT_SIZE];
  rpg_tree_value value;
  struct node *parent, *first, *last, *next;
} node;

static struct {
  node nodes[MAX_NODES], *open;
  size_t count;
} tree; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): one save at a time */

static void put_node(void *context, const char *key, const rpg_tree_value *value) {
  (void)context;
  if (value->kind == RPG_TREE_NOTHING) {
    tree.open = tree.open->parent;
    return;
  }
  assert_true(tree.count < MAX_NODES);
  node *made = &tree.nodes[tree.count++];
  *made = (node){.value = *value, .parent = tree.open};
  (void)snprintf(made->key, TEXT_SIZE, "%s", key == NULL ? "" : key);
  (void)snprintf(made->text, TEXT_SIZE, "%s", value->kind == RPG_TREE_TEXT ? value->text : "");
  made->value.text = made->text;
  if (tree.open != NULL) {
    *(tree.open->last == NULL ? &tree.open->first : &tree.open->last->next) = made;
    tree.open->last = made;
    tree.open->value.size++;
  }
  if (value->kind >= RPG_TREE_ARRAY) {
    made->value.size = 0;
    tree.open = made;
  }
}

static rpg_tree_value value_of(const void *at) {
  rpg_tree_value value = ((const node *)at)->value;
  value.integer = value.kind == RPG_TREE_OBJECT ? UINT32_MAX : value.integer; /* any key */
  return value;
}

static const char *key_of(const void *at) { return ((const node *)at)->key; }
static const void *first_of(const void *at) { return ((const node *)at)->first; }
static const void *next_of(const void *at) { return ((const node *)at)->next; }

static const void *member_of(const void *object, const char *key) {
  const node *member = first_of(object);
  while (member != NULL && strcmp(member->key, key) != 0)
    member = member->next;
  return member;
}

static void save(rpg_world *world) {
  rpg_name_list waiting;
  tree.count = 0;
  OK(rpg_write_state(world, &(rpg_tree_writer){NULL, put_node}, &waiting));
}

static rpg_status load(rpg_world *world, const rpg_load_def *def) {
  const rpg_tree_reader reader = {tree.nodes, value_of, key_of, first_of, next_of, member_of, NULL};
  return rpg_read_state(world, &reader, def);
}

/* ---- The script ---- */

typedef enum code {
  PATROL,
  AMBUSH,
  ECHO,
  CHANT,
  GUARD,
  BONUS,
  WARD,
  IS_LATE,
  OWN_WATCH,
  WARD_WATCH
} code;

typedef struct game {
  rpg_world *world;
  rpg_callback callback;
  char journal[16384], warnings[2048];
  const char *lost_because; /* null: every place is found */
  bool forgets_places, cannot_resume;
  rpg_on_load on_load;
  const char *ward_stacks;
  int aborts;
  int quiet_every; /* a run overloads every tick but the multiples of this */
} game;

static rpg_callback callback_to(const game *self, code which) {
  return (rpg_callback){self->callback.handler, which};
}

static rpg_name name_of(const game *self, const char *text) {
  return rpg_intern(self->world, text);
}

static void watch_rage(game *self, rpg_entity_id entity, bool is_owned) {
  rpg_watcher_id watcher;
  OK(rpg_watch(self->world, entity, name_of(self, "rage"), callback_to(self, OWN_WATCH), &watcher));
  OK(rpg_attach(self->world, RPG_HANDLE(watcher), 1));
  if (is_owned)
    OK(rpg_own(self->world, RPG_HANDLE(watcher)));
}

static rpg_number ticks(int count) { return RPG_INT(count) / 10; }

static void begin_wait(game *self, const rpg_call *call) {
  rpg_world *world = self->world;
  const rpg_condition_def late[] = {{.formula = "rage >= 2"},
                                    {.callback = callback_to(self, IS_LATE)}};
  switch (call->ref) {
  case PATROL:
    if (call->state == 1)
      watch_rage(self, call->entity, true);
    OK(rpg_wait_until(world, (rpg_condition_list){late, 2}, ticks(5), NULL));
    break;
  case AMBUSH:
    (void)rpg_wait_event(world, name_of(self, "horn"), rpg_entity_by_number(world, 2), ticks(6));
    break;
  case ECHO: /* an older run's second wait is younger than a newer run's first */
    OK(rpg_wait(world, ticks(call->state == 1 ? 5 : 30), RPG_WAIT_IGNORE_CONDITIONS));
    break;
  case CHANT:
    OK(rpg_wait(world, ticks(3), RPG_WAIT_IGNORE_CONDITIONS));
    break;
  case GUARD:
    OK(rpg_wait(world, ticks(30), RPG_WAIT_ABORT_WHEN_FALSE));
    break;
  case WARD:
    OK(rpg_wait_until(world,
                      (rpg_condition_list){&(rpg_condition_def){.formula = "rage > power"}, 1},
                      RPG_NONE, NULL));
    break;
  default:
    break;
  }
}

static void run_code(void *context, rpg_world *world, rpg_call *call) {
  game *self = context;
  if (call->kind == RPG_CALL_CONDITION) {
    call->result = rpg_now(world) % 4 == 0;
    return;
  }
  const size_t length = strlen(self->journal);
  assert_true(length + TEXT_SIZE < sizeof self->journal);
  (void)snprintf(self->journal + length, TEXT_SIZE,
                 "tick %d code %d kind %d step %d result %d %d\n", (int)rpg_now(world),
                 (int)call->ref, (int)call->kind, (int)call->state, call->result,
                 call->event != NULL);
  if (rpg_now(world) % self->quiet_every != 0 &&
      (call->kind == RPG_CALL_START || call->kind == RPG_CALL_RESUME))
    assert_false(rpg_charge(world, TICK_BUDGET));
  self->aborts += call->kind == RPG_CALL_ABORT;
  if ((call->kind == RPG_CALL_START || call->kind == RPG_CALL_RESUME) && call->state++ < 2)
    begin_wait(self, call);
}

static bool owns_callback(void *context, rpg_callback callback) {
  return callback.handler == ((game *)context)->callback.handler;
}

static bool can_resume(void *context, rpg_callback run, uint64_t state) {
  return state > 0 && owns_callback(context, run) && !((game *)context)->cannot_resume;
}

/* NOLINTBEGIN(readability-non-const-parameter): the engine gives the signature. */
static const char *carry_run(void *context, rpg_callback run, const rpg_event *event,
                             uint64_t *state) {
  (void)event;
  assert_true(*state > 0);
  return run.ref == AMBUSH ? ((game *)context)->lost_because : NULL;
}
/* NOLINTEND(readability-non-const-parameter) */

static void save_script(void *context, rpg_saving *saving) {
  (void)context;
  rpg_saved_member member;
  rpg_put_array(saving, "script");
  for (size_t i = 0; rpg_saving_member(saving, RPG_SAVED_RUNS, i, &member); i++) {
    if (member.state != 0) {
      rpg_put_object(saving, NULL);
      rpg_put_integer(saving, "run", member.position);
      rpg_put_integer(saving, "step", (int64_t)member.state);
      rpg_put_end(saving);
    }
  }
  for (size_t i = 0; rpg_saving_member(saving, RPG_SAVED_WATCHERS, i, &member); i++) {
    rpg_put_object(saving, NULL);
    rpg_put_integer(saving, "watcher", rpg_saving_position(saving, member.handle));
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

static void load_place(const game *self, const rpg_branch *saved) {
  const rpg_branch position = rpg_branch_member(saved, "run");
  const rpg_saved_member run = rpg_branch_reference(position, RPG_SAVED_RUNS);
  const rpg_callback condition = callback_to(self, IS_LATE);
  if (run.state == 0 || self->forgets_places)
    return;
  if (self->lost_because != NULL && strcmp(run.label, "rule 'ambush'") == 0) {
    rpg_loading_refuse_run(position, self->lost_because);
    return;
  }
  const int64_t step = rpg_branch_integer(rpg_branch_member(saved, "step"), 1, 2);
  (void)rpg_loading_resume_run(position, (uint64_t)step, &condition,
                               strcmp(run.label, "rule 'patrol'") == 0);
}

static rpg_status load_script(void *context, const rpg_branch *script) {
  for (rpg_branch saved = {0}; rpg_branch_next_item(script, &saved);) {
    const rpg_branch watcher = rpg_branch_member(&saved, "watcher");
    if (watcher.node != NULL)
      (void)rpg_loading_attach_watcher(watcher, callback_to(context, OWN_WATCH), 1);
    else
      load_place(context, &saved);
  }
  return RPG_OK;
}

static void end_load(void *context, rpg_load_outcome outcome) {
  const bool succeeded = outcome != RPG_LOAD_DISCARDED;
  (void)context;
  (void)succeeded;
}

static void note_warning(void *context, rpg_log_level level, const char *message) {
  game *self = context;
  const size_t length = strlen(self->warnings);
  (void)level;
  (void)snprintf(self->warnings + length, sizeof self->warnings - length, "%s\n", message);
}

/* ---- The game ---- */

static void define_rule(const game *self, const char *name, code run, const char *on,
                        const char *when) {
  rpg_rule_def rule = rpg_default_rule_def();
  const rpg_condition_def condition = {.formula = when};
  rule.name = name;
  rule.on = on;
  rule.each = "hero";
  rule.when = (rpg_condition_list){&condition, when != NULL};
  rule.loop = run == PATROL;
  rule.busy = run == CHANT ? RPG_BUSY_QUEUE : RPG_BUSY_DEFAULT;
  rule.on_load = run == AMBUSH ? self->on_load : RPG_ON_LOAD_DEFAULT;
  rule.run = callback_to(self, run);
  OK(rpg_define_rule(self->world, &rule));
}

static void define_buffs(const game *self) {
  rpg_rule_def rule = rpg_default_rule_def();
  rule.run = callback_to(self, WARD);
  rpg_param_def power = rpg_default_param_def();
  power.name = "power";
  power.value = RPG_INT(3);
  rpg_modifier_def modifier = rpg_default_modifier_def();
  modifier.stat = "capacity";
  modifier.operation = RPG_OP_ADD;
  modifier.value = RPG_INT(4);
  rpg_buff_def ward = rpg_default_buff_def();
  ward.effect.name = "ward";
  ward.max_stacks = self->ward_stacks;
  ward.effect.modifiers = (rpg_modifier_list){&modifier, 1};
  ward.effect.params = &power;
  ward.effect.param_count = 1;
  ward.effect.rules = &rule;
  ward.effect.rule_count = 1;
  ward.effect.watches = &(rpg_named_callback){"rage", callback_to(self, WARD_WATCH)};
  ward.effect.watch_count = 1;
  ward.effect.aura = (rpg_aura_def){.buff = "glow",
                                    .radius = "5",
                                    .params = &(rpg_named_formula){"power", "rage"},
                                    .param_count = 1};
  rpg_buff_def glow = rpg_default_buff_def();
  glow.effect.name = "glow";
  glow.effect.params = &power;
  glow.effect.param_count = 1;
  OK(rpg_define_buff(self->world, &glow));
  OK(rpg_define_buff(self->world, &ward));
}

static void define_module(const game *self) {
  define_buffs(self);
  define_rule(self, "patrol", PATROL, NULL, NULL);
  define_rule(self, "ambush", AMBUSH, "alarm", NULL);
  define_rule(self, "echo", ECHO, "alarm", NULL);
  define_rule(self, "chant", CHANT, "alarm", NULL);
  define_rule(self, "guard", GUARD, NULL, "rage == 1");
  define_rule(self, "bonus", BONUS, NULL, "rage >= 1");
}

static game *open_game(int quiet_every) {
  game *self = calloc(1, sizeof *self);
  rpg_world_def def = rpg_default_world_def();
  def.tick_rate = RPG_INT(10);
  def.limits.tick_instructions = TICK_BUDGET;
  self->quiet_every = quiet_every;
  OK(rpg_world_create(&def, &self->world));
  self->callback = rpg_register_callback(self->world, run_code, self);
  self->ward_stacks = "5";
  rpg_set_log(self->world, note_warning, self);
  rpg_set_script(self->world, &(rpg_script){.context = self,
                                            .save = save_script,
                                            .load = load_script,
                                            .end_load = end_load,
                                            .can_resume = can_resume,
                                            .owns_callback = owns_callback,
                                            .carry_run = carry_run});
  rpg_variable_def rage = rpg_default_variable_def();
  rage.name = "rage";
  OK(rpg_define_variable(self->world, &rage));
  rpg_stat_def capacity = rpg_default_stat_def();
  capacity.name = "capacity";
  capacity.base = "1";
  OK(rpg_define_stat(self->world, &capacity));
  OK(rpg_define_event(self->world, "alarm", NULL));
  OK(rpg_define_event(self->world, "horn", NULL));
  OK(rpg_set_module(self->world, "content"));
  define_module(self);
  OK(rpg_set_module(self->world, NULL));
  return self;
}

static void close_game(game *self) {
  OK(rpg_world_check(self->world));
  rpg_world_destroy(self->world);
  free(self);
}

static void reload(const game *self) {
  OK(rpg_begin_reload(self->world, "content"));
  define_module(self);
  OK(rpg_commit_reload(self->world));
  OK(rpg_world_check(self->world));
}

static uint64_t checksum_of(const game *self) {
  uint64_t checksum = 0;
  OK(rpg_checksum(self->world, &checksum));
  return checksum;
}

static rpg_entity_id hero_of(const game *self) { return rpg_entity_by_number(self->world, 1); }

static void spawn_cast(game *self) {
  rpg_spawn_def def = rpg_default_spawn_def();
  rpg_entity_id entity;
  def.name = "hero";
  OK(rpg_spawn(self->world, &def, &entity));
  OK(rpg_add_tag(self->world, entity, name_of(self, "hero")));
  def.name = "herald";
  OK(rpg_spawn(self->world, &def, &entity));
  rpg_apply_def apply = rpg_default_apply_def();
  apply.stacks = 5;
  watch_rage(self, hero_of(self), false);
  OK(rpg_apply(self->world, hero_of(self), name_of(self, "ward"), &apply, NULL));
  watch_rage(self, hero_of(self), false);
}

/* What the host does after each tick, so that a save holds queue entries and untested changes. */
static void act(game *self, int64_t tick) {
  rpg_world *world = self->world;
  const rpg_entity_id herald = rpg_entity_by_number(world, 2);
  if (tick == 2 || tick == 4 || tick == 16 || tick == 26 || tick == 30)
    OK(rpg_emit(world, hero_of(self), name_of(self, "alarm"), NULL));
  if (tick % 6 == 0 && tick < 36)
    OK(rpg_set(world, hero_of(self), name_of(self, "rage"), RPG_INT(tick / 6)));
  if (tick == 7 || tick == 19)
    OK(rpg_emit(world, herald, name_of(self, "horn"), NULL));
  else if (tick == 21)
    OK(rpg_despawn(world, herald));
  else if (tick == 30)
    OK(rpg_remove_tag(world, hero_of(self), name_of(self, "hero")));
  else if (tick == 36)
    OK(rpg_despawn(world, hero_of(self)));
}

static void play_to(game *self, int64_t tick) {
  if (rpg_now(self->world) == 0)
    spawn_cast(self);
  while (rpg_now(self->world) < tick) {
    OK(rpg_tick(self->world));
    act(self, rpg_now(self->world));
  }
}

static game *game_at(int64_t tick) {
  game *self = open_game(1);
  play_to(self, tick);
  self->journal[0] = '\0';
  return self;
}

/* ---- Unchanged scripts ---- */

static void assert_go_on_alike(game *unbroken, game *other) {
  unbroken->journal[0] = other->journal[0] = '\0';
  assert_int_equal(checksum_of(other), checksum_of(unbroken));
  for (int64_t tick = rpg_now(unbroken->world) + 1; tick <= TICKS; tick++) {
    play_to(unbroken, tick);
    play_to(other, tick);
    assert_string_equal(other->journal, unbroken->journal);
    assert_int_equal(checksum_of(other), checksum_of(unbroken));
  }
  close_game(unbroken);
  close_game(other);
}

/* Overloaded ticks leave entries in the queue. */
enum { MOST_CALM_EVERY = 9 };

static void a_load_at_any_tick_goes_on_as_the_unbroken_game(void **state) {
  (void)state;
  for (int quiet_every = 1; quiet_every <= MOST_CALM_EVERY; quiet_every++) {
    for (int tick = 1; tick < TICKS; tick++) {
      game *unbroken = open_game(quiet_every);
      game *loaded = open_game(quiet_every);
      play_to(unbroken, tick);
      save(unbroken->world);
      assert_null(strstr(unbroken->warnings, "waiting at a save"));
      OK(load(loaded->world, NULL));
      OK(rpg_world_check(loaded->world));
      assert_go_on_alike(unbroken, loaded);
    }
  }
}

static void a_reload_at_any_tick_changes_nothing(void **state) {
  (void)state;
  for (int quiet_every = 1; quiet_every <= MOST_CALM_EVERY; quiet_every++) {
    for (int tick = 1; tick < TICKS; tick++) {
      game *unbroken = open_game(quiet_every);
      game *reloaded = open_game(quiet_every);
      play_to(unbroken, tick);
      play_to(reloaded, tick);
      reload(reloaded);
      assert_string_equal(reloaded->journal, unbroken->journal);
      assert_go_on_alike(unbroken, reloaded);
    }
  }
}

/* ---- Places that are gone ---- */

#define AMBUSH_STARTS "tick 6 code 1 kind 3"

static void a_refused_run_fails_the_load_and_changes_nothing(void **state) {
  (void)state;
  game *self = game_at(5);
  save(self->world);
  play_to(self, 8);
  const uint64_t before = checksum_of(self);
  self->lost_because = "its wait is gone";
  assert_int_equal(load(self->world, NULL), RPG_ERROR_UNKNOWN);
  ASSERT_HAS(rpg_error_message(self->world),
             ": rule 'ambush' (its wait is gone); the load option `on_load`");
  self->forgets_places = true;
  assert_int_equal(load(self->world, NULL), RPG_ERROR_FILE);
  ASSERT_HAS(rpg_error_message(self->world), "runs[0]");
  assert_int_equal(checksum_of(self), before);
  assert_int_equal(self->aborts, 0);
  close_game(self);
}

static void options_restart_or_drop_runs(void **state) {
  (void)state;
  game *self = game_at(5);
  save(self->world);
  self->lost_because = "its wait is gone";
  rpg_load_def def = rpg_default_load_def();
  def.drop_runs = (rpg_text_list){(const char *[]){"ambush", "ward"}, 2};
  OK(load(self->world, &def));
  play_to(self, 15);
  assert_null(strstr(self->journal, "code 1 "));
  assert_null(strstr(self->journal, "code 6 "));
  def.restart_runs = def.drop_runs;
  def.drop_runs.count = 0;
  OK(load(self->world, &def));
  play_to(self, 6);
  ASSERT_HAS(self->journal, AMBUSH_STARTS);
  ASSERT_HAS(self->journal, "tick 6 code 6 kind 3");
  def.restart_runs = (rpg_text_list){(const char *[]){"ambsh"}, 1};
  assert_int_equal(load(self->world, &def), RPG_ERROR_UNKNOWN);
  ASSERT_HAS(rpg_error_message(self->world), "'ambsh'");
  close_game(self);
}

static void a_wait_for_a_dropped_event_restarts(void **state) {
  (void)state;
  game *self = game_at(5);
  save(self->world);
  rpg_load_def def = rpg_default_load_def();
  def.drop = (rpg_text_list){(const char *[]){"horn"}, 1};
  OK(load(self->world, &def));
  play_to(self, 6);
  ASSERT_HAS(self->journal, AMBUSH_STARTS);
  close_game(self);
}

static void a_save_warns_of_a_run_that_cannot_resume(void **state) {
  (void)state;
  game *self = game_at(5);
  self->cannot_resume = true;
  const uint64_t before = checksum_of(self);
  save(self->world);
  ASSERT_HAS(self->warnings, "rule 'patrol' was waiting at a save");
  OK(load(self->world, NULL));
  assert_int_equal(checksum_of(self), before);
  play_to(self, 6);
  ASSERT_HAS(self->journal, AMBUSH_STARTS);
  close_game(self);
}

static void a_reload_restarts_a_run_whose_place_is_gone(void **state) {
  (void)state;
  game *self = game_at(5);
  self->lost_because = "its wait is gone";
  reload(self);
  assert_int_equal(self->aborts, 2);
  ASSERT_HAS(self->warnings, "rule 'ambush' cannot go on");
  ASSERT_HAS(self->warnings, "(its wait is gone), so it starts again");
  play_to(self, 6);
  ASSERT_HAS(self->journal, AMBUSH_STARTS);
  assert_int_equal(self->aborts, 2);
  close_game(self);
}

static void on_load_keeps_its_meaning(void **state) {
  (void)state;
  game *self = game_at(5);
  save(self->world);
  self->on_load = RPG_ON_LOAD_RESTART;
  reload(self);
  assert_int_equal(self->aborts, 2);
  const uint64_t after_reload = checksum_of(self);
  OK(load(self->world, NULL));
  assert_int_equal(checksum_of(self), after_reload);
  play_to(self, 6);
  ASSERT_HAS(self->journal, AMBUSH_STARTS);
  const uint64_t before = checksum_of(self);
  reload(self);
  assert_int_equal(checksum_of(self), before);
  assert_string_equal(self->warnings, "");
  close_game(self);
}

static void a_new_max_stacks_reads_the_reloaded_modifiers(void **state) {
  (void)state;
  game *self = game_at(1);
  self->ward_stacks = "capacity - 1";
  reload(self);
  save(self->world);
  const node *ward = first_of(member_of(tree.nodes, "effects"));
  assert_int_equal(value_of(member_of(ward, "max_stacks")).integer, 4);
  assert_int_equal(value_of(member_of(ward, "stacks")).integer, 4);
  close_game(self);
}

/* ---- Damage ---- */

static bool is_in_list(const node *at, const char *key) {
  while (at->parent != NULL && at->parent != tree.nodes)
    at = at->parent;
  return strcmp(at->key, key) == 0;
}

static void try_damaged_save(game *self) {
  const uint64_t before = checksum_of(self);
  const rpg_status status = load(self->world, NULL);
  if (status != RPG_OK) {
    assert_true(status == RPG_ERROR_FILE || status == RPG_ERROR_UNKNOWN);
    assert_int_equal(checksum_of(self), before);
  }
  for (int i = 0; i < 3; i++) {
    OK(rpg_world_check(self->world));
    OK(rpg_tick(self->world));
  }
  self->journal[0] = '\0';
}

static void a_damaged_save_is_refused_or_sound(void **state) {
  (void)state;
  static const rpg_tree_value DAMAGES[] = {{.kind = RPG_TREE_INTEGER, .integer = 0},
                                           {.kind = RPG_TREE_INTEGER, .integer = 2},
                                           {.kind = RPG_TREE_INTEGER, .integer = 999},
                                           {.kind = RPG_TREE_BOOLEAN},
                                           {.kind = RPG_TREE_TEXT, .text = "dying", .size = 5}};
  game *self = open_game(3);
  play_to(self, 19);
  save(self->world);
  for (node *at = tree.nodes; at < tree.nodes + tree.count; at++) {
    const rpg_tree_value sound = at->value;
    const bool matters = is_in_list(at, "runs") || is_in_list(at, "watchers") ||
                         is_in_list(at, "queue") || is_in_list(at, "script");
    for (size_t i = 0; matters && i < sizeof DAMAGES / sizeof *DAMAGES; i++) {
      at->value = DAMAGES[i];
      try_damaged_save(self);
    }
    at->value = sound;
  }
  close_game(self);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_load_at_any_tick_goes_on_as_the_unbroken_game),
      cmocka_unit_test(a_reload_at_any_tick_changes_nothing),
      cmocka_unit_test(a_refused_run_fails_the_load_and_changes_nothing),
      cmocka_unit_test(options_restart_or_drop_runs),
      cmocka_unit_test(a_wait_for_a_dropped_event_restarts),
      cmocka_unit_test(a_save_warns_of_a_run_that_cannot_resume),
      cmocka_unit_test(a_reload_restarts_a_run_whose_place_is_gone),
      cmocka_unit_test(on_load_keeps_its_meaning),
      cmocka_unit_test(a_new_max_stacks_reads_the_reloaded_modifiers),
      cmocka_unit_test(a_damaged_save_is_refused_or_sound)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
