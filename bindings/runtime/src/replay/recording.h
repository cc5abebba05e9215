/* The recording format, and the journal that a recording is made from. */
#ifndef RPG_RUNTIME_REPLAY_RECORDING_H
#define RPG_RUNTIME_REPLAY_RECORDING_H

#include "rpg/recordings.h"
#include "runtime_state.h"
#include "scripts/scripts.h"

#include <jansson.h>

#define RPG_RECORDING_FORMAT "rpgrun recording"
#define RPG_RECORDING_VERSION 2
/* The checksums of earlier versions cover other state than this program's do. */
#define RPG_RECORDING_OLDEST_COMPARABLE 2
/* A checksum or a file's hash, and a quick checksum, in hexadecimal. */
#define RPG_FULL_DIGITS 16
#define RPG_QUICK_DIGITS 8

/* X(member) for each of rpg_limits. */
/* clang-format off */
#define RPG_EACH_LIMIT(X) \
  X(call_instructions) X(cascade_instructions) X(tick_instructions) X(memory) X(nesting) \
  X(cascade_calls) X(generations) X(tick_events) X(entities) X(waiting_runs) X(held_triggers) \
  X(timers) X(displays) X(effects_per_entity)
/* clang-format on */

struct rpg_recording {
  json_t *root; /* it has been checked, and its paths lead from the working folder */
  rpg_world_def settings;
};

typedef struct rpg_digest {
  char digits[RPG_FULL_DIGITS + 1];
} rpg_digest;

rpg_digest rpg_digest_of_hash(uint64_t hash);
/* Fails as rpg_checksum() does. */
rpg_status rpg_digest_of_world(rpg_world *world, bool is_full, rpg_digest *digest);

/* Replaces each path in a recording by what `move` makes of it. False if that gives null. */
typedef json_t *rpg_path_mover(const char *folder, const char *path);
bool rpg_recording_move_paths(json_t *root, rpg_path_mover *move, const char *folder);

/* What the runtime tells a recording. `source` is null for a main script that is a C function. */
void rpg_record_script(rpg_runtime *runtime, const rpg_found_file *source);
void rpg_record_arguments(rpg_runtime *runtime, rpg_text_list arguments);
void rpg_record_reload(rpg_runtime *runtime, const char *module);
void rpg_record_tick(rpg_runtime *runtime);

/* ---- The journal ---- */

typedef enum rpg_journal_list {
  RPG_JOURNAL_INPUTS,
  RPG_JOURNAL_RESULTS,
  RPG_JOURNAL_CHECKSUMS,
  RPG_JOURNAL_READS
} rpg_journal_list;

/* Takes `item` over. While recording, a null item makes the recording fail when it is written. */
void rpg_journal_add(rpg_runtime *runtime, rpg_journal_list list, json_t *item);
void rpg_journal_close(rpg_replay_state *replay);

/* ---- The versions of files that a recording holds (file_versions.c) ---- */

void rpg_record_read(rpg_runtime *runtime, const rpg_found_file *file, rpg_bytes contents,
                     uint64_t hash);
/* Adds a read of the journal to the recording that is being written. Nonzero on failure. */
int rpg_put_read(rpg_runtime *runtime, json_t *root, const json_t *read, int64_t tick);
bool rpg_is_file_version(json_t *item);
/* The version that a replay must read now in place of this file, or null. */
const json_t *rpg_replay_version(const rpg_runtime *runtime, const char *name);
/* Gives null, or why it failed. The contents are good until the next file is read. */
const char *rpg_read_version(rpg_runtime *runtime, const json_t *version, rpg_bytes *contents);

/* ---- Inputs and plain values as JSON, the form in which they are recorded ---- */

/* Every number that is written as a real has at most this many digits. */
#define RPG_RECORDING_PRECISION JSON_REAL_PRECISION(15)

/* Null, or what is wrong with it. */
const char *rpg_plain_fault(const rpg_plain *value);

/* Each takes what has no fault, and gives null if a text is not UTF-8 or memory is out. */
json_t *rpg_encode_number(rpg_number number);
json_t *rpg_encode_plains(const rpg_plain *values, size_t count);
json_t *rpg_encode_input(const rpg_input_def *input);

/* Its fields are in order of name. */
typedef struct rpg_decoded_input {
  rpg_input_def def;
  rpg_input_field fields[RPG_MAX_INPUT_FIELDS];
  const json_t *import_options; /* for rpg_apply_recorded_import(), and not in `def` */
} rpg_decoded_input;

/* Each gives false if the JSON is no such thing. Texts point into the JSON. */
bool rpg_decode_number(const json_t *json, rpg_number *number);
bool rpg_decode_input(const json_t *json, rpg_decoded_input *input);
/* Fills in the call's results or its error. */
bool rpg_decode_answer(const json_t *json, rpg_host_call *call);

/* ---- Imports as inputs (import_input.c) ---- */

/* Null, or what is wrong with options that may be null. */
const char *rpg_import_options_fault(const rpg_import_def *options);
/* Copies them to `room` and points at the copy, unless that is null. Gives the size that they need.
 */
size_t rpg_copy_import_options(const rpg_import_def **options, void *room);
json_t *rpg_encode_import_options(const rpg_import_def *options);
bool rpg_are_import_options(const json_t *json);
rpg_status rpg_apply_recorded_import(rpg_world *world, const char *exported, const json_t *options);

#endif
