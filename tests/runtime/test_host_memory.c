/* A world whose memory the host supplies takes none from the system, and gives every byte back.
 *
 * The linker puts the functions below in place of the system's allocators, for the library alone.
 */
#include "scene.h"

#include <stdlib.h>

#ifndef __ELF__
int main(void) { return 77; }
#else

#define MIB ((size_t)1 << 20)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,cppcoreguidelines-avoid-non-const-global-*) */
static long calls_to_the_system;

#define WRAP(type, name, parameters, arguments)                                                    \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters;                                                                   \
  type __wrap_##name parameters {                                                                  \
    calls_to_the_system++;                                                                         \
    return __real_##name arguments;                                                                \
  }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *block, size_t size), (block, size))
WRAP(void *, rpg_platform_reserve, (size_t size), (size))
WRAP(void *, rpg_platform_reserve_at, (uintptr_t address, size_t size), (address, size))
WRAP(bool, rpg_platform_commit, (void *start, size_t size), (start, size))

static void *uncounted_malloc(size_t size) { return __real_malloc(size); }
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,cppcoreguidelines-avoid-non-const-global-*) */

/* ---- An allocator that keeps books, gives dirty memory, and can fail ---- */

typedef struct books {
  size_t bytes, largest;
  long requests, failing; /* the request that fails; 0 for none */
} books;

static void *reallocate(void *context, void *block, size_t old_size, size_t new_size) {
  books *kept = context;
  max_align_t *old = block ? (max_align_t *)block - 1 : NULL;
  assert_int_equal(old_size, old ? *(size_t *)old : 0);
  max_align_t *made = NULL;
  if (new_size > 0) {
    if (++kept->requests == kept->failing)
      return NULL;
    made = uncounted_malloc(sizeof *made + new_size);
    *(size_t *)made = new_size;
    memset(made + 1, 0xA5, new_size);
    if (block)
      memcpy(made + 1, block, old_size < new_size ? old_size : new_size);
  }
  free(old);
  kept->bytes += new_size - old_size;
  kept->largest = new_size > kept->largest ? new_size : kept->largest;
  return made ? made + 1 : NULL;
}

/* ---- A game that uses all that lies outside the block ---- */

static const char RULES[] =
    "rpg.stat('max_hp', { base = 100 }); rpg.resource('hp', { max = 'max_hp', life = true })\n"
    "rpg.buff('burning', { duration = 3, period = 0.05, damage = { amount = 1 } })\n"
    "rpg.event('order')\n"
    "rpg.rule('obey', { on = 'order', run = function(e, ev)\n"
    "  e:apply(ev.buff); e.data.count = rpg.host.count(); rpg.wait(1)\n"
    "end })\n"
    "rpg.rule('fault', { run = function() error(('long '):rep(400)) end })\n"
    "local data = rpg.spawn('hero').data; data.tiny, data.huge = 0.000002, 1 << 52\n"
    "for i = 1, 40 do data['key' .. i] = { i } end\n";

typedef struct game {
  rpg_runtime *runtime;
  rpg_snapshot *before, *after;
  rpg_entity_view *view;
  rpg_diff *diff;
  rpg_history *history;
  rpg_saved saved, exported;
  int calls;
  uint64_t checksum;
} game;

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const rpg_status status = call;                                                                \
    if (status != RPG_OK)                                                                          \
      return status;                                                                               \
  } while (false)

static rpg_status set_up(game *self, rpg_allocator allocator) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.memory = 2 * MIB;
  def.world.allocator = allocator;
  TRY(rpg_runtime_create(&def, &self->runtime));
  rpg_world *world = rpg_runtime_world(self->runtime);
  TRY(rpg_runtime_add_folder(self->runtime, "tests/samples"));
  TRY(rpg_runtime_add_host_function(self->runtime, "count", count_calls, &self->calls));
  TRY(rpg_runtime_start_text(self->runtime, "rules", (rpg_bytes){RULES, strlen(RULES)}));
  static const char sheet[] = "key,de\nbuff.burning.label,Brennend\n";
  TRY(rpg_load_strings(world, "strings.csv", (rpg_bytes){sheet, strlen(sheet)}));
  return rpg_subscribe(world, RPG_NOTICE_EVENT, (rpg_name){0});
}

