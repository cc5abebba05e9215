/* Checking that play repeats: running a step twice, and the quick checksum of recordings. */
#include "sim/effects/effect.h"
#include "sim/stats/cell.h"
#include "sim/stats/motion.h"
#include "snapshot/snapshot.h"

/* ---- Doing one step twice, with the host hearing only of the first time ---- */

/* Scripts can take reports, so both times must start from the same ones. */
static rpg_status copy_reports(rpg_world *world, rpg_report_log *copies) {
  *copies = world->host->reports;
  for (size_t i = 0; i < copies->count; i++) {
    char *copy = rpg_host_copy_text(rpg_allocator_of(world), copies->items[i].message);
    if (copy == NULL) {
      copies->count = i;
      return rpg_fail(world, RPG_ERROR_LIMIT, "not enough memory to repeat a tick");
    }
    copies->items[i].message = copy;
  }
  return RPG_OK;
}

static void repeat_silently(rpg_world *world, rpg_report_log *earlier, rpg_step_fn *step,
                            void *context) {
  rpg_host *host = world->host;
  const rpg_report_log heard = host->reports;
  host->reports = *earlier;
  earlier->count = 0; /* the host now owns their messages */
  rpg_log_fn *log = host->log;
  rpg_trace_fn *trace = host->trace;
  host->log = NULL;
  host->trace = NULL;
  /* Notices are still made, since that leaves its mark on the block. */
  const rpg_mailbox mailbox = host->mailbox;
  host->mailbox.waiting = (rpg_batch){0};
  host->mailbox.listener = NULL;
  step(context, true);
  rpg_batch_free(&host->mailbox.waiting);
  host->mailbox.waiting = mailbox.waiting;
  host->mailbox.listener = mailbox.listener;
  host->log = log;
  host->trace = trace;
  rpg_clear_reports(world);
  host->reports = heard;
}

static rpg_status run_from(rpg_world *world, const rpg_snapshot *start, rpg_report_log *reports,
                           rpg_step_fn *step, void *context, rpg_snapshot *outcomes[2]) {
  RPG_TRY(copy_reports(world, reports));
  step(context, false);
  RPG_TRY(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &outcomes[0]));
  RPG_TRY(rpg_restore(world, start, NULL));
  repeat_silently(world, reports, step, context);
  return rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &outcomes[1]);
}

rpg_status rpg_run_twice(rpg_world *world, rpg_step_fn *step, void *context,
                         rpg_snapshot *outcomes[2]) {
  outcomes[0] = outcomes[1] = NULL;
  rpg_snapshot *start = NULL;
  RPG_TRY(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &start));
  rpg_report_log reports;
  const rpg_status status = run_from(world, start, &reports, step, context, outcomes);
  for (size_t i = 0; i < reports.count; i++)
    rpg_host_free((char *)reports.items[i].message);
  rpg_snapshot_release(start);
  if (status != RPG_OK || rpg_image_equal(outcomes[0]->image, outcomes[1]->image)) {
    rpg_snapshot_release(outcomes[0]);
    rpg_snapshot_release(outcomes[1]);
    outcomes[0] = outcomes[1] = NULL;
  }
  return status;
}

/* ---- The quick checksum ----
 * One pass over the numbers that play moves. Recordings hold its results, so it never changes. */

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
