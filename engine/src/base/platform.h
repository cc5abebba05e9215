/* The engine's only calls to the operating system: address space, and the thread's stack. */
#ifndef RPG_PLATFORM_H
#define RPG_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A multiple of the page size of every system. What is committed is aligned to it. */
#define RPG_PLATFORM_GRAIN ((size_t)64 << 10)

#define RPG_PLATFORM_LARGE_PAGE ((size_t)2 << 20)

/* Whether the system may have large pages to give. */
#ifdef __wasm__
#define RPG_PLATFORM_HAS_LARGE_PAGES false
#else
#define RPG_PLATFORM_HAS_LARGE_PAGES true
#endif

/* Addresses with no memory behind them, or null. `size` is a multiple of the grain. */
void *rpg_platform_reserve(size_t size);
/* The same, at that very address. Null if it is taken. */
void *rpg_platform_reserve_at(uintptr_t address, size_t size);
/* Gives back a whole reservation. */
void rpg_platform_release(void *start, size_t size);
/* Makes reserved addresses usable. They read as zero, and take no memory until written. */
bool rpg_platform_commit(void *start, size_t size);
/* Advises the system that these committed bytes will soon be written to. One call is cheaper than
 * a fault for each page. */
void rpg_platform_prefault(void *start, size_t size);
/* Zeroes committed bytes, at any alignment, and lets the system have their memory if it can. */
void rpg_platform_zero(void *start, size_t size);
/* Advises the system to use large pages for a reserved range, or not to. They save address
 * translations, but take memory in coarser steps. The system may merge existing small pages later.
 */
void rpg_platform_prefer_large_pages(void *start, size_t size, bool large);

typedef struct rpg_stack_bounds {
  uintptr_t low, high;
} rpg_stack_bounds;

static inline bool rpg_stack_bounds_hold(rpg_stack_bounds bounds, uintptr_t position) {
  return position > bounds.low && position < bounds.high;
}

/* Of the calling thread, whose stack pointer is near `position`. Empty if the system cannot say. */
rpg_stack_bounds rpg_platform_stack(uintptr_t position);

#endif
