/* Opening a recording. All of it is checked here, so a replay never meets a flaw halfway. */
#include "bytes.h"
#include "platform.h"
#include "replay/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each check gives false once it has written the cause. */
#define REFUSE(message, ...) (snprintf(message, RPG_RECORDING_MESSAGE_SIZE, __VA_ARGS__), false)
#define DAMAGED "the recording is damaged: "

/* ---- The items of its lists ---- */

typedef bool item_check(json_t *item);

static bool is_text(json_t *item) { return json_is_string(item); }

static bool has_digits(json_t *item, size_t count) {
  return json_string_length(item) == count &&
         strspn(json_string_value(item), "0123456789abcdef") == count;
}

static bool is_checksum(json_t *item) {
  return has_digits(item, RPG_FULL_DIGITS) || has_digits(item, RPG_QUICK_DIGITS);
}

static size_t count_sound(json_t *list, item_check *is_sound) {
  size_t count = 0;
  while (count < json_array_size(list) && is_sound(json_array_get(list, count)))
    count++;
  return count;
}

static bool is_input(json_t *item) {
  json_t *arguments = json_object_get(item, "arguments");
  if (arguments)
    return json_is_array(arguments) &&
           count_sound(arguments, is_text) == json_array_size(arguments);
  if (json_object_get(item, "file"))
    return is_text(json_object_get(item, "file"));
  if (json_object_get(item, "reload"))
    return is_text(json_object_get(item, "reload"));
  if (json_object_get(item, "script"))
    return is_text(json_object_get(item, "script")) && is_text(json_object_get(item, "name"));
  rpg_decoded_input input;
  return rpg_decode_input(item, &input);
}

static bool is_host_result(json_t *item) {
  rpg_host_call call;
  return is_text(json_object_get(item, "call")) && rpg_decode_answer(item, &call);
}

static bool check_list(json_t *root, const char *key, item_check *is_sound, char *message) {
  json_t *list = json_object_get(root, key);
  if (!json_is_array(list))
    return REFUSE(message, DAMAGED "'%s' is missing, or is not a list", key);
  size_t count = count_sound(list, is_sound);
  return count == json_array_size(list) ||
         REFUSE(message, DAMAGED "item %u of '%s' is malformed", (unsigned)count + 1, key);
}

static bool check_ticks(json_t *root, const char *key, char *message) {
  json_t *list = json_object_get(root, key);
  json_int_t last = (json_int_t)json_array_size(json_object_get(root, "checksums")) + 1;
  json_int_t previous = 1;
  for (size_t i = 0; i < json_array_size(list); i++) {
    json_int_t tick = json_integer_value(json_object_get(json_array_get(list, i), "tick"));
    if (tick < previous || tick > last)
      return REFUSE(message,
                    DAMAGED "the tick of item %u of '%s' is missing, out of order or past "
                            "the last checksum",
                    (unsigned)i + 1, key);
    previous = tick;
  }
  return true;
}

static bool check_hashes(json_t *root, char *message) {
  json_t *files = json_object_get(root, "files");
  if (!json_is_object(files))
    return REFUSE(message, DAMAGED "'files' is missing, or is not an object");
  for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
    if (!has_digits(json_object_iter_value(at), RPG_FULL_DIGITS))
      return REFUSE(message, DAMAGED "the hash of '%.200s' is malformed", json_object_iter_key(at));
  return has_digits(json_object_get(root, "final_checksum"), RPG_FULL_DIGITS) ||
         REFUSE(message, DAMAGED "'final_checksum' is missing or malformed");
}

/* ---- Its head ---- */

static bool check_format(json_t *root, char *message) {
  const char *format = json_string_value(json_object_get(root, "format"));
  if (!format)
    return REFUSE(message, "this is not a recording: it has no 'format'");
  if (strcmp(format, RPG_RECORDING_FORMAT) != 0)
    return REFUSE(message, "this is not a recording: its format is '%.100s'", format);
  int64_t version = json_integer_value(json_object_get(root, "version"));
  if (version > RPG_RECORDING_VERSION)
    return REFUSE(message,
                  "the recording has format version %" PRId64 ", which is newer than this "
                  "program's %d",
                  version, RPG_RECORDING_VERSION);
  return version > 0 || REFUSE(message, DAMAGED "'version' is missing or malformed");
}

static bool read_seed(json_t *root, uint64_t *seed, char *message) {
  const char *digits = json_string_value(json_object_get(root, "seed"));
  char written[24];
  *seed = digits ? strtoull(digits, NULL, 10) : 0;
  snprintf(written, sizeof written, "%" PRIu64, *seed);
  return (digits && strcmp(digits, written) == 0) ||
         REFUSE(message, DAMAGED "'seed' is not a whole number in quotes");
}

static bool read_limit(json_t *root, const char *name, size_t size, void *limit, char *message) {
  json_t *given = json_object_get(json_object_get(root, "limits"), name);
  uint64_t wide = (uint64_t)json_integer_value(given);
  uint32_t narrow = (uint32_t)wide;
  bool is_wide = size == sizeof wide;
  memcpy(limit, is_wide ? (void *)&wide : &narrow, size);
  return (json_is_integer(given) && (is_wide || narrow == wide)) ||
         REFUSE(message, DAMAGED "the limit '%s' is missing or out of range", name);
}

static bool read_settings(json_t *root, rpg_world_def *settings, char *message) {
  *settings = rpg_default_world_def();
  if (!rpg_decode_number(json_object_get(root, "tick_rate"), &settings->tick_rate) ||
      settings->tick_rate <= 0)
    return REFUSE(message, DAMAGED "'tick_rate' is not a number above 0");
  rpg_limits *limits = &settings->limits;
#define READ_LIMIT(name) &&read_limit(root, #name, sizeof limits->name, &limits->name, message)
  return read_seed(root, &settings->seed, message) RPG_EACH_LIMIT(READ_LIMIT);
}

