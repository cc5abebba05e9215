/* Opening a recording. All of it is checked here, so a replay never meets a flaw halfway. */
#include "platform.h"
#include "replay/input_copy.h"
#include "replay/recording.h"
#include "json/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each step gives false once it has written the cause. */
#define REFUSE(message, ...) (snprintf(message, RPG_RECORDING_MESSAGE_SIZE, __VA_ARGS__), false)
#define DAMAGED "the recording is damaged: "
#define OUT_OF_MEMORY "cannot read it: not enough memory"

typedef struct reading {
  rpg_recording *recording;
  rpg_arena *arena;
  const char *folder; /* that its paths start from */
  char *message;
} reading;

/* ---- Nodes. One that is missing, or of another kind, gives nothing. ---- */

typedef struct node {
  const rpg_document *document;
  rpg_offset offset;
} node;

#define EACH_CHILD(child, parent)                                                                  \
  for (node child = {(parent).document, rpg_document_first((parent).document, (parent).offset)};   \
       (child).offset; (child).offset = rpg_document_next((child).document, (child).offset))

static rpg_tree_value value_of(node json) { return rpg_document_value(json.document, json.offset); }

static const char *key_of(node json) { return rpg_document_key(json.document, json.offset); }

static node member(node object, const char *key) {
  return (node){object.document, rpg_document_member(object.document, object.offset, key)};
}

static const char *text_of(node object, const char *key) {
  return value_of(member(object, key)).text;
}

/* ---- Values. Each gives false if the node is no such thing. ---- */

/* Tools that know only doubles write a large one with an exponent. */
static bool read_integer(node json, int64_t *integer) {
  const rpg_tree_value value = value_of(json);
  const bool is_whole_real = value.kind == RPG_TREE_REAL && value.real > -0x1p63 &&
                             value.real < 0x1p63 && value.real == (double)(int64_t)value.real;
  *integer = value.kind == RPG_TREE_INTEGER ? value.integer
             : is_whole_real                ? (int64_t)value.real
                                            : 0;
  return value.kind == RPG_TREE_INTEGER || is_whole_real;
}

static bool read_number(node json, rpg_number *number) {
  const rpg_tree_value value = value_of(json);
  if (value.kind == RPG_TREE_INTEGER || value.kind == RPG_TREE_REAL)
    return rpg_number_from_double(value.kind == RPG_TREE_REAL ? value.real : (double)value.integer,
                                  number);
  const char *digits = text_of(json, "number");
  return digits && rpg_number_parse(digits, strlen(digits), number);
}

static bool read_entity(node holder, uint64_t *entity) {
  int64_t number = 0;
  const bool is_entity = read_integer(member(holder, "entity"), &number) && number >= 0;
  *entity = is_entity ? (uint64_t)number : 0;
  return is_entity;
}

static bool read_plain(node json, rpg_plain *plain) {
  const rpg_tree_value value = value_of(json);
  *plain = (rpg_plain){.number = RPG_INT(value.kind == RPG_TREE_BOOLEAN && value.integer),
                       .text = value.text};
  plain->type = value.kind == RPG_TREE_NOTHING      ? RPG_PLAIN_NIL
                : value.kind == RPG_TREE_BOOLEAN    ? RPG_PLAIN_BOOLEAN
                : value.kind == RPG_TREE_TEXT       ? RPG_PLAIN_TEXT
                : read_entity(json, &plain->entity) ? RPG_PLAIN_ENTITY
                                                    : RPG_PLAIN_NUMBER;
  return plain->type != RPG_PLAIN_NUMBER || read_number(json, &plain->number);
}

static bool read_digest(node json, size_t digits, rpg_digest *digest) {
  const rpg_tree_value value = value_of(json);
  if (!value.text || value.size != digits || strspn(value.text, RPG_HEX_DIGITS) != digits)
    return false;
  memcpy(digest->digits, value.text, digits + 1);
  return true;
}

static bool read_texts(const reading *self, node list, rpg_text_list *texts) {
  if (value_of(list).kind != RPG_TREE_ARRAY)
    return false;
  const char **items = rpg_arena_alloc(self->arena, value_of(list).size, sizeof *items);
  *texts = (rpg_text_list){items, 0};
  EACH_CHILD (item, list) {
    if (!items || !value_of(item).text)
      return false;
    items[texts->count++] = value_of(item).text;
  }
  return true;
}

