#include "formula/emitter.h"

#include "formula/peephole.h"

#include <string.h>

static uint32_t emit(rpg_emitter *emitter, rpg_opcode opcode, rpg_operand_kind operand_kind) {
  rpg_instruction *instruction = &emitter->code[emitter->code_length];
  *instruction =
      (rpg_instruction){.opcode = (uint8_t)opcode, .operand_kind = (uint8_t)operand_kind};
  return emitter->code_length++;
}

uint32_t rpg_emit_constant(rpg_emitter *emitter, rpg_number constant) {
  const uint32_t load = emit(emitter, RPG_CODE_LOAD, RPG_OPERAND_CONSTANT);
  emitter->code[load].operand.constant = constant;
  return load;
}

static void note_input(rpg_emitter *emitter, rpg_input input) {
  for (uint32_t i = 0; i < emitter->input_count; i++)
    if (emitter->inputs[i].source == input.source && emitter->inputs[i].index == input.index)
      return;
  emitter->inputs[emitter->input_count++] = input;
}

uint32_t rpg_emit_input(rpg_emitter *emitter, rpg_input input) {
  note_input(emitter, input);
  const uint32_t load = emit(emitter, RPG_CODE_LOAD, RPG_OPERAND_INPUT);
  emitter->code[load].operand.input = input;
  return load;
}

void rpg_emit_unary(rpg_emitter *emitter, rpg_opcode opcode) {
  emit(emitter, opcode, RPG_OPERAND_CONSTANT);
}

void rpg_emit_keep_previous(rpg_emitter *emitter, uint32_t fragment) {
  emitter->code[fragment].opcode = RPG_CODE_PUSH;
}

void rpg_emit_binary(rpg_emitter *emitter, rpg_opcode opcode, uint32_t right) {
  if (right + 1 == emitter->code_length) {
    emitter->code[right].opcode = (uint8_t)opcode;
  } else {
    rpg_emit_keep_previous(emitter, right);
    emit(emitter, opcode, RPG_OPERAND_STACKED);
  }
}

static rpg_opcode mirrored(rpg_opcode comparison) {
  switch (comparison) {
  case RPG_CODE_LESS:
    return RPG_CODE_GREATER;
  case RPG_CODE_LESS_OR_EQUAL:
    return RPG_CODE_GREATER_OR_EQUAL;
  case RPG_CODE_GREATER:
    return RPG_CODE_LESS;
  case RPG_CODE_GREATER_OR_EQUAL:
    return RPG_CODE_LESS_OR_EQUAL;
  default:
    return comparison;
  }
}

void rpg_emit_comparison(rpg_emitter *emitter, rpg_opcode opcode, uint32_t left, uint32_t right) {
  rpg_instruction compared = emitter->code[left];
  if (right != left + 1 || compared.operand_kind != RPG_OPERAND_INPUT) {
    rpg_emit_binary(emitter, opcode, right);
    return;
  }
  memmove(&emitter->code[left], &emitter->code[right],
          (emitter->code_length - right) * sizeof compared);
  compared.opcode = (uint8_t)mirrored(opcode);
  emitter->code[emitter->code_length - 1] = compared;
}

uint32_t rpg_emit_skip(rpg_emitter *emitter, rpg_opcode opcode) {
  return emit(emitter, opcode, RPG_OPERAND_CONSTANT);
}

void rpg_emit_landing(rpg_emitter *emitter, uint32_t skip) {
  emitter->code[skip].operand.constant = emitter->code_length - skip - 1;
}

/* `false and hp > 0` stays as it is: what a formula names is among its inputs, needed or not. */
void rpg_emit_fold(rpg_emitter *emitter, uint32_t fragment) {
  for (uint32_t i = fragment; i < emitter->code_length; i++)
    if (emitter->code[i].operand_kind == RPG_OPERAND_INPUT)
      return;
  const rpg_formula part = {.code = emitter->code + fragment,
                            .code_length = emitter->code_length - fragment};
  const rpg_number value = rpg_formula_run(&part, NULL);
  emitter->code_length = fragment;
  rpg_emit_constant(emitter, value);
}

rpg_formula *rpg_emit_formula(const rpg_emitter *emitter, rpg_region *region) {
  rpg_formula *formula = RPG_REGION_NEW(region, rpg_formula, 1);
  if (emitter->input_count == 0) {
    formula->is_constant = true;
    formula->constant = emitter->code[0].operand.constant;
    return formula;
  }
  formula->is_one_input = emitter->code_length == 1;
  formula->code_length = rpg_shorten_code(emitter->code, emitter->code_length);
  formula->code =
      rpg_region_copy(region, emitter->code, sizeof(rpg_instruction) * formula->code_length);
  formula->input_count = emitter->input_count;
  formula->inputs =
      rpg_region_copy(region, emitter->inputs, sizeof(rpg_input) * emitter->input_count);
  return formula;
}
