/* Finding, reading and compiling script files and sheets. */
#include "bytes.h"
#include "platform.h"
#include "replay/replay.h"
#include "rpg/internal/lua.h"
#include "rpg/internal/precompiling.h"
#include "scripts/cache.h"
#include "scripts/scripts.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Asking the operating system for a file. */
#define LOOKUP_COST 1000

/* ---- Folders ---- */

/* Adds the first `length` bytes as a script folder, unless it is one already. Empty means ".". */
static rpg_status add_folder(rpg_runtime *runtime, const char *folder, size_t length) {
  if (length == 0) {
    folder = ".";
    length = 1;
  }
  for (size_t i = 0; i < runtime->folder_count; i++)
    if (strncmp(runtime->folders[i], folder, length) == 0 && runtime->folders[i][length] == '\0')
      return RPG_OK;
  char **folders = rpg_grow_array(rpg_allocator_of(runtime->world), runtime->folders,
                                  runtime->folder_count, sizeof *folders);
  if (folders)
    runtime->folders = folders;
  char *copy = folders ? rpg_host_alloc(rpg_allocator_of(runtime->world), 1, length + 1) : NULL;
  if (!copy)
    return rpg_set_error(runtime->world, RPG_ERROR_LIMIT, "not enough memory for a script folder");
  folders[runtime->folder_count++] = memcpy(copy, folder, length);
  return RPG_OK;
}

rpg_status rpg_runtime_add_folder(rpg_runtime *runtime, const char *folder) {
  if (!runtime)
    return RPG_ERROR_ARGUMENT;
  if (!folder)
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT, "the script folder is null");
  return add_folder(runtime, folder, strlen(folder));
}

rpg_status rpg_runtime_run_file(rpg_runtime *runtime, const char *path) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status == RPG_OK && path) {
    size_t length = rpg_folder_length(path);
    status = add_folder(runtime, path, length > 1 ? length - 1 : length);
  }
  return status == RPG_OK ? rpg_runtime_start_file(runtime, path) : status;
}

void rpg_files_tidy(rpg_runtime *runtime) {
  rpg_host_free(runtime->latest_file.data);
  runtime->latest_file.data = NULL;
  rpg_cache_entry_release(&runtime->latest_script);
  rpg_cache_entry_release(&runtime->latest_sheet);
}

void rpg_files_close(rpg_runtime *runtime) {
  for (size_t i = 0; i < runtime->folder_count; i++)
    rpg_host_free(runtime->folders[i]);
  rpg_host_free(runtime->folders);
  rpg_files_tidy(runtime);
}

void rpg_files_push_places(lua_State *lua) {
  const rpg_runtime *runtime = rpg_runtime_of(lua);
  luaL_Buffer places;
  luaL_buffinit(lua, &places);
  for (size_t i = 0; i < runtime->folder_count; i++) {
    bool is_last = i + 1 == runtime->folder_count;
    lua_pushfstring(lua, "'%s'%s", runtime->folders[i], is_last ? " or " : ", ");
    luaL_addvalue(&places);
  }
  luaL_addstring(&places, "the standard library");
  luaL_pushresult(&places);
}

bool rpg_is_confined_name(rpg_bytes name) {
  return name.size > 0 && strcspn(name.data, "\\:") == name.size && name.data[0] != '/' &&
         !strstr(name.data, "..");
}

static bool lies_in_a_script_folder(const rpg_runtime *runtime, const char *path) {
  char file[RPG_PATH_CAPACITY];
  if (!rpg_platform_real_path(path, file))
    return false;
  for (size_t i = 0; i < runtime->folder_count; i++) {
    char folder[RPG_PATH_CAPACITY];
    const size_t length = rpg_platform_real_path(runtime->folders[i], folder) ? strlen(folder) : 0;
    if (length > 0 && strncmp(file, folder, length) == 0 &&
        (file[length] == '/' || folder[length - 1] == '/'))
      return true;
  }
  return false;
}

/* ---- Reading: each gives null, or why it failed ---- */

/* The buffer is the runtime's, so an error raised while it is in use leaks nothing. */
static const char *read_disk(rpg_runtime *runtime, const char *path, rpg_bytes *contents) {
  rpg_file_text *text = &runtime->latest_file;
  const char *failure = rpg_platform_read_file(path, runtime->def.world.limits.memory, text);
  *contents = (rpg_bytes){text->data, text->size};
  return failure;
}

