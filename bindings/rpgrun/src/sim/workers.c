/* Running a job's seeds on threads, and tallying each run's damage and buff uptimes. */
#include "host.h"
#include "platform.h"
#include "rpg/entities.h"
#include "rpg/events.h"
#include "rpg/internal/script.h"
#include "rpg/world.h"
#include "sim/job.h"
#include "support.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* ---- Tallying one run ---- */

/* The sum of each figure of one run. Starts as all zeros. */
typedef struct totals {
  figure_table figures;
  rpg_number *values; /* by the figure's index */
} totals;

#define NO_SOURCE "(no source)"

/* Adds up the stretches of a clock during which it runs. */
typedef struct stopwatch {
  rpg_number elapsed, started;
  bool is_running;
} stopwatch;

typedef struct held_buff {
  rpg_name name;
  size_t instances;
  stopwatch uptime; /* on its holder's lifetime */
} held_buff;

typedef struct account {
  char *name;         /* null until the entity has had an event */
  stopwatch lifetime; /* on the world's time */
  rpg_number *damage; /* that it dealt, by the type's index */
  size_t type_count;
  held_buff *buffs;
  size_t buff_count;
} account;

typedef struct tally {
  rpg_world *world;
  rpg_entity_id world_entity; /* another after a reset or a load, which start the count anew */
  rpg_name took_damage, gained_buff;
  account *accounts; /* the first for hits without a source, then by the entity's number */
  size_t account_count;
} tally;

static rpg_number add_saturating(rpg_number sum, rpg_number amount) {
  if (amount > 0)
    return sum > RPG_NUMBER_MAX - amount ? RPG_NUMBER_MAX : sum + amount;
  return sum < RPG_NUMBER_MIN - amount ? RPG_NUMBER_MIN : sum + amount;
}

static rpg_number read_stopwatch(const stopwatch *watch, rpg_number now) {
  return watch->elapsed + (watch->is_running ? now - watch->started : 0);
}

static void set_stopwatch(stopwatch *watch, bool is_running, rpg_number now) {
  *watch = (stopwatch){read_stopwatch(watch, now), now, is_running};
}

/* The new items are zero. */
static void *lengthen(void *items, size_t *count, size_t new_count, size_t size) {
  char *longer = reallocate(items, new_count * size);
  memset(longer + *count * size, 0, (new_count - *count) * size);
  *count = new_count;
  return longer;
}

/* ---- Observing ---- */

static void close_accounts(tally *counting) {
  for (size_t i = 0; i < counting->account_count; i++) {
    free(counting->accounts[i].name);
    free(counting->accounts[i].damage);
    free(counting->accounts[i].buffs);
  }
  counting->account_count = 0;
}

static void notice_new_world(tally *counting) {
  rpg_entity_id world_entity = rpg_world_entity(counting->world);
  if (!RPG_SAME(world_entity, counting->world_entity))
    close_accounts(counting);
  counting->world_entity = world_entity;
}

/* Up to date with whether the entity lives: each change of that raises an event. */
static account *account_of(tally *counting, rpg_entity_id entity) {
  rpg_entity_info info;
  bool is_known =
      !RPG_IS_NULL(entity) && rpg_inspect_entity(counting->world, entity, &info) == RPG_OK;
  size_t index = is_known ? (size_t)info.number + 1 : 0;
  if (index >= counting->account_count)
    counting->accounts =
        lengthen(counting->accounts, &counting->account_count, 2 * index + 1, sizeof(account));
  account *found = &counting->accounts[index];
  if (!found->name) {
    found->name = copy_text(is_known ? info.name : NO_SOURCE);
    found->lifetime.is_running = is_known && info.number == 0; /* the world's, since time 0 */
  }
  set_stopwatch(&found->lifetime, is_known && info.alive, rpg_time(counting->world));
  return found;
}

static void count_hit(account *source, const rpg_event *hit) {
  if (hit->part_count > source->type_count)
    source->damage =
        lengthen(source->damage, &source->type_count, hit->part_count, sizeof(rpg_number));
  for (size_t type = 0; type < hit->part_count; type++)
    source->damage[type] = add_saturating(source->damage[type], hit->parts[type]);
}

