#include "rules/run.h"

#include "rules/event.h"
#include "rules/footprint.h"
#include "rules/post.h"
#include "rules/wait.h"
#include "world/entering.h"
#include "world/invoke.h"

static rpg_roster_key key_of(const rpg_occasion *occasion) {
  return rpg_runs_key(occasion->rule, occasion->effect);
}

static rpg_list runs_of(const rpg_occasion *occasion) {
  return rpg_roster_at(occasion->subject, key_of(occasion));
}

/* Its rule has blown its budget, or its effect has finished or gone dormant. */
static RPG_INLINE bool has_lapsed(const rpg_occasion *occasion) {
  const rpg_effect *effect = occasion->effect;
  return occasion->rule->site.off || (effect != NULL && !(effect->object.live && effect->active));
}

#define TRACE(world, occasion, what)                                                               \
  RPG_TRACE(world, (occasion)->subject, "rule", "%s %s", (occasion)->rule->site.label, what)

/* ---- Coming and going ---- */

rpg_run *rpg_run_create(rpg_world *world, rpg_occasion occasion, rpg_post *post) {
  rpg_run *run = rpg_object_create(world, RPG_OBJECT_RUN, sizeof *run);
  run->occasion = occasion;
  run->phase = RPG_RUN_RUNNING;
  run->subject_id = RPG_ID(rpg_entity_id, world, occasion.subject);
  run->post = rpg_retain(post);
  rpg_retain(occasion.subject);
  rpg_retain(occasion.effect);
  rpg_record_retain(occasion.record);
  return run;
}

rpg_run_extra *rpg_run_open_extra(rpg_world *world, rpg_run *run) {
  if (run->extra == NULL) {
    run->extra = rpg_alloc(world->zone, sizeof *run->extra);
  }
  return run->extra;
}

void rpg_run_free(rpg_world *world, rpg_object *object) {
  rpg_run *run = (rpg_run *)object;
  rpg_release(world, run->post);
  rpg_release(world, run->occasion.subject);
  rpg_release(world, run->occasion.effect);
  rpg_record_release(world, run->occasion.record);
  rpg_wait_free_conditions(run);
  if (run->extra != NULL) {
    RPG_ARRAY_FREE(world->zone, run->extra->owned);
    rpg_free(world->zone, run->extra, sizeof *run->extra);
  }
  rpg_free(world->zone, run->footprint, sizeof *run->footprint);
  rpg_free(world->zone, run, sizeof *run);
}

static RPG_INLINE void enrol(rpg_world *world, rpg_run *run) {
  if (!run->enrolled) {
    run->enrolled = true;
    rpg_roster_join(world, run->occasion.subject, key_of(&run->occasion), &run->in_subject);
  }
  run->serial = rpg_next_serial(world);
}

void rpg_run_hold(rpg_world *world, rpg_run *run) {
  run->phase = RPG_RUN_HELD;
  world->held_triggers++;
  enrol(world, run);
}

static RPG_INLINE void suspend(rpg_world *world, rpg_run *run) {
  run->phase = RPG_RUN_WAITING;
  world->waiting_runs++;
  enrol(world, run);
  rpg_wait_begin(world, run);
}

void rpg_run_suspend(rpg_world *world, rpg_run *run) { suspend(world, run); }

static RPG_INLINE void wake(rpg_world *world, rpg_run *run) {
  world->held_triggers -= run->phase == RPG_RUN_HELD;
  if (run->phase == RPG_RUN_WAITING) {
    world->waiting_runs--;
    rpg_wait_end(world, run);
  }
  run->phase = RPG_RUN_RUNNING;
}

void rpg_run_own(rpg_world *world, rpg_run *run, rpg_object *object) {
  rpg_run_extra *extra = rpg_run_open_extra(world, run);
  /* A run that loops for ever would otherwise keep all that it ever owned. */
  if (extra->owned.count == extra->owned.capacity) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < extra->owned.count; i++) {
      if (extra->owned.items[i]->live) {
        extra->owned.items[kept++] = extra->owned.items[i];
      } else {
        rpg_release(world, extra->owned.items[i]);
      }
    }
    extra->owned.count = kept;
    RPG_RESERVE(world->zone, extra->owned, (size_t)kept * 2);
  }
  rpg_retain(object);
  RPG_PUSH(world->zone, extra->owned, object);
}

