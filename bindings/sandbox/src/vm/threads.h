/* Making closures of compiled functions, and coroutines that stand in the middle of them.
 *
 * What is made cannot be told from what Lua would have made by running the code. */
#ifndef RPG_SANDBOX_VM_THREADS_H
#define RPG_SANDBOX_VM_THREADS_H

#include "vm/values.h"

typedef struct rpgv_register {
  rpgv_value value;
  bool is_closable; /* it is closed when its scope ends */
  bool is_shared;   /* it is to be an open upvalue */
} rpgv_register;

/* A call in progress. The caller vouches that the function's code can go on with these registers.
 *
 * A function of C takes the next frame's function, then `argument` unless that is nil, and then
 * the arguments to pass on, as `xpcall` does. It has registers only if it is a protected call that
 * an error is unwinding: the variables that are left to close, and then the error. */
typedef struct rpgv_frame {
  rpgv_value function, argument;
  int pc; /* the instruction that has called the next frame */
  const rpgv_register *registers;
  int register_count;
  const rpgv_value *varargs;
  int vararg_count;
  bool is_tail_call; /* it has taken the place of its caller */
  int return_count;  /* of a `return` that is closing variables */
} rpgv_frame;

/* Its upvalues are new, and nil. Something else must keep `proto` until this returns. */
rpgv_closure *rpgv_push_closure(lua_State *lua, const rpgv_proto *proto);

/* Gives a new thread the frames, outermost first. The innermost calls the function that lies below
 * the top of `lua`, with the value on top, and that must yield. Both are replaced with a list that
 * has, for each frame of Lua, a closure whose upvalues are its shared registers. `stubs` is the
 * index of a table in which it may cache what serves the next thread too. */
void rpgv_build_thread(lua_State *lua, int stubs, lua_State *thread, const rpgv_frame *frames,
                       size_t count);

/* ---- Reading a suspended thread ---- */

/* That of the function with which it was started. */
rpgv_call *rpgv_outermost_call(const rpgv_thread *thread);
/* Whether rpgv_build_thread() can make a call that goes on as it does. */
bool rpgv_is_plain_call(const rpgv_call *call);
/* Whether it is a protected call that has caught an error, and is closing variables. */
bool rpgv_is_unwinding(const rpgv_call *call);
/* Whether Lua itself has called `__lt` for its `<=`, and will negate the result. */
bool rpgv_negates_callee(const rpgv_call *call);

bool rpgv_is_tail_call(const rpgv_call *call);

static inline int rpgv_pc_of(const rpgv_call *call) {
  return (int)(call->next_instruction - call->function->as.closure->proto->code) - 1;
}

/* The register in which the next frame was called, whatever varargs have moved it since. */
int rpgv_callee_register(const rpgv_call *call);
/* The next older variable that is still to be closed; null after the last. */
const rpgv_slot *rpgv_next_closable(const rpgv_thread *thread, const rpgv_slot *after);

/* Runs its pending __close metamethods. This one is safe in any Lua 5.4. */
int rpgv_close_thread(lua_State *thread);

#endif