static void count_buff(account *holder, rpg_name name, bool is_gained) {
  size_t index = 0;
  while (index < holder->buff_count && !RPG_SAME(holder->buffs[index].name, name))
    index++;
  if (index == holder->buff_count)
    PUSH(holder->buffs, holder->buff_count, (held_buff){.name = name});
  held_buff *buff = &holder->buffs[index];
  if (is_gained)
    buff->instances++;
  else if (buff->instances > 0) /* one that came with a load was never gained */
    buff->instances--;
  set_stopwatch(&buff->uptime, buff->instances > 0, holder->lifetime.elapsed);
}

static void observe(void *context, rpg_name name, rpg_entity_id subject, const rpg_event *event) {
  tally *counting = context;
  notice_new_world(counting);
  account *of_subject = account_of(counting, subject);
  if (event->shape == RPG_EVENT_BUFF)
    count_buff(of_subject, event->name, RPG_SAME(name, counting->gained_buff));
  else if (RPG_SAME(name, counting->took_damage))
    count_hit(account_of(counting, event->source), event);
}

/* The tally becomes the world's observer. */
static tally *start_tally(rpg_world *world) {
  tally *counting = allocate(sizeof *counting);
  *counting = (tally){.world = world,
                      .took_damage = rpg_intern(world, "took_damage"),
                      .gained_buff = rpg_intern(world, "gained_buff")};
  rpg_set_observer(world, observe, counting);
  return counting;
}

/* ---- Adding up ---- */

static void add_to_total(totals *sums, figure measured, rpg_number amount) {
  char *name = printable_copy(measured.name);
  char *detail = printable_copy(measured.detail);
  size_t count = sums->figures.count;
  size_t index = index_of_figure(&sums->figures, (figure){measured.kind, name, detail});
  if (index == count)
    PUSH(sums->values, count, 0);
  sums->values[index] = add_saturating(sums->values[index], amount);
  free(name);
  free(detail);
}

static void free_totals(totals *sums) {
  free_figures(&sums->figures);
  free(sums->values);
}

static void add_account(const rpg_world *world, const account *of, rpg_name_list types,
                        totals *sums) {
  for (size_t i = 0; i < of->type_count && i < types.count; i++) {
    const char *type = rpg_name_text(world, types.items[i]);
    if (of->damage[i] == 0)
      continue;
    add_to_total(sums, (figure){FIGURE_DAMAGE_BY_SOURCE, of->name, ""}, of->damage[i]);
    add_to_total(sums, (figure){FIGURE_DAMAGE_BY_TYPE, type, ""}, of->damage[i]);
    add_to_total(sums, (figure){FIGURE_DAMAGE, of->name, type}, of->damage[i]);
  }
  rpg_number lifetime = read_stopwatch(&of->lifetime, rpg_time(world));
  if (lifetime > 0)
    add_to_total(sums, (figure){FIGURE_LIFETIME, of->name, ""}, lifetime);
  for (size_t i = 0; i < of->buff_count; i++)
    add_to_total(sums, (figure){FIGURE_UPTIME, rpg_name_text(world, of->buffs[i].name), of->name},
                 read_stopwatch(&of->buffs[i].uptime, lifetime));
}

/* Adds what it saw, and the world's time and metrics, to `sums`; and frees it. */
static void finish_tally(tally *counting, totals *sums) {
  rpg_world *world = counting->world;
  rpg_set_observer(world, NULL, NULL);
  notice_new_world(counting);
  account_of(counting, counting->world_entity);
  add_to_total(sums, (figure){FIGURE_DURATION, "duration (s)", ""}, rpg_time(world));
  rpg_number_list metrics = rpg_metrics(world);
  for (size_t i = 0; i < metrics.count; i++)
    add_to_total(sums, (figure){FIGURE_METRIC, rpg_name_text(world, metrics.items[i].name), ""},
                 metrics.items[i].value);
  rpg_name_list types = {0};
  rpg_list_definitions(world, RPG_DEFINITION_DAMAGE_TYPE, &types);
  for (size_t i = 0; i < counting->account_count; i++)
    if (counting->accounts[i].name)
      add_account(world, &counting->accounts[i], types, sums);
  close_accounts(counting);
  free(counting->accounts);
  free(counting);
}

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
  size_t wanted = asked->jobs > 0 ? asked->jobs : processor_count();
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
