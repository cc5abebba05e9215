/* The options and problems of a call that reads a sheet, and `rpg.read_table`. */
#include "call.h"

#include "numbers.h"
#include "parsing.h"
#include "rpg/internal/lua.h"
#include "rpg/internal/script.h"
#include "rpg/internal/sheets.h"
#include "string_sheet.h"
#include "text.h"

#include <lauxlib.h>
#include <string.h>

/* The stack of a call. */
enum { PATH = 1, OPTIONS, BLOCKS };
enum {
  WORKING_SLOTS = 32,
  COST_OF_A_BYTE = 4,
  COST_OF_A_PROBLEM = 200,
  MOST_ROWS = INT32_MAX,
  LONGEST_NAME = 1000
};

static void *allocate_block(void *context, size_t size) {
  lua_State *lua = context;
  void *block = memset(lua_newuserdatauv(lua, size, 0), 0, size);
  lua_rawseti(lua, BLOCKS, (lua_Integer)lua_rawlen(lua, BLOCKS) + 1);
  return block;
}

/* Of the value on top. */
static size_t read_row_count(lua_State *lua, const char *option, int least) {
  int is_whole = 0;
  lua_Integer count = lua_type(lua, -1) == LUA_TNUMBER ? lua_tointegerx(lua, -1, &is_whole) : 0;
  if (!is_whole || count < least || count > MOST_ROWS)
    luaL_error(lua, "'%s' must be a whole number, from %d", option, least);
  return (size_t)count;
}

static bool is_name(lua_State *lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING)
    return false;
  if (lua_rawlen(lua, index) > LONGEST_NAME)
    luaL_error(lua, "the name of a column in an option has at most %d bytes", LONGEST_NAME);
  return !rpg_is_blank(lua_tostring(lua, index));
}

/* Of the table on top. The texts stay in it, and the call's arguments keep it. */
static rpg_column_options read_column_options(const rpg_sheet_call *call, const char *option,
                                              const char *example) {
  lua_State *lua = call->lua;
  if (!lua_istable(lua, -1))
    luaL_error(lua, "'%s' must be a table such as %s", option, example);
  rpg_column_options options = {0};
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1), options.count++) {
    if (!is_name(lua, -2) || !is_name(lua, -1))
      luaL_error(lua, "'%s' must be a table such as %s", option, example);
    rpg_sheet_call_spend(call, COST_OF_A_PROBLEM + (uint64_t)lua_rawlen(lua, -2) * COST_OF_A_BYTE);
  }
  options.items = allocate_block(lua, options.count * sizeof *options.items);
  rpg_column_option *next = options.items;
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
    *next++ = (rpg_column_option){lua_tostring(lua, -2), lua_tostring(lua, -1)};
  const char *repeated = rpg_sort_column_options(options);
  if (repeated)
    luaL_error(lua, "'%s' names the column '%s' twice", option, repeated);
  return options;
}

static rpg_column_options read_types(const rpg_sheet_call *call) {
  rpg_column_options types = read_column_options(call, "types", "{ drops = \"text\" }");
  for (const rpg_column_option *type = types.items; type < types.items + types.count; type++)
    if (strcmp(type->value, "text") != 0 && strcmp(type->value, "number") != 0)
      luaL_error(call->lua, "the type of '%s' must be \"text\" or \"number\", not '%s'",
                 type->column, type->value);
  return types;
}

/* The key and the value are on top. */
static void read_option(rpg_sheet_call *call, rpg_sheet_source *source,
                        rpg_column_choice *columns) {
  lua_State *lua = call->lua;
  const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
  const char *value = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
  if (strcmp(key, "encoding") == 0) {
    if (!*value || strchr(value, '/'))
      luaL_error(lua, "'encoding' must be the name of one, such as \"gbk\"");
    source->encoding = value;
  } else if (!call->reads_strings && strcmp(key, "decimal") == 0) {
    if (strcmp(value, ".") != 0 && strcmp(value, ",") != 0)
      luaL_error(lua, "'decimal' must be \".\" or \",\"");
    source->decimal_mark = *value;
  } else if (strcmp(key, "header_row") == 0) {
    source->header_row = read_row_count(lua, key, 1);
  } else if (strcmp(key, "skip") == 0) {
    source->skip = read_row_count(lua, key, 0);
    source->has_skip = true;
  } else if (strcmp(key, "columns") == 0) {
    source->renames = read_column_options(call, key, "{ [\"Hit Points\"] = \"hp\" }");
  } else if (call->reads_strings) {
    luaL_error(
        lua, "unknown sheet option '%s' (there are 'encoding', 'header_row', 'skip' and 'columns')",
        key);
  } else if (!columns && strcmp(key, "types") == 0) {
    source->types = read_types(call);
  } else if (columns && rpg_column_set_named(key) < COLUMN_SETS) {
    if (!lua_isboolean(lua, -1))
      luaL_error(lua, "'%s' must be true or false", key);
    columns->is_given[rpg_column_set_named(key)] = true;
    columns->is_wanted[rpg_column_set_named(key)] = lua_toboolean(lua, -1);
  } else {
    luaL_error(lua,
               "unknown sheet option '%s' (there are 'encoding', 'decimal', 'header_row', 'skip', "
               "'columns'%s)",
               key, columns ? ", 'filters', 'triggers', 'loot' and 'labels'" : " and 'types'");
  }
}

