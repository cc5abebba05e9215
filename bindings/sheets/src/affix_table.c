/* `rpg.affix_table`: defines the affixes of a sheet, all or none.
 *
 * The engine gets the defs that came with the parsed sheet. The options of `rpg.affix` are made
 * from the rows only on demand: for `rpg.definition`, and for the trials that find the cells at
 * fault if the engine refuses a def. */
#include "affix_rows.h"
#include "call.h"
#include "rpg/internal/script.h"
#include "rpg/items.h"
#include "text.h"

#include <lauxlib.h>
#include <string.h>

enum { COST_OF_A_TRIAL = 500, COST_OF_A_ROW = 100 };

typedef rpg_sheet_affix affix;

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

/* Pushes the next tag, and moves past it. False at the end. */
static bool push_next_tag(lua_State *lua, const char **tags) {
  rpg_bytes tag;
  return rpg_next_tag(tags, &tag) && lua_pushlstring(lua, tag.data, tag.size);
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
  lua_createtable(lua, 1, 0);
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

static void set_params(lua_State *lua, const affix *whole) {
  lua_createtable(lua, 0, 1);
  for (const rpg_affix_row *row = whole->first; row; row = row->next) {
    if (sets_a_flag(row) || (row->is_trigger && !row->texts[COLUMN_MIN]))
      continue;
    const rpg_number *numbers = row->numbers;
    lua_pushstring(lua, rpg_param_name_of(whole, row).text);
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
    lua_pushstring(lua, rpg_param_name_of(whole, row).text);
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
  for (rpg_buff_param param; rpg_next_buff_param(&text, &param);) {
    is_well_formed &= param.name.size > 0;
    if (param.name.size == 0)
      continue;
    lua_pushlstring(lua, param.name.data, param.name.size);
    lua_pushvalue(lua, -1);
    is_well_formed &= lua_rawget(lua, -3) == LUA_TNIL;
    lua_pop(lua, 1);
    lua_pushlstring(lua, param.formula.data, param.formula.size);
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

static void set_joined_text(lua_State *lua, const affix *whole) {
  const rpg_affix_row *row = rpg_next_text_row(whole, NULL);
  lua_pushstring(lua, row ? row->texts[COLUMN_TEXT] : NULL);
  while (row && (row = rpg_next_text_row(whole, row)) != NULL) {
    lua_pushliteral(lua, RPG_TEXT_SEPARATOR);
    lua_pushstring(lua, row->texts[COLUMN_TEXT]);
    lua_concat(lua, 3);
  }
  lua_setfield(lua, -2, "text");
}

static bool has_triggers(const affix *whole) {
  const rpg_affix_row *row = whole->first;
  while (row && !(row->is_trigger && row->texts[COLUMN_ON]))
    row = row->next;
  return row != NULL;
}

static void push_options(lua_State *lua, const affix *whole) {
  enum { USUAL_OPTIONS = 8 };
  lua_createtable(lua, 0, USUAL_OPTIONS);
  for (rpg_affix_column column = COLUMN_KIND; column <= COLUMN_AFFIX_TAGS; column++)
    set_column(lua, whole->first, column);
  set_params(lua, whole);
  set_joined_text(lua, whole);
  lua_createtable(lua, 1, 0);
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    append_modifier(lua, whole, row, AFFIX_COLUMNS);
  lua_setfield(lua, -2, "modifiers");
  if (!has_triggers(whole))
    return;
  lua_newtable(lua);
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    if (row->is_trigger)
      append_trigger(lua, row, AFFIX_COLUMNS);
  lua_setfield(lua, -2, "triggers");
}

/* Gives the options of the affix that is packed in its upvalue. */
static int unpack_options(lua_State *lua) {
  const char *packed = lua_tostring(lua, lua_upvalueindex(1));
  rpg_affix_row *rows = lua_newuserdatauv(lua, rpg_packed_row_count(packed) * sizeof *rows, 0);
  const affix whole = rpg_unpack_affix(packed, rows);
  push_options(lua, &whole);
  return 1;
}

/* ---- Trials ---- */

/* Pushes the engine's objection to the options on top, or nil. It defines nothing. */
static const char *try_options(const rpg_sheet_call *call, const affix *whole) {
  lua_State *lua = call->lua;
  lua_pushvalue(lua, RPG_AFFIX_CHECKER_UPVALUE);
  lua_pushstring(lua, whole->first->texts[COLUMN_NAME]);
  lua_pushvalue(lua, -3);
  lua_call(lua, 2, 1);
  return lua_tostring(lua, -1);
}

/* Tries the options on top, and blames this cell for any objection. */
static bool passes(rpg_sheet_call *call, const affix *whole, const rpg_affix_row *row,
                   rpg_affix_column column) {
  rpg_sheet_call_spend(call, (uint64_t)COST_OF_A_TRIAL * whole->row_count);
  const char *objection = try_options(call, whole);
  if (objection)
    rpg_sheet_report(&call->sheet, RPG_LOG_ERROR, row->number, call->affixes.columns[column], "%s",
                     objection);
  lua_pop(call->lua, 1);
  return !objection;
}

/* Tries the row's modifier or trigger with one of its cells. */
static bool cell_passes(rpg_sheet_call *call, const affix *whole, const rpg_affix_row *row,
                        rpg_affix_column column) {
  lua_State *lua = call->lua;
  const char *list = row->is_trigger ? "triggers" : "modifiers";
  lua_newtable(lua);
  if (row->is_trigger)
    append_trigger(lua, row, column);
  else
    append_modifier(lua, whole, row, column);
  lua_setfield(lua, -2, list);
  bool has_passed = passes(call, whole, row, column);
  set_text(lua, list, NULL);
  return has_passed;
}

static void try_cells(rpg_sheet_call *call, const affix *whole, const rpg_affix_row *row) {
  if (!cell_passes(call, whole, row, row->is_trigger ? COLUMN_ON : COLUMN_STAT))
    return;
  bool has_failed[AFFIX_COLUMNS] = {0}; /* so that an action's details are not blamed for it */
  for (rpg_affix_column column = COLUMN_WHEN; column < AFFIX_COLUMNS; column++)
    if (row->texts[column] && !has_failed[rpg_affix_action_of(column)])
      has_failed[column] = !cell_passes(call, whole, row, column);
}

/* The engine gives only its first objection, and knows no cells. So an affix that has failed is
 * built up again one cell at a time, leaving out each that fails. */
static void find_faulty_cells(rpg_sheet_call *call, const affix *whole) {
  lua_State *lua = call->lua;
  const rpg_affix_row *first = whole->first;
  set_params(lua, whole);
  if (!passes(call, whole, first, COLUMN_NAME))
    return;
  rpg_affix_row accepted = *first;
  for (rpg_affix_column column = COLUMN_KIND; column <= COLUMN_AFFIX_TAGS; column++) {
    set_column(lua, &accepted, column);
    if (passes(call, whole, first, column))
      continue;
    const bool is_in_weights = column == COLUMN_TAGS || column == COLUMN_NOT_ON;
    const char *key = rpg_affix_column_keys().items[is_in_weights ? COLUMN_WEIGHT : column];
    set_text(lua, column == COLUMN_AFFIX_TAGS ? "tags" : key, NULL);
    accepted.texts[column] = NULL;
    accepted.numbers[column] = RPG_NONE;
  }
  for (const rpg_affix_row *row = first; row; row = row->next) {
    try_cells(call, whole, row);
    set_text(lua, "text", row->texts[COLUMN_TEXT]);
    passes(call, whole, row, COLUMN_TEXT);
    set_text(lua, "text", NULL);
  }
}

static bool are_buff_params(lua_State *lua, const char *text) {
  lua_newtable(lua);
  const bool is_well_formed = set_buff_params(lua, text);
  lua_pop(lua, 1);
  return is_well_formed;
}

/* Reports what the engine would accept, though it is not what the cells mean. */
static void check_cells(rpg_sheet_call *call, const affix *whole) {
  lua_State *lua = call->lua;
  rpg_sheet *sheet = &call->sheet;
  const size_t *columns = call->affixes.columns;
  if (whole->first->texts[COLUMN_NOT_ON] && !whole->first->texts[COLUMN_TAGS])
    rpg_sheet_report(sheet, RPG_LOG_ERROR, whole->first->number, columns[COLUMN_NOT_ON],
                     "it makes exceptions to 'tags', which this affix leaves empty");
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    if (row->texts[COLUMN_PARAMS] && !are_buff_params(lua, row->texts[COLUMN_PARAMS]))
      rpg_sheet_report(sheet, RPG_LOG_ERROR, row->number, columns[COLUMN_PARAMS],
                       "'%.60s' must give each param once, as in 'by = 0.3; per_second = value'",
                       row->texts[COLUMN_PARAMS]);
}

/* Of the options on top. */
static void try_affix(rpg_sheet_call *call, const affix *whole) {
  lua_State *lua = call->lua;
  rpg_sheet *sheet = &call->sheet;
  const char *objection = try_options(call, whole);
  if (objection) {
    size_t errors = sheet->error_count;
    lua_newtable(lua);
    find_faulty_cells(call, whole);
    lua_pop(lua, 1);
    if (sheet->error_count == errors)
      rpg_sheet_report(sheet, RPG_LOG_ERROR, whole->first->number, RPG_SHEET_NO_COLUMN, "%s",
                       objection);
  }
  lua_pop(lua, 1);
}

/* ---- The whole ---- */

/* "file:row" for each affix. */
static const char *const *list_places(const rpg_sheet_call *call) {
  const size_t path_length = strlen(call->path);
  const size_t size = path_length + 1 + RPG_NUMBER_TEXT_SIZE;
  const char **places = RPG_SHEET_NEW(&call->sheet, const char *, call->affixes.count);
  char *place = rpg_sheet_allocate(&call->sheet, call->affixes.count, size);
  for (size_t i = 0; i < call->affixes.count; i++, place += size) {
    places[i] = memcpy(place, call->path, path_length);
    place[path_length] = ':';
    rpg_number_format(RPG_INT(call->affixes.items[i].first->number), place + path_length + 1);
  }
  return places;
}

/* Pushes the list of their names, and then the engine's first objection, or else nil once all are
 * defined. */
static const char *define_all(const rpg_sheet_call *call) {
  lua_State *lua = call->lua;
  const rpg_affix_list *affixes = &call->affixes;
  rpg_affix_batch batch = {affixes->defs, list_places(call), affixes->count};
  lua_createtable(lua, (int)affixes->count, 0);
  const int names = lua_gettop(lua);
  lua_pushvalue(lua, RPG_AFFIX_DEFINER_UPVALUE);
  lua_pushvalue(lua, names);
  lua_createtable(lua, (int)affixes->count, 0);
  for (size_t i = 0; i < affixes->count; i++) {
    lua_pushstring(lua, affixes->defs[i].effect.name);
    lua_rawseti(lua, names, (lua_Integer)i + 1);
    lua_pushlstring(lua, affixes->items[i].packed.data, affixes->items[i].packed.size);
    lua_pushcclosure(lua, unpack_options, 1);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  lua_pushlightuserdata(lua, &batch);
  lua_call(lua, 3, 1);
  return lua_tostring(lua, -1);
}

int rpg_sheets_affix_table(lua_State *lua) {
  rpg_sheet_call call;
  rpg_column_choice choice = {0};
  rpg_sheet_call_begin(&call, lua, &choice);
  rpg_sheet_call_spend(&call, (uint64_t)call.sheet.row_count * COST_OF_A_ROW);
  const affix *affixes = call.affixes.items;
  for (size_t i = 0; i < call.affixes.count; i++) {
    /* This pays for defining and trying it, when it would be too late to refuse. */
    rpg_sheet_call_spend(&call, (uint64_t)2 * COST_OF_A_TRIAL * affixes[i].row_count);
    check_cells(&call, &affixes[i]);
  }

  const char *objection = NULL;
  if (call.sheet.error_count == 0) {
    rpg_sheet_call_report(&call); /* the warnings, since nothing may fail after the definitions */
    call.sheet.problem_count = 0;
    objection = define_all(&call);
    if (!objection) {
      lua_pop(lua, 1);
      return 1;
    }
  }
  for (size_t i = 0; i < call.affixes.count; i++) {
    push_options(lua, &affixes[i]);
    try_affix(&call, &affixes[i]);
    lua_pop(lua, 1);
  }
  rpg_sheet_call_report(&call);
  return luaL_error(lua, "%s: %s", call.path, objection); /* each passes, but not all together */
}