/* ---- The whole ---- */

static bool check(json_t *root, rpg_world_def *settings, char *message) {
  return check_format(root, message) && read_settings(root, settings, message) &&
         check_hashes(root, message) && check_list(root, "folders", is_text, message) &&
         check_list(root, "host_functions", is_text, message) &&
         check_list(root, "checksums", is_checksum, message) &&
         check_list(root, "inputs", is_input, message) && check_ticks(root, "inputs", message) &&
         check_list(root, "host_results", is_host_result, message) &&
         check_ticks(root, "host_results", message) &&
         (!json_object_get(root, "versions") ||
          check_list(root, "versions", rpg_is_file_version, message));
}

/* Tools that know only doubles write 1 as 1.0. Gives a new reference. */
static json_t *with_whole_numbers(json_t *json) {
  double real = json_real_value(json);
  if (json_is_real(json) && real > -0x1p63 && real < 0x1p63 && real == (double)(json_int_t)real)
    return json_integer((json_int_t)real);
  for (size_t i = 0; i < json_array_size(json); i++)
    json_array_set_new(json, i, with_whole_numbers(json_array_get(json, i)));
  for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
    json_object_iter_set_new(json, at, with_whole_numbers(json_object_iter_value(at)));
  return json_incref(json);
}

/* Jansson's parser recurses, further than a small thread has stack for. */
enum { MAX_DEPTH = 64 };

static bool nests_too_deep(rpg_bytes text) {
  int depth = 0;
  bool is_in_string = false;
  for (size_t at = 0; at < text.size && depth >= 0 && depth <= MAX_DEPTH; at++) {
    const char byte = text.data[at];
    if (byte == '"')
      is_in_string = !is_in_string;
    else if (is_in_string)
      at += byte == '\\';
    else
      depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
  }
  return depth > MAX_DEPTH;
}

static bool parse(rpg_bytes text, json_t **root, char *message) {
  text = rpg_skip_utf8_mark(text);
  if (text.size == 0)
    return REFUSE(message, "this is not a recording: it is empty");
  if (rpg_has_utf16_mark(text))
    return REFUSE(message, "the file is UTF-16; save it as UTF-8");
  if (nests_too_deep(text))
    return REFUSE(message, "this is not a recording: it nests more than %d deep", MAX_DEPTH);
  json_error_t error;
  errno = 0;
  *root = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, &error);
  if (*root) {
    json_decref(with_whole_numbers(*root));
    return true;
  }
  /* Jansson calls most failures to allocate flaws of the text, and leaves some without a message.
   */
  if (errno == ENOMEM || error.text[0] == '\0')
    return REFUSE(message, "cannot read it: not enough memory");
  if (json_error_code(&error) == json_error_premature_end_of_input)
    return REFUSE(message, "the recording is cut short at line %d", error.line);
  return REFUSE(message, "this is not a recording, or it is damaged: line %d: %s", error.line,
                error.text);
}

static json_t *inside(const char *folder, const char *path) {
  size_t length = strlen(folder);
  if (length == 0 || path[0] == '/' || (path[0] && path[1] == ':'))
    return json_string(path);
  const char *separator = rpg_folder_length(folder) == length ? "" : "/";
  return strcmp(path, ".") == 0 ? json_string(folder) : json_pack("s++", folder, separator, path);
}

rpg_status rpg_recording_read_text(rpg_bytes text, const char *folder, rpg_recording **recording,
                                   char message[RPG_RECORDING_MESSAGE_SIZE]) {
  char ignored[RPG_RECORDING_MESSAGE_SIZE];
  message = message ? message : ignored;
  if (!recording || (!text.data && text.size > 0)) {
    (void)REFUSE(message, "the text, or the place for the recording, is null");
    return RPG_ERROR_ARGUMENT;
  }
  rpg_recording read = {0};
  *recording = NULL;
  if (parse(text, &read.root, message) && check(read.root, &read.settings, message)) {
    if (!folder || rpg_recording_move_paths(read.root, inside, folder))
      *recording = malloc(sizeof read);
    if (*recording) {
      **recording = read;
      return RPG_OK;
    }
    (void)REFUSE(message, "its folder's name is not UTF-8, or memory is out");
  }
  json_decref(read.root);
  return RPG_ERROR_FILE;
}

rpg_status rpg_recording_read_file(const char *path, rpg_recording **recording,
                                   char message[RPG_RECORDING_MESSAGE_SIZE]) {
  if (!path)
    return rpg_recording_read_text((rpg_bytes){NULL, 1}, NULL, recording, message);
  rpg_file_text text = {0};
  const char *failure = rpg_platform_read_file(path, UINT64_MAX, true, &text);
  size_t folder_length = rpg_folder_length(path);
  char *folder = failure ? NULL : calloc(folder_length + 1, 1);
  rpg_status status = RPG_ERROR_FILE;
  if (folder)
    status = rpg_recording_read_text((rpg_bytes){text.data, text.size},
                                     memcpy(folder, path, folder_length), recording, message);
  else if (message)
    (void)REFUSE(message, "cannot read it: %s", failure ? failure : "not enough memory");
  free(folder);
  rpg_host_free(text.data);
  return status;
}

void rpg_recording_free(rpg_recording *recording) {
  if (recording)
    json_decref(recording->root);
  free(recording);
}

rpg_world_def rpg_recording_settings(const rpg_recording *recording) {
  return recording ? recording->settings : rpg_default_world_def();
}

int64_t rpg_recording_ticks(const rpg_recording *recording) {
  return recording ? (int64_t)json_array_size(json_object_get(recording->root, "checksums")) : 0;
}
