/* Compiles a script: rewrites its text, adds budget checks, and patches and guards the bytecode. */
#include "compiler/compiling.h"

#include "budget/budget.h"
#include "budget/memory.h"
#include "compiler/budget_checks.h"
#include "compiler/tokens.h"
#include "vm/guards.h"
#include "vm/patches.h"

#include <string.h>

/* ---- Steering the compiler ----
 * Rewrites of a script's text that keep its meaning and its lines, and steer Lua's compiler:
 *
 *   a ^ b              a ^# b             Lua would fold constants with the C library's pow(). The
 *                                         `#` is taken out of the bytecode again.
 *   _ENV <const> =     _ENV <const>, _RPG_NIL =    Lua 5.4.4 corrupts memory if _ENV is a constant
 *                                         that it can fold, and folds only the last name of a list.
 *   1 | (a or b)       1 | ({(a or b)})[1]    Lua 5.4.4 can jump past the loading of the 1. This is
 *                                         slower, and so done only on request. */

/* Lua gives up at 200. */
enum { MOST_OPEN_PARENTHESES = 256 };

typedef struct rewriter {
  rpg_bytes text;
  size_t copied;
  luaL_Buffer result;
  size_t open_parentheses;
  bool is_guarded[MOST_OPEN_PARENTHESES];
} rewriter;

static void insert(rewriter *self, size_t at, const char *addition) {
  rpg_buffer_add(&self->result, self->text.data + self->copied, at - self->copied);
  rpg_buffer_add(&self->result, addition, strlen(addition));
  self->copied = at;
}

static bool is_digits(rpg_bytes text, rpg_token token) {
  size_t at = token.start;
  while (at < token.end && text.data[at] >= '0' && text.data[at] <= '9')
    at++;
  return at == token.end && at > token.start;
}

/* The lexer also makes a token of the 2 in `.2` and in `1e+2`. */
static bool is_literal_two(rpg_bytes text, rpg_token token) {
  if (!rpg_is_spelt(text, token, "2"))
    return false;
  const char *two = text.data + token.start;
  bool has_sign = token.start >= 2 && (two[-1] == '+' || two[-1] == '-');
  return has_sign ? !strchr("eEpP", two[-2]) : token.start == 0 || two[-1] != '.';
}

/* Lua multiplies for `x ^ 2`, and no C library gets `2 ^ 32` wrong. Both are common, and stay fast.
 */
static bool is_exact_power(rpg_bytes text, rpg_token base, rpg_token caret) {
  rpg_token exponent = rpg_next_token(text, caret.end);
  return is_digits(text, exponent) &&
         !rpg_is_spelt(text, rpg_next_token(text, exponent.end), "^") &&
         (rpg_is_spelt(text, exponent, "2") || is_literal_two(text, base));
}

static void follow_environment(rewriter *self, rpg_token token) {
  static const char *const attribute[] = {"<", "const", ">"};
  for (size_t i = 0; i < sizeof attribute / sizeof *attribute; i++) {
    token = rpg_next_token(self->text, token.end);
    if (!rpg_is_spelt(self->text, token, attribute[i]))
      return;
  }
  rpg_token sign = rpg_next_token(self->text, token.end);
  if (sign.start > token.end && rpg_is_spelt(self->text, sign, "="))
    insert(self, token.end, ",_RPG_NIL");
}

static void follow_parentheses(rewriter *self, rpg_token previous, rpg_token token) {
  if (rpg_is_spelt(self->text, token, "(") && self->open_parentheses < MOST_OPEN_PARENTHESES) {
    bool is_operand = rpg_is_spelt(self->text, previous, "&") ||
                      rpg_is_spelt(self->text, previous, "|") ||
                      rpg_is_spelt(self->text, previous, "~");
    self->is_guarded[self->open_parentheses++] = is_operand;
    if (is_operand)
      insert(self, token.start, "({");
  } else if (token.kind == RPG_TOKEN_CLOSING_PARENTHESIS && self->open_parentheses > 0) {
    if (self->is_guarded[--self->open_parentheses])
      insert(self, token.end, "})[1]");
  }
}

