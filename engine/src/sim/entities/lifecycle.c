/* Creating, retagging and despawning entities, and freeing objects of any kind. */
#include "core/backlog.h"
#include "sim/abilities/cast.h"
#include "sim/effects/effect.h"
#include "sim/effects/pool.h"
#include "sim/effects/source.h"
#include "sim/effects/trait.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/change_log.h"
#include "sim/entities/components.h"
#include "sim/entities/grid.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/events/notices.h"
#include "sim/items/gear.h"
#include "sim/rules/display.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"
#include "sim/rules/wait.h"
#include "sim/stats/cell.h"
#include "sim/stats/change.h"
#include "sim/stats/modifier.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/settle.h"
#include "sim/stats/watcher.h"

#include <assert.h>
#include <string.h>

/* ---- Numbers ---- */

static void list_by_number(rpg_world *world, rpg_entity *entity) {
  rpg_map_entry *entry =
      rpg_map_put(world->zone, &world->entities.by_number, rpg_page_key(entity->number));
  if (entry->pointer == NULL)
    entry->pointer = rpg_alloc(world->zone, sizeof(rpg_number_page));
  ((rpg_number_page *)entry->pointer)->entities[entity->number % RPG_NUMBERS_PER_PAGE] = entity;
  world->entities.count++;
}

static void unlist_by_number(rpg_world *world, const rpg_entity *entity) {
  rpg_map_entry *entry = rpg_map_find(&world->entities.by_number, rpg_page_key(entity->number));
  rpg_number_page *page = entry->pointer;
  page->entities[entity->number % RPG_NUMBERS_PER_PAGE] = NULL;
  world->entities.count--;
  for (int i = 0; i < RPG_NUMBERS_PER_PAGE; i++)
    if (page->entities[i] != NULL)
      return;
  rpg_free(world->zone, page, sizeof *page);
  rpg_map_erase(&world->entities.by_number, entry);
}

/* ---- Beginning ---- */

void rpg_entity_set_readable(rpg_world *world, rpg_entity *entity, bool readable) {
  entity->readable = readable;
  rpg_cell_index_update(world, entity);
}

static size_t size_with_name(const char *name) { return sizeof(rpg_entity) + strlen(name) + 1; }

static rpg_entity *allocate(rpg_world *world, const char *name, uint64_t number) {
  rpg_entity *entity = rpg_object_create(world, RPG_OBJECT_ENTITY, size_with_name(name));
  rpg_object_publish(world, &entity->object);
  if (entity->object.slot / RPG_ID_TABLES == world->cell_indexes.count)
    RPG_PUSH(world->zone, world->cell_indexes, (rpg_cell_index){0});
  memcpy(entity->name, name, strlen(name) + 1);
  entity->number = number;
  entity->is_world = number == 0;
  entity->tags = world->names->no_tags;
  return entity;
}

rpg_entity *rpg_entity_create(rpg_world *world, const char *name, uint64_t number,
                              bool host_owned) {
  rpg_entities *entities = &world->entities;
  rpg_entity *entity = allocate(world, name, number);
  entity->alive = true;
  rpg_entity_set_readable(world, entity, true);
  entity->host_owned = host_owned;
  entities->scripted_count += !host_owned;
  if (!rpg_is_world(entity)) {
    rpg_list_append(&entities->all, &entity->in_world);
    list_by_number(world, entity);
    rpg_entity_index_add(world, entity);
    rpg_grid_add(world, entity);
    world->auras.stale = true;
  }
  rpg_notice_new_entity(world, entity);
  rpg_log_change(world, entity);
  return entity;
}

void rpg_entity_enrol(rpg_world *world, rpg_entity *entity, const rpg_number_list *given) {
  rpg_resources_enrol(world, entity);
  rpg_resources_fill(world, entity, given, false);
  rpg_rule_instances_enrol(world, entity);
  rpg_traits_enrol(world, entity);
}

/* ---- Ending ---- */

static void remove_members(rpg_world *world, rpg_entity *entity, rpg_list_kind kind) {
  for (rpg_node *node = rpg_keyed_list_of(entity, kind).first; node != NULL;
       node = rpg_keyed_list_of(entity, kind).first)
    rpg_object_remove(world, rpg_container(node, sizeof(rpg_object)));
}

void rpg_entity_leave(rpg_world *world, rpg_entity *entity) {
  rpg_entities *entities = &world->entities;
  rpg_list_remove(&entities->all, &entity->in_world);
  unlist_by_number(world, entity);
  rpg_entity_index_remove(world, entity);
  rpg_retire_user_id(world, entity);
  entities->scripted_count -= !entity->host_owned;
  rpg_grid_remove(world, entity);
  world->auras.stale = true;
  entity->alive = false;
  rpg_object_end(world, &entity->object);
  rpg_note_change(world, entity, rpg_built_in(world, RPG_VALUE_ALIVE));
}

