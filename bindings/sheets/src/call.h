/* One call that reads a sheet: its arguments, its memory, and how its problems reach the script. */
#ifndef RPG_SHEETS_CALL_H
#define RPG_SHEETS_CALL_H

#include "affix_rows.h"
#include "rpg/internal/sheets.h"
#include "sheet.h"

/* The upvalues of the functions. */
#define RPG_SHEETS_UPVALUE lua_upvalueindex(1)
#define RPG_AFFIX_DEFINER_UPVALUE lua_upvalueindex(2)
#define RPG_AFFIX_CHECKER_UPVALUE lua_upvalueindex(3)

typedef struct rpg_sheets {
  rpg_world *world;
  rpg_sheets_host host;
} rpg_sheets;

typedef struct rpg_sheet_call {
  lua_State *lua;
  const rpg_sheets *sheets;
  const char *path;
  bool reads_strings;
  /* These last as long as the call. Other worlds may be reading what they point to, but for the
   * sheet's problems and what the call allocates. */
  rpg_sheet sheet;
  rpg_affix_list affixes; /* of an affix sheet */
} rpg_sheet_call;

/* Reads the sheet that the arguments name: with null `columns` all of it, and otherwise the columns
 * of an affix sheet that the options choose. */
void rpg_sheet_call_begin(rpg_sheet_call *call, lua_State *lua, rpg_column_choice *columns);
/* The same for a sheet of strings. */
void rpg_sheet_call_begin_strings(rpg_sheet_call *call, lua_State *lua);
void rpg_sheet_call_spend(const rpg_sheet_call *call, uint64_t instructions);
/* Pushes "file:row". */
const char *rpg_sheet_call_push_place(const rpg_sheet_call *call, size_t row);
/* Logs the warnings. If there are errors, it raises one that lists them all. */
void rpg_sheet_call_report(rpg_sheet_call *call);

int rpg_sheets_affix_table(lua_State *lua);
int rpg_sheets_strings(lua_State *lua);

#endif
