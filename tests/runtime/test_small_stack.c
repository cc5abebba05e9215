/* On a thread with 256 KiB of stack, runaway nesting is an error, and ordinary play is the same. */
#include "scene.h"

#include <pthread.h>
#include <stdio.h>

enum { SMALL_STACK = 256 << 10 };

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

static void on_a_small_thread(void *(*work)(void *context), job *self) {
  pthread_attr_t attributes;
  pthread_t thread;
  assert_int_equal(pthread_attr_init(&attributes), 0);
  assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
  assert_int_equal(pthread_create(&thread, &attributes, work, self), 0);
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
  job self = prepare("tests/runtime/nesting.lua", 1, SMALL_STACK);
  on_a_small_thread(play, &self);
  assert_false(rpg_runtime_wants_tick(self.runtime));
  finish(&self);
}

static void a_game_that_moves_between_threads_plays_as_on_a_large_stack(void **state) {
  (void)state;
  job large = prepare("examples/arena.lua", 600, 0);
  play(&large);
  job small = prepare("examples/arena.lua", 200, SMALL_STACK);
  on_a_small_thread(play, &small);
  play(&small);
  on_a_small_thread(play, &small);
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
  on_a_small_thread(read_deep_recording, &self);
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
      cmocka_unit_test(runaway_nesting_is_an_error),
      cmocka_unit_test(a_game_that_moves_between_threads_plays_as_on_a_large_stack),
      cmocka_unit_test(a_deep_recording_is_refused),
      cmocka_unit_test(a_smaller_stack_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
