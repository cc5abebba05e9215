/* Spawning, and archetypes: spawn options under a name. */
#include "world/spawn.h"

#include "core/growth.h"
#include "sim/effects/apply.h"
#include "sim/effects/trait.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/components.h"
#include "sim/entities/defining.h"
#include "sim/events/event.h"
#include "sim/items/gear.h"
#include "sim/items/item.h"
#include "sim/stats/change.h"
#include "sim/stats/resource.h"
#include "sim/stats/settle.h"

#include <string.h>

rpg_spawn_def rpg_default_spawn_def(void) { return (rpg_spawn_def){.size = sizeof(rpg_spawn_def)}; }

/* ---- Checking ---- */

static rpg_status check_values(rpg_world *world, rpg_number_list values) {
  RPG_TRY(rpg_need_items(world, values.items, values.count, "values"));
  for (size_t i = 0; i < values.count; i++) {
    const rpg_value *value = NULL;
    RPG_FIND_NAME(value, world, RPG_DEFINITION_VALUE, values.items[i].name);
    RPG_TRY(rpg_need_fitting(world, value, values.items[i].value));
    if (value == rpg_built_in(world, RPG_VALUE_ALIVE))
      return rpg_fail(world, RPG_ERROR_ARGUMENT, "'alive' is not a spawn option");
  }
  return RPG_OK;
}

static rpg_status check_effects(rpg_world *world, rpg_definition_kind kind, rpg_name_list names) {
  RPG_TRY(rpg_need_items(world, names.items, names.count, "traits or buffs"));
  for (size_t i = 0; i < names.count; i++) {
    const rpg_effect_type *type = NULL;
    RPG_FIND_NAME(type, world, kind, names.items[i]);
    RPG_TRY(rpg_aura_check(world, type));
  }
  return RPG_OK;
}

rpg_status rpg_check_spawn_items(rpg_world *world, const rpg_item *items, size_t count) {
  for (size_t i = 0; i < count; i++) {
    rpg_symbol *slot = NULL;
    RPG_TRY(rpg_item_check(world, &items[i]));
    RPG_TRY(rpg_gear_slot(world, &items[i], (rpg_name){0}, &slot));
  }
  return RPG_OK;
}

/* All but the buffs, which an archetype may name before they are defined. */
static rpg_status check_options(rpg_world *world, const rpg_spawn_def *def, const rpg_tags **tags) {
  RPG_TRY(rpg_tags_add_names(world, tags, def->tags));
  RPG_TRY(check_values(world, def->values));
  RPG_TRY(rpg_need_items(world, def->traits.items, def->traits.count, "traits"));
  for (size_t i = 0; i < def->traits.count; i++) {
    const rpg_effect_type *trait = NULL;
    RPG_FIND_NAME(trait, world, RPG_DEFINITION_TRAIT, def->traits.items[i]);
  }
  RPG_TRY(rpg_need_items(world, def->buffs.items, def->buffs.count, "buffs"));
  RPG_TRY(rpg_need_items(world, def->items, def->item_count, "items"));
  return rpg_check_spawn_items(world, def->items, def->item_count);
}

/* ---- Archetypes ---- */

static void *joined(rpg_region *region, const void *first, size_t first_count, const void *second,
                    size_t second_count, size_t item_size) {
  char *items = rpg_region_alloc(region, (first_count + second_count) * item_size);
  if (first_count > 0)
    memcpy(items, first, first_count * item_size);
  if (second_count > 0)
    memcpy(items + first_count * item_size, second, second_count * item_size);
  return items;
}

#define JOINED(list_type, region, a, b)                                                            \
  ((list_type){joined(region, (a).items, (a).count, (b).items, (b).count, sizeof *(a).items),      \
               (a).count + (b).count})

/* Copies `def` on top of its archetype's options. Of two values with one name, the later counts. */
static rpg_status flatten(rpg_world *world, rpg_region *region, const rpg_spawn_def *def,
                          rpg_spawn_plan *plan) {
  const rpg_spawn_plan none = {.tags = world->names->no_tags};
  const rpg_spawn_plan *base = &none;
  if (!RPG_IS_NULL(def->archetype)) {
    const rpg_archetype *archetype = NULL;
    RPG_FIND_NAME(archetype, world, RPG_DEFINITION_ARCHETYPE, def->archetype);
    base = &archetype->plan;
  }
  plan->tags = base->tags;
  RPG_TRY(check_options(world, def, &plan->tags));
  plan->values = JOINED(rpg_number_list, region, base->values, def->values);
  plan->traits = JOINED(rpg_name_list, region, base->traits, def->traits);
  plan->buffs = JOINED(rpg_name_list, region, base->buffs, def->buffs);
  plan->item_count = base->item_count + def->item_count;
  RPG_TRY(rpg_need_items(world, plan, plan->item_count, "items"));
  rpg_item *items = RPG_REGION_NEW(region, rpg_item, plan->item_count);
  for (size_t i = 0; i < plan->item_count; i++) {
    RPG_TRY(rpg_admit(world));
    const bool inherited = i < base->item_count;
    items[i] =
        rpg_item_copy(region, inherited ? &base->items[i] : &def->items[i - base->item_count]);
  }
  plan->items = items;
  return RPG_OK;
}

