/* `rpg.affix_table`: defines the affixes of a sheet, all or none.
 *
 * It gathers rows into the options of `rpg.affix`, and has the engine try each affix first. */
#include "affix_rows.h"
#include "call.h"
#include "rpg/items.h"
#include "text.h"

#include <lauxlib.h>
#include <string.h>

enum { COST_OF_A_TRIAL = 500, COST_OF_A_ROW = 100, MOST_ROWS_OF_AN_AFFIX = 32 };

typedef struct affix {
  rpg_affix_row *first, *last;
  size_t row_count;
} affix;

typedef struct loader {
  rpg_sheet_call call;
  rpg_affix_sheet rows;
  affix *affixes;
  size_t affix_count;
} loader;

static void add_row(loader *loading, affix *whole, rpg_affix_row *row) {
  if (++whole->row_count > MOST_ROWS_OF_AN_AFFIX) {
    rpg_sheet_report(&loading->call.sheet, RPG_LOG_ERROR, row->number,
                     loading->rows.columns[COLUMN_NAME], "an affix has at most %d rows",
                     MOST_ROWS_OF_AN_AFFIX);
    return;
  }
  rpg_affix_row_merge(&loading->rows, whole->first, row);
  whole->last->next = row;
  whole->last = row;
}

static void gather_affixes(loader *loading) {
  lua_State *lua = loading->call.lua;
  rpg_sheet *sheet = &loading->call.sheet;
  rpg_sheet_call_spend(&loading->call, (uint64_t)sheet->row_count * COST_OF_A_ROW);
  rpg_affix_row *rows = RPG_SHEET_NEW(sheet, rpg_affix_row, sheet->row_count);
  loading->affixes = RPG_SHEET_NEW(sheet, affix, sheet->row_count);
  lua_newtable(lua); /* name -> index */
  for (size_t i = 0; i < sheet->row_count; i++) {
    rpg_affix_row *row = &rows[i];
    if (!rpg_affix_row_read(&loading->rows, &sheet->rows[i], row))
      continue;
    if (lua_getfield(lua, -1, row->texts[COLUMN_NAME]) == LUA_TNIL) {
      lua_pushinteger(lua, (lua_Integer)loading->affix_count);
      lua_setfield(lua, -3, row->texts[COLUMN_NAME]);
      loading->affixes[loading->affix_count++] = (affix){row, row, 1};
    } else {
      add_row(loading, &loading->affixes[lua_tointeger(lua, -1)], row);
    }
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
}

/* ---- Options: each sets fields of the table on top ---- */

static void push_number(lua_State *lua, rpg_number number) {
  if (number == RPG_NONE)
    lua_pushnil(lua);
  else if (number % RPG_ONE == 0)
    lua_pushinteger(lua, number / RPG_ONE);
  else
    lua_pushnumber(lua, rpg_number_to_double(number));
}

static void set_number(lua_State *lua, const char *key, rpg_number number) {
  push_number(lua, number);
  lua_setfield(lua, -2, key);
}

static void set_text(lua_State *lua, const char *key, const char *text) {
  lua_pushstring(lua, text);
  lua_setfield(lua, -2, key);
}

static void append(lua_State *lua) { lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1); }

static size_t tag_separator_length(const char *text) {
  return *text == ',' || *text == ';' ? 1 : rpg_space_length(text);
}

/* Pushes the next tag, and moves past it. False at the end. */
static bool push_next_tag(lua_State *lua, const char **tags) {
  while (tag_separator_length(*tags) > 0)
    *tags += tag_separator_length(*tags);
  size_t length = 0;
  while ((*tags)[length] && tag_separator_length(*tags + length) == 0)
    length++;
  if (length > 0)
    lua_pushlstring(lua, *tags, length);
  *tags += length;
  return length > 0;
}

static void set_tags(lua_State *lua, const char *key, const char *tags) {
  lua_newtable(lua);
  while (push_next_tag(lua, &tags))
    append(lua);
  lua_setfield(lua, -2, key);
}

static void set_weights(lua_State *lua, const char *tags, rpg_number weight) {
  lua_newtable(lua);
  while (push_next_tag(lua, &tags)) {
    lua_createtable(lua, 2, 0);
    lua_insert(lua, -2);
    append(lua);
    push_number(lua, weight != RPG_NONE ? weight : rpg_default_affix_def().weight);
    append(lua);
    append(lua);
  }
  lua_setfield(lua, -2, "weight");
}

/* What the first row's `column` says, with what the columns before it must add. */
static void set_column(lua_State *lua, const rpg_affix_row *row, rpg_affix_column column) {
  const char *key = rpg_affix_column_keys(true).items[column];
  if (!row->texts[column])
    return;
  if (column == COLUMN_TAGS)
    set_weights(lua, row->texts[column], row->numbers[COLUMN_WEIGHT]);
  else if (row->numbers[column] != RPG_NONE)
    set_number(lua, key, row->numbers[column]);
  else
    set_text(lua, key, row->texts[column]);
}

