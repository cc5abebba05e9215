/* The columns of an affix sheet, and what can be said of its cells without asking the engine. */
#ifndef RPG_SHEETS_AFFIX_ROWS_H
#define RPG_SHEETS_AFFIX_ROWS_H

#include "rpg/items.h"
#include "rpg/values.h"
#include "sheet.h"

/* Those of the whole affix, then those of one modifier or trigger. */
typedef enum rpg_affix_column {
  COLUMN_NAME,
  COLUMN_KIND,
  COLUMN_LABEL,
  COLUMN_GROUP,
  COLUMN_LEVEL,
  COLUMN_MAX_LEVEL,
  COLUMN_WEIGHT,
  COLUMN_TAGS,
  COLUMN_NOT_ON,
  COLUMN_AFFIX_TAGS,
  COLUMN_TEXT,
  COLUMN_STAT,
  COLUMN_OP,
  COLUMN_MIN,
  COLUMN_MAX,
  COLUMN_STEP,
  COLUMN_WHEN,
  COLUMN_ONLY,
  COLUMN_ANY_OF,
  COLUMN_NONE_OF,
  COLUMN_ON, /* from here on, a trigger's */
  COLUMN_CHANCE,
  COLUMN_COOLDOWN,
  COLUMN_TO,
  COLUMN_HEAL,
  COLUMN_EMIT,
  COLUMN_DAMAGE,
  COLUMN_DAMAGE_TYPE,
  COLUMN_APPLY,
  COLUMN_DURATION,
  COLUMN_STACKS,
  COLUMN_PARAMS,
  AFFIX_COLUMNS
} rpg_affix_column;

/* A sheet may use these columns for notes, so a call has to ask for each set by an option. */
typedef enum rpg_column_set {
  SET_FILTERS,
  SET_TRIGGERS,
  SET_LOOT,
  SET_LABELS,
  COLUMN_SETS
} rpg_column_set;

typedef struct rpg_column_choice {
  bool is_given[COLUMN_SETS], is_wanted[COLUMN_SETS];
  const char *keys[AFFIX_COLUMNS]; /* room for rpg_affix_chosen_keys() */
} rpg_column_choice;

typedef struct rpg_affix_row {
  size_t number;
  const char *texts[AFFIX_COLUMNS];  /* null if empty or wrong; words in lower case */
  rpg_number numbers[AFFIX_COLUMNS]; /* else RPG_NONE */
  bool is_trigger;                   /* else it is a modifier */
  struct rpg_affix_row *next;        /* of the same affix */
} rpg_affix_row;

typedef struct rpg_affix_sheet {
  rpg_sheet *sheet;
  size_t columns[AFFIX_COLUMNS];
} rpg_affix_sheet;

typedef struct rpg_sheet_affix {
  rpg_affix_row *first, *last;
  size_t row_count;
} rpg_sheet_affix;

typedef struct rpg_affix_list {
  size_t columns[AFFIX_COLUMNS]; /* where the sheet has each */
  const rpg_sheet_affix *items;  /* in the order of their first rows */
  const rpg_affix_def *defs;     /* of those, without places; if the sheet has no error */
  rpg_bytes packed;              /* their rows without pointers, for a world to keep; likewise */
  size_t count;
} rpg_affix_list;

/* ---- Whole affixes (affix_list.c and affix_defs.c) ---- */

/* Reads the rows, and gathers those of one name. */
rpg_affix_list rpg_list_affixes(rpg_sheet *sheet, const rpg_column_choice *choice);
/* Its cells have no errors. A row without its `stat` or `on` gives only its param. */
rpg_affix_def rpg_affix_def_of(const rpg_sheet *sheet, const rpg_sheet_affix *whole);

/* ---- Packed affixes (affix_packing.c) ---- */

typedef struct rpg_packed_affix {
  const char *all, *rows;
  size_t row_count;
} rpg_packed_affix;

/* The affixes are in the order of their names. */
rpg_bytes rpg_pack_affixes(const rpg_sheet *sheet, const rpg_sheet_affix *affixes, size_t count);
/* One of them has that name. */
rpg_packed_affix rpg_find_packed_affix(const char *all, const char *name);
/* Fills `row_count` rows, whose texts then point into the packed ones. */
rpg_sheet_affix rpg_unpack_affix(rpg_packed_affix packed, rpg_affix_row *rows);

/* ---- Params and texts (affix_list.c) ---- */

typedef struct rpg_param_name {
  char text[sizeof "value" + 20];
} rpg_param_name;

/* "value", "value2" and so on, by the row's position. */
rpg_param_name rpg_param_name_of(const rpg_sheet_affix *whole, const rpg_affix_row *row);

/* An affix has one line, with this between the texts of its rows. */
#define RPG_TEXT_SEPARATOR ", "
/* The row after `latest`, or the first, that adds to the line; null at the end. A text that was
 * filled down the rows counts once. */
const rpg_affix_row *rpg_next_text_row(const rpg_sheet_affix *whole, const rpg_affix_row *latest);

/* ---- Lists in a cell. Each function moves past an item, and is false at the end. ---- */

bool rpg_next_tag(const char **cell, rpg_bytes *tag);

/* An item of "a = 1; b = value". One that has another form has an empty name. */
typedef struct rpg_buff_param {
  rpg_bytes name, formula;
} rpg_buff_param;

bool rpg_next_buff_param(const char **cell, rpg_buff_param *param);

/* ---- Columns and rows ---- */

/* By column. */
rpg_text_list rpg_affix_column_keys(void);
/* COLUMN_SETS if the option is not a set's. */
rpg_column_set rpg_column_set_named(const char *option);
rpg_text_list rpg_affix_chosen_keys(rpg_column_choice *choice);
/* The column of the action that this one is a detail of, as `duration` is of `apply`; or itself. */
rpg_affix_column rpg_affix_action_of(rpg_affix_column column);
/* False if a column that is required is missing. */
bool rpg_affix_sheet_open(rpg_affix_sheet *affixes, rpg_sheet *sheet);
/* Of the sets of which the call has not said whether they are notes. */
void rpg_affix_sheet_warn_of_sets(const rpg_affix_sheet *affixes, const rpg_column_choice *choice);
/* False for a row that holds only notes, or has no name. */
bool rpg_affix_row_read(const rpg_affix_sheet *affixes, const rpg_sheet_row *cells,
                        rpg_affix_row *row);
/* Takes what `further` says of the whole affix into its first row, which must not contradict it. */
void rpg_affix_row_merge(const rpg_affix_sheet *affixes, rpg_affix_row *first,
                         const rpg_affix_row *further);

#endif
