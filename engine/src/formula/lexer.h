/* Splits a formula into Lua's tokens. Any character beyond ASCII counts as a letter. */
#ifndef RPG_LEXER_H
#define RPG_LEXER_H

#include "formula/source.h"

typedef enum rpg_token_kind {
  RPG_TOKEN_END,
  RPG_TOKEN_NUMBER,
  RPG_TOKEN_WORD, /* a name or a keyword */
  RPG_TOKEN_STRING,
  RPG_TOKEN_SYMBOL
} rpg_token_kind;

typedef struct rpg_token {
  rpg_token_kind kind;
  rpg_span span; /* with a string's quotes */
  rpg_number number;
} rpg_token;

typedef struct rpg_lexer {
  const rpg_source *source;
  const char *end;
  rpg_token token;
} rpg_lexer;

static inline bool rpg_is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
static inline bool rpg_is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static inline bool rpg_is_quote(char byte) { return byte == '"' || byte == '\''; }

static inline bool rpg_is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
         (unsigned char)byte >= 0x80;
}

/* Both move to a token: the first, the next. False, with a message, for what is no token. */
bool rpg_lexer_start(rpg_lexer *lexer, const rpg_source *source, rpg_span span);
bool rpg_lexer_advance(rpg_lexer *lexer);

/* Just past the string whose quote `text` starts with; null if it is not closed. */
const char *rpg_skip_string(rpg_span text);
/* Writes a string token's contents, terminated, in fewer bytes than the token has. */
void rpg_unquote(rpg_span string, char *contents);

#endif
