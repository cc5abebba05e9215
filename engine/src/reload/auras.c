/* Auras through a reload: they keep their aura targets, their order, and params that the next pass
 * has yet to bring up to date. */
#include "reload/reload.h"

void rpg_reload_note_stale_params(rpg_world *world, rpg_changeover *change) {
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world) {
    const rpg_effect_type *type = aura->effect->type;
    for (uint32_t i = 0; type->definition.outdated && i < type->aura.param_count; i++) {
      const rpg_formula *formula = type->aura.params[i];
      if (rpg_effect_evaluate(world, aura->effect, formula, 0) != aura->params[i].value) {
        RPG_PUSH(world->zone, change->stale_params,
                 (rpg_stale_param){aura->effect, formula, aura->params[i]});
      }
    }
  }
}

void rpg_reload_lift_aura_targets(rpg_world *world, rpg_effect *effect, rpg_changeover *change) {
  const rpg_aura *aura = &rpg_extra(effect)->aura;
  while (aura->aura_targets.first != NULL) {
    rpg_aura_target *aura_target =
        RPG_CONTAINER(rpg_aura_target, in_aura, aura->aura_targets.first);
    RPG_PUSH(world->zone, change->aura_targets,
             (rpg_lost_aura_target){effect, aura_target->entity, effect->type->aura.buff,
                                    aura_target->until});
    rpg_aura_target_destroy(world, aura_target);
  }
}

static void put_in_order_of_age(rpg_world *world) {
  rpg_sort_buffer auras = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world)
    RPG_PUSH(world->zone, auras, (rpg_sort_item){aura, {aura->effect->serial}});
  rpg_sort(world->zone, &auras);
  world->auras.all = (rpg_list){0};
  for (uint32_t i = 0; i < auras.count; i++)
    rpg_list_append(&world->auras.all, &((rpg_aura *)auras.items[i].item)->in_world);
  rpg_return_sort_buffer(world, auras);
}

static void restore_stale_param(const rpg_stale_param *stale) {
  const rpg_aura_spec *spec = &stale->aura->type->aura;
  for (uint32_t i = 0; stale->aura->object.live && i < spec->param_count; i++)
    if (RPG_SAME(spec->param_names[i], stale->param.name) &&
        rpg_is_same_formula(spec->params[i], stale->formula))
      rpg_extra(stale->aura)->aura.params[i] = stale->param;
}

void rpg_reload_restore_auras(rpg_world *world, const rpg_changeover *change) {
  put_in_order_of_age(world);
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world)
    if (aura->effect->type->definition.predecessor != NULL)
      (void)rpg_aura_evaluate_params(world, aura);
  for (uint32_t i = 0; i < change->stale_params.count; i++)
    restore_stale_param(&change->stale_params.items[i]);
  for (uint32_t i = 0; i < change->aura_targets.count; i++) {
    const rpg_lost_aura_target *lost = &change->aura_targets.items[i];
    if (lost->aura->object.live && lost->aura->type->aura.buff == lost->buff) {
      rpg_aura *aura = &rpg_extra(lost->aura)->aura;
      rpg_aura_target_set_until(world, rpg_aura_target_create(world, aura, lost->entity),
                                lost->until);
    }
  }
}