static rpg_status play(game *self, rpg_allocator allocator) {
  TRY(set_up(self, allocator));
  rpg_world *world = rpg_runtime_world(self->runtime);
  const rpg_input_field buff = {"buff", {.type = RPG_PLAIN_TEXT, .text = "burning"}};
  const rpg_input_def input = event_input(1, "order", &buff);
  TRY(rpg_runtime_add_input(self->runtime, &input));
  TRY(rpg_take_snapshot(world, RPG_SNAPSHOT_READABLE, &self->before));
  TRY(rpg_history_create(world, NULL, &self->history));
  for (int tick = 0; tick < 10; tick++)
    TRY(rpg_runtime_tick(self->runtime));
  TRY(rpg_history_commit(self->history, "burn"));
  TRY(rpg_take_snapshot(world, RPG_SNAPSHOT_READABLE, &self->after));
  TRY(rpg_snapshot_diff(self->before, self->after, &self->diff));
  TRY(rpg_snapshot_view(self->after, 1, &self->view));
  TRY(rpg_save(world, &self->saved));
  TRY(rpg_restore(world, self->before, &(rpg_restoration){0}));
  TRY(rpg_load(world, self->saved.text, self->saved.size, NULL));
  const rpg_entity_id first = rpg_entity_by_number(world, 1);
  TRY(rpg_export(world, (rpg_entity_list){&first, 1}, &self->exported));
  TRY(rpg_import(world, self->exported.text, self->exported.size, NULL, NULL));
  TRY(rpg_runtime_tick(self->runtime));
  TRY(rpg_world_check(world));
  return rpg_checksum(world, &self->checksum);
}

/* The world goes first, since the rest may outlive it. */
static void end(game *self) {
  if (self->runtime)
    OK(rpg_world_check(rpg_runtime_world(self->runtime)));
  rpg_history_destroy(self->history);
  rpg_runtime_destroy(self->runtime);
  rpg_snapshot_release(self->before);
  rpg_snapshot_release(self->after);
  rpg_entity_view_free(self->view);
  rpg_diff_free(self->diff);
  rpg_saved_free(&self->saved);
  rpg_saved_free(&self->exported);
}

static uint64_t checksum_with(rpg_allocator allocator) {
  game self = {0};
  OK(play(&self, allocator));
  assert_true(rpg_runtime_is_repeatable(self.runtime));
  assert_int_equal(self.calls, 1);
  assert_int_equal(rpg_reports(rpg_runtime_world(self.runtime)).count, 1);
  end(&self);
  return self.checksum;
}

/* ---- The tests ---- */

static void callbacks_supply_everything_and_get_it_all_back(void **state) {
  (void)state;
  calls_to_the_system = 0;
  const uint64_t usual = checksum_with((rpg_allocator){0});
  assert_true(calls_to_the_system > 0);
  books kept = {0};
  calls_to_the_system = 0;
  assert_int_equal(checksum_with((rpg_allocator){reallocate, &kept}), usual);
  assert_int_equal(calls_to_the_system, 0);
  assert_int_equal(kept.largest, 6 * MIB);
  assert_int_equal(kept.bytes, 0);
}

static void so_do_they_for_scripts_and_sheets_on_disk(void **state) {
  (void)state;
  books kept = {0};
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.memory = 4 * MIB;
  def.world.allocator = (rpg_allocator){reallocate, &kept};
  calls_to_the_system = 0;
  scene arena;
  open_scene_with(&arena, &def);
  OK(rpg_runtime_run_file(arena.runtime, "examples/arena.lua"));
  run_ticks(&arena, 300);
  assert_int_equal(rpg_reports(arena.world).count, 0);
  rpg_runtime_destroy(arena.runtime);
  assert_int_equal(calls_to_the_system, 0);
  assert_int_equal(kept.bytes, 0);
}

static void one_buffer_supplies_everything_and_gets_it_all_back(void **state) {
  (void)state;
  const size_t size = 8 * MIB;
  void *buffer = memset(uncounted_malloc(size), 0xA5, size);
  rpg_allocator allocator;
  OK(rpg_buffer_allocator(buffer, size, &allocator));
  const uint64_t usual = checksum_with((rpg_allocator){0});
  calls_to_the_system = 0;
  assert_int_equal(checksum_with(allocator), usual);
  assert_int_equal(calls_to_the_system, 0);
  assert_non_null(allocator.reallocate(allocator.context, NULL, 0, size - 1024));

  game refused = {0};
  assert_int_equal(play(&refused, allocator), RPG_ERROR_LIMIT);
  assert_mentions(rpg_error_message(NULL), "not enough memory");
  free(buffer);
}

static void any_request_may_fail(void **state) {
  (void)state;
  const uint64_t usual = checksum_with((rpg_allocator){0});
  long failing = 0;
  for (bool has_failed = true; has_failed;) {
    books kept = {.failing = ++failing};
    game self = {0};
    const rpg_status status = play(&self, (rpg_allocator){reallocate, &kept});
    has_failed = kept.requests >= failing;
    kept.failing = 0;
    if (status == RPG_OK)
      assert_int_equal(self.checksum, usual);
    else
      assert_int_equal(status, has_failed ? RPG_ERROR_LIMIT : RPG_OK);
    end(&self);
    assert_int_equal(kept.bytes, 0);
  }
  assert_true(failing > 30);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(callbacks_supply_everything_and_get_it_all_back),
      cmocka_unit_test(so_do_they_for_scripts_and_sheets_on_disk),
      cmocka_unit_test(one_buffer_supplies_everything_and_gets_it_all_back),
      cmocka_unit_test(any_request_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
