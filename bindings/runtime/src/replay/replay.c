/* Playing a recording, and comparing the world with its checksums. */
#include "replay/replay.h"

#include "replay/recording.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static json_t *recorded(const rpg_runtime *runtime, const char *key) {
  return json_object_get(runtime->replay.source, key);
}

static const char *text_of(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

/* The item of a timed list at `place`, if it comes before the next tick. */
static json_t *due_item(const rpg_runtime *runtime, const char *list, size_t place) {
  json_t *item = json_array_get(recorded(runtime, list), place);
  json_int_t tick = json_integer_value(json_object_get(item, "tick"));
  return tick <= runtime->play->position.ticks + 1 ? item : NULL;
}

bool rpg_runtime_is_replaying(const rpg_runtime *runtime) {
  return runtime && runtime->play->position.is_replaying;
}

void rpg_replay_answer(rpg_runtime *runtime, const char *function, rpg_host_call *call) {
  rpg_replay_position *position = &runtime->play->position;
  assert(position->is_replaying && runtime->replay.source);
  const json_t *answer = due_item(runtime, "host_results", position->results_replayed);
  if (answer && strcmp(text_of(answer, "call"), function) == 0 && rpg_decode_answer(answer, call)) {
    position->results_replayed++;
    return;
  }
  position->has_diverged = true;
  call->error = "the recording has no such call here";
}

/* ---- Inputs ---- */

static rpg_status set_arguments(rpg_runtime *runtime, const json_t *arguments) {
  size_t count = json_array_size(arguments);
  const char **texts = rpg_host_alloc(rpg_allocator_of(runtime->world), count + 1, sizeof *texts);
  if (!texts)
    return rpg_set_error(runtime->world, RPG_ERROR_LIMIT, "not enough memory for the arguments");
  for (size_t i = 0; i < count; i++)
    texts[i] = json_string_value(json_array_get(arguments, i));
  rpg_status status = rpg_runtime_set_arguments(runtime, (rpg_text_list){texts, count});
  rpg_host_free(texts);
  return status;
}

static rpg_status play_input(rpg_runtime *runtime, json_t *input) {
  const char *script = text_of(input, "script");
  if (json_object_get(input, "arguments"))
    return set_arguments(runtime, json_object_get(input, "arguments"));
  if (text_of(input, "file"))
    return rpg_runtime_start_file(runtime, text_of(input, "file"));
  if (script)
    return rpg_runtime_start_text(runtime, text_of(input, "name"),
                                  (rpg_bytes){script, strlen(script)});
  /* It may have failed when it was recorded too; the checksums will tell. */
  if (text_of(input, "reload"))
    rpg_runtime_reload(runtime, text_of(input, "reload"));
  else
    rpg_inputs_apply(runtime, input);
  return RPG_OK;
}

/* ---- Comparing ---- */

static int64_t recorded_version(const rpg_runtime *runtime) {
  return json_integer_value(recorded(runtime, "version"));
}

static bool has_comparable_checksums(const rpg_runtime *runtime) {
  return recorded_version(runtime) >= RPG_RECORDING_OLDEST_COMPARABLE;
}

static void warn_of_old_checksums(rpg_runtime *runtime) {
  char warning[RPG_RECORDING_MESSAGE_SIZE];
  snprintf(warning, sizeof warning,
           "the recording has format version %" PRId64 ", so its checksums cannot be compared; "
           "'rpgrun replay OLD --record NEW' writes it again with new ones",
           recorded_version(runtime));
  rpg_warn(runtime->world, warning);
}

void rpg_replay_compare_file(rpg_runtime *runtime, const rpg_found_file *file, uint64_t hash) {
  const char *expected = text_of(recorded(runtime, "files"), file->name);
  /* An older format comes from an older program, whose standard library is bound to differ. */
  bool should_match =
      rpg_runtime_is_replaying(runtime) &&
      (file->path ? !rpg_replay_version(runtime, file->name) : has_comparable_checksums(runtime));
  if (expected && should_match && strcmp(expected, rpg_digest_of_hash(hash).digits) != 0) {
    char warning[RPG_RECORDING_MESSAGE_SIZE];
    snprintf(warning, sizeof warning, "'%s' has changed since the recording was made",
             file->path ? file->path : file->name);
    rpg_warn(runtime->world, warning);
  }
}

/* How many of the recorded checksums before `end` are quick ones, with no full one between. */
static int64_t quick_checksums_before(const rpg_runtime *runtime, int64_t end) {
  const json_t *checksums = recorded(runtime, "checksums");
  int64_t start = end;
  while (start > 0 &&
         json_string_length(json_array_get(checksums, (size_t)start - 1)) == RPG_QUICK_DIGITS)
    start--;
  return end - start;
}

/* Without checksums, a call that was left out shows only in its result, which no one has taken. */
static bool has_unused_result(const rpg_runtime *runtime, int64_t last_tick) {
  const json_t *result =
      json_array_get(recorded(runtime, "host_results"), runtime->play->position.results_replayed);
  return result && json_integer_value(json_object_get(result, "tick")) <= last_tick;
}

/* `place` is the checksum's among those recorded; the final one comes after them. */
static rpg_status compare(rpg_runtime *runtime, int64_t place) {
  const json_t *listed = json_array_get(recorded(runtime, "checksums"), (size_t)place);
  const char *expected = json_string_value(listed ? listed : recorded(runtime, "final_checksum"));
  assert(expected && place >= 0); /* the reader has checked the recording */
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
                           listed ? "" : "its end, after ", rpg_now(runtime->world), cause, doubt);
}

/* ---- Playing ---- */

static rpg_status play_up_to_the_next_tick(rpg_runtime *runtime, rpg_status status) {
  rpg_replay_position *position = &runtime->play->position;
  while (status == RPG_OK && due_item(runtime, "inputs", position->inputs_replayed))
    status = play_input(runtime, due_item(runtime, "inputs", position->inputs_replayed++));
  bool is_last = (size_t)position->ticks == json_array_size(recorded(runtime, "checksums"));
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
  const json_t *functions = recorded(runtime, "host_functions");
  for (size_t i = 0; i < json_array_size(functions); i++)
    if (!rpg_host_functions_declare(runtime, json_string_value(json_array_get(functions, i))))
      return rpg_set_error(runtime->world, RPG_ERROR_LIMIT, "not enough memory for a replay");
  const json_t *folders = recorded(runtime, "folders");
  rpg_status status = RPG_OK;
  for (size_t i = 0; status == RPG_OK && i < json_array_size(folders); i++)
    status = rpg_runtime_add_folder(runtime, json_string_value(json_array_get(folders, i)));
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
  runtime->replay.source = json_incref(recording->root);
  runtime->replay.stopped_at = json_integer_value(recorded(runtime, "interrupted"));
  if (runtime->replay.stopped_at > 0)
    runtime->sandbox.must_stop = rpg_main_script_must_stop;
  runtime->play->position.is_replaying = true;
  if (!has_comparable_checksums(runtime))
    warn_of_old_checksums(runtime);
  return play_up_to_the_next_tick(runtime, apply_environment(runtime));
}
