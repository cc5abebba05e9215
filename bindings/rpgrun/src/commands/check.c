/* rpgrun check PATH...: loads content without ticking. What it looks for is in lua/check/.
 *
 * Files may be scripts, modules that those require, or modules that a game loads one after another.
 * So each is first loaded alone, and counts only if no other has loaded it. If those that count
 * have problems, they are tried in one world too, and the way with fewer problems is taken as
 * meant. */
#include "commands/check.h"

#include "host.h"
#include "paths.h"
#include "platform.h"
#include "rpg/internal/script.h"
#include "rpg/internal/sheets.h"
#include "rpg/internal/tooling.h"
#include "rpg/reload.h"
#include "support.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct problem {
  char *file, *message;
  long line;
  bool is_error;
} problem;

/* Owns its problems. Starts as all zeros. */
typedef struct problem_list {
  problem *items;
  size_t count;
} problem_list;

/* One file is reached by several paths, so it is known by its name and its text. */
typedef uint64_t file_identity;

typedef struct inspection {
  problem_list problems;
  file_identity *loaded; /* the first is that of the first path, if it could be read */
  size_t loaded_count;
  bool declares_values;
} inspection;

#define OWN_SOURCE "@rpg/"
/* A name that no module can have. */
#define TRIAL_MODULE ".trial"
/* A main script has no budget, but a check must end. */
#define BUDGETS_FOR_A_FILE 5

typedef struct inspector {
  rpg_runtime *runtime;
  word_list paths;
  lua_State *script;       /* hooks run on other threads */
  int most_instructions;   /* for one file; 0: any number */
  extend_check_fn *extend; /* or null */
  void *extend_context;
  inspection result;
} inspector;

/* The registry's key for what limit() was given. */
static const char overrun_key[] = "rpgrun overrun";

/* ---- Problems ---- */

/* `text` begins with its "file:line: ", or else is attributed to the first file. */
static void add_problem(inspector *self, bool is_error, const char *text) {
  problem found = {.line = 1, .is_error = is_error};
  for (const char *colon = strchr(text, ':'); colon && !found.file;
       colon = strchr(colon + 1, ':')) {
    size_t digits = strspn(colon + 1, "0123456789");
    if (digits > 0 && strncmp(colon + 1 + digits, ": ", 2) == 0) {
      found.file = format_text("%.*s", (int)(colon - text), text);
      found.line = strtol(colon + 1, NULL, 10);
      text = colon + digits + 3;
    }
  }
  found.file = found.file ? found.file : copy_text(self->paths.items[0]);
  found.message = format_text("%.*s", (int)strcspn(text, "\n"), text);
  PUSH(self->result.problems.items, self->result.problems.count, found);
}

/* Reports are taken by the script. The engine's guess at a typo in `has` is made with its line. */
static void note_warning(void *context, rpg_log_level level, const char *message) {
  if (level == RPG_LOG_WARNING && !strstr(message, "unknown buff, trait or tag"))
    add_problem(context, false, message);
}

/* ---- What the scripts are given: see CheckHost in check/main.lua ---- */

static inspector *inspector_of(lua_State *lua) { return lua_touserdata(lua, lua_upvalueindex(1)); }

static int own_script(lua_State *lua) {
  push_own_script(lua, luaL_checkstring(lua, 1));
  return 1;
}

static int compile(lua_State *lua) {
  rpg_runtime_push_file(lua, luaL_checkstring(lua, 1));
  return 1;
}

static int texts(lua_State *lua) {
  rpg_script_file_list files = rpg_runtime_files(inspector_of(lua)->runtime);
  lua_newtable(lua);
  for (size_t i = 0; i < files.count; i++) {
    const char *path = files.items[i].path;
    FILE *stream = path && is_script_name(path) ? fopen(path, "rb") : NULL;
    if (!stream)
      continue;
    rpg_bytes text = read_all(stream);
    fclose(stream);
    lua_pushlstring(lua, text.data, text.size);
    free((void *)text.data);
    lua_setfield(lua, -2, path);
  }
  return 1;
}

static int note(lua_State *lua) {
  bool is_error = strcmp(luaL_checkstring(lua, 1), "error") == 0;
  const char *place = luaL_optstring(lua, 2, NULL);
  const char *message = luaL_checkstring(lua, 3);
  add_problem(inspector_of(lua), is_error,
              place ? lua_pushfstring(lua, "%s: %s", place, message) : message);
  return 0;
}

