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

/* Each operator's opcode, and the new value as interpreter.h computes it. The comparisons stay
 * together, for rpg_is_comparison(). LENGTH takes a third coordinate from the stack. */
#define RPG_OPERATORS(X)                                                                           \
  X(ADD, rpg_add(value, operand))                                                                  \
  X(SUBTRACT, rpg_subtract(value, operand))                                                        \
  X(MULTIPLY, rpg_multiply(value, operand))                                                        \
  X(DIVIDE, rpg_divide(value, operand))                                                            \
  X(FLOOR_DIVIDE, rpg_floor_divide(value, operand))                                                \
  X(MODULO, rpg_modulo(value, operand))                                                            \
  X(POWER, rpg_power(value, operand))                                                              \
  X(MIN, rpg_min(value, operand))                                                                  \
  X(MAX, rpg_max(value, operand))                                                                  \
  X(LESS, rpg_truth(value < operand))                                                              \
  X(LESS_OR_EQUAL, rpg_truth(value <= operand))                                                    \
  X(GREATER, rpg_truth(value > operand))                                                           \
  X(GREATER_OR_EQUAL, rpg_truth(value >= operand))                                                 \
  X(EQUAL, rpg_truth(value == operand))                                                            \
  X(UNEQUAL, rpg_truth(value != operand))                                                          \
  X(SAME_TRUTH, rpg_truth((value != 0) == (operand != 0)))                                         \
  X(OTHER_TRUTH, rpg_truth((value != 0) != (operand != 0)))                                        \
  X(LENGTH, rpg_length(rpg_pop_operand(stack, &height), value, operand))                           \
  X(NEGATE, -value)                                                                                \
  X(NOT, rpg_truth(value == 0))                                                                    \
  X(TRUTH, rpg_truth(value != 0))                                                                  \
  X(ABS, rpg_max(value, -value))                                                                   \
  X(FLOOR, rpg_floor(value))                                                                       \
  X(CEIL, rpg_ceil(value))                                                                         \
  X(ROUND, rpg_round(value))                                                                       \
  X(SQRT, rpg_sqrt(value))

#define RPG_OPERATOR_CODE(name, result) RPG_CODE_##name,

typedef enum rpg_opcode {
  RPG_CODE_LOAD,
  RPG_CODE_PUSH, /* stacks the value, then loads */

  RPG_OPERATORS(RPG_OPERATOR_CODE)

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
