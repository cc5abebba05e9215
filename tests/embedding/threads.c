/* Two worlds on two threads, with a third reading their snapshots. Under ThreadSanitizer it shows
 * that they share nothing but their cache, and that a cache bears several threads at once. */
#include "rpg/rpg.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORLDS = 2, ROUNDS = 6, TICKS_A_ROUND = 40, MAKERS = 3 };

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition) {
  if (!holds) {
    fprintf(stderr, "failed: %s\n", condition);
    exit(EXIT_FAILURE);
  }
}

static void *read_snapshot(void *snapshot) {
  rpg_diff *everything = NULL;
  REQUIRE(rpg_snapshot_diff(NULL, snapshot, &everything) == RPG_OK && everything->count > 1);
  rpg_diff_free(everything);
  rpg_snapshot_release(snapshot);
  return NULL;
}

static void run_ticks(rpg_runtime *runtime) {
  for (int tick = 0; tick < TICKS_A_ROUND; tick++)
    REQUIRE(rpg_runtime_tick(runtime) == RPG_OK);
  REQUIRE(rpg_poll(rpg_runtime_world(runtime), NULL) == RPG_OK);
}

typedef struct worker {
  pthread_t thread;
  rpg_cache *cache;
  uint64_t checksum;
} worker;

static rpg_runtime *create_runtime(rpg_cache *cache) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.cache = cache;
  rpg_runtime *runtime = NULL;
  REQUIRE(rpg_runtime_create(&def, &runtime) == RPG_OK);
  return runtime;
}

static void *make_worlds(void *context) {
  worker *self = context;
  for (int round = 0; round < ROUNDS; round++) {
    rpg_runtime *runtime = create_runtime(self->cache);
    REQUIRE(rpg_runtime_run_file(runtime, "examples/arena.lua") == RPG_OK);
    REQUIRE(rpg_runtime_reload(runtime, "arena.affixes") == RPG_OK);
    REQUIRE(rpg_checksum(rpg_runtime_world(runtime), &self->checksum) == RPG_OK);
    REQUIRE(rpg_cache_usage(self->cache).misses > 0);
    REQUIRE(rpg_runtime_destroy(runtime) == RPG_OK);
  }
  return NULL;
}

static void *play(void *context) {
  worker *self = context;
  rpg_runtime *runtime = create_runtime(self->cache);
  rpg_world *world = rpg_runtime_world(runtime);
  REQUIRE(rpg_subscribe(world, RPG_NOTICE_EVENT, (rpg_name){0}) == RPG_OK);
  REQUIRE(rpg_runtime_run_file(runtime, "examples/arena.lua") == RPG_OK);
  for (int round = 0; round < ROUNDS; round++) {
    rpg_snapshot *snapshot = NULL;
    pthread_t reader;
    REQUIRE(rpg_take_snapshot(world, RPG_SNAPSHOT_READABLE, &snapshot) == RPG_OK);
    REQUIRE(pthread_create(&reader, NULL, read_snapshot, rpg_snapshot_retain(snapshot)) == 0);
    run_ticks(runtime);
    REQUIRE(rpg_restore(world, snapshot, NULL) == RPG_OK);
    rpg_snapshot_release(snapshot);
    run_ticks(runtime);
    REQUIRE(pthread_join(reader, NULL) == 0);
  }
  REQUIRE(rpg_checksum(world, &self->checksum) == RPG_OK && rpg_reports(world).count == 0);
  REQUIRE(rpg_runtime_destroy(runtime) == RPG_OK);
  return NULL;
}

/* The workers must agree. Gives what became of their cache. */
static rpg_cache_use work_together(void *(*work)(void *), int count, size_t capacity) {
  rpg_cache_def def = rpg_default_cache_def();
  def.capacity = capacity;
  rpg_cache *cache = NULL;
  REQUIRE(rpg_cache_create(&def, &cache) == RPG_OK);
  worker workers[MAKERS];
  for (int i = 0; i < count; i++) {
    workers[i].cache = cache;
    REQUIRE(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
  }
  for (int i = 0; i < count; i++) {
    REQUIRE(pthread_join(workers[i].thread, NULL) == 0);
    REQUIRE(workers[i].checksum == workers[0].checksum);
  }
  const rpg_cache_use use = rpg_cache_usage(cache);
  rpg_cache_release(cache);
  return use;
}

int main(void) {
  const size_t ample = rpg_default_cache_def().capacity;
  work_together(play, WORLDS, ample);
  const rpg_cache_use all = work_together(make_worlds, MAKERS, ample);
  REQUIRE(all.hits > all.misses);
  /* Now entries are evicted while other threads read them. */
  const rpg_cache_use part = work_together(make_worlds, MAKERS, all.bytes - 1);
  REQUIRE(part.entries < all.entries && part.misses > all.misses);
  return EXIT_SUCCESS;
}
