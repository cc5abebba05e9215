/* `rpg.read_table`, `rpg.affix_table` and `rpg.strings`, for any Lua state that has the `rpg`
 * module. */
#ifndef RPG_SHEETS_H
#define RPG_SHEETS_H

#include "rpg/internal/derivation.h"

#include <lua.h>

/* What the owner of the state does for them. Each may raise an error. */
typedef struct rpg_sheets_host {
  /* Finds and reads a sheet. It leaves on the stack the path that messages show, and returns it. */
  const char *(*read_file)(lua_State *lua, rpg_bytes name, rpg_bytes *contents);
  /* Charges the script's budget. May be null. */
  void (*spend)(lua_State *lua, uint64_t instructions);
  /* Gives the result, which must last while the function that asked for it runs. May be null: a
   * sheet is then parsed into Lua's heap. */
  const void *(*parse)(lua_State *lua, const rpg_derivation *parsing);
} rpg_sheets_host;

/* Adds the functions to the module on top of the stack. `host` is copied. */
void rpg_sheets_open(lua_State *lua, rpg_world *world, const rpg_sheets_host *host);

/* rpg_load_strings(), once its arguments are checked. */
rpg_status rpg_sheets_load_strings(rpg_world *world, const char *name, rpg_bytes bytes);

/* ---- For tools ---- */

typedef enum rpg_lone_cell {
  RPG_LONE_TEXT,
  RPG_LONE_NUMBER,
  RPG_LONE_AMBIGUOUS, /* "1,250". As in a formula, "1.250" is one and a quarter */
  RPG_LONE_OUT_OF_RANGE
} rpg_lone_cell;

/* Reads a text as a cell that has no sheet around it to show the decimal mark. */
rpg_lone_cell rpg_sheets_read_lone_cell(const char *text, rpg_number *number);

/* Pushes an `rpg.strings` that logs nothing, and returns the translated keys as a set for each
 * locale, and a list of `{ severity, place, message }`. `module` is as rpg_sheets_open() left it.
 */
void rpg_sheets_push_strings_inspector(lua_State *lua, int module);
/* Pushes a `function(path, options, { keys, notes, locales })`, each of those a list. It returns
 * the sheet with the rows and columns that it lacked, and how many rows those are. */
void rpg_sheets_push_strings_writer(lua_State *lua, rpg_world *world, const rpg_sheets_host *host);

#endif
