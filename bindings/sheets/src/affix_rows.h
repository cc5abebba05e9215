/* The columns of an affix sheet, and what can be said of its cells without asking the engine. */
#ifndef RPG_SHEETS_AFFIX_ROWS_H
#define RPG_SHEETS_AFFIX_ROWS_H

#include "rpg/values.h"
#include "sheet.h"

/* Those of the whole affix, then those of one modifier. */
typedef enum rpg_affix_column {
  COLUMN_NAME,
  COLUMN_KIND,
  COLUMN_GROUP,
  COLUMN_LEVEL,
  COLUMN_MAX_LEVEL,
  COLUMN_WEIGHT,
  COLUMN_TAGS,
  COLUMN_TEXT,
  COLUMN_STAT,
  COLUMN_OP,
  COLUMN_MIN,
  COLUMN_MAX,
  COLUMN_STEP,
  COLUMN_WHEN,
  COLUMN_ONLY, /* from here on, the filters, which a call has to ask for */
  COLUMN_ANY_OF,
  COLUMN_NONE_OF,
  AFFIX_COLUMNS
} rpg_affix_column;

typedef struct rpg_affix_row {
  size_t number;
  const char *texts[AFFIX_COLUMNS];  /* null if empty or wrong; words in lower case */
  rpg_number numbers[AFFIX_COLUMNS]; /* else RPG_NONE */
  struct rpg_affix_row *next;        /* of the same affix */
} rpg_affix_row;

typedef struct rpg_affix_sheet {
  rpg_sheet *sheet;
  size_t columns[AFFIX_COLUMNS];
} rpg_affix_sheet;

rpg_text_list rpg_affix_column_keys(bool with_filters);
/* False if a column that is required is missing. */
bool rpg_affix_sheet_open(rpg_affix_sheet *affixes, rpg_sheet *sheet);
/* For a call that has not said whether the filters' columns are notes. */
void rpg_affix_sheet_warn_of_filters(const rpg_affix_sheet *affixes);
/* False for a row that holds only notes, or has no name. */
bool rpg_affix_row_read(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                        rpg_affix_row *row);
/* Takes what `further` says of the whole affix into its first row, which must not contradict it. */
void rpg_affix_row_merge(const rpg_affix_sheet *affixes, rpg_affix_row *first,
                         const rpg_affix_row *further);

#endif
