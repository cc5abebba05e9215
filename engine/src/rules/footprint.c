#include "rules/footprint.h"

#include "rules/run.h"

enum { MOST_EFFECTS = 4, MOST_BYTES_OF_A_PART = 4 * RPG_CACHE_LINE };

/* It is taken anew after 1, 4 and 16 rounds, and then after every 64. */
static bool is_due(uint32_t rounds) {
  return rounds == 1 || rounds == 4 || rounds == 16 || rounds % 64 == 0;
}

void rpg_footprint_add(const rpg_world *world, rpg_footprint *footprint, uintptr_t address,
                       size_t size) {
  const uint64_t start = address - (uintptr_t)world->heap;
  const uint64_t end = start + rpg_lesser(size, MOST_BYTES_OF_A_PART);
  if (start >= RPG_HEAP_MAX_RANGE) {
    return;
  }
  for (uint64_t line = start / RPG_CACHE_LINE;
       line * RPG_CACHE_LINE < end && footprint->count < RPG_FOOTPRINT_LINES; line++) {
    footprint->lines[footprint->count++] = (uint32_t)line;
  }
}

static void add(const rpg_world *world, rpg_footprint *footprint, const void *block, size_t size) {
  rpg_footprint_add(world, footprint, (uintptr_t)block, size);
}

/* With its slot, and the script's half of it. */
static void add_object(const rpg_world *world, rpg_footprint *footprint, const rpg_object *object,
                       size_t size) {
  const rpg_script *script = &world->host->script;
  const rpg_object_slot *slot = &world->objects.slots.items[object->slot];
  add(world, footprint, object, size);
  add(world, footprint, slot, sizeof *slot);
  if (slot->attachment != 0 && script->attachment_footprint != NULL) {
    script->attachment_footprint(script->context, footprint, slot->attachment);
  }
}

static void add_entity(const rpg_world *world, rpg_footprint *footprint, const rpg_entity *entity) {
  add_object(world, footprint, &entity->object, RPG_ENTITY_HOT_BYTES);
  add(world, footprint, entity->cells, entity->cell_count * sizeof(rpg_cell));
  add(world, footprint, entity->rosters.entries, entity->rosters.capacity * sizeof(rpg_map_entry));
}

static void add_effects_with_hooks(const rpg_world *world, rpg_footprint *footprint,
                                   const rpg_entity *entity) {
  int seen = 0;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    if (++seen > MOST_EFFECTS) {
      return;
    }
    if (effect->type->link_count > 0) {
      add_object(world, footprint, &effect->object, sizeof *effect);
      add(world, footprint, rpg_links(effect), effect->type->link_count * sizeof(rpg_link));
    }
  }
}

static void take(rpg_world *world, const rpg_run *run, rpg_footprint *footprint) {
  const rpg_script *script = &world->host->script;
  const rpg_entity *subject = run->occasion.subject;
  const rpg_entity *target = RPG_LOOK_UP(world, world->calls.last_target, RPG_OBJECT_ENTITY);
  footprint->count = 0;
  if (script->run_footprint != NULL) {
    script->run_footprint(script->context, footprint, run->occasion.rule->run, run->state);
  }
  add_entity(world, footprint, subject);
  if (target != NULL && target != subject) {
    add_entity(world, footprint, target);
  }
  add_effects_with_hooks(world, footprint, subject);
}

void rpg_footprint_note_round(rpg_world *world, rpg_run *run) {
  if (run->footprint == NULL && rpg_heap_admit(world->heap)) {
    run->footprint = rpg_alloc(world->zone, sizeof *run->footprint);
    world->queue.has_footprints = true;
  }
  if (run->footprint != NULL && is_due(++run->footprint->rounds)) {
    take(world, run, run->footprint);
  }
}
