/* Why a stat is what it is. The evaluator reports each modifier as it meets it. */
#include "core/growth.h"
#include "rpg/internal/options.h"
#include "sim/effects/activity.h"
#include "sim/entities/api_entry.h"
#include "sim/stats/cycles.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/modifier.h"

#include <string.h>

typedef struct explainer {
  rpg_evaluation evaluation;
  rpg_world *world;
  rpg_entity *entity;
  const rpg_value *stat;
  rpg_region *region;
  rpg_growth growth;
  rpg_sort_buffer lines; /* rpg_explained_modifier, by its holder's age */
} explainer;

static const char *missing_tag(const explainer *self, const rpg_tags *only) {
  const rpg_tags *given = self->evaluation.situation.tags;
  const rpg_symbol *missing = NULL;
  for (uint32_t i = 0; i < only->count; i++) {
    const rpg_symbol *tag = rpg_names_find(self->world->names, only->names[i]);
    const bool lacks = given == NULL || !rpg_tags_have(given, tag);
    if (lacks && (missing == NULL || tag->parent == missing))
      missing = tag;
  }
  return missing == NULL ? "" : missing->text;
}

/* "'fire' or 'cold'". */
static const char *alternatives(const explainer *self, rpg_name_list tags) {
  rpg_zone *zone = self->world->zone;
  rpg_text text = {0};
  for (size_t i = 0; i < tags.count; i++) {
    rpg_text_format(zone, &text, "%s'%s'", i > 0 ? " or " : "",
                    rpg_borrow_text(self->world, tags.items[i]));
  }
  const char *kept = rpg_region_text(self->region, text.bytes);
  rpg_text_free(zone, &text);
  return kept;
}

static const char *reason_for(const explainer *self, const rpg_modifier *modifier,
                              rpg_verdict verdict) {
  const rpg_effect *effect = rpg_modifier_effect(modifier);
  const rpg_formula *when = modifier->spec->when;
  const rpg_modifier_filter *filter = modifier->spec->filter;
  switch (verdict) {
  case RPG_VERDICT_LACKS_TAG:
    return rpg_region_format(self->region, "needs the tag '%s'", missing_tag(self, filter->only));
  case RPG_VERDICT_LACKS_ANY_TAG:
    return rpg_region_format(self->region, "needs the tag %s", alternatives(self, filter->any_of));
  case RPG_VERDICT_HAS_TAG:
    return rpg_region_format(self->region, "not with the tag %s",
                             alternatives(self, filter->none_of));
  case RPG_VERDICT_LACKS_TARGET:
    return "needs a target";
  default:
    break;
  }
  if (verdict == RPG_VERDICT_DORMANT && effect->condition_holds) {
    return rpg_region_format(self->region, "outranked by '%s'",
                             rpg_effect_name(rpg_group_leader(effect->owner, effect->type)));
  }
  when = verdict == RPG_VERDICT_DORMANT ? effect->type->when : when;
  return rpg_region_format(self->region, "only when %s", when->text);
}

static const char *shown(const rpg_value *value, rpg_number number, rpg_digits *digits) {
  *digits = rpg_digits_of(number);
  return value->is_boolean ? (number != 0 ? "true" : "false") : digits->text;
}

/* Adds "its value sees armor as 100, not 120" for each stat that the cycles change. */
static void write_stats_seen(const explainer *self, const char *reader, const rpg_formula *formula,
                             rpg_cycles without, rpg_text *text) {
  rpg_world *world = self->world;
  const rpg_situation situation = self->evaluation.situation;
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    rpg_value *stat = rpg_stat_named(world, self->entity, input);
    const rpg_facet offset = stat == NULL ? 0 : rpg_facet_without(self->entity, stat, without);
    if (offset == 0)
      continue;
    const rpg_facet facet = input.source == RPG_INPUT_FLAT  ? RPG_FACET_FLAT
                            : input.source == RPG_INPUT_INC ? RPG_FACET_INC
                                                            : RPG_FACET_VALUE;
    const rpg_number seen = rpg_read_facet_in(world, self->entity, stat, facet + offset, situation);
    const rpg_number full = rpg_read_facet_in(world, self->entity, stat, facet, situation);
    if (seen != full) {
      static const char *const PARTS[] = {"", "the flat part of ", "the inc of "};
      rpg_digits digits[2];
      rpg_text_format(world->zone, text, "%s%s sees %s%s as %s, not %s", text->length ? "; " : "",
                      reader, PARTS[facet], rpg_value_name(stat), shown(stat, seen, &digits[0]),
                      shown(stat, full, &digits[1]));
    }
  }
}

