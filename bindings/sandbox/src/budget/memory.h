/* Lua's heap in the world's block, and room in it for string buffers. */
#ifndef RPG_SANDBOX_BUDGET_MEMORY_H
#define RPG_SANDBOX_BUDGET_MEMORY_H

#include "state.h"

/* Makes the sandbox's state. False if memory is out. */
bool rpg_memory_open(rpg_sandbox *sandbox);
/* A lua_Alloc whose context is the sandbox. */
void *rpg_memory_allocate(void *context, void *block, size_t old_size, size_t new_size);

/* ---- Room for string buffers ----
 * When memory is refused, Lua collects its garbage and tries again, except
 * for a luaL_Buffer, which goes to the allocator on its own. So the garbage must be gone before one
 * grows. The allocator sees to that for small buffers, and these functions for any. */

/* A buffer may grow to this size without help. */
#define RPG_SMALL_BUFFER ((size_t)8 << 10)

/* Collects garbage unless a block of this size can be had. */
void rpg_make_room_for_block(lua_State *lua, size_t size);

/* Before a buffer is made with this size. */
static inline void rpg_make_room(lua_State *lua, size_t size) {
  if (size > RPG_SMALL_BUFFER)
    rpg_make_room_for_block(lua, size);
}

/* Before a function of Lua's own fills a buffer with up to this much. The buffer doubles, and is
 * there twice while it moves. */
static inline void rpg_make_room_to_grow(lua_State *lua, size_t size) {
  if (size > RPG_SMALL_BUFFER / 2)
    rpg_make_room_for_block(lua, size < SIZE_MAX / 3 ? 3 * size : SIZE_MAX);
}

static inline void rpg_buffer_expect(const luaL_Buffer *buffer, size_t more) {
  if (more > buffer->size - buffer->n)
    rpg_make_room(buffer->L, more > buffer->size ? buffer->n + more : 2 * buffer->size);
}

/* As luaL_addlstring() and luaL_addvalue(). */
static inline void rpg_buffer_add(luaL_Buffer *buffer, const char *bytes, size_t size) {
  rpg_buffer_expect(buffer, size);
  luaL_addlstring(buffer, bytes, size);
}

static inline void rpg_buffer_add_value(luaL_Buffer *buffer) {
  size_t size = 0;
  lua_tolstring(buffer->L, -1, &size);
  rpg_buffer_expect(buffer, size);
  luaL_addvalue(buffer);
}

#endif
