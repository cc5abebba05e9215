/* The page's edits. Each is a JSON object with a "kind" and the members that its kind needs, and is
 * applied as an input, so that a recording holds it. */
#ifndef RPGRUN_WORKBENCH_EDITS_H
#define RPGRUN_WORKBENCH_EDITS_H

#include "rpg/runtime.h"

#include <jansson.h>

/* Gives a copy that means the same in another run. Each {"field", "typed"} in it has become a
 * number or an entity's, a buff's key its place among those of its name, and each entity has its
 * name beside it. Null, with the world's error set, if a text is no number or the buff is gone. */
json_t *resolve_edit(rpg_world *world, const json_t *edit);
/* For a resolved edit, in this run or another. A refusal is an error, with a message. */
rpg_status apply_edit(rpg_runtime *runtime, const json_t *edit);

#endif
