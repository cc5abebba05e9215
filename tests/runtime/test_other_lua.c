/* A Lua that is not the one that the library was built for is refused before it can do harm.
 *
 * The linker puts two of Lua's functions in wrappers, which answer as such a Lua does. */
#include "scene.h"

#include "rpg/attached.h"

#include <lauxlib.h>
#include <lualib.h>

#ifndef __ELF__
int main(void) { return 77; }
#else

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,cppcoreguidelines-avoid-non-const-global-*) */
static lua_Number version = LUA_VERSION_NUM;
static bool hides_finalizers, has_other_collector;

lua_Number __wrap_lua_version(lua_State *lua);
lua_Number __wrap_lua_version(lua_State *lua) {
  (void)lua;
  return version;
}

/* No option takes more than three numbers. */
int __real_lua_gc(lua_State *lua, int option, ...);
int __wrap_lua_gc(lua_State *lua, int option, ...);
int __wrap_lua_gc(lua_State *lua, int option, ...) {
  int numbers[3] = {0};
  const int count = option == LUA_GCINC ? 3 : option == LUA_GCGEN ? 2 : option == LUA_GCSTEP;
  va_list arguments;
  va_start(arguments, option);
  for (int i = 0; i < count; i++)
    numbers[i] = va_arg(arguments, int);
  va_end(arguments);
  if (has_other_collector && option == LUA_GCGEN)
    return 0;
  const int answer = __real_lua_gc(lua, option, numbers[0], numbers[1], numbers[2]);
  return hides_finalizers && answer < 0 ? 0 : answer;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,cppcoreguidelines-avoid-non-const-global-*) */

static void a_runtime_refuses_the_functions_of_another_lua(void **state) {
  (void)state;
  rpg_runtime *runtime = NULL;
  version = 501;
  const rpg_status status = rpg_runtime_create(NULL, &runtime);
  version = LUA_VERSION_NUM;
  assert_int_equal(status, RPG_ERROR_STATE);
  assert_mentions(rpg_error_message(NULL), "RPG_SELF_CONTAINED");
  OK(rpg_runtime_create(NULL, &runtime));
  OK(rpg_runtime_destroy(runtime));
}

static void the_module_refuses_a_lua_that_hides_its_finalizers(void **state) {
  (void)state;
  lua_State *lua = luaL_newstate();
  lua_pushcfunction(lua, luaopen_rpg);
  hides_finalizers = true;
  const int result = lua_pcall(lua, 0, 0, 0);
  hides_finalizers = false;
  assert_int_equal(result, LUA_ERRRUN);
  assert_mentions(lua_tostring(lua, -1), "5.4.4");
  assert_null(rpg_attached_world(lua));
  OK(rpg_attached_create(lua, NULL));
  lua_close(lua);
}

static void a_guest_in_an_unknown_layout_plays_but_refuses_to_save(void **state) {
  (void)state;
  lua_State *lua = luaL_newstate();
  luaL_requiref(lua, LUA_GNAME, luaopen_base, true);
  luaL_requiref(lua, LUA_LOADLIBNAME, luaopen_package, true);
  has_other_collector = true;
  luaL_requiref(lua, "rpg", luaopen_rpg, true);
  has_other_collector = false;
  assert_false(luaL_dostring(lua, "rpg.rule('r', { run = function() rpg.wait(); rpg.stop() end })\n"
                                  "rpg.tick(9); assert(rpg.now() == 2)"));
  static const char *const calls[] = {"rpg.save()", "rpg.checksum()", "rpg.export(rpg.spawn('e'))",
                                      "rpg.reload('package')", "rpg.load(...)"};
  rpg_world *other = NULL;
  rpg_saved save;
  OK(rpg_world_create(NULL, &other));
  OK(rpg_save(other, &save));
  for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
    assert_int_equal(luaL_loadstring(lua, calls[i]), LUA_OK);
    lua_pushlstring(lua, save.text, save.size);
    assert_int_equal(lua_pcall(lua, 1, 0, 0), LUA_ERRRUN);
    assert_mentions(lua_tostring(lua, -1), "this Lua's data structures are not those of");
  }
  rpg_saved_free(&save);
  OK(rpg_world_destroy(other));
  lua_close(lua);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_runtime_refuses_the_functions_of_another_lua),
      cmocka_unit_test(the_module_refuses_a_lua_that_hides_its_finalizers),
      cmocka_unit_test(a_guest_in_an_unknown_layout_plays_but_refuses_to_save),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
