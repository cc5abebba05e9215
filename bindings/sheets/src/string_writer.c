/* Adding keys and locales to a sheet of strings.
 *
 * The old sheet is copied cell by cell, so that its titles, notes, order and delimiter stay, and so
 * do the rows of keys that nothing uses any more. */
#include "call.h"
#include "rpg/internal/translations.h"
#include "string_sheet.h"
#include "text.h"

#include <lauxlib.h>

/* The third argument waits here, since a call keeps only two. */
#define ADDITIONS_UPVALUE lua_upvalueindex(2)

typedef struct writer {
  const rpg_sheet *sheet;
  size_t key_column;
  rpg_text_list new_locales;
  char delimiter;
  const char *line_end;
  luaL_Buffer out;
} writer;

typedef struct new_row {
  const char *key, *note;
} new_row;

/* ---- Cells ---- */

static bool needs_quotes(rpg_bytes text) {
  for (size_t i = 0; i < text.size; i++)
    if (strchr(",;\t|\"\n\r", text.data[i]))
      return true;
  return rpg_trim(text).size != text.size;
}

static void write_cell(writer *self, rpg_raw_cell cell, bool with_guard) {
  const bool is_quoted = cell.is_quoted || needs_quotes(cell.text);
  luaL_addstring(&self->out, is_quoted ? "\"" : "");
  if (with_guard)
    luaL_addchar(&self->out, RPG_GUARD);
  for (size_t i = 0; i < cell.text.size; i++) {
    if (cell.text.data[i] == '"' && !cell.is_quoted) /* else it is doubled already */
      luaL_addchar(&self->out, '"');
    luaL_addchar(&self->out, cell.text.data[i]);
  }
  luaL_addstring(&self->out, is_quoted ? "\"" : "");
}

static void write_text(writer *self, const char *text) {
  write_cell(self, (rpg_raw_cell){.text = rpg_bytes_of(text)}, rpg_needs_guard(text));
}

/* One that starts with `'` has its guard, or needs none. `#` starts a mark or a saved error. */
static bool lacks_guard(const writer *self, size_t column, rpg_bytes text) {
  return (column == self->key_column || rpg_is_locale_column(self->sheet, column)) &&
         rpg_trim(text).size > 0 && rpg_needs_guard(text.data) && !strchr("'#", *text.data);
}

/* ---- Rows ---- */

static void copy_row(writer *self, rpg_scanner *scanner, bool is_header) {
  size_t column = 0;
  for (rpg_raw_cell cell = {0}; !cell.ends_row; column++) {
    cell = rpg_scan_cell(scanner);
    if (column > 0)
      luaL_addchar(&self->out, self->delimiter);
    write_cell(self, cell, !is_header && lacks_guard(self, column, cell.text));
  }
  for (; column < self->sheet->header.cell_count + self->new_locales.count; column++) {
    luaL_addchar(&self->out, self->delimiter);
    if (is_header)
      write_text(self, self->new_locales.items[column - self->sheet->header.cell_count]);
  }
  luaL_addstring(&self->out, self->line_end);
}

static void write_new_row(writer *self, new_row row) {
  const rpg_sheet_row *header = &self->sheet->header;
  for (size_t column = 0; column < header->cell_count + self->new_locales.count; column++) {
    if (column > 0)
      luaL_addchar(&self->out, self->delimiter);
    if (column == self->key_column) {
      write_text(self, row.key);
    } else if (rpg_is_notes_header(rpg_sheet_cell(header, column))) {
      write_text(self, row.note);
      row.note = "";
    }
  }
  luaL_addstring(&self->out, self->line_end);
}

/* Excel takes a file for UTF-8 only if it has the byte-order mark. */
static void copy_sheet(writer *self, const char *text) {
  rpg_scanner scanner = rpg_find_layout(text, &self->sheet->source).header;
  luaL_addstring(&self->out, "\xEF\xBB\xBF");
  for (; text < scanner.at; text++)
    if (*text == '\n')
      luaL_addstring(&self->out, self->line_end);
    else
      luaL_addchar(&self->out, *text);
  for (bool is_header = true; *scanner.at; is_header = false)
    copy_row(self, &scanner, is_header);
}

