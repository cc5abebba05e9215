/* Raising errors, and returning refusals. */
#include "base/errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_place(char place[RPGL_PLACE_SIZE], const lua_Debug *record, int line) {
  snprintf(place, RPGL_PLACE_SIZE, "%s:%d", record->short_src, line);
}

static bool is_standard_library(const lua_Debug *record) {
  static const char folder[] = "@rpg/";
  return strncmp(record->source, folder, sizeof folder - 1) == 0;
}

/* What the standard library does for a script is put down to the line that asked for it. */
void rpgl_find_place(lua_State *lua, char place[RPGL_PLACE_SIZE]) {
  lua_Debug record;
  place[0] = '\0';
  for (int level = 0; lua_getstack(lua, level, &record); level++) {
    if (lua_getinfo(lua, "Sl", &record) && record.currentline > 0) {
      write_place(place, &record, record.currentline);
      if (!is_standard_library(&record))
        return;
    } else if (place[0] != '\0') {
      return;
    }
  }
}

const char *rpgl_definition_place(rpgl_frame *frame) {
  char *place = RPGL_SCRATCH(frame, char, RPGL_PLACE_SIZE);
  rpgl_find_place(frame->lua, place);
  return place[0] != '\0' ? place : NULL;
}

/* Raises the message on top of the stack. */
static _Noreturn void raise_message(rpgl_frame *frame, rpg_status status) {
  lua_State *lua = frame->lua;
  char place[RPGL_PLACE_SIZE];
  if (frame->culprit != 0) {
    lua_Debug record;
    rpgl_push_ref(lua, frame->culprit);
    lua_getinfo(lua, ">S", &record);
    write_place(place, &record, record.linedefined);
  } else {
    rpgl_find_place(lua, place);
  }
  if (place[0] != '\0')
    lua_pushfstring(lua, "%s: %s", place, lua_tostring(lua, -1));
  if (status == RPG_ERROR_LIMIT) {
    lua_pushvalue(lua, -1);
    rpgl_store(lua, &frame->binding->limit_error_ref);
  }
  for (;;) /* lua_error is not declared as never returning */
    lua_error(lua);
}

void rpgl_fail(rpgl_frame *frame, const char *format, ...) {
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(frame->lua, format, arguments);
  va_end(arguments);
  raise_message(frame, RPG_ERROR_SCRIPT);
}

void rpgl_fail_unknown(rpgl_frame *frame, const char *kind, const rpg_speller *speller) {
  if (speller->best)
    rpgl_fail(frame, "unknown %s '%s' (did you mean '%s'?)", kind, speller->word, speller->best);
  rpgl_fail(frame, "unknown %s '%s'", kind, speller->word);
}

void rpgl_fail_status(rpgl_frame *frame, rpg_status status) {
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  lua_pushstring(frame->lua, rpg_error_message(frame->world));
  raise_message(frame, status);
}

void rpgl_offer_words(rpg_speller *speller, const rpgl_word *words) {
  for (; words && *words != NO_WORD; words++)
    rpg_speller_offer(speller, rpgl_word_texts[*words]);
}

void rpgl_offer_definitions(rpgl_frame *frame, rpg_speller *speller, rpg_definition_kind kind) {
  rpg_name_list names;
  rpgl_check(frame, rpg_list_definitions(frame->world, kind, &names));
  for (size_t i = 0; i < names.count; i++)
    rpg_speller_offer(speller, rpg_borrow_text(frame->world, names.items[i]));
}

int rpgl_refuse(rpgl_frame *frame, rpg_status status) {
  rpgl_check(frame, status);
  lua_pushnil(frame->lua);
  lua_pushstring(frame->lua, rpg_status_name(status));
  return 2;
}

int rpgl_return_status(rpgl_frame *frame, rpg_status status) {
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  lua_pushboolean(frame->lua, true);
  return 1;
}
