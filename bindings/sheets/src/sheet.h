/* Reads delimited text, as spreadsheets and people save it, into rows of cells.
 *
 * It knows nothing of Lua or of worlds. */
#ifndef RPG_SHEETS_SHEET_H
#define RPG_SHEETS_SHEET_H

#include "rpg/world.h"

#define RPG_SHEET_NO_COLUMN SIZE_MAX

/* What an option says of one column. */
typedef struct rpg_column_option {
  const char *column; /* matched as a key */
  const char *value;
} rpg_column_option;

typedef struct rpg_column_options {
  rpg_column_option *items; /* as rpg_sort_column_options() leaves them */
  size_t count;
} rpg_column_options;

typedef enum rpg_column_type {
  RPG_COLUMN_ANY,      /* numbers and texts; not yet known to hold lists or not */
  RPG_COLUMN_NO_LISTS, /* numbers and texts, and `2,10` is a number */
  RPG_COLUMN_LISTS,    /* numbers and texts, and `2,10` is a text */
  RPG_COLUMN_TEXT,
  RPG_COLUMN_NUMBER
} rpg_column_type;

typedef struct rpg_sheet_source {
  rpg_bytes bytes;
  const char *encoding; /* of a file without a byte-order mark; null: UTF-8 */
  char decimal_mark;    /* '.' or ','; 0: the sheet's own numbers tell */
  /* The columns that the caller reads; the others are notes, and may hold anything. None: all. */
  rpg_text_list columns;
  rpg_column_options renames; /* the key for a header */
  rpg_column_options types;   /* "text" or "number", by key */
  size_t header_row;          /* 0: it is looked for */
  size_t skip;                /* the rows between the header and the data, if `has_skip` */
  bool has_skip;
  /* Gives zeroed memory, which the caller frees when it is done with the sheet. If there is none it
   * does not return: the reader holds nothing else, so it may be left by a jump. */
  void *(*allocate)(void *context, size_t size);
  void *context;
} rpg_sheet_source;

typedef struct rpg_sheet_row {
  size_t number; /* as a spreadsheet shows it */
  const char **cells;
  size_t cell_count;
} rpg_sheet_row;

typedef struct rpg_sheet_problem {
  rpg_log_level level;
  size_t row, column, serial;
  const char *text; /* the column, if there is one, and the cause */
} rpg_sheet_problem;

typedef struct rpg_sheet {
  rpg_sheet_source source;
  char delimiter, decimal_mark;
  rpg_sheet_row header;   /* its cells are keys, all different or else empty */
  rpg_column_type *types; /* one for each of those */
  rpg_sheet_row *rows;    /* those below it that hold something */
  size_t row_count;
  rpg_sheet_problem *problems;
  size_t problem_count, problem_capacity, error_count;
} rpg_sheet;

/* Cells are UTF-8, and have spaces around them only if those were in quotes. A sheet with no header
 * has an error. Only its `source` points into the caller's. */
void rpg_sheet_read(rpg_sheet *sheet, const rpg_sheet_source *source);

/* The file as terminated, well-formed UTF-8, with '\n' for each line end. Null after an error. */
char *rpg_sheet_decode(rpg_sheet *sheet);

/* Empty if the row ends before it. */
static inline const char *rpg_sheet_cell(const rpg_sheet_row *row, size_t column) {
  return column < row->cell_count ? row->cells[column] : "";
}

static inline void *rpg_sheet_allocate(const rpg_sheet *sheet, size_t count, size_t size) {
  return sheet->source.allocate(sheet->source.context,
                                count <= SIZE_MAX / size ? count * size : SIZE_MAX);
}

#define RPG_SHEET_NEW(sheet, type, count) ((type *)rpg_sheet_allocate(sheet, count, sizeof(type)))

/* The cell without the spaces around it. */
const char *rpg_sheet_trimmed_cell(const rpg_sheet *sheet, const rpg_sheet_row *row, size_t column);

/* Gives a column that is there twice, or null. */
const char *rpg_sort_column_options(rpg_column_options options);
const rpg_column_option *rpg_find_column_option(rpg_column_options options, rpg_bytes column);

size_t rpg_sheet_find_column(const rpg_sheet *sheet, const char *key);
/* Whether the column has a header, and is no note. */
bool rpg_sheet_reads_column(const rpg_sheet *sheet, size_t column);

#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 5, 6)))
#endif
void rpg_sheet_report(rpg_sheet *sheet, rpg_log_level level, size_t row, size_t column,
                      const char *format, ...);
/* By row, then by column. */
void rpg_sheet_sort_problems(rpg_sheet *sheet);

#endif