static void release_owned(rpg_world *world, void *object, void *unused) {
  (void)unused;
  rpg_run *run = object;
  while (rpg_owned_count(run) > 0) {
    rpg_object *owned = run->extra->owned.items[--run->extra->owned.count];
    if (owned->live) {
      rpg_object_remove(world, owned);
    }
    rpg_release(world, owned);
  }
}

static void unwind(rpg_world *world, void *object, void *unused) {
  rpg_run *run = object;
  const rpg_occasion *occasion = &run->occasion;
  rpg_frame frame = {
      .site = &occasion->rule->site, .entity = occasion->subject, .effect = occasion->effect};
  rpg_call call = {.kind = RPG_CALL_ABORT, .state = run->state};
  rpg_invoke_nested(world, &frame, occasion->rule->run, &call);
  release_owned(world, run, unused);
}

/* A subject that has lost its tag and regained it since the run began has a new post. */
static rpg_post *present_post(const rpg_run *run) {
  const bool is_current = run->post != NULL && run->post->object.live;
  return is_current || run->occasion.effect != NULL ? run->post : rpg_post_for(&run->occasion);
}

/* `suspended`: its callback has left off in a wait, and must be told. */
static void end(rpg_world *world, rpg_run *run, bool suspended) {
  const rpg_occasion *occasion = &run->occasion;
  wake(world, run);
  rpg_wait_discard(world, run);
  if (run->enrolled) {
    rpg_roster_leave(occasion->subject, key_of(occasion), &run->in_subject);
    rpg_run *next = RPG_CONTAINER(rpg_run, in_subject, runs_of(occasion).first);
    if (next != NULL && next->phase == RPG_RUN_HELD) {
      rpg_run_queue(world, next, NULL);
    }
  }
  rpg_object_end(world, &run->object);
  if (occasion->rule->loop && !run->superseded) {
    rpg_post_rearm(world, present_post(run));
  }
  if (suspended) {
    rpg_follow_through_to_script(world, unwind, run);
  } else if (rpg_owned_count(run) > 0) {
    rpg_follow_through(world, release_owned, run, NULL);
  }
}

/* For the scheduler, which stands outside any call. */
static void end_as_work(rpg_world *world, rpg_run *run, bool suspended) {
  rpg_begin_work(world);
  end(world, run, suspended);
  (void)rpg_leave(world, RPG_OK);
}

void rpg_run_abort(rpg_world *world, rpg_run *run) {
  if (run->object.live && run->phase != RPG_RUN_RUNNING) {
    TRACE(world, &run->occasion, run->phase == RPG_RUN_HELD ? "dropped a held trigger" : "aborted");
    end_as_work(world, run, run->phase == RPG_RUN_WAITING && !run->lost_place);
  }
}

void rpg_runs_end_of(rpg_world *world, const rpg_rule *rule, rpg_entity *subject,
                     const rpg_effect *effect) {
  rpg_begin_work(world);
  RPG_EACH (rpg_run, run, rpg_roster_at(subject, rpg_runs_key(rule, effect)), in_subject) {
    rpg_run_abort(world, run);
  }
  (void)rpg_leave(world, RPG_OK);
}

void rpg_runs_gather(rpg_world *world, const rpg_entity *entity, rpg_roster roster,
                     rpg_ranking *runs) {
  const size_t offset =
      roster == RPG_ROSTER_RUNS ? offsetof(rpg_run, in_subject) : offsetof(rpg_run, in_wait);
  for (uint32_t i = 0; i < entity->rosters.capacity; i++) {
    const rpg_map_entry *entry = &entity->rosters.entries[i];
    for (const rpg_node *node = rpg_key_roster(entry->key) == roster ? entry->list.first : NULL;
         node != NULL; node = rpg_node_next(node)) {
      rpg_run *run = rpg_container(node, offset);
      RPG_PUSH(world->zone, *runs, (rpg_ranked){run, {run->serial}});
    }
  }
  rpg_ranking_sort(world->zone, runs);
}

