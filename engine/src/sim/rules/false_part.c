/* Finding the false part of a condition. Bytecode keeps no spans, so the formula's text is split by
 * its tokens, and each piece is compiled and evaluated alone. */
#include "sim/rules/false_part.h"

#include "formula/lexer.h"
#include "sim/effects/effect.h"

#include <string.h>

typedef struct finder {
  rpg_world *world;
  rpg_region *region;
  rpg_entity *subject;
  const rpg_effect *effect;
  rpg_source source;
} finder;

/* The condition has compiled, so the lexer cannot fail on it. */
static rpg_lexer lexer_of(const finder *self, rpg_span span) {
  rpg_lexer lexer;
  (void)rpg_lexer_start(&lexer, &self->source, span);
  return lexer;
}

static bool is_at(const rpg_lexer *lexer, const char *text) {
  rpg_span rest = lexer->token.span;
  return rpg_accept(&rest, text) && rest.start == rest.end;
}

/* Gives the end of the token that it leaves. */
static const char *advance(rpg_lexer *lexer) {
  const char *end = lexer->token.span.end;
  (void)rpg_lexer_advance(lexer);
  return end;
}

static const char *text_of(const finder *self, rpg_span span) {
  return rpg_region_format(self->region, "%.*s", (int)rpg_span_length(span), span.start);
}

/* Null if the text is no formula without an event. */
static const rpg_formula *compile(const finder *self, const char *text) {
  const rpg_setting setting = {.region = self->region,
                               .effect = self->effect == NULL ? NULL : self->effect->type};
  const rpg_formula *formula = NULL;
  (void)rpg_compile(self->world, &setting, text, RPG_TYPE_ANY, NULL, &formula);
  return formula;
}

static rpg_number evaluate(const finder *self, const rpg_formula *formula) {
  return rpg_evaluate(self->world, self->subject, self->effect, formula, 0);
}

/* ---- What a part reads ---- */

/* From a word, takes `world.wave` or `has("burning")` whole. Of any other call, only the name. */
static rpg_span take_reference(rpg_lexer *lexer) {
  rpg_span reference = {lexer->token.span.start, NULL};
  for (reference.end = advance(lexer); is_at(lexer, "."); reference.end = advance(lexer))
    advance(lexer);
  if (is_at(lexer, "("))
    advance(lexer);
  if (lexer->token.kind == RPG_TOKEN_STRING) {
    advance(lexer);
    reference.end = advance(lexer);
  }
  return reference;
}

/* ": hp is 80, max_hp is 100", or nothing for a part that is one name. */
static const char *list_inputs(const finder *self, rpg_span part) {
  const char *list = "";
  for (rpg_lexer lexer = lexer_of(self, part); lexer.token.kind != RPG_TOKEN_END;) {
    if (lexer.token.kind != RPG_TOKEN_WORD || is_at(&lexer, "not") || is_at(&lexer, "and") ||
        is_at(&lexer, "or")) {
      advance(&lexer);
      continue;
    }
    const rpg_span reference = take_reference(&lexer);
    const rpg_formula *input = compile(self, text_of(self, reference));
    if (input == NULL || input->is_constant || rpg_span_length(reference) == rpg_span_length(part))
      continue;
    const rpg_number value = evaluate(self, input);
    const rpg_digits digits = rpg_digits_of(value);
    const char *truth = value != 0 ? "true" : "false";
    const char *entry = rpg_region_format(self->region, " %s is %s", input->text,
                                          input->type == RPG_TYPE_BOOLEAN ? truth : digits.text);
    if (strstr(list, entry) == NULL)
      list = rpg_region_format(self->region, "%s%s%s", list, *list ? "," : ":", entry);
  }
  return list;
}

/* ---- The parts ---- */

/* Up to the next `keyword` outside parentheses, which it passes; or to the end. */
static rpg_span take_operand(rpg_lexer *lexer, const char *keyword) {
  rpg_span operand = lexer->token.span;
  for (int depth = 0; lexer->token.kind != RPG_TOKEN_END && (depth > 0 || !is_at(lexer, keyword));
       operand.end = advance(lexer))
    depth += is_at(lexer, "(") - is_at(lexer, ")");
  if (lexer->token.kind != RPG_TOKEN_END)
    advance(lexer);
  return operand;
}

const char *rpg_describe_false_part(rpg_world *world, rpg_region *region, rpg_entity *subject,
                                    const rpg_effect *effect, const rpg_formula *condition) {
  rpg_scope unused;
  const finder self = {world, region, subject, effect, {"formula", condition->text, &unused}};
  const rpg_span whole = {condition->text, condition->text + strlen(condition->text)};
  rpg_lexer lexer = lexer_of(&self, whole);
  (void)take_operand(&lexer, "or");
  /* `or` binds more loosely than `and`, so a formula that has one is a single part. */
  const char *separator = lexer.token.kind == RPG_TOKEN_END ? "and" : "";
  for (lexer = lexer_of(&self, whole); lexer.token.kind != RPG_TOKEN_END;) {
    const rpg_span part = take_operand(&lexer, separator);
    const rpg_formula *formula = compile(&self, text_of(&self, part));
    if (formula != NULL && evaluate(&self, formula) == 0)
      return rpg_region_format(region, "'%s' is false%s", formula->text, list_inputs(&self, part));
  }
  return NULL;
}
