#ifndef RPGL_ITEMS_H
#define RPGL_ITEMS_H

#include "base/inputs.h"

/* An rpgl_reader of an rpg_item, from its table or the name of its base. */
void rpgl_read_item(rpgl_frame *frame, rpgl_input input, void *result);
/* The table that was equipped; one is made for gear that had none. Nil for a null id. */
void rpgl_push_gear(rpgl_frame *frame, rpg_gear_id gear);
/* Whether the table on top holds just what one made for the gear would. It neither allocates nor
 * raises. */
bool rpgl_is_item_of(rpgl_frame *frame, rpg_gear_id gear);

#endif
