/* Checking operands, and collecting the files below folders. */
#include "paths.h"

#include "platform.h"
#include "rpg/internal/script.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

static void add_path(void *context, const char *path) {
  path_list *paths = context;
  PUSH(paths->items, paths->count, copy_text(path));
}

void free_paths(path_list *paths) {
  for (size_t i = 0; i < paths->count; i++)
    free(paths->items[i]);
  free(paths->items);
}

static int compare_paths(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static bool list_in_order(const char *folder, path_list *names) {
  bool is_listed = list_folder(folder, add_path, names);
  if (names->count > 1)
    qsort(names->items, names->count, sizeof *names->items, compare_paths);
  return is_listed;
}

char *folder_of(const char *path) {
  int length = (int)(base_name(path) - path);
  if (length > 1 && path[length - 1] == '/')
    length--;
  return length > 0 ? format_text("%.*s", length, path) : format_text(".");
}

static void complain_of_missing(const char *what, const char *path) {
  char *folder = folder_of(path);
  const char *name = base_name(path);
  char *with_extension = format_text("%s.lua", name);
  path_list names = {0};
  list_in_order(folder, &names);
  rpg_speller speller = rpg_speller_start(name);
  const char *script = NULL;
  for (size_t i = 0; i < names.count; i++)
    if (strcmp(names.items[i], with_extension) == 0)
      script = with_extension;
    else if (names.items[i][0] != '.')
      rpg_speller_offer(&speller, names.items[i]);
  const char *nearest = script ? script : speller.best;
  if (nearest)
    complain("cannot open '%s': no such %s (did you mean '%.*s%s'?)", path, what,
             (int)(name - path), path, nearest);
  else
    complain("cannot open '%s': no such %s", path, what);
  free_paths(&names);
  free(with_extension);
  free(folder);
}

bool need_file(const char *path) {
  enum path_kind kind = kind_of_path(path);
  if (kind == PATH_FOLDER)
    complain("'%s' is a folder, not a file", path);
  else if (kind == PATH_MISSING)
    complain_of_missing("file", path);
  return kind == PATH_FILE;
}

bool is_script_name(const char *name) { return has_ending(name, ".lua"); }

bool is_test_name(const char *name) {
  return strncmp(name, "test_", strlen("test_")) == 0 && is_script_name(name);
}

bool is_recording_name(const char *name) { return has_ending(name, RECORDING_ENDING); }

static bool collect_below(path_list *files, const char *folder,
                          bool (*is_wanted)(const char *name)) {
  path_list names = {0};
  bool is_read = list_in_order(folder, &names);
  if (!is_read)
    complain("cannot read the folder '%s'", folder);
  for (size_t i = 0; is_read && i < names.count; i++) {
    const char *name = names.items[i];
    if (name[0] == '.')
      continue;
    char *path = format_text("%s%s%s", folder, *base_name(folder) ? "/" : "", name);
    if (kind_of_path(path) == PATH_FOLDER)
      is_read = is_link(path) || collect_below(files, path, is_wanted);
    else if (is_wanted(name))
      add_path(files, path);
    free(path);
  }
  free_paths(&names);
  return is_read;
}

static bool collect(path_list *files, const char *path, bool (*is_wanted)(const char *name)) {
  switch (kind_of_path(path)) {
  case PATH_FOLDER:
    return collect_below(files, path, is_wanted);
  case PATH_FILE:
    add_path(files, path);
    return true;
  default:
    complain_of_missing("file or folder", path);
    return false;
  }
}

bool collect_files(path_list *files, word_list operands, bool (*is_wanted)(const char *name)) {
  bool are_found = operands.count > 0 || collect(files, ".", is_wanted);
  for (size_t i = 0; are_found && i < operands.count; i++)
    are_found = collect(files, operands.items[i], is_wanted);
  return are_found;
}
