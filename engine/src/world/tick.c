/* One tick, in the order that scripts are promised. */
#include "core/clock.h"
#include "sim/effects/source.h"
#include "sim/effects/timing.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/change_log.h"
#include "sim/entities/lifecycle.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/events/notices.h"
#include "sim/rules/display.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/wait.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/settle.h"
#include "world/post_load.h"

#include <assert.h>

/* ---- Work left over from a definition ---- */

static void catch_up(rpg_world *world, rpg_entity *entity, void *unused) {
  (void)unused;
  rpg_hold(entity);
  if (!rpg_is_world(entity)) {
    rpg_entity_enrol(world, entity, NULL);
    rpg_resources_fill(world, entity, NULL, true);
  }
  rpg_unhold(world, entity);
}

/* Gives entities what definitions could not for lack of memory, if there is enough now. */
static void entities_catch_up(rpg_world *world) {
  if (world->behind && rpg_heap_admit(world->heap)) {
    world->behind = false;
    rpg_begin_work(world);
    rpg_visit_entities(world, catch_up, NULL);
    (void)rpg_leave(world, RPG_OK);
  }
}

/* ---- The tick ---- */

enum { TICKS_BETWEEN_TRIMS = 4096 };

#define FREE_IF_IT_STAYED_LOW(zone, array)                                                         \
  (rpg_array_stayed_low((array).items, (array).count, (array).capacity, sizeof *(array).items)     \
       ? RPG_ARRAY_FREE(zone, array)                                                               \
       : (void)0)

/* The steps' working memory keeps its size, so that a tick allocates nothing; but it is freed some
 * time after a burst, such as a level being filled. */
static void trim_working_memory(rpg_world *world) {
  FREE_IF_IT_STAYED_LOW(world->zone, world->queue.entries);
  FREE_IF_IT_STAYED_LOW(world->zone, world->due);
  FREE_IF_IT_STAYED_LOW(world->zone, world->spare);
  FREE_IF_IT_STAYED_LOW(world->zone, world->motions.stepping);
  FREE_IF_IT_STAYED_LOW(world->zone, world->rule_instances_to_test);
  FREE_IF_IT_STAYED_LOW(world->zone, world->waits_to_test);
  rpg_map_free_if_unused(world->zone, &world->auras.aura_targets_by_entity);
  rpg_map_free_if_unused(world->zone, &world->auras.reconciled);
}

rpg_status rpg_script_tick(rpg_world *world) {
  RPG_TRY(rpg_need_rest(world, "tick"));
  RPG_TRY(rpg_check_stack(world));
  const bool is_outermost = rpg_begin_nesting(world);
  rpg_calls *calls = &world->calls;
  assert(calls->nesting == 0 && calls->consequences == 0 && world->due.count == 0);
  calls->ticking = true;
  rpg_budget_begin_tick(&calls->budget);
  world->now++;
  world->effect_timers_to_come = true;
  rpg_motions_begin_tick(world);

  if (world->post_load.pending)
    rpg_post_load_step(world);
  entities_catch_up(world);
  rpg_live_buffs_step(world);
  rpg_motions_step(world);
  rpg_auras_step(world);
  rpg_effect_timers_step(world);
  rpg_delays_step(world);

  rpg_waits_step(world);
  rpg_rule_instances_step(world);
  rpg_queue_step(world);

  rpg_displays_step(world);
  rpg_notices_step(world);
  if (world->change_log.pending.count > 0)
    rpg_change_log_flush(world);
  rpg_entities_forget_departed(world);
  rpg_objects_sweep(world);
  if (world->now % TICKS_BETWEEN_TRIMS == 0)
    trim_working_memory(world);
  rpg_heap_note_tick(world->heap);
  world->ticks_run++;
  calls->ticking = false;
  rpg_budget_end_tick(&calls->budget);
  calls->reclaimed_this_tick = false;
  if (world->names->is_collection_due)
    rpg_collect_names(world);
  rpg_end_nesting(world, is_outermost);
  return RPG_OK;
}

rpg_status rpg_tick(rpg_world *world) {
  RPG_TRY(rpg_need_no_runtime(world));
  rpg_end_scripts_loading(world);
  return rpg_script_tick(world);
}

bool rpg_is_idle(const rpg_world *world) {
  if (world == NULL)
    return true;
  size_t work = world->effect_timers.count + world->delay_timers.count + world->wait_timers.count +
                world->motions.stepping.count + world->motions.timers.count +
                world->queue.entries.count + world->rule_instances_to_test.count +
                world->waits_to_test.count;
  for (int channel = 0; channel < RPG_CHANNELS; channel++)
    work += world->changes[channel].count;
  return work == 0 && !world->post_load.pending && !world->behind &&
         !rpg_auras_have_work(&world->auras);
}

int64_t rpg_now(const rpg_world *world) { return world == NULL ? 0 : world->now; }

rpg_number rpg_time(const rpg_world *world) {
  return world == NULL ? 0 : rpg_seconds(world, RPG_INT(world->now));
}
