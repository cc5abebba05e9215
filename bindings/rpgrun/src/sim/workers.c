/* Running a job's seeds on threads. */
#include "host.h"
#include "platform.h"
#include "rpg/internal/script.h"
#include "rpg/world.h"
#include "sim/job.h"
#include "sim/tally.h"
#include "support.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define POLL_SECONDS 0.005
#define REDRAW_SECONDS 0.1
#define GRACE_SECONDS 1.0 /* for runs to stop, after Ctrl-C */

enum { MOST_WARNINGS = 20, BAR_WIDTH = 30, LINE_WIDTH = 78 };

typedef struct worker_pool {
  const request *asked;
  size_t side_count;
  int64_t first_seed;
  uint64_t seed_count;
  uint64_t memory; /* the limit of each world */
  rpg_cache *cache;
  atomic_uint_fast64_t taken, finished;
  atomic_size_t working;
  atomic_bool should_stop;

  mutex *guard; /* of what follows */
  job *whole;   /* not touched once they should stop */
  json_t *warnings;
} worker_pool;

/* ---- Playing one run ---- */

typedef struct run {
  rpg_runtime *runtime;
  const char *outcome;
  totals sums;
  char *failure;
} run;

static void store_warning(void *context, rpg_log_level level, const char *message) {
  worker_pool *pool = context;
  lock_mutex(pool->guard);
  if (level == RPG_LOG_WARNING && json_object_size(pool->warnings) < MOST_WARNINGS)
    json_object_set_new_nocheck(pool->warnings, message, json_true());
  unlock_mutex(pool->guard);
}

static const char *script_of(const request *asked, size_t side) {
  return side == 0 ? asked->operands.items[0] : asked->other_script;
}

static rpg_status start_script(rpg_runtime *runtime, const request *asked, const char *script) {
  size_t count = asked->operands.count;
  const char **arguments = allocate(count * sizeof *arguments);
  memcpy(arguments, asked->operands.items, count * sizeof *arguments);
  arguments[0] = script;
  rpg_status status = rpg_runtime_set_arguments(runtime, (rpg_text_list){arguments, count});
  free(arguments);
  return status == RPG_OK ? rpg_runtime_start_file(runtime, script) : status;
}

/* To where `rpgrun SCRIPT` would end. */
static rpg_status play(worker_pool *pool, run *playing, const char *script) {
  rpg_runtime *runtime = playing->runtime;
  const rpg_world *world = rpg_runtime_world(runtime);
  rpg_status status = start_script(runtime, pool->asked, script);
  while (status == RPG_OK && !pool->should_stop && rpg_runtime_wants_tick(runtime) &&
         !rpg_is_stopped(world))
    status = rpg_runtime_tick(runtime);
  for (int64_t ticks = ticks_allowed(world, pool->asked);
       status == RPG_OK && !pool->should_stop && ticks > 0 && !has_finished(world, pool->asked);
       ticks--)
    status = rpg_runtime_tick(runtime);
  playing->outcome = rpg_outcome(world);
  if (!playing->outcome)
    playing->outcome = has_finished(world, pool->asked) ? "(no outcome)" : "(out of time)";
  return status;
}

/* Its first line; and the second, if the first ends in a colon, as that of a sheet does. */
static char *gist_of(const char *message) {
  size_t length = strcspn(message, "\n");
  char *lines = copy_text(message);
  if (length > 0 && lines[length] != '\0' && lines[length - 1] == ':')
    lines[length] = ' ';
  lines[strcspn(lines, "\n")] = '\0';
  char *gist = printable_copy(lines);
  free(lines);
  return gist;
}

static bool run_once(worker_pool *pool, size_t side, int64_t seed, run *playing) {
  const char *script = script_of(pool->asked, side);
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = pool->asked->world;
  def.world.seed = (uint64_t)seed;
  def.world.limits.memory = pool->memory;
  def.log = store_warning;
  def.context = pool;
  def.cache = pool->cache;
  playing->runtime = open_runtime_as(pool->asked, script, &def);
  if (!playing->runtime)
    return false;
  rpg_world *world = rpg_runtime_world(playing->runtime);
  tally *counting = start_tally(world);
  if (play(pool, playing, script) != RPG_OK)
    playing->failure = gist_of(rpg_runtime_error_message(playing->runtime));
  else if (rpg_reports(world).count > 0)
    playing->failure = gist_of(rpg_reports(world).items[0].message);
  finish_tally(counting, &playing->sums);
  add_to_total(&playing->sums, (figure){FIGURE_OUTCOME, playing->outcome, ""}, RPG_ONE);
  if (rpg_world_settings(world).seed != def.world.seed)
    store_warning(pool, RPG_LOG_WARNING,
                  "the script gives rpg.reset a seed of its own, in place of the simulation's");
  return true;
}

/* ---- Submitting a trial, under the lock ---- */

static void note_files(scenario *side, run *played) {
  rpg_script_file_list files = rpg_runtime_files(played->runtime);
  for (size_t i = 0; i < files.count; i++) {
    char hash[sizeof "0123456789abcdef"];
    snprintf(hash, sizeof hash, "%016" PRIx64, files.items[i].hash);
    char *name = printable_copy(files.items[i].name);
    if (!note_file(side, name, hash) && !played->failure)
      played->failure = format_text("'%s' was changed while the simulation ran", name);
    free(name);
  }
}

