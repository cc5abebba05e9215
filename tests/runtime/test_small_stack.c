/* On a small stack, runaway nesting is an error, and ordinary play is the same. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "scene.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* AddressSanitizer has to be told of each switch of stacks. */
#if defined(__GLIBC__) && !defined(RPG_TEST_IS_SANITIZED)
#define HAS_FIBERS
#include <ucontext.h>
#endif

/* musl adds a little to its default of 128 KiB. */
enum { MUSLS_STACK = 136 << 10, SMALL_STACK = 256 << 10, LARGE_STACK = 2 << 20 };

/* cmocka may fail only on its own thread, so the other one leaves its results here. */
typedef struct job {
  rpg_runtime *runtime;
  const char *script;
  int ticks;
  rpg_status status;
  uint64_t checksum;
  char message[RPG_RECORDING_MESSAGE_SIZE];
} job;

static job prepare(const char *script, int ticks, size_t stack_size) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.stack_size = stack_size;
  def.world.limits.nesting = 48;
  job self = {.script = script, .ticks = ticks};
  OK(rpg_runtime_create(&def, &self.runtime));
  OK(rpg_runtime_add_folder(self.runtime, "examples/arena"));
  return self;
}

static void *play(void *context) {
  job *self = context;
  self->status = self->script ? rpg_runtime_run_file(self->runtime, self->script) : RPG_OK;
  self->script = NULL;
  for (int tick = 0; tick < self->ticks && self->status == RPG_OK; tick++)
    self->status = rpg_runtime_tick(self->runtime);
  if (self->status == RPG_OK)
    self->status = rpg_checksum(rpg_runtime_world(self->runtime), &self->checksum);
  return NULL;
}

static void on_a_thread(size_t stack_size, void *(*work)(void *context), void *context) {
  pthread_attr_t attributes;
  pthread_t thread;
#ifdef _WIN32
  skip(); /* there the size is only what is committed at first */
#endif
  assert_int_equal(pthread_attr_init(&attributes), 0);
  assert_int_equal(pthread_attr_setstacksize(&attributes, stack_size), 0);
  assert_int_equal(pthread_create(&thread, &attributes, work, context), 0);
  assert_int_equal(pthread_join(thread, NULL), 0);
  pthread_attr_destroy(&attributes);
}

static void finish(job *self) {
  rpg_world *world = rpg_runtime_world(self->runtime);
  if (self->status != RPG_OK || rpg_world_check(world) != RPG_OK)
    fail_msg("%s", rpg_error_message(world));
  rpg_runtime_destroy(self->runtime);
}

static void runaway_nesting_is_an_error(void **state) {
  (void)state;
  job self = prepare("tests/runtime/nesting.lua", 1, 0);
  on_a_thread(SMALL_STACK, play, &self);
  assert_false(rpg_runtime_wants_tick(self.runtime));
  finish(&self);
}

/* In each tick, a rule nests until that is an error, and notes how deep it got. */
static job prepare_to_measure(size_t stack_size) {
  job self = prepare(NULL, 1, stack_size);
  scene game = {.runtime = self.runtime, .world = rpg_runtime_world(self.runtime)};
  run_script(&game,
             "rpg.var('depth', 0)\n"
             "local diver = rpg.spawn('diver')\n"
             "local depth\n"
             "local function dive() depth = depth + 1; ('x'):gsub('.', dive) end\n"
             "rpg.rule('dive', { run = function()\n"
             "  while true do depth = 0; pcall(dive); diver.depth = depth; rpg.wait(0.001) end\n"
             "end })\n");
  return self;
}

static int64_t depth_of(const job *self) {
  rpg_world *world = rpg_runtime_world(self->runtime);
  int64_t depth = 0;
  OK(self->status);
  OK(rpg_get_int(world, rpg_entity_by_number(world, 1), rpg_intern(world, "depth"), &depth));
  return depth;
}

/* The depth that Lua's own limit allows. */
static int64_t full_depth(void) {
  job self = prepare_to_measure(0);
  play(&self);
  const int64_t depth = depth_of(&self);
  finish(&self);
  return depth;
}

