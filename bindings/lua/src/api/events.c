/* Declaring and emitting events. */
#include "api/api.h"
#include "api/definitions.h"
#include "api/entities.h"

static int declare_event(rpgl_frame *frame) {
  rpg_event_def def = rpg_default_event_def();
  rpgl_begin_definition(frame, &rpgl_event_schema, &def, &def.name, &def.place);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_declare_event(frame->world, &def));
}

/* Pushes the event's table: a copy, so that hooks cannot spoil a table that is emitted again. */
static void push_fields(rpgl_frame *frame, rpgl_input fields) {
  lua_State *lua = frame->lua;
  if (!rpgl_given(fields)) {
    lua_newtable(lua);
    return;
  }
  lua_createtable(lua, 0, rpgl_size_hint(rpgl_count_entries(frame, fields)));
  for (lua_pushnil(lua); lua_next(lua, fields.index);) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, -4);
  }
}

/* Returns the value on top, unless the engine did not take the event. */
static int return_emitted(rpgl_frame *frame, const rpg_emit_def *def, rpg_status status) {
  if (status != RPG_OK) {
    rpgl_drop_anchor(frame->binding, def->attachment);
    return rpgl_refuse(frame, status);
  }
  return 1;
}

static int emit(rpgl_frame *frame) {
  const rpg_name event = rpgl_name(frame, rpgl_argument(frame, 2, "event"));
  push_fields(frame, rpgl_argument(frame, 3, "fields"));
  rpg_emit_def def = rpg_default_emit_def();
  def.attachment = rpgl_anchor(frame, -1);
  return return_emitted(frame, &def, rpg_emit(frame->world, rpgl_self(frame), event, &def));
}

static int emit_after(rpgl_frame *frame) {
  const rpg_number seconds = rpgl_number(frame, rpgl_argument(frame, 2, "seconds"));
  const rpg_name event = rpgl_name(frame, rpgl_argument(frame, 3, "event"));
  push_fields(frame, rpgl_argument(frame, 4, "fields"));
  rpgl_handle *handle = rpgl_new_removable(frame, RPGL_TIMER);
  rpg_emit_def def = rpg_default_emit_def();
  def.attachment = rpgl_anchor(frame, -2);
  rpg_timer_id timer = {0, 0};
  const rpg_status status =
      rpg_emit_after(frame->world, rpgl_self(frame), seconds, event, &def, &timer);
  handle->id = RPG_HANDLE(timer);
  return return_emitted(frame, &def, status);
}

void rpgl_open_events(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"event", declare_event, 2}, {0}};
  static const rpgl_function methods[] = {{"emit", emit, 3}, {"emit_after", emit_after, 4}, {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
