/* Making a recording: the journal of what has happened, and writing it as JSON. */
#include "replay/recording.h"

#include "platform.h"
#include "replay/replay.h"
#include "rpg/saves.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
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

static json_t *encode_digest(rpg_world *world, bool is_full) {
  rpg_digest digest;
  return rpg_digest_of_world(world, is_full, &digest) == RPG_OK ? json_string(digest.digits) : NULL;
}

/* ---- The journal ----
 * Entries are only ever added, each after the one that the world's block names as its newest. They
 * form a tree, and after any restore the path from that entry back to the root is exactly what led
 * to the world as it is. */

typedef struct rpg_journal_entry {
  size_t previous; /* as `journal_head` */
  int64_t ticks;   /* that had been run */
  rpg_journal_list list;
  json_t *item;
} rpg_journal_entry;

void rpg_journal_add(rpg_runtime *runtime, rpg_journal_list list, json_t *item) {
  rpg_replay_state *replay = &runtime->replay;
  rpg_replay_position *position = &runtime->play->position;
  position->has_begun = true;
  assert(position->journal_head <= replay->journal_count);
  rpg_journal_entry *journal =
      replay->is_recording && item
          ? rpg_grow_array(rpg_allocator_of(runtime->world), replay->journal, replay->journal_count,
                           sizeof *journal)
          : NULL;
  if (journal) {
    replay->journal = journal;
    replay->journal[replay->journal_count++] =
        (rpg_journal_entry){position->journal_head, position->ticks, list, item};
    position->journal_head = replay->journal_count;
    return;
  }
  if (replay->is_recording)
    replay->recording_fault = "a text was not UTF-8, or memory ran out";
  json_decref(item);
}

void rpg_journal_close(rpg_replay_state *replay) {
  for (size_t i = 0; i < replay->journal_count; i++)
    json_decref(replay->journal[i].item);
  rpg_host_free(replay->journal);
  json_decref(replay->contents);
}

/* ---- While the world runs ---- */

rpg_status rpg_runtime_start_recording(rpg_runtime *runtime) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  if (runtime->play->position.has_begun)
    return rpg_set_error(runtime->world, RPG_ERROR_STATE,
                         "a recording must start before the first script, input and tick");
  runtime->replay.is_recording = true;
  return RPG_OK;
}

void rpg_record_script(rpg_runtime *runtime, const rpg_found_file *source) {
  json_t *input = NULL;
  if (runtime->replay.is_recording && source)
    input = source->contents.data ? json_pack("{ss%ss}", "script", source->contents.data,
                                              source->contents.size, "name", source->path)
                                  : json_pack("{ss}", "file", source->path);
  rpg_journal_add(runtime, RPG_JOURNAL_INPUTS, input);
  if (runtime->replay.is_recording && !source)
    runtime->replay.recording_fault = "a main script was a C function";
}

void rpg_record_arguments(rpg_runtime *runtime, rpg_text_list arguments) {
  json_t *texts = runtime->replay.is_recording ? json_array() : NULL;
  for (size_t i = 0; texts && i < arguments.count; i++)
    if (json_array_append_new(texts, json_string(arguments.items[i])) != 0) {
      json_decref(texts);
      texts = NULL;
    }
  rpg_journal_add(runtime, RPG_JOURNAL_INPUTS,
                  texts ? json_pack("{so}", "arguments", texts) : NULL);
}

void rpg_record_reload(rpg_runtime *runtime, const char *module) {
  if (runtime->replay.is_recording)
    rpg_journal_add(runtime, RPG_JOURNAL_INPUTS, json_pack("{ss}", "reload", module));
}

