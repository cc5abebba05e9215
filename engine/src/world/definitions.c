#include "abilities/ability.h"
#include "combat/damage.h"
#include "reload/reload.h"
#include "rules/event.h"
#include "rules/rule.h"
#include "world/entering.h"
#include "world/world.h"

#include <stdarg.h>
#include <stdio.h>

static const char *const KIND_NOUNS[RPG_DEFINITION_KINDS] = {
    [RPG_DEFINITION_VALUE] = "value", [RPG_DEFINITION_DAMAGE_TYPE] = "damage type",
    [RPG_DEFINITION_EVENT] = "event", [RPG_DEFINITION_BUFF] = "buff",
    [RPG_DEFINITION_TRAIT] = "trait", [RPG_DEFINITION_ITEM] = "item",
    [RPG_DEFINITION_AFFIX] = "affix", [RPG_DEFINITION_ARCHETYPE] = "archetype",
    [RPG_DEFINITION_RULE] = "rule",   [RPG_DEFINITION_ABILITY] = "ability",
};

const char *rpg_definition_noun(rpg_definition_kind kind) { return KIND_NOUNS[kind]; }

const char *rpg_region_format(rpg_region *region, const char *format, ...) {
  char text[RPG_MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return rpg_region_text(region, text);
}

static rpg_status refuse_duplicate(rpg_world *world, const rpg_definition *first) {
  if (first->place == NULL) {
    return rpg_fail(world, RPG_ERROR_DUPLICATE, "%s '%s' is already defined", first->noun,
                    first->symbol->text);
  }
  return rpg_fail(world, RPG_ERROR_DUPLICATE, "%s '%s' is already defined, at %s", first->noun,
                  first->symbol->text, first->place);
}

static void free_definition(rpg_world *world, rpg_definition *definition) {
  rpg_region_free(definition->region);
  rpg_free(world->definitions.zone, definition, definition->definer->size);
}

void rpg_definition_discard(rpg_world *world, rpg_definition *definition) {
  if (rpg_is_effect_kind(definition->kind)) {
    rpg_effect_type_release_callbacks(world, (rpg_effect_type *)definition);
  } else if (definition->kind == RPG_DEFINITION_RULE) {
    rpg_rule_release_callbacks(world, (rpg_rule *)definition);
  } else if (definition->kind == RPG_DEFINITION_ABILITY) {
    rpg_ability_release_callbacks(world, (rpg_ability *)definition);
  } else if (definition->kind == RPG_DEFINITION_DAMAGE_TYPE) {
    RPG_ARRAY_FREE(world->definitions.zone, ((rpg_damage_type *)definition)->names);
  } else if (definition->kind == RPG_DEFINITION_EVENT) {
    RPG_ARRAY_FREE(world->definitions.zone, ((rpg_event_type *)definition)->rules);
  }
  free_definition(world, definition);
}

static rpg_status define(rpg_world *world, const rpg_definer *definer, const char *name,
                         const char *place, const void *def, bool is_trial) {
  rpg_definitions *definitions = &world->definitions;
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_text(world, name, "the name", &symbol));
  if (symbol->definitions[definer->kind] != NULL) {
    return refuse_duplicate(world, symbol->definitions[definer->kind]);
  }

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
  definition->place = rpg_region_text(&definition->region, place);
  rpg_status status = definer->compile ? definer->compile(world, definition, def) : RPG_OK;
  if (status == RPG_OK && old != NULL && definer->kind == RPG_DEFINITION_VALUE) {
    status = rpg_reload_check_value(world, (rpg_value *)old, (rpg_value *)definition);
  }
  if (status != RPG_OK) {
    free_definition(world, definition);
    return rpg_fail_within(world, status, "%s '%s'", definer->noun, name);
  }
  if (is_trial) {
    free_definition(world, definition);
    return RPG_OK;
  }
  symbol->is_kept = true;
  if (definitions->reload != NULL) {
    rpg_reload_stage(world, definition);
    return RPG_OK;
  }

  definition->position = definitions->position_count++;
  symbol->definitions[definer->kind] = definition;
  RPG_PUSH(definitions->zone, definitions->by_kind[definer->kind], definition);
  if (definer->install != NULL) {
    definer->install(world, definition);
  }
  return RPG_OK;
}

rpg_status rpg_define(rpg_world *world, const rpg_definer *definer, const char *name,
                      const char *place, const void *def) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, define(world, definer, name, place, def, false));
}

rpg_status rpg_define_within(rpg_world *world, const rpg_definer *definer, const char *name,
                             const char *place, const void *def) {
  return define(world, definer, name, place, def, false);
}

/* The definition is the newest, of its kind and of the reload's if there is one. */
static void take_back(rpg_world *world, rpg_definition *definition) {
  rpg_definitions *definitions = &world->definitions;
  rpg_definition *old = definition->predecessor;
  definition->symbol->definitions[definition->kind] = NULL;
  if (old != NULL) {
    old->successor = NULL;
  }
  if (old == NULL || !rpg_is_pinned(definition->kind)) {
    definitions->by_kind[definition->kind].count--;
  }
  definitions->effect_type_count -= old == NULL && rpg_is_effect_kind(definition->kind);
  free_definition(world, definition);
}

