/* Parsing operators, names and whole formulas, by precedence climbing. */
#include "formula/parser.h"

#include "base/array.h"

#include <string.h>

/* The parser recurses, to no more than RPG_MAX_FORMULA_DEPTH levels. */

/* ---- Tokens ---- */

bool rpg_parser_advance(rpg_parser *parser) {
  parser->consumed = parser->lexer.token.span.end;
  return rpg_lexer_advance(&parser->lexer);
}

static bool reject_token(const rpg_parser *parser, const char *quote, const char *expected) {
  const rpg_token *token = &parser->lexer.token;
  if (token->kind == RPG_TOKEN_END) {
    return RPG_REJECT(parser->source, token->span.start, "expected %s%s%s but the formula ends",
                      quote, expected, quote);
  }
  return RPG_REJECT(parser->source, token->span.start, "expected %s%s%s but found '%.*s'", quote,
                    expected, quote, RPG_QUOTE(token->span));
}

bool rpg_parser_expect(rpg_parser *parser, const char *token) {
  return rpg_parser_at(parser, token) ? rpg_parser_advance(parser)
                                      : reject_token(parser, "'", token);
}

/* ---- Types ---- */

static const char *type_name(rpg_type type) {
  return type == RPG_TYPE_BOOLEAN ? "boolean" : "number";
}

static bool fits(rpg_type actual, rpg_type needed) {
  return actual == needed || actual == RPG_TYPE_ANY || needed == RPG_TYPE_ANY;
}

static const char *conversion_advice(rpg_type needed) {
  return needed == RPG_TYPE_BOOLEAN ? "compare it, or choose a number with pick(condition, a, b)"
                                    : "pick(condition, 1, 0) makes a number of it";
}

bool rpg_parser_require(const rpg_parser *parser, const rpg_expression *expression, rpg_type type,
                        const char *user) {
  return fits(expression->type, type) ||
         RPG_REJECT(parser->source, expression->span.start,
                    "'%s' needs a %s, but '%.*s' is a %s (%s)", user, type_name(type),
                    RPG_QUOTE(expression->span), type_name(expression->type),
                    conversion_advice(type));
}

/* ---- Operators ---- */

typedef enum operator_kind { LOGICAL, EQUALITY, ORDER, ARITHMETIC } operator_kind;

typedef struct binary_operator {
  const char *text;
  operator_kind kind;
  rpg_opcode opcode;
  /* How tightly it holds what stands on each side. `^` is the one that groups from the right. */
  int left_power, right_power;
} binary_operator;

enum { UNARY_POWER = 6 };

static const binary_operator binary_operators[] = {
    {"or", LOGICAL, RPG_CODE_SKIP_IF_TRUE, 1, 1},
    {"and", LOGICAL, RPG_CODE_SKIP_IF_FALSE, 2, 2},
    {"==", EQUALITY, RPG_CODE_EQUAL, 3, 3},
    {"~=", EQUALITY, RPG_CODE_UNEQUAL, 3, 3},
    {"<", ORDER, RPG_CODE_LESS, 3, 3},
    {"<=", ORDER, RPG_CODE_LESS_OR_EQUAL, 3, 3},
    {">", ORDER, RPG_CODE_GREATER, 3, 3},
    {">=", ORDER, RPG_CODE_GREATER_OR_EQUAL, 3, 3},
    {"+", ARITHMETIC, RPG_CODE_ADD, 4, 4},
    {"-", ARITHMETIC, RPG_CODE_SUBTRACT, 4, 4},
    {"*", ARITHMETIC, RPG_CODE_MULTIPLY, 5, 5},
    {"/", ARITHMETIC, RPG_CODE_DIVIDE, 5, 5},
    {"//", ARITHMETIC, RPG_CODE_FLOOR_DIVIDE, 5, 5},
    {"%", ARITHMETIC, RPG_CODE_MODULO, 5, 5},
    {"^", ARITHMETIC, RPG_CODE_POWER, 8, 7},
};

static const binary_operator *operator_at(const rpg_parser *parser) {
  for (size_t i = 0; parser->lexer.token.kind != RPG_TOKEN_END && i < RPG_COUNT(binary_operators);
       i++)
    if (rpg_parser_at(parser, binary_operators[i].text))
      return &binary_operators[i];
  return NULL;
}

static bool parse_above(rpg_parser *parser, int power, rpg_expression *result);

static bool parse_right_operand(rpg_parser *parser, const binary_operator *binary, rpg_type type,
                                rpg_expression *right) {
  return rpg_parser_advance(parser) && parse_above(parser, binary->right_power, right) &&
         rpg_parser_require(parser, right, type, binary->text);
}

