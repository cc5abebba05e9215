/* As much of Lua's lexer as it takes to find where blocks and statements begin. */
#ifndef RPG_SANDBOX_COMPILER_TOKENS_H
#define RPG_SANDBOX_COMPILER_TOKENS_H

#include "rpg/base.h"

#include <string.h>

typedef enum rpg_token_kind {
  RPG_TOKEN_NONE, /* the text has ended */
  RPG_TOKEN_NAME,
  RPG_TOKEN_VALUE, /* a literal, or `]` */
  RPG_TOKEN_CLOSING_PARENTHESIS,
  RPG_TOKEN_OPENING_BRACE,
  RPG_TOKEN_CLOSING_BRACE,
  RPG_TOKEN_LABEL_MARK,
  RPG_TOKEN_SEMICOLON,
  RPG_TOKEN_FUNCTION,
  RPG_TOKEN_DO,
  RPG_TOKEN_THEN,
  RPG_TOKEN_ELSE,
  RPG_TOKEN_ELSEIF,
  RPG_TOKEN_END,
  RPG_TOKEN_UNTIL,
  RPG_TOKEN_IN,
  RPG_TOKEN_CONCATENATION,
  RPG_TOKEN_OTHER,
  /* These begin a statement, wherever they stand. */
  RPG_TOKEN_IF,
  RPG_TOKEN_WHILE,
  RPG_TOKEN_REPEAT,
  RPG_TOKEN_STATEMENT /* for, local, return, break, goto */
} rpg_token_kind;

typedef struct rpg_token {
  rpg_token_kind kind;
  size_t start, end;
} rpg_token;

/* The first token at or after `from`. Any bytes will do: what is no Lua is for Lua to refuse. */
rpg_token rpg_next_token(rpg_bytes text, size_t from);

static inline bool rpg_is_spelt(rpg_bytes text, rpg_token token, const char *spelling) {
  return token.end - token.start == strlen(spelling) &&
         memcmp(text.data + token.start, spelling, strlen(spelling)) == 0;
}

#endif
