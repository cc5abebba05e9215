/* Scheduling and firing delayed events. */
#include "sim/events/delay.h"

#include "core/backlog.h"
#include "core/clock.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"

#include <assert.h>

rpg_delay *rpg_delay_create(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                            rpg_event_instance *instance, int64_t due) {
  rpg_delay *delay = rpg_object_create(world, RPG_OBJECT_DELAY, sizeof *delay);
  rpg_object_publish(world, &delay->object);
  delay->entity = entity;
  delay->type = type;
  delay->instance = instance;
  delay->serial = rpg_next_serial(world);
  rpg_keyed_list_join(world, entity, rpg_key(RPG_LIST_DELAYS, 0, 0), &delay->in_entity);
  rpg_wheel_set(&world->delay_timers, &delay->timer, due, world->now);
  return delay;
}

void rpg_delay_remove(rpg_world *world, rpg_object *object) {
  rpg_delay *delay = (rpg_delay *)object;
  rpg_wheel_cancel(&world->delay_timers, &delay->timer);
  rpg_keyed_list_leave(delay->entity, rpg_key(RPG_LIST_DELAYS, 0, 0), &delay->in_entity);
  rpg_event_instance_release(world, delay->instance);
  delay->instance = NULL;
  rpg_object_end(world, object);
}

static void fire(rpg_world *world, rpg_delay *delay) {
  assert(!rpg_timer_is_set(&delay->timer));
  rpg_begin_work(world);
  rpg_event_instance *instance = rpg_event_instance_retain(delay->instance);
  rpg_delay_remove(world, &delay->object);
  RPG_TRACE(world, delay->entity, "event", "emitted '%s', as set earlier",
            delay->type->definition.symbol->text);
  rpg_raise(world, delay->entity, delay->type, instance);
  rpg_event_instance_release(world, instance);
  (void)rpg_leave(world, RPG_OK);
}

void rpg_delays_step(rpg_world *world) {
  rpg_sort_buffer *due = &world->due;
  assert(world->due.count == 0);
  rpg_wheel_advance(&world->delay_timers, world->now);
  for (rpg_node *taken = rpg_wheel_take(&world->delay_timers, world->now); taken != NULL;) {
    const rpg_timer *timer = rpg_wheel_pop(&world->delay_timers, &taken);
    rpg_delay *delay = rpg_retain(RPG_CONTAINER(rpg_delay, timer, timer));
    RPG_PUSH(world->zone, *due, (rpg_sort_item){delay, {delay->serial}});
  }
  if (due->count == 0)
    return;
  rpg_sort(world->zone, due);
  rpg_backlog_sort(world, RPG_OBJECT_DELAY, due);
  rpg_begin_step(world, RPG_STEP_DELAYS);
  for (uint32_t i = 0; i < due->count; i++) {
    rpg_delay *delay = due->items[i].item;
    if (delay->object.live && !rpg_has_time_for(world, RPG_OBJECT_DELAY, delay))
      rpg_wheel_set(&world->delay_timers, &delay->timer, world->now + 1, world->now);
    else if (delay->object.live)
      fire(world, delay);
    rpg_release(world, delay);
  }
  due->count = 0;
}

static rpg_status emit_after(rpg_world *world, rpg_entity_id id, rpg_number seconds, rpg_name name,
                             const rpg_emit_def *def, rpg_timer_id *timer) {
  RPG_ACCEPT_DEF(world, emit, def);
  rpg_entity *entity = NULL;
  rpg_event_type *type = NULL;
  RPG_TRY(rpg_need_number(world, seconds, "the time"));
  RPG_TRY(rpg_emit_check(world, id, name, def, &entity, &type));
  RPG_TRY(rpg_need_room(world, world->objects.live_counts[RPG_OBJECT_DELAY],
                        world->settings.limits.timers, "timers"));
  const rpg_delay *delay = rpg_delay_create(
      world, entity, type, rpg_event_instance_of_fields(world, def->fields, def->attachment),
      rpg_tick_after(world, rpg_ticks(world, seconds)));
  RPG_OUT(timer, RPG_ID(rpg_timer_id, world, delay));
  return RPG_OK;
}

rpg_status rpg_emit_after(rpg_world *world, rpg_entity_id entity, rpg_number seconds,
                          rpg_name event, const rpg_emit_def *def, rpg_timer_id *timer) {
  const rpg_emit_def defaults = rpg_default_emit_def();
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, emit_after(world, entity, seconds, event, def ? def : &defaults, timer));
}
