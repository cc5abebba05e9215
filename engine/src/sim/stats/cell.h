/* An entity's storage for its values. It has a cell only for those that it uses. */
#ifndef RPG_CELL_H
#define RPG_CELL_H

#include "sim/stats/value.h"

#include <string.h>

/* ---- No-notify ranges ----
 * Most formulas only compare a resource or variable with a level that seldom moves, as `hp < 0.3 *
 * max_hp` does. So its cell keeps a range: while the value stays inside, no stat, rule or wait can
 * come out differently, and none is notified.
 *
 * Each read by a formula narrows the range: to one side of the level, or to nothing if the formula
 * uses the number itself. A write outside the range notifies all readers and resets it, since they
 * will all read again. */

/* Both ends are rpg_coarse() numbers, and exclusive. All zeros is the empty range. */
typedef struct rpg_no_notify_range {
  int16_t low, high;
} rpg_no_notify_range;

#define RPG_NO_NOTIFY_EVERYWHERE ((rpg_no_notify_range){INT16_MIN, INT16_MAX})

/* To within 1%, in the same order: so a strict order of two coarse numbers holds of the exact ones.
 */
static inline int16_t rpg_coarse(rpg_number number) {
  const float rounded = (float)number;
  uint32_t bits = 0;
  memcpy(&bits, &rounded, sizeof bits);
  const int magnitude = (int)(bits >> 16 & INT16_MAX);
  return (int16_t)(number < 0 ? -magnitude : magnitude);
}

static inline bool rpg_no_notify_includes(rpg_no_notify_range no_notify, rpg_number number) {
  const int16_t coarse = rpg_coarse(number);
  return coarse > no_notify.low && coarse < no_notify.high;
}

/* `level` is as for an rpg_reader. */
static inline void rpg_no_notify_narrow(rpg_no_notify_range *no_notify, rpg_number number,
                                        rpg_number level) {
  const int16_t coarse = rpg_coarse(level);
  if (level == RPG_NONE || number == level)
    *no_notify = (rpg_no_notify_range){0};
  else if (number < level && coarse < no_notify->high)
    no_notify->high = coarse;
  else if (number > level && coarse > no_notify->low)
    no_notify->low = coarse;
}

/* ---- Cells ---- */

/* What is cached about a stat. Other values have only the first. */
typedef enum rpg_facet {
  RPG_FACET_VALUE,
  RPG_FACET_FLAT,
  RPG_FACET_INC,
  /* Either or both are added to those three (sim/stats/cycles.h). */
  RPG_FACET_UNCONVERTED,       /* without the conversions of the stat's cycle */
  RPG_FACET_UNCONDITIONAL = 6, /* without its conditional modifiers */
  RPG_FACET_CYCLE = 12,        /* which cycles it is in */
  RPG_FACET_SUMMED, /* the sum cell (sim/stats/summed.h): its value is the sum of the `add`s */
  RPG_FACETS = 16
} rpg_facet;

enum {
  /* A stat's. */
  RPG_CELL_STALE = 1 << 0, /* of another value: a motion may be ahead of it (sim/stats/motion.h) */
  RPG_CELL_KNOWN = 1 << 1, /* someone may have read a facet since the last change was spread */
  RPG_CELL_HAS_BASE = 1 << 2,
  RPG_CELL_HAS_SUMS = 1 << 10,
  RPG_CELL_BY_SITUATION = 1 << 5, /* tags or a target could give it another value */
  RPG_CELL_HAS_VARIANTS = 1 << 9, /* cache.c holds results for some tags */
  /* A sum cell's, which has no variants. */
  RPG_CELL_SUMMED = 1 << 9, /* the sums are up to date */
  /* A resource's. */
  RPG_CELL_PRESENT = 1 << 3,
  RPG_CELL_UNFILLED = 1 << 4, /* new, and not yet written to */
  RPG_CELL_FOLLOWED = 1 << 6, /* its maximum has moved in the settle in progress */
  RPG_CELL_CLAMPED = 1 << 7,  /* its maximum has moved twice in that settle */
  RPG_CELL_OVERFULL =
      1 << 8 /* a third move left the value above the maximum, and it has not been raised since */
};

struct rpg_cell {
  rpg_number value;
  union {
    rpg_number base;    /* of a stat */
    rpg_number maximum; /* that a resource last followed */
    rpg_number inc;     /* of a sum cell: the sum of the `inc`s */
    rpg_number cycle;   /* of RPG_FACET_CYCLE: the one through conditions too */
    rpg_number ended;   /* of NAME_ready_in: when a charge last came back, in exact ticks */
  };
  union {
    rpg_list modifiers; /* of a stat */
    rpg_list motions;   /* of any other value: a chase, a regeneration, both, or a cooldown */
  };
  union {
    rpg_mask inputs;               /* of a stat and its modifiers */
    rpg_no_notify_range no_notify; /* of a resource or variable */
  };
  uint32_t key : 21;
  uint32_t flags : 11;
};