/* Null if it is no text, or memory is out. */
static const char *read_path(const reading *self, node json) {
  const char *path = value_of(json).text;
  if (!path || !self->folder[0] || path[0] == '/' || (path[0] && path[1] == ':'))
    return path;
  return strcmp(path, ".") == 0 ? rpg_arena_copy(self->arena, self->folder, strlen(self->folder))
                                : rpg_join_path(self->arena, self->folder, path);
}

/* ---- The host's inputs ---- */

static bool read_import_options(const reading *self, node json, rpg_import_options *options) {
  *options = (rpg_import_options){rpg_default_import_def(), rpg_default_load_def()};
  rpg_load_def *patch = &options->patch;
  options->def.patch = patch;
  rpg_text_list pairs = {0};
  if (!read_texts(self, member(json, "rename"), &pairs) || pairs.count % 2 != 0)
    return false;
  rpg_renaming *renamings = rpg_arena_alloc(self->arena, pairs.count / 2, sizeof *renamings);
  for (size_t i = 0; renamings && i < pairs.count; i += 2)
    renamings[patch->renaming_count++] = (rpg_renaming){pairs.items[i], pairs.items[i + 1]};
  patch->renamings = renamings;
  return read_number(member(json, "elapsed"), &options->def.elapsed) &&
         read_texts(self, member(json, "drop"), &patch->drop) &&
         read_texts(self, member(json, "restart_runs"), &patch->restart_runs) &&
         read_texts(self, member(json, "drop_runs"), &patch->drop_runs);
}

static bool read_fields(node json, rpg_input_field fields[RPG_MAX_INPUT_FIELDS], size_t *count) {
  if (value_of(json).kind != RPG_TREE_OBJECT || value_of(json).size > RPG_MAX_INPUT_FIELDS)
    return !json.offset;
  EACH_CHILD (field, json) {
    fields[*count].name = key_of(field);
    if (!read_plain(field, &fields[(*count)++].value))
      return false;
  }
  return true;
}

static bool read_host_input(const reading *self, node json, rpg_recorded_input *input) {
  rpg_import_options options;
  rpg_input_field fields[RPG_MAX_INPUT_FIELDS];
  rpg_input_def def = rpg_default_input_def();
  def.exported = text_of(json, "import");
  def.import_options = &options.def;
  def.code = text_of(json, "code");
  def.fields = fields;
  const char *event = text_of(json, "emit");
  def.name = event ? event : text_of(json, "set");
  def.kind = def.exported ? RPG_INPUT_IMPORT
             : def.code   ? RPG_INPUT_CODE
             : event      ? RPG_INPUT_EVENT
                          : RPG_INPUT_ASSIGNMENT;
  const bool is_sound =
      def.exported
          ? read_import_options(self, member(json, "options"), &options)
          : def.code || (def.name && read_entity(json, &def.entity) &&
                         (event ? read_fields(member(json, "fields"), fields, &def.field_count)
                                : read_number(member(json, "value"), &def.value)));
  int64_t player = 0;
  input->is_scheduled = member(json, "player").offset != 0;
  def.player = read_integer(member(json, "player"), &player) ? (uint32_t)player : 0;
  input->def = is_sound ? rpg_copy_input_to_arena(self->arena, &def) : NULL;
  return input->def != NULL;
}

/* ---- The items of its lists. Each gives false if it is malformed, or memory is out. ---- */

typedef bool item_reader(const reading *self, node json, void *item);

static bool read_name(const reading *self, node json, void *item) {
  (void)self;
  return (*(const char **)item = value_of(json).text) != NULL;
}

static bool read_folder(const reading *self, node json, void *item) {
  return (*(const char **)item = read_path(self, json)) != NULL;
}

static bool read_checksum(const reading *self, node json, void *item) {
  (void)self;
  return read_digest(json, RPG_FULL_DIGITS, item) || read_digest(json, RPG_QUICK_DIGITS, item);
}

static bool read_input(const reading *self, node json, void *item) {
  rpg_recorded_input *input = item;
  read_integer(member(json, "tick"), &input->tick);
  if (member(json, "arguments").offset) {
    input->kind = RPG_RECORDED_ARGUMENTS;
    return read_texts(self, member(json, "arguments"), &input->arguments);
  }
  if (member(json, "file").offset) {
    input->kind = RPG_RECORDED_FILE;
    input->name = read_path(self, member(json, "file"));
  } else if (member(json, "reload").offset) {
    input->kind = RPG_RECORDED_RELOAD;
    input->name = text_of(json, "reload");
  } else if (member(json, "script").offset) {
    input->kind = RPG_RECORDED_SCRIPT;
    input->script = text_of(json, "script");
    input->name = input->script ? text_of(json, "name") : NULL;
  } else {
    return read_host_input(self, json, input);
  }
  return input->name != NULL;
}

