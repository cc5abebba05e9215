/* The world that saves and exports are read into, and what must hold of it afterwards. */
#ifndef RPG_TEST_FUZZ_SCENE_H
#define RPG_TEST_FUZZ_SCENE_H

#include "fuzz.h"

#include "rpg/rpg.h"
#include "rpg/save_files.h"
#include "rpg/snapshots.h"

#include <string.h>

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): libFuzzer passes no context. */
static rpg_runtime *runtime;
static rpg_snapshot *beginning;
static uint64_t first_checksum;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

static void must(rpg_status status) {
  require_that(status == RPG_OK, rpg_runtime_error_message(runtime));
}

static void run(const char *code) {
  must(rpg_runtime_start_text(runtime, "fuzz", (rpg_bytes){code, strlen(code)}));
}

static void close_runtime(void) {
  rpg_snapshot_release(beginning);
  rpg_runtime_destroy(runtime);
}

static void open_runtime(void) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.memory = 32 << 20;
  def.world.limits.call_instructions = 20000; /* an edited loop may have no end */
  REQUIRE(rpg_runtime_create(&def, &runtime) == RPG_OK);
  must(rpg_runtime_add_folder(runtime, "tests/runtime/faults"));
  must(rpg_runtime_add_folder(runtime, "tests/samples"));
  run("require('scene').define(); rpg.spawn('wolf', { archetype = 'wolf' }); require 'vigil'");
  must(rpg_checksum(rpg_runtime_world(runtime), &first_checksum));
  must(rpg_take_snapshot(rpg_runtime_world(runtime), RPG_SNAPSHOT_BARE, &beginning));
  REQUIRE(atexit(close_runtime) == 0);
}

/* Not in Lua, since a save may have changed any global. */
static void save_and_load(rpg_world *world) {
  rpg_saved saved;
  must(rpg_save(world, &saved));
  const rpg_status status = rpg_load(world, saved.text, saved.size, NULL);
  rpg_saved_free(&saved);
  must(status);
}

static void despawn_all(rpg_world *world) {
  rpg_entity_list entities;
  for (int left = 1000;
       left > 0 && rpg_list_entities(world, (rpg_name){0, 0}, &entities) == RPG_OK &&
       entities.count > 0;
       left--)
    must(rpg_despawn(world, entities.items[0]));
}

static rpg_world *restore_scene(void) {
  if (runtime == NULL)
    open_runtime();
  rpg_world *world = rpg_runtime_world(runtime);
  must(rpg_restore(world, beginning, NULL));
  rpg_clear_reports(world);
  return world;
}

static void require_unchanged(rpg_world *world) {
  uint64_t checksum = 0;
  must(rpg_checksum(world, &checksum));
  REQUIRE(checksum == first_checksum);
  must(rpg_world_check(world));
}

static void play_on(rpg_world *world) {
  must(rpg_world_check(world));
  for (int tick = 0; tick < 3; tick++) {
    must(rpg_runtime_tick(runtime));
    must(rpg_world_check(world));
  }
  save_and_load(world);
  despawn_all(world);
  must(rpg_runtime_tick(runtime));
  must(rpg_world_check(world));
}

#endif
