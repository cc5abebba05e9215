/* The functions that a formula can call. */
#include "base/array.h"
#include "formula/parser.h"
#include "rpg/internal/script.h"

#include <string.h>

typedef struct function function;

typedef struct call {
  rpg_parser *parser;
  const function *callee;
  rpg_span name;
  bool has_begun; /* then a comma comes before the next argument */
} call;

struct function {
  const char *name;
  /* Parses the arguments, up to the closing parenthesis. */
  bool (*parse)(call *site, rpg_expression *result);
  rpg_opcode opcode; /* for the parsers that serve several functions */
  const char *takes;
};

static bool reject_arguments(const call *site) {
  const rpg_parser *parser = site->parser;
  return RPG_REJECT(parser->source, parser->lexer.token.span.start, "'%s' takes %s",
                    site->callee->name, site->callee->takes);
}

static bool has_more(const call *site) { return rpg_parser_at(site->parser, ","); }

static bool parse_argument(call *site, rpg_type type, rpg_expression *argument) {
  rpg_parser *parser = site->parser;
  if (rpg_parser_at(parser, ")"))
    return reject_arguments(site);
  if (site->has_begun && !rpg_parser_expect(parser, ","))
    return false;
  site->has_begun = true;
  return rpg_parse_expression(parser, argument) &&
         rpg_parser_require(parser, argument, type, site->callee->name);
}

static bool parse_number(call *site, rpg_expression *argument) {
  const bool good = parse_argument(site, RPG_TYPE_NUMBER, argument);
  argument->type = RPG_TYPE_NUMBER;
  return good;
}

/* Combines the value so far with the next argument. */
static bool parse_and_combine(call *site, rpg_opcode opcode) {
  rpg_expression argument = {0};
  if (!parse_number(site, &argument))
    return false;
  rpg_emit_binary(&site->parser->emitter, opcode, argument.fragment);
  return true;
}

static bool parse_unary(call *site, rpg_expression *result) {
  if (!parse_number(site, result))
    return false;
  rpg_emit_opcode(&site->parser->emitter, site->callee->opcode);
  return true;
}

static bool parse_extreme(call *site, rpg_expression *result) {
  bool good = parse_number(site, result);
  while (good && has_more(site))
    good = parse_and_combine(site, site->callee->opcode);
  return good;
}

static bool parse_clamp(call *site, rpg_expression *result) {
  return parse_number(site, result) && parse_and_combine(site, RPG_CODE_MAX) &&
         parse_and_combine(site, RPG_CODE_MIN);
}

static bool parse_pick(call *site, rpg_expression *result) {
  rpg_emitter *emitter = &site->parser->emitter;
  if (!parse_argument(site, RPG_TYPE_BOOLEAN, result))
    return false;
  const uint32_t to_second = rpg_emit_opcode(emitter, RPG_CODE_SKIP_IF_FALSE);
  rpg_expression first = {0};
  if (!parse_argument(site, RPG_TYPE_ANY, &first))
    return false;
  const uint32_t to_end = rpg_emit_opcode(emitter, RPG_CODE_SKIP);
  rpg_emit_landing(emitter, to_second);
  rpg_expression second = {0};
  if (!parse_argument(site, first.type, &second))
    return false;
  rpg_emit_landing(emitter, to_end);
  result->type = first.type == RPG_TYPE_ANY ? second.type : first.type;
  return true;
}

/* Subtracts the entity's own coordinate from the value so far. */
static bool offset_by(const call *site, const char *axis) {
  rpg_expression own = {.span = site->name};
  if (!rpg_parser_resolve(site->parser, (rpg_reference){axis, NULL}, &own))
    return false;
  rpg_emit_binary(&site->parser->emitter, RPG_CODE_SUBTRACT, own.fragment);
  return true;
}

/* A point without a z has 0 for it, as an entity does. */
static bool parse_height(call *site, rpg_expression *height) {
  if (has_more(site))
    return parse_number(site, height);
  height->fragment = rpg_emit_constant(&site->parser->emitter, 0);
  return true;
}

