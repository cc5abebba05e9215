/* Waits for time, conditions and events, and waking from them. */
#include "sim/rules/wait.h"

#include "core/backlog.h"
#include "rpg/internal/sorting.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/stats/change.h"

static bool is_sensing(const rpg_run *run) {
  return run->wait == RPG_WAIT_TIME_OR_ABORT || run->wait == RPG_WAIT_UNTIL;
}

static const rpg_conditions *sensed_by(const rpg_run *run) {
  return run->wait == RPG_WAIT_UNTIL ? &run->extra->until->conditions
                                     : &run->trigger_context.rule->when;
}

static rpg_list_key awaited_key(const rpg_event_type *type) {
  return rpg_key(RPG_LIST_AWAITED, type->definition.index, 0);
}

static void list_for_testing(rpg_world *world, rpg_run *run) {
  if (!run->listed) {
    run->listed = true;
    rpg_retain(run);
    RPG_PUSH(world->zone, world->waits_to_test, (rpg_sort_item){.item = run});
  }
}

void rpg_wait_listen(rpg_world *world, rpg_run *run) {
  rpg_entity *subject = run->trigger_context.subject;
  run->satisfied = false;
  if (is_sensing(run)) {
    rpg_keyed_list_join(world, subject, rpg_key(RPG_LIST_SENSING_RUNS, 0, 0), &run->in_wait);
    rpg_take_interest(subject, RPG_CHANNEL_WAITS, sensed_by(run)->inputs);
    list_for_testing(world, run);
  } else if (run->wait == RPG_WAIT_EVENT) {
    rpg_keyed_list_join(world, run->extra->awaited_entity, awaited_key(run->extra->awaited_event),
                        &run->in_wait);
  } else if (run->wait == RPG_WAIT_TIME_OR_RESTART) {
    run->trigger_context.rule->restartable_runs++;
  }
}

void rpg_wait_stop_listening(rpg_world *world, rpg_run *run) {
  if (is_sensing(run)) {
    rpg_keyed_list_leave(run->trigger_context.subject, rpg_key(RPG_LIST_SENSING_RUNS, 0, 0),
                         &run->in_wait);
  } else if (run->wait == RPG_WAIT_EVENT) {
    rpg_keyed_list_leave(run->extra->awaited_entity, awaited_key(run->extra->awaited_event),
                         &run->in_wait);
  } else if (run->wait == RPG_WAIT_TIME_OR_RESTART) {
    run->trigger_context.rule->restartable_runs--;
  }
  rpg_wait_discard(world, run);
}

void rpg_wait_free_conditions(rpg_run *run) {
  if (run->extra != NULL && run->extra->until != NULL) {
    rpg_region_free(run->extra->until->region);
    run->extra->until = NULL;
  }
}

rpg_status rpg_wait_set_conditions(rpg_world *world, rpg_run *run, rpg_condition_list conditions) {
  rpg_region region = {world->zone, NULL};
  rpg_until *until = RPG_REGION_NEW(&region, rpg_until, 1);
  until->region = region;
  const rpg_rule *rule = run->trigger_context.rule;
  const rpg_setting setting = {.region = &until->region, .effect = rule->effect, .event = rule->on};
  const rpg_status status = rpg_conditions_compile(world, &setting, conditions, &until->conditions);
  if (status != RPG_OK) {
    rpg_region_free(until->region);
    return status;
  }
  rpg_wait_free_conditions(run);
  rpg_run_open_extra(world, run)->until = until;
  return RPG_OK;
}

void rpg_wait_discard(rpg_world *world, rpg_run *run) {
  if (run->wait == RPG_WAIT_EVENT) {
    rpg_release(world, run->extra->awaited_entity);
    run->extra->awaited_entity = NULL;
  }
  run->wait = RPG_WAIT_NONE;
}

/* ---- Reloads ---- */

void rpg_wait_change_rule(rpg_world *world, rpg_run *run, rpg_rule *rule) {
  const bool follows_rule =
      run->wait == RPG_WAIT_TIME_OR_ABORT || run->wait == RPG_WAIT_TIME_OR_RESTART;
  const uint8_t wait = run->wait;
  if (follows_rule)
    rpg_wait_stop_listening(world, run);
  run->trigger_context.rule = rule;
  run->wait = wait;
  if (follows_rule)
    rpg_wait_listen(world, run);
}

