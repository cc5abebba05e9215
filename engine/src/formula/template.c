/* Compiling text templates, and filling them or their translations in. */
#include "formula/template.h"

#include "base/number.h"
#include "formula/parser.h"

#include <assert.h>
#include <string.h>

typedef enum hole_kind { HOLE_NONE, HOLE_NAME, HOLE_FORMULA } hole_kind;

/* Plain text, and the hole after it. */
typedef struct rpg_template_piece {
  rpg_span plain;
  hole_kind hole;
  rpg_number_style style;
  const rpg_formula *formula;
} rpg_template_piece;

/* A piece as it is written. */
typedef struct raw_piece {
  rpg_span plain;
  hole_kind hole;
  rpg_span inside; /* the hole's formula, or "name" */
  rpg_span style;  /* its `start` is null if there is no colon */
} raw_piece;

typedef struct compiler {
  rpg_region *region;
  rpg_source source;
  rpg_template *result;
  rpg_span rest;
} compiler;

/* ---- Cutting a text into pieces ---- */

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

/* Leaves `style` as it is if the hole has none. */
static bool read_style(const rpg_source *source, const raw_piece *piece, rpg_number_style *style) {
  if (piece->style.start == NULL)
    return true;
  *style = (rpg_number_style){.decimals = RPG_DECIMALS_AS_NEEDED};
  return parse_style(piece->style, style) ||
         RPG_REJECT(source, piece->style.start,
                    "unknown format '%.*s' (write one like '.1f', '+d' or '.0%%', with at most "
                    "%d decimals)",
                    RPG_QUOTE(piece->style), RPG_DECIMALS);
}

static void cut_hole(rpg_span inside, raw_piece *piece) {
  const char *colon = find_unquoted(inside, ':');
  piece->inside = trim((rpg_span){inside.start, colon});
  piece->hole =
      colon == inside.end && rpg_span_is(piece->inside, "name") ? HOLE_NAME : HOLE_FORMULA;
  if (colon < inside.end) {
    piece->style =
        trim((rpg_span){rpg_first_character((rpg_span){colon, inside.end}).end, inside.end});
  }
}

/* Takes the next piece off `rest`, which runs to the end of the source's text. */
static bool cut_piece(const rpg_source *source, rpg_span *rest, raw_piece *piece) {
  const char *brace = rest->start + strcspn(rest->start, "{}");
  *piece = (raw_piece){.plain = {rest->start, brace}};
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
    return RPG_REJECT(source, brace, "this '}' closes nothing (write '}}' for a brace)");
  const rpg_span inside = {rest->start, find_unquoted(*rest, '}')};
  if (inside.end == rest->end)
    return RPG_REJECT(source, brace, "this '{' is not closed (write '{{' for a brace)");
  rest->start = rpg_first_character((rpg_span){inside.end, rest->end}).end;
  cut_hole(inside, piece);
  return true;
}

static rpg_span span_of(const char *text) { return (rpg_span){text, text + strlen(text)}; }

/* ---- Compiling ---- */

static bool compile_piece(compiler *state, rpg_template_piece *piece) {
  raw_piece raw;
  if (!cut_piece(&state->source, &state->rest, &raw))
    return false;
  piece->plain = raw.plain;
  piece->hole = raw.hole;
  if (raw.hole != HOLE_FORMULA)
    return true;
  rpg_formula *formula = rpg_parse_formula(state->region, &state->source, raw.inside,
                                           raw.style.start ? RPG_TYPE_NUMBER : RPG_TYPE_ANY);
  if (formula == NULL)
    return false;
  state->result->formulas[state->result->formula_count++] = formula;
  piece->formula = formula;
  piece->style.decimals = RPG_DECIMALS_AS_NEEDED;
  return read_style(&state->source, &raw, &piece->style);
}

static size_t count_of(const char *text, char wanted) {
  size_t count = 0;
  for (; *text != '\0'; text++)
    count += *text == wanted;
  return count;
}

size_t rpg_template_cost_to_compile(const char *text) {
  enum { BYTES_FOR_A_HOLE = 320 };
  return rpg_lesser_size(count_of(text, '{'), RPG_MAX_TEMPLATE_LENGTH) * BYTES_FOR_A_HOLE;
}

