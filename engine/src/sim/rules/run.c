/* Starting, resuming and ending runs. */
#include "sim/rules/run.h"

#include "core/invoke.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/rules/footprint.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/wait.h"

#include <assert.h>

static rpg_list_key key_of(const rpg_trigger_context *trigger_context) {
  return rpg_runs_key(trigger_context->rule, trigger_context->effect);
}

static rpg_list runs_of(const rpg_trigger_context *trigger_context) {
  return rpg_keyed_list_at(trigger_context->subject, key_of(trigger_context));
}

/* Its rule has blown its budget, or its effect has finished or gone dormant. */
static RPG_INLINE bool has_lapsed(const rpg_trigger_context *trigger_context) {
  const rpg_effect *effect = trigger_context->effect;
  return trigger_context->rule->site.off ||
         (effect != NULL && !(effect->object.live && effect->active));
}

#define TRACE(world, trigger_context, what)                                                        \
  RPG_TRACE(world, (trigger_context)->subject, "rule", "%s %s",                                    \
            (trigger_context)->rule->site.label, what)

/* ---- Coming and going ---- */

rpg_run *rpg_run_create(rpg_world *world, rpg_trigger_context trigger_context,
                        rpg_rule_instance *rule_instance) {
  rpg_run *run = rpg_object_create(world, RPG_OBJECT_RUN, sizeof *run);
  run->trigger_context = trigger_context;
  run->phase = RPG_RUN_RUNNING;
  run->subject_id = RPG_ID(rpg_entity_id, world, trigger_context.subject);
  run->rule_instance = rpg_retain(rule_instance);
  rpg_retain(trigger_context.subject);
  rpg_retain(trigger_context.effect);
  rpg_event_instance_retain(trigger_context.instance);
  return run;
}

rpg_run_extra *rpg_run_open_extra(rpg_world *world, rpg_run *run) {
  if (run->extra == NULL)
    run->extra = rpg_alloc(world->zone, sizeof *run->extra);
  return run->extra;
}

void rpg_run_free(rpg_world *world, rpg_object *object) {
  rpg_run *run = (rpg_run *)object;
  rpg_release(world, run->rule_instance);
  rpg_release(world, run->trigger_context.subject);
  rpg_release(world, run->trigger_context.effect);
  rpg_event_instance_release(world, run->trigger_context.instance);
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
    rpg_keyed_list_join(world, run->trigger_context.subject, key_of(&run->trigger_context),
                        &run->in_subject);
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
    for (uint32_t i = 0; i < extra->owned.count; i++)
      if (extra->owned.items[i]->live)
        extra->owned.items[kept++] = extra->owned.items[i];
      else
        rpg_release(world, extra->owned.items[i]);
    extra->owned.count = kept;
    RPG_RESERVE(world->zone, extra->owned, (size_t)kept * 2);
  }
  object->owned = true;
  rpg_retain(object);
  RPG_PUSH(world->zone, extra->owned, object);
}

static void release_owned(rpg_world *world, void *object, void *unused) {
  (void)unused;
  rpg_run *run = object;
  while (rpg_owned_count(run) > 0) {
    rpg_object *owned = run->extra->owned.items[--run->extra->owned.count];
    if (owned->live)
      rpg_object_remove(world, owned);
    rpg_release(world, owned);
  }
}

static void unwind(rpg_world *world, void *object, void *unused) {
  rpg_run *run = object;
  const rpg_trigger_context *trigger_context = &run->trigger_context;
  rpg_frame frame = {.site = &trigger_context->rule->site,
                     .entity = trigger_context->subject,
                     .effect = trigger_context->effect};
  rpg_call call = {
      .kind = RPG_CALL_ABORT, .state = run->state, .result = rpg_is_leaving(frame.entity)};
  rpg_invoke_nested(world, &frame, trigger_context->rule->run, &call);
  release_owned(world, run, unused);
}

/* A subject that has lost its tag and regained it since the run began has a new rule instance. */
static rpg_rule_instance *present_rule_instance(const rpg_run *run) {
  const bool is_current = run->rule_instance != NULL && run->rule_instance->object.live;
  return is_current || run->trigger_context.effect != NULL
             ? run->rule_instance
             : rpg_rule_instance_for(&run->trigger_context);
}

/* `suspended`: its callback has left off in a wait, and must be told. */
static void end(rpg_world *world, rpg_run *run, bool suspended) {
  const rpg_trigger_context *trigger_context = &run->trigger_context;
  wake(world, run);
  rpg_wait_discard(world, run);
  if (run->enrolled) {
    rpg_keyed_list_leave(trigger_context->subject, key_of(trigger_context), &run->in_subject);
    rpg_run *next = RPG_CONTAINER(rpg_run, in_subject, runs_of(trigger_context).first);
    if (next != NULL && next->phase == RPG_RUN_HELD)
      rpg_run_queue(world, next, NULL);
  }
  rpg_object_end(world, &run->object);
  if (trigger_context->rule->loop && !run->superseded)
    rpg_rule_instance_rearm(world, present_rule_instance(run));
  if (suspended)
    rpg_run_or_defer_callback(world, unwind, run);
  else if (rpg_owned_count(run) > 0)
    rpg_run_or_defer(world, release_owned, run, NULL);
}

