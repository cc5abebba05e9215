/* Labels, and the lines that describe definitions, effects, items and displays.
 *
 * A line's numbers always come from its source text, and a translation only arranges them. So the
 * world is read, and the budget charged, alike in every locale. */
#include "core/growth.h"
#include "core/translations.h"
#include "sim/abilities/ability.h"
#include "sim/effects/effect.h"
#include "sim/effects/source.h"
#include "sim/items/item.h"
#include "sim/rules/display.h"
#include "sim/text/wording.h"

#include <string.h>

rpg_describe_def rpg_default_describe_def(void) {
  return (rpg_describe_def){.size = sizeof(rpg_describe_def), .stacks = 1, .remaining = RPG_NONE};
}

/* ---- Reading the numbers of a text ---- */

typedef struct text_reader {
  rpg_reader reader;
  rpg_context context;
  rpg_number remaining, period; /* RPG_NONE: as its definition has them */
} text_reader;

static rpg_number run_or(text_reader *self, const rpg_formula *formula, rpg_number otherwise) {
  return formula == NULL ? otherwise : rpg_run_in(&self->context, formula);
}

static rpg_number read_input(rpg_reader *reader, rpg_input input, rpg_number level) {
  text_reader *self = (text_reader *)reader;
  if (input.source != RPG_INPUT_TEXT_ONLY)
    return rpg_context_read(&self->context.reader, input, level);
  const rpg_effect_type *type = self->context.effect->type;
  switch (input.index) {
  case RPG_TEXT_REMAINING:
    return self->remaining != RPG_NONE ? self->remaining : run_or(self, type->duration, 0);
  case RPG_TEXT_PERIOD:
    return self->period != RPG_NONE ? self->period : run_or(self, rpg_period_formula(type), 0);
  case RPG_TEXT_MAX_STACKS:
    return run_or(self, type->max_stacks, RPG_ONE);
  default:
    assert(input.index == RPG_TEXT_DURATION);
    return run_or(self, type->duration, 0);
  }
}

static text_reader reader_of(rpg_world *world, rpg_entity *entity, const rpg_effect *effect) {
  text_reader made = {{read_input}, rpg_context_of(world, entity, effect), RPG_NONE, RPG_NONE};
  made.context.is_one_off = true;
  return made;
}

/* ---- Writing lines ---- */

typedef struct writer {
  rpg_world *world;
  rpg_region *region;
  const char *locale;
  rpg_growth growth;
} writer;

static writer begin_description(rpg_world *world, const char *locale) {
  rpg_region *region = rpg_results_reuse(world, &world->results.description);
  return (writer){world, region, locale, rpg_growth_begin(world)};
}

static rpg_status end_description(const writer *self) {
  return rpg_end_result(self->world, &self->growth, self->region);
}

static const char *translated(const rpg_world *world, const char *key, const char *locale) {
  const char *translation = rpg_find_translation(world->host, key, locale);
  return translation != NULL ? translation : key;
}

static rpg_number *evaluate(writer *self, const rpg_template *source, text_reader *reader) {
  rpg_number *numbers = RPG_REGION_NEW(self->region, rpg_number, source->formula_count + 1);
  for (uint32_t i = 0; i < source->formula_count; i++)
    numbers[i] = rpg_formula_run(source->formulas[i], &reader->reader);
  rpg_charge(self->world, strlen(source->text));
  return numbers;
}

static const char *fill_in(writer *self, const rpg_template *source, const char *translation,
                           rpg_filling filling) {
  const char *wording = translation != NULL ? translation : source->text;
  rpg_text text = {0};
  if (rpg_may_grow(self->world, &self->growth, rpg_template_cost_to_fill(wording, filling.name)))
    rpg_template_fill(source, translation, filling, self->world->zone, &text);
  return rpg_keep_text(self->world, &self->growth, self->region, &text);
}

/* The line has copies of all its texts, since it must outlast a reload or a new sheet. */
static rpg_line write_line(writer *self, const rpg_template *source, rpg_filling filling) {
  if (!rpg_may_grow(self->world, &self->growth, source->formula_count * 4 * sizeof(rpg_line_value)))
    return (rpg_line){0};
  rpg_line_value *values = RPG_REGION_NEW(self->region, rpg_line_value, source->formula_count);
  for (uint32_t i = 0; i < source->formula_count; i++) {
    const rpg_formula *formula = source->formulas[i];
    values[i] = (rpg_line_value){rpg_region_text(self->region, formula->text), filling.numbers[i],
                                 formula->type == RPG_TYPE_BOOLEAN};
  }
  const char *translation = rpg_find_translation(self->world->host, source->text, self->locale);
  return (rpg_line){.text = fill_in(self, source, translation, filling),
                    .key = rpg_region_text(self->region, source->text),
                    .name = rpg_region_text(self->region, filling.name),
                    .values = values,
                    .value_count = source->formula_count};
}

/* ---- Definitions ---- */

/* What is described. A shared cooldown is no definition, so its wording is on its duration. */
typedef struct subject {
  rpg_definition *definition;
  const char *name;
} subject;

