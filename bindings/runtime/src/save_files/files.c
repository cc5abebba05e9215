/* Saves and exports as text, and saves as files. */
#include "platform.h"
#include "rpg/internal/script.h"
#include "rpg/save_files.h"
#include "rpg/world.h"
#include "save_files/json.h"

#include <errno.h>
#include <string.h>

#define MESSAGE_SIZE 1536
/* A save's text can be longer than the memory that its world takes, but rarely by this much. */
#define TEXT_PER_BYTE_OF_WORLD 16
/* The document of what the writer writes is under twice as large, and has 32-bit offsets. */
#define MOST_TEXT ((uint64_t)2 << 30)

/* ---- Limits ---- */

uint64_t rpg_save_size_limit(const rpg_world *world) {
  const uint64_t limit = rpg_world_settings(world).limits.memory * TEXT_PER_BYTE_OF_WORLD;
  return limit < MOST_TEXT ? limit : MOST_TEXT;
}

rpg_status rpg_refuse_large_save(rpg_world *world) {
  char message[MESSAGE_SIZE];
  snprintf(message, sizeof message,
           "the save is too large: the limit is %u MiB (%d times the memory limit, and at most "
           "2 GiB)",
           (unsigned)(rpg_save_size_limit(world) >> 20), TEXT_PER_BYTE_OF_WORLD);
  return rpg_set_error(world, RPG_ERROR_LIMIT, message);
}

rpg_status rpg_fail_for_memory(rpg_world *world) {
  return rpg_set_error(world, RPG_ERROR_LIMIT, "the process has run out of memory");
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

static rpg_status write_text(rpg_world *world, const rpg_entity_list *exported, rpg_saved *saved) {
  if (!saved)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "there is nowhere to put the text");
  *saved = (rpg_saved){0};
  const rpg_status status = rpg_write_json(world, exported, NULL, saved);
  if (status != RPG_OK)
    rpg_saved_free(saved);
  return status;
}

rpg_status rpg_save(rpg_world *world, rpg_saved *saved) { return write_text(world, NULL, saved); }

rpg_status rpg_export(rpg_world *world, rpg_entity_list entities, rpg_saved *exported) {
  return write_text(world, &entities, exported);
}

typedef struct file_save {
  rpg_world *world;
  rpg_saved saved;
  rpg_status status;
} file_save;

static bool write_save(void *context, FILE *stream) {
  file_save *save = context;
  save->status = rpg_write_json(save->world, NULL, stream, &save->saved);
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

static rpg_status load(rpg_world *world, FILE *stream, rpg_bytes text, const rpg_load_def *def) {
  rpg_document save = {.allocator = rpg_allocator_of(world)};
  rpg_document obsolete = {.allocator = save.allocator};
  rpg_offset root = 0;
  rpg_status status = rpg_parse_json(world, false, stream, text, &save, &root);
  if (status == RPG_OK) {
    const rpg_offset names = rpg_migrate_save(&save, root, &obsolete);
    rpg_tree_reader reader = rpg_document_reader(&save, root);
    reader.obsolete = rpg_document_reader(&obsolete, names).root;
    status = save.is_out_of_memory || obsolete.is_out_of_memory
                 ? rpg_fail_for_memory(world)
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
  rpg_status status = rpg_parse_json(world, true, NULL, (rpg_bytes){text, size}, &document, &root);
  if (status == RPG_OK) {
    const rpg_tree_reader reader = rpg_document_reader(&document, root);
    status = rpg_read_export(world, &reader, def, entities);
  }
  rpg_host_free(document.bytes);
  return status;
}
