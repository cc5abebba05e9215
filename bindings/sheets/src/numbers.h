/* Numbers as spreadsheets show them ("0,5", "25 %", "1,250.5", "1.5E+03"), and lists of them. */
#ifndef RPG_SHEETS_NUMBERS_H
#define RPG_SHEETS_NUMBERS_H

#include "sheet.h"

enum { RPG_PLAIN_NUMBER_SIZE = 64 };

typedef struct rpg_sheet_number {
  char plain[RPG_PLAIN_NUMBER_SIZE]; /* as Lua writes numbers */
  bool is_percentage;
} rpg_sheet_number;

typedef enum rpg_cell_kind { RPG_CELL_TEXT, RPG_CELL_NUMBER, RPG_CELL_AMBIGUOUS } rpg_cell_kind;

/* Unless the decimal mark was given, takes it from the numbers in these columns that can be read
 * in only one way. Null is every column but those of texts and lists. */
void rpg_sheet_find_decimal_mark(rpg_sheet *sheet, const size_t *columns, size_t count);
/* A cell such as "1,250" is ambiguous while the mark is unknown, and reported as an error. */
rpg_cell_kind rpg_sheet_read_number(rpg_sheet *sheet, const rpg_sheet_row *row, size_t column,
                                    rpg_sheet_number *number);

/* Gives each RPG_COLUMN_ANY a type that says whether it holds lists. Where the sheet does not tell,
 * it reports an error. */
void rpg_sheet_find_lists(rpg_sheet *sheet);
/* Whether it is two or more numbers with commas or spaces between. */
bool rpg_is_list(const char *cell);

#endif
