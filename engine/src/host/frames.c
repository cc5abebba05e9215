/* What a game does every frame: turning real time into ticks, and exchanging values in bulk. */
#include "core/world.h"
#include "sim/entities/api_entry.h"
#include "sim/stats/cell.h"
#include "sim/stats/change.h"

#include <math.h>

/* ---- Real time, cut into fixed steps ---- */

#define LONGEST_CATCH_UP 3600.0
/* In ticks. Without it, a frame that lasts exactly one tick could round to none. */
#define TOLERANCE 1e-6

rpg_status rpg_set_catch_up(rpg_world *world, double seconds) {
  RPG_TRY(rpg_need_world(world));
  if (!(seconds > 0 && seconds <= LONGEST_CATCH_UP)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "the time to catch up must be above 0, at most %d",
                    (int)LONGEST_CATCH_UP);
  }
  world->host->catch_up = seconds;
  return RPG_OK;
}

rpg_status rpg_pace(rpg_world *world, double seconds, rpg_pacing *pacing) {
  RPG_TRY(rpg_need_rest(world, "advance"));
  if (!isfinite(seconds) || seconds < 0)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "the time must be finite and not negative");
  rpg_host *host = world->host;
  const double rate = rpg_number_to_double(world->settings.tick_rate);
  const double most = host->catch_up > 1 / rate ? host->catch_up : 1 / rate;
  const double counted = seconds < most ? seconds : most;
  const double owed = host->tick_fraction + counted * rate;
  const uint32_t ticks = (uint32_t)(owed + TOLERANCE);
  host->tick_fraction = owed > ticks ? owed - ticks : 0;
  RPG_OUT(pacing, (rpg_pacing){ticks, host->tick_fraction, seconds - counted});
  return RPG_OK;
}

rpg_status rpg_advance(rpg_world *world, double seconds, rpg_pacing *pacing) {
  rpg_pacing due;
  RPG_TRY(rpg_need_no_runtime(world));
  RPG_TRY(rpg_pace(world, seconds, &due));
  uint32_t ticks = 0;
  for (; ticks < due.ticks && !world->stopped; ticks++)
    RPG_TRY(rpg_tick(world));
  RPG_OUT(pacing, (rpg_pacing){ticks, due.fraction, due.dropped});
  return RPG_OK;
}

/* ---- Plain numbers ---- */

rpg_number rpg_number_of(double value) {
  rpg_number number = 0;
  return rpg_number_from_double(value, &number) ? number : INT64_MAX;
}

rpg_status rpg_get_double(rpg_world *world, rpg_entity_id entity, rpg_name name, double *value) {
  rpg_number number = 0;
  RPG_TRY(rpg_get(world, entity, name, &number));
  RPG_OUT(value, rpg_number_to_double(number));
  return RPG_OK;
}

rpg_status rpg_get_int(rpg_world *world, rpg_entity_id entity, rpg_name name, int64_t *value) {
  rpg_number number = 0;
  RPG_TRY(rpg_get(world, entity, name, &number));
  RPG_OUT(value, rpg_round(number) / RPG_ONE);
  return RPG_OK;
}

/* ---- Many entities ---- */

static rpg_status check_arrays(rpg_world *world, rpg_entity_list entities, const void *items) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_pointer(world, entities.count == 0 || (entities.items != NULL && items != NULL),
                           "an array"));
  for (size_t i = 0; i < entities.count; i++)
    RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(entities.items[i]), "an entity"));
  return RPG_OK;
}

static const rpg_entity *readable(const rpg_world *world, rpg_entity_id id) {
  const rpg_entity *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  return entity != NULL && entity->readable ? entity : NULL;
}

rpg_status rpg_get_many(rpg_world *world, rpg_entity_list entities, rpg_name name,
                        rpg_number *values) {
  RPG_TRY(check_arrays(world, entities, values));
  const rpg_value *value = NULL;
  RPG_FIND_NAME(value, world, RPG_DEFINITION_VALUE, name);
  for (size_t i = 0; i < entities.count; i++) {
    const rpg_cell *cell = rpg_indexed_cell(world, entities.items[i], value);
    values[i] = RPG_LIKELY(cell != NULL) ? cell->value : RPG_NONE;
    if (cell == NULL && readable(world, entities.items[i]) != NULL)
      RPG_TRY(rpg_get(world, entities.items[i], name, &values[i]));
  }
  return RPG_OK;
}

rpg_status rpg_get_positions(rpg_world *world, rpg_entity_list entities, rpg_point *positions) {
  RPG_TRY(check_arrays(world, entities, positions));
  for (size_t i = 0; i < entities.count; i++) {
    const rpg_entity *entity = readable(world, entities.items[i]);
    positions[i] =
        entity != NULL ? rpg_position_of(world, entity) : (rpg_point){RPG_NONE, RPG_NONE, RPG_NONE};
  }
  return RPG_OK;
}

static rpg_entity *movable(const rpg_world *world, rpg_entity_id id) {
  rpg_entity *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  return rpg_is_valid(entity) ? entity : NULL;
}

static rpg_status set_positions(rpg_world *world, rpg_entity_list entities,
                                const rpg_point *positions) {
  RPG_TRY(check_arrays(world, entities, positions));
  for (size_t i = 0; i < entities.count; i++) {
    const rpg_point to = positions[i];
    const bool in_range = rpg_in_range(to.x) && rpg_in_range(to.y) && rpg_in_range(to.z);
    if (!in_range && movable(world, entities.items[i]) != NULL)
      return rpg_fail(world, RPG_ERROR_ARGUMENT, "position %u is out of range", (unsigned)i);
  }
  for (size_t i = 0; i < entities.count; i++) {
    rpg_entity *entity = movable(world, entities.items[i]);
    if (entity != NULL) {
      rpg_store(world, entity, rpg_built_in(world, RPG_VALUE_X), positions[i].x);
      rpg_store(world, entity, rpg_built_in(world, RPG_VALUE_Y), positions[i].y);
      rpg_store(world, entity, rpg_built_in(world, RPG_VALUE_Z), positions[i].z);
    }
  }
  return RPG_OK;
}

rpg_status rpg_set_positions(rpg_world *world, rpg_entity_list entities,
                             const rpg_point *positions) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, set_positions(world, entities, positions));
}
