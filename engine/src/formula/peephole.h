/* The last pass over a formula's code. */
#ifndef RPG_PEEPHOLE_H
#define RPG_PEEPHOLE_H

#include "formula/code.h"

/* Threads skips, and merges `not` and skips into the instruction before them. It works in place,
 * and gives the new length. */
uint32_t rpg_shorten_code(rpg_instruction *code, uint32_t length);

#endif
