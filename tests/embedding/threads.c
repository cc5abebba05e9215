/* Two worlds on two threads, with a third reading their snapshots. Under ThreadSanitizer it shows
 * that they share nothing. */
#include "rpg/rpg.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORLDS = 2, ROUNDS = 6, TICKS_A_ROUND = 40 };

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

static void *play(void *checksum) {
  rpg_runtime *runtime = NULL;
  REQUIRE(rpg_runtime_create(NULL, &runtime) == RPG_OK);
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
  REQUIRE(rpg_checksum(world, checksum) == RPG_OK && rpg_reports(world).count == 0);
  REQUIRE(rpg_runtime_destroy(runtime) == RPG_OK);
  return NULL;
}

int main(void) {
  pthread_t threads[WORLDS];
  uint64_t checksums[WORLDS];
  for (int i = 0; i < WORLDS; i++)
    REQUIRE(pthread_create(&threads[i], NULL, play, &checksums[i]) == 0);
  for (int i = 0; i < WORLDS; i++)
    REQUIRE(pthread_join(threads[i], NULL) == 0);
  REQUIRE(checksums[0] == checksums[1]);
  return EXIT_SUCCESS;
}
