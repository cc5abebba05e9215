/* The bytecode of formulas.
 * It works on one accumulator, "the value", and an instruction carries its own operand where
 * that is a constant or an input, so only a compound right-hand side touches the stack:
 *
 *   base + 3 * level / 100     LOAD base; PUSH 3; MULTIPLY level; DIVIDE 100; ADD (stacked)
 *
 * Within the code anything but 0 is true, as an input of either type may be any number. */
#ifndef RPG_CODE_H
#define RPG_CODE_H

#include "formula/formula.h"

/* Each level of nesting keeps at most two values waiting, as `distance` does. */
#define RPG_FORMULA_STACK_SIZE (2 * (RPG_MAX_FORMULA_DEPTH + 1))

typedef enum rpg_opcode {
  RPG_CODE_LOAD,
  RPG_CODE_PUSH, /* stacks the value, then loads */

  /* Of the value and the operand. */
  RPG_CODE_ADD,
  RPG_CODE_SUBTRACT,
  RPG_CODE_MULTIPLY,
  RPG_CODE_DIVIDE,
  RPG_CODE_FLOOR_DIVIDE,
  RPG_CODE_MODULO,
  RPG_CODE_POWER,
  RPG_CODE_MIN,
  RPG_CODE_MAX,
  RPG_CODE_LESS,
  RPG_CODE_LESS_OR_EQUAL,
  RPG_CODE_GREATER,
  RPG_CODE_GREATER_OR_EQUAL,
  RPG_CODE_EQUAL,
  RPG_CODE_UNEQUAL,
  RPG_CODE_SAME_TRUTH,
  RPG_CODE_OTHER_TRUTH,
  RPG_CODE_LENGTH, /* with a third coordinate from the stack */

  /* Of the value alone. */
  RPG_CODE_NEGATE,
  RPG_CODE_NOT,
  RPG_CODE_TRUTH,
  RPG_CODE_ABS,
  RPG_CODE_FLOOR,
  RPG_CODE_CEIL,
  RPG_CODE_ROUND,
  RPG_CODE_SQRT,

  /* These keep the value. */
  RPG_CODE_SKIP,
  RPG_CODE_SKIP_IF_FALSE,
  RPG_CODE_SKIP_IF_TRUE
} rpg_opcode;

static inline bool rpg_is_comparison(rpg_opcode opcode) {
  return opcode >= RPG_CODE_LESS && opcode <= RPG_CODE_UNEQUAL;
}

typedef enum rpg_operand_kind {
  RPG_OPERAND_CONSTANT, /* also of an instruction that needs none */
  RPG_OPERAND_INPUT,
  RPG_OPERAND_STACKED /* the value is the operand, and the top of the stack takes its place */
} rpg_operand_kind;

/* What an instruction does after its own work, in this order. Conditions are mostly chains of
 * `not`, `and` and `or`, which would otherwise be most of their instructions. */
enum { RPG_THEN_NOT = 1, RPG_THEN_SKIP_IF_FALSE = 2, RPG_THEN_SKIP_IF_TRUE = 4 };

typedef struct rpg_instruction {
  uint8_t opcode;       /* an rpg_opcode */
  uint8_t operand_kind; /* an rpg_operand_kind */
  uint8_t then;
  uint32_t skipped; /* the number of instructions, for `then` */
  union {
    rpg_number constant; /* for a skip, the number of instructions */
    rpg_input input;
  } operand;
} rpg_instruction;

#endif
