/* What a file adds to another file's list while a game is in play, as by `table.insert`.
 *
 * The baseline gets the items where a fresh start would put them, whatever play has done to the
 * list. After a reload they take the places of those that the module had added before. */
#ifndef RPGL_REGISTRIES_H
#define RPGL_REGISTRIES_H

#include "content/content.h"

/* `before` is what the table held when the loading began, and `reloaded` is a module or nil. False,
 * with nothing done, if the table is no list, or the loading did more than add items to it. */
bool rpgl_register_items(rpgl_frame *frame, rpgl_content *list, rpgv_table *before,
                         rpgv_value reloaded);

/* Whether the module, which may be nil, has made items that were added to another's list. */
bool rpgl_has_items_of(const rpgl_frame *frame, const rpgl_content *list, rpgv_value module);

#endif
