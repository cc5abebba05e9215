/* Builds bytecode from left to right, and folds what is constant. */
#ifndef RPG_EMITTER_H
#define RPG_EMITTER_H

#include "formula/code.h"

/* Both arrays are large enough from the start. */
typedef struct rpg_emitter {
  rpg_instruction *code;
  rpg_input *inputs;
  uint32_t code_length, input_count;
} rpg_emitter;

/* A fragment is the code of one expression: it starts with a load and leaves its result as the
 * running value. It is known by the index of that load, which these two return. */
uint32_t rpg_emit_constant(rpg_emitter *emitter, rpg_number constant);
uint32_t rpg_emit_input(rpg_emitter *emitter, rpg_input input);

/* A unary operator or a skip. Returns its index. */
uint32_t rpg_emit_opcode(rpg_emitter *emitter, rpg_opcode opcode);
/* Combines the last fragment, `right`, with the one before it. */
void rpg_emit_binary(rpg_emitter *emitter, rpg_opcode opcode, uint32_t right);
/* The same for a comparison. A lone input on its left is moved to the right, so that it is read
 * when its level is known (rpg_reader). */
void rpg_emit_comparison(rpg_emitter *emitter, rpg_opcode opcode, uint32_t left, uint32_t right);
/* Makes the fragment push the previous value on the stack first. */
void rpg_emit_keep_previous(rpg_emitter *emitter, uint32_t fragment);
/* Points the skip at that index to the end of the code. */
void rpg_emit_landing(rpg_emitter *emitter, uint32_t skip);
/* Replaces the last fragment by its value, if it reads no input. */
void rpg_emit_fold(rpg_emitter *emitter, uint32_t fragment);

/* The code and its text as a formula in one block of `region`, still without its type. */
rpg_formula *rpg_emit_formula(const rpg_emitter *emitter, rpg_region *region, const char *text,
                              size_t text_length);

#endif
