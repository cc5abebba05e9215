/* Compiling and rendering text templates. */
#include "formula/template.h"

#include "base/number.h"
#include "formula/parser.h"

#include <string.h>

typedef enum hole_kind { HOLE_NONE, HOLE_NAME, HOLE_FORMULA } hole_kind;

/* Plain text, and the hole after it. */
typedef struct rpg_template_piece {
  rpg_span plain;
  hole_kind hole;
  rpg_number_style style;
  const rpg_formula *formula;
} rpg_template_piece;

typedef struct compiler {
  rpg_region *region;
  rpg_source source;
  rpg_template *result;
  rpg_span rest;
} compiler;

static rpg_span trim(rpg_span text) {
  rpg_span trimmed = {text.end, text.end};
  while (text.start < text.end) {
    const rpg_character next = rpg_first_character(text);
    if (!rpg_is_space(next.code))
      trimmed = (rpg_span){trimmed.start < text.start ? trimmed.start : text.start, next.end};
    text.start = next.end;
  }
  return trimmed;
}

/* The first `wanted` outside a string, in either width; else the end. */
static const char *find_unquoted(rpg_span text, char wanted) {
  for (;;) {
    const rpg_character next = rpg_first_character(text);
    if (text.start == text.end || next.code == (uint32_t)wanted)
      return text.start;
    const char *after = rpg_is_quote(next.code)    ? rpg_skip_string(text)
                        : rpg_is_letter(next.code) ? rpg_skip_word(text)
                                                   : NULL;
    text.start = after != NULL ? after : next.end;
  }
}

static bool parse_style(rpg_span text, rpg_number_style *style) {
  style->plus = rpg_accept(&text, "+");
  const bool has_decimals = rpg_accept(&text, ".");
  if (has_decimals) {
    const rpg_character digit = rpg_first_character(text);
    if (!rpg_is_digit(digit.code))
      return false;
    style->decimals = (int)(digit.code - '0');
    text.start = digit.end;
  }
  if (rpg_accept(&text, "f"))
    style->decimals = has_decimals ? style->decimals : RPG_DECIMALS;
  else if (!has_decimals && rpg_accept(&text, "d"))
    style->decimals = 0;
  else
    style->percent = rpg_accept(&text, "%");
  return text.start == text.end && style->decimals <= RPG_DECIMALS;
}

static bool compile_hole(compiler *state, rpg_span inside, rpg_template_piece *piece) {
  if (rpg_span_is(trim(inside), "name")) {
    piece->hole = HOLE_NAME;
    return true;
  }
  const char *colon = find_unquoted(inside, ':');
  const bool has_style = colon < inside.end;
  rpg_formula *formula =
      rpg_parse_formula(state->region, &state->source, trim((rpg_span){inside.start, colon}),
                        has_style ? RPG_TYPE_NUMBER : RPG_TYPE_ANY);
  if (formula == NULL)
    return false;
  state->result->formulas[state->result->formula_count++] = formula;
  piece->hole = HOLE_FORMULA;
  piece->formula = formula;
  piece->style.decimals = RPG_DECIMALS_AS_NEEDED;
  if (!has_style)
    return true;
  const rpg_span style =
      trim((rpg_span){rpg_first_character((rpg_span){colon, inside.end}).end, inside.end});
  return parse_style(style, &piece->style) ||
         RPG_REJECT(&state->source, style.start,
                    "unknown format '%.*s' (write one like '.1f', '+d' or '.0%%', with at most "
                    "%d decimals)",
                    RPG_QUOTE(style), RPG_DECIMALS);
}

static bool compile_piece(compiler *state, rpg_template_piece *piece) {
  rpg_span *rest = &state->rest;
  const char *brace = rest->start + strcspn(rest->start, "{}");
  piece->plain = (rpg_span){rest->start, brace};
  if (brace == rest->end) {
    rest->start = brace;
    return true;
  }
  rest->start = brace + 1;
  if (*rest->start == *brace) {
    rest->start++;
    piece->plain.end++;
    return true;
  }
  if (*brace == '}')
    return RPG_REJECT(&state->source, brace, "this '}' closes nothing (write '}}' for a brace)");
  const rpg_span inside = {rest->start, find_unquoted(*rest, '}')};
  if (inside.end == rest->end)
    return RPG_REJECT(&state->source, brace, "this '{' is not closed (write '{{' for a brace)");
  rest->start = rpg_first_character((rpg_span){inside.end, rest->end}).end;
  return compile_hole(state, inside, piece);
}

static size_t count_of(const char *text, char wanted) {
  size_t count = 0;
  for (; *text != '\0'; text++)
    count += *text == wanted;
  return count;
}

rpg_template *rpg_template_compile(rpg_region *region, const char *text, rpg_scope *scope) {
  compiler state = {.region = region, .source = {"text", text, scope}};
  rpg_span whole = {0};
  if (!rpg_source_open(&state.source, RPG_MAX_TEMPLATE_LENGTH, &whole))
    return NULL;
  rpg_template *result = RPG_REGION_NEW(region, rpg_template, 1);
  /* The pieces point into the template's own copy. */
  result->text = rpg_region_text(region, text);
  state.result = result;
  state.source.text = result->text;
  state.rest = (rpg_span){result->text, result->text + rpg_span_length(whole)};
  /* Every piece but the last takes two braces, and every hole an opening one. */
  const size_t openings = count_of(text, '{');
  const size_t most_pieces = (openings + count_of(text, '}')) / 2 + 1;
  rpg_template_piece *pieces = RPG_REGION_NEW(region, rpg_template_piece, most_pieces);
  result->pieces = pieces;
  result->formulas = RPG_REGION_NEW(region, rpg_formula *, openings);
  while (state.rest.start < state.rest.end)
    if (!compile_piece(&state, &pieces[result->piece_count++]))
      return NULL;
  return result;
}

static const char *fill_hole(const rpg_template_piece *piece, rpg_reader *reader, const char *name,
                             char digits[RPG_STYLED_NUMBER_SIZE]) {
  if (piece->hole != HOLE_FORMULA)
    return piece->hole == HOLE_NAME && name != NULL ? name : "";
  const rpg_number value = rpg_formula_run(piece->formula, reader);
  if (piece->formula->type == RPG_TYPE_BOOLEAN)
    return value != 0 ? "true" : "false";
  rpg_number_write(value, piece->style, digits);
  return digits;
}

void rpg_template_render(const rpg_template *source, rpg_reader *reader, const char *name,
                         rpg_zone *zone, rpg_text *out) {
  /* Even an empty template leaves a terminated text. */
  rpg_text_append(zone, out, "", 0);
  for (uint32_t i = 0; i < source->piece_count; i++) {
    const rpg_template_piece *piece = &source->pieces[i];
    char digits[RPG_STYLED_NUMBER_SIZE];
    const char *filling = fill_hole(piece, reader, name, digits);
    rpg_text_append(zone, out, piece->plain.start, rpg_span_length(piece->plain));
    rpg_text_append(zone, out, filling, strlen(filling));
  }
}
