/* An entity's handle outlives a load, and then means the loaded entity with its id.
 *
 * The binding knows each handle that scripts still hold, by its id. While a load is under way an
 * old handle is put in place, but left as it is: a stand-in collects what it is to become. */
#include "api/entities.h"
#include "persist/persist.h"

static void copy_ref(lua_State *lua, int from, int to) {
  rpgl_push_ref(lua, from);
  lua_rawseti(lua, LUA_REGISTRYINDEX, to);
}

static void clear_ref(lua_State *lua, int *ref) {
  lua_pushboolean(lua, false);
  rpgl_store(lua, ref);
}

void rpgl_open_handle_transfer(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  rpgl_push_weak_table(lua, "v");
  rpgl_store(lua, &frame->binding->entity_handles_ref);
  clear_ref(lua, &frame->binding->former_handles_ref);
  clear_ref(lua, &frame->binding->stand_ins_ref);
}

void rpgl_forget_entity_handles(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  lua_newtable(lua);
  rpgl_push_ref(lua, frame->binding->entity_handles_ref);
  lua_getmetatable(lua, -1);
  lua_setmetatable(lua, -3);
  lua_pop(lua, 1);
  rpgl_store(lua, &frame->binding->entity_handles_ref);
}

void rpgl_begin_handle_transfer(rpgl_frame *frame) {
  rpgl_binding *binding = frame->binding;
  copy_ref(frame->lua, binding->entity_handles_ref, binding->former_handles_ref);
  rpgl_forget_entity_handles(frame);
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &binding->stand_ins_ref);
}

void rpgl_transfer_handle(rpgl_frame *frame, rpg_entity_id entity, uint64_t number) {
  lua_State *lua = frame->lua;
  const int top = lua_gettop(lua);
  const int handle = top + 2;
  rpgl_push_ref(lua, frame->binding->former_handles_ref);
  if (lua_rawgeti(lua, -1, (lua_Integer)number) != LUA_TNIL) {
    rpgl_push_ref(lua, frame->binding->stand_ins_ref);
    lua_pushvalue(lua, handle);
    rpgl_push_entity(frame, entity);
    lua_rawset(lua, -3);
    rpgl_push_ref(lua, frame->binding->entity_handles_ref);
    lua_pushvalue(lua, handle);
    lua_rawseti(lua, -2, (lua_Integer)number);
    lua_pushvalue(lua, handle);
    lua_rawseti(lua, LUA_REGISTRYINDEX, rpg_attachment(frame->world, RPG_HANDLE(entity)));
  }
  lua_settop(lua, top);
}

void rpgl_load_entity_data(rpgl_frame *frame, rpg_entity_id entity) {
  lua_State *lua = frame->lua;
  const int data = lua_gettop(lua);
  rpgl_push_ref(lua, frame->binding->stand_ins_ref);
  rpgl_push_entity(frame, entity);
  lua_pushvalue(lua, -1);
  const bool has_stand_in = lua_istable(lua, data + 1) && lua_rawget(lua, data + 1) != LUA_TNIL;
  const int holder = has_stand_in ? data + 3 : data + 2;
  if (!lua_isnil(lua, holder)) {
    lua_pushvalue(lua, data);
    lua_setiuservalue(lua, holder, RPGL_ENTITY_DATA);
  }
  lua_settop(lua, data - 1);
}

void rpgl_end_handle_transfer(rpgl_binding *binding, bool succeeded) {
  lua_State *lua = binding->spare;
  if (succeeded) {
    rpgl_push_ref(lua, binding->stand_ins_ref);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
      rpgl_copy_entity_handle(lua, 3, 2);
  } else if (rpgl_push_ref(lua, binding->former_handles_ref) == LUA_TTABLE) {
    copy_ref(lua, binding->former_handles_ref, binding->entity_handles_ref);
  }
  lua_settop(lua, 0);
  clear_ref(lua, &binding->former_handles_ref);
  clear_ref(lua, &binding->stand_ins_ref);
}
