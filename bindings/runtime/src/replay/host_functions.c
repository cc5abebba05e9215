/* Host functions: registering them, and calling them from scripts. */
#include "replay/input_copy.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "rpg/internal/lua.h"
#include "rpg/recordings.h"

#include <string.h>

#define CALL_COST 50

/* The upvalues of a host function's closure. A save holds only the first, its name. */
enum { NAME = 1, FUNCTION_INDEX };

/* ---- The host's side ---- */

static rpg_host_function *find(const rpg_replay_state *replay, const char *name) {
  for (size_t i = 0; i < replay->function_count; i++)
    if (strcmp(replay->functions[i].name, name) == 0)
      return &replay->functions[i];
  return NULL;
}

rpg_host_function *rpg_host_functions_declare(rpg_runtime *runtime, const char *name) {
  rpg_replay_state *replay = &runtime->replay;
  rpg_host_function *known = find(replay, name);
  if (known)
    return known;
  rpg_host_function *functions = rpg_grow_array(rpg_allocator_of(runtime->world), replay->functions,
                                                replay->function_count, sizeof *functions);
  if (!functions)
    return NULL;
  replay->functions = functions;
  char *copy = rpg_host_copy_text(rpg_allocator_of(runtime->world), name);
  if (!copy)
    return NULL;
  functions[replay->function_count] = (rpg_host_function){.name = copy};
  return &functions[replay->function_count++];
}

rpg_status rpg_runtime_add_host_function(rpg_runtime *runtime, const char *name,
                                         rpg_host_fn *function, void *context) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  if (!name || !*name || !function)
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT,
                         "a host function needs a name and a function");
  rpg_host_function *listed = rpg_host_functions_declare(runtime, name);
  if (!listed)
    return rpg_set_error(runtime->world, RPG_ERROR_LIMIT, "not enough memory for a host function");
  if (listed->function)
    return rpg_runtime_error(runtime, RPG_ERROR_DUPLICATE, "there is a host function '%s' already",
                             name);
  listed->function = function;
  listed->context = context;
  return RPG_OK;
}

void rpg_host_functions_close(rpg_replay_state *replay) {
  for (size_t i = 0; i < replay->function_count; i++)
    rpg_host_free(replay->functions[i].name);
  rpg_host_free(replay->functions);
}

/* ---- Answering ---- */

typedef struct question {
  const rpg_host_function *function;
  rpg_host_call *call;
} question;

static void ask_host(void *context, rpg_world *world) {
  const question *asked = context;
  rpg_host_call *call = asked->call;
  asked->function->function(asked->function->context, world, call);
  if (call->result_count > RPG_MAX_HOST_VALUES)
    call->error = "it gave too many results";
  for (size_t i = 0; !call->error && i < call->result_count; i++)
    if (rpg_plain_fault(&call->results[i]))
      call->error = "it gave a result that is out of range, or a null text";
}

static void answer(rpg_runtime *runtime, const rpg_host_function *function, rpg_host_call *call) {
  if (rpg_runtime_is_replaying(runtime) && !runtime->is_asking)
    rpg_replay_answer(runtime, function->name, call);
  else if (function->function)
    rpg_call_reader(runtime->world, ask_host, &(question){function, call});
  else
    call->error = "this host does not have it";
  if (runtime->is_asking)
    return;
  rpg_record_result(runtime, function->name, call);
  rpg_sync_test_note_call(runtime, function->name, call);
}

/* ---- The scripts' side ---- */

static rpg_plain read_argument(lua_State *lua, int index) {
  rpg_plain value = {0};
  size_t length = 0;
  switch (lua_type(lua, index)) {
  case LUA_TNIL:
    break;
  case LUA_TBOOLEAN:
    value = (rpg_plain){.type = RPG_PLAIN_BOOLEAN, .number = RPG_INT(lua_toboolean(lua, index))};
    break;
  case LUA_TNUMBER:
    value.type = RPG_PLAIN_NUMBER;
    luaL_argcheck(lua, rpg_number_from_double(lua_tonumber(lua, index), &value.number), index,
                  "the number is out of range");
    break;
  case LUA_TSTRING:
    value = (rpg_plain){.type = RPG_PLAIN_TEXT, .text = lua_tolstring(lua, index, &length)};
    rpg_spend(lua, length / RPG_BYTES_COPIED_PER_INSTRUCTION);
    luaL_argcheck(lua, strlen(value.text) == length, index, "the string has a zero byte");
    break;
  default:
    value.type = RPG_PLAIN_ENTITY;
    if (!rpg_lua_entity_number(lua, index, &value.entity))
      luaL_typeerror(lua, index, "number, boolean, string or entity");
  }
  return value;
}

