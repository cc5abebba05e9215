#ifndef RPGL_RELOAD_H
#define RPGL_RELOAD_H

#include "base/binding.h"

/* The innermost module that `require` is running on this thread, or null. */
const char *rpgl_running_module(rpgl_frame *frame);
/* The tables of rpg.memo. It neither allocates nor raises. */
void rpgl_empty_memos(rpgl_frame *frame);

#endif
