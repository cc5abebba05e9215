/* Playing a recording, and comparing the world with its checksums. */
#include "replay/replay.h"

#include "replay/recording.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* Whether an item comes before the next tick. */
static bool is_due(const rpg_runtime *runtime, int64_t tick) {
  return tick <= runtime->play->position.ticks + 1;
}

/* The first that has not been replayed, or null. */
static const rpg_recorded_result *next_result(const rpg_runtime *runtime) {
  const rpg_recording *source = runtime->replay.source;
  const size_t replayed = runtime->play->position.results_replayed;
  return replayed < source->result_count ? &source->results[replayed] : NULL;
}

bool rpg_runtime_is_replaying(const rpg_runtime *runtime) {
  return runtime && runtime->play->position.is_replaying;
}

void rpg_replay_answer(rpg_runtime *runtime, const char *function, rpg_host_call *call) {
  rpg_replay_position *position = &runtime->play->position;
  assert(position->is_replaying && runtime->replay.source);
  const rpg_recorded_result *answer = next_result(runtime);
  if (answer && is_due(runtime, answer->tick) && strcmp(answer->function, function) == 0) {
    call->error = answer->error;
    for (call->result_count = 0; call->result_count < answer->count; call->result_count++)
      call->results[call->result_count] = answer->values[call->result_count];
    position->results_replayed++;
    return;
  }
  position->has_diverged = true;
  call->error = "the recording has no such call here";
}

const rpg_file_version *rpg_replay_version(const rpg_runtime *runtime, const char *name) {
  const rpg_replay_position *position = &runtime->play->position;
  const rpg_recording *source = runtime->replay.source;
  for (size_t i = 0; position->is_replaying && i < source->version_count; i++) {
    const rpg_file_version *version = &source->versions[i];
    if (version->tick == position->ticks + 1 &&
        version->inputs == (int64_t)position->inputs_replayed && strcmp(version->name, name) == 0)
      return version;
  }
  return NULL;
}

/* A reload or a host's input may have failed when it was recorded too; the checksums will tell. */
static rpg_status play_input(rpg_runtime *runtime, const rpg_recorded_input *input) {
  switch (input->kind) {
  case RPG_RECORDED_ARGUMENTS:
    return rpg_runtime_set_arguments(runtime, input->arguments);
  case RPG_RECORDED_FILE:
    return rpg_runtime_start_file(runtime, input->name);
  case RPG_RECORDED_SCRIPT:
    return rpg_runtime_start_text(runtime, input->name,
                                  (rpg_bytes){input->script, strlen(input->script)});
  case RPG_RECORDED_RELOAD:
    rpg_runtime_reload(runtime, input->name);
    return RPG_OK;
  default:
    rpg_inputs_apply(runtime, input->def, input->is_scheduled);
    return RPG_OK;
  }
}

/* ---- Comparing ---- */

static bool has_comparable_checksums(const rpg_runtime *runtime) {
  return runtime->replay.source->version >= RPG_RECORDING_OLDEST_COMPARABLE;
}

static void warn_of_old_checksums(rpg_runtime *runtime) {
  char warning[RPG_RECORDING_MESSAGE_SIZE];
  snprintf(warning, sizeof warning,
           "the recording has format version %" PRId64 ", so its checksums cannot be compared; "
           "'rpgrun replay OLD --record NEW' writes it again with new ones",
           runtime->replay.source->version);
  rpg_warn(runtime->world, warning);
}

/* Null if the recording does not list the file. */
static const char *hash_of_file(const rpg_recording *source, const char *name) {
  for (size_t i = 0; i < source->file_count; i++)
    if (strcmp(source->files[i].name, name) == 0)
      return source->files[i].hash.digits;
  return NULL;
}

void rpg_replay_compare_file(rpg_runtime *runtime, const rpg_found_file *file, uint64_t hash) {
  if (!rpg_runtime_is_replaying(runtime))
    return;
  const char *expected = hash_of_file(runtime->replay.source, file->name);
  /* An older format comes from an older program, whose standard library is bound to differ. */
  bool should_match =
      file->path ? !rpg_replay_version(runtime, file->name) : has_comparable_checksums(runtime);
  if (expected && should_match && strcmp(expected, rpg_digest_of_hash(hash).digits) != 0) {
    char warning[RPG_RECORDING_MESSAGE_SIZE];
    snprintf(warning, sizeof warning, "'%s' has changed since the recording was made",
             file->path ? file->path : file->name);
    rpg_warn(runtime->world, warning);
  }
}

/* How many of the recorded checksums before `end` are quick ones, with no full one between. */
static int64_t quick_checksums_before(const rpg_runtime *runtime, int64_t end) {
  const rpg_digest *checksums = runtime->replay.source->checksums;
  int64_t start = end;
  while (start > 0 && strlen(checksums[start - 1].digits) == RPG_QUICK_DIGITS)
    start--;
  return end - start;
}

/* Without checksums, a call that was left out shows only in its result, which no one has taken. */
static bool has_unused_result(const rpg_runtime *runtime, int64_t last_tick) {
  const rpg_recorded_result *result = next_result(runtime);
  return result && result->tick <= last_tick;
}