static subject subject_of(rpg_definition *definition) {
  return (subject){definition, definition->symbol->text};
}

static rpg_status find_subject(rpg_world *world, rpg_definition_kind kind, rpg_name name,
                               subject *found) {
  RPG_TRY(rpg_need_choice(world, kind, RPG_DEFINITION_KINDS - 1, "the kind"));
  const rpg_symbol *symbol = rpg_names_find(world->names, name);
  if (kind == RPG_DEFINITION_ABILITY && symbol != NULL && rpg_definition_of(symbol, kind) == NULL) {
    const rpg_cooldown *cooldown = NULL;
    RPG_TRY(rpg_find_cooldown(world, symbol->text, &cooldown));
    RPG_FIND_NAME(found->definition, world, RPG_DEFINITION_VALUE, cooldown->duration->name);
  } else {
    RPG_FIND_NAME(found->definition, world, kind, name);
  }
  assert(symbol != NULL);
  found->name = symbol->text;
  return RPG_OK;
}

static const char *source_label(subject described) {
  const rpg_wording *wording = described.definition->wording;
  return wording != NULL && wording->label != NULL ? wording->label : described.name;
}

static rpg_line describe_subject(writer *self, subject described, text_reader *reader) {
  const rpg_wording *wording = described.definition->wording;
  const char *key = source_label(described);
  const char *label = translated(self->world, key, self->locale);
  if (wording != NULL && wording->text != NULL)
    return write_line(self, wording->text,
                      (rpg_filling){evaluate(self, wording->text, reader), label});
  label = rpg_region_text(self->region, label);
  return (rpg_line){.text = label, .key = rpg_region_text(self->region, key), .name = label};
}

rpg_status rpg_label(rpg_world *world, rpg_definition_kind kind, rpg_name name, const char *locale,
                     const char **label) {
  subject found = {0};
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(find_subject(world, kind, name, &found));
  RPG_OUT(label, translated(world, source_label(found), locale));
  return RPG_OK;
}

/* ---- Effects ---- */

static rpg_line describe_instance(writer *self, rpg_effect *effect) {
  text_reader reader = reader_of(self->world, effect->owner, effect);
  rpg_effect_info info;
  if (rpg_inspect_effect(self->world, RPG_ID(rpg_effect_id, self->world, effect), &info) ==
      RPG_OK) {
    reader.remaining = info.remaining == RPG_NONE ? 0 : info.remaining;
    reader.period = info.period;
  }
  return describe_subject(self, subject_of(&effect->type->definition), &reader);
}

/* `shape` has the type, owner, source and stacks, and `params` have been checked. This does without
 * rpg_draft_begin(), which would make the source of a `live` buff track what is captured. */
static rpg_line describe_draft(writer *self, rpg_effect shape, rpg_number_list params,
                               rpg_number remaining) {
  rpg_effect_type *type = shape.type;
  assert(type != NULL);
  rpg_number numbers[RPG_MAX_PARAMS + RPG_MAX_CAPTURES];
  shape.numbers = numbers;
  for (uint32_t i = 0; i < type->param_count; i++)
    numbers[i] = type->params[i].value;
  rpg_params_write(type, params, numbers);
  for (uint32_t i = 0; i < type->capture_count; i++)
    numbers[type->param_count + i] =
        rpg_source_read(self->world, &shape, rpg_effect_origin(&shape), i);
  text_reader reader = reader_of(self->world, shape.owner, &shape);
  reader.remaining = remaining;
  return describe_subject(self, subject_of(&type->definition), &reader);
}

static bool has_effect_options(const rpg_describe_def *def) {
  return !RPG_IS_NULL(def->source) || def->stacks != 1 || def->params.count > 0 ||
         def->remaining != RPG_NONE;
}

static rpg_status describe_effect_type(rpg_world *world, rpg_effect_type *type, rpg_entity *owner,
                                       const rpg_describe_def *def, rpg_line *line) {
  rpg_effect shape = {.type = type, .owner = owner, .stacks = def->stacks};
  RPG_TRY(RPG_IS_NULL(def->source) ? RPG_OK
                                   : rpg_entity_to_read(world, def->source, &shape.source));
  RPG_TRY(rpg_need_not_negative(world, RPG_INT(def->stacks), "stacks"));
  RPG_TRY(rpg_need_number_or_none(world, def->remaining, "remaining"));
  RPG_TRY(rpg_params_check(world, type, def->params));
  rpg_effect *held = type->kind == RPG_EFFECT_TRAIT && !has_effect_options(def)
                         ? rpg_oldest_instance(owner, type)
                         : NULL;
  writer self = begin_description(world, def->locale);
  *line = held != NULL ? describe_instance(&self, held)
                       : describe_draft(&self, shape, def->params, def->remaining);
  return end_description(&self);
}

