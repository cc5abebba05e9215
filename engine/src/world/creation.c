/* Creating, resetting and destroying a world. */
#include "world/creation.h"

#include "base/process.h"
#include "sim/combat/damage.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/stats/motion.h"

#include <string.h>

#define MAX_TICK_RATE RPG_INT(10000)
#define MAX_MEMORY ((uint64_t)4 << 30)
#define DEFAULT_CATCH_UP 0.25
/* Lua's C stack overflows at about 66 levels of hook and pcall. */
enum { MAX_NESTING = 48 };

static bool is_tick_rate(rpg_number rate) { return rate > 0 && rate <= MAX_TICK_RATE; }

/* Null if there is none. A null `def` is one that could not be read. */
static const char *find_error(const rpg_world_def *def) {
  if (def == NULL)
    return "its def must start from its rpg_default_ function, of this release or an earlier one";
  if (!is_tick_rate(def->tick_rate))
    return "tick_rate must be above 0 and at most 10000; it counts millionths, as RPG_INT(60) does";
  if (def->limits.memory < RPG_HEAP_MIN_LIMIT || def->limits.memory > MAX_MEMORY)
    return "limits.memory must be from 1 MiB to 4 GiB, in bytes";
  if (def->limits.nesting < 1 || def->limits.nesting > MAX_NESTING)
    return "limits.nesting must be from 1 to 48";
  if (def->stack_size != 0 && def->stack_size < RPG_STACK_MIN_SIZE)
    return "stack_size must be 0, or at least 256 KiB, in bytes";
  return NULL;
}

void rpg_world_begin_play(rpg_world *world, rpg_zone *zone) {
  const size_t kept = offsetof(rpg_world, zone);
  memset((char *)world + kept, 0, sizeof *world - kept);
  world->zone = zone;
  world->calls.budget = rpg_budget_of(&world->settings.limits);
  world->queue.room = UINT32_MAX;
  world->effect_timers = (rpg_wheel){.zone = world->zone};
  world->delay_timers = (rpg_wheel){.zone = world->zone};
  world->wait_timers = (rpg_wheel){.zone = world->zone};
  rpg_motions_begin_play(world);
  world->objects.origin = world->heap;
  RPG_PUSH(world->zone, world->objects.ids[RPG_OTHER_IDS].rows, (rpg_object_slot){0});
  rpg_random_seed(world, world->settings.seed);
  world->entities.world = rpg_entity_create(world, "world", 0, true);
}

static void begin_definitions(rpg_world *world) {
  world->definitions = (rpg_definitions){.zone = rpg_zone_create(world->heap)};
  rpg_world_begin_play(world, rpg_zone_create(world->heap));
  rpg_define_built_in_values(world);
  rpg_define_built_in_events(world);
  rpg_define_built_in_damage(world);
}

rpg_status rpg_world_create(const rpg_world_def *def, rpg_world **world) {
  rpg_world_def settings = rpg_default_world_def();
  def = def == NULL ? &settings : rpg_current_world_def(def, &settings);
  const char *error = world == NULL ? "the pointer for it is null" : find_error(def);
  if (world == NULL || error != NULL)
    return rpg_fail_creation(RPG_ERROR_ARGUMENT, error);
  settings = *def;
  /* A def or a recording that was made for 64 bits still starts a world on 32. */
  if (settings.limits.memory > RPG_HEAP_MAX_LIMIT)
    settings.limits.memory = RPG_HEAP_MAX_LIMIT;
  rpg_host *host = rpg_host_create(&settings);
  rpg_heap *heap =
      host == NULL ? NULL : rpg_heap_create(settings.limits.memory, &settings.allocator);
  if (heap == NULL) {
    rpg_host_free(host);
    return rpg_fail_creation(
        RPG_ERROR_LIMIT,
        "there is not enough memory or address space for three times limits.memory");
  }
  rpg_process_set_creation_error(NULL);
  rpg_names *names = rpg_names_create(heap);
  rpg_world *made = rpg_alloc(names->zone, sizeof *made);
  made->heap = heap;
  made->host = host;
  made->generation = rpg_process_first_generation();
  host->catch_up = DEFAULT_CATCH_UP;
  made->script_zone = rpg_zone_create(heap);
  rpg_zone_keep_headroom(made->script_zone, false);
  made->names = names;
  names->source = rpg_symbol_of(made, "source")->name;
  names->target = rpg_symbol_of(made, "target")->name;
  names->ability = rpg_symbol_of(made, "ability")->name;
  made->settings = settings;
  begin_definitions(made);
  *world = made;
  return RPG_OK;
}

rpg_status rpg_world_destroy(rpg_world *world) {
  if (world == NULL)
    return RPG_OK;
  RPG_TRY(rpg_need_rest(world, "destroy the world"));
  if (world->host->owner != RPG_OWNER_HOST)
    return rpg_fail(world, RPG_ERROR_STATE, "this world goes with its runtime or Lua state");
  rpg_clear_reports(world);
  rpg_host_destroy(world->host);
  rpg_heap_destroy(world->heap);
  return RPG_OK;
}

rpg_status rpg_script_reset(rpg_world *world, rpg_number tick_rate, uint64_t seed) {
  RPG_TRY(rpg_need_rest(world, "reset the world"));
  if (!is_tick_rate(tick_rate)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "tick_rate must be above 0 and at most %s",
                    rpg_digits_of(MAX_TICK_RATE).text);
  }
  for (uint32_t i = 0; i < world->names->symbols.count; i++) {
    rpg_symbol *symbol = world->names->symbols.items[i];
    symbol->value = symbol->definitions = NULL;
    symbol->tags_effect = symbol->is_piece = symbol->is_asked_for = false;
    symbol->against = NULL;
  }
  rpg_zone_destroy(world->zone);
  rpg_zone_destroy(world->definitions.zone);
  world->settings.tick_rate = tick_rate;
  world->settings.seed = seed;
  world->clock_rewinds += world->now > 0;
  world->host->resets++;
  begin_definitions(world);
  return RPG_OK;
}

uint64_t rpg_clock_rewinds(const rpg_world *world) { return world->clock_rewinds; }

rpg_status rpg_world_reset(rpg_world *world, rpg_number tick_rate, uint64_t seed) {
  RPG_TRY(rpg_need_world(world));
  if (world->host->script.release != NULL)
    return rpg_fail(world, RPG_ERROR_STATE, "a world with scripts is reset by running rpg.reset()");
  return rpg_script_reset(world, tick_rate, seed);
}