static rpg_status despawn(rpg_world *world, rpg_entity_id id) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  if (rpg_is_world(entity))
    return RPG_REFUSED_PROTECTED;
  RPG_TRACE(world, entity, "entity", "despawned");
  rpg_retain(entity); /* its values outlast it, until rpg_entities_forget_departed() */
  rpg_entity_leave(world, entity);
  rpg_rule_instances_dismiss(world, entity);
  rpg_motions_stop(world, entity);
  remove_members(world, entity, RPG_LIST_DELAYS);
  remove_members(world, entity, RPG_LIST_DISPLAYS);

  rpg_raise_plain(world, entity, RPG_ON_DESPAWNED);
  rpg_runs_end_on(world, entity);
  rpg_effects_finish_all(world, entity);
  rpg_gear_drop_all(world, entity);
  remove_members(world, entity, RPG_LIST_WATCHERS);
  rpg_casts_lose_target(world, entity);
  rpg_source_is_lost(world, entity);
  rpg_queue_push(world, (rpg_queue_entry){.kind = RPG_ENTRY_DEPARTURE, .subject = entity});
  return RPG_OK;
}

rpg_status rpg_despawn(rpg_world *world, rpg_entity_id entity) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, despawn(world, entity));
}

void rpg_entity_depart(rpg_world *world, rpg_entity *entity) {
  entity->departure_handled = true;
  RPG_PUSH(world->zone, world->entities.departed, entity);
  rpg_waits_abandon(world, entity);
}

void rpg_entities_forget_departed(rpg_world *world) {
  rpg_entities *entities = &world->entities;
  if (entities->departed.count == 0)
    return;
  rpg_begin_work(world);
  for (uint32_t i = 0; i < entities->departed.count; i++) {
    rpg_entity *entity = entities->departed.items[i];
    remove_members(world, entity, RPG_LIST_MODIFIERS);
    rpg_cells_free(world, entity);
    rpg_entity_set_readable(world, entity, false);
    rpg_release(world, entity);
  }
  entities->departed.count = 0;
  (void)rpg_leave(world, RPG_OK);
}

static void free_entity(rpg_world *world, rpg_object *object) {
  assert(((rpg_entity *)object)->holds == 0);
  rpg_entity *entity = (rpg_entity *)object;
  rpg_cells_free(world, entity);
  rpg_tag_cells_free(world, entity);
  rpg_components_free(world, entity);
  rpg_map_free(world->zone, &entity->keyed_lists);
  rpg_free(world->zone, entity, size_with_name(entity->name));
}

/* ---- Ids ---- */

static bool is_number_in_use(rpg_world *world, uint64_t number) {
  rpg_charge_cache_miss(world, world->objects.ids[RPG_ENTITY_IDS].rows.count / RPG_CALL_COST);
  for (uint32_t row = 0; row < world->objects.ids[RPG_ENTITY_IDS].rows.count; row++) {
    const rpg_entity *entity =
        rpg_object_in_slot(&world->objects, row * RPG_ID_TABLES + RPG_ENTITY_IDS);
    if (entity != NULL && entity->number == number)
      return true;
  }
  return false;
}

static rpg_status recall(rpg_world *world, uint64_t number, const char *name, bool is_elsewhere,
                         rpg_entity_id *id) {
  RPG_TRY(rpg_need_pointer(world, name != NULL && id != NULL, "the name or the id"));
  if (RPG_LOOK_UP(world, *id, RPG_OBJECT_ENTITY) != NULL)
    return RPG_OK;
  if (strlen(name) > RPG_MAX_NAME_LENGTH || number > world->entities.last_number ||
      is_number_in_use(world, number))
    return RPG_REFUSED_GONE;
  RPG_TRY(rpg_admit(world));
  rpg_entity *entity = rpg_retain(allocate(world, name, number));
  rpg_object_end(world, &entity->object);
  entity->departure_handled = true;
  entity->is_elsewhere = is_elsewhere;
  RPG_PUSH(world->zone, world->entities.departed, entity);
  *id = RPG_ID(rpg_entity_id, world, entity);
  return RPG_OK;
}

rpg_status rpg_recall_entity(rpg_world *world, uint64_t number, const char *name, bool is_elsewhere,
                             rpg_entity_id *entity) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, recall(world, number, name, is_elsewhere, entity));
}

/* ---- Tags ---- */

typedef rpg_status retag_fn(rpg_world *world, const rpg_tags **tags, const rpg_symbol *tag);

