/* How play ends, and the metrics that it gathers. */
#ifndef RPG_OUTCOME_H
#define RPG_OUTCOME_H

#include "core/world.h"

/* As rpg_add_metric(), inside a call. */
rpg_status rpg_metric_add(rpg_world *world, rpg_name name, rpg_number amount);

#endif
