/* Finding entities, and asking about one. */
#include "core/world.h"
#include "sim/entities/grid.h"
#include "sim/stats/motion.h"

rpg_entity_id rpg_world_entity(const rpg_world *world) {
  return world == NULL ? (rpg_entity_id){0} : RPG_ID(rpg_entity_id, world, world->entities.world);
}

rpg_status rpg_inspect_entity(rpg_world *world, rpg_entity_id id, rpg_entity_info *info) {
  RPG_TRY(rpg_need_world(world));
  rpg_entity *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  if (entity == NULL)
    return rpg_entity_to_read(world, id, &entity);
  RPG_OUT(info, (rpg_entity_info){.number = entity->number,
                                  .name = entity->name,
                                  .tags = rpg_tags_list(entity->tags),
                                  .valid = rpg_is_valid(entity),
                                  .alive = entity->alive,
                                  .readable = entity->readable,
                                  .host_owned = entity->host_owned,
                                  .user_id = entity->user_id});
  return RPG_OK;
}

rpg_status rpg_is(rpg_world *world, rpg_entity_id id, rpg_name tag, bool *is) {
  rpg_entity *entity = NULL;
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_TRY(rpg_symbol_from_name(world, tag, "the tag", &symbol));
  RPG_OUT(is, rpg_tags_have(entity->tags, symbol));
  return RPG_OK;
}

rpg_status rpg_get_position(rpg_world *world, rpg_entity_id id, rpg_point *position) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_OUT(position, rpg_position_of(world, entity));
  return RPG_OK;
}

static bool is_in_range(rpg_point point) {
  return rpg_in_range(point.x) && rpg_in_range(point.y) && rpg_in_range(point.z);
}

rpg_number rpg_distance(rpg_point a, rpg_point b) {
  if (!is_in_range(a) || !is_in_range(b))
    return RPG_NUMBER_MAX;
  return rpg_length(rpg_subtract(a.x, b.x), rpg_subtract(a.y, b.y), rpg_subtract(a.z, b.z));
}

rpg_entity_id rpg_entity_by_number(const rpg_world *world, uint64_t number) {
  if (world == NULL || number == 0)
    return rpg_world_entity(world);
  const rpg_entity *entity = rpg_entity_numbered(world, number);
  return RPG_ID(rpg_entity_id, world, entity);
}

rpg_entity_id rpg_find_entity(rpg_world *world, const char *name) {
  if (world == NULL || name == NULL)
    return (rpg_entity_id){0};
  const rpg_entity *found = rpg_entity_named(world, name);
  return RPG_ID(rpg_entity_id, world, found);
}

static void list_if_tagged(rpg_world *world, const rpg_entity *entity, const rpg_symbol *tag) {
  if (tag == NULL || rpg_tags_have(entity->tags, tag))
    RPG_PUSH(world->zone, world->results.entities, RPG_ID(rpg_entity_id, world, entity));
}

static rpg_entity_list listed(const rpg_world *world) {
  return (rpg_entity_list){world->results.entities.items, world->results.entities.count};
}

rpg_status rpg_list_entities(rpg_world *world, rpg_name tag, rpg_entity_list *entities) {
  RPG_TRY(rpg_need_world(world));
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_optional_symbol_from_name(world, tag, "the tag", &symbol));
  world->results.entities.count = 0;
  if (symbol == NULL) {
    RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
      list_if_tagged(world, entity, NULL);
    rpg_charge(world, world->entities.count);
  } else {
    rpg_sort_buffer tagged = rpg_borrow_sort_buffer(world);
    rpg_entities_tagged(world, symbol, &tagged);
    for (uint32_t i = 0; i < tagged.count; i++)
      list_if_tagged(world, tagged.items[i].item, NULL);
    rpg_return_sort_buffer(world, tagged);
  }
  RPG_OUT(entities, listed(world));
  return RPG_OK;
}

rpg_status rpg_near(rpg_world *world, rpg_point centre, rpg_number radius, rpg_name tag,
                    rpg_entity_id except, rpg_entity_list *entities) {
  RPG_TRY(rpg_need_world(world));
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_optional_symbol_from_name(world, tag, "the tag", &symbol));
  RPG_TRY(rpg_need_number(world, is_in_range(centre) ? radius : RPG_NONE, "the point or radius"));
  const rpg_entity *excepted = RPG_LOOK_UP(world, except, RPG_OBJECT_ENTITY);
  rpg_sort_buffer *hits = rpg_grid_query(world, centre, radius);
  rpg_sort(world->zone, hits);
  rpg_charge(world, (uint64_t)hits->count * 4);
  world->results.entities.count = 0;
  for (uint32_t i = 0; i < hits->count; i++)
    if (hits->items[i].item != excepted)
      list_if_tagged(world, hits->items[i].item, symbol);
  RPG_OUT(entities, listed(world));
  return RPG_OK;
}
