/* Items are plain data, so those in a save's tables must follow `rename` and `drop` too. */
#include "base/outputs.h"
#include "saves/saves.h"

/* Replaces the string on top with its new name. False, leaving it, if it is dropped. */
static bool rename_top(lua_State *lua, rpg_loading *loading, rpg_definition_kind kind) {
  const char *name = lua_tostring(lua, -1);
  const char *renamed = rpg_loading_rename(loading, kind, name);
  if (renamed && renamed != name) {
    lua_pop(lua, 1);
    lua_pushstring(lua, renamed);
  }
  return renamed != NULL;
}

static bool rename_field(rpgl_frame *frame, rpg_loading *loading, rpgl_word word,
                         rpg_definition_kind kind) {
  if (rpgl_get_field(frame, lua_gettop(frame->lua), word) != LUA_TSTRING) {
    lua_pop(frame->lua, 1);
    return true;
  }
  const bool is_kept = rename_top(frame->lua, loading, kind);
  rpgl_set_field(frame, word);
  return is_kept;
}

/* New keys wait on the stack, since a walk must not add any, and one may be another's old name. */
static void rename_params(rpgl_frame *frame, rpg_loading *loading) {
  lua_State *lua = frame->lua;
  const int entry = lua_gettop(lua);
  const int affix = entry + 1;
  const int params = entry + 2;
  if (rpgl_get_field(frame, entry, WORD_NAME) == LUA_TSTRING &&
      rpgl_get_field(frame, entry, WORD_PARAMS) == LUA_TTABLE) {
    for (lua_pushnil(lua); lua_next(lua, params); lua_pop(lua, 1)) {
      const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
      const char *renamed =
          name ? rpg_loading_rename_param(loading, lua_tostring(lua, affix), name) : NULL;
      if (renamed == name) {
        continue;
      }
      luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
      lua_pushvalue(lua, -2);
      lua_pushnil(lua);
      lua_rawset(lua, params);
      if (renamed) {
        lua_pushstring(lua, renamed);
        lua_pushvalue(lua, -2);
        lua_rotate(lua, -4, 2);
      }
    }
    while (lua_gettop(lua) > params) {
      lua_rawset(lua, params);
    }
  }
  lua_settop(lua, entry);
}

/* The entry of `affixes` that is on top. False if it is dropped. */
static bool rename_affix(rpgl_frame *frame, rpg_loading *loading, int type) {
  if (type != LUA_TTABLE) {
    return type != LUA_TSTRING || rename_top(frame->lua, loading, RPG_DEFINITION_AFFIX);
  }
  const bool is_kept = rename_field(frame, loading, WORD_NAME, RPG_DEFINITION_AFFIX);
  rename_params(frame, loading);
  return is_kept;
}

void rpgl_rename_if_item(rpgl_frame *frame, rpg_loading *loading) {
  lua_State *lua = frame->lua;
  const int item = lua_gettop(lua);
  if (rpgl_get_field(frame, item, WORD_BASE) != LUA_TSTRING) {
    return;
  }
  lua_settop(lua, item);
  rename_field(frame, loading, WORD_BASE, RPG_DEFINITION_ITEM);
  if (rpgl_get_field(frame, item, WORD_AFFIXES) != LUA_TTABLE) {
    return;
  }
  lua_Integer kept = 0;
  lua_Integer count = 0;
  for (int type = 0; (type = lua_rawgeti(lua, item + 1, count + 1)) != LUA_TNIL; count++) {
    if (rename_affix(frame, loading, type)) {
      lua_rawseti(lua, item + 1, ++kept);
    }
    lua_settop(lua, item + 1);
  }
  for (; count > kept; count--) {
    lua_pushnil(lua);
    lua_rawseti(lua, item + 1, count);
  }
}
