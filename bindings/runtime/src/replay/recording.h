/* What a recording holds, whether it is being made or has been read. */
#ifndef RPG_RUNTIME_REPLAY_RECORDING_H
#define RPG_RUNTIME_REPLAY_RECORDING_H

#include "rpg/recordings.h"
#include "runtime_state.h"
#include "scripts/scripts.h"
#include "json/document.h"

#include <stdatomic.h>

#define RPG_RECORDING_FORMAT "rpgrun recording"
#define RPG_RECORDING_VERSION 2
/* The checksums of earlier versions cover other state than this program's do. */
#define RPG_RECORDING_OLDEST_COMPARABLE 2
/* A checksum or a file's hash, and a quick checksum, in hexadecimal. */
#define RPG_FULL_DIGITS 16
#define RPG_QUICK_DIGITS 8
#define RPG_HEX_DIGITS "0123456789abcdef"

/* X(member) for each of rpg_limits. */
/* clang-format off */
#define RPG_EACH_LIMIT(X) \
  X(call_instructions) X(cascade_instructions) X(tick_instructions) X(memory) X(nesting) \
  X(cascade_calls) X(generations) X(tick_events) X(entities) X(waiting_runs) X(held_triggers) \
  X(timers) X(displays) X(effects_per_entity)
/* clang-format on */

typedef struct rpg_digest {
  char digits[RPG_FULL_DIGITS + 1];
} rpg_digest;

rpg_digest rpg_digest_of_hash(uint64_t hash);
/* Fails as rpg_checksum() does. */
rpg_status rpg_digest_of_world(rpg_world *world, bool is_full, rpg_digest *digest);

/* ---- Its items. Each `tick` is the one that came next, from the start of the recording. ---- */

typedef struct rpg_recorded_input {
  int64_t tick;
  enum {
    RPG_RECORDED_INPUT, /* the host's */
    RPG_RECORDED_ARGUMENTS,
    RPG_RECORDED_FILE,
    RPG_RECORDED_SCRIPT,
    RPG_RECORDED_RELOAD
  } kind;
  bool is_scheduled;
  const rpg_input_def *def;
  rpg_text_list arguments;
  const char *name; /* of the file, the script or the module */
  const char *script;
} rpg_recorded_input;

/* What a host function gave. */
typedef struct rpg_recorded_result {
  int64_t tick;
  const char *function;
  const char *error; /* or null */
  const rpg_plain *values;
  size_t count;
} rpg_recorded_result;

/* A script or a sheet as it was read. A module that is reloaded is read twice, and the disk has
 * only its later text. So a recording holds each version that the disk can no longer repeat, and
 * finds it again by its name and its moment. */
typedef struct rpg_file_version {
  int64_t tick, inputs; /* the second is how many had begun */
  const char *name;
  rpg_bytes contents;
} rpg_file_version;

typedef struct rpg_recorded_file {
  const char *name;
  rpg_digest hash;
} rpg_recorded_file;

/* ---- One that has been read (recording_reader.c) ---- */

/* It has been checked, and its paths lead from the working folder. */
struct rpg_recording {
  atomic_size_t references;
  rpg_document document; /* most texts point into it */
  rpg_arena arena;
  int64_t version;
  rpg_world_def settings; /* with the allocator of all this */
  int64_t interrupted;
  rpg_text_list folders, host_functions;
  rpg_recorded_file *files;
  rpg_file_version *versions;
  rpg_recorded_input *inputs;
  rpg_recorded_result *results;
  rpg_digest *checksums; /* one for each tick, and then the final one */
  size_t file_count, version_count, input_count, result_count, tick_count;
};

/* For another rpg_recording_free(). */
rpg_recording *rpg_recording_retain(const rpg_recording *recording);

/* ---- The journal that one is made from (journal.c) ---- */

typedef struct rpg_journal_read {
  int64_t tick;
  const char *name, *path;
  uint64_t hash;
  rpg_bytes contents;
  const struct rpg_journal_read *older; /* whatever has been undone */
} rpg_journal_read;

typedef enum rpg_journal_kind {
  RPG_JOURNAL_INPUT,
  RPG_JOURNAL_RESULT,
  RPG_JOURNAL_CHECKSUM,
  RPG_JOURNAL_READ
} rpg_journal_kind;

/* Entries are only ever added, each after the one that the world's block names as its newest. They
 * form a tree, and after any restore the path from that entry back to the root is exactly what led
 * to the world as it is. */
typedef struct rpg_journal_entry {
  size_t previous; /* as `journal_head` */
  rpg_journal_kind kind;
  union {
    const rpg_recorded_input *input;
    const rpg_recorded_result *result;
    const rpg_journal_read *read;
    rpg_digest checksum;
  };
} rpg_journal_entry;

/* What the runtime tells a recording. `source` is null for a main script that is a C function. */
void rpg_record_script(rpg_runtime *runtime, const rpg_found_file *source);
void rpg_record_arguments(rpg_runtime *runtime, rpg_text_list arguments);
void rpg_record_reload(rpg_runtime *runtime, const char *module);
void rpg_record_input(rpg_runtime *runtime, const rpg_input_def *input, bool is_scheduled);
void rpg_record_result(rpg_runtime *runtime, const char *function, const rpg_host_call *call);
void rpg_record_read(rpg_runtime *runtime, const rpg_found_file *file, rpg_bytes contents,
                     uint64_t hash);
void rpg_record_tick(rpg_runtime *runtime);
void rpg_journal_close(rpg_replay_state *replay);

/* It shares the function's name, and has no tick. If memory is out, the arena has failed. */
rpg_recorded_result rpg_copy_result(rpg_arena *arena, const char *function,
                                    const rpg_host_call *call);

#endif
