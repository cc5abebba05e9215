/* How much of the C stack is left. Stacks grow down on every supported system. */
#ifndef RPG_STACK_H
#define RPG_STACK_H

#include "base/heap_poison.h"
#include "base/hints.h"

#include <stdbool.h>

/* Also what a stack is taken to have if neither the system nor the host knows it. */
#define RPG_STACK_MIN_SIZE ((size_t)256 << 10)
/* For the host's own frames, and for all that can follow a check: the deepest read of a stat or the
 * report of an error, and before that in a script 200 levels of Lua's parser or of metamethods. */
#define RPG_STACK_RESERVE ((size_t)64 << 10)
#define RPG_STACK_RESERVE_FOR_SCRIPTS ((size_t)128 << 10)
/* Above every position, so that one comparison tells the usual case from all others. */
#define RPG_STACK_NO_FLOOR UINTPTR_MAX

typedef struct rpg_stack {
  uintptr_t floor; /* the reserve begins here; there is none between calls, as threads may change */
  size_t size;     /* what the host has said of its stacks, or 0 */
  size_t reserve;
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

/* The floor for work that begins here. */
uintptr_t rpg_stack_find_floor(const rpg_stack *stack);

/* Comes before work that can nest. The outermost such work sets the floor, and gets true: it must
 * then call rpg_stack_end(). */
static RPG_INLINE bool rpg_stack_begin(rpg_stack *stack) {
  if (RPG_LIKELY(stack->floor != RPG_STACK_NO_FLOOR))
    return false;
  stack->floor = rpg_stack_find_floor(stack);
  return true;
}

static inline void rpg_stack_end(rpg_stack *stack) { stack->floor = RPG_STACK_NO_FLOOR; }

/* Whether more than `bytes` are left above the reserve. */
static RPG_INLINE bool rpg_stack_has(const rpg_stack *stack, size_t bytes) {
  const uintptr_t end = rpg_stack_position() - bytes;
  return RPG_LIKELY(end > stack->floor) ||
         (stack->floor == RPG_STACK_NO_FLOOR && end > rpg_stack_find_floor(stack));
}

#endif
