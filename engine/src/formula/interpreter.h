/* The interpreter of the bytecode.
 * It is inline so that a scope can have a copy with its commonest
 * reads built in: a call for each would cost as much as all the rest. */
#ifndef RPG_INTERPRETER_H
#define RPG_INTERPRETER_H

#include "base/hints.h"
#include "base/number.h"
#include "formula/code.h"

#include <assert.h>

/* Reads the step's input. `value` is the running one. */
typedef rpg_number rpg_operand_fn(rpg_reader *reader, const rpg_instruction *step,
                                  rpg_number value);

/* The `level` for an rpg_reader. */
static RPG_INLINE rpg_number rpg_level_of(const rpg_instruction *step, rpg_number value) {
  return rpg_is_comparison(step->opcode) ? value : RPG_NONE;
}

/* Does the step's `then`, and gives the number of instructions to skip. */
static RPG_INLINE uint32_t rpg_follow_on(const rpg_instruction *step, rpg_number *value) {
  *value = (step->then & RPG_THEN_NOT) != 0 ? rpg_truth(*value == 0) : *value;
  const unsigned skips = *value == 0 ? RPG_THEN_SKIP_IF_FALSE : RPG_THEN_SKIP_IF_TRUE;
  return (step->then & skips) != 0 ? step->skipped : 0;
}

#define RPG_OPERATOR_CASE(name, result)                                                            \
  case RPG_CODE_##name:                                                                            \
    value = (result);                                                                              \
    break;

/* The analyzer cannot see that code pops only what it has pushed. */
/* NOLINTBEGIN(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage) */
static RPG_INLINE rpg_number rpg_pop_operand(const rpg_number *stack, size_t *height) {
  assert(*height > 0);
  return stack[--*height];
}

static RPG_INLINE rpg_number rpg_interpret(const rpg_formula *formula, rpg_reader *reader,
                                           rpg_operand_fn *read) {
  rpg_number stack[RPG_FORMULA_STACK_SIZE];
  size_t height = 0;
  rpg_number value = 0;
  const rpg_instruction *end = formula->code + formula->code_length;
  for (const rpg_instruction *step = formula->code; step < end; step++) {
    rpg_number operand = value;
    if (step->operand_kind == RPG_OPERAND_INPUT)
      operand = read(reader, step, value);
    else if (step->operand_kind == RPG_OPERAND_CONSTANT)
      operand = step->operand.constant;
    else
      value = rpg_pop_operand(stack, &height);
    switch ((rpg_opcode)step->opcode) {
    case RPG_CODE_LOAD:
      value = operand;
      break;
    case RPG_CODE_PUSH:
      assert(height < (size_t)RPG_FORMULA_STACK_SIZE);
      stack[height++] = value;
      value = operand;
      break;
      RPG_OPERATORS(RPG_OPERATOR_CASE)
    case RPG_CODE_SKIP:
      step += operand;
      continue;
    case RPG_CODE_SKIP_IF_FALSE:
      step += value == 0 ? operand : 0;
      continue;
    case RPG_CODE_SKIP_IF_TRUE:
      step += value != 0 ? operand : 0;
      continue;
    default:
      RPG_UNREACHABLE();
    }
    if (step->then != 0)
      step += rpg_follow_on(step, &value);
  }
  return value;
}
/* NOLINTEND(clang-analyzer-core.uninitialized.*,clang-analyzer-core.CallAndMessage) */

#endif
