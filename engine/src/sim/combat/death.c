/* Killing and reviving entities. */
#include "sim/combat/death.h"

#include "sim/abilities/cast.h"
#include "sim/combat/explain.h"
#include "sim/effects/hooks.h"
#include "sim/effects/pool.h"
#include "sim/effects/source.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/stats/resource.h"
#include "sim/stats/settle.h"

static bool is_out_of_life(rpg_world *world, const rpg_entity *entity) {
  const rpg_cell *life = entity->alive ? rpg_life_cell(world, entity) : NULL;
  return life != NULL && life->value == 0;
}

static void set_alive(rpg_world *world, rpg_entity *entity, bool alive) {
  entity->alive = alive;
  world->auras.stale = true;
  rpg_note_change(world, entity, rpg_built_in(world, RPG_VALUE_ALIVE));
  RPG_TRACE(world, entity, "entity", "%s", alive ? "revived" : "died");
}

bool rpg_begin_death(rpg_world *world, rpg_entity *entity, rpg_event_instance *hit) {
  /* Damage from a `dying` hook does not start a second death: life is tested again below. */
  if (entity->dying || !is_out_of_life(world, entity))
    return false;
  entity->dying = true;
  rpg_dispatch(world, entity, rpg_built_in_event(world, RPG_ON_DYING), hit);
  entity->dying = false;
  if (!is_out_of_life(world, entity))
    return false;
  if (world->host->account != NULL)
    rpg_account_for_death(world, hit);
  set_alive(world, entity, false);
  entity->deaths++;
  rpg_buffs_mark_at_death(world, entity);
  return true;
}

void rpg_finish_death(rpg_world *world, rpg_entity *entity, rpg_event_instance *hit) {
  /* Rules get the event even if a hook has despawned the entity since. */
  rpg_event_instance_reopen_dispatch(hit);
  rpg_raise(world, entity, rpg_built_in_event(world, RPG_ON_DIED), hit);
  rpg_raise_hit_event(world, hit->source, RPG_ON_KILLED, hit);
  rpg_buffs_finish_marked(world, entity);
  rpg_casts_lose_target(world, entity);
  if (!entity->alive) {
    rpg_auras_note_death(world, entity);
    rpg_source_is_lost(world, entity);
  }
}

static void die_without_source(rpg_world *world, void *object, void *unused) {
  (void)unused;
  rpg_entity *entity = object;
  rpg_event_instance *hit = rpg_event_instance_of_hit(world, NULL, entity, world->names->no_tags);
  hit->event.landed = true;
  rpg_hold(entity);
  if (rpg_begin_death(world, entity, hit))
    rpg_finish_death(world, entity, hit);
  rpg_event_instance_release(world, hit);
  rpg_unhold(world, entity);
}

void rpg_die_if_out_of_life(rpg_world *world, rpg_entity *entity) {
  if (!entity->dying && is_out_of_life(world, entity))
    rpg_run_or_defer(world, die_without_source, entity, NULL);
}

static rpg_status revive(rpg_world *world, rpg_entity_id id, rpg_number life) {
  rpg_entity *entity = NULL;
  if (life != RPG_NONE && (life <= 0 || !rpg_in_range(life)))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "the life to revive with must be above 0");
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  if (entity->alive)
    return RPG_REFUSED_ALIVE;
  rpg_value *resource = world->definitions.life;
  const rpg_number maximum = rpg_maximum(world, entity, resource);
  const rpg_number full = resource->max != NULL ? maximum : rpg_max(resource->initial, RPG_ONE);
  rpg_cell *cell = rpg_life_cell(world, entity);
  if (cell != NULL && maximum == 0)
    return RPG_REFUSED_DEAD;
  rpg_hold(entity);
  if (cell != NULL) {
    cell->maximum = maximum;
    rpg_resource_write(world, entity, resource, cell,
                       life == RPG_NONE ? full : rpg_min(life, maximum));
  }
  set_alive(world, entity, true);
  rpg_raise_plain(world, entity, RPG_ON_REVIVED);
  rpg_unhold(world, entity);
  return RPG_OK;
}

rpg_status rpg_revive(rpg_world *world, rpg_entity_id entity, rpg_number life) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, revive(world, entity, life));
}
