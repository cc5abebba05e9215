/* Settling entities after a change. */
#include "sim/stats/settle.h"

#include "sim/abilities/cast.h"
#include "sim/combat/death.h"
#include "sim/effects/activity.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/watcher.h"

#include <assert.h>

/* Effects' conditions can switch one another on and off for ever. */
enum { MAX_ROUNDS = 64 };

/* Gives all that changed on the way. */
static rpg_mask settle_until_stable(rpg_world *world, rpg_entity *entity) {
  rpg_mask *pending = &entity->changed[RPG_CHANNEL_SETTLE];
  rpg_mask all_changed = 0;
  bool following = false;
  int round = 0;
  for (; *pending != 0 && rpg_is_valid(entity); round++) {
    const rpg_mask changed = *pending;
    *pending = 0;
    all_changed |= changed;
    if (round == MAX_ROUNDS) {
      rpg_file_report(world, RPG_ERROR_LOOP, NULL, entity,
                      "effects keep switching one another on and off through their `when`", NULL);
    }
    if (round < MAX_ROUNDS && rpg_effects_test_conditions(world, entity, changed)) {
      *pending |= changed; /* resources follow once the modifiers have stopped moving */
      continue;
    }
    following |= rpg_resources_follow(world, entity, changed);
    if (*pending == 0) {
      if (following) {
        rpg_resources_end_following(world, entity);
        following = false;
      }
      if (round < MAX_ROUNDS)
        rpg_die_if_out_of_life(world, entity);
    }
  }
  if (round > MAX_ROUNDS)
    rpg_effects_note_unsettled(world, entity);
  *pending = 0;
  return all_changed;
}

void rpg_settle(rpg_world *world, rpg_entity *entity) {
  assert(entity->holds == 0);
  entity->holds++;
  const rpg_mask all_changed = settle_until_stable(world, entity);
  entity->holds--;
  if (rpg_is_valid(entity)) {
    rpg_motions_wake(world, entity, all_changed);
    rpg_auras_notice(world, entity, all_changed);
    if ((world->definitions.interrupting_flags & all_changed) != 0)
      rpg_casts_check_flags(world, entity);
    rpg_watchers_run(world, entity, all_changed);
  }
}

void rpg_settle_all(rpg_world *world) {
  rpg_entity_array *listed = &world->changes[RPG_CHANNEL_SETTLE];
  /* A call that holds the world's entity has not finished changing those that read it. */
  while (listed->count > 0 && world->entities.world->holds == 0) {
    /* The batch leaves the list, or each watcher's own calls would settle the rest inside it. */
    rpg_sort_buffer batch = rpg_borrow_sort_buffer(world);
    for (uint32_t i = 0; i < listed->count; i++) {
      listed->items[i]->settle_listed = false;
      RPG_PUSH(world->zone, batch, (rpg_sort_item){listed->items[i], {listed->items[i]->number}});
    }
    listed->count = 0;
    rpg_sort(world->zone, &batch);
    for (uint32_t i = 0; i < batch.count; i++) {
      rpg_hold(batch.items[i].item);
      rpg_unhold(world, batch.items[i].item);
      rpg_release(world, batch.items[i].item);
    }
    rpg_return_sort_buffer(world, batch);
  }
}
