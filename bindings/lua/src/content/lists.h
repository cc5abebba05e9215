/* Merging a list of content that has been rearranged both in play and by a patch.
 *
 * Elsewhere a table's changes are applied key by key. An insertion or a removal gives a list's
 * items other keys, so two of them are merged item by item, as version control merges lines. */
#ifndef RPGL_LISTS_H
#define RPGL_LISTS_H

#include "base/workspace.h"

typedef struct rpgl_sequence {
  rpgv_value *items; /* null if the table's integer keys are not 1 to `count` */
  size_t count;
} rpgl_sequence;

/* A copy of the table's items, in the workspace. */
rpgl_sequence rpgl_sequence_of(const rpgl_workspace *work, rpgv_table *table);
/* Whether both are lists, and differ in length or only in order. */
bool rpgl_is_rearranged(rpgl_sequence before, rpgl_sequence after);
/* `played` with the patch's additions and removals. A nil stands for an item that is gone. */
rpgl_sequence rpgl_merge_lists(const rpgl_workspace *work, rpgl_sequence base, rpgl_sequence played,
                               rpgl_sequence patched);
/* Replaces all that the table has under integer keys. */
void rpgl_set_items(lua_State *lua, rpgv_table *table, rpgl_sequence list);

#endif
