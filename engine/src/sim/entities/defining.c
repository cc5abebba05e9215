/* Compiling, installing and rolling back definitions of any kind. */
#include "sim/entities/defining.h"

#include "core/world.h"
#include "sim/abilities/ability.h"
#include "sim/combat/damage.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/rules/rule.h"
#include "sim/text/wording.h"

rpg_status rpg_enter_to_define(rpg_world *world) {
  RPG_TRY(rpg_need_world(world));
  const bool reloading = world->definitions.reload != NULL;
  world->calls.frozen -= reloading;
  const rpg_status status = rpg_enter_to_grow(world);
  world->calls.frozen += reloading;
  return status;
}

rpg_status rpg_admit_definition(rpg_world *world) {
  const bool reloading = world->definitions.reload != NULL;
  world->calls.frozen -= reloading;
  const rpg_status status = rpg_admit(world);
  world->calls.frozen += reloading;
  return status;
}

static rpg_status refuse_duplicate(rpg_world *world, const rpg_definition *first) {
  return rpg_fail(world, RPG_ERROR_DUPLICATE, "%s '%s' is already defined%s%s", first->noun,
                  first->symbol->text, first->place ? ", at " : "",
                  first->place ? first->place : "");
}

static void free_definition(rpg_world *world, rpg_definition *definition) {
  definition->is_discarded = true;
  if (definition->borrower_count > 0)
    return;
  rpg_definition *lender = definition->lender;
  rpg_region_free(definition->region);
  rpg_free(world->definitions.zone, definition, definition->definer->size);
  if (lender != NULL && --lender->borrower_count == 0 && lender->is_discarded)
    free_definition(world, lender);
}

void rpg_definition_discard(rpg_world *world, rpg_definition *definition) {
  if (rpg_is_effect_kind(definition->kind))
    rpg_effect_type_release_callbacks(world, (rpg_effect_type *)definition);
  else if (definition->kind == RPG_DEFINITION_RULE)
    rpg_rule_release_callbacks(world, (rpg_rule *)definition);
  else if (definition->kind == RPG_DEFINITION_ABILITY)
    rpg_ability_release_callbacks(world, (rpg_ability *)definition);
  else if (definition->kind == RPG_DEFINITION_DAMAGE_TYPE)
    RPG_ARRAY_FREE(world->definitions.zone, ((rpg_damage_type *)definition)->names);
  else if (definition->kind == RPG_DEFINITION_EVENT)
    RPG_ARRAY_FREE(world->definitions.zone, ((rpg_event_type *)definition)->rules);
  free_definition(world, definition);
}

/* Takes a definition that has compiled. */
static void stage_in_reload(rpg_world *world, rpg_definition *definition) {
  rpg_definitions *definitions = &world->definitions;
  const rpg_definition_kind kind = definition->kind;
  rpg_definition *old = definition->predecessor;
  if (definition->module == NULL)
    definition->module = definitions->reload->module;
  RPG_PUSH(definitions->zone, definitions->reload->staged, definition);
  if (old != NULL)
    old->successor = definition;
  if (old != NULL && rpg_is_pinned(kind)) {
    rpg_symbol_bind(old->symbol, kind, old);
    return;
  }
  rpg_symbol_bind(definition->symbol, kind, definition);
  RPG_PUSH(definitions->zone, definitions->by_kind[kind], definition);
  definitions->effect_type_count += old == NULL && rpg_is_effect_kind(kind);
}

/* Whether a new value can be written over the old. */
static rpg_status check_reloaded_value(rpg_world *world, const rpg_value *old,
                                       const rpg_value *value) {
  if (value->kind != old->kind) {
    return rpg_fail(world, RPG_ERROR_STATE,
                    "it was a %s, and cannot change its kind " RPG_START_OVER,
                    old->definition.noun);
  }
  if (value->is_boolean != old->is_boolean) {
    return rpg_fail(world, RPG_ERROR_STATE,
                    "it was a %s, and cannot change its type " RPG_START_OVER,
                    old->is_boolean ? "boolean" : "number");
  }
  if (value->is_life != old->is_life)
    return rpg_fail(world, RPG_ERROR_STATE, "which resource is life cannot change " RPG_START_OVER);
  return RPG_OK;
}

