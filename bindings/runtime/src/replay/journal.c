/* Making a recording: the journal of what has happened. */
#include "replay/input_copy.h"
#include "replay/recording.h"
#include "rpg/saves.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* For each of these that a world holds, one more tick passes between full checksums. */
#define BYTES_PER_FULL_CHECKSUM ((size_t)512 << 10)

rpg_digest rpg_digest_of_hash(uint64_t hash) {
  rpg_digest digest;
  snprintf(digest.digits, sizeof digest.digits, "%016" PRIx64, hash);
  return digest;
}

rpg_status rpg_digest_of_world(rpg_world *world, bool is_full, rpg_digest *digest) {
  if (!is_full) {
    snprintf(digest->digits, sizeof digest->digits, "%08" PRIx32, rpg_quick_checksum(world));
    return RPG_OK;
  }
  uint64_t checksum = 0;
  rpg_status status = rpg_checksum(world, &checksum);
  *digest = rpg_digest_of_hash(checksum);
  return status;
}

rpg_status rpg_runtime_start_recording(rpg_runtime *runtime) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  if (runtime->play->position.has_begun)
    return rpg_set_error(runtime->world, RPG_ERROR_STATE,
                         "a recording must start before the first script, input and tick");
  runtime->replay.is_recording = true;
  runtime->replay.arena.allocator = rpg_allocator_of(runtime->world);
  return RPG_OK;
}

void rpg_journal_close(rpg_replay_state *replay) {
  rpg_host_free(replay->journal);
  rpg_arena_free(replay->arena);
}

/* ---- Entries. Once the arena has failed, the recording fails when it is written. ---- */

static void add_entry(rpg_runtime *runtime, rpg_journal_entry entry) {
  rpg_replay_state *replay = &runtime->replay;
  rpg_replay_position *position = &runtime->play->position;
  position->has_begun = true;
  assert(position->journal_head <= replay->journal_count);
  rpg_journal_entry *journal = replay->arena.failed
                                   ? NULL
                                   : rpg_grow_array(replay->arena.allocator, replay->journal,
                                                    replay->journal_count, sizeof *journal);
  if (!journal) {
    replay->recording_fault = "memory ran out";
    return;
  }
  entry.previous = position->journal_head;
  replay->journal = journal;
  replay->journal[replay->journal_count++] = entry;
  position->journal_head = replay->journal_count;
}

static int64_t next_tick(const rpg_runtime *runtime) { return runtime->play->position.ticks + 1; }

static const char *copy_text(rpg_arena *arena, const char *text) {
  return text ? rpg_arena_copy(arena, text, strlen(text)) : NULL;
}

/* ---- Inputs ---- */

/* Whether one is being made. Either way it is now too late to begin one. */
static bool records_input(rpg_runtime *runtime) {
  runtime->play->position.has_begun = true;
  return runtime->replay.is_recording;
}

static void add_input(rpg_runtime *runtime, rpg_recorded_input input) {
  rpg_arena *arena = &runtime->replay.arena;
  input.tick = next_tick(runtime);
  input.name = copy_text(arena, input.name);
  add_entry(runtime, (rpg_journal_entry){.kind = RPG_JOURNAL_INPUT,
                                         .input = rpg_arena_copy(arena, &input, sizeof input)});
}

void rpg_record_script(rpg_runtime *runtime, const rpg_found_file *source) {
  if (!records_input(runtime))
    return;
  rpg_replay_state *replay = &runtime->replay;
  const rpg_bytes text = source ? source->contents : (rpg_bytes){0};
  if (!source)
    replay->recording_fault = "a main script was a C function";
  else if (!text.data)
    add_input(runtime, (rpg_recorded_input){.kind = RPG_RECORDED_FILE, .name = source->path});
  else if (memchr(text.data, 0, text.size))
    replay->recording_fault = "a main script that was given as text had a zero byte";
  else
    add_input(runtime,
              (rpg_recorded_input){.kind = RPG_RECORDED_SCRIPT,
                                   .name = source->path,
                                   .script = rpg_arena_copy(&replay->arena, text.data, text.size)});
}