static bool parse_logical(rpg_parser *parser, const binary_operator *binary,
                          const rpg_expression *left) {
  const uint32_t skip = rpg_emit_opcode(&parser->emitter, binary->opcode);
  rpg_expression right = {0};
  if (!rpg_parser_require(parser, left, RPG_TYPE_BOOLEAN, binary->text) ||
      !parse_right_operand(parser, binary, RPG_TYPE_BOOLEAN, &right))
    return false;
  rpg_emit_landing(&parser->emitter, skip);
  return true;
}

static bool parse_eager(rpg_parser *parser, const binary_operator *binary,
                        const rpg_expression *left) {
  const rpg_type type = binary->kind == EQUALITY ? left->type : RPG_TYPE_NUMBER;
  rpg_expression right = {0};
  if (!rpg_parser_require(parser, left, type, binary->text) ||
      !parse_right_operand(parser, binary, type, &right))
    return false;
  rpg_opcode opcode = binary->opcode;
  if (left->type == RPG_TYPE_BOOLEAN || right.type == RPG_TYPE_BOOLEAN)
    opcode = opcode == RPG_CODE_EQUAL ? RPG_CODE_SAME_TRUTH : RPG_CODE_OTHER_TRUTH;
  if (rpg_is_comparison(opcode))
    rpg_emit_comparison(&parser->emitter, opcode, left->fragment, right.fragment);
  else
    rpg_emit_binary(&parser->emitter, opcode, right.fragment);
  return true;
}

static bool parse_unary(rpg_parser *parser, const char *text, rpg_opcode opcode, rpg_type type,
                        rpg_expression *result) {
  if (!rpg_parser_advance(parser) || !parse_above(parser, UNARY_POWER, result) ||
      !rpg_parser_require(parser, result, type, text))
    return false;
  rpg_emit_opcode(&parser->emitter, opcode);
  result->type = type;
  return true;
}

/* ---- Operands ---- */

bool rpg_parser_resolve(rpg_parser *parser, rpg_reference reference, rpg_expression *result) {
  rpg_scope *scope = parser->source->scope;
  rpg_input input = {0};
  result->type = RPG_TYPE_NUMBER;
  if (!scope->resolve(scope, reference, &input, &result->type))
    return RPG_REJECT(parser->source, result->span.start, "%s", scope->message);
  parser->reads_untyped = parser->reads_untyped || result->type == RPG_TYPE_ANY;
  result->fragment = rpg_emit_input(&parser->emitter, input);
  return true;
}

/* Adds the present token to the path, which has `*length` bytes. */
static bool take_into_path(rpg_parser *parser, size_t *length) {
  const rpg_span span = parser->lexer.token.span;
  memcpy(parser->path + *length, span.start, rpg_span_length(span));
  *length += rpg_span_length(span);
  parser->path[*length] = '\0';
  return rpg_parser_advance(parser);
}

static bool parse_name(rpg_parser *parser, rpg_expression *result) {
  result->span = parser->lexer.token.span;
  size_t length = 0;
  bool good = take_into_path(parser, &length);
  while (good && rpg_parser_at(parser, ".")) {
    parser->path[length++] = '.';
    good = rpg_parser_advance(parser) &&
           (parser->lexer.token.kind == RPG_TOKEN_WORD ? take_into_path(parser, &length)
                                                       : reject_token(parser, "", "a name"));
  }
  if (!good)
    return false;
  return rpg_parser_at(parser, "(")
             ? rpg_parse_call(parser, result)
             : rpg_parser_resolve(parser, (rpg_reference){parser->path, NULL}, result);
}

static bool parse_literal(rpg_parser *parser, rpg_number value, rpg_type type,
                          rpg_expression *result) {
  result->fragment = rpg_emit_constant(&parser->emitter, value);
  result->type = type;
  return rpg_parser_advance(parser);
}

static bool parse_operand(rpg_parser *parser, rpg_expression *result) {
  const rpg_token *token = &parser->lexer.token;
  if (token->kind == RPG_TOKEN_NUMBER)
    return parse_literal(parser, token->number, RPG_TYPE_NUMBER, result);
  if (rpg_parser_at(parser, "true"))
    return parse_literal(parser, RPG_ONE, RPG_TYPE_BOOLEAN, result);
  if (rpg_parser_at(parser, "false"))
    return parse_literal(parser, 0, RPG_TYPE_BOOLEAN, result);
  if (rpg_parser_at(parser, "not"))
    return parse_unary(parser, "not", RPG_CODE_NOT, RPG_TYPE_BOOLEAN, result);
  if (rpg_parser_at(parser, "-"))
    return parse_unary(parser, "-", RPG_CODE_NEGATE, RPG_TYPE_NUMBER, result);
  if (rpg_parser_at(parser, "(")) {
    return rpg_parser_advance(parser) && rpg_parse_expression(parser, result) &&
           rpg_parser_expect(parser, ")");
  }
  if (token->kind == RPG_TOKEN_WORD && operator_at(parser) == NULL)
    return parse_name(parser, result);
  return reject_token(parser, "",
                      token->kind == RPG_TOKEN_STRING ? "a number or a boolean" : "a value");
}