static void each_thread_has_its_own_depth(void **state) {
  (void)state;
  job self = prepare_to_measure(0);
  on_a_thread(SMALL_STACK, play, &self);
  assert_in_range(depth_of(&self), 10, full_depth() - 1);
  on_a_thread(LARGE_STACK, play, &self);
  assert_int_equal(depth_of(&self), full_depth());
  finish(&self);
}

static void the_host_can_allow_less_than_a_thread_has(void **state) {
  (void)state;
  job self = prepare_to_measure(SMALL_STACK);
  play(&self);
  assert_in_range(depth_of(&self), 10, full_depth() - 1);
  finish(&self);
}

#ifdef HAS_FIBERS

static job *fibers_job; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static void enter_fiber(void) { play(fibers_job); }

static void play_on_a_fiber(size_t stack_size, job *self) {
  ucontext_t thread;
  ucontext_t fiber;
  assert_int_equal(getcontext(&fiber), 0);
  fiber.uc_stack = (stack_t){.ss_sp = malloc(stack_size), .ss_size = stack_size};
  fiber.uc_link = &thread;
  fibers_job = self;
  makecontext(&fiber, enter_fiber, 0);
  assert_int_equal(swapcontext(&thread, &fiber), 0);
  fibers_job = NULL;
  free(fiber.uc_stack.ss_sp);
}

static void a_fiber_is_small_unless_the_host_says_otherwise(void **state) {
  (void)state;
  job unknown = prepare_to_measure(0);
  play_on_a_fiber(SMALL_STACK, &unknown);
  assert_in_range(depth_of(&unknown), 10, full_depth() - 1);
  finish(&unknown);
  job known = prepare_to_measure(LARGE_STACK);
  play_on_a_fiber(LARGE_STACK, &known);
  assert_int_equal(depth_of(&known), full_depth());
  finish(&known);
}

#endif

static void *create_and_play(void *context) {
  job *self = context;
  rpg_runtime *other = NULL;
  if (rpg_runtime_create(NULL, &other) != RPG_OK)
    snprintf(self->message, sizeof self->message, "%s", rpg_error_message(NULL));
  return play(self);
}

static void scripts_are_refused_a_thread_that_is_too_small(void **state) {
  (void)state;
  job self = prepare_to_measure(0);
  on_a_thread(MUSLS_STACK, create_and_play, &self);
  assert_mentions(self.message, "256 KiB");
  assert_int_equal(self.status, RPG_ERROR_LIMIT);
  assert_mentions(rpg_runtime_error_message(self.runtime), "stack");
  assert_int_equal(rpg_now(rpg_runtime_world(self.runtime)), 0);
  play(&self);
  finish(&self);
}

typedef struct chain {
  rpg_world *world;
  rpg_entity_id entity;
  rpg_name last_stat;
  int64_t last_value;
  int calls;
  bool was_refused;
  char report[128];
} chain;

static void keep_report(void *context, rpg_log_level level, const char *message) {
  chain *self = context;
  (void)level;
  snprintf(self->report, sizeof self->report, "%s", message);
}

/* Reads the deepest stat, and has the next buff start. */
static void go_deeper(void *context, rpg_world *world, rpg_call *call) {
  chain *self = context;
  volatile char frame[4 << 10] = {0};
  char name[16];
  (void)call;
  snprintf(name, sizeof name, "link%d", ++self->calls + frame[0]);
  (void)rpg_set_base(world, self->entity, rpg_intern(world, "s0"), RPG_INT(self->calls));
  (void)rpg_get_int(world, self->entity, self->last_stat, &self->last_value);
  const rpg_status status = rpg_apply(world, self->entity, rpg_intern(world, name), NULL, NULL);
  self->was_refused |= status == RPG_REFUSED_LOOP;
}

static void *start_chain(void *context) {
  chain *self = context;
  (void)rpg_apply(self->world, self->entity, rpg_intern(self->world, "link0"), NULL, NULL);
  return NULL;
}

