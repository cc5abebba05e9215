/* Runs any bytes as a script, with budget checks and in a stock Lua.
 *
 * Both must compile it or refuse it alike, and run it to the same end; and it must not get far
 * beyond its budget. */
#include "fuzz.h"

#include "budget/budget.h"
#include "rpg/rpg.h"
#include "runtime_state.h"
#include "vm/patches.h"

#include <string.h>

/* A token can be an instruction, and the shortest budget check is several. */
enum { BUDGET = 5000, MOST_INSTRUCTIONS = 16 * BUDGET };

typedef struct sandbox {
  rpg_runtime *runtime;
  bool was_stopped; /* by its budget or for memory */
} sandbox;

static void count_too_many(lua_State *lua, lua_Debug *frame) {
  (void)lua;
  (void)frame;
  require_that(false, "every loop pays its way");
}

/* A rule's run: calls the function on top, and leaves its result or its error. */
static void call_within_budget(void *context, rpg_world *world, rpg_call *call) {
  (void)world;
  (void)call;
  sandbox *self = context;
  lua_State *lua = self->runtime->lua;
  lua_sethook(lua, count_too_many, LUA_MASKCOUNT, MOST_INSTRUCTIONS);
  self->was_stopped = lua_pcall(lua, 0, 1, 0) == LUA_ERRMEM || rpg_is_over_budget(lua);
}

static void open_sandbox(sandbox *self) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.call_instructions = BUDGET;
  REQUIRE(rpg_runtime_create(&def, &self->runtime) == RPG_OK);
  rpg_rule_def rule = rpg_default_rule_def();
  rule.name = "once";
  rule.run = rpg_register_callback(self->runtime->world, call_within_budget, self);
  REQUIRE(rpg_define_rule(self->runtime->world, &rule) == RPG_OK);
  /* The stock state has no methods on strings. */
  lua_pushliteral(self->runtime->lua, "");
  lua_pushnil(self->runtime->lua);
  lua_setmetatable(self->runtime->lua, -2);
}

static bool mentions(rpg_bytes text, const char *words) {
  for (size_t at = 0; at + strlen(words) <= text.size; at++)
    if (memcmp(text.data + at, words, strlen(words)) == 0)
      return true;
  return false;
}

static rpg_bytes text_on_top(lua_State *lua) {
  rpg_bytes text = {0};
  if (lua_isboolean(lua, -1))
    lua_pushinteger(lua, lua_toboolean(lua, -1));
  text.data = lua_tolstring(lua, -1, &text.size);
  return text;
}

static void require_same_on_top(lua_State *stock, lua_State *checked) {
  REQUIRE(lua_type(stock, -1) == lua_type(checked, -1));
  const rpg_bytes expected = text_on_top(stock);
  const rpg_bytes actual = text_on_top(checked);
  require_that(expected.size == actual.size &&
                   (actual.size == 0 || memcmp(expected.data, actual.data, actual.size) == 0),
               expected.data ? expected.data : "the same result");
}

/* What docs/sandbox.md says that the sandbox takes. */
static bool is_their_share(rpg_bytes message) {
  return mentions(message, "are reserved") || mentions(message, "too many upvalues") ||
         mentions(message, "stack overflow") || mentions(message, "indexings in a row");
}

/* The C library's powers differ in the last digit, and a constant _ENV is named in errors only in
 * the sandbox. */
static bool may_end_differently(rpg_bytes text) {
  return mentions(text, "^") || (mentions(text, "_ENV") && mentions(text, "const"));
}

static void compare(lua_State *stock, sandbox *self, rpg_bytes text) {
  lua_State *checked = self->runtime->lua;
  lua_newtable(checked);
  const int status = rpg_compile_script(checked, text, "=text", lua_gettop(checked));
  const int expected = luaL_loadbufferx(stock, text.data, text.size, "=text", "t");
  if (status != LUA_OK && is_their_share(text_on_top(checked)))
    return;
  REQUIRE(status == expected);
  if (status == LUA_OK) {
    REQUIRE(rpg_runtime_tick(self->runtime) == RPG_OK);
    if (self->was_stopped || may_end_differently(text))
      return;
    rpgv_patch(rpgv_at(stock, -1).as.closure->proto); /* or Lua's own bugs would be found */
    (void)lua_pcall(stock, 0, 1, 0);
    if (lua_type(stock, -1) == LUA_TSTRING && lua_type(checked, -1) == LUA_TSTRING &&
        mentions(text_on_top(stock), "nan"))
      return; /* the sandbox leaves its sign out */
  }
  require_same_on_top(stock, checked);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  sandbox self = {0};
  open_sandbox(&self);
  lua_State *stock = luaL_newstate();
  compare(stock, &self, (rpg_bytes){(const char *)data, size});
  lua_close(stock);
  rpg_runtime_destroy(self.runtime);
  return 0;
}
