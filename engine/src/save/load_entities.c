/* Loading entities with their values and cooldowns, and chases, displays and watchers. */
#include "core/clock.h"
#include "core/each_index.h"
#include "save/loading.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/trigger.h"
#include "sim/entities/components.h"
#include "sim/entities/lifecycle.h"
#include "sim/rules/display.h"
#include "sim/rules/rule_instance.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/watcher.h"

#include <string.h>

/* ---- Cooldowns ---- */

static void load_carry_overs(rpg_world *world, rpg_entity *entity, const rpg_branch *saved) {
  const rpg_branch carry_overs = rpg_branch_member(saved, "cooldown_leads");
  RPG_EACH_MEMBER (carry_over, &carry_overs) {
    const rpg_value *ready_in =
        rpg_load_definition_if_any(&carry_over, RPG_DEFINITION_VALUE, carry_over.key);
    if (ready_in != NULL && ready_in->cooldown != NULL)
      rpg_cell_open(world, entity, ready_in->key, 0)->ended =
          RPG_INT(world->now) - rpg_branch_tick_fraction(carry_over);
  }
  if (rpg_branch_has(saved, "cast_lead"))
    rpg_note_cast_end(world, entity,
                      rpg_branch_tick_fraction(rpg_branch_member(saved, "cast_lead")));
}

static void load_trigger_cooldowns(rpg_world *world, rpg_entity *entity, const rpg_branch *saved) {
  const rpg_branch list = rpg_branch_member(saved, "trigger_cooldowns");
  RPG_EACH_ITEM (cooldown, &list) {
    (void)rpg_branch_has_only(&cooldown, " kind name number ticks_left ");
    const int kind = rpg_require_choice(&cooldown, "kind", rpg_effect_words);
    const int64_t number = rpg_require_integer(&cooldown, "number", 1, RPG_MAX_LIST_LENGTH);
    const int64_t left =
        rpg_require_integer(&cooldown, "ticks_left", 1, RPG_NEVER) - saved->loading->elapsed;
    const rpg_effect_type *type = rpg_load_definition_if_any(&cooldown, RPG_DEFINITION_BUFF + kind,
                                                             rpg_require_text(&cooldown, "name"));
    if (type != NULL && left > 0 && rpg_branch_admit(&cooldown)) {
      rpg_keyed_list_entry(world, entity, rpg_trigger_key(type, (uint32_t)number))->count =
          (uint64_t)rpg_tick_after(world, left);
    }
  }
}

static void load_entity_cooldowns(rpg_world *world, rpg_entity *entity, const rpg_branch *saved) {
  load_carry_overs(world, entity, saved);
  load_trigger_cooldowns(world, entity, saved);
}

/* ---- Defaults ---- */

/* More than any template can come to, and less than one step may allocate. */
enum { MAX_SHOWN_LENGTH = RPG_MAX_TEMPLATE_LENGTH / sizeof "{name" * (RPG_MAX_NAME_LENGTH + 1) };

void rpg_load_defaults(rpg_loading *loading, const rpg_branch *defaults) {
  RPG_EACH_MEMBER (saved, defaults) {
    const rpg_value *value = rpg_load_definition_if_any(&saved, RPG_DEFINITION_VALUE, saved.key);
    if (value == NULL || value->kind != RPG_VALUE_VARIABLE ||
        value->is_boolean != (saved.value.kind == RPG_TREE_BOOLEAN))
      continue;
    const rpg_named_number old = {value->definition.symbol->name,
                                  rpg_branch_value(saved, value->is_boolean)};
    if (old.value != value->initial)
      RPG_PUSH(loading->world->zone, loading->old_defaults, old);
  }
}

/* ---- Entities ---- */

#define VALUE_KEYS "bases values overfull regenerating cooldown_leads cast_lead trigger_cooldowns "

