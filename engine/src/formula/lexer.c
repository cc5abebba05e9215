#include "formula/lexer.h"

#include "base/array.h"
#include "base/number.h"

#include <string.h>

static bool starts_with(rpg_span text, const char *prefix) {
  const size_t length = strlen(prefix);
  return rpg_span_length(text) >= length && memcmp(text.start, prefix, length) == 0;
}

/* Just past the first `wanted`; null if there is none. */
static const char *skip_past(rpg_span text, const char *wanted) {
  for (; text.start < text.end; text.start++) {
    if (starts_with(text, wanted)) {
      return text.start + strlen(wanted);
    }
  }
  return NULL;
}

static bool skip_spaces_and_comments(const rpg_lexer *lexer, rpg_span *rest) {
  while (rest->start < rest->end) {
    if (rpg_is_space(*rest->start)) {
      rest->start++;
    } else if (starts_with(*rest, "--")) {
      const bool is_block = starts_with(*rest, "--[[");
      const char *after = skip_past(*rest, is_block ? "]]" : "\n");
      if (after == NULL && is_block) {
        return RPG_REJECT(lexer->source, rest->start, "this comment has no closing ']]'");
      }
      rest->start = after == NULL ? rest->end : after;
    } else {
      break;
    }
  }
  return true;
}

/* ---- Numbers ---- */

/* It takes in the letters that touch it, so that "3hp" is one mistake and not two tokens. */
static const char *skip_number(rpg_span text, bool is_hexadecimal) {
  const char *cursor = text.start + 1;
  for (; cursor < text.end; cursor++) {
    const bool in_exponent = !is_hexadecimal && (cursor[-1] == 'e' || cursor[-1] == 'E');
    const bool is_sign = *cursor == '+' || *cursor == '-';
    if (!rpg_is_digit(*cursor) && !rpg_is_letter(*cursor) && *cursor != '.' &&
        !(in_exponent && is_sign)) {
      break;
    }
  }
  return cursor;
}

static bool parse_hexadecimal(rpg_span digits, rpg_number *number) {
  static const char alphabet[] = "0123456789abcdef0123456789ABCDEF";
  int64_t whole = 0;
  for (const char *cursor = digits.start; cursor < digits.end; cursor++) {
    const char *found = strchr(alphabet, *cursor);
    if (found == NULL) {
      return false;
    }
    whole = whole * 16 + (found - alphabet) % 16;
    if (whole > RPG_NUMBER_MAX / RPG_ONE) {
      return false;
    }
  }
  *number = RPG_INT(whole);
  return digits.start < digits.end;
}

static bool read_number(rpg_lexer *lexer, rpg_span rest) {
  const bool is_hexadecimal = starts_with(rest, "0x") || starts_with(rest, "0X");
  const rpg_span span = {rest.start, skip_number(rest, is_hexadecimal)};
  lexer->token = (rpg_token){RPG_TOKEN_NUMBER, span, 0};
  rpg_number *number = &lexer->token.number;
  if (is_hexadecimal ? parse_hexadecimal((rpg_span){span.start + 2, span.end}, number)
                     : rpg_number_parse(span.start, rpg_span_length(span), number)) {
    return true;
  }
  return RPG_REJECT(lexer->source, span.start,
                    "the number '%.*s' is malformed or out of range (at most 9000000000000)",
                    RPG_QUOTE(span));
}

/* ---- Strings ---- */

const char *rpg_skip_string(rpg_span text) {
  for (const char *cursor = text.start + 1; cursor < text.end; cursor++) {
    if (*cursor == *text.start) {
      return cursor + 1;
    }
    cursor += *cursor == '\\' && cursor + 1 < text.end;
  }
  return NULL;
}

void rpg_unquote(rpg_span string, char *contents) {
  for (const char *cursor = string.start + 1; cursor < string.end - 1; cursor++) {
    cursor += *cursor == '\\';
    *contents++ = *cursor;
  }
  *contents = '\0';
}

static bool read_string(rpg_lexer *lexer, rpg_span rest) {
  const char *end = rpg_skip_string(rest);
  if (end == NULL) {
    return RPG_REJECT(lexer->source, rest.start, "this string has no closing quote");
  }
  for (const char *cursor = rest.start; cursor < end; cursor++) {
    if (*cursor == '\\') {
      cursor++;
      if (*cursor != '\\' && !rpg_is_quote(*cursor)) {
        return RPG_REJECT(lexer->source, cursor - 1, "only a quote or a backslash can be escaped");
      }
    }
  }
  lexer->token = (rpg_token){RPG_TOKEN_STRING, {rest.start, end}, 0};
  return true;
}

/* ---- Words and symbols ---- */

static void read_word(rpg_lexer *lexer, rpg_span rest) {
  const char *end = rest.start;
  while (end < rest.end && (rpg_is_letter(*end) || rpg_is_digit(*end))) {
    end++;
  }
  lexer->token = (rpg_token){RPG_TOKEN_WORD, {rest.start, end}, 0};
}

/* Each comes before those that it starts with. Other languages' have the advice to give. */
static const struct {
  const char *text, *advice;
} symbols[] = {
    {"===", "write '=='"},
    {"!=", "write '~='"},
    {"<>", "write '~='"},
    {"=<", "write '<='"},
    {"=>", "write '>='"},
    {"&&", "write 'and'"},
    {"||", "write 'or'"},
    {"**", "write '^'"},
    {"..", "a formula cannot join text"},
    {"==", NULL},
    {"~=", NULL},
    {"<=", NULL},
    {">=", NULL},
    {"//", NULL},
    {"=", "write '==' to compare"},
    {"!", "write 'not'"},
    {"&", "write 'and'"},
    {"|", "write 'or'"},
    {"?", "write pick(condition, a, b)"},
};

/* Any other character is a symbol of its own, which the parser may have no use for. */
static bool read_symbol(rpg_lexer *lexer, rpg_span rest) {
  size_t length = 1;
  for (size_t i = 0; i < RPG_COUNT(symbols); i++) {
    if (starts_with(rest, symbols[i].text)) {
      if (symbols[i].advice != NULL) {
        return RPG_REJECT(lexer->source, rest.start, "unexpected '%s' (%s)", symbols[i].text,
                          symbols[i].advice);
      }
      length = strlen(symbols[i].text);
      break;
    }
  }
  lexer->token = (rpg_token){RPG_TOKEN_SYMBOL, {rest.start, rest.start + length}, 0};
  return true;
}

bool rpg_lexer_advance(rpg_lexer *lexer) {
  rpg_span rest = {lexer->token.span.end, lexer->end};
  if (!skip_spaces_and_comments(lexer, &rest)) {
    return false;
  }
  if (rest.start == rest.end) {
    lexer->token = (rpg_token){RPG_TOKEN_END, rest, 0};
    return true;
  }
  const char first = *rest.start;
  if (rpg_is_digit(first) ||
      (first == '.' && rpg_span_length(rest) > 1 && rpg_is_digit(rest.start[1]))) {
    return read_number(lexer, rest);
  }
  if (rpg_is_letter(first)) {
    read_word(lexer, rest);
    return true;
  }
  return rpg_is_quote(first) ? read_string(lexer, rest) : read_symbol(lexer, rest);
}

bool rpg_lexer_start(rpg_lexer *lexer, const rpg_source *source, rpg_span span) {
  *lexer = (rpg_lexer){source, span.end, {RPG_TOKEN_END, {span.start, span.start}, 0}};
  return rpg_lexer_advance(lexer);
}
