/* Loads any bytes as a save.
 *
 * One that is refused changes nothing; one that is taken gives a world that is whole, plays on, and
 * can be saved and loaded again. It runs in the project's root. */
#include "json_mutator.h"

#include "rpg/rpg.h"
#include "rpg/save_files.h"
#include "rpg/snapshots.h"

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

/* The two parsers agree on what is JSON, but for a byte-order mark and for endless numbers. */
static void compare_with_jansson(const char *text, size_t size, const char *message) {
  const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  json_t *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, NULL);
  const bool blames_syntax =
      strstr(message, " (line ") != NULL && strncmp(message, "the save is damaged", 19) != 0;
  /* Jansson passes over a zero byte after a number or a word. */
  if (memchr(text, '\0', size) == NULL && strstr(message, "the number is too long") == NULL)
    require_that(blames_syntax == (root == NULL), message);
  json_decref(root);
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (runtime == NULL)
    open_runtime();
  rpg_world *world = rpg_runtime_world(runtime);
  must(rpg_restore(world, beginning, NULL));
  rpg_clear_reports(world);
  const bool is_loaded = rpg_load(world, (const char *)data, size, NULL) == RPG_OK;
  compare_with_jansson((const char *)data, size, is_loaded ? "" : rpg_error_message(world));
  if (!is_loaded) {
    uint64_t checksum = 0;
    must(rpg_checksum(world, &checksum));
    REQUIRE(checksum == first_checksum);
    must(rpg_world_check(world));
    return 0;
  }
  must(rpg_world_check(world));
  for (int tick = 0; tick < 3; tick++) {
    must(rpg_runtime_tick(runtime));
    must(rpg_world_check(world));
  }
  save_and_load(world);
  despawn_all(world);
  must(rpg_runtime_tick(runtime));
  must(rpg_world_check(world));
  return 0;
}