static void load_bases(rpg_world *world, rpg_entity *entity, const rpg_branch *bases) {
  RPG_EACH_MEMBER (saved, bases) {
    rpg_value *stat = rpg_load_definition(&saved, RPG_DEFINITION_VALUE, saved.key);
    if (stat != NULL && rpg_branch_expect(&saved, rpg_is_derived(stat), "it is no stat or flag"))
      rpg_store_base(world, entity, stat, rpg_branch_value(saved, stat->is_boolean));
  }
}

static void load_values(rpg_loading *loading, rpg_entity *entity, const rpg_branch *values) {
  rpg_world *world = loading->world;
  for (uint32_t i = 0; i < loading->old_defaults.count; i++) {
    const rpg_named_number old = loading->old_defaults.items[i];
    rpg_symbol *name = rpg_names_find(world->names, old.name);
    rpg_store(world, entity, (rpg_value *)name->value, old.value);
  }
  RPG_EACH_MEMBER (saved, values) {
    rpg_value *value = rpg_load_definition(&saved, RPG_DEFINITION_VALUE, saved.key);
    if (value == NULL || !rpg_branch_try(&saved, rpg_need_assignable(world, value)))
      continue;
    const rpg_number number = rpg_branch_value(saved, value->is_boolean);
    rpg_cell *cell = rpg_resource_cell(world, entity, value);
    if (value->kind != RPG_VALUE_RESOURCE)
      rpg_store(world, entity, value, number);
    else if (rpg_branch_expect(&saved, number >= 0, "it is below 0") && cell != NULL)
      rpg_resource_write(world, entity, value, cell, number);
  }
}

static void load_overfull(rpg_world *world, const rpg_entity *entity, const rpg_branch *maxima) {
  RPG_EACH_MEMBER (saved, maxima) {
    rpg_value *resource = rpg_load_definition_if_any(&saved, RPG_DEFINITION_VALUE, saved.key);
    const rpg_number maximum = rpg_branch_number(saved);
    rpg_cell *cell = rpg_resource_cell(world, entity, resource);
    if (rpg_branch_expect(&saved, maximum >= 0, "it is below 0") && cell != NULL) {
      cell->maximum = maximum;
      cell->flags |= RPG_CELL_OVERFULL;
    }
  }
}

/* A remainder is what rounding one tick's movement left over, so at most half the tick rate. */
static int64_t read_remainder(rpg_branch saved) {
  const rpg_number remainder = rpg_branch_number(saved);
  const bool fits =
      rpg_magnitude(remainder) <= (uint64_t)saved.loading->world->settings.tick_rate / 2;
  return rpg_branch_expect(&saved, fits, "it is too large") ? remainder : 0;
}

static void load_regeneration(rpg_world *world, rpg_entity *entity, const rpg_branch *remainders) {
  RPG_EACH_MEMBER (saved, remainders) {
    rpg_value *resource = rpg_load_definition_if_any(&saved, RPG_DEFINITION_VALUE, saved.key);
    const rpg_cell *cell = rpg_resource_cell(world, entity, resource);
    if (cell != NULL && resource->regen != NULL &&
        rpg_motion_on(entity, resource, RPG_MOTION_REGENERATION) == NULL) {
      rpg_motion *motion = rpg_motion_create(world, entity, resource, RPG_MOTION_REGENERATION);
      motion->remainder = read_remainder(saved);
      rpg_motion_wake(world, motion);
    }
  }
}

static void create_rule_instances(rpg_world *world, rpg_entity *entity) {
  rpg_sort_buffer rules = rpg_borrow_sort_buffer(world);
  rpg_each_index_gather(world, (rpg_each_list){RPG_EACH_ONGOING_RULES, !rpg_is_world(entity)},
                        entity->tags, &rules);
  for (uint32_t i = 0; i < rules.count; i++)
    (void)rpg_rule_instance_create(world, rules.items[i].item, entity, NULL);
  rpg_return_sort_buffer(world, rules);
}

