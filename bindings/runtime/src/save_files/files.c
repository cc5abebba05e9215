/* Saves and exports as text, and saves as files. */
#include "platform.h"
#include "rpg/internal/script.h"
#include "rpg/save_files.h"
#include "rpg/world.h"
#include "save_files/migration.h"
#include "json/json.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define MESSAGE_SIZE 1536
/* A save's text can be longer than the memory that its world takes, but rarely by this much. */
#define TEXT_PER_BYTE_OF_WORLD 16

/* ---- Limits and failures ---- */

static uint64_t size_limit(const rpg_world *world) {
  const uint64_t limit = rpg_world_settings(world).limits.memory * TEXT_PER_BYTE_OF_WORLD;
  return limit < RPG_JSON_MOST_TEXT ? limit : RPG_JSON_MOST_TEXT;
}

static rpg_status refuse_large_save(rpg_world *world) {
  char message[MESSAGE_SIZE];
  snprintf(message, sizeof message,
           "the save is too large: the limit is %u MiB (%d times the memory limit, and at most "
           "2 GiB)",
           (unsigned)(size_limit(world) >> 20), TEXT_PER_BYTE_OF_WORLD);
  return rpg_set_error(world, RPG_ERROR_LIMIT, message);
}

/* For all but the flaws of a text. A stream's failure has only the cause as its message. */
static rpg_status status_of(rpg_world *world, rpg_json_fault fault, int cause) {
  switch (fault) {
  case RPG_JSON_OUT_OF_MEMORY:
    return rpg_set_error(world, RPG_ERROR_LIMIT, "the process has run out of memory");
  case RPG_JSON_TOO_LARGE:
    return refuse_large_save(world);
  case RPG_JSON_STREAM_FAILED:
    return rpg_set_error(world, RPG_ERROR_FILE, strerror(cause));
  case RPG_JSON_NOT_UTF8:
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "cannot save a name that is not UTF-8");
  default:
    return RPG_OK;
  }
}

static rpg_status fail(rpg_world *world, rpg_status status, const char *action, const char *path,
                       const char *cause) {
  char message[MESSAGE_SIZE];
  snprintf(message, sizeof message, "cannot %s '%.256s': %.1240s", action, path, cause);
  return rpg_set_error(world, status, message);
}

static rpg_status fail_with_errno(rpg_world *world, const char *action, const char *path) {
  return fail(world, errno == ENOMEM ? RPG_ERROR_LIMIT : RPG_ERROR_FILE, action, path,
              strerror(errno));
}

/* ---- Saving ---- */

/* Writes an export, or with null a save, to `stream`, or to `saved->text` if that is null. The
 * caller frees `saved`, after a failure too. */
static rpg_status write_json(rpg_world *world, const rpg_entity_list *exported, FILE *stream,
                             rpg_saved *saved) {
  rpg_json_writer out = rpg_json_begin(rpg_allocator_of(world), stream, size_limit(world));
  const rpg_tree_writer tree = {&out, rpg_json_put};
  const rpg_status status = exported
                                ? rpg_write_export(world, *exported, &tree, &saved->waiting_rules)
                                : rpg_write_state(world, &tree, &saved->waiting_rules);
  if (status == RPG_OK)
    rpg_json_finish(&out);
  saved->text = out.text;
  saved->size = out.size;
  return status == RPG_OK ? status_of(world, out.fault, out.cause) : status;
}

static rpg_status write_text(rpg_world *world, const rpg_entity_list *exported, rpg_saved *saved) {
  if (!saved)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "there is nowhere to put the text");
  *saved = (rpg_saved){0};
  const rpg_status status = write_json(world, exported, NULL, saved);
  if (status != RPG_OK)
    rpg_saved_free(saved);
  return status;
}

rpg_status rpg_save(rpg_world *world, rpg_saved *saved) { return write_text(world, NULL, saved); }

rpg_status rpg_export(rpg_world *world, rpg_entity_list entities, rpg_saved *exported) {
  return write_text(world, &entities, exported);
}

rpg_status rpg_export_and_despawn(rpg_world *world, rpg_entity_list entities, rpg_saved *exported) {
  rpg_status status = rpg_export(world, entities, exported);
  if (status == RPG_OK && (status = rpg_despawn_exported(world, entities)) != RPG_OK)
    rpg_saved_free(exported);
  return status;
}

typedef struct file_save {
  rpg_world *world;
  rpg_saved saved;
  rpg_status status;
} file_save;