static bool parse_distance(call *site, rpg_expression *result) {
  rpg_expression y = {0};
  rpg_expression z = {0};
  if (!parse_number(site, result) || !offset_by(site, "x") || !parse_number(site, &y) ||
      !offset_by(site, "y") || !parse_height(site, &z) || !offset_by(site, "z"))
    return false;
  rpg_emit_keep_previous(&site->parser->emitter, y.fragment);
  rpg_emit_binary(&site->parser->emitter, RPG_CODE_LENGTH, z.fragment);
  return true;
}

/* A question that the scope answers, about something that it knows by name. */
static bool parse_query(call *site, rpg_expression *result) {
  rpg_parser *parser = site->parser;
  if (parser->lexer.token.kind != RPG_TOKEN_STRING)
    return reject_arguments(site);
  rpg_unquote(parser->lexer.token.span, parser->argument);
  const rpg_reference reference = {site->callee->name, parser->argument};
  return rpg_parser_resolve(parser, reference, result) && rpg_parser_advance(parser);
}

static const function functions[] = {
    {"min", parse_extreme, RPG_CODE_MIN, "1 or more arguments"},
    {"max", parse_extreme, RPG_CODE_MAX, "1 or more arguments"},
    {"abs", parse_unary, RPG_CODE_ABS, "1 argument"},
    {"floor", parse_unary, RPG_CODE_FLOOR, "1 argument"},
    {"ceil", parse_unary, RPG_CODE_CEIL, "1 argument"},
    {"round", parse_unary, RPG_CODE_ROUND, "1 argument"},
    {"sqrt", parse_unary, RPG_CODE_SQRT, "1 argument"},
    {"clamp", parse_clamp, .takes = "3 arguments: clamp(value, low, high)"},
    {"pick", parse_pick, .takes = "3 arguments: pick(condition, a, b)"},
    {"distance", parse_distance, .takes = "2 or 3 arguments: distance(x, y [, z])"},
    {"has", parse_query, .takes = "1 argument, in quotes: has(\"buff or tag\")"},
    {"stacks_of", parse_query, .takes = "1 argument, in quotes: stacks_of(\"buff\")"},
    {"flat", parse_query, .takes = "1 argument, in quotes: flat(\"stat\")"},
    {"inc", parse_query, .takes = "1 argument, in quotes: inc(\"stat\")"},
};

static const function *find_function(const char *name) {
  for (size_t i = 0; i < RPG_COUNT(functions); i++)
    if (strcmp(functions[i].name, name) == 0)
      return &functions[i];
  return NULL;
}

/* Only the last part counts, so that `math.floor` leads to `floor`. */
static const char *nearest_function(const char *path) {
  const char *dot = strrchr(path, '.');
  const char *name = dot == NULL ? path : dot + 1;
  if (find_function(name) != NULL)
    return name;
  rpg_speller speller = rpg_speller_start(name);
  for (size_t i = 0; i < RPG_COUNT(functions); i++)
    rpg_speller_offer(&speller, functions[i].name);
  return speller.best;
}

static bool reject_function(const rpg_parser *parser, const char *place) {
  const rpg_span path = {parser->path, parser->path + strlen(parser->path)};
  const char *nearest = nearest_function(parser->path);
  if (nearest == NULL)
    return RPG_REJECT(parser->source, place, "unknown function '%.*s'", RPG_QUOTE(path));
  return RPG_REJECT(parser->source, place, "unknown function '%.*s' (did you mean '%s'?)",
                    RPG_QUOTE(path), nearest);
}

bool rpg_parse_call(rpg_parser *parser, rpg_expression *result) {
  call site = {parser, find_function(parser->path), result->span, false};
  if (site.callee == NULL)
    return reject_function(parser, site.name.start);
  if (!rpg_parser_advance(parser) || !site.callee->parse(&site, result))
    return false;
  return has_more(&site) ? reject_arguments(&site) : rpg_parser_expect(parser, ")");
}
