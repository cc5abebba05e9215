/* The hooks that run in a what-if: those of `predictable` effects, and of rpg_predict(). */
#include "core/invoke.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"
#include "sim/items/gear.h"
#include "sim/what_if/what_if.h"

/* ---- Traits that are predictable for some items ---- */

/* Of the definitions' `predictions`. Each entry points at the symbol of its second name, which
 * keeps that from the collector; a trait is also paired with itself for that. */
static uint64_t key_of(rpg_name trait, rpg_name part) {
  return (uint64_t)trait.index << 32 | part.index;
}

static void note(rpg_world *world, rpg_name trait, rpg_name part) {
  rpg_definitions *definitions = &world->definitions;
  rpg_symbol *symbol = rpg_names_find(world->names, part);
  symbol->is_predicted = true;
  rpg_map_put(definitions->zone, &definitions->predictions, key_of(trait, part))->pointer = symbol;
}

static rpg_status predict(rpg_world *world, rpg_name trait, rpg_name_list parts) {
  const rpg_effect_type *type = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_TRAIT, trait);
  RPG_TRY(rpg_need_items(world, parts.items, parts.count, "names"));
  for (size_t i = 0; i < parts.count; i++)
    if (!rpg_is_defined(world, RPG_DEFINITION_AFFIX, parts.items[i]))
      RPG_FIND_NAME(type, world, RPG_DEFINITION_ITEM, parts.items[i]);
  note(world, trait, trait);
  for (size_t i = 0; i < parts.count; i++) {
    RPG_TRY(rpg_admit_definition(world));
    note(world, trait, parts.items[i]);
  }
  return RPG_OK;
}

rpg_status rpg_predict(rpg_world *world, rpg_name trait, rpg_name_list parts) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, predict(world, trait, parts));
}

static bool is_named_for(const rpg_world *world, const rpg_effect_type *trait, rpg_name part) {
  return world->names->symbols.items[part.index]->is_predicted &&
         rpg_map_find(&world->definitions.predictions,
                      key_of(trait->definition.symbol->name, part)) != NULL;
}

static bool is_predictable_for(const rpg_world *world, const rpg_effect_type *type,
                               const rpg_item *item) {
  if (type->predictable || type->kind != RPG_EFFECT_TRAIT)
    return type->predictable;
  bool is_named = is_named_for(world, type, item->base);
  for (size_t i = 0; !is_named && i < item->affix_count; i++)
    is_named = is_named_for(world, type, item->affixes[i].name);
  return is_named;
}

/* ---- Running them ---- */

static rpg_list hooks_of(const rpg_world *world, const rpg_entity *entity,
                         rpg_built_in_event_type which) {
  return rpg_keyed_list_for(entity, RPG_LIST_HOOKS, rpg_built_in_event(world, which));
}

static bool may_run(const rpg_world *world, const rpg_link *link, const rpg_item *item) {
  const rpg_hook *hook = link->spec->hook;
  return hook->trigger == NULL && !hook->site.off &&
         is_predictable_for(world, link->effect->type, item);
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
    if (!rpg_effect_is_acting(effect) || effect->serial > newest ||
        !may_run(world, link, &gear->item))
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