static bool sets_a_flag(const rpg_affix_row *row) {
  return row->texts[COLUMN_MIN] && row->numbers[COLUMN_MIN] == RPG_NONE;
}

static void push_param_name(lua_State *lua, const affix *whole, const rpg_affix_row *row) {
  int position = 1;
  for (const rpg_affix_row *earlier = whole->first; earlier != row; earlier = earlier->next)
    position++;
  lua_pushfstring(lua, position == 1 ? "value" : "value%d", position);
}

static void set_params(lua_State *lua, const affix *whole) {
  lua_newtable(lua);
  for (const rpg_affix_row *row = whole->first; row; row = row->next) {
    if (sets_a_flag(row))
      continue;
    const rpg_number *numbers = row->numbers;
    push_param_name(lua, whole, row);
    if (numbers[COLUMN_MIN] == RPG_NONE || numbers[COLUMN_MAX] == RPG_NONE) {
      /* A min that is wrong has been reported; 0 stands in for it while the rest is tried. */
      push_number(lua, numbers[COLUMN_MIN] != RPG_NONE ? numbers[COLUMN_MIN] : 0);
    } else {
      lua_createtable(lua, 2, 0);
      push_number(lua, numbers[COLUMN_MIN]);
      append(lua);
      push_number(lua, numbers[COLUMN_MAX]);
      append(lua);
      if (numbers[COLUMN_STEP] != RPG_NONE)
        set_number(lua, "step", numbers[COLUMN_STEP]);
    }
    lua_rawset(lua, -3);
  }
  lua_setfield(lua, -2, "params");
}

/* Adds the row's modifier to the list on top. Of the columns from `when` on, it has just `sole`;
 * or all, if that is AFFIX_COLUMNS. */
static void append_modifier(lua_State *lua, const affix *whole, const rpg_affix_row *row,
                            rpg_affix_column sole) {
  if (!row->texts[COLUMN_STAT])
    return;
  lua_createtable(lua, 1, 1);
  lua_pushstring(lua, row->texts[COLUMN_STAT]);
  append(lua);
  if (sets_a_flag(row))
    lua_pushboolean(lua, strcmp(row->texts[COLUMN_MIN], "true") == 0);
  else
    push_param_name(lua, whole, row);
  lua_setfield(lua, -2, row->texts[COLUMN_OP] ? row->texts[COLUMN_OP] : "set");
  for (rpg_affix_column column = COLUMN_WHEN; column < AFFIX_COLUMNS; column++)
    if (row->texts[column] && (sole == column || sole == AFFIX_COLUMNS))
      (column == COLUMN_WHEN ? set_text : set_tags)(lua, rpg_affix_column_keys(true).items[column],
                                                    row->texts[column]);
  append(lua);
}

/* An affix has one line. A text that was filled down its rows counts once. */
static void set_joined_text(lua_State *lua, const affix *whole) {
  const char *latest = NULL;
  for (const rpg_affix_row *row = whole->first; row; row = row->next) {
    const char *text = row->texts[COLUMN_TEXT];
    if (!text || (latest && strcmp(text, latest) == 0))
      continue;
    lua_pushfstring(lua, latest ? ", %s" : "%s", text);
    lua_concat(lua, latest ? 2 : 1);
    latest = text;
  }
  if (latest)
    lua_setfield(lua, -2, "text");
}

static void push_options(lua_State *lua, const affix *whole) {
  lua_newtable(lua);
  for (rpg_affix_column column = COLUMN_KIND; column <= COLUMN_TAGS; column++)
    set_column(lua, whole->first, column);
  set_params(lua, whole);
  set_joined_text(lua, whole);
  lua_newtable(lua);
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    append_modifier(lua, whole, row, AFFIX_COLUMNS);
  lua_setfield(lua, -2, "modifiers");
}

/* ---- Trials ---- */

/* Pushes the engine's objection to the options on top, or nil. A trial defines nothing. */
static const char *submit(const loader *loading, const affix *whole, bool is_trial) {
  lua_State *lua = loading->call.lua;
  lua_pushvalue(lua, RPG_AFFIX_DEFINER_UPVALUE);
  lua_pushstring(lua, whole->first->texts[COLUMN_NAME]);
  lua_pushvalue(lua, -3);
  rpg_sheet_call_push_place(&loading->call, whole->first->number);
  lua_pushboolean(lua, is_trial);
  lua_call(lua, 4, 1);
  return lua_tostring(lua, -1);
}

/* Tries the options on top, and blames this cell for any objection. */
static bool passes(loader *loading, const affix *whole, const rpg_affix_row *row,
                   rpg_affix_column column) {
  rpg_sheet_call_spend(&loading->call, (uint64_t)COST_OF_A_TRIAL * whole->row_count);
  const char *objection = submit(loading, whole, true);
  if (objection)
    rpg_sheet_report(&loading->call.sheet, RPG_LOG_ERROR, row->number,
                     loading->rows.columns[column], "%s", objection);
  lua_pop(loading->call.lua, 1);
  return !objection;
}

