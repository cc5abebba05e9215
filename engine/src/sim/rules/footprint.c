/* Noting the memory that a waiting run will need. */
#include "sim/rules/footprint.h"

#include "sim/rules/run.h"
#include "sim/stats/cell.h"

enum {
  MOST_EFFECTS = 4,
  STACK_FOR_CALLS = 2 * RPG_CACHE_LINE,
  MOST_BYTES_OF_A_PART = 4 * RPG_CACHE_LINE
};

/* What lies outside the block gives its first line. */
static rpg_offset line_of(const rpg_world *world, uintptr_t address) {
  const uint64_t start = address - (uintptr_t)world->heap;
  const char *block = (const char *)world->heap;
  return start < rpg_heap_extent(world->heap)
             ? rpg_offset_to(block, block + (start - start % RPG_CACHE_LINE))
             : 0;
}

void rpg_footprint_add(const rpg_world *world, rpg_footprint *footprint, uintptr_t address,
                       size_t size) {
  const uintptr_t end = address + (uintptr_t)rpg_lesser(size, MOST_BYTES_OF_A_PART);
  for (uintptr_t line = address - address % RPG_CACHE_LINE;
       line < end && line_of(world, line) != 0 && footprint->count < RPG_FOOTPRINT_LINES;
       line += RPG_CACHE_LINE)
    footprint->lines[footprint->count++] = line_of(world, line);
}

static void add(const rpg_world *world, rpg_footprint *footprint, const void *block, size_t size) {
  rpg_footprint_add(world, footprint, (uintptr_t)block, size);
}

/* With its slot, and the script's half of it. */
static void add_object(const rpg_world *world, rpg_footprint *footprint, const rpg_object *object,
                       size_t size) {
  const rpg_script *script = &world->host->script;
  const rpg_object_slot *slot = rpg_slot_at(&world->objects, object->slot);
  add(world, footprint, object, size);
  add(world, footprint, slot, sizeof *slot);
  if (slot->attachment != 0 && script->attachment_footprint != NULL)
    script->attachment_footprint(script->context, footprint, slot->attachment);
}

static void add_entity(const rpg_world *world, rpg_footprint *footprint, const rpg_entity *entity) {
  add_object(world, footprint, &entity->object, RPG_ENTITY_HOT_BYTES);
  add(world, footprint, rpg_cell_index_of(world, entity), sizeof(rpg_cell_index));
  add(world, footprint, entity->cells, entity->cell_count * sizeof(rpg_cell));
  add(world, footprint, entity->keyed_lists.entries,
      entity->keyed_lists.capacity * sizeof(rpg_map_entry));
}

static void add_effects_with_hooks(const rpg_world *world, rpg_footprint *footprint,
                                   const rpg_entity *entity) {
  int seen = 0;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    if (++seen > MOST_EFFECTS)
      return;
    if (effect->type->link_count > 0) {
      add_object(world, footprint, &effect->object, sizeof *effect);
      add(world, footprint, rpg_links(effect), effect->type->link_count * sizeof(rpg_link));
    }
  }
}

static void take(const rpg_world *world, const rpg_run *run, uintptr_t stack,
                 rpg_footprint *footprint) {
  const rpg_entity *subject = run->trigger_context.subject;
  const rpg_entity *target = RPG_LOOK_UP(world, world->calls.last_target, RPG_OBJECT_ENTITY);
  footprint->count = 0;
  rpg_footprint_add(world, footprint, stack + RPG_PLACE_SIZE, STACK_FOR_CALLS);
  add_entity(world, footprint, subject);
  if (target != NULL && target != subject)
    add_entity(world, footprint, target);
  add_effects_with_hooks(world, footprint, subject);
}

RPG_OUT_OF_LINE void rpg_footprint_note(rpg_world *world, rpg_run *run, bool was_resumed) {
  const rpg_script *script = &world->host->script;
  uintptr_t places[RPG_RUN_PLACES] = {0};
  if (script->run_places != NULL)
    script->run_places(script->context, run->trigger_context.rule->run, run->state, places);
  for (unsigned i = 0; i < RPG_RUN_PLACES; i++)
    run->places.lines[i] = line_of(world, places[i]);
  world->queue.has_places = true;

  const bool sleeps_in_a_loop = was_resumed && rpg_run_due(run) > world->now + 1;
  if (run->footprint == NULL && sleeps_in_a_loop && rpg_heap_admit(world->heap)) {
    run->footprint = rpg_alloc(world->zone, sizeof *run->footprint);
    world->queue.has_footprints = true;
  }
  if (run->footprint != NULL)
    take(world, run, places[RPG_RUN_PLACES - 1], run->footprint);
}
