/* What a run waits for, and how it comes to be due. */
#ifndef RPG_WAIT_H
#define RPG_WAIT_H

#include "core/clock.h"
#include "sim/rules/run.h"

/* What a wait for more than time does besides setting its timer; and undoing that. */
void rpg_wait_listen(rpg_world *world, rpg_run *run);
void rpg_wait_stop_listening(rpg_world *world, rpg_run *run);

/* The run's callback has returned, having asked for a wait. */
static RPG_INLINE void rpg_wait_begin(rpg_world *world, rpg_run *run) {
  if (rpg_run_due(run) != RPG_NEVER)
    rpg_wheel_set(&world->wait_timers, &run->timer, rpg_run_due(run), world->now);
  if (run->wait != RPG_WAIT_TIME)
    rpg_wait_listen(world, run);
}

/* It is resumed or aborted. */
static RPG_INLINE void rpg_wait_end(rpg_world *world, rpg_run *run) {
  rpg_wheel_cancel(&world->wait_timers, &run->timer);
  if (run->wait != RPG_WAIT_TIME)
    rpg_wait_stop_listening(world, run);
  run->wait = RPG_WAIT_NONE;
}

/* Forgets a wait that was asked for, and has not begun or has ended. */
void rpg_wait_discard(rpg_world *world, rpg_run *run);
/* Compiles the conditions of a wait_until for the run's rule. They replace the run's earlier ones,
 * whose formulas `conditions` may quote, unless this fails. */
rpg_status rpg_wait_set_conditions(rpg_world *world, rpg_run *run, rpg_condition_list conditions);
/* Those of its last wait_until outlast the wait, since one of them may be what ends it. */
void rpg_wait_free_conditions(rpg_run *run);

/* Makes a waiting run or held trigger one of `rule`. Its wait keeps its end and its age. */
void rpg_wait_change_rule(rpg_world *world, rpg_run *run, rpg_rule *rule);
/* Compiles the formulas of the run's wait_until again, for a rule whose effect has other params. */
rpg_status rpg_wait_recompile(rpg_world *world, rpg_run *run);
/* Leaves a waiting run as a load would, had the save not held its place: a wait for time keeps the
 * rule busy to its end, and any other until the next tick. The caller aborts the run's state. */
void rpg_wait_lose_place(rpg_world *world, rpg_run *run);

/* Ends the waits to abort; queues those that are due, in the order they began. */
void rpg_waits_step(rpg_world *world);
/* An event's turn has come, after its rules. */
void rpg_waits_deliver(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                       rpg_event_instance *instance);
/* The entity will raise nothing more: those that wait for its events get none. */
void rpg_waits_abandon(rpg_world *world, const rpg_entity *entity);

#endif
