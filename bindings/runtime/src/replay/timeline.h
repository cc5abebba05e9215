/* All that comes into a run from outside: inputs and host functions, and their recording. */
#ifndef RPG_RUNTIME_TIMELINE_H
#define RPG_RUNTIME_TIMELINE_H

#include "rpg/inputs.h"

struct json_t;

/* In the world's block, so that a restore goes back in the recording and the replay too. */
typedef struct rpg_timeline_place {
  int64_t ticks;          /* run by this runtime, across resets and loads */
  size_t journal_head;    /* 1 + the index of the newest entry; 0 if there is none */
  size_t quick_checksums; /* recorded since the last full one */
  size_t inputs_replayed, results_replayed, files_compared;
  bool is_replaying;
  bool replay_is_astray; /* scripts have called another host function than the recorded one */
  bool has_begun;        /* something has happened that a recording would hold */
} rpg_timeline_place;

/* Outside the block. It starts as all zeros. */
typedef struct rpg_timeline {
  /* inputs.c */
  struct rpg_scheduled_input *schedule; /* by era, tick and player */
  size_t scheduled_count, schedule_capacity;

  /* host_functions.c */
  struct rpg_host_function *functions;
  size_t function_count;

  /* journal.c */
  bool is_recording;
  const char *recording_fault; /* why the journal lacks something, or null */
  struct rpg_journal_entry *journal;
  size_t journal_count, journal_capacity;

  /* replay.c */
  struct json_t *replay;

  /* sync_test.c */
  bool tests_sync;
  struct json_t *calls; /* of host functions, in the run of a tick that is being tested */
} rpg_timeline;

/* What rpg_runtime_tick() does, once the runtime may be entered. */
rpg_status rpg_timeline_tick(rpg_runtime *runtime);
/* The tick's inputs, the tick, and the main script: all that a sync test does twice. */
rpg_status rpg_timeline_step(rpg_runtime *runtime);
void rpg_timeline_close(rpg_timeline *timeline);

/* Gives one of the timeline's arrays room for one more than `count` items, and returns where it now
 * is. Null, with nothing changed, if memory is out. */
void *rpg_timeline_grow(void *items, size_t count, size_t *capacity, size_t item_size);

/* Sets the error message, and gives `status`. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 3, 4)))
#endif
rpg_status
rpg_timeline_fail(rpg_runtime *runtime, rpg_status status, const char *format, ...);

#endif
