/* The order of definitions decides that of rules, of traits and of affixes in a roll. */
#include "reload/reload.h"
#include "sim/events/event.h"
#include "sim/rules/rule.h"

void rpg_reload_splice(rpg_world *world, const rpg_reload *reload) {
  uint32_t position = world->definitions.position_count;
  for (uint32_t i = 0; i < reload->outdated.count; i++)
    position = (uint32_t)rpg_min(position, reload->outdated.items[i]->position);
  /* Each follows the one staged before it, and whatever its predecessor followed. */
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    rpg_definition *definition = reload->staged.items[i];
    if (definition->predecessor != NULL && definition->predecessor->position > position)
      position = definition->predecessor->position;
    definition->position = position;
    definition->turn = i;
  }
}

static void add_all(rpg_world *world, rpg_sort_buffer *all, const rpg_definition_array *definitions,
                    bool pinned_too) {
  for (uint32_t i = 0; i < definitions->count; i++) {
    rpg_definition *definition = definitions->items[i];
    if (pinned_too || !rpg_is_pinned(definition->kind)) {
      RPG_PUSH(world->zone, *all,
               (rpg_sort_item){definition, {definition->position, definition->turn}});
    }
  }
}

static void empty_lists(rpg_world *world) {
  rpg_definitions *definitions = &world->definitions;
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_EVENT); i++)
    ((rpg_event_type *)rpg_definition_at(world, RPG_DEFINITION_EVENT, i))->rules.count = 0;
  for (rpg_definition_kind kind = RPG_DEFINITION_BUFF; kind < RPG_DEFINITION_KINDS; kind++)
    definitions->by_kind[kind].count = 0;
  for (uint32_t i = 0; i < world->names->symbols.count; i++)
    world->names->symbols.items[i]->tags_effect = false;
  definitions->automatic_traits.count = 0;
  rpg_age_index_free(definitions->zone, &definitions->by_each);
  definitions->rule_count = definitions->position_count = 0;
}

static void enlist(rpg_world *world, rpg_definition *definition) {
  rpg_definitions *definitions = &world->definitions;
  definition->position = definitions->position_count++;
  definition->turn = 0;
  if (rpg_is_pinned(definition->kind))
    return;
  definition->index = definitions->by_kind[definition->kind].count;
  RPG_PUSH(definitions->zone, definitions->by_kind[definition->kind], definition);
  if (definition->kind == RPG_DEFINITION_RULE)
    rpg_rule_enlist(world, (rpg_rule *)definition);
  else if (rpg_is_effect_kind(definition->kind))
    rpg_effect_type_enlist(world, (rpg_effect_type *)definition);
}

void rpg_definitions_put_in_order(rpg_world *world, const rpg_definition_array *also) {
  rpg_sort_buffer all = {0};
  for (rpg_definition_kind kind = 0; kind < RPG_DEFINITION_KINDS; kind++)
    add_all(world, &all, &world->definitions.by_kind[kind], true);
  add_all(world, &all, also, false);
  rpg_sort(world->zone, &all);
  empty_lists(world);
  for (uint32_t i = 0; i < all.count; i++)
    enlist(world, all.items[i].item);
  RPG_ARRAY_FREE(world->zone, all);
}
