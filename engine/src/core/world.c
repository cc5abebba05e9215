/* What concerns the world as a whole: its settings, its memory, and visiting its entities. */
#include "core/world.h"

const char *rpg_version(void) { return RPG_VERSION; }

rpg_world_def rpg_default_world_def(void) {
  return (rpg_world_def){
      .size = sizeof(rpg_world_def),
      .tick_rate = RPG_INT(60),
      .seed = 1,
      .limits = {.call_instructions = 10000000,
                 .cascade_instructions = 50000000,
                 .tick_instructions = 50000000,
                 .memory = RPG_HEAP_MAX_LIMIT / 4,
                 .nesting = 32,
                 .cascade_calls = 100000,
                 .generations = 256,
                 .tick_events = 1000000,
                 .entities = 1000000,
                 .waiting_runs = 1000000,
                 .held_triggers = 1000000,
                 .timers = 1000000,
                 .displays = 10000,
                 .effects_per_entity = 100000},
  };
}

rpg_world_def rpg_world_settings(const rpg_world *world) {
  return world == NULL ? rpg_default_world_def() : world->settings;
}

void rpg_script_set_instruction_limits(rpg_world *world, uint64_t cascade, uint64_t tick) {
  world->settings.limits.cascade_instructions = cascade;
  world->settings.limits.tick_instructions = tick;
  world->calls.budget = rpg_budget_of(&world->settings.limits);
}

rpg_memory_use rpg_world_memory(const rpg_world *world) {
  if (world == NULL)
    return (rpg_memory_use){0};
  const size_t engine = rpg_zone_bytes(world->names->zone) +
                        rpg_zone_bytes(world->definitions.zone) + rpg_zone_bytes(world->zone);
  return (rpg_memory_use){engine, rpg_zone_bytes(world->script_zone), rpg_heap_extent(world->heap)};
}

rpg_region *rpg_results_reuse(rpg_world *world, rpg_region *region) {
  rpg_region_free(*region);
  *region = (rpg_region){world->zone, NULL};
  return region;
}

/* False if memory is out, which leaves the rest of the walk to a later tick. */
static bool visit_one(rpg_world *world, rpg_entity *entity, rpg_visit_fn *visit, void *context) {
  if (!rpg_admit_or_report(world, entity)) {
    world->behind = true;
    return false;
  }
  if (rpg_is_valid(entity))
    visit(world, entity, context);
  return true;
}

void rpg_visit_entities(rpg_world *world, rpg_visit_fn *visit, void *context) {
  visit(world, world->entities.world, context);
  rpg_charge(world, world->entities.count);
  const uint64_t newest = world->entities.last_number;
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    if (entity->number > newest || !visit_one(world, entity, visit, context))
      return;
}

void rpg_visit_selected(rpg_world *world, rpg_each each, rpg_visit_fn *visit, void *context) {
  if (each.tag == NULL) {
    rpg_visit_entities(world, visit, context);
    return;
  }
  rpg_sort_buffer selected = rpg_borrow_sort_buffer(world);
  rpg_entities_tagged(world, each.tag, &selected);
  for (uint32_t i = 0; i < selected.count; i++)
    if (!visit_one(world, selected.items[i].item, visit, context))
      break;
  rpg_return_sort_buffer(world, selected);
}