static rpg_status define(rpg_world *world, const rpg_definer *definer, rpg_heading heading,
                         const void *def, bool is_trial) {
  rpg_definitions *definitions = &world->definitions;
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_text(world, heading.name, "the name", &symbol));
  if (rpg_definition_of(symbol, definer->kind) != NULL)
    return refuse_duplicate(world, rpg_definition_of(symbol, definer->kind));

  rpg_definition *old = rpg_reload_predecessor(world, definer->kind, symbol);
  rpg_definition *definition = rpg_alloc(definitions->zone, definer->size);
  *definition = (rpg_definition){.symbol = symbol,
                                 .noun = definer->noun,
                                 .kind = definer->kind,
                                 .index = old != NULL ? old->index
                                                      : definitions->by_kind[definer->kind].count,
                                 .region = {definitions->zone, NULL},
                                 .definer = definer,
                                 .module = definitions->module,
                                 .predecessor = old};
  definition->place = rpg_region_text(&definition->region, heading.place);
  rpg_status status = definer->compile ? definer->compile(world, definition, def) : RPG_OK;
  if (status == RPG_OK && old != NULL && definer->kind == RPG_DEFINITION_VALUE)
    status = check_reloaded_value(world, (rpg_value *)old, (rpg_value *)definition);
  if (status == RPG_OK)
    status = rpg_wording_compile(world, definition, heading.label, heading.text);
  if (status != RPG_OK || is_trial) {
    free_definition(world, definition);
    return status == RPG_OK
               ? RPG_OK
               : rpg_fail_within(world, status, "%s '%s'", definer->noun, heading.name);
  }
  symbol->is_kept = true;
  if (definitions->reload != NULL) {
    stage_in_reload(world, definition);
    return RPG_OK;
  }

  definition->position = definitions->position_count++;
  rpg_symbol_bind(symbol, definer->kind, definition);
  RPG_PUSH(definitions->zone, definitions->by_kind[definer->kind], definition);
  if (definer->install != NULL)
    definer->install(world, definition);
  return RPG_OK;
}

rpg_status rpg_define(rpg_world *world, const rpg_definer *definer, rpg_heading heading,
                      const void *def) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, define(world, definer, heading, def, false));
}

rpg_status rpg_define_within(rpg_world *world, const rpg_definer *definer, rpg_heading heading,
                             const void *def) {
  return define(world, definer, heading, def, false);
}

/* The definition is the newest, of its kind and of the reload's if there is one. */
static void take_back(rpg_world *world, rpg_definition *definition) {
  rpg_definitions *definitions = &world->definitions;
  rpg_definition *old = definition->predecessor;
  rpg_symbol_bind(definition->symbol, definition->kind, NULL);
  if (old != NULL)
    old->successor = NULL;
  if (old == NULL || !rpg_is_pinned(definition->kind))
    definitions->by_kind[definition->kind].count--;
  definitions->effect_type_count -= old == NULL && rpg_is_effect_kind(definition->kind);
  free_definition(world, definition);
}

rpg_status rpg_define_together(rpg_world *world, rpg_define_all_fn *define_all, const void *def) {
  RPG_TRY(rpg_enter_to_define(world));
  rpg_definitions *definitions = &world->definitions;
  rpg_reload *reload = definitions->reload;
  const uint32_t first = reload != NULL ? reload->staged.count : definitions->position_count;
  const rpg_status status = define_all(world, def);
  if (status == RPG_OK)
    return rpg_leave(world, status);
  while (reload != NULL && reload->staged.count > first)
    take_back(world, reload->staged.items[--reload->staged.count]);
  for (rpg_definition_kind kind = 0; reload == NULL && kind < RPG_DEFINITION_KINDS; kind++) {
    const rpg_definition_array *listed = &definitions->by_kind[kind];
    while (listed->count > 0 && listed->items[listed->count - 1]->position >= first)
      take_back(world, listed->items[listed->count - 1]);
  }
  rpg_values_hide_dropped(world);
  return rpg_leave(world, status);
}

rpg_status rpg_need_free_name(rpg_world *world, rpg_definition_kind kind, const char *name) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_text(world, name, "the name", &symbol));
  const rpg_definition *first = rpg_definition_of(symbol, kind);
  return first == NULL ? RPG_OK : refuse_duplicate(world, first);
}

rpg_status rpg_try_definition(rpg_world *world, const rpg_definer *definer, rpg_heading heading,
                              const void *def) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, define(world, definer, heading, def, true));
}

void rpg_define_built_in(rpg_world *world, const rpg_definer *definer, const char *name) {
  (void)rpg_symbol_of(world, name); /* with no allocation check: a reset must work at the limit */
  (void)define(world, definer, (rpg_heading){.name = name}, NULL, false);
}