static rpg_status retag(rpg_world *world, rpg_entity_id id, rpg_name name, retag_fn *change) {
  rpg_symbol *tag = NULL;
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, "the tag", &tag));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  if (rpg_is_world(entity))
    return RPG_REFUSED_PROTECTED;
  RPG_TRY(rpg_refuse_loops(world));
  const rpg_tags *tags = entity->tags;
  RPG_TRY(change(world, &tags, tag));
  rpg_entity_set_tags(world, entity, tags);
  rpg_log_change(world, entity);
  world->auras.stale = true;
  rpg_hold(entity);
  rpg_entity_enrol(world, entity, NULL);
  rpg_resources_fill(world, entity, NULL, true);
  rpg_unhold(world, entity);
  return RPG_OK;
}

rpg_status rpg_add_tag(rpg_world *world, rpg_entity_id entity, rpg_name tag) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, retag(world, entity, tag, rpg_tags_add));
}

rpg_status rpg_remove_tag(rpg_world *world, rpg_entity_id entity, rpg_name tag) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, retag(world, entity, tag, rpg_tags_remove));
}

/* ---- Removing and freeing objects of any kind ---- */

typedef void rpg_object_fn(rpg_world *world, rpg_object *object);

static const struct {
  rpg_object_fn *free;
  rpg_object_fn *remove; /* null: rpg_remove() does not take it */
  size_t size;           /* in place of `free`, for a kind that owns nothing but its own block */
} KINDS[RPG_OBJECT_KINDS] = {
    [RPG_OBJECT_ENTITY] = {free_entity, NULL, 0},
    [RPG_OBJECT_EFFECT] = {rpg_effect_free, rpg_effect_remove, 0},
    [RPG_OBJECT_GEAR] = {rpg_gear_free, NULL, 0},
    [RPG_OBJECT_MODIFIERS] = {rpg_loose_modifiers_free, rpg_loose_modifiers_remove, 0},
    [RPG_OBJECT_WATCHER] = {NULL, rpg_watcher_remove, sizeof(rpg_watcher)},
    [RPG_OBJECT_GRANT] = {NULL, rpg_grant_remove, sizeof(rpg_trait_grant)},
    [RPG_OBJECT_DELAY] = {NULL, rpg_delay_remove, sizeof(rpg_delay)},
    [RPG_OBJECT_DISPLAY] = {rpg_display_free, rpg_display_remove, 0},
    [RPG_OBJECT_MOTION] = {rpg_motion_free, NULL, 0},
    [RPG_OBJECT_RULE_INSTANCE] = {NULL, NULL, sizeof(rpg_rule_instance)},
    [RPG_OBJECT_RUN] = {rpg_run_free, NULL, 0},
};

static void unpublish(rpg_world *world, const rpg_object *object) {
  rpg_objects *objects = &world->objects;
  const rpg_object_slot was = *rpg_slot_at(objects, object->slot);
  if (was.attachment != 0)
    rpg_release_attachment(world, (rpg_handle){object->slot, was.generation}, was.attachment);
  rpg_id_table *ids = &objects->ids[object->slot % RPG_ID_TABLES];
  *rpg_slot_at(objects, object->slot) = (rpg_object_slot){.attachment = ids->first_free};
  ids->first_free = object->slot;
}

void rpg_objects_sweep_after(rpg_world *world, uint32_t kept) {
  rpg_objects *objects = &world->objects;
  while (objects->graveyard.count > kept) {
    rpg_object *object = objects->graveyard.items[--objects->graveyard.count];
    object->buried = false;
    if (object->references == 0) {
      assert(!object->live);
      if (object->slot != 0)
        unpublish(world, object);
      objects->allocated_count--;
      rpg_backlog_forget(world, object->kind, object);
      if (KINDS[object->kind].free != NULL)
        KINDS[object->kind].free(world, object);
      else
        rpg_free(world->zone, object, KINDS[object->kind].size);
    }
  }
}

bool rpg_object_is_removable(const rpg_object *object) {
  if (object->kind == RPG_OBJECT_EFFECT)
    return ((const rpg_effect *)object)->type->kind == RPG_EFFECT_BUFF;
  return KINDS[object->kind].remove != NULL;
}

void rpg_object_remove(rpg_world *world, rpg_object *object) {
  assert(object->live && rpg_object_is_removable(object));
  KINDS[object->kind].remove(world, object);
}

static rpg_status remove_by_handle(rpg_world *world, rpg_handle handle) {
  rpg_object *object = rpg_objects_find(&world->objects, handle);
  if (object != NULL && !rpg_object_is_removable(object)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "only a buff, modifier, watcher, grant, timer or display can be removed");
  }
  if (object == NULL || !object->live)
    return RPG_REFUSED_GONE;
  rpg_object_remove(world, object);
  return RPG_OK;
}

rpg_status rpg_remove(rpg_world *world, rpg_handle handle) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, remove_by_handle(world, handle));
}