static rpg_entity *create_entity(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  const int64_t last_id =
      rpg_loading_is_import(loading) ? RPG_TREE_MAX_INTEGER : (int64_t)world->entities.last_number;
  loading->last_saved_id = rpg_require_integer(saved, "id", loading->last_saved_id + 1, last_id);
  const char *name = rpg_require_text(saved, "name");
  const bool host_owned = rpg_read_flag(saved, "host_owned");
  const rpg_tags *tags = rpg_read_tags(saved, "tags");
  const bool counts = !host_owned && !rpg_read_flag(saved, "despawned");
  if (!rpg_branch_expect(saved, strlen(name) <= RPG_MAX_NAME_LENGTH, "its name is too long") ||
      !rpg_branch_has_only(saved, " id name tags dead despawned forgotten elsewhere host_owned "
                                  "user_id watched " VALUE_KEYS) ||
      (counts &&
       !rpg_branch_try(saved, rpg_need_room(world, world->entities.scripted_count,
                                            world->settings.limits.entities, "entities"))))
    return NULL;
  rpg_entity *entity = rpg_entity_create(
      world, name, rpg_loading_renumber(loading, (uint64_t)loading->last_saved_id), host_owned);
  rpg_entity_set_tags(world, entity, tags);
  entity->alive = !rpg_read_flag(saved, "dead") || world->definitions.life == NULL;
  return entity;
}

/* The world's entity is there already, and comes first. */
static rpg_entity *find_world_entity(rpg_loading *loading, const rpg_branch *saved) {
  const char *keys = rpg_loading_is_import(loading) ? " id name " : " id name user_id " VALUE_KEYS;
  (void)rpg_require_integer(saved, "id", 0, 0);
  return rpg_branch_has_only(saved, keys) ? loading->world->entities.world : NULL;
}

void *rpg_load_entity(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  rpg_entity *entity = (saved->index == 0 ? find_world_entity : create_entity)(loading, saved);
  if (entity == NULL)
    return NULL;
  RPG_PUSH(world->zone, loading->entities,
           ((rpg_loaded_entity){(uint64_t)loading->last_saved_id, entity}));
  if (!rpg_loading_builds(loading, entity))
    return entity;
  const rpg_branch bases = rpg_branch_member(saved, "bases");
  const rpg_branch values = rpg_branch_member(saved, "values");
  const rpg_branch maxima = rpg_branch_member(saved, "overfull");
  const rpg_branch remainders = rpg_branch_member(saved, "regenerating");
  const uint64_t user_id =
      rpg_branch_has(saved, "user_id") ? rpg_branch_bits(rpg_branch_member(saved, "user_id")) : 0;
  rpg_resources_enrol(world, entity);
  load_bases(world, entity, &bases);
  load_values(loading, entity, &values);
  load_overfull(world, entity, &maxima);
  load_entity_cooldowns(world, entity, saved);
  if (rpg_read_flag(saved, "despawned")) {
    rpg_entity_leave(world, entity);
    entity->user_id = user_id;
    rpg_entity_set_readable(world, entity, !rpg_read_flag(saved, "forgotten"));
    entity->is_elsewhere = !entity->readable && rpg_read_flag(saved, "elsewhere");
    entity->departure_handled = true; /* unless its departure is in the queue */
  } else if (rpg_branch_is_sound(saved) &&
             rpg_branch_try(saved, rpg_need_free_user_id(world, entity, user_id))) {
    rpg_give_user_id(world, entity, user_id);
    load_regeneration(world, entity, &remainders);
    create_rule_instances(world, entity);
  }
  return entity;
}

/* ---- Chases ---- */

static rpg_entity *read_holder(const rpg_branch *saved) {
  const rpg_branch id = rpg_branch_member(saved, "entity");
  rpg_entity *entity = rpg_require_holder(saved, "entity");
  return rpg_branch_expect(&id, rpg_is_valid(entity), "it was despawned") ? entity : NULL;
}

static rpg_motion *load_by_rate(rpg_world *world, const rpg_branch *saved, rpg_motion *motion) {
  motion->remainder = read_remainder(rpg_branch_member(saved, "remainder"));
  if (!rpg_read_flag(saved, "asleep"))
    rpg_motion_wake(world, motion);
  return motion;
}

