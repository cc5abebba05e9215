/* What a game does every frame: turn real time into ticks, and exchange data with many entities. */
#ifndef RPG_FRAMES_H
#define RPG_FRAMES_H

#include "rpg/entities.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Real time. What is left over belongs to the host: a restore does not rewind it. ---- */

typedef struct rpg_pacing {
  uint32_t ticks;
  double fraction; /* of the next tick that has passed, from 0 to below 1: for interpolation */
  double dropped;  /* seconds beyond rpg_set_catch_up(), which the world will never see */
} rpg_pacing;

/* Runs the ticks that `seconds` of real time make due, but none once the world is stopped.
 * RPG_ERROR_ARGUMENT if `seconds` is negative or not finite; else it fails as rpg_tick(). */
RPG_API rpg_status rpg_advance(rpg_world *world, double seconds, rpg_pacing *pacing);
/* Only counts those ticks, for a host with work to do between them. Any world allows it. */
RPG_API rpg_status rpg_pace(rpg_world *world, double seconds, rpg_pacing *pacing);
/* The most real time that one of those calls counts, so that a slow frame cannot cause a slower
 * one: 0.25 s at first, and never less than a tick. RPG_ERROR_ARGUMENT unless in (0, 3600]. */
RPG_API rpg_status rpg_set_catch_up(rpg_world *world, double seconds);

/* ---- Many entities at once ----
 * Each array is the caller's and has an item for each entity. A null array or id is
 * RPG_ERROR_ARGUMENT. An entity that is gone is no error: it reads as RPG_NONE, and is not moved.
 */

/* RPG_ERROR_UNKNOWN if there is no such value; RPG_ERROR_LIMIT at the memory limit. */
RPG_API rpg_status rpg_get_many(rpg_world *world, rpg_entity_list entities, rpg_name name,
                                rpg_number *values);
RPG_API rpg_status rpg_get_positions(rpg_world *world, rpg_entity_list entities,
                                     rpg_point *positions);
/* One change: watchers run when all have moved. RPG_ERROR_ARGUMENT if a point is out of range. */
RPG_API rpg_status rpg_set_positions(rpg_world *world, rpg_entity_list entities,
                                     const rpg_point *positions);

#ifdef __cplusplus
}
#endif
#endif