static const char *describe_loader_status(rpg_status status) {
  if (status == RPG_OK)
    return NULL;
  return status == RPG_ERROR_UNKNOWN ? "there is no such file" : "the host's file loader failed";
}

/* A path that the host has given, or that has been read before. */
static const char *read_path(rpg_runtime *runtime, const char *path, rpg_bytes *contents) {
  const rpg_runtime_def *def = &runtime->def;
  return def->load_file ? describe_loader_status(def->load_file(def->context, path, contents))
                        : read_disk(runtime, path, contents);
}

static void raise_if_unread(lua_State *lua, const char *path, const char *failure) {
  if (failure)
    luaL_error(lua, "cannot read '%s': %s", path, failure);
}

/* `path` is a script folder and the confined `name`. */
static bool read_if_present(lua_State *lua, const char *path, const char *name,
                            rpg_bytes *contents) {
  rpg_runtime *runtime = rpg_runtime_of(lua);
  rpg_spend(lua, LOOKUP_COST);
  if (runtime->def.load_file) {
    rpg_status status = runtime->def.load_file(runtime->def.context, path, contents);
    if (status != RPG_ERROR_UNKNOWN)
      raise_if_unread(lua, path, describe_loader_status(status));
    return status == RPG_OK;
  }
  const bool is_direct = rpg_platform_is_file_without_links(path, strlen(path) - strlen(name));
  if (!is_direct && !rpg_platform_is_ordinary_file(path))
    return false;
  const bool is_inside = is_direct || lies_in_a_script_folder(runtime, path);
  raise_if_unread(lua, path,
                  is_inside ? read_disk(runtime, path, contents)
                            : "a link leads out of the script folders");
  return true;
}

static const char *push_path(lua_State *lua, const char *folder, const char *name) {
  if (strcmp(folder, ".") == 0)
    return lua_pushstring(lua, name);
  return lua_pushfstring(lua, folder[strlen(folder) - 1] == '/' ? "%s%s" : "%s/%s", folder, name);
}

/* The registry holds the texts, until the next list replaces them. */
static void list_missing(lua_State *lua, rpg_text_list names) {
  const rpg_runtime *runtime = rpg_runtime_of(lua);
  rpg_play *play = runtime->play;
  const size_t most = sizeof play->missing_files / sizeof *play->missing_files;
  play->missing_count = 0;
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, play->missing_files);
  for (size_t i = 0; i < runtime->folder_count * names.count && i < most; i++) {
    rpg_script_file missing = {0};
    missing.name = lua_pushstring(lua, names.items[i % names.count]);
    missing.path = push_path(lua, runtime->folders[i / names.count], missing.name);
    missing.module = lua_pushstring(lua, play->current_module);
    for (int text = 3; text > 0; text--)
      lua_rawseti(lua, -1 - text, 3 * (lua_Integer)i + text);
    play->missing_files[play->missing_count++] = missing;
  }
  lua_pop(lua, 1);
}

rpg_script_file_list rpg_runtime_missing_files(const rpg_runtime *runtime) {
  if (!runtime)
    return (rpg_script_file_list){0};
  return (rpg_script_file_list){runtime->play->missing_files, runtime->play->missing_count};
}

/* Where the file is now; or, if it has been removed since, a path in the first folder. */
static const char *push_path_of_version(lua_State *lua, const char *name) {
  const rpg_runtime *runtime = rpg_runtime_of(lua);
  for (size_t folder = 0; folder < runtime->folder_count; folder++) {
    rpg_bytes ignored;
    const char *path = push_path(lua, runtime->folders[folder], name);
    if (read_if_present(lua, path, name, &ignored))
      return path;
    lua_pop(lua, 1);
  }
  return push_path(lua, runtime->folder_count > 0 ? runtime->folders[0] : ".", name);
}

static bool find_version(lua_State *lua, const char *name, rpg_found_file *file) {
  const rpg_file_version *version = rpg_replay_version(rpg_runtime_of(lua), name);
  if (version) {
    file->name = name;
    file->path = push_path_of_version(lua, name);
    file->contents = version->contents;
  }
  return version != NULL;
}

