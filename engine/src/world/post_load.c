/* Removing orphans, starting new effects and raising `loaded`. */
#include "world/post_load.h"

#include "sim/combat/death.h"
#include "sim/effects/hooks.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"

void rpg_orphan(rpg_world *world, rpg_object *object) {
  object->owned = true;
  RPG_PUSH(world->zone, world->post_load.orphans, rpg_objects_handle(&world->objects, object));
}

void rpg_orphans_remove(rpg_world *world, uint32_t kept) {
  rpg_post_load_work *post_load = &world->post_load;
  for (uint32_t i = kept; i < post_load->orphans.count; i++) {
    rpg_object *orphan = rpg_objects_find(&world->objects, post_load->orphans.items[i]);
    if (orphan != NULL && orphan->live)
      rpg_object_remove(world, orphan);
  }
  post_load->orphans.count = kept;
  if (kept == 0)
    RPG_ARRAY_FREE(world->zone, post_load->orphans);
}

void rpg_finish_catching_up(rpg_world *world, rpg_entity *entity) {
  rpg_hold(entity);
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    if (effect->object.live && !effect->started)
      rpg_effect_start(world, effect);
  rpg_die_if_out_of_life(world, entity);
  rpg_unhold(world, entity);
}

/* Unlike other events, `loaded` gets no queue entry just in case a queued run comes to wait for it:
 * an overload would leave that entry in the queue, where a world that was never saved has none. */
static void raise_loaded(rpg_world *world) {
  rpg_entity *entity = world->entities.world;
  const rpg_event_type *type = rpg_built_in_event(world, RPG_ON_LOADED);
  rpg_event_instance *instance = rpg_event_instance_create(world, RPG_EVENT_PLAIN, 0);
  if (rpg_has_queue_listeners(entity, type))
    rpg_announce(world, entity, type, instance);
  else if (rpg_host_wants_events(world->host))
    rpg_notify_host(world, entity, type, instance);
  rpg_dispatch(world, entity, type, instance);
  rpg_event_instance_release(world, instance);
}

void rpg_post_load_step(rpg_world *world) {
  rpg_begin_work(world);
  rpg_orphans_remove(world, 0);
  rpg_finish_catching_up(world, world->entities.world);
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    rpg_finish_catching_up(world, entity);
  world->post_load.pending = false;
  raise_loaded(world);
  (void)rpg_leave(world, RPG_OK);
}