void rpg_runs_end_on(rpg_world *world, rpg_entity *subject) {
  rpg_ranking runs = rpg_borrow_ranking(world);
  rpg_runs_gather(world, subject, RPG_ROSTER_RUNS, &runs);
  for (uint32_t i = 0; i < runs.count; i++) {
    rpg_run_abort(world, runs.items[i].item);
  }
  rpg_return_ranking(world, runs);
}

/* ---- Running ---- */

static RPG_INLINE void execute(rpg_world *world, rpg_run *run, rpg_call *call) {
  const rpg_occasion *occasion = &run->occasion;
  rpg_rule *rule = occasion->rule;
  rpg_frame frame = {
      .site = &rule->site, .entity = occasion->subject, .effect = occasion->effect, .run = run};
  world->queue.trail[world->queue.generation % RPG_TRAIL_LENGTH] = rule->site.label;
  call->state = run->state;
  call->entity = run->subject_id;
  const bool waits = rpg_invoke(world, NULL, &frame, rule->run, call) && run->wait != RPG_WAIT_NONE;
  run->state = call->state;
  if (waits && !has_lapsed(occasion)) {
    TRACE(world, occasion,
          run->wait == RPG_WAIT_UNTIL   ? "waits for a condition"
          : run->wait == RPG_WAIT_EVENT ? "waits for an event"
                                        : "waits");
    suspend(world, run);
    if (world->waiting_runs > RPG_RUNS_IN_CACHE && rpg_footprint_is_due(run->rounds++)) {
      rpg_footprint_note(world, run, call->kind == RPG_CALL_RESUME);
    }
  } else {
    TRACE(world, occasion, "ended");
    end_as_work(world, run, waits);
  }
}

RPG_OUT_OF_LINE static void start(rpg_world *world, rpg_run *run) {
  const rpg_event_type *event = run->occasion.rule->on;
  RPG_TRACE(world, run->occasion.subject, "rule", "%s started%s%s", run->occasion.rule->site.label,
            event ? ", on " : "", event ? event->definition.symbol->text : "");
  rpg_call call = {.kind = RPG_CALL_START, .event = rpg_record_show(world, run->occasion.record)};
  execute(world, run, &call);
}

/* Conditions are scripts too, and may end the effect that they belong to. */
static bool may_start(rpg_world *world, const rpg_occasion *occasion, rpg_post *post) {
  if (!has_lapsed(occasion) &&
      ((post != NULL && post->object.live && rpg_post_is_still_true(post)) ||
       rpg_conditions_hold(world, &occasion->rule->when, occasion, NULL)) &&
      !has_lapsed(occasion)) {
    return true;
  }
  TRACE(world, occasion,
        has_lapsed(occasion) ? "is off" : "did not start: its conditions are false");
  rpg_post_rearm(world, post);
  return false;
}

RPG_RARE static void restart_after_load(rpg_world *world, rpg_run *run) {
  wake(world, run);
  rpg_begin_work(world);
  release_owned(world, run, NULL);
  (void)rpg_leave(world, RPG_OK);
  run->lost_place = false;
  run->resumed = true;
  if (run->occasion.rule->on_load != RPG_ON_LOAD_DROP && may_start(world, &run->occasion, NULL)) {
    start(world, run);
  } else {
    end_as_work(world, run, false);
  }
}

RPG_OUT_OF_LINE static void start_held(rpg_world *world, rpg_run *run) {
  wake(world, run);
  if (may_start(world, &run->occasion, run->post)) {
    start(world, run);
  } else {
    end_as_work(world, run, false);
  }
}

