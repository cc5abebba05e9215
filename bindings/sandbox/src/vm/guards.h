/* Guards: instructions that are added before an operator, to let C see its operands first.
 *
 * Lua turns a number into text for `..` without asking anyone, and only some builds of it try
 * `__lt` for `<=`. A guard tells numbers from other values with an addition, which skips the next
 * instruction if it succeeds. In the case that matters, it then calls a metamethod of numbers:
 *
 *   for each operand of `..`       ADDI spare, operand, 0     for `<=`      ADD spare, left, right
 *   that is no literal string      JMP over the call                        MMBINI, the call
 *                                  MMBINI, the call
 *
 * The guard of `#` finds the border itself (vm/borders.h), and returns whether it has. One after a
 * constructor's items notes how many they are:
 *
 *   for `#`   NOT spare, operand             after SETLIST   NOT spare, table
 *             MMBINI, the call                               MMBINI, the call
 *             TEST spare, JMP over the `#`
 *
 * The call stores its result in the register that the instruction before it names.
 *
 * That metamethod is `__mode`, a name which rpgv_disable_weak_mode() takes away from scripts. */
#ifndef RPG_SANDBOX_VM_GUARDS_H
#define RPG_SANDBOX_VM_GUARDS_H

#include "vm/bytecode.h"

#define RPGV_GUARD_METAMETHOD "__mode"
enum { RPGV_GUARD_EVENT = 3 /* its number in Lua's ltm.h */ };

/* The call's second operand. */
typedef enum rpgv_guard_kind {
  RPGV_GUARDS_CONCATENATION,
  RPGV_GUARDS_ORDER,
  RPGV_GUARDS_LENGTH,
  RPGV_GUARDS_CONSTRUCTOR
} rpgv_guard_kind;

static inline bool rpgv_is_guard_call(rpgv_instruction at) {
  return at.op == OP_MMBINI && at.c == RPGV_GUARD_EVENT;
}

/* For a chunk that has not run yet, on top of the stack. False if memory is out, which may also
 * be raised. */
bool rpgv_add_guards(lua_State *lua, bool guards_order);
/* Whether this Lua needs guards for `<=`. It may raise an error for lack of memory. */
bool rpgv_needs_order_guards(lua_State *lua);

/* The registers of the operator that the running metamethod guards. Only a `..` has `count`. */
typedef struct rpgv_guarded {
  rpgv_guard_kind kind;
  int first, count;
  int second; /* of a `<=`, where a literal makes it the same as `first`; the result of a `#` */
} rpgv_guarded;

rpgv_guarded rpgv_guarded_operator(lua_State *lua);
/* A register of the function that the guard is in. It moves when the stack grows. */
rpgv_slot *rpgv_guarded_register(lua_State *lua, int reg);
/* Gives what the metamethod is to return. */
int rpgv_leave_guard(lua_State *lua);

#endif