void rpg_record_arguments(rpg_runtime *runtime, rpg_text_list arguments) {
  if (!records_input(runtime))
    return;
  rpg_arena *arena = &runtime->replay.arena;
  const char **texts = rpg_arena_alloc(arena, arguments.count, sizeof *texts);
  for (size_t i = 0; texts && i < arguments.count; i++) {
    texts[i] = copy_text(arena, arguments.items[i]);
    if (!arguments.items[i])
      runtime->replay.recording_fault = "an argument was null";
  }
  add_input(runtime, (rpg_recorded_input){.kind = RPG_RECORDED_ARGUMENTS,
                                          .arguments = {texts, arguments.count}});
}

void rpg_record_reload(rpg_runtime *runtime, const char *module) {
  if (runtime->replay.is_recording)
    add_input(runtime, (rpg_recorded_input){.kind = RPG_RECORDED_RELOAD, .name = module});
}

void rpg_record_input(rpg_runtime *runtime, const rpg_input_def *input, bool is_scheduled) {
  if (records_input(runtime))
    add_input(runtime,
              (rpg_recorded_input){.is_scheduled = is_scheduled,
                                   .def = rpg_copy_input_to_arena(&runtime->replay.arena, input)});
}

/* ---- Results, reads and ticks ---- */

rpg_recorded_result rpg_copy_result(rpg_arena *arena, const char *function,
                                    const rpg_host_call *call) {
  const size_t count = call->error ? 0 : call->result_count;
  rpg_plain *values = rpg_arena_alloc(arena, count, sizeof *values);
  for (size_t i = 0; values && i < count; i++) {
    values[i] = rpg_normal_plain(call->results[i]);
    values[i].text = copy_text(arena, values[i].text);
  }
  return (rpg_recorded_result){0, function, copy_text(arena, call->error), values, count};
}

void rpg_record_result(rpg_runtime *runtime, const char *function, const rpg_host_call *call) {
  if (!runtime->replay.is_recording)
    return;
  rpg_arena *arena = &runtime->replay.arena;
  rpg_recorded_result result = rpg_copy_result(arena, function, call);
  result.tick = next_tick(runtime);
  add_entry(runtime, (rpg_journal_entry){.kind = RPG_JOURNAL_RESULT,
                                         .result = rpg_arena_copy(arena, &result, sizeof result)});
}

/* Reads with the same contents share one copy. */
void rpg_record_read(rpg_runtime *runtime, const rpg_found_file *file, rpg_bytes contents,
                     uint64_t hash) {
  rpg_replay_state *replay = &runtime->replay;
  if (!replay->is_recording || !file->path)
    return;
  rpg_arena *arena = &replay->arena;
  const rpg_journal_read *same = replay->latest_read;
  while (same && same->hash != hash)
    same = same->older;
  contents.data = same ? same->contents.data : rpg_arena_copy(arena, contents.data, contents.size);
  const rpg_journal_read read = {
      next_tick(runtime), copy_text(arena, file->name), copy_text(arena, file->path), hash,
      contents,           replay->latest_read};
  replay->latest_read = rpg_arena_copy(arena, &read, sizeof read);
  add_entry(runtime, (rpg_journal_entry){.kind = RPG_JOURNAL_READ, .read = replay->latest_read});
}

void rpg_record_tick(rpg_runtime *runtime) {
  if (!runtime->replay.is_recording)
    return;
  rpg_replay_position *position = &runtime->play->position;
  rpg_memory_use memory = rpg_world_memory(runtime->world);
  bool is_full =
      position->quick_checksums >= (memory.engine + memory.script) / BYTES_PER_FULL_CHECKSUM;
  position->quick_checksums = is_full ? 0 : position->quick_checksums + 1;
  rpg_journal_entry entry = {.kind = RPG_JOURNAL_CHECKSUM};
  if (rpg_digest_of_world(runtime->world, is_full, &entry.checksum) == RPG_OK)
    add_entry(runtime, entry);
  else
    runtime->replay.recording_fault = "memory ran out";
}
