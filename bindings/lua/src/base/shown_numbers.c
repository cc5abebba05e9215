#include "base/shown_numbers.h"

#include "base/functions.h"

void rpgl_open_shown_numbers(rpgl_frame *frame) {
  rpgl_push_weak_table(frame->lua, "k");
  rpgl_store(frame->lua, &frame->binding->shown_ref);
  lua_pushboolean(frame->lua, false);
  rpgl_store(frame->lua, &frame->binding->loaded_shown_ref);
}

lua_Integer rpgl_shown_number(const rpgl_frame *frame, rpgv_value object) {

  const rpgv_value number =
      rpgv_get(frame->lua, rpgl_table_in_ref(frame, frame->binding->shown_ref), object);
  return rpgv_is_nil(number) ? 0 : number.as.integer;
}

void rpgl_set_shown_number(rpgl_frame *frame, rpgv_value object, lua_Integer number) {
  rpgv_set(frame->lua, rpgl_table_in_ref(frame, frame->binding->shown_ref), object,
           number == 0 ? RPGV_NIL : (rpgv_value){{.integer = number}, RPGV_INTEGER});
}

int64_t rpg_lua_show(lua_State *lua, int index) {
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  rpgl_frame frame = {.lua = lua, .binding = rpgl_sandbox_binding(lua)};
  const rpgv_value object = rpgv_at(lua, index);
  if (rpgl_shown_number(&frame, object) == 0) {
    rpgl_set_shown_number(&frame, object, frame.binding->last_shown + 1);
    frame.binding->last_shown++;
  }
  return rpgl_shown_number(&frame, object);
}
