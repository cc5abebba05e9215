/* The parser, which checks types and emits code in one pass.
 * parser.c has the operators and names, calls.c the functions. A function that returns false has
 * left a message. */
#ifndef RPG_PARSER_H
#define RPG_PARSER_H

#include "formula/emitter.h"
#include "formula/lexer.h"

typedef struct rpg_parser {
  const rpg_source *source;
  rpg_lexer lexer;
  rpg_emitter emitter;
  const char *consumed;  /* the end of the token before the lexer's */
  char *path, *argument; /* of the latest reference; each has room for the whole formula */
  int depth;
  bool reads_untyped; /* then a true result may be any number but 0 */
} rpg_parser;

typedef struct rpg_expression {
  rpg_span span;
  uint32_t fragment;
  rpg_type type;
} rpg_expression;

/* Compiles one part of a source. A formula that fails adds nothing to the region. */
rpg_formula *rpg_parse_formula(rpg_region *region, const rpg_source *source, rpg_span span,
                               rpg_type type);

static inline bool rpg_parser_at(const rpg_parser *parser, const char *token) {
  rpg_span rest = parser->lexer.token.span;
  return parser->lexer.token.initial == (uint32_t)*token && rpg_accept(&rest, token) &&
         rest.start == rest.end;
}

bool rpg_parser_advance(rpg_parser *parser);
/* Steps over that token, which must be there. */
bool rpg_parser_expect(rpg_parser *parser, const char *token);
/* Checks the type that `user`, an operator or a function, needs. */
bool rpg_parser_require(const rpg_parser *parser, const rpg_expression *expression, rpg_type type,
                        const char *user);
/* Emits the input that the scope gives for the name, or for the call, at `result->span`. */
bool rpg_parser_resolve(rpg_parser *parser, rpg_reference reference, rpg_expression *result);

bool rpg_parse_expression(rpg_parser *parser, rpg_expression *result);
/* From the '(' after the name in `parser->path`, which stands at `result->span`. */
bool rpg_parse_call(rpg_parser *parser, rpg_expression *result);

#endif
