#include "compiler/rewriting.h"

#include "budget/buffers.h"
#include "compiler/tokens.h"

#include <string.h>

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

rpg_bytes rpg_push_rewritten(lua_State *lua, rpg_bytes text, bool guards_bitwise) {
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