void rpg_record_tick(rpg_runtime *runtime) {
  if (!runtime->replay.is_recording)
    return;
  rpg_replay_position *position = &runtime->play->position;
  rpg_memory_use memory = rpg_world_memory(runtime->world);
  bool is_full =
      position->quick_checksums >= (memory.engine + memory.script) / BYTES_PER_FULL_CHECKSUM;
  position->quick_checksums = is_full ? 0 : position->quick_checksums + 1;
  rpg_journal_add(runtime, RPG_JOURNAL_CHECKSUMS, encode_digest(runtime->world, is_full));
}

/* ---- Paths ---- */

bool rpg_recording_move_paths(json_t *root, rpg_path_mover *move, const char *folder) {
  json_t *folders = json_object_get(root, "folders");
  for (size_t i = 0; i < json_array_size(folders); i++)
    if (json_array_set_new(folders, i, move(folder, json_string_value(json_array_get(folders, i)))))
      return false;
  json_t *inputs = json_object_get(root, "inputs");
  for (size_t i = 0; i < json_array_size(inputs); i++) {
    json_t *input = json_array_get(inputs, i);
    const char *path = json_string_value(json_object_get(input, "file"));
    if (path && json_object_set_new(input, "file", move(folder, path)))
      return false;
  }
  return true;
}

static bool ends_a_part(char letter) { return letter == '/' || letter == '\0'; }

/* Both are real paths. On another drive there is no relative path. */
static json_t *relative_path(const char *from, const char *to) {
  size_t shared = 0;
  for (size_t at = 0; at == 0 || (from[at - 1] && from[at - 1] == to[at - 1]); at++)
    shared = ends_a_part(from[at]) && ends_a_part(to[at]) ? at : shared;
  if (from[0] != '/' ? shared == 0 : from[1] == '/' && shared < strlen("//?/C:"))
    return json_string(to);
  json_t *way = json_string(to[shared] ? to + shared + 1 : ".");
  for (const char *at = from + shared; way && *at; at++)
    if (*at == '/' && at[1]) {
      json_t *longer = json_sprintf("../%s", json_string_value(way));
      json_decref(way);
      way = longer;
    }
  return way;
}

static json_t *make_relative(const char *folder, const char *path) {
  char *real = rpg_platform_real_path(path);
  json_t *way = real ? relative_path(folder, real) : json_string(path);
  free(real);
  return way;
}

/* So that the recording plays from any working folder, and moves with its project. */
static bool make_paths_relative(json_t *root, const char *path) {
  json_t *folder = json_pack("s%+", path, rpg_folder_length(path), ".");
  char *real = folder ? rpg_platform_real_path(json_string_value(folder)) : NULL;
  /* If there is no such folder, writing will say so. */
  bool is_done = real ? rpg_recording_move_paths(root, make_relative, real) : folder != NULL;
  free(real);
  json_decref(folder);
  return is_done;
}

/* ---- Writing ---- */

