/* 32-bit relative pointers, for structures that exist in great numbers.
 * An offset is the distance from its holder, which
 * must not move, to its target. Both are aligned to 8 bytes, and lie in the world's block. */
#ifndef RPG_OFFSET_H
#define RPG_OFFSET_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

typedef int32_t rpg_offset;

static inline rpg_offset rpg_offset_to(const void *holder, const void *target) {
  assert(((uintptr_t)holder | (uintptr_t)target) % 8 == 0);
  return (rpg_offset)(((const char *)target - (const char *)holder) / 8);
}

static inline void *rpg_offset_target(const void *holder, rpg_offset distance) {
  return (char *)holder + (ptrdiff_t)distance * 8;
}

#endif
