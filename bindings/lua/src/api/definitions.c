#include "api/definitions.h"

#include "api/api.h"
#include "api/reload.h"

/* Deeper than any options, and shallow enough for the C stack. */
enum { MAX_DEPTH = 32 };

/* The first four are in the order of rpg_value_kind. */
static const char *const kinds[] = {"stat",      "flag", "resource", "var",  "damage_type",
                                    "event",     "buff", "trait",    "item", "affix",
                                    "archetype", "rule", "ability",  NULL};
static const rpg_definition_kind engine_kinds[] = {
    RPG_DEFINITION_VALUE,  RPG_DEFINITION_VALUE,       RPG_DEFINITION_VALUE,
    RPG_DEFINITION_VALUE,  RPG_DEFINITION_DAMAGE_TYPE, RPG_DEFINITION_EVENT,
    RPG_DEFINITION_BUFF,   RPG_DEFINITION_TRAIT,       RPG_DEFINITION_ITEM,
    RPG_DEFINITION_AFFIX,  RPG_DEFINITION_ARCHETYPE,   RPG_DEFINITION_RULE,
    RPG_DEFINITION_ABILITY};

/* Replaces the value on top with a copy. `copies` maps the tables met so far to theirs. */
static void copy_deeply(rpgl_frame *frame, int copies, int depth) {
  lua_State *lua = frame->lua;
  const rpgl_input original = rpgl_top(frame, "options");
  if (original.type != LUA_TTABLE) {
    return;
  }
  if (depth > MAX_DEPTH) {
    rpgl_fail(frame, "the options are nested more than %d tables deep", MAX_DEPTH);
  }
  rpgl_table(frame, original);
  lua_pushvalue(lua, original.index);
  if (lua_rawget(lua, copies) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, original.index);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, copies);
    for (lua_pushnil(lua); lua_next(lua, original.index);) {
      rpg_charge(frame->world, 1);
      copy_deeply(frame, copies, depth + 1);
      lua_pushvalue(lua, -2);
      lua_insert(lua, -2);
      lua_rawset(lua, original.index + 1);
    }
  }
  lua_replace(lua, original.index);
}

static void push_copy(rpgl_frame *frame, int index) {
  lua_newtable(frame->lua);
  lua_pushvalue(frame->lua, index);
  copy_deeply(frame, lua_gettop(frame->lua) - 1, 0);
  lua_remove(frame->lua, -2);
}

/* By name: the options, or false while the engine has not taken them. */
static void push_definitions_of(rpgl_frame *frame, const char *kind) {
  rpgl_push_ref(frame->lua, frame->binding->definitions_ref);
  luaL_getsubtable(frame->lua, -1, kind);
  lua_remove(frame->lua, -2);
}

void rpgl_forget_definitions(rpgl_frame *frame) {
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &frame->binding->definitions_ref);
}

void rpgl_keep_definitions(rpgl_frame *frame, int before) {
  lua_State *lua = frame->lua;
  const int top = lua_gettop(lua);
  for (size_t kind = 0; kinds[kind]; kind++) {
    push_definitions_of(frame, kinds[kind]);
    luaL_getsubtable(lua, before, kinds[kind]);
    for (lua_pushnil(lua); lua_next(lua, top + 2); lua_settop(lua, top + 3)) {
      const char *name = lua_tostring(lua, top + 3);
      if (lua_getfield(lua, top + 1, name) != LUA_TTABLE &&
          rpg_is_defined(frame->world, engine_kinds[kind], rpg_intern(frame->world, name))) {
        lua_pushvalue(lua, top + 4);
        lua_setfield(lua, top + 1, name);
      }
    }
    lua_settop(lua, top);
  }
}

void rpgl_begin_definition(rpgl_frame *frame, const rpgl_schema *schema,
                           rpgl_definition *definition) {
  definition->name = rpgl_text(frame, rpgl_argument(frame, 1, "name"));
  definition->place = rpgl_place(frame);
  rpgl_read_options(frame, rpgl_argument(frame, 2, "options"), schema, &definition->options);
}

void rpgl_copy_definition(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  push_definitions_of(frame, frame->function);
  lua_pushvalue(lua, 1);
  if (lua_rawget(lua, -2) == LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_pushboolean(lua, false);
    lua_rawset(lua, -4);
  }
  lua_copy(lua, 1, -1);
  if (lua_isnil(lua, 2)) {
    lua_newtable(lua);
  } else {
    push_copy(frame, 2);
  }
  rpgl_check(frame, rpg_set_module(frame->world, rpgl_running_module(frame)));
}

int rpgl_end_definition(rpgl_frame *frame, rpg_status status) {
  rpg_set_module(frame->world, NULL);
  rpgl_check(frame, status);
  lua_rawset(frame->lua, -3);
  return 0;
}

static bool is_of_kind(rpgl_frame *frame, rpg_name name, int kind) {
  rpg_value_info info;
  return engine_kinds[kind] != RPG_DEFINITION_VALUE ||
         (rpg_inspect_value(frame->world, name, &info) == RPG_OK && (int)info.kind == kind);
}

static int list_definitions(rpgl_frame *frame) {
  const int kind = rpgl_choice(frame, rpgl_argument(frame, 1, "kind"), kinds);
  rpg_name_list names;
  rpgl_check(frame, rpg_list_definitions(frame->world, engine_kinds[kind], &names));
  rpg_charge(frame->world, names.count);
  lua_newtable(frame->lua);
  lua_Integer length = 0;
  for (size_t i = 0; i < names.count; i++) {
    if (is_of_kind(frame, names.items[i], kind)) {
      rpgl_push_name(frame, names.items[i]);
      lua_rawseti(frame->lua, -2, ++length);
    }
  }
  return 1;
}

/* Such definitions are the engine's own work, and have no options to show. */
static bool comes_with_an_ability(rpgl_frame *frame, const char *name, int kind) {
  const rpg_name found = rpg_ability_part_named(frame->world, engine_kinds[kind], name);
  return !RPG_IS_NULL(found) && is_of_kind(frame, found, kind);
}

static int find_definition(rpgl_frame *frame) {
  const int kind = rpgl_choice(frame, rpgl_argument(frame, 1, "kind"), kinds);
  const char *name = rpgl_text(frame, rpgl_argument(frame, 2, "name"));
  push_definitions_of(frame, kinds[kind]);
  if (lua_getfield(frame->lua, -1, name) == LUA_TTABLE) {
    push_copy(frame, lua_gettop(frame->lua));
  } else if (comes_with_an_ability(frame, name, kind)) {
    lua_newtable(frame->lua);
  } else {
    lua_pushnil(frame->lua);
  }
  return 1;
}

void rpgl_open_definitions(rpgl_frame *frame) {
  static const rpgl_function functions[] = {
      {"definitions", list_definitions, 1}, {"definition", find_definition, 2}, {0}};
  rpgl_add_functions(frame, functions);
}