static json_t *encode_limits(rpg_limits limits) {
  json_t *object = json_object();
  int failures = 0;
#define PUT_LIMIT(name)                                                                            \
  failures |= json_object_set_new(object, #name, json_integer((json_int_t)limits.name));
  RPG_EACH_LIMIT(PUT_LIMIT)
  if (failures == 0)
    return object;
  json_decref(object);
  return NULL;
}

/* These give nonzero on failure, as Jansson does. */
static int put_environment(const rpg_runtime *runtime, json_t *root) {
  int failures = 0;
  if (runtime->replay.stopped_at > 0)
    failures |= json_object_set_new(root, "interrupted", json_integer(runtime->replay.stopped_at));
  for (size_t i = 0; i < runtime->folder_count; i++)
    failures |=
        json_array_append_new(json_object_get(root, "folders"), json_string(runtime->folders[i]));
  for (size_t i = 0; i < runtime->replay.function_count; i++)
    failures |= json_array_append_new(json_object_get(root, "host_functions"),
                                      json_string(runtime->replay.functions[i].name));
  rpg_script_file_list files = rpg_runtime_files(runtime);
  for (size_t i = 0; i < files.count; i++)
    failures |= json_object_set_new(json_object_get(root, "files"), files.items[i].name,
                                    json_string(rpg_digest_of_hash(files.items[i].hash).digits));
  return failures;
}

static int put_entry(rpg_runtime *runtime, json_t *root, const rpg_journal_entry *entry) {
  if (entry->list == RPG_JOURNAL_READS)
    return rpg_put_read(runtime, root, entry->item, entry->ticks + 1);
  if (entry->list == RPG_JOURNAL_CHECKSUMS)
    return json_array_append(json_object_get(root, "checksums"), entry->item);
  /* A script that is in the recording itself cannot change. */
  const char *script = json_string_value(json_object_get(entry->item, "name"));
  if (script)
    json_object_del(json_object_get(root, "files"), script);
  json_t *timed = json_pack("{sI}", "tick", (json_int_t)entry->ticks + 1);
  int failures = json_object_update(timed, entry->item);
  const char *list = entry->list == RPG_JOURNAL_INPUTS ? "inputs" : "host_results";
  return failures | json_array_append_new(json_object_get(root, list), timed);
}

static int put_journal(rpg_runtime *runtime, json_t *root) {
  const rpg_journal_entry *journal = runtime->replay.journal;
  size_t *path = rpg_host_alloc(rpg_allocator_of(runtime->world), runtime->replay.journal_count + 1,
                                sizeof *path);
  if (!path)
    return -1;
  size_t length = 0;
  for (size_t at = runtime->play->position.journal_head; at > 0; at = journal[at - 1].previous)
    path[length++] = at - 1;
  int failures = 0;
  while (length > 0)
    failures |= put_entry(runtime, root, &journal[path[--length]]);
  rpg_host_free(path);
  return failures;
}

/* The caller frees it. */
static char *recording_text(rpg_runtime *runtime, const char *path) {
  const rpg_world_def *settings = &runtime->def.world;
  json_t *root =
      json_pack("{ss si so so so s[] s{} s[] s[] s[] s[] so}", "format", RPG_RECORDING_FORMAT,
                "version", RPG_RECORDING_VERSION, "seed", json_sprintf("%" PRIu64, settings->seed),
                "tick_rate", rpg_encode_number(settings->tick_rate), "limits",
                encode_limits(settings->limits), "folders", "files", "host_functions", "inputs",
                "host_results", "checksums", "final_checksum", encode_digest(runtime->world, true));
  bool is_whole = root && put_environment(runtime, root) == 0 && put_journal(runtime, root) == 0 &&
                  (runtime->def.load_file || make_paths_relative(root, path));
  size_t flags = JSON_INDENT(2) | RPG_RECORDING_PRECISION;
  size_t size = is_whole ? json_dumpb(root, NULL, 0, flags) : 0;
  char *text = size > 0 ? rpg_host_alloc(rpg_allocator_of(runtime->world), size + 2, 1) : NULL;
  if (text && json_dumpb(root, text, size, flags) == size) {
    text[size] = '\n';
  } else {
    rpg_host_free(text);
    text = NULL;
  }
  json_decref(root);
  return text;
}

rpg_status rpg_runtime_write_recording(rpg_runtime *runtime, const char *path) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  if (!path)
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT, "the recording's path is null");
  const char *fault = runtime->replay.is_recording ? runtime->replay.recording_fault
                                                   : "the runtime is not recording";
  char *text = fault ? NULL : recording_text(runtime, path);
  if (!text)
    return rpg_runtime_error(runtime, RPG_ERROR_STATE, "cannot write the recording '%s': %s", path,
                             fault ? fault : "a path is not UTF-8, or memory ran out");
  if (!rpg_platform_replace_file(path, (rpg_bytes){text, strlen(text)}))
    status = rpg_runtime_error(runtime, RPG_ERROR_FILE, "cannot write the recording '%s': %s", path,
                               strerror(errno));
  rpg_host_free(text);
  return status;
}
