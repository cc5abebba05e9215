/* The parts of the answer to a poll. page/types.js describes their shapes. Those that take the
 * world may disturb it: return_to_present() follows them. */
#ifndef RPGRUN_WORKBENCH_SECTIONS_H
#define RPGRUN_WORKBENCH_SECTIONS_H

#include "workbench/frame_history.h"

#include <jansson.h>

/* ---- All entities (overview.c) ---- */

/* What the list and the map show of those that differ. With `drawn` null, all do. Null if memory
 * is out. */
json_t *describe_changes(const rpg_snapshot *drawn, const rpg_snapshot *present);
json_t *describe_auras(rpg_world *world);
/* The names that edits choose from. */
json_t *describe_catalogue(rpg_world *world);

/* ---- One entity (details.c). JSON's null if there is none of that number. ---- */

json_t *describe_entity(rpg_world *world, const rpg_snapshot *present, int64_t number);
json_t *describe_value(rpg_world *world, rpg_entity_id entity, const rpg_value_view *value);

/* ---- Its abilities (abilities.c) ---- */

/* Of a long list, those that it has learned or is using are the last to be left out. */
json_t *describe_abilities(rpg_world *world, const rpg_entity_view *entity);

/* ---- The kept ticks (timeline.c) ---- */

/* The edits on the line, and one entity's buffs and one of its values along it. */
json_t *describe_timeline(const frame_history *kept, int64_t entity, const char *value);
/* The latest `count` lines up to the position whose topic or text has each word of `filter`. An
 * `entity` below 0 takes all. */
json_t *describe_log(const frame_history *kept, int64_t entity, const char *filter, int64_t count);

#endif
