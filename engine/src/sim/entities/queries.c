/* Finding entities, and asking about one. */
#include "core/world.h"
#include "sim/entities/grid.h"
#include "sim/entities/relations.h"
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

/* ---- Areas ---- */

rpg_area_def rpg_default_area_def(void) {
  return (rpg_area_def){.size = sizeof(rpg_area_def),
                        .angle = RPG_NONE,
                        .width = RPG_NONE,
                        .affects = RPG_AFFECTS_ALL,
                        .team = RPG_NONE,
                        .limit = SIZE_MAX};
}

static bool is_zero(rpg_point point) { return point.x == 0 && point.y == 0 && point.z == 0; }

static rpg_status check_shape(rpg_world *world, const rpg_area_def *def) {
  RPG_TRY(rpg_need_number(world, is_in_range(def->origin) ? 0 : RPG_NONE, "the origin"));
  RPG_TRY(rpg_need_number(world, is_in_range(def->toward) ? 0 : RPG_NONE, "the direction"));
  RPG_TRY(rpg_need_not_negative(world, def->radius, "the radius"));
  const bool is_cone = def->angle != RPG_NONE;
  const bool is_line = def->width != RPG_NONE;
  const bool is_aimed = !is_zero(def->toward) || !RPG_IS_NULL(def->toward_entity);
  const char *flaw = NULL;
  if (is_cone && is_line)
    flaw = "an area takes an 'angle' for a cone or a 'width' for a line, not both";
  else if (is_cone && (def->angle < 0 || def->angle > RPG_INT(360)))
    flaw = "the angle must be from 0 to 360 degrees";
  else if ((is_cone || is_line) && !is_aimed)
    flaw = "a cone or a line needs 'toward': an entity, or a direction that is not all zeros";
  else if (!is_cone && !is_line && is_aimed)
    flaw = "'toward' needs an 'angle' for a cone or a 'width' for a line";
  if (flaw != NULL)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "%s", flaw);
  return is_line ? rpg_need_not_negative(world, def->width, "the width") : RPG_OK;
}

static rpg_point direction_between(rpg_point from, rpg_point to) {
  /* An offset that would saturate is halved, which keeps its direction. */
  const int64_t divisor = rpg_distance(from, to) == RPG_NUMBER_MAX ? 2 : 1;
  return (rpg_point){to.x / divisor - from.x / divisor, to.y / divisor - from.y / divisor,
                     to.z / divisor - from.z / divisor};
}

static rpg_status make_area(rpg_world *world, const rpg_area_def *def, const rpg_entity *from,
                            rpg_area *area) {
  RPG_TRY(check_shape(world, def));
  const rpg_point origin = from == NULL ? def->origin : rpg_position_of(world, from);
  rpg_point toward = def->toward;
  if (!RPG_IS_NULL(def->toward_entity)) {
    rpg_point there;
    RPG_TRY(rpg_get_position(world, def->toward_entity, &there));
    toward = direction_between(origin, there);
  }
  if (def->angle == RPG_NONE && def->width == RPG_NONE)
    *area = rpg_circle_area(origin, def->radius);
  else if (is_zero(toward))
    *area = rpg_circle_area(origin, 0); /* play can put two entities on one spot: it is no error */
  else if (def->angle != RPG_NONE)
    *area = rpg_cone_area(origin, def->radius, toward, def->angle);
  else
    *area = rpg_line_area(origin, def->radius, toward, def->width);
  return RPG_OK;
}

typedef struct selection {
  const rpg_world *world;
  rpg_entity *from;
  rpg_symbol *tag;
  rpg_affects affects;
  rpg_number team;
} selection;

static rpg_status make_selection(rpg_world *world, const rpg_area_def *def, selection *wanted) {
  *wanted = (selection){.world = world, .affects = def->affects, .team = def->team};
  RPG_TRY(RPG_IS_NULL(def->from) ? RPG_OK : rpg_entity_to_read(world, def->from, &wanted->from));
  RPG_TRY(rpg_optional_symbol_from_name(world, def->tag, "the tag", &wanted->tag));
  RPG_TRY(rpg_need_choice(world, def->affects, RPG_AFFECTS_NEUTRAL, "affects"));
  RPG_TRY(rpg_need_number_or_none(world, def->team, "the team"));
  if (def->team == RPG_NONE && wanted->from != NULL)
    wanted->team = wanted->from->team;
  if (wanted->team == RPG_NONE && def->affects != RPG_AFFECTS_ALL)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "from a point, 'affects' needs a 'team'");
  return RPG_OK;
}

static bool is_selected(const rpg_entity *entity, const void *context) {
  const selection *wanted = context;
  return entity != wanted->from &&
         rpg_affects_team(wanted->world, wanted->affects, wanted->team, entity->team) &&
         (wanted->tag == NULL || rpg_tags_have(entity->tags, wanted->tag));
}

rpg_status rpg_query_area(rpg_world *world, const rpg_area_def *def, rpg_entity_list *entities) {
  RPG_ACCEPT_DEF(world, area, def);
  selection wanted;
  rpg_area area;
  RPG_TRY(make_selection(world, def, &wanted));
  RPG_TRY(make_area(world, def, wanted.from, &area));
  const rpg_sort_buffer *hits = rpg_grid_search(world, &area, def->limit, is_selected, &wanted);
  world->results.entities.count = 0;
  for (uint32_t i = 0; i < hits->count; i++)
    list_if_tagged(world, hits->items[i].item, NULL);
  RPG_OUT(entities, listed(world));
  return RPG_OK;
}
