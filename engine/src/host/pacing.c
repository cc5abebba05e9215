/* Real time, cut into fixed steps. */
#include "core/world.h"
#include "world/creation.h"

#include <math.h>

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
