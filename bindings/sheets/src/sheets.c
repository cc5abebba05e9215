/* `rpg.read_table`, and installing both functions. */
#include "rpg/internal/sheets.h"

#include "call.h"
#include "lists.h"
#include "numbers.h"
#include "rpg/internal/lua.h"
#include "text.h"

#include <string.h>

/* "007", or more digits than an integer holds: as a number it would lose something. */
static bool is_code(const char *cell) {
  enum { MOST_DIGITS = 18 };
  rpg_bytes text = rpg_trim(rpg_bytes_of(cell));
  size_t digits = strspn(text.data, "0123456789");
  return digits == text.size && digits > 1 && (*text.data == '0' || digits > MOST_DIGITS);
}

static void push_cell(rpg_sheet_call *call, const rpg_sheet_row *row, size_t column) {
  lua_State *lua = call->lua;
  const char *cell = row->cells[column];
  rpg_column_type type = call->sheet.types[column];
  bool is_text = type == RPG_COLUMN_TEXT || (type == RPG_COLUMN_LISTS && rpg_is_list(cell)) ||
                 (type != RPG_COLUMN_NUMBER && is_code(cell));
  rpg_sheet_number number;
  rpg_cell_kind kind =
      is_text ? RPG_CELL_TEXT : rpg_sheet_read_number(&call->sheet, row, column, &number);
  if (kind == RPG_CELL_TEXT && type == RPG_COLUMN_NUMBER)
    rpg_sheet_report(&call->sheet, RPG_LOG_ERROR, row->number, column, "'%.60s' is not a number",
                     cell);
  if (kind != RPG_CELL_NUMBER || !lua_stringtonumber(lua, number.plain)) {
    lua_pushstring(lua, cell);
    return;
  }
  int is_whole = 0;
  lua_Integer whole = lua_tointegerx(lua, -1, &is_whole);
  if (is_whole) {
    lua_pop(lua, 1);
    lua_pushinteger(lua, whole);
  }
}

/* Spaces in quotes are a text, where a text may stand. */
static bool has_value(const rpg_sheet *sheet, const rpg_sheet_row *row, size_t column) {
  const char *cell = row->cells[column];
  return sheet->types[column] == RPG_COLUMN_NUMBER ? !rpg_is_blank(cell) : *cell != '\0';
}

static int read_table(lua_State *lua) {
  rpg_sheet_call call;
  rpg_sheet_call_begin(&call, lua, NULL);
  rpg_sheet *sheet = &call.sheet;
  rpg_sheet_find_lists(sheet);
  rpg_sheet_find_decimal_mark(sheet, NULL, 0);
  lua_newtable(lua);
  for (size_t i = 0; i < sheet->row_count; i++) {
    const rpg_sheet_row *row = &sheet->rows[i];
    lua_newtable(lua);
    for (size_t column = 0; column < row->cell_count; column++)
      if (rpg_sheet_reads_column(sheet, column) && has_value(sheet, row, column)) {
        rpg_sheet_call_spend(&call, strlen(sheet->header.cells[column]));
        push_cell(&call, row, column);
        lua_setfield(lua, -2, sheet->header.cells[column]);
      }
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  rpg_sheet_call_settle(&call);
  return 1;
}

void rpg_sheets_open(lua_State *lua, rpg_world *world, const rpg_sheets_host *host) {
  int module = lua_gettop(lua);
  rpg_sheets *sheets = lua_newuserdatauv(lua, sizeof *sheets, 0);
  *sheets = (rpg_sheets){world, *host};
  lua_pushvalue(lua, -1);
  lua_pushcclosure(lua, read_table, 1);
  lua_setfield(lua, module, "read_table");
  rpg_lua_push_affix_definer(lua, module);
  lua_pushcclosure(lua, rpg_sheets_affix_table, 2);
  lua_setfield(lua, module, "affix_table");
}