/* ---- What is new. The texts stay in the additions, which the upvalue keeps. ---- */

static const char *text_at(lua_State *lua, int list, size_t index) {
  lua_rawgeti(lua, list, (lua_Integer)index + 1);
  const char *text = luaL_checkstring(lua, -1);
  lua_pop(lua, 1);
  return text;
}

static rpg_text_list find_new_locales(lua_State *lua, const rpg_sheet *sheet) {
  lua_getfield(lua, ADDITIONS_UPVALUE, "locales");
  const size_t wanted = (size_t)lua_rawlen(lua, -1);
  const char **locales = RPG_SHEET_NEW(sheet, const char *, wanted + 1);
  size_t count = 0;
  for (size_t i = 0; i < wanted; i++) {
    locales[count] = text_at(lua, -1, i);
    bool is_new = true;
    for (size_t column = 0; column < sheet->header.cell_count; column++)
      is_new &= rpg_compare_locales(sheet->header.cells[column], locales[count]) != 0;
    for (size_t earlier = 0; earlier < count; earlier++)
      is_new &= rpg_compare_locales(locales[earlier], locales[count]) != 0;
    count += is_new;
  }
  return (rpg_text_list){locales, count};
}

static new_row *find_new_rows(lua_State *lua, const writer *self, size_t *count) {
  lua_newtable(lua);
  const int present = lua_gettop(lua);
  for (size_t i = 0; i < self->sheet->row_count; i++) {
    const char *key = rpg_without_guard(rpg_sheet_cell(&self->sheet->rows[i], self->key_column));
    lua_pushboolean(lua, true);
    lua_setfield(lua, present, key);
    lua_pushboolean(lua, true);
    lua_setfield(lua, present, rpg_key_with_plain_spaces(self->sheet, key));
  }
  lua_getfield(lua, ADDITIONS_UPVALUE, "keys");
  lua_getfield(lua, ADDITIONS_UPVALUE, "notes");
  const size_t wanted = (size_t)lua_rawlen(lua, present + 1);
  new_row *rows = RPG_SHEET_NEW(self->sheet, new_row, wanted + 1);
  for (size_t i = 0; i < wanted; i++) {
    rows[*count] = (new_row){text_at(lua, present + 1, i), text_at(lua, present + 2, i)};
    *count += lua_getfield(lua, present, rows[*count].key) == LUA_TNIL;
    lua_pop(lua, 1);
  }
  return rows;
}

static int extend_sheet(lua_State *lua) {
  luaL_checktype(lua, 3, LUA_TTABLE);
  lua_copy(lua, 3, ADDITIONS_UPVALUE);
  rpg_sheet_call call;
  rpg_sheet_call_begin_strings(&call, lua);
  rpg_sheet *sheet = &call.sheet;
  const rpg_bytes old = sheet->source.bytes;
  writer self = {.sheet = sheet,
                 .delimiter = sheet->delimiter == '\n' ? ',' : sheet->delimiter,
                 .line_end = memchr(old.data, '\r', old.size) ? "\r\n" : "\n"};
  rpg_find_key_column(sheet, &self.key_column);
  if (sheet->error_count > 0)
    rpg_sheet_call_report(&call);
  self.new_locales = find_new_locales(lua, sheet);
  size_t count = 0;
  const new_row *rows = find_new_rows(lua, &self, &count);
  const char *text = rpg_sheet_decode(sheet);
  luaL_buffinit(lua, &self.out);
  copy_sheet(&self, text);
  for (size_t i = 0; i < count; i++)
    write_new_row(&self, rows[i]);
  luaL_pushresult(&self.out);
  lua_pushinteger(lua, (lua_Integer)count);
  return 2;
}

void rpg_sheets_push_strings_writer(lua_State *lua, rpg_world *world, const rpg_sheets_host *host) {
  rpg_sheets *sheets = lua_newuserdatauv(lua, sizeof *sheets, 0);
  *sheets = (rpg_sheets){world, *host};
  lua_pushnil(lua);
  lua_pushcclosure(lua, extend_sheet, 2);
}
