/* A runtime with a script, for the tests of going back in time. */
#ifndef RPG_TESTS_SCENE_H
#define RPG_TESTS_SCENE_H

#include "rpg/rpg.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define OK(call) assert_int_equal(call, RPG_OK)
#define FAILS(self, call, status, words)                                                           \
  do {                                                                                             \
    assert_int_equal(call, status);                                                                \
    assert_mentions(rpg_error_message((self).world), words);                                       \
  } while (false)

typedef struct scene {
  rpg_runtime *runtime;
  rpg_world *world;
  char said[4096]; /* all that was printed or logged */
} scene;

static inline void assert_mentions(const char *text, const char *words) {
  if (!strstr(text, words))
    fail_msg("'%s' lacks '%s'", text, words);
}

static inline void keep_printed(void *context, const char *text, size_t length) {
  scene *self = context;
  size_t used = strlen(self->said);
  assert_true(used + length < sizeof self->said);
  memcpy(self->said + used, text, length);
  self->said[used + length] = '\0';
}

static inline void keep_logged(void *context, rpg_log_level level, const char *message) {
  (void)level;
  keep_printed(context, message, strcspn(message, "\n"));
  keep_printed(context, "\n", 1);
}

static inline void open_scene_with(scene *self, const rpg_runtime_def *def) {
  *self = (scene){0};
  OK(rpg_runtime_create(def, &self->runtime));
  self->world = rpg_runtime_world(self->runtime);
}

static inline void open_scene_in(scene *self, rpg_world_def world) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = world;
  def.context = self;
  def.print = keep_printed;
  def.log = keep_logged;
  open_scene_with(self, &def);
}

static inline void open_scene(scene *self) { open_scene_in(self, rpg_default_world_def()); }

static inline rpg_status try_script(scene *self, const char *code) {
  return rpg_runtime_start_text(self->runtime, "main", (rpg_bytes){code, strlen(code)});
}

static inline void run_script(scene *self, const char *code) {
  if (try_script(self, code) != RPG_OK)
    fail_msg("%s", rpg_error_message(self->world));
}

static inline void run_ticks(scene *self, int count) {
  for (int i = 0; i < count; i++)
    if (rpg_runtime_tick(self->runtime) != RPG_OK)
      fail_msg("%s", rpg_error_message(self->world));
}

static inline rpg_number value_of(scene *self, uint64_t entity, const char *name) {
  rpg_number value = 0;
  OK(rpg_get(self->world, rpg_entity_by_number(self->world, entity), rpg_intern(self->world, name),
             &value));
  return value;
}

static inline rpg_snapshot *take(scene *self) {
  rpg_snapshot *snapshot = NULL;
  OK(rpg_take_snapshot(self->world, RPG_SNAPSHOT_READABLE, &snapshot));
  return snapshot;
}

static inline rpg_input_def event_input(int64_t tick, const char *name,
                                        const rpg_input_field *field) {
  rpg_input_def input = rpg_default_input_def();
  input.tick = tick;
  input.entity = 1;
  input.name = name;
  input.fields = field;
  input.field_count = field != NULL;
  return input;
}

static inline rpg_status apply_code(scene *self, const char *code) {
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_CODE;
  input.code = code;
  return rpg_runtime_apply_input(self->runtime, &input);
}

/* A host function that keeps state of its own: it gives 1, 2, 3... */
static inline void count_calls(void *context, rpg_world *world, rpg_host_call *call) {
  (void)world;
  int *count = context;
  call->results[call->result_count++] =
      (rpg_plain){.type = RPG_PLAIN_NUMBER, .number = RPG_INT(++*count)};
}

#endif
