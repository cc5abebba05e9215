/* From the beginning of a reload to its end, short of a commit. */
#include "reload/reload.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"
#include "sim/stats/cell.h"
#include "sim/stats/change.h"

#include <string.h>

rpg_status rpg_set_module(rpg_world *world, const char *module) {
  RPG_TRY(rpg_need_world(world));
  return rpg_optional_symbol_from_text(world, module, "the module", &world->definitions.module);
}

bool rpg_is_reloading(const rpg_world *world) {
  return world != NULL && world->definitions.reload != NULL;
}

static void hide_module(rpg_world *world, rpg_reload *reload, rpg_definition_kind kind) {
  rpg_zone *zone = world->definitions.zone;
  rpg_definition_array *listed = &world->definitions.by_kind[kind];
  uint32_t kept = 0;
  for (uint32_t i = 0; i < listed->count; i++) {
    rpg_definition *definition = listed->items[i];
    if (definition->module == reload->module) {
      definition->outdated = true;
      definition->symbol->definitions[kind] = NULL;
      RPG_PUSH(zone, reload->outdated, definition);
      rpg_map_put(zone, &reload->outdated_by_name, rpg_definition_key(kind, definition->symbol))
          ->pointer = definition;
    }
    if (!definition->outdated || rpg_is_pinned(kind))
      listed->items[kept++] = definition;
  }
  listed->count = reload->counts[kind] = kept;
}

rpg_status rpg_begin_reload(rpg_world *world, const char *module) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_need_rest(world, "reload"));
  RPG_TRY(rpg_symbol_from_text(world, module, "the module", &symbol));
  RPG_TRY(rpg_admit(world));
  rpg_reload *reload = rpg_alloc(world->definitions.zone, sizeof *reload);
  reload->module = symbol;
  reload->effect_type_count = world->definitions.effect_type_count;
  reload->tagging_count = world->definitions.type_taggings.count;
  memcpy(reload->generator, world->generator, sizeof reload->generator);
  for (rpg_definition_kind kind = 0; kind < RPG_DEFINITION_KINDS; kind++)
    hide_module(world, reload, kind);
  world->definitions.reload = reload;
  world->calls.frozen++;
  rpg_budget_begin_reload(&world->calls.budget);
  return RPG_OK;
}

rpg_sort_buffer rpg_all_entities(rpg_world *world) {
  rpg_sort_buffer entities = {0};
  for (uint32_t i = 0; i < rpg_slots_end(&world->objects); i++) {
    rpg_entity *entity = rpg_object_in_slot(&world->objects, i);
    if (entity != NULL && entity->object.kind == RPG_OBJECT_ENTITY)
      RPG_PUSH(world->zone, entities, (rpg_sort_item){entity, {entity->number}});
  }
  rpg_sort(world->zone, &entities);
  return entities;
}

void rpg_reload_end(rpg_world *world) {
  rpg_zone *zone = world->definitions.zone;
  rpg_reload *reload = world->definitions.reload;
  memcpy(world->generator, reload->generator, sizeof world->generator);
  RPG_ARRAY_FREE(zone, reload->outdated);
  RPG_ARRAY_FREE(zone, reload->staged);
  rpg_map_free(zone, &reload->outdated_by_name);
  rpg_free(zone, reload, sizeof *reload);
  world->definitions.reload = NULL;
  world->calls.frozen--;
}

static bool is_of_dropped_value(const rpg_world *world, const rpg_cell *cell) {
  return (uint32_t)cell->key / RPG_FACETS >= rpg_definition_count(world, RPG_DEFINITION_VALUE);
}

/* The module may have read values: those that it added, and others while its buffs were hidden. */
static void forget_reads(rpg_world *world) {
  rpg_values_hide_dropped(world);
  rpg_sort_buffer entities = rpg_all_entities(world);
  for (uint32_t i = 0; i < entities.count; i++) {
    rpg_entity *entity = entities.items[i].item;
    rpg_cells_drop(world, entity, is_of_dropped_value);
    entity->cycles_stale = true;
  }
  /* Only now, since a change spreads from the world's entity into the cells of others. */
  for (uint32_t i = 0; i < entities.count; i++)
    rpg_note_effects_change(world, entities.items[i].item);
  RPG_ARRAY_FREE(world->zone, entities);
}

void rpg_abandon_reload(rpg_world *world) {
  if (!rpg_is_reloading(world))
    return;
  rpg_budget_end_reload(&world->calls.budget);
  rpg_definitions *definitions = &world->definitions;
  const rpg_reload *reload = definitions->reload;
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    rpg_definition *definition = reload->staged.items[i];
    definition->symbol->definitions[definition->kind] = NULL;
    rpg_definition_discard(world, definition);
  }
  for (uint32_t i = 0; i < reload->outdated.count; i++) {
    rpg_definition *old = reload->outdated.items[i];
    old->symbol->definitions[old->kind] = old;
    old->outdated = false;
    old->successor = NULL;
  }
  for (rpg_definition_kind kind = 0; kind < RPG_DEFINITION_KINDS; kind++)
    definitions->by_kind[kind].count = reload->counts[kind];
  definitions->effect_type_count = reload->effect_type_count;
  definitions->type_taggings.count = reload->tagging_count;
  rpg_definitions_put_in_order(world, &reload->outdated);
  rpg_reload_end(world);
  rpg_begin_work(world);
  forget_reads(world);
  (void)rpg_leave(world, RPG_OK);
}