bool rpg_files_find(lua_State *lua, rpg_text_list names, rpg_found_file *file) {
  const rpg_runtime *runtime = rpg_runtime_of(lua);
  for (size_t i = 0; i < names.count; i++)
    if (find_version(lua, names.items[i], file))
      return true;
  for (size_t folder = 0; folder < runtime->folder_count; folder++)
    for (size_t i = 0; i < names.count; i++) {
      file->name = names.items[i];
      file->path = push_path(lua, runtime->folders[folder], file->name);
      if (read_if_present(lua, file->path, file->name, &file->contents))
        return true;
      lua_pop(lua, 1);
    }
  for (const rpg_embedded_file *built_in = rpg_standard_library; built_in->path; built_in++)
    for (size_t i = 0; i < names.count; i++)
      if (strcmp(built_in->path, names.items[i]) == 0) {
        *file = (rpg_found_file){lua_pushstring(lua, built_in->path),
                                 NULL,
                                 {(const char *)built_in->bytes, built_in->size},
                                 NULL};
        return true;
      }
  list_missing(lua, names);
  return false;
}

/* ---- The loaded files and their hashes, for watchers and recordings ---- */

/* One script must hash alike however it was checked out. */
static uint64_t hash_text(rpg_bytes text) {
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_64bits_reset(&state);
  const char *start = text.data;
  const char *end = start + text.size;
  for (const char *at = start; (at = memchr(at, '\r', (size_t)(end - at))) != NULL; at++)
    if (at + 1 < end && at[1] == '\n') {
      XXH3_64bits_update(&state, start, (size_t)(at - start));
      start = at + 1;
    }
  XXH3_64bits_update(&state, start, (size_t)(end - start));
  return XXH3_64bits_digest(&state);
}

/* A copy that lasts as long as the state: the registry holds it under its own address. */
static const char *anchor_text(lua_State *lua, const char *text) {
  if (!text)
    return NULL;
  const char *copy = lua_pushstring(lua, text);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, copy);
  return copy;
}

static bool is_same_file(const rpg_script_file *listed, const rpg_found_file *file) {
  if (listed->path && file->path)
    return strcmp(listed->path, file->path) == 0;
  return listed->path == file->path && strcmp(listed->name, file->name) == 0;
}

/* A sum, since a load may require modules in another order than play did. */
static void tell_world_of_hashes(const rpg_runtime *runtime) {
  uint64_t sum = 0;
  for (size_t i = 0; i < runtime->play->file_count; i++)
    sum += runtime->play->files[i].hash;
  rpg_set_scripts_hash(runtime->world, sum);
}

/* Lists the file, or brings its hash up to date. It may raise a memory error. */
static void note_loaded_file(lua_State *lua, const rpg_found_file *file, rpg_bytes text) {
  uint64_t hash = hash_text(rpg_skip_utf8_mark(text));
  rpg_runtime *runtime = rpg_runtime_of(lua);
  rpg_play *play = runtime->play;
  rpg_record_read(runtime, file, text, hash);
  rpg_replay_compare_file(runtime, file, hash);
  for (size_t i = 0; i < play->file_count; i++)
    if (is_same_file(&play->files[i], file)) {
      play->files[i].hash = hash;
      tell_world_of_hashes(runtime);
      return;
    }
  rpg_script_file listed = {anchor_text(lua, file->name), anchor_text(lua, file->path), hash,
                            anchor_text(lua, file->module ? file->module : play->current_module)};
  if (play->file_count == play->file_capacity) {
    size_t capacity = 2 * play->file_capacity + 8;
    rpg_script_file *files = lua_newuserdatauv(lua, capacity * sizeof *files, 0);
    for (size_t i = 0; i < play->file_count; i++)
      files[i] = play->files[i];
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &play->files);
    play->files = files;
    play->file_capacity = capacity;
  }
  play->files[play->file_count++] = listed;
  tell_world_of_hashes(runtime);
}

rpg_script_file_list rpg_runtime_files(const rpg_runtime *runtime) {
  if (!runtime)
    return (rpg_script_file_list){0};
  return (rpg_script_file_list){runtime->play->files, runtime->play->file_count};
}

bool rpg_runtime_hash_file(rpg_runtime *runtime, const char *path, uint64_t *hash) {
  rpg_bytes contents = {0};
  const bool is_read = (runtime->def.load_file || rpg_platform_is_ordinary_file(path)) &&
                       !read_path(runtime, path, &contents);
  if (is_read)
    *hash = hash_text(rpg_skip_utf8_mark(contents.data ? contents : (rpg_bytes){"", 0}));
  rpg_files_tidy(runtime);
  return is_read;
}

