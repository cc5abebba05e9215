#include "core/world.h"

#include <inttypes.h>

RPG_OUT_OF_LINE rpg_list rpg_keyed_list_find(const rpg_entity *entity, rpg_list_key key) {
  return rpg_map_list(&entity->keyed_lists, key);
}

rpg_map_entry *rpg_keyed_list_entry(rpg_world *world, rpg_entity *entity, rpg_list_key key) {
  entity->keyed_list_bits |= rpg_keyed_list_bit(key);
  return rpg_map_put(world->zone, &entity->keyed_lists, key);
}

rpg_list *rpg_keyed_list_open(rpg_world *world, rpg_entity *entity, rpg_list_key key) {
  return &rpg_keyed_list_entry(world, entity, key)->list;
}

void rpg_tally_add(rpg_world *world, rpg_entity *entity, rpg_list_key key, int change) {
  rpg_map_entry *entry = rpg_keyed_list_entry(world, entity, key);
  entry->count += (uint64_t)change;
  if (entry->count == 0)
    rpg_map_erase(&entity->keyed_lists, entry);
}

rpg_entity *rpg_entity_numbered(const rpg_world *world, uint64_t number) {
  const rpg_number_page *page = rpg_map_get(&world->entities.by_number, rpg_page_key(number));
  return page == NULL ? NULL : page->entities[number % RPG_NUMBERS_PER_PAGE];
}

rpg_status rpg_entity_to_read(rpg_world *world, rpg_entity_id id, rpg_entity **entity) {
  RPG_TRY(rpg_need_world(world));
  *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  if (*entity == NULL) {
    RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(id), "the entity"));
    return rpg_fail(world, RPG_ERROR_STALE,
                    "the entity was despawned, its id did not outlast a load, reset or restore, or "
                    "it belongs to another world");
  }
  if (!(*entity)->readable) {
    rpg_frame *frame = world->calls.frame;
    if (frame != NULL && frame->entity == *entity)
      frame->missed_entity = true;
    return rpg_fail(world, RPG_ERROR_STALE, "'%s' (id %" PRIu64 ") was despawned", (*entity)->name,
                    (*entity)->number);
  }
  return RPG_OK;
}

void rpg_visit_entities(rpg_world *world, rpg_visit_fn *visit, void *context) {
  visit(world, world->entities.world, context);
  rpg_charge(world, world->entities.count);
  const uint64_t newest = world->entities.last_number;
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world) {
    if (entity->number > newest)
      return;
    if (!rpg_admit_or_report(world, entity)) {
      world->behind = true;
      return;
    }
    if (rpg_is_valid(entity))
      visit(world, entity, context);
  }
}

void rpg_visit_selected(rpg_world *world, rpg_each each, rpg_visit_fn *visit, void *context) {
  if (each.tag == NULL) {
    rpg_visit_entities(world, visit, context);
    return;
  }
  rpg_sort_buffer selected = rpg_borrow_sort_buffer(world);
  rpg_entities_tagged(world, each.tag, &selected);
  for (uint32_t i = 0; i < selected.count; i++) {
    rpg_entity *entity = selected.items[i].item;
    if (!rpg_admit_or_report(world, entity)) {
      world->behind = true;
      break;
    }
    if (rpg_is_valid(entity))
      visit(world, entity, context);
  }
  rpg_return_sort_buffer(world, selected);
}
