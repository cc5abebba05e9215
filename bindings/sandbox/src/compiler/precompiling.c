/* Examines Lua or compiles a script in a state of its own, and loads bytecode into a sandbox. */
#include "rpg/internal/precompiling.h"

#include "compiler/compiling.h"
#include "vm/guards.h"

#include <string.h>

typedef struct compiler {
  rpg_sandbox sandbox; /* first, so that rpg_sandbox_of() finds it. It has no world */
  const rpg_allocator *allocator;
  uint64_t allocated;
  bool was_refused; /* a block */
  rpg_bytes text;
  const char *chunk_name;
  rpg_precompiled result; /* without its bytes */
} compiler;

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  compiler *self = context;
  const uint64_t others = self->allocated - (block ? old_size : 0);
  void *result = NULL;
  if (new_size == 0)
    rpg_host_free(block);
  else if (new_size <= self->sandbox.limits->memory - others)
    result = rpg_host_resize(self->allocator, block, new_size);
  if (result || new_size == 0)
    self->allocated = others + new_size;
  else
    self->was_refused = true;
  return result;
}

/* ---- Examining ---- */

static int probe(lua_State *lua) {
  rpg_lua_facts *facts = lua_touserdata(lua, 1);
  facts->guards_order = rpgv_needs_order_guards(lua);
  facts->is_known = rpgv_is_known(lua, facts->guards_order);
  facts->has_pinned_hashes = rpgv_hash_seed_is_pinned(lua);
  return 0;
}

bool rpg_probe_lua(const rpg_allocator *allocator, rpg_lua_facts *facts) {
  const rpg_limits limits = rpg_default_world_def().limits;
  compiler self = {.sandbox = {.limits = &limits}, .allocator = allocator};
  *facts = (rpg_lua_facts){0};
  lua_State *lua = rpgv_new_pinned_state(allocate, &self);
  if (!lua)
    return false;
  lua_pushcfunction(lua, probe);
  lua_pushlightuserdata(lua, facts);
  (void)lua_pcall(lua, 1, 0, 0);
  lua_close(lua);
  return !self.was_refused;
}

/* ---- Compiling ---- */

/* Measures while `bytes` is null. */
typedef struct dump {
  char *bytes;
  size_t size;
} dump;

static int write_piece(lua_State *lua, const void *piece, size_t size, void *context) {
  (void)lua;
  dump *self = context;
  if (self->bytes && size > 0)
    memcpy(self->bytes + self->size, piece, size);
  self->size += size;
  return 0;
}

/* Returns the chunk or the message. */
static int compile(lua_State *lua) {
  compiler *self = lua_touserdata(lua, 1);
  self->result.status = rpg_compile_chunk(lua, self->text, self->chunk_name, &self->result.cost);
  return 1;
}

/* Names and lines stay in the bytecode: messages and saves need them. */
static void write_top(lua_State *lua, dump *to) {
  if (lua_isfunction(lua, -1))
    lua_dump(lua, write_piece, to, false);
  else
    write_piece(lua, lua_tostring(lua, -1), (size_t)lua_rawlen(lua, -1), to);
}

static const rpg_precompiled *copy_result(lua_State *lua, rpg_precompiled result,
                                          rpg_result_memory memory) {
  dump measured = {0};
  write_top(lua, &measured);
  rpg_precompiled *copy = memory.allocate(memory.context, sizeof *copy + measured.size);
  if (!copy)
    return NULL;
  dump written = {(char *)(copy + 1), 0};
  write_top(lua, &written);
  result.bytes = (rpg_bytes){written.bytes, written.size};
  *copy = result;
  return copy;
}

const rpg_precompiled *rpg_precompile_script(rpg_bytes text, const char *chunk_name,
                                             const rpg_sandbox *sandbox,
                                             const rpg_allocator *allocator,
                                             rpg_result_memory memory) {
  compiler self = {.sandbox = {.limits = sandbox->limits, .facts = sandbox->facts},
                   .allocator = allocator,
                   .text = text,
                   .chunk_name = chunk_name};
  lua_State *lua = rpgv_new_pinned_state(allocate, &self);
  if (!lua)
    return NULL;
  lua_gc(lua, LUA_GCSTOP); /* Lua still collects at the limit */
  lua_pushcfunction(lua, compile);
  lua_pushlightuserdata(lua, &self);
  const bool has_result = lua_pcall(lua, 1, 1, 0) == LUA_OK && self.result.status != LUA_ERRMEM;
  const rpg_precompiled *result = has_result ? copy_result(lua, self.result, memory) : NULL;
  lua_close(lua);
  return result;
}

int rpg_load_precompiled(lua_State *lua, const rpg_precompiled *script) {
  luaL_checkstack(lua, LUA_MINSTACK / 2, NULL);
  rpg_spend(lua, script->cost);
  if (script->status != LUA_OK) {
    lua_pushlstring(lua, script->bytes.data, script->bytes.size);
    return script->status;
  }
  const int status = luaL_loadbufferx(lua, script->bytes.data, script->bytes.size, NULL, "b");
  if (status == LUA_OK)
    rpg_link_chunk(lua, 0);
  return status;
}
