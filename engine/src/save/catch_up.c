/* Bringing a loaded world into line with definitions that may have changed since the save. With
 * the same definitions, none of this changes anything. */

#include "core/each_index.h"
#include "save/loading.h"
#include "sim/abilities/ability.h"
#include "sim/abilities/cast.h"
#include "sim/combat/death.h"
#include "sim/effects/activity.h"
#include "sim/effects/hooks.h"
#include "sim/effects/trait.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/settle.h"
#include "sim/stats/watcher.h"

enum { MAX_ROUNDS = 64 };

static void add_new_traits(rpg_world *world, rpg_entity *entity, const rpg_branch *at) {
  rpg_sort_buffer types = rpg_borrow_sort_buffer(world);
  rpg_each_index_gather(world, (rpg_each_list){RPG_EACH_TRAITS, 0}, entity->tags, &types);
  for (uint32_t i = 0; i < types.count; i++) {
    rpg_effect_type *type = types.items[i].item;
    rpg_effect *trait = NULL;
    if (rpg_trait_selects(world, type, entity) && rpg_oldest_instance(entity, type) == NULL &&
        rpg_branch_is_sound(at) &&
        rpg_branch_try(at, rpg_trait_add(world, entity, type, (rpg_number_list){0}, &trait))) {
      trait->by_each = true;
      trait->started = type->own_hooks[RPG_HOOK_START] == NULL;
    }
  }
  rpg_return_sort_buffer(world, types);
}

static bool test_conditions(rpg_world *world, const rpg_entity *entity) {
  bool turned = false;
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_CONDITIONAL), node) {
    rpg_effect *effect = link->effect;
    /* Evaluated even if it is unsettled, so that the next change of its inputs is heard. */
    const bool holds = rpg_effect_evaluate(world, effect, effect->type->when, 0) != 0;
    if (holds != effect->condition_holds && !effect->unsettled) {
      (void)rpg_effect_set_condition(world, effect, !effect->condition_holds);
      turned = true;
    }
  }
  return turned;
}

/* Effects that switch one another for ever are put back as they were saved: a patch may have made
 * them do so, and version 1 does not mark those that play left unsettled. */
static void bring_conditions_to_rest(rpg_world *world, const rpg_entity *entity) {
  rpg_sort_buffer before = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_CONDITIONAL), node)
    RPG_PUSH(world->zone, before, (rpg_sort_item){link->effect, {link->effect->condition_holds}});
  bool turning = true;
  for (int round = 0; round < MAX_ROUNDS && turning; round++)
    turning = test_conditions(world, entity);
  for (uint32_t i = 0; i < before.count && turning; i++) {
    rpg_effect *effect = before.items[i].item;
    if (effect->condition_holds != before.items[i].keys[0])
      (void)rpg_effect_set_condition(world, effect, !effect->condition_holds);
  }
  rpg_return_sort_buffer(world, before);
}

/* A maximum that will not stop moving leaves its resource overfull, as it does in play. */
static bool bound_resources(rpg_world *world, rpg_entity *entity, bool may_write) {
  bool moved = false;
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_value *resource = world->definitions.resources.items[i];
    if (!rpg_has_resource(entity, resource))
      continue;
    const rpg_number maximum = rpg_maximum(world, entity, resource);
    const bool is_corpse = rpg_is_life_of_corpse(entity, resource);
    const rpg_number most = is_corpse ? 0 : maximum;
    rpg_cell *cell = rpg_cell_of(entity, resource);
    if ((cell->flags & RPG_CELL_OVERFULL) != 0 && maximum == cell->maximum && !is_corpse)
      continue; /* as it was saved */
    cell->maximum = maximum;
    if (cell->value > most && may_write) {
      rpg_resource_write(world, entity, resource, cell, most);
      moved = true;
    } else if (cell->value > most) {
      cell->flags |= RPG_CELL_OVERFULL;
    }
  }
  return moved;
}

