/* Turns the rows of an affix into the engine's def. Only this file knows what a column means.
 * It needs no world, so a cache keeps the defs. */
#include "affix_rows.h"

#include "rpg/internal/options.h"
#include "rpg/internal/sorting.h"
#include "text.h"

#include <stdio.h>
#include <string.h>

static const char *copy_of(const rpg_sheet *sheet, rpg_bytes text) {
  return memcpy(RPG_SHEET_NEW(sheet, char, text.size + 1), text.data, text.size);
}

static bool is_word(const char *cell, const char *word) { return cell && strcmp(cell, word) == 0; }

static rpg_text_list tags_in(const rpg_sheet *sheet, const char *cell) {
  size_t count = 0;
  rpg_bytes tag;
  for (const char *rest = cell; rest && rpg_next_tag(&rest, &tag);)
    count++;
  const char **tags = count > 0 ? RPG_SHEET_NEW(sheet, const char *, count) : NULL;
  for (size_t i = 0; i < count && rpg_next_tag(&cell, &tag); i++)
    tags[i] = copy_of(sheet, tag);
  return (rpg_text_list){tags, count};
}

/* ---- What one row adds. Params go in the order of their names, as those of a script do. ---- */

static rpg_param_def param_of(const rpg_affix_row *row, const char *name) {
  rpg_param_def param = rpg_default_param_def();
  param.name = name;
  param.value = row->numbers[COLUMN_MIN];
  param.is_range = row->numbers[COLUMN_MAX] != RPG_NONE;
  param.high = param.is_range ? row->numbers[COLUMN_MAX] : param.value;
  param.step = param.is_range ? row->numbers[COLUMN_STEP] : RPG_NONE;
  return param;
}

static int compare_params(const void *left, const void *right) {
  return strcmp(((const rpg_param_def *)left)->name, ((const rpg_param_def *)right)->name);
}

static rpg_modifier_def modifier_of(const rpg_sheet *sheet, const rpg_affix_row *row,
                                    const char *formula) {
  rpg_modifier_def modifier = rpg_default_modifier_def();
  modifier.stat = row->texts[COLUMN_STAT];
  for (rpg_operation operation = 0; operation < RPG_OPERATIONS; operation++)
    if (is_word(row->texts[COLUMN_OP], rpg_operation_name(operation)))
      modifier.operation = operation;
  modifier.formula = formula;
  modifier.when = row->texts[COLUMN_WHEN];
  modifier.only = tags_in(sheet, row->texts[COLUMN_ONLY]);
  modifier.any_of = tags_in(sheet, row->texts[COLUMN_ANY_OF]);
  modifier.none_of = tags_in(sheet, row->texts[COLUMN_NONE_OF]);
  return modifier;
}

static int compare_formulas(const void *left, const void *right) {
  return strcmp(((const rpg_named_formula *)left)->name, ((const rpg_named_formula *)right)->name);
}

static void read_buff_params(const rpg_sheet *sheet, const char *cell, rpg_buff_action_def *apply) {
  rpg_buff_param param;
  size_t count = 0;
  for (const char *rest = cell; rpg_next_buff_param(&rest, &param);)
    count++;
  rpg_named_formula *params = RPG_SHEET_NEW(sheet, rpg_named_formula, count);
  for (size_t i = 0; rpg_next_buff_param(&cell, &param); i++)
    params[i] = (rpg_named_formula){copy_of(sheet, param.name), copy_of(sheet, param.formula)};
  rpg_stable_sort(params, count, sizeof *params, compare_formulas);
  apply->params = params;
  apply->param_count = count;
}

static rpg_trigger_def trigger_of(const rpg_sheet *sheet, const rpg_affix_row *row) {
  const char *const *cells = row->texts;
  rpg_trigger_def trigger = rpg_default_trigger_def();
  trigger.on = cells[COLUMN_ON];
  trigger.when = cells[COLUMN_WHEN];
  trigger.chance = cells[COLUMN_CHANCE];
  trigger.cooldown = cells[COLUMN_COOLDOWN];
  trigger.to = is_word(cells[COLUMN_TO], "source")   ? RPG_TO_SOURCE
               : is_word(cells[COLUMN_TO], "target") ? RPG_TO_TARGET
                                                     : RPG_TO_OWNER;
  trigger.heal.amount = cells[COLUMN_HEAL];
  trigger.emit = cells[COLUMN_EMIT];
  trigger.damage.amount = cells[COLUMN_DAMAGE];
  trigger.damage.type = cells[COLUMN_DAMAGE_TYPE];
  trigger.apply.buff = cells[COLUMN_APPLY];
  trigger.apply.duration = cells[COLUMN_DURATION];
  trigger.apply.stacks = cells[COLUMN_STACKS];
  if (cells[COLUMN_PARAMS])
    read_buff_params(sheet, cells[COLUMN_PARAMS], &trigger.apply);
  return trigger;
}

