/* The hooks that run in a what-if: those of `predictable` effects. */
#include "core/invoke.h"
#include "sim/items/gear.h"
#include "sim/what_if/what_if.h"

static rpg_list hooks_of(const rpg_world *world, const rpg_entity *entity,
                         rpg_built_in_event_type which) {
  return rpg_keyed_list_for(entity, RPG_LIST_HOOKS, rpg_built_in_event(world, which));
}

static bool may_run(const rpg_link *link) {
  const rpg_hook *hook = link->spec->hook;
  return hook->trigger == NULL && !hook->site.off && link->effect->type->predictable;
}

bool rpg_has_predictable_hooks(rpg_world *world, const rpg_entity *entity) {
  static const rpg_built_in_event_type EVENTS[] = {RPG_ON_EQUIPPED, RPG_ON_UNEQUIPPED};
  for (size_t i = 0; i < RPG_COUNT(EVENTS); i++) {
    RPG_EACH (rpg_link, link, hooks_of(world, entity, EVENTS[i]), node) {
      rpg_charge(world, 1);
      if (link->effect->type->predictable)
        return true;
    }
  }
  return false;
}

void rpg_run_predictable_hooks(rpg_world *world, rpg_gear *gear, rpg_built_in_event_type which) {
  rpg_supposition *self = world->what_ifs.innermost;
  const uint64_t newest = world->serial;
  RPG_EACH (rpg_link, link, hooks_of(world, gear->owner, which), node) {
    rpg_effect *effect = link->effect;
    rpg_hook *hook = link->spec->hook;
    if (!rpg_effect_is_acting(effect) || effect->serial > newest || !may_run(link))
      continue;
    rpg_event_instance *instance = rpg_event_instance_of_gear(world, gear);
    rpg_frame frame = {.site = &hook->site, .entity = gear->owner, .effect = effect};
    rpg_call call = {.kind = RPG_CALL_HOOK,
                     .entity = RPG_ID(rpg_entity_id, world, gear->owner),
                     .event = rpg_event_instance_show(world, instance)};
    self->is_predicting = true;
    (void)rpg_invoke(world, world->calls.frame, &frame, hook->callback, &call);
    self->is_predicting = false;
    rpg_event_instance_release(world, instance);
  }
}
