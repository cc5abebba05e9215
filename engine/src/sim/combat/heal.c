#include "sim/combat/heal.h"

#include "sim/combat/damage.h"
#include "sim/effects/hooks.h"
#include "sim/entities/entering.h"
#include "sim/events/event.h"
#include "sim/stats/resource.h"
#include "sim/stats/settle.h"

static rpg_status run_heal(rpg_world *world, rpg_event_instance *heal) {
  rpg_entity *target = heal->target;
  rpg_event *event = &heal->event;
  const rpg_list hooks = rpg_hooks_for(target, RPG_ON_TAKING_HEAL);
  if (hooks.first != NULL) {
    event->open = true;
    rpg_dispatch_list(world, hooks, heal);
    event->open = false;
    RPG_TRY(rpg_refuse_life_change(world, target));
    RPG_TRY(event->cancel ? RPG_REFUSED_CANCELLED : RPG_OK);
  }

  const rpg_number maximum = rpg_maximum(world, target, world->definitions.life);
  rpg_cell *life = rpg_life_cell(world, target);
  const rpg_number restored = rpg_clamp(maximum - life->value, 0, event->amount);
  event->excess = event->amount - restored;
  event->amount = restored;
  event->landed = true;
  heal->revised = true;
  rpg_resource_write(world, target, world->definitions.life, life, life->value + restored);
  RPG_TRACE(world, target, "heal", "healed by %s%s%s", rpg_digits_of(restored).text,
            heal->source ? " from " : "", heal->source ? heal->source->name : "");
  rpg_raise_hit_event(world, target, RPG_ON_TOOK_HEAL, heal);
  rpg_raise_hit_event(world, heal->source, RPG_ON_DEALT_HEAL, heal);
  return RPG_OK;
}

rpg_status rpg_apply_heal(rpg_world *world, rpg_entity *target, rpg_number amount,
                          rpg_entity *source, const rpg_tags *tags, rpg_number *restored) {
  RPG_TRY(rpg_refuse_life_change(world, target));
  rpg_event_instance *heal = rpg_event_instance_create(world, RPG_EVENT_HEAL, 0);
  rpg_event_instance_set_parties(world, heal, source, target, tags);
  heal->event.amount = rpg_max(0, amount);
  rpg_hold(target);
  const rpg_status status = run_heal(world, heal);
  RPG_OUT(restored, status == RPG_OK ? heal->event.amount : 0);
  (void)rpg_event_instance_show(world, heal); /* a script may have kept its table */
  rpg_event_instance_release(world, heal);
  rpg_unhold(world, target);
  return status;
}

rpg_heal_def rpg_default_heal_def(void) { return (rpg_heal_def){.size = sizeof(rpg_heal_def)}; }

static rpg_status heal(rpg_world *world, rpg_entity_id id, const rpg_heal_def *def,
                       rpg_number *restored) {
  const rpg_tags *tags = world->names->no_tags;
  rpg_entity *target = NULL;
  RPG_TRY(rpg_need_number(world, def->amount, "the amount"));
  RPG_TRY(rpg_tags_add_names(world, &tags, def->tags));
  RPG_TRY(rpg_entity_to_change(world, id, &target));
  return rpg_apply_heal(world, target, def->amount,
                        RPG_LOOK_UP(world, def->source, RPG_OBJECT_ENTITY), tags, restored);
}

rpg_status rpg_heal(rpg_world *world, rpg_entity_id target, const rpg_heal_def *def,
                    rpg_number *restored) {
  RPG_NEED_DEF(world, def);
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, heal(world, target, def, restored));
}