static bool read_result(const reading *self, node json, void *item) {
  rpg_recorded_result *result = item;
  read_integer(member(json, "tick"), &result->tick);
  result->function = text_of(json, "call");
  result->error = text_of(json, "error");
  const node list = member(json, "results");
  if (value_of(list).kind != RPG_TREE_ARRAY || value_of(list).size > RPG_MAX_HOST_VALUES)
    return result->function && result->error;
  rpg_plain *values = rpg_arena_alloc(self->arena, value_of(list).size, sizeof *values);
  result->values = values;
  EACH_CHILD (value, list)
    if (!values || !read_plain(value, &values[result->count++]))
      return false;
  return result->function != NULL;
}

static bool read_hex(const reading *self, const char *hex, rpg_bytes *bytes) {
  static const char digits[] = RPG_HEX_DIGITS;
  const size_t length = strlen(hex);
  const bool is_hex = length % 2 == 0 && strspn(hex, digits) == length;
  char *decoded = is_hex ? rpg_arena_alloc(self->arena, length / 2 + 1, 1) : NULL;
  for (size_t i = 0; decoded && i < length; i++)
    decoded[i / 2] = (char)(16 * decoded[i / 2] + (strchr(digits, hex[i]) - digits));
  *bytes = (rpg_bytes){decoded, length / 2};
  return decoded != NULL;
}

static bool read_version(const reading *self, node json, void *item) {
  rpg_file_version *version = item;
  const rpg_tree_value text = value_of(member(json, "text"));
  const char *hex = text_of(json, "hex");
  version->name = text_of(json, "name");
  version->contents = (rpg_bytes){text.text, text.size};
  return (hex ? read_hex(self, hex, &version->contents) : text.text != NULL) && version->name &&
         read_integer(member(json, "tick"), &version->tick) &&
         read_integer(member(json, "inputs"), &version->inputs);
}

/* ---- Its lists ---- */

/* The array has room for one more item. Null once the cause has been written. */
static void *read_list(const reading *self, node root, const char *key, item_reader *read_item,
                       size_t item_size, size_t *count) {
  const node list = member(root, key);
  if (value_of(list).kind != RPG_TREE_ARRAY) {
    (void)REFUSE(self->message, DAMAGED "'%s' is missing, or is not a list", key);
    return NULL;
  }
  char *items = rpg_arena_alloc(self->arena, value_of(list).size + 1, item_size);
  EACH_CHILD (item, list) {
    if (!items || !read_item(self, item, items + item_size * (*count)++)) {
      (void)REFUSE(self->message, DAMAGED "item %u of '%s' is malformed", (unsigned)*count, key);
      return NULL;
    }
  }
  return items;
}

#define READ_LIST(key, read_item, items, count)                                                    \
  (((items) = read_list(self, root, key, read_item, sizeof *(items), &(count))) != NULL)

static bool check_ticks(const reading *self, node root, const char *key) {
  const node list = member(root, key);
  int64_t previous = 1;
  unsigned position = 1;
  EACH_CHILD (item, list) {
    int64_t tick = 0;
    read_integer(member(item, "tick"), &tick);
    if (tick < previous || tick > (int64_t)self->recording->tick_count + 1)
      return REFUSE(self->message,
                    DAMAGED "the tick of item %u of '%s' is missing, out of order or past "
                            "the last checksum",
                    position, key);
    previous = tick;
    position++;
  }
  return true;
}

static bool read_files(const reading *self, node root) {
  rpg_recording *read = self->recording;
  const node files = member(root, "files");
  if (value_of(files).kind != RPG_TREE_OBJECT)
    return REFUSE(self->message, DAMAGED "'files' is missing, or is not an object");
  read->files = rpg_arena_alloc(self->arena, value_of(files).size, sizeof *read->files);
  EACH_CHILD (file, files) {
    if (!read->files || !read_digest(file, RPG_FULL_DIGITS, &read->files[read->file_count].hash))
      return REFUSE(self->message, DAMAGED "the hash of '%.200s' is malformed", key_of(file));
    read->files[read->file_count++].name = key_of(file);
  }
  return true;
}

