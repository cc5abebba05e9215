/* Refs, anchors and scratch memory. */
#include "base/binding.h"

#include <string.h>

#include "base/errors.h"

enum { SCRATCH_BLOCK_WORDS = 256 };

void rpgl_store(lua_State *lua, int *ref) {
  if (*ref == 0)
    *ref = luaL_ref(lua, LUA_REGISTRYINDEX);
  else
    lua_rawseti(lua, LUA_REGISTRYINDEX, *ref);
}

rpgv_table *rpgl_table_in_ref(const rpgl_frame *frame, int ref) {
  rpgl_push_ref(frame->lua, ref);
  return rpgv_pop(frame->lua).as.table;
}

void rpgl_push_weak_table(lua_State *lua, const char *mode) {
  lua_newtable(lua);
  lua_createtable(lua, 0, 1);
  lua_pushstring(lua, mode);
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
}

void rpgl_reserve(lua_State *lua, rpgl_buffer *buffer, size_t size) {
  if (size <= buffer->size)
    return;
  const size_t new_size = size > 2 * buffer->size ? size : 2 * buffer->size;
  char *data = lua_newuserdatauv(lua, new_size, 0);
  if (buffer->size > 0)
    memcpy(data, buffer->data, buffer->size);
  memset(data + buffer->size, 0, new_size - buffer->size);
  rpgl_store(lua, &buffer->ref);
  buffer->data = data;
  buffer->size = new_size;
}

/* The free list has room for every anchor, so that dropping one never allocates. */
static void add_free_anchor(lua_State *lua, rpgl_binding *binding) {
  const size_t size = (binding->anchor_count + 1) * sizeof(uint32_t);
  rpgl_reserve(lua, &binding->anchors, size);
  rpgl_reserve(lua, &binding->free_anchors, size);
  lua_pushboolean(lua, false);
  const uint32_t anchor = (uint32_t)luaL_ref(lua, LUA_REGISTRYINDEX);
  ((uint32_t *)binding->anchors.data)[binding->anchor_count++] = anchor;
  rpgl_drop_anchor(binding, anchor);
}

uint32_t rpgl_anchor(rpgl_frame *frame, int index) {
  rpgl_binding *binding = frame->binding;
  if (binding->free_anchor_count == 0)
    add_free_anchor(frame->lua, binding);
  const uint32_t anchor = ((uint32_t *)binding->free_anchors.data)[--binding->free_anchor_count];
  lua_pushvalue(frame->lua, index);
  lua_rawseti(frame->lua, LUA_REGISTRYINDEX, anchor);
  return anchor;
}

void rpgl_drop_anchor(rpgl_binding *binding, uint32_t anchor) {
  if (anchor == 0)
    return;
  /* Not nil: the slot must stay ours, and stay in the table. */
  lua_pushboolean(binding->spare, false);
  lua_rawseti(binding->spare, LUA_REGISTRYINDEX, anchor);
  ((uint32_t *)binding->free_anchors.data)[binding->free_anchor_count++] = anchor;
}

void rpgl_drop_all_anchors(rpgl_binding *binding) {
  const uint32_t *anchors = binding->anchors.data;
  binding->free_anchor_count = 0;
  for (size_t i = binding->anchor_count; i > 0; i--)
    rpgl_drop_anchor(binding, anchors[i - 1]);
}

/* Each block keeps the one before it alive, as its user value. */
static void add_scratch_block(rpgl_frame *frame, size_t words) {
  const size_t block_words = words > SCRATCH_BLOCK_WORDS ? words : SCRATCH_BLOCK_WORDS;
  frame->scratch = lua_newuserdatauv(frame->lua, block_words * sizeof(uint64_t), 1);
  frame->scratch_left = block_words;
  lua_pushvalue(frame->lua, frame->scratch_slot);
  lua_setiuservalue(frame->lua, -2, 1);
  lua_replace(frame->lua, frame->scratch_slot);
}

void *rpgl_scratch(rpgl_frame *frame, size_t count, size_t size) {
  if (count > SIZE_MAX / 2 / size)
    rpgl_fail(frame, "the table is too large");
  const size_t words = (count * size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
  if (words > frame->scratch_left)
    add_scratch_block(frame, words);
  void *memory = frame->scratch;
  frame->scratch += words;
  frame->scratch_left -= words;
  return memory;
}

const char *rpgl_scratch_text(rpgl_frame *frame, const char *text, size_t length) {
  char *copy = RPGL_SCRATCH(frame, char, length + 1);
  memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

void rpgl_forget_thread_in(const rpgl_binding *binding, int ref, const lua_State *thread) {
  rpgl_push_ref(binding->spare, ref);
  lua_pushnil(binding->spare);
  lua_rawsetp(binding->spare, -2, thread);
  lua_pop(binding->spare, 1);
}

rpgv_table *rpgl_subtable(rpgl_frame *frame, int ref, rpgv_value key) {
  lua_State *lua = frame->lua;
  rpgv_value table = rpgv_get(lua, rpgl_table_in_ref(frame, ref), key);
  if (rpgv_is_nil(table)) {
    lua_newtable(lua);
    table = rpgv_at(lua, -1);
    rpgv_set(lua, rpgl_table_in_ref(frame, ref), key, table);
    lua_pop(lua, 1);
  }
  return table.as.table;
}
