/* Entities: spawning, finding and despawning them, and the relations between their teams. */
#ifndef RPG_ENTITIES_H
#define RPG_ENTITIES_H

#include "rpg/items.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_spawn_def {
  uint32_t size;
  const char *name;
  rpg_name archetype; /* what is given here comes on top of it */
  rpg_name_list tags;
  rpg_number_list values; /* a stat's or flag's base; any other's value; x, y, z and team */
  rpg_name_list traits, buffs;
  const rpg_item *items;
  size_t item_count;
  bool host_owned; /* scripts cannot despawn it, and it does not count towards their limit */
  uint64_t user_id;
  const char *label, *text; /* of an archetype: rpg/text.h */
} rpg_spawn_def;

RPG_API rpg_spawn_def rpg_default_spawn_def(void);

/* Names a kind of entity by `def->name`. Its buffs may be defined later. */
RPG_API rpg_status rpg_define_archetype(rpg_world *world, const rpg_spawn_def *def,
                                        const char *place);
/* Refusal: loop. */
RPG_API rpg_status rpg_spawn(rpg_world *world, const rpg_spawn_def *def, rpg_entity_id *entity);
/* Refusals: gone; protected, for the world's entity. */
RPG_API rpg_status rpg_despawn(rpg_world *world, rpg_entity_id entity);

/* The entity that holds global values. Its id changes with a reset or a load. */
RPG_API rpg_entity_id rpg_world_entity(const rpg_world *world);

typedef struct rpg_entity_info {
  uint64_t number; /* 1, 2, ... never reused: what scripts call `id` */
  const char *name;
  rpg_name_list tags; /* with their parents */
  bool valid, alive;
  bool readable; /* false once a despawned entity's values are gone */
  bool host_owned;
  uint64_t user_id;
} rpg_entity_info;

/* Works on a despawned entity for as long as a buff, event or run still refers to it. */
RPG_API rpg_status rpg_inspect_entity(rpg_world *world, rpg_entity_id entity,
                                      rpg_entity_info *info);

RPG_API rpg_status rpg_is(rpg_world *world, rpg_entity_id entity, rpg_name tag, bool *is);
/* Traits, resources and rules with an `each` follow. Removing a tag removes those nested in it.
 * Refusals: gone, loop; protected, for the world's entity. */
RPG_API rpg_status rpg_add_tag(rpg_world *world, rpg_entity_id entity, rpg_name tag);
RPG_API rpg_status rpg_remove_tag(rpg_world *world, rpg_entity_id entity, rpg_name tag);

/* ---- Queries: none includes the world's entity or a despawned one ---- */

typedef struct rpg_entity_list {
  const rpg_entity_id *items; /* borrowed until the next query or tick */
  size_t count;
} rpg_entity_list;

typedef struct rpg_point {
  rpg_number x, y, z;
} rpg_point;

/* Null if there is none. Number 0 is the world's entity. */
RPG_API rpg_entity_id rpg_entity_by_number(const rpg_world *world, uint64_t number);
/* The oldest of that name, or null. */
RPG_API rpg_entity_id rpg_find_entity(rpg_world *world, const char *name);
/* Oldest first. A null tag takes all. */
RPG_API rpg_status rpg_list_entities(rpg_world *world, rpg_name tag, rpg_entity_list *entities);
/* The living within `radius`, nearest first, then oldest. `except` and `tag` may be null. */
RPG_API rpg_status rpg_near(rpg_world *world, rpg_point centre, rpg_number radius, rpg_name tag,
                            rpg_entity_id except, rpg_entity_list *entities);
RPG_API rpg_status rpg_get_position(rpg_world *world, rpg_entity_id entity, rpg_point *position);
RPG_API rpg_number rpg_distance(rpg_point a, rpg_point b);

/* A circle; or, with a direction, a cone or a line. In three dimensions these are a sphere, a cone
 * and a cylinder. Edges are inside. */
typedef struct rpg_area_def {
  uint32_t size;
  rpg_entity_id from; /* its position is the origin, and it is never found; or else */
  rpg_point origin;
  rpg_number radius;           /* of a line: its length */
  rpg_entity_id toward_entity; /* if it is at the origin, the area is that spot alone; or else */
  rpg_point toward;            /* a direction, of any length */
  rpg_number angle;            /* of a cone, from edge to edge, in degrees; or RPG_NONE */
  rpg_number width;            /* of a line, from edge to edge; or RPG_NONE */
  rpg_name tag;                /* null: any */
  rpg_affects affects;         /* by their relation to `team`; all by default */
  rpg_number team;             /* RPG_NONE: that of `from` */
  size_t limit;                /* only so many, the nearest; SIZE_MAX by default */
} rpg_area_def;

RPG_API rpg_area_def rpg_default_area_def(void);
/* The living in the area, nearest to its origin first, then oldest. */
RPG_API rpg_status rpg_query_area(rpg_world *world, const rpg_area_def *def,
                                  rpg_entity_list *entities);

/* ---- Relations: a team is its own ally, and by default every other team's enemy ---- */

typedef enum rpg_relation {
  RPG_RELATION_ALLIES,
  RPG_RELATION_ENEMIES,
  RPG_RELATION_NEUTRAL
} rpg_relation;

/* It holds both ways. Queries and displays follow at once, and auras in the next tick. */
RPG_API rpg_status rpg_set_relation(rpg_world *world, rpg_number team, rpg_number other,
                                    rpg_relation relation);
RPG_API rpg_status rpg_get_relation(rpg_world *world, rpg_number team, rpg_number other,
                                    rpg_relation *relation);

#ifdef __cplusplus
}
#endif
#endif
