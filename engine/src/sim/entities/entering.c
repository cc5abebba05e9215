#include "sim/entities/entering.h"

rpg_status rpg_enter_to_define(rpg_world *world) {
  RPG_TRY(rpg_need_world(world));
  const bool reloading = world->definitions.reload != NULL;
  world->calls.frozen -= reloading;
  const rpg_status status = rpg_enter_to_grow(world);
  world->calls.frozen += reloading;
  return status;
}
