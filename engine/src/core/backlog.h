/* Overloads: what a tick that runs out of instructions does with the rest of its work.
 *
 * Each step of the tick keeps a share of the instructions, whatever the steps before it have spent.
 * What a step has no time for is *put off*: the backlog holds the tick since which it has waited,
 * and in the next tick the longest wait goes first. The queue needs no entries, being in that order
 * already. An entry goes when its work is done, or with its object. */
#ifndef RPG_BACKLOG_H
#define RPG_BACKLOG_H

#include "core/world.h"

typedef enum rpg_step {
  /* These can raise any number of events, so the queue's `intake` limits them. */
  RPG_STEP_MOTIONS,
  RPG_STEP_AURA_GRANTS,
  RPG_STEP_EFFECT_TIMERS,
  RPG_STEP_DELAYS,

  RPG_STEP_AURA_TARGETS,
  RPG_STEP_ABORT_TESTS,
  RPG_STEP_UNTIL_TESTS,
  RPG_STEP_RULE_TESTS,
  RPG_STEP_QUEUE,
  RPG_STEPS
} rpg_step;

/* Sets the point at which rpg_tick_is_overloaded() becomes true. It then stays true until the next
 * step begins. */
void rpg_begin_step(rpg_world *world, rpg_step step);

/* In all of these, `kind` is the object's rpg_object_kind, or RPG_BACKLOG_AURAS. */

static inline bool rpg_has_backlog(const rpg_world *world, unsigned kind) {
  return world->backlog[kind].count > 0;
}

/* An object that is put off already keeps its earlier tick. */
RPG_RARE void rpg_put_off(rpg_world *world, unsigned kind, const void *object);
void rpg_backlog_set(rpg_world *world, unsigned kind, const void *object, int64_t since);
/* The tick since which it has waited; below 0 if it is not put off. */
int64_t rpg_backlog_since(const rpg_world *world, unsigned kind, const void *object);
void rpg_backlog_erase(rpg_world *world, unsigned kind, const void *object);

static inline bool rpg_is_put_off(const rpg_world *world, unsigned kind, const void *object) {
  return rpg_has_backlog(world, kind) && rpg_backlog_since(world, kind, object) >= 0;
}

static inline void rpg_backlog_forget(rpg_world *world, unsigned kind, const void *object) {
  if (rpg_has_backlog(world, kind))
    rpg_backlog_erase(world, kind, object);
}

/* Whether the step has time for the object's work; puts it off if not. */
static RPG_INLINE bool rpg_has_time_for(rpg_world *world, unsigned kind, const void *object) {
  if (rpg_tick_is_overloaded(world)) {
    rpg_put_off(world, kind, object);
    return false;
  }
  return true;
}

/* Moves the objects that are put off to the front, longest wait first. The sort is stable. */
void rpg_backlog_sort(rpg_world *world, unsigned kind, rpg_sort_buffer *due);

/* Work that recurs can fall many ticks behind. */
typedef struct rpg_recurring_work {
  unsigned kind;
  bool (*is_behind)(const rpg_world *world, const void *object);
  void (*do_earliest)(rpg_world *world, void *object); /* does the earliest piece */
} rpg_recurring_work;

/* Works on the objects in `due` that are put off and behind, round robin, while there is time.
 * `due` holds a reference to each. */
void rpg_backlog_catch_up(rpg_world *world, const rpg_recurring_work *work,
                          const rpg_sort_buffer *due);

#endif
