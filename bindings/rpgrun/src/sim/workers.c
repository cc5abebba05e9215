#include "sim/workers.h"

#include "host.h"
#include "messages.h"
#include "platform.h"
#include "sim/tally.h"
#include "text.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define POLL_SECONDS 0.005
#define REDRAW_SECONDS 0.1
#define PATIENCE_SECONDS 1.0 /* with runs, after Ctrl-C */

enum { MOST_WARNINGS = 20, BAR_WIDTH = 30, LINE_WIDTH = 78 };

typedef struct crew {
  const request *asked;
  size_t side_count;
  int64_t first_seed;
  uint64_t seed_count;
  atomic_uint_fast64_t taken, finished;
  atomic_size_t working;
  atomic_bool should_stop;

  mutex *guard; /* of what follows */
  job *whole;   /* not touched once they should stop */
  json_t *warnings;
} crew;

/* ---- One run ---- */

typedef struct run {
  rpg_runtime *runtime;
  const char *outcome;
  totals sums;
  char *failure;
} run;

static void keep_warning(void *context, rpg_log_level level, const char *message) {
  crew *team = context;
  lock_mutex(team->guard);
  if (level == RPG_LOG_WARNING && json_object_size(team->warnings) < MOST_WARNINGS)
    json_object_set_new_nocheck(team->warnings, message, json_true());
  unlock_mutex(team->guard);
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
static rpg_status play(crew *team, run *playing, const char *script) {
  rpg_runtime *runtime = playing->runtime;
  const rpg_world *world = rpg_runtime_world(runtime);
  rpg_status status = start_script(runtime, team->asked, script);
  while (status == RPG_OK && !team->should_stop && rpg_runtime_wants_tick(runtime) &&
         !rpg_is_stopped(world))
    status = rpg_runtime_tick(runtime);
  for (int64_t ticks = ticks_allowed(world, team->asked);
       status == RPG_OK && !team->should_stop && ticks > 0 &&
       !has_run_its_course(world, team->asked);
       ticks--)
    status = rpg_runtime_tick(runtime);
  playing->outcome = rpg_outcome(world);
  if (!playing->outcome)
    playing->outcome = has_run_its_course(world, team->asked) ? "(no outcome)" : "(out of time)";
  return status;
}

/* Its first line; and the second, if the first ends in a colon, as that of a sheet does. */
static char *gist_of(const char *message) {
  size_t length = strcspn(message, "\n");
  if (length == 0 || message[length] == '\0' || message[length - 1] != ':')
    return printable_copy(message, length);
  char *gist = printable_copy(message, length + 1 + strcspn(message + length + 1, "\n"));
  gist[length] = ' ';
  return gist;
}

static bool run_once(crew *team, size_t side, int64_t seed, run *playing) {
  const char *script = script_of(team->asked, side);
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = team->asked->world;
  def.world.seed = (uint64_t)seed;
  def.log = keep_warning;
  def.context = team;
  playing->runtime = open_runtime_as(team->asked, script, &def);
  if (!playing->runtime)
    return false;
  rpg_world *world = rpg_runtime_world(playing->runtime);
  tally *counting = start_tally(world);
  if (play(team, playing, script) != RPG_OK)
    playing->failure = gist_of(rpg_runtime_error_message(playing->runtime));
  else if (rpg_reports(world).count > 0)
    playing->failure = gist_of(rpg_reports(world).items[0].message);
  finish_tally(counting, &playing->sums);
  add_to_total(&playing->sums, (figure){FIGURE_OUTCOME, playing->outcome, ""}, RPG_ONE);
  if (rpg_world_settings(world).seed != def.world.seed)
    keep_warning(team, RPG_LOG_WARNING,
                 "the script gives rpg.reset a seed of its own, in place of the simulation's");
  return true;
}

/* ---- Handing it in, under the lock ---- */

static void note_files(scenario *side, run *played) {
  rpg_script_file_list files = rpg_runtime_files(played->runtime);
  for (size_t i = 0; i < files.count; i++) {
    char hash[sizeof "0123456789abcdef"];
    snprintf(hash, sizeof hash, "%016" PRIx64, files.items[i].hash);
    char *name = printable_copy(files.items[i].name, strlen(files.items[i].name));
    if (!note_file(side, name, hash) && !played->failure)
      played->failure = format_text("'%s' was changed while the simulation ran", name);
    free(name);
  }
}

static void hand_in(job *whole, int64_t seed, run runs[MOST_SIDES]) {
  trial tried = {.seed = seed};
  for (size_t side = 0; side < whole->side_count; side++) {
    const totals *sums = &runs[side].sums;
    run_result *result = &tried.sides[side];
    note_files(&whole->sides[side], &runs[side]);
    result->failure = runs[side].failure;
    runs[side].failure = NULL;
    for (size_t i = 0; !result->failure && i < sums->figures.count; i++)
      add_sample(result, index_of_figure(&whole->figures, sums->figures.items[i]), sums->values[i]);
  }
  add_trial(whole, &tried);
}

static void try_seed(crew *team, int64_t seed) {
  run runs[MOST_SIDES] = {0};
  for (size_t side = 0; side < team->side_count && !team->should_stop; side++)
    if (!run_once(team, side, seed, &runs[side]))
      team->should_stop = true;
  lock_mutex(team->guard);
  if (!team->should_stop) {
    hand_in(team->whole, seed, runs);
    team->finished++;
  }
  unlock_mutex(team->guard);
  for (size_t side = 0; side < MOST_SIDES; side++) {
    rpg_runtime_destroy(runs[side].runtime);
    free_totals(&runs[side].sums);
    free(runs[side].failure);
  }
}

static void work(void *context) {
  crew *team = context;
  for (uint64_t next = team->taken++; next < team->seed_count && !team->should_stop;
       next = team->taken++)
    try_seed(team, team->first_seed + (int64_t)next);
  team->working--;
}

/* ---- Supervising ---- */

static void draw_progress(const crew *team, double elapsed) {
  uint64_t finished = team->finished;
  double share = (double)finished / (double)team->seed_count;
  char bar[BAR_WIDTH + 1] = "";
  for (int i = 0; i < BAR_WIDTH; i++)
    bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '.';
  fprintf(stderr, "\r[%s] %" PRIu64 " of %" PRIu64, bar, finished, team->seed_count);
  if (finished > 0)
    fprintf(stderr, ", %.0f s left  ", elapsed / share - elapsed);
}

/* Until the workers are done, or have had their time to stop. True after Ctrl-C. */
static bool supervise(crew *team) {
  bool shows_progress = is_terminal(stderr);
  bool is_interrupted = false;
  double start = clock_seconds();
  double deadline = 0;
  for (double drawn = start; team->working > 0; sleep_seconds(POLL_SECONDS)) {
    double now = clock_seconds();
    if (!is_interrupted && take_interrupt()) {
      is_interrupted = true;
      team->should_stop = true;
      deadline = now + PATIENCE_SECONDS;
    }
    if (is_interrupted && now > deadline)
      break;
    if (shows_progress && now > drawn + REDRAW_SECONDS) {
      draw_progress(team, now - start);
      drawn = now;
    }
  }
  if (shows_progress)
    fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
  return is_interrupted;
}

static void show_warnings(const crew *team) {
  lock_mutex(team->guard); /* which also waits for a trial that is being handed in */
  for (void *each = json_object_iter(team->warnings); each;
       each = json_object_iter_next(team->warnings, each))
    log_to_standard_error(NULL, RPG_LOG_WARNING, json_object_iter_key(each));
  unlock_mutex(team->guard);
}

job_ending run_trials(job *whole, const request *asked, int64_t first_seed, uint64_t seed_count) {
  crew *team = allocate(sizeof *team); /* not on the stack: an abandoned thread outlives the call */
  *team = (crew){.asked = asked,
                 .side_count = whole->side_count,
                 .first_seed = first_seed,
                 .seed_count = seed_count,
                 .guard = new_mutex(),
                 .whole = whole,
                 .warnings = json_object()};
  size_t wanted = asked->jobs > 0 ? asked->jobs : processor_count();
  thread **threads = allocate(wanted * sizeof *threads);
  size_t started = 0;
  catch_interrupts();
  for (; started < wanted && started < seed_count; started++) {
    team->working++;
    threads[started] = start_thread(work, team);
    if (!threads[started]) {
      team->working--;
      break;
    }
  }
  if (started == 0)
    complain("cannot start a thread");
  bool is_interrupted = supervise(team);
  show_warnings(team);
  sort_trials(whole);
  if (whole->trial_count < seed_count)
    complain("%s after %" PRIu64 " of %" PRIu64 " seeds",
             is_interrupted ? "interrupted" : "stopped", (uint64_t)whole->trial_count, seed_count);
  if (team->working > 0) {
    free(threads);
    return JOB_ABANDONED;
  }
  for (size_t i = 0; i < started; i++)
    join_thread(threads[i]);
  free(threads);
  free_mutex(team->guard);
  json_decref(team->warnings);
  free(team);
  return whole->trial_count < seed_count ? JOB_CUT_SHORT : JOB_FINISHED;
}