/* Null unless a cycle has changed what the modifier sees. */
static const char *cycle_note(const explainer *self, const rpg_modifier_spec *spec,
                              rpg_verdict verdict) {
  if (self->entity->backward_modifiers == 0 ||
      (verdict != RPG_VERDICT_ACTIVE && verdict != RPG_VERDICT_SUSPENDED))
    return NULL;
  const rpg_cycles without =
      rpg_modifier_cycles(self->world, self->entity, spec, rpg_cycles_of(self->entity, self->stat));
  rpg_text text = {0};
  write_stats_seen(self, "its `when`", spec->when, without, &text);
  write_stats_seen(self, "its value", spec->formula,
                   (rpg_cycles){.of_conversions = without.of_conversions}, &text);
  const char *note = text.length == 0 ? NULL : rpg_region_text(self->region, text.bytes);
  rpg_text_free(self->world->zone, &text);
  return note;
}

static void visitor(rpg_evaluation *evaluation, const rpg_modifier *modifier, rpg_verdict verdict,
                    rpg_number value) {
  explainer *self = (explainer *)evaluation;
  if (!rpg_may_grow(self->world, &self->growth, 0))
    return;
  const rpg_effect *effect = rpg_modifier_effect(modifier);
  rpg_explained_modifier *line = RPG_REGION_NEW(self->region, rpg_explained_modifier, 1);
  *line = (rpg_explained_modifier){
      .operation = modifier->spec->operation,
      .part = modifier->spec->part,
      .item_scope = modifier->spec->item_scope,
      .active = verdict == RPG_VERDICT_ACTIVE,
      .value = value,
      .from = effect != NULL
                  ? rpg_effect_name(effect)
                  : rpg_region_text(self->region,
                                    ((rpg_loose_modifiers *)rpg_modifier_holder(modifier))->label),
      .why = verdict == RPG_VERDICT_ACTIVE ? NULL : reason_for(self, modifier, verdict),
      .cycle = cycle_note(self, modifier->spec, verdict)};
  /* One holder's specs lie in the order in which they were written. */
  RPG_PUSH(self->world->zone, self->lines,
           (rpg_sort_item){line, {rpg_modifier_serial(modifier), (uintptr_t)modifier->spec}});
}

/* ---- The table for people ---- */

#define NOTATION(constant, name, notation, description) [RPG_OP_##constant] = (notation),
static const rpg_notation NOTATIONS[RPG_OPERATIONS] = {RPG_EACH_OPERATION(NOTATION)};

static void write_row(rpg_zone *zone, rpg_text *text, const char *step, const char *amount,
                      const char *note) {
  rpg_text_format(zone, text, "\n  %-12s %8s%s%s", step, amount, note[0] ? "  " : "", note);
}

static void write_modifier(const explainer *self, const rpg_value *stat,
                           const rpg_explained_modifier *line, rpg_text *text) {
  static const char *const PARTS[] = {"", " (flat)", " (inc)"};
  const rpg_operation operation = line->operation;
  const bool is_share = NOTATIONS[operation] == RPG_PERCENTAGE;
  const bool is_signed = NOTATIONS[operation] != RPG_PLAIN;
  rpg_digits digits;
  const char *amount = rpg_region_format(
      self->region, "%s%s%s", is_signed && line->value >= 0 ? "+" : "",
      shown(stat, is_share ? rpg_multiply(line->value, RPG_INT(100)) : line->value, &digits),
      is_share ? "%" : "");
  const char *step = rpg_region_format(self->region, "%s%s", rpg_operation_name(operation),
                                       line->item_scope ? " (item)" : PARTS[line->part]);
  write_row(self->world->zone, text, step, amount, line->from ? line->from : "");
  if (!line->active)
    rpg_text_format(self->world->zone, text, "  [inactive: %s]", line->why);
  if (line->cycle != NULL)
    rpg_text_format(self->world->zone, text, "  [in a cycle: %s]", line->cycle);
}

