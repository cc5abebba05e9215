/* Writing the journal as a recording. */
#include "platform.h"
#include "replay/replay.h"
#include "json/json.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* In millionths. Below it, a double holds every digit. */
#define EXACT_AS_REAL INT64_C(1000000000000000)

typedef struct writing {
  rpg_runtime *runtime;
  rpg_arena arena;
  rpg_json_writer out;
  const char *folder;                /* the real path that others are made relative to, or null */
  const rpg_journal_entry **entries; /* those that led to the present world, oldest first */
  rpg_recorded_file *files;
  rpg_file_version *versions;
  size_t entry_count, file_count, version_count;
} writing;

/* ---- Gathering ---- */

static void gather_entries(writing *self) {
  const rpg_journal_entry *journal = self->runtime->replay.journal;
  const size_t head = self->runtime->play->position.journal_head;
  size_t count = 0;
  for (size_t at = head; at > 0; at = journal[at - 1].previous)
    count++;
  self->entries = rpg_arena_alloc(&self->arena, count, sizeof(const rpg_journal_entry *));
  self->entry_count = self->entries ? count : 0;
  for (size_t at = head; self->entries && at > 0; at = journal[at - 1].previous)
    self->entries[--count] = &journal[at - 1];
}

static rpg_recorded_file *find_file(const writing *self, const char *name) {
  for (size_t i = 0; i < self->file_count; i++)
    if (strcmp(self->files[i].name, name) == 0)
      return &self->files[i];
  return NULL;
}

/* A script that is in the recording itself cannot change. */
static void unlist_file(writing *self, const char *name) {
  rpg_recorded_file *file = find_file(self, name);
  if (file)
    memmove(file, file + 1, (size_t)(self->files + --self->file_count - file) * sizeof *file);
}

static void gather_read(writing *self, const rpg_journal_read *read, int64_t inputs) {
  rpg_recorded_file *file = find_file(self, read->name);
  uint64_t on_disk = 0;
  if (file && rpg_runtime_hash_file(self->runtime, read->path, &on_disk) && on_disk == read->hash)
    file->hash = rpg_digest_of_hash(read->hash);
  else if (file)
    self->versions[self->version_count++] =
        (rpg_file_version){read->tick, inputs, read->name, read->contents};
}

static void gather_files(writing *self) {
  const rpg_script_file_list loaded = rpg_runtime_files(self->runtime);
  size_t read_count = 0;
  for (size_t i = 0; i < self->entry_count; i++)
    read_count += self->entries[i]->kind == RPG_JOURNAL_READ;
  self->files = rpg_arena_alloc(&self->arena, loaded.count, sizeof *self->files);
  self->versions = rpg_arena_alloc(&self->arena, read_count, sizeof *self->versions);
  if (!self->files || !self->versions)
    return;
  for (size_t i = 0; i < loaded.count; i++) {
    rpg_recorded_file *namesake = find_file(self, loaded.items[i].name);
    *(namesake ? namesake : &self->files[self->file_count++]) =
        (rpg_recorded_file){loaded.items[i].name, rpg_digest_of_hash(loaded.items[i].hash)};
  }
  int64_t inputs = 0;
  for (size_t i = 0; i < self->entry_count; i++) {
    const rpg_journal_entry *entry = self->entries[i];
    inputs += entry->kind == RPG_JOURNAL_INPUT;
    if (entry->kind == RPG_JOURNAL_INPUT && entry->input->kind == RPG_RECORDED_SCRIPT)
      unlist_file(self, entry->input->name);
    else if (entry->kind == RPG_JOURNAL_READ)
      gather_read(self, entry->read, inputs);
  }
}

/* ---- Paths. They are relative, so that a recording moves with its project. ---- */

/* Null if there is nothing there, or memory is out. */
static const char *real_path(writing *self, const char *path) {
  char real[RPG_PATH_CAPACITY];
  return path && rpg_platform_real_path(path, real)
             ? rpg_arena_copy(&self->arena, real, strlen(real))
             : NULL;
}

static bool ends_a_part(char letter) { return letter == '/' || letter == '\0'; }

