#ifndef RPGL_RELOAD_H
#define RPGL_RELOAD_H

#include "base/binding.h"

/* The innermost module that `require` is running on this thread, or null. */
const char *rpgl_running_module(rpgl_frame *frame);
/* The table of the modules that have been required, by name. */
void rpgl_push_modules(rpgl_frame *frame);

#endif
