/* Checksums, saving and loading, exporting and importing. */
#include <inttypes.h>
#include <stdio.h>

#include "api/api.h"
#include "api/entities.h"
#include "content/loading.h"
#include "persist/persist.h"

/* A checksum's walk costs about an instruction for this many bytes in use. */
enum { BYTES_PER_INSTRUCTION = 32 };

static int checksum(rpgl_frame *frame) {
  uint64_t sum = 0;
  const rpg_memory_use memory = rpg_world_memory(frame->world);
  rpgl_end_loading(frame->binding, frame->lua);
  const uint64_t work = (memory.engine + memory.script) / BYTES_PER_INSTRUCTION;
  rpg_charge_overhead(frame->world, work, work);
  rpgl_check(frame, rpg_checksum(frame->world, &sum));
  char digits[2 * sizeof sum + 1];
  snprintf(digits, sizeof digits, "%016" PRIx64, sum);
  lua_pushstring(frame->lua, digits);
  return 1;
}

static const rpg_lua_host *host_with_saves(rpgl_frame *frame) {
  const rpg_lua_host *host = &frame->binding->host;
  if (!host->save)
    rpgl_fail(frame, "rpg.%s: this host has no format for saves", frame->function);
  return host;
}

static int push_saved_text(lua_State *lua) {
  const rpg_saved *saved = lua_touserdata(lua, 1);
  lua_pushlstring(lua, saved->text, saved->size);
  return 1;
}

/* Pushes the text and the waiting rules, and frees it. */
static int push_saved(rpgl_frame *frame, rpg_saved saved) {
  lua_State *lua = frame->lua;
  const rpg_name_list waiting = saved.waiting_rules;
  /* Protected, so that the text is freed even if Lua has no room for it. */
  lua_pushcfunction(lua, push_saved_text);
  lua_pushlightuserdata(lua, &saved);
  const int result = lua_pcall(lua, 1, 1, 0);
  rpg_saved_free(&saved);
  if (result != LUA_OK)
    return lua_error(lua);
  RPGL_PUSH_LIST(lua, waiting.count, i, rpgl_push_name(frame, waiting.items[i]));
  return 2;
}

static int save(rpgl_frame *frame) {
  rpg_saved saved;
  rpgl_end_loading(frame->binding, frame->lua);
  rpgl_check(frame, host_with_saves(frame)->save(frame->world, &saved));
  return push_saved(frame, saved);
}

static void read_entity(rpgl_frame *frame, rpgl_input input, void *result) {
  *(rpg_entity_id *)result = rpgl_entity(frame, input);
}

/* Argument 1 is an entity, or a list of them. */
static rpg_entity_list read_entities(rpgl_frame *frame) {
  const rpgl_input given = rpgl_argument(frame, 1, "entities");
  rpg_entity_list entities = {.count = 1};
  if (given.type == LUA_TTABLE) {
    entities.items = rpgl_list(frame, given, sizeof *entities.items, read_entity, &entities.count);
  } else {
    rpg_entity_id *one = RPGL_SCRATCH(frame, rpg_entity_id, 1);
    read_entity(frame, given, one);
    entities.items = one;
  }
  return entities;
}

static int push_export(rpgl_frame *frame, rpg_entity_list entities) {
  rpg_saved exported;
  rpgl_end_loading(frame->binding, frame->lua);
  rpgl_check(frame, host_with_saves(frame)->export_entities(frame->world, entities, &exported));
  return push_saved(frame, exported);
}

static int export_entities(rpgl_frame *frame) { return push_export(frame, read_entities(frame)); }

/* The text is pushed first, so that a lack of memory for it cannot lose the entities. */
static int export_and_despawn(rpgl_frame *frame) {
  const rpg_entity_list entities = read_entities(frame);
  const int results = push_export(frame, entities);
  for (size_t i = 0; i < entities.count; i++)
    if (rpgl_is_host_owned(frame, entities.items[i]))
      return rpgl_refuse(frame, RPG_REFUSED_PROTECTED);
  const rpg_status status = rpg_despawn_exported(frame->world, entities);
  return status == RPG_OK ? results : rpgl_refuse(frame, status);
}

