#include "formula/threshold.h"

#include "formula/code.h"

/* Whether the code after the first instruction stacks its value, and leaves it there to the last.
 */
static bool keeps_first_value(const rpg_formula *formula) {
  int height = 0;
  for (uint32_t i = 1; i < formula->code_length - 1; i++) {
    const rpg_instruction *step = &formula->code[i];
    height += (step->opcode == RPG_CODE_PUSH) - (step->opcode == RPG_CODE_LENGTH) -
              (step->operand_kind == RPG_OPERAND_STACKED);
    if (height < 1 || step->opcode >= RPG_CODE_SKIP) {
      return false;
    }
  }
  return height == 1;
}

rpg_threshold *rpg_threshold_of(rpg_region *region, const rpg_formula *formula) {
  if (formula->is_constant || formula->code_length < 2) {
    return NULL;
  }
  const rpg_instruction *first = formula->code;
  const rpg_instruction *last = first + formula->code_length - 1;
  const rpg_opcode test = last->opcode;
  const bool is_compound = last->operand_kind == RPG_OPERAND_STACKED;
  if (first->operand_kind != RPG_OPERAND_INPUT || test < RPG_CODE_LESS || test > RPG_CODE_UNEQUAL ||
      !(is_compound ? keeps_first_value(formula) : last == first + 1)) {
    return NULL;
  }
  rpg_threshold *threshold = RPG_REGION_NEW(region, rpg_threshold, 1);
  threshold->input = first->operand.input;
  threshold->if_below =
      test == RPG_CODE_LESS || test == RPG_CODE_LESS_OR_EQUAL || test == RPG_CODE_UNEQUAL;
  threshold->if_above =
      test == RPG_CODE_GREATER || test == RPG_CODE_GREATER_OR_EQUAL || test == RPG_CODE_UNEQUAL;
  threshold->if_equal =
      test == RPG_CODE_LESS_OR_EQUAL || test == RPG_CODE_GREATER_OR_EQUAL || test == RPG_CODE_EQUAL;

  rpg_formula *level = &threshold->level;
  level->code_length = is_compound ? formula->code_length - 2 : 1;
  rpg_instruction *code = rpg_region_copy(region, first + 1, level->code_length * sizeof *code);
  rpg_input *inputs = RPG_REGION_NEW(region, rpg_input, level->code_length);
  code[0].opcode = RPG_CODE_LOAD;
  for (uint32_t i = 0; i < level->code_length; i++) {
    if (code[i].operand_kind == RPG_OPERAND_INPUT) {
      inputs[level->input_count++] = code[i].operand.input;
    }
  }
  level->text = formula->text;
  level->code = code;
  level->inputs = inputs;
  return threshold;
}
