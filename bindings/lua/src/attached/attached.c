/* Setting up saves in a host's own Lua state: examining its Lua, and naming the library. */
#include "attached/attached.h"

#include <lualib.h>

#include "base/functions.h"
#include "content/loading.h"
#include "rpg/internal/precompiling.h"
#include "vm/bytecode.h"

/* In the registry, under a name, since a host may have a second copy of this code. */
#define ATTACHED_KEY "rpg.attached.scripts"

rpgl_attached *rpgl_find_attached(lua_State *lua) {
  lua_getfield(lua, LUA_REGISTRYINDEX, ATTACHED_KEY);
  rpgl_attached *self = lua_touserdata(lua, -1);
  lua_pop(lua, 1);
  return self;
}

/* ---- Lua's own functions, which the host may have replaced or left out ---- */

/* Runs in a state of its own. Its argument is the result, which stays empty for an unknown Lua. */
static int find_stock(lua_State *lua) {
  rpgl_stock *stock = lua_touserdata(lua, 1);
  luaL_requiref(lua, LUA_GNAME, luaopen_base, true);
  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, true);
  luaL_requiref(lua, LUA_UTF8LIBNAME, luaopen_utf8, true);
  if (luaL_loadstring(lua,
                      "return pcall, xpcall, pairs, next, string.gmatch, ipairs {},"
                      " utf8.codes '', utf8.codes('', true), (string.gmatch('a', 'b'))") != LUA_OK)
    return lua_error(lua);
  lua_CFunction *const results[] = {&stock->pcall,          &stock->xpcall,
                                    &stock->pairs,          &stock->next,
                                    &stock->gmatch,         &stock->ipairs_iterator,
                                    &stock->codes_iterator, &stock->lax_codes_iterator,
                                    &stock->gmatch_iterator};
  const int count = (int)RPGL_COUNT(results);
  lua_call(lua, 0, count);
  for (int i = 0; i < count && rpgl_is_known_gmatch_iterator(lua); i++)
    *results[i] = lua_tocfunction(lua, i - count);
  return 0;
}

/* False if its private layout is not the known one. It raises an error if memory is out. */
static bool examine_lua(const rpgl_frame *frame, rpgl_stock *stock) {
  rpg_lua_facts facts;
  bool has_memory = rpg_probe_lua(rpg_allocator_of(frame->world), &facts);
  if (has_memory && facts.is_known) {
    void *context = NULL;
    const lua_Alloc allocate = lua_getallocf(frame->lua, &context);
    lua_State *trial = lua_newstate(allocate, context);
    has_memory = trial != NULL;
    if (trial) {
      lua_pushcfunction(trial, find_stock);
      lua_pushlightuserdata(trial, stock);
      has_memory = lua_pcall(trial, 1, 0, 0) == LUA_OK;
      lua_close(trial);
    }
  }
  if (!has_memory)
    luaL_error(frame->lua, "not enough memory");
  return stock->pcall != NULL;
}

/* ---- The library ---- */

static void add_function(lua_State *lua, const char *name, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_setfield(lua, -2, name);
}

static void push_iterators(lua_State *lua, const rpgl_stock *stock) {
  lua_newtable(lua);
  add_function(lua, "ipairs", stock->ipairs_iterator);
  add_function(lua, "codes", stock->codes_iterator);
  add_function(lua, "lax_codes", stock->lax_codes_iterator);
  add_function(lua, "next", stock->next);
}

/* A save can name these even if no script mentions them, so none of them reaches outside Lua. */
static void push_basic_functions(lua_State *lua) {
  static const char *const names[] = {"assert", "error",  "getmetatable", "ipairs",   "pairs",
                                      "pcall",  "print",  "rawequal",     "rawget",   "rawlen",
                                      "rawset", "select", "setmetatable", "tonumber", "tostring",
                                      "type",   "xpcall"};
  lua_newtable(lua);
  lua_pushglobaltable(lua);
  for (size_t i = 0; i < RPGL_COUNT(names); i++) {
    lua_pushstring(lua, names[i]);
    if (lua_rawget(lua, -2) == LUA_TFUNCTION && lua_iscfunction(lua, -1))
      lua_setfield(lua, -3, names[i]);
    else
      lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
}

/* These have a name, and nothing in them has: they lead to all the host's things, and an edited
 * save must not find `os.execute`. */
static void add_closed_libraries(rpgl_frame *frame) {
  static const char *const names[] = {LUA_DBLIBNAME, LUA_IOLIBNAME, LUA_OSLIBNAME, LUA_LOADLIBNAME};
  lua_State *lua = frame->lua;
  for (size_t i = 0; i < RPGL_COUNT(names); i++) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(lua, -1, names[i]) == LUA_TTABLE)
      rpgl_set_transient(frame, false);
    lua_remove(lua, -2);
    rpgl_add_to_library(lua, names[i]);
  }
  lua_pushglobaltable(lua);
  rpgl_set_transient(frame, false);
  rpgl_add_to_library(lua, "the host's globals");
}

