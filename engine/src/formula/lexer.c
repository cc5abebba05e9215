/* The lexer, and error messages that quote the source. */
#include "formula/lexer.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

/* ---- The source ---- */

/* In bytes. Together they leave room in a message for the words that join them. */
enum { LONGEST_QUOTE = 80, LONGEST_CAUSE = 480, LONGEST_EXCERPT = 200 };

bool rpg_span_is(rpg_span span, const char *text) {
  const size_t length = rpg_span_length(span);
  return strlen(text) == length && memcmp(span.start, text, length) == 0;
}

int rpg_quoted_length(rpg_span span) {
  const size_t length = rpg_span_length(span);
  return (int)rpg_utf8_clip(span.start, length < LONGEST_QUOTE ? length : LONGEST_QUOTE);
}

bool rpg_source_open(const rpg_source *source, size_t limit, rpg_span *whole) {
  char *message = source->scope->message;
  if (source->text == NULL) {
    (void)snprintf(message, RPG_FORMULA_MESSAGE_SIZE, "the %s is missing", source->noun);
    return false;
  }
  const size_t length = strlen(source->text);
  if (length > limit) {
    (void)snprintf(message, RPG_FORMULA_MESSAGE_SIZE, "the %s is too long: the limit is %u bytes",
                   source->noun, (unsigned)limit);
    return false;
  }
  if (!rpg_is_utf8(source->text, length)) {
    (void)snprintf(message, RPG_FORMULA_MESSAGE_SIZE, "the %s is not valid UTF-8", source->noun);
    return false;
  }
  *whole = (rpg_span){source->text, source->text + length};
  return true;
}

/* In characters, from 1. */
static unsigned column_of(const char *text, const char *place) {
  unsigned column = 1;
  for (; text < place; column++)
    rpg_utf8_next(&text, place);
  return column;
}

static rpg_span excerpt_around(const char *text, const char *place) {
  const size_t offset = (size_t)(place - text);
  if (strlen(text) > LONGEST_EXCERPT && offset > LONGEST_EXCERPT / 2)
    text += rpg_utf8_clip(text, offset - LONGEST_EXCERPT / 2);
  return (rpg_span){text, text + rpg_utf8_clip(text, LONGEST_EXCERPT)};
}

void rpg_source_report(const rpg_source *source, const char *place, const char *format, ...) {
  char cause[RPG_FORMULA_MESSAGE_SIZE];
  RPG_FORMAT_INTO(cause, format);
  const rpg_span excerpt = excerpt_around(source->text, place);
  (void)snprintf(source->scope->message, RPG_FORMULA_MESSAGE_SIZE,
                 "%.*s, at column %u of the %s \"%s%.*s%s\"",
                 (int)rpg_utf8_clip(cause, LONGEST_CAUSE), cause, column_of(source->text, place),
                 source->noun, excerpt.start == source->text ? "" : "...",
                 (int)rpg_span_length(excerpt), excerpt.start, *excerpt.end == '\0' ? "" : "...");
}

/* ---- Characters, spaces and comments ---- */

bool rpg_accept(rpg_span *text, const char *wanted) {
  rpg_span rest = *text;
  for (; *wanted != '\0'; wanted++) {
    const rpg_character next = rpg_first_character(rest);
    if (next.code != (uint32_t)*wanted)
      return false;
    rest.start = next.end;
  }
  *text = rest;
  return true;
}

static bool starts_with(rpg_span text, const char *prefix) { return rpg_accept(&text, prefix); }

/* Just past the first `wanted`; null if there is none. */
static const char *skip_past(rpg_span text, const char *wanted) {
  for (; text.start < text.end; text.start = rpg_first_character(text).end)
    if (rpg_accept(&text, wanted))
      return text.start;
  return NULL;
}

static bool skip_spaces_and_comments(const rpg_lexer *lexer, rpg_span *rest) {
  while (rest->start < rest->end) {
    const rpg_character next = rpg_first_character(*rest);
    if (rpg_is_space(next.code)) {
      rest->start = next.end;
    } else if (next.code == '-' && starts_with(*rest, "--")) {
      const bool is_block = starts_with(*rest, "--[[");
      const char *after = skip_past(*rest, is_block ? "]]" : "\n");
      if (after == NULL && is_block)
        return RPG_REJECT(lexer->source, rest->start, "this comment has no closing ']]'");
      rest->start = after == NULL ? rest->end : after;
    } else {
      break;
    }
  }
  return true;
}

static void take_token(rpg_lexer *lexer, rpg_token_kind kind, rpg_span span) {
  lexer->token = (rpg_token){kind, rpg_first_character(span).code, span, 0};
}

/* ---- Numbers ---- */

/* Copies a number in ASCII, and gives its end in `text`. It takes in the letters that touch it, so
 * that "3hp" is one mistake and not two tokens. */
static const char *copy_number(rpg_span text, bool is_hexadecimal, char *copy) {
  for (uint32_t previous = 0;;) {
    const rpg_character next = rpg_first_character(text);
    const bool in_exponent = !is_hexadecimal && (previous == 'e' || previous == 'E');
    const bool is_sign = next.code == '+' || next.code == '-';
    if (!rpg_is_digit(next.code) && !rpg_is_letter(next.code) && next.code != '.' &&
        !(in_exponent && is_sign)) {
      *copy = '\0';
      return text.start;
    }
    *copy++ = (char)(next.code < 0x80 ? next.code : '?');
    previous = next.code;
    text.start = next.end;
  }
}