void rpg_push_plain(lua_State *lua, const rpg_plain *value) {
  if (value->type == RPG_PLAIN_ENTITY) {
    rpg_registry_push(lua, RPG_REGISTRY_FIND_ENTITY);
    lua_pushinteger(lua, (lua_Integer)value->entity);
    lua_call(lua, 1, 1);
  } else if (value->type == RPG_PLAIN_BOOLEAN) {
    lua_pushboolean(lua, value->number != 0);
  } else if (value->type != RPG_PLAIN_NUMBER) {
    lua_pushstring(lua, value->type == RPG_PLAIN_TEXT ? value->text : NULL);
  } else if (value->number % RPG_ONE == 0) {
    lua_pushinteger(lua, value->number / RPG_ONE);
  } else {
    lua_pushnumber(lua, rpg_number_to_double(value->number));
  }
}

static int call_function(lua_State *lua) {
  rpg_runtime *runtime = rpg_runtime_of(lua);
  const rpg_host_function *function =
      &runtime->replay.functions[lua_tointeger(lua, lua_upvalueindex(FUNCTION_INDEX))];
  rpg_plain arguments[RPG_MAX_HOST_VALUES];
  rpg_host_call call = {.arguments = arguments, .argument_count = (size_t)lua_gettop(lua)};
  if (call.argument_count > RPG_MAX_HOST_VALUES)
    return luaL_error(lua, "rpg.host.%s takes at most %d arguments", function->name,
                      RPG_MAX_HOST_VALUES);
  for (size_t i = 0; i < call.argument_count; i++)
    arguments[i] = read_argument(lua, (int)i + 1);
  rpg_spend(lua, CALL_COST);
  answer(runtime, function, &call);
  if (call.error)
    return luaL_error(lua, "rpg.host.%s: %s", function->name, call.error);
  luaL_checkstack(lua, RPG_MAX_HOST_VALUES + 2, NULL);
  for (size_t i = 0; i < call.result_count; i++)
    rpg_push_plain(lua, &call.results[i]);
  return (int)call.result_count;
}

/* Replaces the name on top. */
static int make_closure(lua_State *lua) {
  const rpg_replay_state *replay = &rpg_runtime_of(lua)->replay;
  const char *name = luaL_checkstring(lua, lua_gettop(lua));
  const rpg_host_function *function = find(replay, name);
  if (!function) {
    rpg_speller speller = rpg_speller_start(name);
    for (size_t i = 0; i < replay->function_count; i++)
      rpg_speller_offer(&speller, replay->functions[i].name);
    return speller.best ? luaL_error(lua, "unknown host function '%s' (did you mean '%s'?)", name,
                                     speller.best)
                        : luaL_error(lua, "unknown host function '%s'", name);
  }
  lua_pushinteger(lua, function - replay->functions);
  lua_pushcclosure(lua, call_function, FUNCTION_INDEX);
  return 1;
}

const rpg_native_closure rpg_host_function_closure = {"host function", call_function, NAME,
                                                      .rebuild = make_closure};

/* Closures are made on first use, so adding a function changes nothing in the world's block. */
static int index_host(lua_State *lua) {
  lua_pushvalue(lua, 2);
  make_closure(lua);
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, 1);
  return 1;
}

void rpg_host_functions_open(lua_State *lua, int module) {
  lua_getfield(lua, module, "entity");
  rpg_registry_set(lua, RPG_REGISTRY_FIND_ENTITY);
  lua_getfield(lua, module, "transient");
  lua_newtable(lua);
  lua_call(lua, 1, 1);
  lua_createtable(lua, 0, 2);
  lua_pushcfunction(lua, index_host);
  lua_setfield(lua, -2, "__index");
  lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "__metatable");
  lua_setmetatable(lua, -2);
  lua_setfield(lua, module, "host");
}