static void begin(rpg_sheet_call *call, rpg_column_choice *columns) {
  lua_State *lua = call->lua;
  call->sheets = lua_touserdata(lua, RPG_SHEETS_UPVALUE);
  rpg_sheet_source source = {.allocate = allocate_block, .context = lua};
  if (call->reads_strings)
    rpg_prepare_string_source(&source);
  rpg_bytes name;
  name.data = luaL_checklstring(lua, PATH, &name.size);
  lua_settop(lua, OPTIONS);
  luaL_checkstack(lua, WORKING_SLOTS, NULL);
  lua_newtable(lua);
  if (!lua_isnil(lua, OPTIONS)) {
    luaL_checktype(lua, OPTIONS, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, OPTIONS); lua_pop(lua, 1))
      read_option(call, &source, columns);
  }
  if (columns)
    source.columns = rpg_affix_chosen_keys(columns);
  call->path = call->sheets->host.read_file(lua, name, &source.bytes);
  rpg_sheet_call_spend(call, (uint64_t)source.bytes.size * COST_OF_A_BYTE);
  rpg_sheet_call_parse(call, &source, columns);
}

void rpg_sheet_call_begin(rpg_sheet_call *call, lua_State *lua, rpg_column_choice *columns) {
  *call = (rpg_sheet_call){.lua = lua};
  begin(call, columns);
}

void rpg_sheet_call_begin_strings(rpg_sheet_call *call, lua_State *lua) {
  *call = (rpg_sheet_call){.lua = lua, .reads_strings = true};
  begin(call, NULL);
}

void rpg_sheet_call_spend(const rpg_sheet_call *call, uint64_t instructions) {
  if (call->sheets->host.spend)
    call->sheets->host.spend(call->lua, instructions);
}

const char *rpg_sheet_call_push_place(const rpg_sheet_call *call, size_t row) {
  return lua_pushfstring(call->lua, "%s:%I", call->path, (lua_Integer)row);
}

static const char *push_problem(const rpg_sheet_call *call, const rpg_sheet_problem *problem) {
  rpg_sheet_call_push_place(call, problem->row);
  lua_pushfstring(call->lua, ": %s", problem->text);
  lua_concat(call->lua, 2);
  return lua_tostring(call->lua, -1);
}

void rpg_sheet_call_report(rpg_sheet_call *call) {
  lua_State *lua = call->lua;
  const rpg_sheet *sheet = &call->sheet;
  rpg_sheet_call_spend(call, (uint64_t)sheet->problem_count * COST_OF_A_PROBLEM);
  rpg_sheet_sort_problems(&call->sheet);
  luaL_Buffer errors;
  luaL_buffinit(lua, &errors);
  for (size_t i = 0; i < sheet->problem_count; i++) {
    if (sheet->problems[i].level == RPG_LOG_WARNING) {
      rpg_warn(call->sheets->world, push_problem(call, &sheet->problems[i]));
      lua_pop(lua, 1);
      continue;
    }
    luaL_addchar(&errors, '\n');
    push_problem(call, &sheet->problems[i]);
    luaL_addvalue(&errors);
  }
  luaL_pushresult(&errors);
  if (sheet->error_count > 0)
    luaL_error(lua, "the sheet has %I problem%s:%s", (lua_Integer)sheet->error_count,
               sheet->error_count == 1 ? "" : "s", lua_tostring(lua, -1));
  lua_pop(lua, 1);
}

/* ---- rpg.read_table ---- */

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
  rpg_sheet_call_report(&call);
  return 1;
}

void rpg_sheets_open(lua_State *lua, rpg_world *world, const rpg_sheets_host *host) {
  int module = lua_gettop(lua);
  rpg_sheets *sheets = lua_newuserdatauv(lua, sizeof *sheets, 0);
  *sheets = (rpg_sheets){world, *host};
  lua_pushvalue(lua, -1);
  lua_pushcclosure(lua, read_table, 1);
  lua_setfield(lua, module, "read_table");
  lua_pushvalue(lua, -1);
  lua_pushcclosure(lua, rpg_sheets_strings, 1);
  lua_setfield(lua, module, "strings");
  rpg_lua_push_affix_functions(lua, module);
  lua_pushcclosure(lua, rpg_sheets_affix_table, 3);
  lua_setfield(lua, module, "affix_table");
}