static bool can_cool_down(const rpg_entity *entity, rpg_value *value) {
  return value->cooldown != NULL && value->cooldown->ready_in == value->definition.symbol &&
         rpg_motion_on(entity, value, RPG_MOTION_COOLDOWN) == NULL;
}

void *rpg_load_chase(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  const bool is_cooldown = rpg_read_flag(saved, "cooldown");
  const bool by_rate = rpg_branch_has(saved, "rate");
  (void)rpg_branch_has_only(
      saved, by_rate || is_cooldown ? " entity value target rate follow cooldown remainder asleep "
                                    : " entity value start goal ticks elapsed ");
  rpg_entity *entity = read_holder(saved);
  rpg_value *value = rpg_require_definition(saved, "value", RPG_DEFINITION_VALUE);
  if (is_cooldown && entity != NULL && value != NULL && can_cool_down(entity, value))
    return load_by_rate(world, saved, rpg_motion_create(world, entity, value, RPG_MOTION_COOLDOWN));
  bool dropped = is_cooldown && !by_rate;
  rpg_chase_def def = rpg_default_chase_def();
  def.target = by_rate ? rpg_load_formula(saved, "target", false, &dropped) : "0";
  def.rate = rpg_load_formula(saved, "rate", false, &dropped);
  def.duration = by_rate ? RPG_NONE : 0;
  def.follow = rpg_read_flag(saved, "follow");
  rpg_chasing *chase = NULL;
  if (value == NULL || dropped || !rpg_branch_is_sound(saved) ||
      !rpg_load_compiled(saved, rpg_chase_create(world, RPG_ID(rpg_entity_id, world, entity),
                                                 value->definition.symbol->name, &def, &chase)))
    return NULL;
  if (by_rate)
    return load_by_rate(world, saved, &chase->motion);
  chase->start = rpg_require_number(saved, "start");
  chase->goal = rpg_require_number(saved, "goal");
  chase->ticks = rpg_require_integer(saved, "ticks", 1, RPG_NEVER);
  chase->elapsed = rpg_require_integer(saved, "elapsed", 0, chase->ticks - 1);
  rpg_motion_wake(world, &chase->motion);
  return chase;
}

/* ---- Displays ---- */

/* It goes on showing what it did, until a tick finds that out of date. */
static void restore_shown(rpg_world *world, rpg_display *display, const rpg_branch *saved,
                          const rpg_branch *values) {
  display->visible = rpg_read_flag(saved, "visible");
  RPG_EACH_ITEM (value, values) {
    rpg_display_value *shown = &display->values[value.index];
    shown->value = rpg_branch_value(rpg_branch_member(&value, "shown"), shown->is_boolean);
  }
  if (display->source != NULL) {
    const char *text = rpg_require_text(saved, "shown");
    if (rpg_branch_expect(saved, strlen(text) <= MAX_SHOWN_LENGTH, "its text is too long")) {
      display->text.length = 0;
      rpg_text_append(world->zone, &display->text, text, strlen(text));
    }
  }
}

void *rpg_load_display(rpg_loading *loading, const rpg_branch *saved) {
  (void)rpg_branch_has_only(saved, " entity kind audience live when visible text shown values ");
  const rpg_branch values = rpg_branch_member(saved, "values");
  if (!rpg_branch_expect(&values, values.value.size <= RPG_MAX_LIST_LENGTH, "it is too long"))
    return NULL;
  bool dropped = false;
  rpg_display_def def = rpg_default_display_def();
  rpg_named_formula *formulas =
      RPG_REGION_NEW(&loading->scratch, rpg_named_formula, values.value.size);
  RPG_EACH_ITEM (value, &values) {
    (void)rpg_branch_has_only(&value, " name formula shown ");
    formulas[def.value_count++] = (rpg_named_formula){
        rpg_require_text(&value, "name"), rpg_load_formula(&value, "formula", false, &dropped)};
  }
  def.values = formulas;
  def.kind = rpg_require_text(saved, "kind");
  def.audience = rpg_require_choice(saved, "audience", rpg_audience_words);
  def.live = rpg_read_flag(saved, "live");
  def.when = rpg_load_formula(saved, "when", false, &dropped);
  def.text = rpg_load_formula(saved, "text", true, &dropped);
  rpg_entity *entity = read_holder(saved);
  rpg_display *display = NULL;
  if (entity == NULL || dropped ||
      !rpg_load_compiled(saved, rpg_display_create(loading->world, entity, &def, &display)))
    return NULL;
  restore_shown(loading->world, display, saved, &values);
  return display;
}

