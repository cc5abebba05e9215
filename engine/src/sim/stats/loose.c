/* Adding and removing loose modifiers. */
#include "sim/stats/loose.h"

#include "sim/entities/api_entry.h"
#include "sim/stats/settle.h"

#include <string.h>

static size_t size_for(size_t count) {
  return sizeof(rpg_loose_modifiers) + count * (sizeof(rpg_modifier) + sizeof(rpg_modifier_spec));
}

static rpg_modifier *room_in(rpg_loose_modifiers *loose) { return (rpg_modifier *)(loose + 1); }

static rpg_status compile(rpg_world *world, const rpg_entity *entity, rpg_modifier_list defs,
                          rpg_loose_modifiers *loose) {
  rpg_modifier_spec *specs = (rpg_modifier_spec *)(room_in(loose) + defs.count);
  loose->region.zone = world->zone;
  RPG_TRY(rpg_modifiers_compile_into(world, &(rpg_setting){.region = &loose->region}, defs, specs,
                                     &loose->specs));
  return rpg_is_valid(entity) ? RPG_OK : RPG_REFUSED_GONE;
}

rpg_status rpg_loose_modifiers_add(rpg_world *world, rpg_entity *entity, rpg_modifier_list defs,
                                   const char *label, rpg_loose_modifiers **added) {
  if (label != NULL &&
      (strlen(label) > RPG_MAX_NAME_LENGTH || !rpg_is_utf8(label, strlen(label)))) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a label must be UTF-8 text of at most %d bytes",
                    RPG_MAX_NAME_LENGTH);
  }
  RPG_TRY(rpg_need_items(world, defs.items, defs.count, "modifiers"));
  rpg_loose_modifiers *loose = rpg_alloc(world->zone, size_for(defs.count));
  const rpg_status status = compile(world, entity, defs, loose);
  if (status != RPG_OK) {
    rpg_loose_modifiers_free(world, &loose->object);
    return status;
  }
  rpg_object_begin(world, &loose->object, RPG_OBJECT_MODIFIERS);
  rpg_object_publish(world, &loose->object);
  loose->entity = entity;
  loose->serial = rpg_next_serial(world);
  loose->label = rpg_region_text(&loose->region, label);
  rpg_list_prepend(rpg_keyed_list_open(world, entity, rpg_key(RPG_LIST_MODIFIERS, 0, 0)),
                   &loose->in_entity);
  rpg_modifiers_link_in(world, entity, loose->specs, &loose->object, &loose->links, room_in(loose));
  *added = loose;
  return RPG_OK;
}

static rpg_status modify(rpg_world *world, rpg_entity_id id, rpg_modifier_list defs,
                         const char *label, rpg_modifier_id *handle) {
  RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(id), "the entity"));
  rpg_loose_modifiers *loose = NULL;
  RPG_TRY(rpg_loose_modifiers_add(world, RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY), defs, label,
                                  &loose));
  RPG_OUT(handle, RPG_ID(rpg_modifier_id, world, loose));
  rpg_settle_directly(world, loose->entity);
  return RPG_OK;
}

rpg_status rpg_modify(rpg_world *world, rpg_entity_id entity, rpg_modifier_list modifiers,
                      const char *label, rpg_modifier_id *id) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, modify(world, entity, modifiers, label, id));
}

void rpg_loose_modifiers_remove(rpg_world *world, rpg_object *object) {
  rpg_loose_modifiers *loose = (rpg_loose_modifiers *)object;
  rpg_modifiers_unlink(world, loose->entity, &loose->links);
  rpg_keyed_list_leave(loose->entity, rpg_key(RPG_LIST_MODIFIERS, 0, 0), &loose->in_entity);
  rpg_object_end(world, object);
  rpg_settle_directly(world, loose->entity);
}

void rpg_loose_modifiers_free(rpg_world *world, rpg_object *object) {
  const rpg_loose_modifiers *loose = (rpg_loose_modifiers *)object;
  rpg_region_free(loose->region);
  rpg_free(world->zone, object, size_for(loose->specs.count));
}
