/* Looking definitions up, listing them, and the errors for unknown ones. */
#include "core/world.h"

#include <string.h>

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
  RPG_FORMAT_INTO(text, format);
  return rpg_region_text(region, text);
}

void rpg_symbol_bind(rpg_symbol *symbol, rpg_definition_kind kind, rpg_definition *definition) {
  rpg_definition **link = kind == RPG_DEFINITION_VALUE ? &symbol->value : &symbol->definitions;
  while (*link != NULL && (*link)->kind != kind)
    link = &(*link)->namesake;
  rpg_definition *rest = *link == NULL ? NULL : (*link)->namesake;
  if (definition != NULL)
    definition->namesake = rest;
  *link = definition != NULL ? definition : rest;
}

void rpg_offer_definitions(rpg_world *world, rpg_definition_kind kind, rpg_speller *speller) {
  const uint32_t count = world->definitions.by_kind[kind].count;
  rpg_charge(world, (uint64_t)count * RPG_CALL_COST);
  for (uint32_t i = 0; i < count; i++) {
    const rpg_symbol *symbol = world->definitions.by_kind[kind].items[i]->symbol;
    if (rpg_definition_of(symbol, kind) != NULL)
      rpg_speller_offer(speller, symbol->text);
  }
}

rpg_status rpg_fail_misspelt(rpg_world *world, const char *noun, const rpg_speller *speller) {
  if (speller->best == NULL)
    return rpg_fail(world, RPG_ERROR_UNKNOWN, "unknown %s '%s'", noun, speller->word);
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
        speller.best == NULL ? NULL : rpg_definition_of(rpg_symbol_of(world, speller.best), kind);
    noun = nearest == NULL ? "stat" : nearest->noun;
  }
  return rpg_fail_misspelt(world, noun != NULL ? noun : KIND_NOUNS[kind], &speller);
}

void *rpg_definition_by_text(rpg_world *world, rpg_definition_kind kind, const char *text,
                             rpg_status *status) {
  rpg_symbol *symbol = NULL;
  *status = rpg_symbol_from_text(world, text, "a name", &symbol);
  if (*status == RPG_OK && rpg_definition_of(symbol, kind) == NULL)
    *status = rpg_fail_unknown(world, kind, NULL, symbol->text);
  return *status == RPG_OK ? rpg_definition_of(symbol, kind) : NULL;
}

rpg_status rpg_fail_undefined(rpg_world *world, rpg_definition_kind kind, rpg_name name) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, KIND_NOUNS[kind], &symbol));
  return rpg_fail_unknown(world, kind, NULL, symbol->text);
}

bool rpg_is_defined(const rpg_world *world, rpg_definition_kind kind, rpg_name name) {
  const rpg_symbol *symbol = world == NULL ? NULL : rpg_names_find(world->names, name);
  return symbol != NULL && (unsigned)kind < RPG_DEFINITION_KINDS &&
         rpg_definition_of(symbol, kind) != NULL;
}

rpg_status rpg_list_definitions(rpg_world *world, rpg_definition_kind kind, rpg_name_list *names) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_choice(world, kind, RPG_DEFINITION_KINDS - 1, "the kind"));
  rpg_results *results = &world->results;
  results->names.count = 0;
  for (uint32_t i = 0; i < world->definitions.by_kind[kind].count; i++) {
    const rpg_symbol *symbol = world->definitions.by_kind[kind].items[i]->symbol;
    if (rpg_definition_of(symbol, kind) != NULL) /* else a reload is hiding it */
      RPG_PUSH(world->zone, results->names, symbol->name);
  }
  rpg_charge(world, results->names.count);
  RPG_OUT(names, (rpg_name_list){results->names.items, results->names.count});
  return RPG_OK;
}

void rpg_value_show(rpg_world *world, const rpg_definition *value) {
  rpg_definitions *definitions = &world->definitions;
  const uint32_t index = value->index;
  uint32_t at = definitions->shown_values.count;
  while (at > 0 && definitions->shown_values.items[at - 1] >= index)
    at--;
  const uint32_t later = definitions->shown_values.count - at;
  if (later == 0 || definitions->shown_values.items[at] != index) {
    RPG_PUSH(definitions->zone, definitions->shown_values, index);
    uint32_t *place = definitions->shown_values.items + at;
    memmove(place + 1, place, later * sizeof *place);
    *place = index;
  }
}

rpg_definition *rpg_reload_predecessor(const rpg_world *world, rpg_definition_kind kind,
                                       const rpg_symbol *symbol) {
  const rpg_reload *reload = world->definitions.reload;
  return reload == NULL ? NULL
                        : rpg_map_get(&reload->outdated_by_name, rpg_definition_key(kind, symbol));
}
