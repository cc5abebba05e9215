/* Tables that saves leave out: those of rpg.transient; and those of rpg.memo, for what has been
 * worked out from definitions, which reloads and resets also empty. */
#ifndef RPGL_TRANSIENTS_H
#define RPGL_TRANSIENTS_H

#include "base/binding.h"

void rpgl_open_transients(rpgl_frame *frame);
/* For the table on top. */
void rpgl_set_transient(rpgl_frame *frame, bool is_memo);

/* These neither allocate nor raise. */
bool rpgl_is_transient(const rpgl_frame *frame, rpgv_value table);
void rpgl_empty_memos(rpgl_frame *frame);

#endif
