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
  rpg_column_choice choice;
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

static void append_weights(lua_State *lua, const char *tags, rpg_number weight) {
  while (push_next_tag(lua, &tags)) {
    lua_createtable(lua, 2, 0);
    lua_insert(lua, -2);
    append(lua);
    push_number(lua, weight);
    append(lua);
    append(lua);
  }
}

/* The first tag that an item has counts, so those that rule the affix out go first. */
static void set_weights(lua_State *lua, const rpg_affix_row *row, const char *not_on) {
  const rpg_number given = row->numbers[COLUMN_WEIGHT];
  const rpg_number weight = given != RPG_NONE ? given : rpg_default_affix_def().weight;
  lua_newtable(lua);
  append_weights(lua, not_on, 0);
  append_weights(lua, row->texts[COLUMN_TAGS] ? row->texts[COLUMN_TAGS] : "", weight);
  lua_setfield(lua, -2, "weight");
}

/* What the first row's `column` says, with what the columns before it must add. */
static void set_column(lua_State *lua, const rpg_affix_row *row, rpg_affix_column column) {
  const char *key = rpg_affix_column_keys().items[column];
  if (!row->texts[column])
    return;
  if (column == COLUMN_TAGS || column == COLUMN_NOT_ON)
    set_weights(lua, row, column == COLUMN_NOT_ON ? row->texts[column] : "");
  else if (column == COLUMN_AFFIX_TAGS)
    set_tags(lua, "tags", row->texts[column]);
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
    if (sets_a_flag(row) || (row->is_trigger && !row->texts[COLUMN_MIN]))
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
  for (rpg_affix_column column = COLUMN_WHEN; column <= COLUMN_NONE_OF; column++)
    if (row->texts[column] && (sole == column || sole == AFFIX_COLUMNS))
      (column == COLUMN_WHEN ? set_text : set_tags)(lua, rpg_affix_column_keys().items[column],
                                                    row->texts[column]);
  append(lua);
}

/* Sets `params` from a text such as "a = 1; b = value". False if it has another form. */
static bool set_buff_params(lua_State *lua, const char *text) {
  bool is_well_formed = true;
  lua_newtable(lua);
  for (size_t length = 0; *text; text += length + (text[length] == ';')) {
    length = strcspn(text, ";");
    const char *equals = memchr(text, '=', length);
    const rpg_bytes name = rpg_trim((rpg_bytes){text, equals ? (size_t)(equals - text) : length});
    if (!equals || name.size == 0 || name.size > RPG_MAX_NAME_LENGTH) {
      is_well_formed &= !equals && name.size == 0;
      continue;
    }
    const rpg_bytes formula =
        rpg_trim((rpg_bytes){equals + 1, length - (size_t)(equals + 1 - text)});
    lua_pushlstring(lua, name.data, name.size);
    lua_pushvalue(lua, -1);
    is_well_formed &= lua_rawget(lua, -3) == LUA_TNIL;
    lua_pop(lua, 1);
    lua_pushlstring(lua, formula.data, formula.size);
    lua_rawset(lua, -3);
  }
  lua_setfield(lua, -2, "params");
  return is_well_formed;
}

/* Adds the row's trigger to the list on top. Beside `on` it has just `sole`, and the action that
 * this belongs to; or all, if that is AFFIX_COLUMNS. */