static bool modifier_passes(loader *loading, const affix *whole, const rpg_affix_row *row,
                            rpg_affix_column column) {
  lua_State *lua = loading->call.lua;
  lua_newtable(lua);
  append_modifier(lua, whole, row, column);
  lua_setfield(lua, -2, "modifiers");
  bool has_passed = passes(loading, whole, row, column);
  set_text(lua, "modifiers", NULL);
  return has_passed;
}

/* The engine gives only its first objection, and knows no cells. So an affix that has failed is
 * built up again one cell at a time, leaving out each that fails. */
static void find_faulty_cells(loader *loading, const affix *whole) {
  lua_State *lua = loading->call.lua;
  const rpg_affix_row *first = whole->first;
  set_params(lua, whole);
  if (!passes(loading, whole, first, COLUMN_NAME))
    return;
  rpg_affix_row accepted = *first;
  for (rpg_affix_column column = COLUMN_KIND; column <= COLUMN_TAGS; column++) {
    set_column(lua, &accepted, column);
    if (passes(loading, whole, first, column))
      continue;
    set_text(lua, rpg_affix_column_keys(true).items[column == COLUMN_TAGS ? COLUMN_WEIGHT : column],
             NULL);
    accepted.numbers[column] = RPG_NONE;
  }
  for (const rpg_affix_row *row = first; row; row = row->next) {
    if (modifier_passes(loading, whole, row, COLUMN_STAT))
      for (rpg_affix_column column = COLUMN_WHEN; column < AFFIX_COLUMNS; column++)
        if (row->texts[column])
          modifier_passes(loading, whole, row, column);
    set_text(lua, "text", row->texts[COLUMN_TEXT]);
    passes(loading, whole, row, COLUMN_TEXT);
    set_text(lua, "text", NULL);
  }
}

/* Of the options on top. */
static void try_affix(loader *loading, const affix *whole) {
  lua_State *lua = loading->call.lua;
  rpg_sheet *sheet = &loading->call.sheet;
  /* This pays for defining it too, when it would be too late to refuse. */
  rpg_sheet_call_spend(&loading->call, (uint64_t)2 * COST_OF_A_TRIAL * whole->row_count);
  const char *objection = submit(loading, whole, true);
  if (objection) {
    size_t errors = sheet->error_count;
    lua_newtable(lua);
    find_faulty_cells(loading, whole);
    lua_pop(lua, 1);
    if (sheet->error_count == errors)
      rpg_sheet_report(sheet, RPG_LOG_ERROR, whole->first->number, RPG_SHEET_NO_COLUMN, "%s",
                       objection);
  }
  lua_pop(lua, 1);
}

/* Asks for more memory than the definitions will take, and lets it go: a sheet that is too large
 * fails here, and not halfway. */
static void prove_room(const loader *loading) {
  enum { BYTES_FOR_A_ROW = 3072, BYTES_FOR_A_BYTE = 16 };
  const rpg_sheet *sheet = &loading->call.sheet;
  size_t size = sheet->row_count * BYTES_FOR_A_ROW;
  for (size_t i = 0; i < sheet->row_count; i++)
    for (size_t column = 0; column < AFFIX_COLUMNS; column++)
      size +=
          BYTES_FOR_A_BYTE * strlen(rpg_sheet_cell(&sheet->rows[i], loading->rows.columns[column]));
  lua_newuserdatauv(loading->call.lua, size, 0);
  lua_pop(loading->call.lua, 1);
}

int rpg_sheets_affix_table(lua_State *lua) {
  loader loading = {0};
  rpg_sheet_call_begin(&loading.call, lua, rpg_affix_column_keys);
  if (rpg_affix_sheet_open(&loading.rows, &loading.call.sheet))
    gather_affixes(&loading);
  if (!loading.call.has_filters_option)
    rpg_affix_sheet_warn_of_filters(&loading.rows);

  lua_newtable(lua);
  const int names = lua_gettop(lua);
  lua_newtable(lua); /* their options */
  for (size_t i = 0; i < loading.affix_count; i++) {
    lua_pushstring(lua, loading.affixes[i].first->texts[COLUMN_NAME]);
    lua_rawseti(lua, names, (lua_Integer)i + 1);
    push_options(lua, &loading.affixes[i]);
    try_affix(&loading, &loading.affixes[i]);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  rpg_sheet_call_report(&loading.call);
  prove_room(&loading);

  for (size_t i = 0; i < loading.affix_count; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i + 1);
    submit(&loading, &loading.affixes[i], false);
    lua_pop(lua, 2);
  }
  lua_settop(lua, names);
  return 1;
}
