/* How much of the C stack is left, for a host that has said how large it is.
 * Stacks grow down on every supported system. */
#ifndef RPG_STACK_H
#define RPG_STACK_H

#include "base/heap_poison.h"
#include "base/hints.h"

#include <stdbool.h>

#define RPG_STACK_MIN_SIZE ((size_t)256 << 10)
/* For the host's own frames, and for all that can follow a check: 200 levels of Lua's parser or of
 * metamethods, then the deepest read of a stat or the report of an error. */
#define RPG_STACK_RESERVE ((size_t)128 << 10)

typedef struct rpg_stack {
  size_t size;     /* 0 if it is not checked */
  uintptr_t floor; /* the reserve begins here; 0 between calls, since the thread may change */
} rpg_stack;

static RPG_INLINE uintptr_t rpg_stack_position(void) {
#if defined(__GNUC__) && (defined(RPG_POISONING) || !defined(__OPTIMIZE__))
  return (uintptr_t)__builtin_frame_address(0); /* a sanitizer moves locals off the stack */
#else
  char local;
  uintptr_t position = (uintptr_t)&local;
  return position; /* NOLINT(clang-analyzer-core.StackAddressEscape): only compared */
#endif
}

/* Comes before work that can nest. The outermost such work sets the floor, and gets true: it must
 * then call rpg_stack_end(). */
static RPG_INLINE bool rpg_stack_begin(rpg_stack *stack) {
  if (RPG_LIKELY(stack->size == 0) || stack->floor != 0)
    return false;
  const size_t usable = stack->size - RPG_STACK_RESERVE;
  const uintptr_t position = rpg_stack_position();
  stack->floor = position > usable ? position - usable : 1;
  return true;
}

static inline void rpg_stack_end(rpg_stack *stack) { stack->floor = 0; }

/* Whether more than `bytes` are left above the reserve. */
static RPG_INLINE bool rpg_stack_has(const rpg_stack *stack, size_t bytes) {
  return rpg_stack_position() > stack->floor + bytes;
}

#endif