static void append_trigger(lua_State *lua, const rpg_affix_row *row, rpg_affix_column sole) {
  const char *texts[AFFIX_COLUMNS] = {0};
  bool acts = false;
  for (rpg_affix_column column = COLUMN_WHEN; column < AFFIX_COLUMNS; column++) {
    if (sole == AFFIX_COLUMNS || column == sole || column == rpg_affix_action_of(sole))
      texts[column] = row->texts[column];
    acts |= texts[column] && column >= COLUMN_HEAL && column == rpg_affix_action_of(column);
  }
  if (!row->texts[COLUMN_ON])
    return;
  lua_newtable(lua);
  set_text(lua, "on", row->texts[COLUMN_ON]);
  set_text(lua, "when", texts[COLUMN_WHEN]);
  for (rpg_affix_column column = COLUMN_CHANCE; column <= COLUMN_EMIT; column++)
    set_text(lua, rpg_affix_column_keys().items[column], texts[column]);
  if (!acts) /* a stand-in, while the other cells are tried */
    set_text(lua, "heal", "0");
  if (texts[COLUMN_DAMAGE]) {
    lua_newtable(lua);
    set_text(lua, "amount", texts[COLUMN_DAMAGE]);
    set_text(lua, "type", texts[COLUMN_DAMAGE_TYPE]);
    lua_setfield(lua, -2, "damage");
  }
  if (texts[COLUMN_APPLY]) {
    lua_newtable(lua);
    set_text(lua, "buff", texts[COLUMN_APPLY]);
    set_text(lua, "duration", texts[COLUMN_DURATION]);
    set_text(lua, "stacks", texts[COLUMN_STACKS]);
    if (texts[COLUMN_PARAMS])
      set_buff_params(lua, texts[COLUMN_PARAMS]);
    lua_setfield(lua, -2, "apply");
  }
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
  for (rpg_affix_column column = COLUMN_KIND; column <= COLUMN_AFFIX_TAGS; column++)
    set_column(lua, whole->first, column);
  set_params(lua, whole);
  set_joined_text(lua, whole);
  lua_newtable(lua);
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    append_modifier(lua, whole, row, AFFIX_COLUMNS);
  lua_setfield(lua, -2, "modifiers");
  lua_newtable(lua);
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    if (row->is_trigger)
      append_trigger(lua, row, AFFIX_COLUMNS);
  if (lua_rawlen(lua, -1) > 0)
    lua_setfield(lua, -2, "triggers");
  else
    lua_pop(lua, 1);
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

/* Tries the row's modifier or trigger with one of its cells. */
static bool cell_passes(loader *loading, const affix *whole, const rpg_affix_row *row,
                        rpg_affix_column column) {
  lua_State *lua = loading->call.lua;
  const char *list = row->is_trigger ? "triggers" : "modifiers";
  lua_newtable(lua);
  if (row->is_trigger)
    append_trigger(lua, row, column);
  else
    append_modifier(lua, whole, row, column);
  lua_setfield(lua, -2, list);
  bool has_passed = passes(loading, whole, row, column);
  set_text(lua, list, NULL);
  return has_passed;
}

static void try_cells(loader *loading, const affix *whole, const rpg_affix_row *row) {
  if (!cell_passes(loading, whole, row, row->is_trigger ? COLUMN_ON : COLUMN_STAT))
    return;
  bool has_failed[AFFIX_COLUMNS] = {0}; /* so that an action's details are not blamed for it */
  for (rpg_affix_column column = COLUMN_WHEN; column < AFFIX_COLUMNS; column++)
    if (row->texts[column] && !has_failed[rpg_affix_action_of(column)])
      has_failed[column] = !cell_passes(loading, whole, row, column);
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
  for (rpg_affix_column column = COLUMN_KIND; column <= COLUMN_AFFIX_TAGS; column++) {
    set_column(lua, &accepted, column);
    if (passes(loading, whole, first, column))
      continue;
    const bool is_in_weights = column == COLUMN_TAGS || column == COLUMN_NOT_ON;
    const char *key = rpg_affix_column_keys().items[is_in_weights ? COLUMN_WEIGHT : column];
    set_text(lua, column == COLUMN_AFFIX_TAGS ? "tags" : key, NULL);
    accepted.texts[column] = NULL;
    accepted.numbers[column] = RPG_NONE;
  }
  for (const rpg_affix_row *row = first; row; row = row->next) {
    try_cells(loading, whole, row);
    set_text(lua, "text", row->texts[COLUMN_TEXT]);
    passes(loading, whole, row, COLUMN_TEXT);
    set_text(lua, "text", NULL);
  }
}

/* Reports what the engine would accept, though it is not what the cells mean. */
static void check_cells(loader *loading, const affix *whole) {
  lua_State *lua = loading->call.lua;
  rpg_sheet *sheet = &loading->call.sheet;
  const size_t *columns = loading->rows.columns;
  if (whole->first->texts[COLUMN_NOT_ON] && !whole->first->texts[COLUMN_TAGS])
    rpg_sheet_report(sheet, RPG_LOG_ERROR, whole->first->number, columns[COLUMN_NOT_ON],
                     "it makes exceptions to 'tags', which this affix leaves empty");
  lua_newtable(lua);
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    if (row->texts[COLUMN_PARAMS] && !set_buff_params(lua, row->texts[COLUMN_PARAMS]))
      rpg_sheet_report(sheet, RPG_LOG_ERROR, row->number, columns[COLUMN_PARAMS],
                       "'%.60s' must give each param once, as in 'by = 0.3; per_second = value'",
                       row->texts[COLUMN_PARAMS]);
  lua_pop(lua, 1);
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
  rpg_sheet_call_begin(&loading.call, lua, &loading.choice);
  if (rpg_affix_sheet_open(&loading.rows, &loading.call.sheet))
    gather_affixes(&loading);
  rpg_affix_sheet_warn_of_sets(&loading.rows, &loading.choice);

  lua_newtable(lua);
  const int names = lua_gettop(lua);
  lua_newtable(lua); /* their options */
  for (size_t i = 0; i < loading.affix_count; i++) {
    lua_pushstring(lua, loading.affixes[i].first->texts[COLUMN_NAME]);
    lua_rawseti(lua, names, (lua_Integer)i + 1);
    push_options(lua, &loading.affixes[i]);
    check_cells(&loading, &loading.affixes[i]);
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
