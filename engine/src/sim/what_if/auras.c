/* Having the buffs that auras give follow a what-if, as they would at the next tick.
 *
 * The aura targets stay as they are. Whom a changed carrier reaches is worked out from its radius
 * instead, and the targets say only what other carriers give. */
#include "sim/entities/grid.h"
#include "sim/entities/relations.h"
#include "sim/stats/change.h"
#include "sim/what_if/what_if.h"

#include <string.h>

static rpg_effect_type *buff_of(const rpg_effect *effect) {
  return (rpg_effect_type *)rpg_definition_of(effect->type->aura->buff, RPG_DEFINITION_BUFF);
}

/* It has those that the what-if has hidden too. */
static rpg_list auras_of(const rpg_entity *carrier) {
  return rpg_keyed_list_of(carrier, RPG_LIST_AURAS);
}

static rpg_number radius_of(rpg_world *world, const rpg_effect *effect) {
  return rpg_effect_evaluate(world, effect, effect->type->aura->radius, 0);
}

static bool concerns(const rpg_world *world, const rpg_effect *effect, const rpg_entity *entity) {
  const rpg_aura_spec *aura = effect->type->aura;
  return entity->alive && rpg_aura_is_emitted(effect) &&
         rpg_affects_team(world, aura->affects, effect->owner->team, entity->team) &&
         (aura->each == NULL || rpg_tags_have(entity->tags, aura->each));
}

static bool reaches(rpg_world *world, const rpg_effect *effect, const rpg_entity *entity) {
  if (!concerns(world, effect, entity))
    return false;
  const rpg_number radius = radius_of(world, effect);
  const rpg_point from = rpg_position_of(world, effect->owner);
  const rpg_point to = rpg_position_of(world, entity);
  return radius >= 0 &&
         !rpg_wide_less(rpg_squared_reach(radius),
                        rpg_squared_length(rpg_subtract(to.x, from.x), rpg_subtract(to.y, from.y),
                                           rpg_subtract(to.z, from.z)));
}

static bool has_new_params(rpg_world *world, const rpg_effect *effect) {
  const rpg_aura_spec *spec = effect->type->aura;
  for (uint32_t i = 0; i < spec->param_count; i++)
    if (rpg_effect_evaluate(world, effect, spec->params[i], 0) !=
        rpg_extra(effect)->aura.params[i].value)
      return true;
  return false;
}

bool rpg_auras_may_be_behind(rpg_world *world, const rpg_entity *carrier) {
  RPG_EACH (rpg_link, link, auras_of(carrier), node) {
    const bool has_targets = rpg_extra(link->effect)->aura.aura_targets.first != NULL;
    rpg_charge(world, 1);
    if (rpg_aura_is_emitted(link->effect) ? !has_targets || has_new_params(world, link->effect)
                                          : has_targets)
      return true;
  }
  return false;
}

/* ---- The strongest of the auras that give one buff to one entity ---- */

typedef struct offer {
  const rpg_effect *effect; /* null: there is none */
  rpg_named_number params[RPG_MAX_PARAMS];
  rpg_draft draft;
} offer;

static rpg_number_list params_of(const offer *self) {
  return (rpg_number_list){self->params, self->effect->type->aura->param_count};
}

static void make_offer(rpg_world *world, const rpg_effect *effect, rpg_entity *entity,
                       offer *self) {
  const rpg_aura_spec *aura = effect->type->aura;
  self->effect = effect;
  for (uint32_t i = 0; i < aura->param_count; i++)
    self->params[i] = (rpg_named_number){aura->param_names[i],
                                         rpg_effect_evaluate(world, effect, aura->params[i], 0)};
  rpg_draft_begin(world, &self->draft, entity, buff_of(effect), NULL, effect->owner,
                  params_of(self));
}

static void consider(rpg_world *world, const rpg_effect *effect, rpg_entity *entity, offer *best) {
  rpg_charge(world, 4);
  if (best->effect != NULL) {
    offer rival;
    make_offer(world, effect, entity, &rival);
    const int order = rpg_aura_compare_drafts(world, &rival.draft, &best->draft);
    if (order < 0 || (order == 0 && effect->serial >= best->effect->serial))
      return;
  }
  make_offer(world, effect, entity, best);
}

/* Of the carrier's; and of all, for a buff that has one instance whatever its source. */
static void find_best(rpg_world *world, const rpg_entity *carrier, rpg_entity *entity,
                      const rpg_effect_type *buff, offer *best) {
  best->effect = NULL;
  RPG_EACH (rpg_link, link, auras_of(carrier), node) {
    const rpg_effect *effect = link->effect;
    rpg_charge(world, 1);
    if (buff_of(effect) == buff && rpg_aura_check(world, effect->type) == RPG_OK &&
        reaches(world, effect, entity))
      consider(world, effect, entity, best);
  }
  const rpg_list targets =
      rpg_keyed_list_at(entity, rpg_key(RPG_LIST_AURA_TARGETS, buff->index, 0));
  RPG_EACH (rpg_aura_target, target, targets, in_entity) {
    const rpg_effect *effect = target->aura->effect;
    const bool counts = effect->owner == carrier ? effect->type->aura->linger > 0
                                                 : buff->instances == RPG_INSTANCES_ONE;
    rpg_charge(world, 1);
    if (counts && rpg_aura_is_emitted(effect))
      consider(world, effect, entity, best);
  }
}

