/* The edits that the page can ask for, each as an input that a recording holds. */
#ifndef RPGRUN_WORKBENCH_EDITS_H
#define RPGRUN_WORKBENCH_EDITS_H

#include "rpg/runtime.h"

#include <jansson.h>

/* `edit` has a "kind", and the members that its kind needs. */
rpg_status apply_edit(rpg_runtime *runtime, const json_t *edit);

#endif