static rpg_status compile_archetype(rpg_world *world, rpg_definition *definition, const void *def) {
  return flatten(world, &definition->region, def, &((rpg_archetype *)definition)->plan);
}

rpg_status rpg_define_archetype(rpg_world *world, const rpg_spawn_def *def, const char *place) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_ARCHETYPE, "archetype", sizeof(rpg_archetype),
                                      compile_archetype, NULL};
  RPG_ACCEPT_DEF(world, spawn, def);
  return rpg_define(world, &DEFINER, (rpg_heading){def->name, place, def->label, def->text}, def);
}

/* ---- Spawning ---- */

static void *planned(rpg_world *world, rpg_definition_kind kind, rpg_name name) {
  return rpg_definition_of(rpg_names_find(world->names, name), kind);
}

static void set_values(rpg_world *world, rpg_entity *entity, rpg_number_list values) {
  for (size_t i = 0; i < values.count; i++) {
    rpg_value *value = planned(world, RPG_DEFINITION_VALUE, values.items[i].name);
    if (rpg_is_derived(value))
      rpg_store_base(world, entity, value, values.items[i].value);
    else if (value->kind != RPG_VALUE_RESOURCE)
      (void)rpg_assign(world, entity, value, values.items[i].value);
  }
}

/* Hooks run from here on, and any of them may despawn the entity. */
static void apply_plan(rpg_world *world, rpg_entity *entity, const rpg_spawn_plan *plan) {
  entity->spawning = true;
  rpg_entity_enrol(world, entity, &plan->values);
  for (size_t i = 0; i < plan->traits.count && rpg_is_valid(entity); i++) {
    rpg_effect_type *trait = planned(world, RPG_DEFINITION_TRAIT, plan->traits.items[i]);
    rpg_report_status(world, rpg_grant_trait(world, entity, trait, (rpg_number_list){0}, NULL),
                      "spawning", entity);
  }
  rpg_resources_fill(world, entity, &plan->values, false);
  for (size_t i = 0; i < plan->item_count && rpg_is_valid(entity); i++)
    rpg_report_status(world, rpg_gear_issue(world, entity, &plan->items[i]), "spawning", entity);
  rpg_growth growth = rpg_growth_begin(world);
  for (size_t i = 0;
       i < plan->buffs.count && rpg_is_valid(entity) && rpg_may_grow(world, &growth, 0); i++) {
    const rpg_application application = {
        .type = planned(world, RPG_DEFINITION_BUFF, plan->buffs.items[i]),
        .stacks = 1,
        .duration = RPG_NONE};
    rpg_report_status(world, rpg_buff_apply(world, entity, &application), "spawning", entity);
  }
  rpg_report_status(world, growth.status, "spawning", entity);
  rpg_resources_fill(world, entity, &plan->values, true);
  entity->spawning = false;
}

static rpg_status check_name(rpg_world *world, const char *name) {
  RPG_TRY(rpg_need_pointer(world, name != NULL, "the name"));
  const size_t length = strlen(name);
  if (length > RPG_MAX_NAME_LENGTH || !rpg_is_utf8(name, length)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a name must be UTF-8 text of at most %d bytes",
                    RPG_MAX_NAME_LENGTH);
  }
  return RPG_OK;
}

static rpg_status spawn(rpg_world *world, const rpg_spawn_def *def, rpg_region *region,
                        rpg_entity_id *id) {
  rpg_spawn_plan plan = {0};
  RPG_TRY(check_name(world, def->name));
  RPG_TRY(flatten(world, region, def, &plan));
  RPG_TRY(check_effects(world, RPG_DEFINITION_TRAIT, plan.traits));
  RPG_TRY(check_effects(world, RPG_DEFINITION_BUFF, plan.buffs));
  RPG_TRY(rpg_need_free_user_id(world, NULL, def->user_id));
  if (!def->host_owned) {
    RPG_TRY(rpg_need_room(world, world->entities.scripted_count, world->settings.limits.entities,
                          "entities"));
  }
  RPG_TRY(rpg_refuse_loops(world));

  rpg_entity *entity =
      rpg_entity_create(world, def->name, ++world->entities.last_number, def->host_owned);
  rpg_entity_set_tags(world, entity, plan.tags);
  rpg_give_user_id(world, entity, def->user_id);
  RPG_TRACE(world, entity, "entity", "spawned");
  rpg_hold(entity);
  set_values(world, entity, plan.values);
  apply_plan(world, entity, &plan);
  if (rpg_is_valid(entity))
    rpg_raise_plain(world, entity, RPG_ON_SPAWNED);
  rpg_unhold(world, entity);
  RPG_OUT(id, RPG_ID(rpg_entity_id, world, entity));
  return RPG_OK;
}

rpg_status rpg_spawn(rpg_world *world, const rpg_spawn_def *def, rpg_entity_id *entity) {
  RPG_ACCEPT_DEF(world, spawn, def);
  RPG_TRY(rpg_enter_to_grow(world));
  rpg_region region = {world->zone, NULL};
  const rpg_status status = spawn(world, def, &region, entity);
  rpg_region_free(region);
  return rpg_leave(world, status);
}