static int place(lua_State *lua) {
  lua_Debug frame;
  for (int level = 1; lua_getstack(lua, level, &frame); level++)
    if (lua_getinfo(lua, "Sl", &frame) && frame.currentline > 0 && frame.source[0] == '@' &&
        strncmp(frame.source, OWN_SOURCE, strlen(OWN_SOURCE)) != 0) {
      lua_pushfstring(lua, "%s:%d", frame.source + 1, frame.currentline);
      return 1;
    }
  return 0;
}

static int span(lua_State *lua) {
  lua_Debug function;
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  lua_pushvalue(lua, 1);
  lua_getinfo(lua, ">S", &function);
  lua_pushstring(lua, function.source + 1);
  lua_pushinteger(lua, function.linedefined);
  lua_pushinteger(lua, function.lastlinedefined);
  return 3;
}

/* A reload that is abandoned leaves nothing defined. */
static int trial(lua_State *lua) {
  rpg_world *world = rpg_runtime_world(inspector_of(lua)->runtime);
  if (rpg_begin_reload(world, TRIAL_MODULE) != RPG_OK) {
    lua_pushstring(lua, rpg_error_message(world));
    return 1;
  }
  bool has_failed = lua_pcall(lua, lua_gettop(lua) - 1, 0, 0) != LUA_OK;
  rpg_abandon_reload(world);
  return has_failed;
}

static int is_in_script(lua_State *lua) {
  lua_pushboolean(lua, lua == inspector_of(lua)->script);
  return 1;
}

static int metatable(lua_State *lua) { return lua_getmetatable(lua, 1); }

static void tell_of_overrun(lua_State *lua, lua_Debug *frame) {
  (void)frame;
  lua_getfield(lua, LUA_REGISTRYINDEX, overrun_key);
  lua_pushinteger(lua, lua_gethookcount(lua));
  lua_call(lua, 1, 0);
}

static int limit(lua_State *lua) {
  int count = lua_isfunction(lua, 1) ? inspector_of(lua)->most_instructions : 0;
  lua_settop(lua, 1);
  lua_setfield(lua, LUA_REGISTRYINDEX, overrun_key);
  lua_sethook(lua, tell_of_overrun, count > 0 ? LUA_MASKCOUNT : 0, count);
  return 0;
}