rpg_status rpg_wait_recompile(rpg_world *world, rpg_run *run) {
  const rpg_conditions old = *sensed_by(run);
  rpg_region scratch = {world->zone, NULL};
  rpg_condition_def *defs = RPG_REGION_NEW(&scratch, rpg_condition_def, old.count);
  for (uint32_t i = 0; i < old.count; i++) {
    const rpg_formula *formula = old.items[i].formula;
    defs[i] = (rpg_condition_def){formula == NULL ? NULL : formula->text, old.items[i].callback};
  }
  const rpg_status status =
      rpg_wait_set_conditions(world, run, (rpg_condition_list){defs, old.count});
  rpg_region_free(scratch);
  if (status == RPG_OK) {
    rpg_take_interest(run->trigger_context.subject, RPG_CHANNEL_WAITS, sensed_by(run)->inputs);
    list_for_testing(world, run);
  }
  return status;
}

void rpg_wait_lose_place(rpg_world *world, rpg_run *run) {
  if (run->wait >= RPG_WAIT_UNTIL) {
    rpg_wait_end(world, run);
    rpg_wait_free_conditions(run);
    run->wait = RPG_WAIT_TIME;
    rpg_timer_note_due(&run->timer, rpg_tick_after(world, 1));
    rpg_wait_begin(world, run);
  }
  run->lost_place = true;
  run->state = 0;
}

/* ---- The step ---- */

static void list_if_affected(rpg_world *world, rpg_node *member, rpg_mask changed) {
  rpg_run *run = RPG_CONTAINER(rpg_run, in_wait, member);
  if ((sensed_by(run)->inputs & changed) != 0)
    list_for_testing(world, run);
}

static bool is_waiting_as(const rpg_run *run, rpg_wait_kind kind) {
  return run->object.live && run->phase == RPG_RUN_WAITING && run->wait == kind;
}

/* A wait does not run out while its test is put off: the test might have ended it otherwise. */
static bool has_time_to_test(rpg_world *world, rpg_run *run) {
  if (rpg_has_time_to_test(world, &run->object, sensed_by(run), &run->trigger_context)) {
    rpg_backlog_forget(world, RPG_OBJECT_RUN, run);
    return true;
  }
  if (rpg_timer_is_set(&run->timer) && rpg_timer_due(&run->timer) <= world->now)
    rpg_wheel_set(&world->wait_timers, &run->timer, world->now + 1, world->now);
  return false;
}

/* Leaves in `world->due`, with a reference, the listed waits of this kind whose conditions are now
 * `wanted`. */
static void test_listed(rpg_world *world, rpg_wait_kind kind, bool wanted) {
  rpg_channel_drain(world, RPG_CHANNEL_WAITS, RPG_LIST_SENSING_RUNS, list_if_affected);
  rpg_sort_buffer *tested = &world->due;
  const rpg_sort_buffer spare = *tested;
  *tested = world->waits_to_test;
  world->waits_to_test = spare;
  for (uint32_t i = 0; i < tested->count; i++)
    tested->items[i].keys[0] = ((rpg_run *)tested->items[i].item)->serial;
  rpg_sort(world->zone, tested);
  rpg_backlog_sort(world, RPG_OBJECT_RUN, tested);
  rpg_begin_step(world, kind == RPG_WAIT_UNTIL ? RPG_STEP_UNTIL_TESTS : RPG_STEP_ABORT_TESTS);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < tested->count; i++) {
    rpg_run *run = tested->items[i].item;
    /* A wait that is satisfied has its turn in the queue, where an overload may have left it. */
    bool again = run->object.live && is_sensing(run) && !run->satisfied;
    run->listed = false;
    if (again && is_waiting_as(run, kind) && has_time_to_test(world, run)) {
      again = false;
      if (rpg_conditions_hold(world, sensed_by(run), &run->trigger_context, &again) == wanted &&
          is_waiting_as(run, kind)) {
        tested->items[kept++] = tested->items[i];
        continue;
      }
    }
    if (again)
      list_for_testing(world, run);
    rpg_release(world, run);
  }
  tested->count = kept;
}

static void test_sensing_waits(rpg_world *world) {
  rpg_sort_buffer *due = &world->due;
  /* All are tested before any ends, so that polled and followed conditions agree. */
  test_listed(world, RPG_WAIT_TIME_OR_ABORT, false);
  for (uint32_t i = 0; i < due->count; i++) {
    rpg_run_abort(world, due->items[i].item);
    rpg_release(world, due->items[i].item);
  }
  due->count = 0;
  test_listed(world, RPG_WAIT_UNTIL, true);
}

