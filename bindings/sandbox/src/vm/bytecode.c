/* Decoding which registers an instruction uses, and where it jumps. */
#include "vm/bytecode.h"

#include <limits.h>

/* The signed operands are stored with these added. */
enum { BIAS_OF_BX = 0xFFFF, BIAS_OF_JUMP = 0xFFFFFF };

static bool captures(const rpgv_proto *child, int reg) {
  for (int i = 0; i < child->capture_count; i++)
    if (child->captures[i].is_register && child->captures[i].index == reg)
      return true;
  return false;
}

/* The last of the registers from `a` on that it reads; below `a` if it reads none. A count of 0
 * stands for all the results of the instruction before. */
static int last_read_from_a(rpgv_instruction at) {
  switch (at.op) {
  case OP_CONCAT:
  case OP_CALL:
  case OP_TAILCALL:
    return at.b == 0 ? INT_MAX : at.a + at.b - 1;
  case OP_RETURN:
    return at.b == 0 ? INT_MAX : at.a + at.b - 2;
  case OP_SETLIST:
    return at.b == 0 ? INT_MAX : at.a + at.b;
  case OP_FORLOOP:
  case OP_FORPREP:
    return at.a + 2;
  case OP_TFORPREP:
  case OP_TFORCALL:
    return at.a + 3;
  case OP_SETUPVAL:
  case OP_TBC:
  case OP_RETURN1:
    return at.a;
  default:
    return rpgv_is_among(at.op, OP_SETTABLE, OP_SETFIELD) ||
                   rpgv_is_among(at.op, OP_MMBIN, OP_MMBINK) || rpgv_is_among(at.op, OP_EQ, OP_TEST)
               ? at.a
               : -1;
  }
}

bool rpgv_reads(const rpgv_proto *proto, int pc, int reg) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  const int op = at.op;
  const bool reads_b = op == OP_MOVE || rpgv_is_among(op, OP_GETTABLE, OP_GETFIELD) ||
                       op == OP_SETTABLE || rpgv_is_among(op, OP_SELF, OP_MMBIN) ||
                       rpgv_is_among(op, OP_UNM, OP_LEN) || rpgv_is_among(op, OP_EQ, OP_LE) ||
                       op == OP_TESTSET;
  const bool reads_c = op == OP_GETTABLE || rpgv_is_among(op, OP_ADD, OP_MMBIN - 1) ||
                       (!at.k && (rpgv_is_among(op, OP_SETTABUP, OP_SETFIELD) || op == OP_SELF));
  return rpgv_is_among(reg, at.a, last_read_from_a(at)) || (reads_b && at.b == reg) ||
         (reads_c && at.c == reg) || (op == OP_CLOSURE && captures(proto->children[at.bx], reg));
}

bool rpgv_writes(const rpgv_proto *proto, int pc, int reg) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  switch (at.op) {
  case OP_LOADNIL:
    return rpgv_is_among(reg, at.a, at.a + at.b);
  case OP_SELF:
    return rpgv_is_among(reg, at.a, at.a + 1);
  case OP_CALL:
  case OP_TAILCALL:
  case OP_VARARG:
    return reg >= at.a;
  case OP_FORPREP:
  case OP_FORLOOP:
    return reg == at.a + 3;
  case OP_TFORPREP:
  case OP_TFORCALL:
    return reg >= at.a + 4;
  default:
    return reg == at.a &&
           (at.op <= OP_GETUPVAL || rpgv_is_among(at.op, OP_GETTABUP, OP_GETFIELD) ||
            rpgv_is_among(at.op, OP_NEWTABLE, OP_MMBIN - 1) ||
            rpgv_is_among(at.op, OP_UNM, OP_CONCAT) || at.op == OP_TESTSET || at.op == OP_CLOSURE);
  }
}

int rpgv_jump_target(const rpgv_proto *proto, int pc) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  switch (at.op) {
  case OP_JMP:
    return pc + 1 + (int)(proto->code[pc] >> 7) - BIAS_OF_JUMP;
  case OP_LFALSESKIP:
    return pc + 2;
  case OP_FORLOOP:
  case OP_TFORLOOP:
    return pc + 1 - at.bx;
  default:
    return -1;
  }
}

int rpgv_last_write(const rpgv_proto *proto, int first, int pc, int reg) {
  while (--pc >= first && pc >= 0)
    if (rpgv_writes(proto, pc, reg))
      return pc;
  return -1;
}

bool rpgv_literal_at(const rpgv_proto *proto, int pc, rpgv_value *literal) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  switch (at.op) {
  case OP_LOADI:
    *literal = (rpgv_value){{.integer = at.bx - BIAS_OF_BX}, RPGV_INTEGER};
    return true;
  case OP_LOADF:
    *literal = (rpgv_value){{.real = at.bx - BIAS_OF_BX}, RPGV_FLOAT};
    return true;
  case OP_LOADK:
  case OP_LOADKX:
    *literal = proto->constants[at.op == OP_LOADK ? at.bx : (int)(proto->code[pc + 1] >> 7)];
    return true;
  case OP_LOADFALSE:
  case OP_LOADTRUE:
    *literal = (rpgv_value){.tag = at.op == OP_LOADTRUE ? RPGV_TRUE : LUA_TBOOLEAN};
    return true;
  default:
    *literal = RPGV_NIL;
    return at.op == OP_LOADNIL;
  }
}

/* The locals that are in scope take the registers from 0, in the order of their declarations. */
const rpgv_local *rpgv_local_in(const rpgv_proto *proto, int pc, int reg) {
  for (int i = 0; i < proto->local_count && proto->locals[i].start <= pc; i++)
    if (pc < proto->locals[i].end && reg-- == 0)
      return &proto->locals[i];
  return NULL;
}

/* Children are in the order of the source, and several can share a line. */
const rpgv_proto *rpgv_parent_of(const rpgv_proto *root, const rpgv_proto *proto) {
  int low = 0;
  for (int high = root->source == proto->source ? root->child_count : 0; low < high;) {
    const int middle = low + (high - low) / 2;
    if (root->children[middle]->last_line < proto->last_line)
      low = middle + 1;
    else
      high = middle;
  }
  for (; root->source == proto->source && low < root->child_count &&
         root->children[low]->first_line <= proto->first_line;
       low++) {
    const rpgv_proto *parent =
        root->children[low] == proto ? root : rpgv_parent_of(root->children[low], proto);
    if (parent)
      return parent;
  }
  return NULL;
}
