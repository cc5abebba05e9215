/* Starting a dry run, and keeping the cooldowns that it may not write. */
#include "sim/combat/dry_run.h"

#include "core/arguments.h"
#include "sim/entities/api_entry.h"

#include <assert.h>

typedef struct rpg_dry_cooldown {
  const rpg_entity *owner;
  rpg_list_key key;
} rpg_dry_cooldown;

rpg_status rpg_prepare_dry_run(rpg_world *world, rpg_entity_id id, const rpg_hit_def *def,
                               rpg_hit *hit, rpg_entity **target) {
  RPG_TRY(rpg_admit(world));
  RPG_TRY(rpg_hit_from_def(world, def, hit));
  RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(id), "the entity"));
  *target = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  return *target == NULL ? RPG_REFUSED_GONE : rpg_refuse_life_change(world, *target);
}

rpg_status rpg_run_dry(rpg_world *world, rpg_entity *target, const rpg_hit *hit,
                       rpg_number *removed) {
  assert((hit->dry_run->explainer == NULL) != (hit->dry_run->averager == NULL));
  rpg_hold(target); /* released without settling, since a dry run must not run watchers */
  const rpg_status status = rpg_apply_damage(world, target, hit, removed);
  target->holds--;
  if (hit->dry_run->cooldowns.items != NULL)
    RPG_ARRAY_FREE(world->zone, hit->dry_run->cooldowns);
  return status;
}

void rpg_start_dry_cooldown(rpg_world *world, rpg_dry_run *run, const rpg_entity *owner,
                            rpg_list_key key) {
  RPG_PUSH(world->zone, run->cooldowns, (rpg_dry_cooldown){owner, key});
}

bool rpg_has_dry_cooldown(rpg_world *world, const rpg_dry_run *run, const rpg_entity *owner,
                          rpg_list_key key) {
  rpg_charge_walk(world, run->cooldowns.count);
  for (uint32_t i = 0; i < run->cooldowns.count; i++)
    if (run->cooldowns.items[i].owner == owner && run->cooldowns.items[i].key == key)
      return true;
  return false;
}