static void write_formula(const explainer *self, rpg_entity *entity, const char *step,
                          const rpg_formula *formula, rpg_text *text) {
  if (formula != NULL) {
    rpg_context context = rpg_context_of(self->world, entity, NULL);
    context.situation = self->evaluation.situation;
    const rpg_number number = rpg_run_in(&context, formula);
    write_row(self->world->zone, text, step, rpg_digits_of(number).text,
              formula->is_constant ? "" : formula->text);
  }
}

static const char *write_table(explainer *self, rpg_entity *entity, rpg_value *value,
                               const rpg_explanation *explanation, bool base_is_declared) {
  static const char *const ROUNDINGS[] = {NULL, "floor", "ceil", "nearest"};
  rpg_zone *zone = self->world->zone;
  rpg_text text = {0};
  rpg_digits digits;
  rpg_text_format(zone, &text, "%s of %s: %s", rpg_value_name(value), entity->name,
                  shown(value, explanation->value, &digits));
  if (rpg_is_derived(value)) {
    const bool has_formula = base_is_declared && value->base != NULL && !value->base->is_constant;
    write_row(zone, &text, "base", shown(value, explanation->base, &digits),
              has_formula ? value->base->text : "");
  }
  for (rpg_operation step = 0; step < RPG_OPERATIONS; step++) {
    for (size_t i = 0; i < explanation->modifier_count; i++)
      if (explanation->modifiers[i].operation == step &&
          rpg_may_grow(self->world, &self->growth, 0))
        write_modifier(self, value, &explanation->modifiers[i], &text);
  }
  write_formula(self, entity, "min", value->min, &text);
  write_formula(self, entity, "max", value->max, &text);
  write_formula(self, entity, "regen", value->regen, &text);
  if (value->round != RPG_ROUND_NONE)
    write_row(zone, &text, "round", ROUNDINGS[value->round], "");
  return rpg_keep_text(self->world, &self->growth, self->region, &text);
}

rpg_status rpg_explain(rpg_world *world, rpg_entity_id id, rpg_name name,
                       const rpg_query_def *query, rpg_explanation *explanation) {
  rpg_entity *entity = NULL;
  rpg_value *value = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_FIND_NAME(value, world, RPG_DEFINITION_VALUE, name);
  explainer self = {.world = world, .entity = entity, .stat = value};
  RPG_TRY(rpg_evaluation_from_query(world, value, query, &self.evaluation));
  RPG_TRY(rpg_admit(world));
  self.region = rpg_results_reuse(world, &world->results.explanation);
  self.growth = rpg_growth_begin(world);

  const rpg_cell *cell = rpg_cell_of(entity, value);
  const bool base_is_declared =
      self.evaluation.base == RPG_NONE && (cell == NULL || (cell->flags & RPG_CELL_HAS_BASE) == 0);
  if (rpg_is_derived(value)) {
    self.evaluation.visitor = visitor;
    rpg_evaluate_stat(world, entity, value, &self.evaluation);
  } else {
    self.evaluation.base = self.evaluation.value = rpg_read(world, entity, value);
  }

  if (!rpg_may_grow(world, &self.growth, self.lines.count * sizeof(rpg_explained_modifier)))
    self.lines.count = 0;
  rpg_sort(world->zone, &self.lines);
  rpg_explained_modifier *lines =
      RPG_REGION_NEW(self.region, rpg_explained_modifier, self.lines.count);
  for (uint32_t i = 0; i < self.lines.count; i++)
    lines[i] = *(const rpg_explained_modifier *)self.lines.items[i].item;
  rpg_explanation made = {self.evaluation.value, self.evaluation.base,
                          value->is_boolean,     lines,
                          self.lines.count,      NULL};
  made.text = write_table(&self, entity, value, &made, base_is_declared);
  RPG_ARRAY_FREE(world->zone, self.lines);
  RPG_TRY(rpg_end_result(world, &self.growth, self.region));
  rpg_charge(world, strlen(made.text));
  RPG_OUT(explanation, made);
  return RPG_OK;
}
