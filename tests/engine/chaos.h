/* A world in which every hook, watcher, condition and run does something at random.
 * They act through the public API, from inside whatever else is going on. Choices come from the
 * world's own generator.
 */
#ifndef RPG_TEST_CHAOS_H
#define RPG_TEST_CHAOS_H

#include <rpg/engine.h>

enum { CHAOS_HANDLES = 32 };

typedef struct chaos {
  rpg_world *world;
  rpg_callback callback;
  rpg_handle handles[CHAOS_HANDLES]; /* recent things that can be removed or owned */
  int eagerness;                     /* the chance in a hundred that a callback acts */
  const char *fault;                 /* the first broken promise */
  uint64_t starts, finishes, calls, runs_begun, runs_ended, uses;
  bool was_loaded; /* a save holds no attachments, by which effects are followed */
  int depth, deepest;
  const uint8_t *choices; /* a fuzzer's: while they last, they stand in for the generator */
  size_t choice_count;
} chaos;

/* Defines the content in `self->world`. */
void chaos_begin(chaos *self);
/* One random call, as the host would make it. */
void chaos_act(chaos *self);
/* Despawns everything, with callbacks that only count. */
void chaos_end(chaos *self);

#endif
