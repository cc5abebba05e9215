/* Loops over Lua's own `pairs` and `gmatch`, in the form in which a sandbox saves its own. */
#include <limits.h>

#include "attached/attached.h"
#include "places/labels.h"
#include "vm/threads.h"

/* ---- pairs ----
 * The order of `next` follows hashes and addresses, so after a load it would visit some keys twice
 * and others never. A loop that waits is therefore given an iterator over a list of keys. */

/* KEYS is nil for those from 1 to COUNT. POSITION is that of the last key that was given. */
enum { KEYS = 1, COUNT, POSITION };

/* Of the key that is argument 2; 0 for nil. */
static lua_Integer position_of_key(lua_State *lua, lua_Integer count) {
  if (lua_isnil(lua, lua_upvalueindex(KEYS)) || lua_isnil(lua, 2))
    return lua_tointeger(lua, 2);
  const lua_Integer last = lua_tointeger(lua, lua_upvalueindex(POSITION));
  for (lua_Integer tries = 0; tries <= count; tries++) {
    const lua_Integer position = tries == 0 ? last : tries;
    lua_rawgeti(lua, lua_upvalueindex(KEYS), position);
    const bool is_there = lua_rawequal(lua, -1, 2);
    lua_pop(lua, 1);
    if (is_there)
      return position;
  }
  return luaL_argerror(lua, 2, "not a key of the table");
}

static int next_listed(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  const lua_Integer count = lua_tointeger(lua, lua_upvalueindex(COUNT));
  for (lua_Integer position = position_of_key(lua, count); position < count; lua_settop(lua, 2)) {
    lua_pushinteger(lua, ++position);
    lua_copy(lua, -1, lua_upvalueindex(POSITION));
    if (!lua_isnil(lua, lua_upvalueindex(KEYS)))
      lua_rawgeti(lua, lua_upvalueindex(KEYS), position);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, 1) != LUA_TNIL)
      return 2;
  }
  return 0;
}

static int make_listed(lua_State *lua) {
  luaL_argexpected(lua, lua_istable(lua, KEYS) || lua_isnil(lua, KEYS), KEYS, "table");
  luaL_argcheck(lua, (lua_Unsigned)luaL_checkinteger(lua, COUNT) <= INT_MAX, COUNT, "out of range");
  lua_pushcclosure(lua, next_listed, POSITION);
  return 1;
}

const rpg_native_closure rpgl_listed_pairs = {"pairs", next_listed, POSITION,
                                              .rebuild = make_listed};

/* `loop` is the iterator, the table and the present key. The list has that key and those that are
 * left, whether or not the loop had a list before, so that saving changes no later checksum. */
static void list_keys_of(lua_State *lua, rpgv_slot *loop) {
  const rpgv_value iterator = rpgv_read(&loop[0]);
  const rpgv_value table = rpgv_read(&loop[1]);
  lua_Integer count = 0;
  lua_newtable(lua);
  for (rpgv_push(lua, rpgv_read(&loop[2])); !lua_isnil(lua, -1); lua_call(lua, 2, 1)) {
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, ++count);
    rpgv_push(lua, iterator);
    rpgv_push(lua, table);
    lua_rotate(lua, -3, 2);
  }
  lua_pop(lua, 1);
  lua_pushinteger(lua, count);
  lua_pushinteger(lua, 1);
  lua_pushcclosure(lua, next_listed, POSITION);
  rpgv_write(loop, rpgv_pop(lua));
}

static bool is_pairs_loop(const rpgl_frame *frame, const rpgv_call *call, int reg) {
  const rpgv_proto *proto = call->function->as.closure->proto;
  const rpgv_slot *loop = call->function + 1 + reg;
  rpgv_push(frame->lua, rpgv_read(loop));
  const lua_CFunction function = lua_tocfunction(frame->lua, -1);
  lua_pop(frame->lua, 1);
  return (function == rpgl_attached_of(frame->binding)->stock.next || function == next_listed) &&
         rpgl_place_in_loop_state(proto, rpgv_local_in(proto, rpgv_pc_of(call), reg)) == 0 &&
         loop[1].tag == RPGV_TABLE;
}

void rpgl_list_unvisited_keys(rpgl_frame *frame) {
  const rpgv_table *threads = rpgl_table_in_ref(frame, frame->binding->threads_ref);
  RPGV_EACH_PAIR (pair, threads) {
    lua_State *thread = pair.at.value.as.object;
    if (lua_status(thread) != LUA_YIELD)
      continue;
    for (const rpgv_call *call = rpgv_thread_of(thread)->call; call->caller; call = call->caller) {
      for (int reg = 0; call->function->tag == RPGV_CLOSURE &&
                        rpgv_local_in(call->function->as.closure->proto, rpgv_pc_of(call), reg);
           reg++)
        if (is_pairs_loop(frame, call, reg))
          list_keys_of(frame->lua, call->function + 1 + reg);
    }
  }
}

/* ---- gmatch ---- */

/* The iterator's upvalues. In a save, the third is twice the offset at which the search goes on,
 * plus 1 if a match has ended there; or -1 once it is over. */
enum { SUBJECT = 1, PATTERN, SEARCH };

/* The start of Lua's GMatchState. */
typedef struct search {
  const char *from, *pattern, *end_of_last_match;
} search;

/* These two are for the iterator on top. */
static search *search_of(lua_State *lua) {
  void *state = lua_getupvalue(lua, -1, SEARCH) ? lua_touserdata(lua, -1) : NULL;
  lua_pop(lua, state != NULL);
  return state;
}

static const char *text_of(lua_State *lua, int upvalue) {
  return rpgv_at(lua, -1).as.c_closure->upvalues[upvalue - 1].as.string->text;
}

bool rpgl_is_known_gmatch_iterator(lua_State *lua) {
  const search *state = search_of(lua);
  return state && state->from == text_of(lua, SUBJECT) && state->pattern == text_of(lua, PATTERN) &&
         !state->end_of_last_match;
}

static int64_t progress_of(lua_State *lua) {
  const search *state = search_of(lua);
  return 2 * (int64_t)(state->from - text_of(lua, SUBJECT)) + (state->end_of_last_match != NULL);
}

static int make_matcher(lua_State *lua) {
  size_t size = 0;
  luaL_checklstring(lua, SUBJECT, &size);
  const lua_Integer progress = luaL_checkinteger(lua, SEARCH);
  const bool is_over = progress < 0 || (lua_Unsigned)progress / 2 > size;
  lua_pushcfunction(lua, rpgl_find_attached(lua)->stock.gmatch);
  lua_pushvalue(lua, SUBJECT);
  lua_pushvalue(lua, PATTERN);
  lua_pushinteger(lua, is_over ? LUA_MAXINTEGER : progress / 2 + 1);
  lua_call(lua, 3, 1);
  search *state = search_of(lua);
  state->end_of_last_match = !is_over && progress % 2 == 1 ? state->from : NULL;
  return 1;
}

rpg_native_closure rpgl_stock_gmatch_iterator(const rpgl_stock *stock) {
  return (rpg_native_closure){"gmatch", stock->gmatch_iterator, PATTERN, make_matcher, progress_of};
}
