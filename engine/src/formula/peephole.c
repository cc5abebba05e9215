/* Meanwhile each instruction's `skipped` is free, and holds first a mark, then its new place. */
#include "formula/peephole.h"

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

/* One that is merged has IS_MERGED as its `then`, and the place of the one that it joins. Gives how
 * many stay. */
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

uint32_t rpg_shorten_code(rpg_instruction *code, uint32_t length) {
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
