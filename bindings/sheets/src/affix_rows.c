/* Reads the header and the cells of an affix sheet. */
#include "affix_rows.h"

#include "numbers.h"
#include "rpg/internal/options.h"
#include "rpg/internal/script.h"
#include "text.h"

#include <string.h>

static const char *const keys[AFFIX_COLUMNS] = {
    "name",   "kind",       "label",  "group",       "level", "max_level", "weight",   "tags",
    "not_on", "affix_tags", "text",   "stat",        "op",    "min",       "max",      "step",
    "when",   "only",       "any_of", "none_of",     "on",    "chance",    "cooldown", "to",
    "heal",   "emit",       "damage", "damage_type", "apply", "duration",  "stacks",   "params"};
static const rpg_affix_column required[] = {COLUMN_NAME, COLUMN_STAT, COLUMN_OP, COLUMN_MIN};
static const rpg_affix_column numeric[] = {COLUMN_LEVEL, COLUMN_MAX_LEVEL, COLUMN_WEIGHT,
                                           COLUMN_MIN,   COLUMN_MAX,       COLUMN_STEP};
/* These hold a number or a formula. */
static const rpg_affix_column amounts[] = {COLUMN_CHANCE, COLUMN_COOLDOWN, COLUMN_HEAL,
                                           COLUMN_DAMAGE, COLUMN_DURATION, COLUMN_STACKS};

static const struct {
  const char *option, *contents;
  rpg_affix_column first, last;
  rpg_affix_column last_telling; /* those after it have common names, and suggest nothing alone */
} sets[COLUMN_SETS] = {
    [SET_FILTERS] = {"filters", "the modifiers' tags", COLUMN_ONLY, COLUMN_NONE_OF, COLUMN_NONE_OF},
    [SET_TRIGGERS] = {"triggers", "the events of triggers", COLUMN_ON, COLUMN_PARAMS, COLUMN_ON},
    [SET_LOOT] = {"loot", "tags for rolling", COLUMN_NOT_ON, COLUMN_AFFIX_TAGS, COLUMN_AFFIX_TAGS},
    [SET_LABELS] = {"labels", "the names that players see", COLUMN_LABEL, COLUMN_LABEL,
                    COLUMN_LABEL}};

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define REFUSE(affixes, row, column, ...)                                                          \
  rpg_sheet_report((affixes)->sheet, RPG_LOG_ERROR, (row)->number, (affixes)->columns[column],     \
                   __VA_ARGS__)

/* ---- Columns ---- */

rpg_text_list rpg_affix_column_keys(void) { return (rpg_text_list){keys, AFFIX_COLUMNS}; }

rpg_column_set rpg_column_set_named(const char *option) {
  rpg_column_set set = 0;
  while (set < COLUMN_SETS && strcmp(sets[set].option, option) != 0)
    set++;
  return set;
}

static bool is_in_set(rpg_affix_column column, rpg_column_set set) {
  return column >= sets[set].first && column <= sets[set].last;
}

rpg_text_list rpg_affix_chosen_keys(rpg_column_choice *choice) {
  size_t count = 0;
  for (rpg_affix_column column = 0; column < AFFIX_COLUMNS; column++) {
    bool is_read = true;
    for (rpg_column_set set = 0; set < COLUMN_SETS; set++)
      is_read &= choice->is_wanted[set] || !is_in_set(column, set);
    if (is_read)
      choice->keys[count++] = keys[column];
  }
  return (rpg_text_list){choice->keys, count};
}

rpg_affix_column rpg_affix_action_of(rpg_affix_column column) {
  if (column > COLUMN_APPLY)
    return COLUMN_APPLY;
  return column == COLUMN_DAMAGE_TYPE ? COLUMN_DAMAGE : column;
}

/* ---- The header ---- */

