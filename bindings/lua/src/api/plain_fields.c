/* The plain fields of a script's event, for the host. This allocates nothing in Lua, so a host that
 * listens runs the same scripts as one that does not. */
#include "api/event_tables.h"
#include "base/handles.h"

static bool read_value(rpgl_frame *frame, rpg_field *field) {
  lua_State *lua = frame->lua;
  switch (lua_type(lua, -1)) {
  case LUA_TBOOLEAN:
    field->type = RPG_FIELD_BOOLEAN;
    field->number = lua_toboolean(lua, -1) ? RPG_ONE : 0;
    return true;
  case LUA_TNUMBER:
    field->type = RPG_FIELD_NUMBER;
    return rpg_number_from_double(lua_tonumber(lua, -1), &field->number);
  case LUA_TSTRING:
    field->type = RPG_FIELD_TEXT;
    field->text = lua_tostring(lua, -1);
    return true;
  default:
    break;
  }
  const rpgl_handle *handle = rpgl_to_handle(frame, -1, RPGL_ENTITY);
  if (handle) {
    field->type = RPG_FIELD_ENTITY;
    field->entity = RPGL_ID(rpg_entity_id, handle);
  }
  return handle != NULL;
}

static bool read_name(rpgl_frame *frame, rpg_field *field) {
  size_t length = 0;
  const char *text =
      lua_type(frame->lua, -2) == LUA_TSTRING ? lua_tolstring(frame->lua, -2, &length) : NULL;
  return text && rpg_borrow_name(frame->world, text, length, &field->name) == RPG_OK;
}

size_t rpgl_plain_fields(void *binding, const rpg_event *event, rpg_field *fields, size_t room) {
  rpgl_frame frame;
  rpgl_begin(&frame, ((rpgl_binding *)binding)->spare, binding, 0);
  lua_State *lua = frame.lua;
  size_t count = 0;
  rpgl_push_ref(lua, event->attachment);
  for (lua_pushnil(lua); (!fields || count < room) && lua_next(lua, -2); lua_pop(lua, 1)) {
    rpg_field field = {0};
    if (read_value(&frame, &field) && read_name(&frame, &field)) {
      if (fields)
        fields[count] = field;
      count++;
    }
  }
  lua_settop(lua, 0);
  return count;
}
