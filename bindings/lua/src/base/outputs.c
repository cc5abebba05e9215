/* Pushing results, read-only views, and the numbers shown for objects. */
#include "base/outputs.h"

#include "base/functions.h"
#include "base/inputs.h"

void rpgl_set_number(rpgl_frame *frame, rpgl_word word, rpg_number number) {
  rpgl_push_word(frame, word);
  rpgl_push_number(frame->lua, number);
  lua_rawset(frame->lua, -3);
}

void rpgl_set_name(rpgl_frame *frame, rpgl_word word, rpg_name name) {
  rpgl_push_word(frame, word);
  rpgl_push_name(frame, name);
  lua_rawset(frame->lua, -3);
}

void rpgl_set_named_numbers(rpgl_frame *frame, rpg_number_list numbers) {
  for (size_t i = 0; i < numbers.count; i++) {
    rpgl_push_name(frame, numbers.items[i].name);
    rpgl_push_number(frame->lua, numbers.items[i].value);
    lua_rawset(frame->lua, -3);
  }
}

void rpgl_add_to_set(rpgl_frame *frame, rpg_name_list names) {
  for (size_t i = 0; i < names.count; i++) {
    rpgl_push_name(frame, names.items[i]);
    lua_pushboolean(frame->lua, true);
    lua_rawset(frame->lua, -3);
  }
}

void rpgl_set_field(rpgl_frame *frame, rpgl_word word) {
  rpgl_push_word(frame, word);
  lua_insert(frame->lua, -2);
  lua_rawset(frame->lua, -3);
}

void rpgl_set_text(lua_State *lua, const char *key, const char *text) {
  lua_pushstring(lua, text);
  lua_setfield(lua, -2, key);
}

void rpgl_set_value(lua_State *lua, const char *key, rpg_number value, bool is_boolean) {
  rpgl_push_value(lua, value, is_boolean);
  lua_setfield(lua, -2, key);
}

static int return_upvalue(lua_State *lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  return 1;
}

static int make_fixed_text(lua_State *lua) {
  lua_pushcclosure(lua, return_upvalue, 1);
  return 1;
}

const rpg_native_closure rpgl_fixed_text = {"text", return_upvalue, 1, .rebuild = make_fixed_text};

void rpgl_set_tostring(lua_State *lua, const char *text) {
  lua_createtable(lua, 0, 1);
  lua_pushstring(lua, text);
  make_fixed_text(lua);
  lua_setfield(lua, -2, "__tostring");
  lua_setmetatable(lua, -2);
}

void rpgl_push_set(rpgl_frame *frame, rpg_name_list names) {
  lua_createtable(frame->lua, 0, rpgl_size_hint(names.count));
  rpgl_add_to_set(frame, names);
}

/* ---- Views: empty tables, whose metatable leads to the contents ---- */

/* Upvalues: the binding, the advice. */
static int refuse_assignment(lua_State *lua) {
  rpgl_frame frame;
  rpgl_begin(&frame, lua, lua_touserdata(lua, lua_upvalueindex(1)), 0);
  rpgl_fail(&frame, "%s", lua_tostring(lua, lua_upvalueindex(2)));
}

/* Upvalues: the contents, their sorted keys, how many have been visited. */
static int next_in_view(lua_State *lua) {
  const lua_Integer position = luaL_intop(+, lua_tointeger(lua, lua_upvalueindex(3)), 1);
  lua_pushinteger(lua, position);
  lua_replace(lua, lua_upvalueindex(3));
  lua_rawgeti(lua, lua_upvalueindex(2), position);
  lua_pushvalue(lua, -1);
  lua_rawget(lua, lua_upvalueindex(1));
  return 2;
}

static int make_view_iterator(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_checktype(lua, 2, LUA_TTABLE);
  lua_pushcclosure(lua, next_in_view, 3);
  return 1;
}

const rpg_native_closure rpgl_view_iterator = {"pairs of a view", next_in_view, 3,
                                               .rebuild = make_view_iterator};

/* Upvalues: the binding, the contents. */
static int view_pairs(lua_State *lua) {
  rpgl_frame frame;
  rpgl_begin(&frame, lua, lua_touserdata(lua, lua_upvalueindex(1)), 0);
  lua_pushvalue(lua, lua_upvalueindex(2));
  const rpgl_keys keys = rpgl_sorted_keys(&frame, rpgl_top(&frame, "view"));
  RPGL_PUSH_LIST(lua, keys.count, i,
                 lua_pushlstring(lua, keys.items[i].text, keys.items[i].length));
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_view, 3);
  return 1;
}

void rpgl_wrap_in_view(rpgl_frame *frame, const char *advice) {
  lua_State *lua = frame->lua;
  const int contents = lua_gettop(lua);
  lua_newtable(lua);
  lua_createtable(lua, 0, 4);
  lua_pushvalue(lua, contents);
  lua_setfield(lua, -2, "__index");
  lua_pushlightuserdata(lua, frame->binding);
  lua_pushstring(lua, advice);
  lua_pushcclosure(lua, refuse_assignment, 2);
  lua_setfield(lua, -2, "__newindex");
  lua_pushlightuserdata(lua, frame->binding);
  lua_pushvalue(lua, contents);
  lua_pushcclosure(lua, view_pairs, 2);
  lua_setfield(lua, -2, "__pairs");
  lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "__metatable");
  lua_setmetatable(lua, -2);
  lua_replace(lua, contents);
}

const char *rpgl_unwrap_view(lua_State *lua, int index) {
  if (luaL_getmetafield(lua, index, "__newindex") == LUA_TNIL)
    return NULL;
  const int top = lua_gettop(lua) - 1;
  const char *advice = NULL;
  if (lua_tocfunction(lua, -1) == refuse_assignment &&
      luaL_getmetafield(lua, index, "__index") == LUA_TTABLE) {
    lua_replace(lua, index);
    lua_getupvalue(lua, -1, 2);
    advice = lua_tostring(lua, -1);
  }
  lua_settop(lua, top);
  return advice;
}

/* ---- Numbers shown in place of addresses ---- */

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
