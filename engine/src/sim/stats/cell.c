/* Searching, growing and shrinking an entity's sorted array of cells. */
#include "sim/stats/cell.h"

#include <assert.h>
#include <string.h>

static unsigned first_not_below(const rpg_entity *entity, unsigned key) {
  unsigned low = 0;
  unsigned high = entity->cell_count;
  while (low < high) {
    const unsigned middle = (low + high) / 2;
    if (entity->cells[middle].key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

rpg_cell *rpg_cell_search(const rpg_entity *entity, unsigned key) {
  const unsigned at = first_not_below(entity, key);
  return at < entity->cell_count && entity->cells[at].key == key ? &entity->cells[at] : NULL;
}

/* Entities of one kind differ by a few cells, such as those of the buffs that each has had. */
RPG_OUT_OF_LINE rpg_cell *rpg_cell_find(const rpg_entity *entity, rpg_value *value) {
  enum { MOST_CELLS_TO_WALK = 128 };
  const uint32_t key = value->key;
  const uint32_t hint = value->cell_hint;
  rpg_cell *const first = entity->cells;
  const uint32_t count = entity->cell_count;
  if (count == 0 || first[count - 1].key < key) {
    value->cell_hint = count;
    return NULL;
  }
  uint32_t at = hint < count ? hint : count - 1;
  if (count > MOST_CELLS_TO_WALK) {
    at = first_not_below(entity, key);
  } else if (first[at].key < key) {
    while (first[++at].key < key) {
    }
  } else {
    while (at > 0 && first[at - 1].key >= key)
      at--;
  }
  value->cell_hint = at;
  return first[at].key == key ? &first[at] : NULL;
}

uint32_t rpg_cell_place(const rpg_entity *entity, rpg_value *value) {
  if (rpg_cell_at_hint(entity, value) == NULL)
    (void)rpg_cell_find(entity, value);
  return value->cell_hint;
}

static size_t room_of(const rpg_entity *entity) {
  return ((size_t)entity->cell_count + entity->spare_cells) * sizeof(rpg_cell);
}

static uint64_t cell_bit_of(rpg_world *world, rpg_value *value) {
  if (value->cell_bit == 0) {
    value->cell_bit = UINT64_C(1) << world->definitions.cell_bits_dealt++ % 64;
    world->definitions.values_version++;
  }
  return value->cell_bit;
}

rpg_cell *rpg_cell_open(rpg_world *world, rpg_entity *entity, unsigned key, unsigned flags) {
  assert(key <= RPG_CELL_KEY_MASK);
  const unsigned at = first_not_below(entity, key);
  const unsigned count = entity->cell_count;
  if (at < count && entity->cells[at].key == key)
    return &entity->cells[at];
  if (entity->spare_cells == 0) {
    /* Slowly: there are many entities, and each soon has all the cells that it will ever use. */
    entity->spare_cells = (uint16_t)rpg_min(1 + count / 8, UINT16_MAX);
    entity->cells =
        rpg_resize(world->zone, entity->cells, count * sizeof(rpg_cell), room_of(entity));
  }
  memmove(&entity->cells[at + 1], &entity->cells[at], (count - at) * sizeof(rpg_cell));
  rpg_charge_cache_miss(world, (count - at) / 8);
  entity->cell_count++;
  entity->spare_cells--;
  entity->cell_bits |= cell_bit_of(world, rpg_value_at(world, key / RPG_FACETS));
  entity->cells[at] =
      (rpg_cell){.key = key & RPG_CELL_KEY_MASK, .flags = flags & RPG_CELL_FLAG_MASK};
  rpg_cell_index_update(world, entity);
  return &entity->cells[at];
}

void rpg_cells_drop(rpg_world *world, rpg_entity *entity, rpg_cell_test_fn *test) {
  const size_t room = room_of(entity);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < entity->cell_count; i++)
    if (!test(world, &entity->cells[i]))
      entity->cells[kept++] = entity->cells[i];
  const size_t size = kept * sizeof(rpg_cell);
  rpg_cell *cells = size == 0 ? NULL : memcpy(rpg_alloc(world->zone, size), entity->cells, size);
  rpg_free(world->zone, entity->cells, room);
  entity->cells = cells;
  entity->cell_count = kept;
  entity->spare_cells = 0;
  rpg_cell_index_update(world, entity);
}

void rpg_cells_free(rpg_world *world, rpg_entity *entity) {
  rpg_variants_free(world, entity);
  rpg_free(world->zone, entity->cells, room_of(entity));
  entity->cells = NULL;
  entity->cell_count = entity->spare_cells = 0;
  rpg_cell_index_update(world, entity);
}
