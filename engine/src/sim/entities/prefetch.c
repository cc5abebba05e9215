/* Prefetching a batch of entities, one level of pointers at a time. */
#include "sim/entities/prefetch.h"

#include "sim/effects/effect.h"
#include "sim/stats/cell.h"

enum {
  SMALL_WORLD = 2 << 20,
  SMALL_ENTITY = 2 << 10,
  MOST_CELL_BYTES = 32 * RPG_CACHE_LINE,
  MOST_KEYED_LISTS = 64,
  MOST_LINKS = 8 * RPG_PREFETCH_BATCH
};

bool rpg_prefetching_pays(const rpg_world *world) {
  const size_t bytes = rpg_zone_bytes(world->zone);
  return bytes > SMALL_WORLD && bytes > (size_t)world->entities.count * SMALL_ENTITY;
}

static void fetch_parts(const rpg_entity *entity) {
  rpg_prefetch_in_fours(entity->cells,
                        rpg_lesser_size(entity->cell_count * sizeof(rpg_cell), MOST_CELL_BYTES));
  if (entity->keyed_lists.capacity <= MOST_KEYED_LISTS) {
    rpg_prefetch_in_fours(entity->keyed_lists.entries,
                          entity->keyed_lists.capacity * sizeof(rpg_map_entry));
  }
}

typedef struct link_list {
  uint32_t count;
  const rpg_link *items[MOST_LINKS + MOST_KEYED_LISTS];
} link_list;

static void fetch_members(const rpg_entity *entity, link_list *hooks) {
  const uint32_t wanted = 1U << RPG_LIST_HOOKS | 1U << RPG_LIST_MOTIONS | 1U << RPG_LIST_COOLDOWNS |
                          1U << RPG_LIST_RULE_INSTANCES | 1U << RPG_KEPT_VARIANTS;
  if (entity->keyed_lists.capacity > MOST_KEYED_LISTS)
    return;
  const rpg_map_entry *end = entity->keyed_lists.entries + entity->keyed_lists.capacity;
  uint32_t count = hooks->count;
  for (const rpg_map_entry *entry = entity->keyed_lists.entries; entry < end; entry++) {
    const rpg_list_kind kind = rpg_kind_of_key(entry->key);
    if ((wanted >> kind & 1) != 0) {
      rpg_prefetch(entry->pointer, (size_t)2 * RPG_CACHE_LINE);
      hooks->items[count] = entry->pointer;
      count += kind == RPG_LIST_HOOKS;
    }
  }
  hooks->count = (uint32_t)rpg_lesser(count, MOST_LINKS);
}

void rpg_prefetch_entities(const rpg_world *world, rpg_prefetch_batch *batch) {
  const uint32_t given = batch->count;
  uint32_t count = given;
  for (uint32_t i = 0; i < given; i++) {
    const rpg_entity *entity = batch->entities[i];
    fetch_parts(entity);
    const rpg_entity *target =
        batch->will_act[i] ? rpg_object_in_slot(&world->objects, entity->last_hit) : NULL;
    if (target != NULL) {
      rpg_prefetch(target, sizeof *target);
      batch->entities[count++] = target;
    }
  }
  for (uint32_t i = given; i < count; i++)
    fetch_parts(batch->entities[i]);
  link_list hooks;
  hooks.count = 0;
  for (uint32_t i = 0; i < count; i++)
    if (i >= given || batch->will_act[i])
      fetch_members(batch->entities[i], &hooks);
  for (uint32_t i = 0; i < hooks.count; i++)
    if (hooks.items[i] != NULL)
      rpg_prefetch(hooks.items[i]->effect, (size_t)2 * RPG_CACHE_LINE);
}

void rpg_prefetch_due(const rpg_world *world, uint32_t from, rpg_prefetch_item_fn *add) {
  rpg_prefetch_batch batch;
  batch.count = 0;
  for (uint32_t i = from; i < world->due.count && batch.count < RPG_PREFETCH_BATCH; i++)
    add(&batch, world->due.items[i].item);
  rpg_prefetch_entities(world, &batch);
}