static bool parse_hexadecimal(rpg_span digits, rpg_number *number) {
  static const char alphabet[] = "0123456789abcdef0123456789ABCDEF";
  int64_t whole = 0;
  for (const char *cursor = digits.start; cursor < digits.end; cursor++) {
    const char *found = strchr(alphabet, *cursor);
    if (found == NULL)
      return false;
    whole = whole * 16 + (found - alphabet) % 16;
    if (whole > RPG_NUMBER_MAX / RPG_ONE)
      return false;
  }
  *number = RPG_INT(whole);
  return digits.start < digits.end;
}

static bool read_number(rpg_lexer *lexer, rpg_span rest) {
  const bool is_hexadecimal = starts_with(rest, "0x") || starts_with(rest, "0X");
  char copy[RPG_MAX_FORMULA_LENGTH + 1];
  const rpg_span span = {rest.start, copy_number(rest, is_hexadecimal, copy)};
  const size_t length = strlen(copy);
  take_token(lexer, RPG_TOKEN_NUMBER, span);
  rpg_number *number = &lexer->token.number;
  if (is_hexadecimal ? parse_hexadecimal((rpg_span){copy + 2, copy + length}, number)
                     : rpg_number_parse(copy, length, number))
    return true;
  return RPG_REJECT(lexer->source, span.start,
                    "the number '%.*s' is malformed or out of range (at most 9000000000000)",
                    RPG_QUOTE(span));
}

/* ---- Strings ---- */

/* A quote closes a string only in the width that opened it, so each width can hold the other. */
const char *rpg_skip_string(rpg_span text) {
  const rpg_character opening = rpg_first_character(text);
  const bool is_wide = opening.end > text.start + 1;
  for (text.start = opening.end; text.start < text.end;) {
    const rpg_character next = rpg_first_character(text);
    if (next.code == opening.code && (next.end > text.start + 1) == is_wide)
      return next.end;
    const bool is_escape = *text.start == '\\';
    text.start = next.end;
    text.start = is_escape ? rpg_first_character(text).end : text.start;
  }
  return NULL;
}

/* Every wide quote has three bytes, so the closing one is as long as the opening one. */
rpg_span rpg_inside_quotes(rpg_span string) {
  const ptrdiff_t quote = rpg_first_character(string).end - string.start;
  return (rpg_span){string.start + quote, string.end - quote};
}

void rpg_unquote(rpg_span string, char *contents) {
  const rpg_span inside = rpg_inside_quotes(string);
  for (const char *cursor = inside.start; cursor < inside.end; cursor++) {
    cursor += *cursor == '\\';
    *contents++ = *cursor;
  }
  *contents = '\0';
}

static bool read_string(rpg_lexer *lexer, rpg_span rest) {
  const char *end = rpg_skip_string(rest);
  if (end == NULL)
    return RPG_REJECT(lexer->source, rest.start, "this string has no closing quote");
  for (const char *cursor = rest.start; cursor < end; cursor++) {
    if (*cursor == '\\') {
      cursor++;
      if (*cursor != '\\' && !rpg_is_quote(rpg_first_character((rpg_span){cursor, end}).code))
        return RPG_REJECT(lexer->source, cursor - 1, "only a quote or a backslash can be escaped");
    }
  }
  take_token(lexer, RPG_TOKEN_STRING, (rpg_span){rest.start, end});
  return true;
}

/* ---- Words and symbols ---- */

/* No string can follow a word directly, so a wide quote there is an apostrophe in a name. */
const char *rpg_skip_word(rpg_span text) {
  for (;;) {
    const rpg_character next = rpg_first_character(text);
    const bool is_apostrophe = rpg_is_quote(next.code) && next.end > text.start + 1;
    if (!rpg_is_letter(next.code) && !rpg_is_digit(next.code) && !is_apostrophe)
      return text.start;
    text.start = next.end;
  }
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
  const rpg_character first = rpg_first_character(rest);
  const char *end = first.end;
  for (size_t i = 0; i < RPG_COUNT(symbols); i++) {
    rpg_span after = rest;
    if ((uint32_t)*symbols[i].text == first.code && rpg_accept(&after, symbols[i].text)) {
      if (symbols[i].advice != NULL) {
        return RPG_REJECT(lexer->source, rest.start, "unexpected '%s' (%s)", symbols[i].text,
                          symbols[i].advice);
      }
      end = after.start;
      break;
    }
  }
  take_token(lexer, RPG_TOKEN_SYMBOL, (rpg_span){rest.start, end});
  return true;
}

bool rpg_lexer_advance(rpg_lexer *lexer) {
  rpg_span rest = {lexer->token.span.end, lexer->end};
  if (!skip_spaces_and_comments(lexer, &rest))
    return false;
  if (rest.start == rest.end) {
    take_token(lexer, RPG_TOKEN_END, rest);
    return true;
  }
  const rpg_character first = rpg_first_character(rest);
  const rpg_character second = rpg_first_character((rpg_span){first.end, rest.end});
  if (rpg_is_digit(first.code) || (first.code == '.' && rpg_is_digit(second.code)))
    return read_number(lexer, rest);
  if (rpg_is_letter(first.code)) {
    take_token(lexer, RPG_TOKEN_WORD, (rpg_span){rest.start, rpg_skip_word(rest)});
    return true;
  }
  return rpg_is_quote(first.code) ? read_string(lexer, rest) : read_symbol(lexer, rest);
}

bool rpg_lexer_start(rpg_lexer *lexer, const rpg_source *source, rpg_span span) {
  *lexer = (rpg_lexer){source, span.end, {.span = {span.start, span.start}}};
  return rpg_lexer_advance(lexer);
}
