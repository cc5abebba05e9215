/* rpgrun check PATH...
 *
 * Files may be scripts, modules that those require, or modules that a game loads one after another.
 * So each is first loaded alone, and counts only if no other has loaded it. If those that count
 * have problems, they are tried in one world too, and the way with fewer problems is taken as
 * meant. */
#include "check/inspection.h"
#include "messages.h"
#include "paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_content(const char *name) { return is_script_name(name) && !is_test_name(name); }

/* ---- Which files count ---- */

static bool has_required(const inspection *user, const inspection *module) {
  for (size_t i = 1; module->loaded_count > 0 && i < user->loaded_count; i++)
    if (user->loaded[i] == module->loaded[0])
      return true;
  return false;
}

/* Of files that require each other, the first counts. */
static bool is_root(const inspection *alone, size_t count, size_t which) {
  for (size_t other = 0; other < count; other++)
    if (other != which && has_required(&alone[other], &alone[which]) &&
        (other < which || !has_required(&alone[which], &alone[other])))
      return false;
  return true;
}

/* ---- Problems ---- */

static int compare_problems(const void *left, const void *right) {
  const problem *a = left;
  const problem *b = right;
  int order = strcmp(a->file, b->file);
  order = order ? order : (a->line > b->line) - (a->line < b->line);
  order = order ? order : (int)b->is_error - (int)a->is_error;
  return order ? order : strcmp(a->message, b->message);
}

/* `all` borrows them, in order and each once. */
static void merge(problem_list *all, const problem_list *more) {
  all->items = reallocate(all->items, (all->count + more->count) * sizeof(problem));
  for (size_t i = 0; i < more->count; i++)
    all->items[all->count++] = more->items[i];
  qsort(all->items, all->count, sizeof(problem), compare_problems);
  size_t kept = 0;
  for (size_t i = 0; i < all->count; i++)
    if (kept == 0 || compare_problems(&all->items[kept - 1], &all->items[i]) != 0)
      all->items[kept++] = all->items[i];
  all->count = kept;
}

static size_t error_count(const problem_list *problems) {
  size_t count = 0;
  for (size_t i = 0; i < problems->count; i++)
    count += problems->items[i].is_error;
  return count;
}

static bool is_better(const problem_list *a, const problem_list *b) {
  return error_count(a) != error_count(b) ? error_count(a) < error_count(b) : a->count < b->count;
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static enum exit_status print_problems(const problem_list *problems, size_t file_count) {
  for (size_t i = 0; i < problems->count; i++) {
    const problem *each = &problems->items[i];
    printf("%s:%ld: %s%s\n", each->file, each->line,
           each->is_error ? "" : "warning: ", each->message);
  }
  size_t errors = error_count(problems);
  size_t warnings = problems->count - errors;
  if (problems->count == 0)
    complain("checked %zu file%s: all well", file_count, plural(file_count));
  else
    complain("checked %zu file%s: %zu error%s, %zu warning%s", file_count, plural(file_count),
             errors, plural(errors), warnings, plural(warnings));
  return errors > 0 ? STATUS_FAILED : STATUS_OK;
}

static enum exit_status check_files(const request *asked, const path_list *files) {
  inspection *alone = allocate(files->count * sizeof *alone);
  for (size_t i = 0; i < files->count; i++)
    alone[i] = inspect(asked, (word_list){(const char **)&files->items[i], 1});

  problem_list apart = {0};
  word_list roots = {(const char **)allocate(files->count * sizeof(const char *)), 0};
  /* Values are declared before they are used, so the files that declare them go first. */
  for (int declares = 1; declares >= 0; declares--)
    for (size_t i = 0; i < files->count; i++)
      if (alone[i].declares_values == declares && is_root(alone, files->count, i)) {
        roots.items[roots.count++] = files->items[i];
        merge(&apart, &alone[i].problems);
      }
  bool may_belong_together = roots.count > 1 && apart.count > 0;
  inspection joint = may_belong_together ? inspect(asked, roots) : (inspection){0};
  problem_list together = {0};
  merge(&together, &joint.problems);
  enum exit_status status = print_problems(
      may_belong_together && is_better(&together, &apart) ? &together : &apart, files->count);

  free(together.items);
  free(apart.items);
  free((void *)roots.items);
  free_inspection(&joint);
  for (size_t i = 0; i < files->count; i++)
    free_inspection(&alone[i]);
  free(alone);
  return status;
}

static bool are_scripts(const path_list *files) {
  for (size_t i = 0; i < files->count; i++)
    if (!is_script_name(files->items[i])) {
      complain("'%s' is not a Lua file (a sheet is checked with the script that reads it)",
               files->items[i]);
      return false;
    }
  return true;
}

static enum exit_status run(const request *asked) {
  path_list files = {0};
  bool are_found = collect_files(&files, asked->operands, is_content);
  enum exit_status status = STATUS_USAGE;
  if (are_found && files.count == 0) {
    complain("nothing to check: there is no Lua file but tests");
    status = STATUS_FAILED;
  } else if (are_found && are_scripts(&files)) {
    for (size_t i = 0; i < files.count; i++)
      if (strncmp(files.items[i], "./", 2) == 0)
        memmove(files.items[i], files.items[i] + 2, strlen(files.items[i]) - 1);
    status = check_files(asked, &files);
  }
  free_paths(&files);
  return status;
}

const command check_command = {
    .name = "check",
    .operands = "[PATH...]",
    .summary = "list the mistakes in content, without running it",
    .details =
        "Loads each file, and each Lua file but tests below each folder (default '.'), as far\n"
        "as its first rpg.tick, and lists every problem as 'file:line: message'. It warns of\n"
        "names that nothing defines or raises, modifiers that can never count, affixes that\n"
        "cannot roll and stacks that nothing reads. Warnings do not fail it.",
    .example = "rpgrun check examples/arena.lua",
    .option_groups = OPTIONS_GENERAL | OPTIONS_WORLD,
    .run = run,
};