static void submit_trial(job *whole, int64_t seed, run runs[MOST_SIDES]) {
  trial tried = {.seed = seed};
  for (size_t side = 0; side < whole->side_count; side++) {
    const totals *sums = &runs[side].sums;
    run_result *result = &tried.sides[side];
    note_files(&whole->sides[side], &runs[side]);
    result->failure = runs[side].failure;
    runs[side].failure = NULL;
    for (size_t i = 0; !result->failure && i < sums->figures.count; i++)
      PUSH(result->samples, result->sample_count,
           (sample){index_of_figure(&whole->figures, sums->figures.items[i]), sums->values[i]});
  }
  PUSH(whole->trials, whole->trial_count, tried);
}

static void try_seed(worker_pool *pool, int64_t seed) {
  run runs[MOST_SIDES] = {0};
  for (size_t side = 0; side < pool->side_count && !pool->should_stop; side++)
    if (!run_once(pool, side, seed, &runs[side]))
      pool->should_stop = true;
  lock_mutex(pool->guard);
  if (!pool->should_stop) {
    submit_trial(pool->whole, seed, runs);
    pool->finished++;
  }
  unlock_mutex(pool->guard);
  for (size_t side = 0; side < MOST_SIDES; side++) {
    rpg_runtime_destroy(runs[side].runtime);
    free_totals(&runs[side].sums);
    free(runs[side].failure);
  }
}

static void work(void *context) {
  worker_pool *pool = context;
  for (uint64_t next = pool->taken++; next < pool->seed_count && !pool->should_stop;
       next = pool->taken++)
    try_seed(pool, pool->first_seed + (int64_t)next);
  pool->working--;
}

/* ---- Supervising ---- */

static void draw_progress(const worker_pool *pool, double elapsed) {
  uint64_t finished = pool->finished;
  double share = (double)finished / (double)pool->seed_count;
  char bar[BAR_WIDTH + 1] = "";
  for (int i = 0; i < BAR_WIDTH; i++)
    bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '.';
  fprintf(stderr, "\r[%s] %" PRIu64 " of %" PRIu64, bar, finished, pool->seed_count);
  if (finished > 0)
    fprintf(stderr, ", %.0f s left  ", elapsed / share - elapsed);
}

/* Until the workers are done, or have had their time to stop. True after Ctrl-C. */
static bool supervise(worker_pool *pool) {
  bool shows_progress = is_terminal(stderr);
  bool is_interrupted = false;
  double start = clock_seconds();
  double deadline = 0;
  for (double drawn = start; pool->working > 0; sleep_seconds(POLL_SECONDS)) {
    double now = clock_seconds();
    if (!is_interrupted && take_interrupt()) {
      is_interrupted = true;
      pool->should_stop = true;
      deadline = now + GRACE_SECONDS;
    }
    if (is_interrupted && now > deadline)
      break;
    if (shows_progress && now > drawn + REDRAW_SECONDS) {
      draw_progress(pool, now - start);
      drawn = now;
    }
  }
  if (shows_progress)
    fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
  return is_interrupted;
}

static void show_warnings(const worker_pool *pool) {
  lock_mutex(pool->guard); /* which also waits for a trial that is being submitted */
  for (void *each = json_object_iter(pool->warnings); each;
       each = json_object_iter_next(pool->warnings, each))
    log_to_standard_error(NULL, RPG_LOG_WARNING, json_object_iter_key(each));
  unlock_mutex(pool->guard);
}

/* Unless the user has chosen a limit, worlds that exist together share the address space. Each
 * reserves three times its limit, and a fourth share is for the rest of the process. */
static uint64_t memory_of_each(const request *asked, uint64_t worlds) {
  const uint64_t limit = asked->world.limits.memory;
  const uint64_t megabytes = address_space_limit() / 4 / worlds >> 20;
  const bool is_default = limit == rpg_default_world_def().limits.memory;
  return is_default && megabytes > 0 && megabytes << 20 < limit ? megabytes << 20 : limit;
}

job_ending run_trials(job *whole, const request *asked, int64_t first_seed, uint64_t seed_count) {
  worker_pool *pool =
      allocate(sizeof *pool); /* not on the stack: an abandoned thread outlives the call */
  *pool = (worker_pool){.asked = asked,
                        .side_count = whole->side_count,
                        .first_seed = first_seed,
                        .seed_count = seed_count,
                        .guard = new_mutex(),
                        .whole = whole,
                        .warnings = json_object()};
  (void)rpg_cache_create(NULL, &pool->cache); /* without one, the runs are only slower */
  size_t wanted = asked->jobs > 0 ? (size_t)asked->jobs : processor_count();
  pool->memory = memory_of_each(asked, wanted * whole->side_count);
  thread **threads = allocate(wanted * sizeof *threads);
  size_t started = 0;
  catch_interrupts();
  for (; started < wanted && started < seed_count; started++) {
    pool->working++;
    threads[started] = start_thread(work, pool);
    if (!threads[started]) {
      pool->working--;
      break;
    }
  }
  if (started == 0)
    complain("cannot start a thread");
  bool is_interrupted = supervise(pool);
  show_warnings(pool);
  sort_trials(whole);
  if (whole->trial_count < seed_count)
    complain("%s after %" PRIu64 " of %" PRIu64 " seeds",
             is_interrupted ? "interrupted" : "stopped", (uint64_t)whole->trial_count, seed_count);
  if (pool->working > 0) {
    free(threads);
    return JOB_ABANDONED;
  }
  for (size_t i = 0; i < started; i++)
    join_thread(threads[i]);
  free(threads);
  rpg_cache_release(pool->cache);
  free_mutex(pool->guard);
  json_decref(pool->warnings);
  free(pool);
  return whole->trial_count < seed_count ? JOB_CUT_SHORT : JOB_FINISHED;
}