static void add_rows(const rpg_sheet *sheet, const rpg_sheet_affix *whole, rpg_effect_def *effect) {
  size_t trigger_rows = 0;
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    trigger_rows += row->is_trigger;
  rpg_param_def *params = RPG_SHEET_NEW(sheet, rpg_param_def, whole->row_count);
  rpg_trigger_def *triggers = RPG_SHEET_NEW(sheet, rpg_trigger_def, trigger_rows);
  rpg_modifier_def *modifiers =
      RPG_SHEET_NEW(sheet, rpg_modifier_def, whole->row_count - trigger_rows);
  for (const rpg_affix_row *row = whole->first; row; row = row->next) {
    const char *amount = row->texts[COLUMN_MIN]; /* for a flag, "true" or "false" */
    if (row->numbers[COLUMN_MIN] != RPG_NONE) {
      amount = copy_of(sheet, rpg_bytes_of(rpg_param_name_of(whole, row).text));
      params[effect->param_count++] = param_of(row, amount);
    }
    if (row->texts[COLUMN_ON] && row->is_trigger)
      triggers[effect->trigger_count++] = trigger_of(sheet, row);
    else if (row->texts[COLUMN_STAT] && !row->is_trigger)
      modifiers[effect->modifiers.count++] = modifier_of(sheet, row, amount);
  }
  rpg_stable_sort(params, effect->param_count, sizeof *params, compare_params);
  effect->params = params;
  effect->triggers = triggers;
  effect->modifiers.items = modifiers;
}

/* ---- The whole affix ---- */

/* The first tag that an item has counts, so those that rule the affix out go first. */
static void weigh_by_tags(const rpg_sheet *sheet, const rpg_affix_row *row, rpg_affix_def *def) {
  const rpg_text_list never = tags_in(sheet, row->texts[COLUMN_NOT_ON]);
  const rpg_text_list tags = tags_in(sheet, row->texts[COLUMN_TAGS]);
  rpg_tag_weight *weights = RPG_SHEET_NEW(sheet, rpg_tag_weight, never.count + tags.count);
  for (size_t i = 0; i < never.count; i++)
    weights[def->weight_count++] = (rpg_tag_weight){never.items[i], 0};
  for (size_t i = 0; i < tags.count; i++)
    weights[def->weight_count++] = (rpg_tag_weight){tags.items[i], def->weight};
  def->weights = weights;
  def->weight = 0;
}

static const char *joined_text(const rpg_sheet *sheet, const rpg_sheet_affix *whole) {
  size_t size = 0;
  for (const rpg_affix_row *row = rpg_next_text_row(whole, NULL); row;
       row = rpg_next_text_row(whole, row))
    size += strlen(row->texts[COLUMN_TEXT]) + sizeof RPG_TEXT_SEPARATOR;
  char *text = size > 0 ? RPG_SHEET_NEW(sheet, char, size) : NULL;
  size_t length = 0;
  for (const rpg_affix_row *row = rpg_next_text_row(whole, NULL); text && row;
       row = rpg_next_text_row(whole, row))
    length += (size_t)snprintf(text + length, size - length, "%s%s",
                               length > 0 ? RPG_TEXT_SEPARATOR : "", row->texts[COLUMN_TEXT]);
  return text;
}

static rpg_number number_or(const rpg_affix_row *row, rpg_affix_column column, rpg_number usual) {
  return row->numbers[column] != RPG_NONE ? row->numbers[column] : usual;
}

rpg_affix_def rpg_affix_def_of(const rpg_sheet *sheet, const rpg_sheet_affix *whole) {
  const rpg_affix_row *first = whole->first;
  rpg_affix_def def = rpg_default_affix_def();
  def.effect.name = first->texts[COLUMN_NAME];
  def.effect.tags = tags_in(sheet, first->texts[COLUMN_AFFIX_TAGS]);
  def.kind = is_word(first->texts[COLUMN_KIND], "suffix") ? RPG_AFFIX_SUFFIX : RPG_AFFIX_PREFIX;
  def.label = first->texts[COLUMN_LABEL];
  def.group = first->texts[COLUMN_GROUP];
  def.level = number_or(first, COLUMN_LEVEL, def.level);
  def.max_level = number_or(first, COLUMN_MAX_LEVEL, def.max_level);
  def.weight = number_or(first, COLUMN_WEIGHT, def.weight);
  if (first->texts[COLUMN_TAGS])
    weigh_by_tags(sheet, first, &def);
  def.text = joined_text(sheet, whole);
  add_rows(sheet, whole, &def.effect);
  return def;
}
