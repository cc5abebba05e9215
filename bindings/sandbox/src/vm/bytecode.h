/* Reading a function's instructions: which registers they use, and what the source calls those.
 *
 * `pc` is the position of an instruction, from 0. */
#ifndef RPG_SANDBOX_VM_BYTECODE_H
#define RPG_SANDBOX_VM_BYTECODE_H

#include "vm/values.h"

/* As in Lua's lopcodes.h. Those that are left out lie between others of their kind. */
typedef enum rpgv_opcode {
  OP_MOVE,
  OP_LOADI,
  OP_LOADF,
  OP_LOADK,
  OP_LOADKX,
  OP_LOADFALSE,
  OP_LFALSESKIP,
  OP_LOADTRUE,
  OP_LOADNIL,
  OP_GETUPVAL,
  OP_SETUPVAL,
  OP_GETTABUP,
  OP_GETTABLE,
  OP_GETI,
  OP_GETFIELD,
  OP_SETTABUP,
  OP_SETTABLE,
  OP_SETI,
  OP_SETFIELD,
  OP_NEWTABLE,
  OP_SELF,
  OP_ADDI,
  OP_MODK = 25,
  OP_ADD = 34,
  OP_MOD = 37,
  OP_POW = 38,
  OP_BAND = 41,
  OP_BXOR = 43,
  OP_MMBIN = 46,
  OP_MMBINI,
  OP_MMBINK,
  OP_UNM,
  OP_BNOT,
  OP_NOT,
  OP_LEN,
  OP_CONCAT,
  OP_CLOSE,
  OP_TBC,
  OP_JMP,
  OP_EQ,
  OP_LT,
  OP_LE,
  OP_EQK,
  OP_LTI = 62,
  OP_LEI,
  OP_GEI = 65,
  OP_TEST,
  OP_TESTSET,
  OP_CALL,
  OP_TAILCALL,
  OP_RETURN,
  OP_RETURN0,
  OP_RETURN1,
  OP_FORLOOP,
  OP_FORPREP,
  OP_TFORPREP,
  OP_TFORCALL,
  OP_TFORLOOP,
  OP_SETLIST,
  OP_CLOSURE,
  OP_VARARG,
  OP_VARARGPREP,
  OP_EXTRAARG
} rpgv_opcode;

typedef struct rpgv_instruction {
  int op, a, b, c, bx;
  bool k; /* mostly: `c` is a constant */
} rpgv_instruction;

static inline rpgv_instruction rpgv_decode(const rpgv_proto *proto, int pc) {
  const uint32_t bits = proto->code[pc];
  return (rpgv_instruction){(int)(bits & 0x7F), (int)(bits >> 7 & 0xFF), (int)(bits >> 16 & 0xFF),
                            (int)(bits >> 24),  (int)(bits >> 15),       (bits >> 15 & 1) != 0};
}

static inline uint32_t rpgv_encode(rpgv_opcode op, int a, int b, int c) {
  return (uint32_t)op | (uint32_t)a << 7 | (uint32_t)b << 16 | (uint32_t)c << 24;
}

static inline bool rpgv_is_among(int value, int first, int last) {
  return value >= first && value <= last;
}

/* Making a closure that captures a register reads it. */
bool rpgv_reads(const rpgv_proto *proto, int pc, int reg);
bool rpgv_writes(const rpgv_proto *proto, int pc, int reg);
/* Where the instruction may jump to; -1 if it is no jump. */
int rpgv_jump_target(const rpgv_proto *proto, int pc);
/* The last instruction before `pc`, and not before `first`, that writes the register; or -1. */
int rpgv_last_write(const rpgv_proto *proto, int first, int pc, int reg);
/* False unless the instruction loads a literal. */
bool rpgv_literal_at(const rpgv_proto *proto, int pc, rpgv_value *literal);

/* Null if the register holds no local there. */
const rpgv_local *rpgv_local_in(const rpgv_proto *proto, int pc, int reg);
/* The function that is written directly around `proto`, if that lies within `root`; else null. */
const rpgv_proto *rpgv_parent_of(const rpgv_proto *root, const rpgv_proto *proto);

#endif
