/* `rpg.affix_table`: defines the affixes of a sheet, all or none.
 *
 * The engine gets the defs that came with the parsed sheet. Further ones are made from the rows on
 * demand: for `rpg.definition`, and for the trials that find the cells at fault if the engine
 * refuses a def. */
#include "affix_rows.h"
#include "call.h"
#include "rpg/internal/lua.h"
#include "rpg/internal/script.h"
#include "rpg/items.h"
#include "text.h"

#include <lauxlib.h>
#include <string.h>

enum { COST_OF_A_TRIAL = 500, COST_OF_A_ROW = 100 };

typedef rpg_sheet_affix affix;

/* ---- Defs on demand ---- */

/* The blocks go in the table on top. */
static void *allocate_block(void *context, size_t size) {
  lua_State *lua = context;
  void *block = memset(lua_newuserdatauv(lua, size, 0), 0, size);
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
  return block;
}

/* Pushes a table that keeps the def's memory. */
static rpg_affix_def push_def(lua_State *lua, const affix *whole) {
  lua_newtable(lua);
  return rpg_affix_def_of(&(rpg_sheet){.source = {.allocate = allocate_block, .context = lua}},
                          whole);
}

static rpg_affix_row *push_rows(lua_State *lua, size_t count) {
  return lua_newuserdatauv(lua, count * sizeof(rpg_affix_row), 0);
}

/* Takes the name of one of the affixes that are packed in its upvalue, and gives its options. */
static int unpack_options(lua_State *lua) {
  const rpg_packed_affix packed =
      rpg_find_packed_affix(lua_tostring(lua, lua_upvalueindex(1)), lua_tostring(lua, 1));
  const affix whole = rpg_unpack_affix(packed, push_rows(lua, packed.row_count));
  const rpg_affix_def def = push_def(lua, &whole);
  rpg_lua_push_affix_options(lua, &def);
  return 1;
}

/* ---- What the engine would accept, though it is not what the cells mean ---- */

static bool is_among(rpg_bytes name, const char *params) {
  for (rpg_buff_param param; rpg_next_buff_param(&params, &param);)
    if (param.name.size == name.size && memcmp(param.name.data, name.data, name.size) == 0)
      return true;
  return false;
}

/* Such as "a = 1; b = value". One with more than an effect can have is left to the engine. */
static bool are_buff_params(const char *text) {
  enum { MOST_COMPARED = 65 };
  size_t count = 0;
  for (rpg_buff_param param; rpg_next_buff_param(&text, &param); count++)
    if (param.name.size == 0 || (count < MOST_COMPARED && is_among(param.name, text)))
      return false;
  return true;
}

static void check_cells(rpg_sheet_call *call, const affix *whole) {
  rpg_sheet *sheet = &call->sheet;
  const size_t *columns = call->affixes.columns;
  if (whole->first->texts[COLUMN_NOT_ON] && !whole->first->texts[COLUMN_TAGS])
    rpg_sheet_report(sheet, RPG_LOG_ERROR, whole->first->number, columns[COLUMN_NOT_ON],
                     "it makes exceptions to 'tags', which this affix leaves empty");
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    if (row->texts[COLUMN_PARAMS] && !are_buff_params(row->texts[COLUMN_PARAMS]))
      rpg_sheet_report(sheet, RPG_LOG_ERROR, row->number, columns[COLUMN_PARAMS],
                       "'%.60s' must give each param once, as in 'by = 0.3; per_second = value'",
                       row->texts[COLUMN_PARAMS]);
}

/* ---- Trials: a copy of an affix's rows, with some of their cells ---- */

typedef struct trial {
  rpg_sheet_call *call;
  const affix *whole;
  affix copy; /* its rows are an array */
} trial;

static void copy_cell(rpg_affix_row *copy, const rpg_affix_row *row, rpg_affix_column column) {
  copy->texts[column] = row->texts[column];
  copy->numbers[column] = row->numbers[column];
}