rpg_status rpg_describe(rpg_world *world, rpg_definition_kind kind, rpg_name name,
                        const rpg_describe_def *def, rpg_line *line) {
  const rpg_describe_def defaults = rpg_default_describe_def();
  def = def != NULL ? def : &defaults;
  RPG_ACCEPT_DEF(world, describe, def);
  subject found = {0};
  RPG_TRY(find_subject(world, kind, name, &found));
  rpg_entity *entity = world->entities.world;
  RPG_TRY(RPG_IS_NULL(def->of) ? RPG_OK : rpg_entity_to_read(world, def->of, &entity));
  rpg_line made = {0};
  if (rpg_is_effect_kind(kind)) {
    RPG_TRY(describe_effect_type(world, (rpg_effect_type *)found.definition, entity, def, &made));
  } else if (has_effect_options(def)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "%s '%s' is no effect, so it has no source, stacks or params",
                    found.definition->noun, found.name);
  } else {
    text_reader reader = reader_of(world, entity, NULL);
    if (found.definition->kind == RPG_DEFINITION_ABILITY)
      reader.context.situation.tags = ((rpg_ability *)found.definition)->ready->implied_tags;
    writer self = begin_description(world, def->locale);
    made = describe_subject(&self, found, &reader);
    RPG_TRY(end_description(&self));
  }
  RPG_OUT(line, made);
  return RPG_OK;
}

rpg_status rpg_describe_effect(rpg_world *world, rpg_effect_id id, const char *locale,
                               rpg_line *line) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(id), "the effect"));
  rpg_effect *effect = RPG_LOOK_UP(world, id, RPG_OBJECT_EFFECT);
  if (effect == NULL || !effect->owner->readable)
    return rpg_fail(world, RPG_ERROR_STALE, "the effect has finished");
  writer self = begin_description(world, locale);
  const rpg_line made = describe_instance(&self, effect);
  RPG_OUT(line, made);
  return end_description(&self);
}

/* ---- Items ---- */

rpg_status rpg_describe_item_lines(rpg_world *world, const rpg_item *item, const char *locale,
                                   rpg_line_list *lines) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_item_check(world, item));
  writer self = begin_description(world, locale);
  rpg_line *made = RPG_REGION_NEW(self.region, rpg_line, item->affix_count + 1);
  rpg_effect shape = {
      .type = &rpg_base_of(world, item)->effect, .owner = world->entities.world, .stacks = 1};
  made[0] = describe_draft(&self, shape, (rpg_number_list){0}, RPG_NONE);
  for (size_t i = 0; i < item->affix_count && self.growth.status == RPG_OK; i++) {
    shape.type = &rpg_affix_of(world, &item->affixes[i])->effect;
    made[i + 1] = describe_draft(&self, shape, item->affixes[i].params, RPG_NONE);
  }
  RPG_OUT(lines, (rpg_line_list){made, item->affix_count + 1});
  return end_description(&self);
}

rpg_status rpg_describe_item(rpg_world *world, const rpg_item *item, rpg_text_list *lines) {
  rpg_line_list all = {0};
  RPG_TRY(rpg_describe_item_lines(world, item, NULL, &all));
  const char **texts = RPG_REGION_NEW(&world->results.description, const char *, item->affix_count);
  for (size_t i = 0; i < item->affix_count; i++)
    texts[i] = all.items[i + 1].text;
  RPG_OUT(lines, (rpg_text_list){texts, item->affix_count});
  return RPG_OK;
}

/* ---- Displays ---- */

/* A display keeps only its finished text, and so does a save. Where its entity has moved on since,
 * the numbers are read back from that text. If that fails, as it can for "{a}{b}", the text stays
 * in the source language rather than show other numbers. */
static rpg_line describe_display(writer *self, const rpg_display *display) {
  const rpg_template *source = display->source;
  const char *shown = display->text.bytes;
  text_reader reader = reader_of(self->world, display->entity, NULL);
  rpg_number *numbers = evaluate(self, source, &reader);
  const rpg_filling filling = {numbers, display->entity->name};
  bool is_as_shown = strcmp(fill_in(self, source, NULL, filling), shown) == 0;
  if (!is_as_shown) {
    rpg_template_read_back(source, shown, filling.name, numbers);
    is_as_shown = strcmp(fill_in(self, source, NULL, filling), shown) == 0;
  }
  rpg_line line = write_line(self, source, filling);
  if (!is_as_shown && rpg_may_grow(self->world, &self->growth, display->text.length))
    line.text = rpg_region_text(self->region, shown);
  return line;
}

rpg_status rpg_describe_display(rpg_world *world, rpg_display_id id, const char *locale,
                                rpg_line *line) {
  RPG_TRY(rpg_need_world(world));
  const rpg_display *display = RPG_LOOK_UP(world, id, RPG_OBJECT_DISPLAY);
  if (display == NULL || !display->object.live || !display->entity->readable)
    return rpg_fail(world, RPG_ERROR_STALE, "the display was removed");
  writer self = begin_description(world, locale);
  const rpg_line made = display->source == NULL ? (rpg_line){0} : describe_display(&self, display);
  RPG_OUT(line, made);
  return end_description(&self);
}