static void push_library(rpgl_frame *frame, const rpgl_stock *stock) {
  lua_State *lua = frame->lua;
  rpgl_push_library(frame);
  lua_newtable(lua);
  rpgl_add_to_library(lua, LUA_GNAME);
  push_iterators(lua, stock);
  rpgl_add_to_library(lua, "iterators");
  push_basic_functions(lua);
  rpgl_add_to_library(lua, "basic functions");
  add_closed_libraries(frame);
}

/* ---- The guest ---- */

static void start(rpgl_frame *frame) {
  rpgl_attached *self = rpgl_attached_of(frame->binding);
  rpgl_forget_running_files(self);
  rpgl_forget_globals(frame);
  int *const weak_refs[] = {&self->module_names_ref, &self->older_ref, &self->hosts_watchers_ref};
  for (size_t i = 0; i < RPGL_COUNT(weak_refs); i++) {
    rpgl_push_weak_table(frame->lua, "k");
    rpgl_store(frame->lua, weak_refs[i]);
  }
}

/* Play may have changed a module that has loaded unseen, so that is named before this begins. */
static void begin_loading(rpgl_frame *frame) {
  frame->binding->content.has_unnamed |= rpgl_has_awaited_module(frame->binding);
  rpgl_end_main_script(frame->binding, NULL);
  rpgl_note_older_state(frame);
}

static void prepare_save(rpgl_frame *frame, void *saving) {
  rpgl_fetch_globals(frame, NULL);
  rpgl_list_unvisited_keys(frame);
  if (!rpg_saving_is_checksum(saving))
    rpgl_warn_of_hosts_watchers(frame);
}

/* The collector keeps its objects in a list, newest first. Each one's place in that is noted under
 * the address of its tag, since a save has its own use for the object's. */
static uint64_t age_of(const rpgl_workspace *work, rpgv_value object) {
  const rpgv_shared_state *shared = rpgv_thread_of(work->frame->lua)->shared_state;
  if (!rpgl_recall(work, shared)) {
    rpgl_note(work, shared, (void *)shared);
    uintptr_t age = UINTPTR_MAX / 4;
    for (const rpgv_object *at = shared->newest_object; at; at = at->next_object)
      if (rpgv_is_among(at->tag & 15, LUA_TTABLE, LUA_TUSERDATA))
        rpgl_note(work, &at->tag, (void *)age--); /* NOLINT(performance-no-int-to-ptr) */
  }
  return (uintptr_t)rpgl_recall(work, &((const rpgv_object *)object.as.object)->tag);
}

static const rpgl_guest GUEST = {.start = start,
                                 .note_running_files = rpgl_note_running_files,
                                 .end_running_files = rpgl_end_running_files,
                                 .begin_loading = begin_loading,
                                 .name_roots = rpgl_name_roots,
                                 .name_mentioned = rpgl_name_mentioned,
                                 .forget_mention = rpgl_forget_mention,
                                 .can_be_content = rpgl_can_be_attached_content,
                                 .is_on_hosts_thread = rpgl_is_on_hosts_thread,
                                 .is_of_module = rpgl_is_of_module,
                                 .is_former_version = rpgl_is_former_version,
                                 .is_hosts = rpgl_is_hosts_object,
                                 .is_hosts_watcher = rpgl_is_hosts_watcher,
                                 .claim_watcher = rpgl_claim_watcher,
                                 .prepare_save = prepare_save,
                                 .fetch_globals = rpgl_fetch_globals,
                                 .store_globals = rpgl_store_globals,
                                 .age_of = age_of};

static rpgv_value value_of(lua_State *lua, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  return rpgv_pop(lua);
}

static void track(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  rpgl_binding *binding = frame->binding;
  rpgl_stock stock = {0};
  if (!examine_lua(frame, &stock))
    return;
  rpgl_attached *self = lua_newuserdatauv(lua, sizeof *self, 0);
  *self = (rpgl_attached){GUEST, binding, stock, rpgl_stock_gmatch_iterator(&stock),
                          .natives = {&rpgl_listed_pairs, &self->gmatch_iterator}};
  const int place = lua_gettop(lua);
  binding->content.pcall = value_of(lua, stock.pcall);
  binding->content.xpcall = value_of(lua, stock.xpcall);
  binding->content.stock_pairs = value_of(lua, stock.pairs);
  push_library(frame, &stock);
  rpgl_track_content(frame, self->natives);
  binding->guest = &self->guest;
  start(frame);
  lua_pushvalue(lua, place);
  lua_setfield(lua, LUA_REGISTRYINDEX, ATTACHED_KEY);
}

void rpg_lua_track_attached(lua_State *lua) {
  luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
  rpgl_frame frame;
  rpgl_begin(&frame, lua, rpgl_binding_of_module(lua, -1, "save"), lua_gettop(lua));
  track(&frame);
  lua_settop(lua, frame.scratch_slot - 1);
}
