/* The bytecode emitter, with constant folding and a peephole pass. */
#include "formula/emitter.h"

#include <assert.h>
#include <string.h>

/* ---- The peephole pass ----
 * It uses each instruction's `skipped` as scratch: first for a mark, then for its new index. */

enum { IS_LANDING = 1, IS_MERGED = 1 };

static bool is_skip(rpg_instruction instruction) { return instruction.opcode >= RPG_CODE_SKIP; }

static bool is_conditional(rpg_instruction instruction) {
  return instruction.opcode > RPG_CODE_SKIP;
}

static uint32_t landing_of(const rpg_instruction *code, uint32_t skip) {
  return skip + 1 + (uint32_t)code[skip].operand.constant;
}

/* A skip keeps the value, so one that lands on another knows which way that one goes. */
static void thread_skips(rpg_instruction *code, uint32_t length) {
  for (uint32_t at = length; at-- > 0;) {
    if (!is_skip(code[at]))
      continue;
    uint32_t landing = landing_of(code, at);
    while (is_conditional(code[at]) && landing < length && is_conditional(code[landing]))
      landing = code[landing].opcode == code[at].opcode ? landing_of(code, landing) : landing + 1;
    code[at].operand.constant = landing - at - 1;
    if (landing < length)
      code[landing].skipped = IS_LANDING;
  }
}

/* A merged instruction gets IS_MERGED as its `then`, and the index of the one that it joins.
 * Returns how many instructions stay. */
static uint32_t choose_merges(rpg_instruction *code, uint32_t length) {
  uint32_t kept = 0;
  bool takes_not = false;
  bool takes_skip = false;
  for (uint32_t at = 0; at < length; at++) {
    const bool is_not = code[at].opcode == RPG_CODE_NOT;
    const bool merges = code[at].skipped != IS_LANDING &&
                        ((is_not && takes_not) || (is_conditional(code[at]) && takes_skip));
    kept += !merges;
    code[at].then = merges ? IS_MERGED : 0;
    code[at].skipped = kept - 1;
    takes_skip = !is_skip(code[at]);
    takes_not = takes_skip && !merges;
  }
  return kept;
}

/* Threads skips, and merges `not` and skips into the instruction before them. It works in place,
 * and gives the new length. */
static uint32_t shorten_code(rpg_instruction *code, uint32_t length) {
  thread_skips(code, length);
  const uint32_t kept = choose_merges(code, length);
  /* Skips go only forwards, so the place of a landing is read before it is written over. */
  for (uint32_t at = 0; at < length; at++) {
    rpg_instruction instruction = code[at];
    rpg_instruction *place = &code[instruction.skipped];
    if (is_skip(instruction)) {
      const uint32_t landing = landing_of(code, at);
      instruction.operand.constant =
          (landing < length ? code[landing].skipped : kept) - instruction.skipped - 1;
    }
    if (instruction.then != IS_MERGED) {
      *place = instruction;
    } else if (instruction.opcode == RPG_CODE_NOT) {
      place->then |= RPG_THEN_NOT;
    } else {
      place->then |= instruction.opcode == RPG_CODE_SKIP_IF_FALSE ? RPG_THEN_SKIP_IF_FALSE
                                                                  : RPG_THEN_SKIP_IF_TRUE;
      place->skipped = (uint32_t)instruction.operand.constant;
    }
  }
  return kept;
}

/* ---- Emitting ---- */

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

void rpg_emit_keep_previous(rpg_emitter *emitter, uint32_t fragment) {
  assert(fragment < emitter->code_length && emitter->code[fragment].opcode == RPG_CODE_LOAD);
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

uint32_t rpg_emit_opcode(rpg_emitter *emitter, rpg_opcode opcode) {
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

rpg_formula *rpg_emit_formula(const rpg_emitter *emitter, rpg_region *region, const char *text,
                              size_t text_length) {
  const uint32_t input_count = emitter->input_count;
  const uint32_t length = input_count == 0 ? 0 : shorten_code(emitter->code, emitter->code_length);
  struct {
    rpg_formula formula;
    rpg_instruction code[]; /* then the inputs, and the text */
  } *block = rpg_region_alloc(region, sizeof *block + length * sizeof(rpg_instruction) +
                                          input_count * sizeof(rpg_input) + text_length + 1);
  rpg_formula *formula = &block->formula;
  rpg_input *inputs = (rpg_input *)(block->code + length);
  formula->text = memcpy(inputs + input_count, text, text_length);
  if (input_count == 0) {
    formula->is_constant = true;
    formula->constant = emitter->code[0].operand.constant;
    return formula;
  }
  formula->is_one_input = emitter->code_length == 1;
  formula->code_length = length;
  formula->code = memcpy(block->code, emitter->code, length * sizeof(rpg_instruction));
  formula->input_count = input_count;
  formula->inputs = memcpy(inputs, emitter->inputs, input_count * sizeof(rpg_input));
  return formula;
}