static void a_world_without_scripts_needs_less(void **state) {
  (void)state;
  enum { LINKS = 100 };
  chain self = {0};
  OK(rpg_world_create(NULL, &self.world));
  rpg_set_log(self.world, keep_report, &self);
  const rpg_named_callback on_start = {"start",
                                       rpg_register_callback(self.world, go_deeper, &self)};
  for (int i = 0; i < LINKS; i++) {
    char name[16];
    char formula[32];
    snprintf(name, sizeof name, "s%d", i);
    snprintf(formula, sizeof formula, "s%d + 1", i - 1);
    rpg_stat_def stat = rpg_default_stat_def();
    stat.name = name;
    stat.base = i == 0 ? NULL : formula;
    OK(rpg_define_stat(self.world, &stat));
    self.last_stat = rpg_intern(self.world, name);
    snprintf(name, sizeof name, "link%d", i);
    rpg_buff_def buff = rpg_default_buff_def();
    buff.effect.name = name;
    buff.effect.hooks = &on_start;
    buff.effect.hook_count = 1;
    OK(rpg_define_buff(self.world, &buff));
  }
  rpg_spawn_def spawn = rpg_default_spawn_def();
  spawn.name = "hero";
  OK(rpg_spawn(self.world, &spawn, &self.entity));
  on_a_thread(MUSLS_STACK, start_chain, &self);
  /* The size of frames decides whether room ends before a buff, which is refused, or before its
   * hook, which runs later. */
  assert_in_range(self.calls, 4, LINKS);
  assert_int_equal(self.was_refused, self.calls < LINKS);
  assert_mentions(self.report, "too deep for the stack");
  assert_int_equal(self.last_value, self.calls + LINKS - 1);
  OK(rpg_world_check(self.world));
  OK(rpg_world_destroy(self.world));
}

static void a_game_that_moves_between_threads_plays_as_on_a_large_stack(void **state) {
  (void)state;
  job large = prepare("examples/arena.lua", 600, 0);
  play(&large);
  job small = prepare("examples/arena.lua", 200, 0);
  on_a_thread(SMALL_STACK, play, &small);
  play(&small);
  on_a_thread(SMALL_STACK, play, &small);
  assert_int_equal(small.checksum, large.checksum);
  finish(&large);
  finish(&small);
}

static void *read_deep_recording(void *context) {
  job *self = context;
  char text[4096];
  memset(text, '[', sizeof text);
  rpg_recording *recording = NULL;
  self->status =
      rpg_recording_read_text((rpg_bytes){text, sizeof text}, NULL, &recording, self->message);
  return NULL;
}

static void a_deep_recording_is_refused(void **state) {
  (void)state;
  job self = {0};
  on_a_thread(SMALL_STACK, read_deep_recording, &self);
  assert_int_equal(self.status, RPG_ERROR_FILE);
  assert_mentions(self.message, "maximum parsing depth");
}

static void a_smaller_stack_is_refused(void **state) {
  (void)state;
  rpg_world_def def = rpg_default_world_def();
  def.stack_size = SMALL_STACK - 1;
  rpg_world *world = NULL;
  assert_int_equal(rpg_world_create(&def, &world), RPG_ERROR_ARGUMENT);
  assert_mentions(rpg_error_message(NULL), "stack_size");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      /* The smallest come first, since glibc may give a thread the larger stack of an old one. */
      cmocka_unit_test(scripts_are_refused_a_thread_that_is_too_small),
      cmocka_unit_test(a_world_without_scripts_needs_less),
      cmocka_unit_test(runaway_nesting_is_an_error),
      cmocka_unit_test(each_thread_has_its_own_depth),
      cmocka_unit_test(the_host_can_allow_less_than_a_thread_has),
#ifdef HAS_FIBERS
      cmocka_unit_test(a_fiber_is_small_unless_the_host_says_otherwise),
#endif
      cmocka_unit_test(a_game_that_moves_between_threads_plays_as_on_a_large_stack),
      cmocka_unit_test(a_deep_recording_is_refused),
      cmocka_unit_test(a_smaller_stack_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