/* ---- Compiling ---- */

/* Replaces the entry in `*held`. */
static const void *derive(lua_State *lua, const rpg_derivation *derivation,
                          rpg_cache_entry **held) {
  const rpg_runtime_def *def = &rpg_runtime_of(lua)->def;
  rpg_cache_entry_release(held);
  const void *result = rpg_cache_derive(def->cache, derivation, &def->world, held);
  if (!result) {
    lua_pushliteral(lua, "not enough memory"); /* which Lua raises as LUA_ERRMEM */
    lua_error(lua);
  }
  return result;
}

static const void *precompile(const rpg_derivation *self, rpg_result_memory memory) {
  const rpg_runtime *runtime = self->context;
  return rpg_precompile_script(self->input, self->options.data, &runtime->sandbox,
                               &runtime->def.world.allocator, memory);
}

/* As rpg_compile_script(). */
static int load_script(lua_State *lua, rpg_bytes text, const char *chunk_name) {
  rpg_runtime *runtime = rpg_runtime_of(lua);
  const rpg_derivation compiling = {precompile, text, {chunk_name, strlen(chunk_name)}, runtime};
  return rpg_load_precompiled(lua, derive(lua, &compiling, &runtime->latest_script));
}

/* Skips a `#!` line but not its newline, so that line numbers stay right. */
static rpg_bytes skip_interpreter_line(rpg_bytes text) {
  if (!rpg_starts_with(text, "#"))
    return text;
  const char *line_end = memchr(text.data, '\n', text.size);
  return rpg_skip_bytes(text, line_end ? (size_t)(line_end - text.data) : text.size);
}

void rpg_files_compile(lua_State *lua, const rpg_found_file *file) {
  const char *shown = file->path ? file->path : file->name;
  rpg_bytes text = file->contents.data ? file->contents : (rpg_bytes){"", 0};
  rpg_spend(lua, text.size);
  if (rpg_has_utf16_mark(text))
    luaL_error(lua, "%s: the file is UTF-16; save it as UTF-8", shown);
  note_loaded_file(lua, file, text);
  text = skip_interpreter_line(rpg_skip_utf8_mark(text));
  if (rpg_starts_with(text, LUA_SIGNATURE))
    luaL_error(lua, "%s: the file is bytecode, and scripts must be text", shown);
  if (load_script(lua, text, lua_pushfstring(lua, "@%s", shown)) != LUA_OK)
    lua_error(lua);
  lua_remove(lua, -2);
  rpg_lua_add_file(lua, file->module);
}

void rpg_runtime_push_file(lua_State *lua, const char *path) {
  rpg_runtime *runtime = rpg_runtime_of(lua);
  rpg_found_file file = {.name = path + rpg_folder_length(path), .path = path};
  const rpg_file_version *version = rpg_replay_version(runtime, file.name);
  if (version)
    file.contents = version->contents;
  const char *failure = version ? NULL : read_path(runtime, path, &file.contents);
  runtime->is_file_unread = failure != NULL;
  raise_if_unread(lua, path, failure);
  rpg_files_compile(lua, &file);
}

/* ---- Sheets ---- */

bool rpg_replace_file(const char *path, rpg_bytes contents) {
  return rpg_platform_replace_file(path, contents);
}

const char *rpg_files_read_sheet(lua_State *lua, rpg_bytes name, rpg_bytes *contents) {
  if (!rpg_is_confined_name(name))
    luaL_error(lua, "sheet '%s' is not a name below the script folders", name.data);
  rpg_found_file file = {0};
  if (!rpg_files_find(lua, (rpg_text_list){&name.data, 1}, &file)) {
    rpg_files_push_places(lua);
    luaL_error(lua, "sheet '%s' not found in %s", name.data, lua_tostring(lua, -1));
  }
  *contents = file.contents.data ? file.contents : (rpg_bytes){"", 0};
  note_loaded_file(lua, &file, *contents);
  return file.path ? file.path : file.name;
}

const void *rpg_files_parse_sheet(lua_State *lua, const rpg_derivation *parsing) {
  return derive(lua, parsing, &rpg_runtime_of(lua)->latest_sheet);
}