static bool read_lists(const reading *self, node root) {
  rpg_recording *read = self->recording;
  return read_files(self, root) &&
         READ_LIST("folders", read_folder, read->folders.items, read->folders.count) &&
         READ_LIST("host_functions", read_name, read->host_functions.items,
                   read->host_functions.count) &&
         READ_LIST("checksums", read_checksum, read->checksums, read->tick_count) &&
         (read_digest(member(root, "final_checksum"), RPG_FULL_DIGITS,
                      &read->checksums[read->tick_count]) ||
          REFUSE(self->message, DAMAGED "'final_checksum' is missing or malformed")) &&
         READ_LIST("inputs", read_input, read->inputs, read->input_count) &&
         check_ticks(self, root, "inputs") &&
         READ_LIST("host_results", read_result, read->results, read->result_count) &&
         check_ticks(self, root, "host_results") &&
         (!member(root, "versions").offset ||
          READ_LIST("versions", read_version, read->versions, read->version_count));
}

/* ---- Its head ---- */

static bool read_format(node root, int64_t *version, char *message) {
  const char *format = text_of(root, "format");
  if (!format)
    return REFUSE(message, "this is not a recording: it has no 'format'");
  if (strcmp(format, RPG_RECORDING_FORMAT) != 0)
    return REFUSE(message, "this is not a recording: its format is '%.100s'", format);
  read_integer(member(root, "version"), version);
  if (*version > RPG_RECORDING_VERSION)
    return REFUSE(message,
                  "the recording has format version %" PRId64 ", which is newer than this "
                  "program's %d",
                  *version, RPG_RECORDING_VERSION);
  return *version > 0 || REFUSE(message, DAMAGED "'version' is missing or malformed");
}

static bool read_seed(node root, uint64_t *seed, char *message) {
  const char *digits = text_of(root, "seed");
  char written[24];
  *seed = digits ? strtoull(digits, NULL, 10) : 0;
  snprintf(written, sizeof written, "%" PRIu64, *seed);
  return (digits && strcmp(digits, written) == 0) ||
         REFUSE(message, DAMAGED "'seed' is not a whole number in quotes");
}

static bool read_limit(node root, const char *name, size_t size, void *limit, char *message) {
  int64_t given = 0;
  const bool is_integer = read_integer(member(member(root, "limits"), name), &given);
  uint64_t wide = (uint64_t)given;
  uint32_t narrow = (uint32_t)wide;
  bool is_wide = size == sizeof wide;
  memcpy(limit, is_wide ? (void *)&wide : &narrow, size);
  return (is_integer && (is_wide || narrow == wide)) ||
         REFUSE(message, DAMAGED "the limit '%s' is missing or out of range", name);
}

static bool read_settings(node root, rpg_world_def *settings, char *message) {
  if (!read_number(member(root, "tick_rate"), &settings->tick_rate) || settings->tick_rate <= 0)
    return REFUSE(message, DAMAGED "'tick_rate' is not a number above 0");
  rpg_limits *limits = &settings->limits;
#define READ_LIMIT(name) &&read_limit(root, #name, sizeof limits->name, &limits->name, message)
  return read_seed(root, &settings->seed, message) RPG_EACH_LIMIT(READ_LIMIT);
}

/* ---- The whole ---- */

static bool accept_verdict(const rpg_json_verdict *verdict, char *message) {
  switch (verdict->fault) {
  case RPG_JSON_SOUND:
    return true;
  case RPG_JSON_OUT_OF_MEMORY:
    return REFUSE(message, OUT_OF_MEMORY);
  case RPG_JSON_TOO_LARGE:
    return REFUSE(message, "cannot read it: it is larger than 2 GiB");
  case RPG_JSON_STREAM_FAILED:
    return REFUSE(message, "cannot read it: %s", strerror(verdict->cause));
  case RPG_JSON_EMPTY:
    return REFUSE(message, "this is not a recording: it is empty");
  case RPG_JSON_UTF16:
    return REFUSE(message, "the file is UTF-16; save it as UTF-8");
  case RPG_JSON_TRUNCATED:
    return REFUSE(message, "the recording is cut short at line %" PRIu64, verdict->line);
  default:
    return REFUSE(message, "this is not a recording, or it is damaged: line %" PRIu64 ": %s",
                  verdict->line, verdict->flaw);
  }
}

