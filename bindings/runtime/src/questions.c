/* Questions: running a game's code that only reads, and handing it the answer value by value. */
#include "replay/input_copy.h"
#include "replay/replay.h"
#include "rpg/internal/lua.h"

#include <string.h>

typedef struct question {
  lua_State *lua;
  const char *code;
  const rpg_plain *arguments;
  size_t argument_count;
  rpg_answer_fn *take;
  void *context;
  int result;     /* of calling the code */
  bool is_giving; /* else the walk only checks the answer */
  rpg_plain keys[RPG_MAX_ANSWER_DEPTH];
  rpg_answer answer;
} question;

/* ---- The answer ---- */

/* False for what a game has no use for, such as a function. */
static bool read_plain(lua_State *lua, int index, rpg_plain *value) {
  *value = (rpg_plain){0};
  switch (lua_type(lua, index)) {
  case LUA_TBOOLEAN:
    *value = (rpg_plain){.type = RPG_PLAIN_BOOLEAN, .number = RPG_INT(lua_toboolean(lua, index))};
    return true;
  case LUA_TNUMBER:
    value->type = RPG_PLAIN_NUMBER;
    if (!rpg_number_from_double(lua_tonumber(lua, index), &value->number))
      value->number = RPG_NONE;
    return true;
  case LUA_TSTRING:
    *value = (rpg_plain){.type = RPG_PLAIN_TEXT, .text = lua_tostring(lua, index)};
    return true;
  default:
    value->type = RPG_PLAIN_ENTITY;
    return rpg_lua_entity_number(lua, index, &value->entity);
  }
}

static void give(void *context, rpg_world *world) {
  (void)world;
  const question *self = context;
  self->take(self->context, &self->answer);
}

static void walk(question *self, size_t depth);

/* A key and its value are on top. It pops the value. */
static void walk_field(question *self, size_t depth) {
  if (read_plain(self->lua, lua_gettop(self->lua) - 1, &self->keys[depth]))
    walk(self, depth + 1);
  lua_pop(self->lua, 1);
}

static void walk_table(question *self, size_t depth) {
  lua_State *lua = self->lua;
  const int table = lua_gettop(lua);
  if (depth == RPG_MAX_ANSWER_DEPTH)
    luaL_error(lua, "the answer has tables within more than %d others", RPG_MAX_ANSWER_DEPTH - 1);
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  lua_Integer length = 0;
  for (; lua_rawgeti(lua, table, length + 1) != LUA_TNIL; lua_pop(lua, 1)) {
    lua_pushinteger(lua, ++length);
    lua_insert(lua, -2);
    walk_field(self, depth);
  }
  while (lua_next(lua, table)) { /* from the nil that ended the list */
    const lua_Integer position = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
    if (position >= 1 && position <= length)
      lua_pop(lua, 1);
    else
      walk_field(self, depth);
  }
}

/* The value on top, to which the first `depth` keys lead. */
static void walk(question *self, size_t depth) {
  lua_State *lua = self->lua;
  rpg_answer *answer = &self->answer;
  if (lua_istable(lua, -1)) {
    walk_table(self, depth);
  } else if (self->is_giving && read_plain(lua, lua_gettop(lua), &answer->value)) {
    answer->keys = self->keys;
    answer->key_count = depth;
    answer->real = answer->value.type == RPG_PLAIN_NUMBER ? lua_tonumber(lua, -1) : 0;
    rpg_call_reader(rpg_runtime_of(lua)->world, give, self);
  }
}

/* ---- Asking ---- */

/* Protected, since no error may unwind through the engine. */
static void call_code(void *context, rpg_world *world) {
  (void)world;
  question *self = context;
  self->result = lua_pcall(self->lua, (int)self->argument_count, 1, 0);
}

static void push_own_globals(lua_State *lua) {
  lua_newtable(lua);
  lua_createtable(lua, 0, 1);
  lua_pushglobaltable(lua);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

static int ask(lua_State *lua) {
  question *self = lua_touserdata(lua, 1);
  push_own_globals(lua);
  if (rpg_compile_script(lua, (rpg_bytes){self->code, strlen(self->code)}, "=(question)",
                         lua_gettop(lua)) != LUA_OK)
    return lua_error(lua);
  luaL_checkstack(lua, RPG_MAX_HOST_VALUES + 2, NULL);
  for (size_t i = 0; i < self->argument_count; i++)
    rpg_push_plain(lua, &self->arguments[i]);
  rpg_call_reader(rpg_runtime_of(lua)->world, call_code, self);
  if (self->result != LUA_OK)
    return lua_error(lua);
  walk(self, 0);
  self->is_giving = true;
  walk(self, 0);
  return 0;
}

static rpg_status check(rpg_runtime *runtime, const question *self) {
  if (!self->code || !self->take || (!self->arguments && self->argument_count > 0))
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT,
                         "a question needs its code, its arguments and a function");
  if (self->argument_count > RPG_MAX_HOST_VALUES)
    return rpg_runtime_error(runtime, RPG_ERROR_ARGUMENT, "a question has at most %d arguments",
                             RPG_MAX_HOST_VALUES);
  for (size_t i = 0; i < self->argument_count; i++) {
    const char *fault = rpg_plain_fault(&self->arguments[i]);
    if (fault)
      return rpg_runtime_error(runtime, RPG_ERROR_ARGUMENT, "argument %d %s", (int)i + 1, fault);
  }
  return RPG_OK;
}

rpg_status rpg_runtime_ask(rpg_runtime *runtime, const char *code, const rpg_plain *arguments,
                           size_t argument_count, rpg_answer_fn *take, void *context) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  question self = {runtime->lua, code, arguments, argument_count, take, context, .result = LUA_OK};
  status = check(runtime, &self);
  if (status != RPG_OK)
    return status;
  runtime->is_asking = true;
  status = rpg_runtime_protect(runtime, ask, &self);
  runtime->is_asking = false;
  return status;
}
