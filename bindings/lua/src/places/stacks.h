/* A waiting run's stack in the source's terms, as a save holds it: taking one from a thread, and
 * making a thread from one with today's code. */
#ifndef RPGL_STACKS_H
#define RPGL_STACKS_H

#include "places/registers.h"
#include "rpg/internal/sandbox.h"

typedef struct rpgl_named_value {
  const char *name;
  rpgv_value value;
  bool is_spent; /* the code after the wait does not read it */
  /* Of a local that closures may share: anything that tells its variable from others. */
  const void *variable;
  /* Once a thread has been made, if the variable is open there: a closure that has it. */
  rpgv_closure *holder;
  int upvalue; /* from 1 */
} rpgl_named_value;

typedef struct rpgl_named_values {
  rpgl_named_value *items;
  size_t count;
} rpgl_named_values;

typedef struct rpgl_values {
  rpgv_value *items;
  size_t count;
} rpgl_values;

/* A point of a call, with where it was last found: many runs wait at the same one. */
typedef struct rpgl_call_point {
  rpgl_point point;
  const rpgv_proto *sought_in;
  const rpgl_site *found;
} rpgl_call_point;

typedef struct rpgl_stack_frame {
  rpgv_value function; /* nil for `pcall`, `xpcall` and a forwarded call */
  rpgv_value handler;  /* of `xpcall` */
  bool is_forwarded;
  rpg_forwarding forwarding;
  rpgl_place *place;      /* if it was taken from a thread */
  rpgl_call_point *point; /* for making one */
  rpgl_named_values locals, pending;
  bool is_tail_call, is_vararg;
  rpgl_values varargs;
  /* What is left to concatenate, or is being returned, or the error that a protected call has
   * caught; and the variables that are left to close. */
  rpgl_values operands, closing;
} rpgl_stack_frame;

/* Outermost first. */
typedef struct rpgl_stack {
  rpgl_stack_frame *frames;
  size_t count;
  int awaits; /* as in rpg_saved_member */
} rpgl_stack;

/* False for a thread that waits below a host's function of C, or in stripped code. */
bool rpgl_can_take_stack(const rpgl_binding *binding, lua_State *thread);
/* The values stay the thread's. */
rpgl_stack rpgl_take_stack(const rpgl_workspace *work, lua_State *thread);

/* Gives null, and pushes a new thread and a value that keeps the `holder`s; or else gives the
 * reason why today's code cannot go on from there, which it pushes. `stubs` is as for
 * rpgv_build_thread(), and `event` is the one that started the run, or null. */
const char *rpgl_push_thread(const rpgl_workspace *work, int stubs, const rpgl_stack *stack,
                             const rpg_event *event);

/* For a thread that was made from `old` without its event: gives it that, if only its code uses it.
 */
void rpgl_supply_event(rpgl_frame *frame, lua_State *old, lua_State *thread,
                       const rpg_event *event);

#endif