static bool fill(rpg_recording *read, FILE *stream, rpg_bytes text, rpg_bytes folder,
                 char *message) {
  node root = {&read->document, 0};
  const rpg_json_verdict verdict =
      rpg_json_parse(stream, text, RPG_JSON_MOST_TEXT, &read->document, &root.offset);
  const reading self = {read, &read->arena, rpg_arena_copy(&read->arena, folder.data, folder.size),
                        message};
  read_integer(member(root, "interrupted"), &read->interrupted);
  const bool is_sound = self.folder && accept_verdict(&verdict, message) &&
                        read_format(root, &read->version, message) &&
                        read_settings(root, &read->settings, message) && read_lists(&self, root);
  return read->arena.failed ? REFUSE(message, OUT_OF_MEMORY) : is_sound;
}

/* As rpg_json_parse(). `message` is not null. */
static rpg_status read_recording(const rpg_allocator *allocator, FILE *stream, rpg_bytes text,
                                 rpg_bytes folder, rpg_recording **recording, char *message) {
  rpg_recording *read = rpg_host_alloc(allocator, 1, sizeof *read);
  if (!read) {
    (void)REFUSE(message, OUT_OF_MEMORY);
    return RPG_ERROR_FILE;
  }
  atomic_init(&read->references, 1);
  read->settings = rpg_default_world_def();
  read->settings.allocator = allocator ? *allocator : (rpg_allocator){0};
  read->document.allocator = read->arena.allocator = &read->settings.allocator;
  if (!fill(read, stream, text, folder, message)) {
    rpg_recording_free(read);
    return RPG_ERROR_FILE;
  }
  *recording = read;
  return RPG_OK;
}

static bool check_arguments(bool has_source, rpg_recording **recording, char *message) {
  if (recording)
    *recording = NULL;
  return (has_source && recording) ||
         REFUSE(message, "the text, or the place for the recording, is null");
}

rpg_status rpg_recording_read_text_using(const rpg_allocator *allocator, rpg_bytes text,
                                         const char *folder, rpg_recording **recording,
                                         char message[RPG_RECORDING_MESSAGE_SIZE]) {
  char ignored[RPG_RECORDING_MESSAGE_SIZE];
  message = message ? message : ignored;
  if (!check_arguments(text.data || text.size == 0, recording, message))
    return RPG_ERROR_ARGUMENT;
  return read_recording(allocator, NULL, text.data ? text : (rpg_bytes){"", 0},
                        (rpg_bytes){folder, folder ? strlen(folder) : 0}, recording, message);
}

rpg_status rpg_recording_read_file_using(const rpg_allocator *allocator, const char *path,
                                         rpg_recording **recording,
                                         char message[RPG_RECORDING_MESSAGE_SIZE]) {
  char ignored[RPG_RECORDING_MESSAGE_SIZE];
  message = message ? message : ignored;
  if (!check_arguments(path != NULL, recording, message))
    return RPG_ERROR_ARGUMENT;
  size_t size = 0;
  FILE *stream = rpg_platform_open_file(path, &size);
  if (!stream) {
    (void)REFUSE(message, "cannot read it: %s", strerror(errno));
    return RPG_ERROR_FILE;
  }
  const rpg_status status =
      read_recording(allocator, stream, (rpg_bytes){NULL, size},
                     (rpg_bytes){path, rpg_folder_length(path)}, recording, message);
  fclose(stream);
  return status;
}

rpg_status rpg_recording_read_text(rpg_bytes text, const char *folder, rpg_recording **recording,
                                   char message[RPG_RECORDING_MESSAGE_SIZE]) {
  return rpg_recording_read_text_using(NULL, text, folder, recording, message);
}

rpg_status rpg_recording_read_file(const char *path, rpg_recording **recording,
                                   char message[RPG_RECORDING_MESSAGE_SIZE]) {
  return rpg_recording_read_file_using(NULL, path, recording, message);
}

rpg_recording *rpg_recording_retain(const rpg_recording *recording) {
  rpg_recording *shared = (rpg_recording *)recording;
  atomic_fetch_add(&shared->references, 1);
  return shared;
}

void rpg_recording_free(rpg_recording *recording) {
  if (!recording || atomic_fetch_sub(&recording->references, 1) > 1)
    return;
  rpg_host_free(recording->document.bytes);
  rpg_arena_free(recording->arena);
  rpg_host_free(recording);
}

rpg_world_def rpg_recording_settings(const rpg_recording *recording) {
  return recording ? recording->settings : rpg_default_world_def();
}

int64_t rpg_recording_ticks(const rpg_recording *recording) {
  return recording ? (int64_t)recording->tick_count : 0;
}
