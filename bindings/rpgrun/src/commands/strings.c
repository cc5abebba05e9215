/* rpgrun strings SCRIPT SHEET [LOCALE...]: writes the keys that lua/check/strings.lua finds. */
#include "commands/check.h"
#include "paths.h"
#include "platform.h"
#include "rpg/internal/sheets.h"
#include "rpg/internal/tooling.h"
#include "support.h"

#include <errno.h>
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

enum { SCRIPT, SHEET, FIRST_LOCALE };

typedef struct update {
  word_list operands;
  char *text; /* the new sheet; null until it has been made */
  lua_Integer key_count, new_count;
} update;

/* A sheet that is not there yet, or is empty, is a header. */
static const char *read_sheet(lua_State *lua, rpg_bytes name, rpg_bytes *contents) {
  FILE *stream = fopen(name.data, "rb");
  if (!stream && errno != ENOENT)
    luaL_error(lua, "cannot read '%s': %s", name.data, strerror(errno));
  const rpg_bytes old = stream ? read_all(stream) : (rpg_bytes){0};
  const bool has_failed = stream && ferror(stream);
  if (stream)
    fclose(stream);
  if (old.size > 0)
    lua_pushlstring(lua, old.data, old.size);
  else
    lua_pushstring(lua, has_ending(name.data, ".tsv") ? "key\tnotes\n" : "key,notes\n");
  free((void *)old.data);
  if (has_failed)
    luaL_error(lua, "cannot read '%s'", name.data);
  contents->data = lua_tolstring(lua, -1, &contents->size);
  return lua_pushstring(lua, name.data);
}

static int keep_result(lua_State *lua) {
  update *self = lua_touserdata(lua, lua_upvalueindex(1));
  self->key_count = luaL_checkinteger(lua, 1);
  self->new_count = luaL_checkinteger(lua, 3);
  self->text = copy_text(luaL_checkstring(lua, 2));
  return 0;
}

/* Sets `sheet_update`: see SheetUpdate in lua/check/strings.lua. */
static void offer_update(lua_State *lua, rpg_world *world, void *context) {
  const word_list operands = ((update *)context)->operands;
  lua_newtable(lua);
  lua_pushstring(lua, operands.items[SHEET]);
  lua_setfield(lua, -2, "path");
  lua_newtable(lua);
  for (size_t i = FIRST_LOCALE; i < operands.count; i++) {
    lua_pushstring(lua, operands.items[i]);
    lua_rawseti(lua, -2, (lua_Integer)i - FIRST_LOCALE + 1);
  }
  lua_setfield(lua, -2, "locales");
  rpg_sheets_push_strings_writer(lua, world, &(rpg_sheets_host){.read_file = read_sheet});
  lua_setfield(lua, -2, "extend");
  lua_pushlightuserdata(lua, context);
  lua_pushcclosure(lua, keep_result, 1);
  lua_setfield(lua, -2, "keep");
  lua_setfield(lua, -2, "sheet_update");
}

static bool is_locale(const char *word) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  return *word != '\0' && word[strspn(word, letters)] == '\0';
}

static bool are_operands_sound(word_list operands) {
  if (operands.count < FIRST_LOCALE) {
    complain("strings needs a script and a sheet, as in 'rpgrun strings main.lua strings.csv de'");
    return false;
  }
  const char *sheet = operands.items[SHEET];
  const bool is_named_as_sheet =
      has_ending(sheet, ".csv") || has_ending(sheet, ".tsv") || has_ending(sheet, ".txt");
  if (kind_of_path(sheet) == PATH_MISSING
          ? !is_named_as_sheet
          : kind_of_path(sheet) == PATH_FOLDER || is_script_name(sheet)) {
    complain("'%s' is not a sheet: its name should end in .csv, .tsv or .txt", sheet);
    return false;
  }
  for (size_t i = FIRST_LOCALE; i < operands.count; i++)
    if (!is_locale(operands.items[i])) {
      complain("'%s' is not a locale, such as de or pt-BR", operands.items[i]);
      return false;
    }
  return need_file(operands.items[SCRIPT]);
}

static enum exit_status run(const request *asked) {
  if (!are_operands_sound(asked->operands))
    return STATUS_USAGE;
  const char *sheet = asked->operands.items[SHEET];
  update self = {.operands = asked->operands};
  enum exit_status status = STATUS_FAILED;
  if (!load_as_checked(asked, asked->operands.items[SCRIPT], offer_update, &self) || !self.text) {
    complain("'%s' was not written", sheet);
  } else if (!rpg_replace_file(sheet, (rpg_bytes){self.text, strlen(self.text)})) {
    complain("cannot write '%s': %s", sheet, strerror(errno));
  } else {
    complain("wrote '%s': %ld key%s in use, %ld new", sheet, (long)self.key_count,
             self.key_count == 1 ? "" : "s", (long)self.new_count);
    status = STATUS_OK;
  }
  free(self.text);
  return status;
}

const command strings_command = {
    .name = "strings",
    .operands = "SCRIPT SHEET [LOCALE...]",
    .summary = "write the sheet of texts to translate",
    .details =
        "Loads SCRIPT as 'rpgrun check' does, and gives SHEET a row for each label and text that\n"
        "it lacks, and a column for each LOCALE that it lacks. All that SHEET has stays.",
    .example = "rpgrun strings main.lua strings.csv de zh",
    .option_groups = OPTIONS_GENERAL | OPTIONS_WORLD,
    .run = run,
    .yields_to_script = true,
};
