/* Finding entities: by name, tag and place, and by the relations between their teams. */
#include "api/api.h"

#include "api/entities.h"

static int return_entities(rpgl_frame *frame, rpg_entity_list entities) {
  RPGL_PUSH_LIST(frame->lua, entities.count, i, rpgl_push_entity(frame, entities.items[i]));
  return 1;
}

static int entity_by_id(rpgl_frame *frame) {
  const lua_Integer number =
      rpgl_integer(frame, rpgl_argument(frame, 1, "id"), LUA_MININTEGER, LUA_MAXINTEGER);
  rpgl_push_entity(frame, rpg_entity_by_number(frame->world, (uint64_t)number));
  return 1;
}

static int find_entity(rpgl_frame *frame) {
  const char *name = rpgl_text(frame, rpgl_argument(frame, 1, "name"));
  rpgl_push_entity(frame, rpg_find_entity(frame->world, name));
  return 1;
}

static int list_entities(rpgl_frame *frame) {
  const rpg_name tag = rpgl_optional_name(frame, rpgl_argument(frame, 1, "tag"));
  rpg_entity_list entities;
  rpgl_check(frame, rpg_list_entities(frame->world, tag, &entities));
  return return_entities(frame, entities);
}

static int list_changed(rpgl_frame *frame) {
  const rpg_name_list values = rpgl_names(frame, rpgl_argument(frame, 1, "values"));
  const rpgl_input since = rpgl_argument(frame, 2, "mark");
  const uint64_t mark =
      rpgl_given(since) ? (uint64_t)rpgl_integer(frame, since, 0, LUA_MAXINTEGER) : UINT64_MAX;
  rpg_changed_entities changed;
  rpgl_check(frame, rpg_list_changed(frame->world, values, mark, &changed));
  if (changed.is_known)
    return_entities(frame, changed.entities);
  else
    lua_pushnil(frame->lua);
  lua_pushinteger(frame->lua, (lua_Integer)changed.mark);
  return 2;
}

/* ---- By place ---- */

static rpg_number read_coordinate(rpgl_frame *frame, const rpgl_options *point, rpgl_word word,
                                  size_t position) {
  const rpgl_input named = rpgl_option(point, word);
  return rpgl_number_or(frame,
                        rpgl_given(named) ? named : rpgl_element(frame, point->table, position), 0);
}

/* An entity, { x = 1, y = 2 } or { 1, 2 }. */
static rpg_point read_point(rpgl_frame *frame, rpgl_input input, rpg_entity_id *entity) {
  rpg_point point;
  if (input.type == LUA_TTABLE) {
    const rpgl_schema schema = {
        .kind = "coordinate", .words = RPGL_WORD_LIST(WORD_X, WORD_Y, WORD_Z), .positions = 3};
    rpgl_options options;
    rpgl_read_options(frame, input, &schema, &options);
    point.x = read_coordinate(frame, &options, WORD_X, 0);
    point.y = read_coordinate(frame, &options, WORD_Y, 1);
    point.z = read_coordinate(frame, &options, WORD_Z, 2);
    *entity = (rpg_entity_id){0, 0};
    return point;
  }
  if (!rpgl_given(input) || !rpgl_to_handle(frame, input.index, RPGL_ENTITY))
    rpgl_fail_type(frame, input, "an entity or a point");
  *entity = rpgl_entity(frame, input);
  rpgl_check_read(frame, input.index, rpg_get_position(frame->world, *entity, &point));
  return point;
}

static int list_near(rpgl_frame *frame) {
  rpg_entity_id except;
  const rpg_point centre = read_point(frame, rpgl_argument(frame, 1, "centre"), &except);
  const rpg_number radius = rpgl_number(frame, rpgl_argument(frame, 2, "radius"));
  const rpg_name tag = rpgl_optional_name(frame, rpgl_argument(frame, 3, "tag"));
  rpg_entity_list entities;
  rpgl_check(frame, rpg_near(frame->world, centre, radius, tag, except, &entities));
  return return_entities(frame, entities);
}

