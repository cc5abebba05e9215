/* Memory runs out at each allocation of a rich scene in turn, Lua's and the engine's alike. */
#include "core/world.h"
#include "rpg/internal/tooling.h"
#include "rpg/rpg.h"
#include "rpg/snapshots.h"

#include <lua.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define PLAY_AS_BEFORE "assert(scene.play() == account)"
/* Tables and arrays keep the room that they once needed. */
enum { SPARE_BYTES = 4 << 10 };

typedef struct fixture {
  rpg_runtime *runtime;
  rpg_world *world;
  uint64_t failing; /* which allocation */
} fixture;

static rpg_status run(const fixture *self, const char *code) {
  rpg_status status =
      rpg_runtime_start_text(self->runtime, "test", (rpg_bytes){code, strlen(code)});
  while (status == RPG_OK && rpg_runtime_wants_tick(self->runtime))
    status = rpg_runtime_tick(self->runtime);
  return status;
}

static void must(const fixture *self, rpg_status status) {
  if (status != RPG_OK)
    fail_msg("at allocation %d: %s", (int)self->failing, rpg_runtime_error_message(self->runtime));
}

static int open_stage(void **state) {
  fixture *self = *state = test_calloc(1, sizeof(fixture));
  assert_int_equal(rpg_runtime_create(NULL, &self->runtime), RPG_OK);
  self->world = rpg_runtime_world(self->runtime);
  must(self, rpg_runtime_add_folder(self->runtime, "tests/runtime/faults"));
  must(self, run(self, "scene = require 'scene'"));
  return 0;
}

static int close_stage(void **state) {
  rpg_runtime_destroy(((fixture *)*state)->runtime);
  test_free(*state);
  return 0;
}

/* False once the code has no allocation left to fail. */
static bool fail_next_allocation(fixture *self, const char *code) {
  (void)rpg_heap_exhaust_after(self->world->heap, ++self->failing);
  const rpg_status status = run(self, code);
  if (status != RPG_OK && !strstr(rpg_runtime_error_message(self->runtime), "not enough memory"))
    must(self, status);
  must(self, rpg_world_check(self->world));
  must(self, rpg_runtime_tick(self->runtime));
  must(self, rpg_world_check(self->world));
  const bool ran_out = rpg_heap_exhaust_after(self->world->heap, 0);
  must(self, rpg_runtime_tick(self->runtime));
  return ran_out;
}

/* From a new runtime, so that what is made only once fails too. */
static void a_new_world_stays_whole(void **state) {
  fixture *self = *state;
  rpg_snapshot *beginning = NULL;
  must(self, rpg_take_snapshot(self->world, RPG_SNAPSHOT_BARE, &beginning));
  while (fail_next_allocation(self, "scene.define(); scene.play(); rpg.load((rpg.save()))")) {
    must(self, rpg_world_check(self->world));
    must(self, rpg_restore(self->world, beginning, NULL));
  }
  rpg_snapshot_release(beginning);
  assert_true(self->failing > 500);
}

typedef struct census {
  size_t anchors, threads, objects;
} census;

/* The binding keeps attachments in the registry, and the threads of runs in a table there. */
static int take_census(lua_State *lua) {
  census *counts = lua_touserdata(lua, 1);
  for (lua_pushnil(lua); lua_next(lua, LUA_REGISTRYINDEX); lua_pop(lua, 1)) {
    counts->anchors += lua_type(lua, -1) >= LUA_TTABLE;
    if (lua_istable(lua, -1))
      for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        counts->threads += lua_islightuserdata(lua, -2);
  }
  return 0;
}

static census play_and_clear(const fixture *self) {
  census counts = {0};
  must(self, run(self, "scene.clear(); " PLAY_AS_BEFORE "; scene.clear()"));
  must(self, rpg_runtime_start_function(self->runtime, take_census, &counts));
  /* Despawned readers of the world's values are let go only in batches. */
  const rpg_world *world = self->world;
  counts.objects = world->objects.allocated_count - world->world_readers.count;
  for (uint32_t i = 0; i < world->world_readers.count; i++) {
    const rpg_handle reader = rpg_objects_handle(&world->objects, world->world_readers.items[i]);
    counts.anchors -= rpg_attachment(world, reader) != 0;
  }
  return counts;
}

/* In one world, so that whatever leaks adds up. */
static void nothing_leaks_and_play_goes_on(void **state) {
  fixture *self = *state;
  must(self, run(self, "scene.define(); account = scene.play()"));
  const census before = play_and_clear(self);
  const rpg_memory_use memory = rpg_world_memory(self->world);
  assert_true(before.anchors > 0 && before.threads > 0);
  while (fail_next_allocation(self, "scene.play()")) {
    const census after = play_and_clear(self);
    if (after.anchors != before.anchors || after.threads != before.threads) {
      fail_msg("at allocation %d: %d attachments and %d threads more", (int)self->failing,
               (int)(after.anchors - before.anchors), (int)(after.threads - before.threads));
    }
    assert_int_equal(after.objects, before.objects);
  }
  assert_true(self->failing > 200);
  (void)play_and_clear(self);
  assert_in_range(rpg_world_memory(self->world).engine, 0, memory.engine + SPARE_BYTES);
  assert_in_range(rpg_world_memory(self->world).script, 0, memory.script + SPARE_BYTES);
}

static void another_world_is_not_affected(void **state) {
  fixture *self = *state;
  void *other = NULL;
  must(self, run(self, "scene.define(); account = scene.play()\n"
                       "kept = rpg.transient({}); kept.checksum = rpg.checksum()"));
  open_stage(&other);
  must(other, run(other, "scene.define(); scene.play(); scene.play = nil; table.concat = nil\n"
                         "math.randomseed(9); rpg.rule('spin', { run = load('::a:: goto a') })\n"
                         "rpg.tick()"));
  (void)rpg_heap_exhaust_after(((fixture *)other)->world->heap, 1);
  assert_int_equal(run(other, "scene.define()"), RPG_ERROR_LIMIT);
  must(self, run(self, "assert(rpg.checksum() == kept.checksum and #rpg.errors() == 0)\n"
                       "scene.clear(); " PLAY_AS_BEFORE));
  close_stage(&other);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(a_new_world_stays_whole, open_stage, close_stage),
      cmocka_unit_test_setup_teardown(nothing_leaks_and_play_goes_on, open_stage, close_stage),
      cmocka_unit_test_setup_teardown(another_world_is_not_affected, open_stage, close_stage),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
