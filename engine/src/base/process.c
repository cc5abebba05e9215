/* The engine's only global variables. */
#include "base/process.h"

#include "base/platform.h"

#include <stdatomic.h>
#include <stdio.h>

/* 2^32 over the golden ratio: its multiples stay evenly spread, however many there are. */
#define GOLDEN_STRIDE UINT32_C(0x9E3779B9)

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): no world can hold these. */
static atomic_uint_least32_t worlds_created, placements_tried;
static struct rpg_gap *gaps;
static _Thread_local rpg_stack_bounds thread_stack;
static _Thread_local char creation_error[256];
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

static uint32_t next_multiple(atomic_uint_least32_t *count) {
  return (uint32_t)atomic_fetch_add_explicit(count, 1, memory_order_relaxed) * GOLDEN_STRIDE;
}

uint32_t rpg_process_first_generation(void) { return next_multiple(&worlds_created); }

uint32_t rpg_process_next_placement(void) { return next_multiple(&placements_tried); }

struct rpg_gap **rpg_process_gaps(void) {
  return &gaps;
}

rpg_stack_bounds *rpg_process_thread_stack(void) { return &thread_stack; }

const char *rpg_process_creation_error(void) {
  return creation_error[0] == '\0' ? NULL : creation_error;
}

void rpg_process_set_creation_error(const char *message) {
  (void)snprintf(creation_error, sizeof creation_error, "%s%s",
                 message == NULL ? "" : "cannot create a world: ", message == NULL ? "" : message);
}