/* Both are real paths. On another drive there is no relative path. */
static const char *relative_path(rpg_arena *arena, const char *from, const char *to) {
  size_t shared = 0;
  for (size_t at = 0; at == 0 || (from[at - 1] && from[at - 1] == to[at - 1]); at++)
    shared = ends_a_part(from[at]) && ends_a_part(to[at]) ? at : shared;
  if (from[0] != '/' ? shared == 0 : from[1] == '/' && shared < strlen("//?/C:"))
    return to;
  const char *way = to[shared] ? to + shared + 1 : ".";
  for (const char *at = from + shared; way && *at; at++)
    if (*at == '/' && at[1])
      way = rpg_join_path(arena, "..", way);
  return way;
}

static void put_path(writing *self, const char *key, const char *path) {
  const char *real = self->folder ? real_path(self, path) : NULL;
  const char *way = real ? relative_path(&self->arena, self->folder, real) : NULL;
  rpg_json_put_text(&self->out, key, way ? way : path);
}

/* ---- Values ---- */

static void put_number(rpg_json_writer *out, const char *key, rpg_number number) {
  if (number % RPG_ONE == 0) {
    rpg_json_put_integer(out, key, number / RPG_ONE);
  } else if (number > -EXACT_AS_REAL && number < EXACT_AS_REAL) {
    rpg_json_put(out, key, &(rpg_tree_value){RPG_TREE_REAL, .real = rpg_number_to_double(number)});
  } else {
    char digits[RPG_NUMBER_TEXT_SIZE];
    rpg_number_format(number, digits);
    rpg_json_put_object(out, key);
    rpg_json_put_text(out, "number", digits);
    rpg_json_put_end(out);
  }
}

static void put_plain(rpg_json_writer *out, const char *key, const rpg_plain *value) {
  switch (value->type) {
  case RPG_PLAIN_NUMBER:
    put_number(out, key, value->number);
    break;
  case RPG_PLAIN_BOOLEAN:
    rpg_json_put(out, key, &(rpg_tree_value){RPG_TREE_BOOLEAN, .integer = value->number != 0});
    break;
  case RPG_PLAIN_TEXT:
    rpg_json_put_text(out, key, value->text);
    break;
  case RPG_PLAIN_ENTITY:
    rpg_json_put_object(out, key);
    rpg_json_put_integer(out, "entity", (int64_t)value->entity);
    rpg_json_put_end(out);
    break;
  default:
    rpg_json_put_null(out, key);
  }
}

static void put_texts(rpg_json_writer *out, const char *key, rpg_text_list texts) {
  rpg_json_put_array(out, key);
  for (size_t i = 0; i < texts.count; i++)
    rpg_json_put_text(out, NULL, texts.items[i]);
  rpg_json_put_end(out);
}

/* ---- Items ---- */

/* "rename" has each old name, and then its new one. */
static void put_import_options(rpg_json_writer *out, const rpg_import_def *options) {
  const rpg_load_def *patch = options->patch;
  rpg_json_put_object(out, "options");
  put_number(out, "elapsed", options->elapsed);
  rpg_json_put_array(out, "rename");
  for (size_t i = 0; i < patch->renaming_count; i++) {
    rpg_json_put_text(out, NULL, patch->renamings[i].from);
    rpg_json_put_text(out, NULL, patch->renamings[i].to);
  }
  rpg_json_put_end(out);
  put_texts(out, "drop", patch->drop);
  put_texts(out, "restart_runs", patch->restart_runs);
  put_texts(out, "drop_runs", patch->drop_runs);
  rpg_json_put_end(out);
}

static void put_host_input(rpg_json_writer *out, const rpg_input_def *input) {
  if (input->kind == RPG_INPUT_CODE) {
    rpg_json_put_text(out, "code", input->code);
  } else if (input->kind == RPG_INPUT_IMPORT) {
    rpg_json_put_text(out, "import", input->exported);
    put_import_options(out, input->import_options);
  } else if (input->kind == RPG_INPUT_ASSIGNMENT) {
    rpg_json_put_text(out, "set", input->name);
    rpg_json_put_integer(out, "entity", (int64_t)input->entity);
    put_number(out, "value", input->value);
  } else {
    rpg_json_put_text(out, "emit", input->name);
    rpg_json_put_integer(out, "entity", (int64_t)input->entity);
    rpg_json_put_object(out, "fields");
    for (size_t i = 0; i < input->field_count; i++)
      put_plain(out, input->fields[i].name, &input->fields[i].value);
    rpg_json_put_end(out);
  }
}