/* `place` is the checksum's among those recorded; the final one comes after them. */
static rpg_status compare(rpg_runtime *runtime, int64_t place) {
  const rpg_recording *source = runtime->replay.source;
  assert(place >= 0 && (size_t)place <= source->tick_count);
  const bool is_final = (size_t)place == source->tick_count;
  const char *expected = source->checksums[place].digits;
  bool is_full = has_comparable_checksums(runtime) && strlen(expected) == RPG_FULL_DIGITS;
  char cause[128];
  if (runtime->play->position.has_diverged) {
    snprintf(cause, sizeof cause, "scripts called a host function that they did not call then");
  } else if (has_comparable_checksums(runtime)) {
    rpg_digest found;
    rpg_status status = rpg_digest_of_world(runtime->world, is_full, &found);
    if (status != RPG_OK || strcmp(found.digits, expected) == 0)
      return status;
    snprintf(cause, sizeof cause, "the checksum is %s, and was %s", found.digits, expected);
  } else if (has_unused_result(runtime, place + 1)) {
    snprintf(cause, sizeof cause, "scripts did not call a host function that they called then");
  } else {
    return RPG_OK;
  }
  char doubt[128] = "";
  if (is_full && quick_checksums_before(runtime, place) > 0)
    snprintf(doubt, sizeof doubt,
             " (quick checksums agreed, but could have missed it for %" PRId64 " ticks)",
             quick_checksums_before(runtime, place));
  return rpg_runtime_error(runtime, RPG_ERROR_DESYNC,
                           "the replay differs from the recording at %stick %" PRId64 ": %s%s",
                           is_final ? "its end, after " : "", rpg_now(runtime->world), cause,
                           doubt);
}

/* ---- Playing ---- */

static rpg_status play_up_to_the_next_tick(rpg_runtime *runtime, rpg_status status) {
  rpg_replay_position *position = &runtime->play->position;
  const rpg_recording *source = runtime->replay.source;
  while (status == RPG_OK && position->inputs_replayed < source->input_count &&
         is_due(runtime, source->inputs[position->inputs_replayed].tick))
    status = play_input(runtime, &source->inputs[position->inputs_replayed++]);
  bool is_last = (size_t)position->ticks == source->tick_count;
  if (status == RPG_OK && is_last)
    status = compare(runtime, position->ticks);
  position->is_replaying = status == RPG_OK && !is_last;
  return status;
}

rpg_status rpg_replay_follow_tick(rpg_runtime *runtime, rpg_status status) {
  if (status == RPG_OK)
    status = compare(runtime, runtime->play->position.ticks - 1);
  return play_up_to_the_next_tick(runtime, status);
}

static rpg_status apply_environment(rpg_runtime *runtime) {
  const rpg_recording *source = runtime->replay.source;
  for (size_t i = 0; i < source->host_functions.count; i++)
    if (!rpg_host_functions_declare(runtime, source->host_functions.items[i]))
      return rpg_set_error(runtime->world, RPG_ERROR_LIMIT, "not enough memory for a replay");
  rpg_status status = RPG_OK;
  for (size_t i = 0; status == RPG_OK && i < source->folders.count; i++)
    status = rpg_runtime_add_folder(runtime, source->folders.items[i]);
  return status;
}

/* A replay takes these two limits from its recording, since their defaults differ by release. */
static rpg_world_def with_limits_of(const rpg_recording *recording, rpg_world_def def) {
  def.limits.cascade_instructions = recording->settings.limits.cascade_instructions;
  def.limits.tick_instructions = recording->settings.limits.tick_instructions;
  return def;
}

static bool same_settings(const rpg_world_def *one, const rpg_world_def *other) {
#define SAME_LIMIT(name) &&one->limits.name == other->limits.name
  return one->seed == other->seed && one->tick_rate == other->tick_rate RPG_EACH_LIMIT(SAME_LIMIT);
}

rpg_status rpg_runtime_start_replay(rpg_runtime *runtime, const rpg_recording *recording) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  const rpg_world_def def =
      recording ? with_limits_of(recording, runtime->def.world) : runtime->def.world;
  if (!recording || !same_settings(&recording->settings, &def))
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT,
                         "a replay needs a recording, and a runtime made with its settings");
  if (runtime->play->position.has_begun || runtime->replay.source)
    return rpg_set_error(runtime->world, RPG_ERROR_STATE,
                         "a replay needs a runtime that has run nothing");
  runtime->def.world = def;
  rpg_script_set_instruction_limits(runtime->world, def.limits.cascade_instructions,
                                    def.limits.tick_instructions);
  runtime->replay.source = rpg_recording_retain(recording);
  runtime->replay.stopped_at = recording->interrupted;
  if (runtime->replay.stopped_at > 0)
    runtime->sandbox.must_stop = rpg_main_script_must_stop;
  runtime->play->position.is_replaying = true;
  if (!has_comparable_checksums(runtime))
    warn_of_old_checksums(runtime);
  return play_up_to_the_next_tick(runtime, apply_environment(runtime));
}