/* For the scheduler, which stands outside any call. */
static void end_as_work(rpg_world *world, rpg_run *run, bool suspended) {
  rpg_begin_work(world);
  end(world, run, suspended);
  (void)rpg_leave(world, RPG_OK);
}

void rpg_run_abort(rpg_world *world, rpg_run *run) {
  if (run->object.live && run->phase != RPG_RUN_RUNNING) {
    TRACE(world, &run->trigger_context,
          run->phase == RPG_RUN_HELD ? "dropped a held trigger" : "aborted");
    end_as_work(world, run, run->phase == RPG_RUN_WAITING && !run->lost_place);
  }
}

void rpg_runs_end_of(rpg_world *world, const rpg_rule *rule, rpg_entity *subject,
                     const rpg_effect *effect) {
  rpg_begin_work(world);
  RPG_EACH (rpg_run, run, rpg_keyed_list_at(subject, rpg_runs_key(rule, effect)), in_subject)
    rpg_run_abort(world, run);
  (void)rpg_leave(world, RPG_OK);
}

void rpg_runs_gather(rpg_world *world, const rpg_entity *entity, rpg_list_kind kind,
                     rpg_sort_buffer *runs) {
  const size_t offset =
      kind == RPG_LIST_RUNS ? offsetof(rpg_run, in_subject) : offsetof(rpg_run, in_wait);
  for (uint32_t i = 0; i < entity->keyed_lists.capacity; i++) {
    const rpg_map_entry *entry = &entity->keyed_lists.entries[i];
    for (const rpg_node *node = rpg_kind_of_key(entry->key) == kind ? entry->list.first : NULL;
         node != NULL; node = rpg_node_next(node)) {
      rpg_run *run = rpg_container(node, offset);
      RPG_PUSH(world->zone, *runs, (rpg_sort_item){run, {run->serial}});
    }
  }
  rpg_sort(world->zone, runs);
}

void rpg_runs_end_on(rpg_world *world, rpg_entity *subject) {
  rpg_sort_buffer runs = rpg_borrow_sort_buffer(world);
  rpg_runs_gather(world, subject, RPG_LIST_RUNS, &runs);
  for (uint32_t i = 0; i < runs.count; i++)
    rpg_run_abort(world, runs.items[i].item);
  rpg_return_sort_buffer(world, runs);
}

/* ---- Running ---- */

static RPG_INLINE void execute(rpg_world *world, rpg_run *run, rpg_call *call) {
  const rpg_trigger_context *trigger_context = &run->trigger_context;
  assert(run->object.live);
  rpg_rule *rule = trigger_context->rule;
  rpg_frame frame = {.site = &rule->site,
                     .entity = trigger_context->subject,
                     .effect = trigger_context->effect,
                     .run = run};
  world->queue.trail[world->queue.generation % RPG_TRAIL_LENGTH] = rule->site.label;
  call->state = run->state;
  call->entity = run->subject_id;
  const bool waits = rpg_invoke(world, NULL, &frame, rule->run, call) && run->wait != RPG_WAIT_NONE;
  run->state = call->state;
  if (waits && !has_lapsed(trigger_context)) {
    TRACE(world, trigger_context,
          run->wait == RPG_WAIT_UNTIL   ? "waits for a condition"
          : run->wait == RPG_WAIT_EVENT ? "waits for an event"
                                        : "waits");
    suspend(world, run);
    if (world->waiting_runs > RPG_RUNS_IN_CACHE && rpg_footprint_is_due(run->rounds++))
      rpg_footprint_note(world, run, call->kind == RPG_CALL_RESUME);
  } else {
    TRACE(world, trigger_context, "ended");
    end_as_work(world, run, waits);
  }
}

RPG_OUT_OF_LINE static void start(rpg_world *world, rpg_run *run) {
  const rpg_event_type *event = run->trigger_context.rule->on;
  RPG_TRACE(world, run->trigger_context.subject, "rule", "%s started%s%s",
            run->trigger_context.rule->site.label, event ? ", on " : "",
            event ? event->definition.symbol->text : "");
  rpg_call call = {.kind = RPG_CALL_START,
                   .event = rpg_event_instance_show(world, run->trigger_context.instance)};
  execute(world, run, &call);
}

/* Conditions are scripts too, and may end the effect that they belong to. */
static bool may_start(rpg_world *world, const rpg_trigger_context *trigger_context,
                      rpg_rule_instance *rule_instance) {
  if (!has_lapsed(trigger_context) &&
      ((rule_instance != NULL && rule_instance->object.live &&
        rpg_rule_instance_is_still_true(rule_instance)) ||
       rpg_conditions_hold(world, &trigger_context->rule->when, trigger_context, NULL)) &&
      !has_lapsed(trigger_context))
    return true;
  TRACE(world, trigger_context,
        has_lapsed(trigger_context) ? "is off" : "did not start: its conditions are false");
  rpg_rule_instance_rearm(world, rule_instance);
  return false;
}