/* An operand, and every operator after it that holds more tightly than `power`. */
static bool parse_above(rpg_parser *parser, int power, rpg_expression *result) {
  const char *start = parser->lexer.token.span.start;
  if (parser->depth > RPG_MAX_FORMULA_DEPTH) {
    return RPG_REJECT(parser->source, start, "nested too deeply: the limit is a depth of %d",
                      RPG_MAX_FORMULA_DEPTH);
  }
  parser->depth++;
  bool good = parse_operand(parser, result);
  while (good) {
    result->span = (rpg_span){start, parser->consumed};
    rpg_emit_fold(&parser->emitter, result->fragment);
    const binary_operator *binary = operator_at(parser);
    if (binary == NULL || binary->left_power <= power)
      break;
    good = binary->kind == LOGICAL ? parse_logical(parser, binary, result)
                                   : parse_eager(parser, binary, result);
    result->type = binary->kind == ARITHMETIC ? RPG_TYPE_NUMBER : RPG_TYPE_BOOLEAN;
  }
  parser->depth--;
  return good;
}

bool rpg_parse_expression(rpg_parser *parser, rpg_expression *result) {
  return parse_above(parser, 0, result);
}

/* ---- Formulas ---- */

/* Makes `*type` the one that the formula has. */
static bool parse_whole(rpg_parser *parser, rpg_span span, rpg_type *type) {
  rpg_expression whole = {0};
  if (!rpg_lexer_start(&parser->lexer, parser->source, span) ||
      !rpg_parse_expression(parser, &whole))
    return false;
  if (parser->lexer.token.kind != RPG_TOKEN_END)
    return reject_token(parser, "", "an operator");
  if (!fits(whole.type, *type)) {
    return RPG_REJECT(parser->source, whole.span.start, "a %s is needed, but '%.*s' is a %s (%s)",
                      type_name(*type), RPG_QUOTE(whole.span), type_name(whole.type),
                      *type == RPG_TYPE_BOOLEAN ? "compare it, as in 'x > 0'"
                                                : conversion_advice(*type));
  }
  if (*type == RPG_TYPE_ANY)
    *type = whole.type == RPG_TYPE_ANY ? RPG_TYPE_NUMBER : whole.type;
  if (*type == RPG_TYPE_BOOLEAN && parser->reads_untyped)
    rpg_emit_opcode(&parser->emitter, RPG_CODE_TRUTH);
  return true;
}

rpg_formula *rpg_parse_formula(rpg_region *region, const rpg_source *source, rpg_span span,
                               rpg_type type) {
  const size_t length = rpg_span_length(span);
  if (length > RPG_MAX_FORMULA_LENGTH) {
    rpg_source_report(source, span.start, "the formula is too long: the limit is %d bytes",
                      RPG_MAX_FORMULA_LENGTH);
    return NULL;
  }
  /* No construct has more instructions or inputs than characters; the end may add one. */
  const size_t room = length + 1;
  const size_t scratch_size = room * (sizeof(rpg_instruction) + sizeof(rpg_input) + 2);
  rpg_parser parser = {.source = source, .emitter.code = rpg_alloc(region->zone, scratch_size)};
  parser.emitter.inputs = (rpg_input *)(parser.emitter.code + room);
  parser.path = (char *)(parser.emitter.inputs + room);
  parser.argument = parser.path + room;
  rpg_formula *formula = NULL;
  if (parse_whole(&parser, span, &type)) {
    formula = rpg_emit_formula(&parser.emitter, region, span.start, length);
    formula->type = type;
  }
  rpg_free(region->zone, parser.emitter.code, scratch_size);
  return formula;
}

rpg_formula *rpg_formula_compile(rpg_region *region, const char *text, rpg_type type,
                                 rpg_scope *scope) {
  const rpg_source source = {"formula", text, scope};
  rpg_span whole = {0};
  return rpg_source_open(&source, RPG_MAX_FORMULA_LENGTH, &whole)
             ? rpg_parse_formula(region, &source, whole, type)
             : NULL;
}
