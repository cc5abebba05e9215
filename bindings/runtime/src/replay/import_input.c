/* The options of an import that is an input: checking, copying, encoding and decoding them. */
#include "replay/recording.h"
#include "rpg/internal/host_memory.h"
#include "rpg/internal/tree.h"
#include "rpg/save_files.h"

#include <string.h>

/* A recording has each as a list of names; that of "rename" holds each old name, then its new one.
 */
enum { RENAME, DROP, RESTART_RUNS, DROP_RUNS, LISTS };
static const char *const KEYS[LISTS] = {"rename", "drop", "restart_runs", "drop_runs"};

/* ---- Checking ---- */

static bool is_text(const char *name) { return name && rpg_tree_takes_text(name, strlen(name)); }

static bool has_all_names(const rpg_load_def *patch) {
  const rpg_text_list lists[] = {patch->drop, patch->restart_runs, patch->drop_runs};
  bool has = true;
  for (size_t i = 0; has && i < patch->renaming_count; i++)
    has = patch->renamings && is_text(patch->renamings[i].from) && is_text(patch->renamings[i].to);
  for (size_t list = 0; list < sizeof lists / sizeof *lists; list++)
    for (size_t i = 0; has && i < lists[list].count; i++)
      has = lists[list].items && is_text(lists[list].items[i]);
  return has;
}

const char *rpg_import_options_fault(const rpg_import_def *options) {
  if (!options)
    return NULL;
  const rpg_load_def *patch = options->patch;
  if (options->elapsed < 0 || options->elapsed > RPG_NUMBER_MAX)
    return "an import's 'elapsed' is out of range";
  return !patch || has_all_names(patch) ? NULL
                                        : "a name in an import's options is null or not UTF-8";
}

/* ---- Copying ---- */

/* Hands out the parts of one block. Without a block, it only adds up their sizes. */
typedef struct copier {
  char *block;
  size_t size;
} copier;

static void *copy(copier *self, const void *part, size_t size) {
  void *place = self->block && size > 0 ? memcpy(self->block + self->size, part, size) : NULL;
  self->size += (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
  return place;
}

static const char *copy_name(copier *self, const char *name) {
  return copy(self, name, strlen(name) + 1);
}

static void copy_names(copier *self, rpg_text_list *names) {
  const char **items = copy(self, (const void *)names->items, names->count * sizeof *items);
  for (size_t i = 0; i < names->count; i++) {
    const char *name = copy_name(self, names->items[i]);
    if (items)
      items[i] = name;
  }
  names->items = items;
}

static const rpg_load_def *copy_patch(copier *self, rpg_load_def patch) {
  rpg_renaming *renamings = copy(self, patch.renamings, patch.renaming_count * sizeof *renamings);
  for (size_t i = 0; i < patch.renaming_count; i++) {
    rpg_renaming renaming = patch.renamings[i];
    renaming.from = copy_name(self, renaming.from);
    renaming.to = copy_name(self, renaming.to);
    if (renamings)
      renamings[i] = renaming;
  }
  patch.renamings = renamings;
  copy_names(self, &patch.drop);
  copy_names(self, &patch.restart_runs);
  copy_names(self, &patch.drop_runs);
  return copy(self, &patch, sizeof patch);
}

size_t rpg_copy_import_options(const rpg_import_def **options, void *room) {
  copier self = {room, 0};
  if (*options) {
    rpg_import_def def = **options;
    def.patch = def.patch ? copy_patch(&self, *def.patch) : NULL;
    const rpg_import_def *copied = copy(&self, &def, sizeof def);
    *options = room ? copied : *options;
  }
  return self.size;
}

/* ---- Encoding ---- */

static bool append_name(json_t *list, const char *name) {
  return json_array_append_new(list, json_string(name)) == 0;
}

json_t *rpg_encode_import_options(const rpg_import_def *options) {
  const rpg_load_def patch = options && options->patch ? *options->patch : rpg_default_load_def();
  const rpg_text_list lists[LISTS] = {
      [DROP] = patch.drop, [RESTART_RUNS] = patch.restart_runs, [DROP_RUNS] = patch.drop_runs};
  json_t *json = json_pack("{so}", "elapsed", rpg_encode_number(options ? options->elapsed : 0));
  bool is_whole = true;
  for (int list = 0; list < LISTS; list++) {
    is_whole &= json_object_set_new(json, KEYS[list], json_array()) == 0;
    json_t *names = json_object_get(json, KEYS[list]);
    for (size_t i = 0; list == RENAME && i < patch.renaming_count; i++)
      is_whole &=
          append_name(names, patch.renamings[i].from) && append_name(names, patch.renamings[i].to);
    for (size_t i = 0; i < lists[list].count; i++)
      is_whole &= append_name(names, lists[list].items[i]);
  }
  if (!is_whole)
    json_decref(json);
  return is_whole ? json : NULL;
}

/* ---- Decoding ---- */

bool rpg_are_import_options(const json_t *json) {
  rpg_number elapsed = 0;
  bool are = rpg_decode_number(json_object_get(json, "elapsed"), &elapsed) &&
             json_array_size(json_object_get(json, KEYS[RENAME])) % 2 == 0;
  for (int list = 0; list < LISTS; list++) {
    const json_t *names = json_object_get(json, KEYS[list]);
    are &= json_is_array(names);
    for (size_t i = 0; i < json_array_size(names); i++)
      are &= json_is_string(json_array_get(names, i));
  }
  return are;
}

static const char *name_at(const json_t *names, size_t index) {
  return json_string_value(json_array_get(names, index));
}

/* Takes its room from `*room`. */
static rpg_text_list decode_names(const json_t *options, int list, const char ***room) {
  const json_t *names = json_object_get(options, KEYS[list]);
  const rpg_text_list decoded = {*room, json_array_size(names)};
  for (size_t i = 0; i < decoded.count; i++)
    *(*room)++ = name_at(names, i);
  return decoded;
}

rpg_status rpg_apply_recorded_import(rpg_world *world, const char *exported,
                                     const json_t *options) {
  size_t count = 1;
  for (int list = 0; list < LISTS; list++)
    count += json_array_size(json_object_get(options, KEYS[list]));
  rpg_renaming *renamings = rpg_host_alloc(rpg_allocator_of(world), count, sizeof *renamings);
  if (!renamings)
    return rpg_set_error(world, RPG_ERROR_LIMIT, "not enough memory for an input");
  rpg_load_def patch = rpg_default_load_def();
  const json_t *pairs = json_object_get(options, KEYS[RENAME]);
  patch.renamings = renamings;
  for (size_t i = 0; i < json_array_size(pairs); i += 2)
    renamings[patch.renaming_count++] = (rpg_renaming){name_at(pairs, i), name_at(pairs, i + 1)};
  const char **room = (const char **)(renamings + patch.renaming_count);
  patch.drop = decode_names(options, DROP, &room);
  patch.restart_runs = decode_names(options, RESTART_RUNS, &room);
  patch.drop_runs = decode_names(options, DROP_RUNS, &room);
  rpg_import_def def = rpg_default_import_def();
  def.patch = &patch;
  rpg_decode_number(json_object_get(options, "elapsed"), &def.elapsed);
  const rpg_status status = rpg_import(world, exported, strlen(exported), &def, NULL);
  rpg_host_free(renamings);
  return status;
}