static void put_input(writing *self, const rpg_recorded_input *input) {
  rpg_json_writer *out = &self->out;
  rpg_json_put_object(out, NULL);
  rpg_json_put_integer(out, "tick", input->tick);
  switch (input->kind) {
  case RPG_RECORDED_ARGUMENTS:
    put_texts(out, "arguments", input->arguments);
    break;
  case RPG_RECORDED_FILE:
    put_path(self, "file", input->name);
    break;
  case RPG_RECORDED_SCRIPT:
    rpg_json_put_text(out, "script", input->script);
    rpg_json_put_text(out, "name", input->name);
    break;
  case RPG_RECORDED_RELOAD:
    rpg_json_put_text(out, "reload", input->name);
    break;
  default:
    put_host_input(out, input->def);
  }
  if (input->is_scheduled)
    rpg_json_put_integer(out, "player", input->def->player);
  rpg_json_put_end(out);
}

static void put_result(rpg_json_writer *out, const rpg_recorded_result *result) {
  rpg_json_put_object(out, NULL);
  rpg_json_put_integer(out, "tick", result->tick);
  rpg_json_put_text(out, "call", result->function);
  if (result->error) {
    rpg_json_put_text(out, "error", result->error);
  } else {
    rpg_json_put_array(out, "results");
    for (size_t i = 0; i < result->count; i++)
      put_plain(out, NULL, &result->values[i]);
    rpg_json_put_end(out);
  }
  rpg_json_put_end(out);
}

/* A sheet may be in any encoding, and JSON holds only UTF-8. */
static void put_contents(writing *self, rpg_bytes contents) {
  if (!memchr(contents.data, 0, contents.size) &&
      rpg_tree_takes_text(contents.data, contents.size)) {
    rpg_json_put_text(&self->out, "text", contents.data);
    return;
  }
  char *hex = rpg_arena_alloc(&self->arena, contents.size + 1, 2);
  for (size_t i = 0; hex && i < contents.size; i++) {
    hex[2 * i] = RPG_HEX_DIGITS[(unsigned char)contents.data[i] / 16];
    hex[2 * i + 1] = RPG_HEX_DIGITS[(unsigned char)contents.data[i] % 16];
  }
  if (hex)
    rpg_json_put_text(&self->out, "hex", hex);
}

/* ---- The whole ---- */

static void put_settings(rpg_json_writer *out, const rpg_world_def *settings) {
  char seed[sizeof "18446744073709551615"];
  snprintf(seed, sizeof seed, "%" PRIu64, settings->seed);
  rpg_json_put_text(out, "seed", seed);
  put_number(out, "tick_rate", settings->tick_rate);
  rpg_json_put_object(out, "limits");
#define PUT_LIMIT(name) rpg_json_put_integer(out, #name, (int64_t)settings->limits.name);
  RPG_EACH_LIMIT(PUT_LIMIT)
  rpg_json_put_end(out);
}

static void put_environment(writing *self) {
  const rpg_runtime *runtime = self->runtime;
  rpg_json_writer *out = &self->out;
  rpg_json_put_array(out, "folders");
  for (size_t i = 0; i < runtime->folder_count; i++)
    put_path(self, NULL, runtime->folders[i]);
  rpg_json_put_end(out);
  rpg_json_put_object(out, "files");
  for (size_t i = 0; i < self->file_count; i++)
    rpg_json_put_text(out, self->files[i].name, self->files[i].hash.digits);
  rpg_json_put_end(out);
  rpg_json_put_array(out, "host_functions");
  for (size_t i = 0; i < runtime->replay.function_count; i++)
    rpg_json_put_text(out, NULL, runtime->replay.functions[i].name);
  rpg_json_put_end(out);
}