size_t rpg_template_cost_to_fill(const char *text, const char *name) {
  enum { COPIES = 3 }; /* while a text doubles */
  return COPIES * count_of(text, '{') * (strlen(name) + RPG_NUMBER_TEXT_SIZE);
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

/* ---- Checking translations ---- */

static uint32_t take_non_space(rpg_span *text) {
  for (;;) {
    const rpg_character next = rpg_first_character(*text);
    text->start = next.end;
    if (!rpg_is_space(next.code))
      return next.code;
  }
}

/* Spaces and the width of punctuation do not count. */
static bool is_same_formula(rpg_span left, rpg_span right) {
  for (;;) {
    const uint32_t code = take_non_space(&left);
    if (code != take_non_space(&right))
      return false;
    if (code == 0)
      return true;
  }
}

static bool has_hole(const char *text, const raw_piece *wanted) {
  rpg_scope ignored;
  const rpg_source source = {"text", text, &ignored};
  raw_piece piece;
  for (rpg_span rest = span_of(text); rest.start < rest.end && cut_piece(&source, &rest, &piece);)
    if (piece.hole == wanted->hole && is_same_formula(piece.inside, wanted->inside))
      return true;
  return false;
}

/* False for a key that can only be a label, in which braces mean nothing. */
static bool has_sound_braces(const char *text) {
  rpg_scope ignored;
  const rpg_source source = {"text", text, &ignored};
  rpg_span rest;
  raw_piece piece;
  bool is_sound = rpg_source_open(&source, RPG_MAX_TEMPLATE_LENGTH, &rest);
  while (is_sound && rest.start < rest.end)
    is_sound = cut_piece(&source, &rest, &piece);
  return is_sound;
}

bool rpg_template_accepts(const char *key, const char *translation, rpg_scope *scope) {
  const rpg_source source = {"translation", translation, scope};
  rpg_span rest;
  if (!rpg_source_open(&source, RPG_MAX_TEMPLATE_LENGTH, &rest))
    return false;
  if (!has_sound_braces(key))
    return true;
  while (rest.start < rest.end) {
    raw_piece piece;
    rpg_number_style style;
    if (!cut_piece(&source, &rest, &piece) || !read_style(&source, &piece, &style))
      return false;
    if (piece.hole == HOLE_FORMULA && !has_hole(key, &piece))
      return RPG_REJECT(&source, piece.inside.start, "the key has no {%.*s}",
                        RPG_QUOTE(piece.inside));
  }
  return true;
}

bool rpg_template_is_covered(const char *key, const char *translation, rpg_scope *scope) {
  const rpg_source source = {"key", key, scope};
  raw_piece piece;
  if (!has_sound_braces(key))
    return true;
  for (rpg_span rest = span_of(key); rest.start < rest.end && cut_piece(&source, &rest, &piece);) {
    if (piece.hole != HOLE_NONE && !has_hole(translation, &piece)) {
      (void)snprintf(scope->message, sizeof scope->message, "the translation leaves out {%.*s}",
                     RPG_QUOTE(piece.inside));
      return false;
    }
  }
  return true;
}

/* ---- Filling in ---- */

/* `value` counts only if its hole is a formula. */
static void append_piece(const rpg_template_piece *piece, rpg_number value, const char *name,
                         rpg_zone *zone, rpg_text *out) {
  char digits[RPG_STYLED_NUMBER_SIZE];
  const char *filling = digits;
  if (piece->hole != HOLE_FORMULA)
    filling = piece->hole == HOLE_NAME && name != NULL ? name : "";
  else if (piece->formula->type == RPG_TYPE_BOOLEAN)
    filling = value != 0 ? "true" : "false";
  else
    rpg_number_write(value, piece->style, digits);
  rpg_text_append(zone, out, piece->plain.start, rpg_span_length(piece->plain));
  rpg_text_append(zone, out, filling, strlen(filling));
}

void rpg_template_render(const rpg_template *source, rpg_reader *reader, const char *name,
                         rpg_zone *zone, rpg_text *out) {
  /* Even an empty template leaves a terminated text. */
  rpg_text_append(zone, out, "", 0);
  for (uint32_t i = 0; i < source->piece_count; i++) {
    const rpg_template_piece *piece = &source->pieces[i];
    append_piece(piece, piece->hole == HOLE_FORMULA ? rpg_formula_run(piece->formula, reader) : 0,
                 name, zone, out);
  }
}

/* Gives `piece` the formula and style of the source's first such hole, and returns its number. */
static rpg_number match_hole(const rpg_template *source, const rpg_number *numbers,
                             rpg_span formula, rpg_template_piece *piece) {
  const rpg_template_piece *original = source->pieces;
  for (;; numbers += original->hole == HOLE_FORMULA, original++) {
    assert(original < source->pieces + source->piece_count);
    if (original->hole == HOLE_FORMULA &&
        is_same_formula(span_of(original->formula->text), formula))
      break;
  }
  piece->formula = original->formula;
  piece->style = original->style;
  return *numbers;
}

static void fill_translation(const rpg_template *source, const char *translation,
                             rpg_filling filling, rpg_zone *zone, rpg_text *out) {
  rpg_scope ignored;
  const rpg_source text = {"translation", translation, &ignored};
  raw_piece raw;
  rpg_span rest = span_of(translation);
  while (rest.start < rest.end && cut_piece(&text, &rest, &raw)) {
    rpg_template_piece piece = {.plain = raw.plain, .hole = raw.hole};
    const rpg_number value =
        raw.hole == HOLE_FORMULA ? match_hole(source, filling.numbers, raw.inside, &piece) : 0;
    (void)read_style(&text, &raw, &piece.style);
    append_piece(&piece, value, filling.name, zone, out);
  }
  assert(rest.start == rest.end);
}

void rpg_template_fill(const rpg_template *source, const char *translation, rpg_filling filling,
                       rpg_zone *zone, rpg_text *out) {
  rpg_text_append(zone, out, "", 0);
  if (translation != NULL) {
    fill_translation(source, translation, filling, zone, out);
    return;
  }
  for (uint32_t i = 0; i < source->piece_count; i++) {
    const rpg_template_piece *piece = &source->pieces[i];
    append_piece(piece, piece->hole == HOLE_FORMULA ? *filling.numbers++ : 0, filling.name, zone,
                 out);
  }
}

/* ---- Reading numbers back ---- */

static bool skip_text(const char **cursor, rpg_span text) {
  const bool is_there = strncmp(*cursor, text.start, rpg_span_length(text)) == 0;
  *cursor += is_there ? rpg_span_length(text) : 0;
  return is_there;
}

static bool read_hole(const rpg_template_piece *piece, const char **cursor, rpg_number *number) {
  static const char DIGITS[] = "0123456789";
  if (piece->formula->type == RPG_TYPE_BOOLEAN) {
    *number = skip_text(cursor, span_of("true")) ? RPG_ONE : 0;
    return *number != 0 || skip_text(cursor, span_of("false"));
  }
  const char *start = *cursor;
  const char *end = start + (*start == '+' || *start == '-');
  end += strspn(end, DIGITS);
  const size_t decimals = *end == '.' ? strspn(end + 1, DIGITS) : 0;
  if (decimals > 0 && piece->style.decimals != 0)
    end += 1 + decimals;
  *cursor = end + (piece->style.percent && *end == '%');
  if (!rpg_number_parse(start, (size_t)(end - start), number))
    return false;
  *number /= piece->style.percent ? 100 : 1;
  return true;
}

void rpg_template_read_back(const rpg_template *source, const char *text, const char *name,
                            rpg_number *numbers) {
  bool fits = true;
  for (uint32_t i = 0; fits && i < source->piece_count; i++) {
    const rpg_template_piece *piece = &source->pieces[i];
    fits = skip_text(&text, piece->plain);
    if (fits && piece->hole == HOLE_NAME && name != NULL)
      fits = skip_text(&text, span_of(name));
    else if (fits && piece->hole == HOLE_FORMULA)
      fits = read_hole(piece, &text, numbers++);
  }
}
