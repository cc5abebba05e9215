/* Loading a sheet of strings into a world: from a script, for a check, and from C. */
#include "call.h"
#include "rpg/internal/script.h"
#include "rpg/internal/translations.h"
#include "string_sheet.h"

#include <lauxlib.h>
#include <setjmp.h>
#include <stdio.h>

enum { COST_OF_A_TRANSLATION = 50, LINE_SIZE = 1024 };

static const char *describe_problem(const char *path, const rpg_sheet_problem *problem,
                                    char line[LINE_SIZE]) {
  snprintf(line, LINE_SIZE, "%.400s:%lu: %s", path, (unsigned long)problem->row, problem->text);
  return line;
}

/* No mistake of a translator's may stop a game, so errors are only logged too. */
static void warn_of_problems(rpg_world *world, const char *path, rpg_sheet *sheet) {
  enum { MOST_WARNINGS = 20 };
  char line[LINE_SIZE];
  rpg_sheet_sort_problems(sheet);
  for (size_t i = 0; i < sheet->problem_count && i < MOST_WARNINGS; i++)
    rpg_warn(world, describe_problem(path, &sheet->problems[i], line));
  if (sheet->problem_count > MOST_WARNINGS) {
    snprintf(line, sizeof line, "%.400s has %lu more problems, which 'rpgrun check' lists", path,
             (unsigned long)(sheet->problem_count - MOST_WARNINGS));
    rpg_warn(world, line);
  }
}

/* ---- From a script ---- */

/* A sheet that cannot be read leaves its earlier version in force. */
static rpg_string_sheet_view load_for_script(rpg_sheet_call *call, lua_State *lua) {
  rpg_sheet_call_begin_strings(call, lua);
  const rpg_string_sheet_view view = rpg_read_strings(&call->sheet);
  rpg_sheet_call_spend(call, (uint64_t)view.translations.count * COST_OF_A_TRANSLATION);
  rpg_world *world = call->sheets->world;
  if (view.is_readable &&
      rpg_set_script_translations(world, call->path, view.translations) != RPG_OK)
    luaL_error(lua, "%s", rpg_error_message(world));
  return view;
}

/* It returns nothing, so that no trace of one peer's sheet gets into the scripts' state. */
int rpg_sheets_strings(lua_State *lua) {
  rpg_sheet_call call;
  load_for_script(&call, lua);
  warn_of_problems(call.sheets->world, call.path, &call.sheet);
  return 0;
}

/* ---- For a check ---- */

static void push_problems(rpg_sheet_call *call) {
  lua_State *lua = call->lua;
  lua_newtable(lua);
  for (size_t i = 0; i < call->sheet.problem_count; i++) {
    const rpg_sheet_problem *problem = &call->sheet.problems[i];
    lua_newtable(lua);
    lua_pushstring(lua, problem->level == RPG_LOG_ERROR ? "error" : "warning");
    lua_setfield(lua, -2, "severity");
    rpg_sheet_call_push_place(call, problem->row);
    lua_setfield(lua, -2, "place");
    lua_pushstring(lua, problem->text);
    lua_setfield(lua, -2, "message");
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
}

static void push_keys_by_locale(lua_State *lua, const rpg_string_sheet_view *view) {
  lua_newtable(lua);
  for (size_t i = 0; i < view->locales.count; i++) {
    lua_newtable(lua);
    lua_setfield(lua, -2, view->locales.items[i]);
  }
  for (size_t i = 0; i < view->translations.count; i++) {
    if (lua_getfield(lua, -1, view->translations.items[i].locale) == LUA_TTABLE) {
      lua_pushboolean(lua, true);
      lua_setfield(lua, -2, view->translations.items[i].key);
    }
    lua_pop(lua, 1);
  }
}

static int inspect_strings(lua_State *lua) {
  rpg_sheet_call call;
  const rpg_string_sheet_view view = load_for_script(&call, lua);
  push_keys_by_locale(lua, &view);
  push_problems(&call);
  return 2;
}

void rpg_sheets_push_strings_inspector(lua_State *lua, int module) {
  lua_getfield(lua, module, "strings");
  lua_getupvalue(lua, -1, 1);
  lua_pushcclosure(lua, inspect_strings, 1);
  lua_remove(lua, -2);
}

/* ---- From C ---- */

typedef union block {
  union block *older;
  max_align_t alignment;
} block;

typedef struct working_memory {
  const rpg_allocator *allocator;
  block *volatile newest; /* it is read after the jump */
  jmp_buf out_of_memory;
} working_memory;

static void *allocate_block(void *context, size_t size) {
  working_memory *memory = context;
  block *made =
      size < SIZE_MAX / 2 ? rpg_host_alloc(memory->allocator, 1, sizeof *made + size) : NULL;
  if (!made)
    longjmp(memory->out_of_memory, 1);
  made->older = memory->newest;
  memory->newest = made;
  return made + 1;
}

static rpg_status load_bytes(rpg_world *world, const char *name, rpg_bytes bytes,
                             working_memory *memory) {
  rpg_sheet_source source = {.bytes = bytes, .allocate = allocate_block, .context = memory};
  rpg_sheet sheet;
  rpg_prepare_string_source(&source);
  rpg_sheet_read(&sheet, &source);
  const rpg_string_sheet_view view = rpg_read_strings(&sheet);
  if (!view.is_readable) {
    char line[LINE_SIZE];
    return rpg_set_error(world, RPG_ERROR_FILE,
                         describe_problem(name, &sheet.problems[sheet.problem_count - 1], line));
  }
  warn_of_problems(world, name, &sheet);
  return rpg_set_translations(world, name, view.translations);
}

static rpg_status load_or_run_out(rpg_world *world, const char *name, rpg_bytes bytes,
                                  working_memory *memory) {
  if (setjmp(memory->out_of_memory) != 0)
    return rpg_set_error(world, RPG_ERROR_LIMIT, "not enough memory to read the sheet");
  return load_bytes(world, name, bytes, memory);
}

rpg_status rpg_sheets_load_strings(rpg_world *world, const char *name, rpg_bytes bytes) {
  working_memory memory = {.allocator = rpg_allocator_of(world)};
  const rpg_status status = load_or_run_out(world, name, bytes, &memory);
  for (block *next = memory.newest; next;) {
    block *older = next->older;
    rpg_host_free(next);
    next = older;
  }
  return status;
}