static int start_inspection(lua_State *lua) {
  static const luaL_Reg functions[] = {{"own_script", own_script},
                                       {"compile", compile},
                                       {"texts", texts},
                                       {"note", note},
                                       {"place", place},
                                       {"span", span},
                                       {"trial", trial},
                                       {"is_in_script", is_in_script},
                                       {"metatable", metatable},
                                       {"limit", limit},
                                       {NULL, NULL}};
  inspector *self = lua_touserdata(lua, 1);
  self->script = lua;
  push_own_script(lua, "check/main");
  lua_newtable(lua);
  lua_pushvalue(lua, 1);
  luaL_setfuncs(lua, functions, 1);
  lua_newtable(lua);
  for (size_t i = 0; i < self->paths.count; i++) {
    lua_pushstring(lua, self->paths.items[i]);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  lua_setfield(lua, -2, "paths");
  lua_newtable(lua);
  for (rpg_operation operation = 0; operation < RPG_OPERATIONS; operation++) {
    lua_pushstring(lua, rpg_operation_name(operation));
    lua_rawseti(lua, -2, operation + 1);
  }
  lua_setfield(lua, -2, "operations");
  lua_getglobal(lua, "rpg");
  rpg_sheets_push_strings_inspector(lua, -1);
  lua_setfield(lua, -3, "inspect_strings");
  lua_pop(lua, 1);
  if (self->extend)
    self->extend(lua, rpg_runtime_world(self->runtime), self->extend_context);
  lua_call(lua, 1, 0);
  return 0;
}

/* ---- One world ---- */

/* A module names the others from the root of its project, which is some folder above it. */
static void add_folders_above(rpg_runtime *runtime, const char *path) {
  char *folder = folder_of(path);
  for (bool is_top = false; !is_top;) {
    char *parent = folder_of(folder);
    is_top = strcmp(parent, folder) == 0 || !*base_name(parent);
    rpg_runtime_add_folder(runtime, folder);
    free(folder);
    folder = parent;
  }
  free(folder);
}

static void list_loaded(inspector *self) {
  rpg_script_file_list files = rpg_runtime_files(self->runtime);
  inspection *result = &self->result;
  result->loaded = allocate(files.count * sizeof *result->loaded);
  for (; result->loaded_count < files.count; result->loaded_count++) {
    const rpg_script_file *file = &files.items[result->loaded_count];
    file_identity identity = file->hash;
    for (const char *at = base_name(file->name); *at; at++)
      identity = identity * 31 + (unsigned char)*at;
    result->loaded[result->loaded_count] = identity;
  }
}

static size_t value_count(rpg_runtime *runtime) {
  rpg_name_list values = {0};
  rpg_list_definitions(rpg_runtime_world(runtime), RPG_DEFINITION_VALUE, &values);
  return values.count;
}

/* A budget that is lower than usual is meant for rules and hooks. */
static int instructions_for_a_file(uint64_t budget) {
  uint64_t usual = rpg_default_world_def().limits.call_instructions;
  budget = budget > 0 && budget < usual ? usual : budget;
  return budget > INT_MAX / BUDGETS_FOR_A_FILE ? 0 : (int)budget * BUDGETS_FOR_A_FILE;
}

static inspection inspect_extended(const request *asked, word_list paths, extend_check_fn *extend,
                                   void *context) {
  assert(paths.count > 0);
  inspector self = {.paths = paths,
                    .extend = extend,
                    .extend_context = context,
                    .most_instructions =
                        instructions_for_a_file(asked->world.limits.call_instructions)};
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = asked->world;
  def.context = &self;
  def.log = note_warning;
  self.runtime = open_runtime_as(asked, paths.items[0], &def);
  if (!self.runtime) {
    add_problem(&self, true, "it could not be given a world");
    return self.result;
  }
  for (size_t i = 0; i < paths.count; i++)
    add_folders_above(self.runtime, paths.items[i]);
  size_t built_in_values = value_count(self.runtime);
  if (rpg_runtime_set_arguments(self.runtime, (rpg_text_list){paths.items, 1}) != RPG_OK ||
      rpg_runtime_start_function(self.runtime, start_inspection, &self) != RPG_OK)
    add_problem(&self, true, rpg_runtime_error_message(self.runtime));
  self.result.declares_values = value_count(self.runtime) > built_in_values;
  list_loaded(&self);
  rpg_runtime_destroy(self.runtime);
  return self.result;
}

static inspection inspect(const request *asked, word_list paths) {
  return inspect_extended(asked, paths, NULL, NULL);
}

static void free_inspection(inspection *result) {
  for (size_t i = 0; i < result->problems.count; i++) {
    free(result->problems.items[i].file);
    free(result->problems.items[i].message);
  }
  free(result->problems.items);
  free(result->loaded);
}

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

/* ---- The verdict ---- */

static int compare_problems(const void *left, const void *right) {
  const problem *a = left;
  const problem *b = right;
  int order = strcmp(a->file, b->file);
  order = order ? order : (a->line > b->line) - (a->line < b->line);
  order = order ? order : (int)b->is_error - (int)a->is_error;
  return order ? order : strcmp(a->message, b->message);
}

/* Adds to `all`, which borrows the problems, and is sorted and free of duplicates. */
static void merge(problem_list *all, const problem_list *more) {
  all->items = reallocate(all->items, (all->count + more->count) * sizeof(problem));
  for (size_t i = 0; i < more->count; i++)
    all->items[all->count++] = more->items[i];
  qsort(all->items, all->count, sizeof(problem), compare_problems);
  size_t unique = 0;
  for (size_t i = 0; i < all->count; i++)
    if (unique == 0 || compare_problems(&all->items[unique - 1], &all->items[i]) != 0)
      all->items[unique++] = all->items[i];
  all->count = unique;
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

bool load_as_checked(const request *asked, const char *script, extend_check_fn *extend,
                     void *context) {
  inspection result = inspect_extended(asked, (word_list){&script, 1}, extend, context);
  problem_list sorted = {0};
  merge(&sorted, &result.problems);
  for (const problem *each = sorted.items; each < sorted.items + sorted.count; each++)
    if (each->is_error)
      complain("%s:%ld: %s", each->file, each->line, each->message);
  bool is_sound = error_count(&sorted) == 0;
  free(sorted.items);
  free_inspection(&result);
  return is_sound;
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
        "cannot roll, stacks that nothing reads and missing translations. Warnings do not fail it.",
    .example = "rpgrun check examples/arena.lua",
    .option_groups = OPTIONS_GENERAL | OPTIONS_WORLD,
    .run = run,
};
