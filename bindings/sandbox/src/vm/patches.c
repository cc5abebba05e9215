/* Patching and inspecting compiled functions. */
#include "vm/patches.h"

#include "vm/bytecode.h"
#include "vm/threads.h"

#include <limits.h>

/* An instruction can name this many constants. Later ones go through a register. */
enum { NEAR_CONSTANTS = 256 };

#define JUMP_TO_NEXT ((uint32_t)OP_JMP | UINT32_C(0xFFFFFF) << 7)

static uint32_t *writable_code(const rpgv_proto *proto) { return (uint32_t *)proto->code; }

/* Arithmetic on numbers skips the instruction after it, which calls the metamethod and stores the
 * result in the register that the arithmetic names. So a move of that register to itself leaves
 * every case to the metamethod. */
static void patch_power(const rpgv_proto *proto, int pc) {
  const rpgv_instruction power = rpgv_decode(proto, pc);
  int mark = pc - 1;
  /* A literal base is loaded after the exponent. */
  while (mark > 0 &&
         (rpgv_decode(proto, mark).op == OP_EXTRAARG || rpgv_decode(proto, mark).a != power.c))
    mark--;
  const rpgv_instruction length = rpgv_decode(proto, mark);
  if (length.op == OP_LEN) {
    /* A move in place would hide the exponent's name from error messages. */
    writable_code(proto)[mark] =
        length.a == length.b ? JUMP_TO_NEXT : rpgv_encode(OP_MOVE, length.a, length.b, 0);
    writable_code(proto)[pc] = rpgv_encode(OP_MOVE, power.a, power.a, 0);
  }
}

/* If a `break` leaves a captured local, Lua 5.4.4 closes only the registers above the loop's own.
 * The closing value then stays on the thread's list while its register is used again. */
static void patch_loop_exit(const rpgv_proto *proto, int pc) {
  if (rpgv_decode(proto, pc + 1).op == OP_CLOSE)
    writable_code(proto)[pc + 1] = rpgv_encode(OP_CLOSE, rpgv_decode(proto, pc).a, 0, 0);
}

/* For `upvalue[a < b]`, Lua before 5.4.8 fetches the table between the comparison's jump and the
 * two instructions that make its boolean, so only when it is false. The fetch belongs after them.
 */
static void patch_boolean_key(const rpgv_proto *proto, int pc) {
  uint32_t *code = writable_code(proto);
  if (pc >= 2 && rpgv_decode(proto, pc - 1).op == OP_GETUPVAL &&
      rpgv_jump_target(proto, pc - 2) == pc + 1) {
    const uint32_t fetch = code[pc - 1];
    code[pc - 2] = JUMP_TO_NEXT + (1U << 7);
    code[pc - 1] = code[pc];
    code[pc] = code[pc + 1];
    code[pc + 1] = fetch;
  }
}

void rpgv_patch(const rpgv_proto *proto) {
  for (int pc = 0; pc < proto->code_size; pc++) {
    const int op = rpgv_decode(proto, pc).op;
    if (op == OP_POW)
      patch_power(proto, pc);
    else if (op == OP_TFORLOOP)
      patch_loop_exit(proto, pc);
    else if (op == OP_LFALSESKIP)
      patch_boolean_key(proto, pc);
  }
  for (int i = 0; i < proto->child_count; i++)
    rpgv_patch(proto->children[i]);
}

/* Lua 5.4.4 loads a far constant on the left at a place that the right operand's jumps skip. */
bool rpgv_may_have_wrong_bitwise(const rpgv_proto *proto) {
  bool is_found = false;
  for (int pc = 0; !is_found && proto->constant_count > NEAR_CONSTANTS && pc < proto->code_size;
       pc++)
    is_found = rpgv_is_among(rpgv_decode(proto, pc).op, OP_BAND, OP_BXOR);
  for (int i = 0; !is_found && i < proto->child_count; i++)
    is_found = rpgv_may_have_wrong_bitwise(proto->children[i]);
  return is_found;
}

/* A local ends a chain. Those in scope take the registers from 0, and leave in reverse order. */
static bool has_own_chain(const rpgv_proto *proto, int limit) {
  int links[UCHAR_MAX + 1] = {0}; /* that have led to each register's value */
  int scope_ends[UCHAR_MAX + 1];
  int in_scope = 0;
  for (int pc = 0, declared = 0; pc < proto->code_size; pc++) {
    while (in_scope > 0 && scope_ends[in_scope - 1] <= pc)
      in_scope--;
    for (; declared < proto->local_count && proto->locals[declared].start <= pc; declared++) {
      scope_ends[in_scope] = proto->locals[declared].end;
      in_scope += scope_ends[in_scope] > pc;
    }
    const rpgv_instruction at = rpgv_decode(proto, pc);
    if (at.op == OP_GETTABLE || at.op == OP_GETFIELD) {
      const int of_table = at.b >= in_scope ? links[at.b] : 0;
      const int of_key = at.op == OP_GETTABLE && at.c >= in_scope ? links[at.c] : 0;
      links[at.a] = 1 + (of_key > of_table ? of_key : of_table);
    } else if (rpgv_writes(proto, pc, at.a)) {
      links[at.a] = 0;
    }
    if (links[at.a] > limit)
      return true;
  }
  return false;
}

bool rpgv_has_longer_chain(const rpgv_proto *proto, int limit) {
  bool is_found = proto->code_size > limit && has_own_chain(proto, limit);
  for (int i = 0; !is_found && i < proto->child_count; i++)
    is_found = rpgv_has_longer_chain(proto->children[i], limit);
  return is_found;
}

/* Lua's API names no operand, but it does name a function that is being called. So for a moment the
 * caller stands at a call of the operand's register. */
void rpgv_name_power_operand(lua_State *lua, int operand, lua_Debug *record) {
  rpgv_call *caller = rpgv_thread_of(lua)->call->caller;
  record->name = NULL;
  if (caller->function->tag != RPGV_CLOSURE || !lua_getstack(lua, 0, record))
    return;
  const rpgv_proto *proto = caller->function->as.closure->proto;
  const int pc = rpgv_pc_of(caller);
  const rpgv_instruction at = rpgv_decode(proto, pc);
  if (at.op == OP_MMBIN || (at.op == OP_MMBINK && operand == 1)) {
    const uint32_t power = proto->code[pc - 1];
    writable_code(proto)[pc - 1] = rpgv_encode(OP_CALL, operand == 1 ? at.a : at.b, 0, 0);
    caller->next_instruction--;
    lua_getinfo(lua, "n", record);
    caller->next_instruction++;
    writable_code(proto)[pc - 1] = power;
  }
}