static void empty_cell(rpg_affix_row *copy, rpg_affix_column column) {
  copy->texts[column] = NULL;
  copy->numbers[column] = RPG_NONE;
}

/* Cells that have been reported get stand-ins, or are left out, so that the rest can be tried. */
static void mend(rpg_affix_row *copy) {
  bool acts = false;
  for (rpg_affix_column column = COLUMN_HEAL; column < AFFIX_COLUMNS; column++) {
    if (!copy->texts[rpg_affix_action_of(column)])
      empty_cell(copy, column);
    acts |= copy->texts[column] != NULL;
  }
  if (copy->texts[COLUMN_PARAMS] && !are_buff_params(copy->texts[COLUMN_PARAMS]))
    empty_cell(copy, COLUMN_PARAMS);
  if (copy->is_trigger && !acts)
    copy->texts[COLUMN_HEAL] = "0";
  if (!copy->is_trigger && !copy->texts[COLUMN_MIN])
    copy->numbers[COLUMN_MIN] = 0;
  if (!copy->texts[COLUMN_OP])
    copy->texts[COLUMN_OP] = rpg_operation_name(RPG_OP_SET);
}

static void copy_row(rpg_affix_row *copy, const rpg_affix_row *row, bool is_bare) {
  rpg_affix_row *next = copy->next;
  *copy = *row;
  copy->next = next;
  for (rpg_affix_column column = COLUMN_KIND; is_bare && column < AFFIX_COLUMNS; column++)
    if (column < COLUMN_OP || column > COLUMN_STEP)
      empty_cell(copy, column);
  mend(copy);
}

/* A bare affix has only its name and its params. */
static void copy_rows(trial *self, bool is_bare) {
  rpg_affix_row *copy = self->copy.first;
  for (const rpg_affix_row *row = self->whole->first; row; row = row->next, copy++) {
    copy->next = row->next ? copy + 1 : NULL;
    copy_row(copy, row, is_bare);
  }
}

/* Pushes the engine's objection to the copy, or nil. It defines nothing. */
static const char *push_objection(const trial *self) {
  lua_State *lua = self->call->lua;
  rpg_affix_def def = push_def(lua, &self->copy);
  lua_pushvalue(lua, RPG_AFFIX_CHECKER_UPVALUE);
  lua_pushlightuserdata(lua, &def);
  lua_call(lua, 1, 1);
  lua_remove(lua, -2);
  return lua_tostring(lua, -1);
}

/* Tries the copy, and blames this cell for any objection. */
static bool passes(const trial *self, const rpg_affix_row *row, rpg_affix_column column) {
  rpg_sheet_call *call = self->call;
  rpg_sheet_call_spend(call, (uint64_t)COST_OF_A_TRIAL * self->copy.row_count);
  const char *objection = push_objection(self);
  if (objection)
    rpg_sheet_report(&call->sheet, RPG_LOG_ERROR, row->number, call->affixes.columns[column], "%s",
                     objection);
  lua_pop(call->lua, 1);
  return !objection;
}

/* Tries the row's modifier or trigger with one of its cells, and the action that this belongs to.
 */
static bool cell_passes(const trial *self, rpg_affix_row *copy, const rpg_affix_row *row,
                        rpg_affix_column column) {
  const rpg_affix_row bare = *copy;
  empty_cell(copy, COLUMN_HEAL);
  copy_cell(copy, row, row->is_trigger ? COLUMN_ON : COLUMN_STAT);
  copy_cell(copy, row, rpg_affix_action_of(column));
  copy_cell(copy, row, column);
  mend(copy);
  const bool has_passed = passes(self, row, column);
  *copy = bare;
  return has_passed;
}

