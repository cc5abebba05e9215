/* Finding the end of the stack that a call is on. */
#include "base/stack.h"

#include "base/platform.h"

/* A fiber's stack lies outside its thread's, or within it unknown to the system. So what the host
 * has said holds in either case. */
uintptr_t rpg_stack_find_floor(const rpg_stack *stack) {
  const uintptr_t position = rpg_stack_position();
  const rpg_stack_bounds thread = rpg_platform_stack(position);
  const bool is_known = rpg_stack_bounds_hold(thread, position);
  size_t left = is_known ? position - thread.low : RPG_STACK_MIN_SIZE;
  if (stack->size != 0 && (!is_known || stack->size < left))
    left = stack->size;
  return (left < position ? position - left : 0) + stack->reserve;
}