static void warn_if_misspelt(const rpg_affix_sheet *affixes, size_t column) {
  rpg_sheet *sheet = affixes->sheet;
  rpg_speller speller = rpg_speller_start(sheet->header.cells[column]);
  const rpg_text_list wanted = sheet->source.columns;
  for (size_t i = 0; i < wanted.count; i++)
    if (rpg_sheet_find_column(sheet, wanted.items[i]) == RPG_SHEET_NO_COLUMN)
      rpg_speller_offer(&speller, wanted.items[i]);
  if (speller.best)
    rpg_sheet_report(sheet, RPG_LOG_WARNING, sheet->header.number, column,
                     "unknown column '%.60s' is taken for notes (did you mean '%s'?)", speller.word,
                     speller.best);
}

bool rpg_affix_sheet_open(rpg_affix_sheet *affixes, rpg_sheet *sheet) {
  affixes->sheet = sheet;
  for (size_t known = 0; known < AFFIX_COLUMNS; known++) {
    const size_t column = rpg_sheet_find_column(sheet, keys[known]);
    affixes->columns[known] = rpg_sheet_reads_column(sheet, column) ? column : RPG_SHEET_NO_COLUMN;
  }
  for (size_t column = 0; column < sheet->header.cell_count; column++)
    if (*sheet->header.cells[column] && !rpg_sheet_reads_column(sheet, column))
      warn_if_misspelt(affixes, column);

  size_t number_columns[COUNT(numeric) + COUNT(amounts)];
  for (size_t i = 0; i < COUNT(numeric); i++)
    number_columns[i] = affixes->columns[numeric[i]];
  for (size_t i = 0; i < COUNT(amounts); i++)
    number_columns[COUNT(numeric) + i] = affixes->columns[amounts[i]];
  rpg_sheet_find_decimal_mark(sheet, number_columns, COUNT(number_columns));

  bool is_complete = sheet->header.cell_count > 0;
  /* A sheet of triggers alone needs only the name. */
  const bool has_modifiers = affixes->columns[COLUMN_ON] == RPG_SHEET_NO_COLUMN ||
                             affixes->columns[COLUMN_STAT] != RPG_SHEET_NO_COLUMN;
  for (size_t i = 0; i < (has_modifiers ? COUNT(required) : 1) && sheet->header.cell_count > 0; i++)
    if (affixes->columns[required[i]] == RPG_SHEET_NO_COLUMN) {
      REFUSE(affixes, &sheet->header, required[i], "the required column '%s' is missing",
             keys[required[i]]);
      is_complete = false;
    }
  return is_complete;
}

static void warn_if_filled(rpg_sheet *sheet, rpg_column_set set, size_t column) {
  bool is_filled = false;
  for (size_t i = 0; i < sheet->row_count; i++)
    is_filled |= !rpg_is_blank(rpg_sheet_cell(&sheet->rows[i], column));
  if (is_filled)
    rpg_sheet_report(sheet, RPG_LOG_WARNING, sheet->header.number, column,
                     "this column is taken for notes; give { %s = true } if it holds %s, or "
                     "{ %s = false } if it does not",
                     sets[set].option, sets[set].contents, sets[set].option);
}

void rpg_affix_sheet_warn_of_sets(const rpg_affix_sheet *affixes, const rpg_column_choice *choice) {
  for (rpg_column_set set = 0; set < COLUMN_SETS; set++)
    for (size_t known = sets[set].first; known <= sets[set].last_telling; known++)
      if (!choice->is_given[set])
        warn_if_filled(affixes->sheet, set, rpg_sheet_find_column(affixes->sheet, keys[known]));
}

/* ---- Cells ---- */

