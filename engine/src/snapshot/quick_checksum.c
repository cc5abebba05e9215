/* One pass over the numbers that play moves. Recordings hold its results, so it never changes. */
#include "sim/effects/effect.h"
#include "sim/stats/cell.h"
#include "sim/stats/motion.h"

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

/* By name and summed, so that neither the order of declarations nor a cached stat counts. */
static uint64_t hash_values(const rpg_world *world, const rpg_entity *entity) {
  uint64_t sum = 0;
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    const rpg_value *value = rpg_cell_value(world, cell);
    if (!rpg_is_derived(value) && cell->value != (value->is_constant ? value->initial : 0))
      sum += mix(mix(0, value->definition.symbol->name.generation), (uint64_t)cell->value);
  }
  return sum;
}

static uint64_t mix_entity(uint64_t hash, rpg_world *world, const rpg_entity *entity) {
  rpg_motions_catch_up(world, entity);
  const int64_t fields[] = {entity->alive, entity->position.x, entity->position.y,
                            entity->position.z, entity->team};
  hash = mix(mix(hash, entity->number), hash_values(world, entity));
  for (size_t i = 0; i < RPG_COUNT(fields); i++)
    hash = mix(hash, (uint64_t)fields[i]);
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    hash = mix(mix(hash, (uint64_t)effect->stacks), (uint64_t)effect->expiry);
  return hash;
}

uint32_t rpg_quick_checksum(rpg_world *world) {
  uint64_t hash = mix_entity((uint64_t)world->now, world, world->entities.world);
  for (size_t i = 0; i < RPG_COUNT(world->generator); i++)
    hash = mix(hash, world->generator[i]);
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    hash = mix_entity(hash, world, entity);
  return (uint32_t)hash;
}
