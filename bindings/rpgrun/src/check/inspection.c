#include "check/inspection.h"

#include "host.h"
#include "messages.h"
#include "own_files.h"
#include "paths.h"
#include "platform.h"
#include "rpg/engine.h"
#include "rpg/internal/script.h"
#include "rpg/internal/tooling.h"
#include "text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define OWN_SOURCE "@rpg/"
/* A name that no module can have. */
#define TRIAL_MODULE ".trial"
/* A main script has no budget, but a check must end. */
#define BUDGETS_FOR_A_FILE 5

typedef struct inspector {
  rpg_runtime *runtime;
  word_list paths;
  lua_State *script;     /* hooks run on other threads */
  int most_instructions; /* for one file; 0: any number */
  inspection result;
} inspector;

/* The registry's key for what limit() was given. */
static const char overrun_key[] = "rpgrun overrun";

/* ---- Problems ---- */

/* `text` begins with its "file:line: ", or else is put down to the first file. */
static void add_problem(inspector *looking, bool is_error, const char *text) {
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
  found.file = found.file ? found.file : format_text("%s", looking->paths.items[0]);
  found.message = format_text("%.*s", (int)strcspn(text, "\n"), text);
  problem_list *problems = &looking->result.problems;
  problems->items = reallocate(problems->items, (problems->count + 1) * sizeof found);
  problems->items[problems->count++] = found;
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

static int nearest(lua_State *lua) {
  rpg_speller speller = rpg_speller_start(luaL_checkstring(lua, 1));
  luaL_checktype(lua, 2, LUA_TTABLE);
  for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) == LUA_TSTRING; i++) {
    rpg_speller_offer(&speller, lua_tostring(lua, -1));
    lua_pop(lua, 1);
  }
  lua_pushstring(lua, speller.best);
  return 1;
}

static int start_inspection(lua_State *lua) {
  static const luaL_Reg functions[] = {{"own_script", own_script}, {"compile", compile},
                                       {"texts", texts},           {"note", note},
                                       {"place", place},           {"span", span},
                                       {"trial", trial},           {"is_in_script", is_in_script},
                                       {"metatable", metatable},   {"limit", limit},
                                       {"nearest", nearest},       {NULL, NULL}};
  inspector *looking = lua_touserdata(lua, 1);
  looking->script = lua;
  push_own_script(lua, "check/main");
  lua_newtable(lua);
  lua_pushvalue(lua, 1);
  luaL_setfuncs(lua, functions, 1);
  lua_newtable(lua);
  for (size_t i = 0; i < looking->paths.count; i++) {
    lua_pushstring(lua, looking->paths.items[i]);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  lua_setfield(lua, -2, "paths");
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

static void list_loaded(inspector *looking) {
  rpg_script_file_list files = rpg_runtime_files(looking->runtime);
  inspection *result = &looking->result;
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

inspection inspect(const request *asked, word_list paths) {
  inspector looking = {.paths = paths,
                       .most_instructions =
                           instructions_for_a_file(asked->world.limits.call_instructions)};
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = asked->world;
  def.context = &looking;
  def.log = note_warning;
  looking.runtime = open_runtime_as(asked, paths.items[0], &def);
  if (!looking.runtime) {
    add_problem(&looking, true, "it could not be given a world");
    return looking.result;
  }
  for (size_t i = 0; i < paths.count; i++)
    add_folders_above(looking.runtime, paths.items[i]);
  size_t built_in_values = value_count(looking.runtime);
  if (rpg_runtime_set_arguments(looking.runtime, (rpg_text_list){paths.items, 1}) != RPG_OK ||
      rpg_runtime_start_function(looking.runtime, start_inspection, &looking) != RPG_OK)
    add_problem(&looking, true, rpg_runtime_error_message(looking.runtime));
  looking.result.declares_values = value_count(looking.runtime) > built_in_values;
  list_loaded(&looking);
  rpg_runtime_destroy(looking.runtime);
  return looking.result;
}

void free_inspection(inspection *result) {
  for (size_t i = 0; i < result->problems.count; i++) {
    free(result->problems.items[i].file);
    free(result->problems.items[i].message);
  }
  free(result->problems.items);
  free(result->loaded);
}
