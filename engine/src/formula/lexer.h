/* The lexer, which splits a formula into Lua's tokens.
 * Outside strings, full-width spaces, digits and punctuation
 * stand for their ASCII forms. Any other character beyond ASCII counts as a letter. */
#ifndef RPG_LEXER_H
#define RPG_LEXER_H

#include "base/text.h"
#include "formula/formula.h"

/* ---- The text that is being compiled, and the messages that point into it ---- */

typedef struct rpg_source {
  const char *noun; /* what a message calls it */
  const char *text;
  rpg_scope *scope; /* takes the message */
} rpg_source;

/* A part of a source's text. */
typedef struct rpg_span {
  const char *start, *end;
} rpg_span;

static inline size_t rpg_span_length(rpg_span span) { return (size_t)(span.end - span.start); }
bool rpg_span_is(rpg_span span, const char *text);

/* For "%.*s": as much of a span as a message should quote. */
#define RPG_QUOTE(span) rpg_quoted_length(span), (span).start
int rpg_quoted_length(rpg_span span);

/* Gives all of the text, unless it is missing, longer than `limit` bytes or not UTF-8. */
bool rpg_source_open(const rpg_source *source, size_t limit, rpg_span *whole);
/* Leaves the cause in the scope, with the column of `place` and the text around it. The arguments
 * may quote the scope's present message. */
RPG_PRINTF(3, 4)
void rpg_source_report(const rpg_source *source, const char *place, const char *format, ...);

/* Reports, and is false. */
#define RPG_REJECT(...) (rpg_source_report(__VA_ARGS__), false)

/* ---- Tokens ---- */

typedef enum rpg_token_kind {
  RPG_TOKEN_END,
  RPG_TOKEN_NUMBER,
  RPG_TOKEN_WORD, /* a name or a keyword */
  RPG_TOKEN_STRING,
  RPG_TOKEN_SYMBOL
} rpg_token_kind;

typedef struct rpg_token {
  rpg_token_kind kind;
  uint32_t initial; /* the code of its first character, which tells most tokens apart */
  rpg_span span;    /* with a string's quotes */
  rpg_number number;
} rpg_token;

typedef struct rpg_lexer {
  const rpg_source *source;
  const char *end;
  rpg_token token;
} rpg_lexer;

typedef struct rpg_character {
  uint32_t code;   /* as rpg_utf8_next_narrow() gives it; 0 at the end of the text */
  const char *end; /* where the next one starts */
} rpg_character;

static inline rpg_character rpg_first_character(rpg_span text) {
  if (text.start < text.end && (unsigned char)*text.start < 0x80)
    return (rpg_character){(uint32_t)*text.start, text.start + 1};
  const uint32_t code = text.start < text.end ? rpg_utf8_next_narrow(&text.start, text.end) : 0;
  return (rpg_character){code, text.start};
}

static inline bool rpg_is_space(uint32_t code) {
  return code == ' ' || (code >= '\t' && code <= '\r');
}
static inline bool rpg_is_digit(uint32_t code) { return code >= '0' && code <= '9'; }
static inline bool rpg_is_quote(uint32_t code) { return code == '"' || code == '\''; }

static inline bool rpg_is_letter(uint32_t code) {
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') || code == '_' ||
         code >= 0x80;
}

/* Steps over `wanted`, which is ASCII, if the text starts with it in either width. */
bool rpg_accept(rpg_span *text, const char *wanted);

/* Both move to a token: the first, the next. False, with a message, for what is no token. */
bool rpg_lexer_start(rpg_lexer *lexer, const rpg_source *source, rpg_span span);
bool rpg_lexer_advance(rpg_lexer *lexer);

/* Just past the letters and digits that `text` starts with. */
const char *rpg_skip_word(rpg_span text);
/* A string token without its quotes. */
rpg_span rpg_inside_quotes(rpg_span string);
/* Just past the string whose quote `text` starts with; null if it is not closed. */
const char *rpg_skip_string(rpg_span text);
/* Writes a string token's contents, terminated, in fewer bytes than the token has. */
void rpg_unquote(rpg_span string, char *contents);

#endif
