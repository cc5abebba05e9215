/* The list of declarations that were made in play. */
#include "api/late_declarations.h"

#include <string.h>

/* The string has the kind as a digit, the name, a zero byte and the tag. */
void rpgl_add_declaration(lua_State *lua, rpgl_declaration declaration) {
  lua_pushfstring(lua, "%d%s%c%s", (int)declaration.kind, declaration.name, '\0', declaration.tag);
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, -3) == LUA_TNIL) {
    lua_pushvalue(lua, -2);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -5);
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, -4, (lua_Integer)lua_rawlen(lua, -4) + 1);
  }
  lua_pop(lua, 2);
}

rpgl_declaration rpgl_declaration_in(const char *item) {
  return (rpgl_declaration){(rpgl_declaration_kind)(item[0] - '0'), item + 1,
                            item + strlen(item) + 1};
}

void rpgl_note_declaration(rpgl_frame *frame, rpgl_declaration declaration) {
  const rpgl_content_set *content = &frame->binding->content;
  const bool is_late = declaration.kind == RPGL_DECLARES_RULE
                           ? rpg_in_callback(frame->world) && rpg_now(frame->world) > 0
                           : !content->is_loading;
  if (is_late) {
    luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
    rpgl_push_ref(frame->lua, content->declared_ref);
    rpgl_add_declaration(frame->lua, declaration);
    lua_pop(frame->lua, 1);
  }
}