rpg_status rpg_define_together(rpg_world *world, rpg_define_all_fn *define_all, const void *def) {
  RPG_TRY(rpg_enter_to_define(world));
  rpg_definitions *definitions = &world->definitions;
  rpg_reload *reload = definitions->reload;
  const uint32_t first = reload != NULL ? reload->staged.count : definitions->position_count;
  const rpg_status status = define_all(world, def);
  if (status == RPG_OK) {
    return rpg_leave(world, status);
  }
  while (reload != NULL && reload->staged.count > first) {
    take_back(world, reload->staged.items[--reload->staged.count]);
  }
  for (rpg_definition_kind kind = 0; reload == NULL && kind < RPG_DEFINITION_KINDS; kind++) {
    const rpg_definition_array *listed = &definitions->by_kind[kind];
    while (listed->count > 0 && listed->items[listed->count - 1]->position >= first) {
      take_back(world, listed->items[listed->count - 1]);
    }
  }
  rpg_values_hide_dropped(world);
  return rpg_leave(world, status);
}

rpg_status rpg_need_free_name(rpg_world *world, rpg_definition_kind kind, const char *name) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_text(world, name, "the name", &symbol));
  const rpg_definition *first = symbol->definitions[kind];
  return first == NULL ? RPG_OK : refuse_duplicate(world, first);
}

rpg_status rpg_try_definition(rpg_world *world, const rpg_definer *definer, const char *name,
                              const void *def) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, define(world, definer, name, NULL, def, true));
}

void rpg_define_built_in(rpg_world *world, const rpg_definer *definer, const char *name) {
  (void)rpg_symbol_of(world, name); /* with no allocation check: a reset must work at the limit */
  (void)define(world, definer, name, NULL, NULL, false);
}

void rpg_offer_definitions(rpg_world *world, rpg_definition_kind kind, rpg_speller *speller) {
  const uint32_t count = world->definitions.by_kind[kind].count;
  rpg_charge(world, (uint64_t)count * RPG_CALL_COST);
  for (uint32_t i = 0; i < count; i++) {
    const rpg_symbol *symbol = world->definitions.by_kind[kind].items[i]->symbol;
    if (symbol->definitions[kind] != NULL) {
      rpg_speller_offer(speller, symbol->text);
    }
  }
}

rpg_status rpg_fail_misspelt(rpg_world *world, const char *noun, const rpg_speller *speller) {
  if (speller->best == NULL) {
    return rpg_fail(world, RPG_ERROR_UNKNOWN, "unknown %s '%s'", noun, speller->word);
  }
  return rpg_fail(world, RPG_ERROR_UNKNOWN, "unknown %s '%s' (did you mean '%s'?)", noun,
                  speller->word, speller->best);
}

rpg_status rpg_fail_unknown(rpg_world *world, rpg_definition_kind kind, const char *noun,
                            const char *name) {
  rpg_speller speller = rpg_speller_start(name);
  rpg_offer_definitions(world, kind, &speller);
  if (noun == NULL && kind == RPG_DEFINITION_VALUE) {
    /* Values share a namespace, so what was meant is best told by the nearest of them. */
    const rpg_definition *nearest =
        speller.best == NULL ? NULL : rpg_symbol_of(world, speller.best)->definitions[kind];
    noun = nearest == NULL ? "stat" : nearest->noun;
  }
  return rpg_fail_misspelt(world, noun != NULL ? noun : KIND_NOUNS[kind], &speller);
}

static void *definition_of(rpg_world *world, rpg_definition_kind kind, const rpg_symbol *symbol,
                           rpg_status *status) {
  if (symbol->definitions[kind] == NULL) {
    *status = rpg_fail_unknown(world, kind, NULL, symbol->text);
  }
  return symbol->definitions[kind];
}

void *rpg_definition_by_text(rpg_world *world, rpg_definition_kind kind, const char *text,
                             rpg_status *status) {
  rpg_symbol *symbol = NULL;
  *status = rpg_symbol_from_text(world, text, "a name", &symbol);
  return *status == RPG_OK ? definition_of(world, kind, symbol, status) : NULL;
}

rpg_status rpg_fail_undefined(rpg_world *world, rpg_definition_kind kind, rpg_name name) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, KIND_NOUNS[kind], &symbol));
  return rpg_fail_unknown(world, kind, NULL, symbol->text);
}

bool rpg_is_defined(const rpg_world *world, rpg_definition_kind kind, rpg_name name) {
  const rpg_symbol *symbol = world == NULL ? NULL : rpg_names_find(world->names, name);
  return symbol != NULL && (unsigned)kind < RPG_DEFINITION_KINDS &&
         symbol->definitions[kind] != NULL;
}

rpg_status rpg_list_definitions(rpg_world *world, rpg_definition_kind kind, rpg_name_list *names) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_choice(world, kind, RPG_DEFINITION_KINDS - 1, "the kind"));
  rpg_results *results = &world->results;
  results->names.count = 0;
  for (uint32_t i = 0; i < world->definitions.by_kind[kind].count; i++) {
    const rpg_symbol *symbol = world->definitions.by_kind[kind].items[i]->symbol;
    if (symbol->definitions[kind] != NULL) { /* else a reload is hiding it */
      RPG_PUSH(world->zone, results->names, symbol->name);
    }
  }
  rpg_charge(world, results->names.count);
  RPG_OUT(names, (rpg_name_list){results->names.items, results->names.count});
  return RPG_OK;
}
