/* The binding's branch of a save: `data`, items' and events' tables, and the handles in them.
 * These are the functions of rpg_script; their context is the binding. */
#ifndef RPGL_SAVES_H
#define RPGL_SAVES_H

#include "base/binding.h"
#include "rpg/tree.h"

void rpgl_save_tables(void *context, rpg_saving *saving);

#endif
