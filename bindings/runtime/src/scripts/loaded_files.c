#include "scripts/loaded_files.h"

#include "bytes.h"

#include <string.h>
#include <xxhash.h>

/* One script must hash alike however it was checked out. */
static uint64_t hash_text(rpg_bytes text) {
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_64bits_reset(&state);
  size_t start = 0;
  for (size_t at = 0; at + 1 < text.size; at++)
    if (text.data[at] == '\r' && text.data[at + 1] == '\n') {
      XXH3_64bits_update(&state, text.data + start, at - start);
      start = at + 1;
    }
  XXH3_64bits_update(&state, text.data + start, text.size - start);
  return XXH3_64bits_digest(&state);
}

/* A copy that lasts as long as the state: the registry holds it under its own address. */
static const char *keep_text(lua_State *lua, const char *text) {
  if (!text)
    return NULL;
  const char *kept = lua_pushstring(lua, text);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, kept);
  return kept;
}

static bool is_same_file(const rpg_script_file *listed, const rpg_found_file *file) {
  if (listed->path && file->path)
    return strcmp(listed->path, file->path) == 0;
  return listed->path == file->path && strcmp(listed->name, file->name) == 0;
}

void rpg_note_loaded_file(lua_State *lua, const rpg_found_file *file, rpg_bytes text) {
  uint64_t hash = hash_text(rpg_skip_utf8_mark(text));
  rpg_play *play = rpg_runtime_of(lua)->play;
  for (size_t i = 0; i < play->file_count; i++)
    if (is_same_file(&play->files[i], file)) {
      play->files[i].hash = hash;
      return;
    }
  rpg_script_file listed = {keep_text(lua, file->name), keep_text(lua, file->path), hash,
                            keep_text(lua, file->module ? file->module : play->current_module)};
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
}

rpg_script_file_list rpg_runtime_files(const rpg_runtime *runtime) {
  if (!runtime)
    return (rpg_script_file_list){0};
  return (rpg_script_file_list){runtime->play->files, runtime->play->file_count};
}
