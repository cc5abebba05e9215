/* Where the sandbox has functions of its own, they must do what Lua's do. */

#include "rpg/internal/tooling.h"

#include <lua.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static int stock_power(lua_State *lua) {
  lua_arith(lua, LUA_OPPOW);
  return 1;
}

static int compare_with_stock(lua_State *lua) {
  rpg_runtime_push_file(lua, "tests/runtime/against_stock.lua");
  lua_pushcfunction(lua, luaopen_string);
  lua_call(lua, 0, 1);
  lua_pushcfunction(lua, luaopen_table);
  lua_call(lua, 0, 1);
  lua_pushcfunction(lua, luaopen_math);
  lua_call(lua, 0, 1);
  lua_pushcfunction(lua, stock_power);
  lua_call(lua, 4, 0);
  return 0;
}

static void the_library_agrees_with_stock_lua(void **state) {
  (void)state;
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(NULL, &runtime), RPG_OK);
  if (rpg_runtime_start_function(runtime, compare_with_stock, NULL) != RPG_OK)
    fail_msg("%s", rpg_runtime_error_message(runtime));
  rpg_runtime_destroy(runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_library_agrees_with_stock_lua)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