/* A cell moves when the entity gets another, which reading a stat can cause. */
rpg_cell *rpg_cell_search(const rpg_entity *entity, unsigned key);
/* A new cell is zeroed but for `flags`. */
rpg_cell *rpg_cell_open(rpg_world *world, rpg_entity *entity, unsigned key, unsigned flags);
typedef bool rpg_cell_test_fn(const rpg_world *world, const rpg_cell *cell);
/* Removes those that pass the test, and gives back the room that is not in use. */
void rpg_cells_drop(rpg_world *world, rpg_entity *entity, rpg_cell_test_fn *test);
void rpg_cells_free(rpg_world *world, rpg_entity *entity);
/* Frees the cached results of reads with tags (cache.c). */
void rpg_variants_free(rpg_world *world, rpg_entity *entity);

/* Null unless it is where the value's cell was found last. */
static RPG_INLINE rpg_cell *rpg_cell_at_hint(const rpg_entity *entity, const rpg_value *value) {
  const bool is_there =
      value->cell_hint < entity->cell_count && entity->cells[value->cell_hint].key == value->key;
  return is_there ? &entity->cells[value->cell_hint] : NULL;
}

static RPG_INLINE bool rpg_may_have_cell(const rpg_entity *entity, const rpg_value *value) {
  return (entity->cell_bits & value->cell_bit) != 0;
}

rpg_cell *rpg_cell_find(const rpg_entity *entity, rpg_value *value);
/* Where the value's cell is, or would be. */
uint32_t rpg_cell_place(const rpg_entity *entity, rpg_value *value);

static RPG_INLINE rpg_cell *rpg_cell_of(const rpg_entity *entity, rpg_value *value) {
  if (!rpg_may_have_cell(entity, value))
    return NULL;
  rpg_cell *cell = rpg_cell_at_hint(entity, value);
  return cell != NULL ? cell : rpg_cell_find(entity, value);
}

enum { RPG_CELL_KEY_MASK = (1 << 21) - 1, RPG_CELL_FLAG_MASK = (1 << 11) - 1 };

static inline void rpg_cell_clear(rpg_cell *cell, unsigned flags) {
  cell->flags = cell->flags & ~flags & RPG_CELL_FLAG_MASK;
}

static inline rpg_value *rpg_cell_value(const rpg_world *world, const rpg_cell *cell) {
  return rpg_value_at(world, (uint32_t)cell->key / RPG_FACETS);
}

/* For any cell. */
static inline rpg_list rpg_cell_modifiers(const rpg_world *world, const rpg_cell *cell) {
  return rpg_is_derived(rpg_cell_value(world, cell)) ? cell->modifiers : (rpg_list){NULL};
}

/* ---- The cell index: a table from an entity's id to its cells ----
 * A read in a large world is bound by cache misses. With the index, a cached value is read without
 * loading its entity. */

static inline rpg_cell_index rpg_cell_index_for(const rpg_world *world, const rpg_entity *entity) {
  const uint32_t generation = rpg_objects_handle(&world->objects, entity).generation;
  return entity->readable ? (rpg_cell_index){entity->cells, entity->cell_count, generation}
                          : (rpg_cell_index){0};
}

static inline rpg_cell_index *rpg_cell_index_of(const rpg_world *world, const rpg_entity *entity) {
  return &world->cell_indexes.items[entity->object.slot / RPG_ID_TABLES];
}

/* After its cells have moved or changed in number, or it has become readable or ceased to be. */
static inline void rpg_cell_index_update(rpg_world *world, const rpg_entity *entity) {
  *rpg_cell_index_of(world, entity) = rpg_cell_index_for(world, entity);
}

/* The value's cell, if it is fresh and lies where it was found last; else null. */
static RPG_INLINE const rpg_cell *rpg_indexed_cell(const rpg_world *world, rpg_entity_id id,
                                                   const rpg_value *value) {
  const uint32_t row = id.index / RPG_ID_TABLES;
  if (row >= world->cell_indexes.count)
    return NULL;
  const rpg_cell_index *cell_index = &world->cell_indexes.items[row];
  if (cell_index->generation != id.generation || value->cell_hint >= cell_index->cell_count)
    return NULL;
  const rpg_cell *cell = &cell_index->cells[value->cell_hint];
  return cell->key == value->key && (cell->flags & RPG_CELL_STALE) == 0 ? cell : NULL;
}

/* ---- Cells for the modifiers that name a tag ----
 * Such a modifier is linked to the tag, not to each stat that has it, so that `{ tag = "cooldown"
 * }` costs the same with five abilities as with five thousand. A stat gathers the modifiers of its
 * tags when it is computed. */

/* The entity's cell for a tag, which is followed by its sum cell (sim/stats/summed.h); or null.
 * Unlike a stat's cell it never moves. */
static inline rpg_cell *rpg_tag_cell(const rpg_entity *entity, rpg_name tag) {
  return rpg_kept(entity, rpg_key(RPG_KEPT_TAG_CELLS, 0, tag.index));
}

/* How many of the stat's tags may have a cell on the entity. */
static RPG_INLINE uint32_t rpg_tags_to_gather(const rpg_entity *entity, const rpg_value *stat) {
  return entity->has_tag_modifiers ? stat->tags->count : 0;
}

/* As rpg_invalidate(), for the stats with the tag. Gives the tag's cell, which is made if need be.
 */
rpg_cell *rpg_invalidate_tag(rpg_world *world, rpg_entity *entity, const rpg_symbol *tag);
/* Those of tags that have no modifier left. */
void rpg_tag_cells_free_empty(rpg_world *world, rpg_entity *entity);
void rpg_tag_cells_free(rpg_world *world, rpg_entity *entity);

#endif