static int distance(rpgl_frame *frame) {
  rpg_entity_id entity;
  const rpg_point here = read_point(frame, rpgl_argument(frame, 1, "self"), &entity);
  const rpg_point there = read_point(frame, rpgl_argument(frame, 2, "other"), &entity);
  rpgl_push_number(frame->lua, rpg_distance(here, there));
  return 1;
}

/* The words of rpg_affects. */
static const char *const affected[] = {"allies", "enemies", "all", "neutral", NULL};

static int query_area(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "query option",
                              .words = RPGL_WORD_LIST(WORD_FROM, WORD_RADIUS, WORD_TOWARD,
                                                      WORD_ANGLE, WORD_WIDTH, WORD_TAG,
                                                      WORD_AFFECTS, WORD_TEAM, WORD_LIMIT)};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 1, "options"), &schema, &options);
  rpg_area_def def = rpg_default_area_def();
  def.origin = read_point(frame, rpgl_option(&options, WORD_FROM), &def.from);
  def.radius = rpgl_number(frame, rpgl_option(&options, WORD_RADIUS));
  const rpgl_input toward = rpgl_option(&options, WORD_TOWARD);
  if (rpgl_given(toward))
    def.toward = read_point(frame, toward, &def.toward_entity);
  def.angle = rpgl_number_or(frame, rpgl_option(&options, WORD_ANGLE), def.angle);
  def.width = rpgl_number_or(frame, rpgl_option(&options, WORD_WIDTH), def.width);
  def.tag = rpgl_optional_name(frame, rpgl_option(&options, WORD_TAG));
  def.affects = (rpg_affects)rpgl_choice_or(frame, rpgl_option(&options, WORD_AFFECTS), affected,
                                            (int)def.affects);
  def.team = rpgl_number_or(frame, rpgl_option(&options, WORD_TEAM), def.team);
  const rpgl_input limit = rpgl_option(&options, WORD_LIMIT);
  if (rpgl_given(limit))
    def.limit = (size_t)rpgl_integer(frame, limit, 0, INT32_MAX);
  rpg_entity_list entities;
  rpgl_check(frame, rpg_query_area(frame->world, &def, &entities));
  return return_entities(frame, entities);
}

/* ---- Relations ---- */

/* The words of rpg_relation. */
static const char *const relations[] = {"allies", "enemies", "neutral", NULL};

static int set_relation(rpgl_frame *frame) {
  const rpg_number team = rpgl_number(frame, rpgl_argument(frame, 1, "team"));
  const rpg_number other = rpgl_number(frame, rpgl_argument(frame, 2, "other"));
  const int relation = rpgl_choice(frame, rpgl_argument(frame, 3, "relation"), relations);
  rpgl_check(frame, rpg_set_relation(frame->world, team, other, (rpg_relation)relation));
  return 0;
}

static int get_relation(rpgl_frame *frame) {
  const rpg_number team = rpgl_number(frame, rpgl_argument(frame, 1, "team"));
  const rpg_number other = rpgl_number(frame, rpgl_argument(frame, 2, "other"));
  rpg_relation relation = RPG_RELATION_ENEMIES;
  rpgl_check(frame, rpg_get_relation(frame->world, team, other, &relation));
  lua_pushstring(frame->lua, relations[relation]);
  return 1;
}

void rpgl_open_queries(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"entity", entity_by_id, 1},
                                            {"find", find_entity, 1},
                                            {"entities", list_entities, 1},
                                            {"changed", list_changed, 2},
                                            {"near", list_near, 3},
                                            {"query", query_area, 1},
                                            {"set_relation", set_relation, 3},
                                            {"relation", get_relation, 2},
                                            {0}};
  static const rpgl_function methods[] = {{"distance", distance, 2}, {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
