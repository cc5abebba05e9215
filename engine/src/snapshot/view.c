/* Copying an entity out of a snapshot: its values, effects, displays and abilities. */
#include "sim/abilities/ability.h"
#include "sim/effects/timing.h"
#include "sim/rules/display.h"
#include "sim/stats/cell.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/motion.h"
#include "snapshot/snapshot.h"

static const char *fetch_name(const rpg_reading *reading, rpg_name name) {
  const rpg_symbol *symbol = rpg_fetch_symbol(reading, name);
  return rpg_fetch_text(reading, symbol == NULL ? NULL : symbol->text);
}

static size_t count_nodes(const rpg_reading *reading, const rpg_node *node) {
  size_t count = 0;
  for (; node != NULL; node = rpg_fetch_next(reading, node))
    count++;
  return count;
}

static rpg_value_view plain_value(const char *name, rpg_number value, bool is_boolean) {
  return (rpg_value_view){name, RPG_VALUE_VARIABLE, is_boolean, value, RPG_NONE};
}

/* ---- Values ---- */

/* Its name is left an address in the snapshot. */
static rpg_declared_value fetch_declared(const rpg_reading *reading, const rpg_value *address) {
  rpg_value value;
  RPG_FETCH(reading, address, &value);
  const rpg_number unknown = rpg_is_derived(&value) ? RPG_NONE : 0;
  return (rpg_declared_value){{value.definition.symbol->text, value.kind, value.is_boolean,
                               value.is_constant ? value.initial : unknown, RPG_NONE},
                              value.definition.index,
                              value.kind == RPG_VALUE_RESOURCE && value.max != NULL,
                              value.is_tagged};
}

rpg_declared_values rpg_fetch_declared_values(const rpg_reading *reading) {
  const rpg_definitions *definitions = &reading->world.definitions;
  const size_t count = definitions->shown_values.count;
  rpg_declared_value *items = rpg_arena_alloc(reading->arena, count, sizeof *items);
  for (size_t i = 0; items != NULL && i < count; i++) {
    uint32_t index = 0;
    RPG_FETCH(reading, definitions->shown_values.items + i, &index);
    items[i] = fetch_declared(
        reading,
        rpg_fetch_pointer(reading, definitions->by_kind[RPG_DEFINITION_VALUE].items + index));
    items[i].blank.name = rpg_fetch_text(reading, items[i].blank.name);
  }
  return (rpg_declared_values){items, items == NULL ? 0 : count};
}