/* ---- The scripts' watchers. Each is made without a callback, which the script then gives. ---- */

/* The serial of the newest of the first `count` effects that were not left out; or 0. */
static uint64_t newest_serial(const rpg_loading *loading, int64_t count) {
  void *const *effects = loading->lists[RPG_SAVED_EFFECTS].items;
  while (count > 0 && effects[count - 1] == NULL)
    count--;
  return count == 0 ? 0 : rpg_saved_effect_serial(effects[count - 1]);
}

void *rpg_load_watcher(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  (void)rpg_branch_has_only(saved, " entity value older_effects off ");
  const int64_t older_effects =
      rpg_require_integer(saved, "older_effects", 0, loading->lists[RPG_SAVED_EFFECTS].count);
  rpg_entity *entity = rpg_require_holder(saved, "entity");
  rpg_value *value = rpg_require_definition(saved, "value", RPG_DEFINITION_VALUE);
  if (!rpg_branch_expect(saved, rpg_is_valid(entity), "its entity was despawned") || value == NULL)
    return NULL;
  rpg_watcher *watcher = rpg_watcher_add(world, entity, value, (rpg_callback){0}, NULL, NULL);
  rpg_watcher_backdate(world, watcher, newest_serial(loading, older_effects));
  rpg_object_publish(world, &watcher->object);
  watcher->own_site.off = rpg_read_flag(saved, "off");
  return watcher;
}

void rpg_load_watched(const rpg_entity *entity, const rpg_branch *saved) {
  const rpg_branch watched = rpg_branch_member(saved, "watched");
  (void)rpg_branch_expect(&watched, watched.node == NULL || rpg_loading_is_import(saved->loading),
                          "only an export has it");
  RPG_EACH_MEMBER (last, &watched) {
    const rpg_value *value = rpg_load_definition_if_any(&last, RPG_DEFINITION_VALUE, last.key);
    RPG_EACH (rpg_watcher, watcher, rpg_keyed_list_of(entity, RPG_LIST_WATCHERS), in_entity)
      if (watcher->value == value && value->is_boolean == (last.value.kind == RPG_TREE_BOOLEAN))
        watcher->last = rpg_branch_value(last, value->is_boolean);
  }
}

bool rpg_loading_attach_watcher(rpg_branch position, rpg_callback callback, uint32_t attachment) {
  rpg_world *world = position.loading->world;
  rpg_watcher *watcher = rpg_branch_object(position, RPG_SAVED_WATCHERS);
  if (watcher == NULL ||
      !rpg_branch_expect(&position, watcher->callback.handler == 0,
                         "its watcher has a callback already") ||
      !rpg_branch_try(&position, rpg_need_callback(world, callback, "a watcher's callback")))
    return false;
  watcher->callback = callback;
  rpg_slot_at(&world->objects, watcher->object.slot)->attachment = attachment;
  return true;
}

void rpg_remove_unattached_watchers(rpg_loading *loading) {
  for (uint32_t i = 0; i < loading->lists[RPG_SAVED_WATCHERS].count; i++) {
    rpg_watcher *watcher = loading->lists[RPG_SAVED_WATCHERS].items[i];
    if (watcher != NULL && watcher->object.live && watcher->callback.handler == 0)
      rpg_watcher_remove(loading->world, &watcher->object);
  }
}