static void try_cells(const trial *self, rpg_affix_row *copy, const rpg_affix_row *row) {
  if (!cell_passes(self, copy, row, row->is_trigger ? COLUMN_ON : COLUMN_STAT))
    return;
  bool has_failed[AFFIX_COLUMNS] = {0}; /* so that an action's details are not blamed for it */
  for (rpg_affix_column column = COLUMN_WHEN; column < AFFIX_COLUMNS; column++)
    if (row->texts[column] && !has_failed[rpg_affix_action_of(column)])
      has_failed[column] = !cell_passes(self, copy, row, column);
}

/* The engine gives only its first objection, and knows no cells. So an affix that has failed is
 * built up again one cell at a time, leaving out each that fails. */
static void find_faulty_cells(trial *self) {
  const rpg_affix_row *first = self->whole->first;
  rpg_affix_row *copy = self->copy.first;
  copy_rows(self, true);
  if (!passes(self, first, COLUMN_NAME))
    return;
  for (rpg_affix_column column = COLUMN_KIND; column <= COLUMN_AFFIX_TAGS; column++) {
    copy_cell(copy, first, column);
    if (!passes(self, first, column))
      empty_cell(copy, column);
  }
  for (const rpg_affix_row *row = first; row; row = row->next, copy++) {
    try_cells(self, copy, row);
    copy_cell(copy, row, COLUMN_TEXT);
    passes(self, row, COLUMN_TEXT);
    empty_cell(copy, COLUMN_TEXT);
  }
}

static void try_affix(rpg_sheet_call *call, const affix *whole) {
  lua_State *lua = call->lua;
  rpg_sheet *sheet = &call->sheet;
  trial self = {call, whole, {0}};
  for (const rpg_affix_row *row = whole->first; row; row = row->next)
    self.copy.row_count++;
  self.copy.first = push_rows(lua, self.copy.row_count);
  copy_rows(&self, false);
  const char *objection = push_objection(&self);
  if (objection) {
    const size_t errors = sheet->error_count;
    find_faulty_cells(&self);
    if (sheet->error_count == errors)
      rpg_sheet_report(sheet, RPG_LOG_ERROR, whole->first->number, RPG_SHEET_NO_COLUMN, "%s",
                       objection);
  }
  lua_pop(lua, 2);
}

/* ---- The whole ---- */

typedef struct place_writer {
  const affix *affixes;
  char *text, *row; /* "file:row", and where in that the row begins */
} place_writer;

static place_writer begin_places(const rpg_sheet_call *call) {
  const size_t length = strlen(call->path);
  char *text = RPG_SHEET_NEW(&call->sheet, char, length + 1 + RPG_NUMBER_TEXT_SIZE);
  memcpy(text, call->path, length);
  text[length] = ':';
  return (place_writer){call->affixes.items, text, text + length + 1};
}

static const char *write_place(void *context, size_t index) {
  const place_writer *self = context;
  rpg_number_format(RPG_INT(self->affixes[index].first->number), self->row);
  return self->text;
}

/* Pushes the list of their names, and then the engine's first objection, or else nil once all are
 * defined. */
static const char *define_all(const rpg_sheet_call *call) {
  lua_State *lua = call->lua;
  const rpg_affix_list *affixes = &call->affixes;
  place_writer places = begin_places(call);
  rpg_affix_batch batch = {affixes->defs, affixes->count, write_place, &places};
  lua_createtable(lua, (int)affixes->count, 0);
  const int names = lua_gettop(lua);
  lua_pushvalue(lua, RPG_AFFIX_DEFINER_UPVALUE);
  lua_pushvalue(lua, names);
  for (size_t i = 0; i < affixes->count; i++) {
    lua_pushstring(lua, affixes->defs[i].effect.name);
    lua_rawseti(lua, names, (lua_Integer)i + 1);
  }
  lua_pushlstring(lua, affixes->packed.data, affixes->packed.size);
  lua_pushcclosure(lua, unpack_options, 1);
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
  for (size_t i = 0; i < call.affixes.count; i++)
    try_affix(&call, &affixes[i]);
  rpg_sheet_call_report(&call);
  return luaL_error(lua, "%s: %s", call.path, objection); /* each passes, but not all together */
}