/* What a spreadsheet saves for a formula that failed, or for text that it took for one. */
static bool is_formula_error(const char *text) {
  static const char *const errors[] = {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#ERROR!"};
  for (size_t i = 0; i < COUNT(errors); i++)
    if (strcmp(text, errors[i]) == 0)
      return true;
  return false;
}

/* Formulas take only plain spaces, and pasted text brings others that look the same. */
static const char *with_plain_spaces(const rpg_sheet *sheet, const char *text) {
  char *plain = RPG_SHEET_NEW(sheet, char, strlen(text) + 1);
  for (char *out = plain; *text; out++) {
    size_t space = rpg_space_length(text);
    *out = space > 1 ? ' ' : *text;
    text += space > 1 ? space : 1;
  }
  return plain;
}

static const char *find_word(const char *text, rpg_text_list words) {
  for (size_t i = 0; i < words.count; i++)
    if (rpg_spells_key(rpg_bytes_of(text), words.items[i]))
      return words.items[i];
  return NULL;
}

static void read_word(const rpg_affix_sheet *affixes, rpg_affix_row *row, rpg_affix_column column,
                      rpg_text_list words, const char *choices) {
  const char *text = row->texts[column];
  row->texts[column] = text ? find_word(text, words) : NULL;
  if (!text || row->texts[column])
    return;
  const char *noun = column == COLUMN_TO ? "recipient" : keys[column];
  rpg_speller speller = rpg_speller_start(text);
  for (size_t i = 0; i < words.count; i++)
    rpg_speller_offer(&speller, words.items[i]);
  if (speller.best)
    REFUSE(affixes, row, column, "unknown %s '%.60s' (did you mean '%s'?)", noun, text,
           speller.best);
  else
    REFUSE(affixes, row, column, "unknown %s '%.60s' (it is one of: %s)", noun, text, choices);
}

static void read_words(const rpg_affix_sheet *affixes, rpg_affix_row *row) {
  static const char *const kinds[] = {"prefix", "suffix"};
  static const char *const recipients[] = {"owner", "source", "target"};
  const char *operations[RPG_OPERATIONS];
  for (rpg_operation operation = 0; operation < RPG_OPERATIONS; operation++)
    operations[operation] = rpg_operation_name(operation);
  read_word(affixes, row, COLUMN_KIND, (rpg_text_list){kinds, COUNT(kinds)}, "prefix, suffix");
  read_word(affixes, row, COLUMN_OP, (rpg_text_list){operations, RPG_OPERATIONS},
            RPG_OPERATION_NAMES);
  read_word(affixes, row, COLUMN_TO, (rpg_text_list){recipients, COUNT(recipients)},
            "owner, source, target");
}

/* Says whether it is a percentage. */
static bool read_number(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                        rpg_affix_row *row, rpg_affix_column column) {
  static const char *const booleans[] = {"true", "false"};
  const char *text = row->texts[column];
  if (!text)
    return false;
  /* A flag is set to one of these, and rolls nothing. */
  bool may_be_boolean = column == COLUMN_MIN || column == COLUMN_MAX;
  row->texts[column] = may_be_boolean ? find_word(text, (rpg_text_list){booleans, 2}) : NULL;
  if (row->texts[column])
    return false;
  rpg_sheet_number number;
  rpg_cell_kind kind =
      rpg_sheet_read_number(affixes->sheet, cells, affixes->columns[column], &number);
  if (kind == RPG_CELL_TEXT)
    REFUSE(affixes, row, column, "'%.60s' is not a number", text);
  if (kind != RPG_CELL_NUMBER)
    return false;
  if (rpg_number_parse(number.plain, strlen(number.plain), &row->numbers[column]))
    row->texts[column] = text;
  else
    REFUSE(affixes, row, column, "'%s' is out of range", text);
  return number.is_percentage;
}

static void check_range(const rpg_affix_sheet *affixes, rpg_affix_row *row) {
  rpg_number *numbers = row->numbers;
  const char *min = row->texts[COLUMN_MIN];
  const char *max = row->texts[COLUMN_MAX];
  bool has_boolean = numbers[COLUMN_MIN] == RPG_NONE || numbers[COLUMN_MAX] == RPG_NONE;
  if (min && max && (has_boolean ? min != max : numbers[COLUMN_MAX] < numbers[COLUMN_MIN])) {
    REFUSE(affixes, row, COLUMN_MAX, "'%s' %s the min, '%s'", max,
           has_boolean ? "makes no range with" : "is below", min);
    numbers[COLUMN_MAX] = RPG_NONE;
  }
  if (row->texts[COLUMN_STEP] && numbers[COLUMN_STEP] <= 0) {
    REFUSE(affixes, row, COLUMN_STEP, "a step must be above 0");
    numbers[COLUMN_STEP] = RPG_NONE;
  }
}

static void read_numbers(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                         rpg_affix_row *row) {
  bool has_percentage = false;
  for (size_t i = 0; i < COUNT(numeric); i++)
    has_percentage |= read_number(affixes, cells, row, numeric[i]) && numeric[i] >= COLUMN_MIN;
  check_range(affixes, row);
  /* 100% to 200% lies between whole numbers, yet has more than two values. */
  if (has_percentage && row->numbers[COLUMN_STEP] == RPG_NONE &&
      row->numbers[COLUMN_MIN] % RPG_ONE == 0 && row->numbers[COLUMN_MAX] % RPG_ONE == 0)
    row->numbers[COLUMN_STEP] = RPG_ONE / 100;
}

/* A number, such as `20%` or `0,5`, becomes a formula for it. Any other text is a formula. */
static void read_amount(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                        rpg_affix_row *row, rpg_affix_column column) {
  if (!row->texts[column])
    return;
  rpg_sheet_number number;
  const rpg_cell_kind kind =
      rpg_sheet_read_number(affixes->sheet, cells, affixes->columns[column], &number);
  if (kind == RPG_CELL_TEXT)
    return;
  rpg_number value = 0;
  if (kind == RPG_CELL_NUMBER && !rpg_number_parse(number.plain, strlen(number.plain), &value))
    REFUSE(affixes, row, column, "'%s' is out of range", row->texts[column]);
  else if (column == COLUMN_CHANCE && (value < 0 || value > RPG_ONE))
    REFUSE(affixes, row, column, "'%s' is no chance: write it as 0.2 or 20%%", row->texts[column]);
  char *formula = RPG_SHEET_NEW(affixes->sheet, char, RPG_NUMBER_TEXT_SIZE);
  rpg_number_format(value, formula);
  row->texts[column] = formula;
}

/* ---- Lists in a cell ---- */

static size_t tag_separator_length(const char *text) {
  return *text == ',' || *text == ';' ? 1 : rpg_space_length(text);
}

bool rpg_next_tag(const char **cell, rpg_bytes *tag) {
  while (tag_separator_length(*cell) > 0)
    *cell += tag_separator_length(*cell);
  size_t length = 0;
  while ((*cell)[length] && tag_separator_length(*cell + length) == 0)
    length++;
  *tag = (rpg_bytes){*cell, length};
  *cell += length;
  return length > 0;
}

bool rpg_next_buff_param(const char **cell, rpg_buff_param *param) {
  while (**cell) {
    const char *item = *cell;
    const size_t length = strcspn(item, ";");
    *cell += length + (item[length] == ';');
    const char *equals = memchr(item, '=', length);
    const size_t name_length = equals ? (size_t)(equals - item) : length;
    const rpg_bytes name = rpg_trim((rpg_bytes){item, name_length});
    *param = (rpg_buff_param){{item, 0}, {item, 0}};
    if (equals && name.size <= RPG_MAX_NAME_LENGTH)
      *param = (rpg_buff_param){name, rpg_trim((rpg_bytes){equals + 1, length - name_length - 1})};
    if (equals || name.size > 0)
      return true;
  }
  return false;
}

/* ---- Rows ---- */

static bool is_filled(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                      rpg_affix_column column) {
  return !rpg_is_blank(rpg_sheet_cell(cells, affixes->columns[column]));
}

static void check_modifier_row(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                               const rpg_affix_row *row) {
  for (size_t i = 0; i < COUNT(required); i++)
    if (!is_filled(affixes, cells, required[i]))
      REFUSE(affixes, row, required[i], "it is empty, and every %srow needs it",
             affixes->columns[COLUMN_ON] == RPG_SHEET_NO_COLUMN ? "" : "modifier's ");
  for (rpg_affix_column column = COLUMN_ON; column < AFFIX_COLUMNS; column++)
    if (row->texts[column])
      REFUSE(affixes, row, column,
             "this row is a modifier; give the trigger a row of its own, with the same name");
}

static void check_trigger_row(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                              const rpg_affix_row *row) {
  static const rpg_affix_column needed[] = {COLUMN_NAME, COLUMN_ON};
  for (size_t i = 0; i < COUNT(needed); i++)
    if (!is_filled(affixes, cells, needed[i]))
      REFUSE(affixes, row, needed[i], "a trigger's row needs '%s'", keys[needed[i]]);
  bool acts = false;
  for (rpg_affix_column column = COLUMN_OP; column < AFFIX_COLUMNS; column++) {
    const bool is_range = column == COLUMN_MAX || column == COLUMN_STEP;
    const rpg_affix_column basis = is_range ? COLUMN_MIN : rpg_affix_action_of(column);
    if (!is_filled(affixes, cells, column))
      continue;
    acts |= column >= COLUMN_HEAL;
    if (column == COLUMN_OP || is_in_set(column, SET_FILTERS))
      REFUSE(affixes, row, column, "this is for a modifier, and the row has no 'stat'");
    else if (!is_filled(affixes, cells, basis))
      REFUSE(affixes, row, column, "it means nothing without '%s'", keys[basis]);
  }
  if (!acts)
    REFUSE(affixes, row, COLUMN_ON, "a trigger needs 'apply', 'damage', 'heal' or 'emit'");
  if (row->texts[COLUMN_MIN] && row->numbers[COLUMN_MIN] == RPG_NONE)
    REFUSE(affixes, row, COLUMN_MIN, "'%s' is not a number", row->texts[COLUMN_MIN]);
}

static bool holds_formulas(rpg_affix_column column) {
  bool holds = column == COLUMN_TEXT || column == COLUMN_WHEN || column == COLUMN_PARAMS;
  for (size_t i = 0; i < COUNT(amounts); i++)
    holds |= column == amounts[i];
  return holds;
}

bool rpg_affix_row_read(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                        rpg_affix_row *row) {
  *row = (rpg_affix_row){.number = cells->number};
  bool is_empty = true;
  for (rpg_affix_column column = 0; column < AFFIX_COLUMNS; column++) {
    const char *text = rpg_sheet_trimmed_cell(affixes->sheet, cells, affixes->columns[column]);
    if (column == COLUMN_TEXT && *text)
      text = rpg_sheet_cell(cells, affixes->columns[column]);
    is_empty &= !*text;
    row->is_trigger |= *text && column >= COLUMN_ON && !is_filled(affixes, cells, COLUMN_STAT);
    row->numbers[column] = RPG_NONE;
    if (is_formula_error(text))
      REFUSE(affixes, row, column, "the spreadsheet saved an error here: %s", text);
    else if ((is_in_set(column, SET_FILTERS) || is_in_set(column, SET_LOOT)) &&
             strlen(text) > RPG_MAX_NAME_LENGTH)
      REFUSE(affixes, row, column, "'%.60s' is too long for a list of tags", text);
    else if (*text)
      row->texts[column] = holds_formulas(column) ? with_plain_spaces(affixes->sheet, text) : text;
  }
  if (is_empty)
    return false;
  read_words(affixes, row);
  read_numbers(affixes, cells, row);
  for (size_t i = 0; i < COUNT(amounts); i++)
    read_amount(affixes, cells, row, amounts[i]);
  row->is_trigger |= affixes->columns[COLUMN_STAT] == RPG_SHEET_NO_COLUMN;
  (row->is_trigger ? check_trigger_row : check_modifier_row)(affixes, cells, row);
  return row->texts[COLUMN_NAME] != NULL;
}

void rpg_affix_row_merge(const rpg_affix_sheet *affixes, rpg_affix_row *first,
                         const rpg_affix_row *further) {
  for (size_t column = COLUMN_KIND; column <= COLUMN_AFFIX_TAGS; column++) {
    const char *text = further->texts[column];
    rpg_number number = further->numbers[column];
    if (!first->texts[column]) {
      first->texts[column] = text;
      first->numbers[column] = number;
    } else if (text && (number != RPG_NONE ? number != first->numbers[column]
                                           : strcmp(text, first->texts[column]) != 0)) {
      REFUSE(affixes, further, column,
             "'%.60s' contradicts '%.60s': this row adds to the affix of the same name in row %lu",
             text, first->texts[column], (unsigned long)first->number);
    }
  }
}