static bool write_save(void *context, FILE *stream) {
  file_save *save = context;
  save->status = write_json(save->world, NULL, stream, &save->saved);
  return save->status == RPG_OK;
}

rpg_status rpg_save_file(rpg_world *world, const char *path, rpg_name_list *waiting_rules) {
  if (!world || !path)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the save's path is null");
  file_save save = {.world = world};
  if (!rpg_platform_replace_file_with(path, write_save, &save) && save.status == RPG_OK)
    save.status = fail_with_errno(world, "write", path);
  else if (save.status == RPG_ERROR_FILE)
    fail(world, save.status, "write", path, rpg_error_message(world));
  if (save.status == RPG_OK && waiting_rules)
    *waiting_rules = save.saved.waiting_rules;
  rpg_saved_free(&save.saved);
  return save.status;
}

/* ---- Loading ---- */

/* What a text should be, in the words of its messages. */
typedef struct wording {
  const char *subject, *denial;
} wording;

static const wording SAVE = {"the save", "is not a save, which is a JSON object"};
static const wording EXPORT = {"the export", "is not an export, which is a JSON object"};

static rpg_status parse(rpg_world *world, wording words, FILE *stream, rpg_bytes text,
                        rpg_document *document, rpg_offset *root) {
  const rpg_json_verdict verdict = rpg_json_parse(stream, text, size_limit(world), document, root);
  const char *const predicates[] = {[RPG_JSON_EMPTY] = "is empty",
                                    [RPG_JSON_UTF16] = "is UTF-16, and must be UTF-8",
                                    [RPG_JSON_NO_OBJECT] = words.denial,
                                    [RPG_JSON_TRUNCATED] = "is truncated, or is not valid JSON",
                                    [RPG_JSON_INVALID] = "is not valid JSON"};
  if (!predicates[verdict.fault])
    return status_of(world, verdict.fault, verdict.cause);
  char message[MESSAGE_SIZE];
  snprintf(message, sizeof message, "%s %s (line %" PRIu64 ", column %" PRIu64 ": %s)",
           verdict.fault == RPG_JSON_NO_OBJECT ? "this" : words.subject, predicates[verdict.fault],
           verdict.line, verdict.column, verdict.flaw);
  return rpg_set_error(world, RPG_ERROR_FILE, message);
}

static rpg_status load(rpg_world *world, FILE *stream, rpg_bytes text, const rpg_load_def *def) {
  rpg_document save = {.allocator = rpg_allocator_of(world)};
  rpg_document obsolete = {.allocator = save.allocator};
  rpg_offset root = 0;
  rpg_status status = parse(world, SAVE, stream, text, &save, &root);
  if (status == RPG_OK) {
    const rpg_offset names = rpg_migrate_save(&save, root, &obsolete);
    rpg_tree_reader reader = rpg_document_reader(&save, root);
    reader.obsolete = rpg_document_reader(&obsolete, names).root;
    status = save.is_out_of_memory || obsolete.is_out_of_memory
                 ? status_of(world, RPG_JSON_OUT_OF_MEMORY, 0)
                 : rpg_read_state(world, &reader, def);
  }
  rpg_host_free(obsolete.bytes);
  rpg_host_free(save.bytes);
  return status;
}

rpg_status rpg_load(rpg_world *world, const char *text, size_t size, const rpg_load_def *def) {
  if (!world || !text)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the save is null");
  return load(world, NULL, (rpg_bytes){text, size}, def);
}

rpg_status rpg_load_file(rpg_world *world, const char *path, const rpg_load_def *def) {
  if (!world || !path)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the save's path is null");
  size_t size = 0;
  FILE *stream = rpg_platform_open_file(path, &size);
  if (!stream)
    return fail_with_errno(world, "read", path);
  const rpg_status status = load(world, stream, (rpg_bytes){NULL, size}, def);
  if (status != RPG_OK)
    fail(world, status, ferror(stream) ? "read" : "load", path, rpg_error_message(world));
  fclose(stream);
  return status;
}

rpg_status rpg_import(rpg_world *world, const char *text, size_t size, const rpg_import_def *def,
                      rpg_entity_list *entities) {
  if (!world || !text)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the export is null");
  rpg_document document = {.allocator = rpg_allocator_of(world)};
  rpg_offset root = 0;
  rpg_status status = parse(world, EXPORT, NULL, (rpg_bytes){text, size}, &document, &root);
  if (status == RPG_OK) {
    const rpg_tree_reader reader = rpg_document_reader(&document, root);
    status = rpg_read_export(world, &reader, def, entities);
  }
  rpg_host_free(document.bytes);
  return status;
}
