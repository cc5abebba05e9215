/* Raising errors that carry the script's file and line, and turning statuses into results. */
#ifndef RPGL_ERRORS_H
#define RPGL_ERRORS_H

#include "base/binding.h"

enum { RPGL_PLACE_SIZE = LUA_IDSIZE + 16 };

/* Writes the "file:line" of the innermost Lua function of `lua`, or "". Does not allocate. */
void rpgl_find_place(lua_State *lua, char place[RPGL_PLACE_SIZE]);
/* The same for a definition; null if no Lua function is running. */
const char *rpgl_definition_place(rpgl_frame *frame);

/* `format` is lua_pushfstring's. */
_Noreturn void rpgl_fail(rpgl_frame *frame, const char *format, ...);
/* "unknown KIND 'word' (did you mean 'best'?)" */
_Noreturn void rpgl_fail_unknown(rpgl_frame *frame, const char *kind, const rpg_speller *speller);
/* With the engine's message. */
_Noreturn void rpgl_fail_status(rpgl_frame *frame, rpg_status status);

void rpgl_offer_words(rpg_speller *speller, const rpgl_word *words);
void rpgl_offer_definitions(rpgl_frame *frame, rpg_speller *speller, rpg_definition_kind kind);

/* Raises if the status is an error; a refusal passes. */
static inline void rpgl_check(rpgl_frame *frame, rpg_status status) {
  if (RPG_IS_ERROR(status))
    rpgl_fail_status(frame, status);
}

/* For a status that is not RPG_OK: raises an error, or returns a refusal as `nil, reason`. */
int rpgl_refuse(rpgl_frame *frame, rpg_status status);
/* The results of an action that has none of its own: `true`, or as rpgl_refuse(). */
int rpgl_return_status(rpgl_frame *frame, rpg_status status);

#endif
