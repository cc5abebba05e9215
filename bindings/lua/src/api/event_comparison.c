/* Whether an event's table is as it was made. Nothing here allocates or raises, and each function
 * looks at the value on top and may leave others above it. */
#include <string.h>

#include "api/event_tables.h"
#include "base/handles.h"
#include "base/outputs.h"

static bool is_number(lua_State *lua, rpg_number number) {
  rpgl_push_number(lua, number);
  return lua_rawequal(lua, -1, -2) && lua_isinteger(lua, -1) == lua_isinteger(lua, -2);
}

/* Null unless it is a string without a zero byte. */
static const char *text_at(lua_State *lua, int index) {
  const char *text = lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : NULL;
  return text && strlen(text) == lua_rawlen(lua, index) ? text : NULL;
}

static bool is_text(lua_State *lua, const char *expected) {
  const char *text = text_at(lua, -1);
  return expected ? text && strcmp(text, expected) == 0 : lua_isnil(lua, -1);
}

static bool is_member(rpgl_frame *frame, rpgl_member member) {
  lua_State *lua = frame->lua;
  switch (member.kind) {
  case RPGL_MEMBER_NUMBER:
    return is_number(lua, member.number);
  case RPGL_MEMBER_NAME:
    return is_text(lua,
                   RPG_IS_NULL(member.name) ? NULL : rpg_borrow_text(frame->world, member.name));
  case RPGL_MEMBER_TEXT:
    return is_text(lua, member.text);
  default:
    return rpgl_push_attachment(frame, member.id) ? lua_rawequal(lua, -1, -2)
                                                  : RPG_IS_NULL(member.id) && lua_isnil(lua, -1);
  }
}

static bool is_tags(rpgl_frame *frame, rpg_name_list tags) {
  lua_State *lua = frame->lua;
  const int table = lua_gettop(lua);
  size_t count = 0;
  if (!lua_istable(lua, table) || lua_getmetatable(lua, table))
    return false;
  rpgl_charge_slots(frame, table);
  for (lua_pushnil(lua); lua_next(lua, table); count++) {
    const bool is_true = lua_isboolean(lua, -1) && lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    size_t i = 0;
    while (i < tags.count && !is_text(lua, rpg_borrow_text(frame->world, tags.items[i])))
      i++;
    if (!is_true || i == tags.count)
      return false;
  }
  return count == tags.count;
}

static bool is_parts(rpgl_frame *frame, const rpg_event *event) {
  lua_State *lua = frame->lua;
  const int table = lua_gettop(lua);
  size_t missing = 0;
  if (!lua_istable(lua, table) || !rpgl_is_own_parts(frame))
    return false;
  for (size_t i = 0; i < event->part_count; i++)
    missing += event->parts[i] != 0;
  rpgl_charge_slots(frame, table);
  for (lua_pushnil(lua); lua_next(lua, table); lua_settop(lua, table + 1), missing--) {
    const rpg_number part = rpg_event_part(frame->world, event, text_at(lua, -2));
    if (part == 0 || !is_number(lua, part))
      return false;
  }
  return missing == 0;
}

static bool has_only_members(rpgl_frame *frame, const rpg_event *event) {
  lua_State *lua = frame->lua;
  const int table = lua_gettop(lua);
  size_t others = 0;
  if (lua_getmetatable(lua, table))
    return false;
  rpgl_charge_slots(frame, table);
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
    others++;
  for (const rpgl_word *word = rpgl_members_of(event); *word != NO_WORD; word++) {
    others -= rpgl_get_field(frame, table, *word) != LUA_TNIL;
    if (!is_member(frame, rpgl_member_of(event, *word)))
      return false;
    lua_settop(lua, table);
  }
  const bool has_tags = rpgl_event_has_tags(event);
  const bool has_parts = event->shape == RPG_EVENT_HIT;
  return others == (size_t)has_tags + has_parts &&
         (!has_tags || (rpgl_get_field(frame, table, WORD_TAGS) && is_tags(frame, event->tags))) &&
         (!has_parts || (rpgl_get_field(frame, table, WORD_PARTS) && is_parts(frame, event)));
}

bool rpgl_is_table_of(rpgl_frame *frame, const rpg_event *event) {
  const int top = lua_gettop(frame->lua);
  const bool is_as_made = event->shape != RPG_EVENT_PLAIN && has_only_members(frame, event);
  lua_settop(frame->lua, top);
  return is_as_made;
}