static void put_entries(writing *self, const char *key, rpg_journal_kind kind) {
  rpg_json_put_array(&self->out, key);
  for (size_t i = 0; i < self->entry_count; i++) {
    const rpg_journal_entry *entry = self->entries[i];
    if (entry->kind != kind)
      continue;
    if (kind == RPG_JOURNAL_INPUT)
      put_input(self, entry->input);
    else if (kind == RPG_JOURNAL_RESULT)
      put_result(&self->out, entry->result);
    else
      rpg_json_put_text(&self->out, NULL, entry->checksum.digits);
  }
  rpg_json_put_end(&self->out);
}

static void put_versions(writing *self) {
  rpg_json_writer *out = &self->out;
  rpg_json_put_array(out, "versions");
  for (size_t i = 0; i < self->version_count; i++) {
    const rpg_file_version *version = &self->versions[i];
    rpg_json_put_object(out, NULL);
    rpg_json_put_integer(out, "tick", version->tick);
    rpg_json_put_integer(out, "inputs", version->inputs);
    rpg_json_put_text(out, "name", version->name);
    put_contents(self, version->contents);
    rpg_json_put_end(out);
  }
  rpg_json_put_end(out);
}

static void put_recording(writing *self, const rpg_digest *final_checksum) {
  const rpg_runtime *runtime = self->runtime;
  rpg_json_writer *out = &self->out;
  rpg_json_put_object(out, NULL);
  rpg_json_put_text(out, "format", RPG_RECORDING_FORMAT);
  rpg_json_put_integer(out, "version", RPG_RECORDING_VERSION);
  put_settings(out, &runtime->def.world);
  put_environment(self);
  put_entries(self, "inputs", RPG_JOURNAL_INPUT);
  put_entries(self, "host_results", RPG_JOURNAL_RESULT);
  put_entries(self, "checksums", RPG_JOURNAL_CHECKSUM);
  rpg_json_put_text(out, "final_checksum", final_checksum->digits);
  if (runtime->replay.stopped_at > 0)
    rpg_json_put_integer(out, "interrupted", runtime->replay.stopped_at);
  if (self->version_count > 0)
    put_versions(self);
  rpg_json_put_end(out);
  rpg_json_finish(out);
}

/* Null, or why there is no text. */
static const char *make_text(writing *self, const char *path) {
  rpg_runtime *runtime = self->runtime;
  if (!runtime->replay.is_recording)
    return "the runtime is not recording";
  if (runtime->replay.recording_fault)
    return runtime->replay.recording_fault;
  rpg_digest final_checksum;
  if (rpg_digest_of_world(runtime->world, true, &final_checksum) != RPG_OK)
    return "memory ran out";
  const size_t folder_length = rpg_folder_length(path);
  if (!runtime->def.load_file) /* if there is no such folder, writing will say so */
    self->folder =
        real_path(self, folder_length ? rpg_arena_copy(&self->arena, path, folder_length) : ".");
  gather_entries(self);
  gather_files(self);
  self->out = rpg_json_begin(self->arena.allocator, NULL, RPG_JSON_MOST_TEXT);
  self->out.indent = 2;
  put_recording(self, &final_checksum);
  if (self->arena.failed || self->out.fault == RPG_JSON_OUT_OF_MEMORY)
    return "memory ran out";
  return self->out.fault == RPG_JSON_NOT_UTF8    ? "a text or a path is not UTF-8"
         : self->out.fault == RPG_JSON_TOO_LARGE ? "it would be larger than 2 GiB"
                                                 : NULL;
}

rpg_status rpg_runtime_write_recording(rpg_runtime *runtime, const char *path) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  if (!path)
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT, "the recording's path is null");
  writing self = {runtime, .arena = {.allocator = rpg_allocator_of(runtime->world)}};
  const char *fault = make_text(&self, path);
  if (fault || !rpg_platform_replace_file(path, (rpg_bytes){self.out.text, self.out.size}))
    status = rpg_runtime_error(runtime, fault ? RPG_ERROR_STATE : RPG_ERROR_FILE,
                               "cannot write the recording '%s': %s", path,
                               fault ? fault : strerror(errno));
  rpg_host_free(self.out.text);
  rpg_arena_free(self.arena);
  return status;
}