static int compare_serials(const void *left, const void *right) {
  const uint64_t a = ((const rpg_queue_entry *)left)->serial;
  const uint64_t b = ((const rpg_queue_entry *)right)->serial;
  return (a > b) - (a < b);
}

RPG_OUT_OF_LINE void rpg_waits_step(rpg_world *world) {
  if (world->waits_to_test.count > 0 || world->changes[RPG_CHANNEL_WAITS].count > 0)
    test_sensing_waits(world);
  const uint32_t first = world->queue.entries.count;
  bool in_order = world->due.count == 0;
  for (uint32_t i = 0; i < world->due.count; i++) {
    rpg_run *run = world->due.items[i].item;
    run->satisfied = true;
    rpg_wheel_cancel(&world->wait_timers, &run->timer);
    rpg_run_queue(world, run, NULL);
    rpg_release(world, run);
  }
  world->due.count = 0;
  rpg_wheel_advance(&world->wait_timers, world->now);
  uint64_t latest = 0;
  if (world->queue.has_footprints)
    rpg_wheel_prefetch(&world->wait_timers, world->now);
  for (rpg_node *taken = rpg_wheel_take(&world->wait_timers, world->now); taken != NULL;) {
    rpg_run *run = RPG_CONTAINER(rpg_run, timer, rpg_wheel_pop(&world->wait_timers, &taken));
    in_order &= run->serial > latest;
    latest = run->serial;
    rpg_run_queue(world, run, NULL);
  }
  if (!in_order) {
    rpg_stable_sort(world->queue.entries.items + first, world->queue.entries.count - first,
                    sizeof(rpg_queue_entry), compare_serials);
  }
}

RPG_OUT_OF_LINE void rpg_waits_deliver(rpg_world *world, rpg_entity *entity,
                                       const rpg_event_type *type, rpg_event_instance *instance) {
  rpg_sort_buffer *waiting = &world->due;
  RPG_EACH (rpg_run, run, rpg_keyed_list_at(entity, awaited_key(type)), in_wait) {
    /* A run that this very event started is waiting for the next one. */
    if (run->trigger_context.instance != instance || run->trigger_context.rule->on != type) {
      rpg_retain(run);
      RPG_PUSH(world->zone, *waiting, (rpg_sort_item){run, {run->serial}});
    }
  }
  for (uint32_t i = 0; i < waiting->count; i++) {
    rpg_run *run = waiting->items[i].item;
    if (rpg_tick_is_overloaded(world)) {
      /* Behind a later event of the same kind, it would miss this one. */
      rpg_run_queue(world, run, instance);
      world->queue.interrupted++;
    } else {
      rpg_run_hear_event(world, run, waiting->items[i].keys[0], instance);
    }
    rpg_release(world, run);
  }
  waiting->count = 0;
}

void rpg_waits_abandon(rpg_world *world, const rpg_entity *entity) {
  rpg_runs_gather(world, entity, RPG_LIST_AWAITED, &world->due);
  for (uint32_t i = 0; i < world->due.count; i++)
    rpg_run_queue(world, world->due.items[i].item, NULL);
  world->due.count = 0;
}

/* ---- The API, inside a run ---- */

/* Null unless a run's own callback is the one that is calling. */
static RPG_INLINE rpg_run *calling_run(const rpg_world *world) {
  const rpg_frame *frame = world == NULL ? NULL : world->calls.frame;
  return frame == NULL || world->calls.frozen > 0 ? NULL : frame->run;
}

static rpg_status current_run(rpg_world *world, const char *action, rpg_run **run) {
  RPG_TRY(rpg_need_world(world));
  *run = calling_run(world);
  if (*run == NULL) {
    return rpg_fail(world, RPG_ERROR_STATE, "only a rule's run can %s%s", action,
                    world->calls.frame == NULL ? "" : "; a hook, watcher or condition cannot");
  }
  return RPG_OK;
}

static RPG_INLINE void aim_timer(const rpg_world *world, rpg_run *run, rpg_number seconds) {
  rpg_timer_note_due(&run->timer, rpg_tick_after(world, rpg_ticks(world, seconds)));
}