static RPG_INLINE void take_turn(rpg_world *world, rpg_run *run, uint64_t serial,
                                 rpg_record *record) {
  if (!run->object.live || run->serial != serial) {
    return;
  }
  if (has_lapsed(&run->occasion)) {
    rpg_run_abort(world, run);
  } else if (run->phase != RPG_RUN_WAITING) {
    start_held(world, run);
  } else if (run->lost_place) {
    restart_after_load(world, run);
  } else {
    const bool succeeded = run->wait < RPG_WAIT_UNTIL || run->satisfied || record != NULL;
    TRACE(world, &run->occasion, succeeded ? "goes on" : "goes on: its wait was in vain");
    wake(world, run);
    rpg_call call = {
        .kind = RPG_CALL_RESUME, .event = rpg_record_show(world, record), .result = succeeded};
    execute(world, run, &call);
  }
}

/* Two ways in, so that the queue's has one caller and becomes part of its loop: after a coroutine
 * yields, the processor guesses every return wrong. */
RPG_INLINE_AT_LINK void rpg_run_take_turn(rpg_world *world, rpg_run *run, uint64_t serial,
                                          rpg_record *record) {
  take_turn(world, run, serial, record);
}

void rpg_run_hear_event(rpg_world *world, rpg_run *run, uint64_t serial, rpg_record *record) {
  take_turn(world, run, serial, record);
}

/* ---- Triggers ---- */

/* Ends the runs that a new trigger restarts, and says whether there were any. */
static bool make_way(rpg_world *world, const rpg_occasion *occasion) {
  const bool restarts_all = occasion->rule->busy == RPG_BUSY_RESTART;
  if (!restarts_all && occasion->rule->restartable_runs == 0) {
    return false;
  }
  bool restarted = false;
  rpg_begin_work(world);
  RPG_EACH (rpg_run, run, runs_of(occasion), in_subject) {
    if (run->object.live && (restarts_all || run->wait == RPG_WAIT_TIME_OR_RESTART)) {
      run->superseded = true;
      rpg_run_abort(world, run);
      restarted = true;
    }
  }
  (void)rpg_leave(world, RPG_OK);
  return restarted;
}

static void admit_trigger(rpg_world *world, const rpg_occasion *occasion, rpg_post *post) {
  const rpg_rule *rule = occasion->rule;
  const bool restarted = make_way(world, occasion);
  const bool busy = rule->busy != RPG_BUSY_PARALLEL && runs_of(occasion).first != NULL;
  if (busy && rule->busy == RPG_BUSY_DROP) {
    TRACE(world, occasion, "dropped a trigger: it is busy");
    return;
  }
  rpg_status status = rpg_admit(world);
  if (status == RPG_OK && busy && !restarted) {
    status = rpg_need_room(world, world->held_triggers, world->settings.limits.held_triggers,
                           "held triggers");
  }
  rpg_report_status(world, status, rule->site.label, occasion->subject);
  if (status != RPG_OK || has_lapsed(occasion)) {
    return;
  }
  rpg_run *run = rpg_run_create(world, *occasion, post);
  if (busy && !restarted) {
    TRACE(world, occasion, "holds a trigger: it is busy");
    rpg_run_hold(world, run);
    return;
  }
  if (busy) {
    /* A restart keeps the place of the run that it replaces, ahead of those that are held. */
    rpg_list *runs = rpg_roster_open(world, occasion->subject, key_of(occasion));
    RPG_CONTAINER(rpg_run, in_subject, runs->first)->serial = rpg_next_serial(world);
    rpg_list_insert_after(runs, NULL, &run->in_subject);
    run->enrolled = true;
  }
  start(world, run);
}

void rpg_trigger(rpg_world *world, rpg_occasion occasion, rpg_post *post) {
  rpg_retain(occasion.subject);
  rpg_retain(occasion.effect);
  if (may_start(world, &occasion, post)) {
    admit_trigger(world, &occasion, post);
  }
  rpg_release(world, occasion.subject);
  rpg_release(world, occasion.effect);
}