static bool fetch_cell(const rpg_reading *reading, const rpg_found_entity *entity, unsigned key,
                       rpg_cell *cell) {
  for (size_t low = 0, high = entity->cell_count; low < high;) {
    const size_t middle = (low + high) / 2;
    RPG_FETCH(reading, entity->cells + middle, cell);
    if (cell->key == key)
      return true;
    if (cell->key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return false;
}

/* The value of a cell that is no stat's, as of the snapshot's tick. */
static rpg_number extrapolated(const rpg_reading *reading, const rpg_cell *cell,
                               rpg_number stored) {
  if ((cell->flags & RPG_CELL_STALE) == 0 || cell->motions.first == NULL)
    return stored;
  rpg_chasing copy = {0};
  RPG_FETCH(reading, rpg_first_motion(cell), &copy.motion);
  if (copy.motion.kind == RPG_MOTION_BY_DURATION)
    RPG_FETCH(reading, rpg_first_motion(cell), &copy);
  return copy.motion.state != RPG_MOTION_EXTRAPOLATED
             ? stored
             : rpg_motion_extrapolate(&copy.motion, reading->world.settings.tick_rate, stored,
                                      reading->world.now);
}

/* False for a resource that the entity lacks. */
static bool view_value(const rpg_reading *reading, const rpg_found_entity *entity,
                       const rpg_declared_value *declared, rpg_value_view *view) {
  *view = declared->blank;
  rpg_cell cell;
  const bool has_cell = fetch_cell(reading, entity, declared->index * RPG_FACETS, &cell);
  if (declared->index < RPG_BUILT_IN_VALUES) {
    const rpg_number stored = entity->built_in[declared->index];
    view->value = has_cell ? extrapolated(reading, &cell, stored) : stored;
    return true;
  }
  if (!has_cell) {
    view->value = declared->is_tagged && entity->has_tag_modifiers ? RPG_NONE : view->value;
    return view->kind != RPG_VALUE_RESOURCE;
  }
  view->value = view->kind > RPG_VALUE_FLAG          ? extrapolated(reading, &cell, cell.value)
                : (cell.flags & RPG_CELL_STALE) != 0 ? RPG_NONE
                                                     : cell.value;
  view->max = declared->has_maximum ? cell.maximum : RPG_NONE;
  return view->kind != RPG_VALUE_RESOURCE || (cell.flags & RPG_CELL_PRESENT) != 0;
}

/* For the value whose definition is at that address. */
static rpg_number fetch_number(const rpg_reading *reading, const rpg_found_entity *entity,
                               const rpg_value *address) {
  const rpg_declared_value declared = fetch_declared(reading, address);
  rpg_value_view view;
  (void)view_value(reading, entity, &declared, &view);
  return view.value;
}

rpg_status rpg_snapshot_get(const rpg_snapshot *snapshot, uint64_t entity, rpg_name name,
                            rpg_number *value) {
  if (snapshot == NULL)
    return RPG_ERROR_ARGUMENT;
  rpg_reading reading;
  rpg_reading_begin(&reading, snapshot, NULL);
  rpg_found_entity found;
  if (!rpg_fetch_entity(&reading, entity, &found))
    return RPG_ERROR_STALE;
  const rpg_symbol *symbol = rpg_fetch_symbol(&reading, name);
  const rpg_value *definition = symbol == NULL ? NULL : rpg_fetch_pointer(&reading, &symbol->value);
  if (definition == NULL)
    return RPG_ERROR_UNKNOWN;
  RPG_OUT(value, fetch_number(&reading, &found, definition));
  return RPG_OK;
}

/* ---- Effects and displays ---- */

static void fetch_effect(const rpg_reading *reading, const rpg_node *node, rpg_effect *effect,
                         rpg_effect_type *type) {
  RPG_FETCH(reading, RPG_CONTAINER(rpg_effect, in_owner, node), effect);
  RPG_FETCH(reading, effect->type, type);
  effect->type = type;
}

static rpg_effect_view view_effect(const rpg_reading *reading, const rpg_node *node) {
  rpg_effect effect;
  rpg_effect_type type;
  fetch_effect(reading, node, &effect, &type);
  const rpg_handle handle = rpg_fetch_handle(reading, effect.object);
  rpg_value_view *params = rpg_arena_alloc(reading->arena, type.param_count, sizeof *params);
  for (uint32_t i = 0; params != NULL && i < type.param_count; i++) {
    rpg_name name;
    RPG_FETCH(reading, type.param_names + i, &name);
    params[i] = plain_value(fetch_name(reading, name), 0, false);
    RPG_FETCH(reading, effect.numbers + i, &params[i].value);
  }
  rpg_effect_view view = {.key = effect.serial,
                          .id = {handle.index, handle.generation},
                          .kind = type.kind,
                          .name = rpg_fetch_text(reading, rpg_effect_name(&effect)),
                          .active = effect.active,
                          .paused = effect.paused,
                          .stacks = effect.stacks,
                          .expiry = effect.expiry == RPG_NEVER ? -1 : rpg_max(0, effect.expiry),
                          .shield = RPG_NONE,
                          .params = params,
                          .param_count = type.param_count};
  if (effect.source != NULL)
    RPG_FETCH(reading, &effect.source->number, &view.source);
  if (type.shield.amount != NULL)
    RPG_FETCH(reading, &rpg_extra(&effect)->shield, &view.shield);
  return view;
}

static rpg_display_view view_display(const rpg_reading *reading, const rpg_node *node) {
  rpg_display display;
  RPG_FETCH(reading, RPG_CONTAINER(rpg_display, in_entity, node), &display);
  const rpg_handle handle = rpg_fetch_handle(reading, display.object);
  rpg_value_view *values = rpg_arena_alloc(reading->arena, display.value_count, sizeof *values);
  for (size_t i = 0; values != NULL && i < display.value_count; i++) {
    rpg_display_value value;
    RPG_FETCH(reading, display.values + i, &value);
    values[i] = plain_value(fetch_name(reading, value.name), value.value, value.is_boolean);
  }
  return (rpg_display_view){.key = display.serial,
                            .id = {handle.index, handle.generation},
                            .kind = fetch_name(reading, display.kind),
                            .text = rpg_fetch_text(reading, display.text.bytes),
                            .audience = display.audience,
                            .visible = display.visible,
                            .values = values,
                            .value_count = display.value_count};
}

/* ---- Abilities, found through the entity's cells so that unrelated ones cost nothing ---- */

/* The cooldown to show, if `value` is the NAME_spent or NAME_learned that decides; else null. For
 * a value that belongs to no ability, `ability` is all zeros. */
static const rpg_cooldown *shown_through(const rpg_value *address, const rpg_value *value,
                                         const rpg_cooldown *cooldown, const rpg_ability *ability) {
  return ability->learned == address                   ? &ability->own
         : cooldown->spent == value->definition.symbol ? cooldown
                                                       : NULL;
}

void rpg_read_for_ability_view(rpg_world *world, rpg_entity *entity, rpg_value *value) {
  static const rpg_ability NO_ABILITY = {0};
  static const rpg_cooldown NO_COOLDOWN = {0};
  const rpg_ability *ability =
      (rpg_ability *)rpg_definition_of(value->ability, RPG_DEFINITION_ABILITY);
  ability = ability == NULL ? &NO_ABILITY : ability;
  const rpg_cooldown *cooldown = shown_through(
      value, value, value->cooldown == NULL ? &NO_COOLDOWN : value->cooldown, ability);
  if (cooldown != NULL && rpg_read(world, entity, value) > 0) {
    (void)rpg_read(world, entity, rpg_value_of(cooldown->duration));
    (void)rpg_read(world, entity, rpg_value_of(cooldown->charges));
    if (ability->level != NULL)
      (void)rpg_read(world, entity, ability->level);
  }
}

static rpg_number fetch_named(const rpg_reading *reading, const rpg_found_entity *entity,
                              const rpg_symbol *name) {
  return fetch_number(reading, entity, rpg_fetch_pointer(reading, &name->value));
}

/* The address of the ability of that name, or null. */
static const void *find_ability(const rpg_reading *reading, const rpg_symbol *name) {
  const rpg_definition *address = rpg_fetch_pointer(reading, &name->definitions);
  for (rpg_definition definition; address != NULL; address = definition.namesake) {
    RPG_FETCH(reading, address, &definition);
    if (definition.kind == RPG_DEFINITION_ABILITY)
      break;
  }
  return address;
}

/* False unless the cell is the one that its ability is listed for. */
static bool view_ability(const rpg_reading *reading, const rpg_found_entity *entity,
                         const rpg_cell *cell, rpg_ability_view *view) {
  const rpg_definition_array *values = &reading->world.definitions.by_kind[RPG_DEFINITION_VALUE];
  const rpg_value *address = rpg_fetch_pointer(reading, values->items + cell->key / RPG_FACETS);
  if (rpg_fetch_pointer(reading, &address->ability) == NULL)
    return false;
  rpg_value value;
  rpg_ability ability;
  rpg_cooldown carried;
  RPG_FETCH(reading, address, &value);
  RPG_FETCH(reading, value.cooldown, &carried);
  RPG_FETCH(reading, find_ability(reading, value.ability), &ability);
  const rpg_cooldown *cooldown = shown_through(address, &value, &carried, &ability);
  const bool is_learned =
      ability.learned != NULL && fetch_number(reading, entity, ability.learned) > 0;
  if (cooldown == NULL || is_learned != (ability.learned == address))
    return false;
  *view = (rpg_ability_view){
      .name = rpg_fetch_text(reading, value.ability->text),
      .level = ability.level == NULL ? RPG_NONE : fetch_number(reading, entity, ability.level),
      .charges = fetch_named(reading, entity, cooldown->charges),
      .spent = fetch_named(reading, entity, cooldown->spent),
      .cooldown = fetch_named(reading, entity, cooldown->duration),
      .ready_in = fetch_named(reading, entity, cooldown->ready_in)};
  return true;
}

/* Fills in `abilities` and `ability_count`. */
static void view_abilities(const rpg_reading *reading, const rpg_found_entity *entity,
                           rpg_entity_view *view) {
  if (reading->world.definitions.cooldown_rate == NULL)
    return; /* the game has none */
  rpg_ability_view *abilities =
      rpg_arena_alloc(reading->arena, entity->cell_count, sizeof *abilities);
  view->abilities = abilities;
  for (size_t i = 0; abilities != NULL && i < entity->cell_count; i++) {
    rpg_cell cell;
    RPG_FETCH(reading, entity->cells + i, &cell);
    if (cell.value > 0 && cell.key % RPG_FACETS == RPG_FACET_VALUE)
      view->ability_count += view_ability(reading, entity, &cell, abilities + view->ability_count);
  }
}

/* ---- Entities ---- */

static rpg_text_list view_tags(const rpg_reading *reading, const rpg_tags *tags) {
  uint32_t count = 0;
  RPG_FETCH(reading, &tags->count, &count);
  const char **texts = rpg_arena_alloc(reading->arena, count, sizeof *texts);
  for (uint32_t i = 0; texts != NULL && i < count; i++) {
    rpg_name name;
    RPG_FETCH(reading, tags->names + i, &name);
    texts[i] = fetch_name(reading, name);
  }
  return (rpg_text_list){texts, count};
}

void rpg_view_entity(const rpg_reading *reading, rpg_declared_values declared,
                     const rpg_found_entity *entity, rpg_entity_view *view) {
  rpg_arena *arena = reading->arena;
  rpg_value_view *values = rpg_arena_alloc(arena, declared.count, sizeof *values);
  rpg_effect_view *effects =
      rpg_arena_alloc(arena, count_nodes(reading, entity->first_effect), sizeof *effects);
  rpg_display_view *displays =
      rpg_arena_alloc(arena, count_nodes(reading, entity->first_display), sizeof *displays);
  if (values == NULL || effects == NULL || displays == NULL)
    return;
  *view = (rpg_entity_view){.key = entity->key,
                            .name = rpg_fetch_text(reading, entity->address->name),
                            .tags = view_tags(reading, entity->tags),
                            .values = values,
                            .effects = effects,
                            .displays = displays};
  for (size_t i = 0; i < declared.count; i++) {
    view->value_count +=
        view_value(reading, entity, &declared.items[i], values + view->value_count);
  }
  for (const rpg_node *node = entity->first_effect; node; node = rpg_fetch_next(reading, node))
    effects[view->effect_count++] = view_effect(reading, node);
  for (const rpg_node *node = entity->first_display; node; node = rpg_fetch_next(reading, node))
    displays[view->display_count++] = view_display(reading, node);
  view_abilities(reading, entity, view);
}

static bool shares(const rpg_reading *reading, const rpg_image *other, const void *address,
                   size_t size) {
  return address == NULL || size == 0 || rpg_image_shares(reading->image, other, address, size);
}

bool rpg_entity_is_shared(const rpg_reading *reading, const rpg_found_entity *entity,
                          const rpg_image *other) {
  uint32_t tag_count = 0;
  RPG_FETCH(reading, &entity->tags->count, &tag_count);
  /* Another set of tags may have come to lie where a freed one did. */
  bool shared = !entity->has_motions &&
                shares(reading, other, entity->tags, rpg_tags_size(tag_count)) &&
                shares(reading, other, entity->address, sizeof(rpg_entity)) &&
                shares(reading, other, entity->cells, entity->cell_count * sizeof(rpg_cell));
  for (const rpg_node *node = entity->first_effect; shared && node != NULL;
       node = rpg_fetch_next(reading, node)) {
    rpg_effect effect;
    rpg_effect_type type;
    fetch_effect(reading, node, &effect, &type);
    shared = shares(reading, other, RPG_CONTAINER(rpg_effect, in_owner, node), sizeof effect) &&
             shares(reading, other, effect.numbers,
                    rpg_number_count(&type) * sizeof(rpg_number) +
                        type.has_extra * sizeof(rpg_effect_extra));
  }
  for (const rpg_node *node = entity->first_display; shared && node != NULL;
       node = rpg_fetch_next(reading, node)) {
    const rpg_display *address = RPG_CONTAINER(rpg_display, in_entity, node);
    rpg_display display;
    RPG_FETCH(reading, address, &display);
    shared = shares(reading, other, address, sizeof display) &&
             shares(reading, other, display.text.bytes, display.text.length) &&
             shares(reading, other, display.values, display.value_count * sizeof *display.values);
  }
  return shared;
}

/* It is allocated in the arena that it holds. */
typedef struct owned_view {
  rpg_entity_view view;
  rpg_arena arena;
} owned_view;

rpg_status rpg_snapshot_view(const rpg_snapshot *snapshot, uint64_t entity,
                             rpg_entity_view **view) {
  if (snapshot == NULL || view == NULL)
    return RPG_ERROR_ARGUMENT;
  rpg_arena arena = {.allocator = rpg_image_allocator(snapshot->image)};
  rpg_reading reading;
  rpg_reading_begin(&reading, snapshot, &arena);
  rpg_found_entity found;
  if (!rpg_fetch_entity(&reading, entity, &found))
    return RPG_ERROR_STALE;
  owned_view *owned = rpg_arena_alloc(&arena, 1, sizeof *owned);
  if (owned != NULL)
    rpg_view_entity(&reading, rpg_fetch_declared_values(&reading), &found, &owned->view);
  if (owned == NULL || arena.failed) {
    rpg_arena_free(arena);
    return RPG_ERROR_LIMIT;
  }
  owned->arena = arena;
  *view = &owned->view;
  return RPG_OK;
}

void rpg_entity_view_free(rpg_entity_view *view) {
  if (view != NULL)
    rpg_arena_free(((owned_view *)view)->arena);
}
