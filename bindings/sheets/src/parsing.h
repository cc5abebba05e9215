/* The part of a call's work that depends only on the file and the options, and can be shared. */
#ifndef RPG_SHEETS_PARSING_H
#define RPG_SHEETS_PARSING_H

#include "call.h"

/* Fills in the call's `sheet`, and with `columns` its `affixes`. */
void rpg_sheet_call_parse(rpg_sheet_call *call, const rpg_sheet_source *source,
                          const rpg_column_choice *columns);

#endif