static rpg_status run_to_wait(rpg_world *world, rpg_number seconds, rpg_run **run) {
  RPG_TRY(current_run(world, "wait", run));
  RPG_TRY(rpg_need_number_or_none(world, seconds, "the time"));
  if ((*run)->wait != RPG_WAIT_NONE)
    return rpg_fail(world, RPG_ERROR_STATE, "the run has asked for a wait, and must now return");
  aim_timer(world, *run, seconds);
  return rpg_need_room(world, world->waiting_runs, world->settings.limits.waiting_runs,
                       "waiting runs");
}

RPG_OUT_OF_LINE static rpg_status wait_slowly(rpg_world *world, rpg_number seconds,
                                              rpg_wait_mode mode) {
  rpg_run *run = NULL;
  RPG_TRY(run_to_wait(world, seconds, &run));
  RPG_TRY(rpg_need_choice(world, mode, RPG_WAIT_RESTART_WHEN_TRUE, "the mode"));
  run->wait = (uint8_t)(RPG_WAIT_TIME + (int)mode);
  return RPG_OK;
}

rpg_status rpg_wait(rpg_world *world, rpg_number seconds, rpg_wait_mode mode) {
  rpg_run *run = calling_run(world);
  if (run == NULL || run->wait != RPG_WAIT_NONE || mode != RPG_WAIT_IGNORE_CONDITIONS ||
      (uint64_t)seconds > RPG_NUMBER_MAX ||
      world->waiting_runs >= world->settings.limits.waiting_runs)
    return wait_slowly(world, seconds, mode);
  aim_timer(world, run, seconds);
  run->wait = RPG_WAIT_TIME;
  return RPG_OK;
}

rpg_status rpg_wait_until(rpg_world *world, rpg_condition_list conditions, rpg_number timeout,
                          bool *holds) {
  rpg_run *run = NULL;
  RPG_TRY(run_to_wait(world, timeout, &run));
  RPG_TRY(rpg_admit(world));
  RPG_TRY(rpg_wait_set_conditions(world, run, conditions));
  const bool already =
      rpg_conditions_hold(world, &run->extra->until->conditions, &run->trigger_context, NULL);
  run->wait = already ? RPG_WAIT_NONE : RPG_WAIT_UNTIL;
  RPG_OUT(holds, already);
  return RPG_OK;
}

rpg_status rpg_wait_event(rpg_world *world, rpg_name event, rpg_entity_id of, rpg_number timeout) {
  rpg_run *run = NULL;
  RPG_TRY(run_to_wait(world, timeout, &run));
  const rpg_event_type *type = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_EVENT, event);
  RPG_TRY(rpg_need_queued_event(world, type));
  rpg_entity *entity =
      RPG_IS_NULL(of) ? run->trigger_context.subject : RPG_LOOK_UP(world, of, RPG_OBJECT_ENTITY);
  if (entity == NULL || entity->departure_handled)
    return RPG_REFUSED_GONE;
  rpg_run_open_extra(world, run)->awaited_event = type;
  run->extra->awaited_entity = rpg_retain(entity);
  run->wait = RPG_WAIT_EVENT;
  return RPG_OK;
}

rpg_status rpg_holds(rpg_world *world, bool *holds) {
  rpg_run *run = NULL;
  RPG_TRY(current_run(world, "ask whether its conditions hold", &run));
  const bool answer =
      rpg_conditions_hold(world, &run->trigger_context.rule->when, &run->trigger_context, NULL);
  RPG_OUT(holds, answer);
  return RPG_OK;
}

rpg_status rpg_own(rpg_world *world, rpg_handle handle) {
  rpg_run *run = NULL;
  RPG_TRY(current_run(world, "own something", &run));
  rpg_object *object = rpg_objects_find(&world->objects, handle);
  if (object != NULL && !rpg_object_is_removable(object)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "only a buff, modifier, watcher, grant, timer or display can be owned");
  }
  if (object == NULL || !object->live)
    return RPG_OK;
  /* At the memory limit the run is likely to end of the error, and must take the thing with it. */
  const rpg_status status = rpg_admit(world);
  if (status == RPG_OK || !run->overdrawn)
    rpg_run_own(world, run, object);
  run->overdrawn = status != RPG_OK;
  return status;
}

rpg_status rpg_resumed(rpg_world *world, bool *resumed) {
  rpg_run *run = NULL;
  RPG_TRY(current_run(world, "ask whether it was resumed", &run));
  RPG_OUT(resumed, run->resumed);
  return RPG_OK;
}
