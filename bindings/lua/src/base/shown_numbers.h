/* The numbers that a sandbox shows for objects in place of their addresses, as in "table: #7". An
 * object gets the next when it is first shown, so they owe nothing to what else has been made, and
 * a save can hold them. */
#ifndef RPGL_SHOWN_NUMBERS_H
#define RPGL_SHOWN_NUMBERS_H

#include "base/binding.h"

void rpgl_open_shown_numbers(rpgl_frame *frame);
/* 0 if it has none. It neither allocates nor raises. */
lua_Integer rpgl_shown_number(const rpgl_frame *frame, rpgv_value object);
void rpgl_set_shown_number(rpgl_frame *frame, rpgv_value object, lua_Integer number);

#endif
