/* Frees the names and sets of tags that nothing uses.
 *
 * They are copied freely and carry no counts, which keeps hits and reads fast. So the collector is
 * conservative: it reads the engine's memory, and keeps whatever a word there points into, and each
 * name whose index and hash stand side by side. Whoever keeps only a name's index must keep the
 * name or its symbol too, or be listed in mark_keyed_lists().
 *
 * It cannot read the C stack, so it runs only between calls. A run costs as much as the engine has
 * memory, and is due when new names and sets have taken a share of that. */
#ifndef RPG_NAME_COLLECTOR_H
#define RPG_NAME_COLLECTOR_H

#include "core/names.h"

/* As rpg_collect_names(), for the start of a call, whose arguments may be names that only the
 * binding's stack holds. */
RPG_RARE void rpg_collect_before_call(rpg_world *world);

#endif