static void read_renaming(rpgl_frame *frame, rpgl_input entry, void *result) {
  rpg_renaming *renaming = result;
  renaming->from = rpgl_text(frame, rpgl_key_of(entry));
  renaming->to = rpgl_text(frame, entry);
}

typedef struct on_load {
  const char *rule;
  bool drops;
} on_load;

static void read_one_on_load(rpgl_frame *frame, rpgl_input entry, void *result) {
  static const char *const choices[] = {"restart", "drop", NULL};
  *(on_load *)result =
      (on_load){rpgl_text(frame, rpgl_key_of(entry)), rpgl_choice(frame, entry, choices) == 1};
}

static void read_on_load(rpgl_frame *frame, rpgl_input option, rpg_load_def *def) {
  size_t count = 0;
  const on_load *given = rpgl_entries(frame, option, sizeof *given, read_one_on_load, &count);
  const char **restarted = RPGL_SCRATCH(frame, const char *, count);
  const char **dropped = RPGL_SCRATCH(frame, const char *, count);
  def->restart_runs.items = restarted;
  def->drop_runs.items = dropped;
  for (size_t i = 0; i < count; i++) {
    *(given[i].drops ? &dropped[def->drop_runs.count++] : &restarted[def->restart_runs.count++]) =
        given[i].rule;
  }
}

static rpg_load_def read_patch(rpgl_frame *frame, const rpgl_options *options) {
  rpg_load_def def = rpg_default_load_def();
  def.renamings = rpgl_entries(frame, rpgl_option(options, WORD_RENAME), sizeof(rpg_renaming),
                               read_renaming, &def.renaming_count);
  def.drop = rpgl_texts(frame, rpgl_option(options, WORD_DROP));
  read_on_load(frame, rpgl_option(options, WORD_ON_LOAD), &def);
  return def;
}

static const char *read_text(rpgl_frame *frame, const char *expected, size_t *size) {
  const rpgl_input text = rpgl_argument(frame, 1, "text");
  if (text.type != LUA_TSTRING)
    rpgl_fail_type(frame, text, expected);
  return lua_tolstring(frame->lua, text.index, size);
}

static int load(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "load option",
                              .words = RPGL_WORD_LIST(WORD_RENAME, WORD_DROP, WORD_ON_LOAD)};
  size_t size = 0;
  const char *text = read_text(frame, "the string that rpg.save gave", &size);
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 2, "options"), &schema, &options);
  const rpg_load_def def = read_patch(frame, &options);
  rpgl_end_loading(frame->binding, frame->lua);
  rpgl_check(frame, host_with_saves(frame)->load(frame->world, text, size, &def));
  return 0;
}

static int import_entities(rpgl_frame *frame) {
  const rpgl_schema schema = {
      .kind = "import option",
      .words = RPGL_WORD_LIST(WORD_RENAME, WORD_DROP, WORD_ON_LOAD, WORD_ELAPSED)};
  size_t size = 0;
  const char *text = read_text(frame, "the string that rpg.export gave", &size);
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 2, "options"), &schema, &options);
  const rpg_load_def patch = read_patch(frame, &options);
  rpg_import_def def = rpg_default_import_def();
  def.patch = &patch;
  def.elapsed = rpgl_number_or(frame, rpgl_option(&options, WORD_ELAPSED), 0);
  rpg_entity_list entities;
  rpgl_end_loading(frame->binding, frame->lua);
  rpgl_check(frame,
             host_with_saves(frame)->import_entities(frame->world, text, size, &def, &entities));
  RPGL_PUSH_LIST(frame->lua, entities.count, i, rpgl_push_entity(frame, entities.items[i]));
  return 1;
}

void rpgl_open_saves(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"checksum", checksum, 0},
                                            {"save", save, 0},
                                            {"load", load, 2},
                                            {"export", export_entities, 1},
                                            {"export_and_despawn", export_and_despawn, 1},
                                            {"import", import_entities, 2},
                                            {0}};
  rpgl_open_handle_transfer(frame);
  rpgl_add_functions(frame, functions);
}