/* ---- Following ---- */

static rpg_effect *granted_instance(const rpg_entity *carrier, const rpg_entity *entity,
                                    const rpg_effect_type *buff) {
  RPG_EACH (rpg_effect, instance, rpg_instances_of(entity, buff), in_instances)
    if (instance->by_aura && (instance->source == carrier || buff->instances == RPG_INSTANCES_ONE))
      return instance;
  return NULL;
}

/* What the instance has captured stands, and so do params that the aura does not give. */
static void update(rpg_world *world, rpg_effect *instance, offer *best) {
  const size_t size = rpg_number_count(instance->type) * sizeof(rpg_number);
  rpg_effect *draft = &best->draft.effect;
  memcpy(draft->numbers, instance->numbers, size);
  rpg_params_write(instance->type, params_of(best), draft->numbers);
  draft->stacks = instance->stacks;
  draft->max_stacks = instance->max_stacks;
  if (memcmp(draft->numbers, instance->numbers, size) != 0)
    rpg_suppose_updated(world, instance, draft);
}

/* Grants, updates or takes away the buff of this aura, on the innermost what-if's entity. */
static void follow(rpg_world *world, const rpg_effect *effect) {
  rpg_entity *entity = world->what_ifs.innermost->entity;
  if (rpg_aura_check(world, effect->type) != RPG_OK)
    return;
  rpg_effect_type *buff = buff_of(effect);
  rpg_effect *granted = granted_instance(effect->owner, entity, buff);
  offer best;
  find_best(world, effect->owner, entity, buff, &best);
  if (granted != NULL && best.effect != NULL && granted->source == best.effect->owner) {
    update(world, granted, &best);
    return;
  }
  if (granted != NULL)
    rpg_suppose_hidden(world, granted);
  if (best.effect != NULL) {
    rpg_suppose_applied(world, entity,
                        &(rpg_application){.type = buff,
                                           .source = best.effect->owner,
                                           .stacks = 1,
                                           .params = params_of(&best),
                                           .by_aura = true});
  }
}

void rpg_follow_own_auras(rpg_world *world, rpg_mask changed) {
  rpg_supposition *self = world->what_ifs.innermost;
  const bool has_switched = self->has_switched_aura;
  self->has_switched_aura = false;
  RPG_EACH (rpg_link, link, auras_of(self->entity), node) {
    const rpg_mask inputs = link->effect->type->aura->inputs;
    rpg_charge(world, 1);
    rpg_take_interest(self->entity, RPG_CHANNEL_SETTLE, inputs);
    if (has_switched || (inputs & changed) != 0) {
      self->has_changed_aura = true;
      follow(world, link->effect);
    }
  }
}

void rpg_follow_auras_of(rpg_world *world, const rpg_entity *carrier) {
  RPG_EACH (rpg_link, link, auras_of(carrier), node)
    follow(world, link->effect);
}

/* ---- The neighbours ---- */

static void list(rpg_world *world, rpg_sort_buffer *found, rpg_entity *entity) {
  RPG_PUSH(world->zone, *found, (rpg_sort_item){entity, {entity->number}});
}

rpg_sort_buffer rpg_list_aura_neighbours(rpg_world *world, const rpg_entity *carrier) {
  rpg_sort_buffer found = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_link, link, auras_of(carrier), node) {
    const rpg_effect *effect = link->effect;
    RPG_EACH (rpg_aura_target, target, rpg_extra(effect)->aura.aura_targets, in_aura)
      list(world, &found, target->entity);
    if (!rpg_aura_is_emitted(effect))
      continue;
    const rpg_number radius = radius_of(world, effect);
    const rpg_sort_buffer *hits = rpg_grid_query(world, rpg_position_of(world, carrier), radius);
    for (uint32_t i = 0; i < hits->count; i++)
      if (concerns(world, effect, hits->items[i].item))
        list(world, &found, hits->items[i].item);
  }
  rpg_charge(world, found.count);
  rpg_sort(world->zone, &found);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < found.count; i++) {
    const rpg_entity *entity = found.items[i].item;
    if (entity != carrier && rpg_is_valid(entity) &&
        (kept == 0 || found.items[kept - 1].item != entity))
      found.items[kept++] = found.items[i];
  }
  found.count = kept;
  return found;
}
