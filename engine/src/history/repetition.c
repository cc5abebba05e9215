/* Doing one step twice, with the host hearing only of the first time. */
#include "history/snapshot.h"

#include <stdlib.h>
#include <string.h>

/* Scripts can take reports, so both times must start from the same ones. */
typedef struct report_shelf {
  size_t count;
  rpg_report reports[RPG_MAX_REPORTS];
  uint64_t keys[RPG_MAX_REPORTS];
} report_shelf;

static void shelve(const rpg_host *host, report_shelf *shelf) {
  shelf->count = host->report_count;
  memcpy(shelf->reports, host->reports, shelf->count * sizeof *shelf->reports);
  memcpy(shelf->keys, host->report_keys, shelf->count * sizeof *shelf->keys);
}

/* The host takes over the messages. */
static void unshelve(rpg_host *host, report_shelf *shelf) {
  host->report_count = shelf->count;
  for (size_t i = 0; i < shelf->count; i++) {
    host->reports[i] = shelf->reports[i];
    host->report_keys[i] = shelf->keys[i];
  }
  shelf->count = 0;
}

static rpg_status shelve_copies(rpg_world *world, report_shelf *shelf) {
  shelve(world->host, shelf);
  for (size_t i = 0; i < shelf->count; i++) {
    const size_t size = strlen(shelf->reports[i].message) + 1;
    char *copy = malloc(size);
    if (copy == NULL) {
      shelf->count = i;
      return rpg_fail(world, RPG_ERROR_LIMIT, "not enough memory to repeat a tick");
    }
    shelf->reports[i].message = memcpy(copy, shelf->reports[i].message, size);
  }
  return RPG_OK;
}

static void repeat_unheard(rpg_world *world, report_shelf *earlier, rpg_step_fn *step,
                           void *context) {
  rpg_host *host = world->host;
  report_shelf heard;
  shelve(host, &heard);
  unshelve(host, earlier);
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
  unshelve(host, &heard);
}

static rpg_status run_from(rpg_world *world, const rpg_snapshot *start, report_shelf *reports,
                           rpg_step_fn *step, void *context, rpg_snapshot *outcomes[2]) {
  RPG_TRY(shelve_copies(world, reports));
  step(context, false);
  RPG_TRY(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &outcomes[0]));
  RPG_TRY(rpg_restore(world, start, NULL));
  repeat_unheard(world, reports, step, context);
  return rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &outcomes[1]);
}

rpg_status rpg_run_twice(rpg_world *world, rpg_step_fn *step, void *context,
                         rpg_snapshot *outcomes[2]) {
  outcomes[0] = outcomes[1] = NULL;
  rpg_snapshot *start = NULL;
  RPG_TRY(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &start));
  report_shelf reports;
  const rpg_status status = run_from(world, start, &reports, step, context, outcomes);
  for (size_t i = 0; i < reports.count; i++) {
    free((char *)reports.reports[i].message);
  }
  rpg_snapshot_release(start);
  if (status != RPG_OK || rpg_image_equal(outcomes[0]->image, outcomes[1]->image)) {
    rpg_snapshot_release(outcomes[0]);
    rpg_snapshot_release(outcomes[1]);
    outcomes[0] = outcomes[1] = NULL;
  }
  return status;
}