static bool contains(rpg_bytes text, const char *word) {
  size_t length = strlen(word);
  const char *end = text.data + text.size;
  for (const char *at = text.data; (at = memchr(at, word[0], (size_t)(end - at))) != NULL; at++)
    if ((size_t)(end - at) >= length && memcmp(at, word, length) == 0)
      return true;
  return false;
}

/* Pushes the string that the result lies in, or nil if the result is `text` itself. */
static rpg_bytes push_rewritten(lua_State *lua, rpg_bytes text, bool guards_bitwise) {
  if (!guards_bitwise && !contains(text, "^") && !contains(text, "_ENV")) {
    lua_pushnil(lua);
    return text;
  }
  rewriter self = {.text = text};
  luaL_buffinit(lua, &self.result);
  rpg_token previous = {0};
  for (rpg_token token = rpg_next_token(text, 0); token.kind != RPG_TOKEN_NONE;
       previous = token, token = rpg_next_token(text, token.end))
    if (text.data[token.start] == '^' && !is_exact_power(text, previous, token))
      insert(&self, token.end, "#");
    else if (rpg_is_spelt(text, token, "_ENV"))
      follow_environment(&self, token);
    else if (guards_bitwise)
      follow_parentheses(&self, previous, token);
  insert(&self, text.size, "");
  luaL_pushresult(&self.result);
  text.data = lua_tolstring(lua, -1, &text.size);
  return text;
}

/* ---- Compiling ---- */

/* To name the culprit of an error, Lua before 5.4.7 recurses on the C stack through all of
 * `a.b.c`, without a limit. This is the one that it has for other nesting. */
#define LONGEST_CHAIN 200

static int compile_rewritten(lua_State *lua, rpg_bytes text, const char *chunk_name,
                             bool guards_bitwise, uint64_t *bill) {
  text = push_rewritten(lua, text, guards_bitwise);
  int result = rpg_compile_with_budget_checks(lua, text, chunk_name, bill);
  lua_remove(lua, -2);
  return result;
}

/* Takes a syntax error from the original text, so that it does not quote the rewrites. */
static int prefer_own_error(lua_State *lua, rpg_bytes text, const char *chunk_name, int status) {
  const bool has_own =
      luaL_loadbufferx(lua, text.data, text.size, chunk_name, "t") == LUA_ERRSYNTAX;
  lua_remove(lua, has_own ? -2 : -1);
  return has_own ? LUA_ERRSYNTAX : status;
}

static int refuse_chain(lua_State *lua) {
  lua_Debug chunk;
  lua_getinfo(lua, ">S", &chunk);
  lua_pushfstring(lua, "%s: an expression has more than %d indexings in a row", chunk.short_src,
                  LONGEST_CHAIN);
  return LUA_ERRSYNTAX;
}

int rpg_compile_chunk(lua_State *lua, rpg_bytes text, const char *chunk_name, uint64_t *bill) {
  luaL_checkstack(lua, LUA_MINSTACK / 2, NULL);
  int result = compile_rewritten(lua, text, chunk_name, false, bill);
  if (result == LUA_OK && rpgv_may_have_wrong_bitwise(rpgv_proto_at(lua, -1))) {
    lua_pop(lua, 1);
    result = compile_rewritten(lua, text, chunk_name, true, bill);
  }
  if (result != LUA_OK)
    return result == LUA_ERRMEM ? result : prefer_own_error(lua, text, chunk_name, result);
  if (rpgv_has_longer_chain(rpgv_proto_at(lua, -1), LONGEST_CHAIN))
    return refuse_chain(lua);
  rpgv_patch(rpgv_proto_at(lua, -1));
  if (rpgv_add_guards(lua, rpg_sandbox_of(lua)->facts.guards_order))
    return LUA_OK;
  lua_pop(lua, 1);
  lua_pushliteral(lua, "not enough memory");
  return LUA_ERRMEM;
}

void rpg_link_chunk(lua_State *lua, int environment) {
  if (environment != 0)
    lua_pushvalue(lua, environment);
  else
    lua_pushglobaltable(lua);
  lua_setupvalue(lua, -2, 1);
  rpg_budget_connect(lua);
}

int rpg_compile_script(lua_State *lua, rpg_bytes text, const char *chunk_name, int environment) {
  const int result = rpg_compile_chunk(lua, text, chunk_name, NULL);
  if (result == LUA_OK)
    rpg_link_chunk(lua, environment);
  return result;
}