void rpg_catch_up_values(rpg_loading *loading, rpg_entity *entity, const rpg_branch *at) {
  rpg_world *world = loading->world;
  if (!rpg_is_valid(entity))
    return;
  add_new_traits(world, entity, at);
  bool moving = true;
  for (int round = 0; round < MAX_ROUNDS && moving; round++) {
    bring_conditions_to_rest(world, entity);
    rpg_resources_fill(world, entity, NULL, true);
    moving = bound_resources(world, entity, true) || round == 0;
  }
  (void)bound_resources(world, entity, false);
}

void rpg_orphan(rpg_world *world, const rpg_object *object) {
  RPG_PUSH(world->zone, world->post_load.orphans, rpg_objects_handle(&world->objects, object));
}

static bool is_covered(const rpg_effect *buff) {
  const rpg_list_key key = rpg_key(RPG_LIST_AURA_TARGETS, buff->type->index, 0);
  RPG_EACH (rpg_aura_target, aura_target, rpg_keyed_list_at(buff->owner, key), in_entity)
    if (buff->type->instances == RPG_INSTANCES_ONE ||
        aura_target->aura->effect->owner == buff->source)
      return true;
  return false;
}

void rpg_catch_up_work(rpg_world *world, rpg_entity *entity) {
  if (!entity->readable)
    rpg_cells_free(world, entity);
  if (!rpg_is_valid(entity))
    return;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    effect->told_active = effect->active;
    if (effect->type->cast_phase != NULL)
      rpg_cast_listen(world, effect); /* effects that came after it have made its flags stale */
    if (effect->by_aura && !is_covered(effect)) {
      effect->by_aura = false;
      rpg_orphan(world, &effect->object);
    }
  }
  RPG_EACH (rpg_watcher, watcher, rpg_keyed_list_of(entity, RPG_LIST_WATCHERS), in_entity) {
    watcher->last = rpg_read(world, entity, watcher->value);
    rpg_observe(world, entity, watcher->value);
  }
  rpg_cooldowns_catch_up(world, entity);
  rpg_motions_wake(world, entity, RPG_MASK_ALL);
  if (entity->interest[RPG_CHANNEL_LIVE] != 0)
    rpg_mark(world, entity, RPG_CHANNEL_LIVE, RPG_MASK_ALL);
  if (entity->interest[RPG_CHANNEL_DISPLAYS] != 0)
    rpg_mark(world, entity, RPG_CHANNEL_DISPLAYS, RPG_MASK_ALL);
}

/* ---- What blew its budget ---- */

static void switch_on_hook(rpg_hook *hook) {
  if (hook != NULL)
    hook->site.off = false;
}

static void switch_on_effect_type(const rpg_effect_type *type) {
  for (size_t i = 0; i < RPG_OWN_HOOKS; i++)
    switch_on_hook(type->own_hooks[i]);
  for (uint32_t i = 0; i < type->link_count; i++)
    switch_on_hook(type->links[i].hook);
  for (uint32_t i = 0; i < type->watch_count; i++)
    switch_on_hook(&type->watches[i]);
  for (uint32_t i = 0; i < type->rule_count; i++)
    type->rules[i].site.off = false;
}

void rpg_switch_on_callbacks(const rpg_world *world) {
  for (rpg_definition_kind kind = RPG_DEFINITION_BUFF; kind <= RPG_DEFINITION_AFFIX; kind++)
    for (uint32_t i = 0; i < rpg_definition_count(world, kind); i++)
      switch_on_effect_type(rpg_definition_at(world, kind, i));
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_RULE); i++) {
    rpg_rule *rule = rpg_definition_at(world, RPG_DEFINITION_RULE, i);
    rule->site.off = false;
  }
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_ABILITY); i++) {
    rpg_ability *ability = rpg_definition_at(world, RPG_DEFINITION_ABILITY, i);
    switch_on_hook(&ability->on_use);
    switch_on_hook(&ability->on_channel);
  }
}
