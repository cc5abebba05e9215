/* The log of entities that have changed, behind rpg_list_changed().
 *
 * A mark is a position in the log. Positions go on growing across loads and resets, so an old mark
 * is known to be too old. The log is cleared once it is longer than a walk of the world.
 *
 * A stat notifies of a change only if it has been read since the previous one. So a query reads the
 * followed values of each entity that it gives, and of all entities when it cannot say which
 * changed. */
#ifndef RPG_CHANGE_LOG_H
#define RPG_CHANGE_LOG_H

#include "core/world.h"

/* For an entity that is new, or whose tags or followed values have changed. */
void rpg_log_change(rpg_world *world, rpg_entity *entity);
/* Moves the pending entities into the log, which keeps none of them in memory. */
void rpg_change_log_flush(rpg_world *world);
/* Makes every mark too old. */
void rpg_change_log_forget(rpg_world *world);

#endif