RPG_RARE static void restart_after_load(rpg_world *world, rpg_run *run) {
  wake(world, run);
  rpg_begin_work(world);
  release_owned(world, run, NULL);
  (void)rpg_leave(world, RPG_OK);
  run->lost_place = false;
  run->resumed = true;
  if (run->trigger_context.rule->on_load != RPG_ON_LOAD_DROP &&
      may_start(world, &run->trigger_context, NULL))
    start(world, run);
  else
    end_as_work(world, run, false);
}

RPG_OUT_OF_LINE static void start_held(rpg_world *world, rpg_run *run) {
  wake(world, run);
  if (may_start(world, &run->trigger_context, run->rule_instance))
    start(world, run);
  else
    end_as_work(world, run, false);
}

static RPG_INLINE void process_entry(rpg_world *world, rpg_run *run, uint64_t serial,
                                     rpg_event_instance *instance) {
  if (!run->object.live || run->serial != serial)
    return;
  if (has_lapsed(&run->trigger_context)) {
    rpg_run_abort(world, run);
  } else if (run->phase != RPG_RUN_WAITING) {
    start_held(world, run);
  } else if (run->lost_place) {
    restart_after_load(world, run);
  } else {
    const bool succeeded = run->wait < RPG_WAIT_UNTIL || run->satisfied || instance != NULL;
    TRACE(world, &run->trigger_context, succeeded ? "goes on" : "goes on: its wait was in vain");
    wake(world, run);
    rpg_call call = {.kind = RPG_CALL_RESUME,
                     .event = rpg_event_instance_show(world, instance),
                     .result = succeeded};
    execute(world, run, &call);
  }
}

/* Two ways in, so that the queue's has one caller and becomes part of its loop: after a coroutine
 * yields, the processor guesses every return wrong. */
RPG_INLINE_AT_LINK void rpg_run_process_entry(rpg_world *world, rpg_run *run, uint64_t serial,
                                              rpg_event_instance *instance) {
  process_entry(world, run, serial, instance);
}

void rpg_run_hear_event(rpg_world *world, rpg_run *run, uint64_t serial,
                        rpg_event_instance *instance) {
  process_entry(world, run, serial, instance);
}

/* ---- Triggers ---- */

/* Ends the runs that a new trigger restarts, and says whether there were any. */
static bool make_way(rpg_world *world, const rpg_trigger_context *trigger_context) {
  const bool restarts_all = trigger_context->rule->busy == RPG_BUSY_RESTART;
  if (!restarts_all && trigger_context->rule->restartable_runs == 0)
    return false;
  bool restarted = false;
  rpg_begin_work(world);
  RPG_EACH (rpg_run, run, runs_of(trigger_context), in_subject) {
    if (run->object.live && (restarts_all || run->wait == RPG_WAIT_TIME_OR_RESTART)) {
      run->superseded = true;
      rpg_run_abort(world, run);
      restarted = true;
    }
  }
  (void)rpg_leave(world, RPG_OK);
  return restarted;
}

static void admit_trigger(rpg_world *world, const rpg_trigger_context *trigger_context,
                          rpg_rule_instance *rule_instance) {
  const rpg_rule *rule = trigger_context->rule;
  const bool restarted = make_way(world, trigger_context);
  const bool busy = rule->busy != RPG_BUSY_PARALLEL && runs_of(trigger_context).first != NULL;
  if (busy && rule->busy == RPG_BUSY_DROP) {
    TRACE(world, trigger_context, "dropped a trigger: it is busy");
    return;
  }
  rpg_status status = rpg_admit(world);
  if (status == RPG_OK && busy && !restarted) {
    status = rpg_need_room(world, world->held_triggers, world->settings.limits.held_triggers,
                           "held triggers");
  }
  rpg_report_status(world, status, rule->site.label, trigger_context->subject);
  if (status != RPG_OK || has_lapsed(trigger_context))
    return;
  rpg_run *run = rpg_run_create(world, *trigger_context, rule_instance);
  if (busy && !restarted) {
    TRACE(world, trigger_context, "holds a trigger: it is busy");
    rpg_run_hold(world, run);
    return;
  }
  if (busy) {
    /* A restart keeps the place of the run that it replaces, ahead of those that are held. */
    rpg_list *runs = rpg_keyed_list_open(world, trigger_context->subject, key_of(trigger_context));
    RPG_CONTAINER(rpg_run, in_subject, runs->first)->serial = rpg_next_serial(world);
    rpg_list_insert_after(runs, NULL, &run->in_subject);
    run->enrolled = true;
  }
  start(world, run);
}

void rpg_trigger(rpg_world *world, rpg_trigger_context trigger_context,
                 rpg_rule_instance *rule_instance) {
  rpg_retain(trigger_context.subject);
  rpg_retain(trigger_context.effect);
  if (may_start(world, &trigger_context, rule_instance))
    admit_trigger(world, &trigger_context, rule_instance);
  rpg_release(world, trigger_context.subject);
  rpg_release(world, trigger_context.effect);
}
