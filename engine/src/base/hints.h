/* Hints to the compiler and the processor. None changes what a program does. */
#ifndef RPG_HINTS_H
#define RPG_HINTS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
/* Keeps a rare path out of its caller, which then has no registers to save. */
#define RPG_OUT_OF_LINE __attribute__((noinline))
/* The same, and the paths that lead to it are laid out as unlikely. */
#define RPG_RARE __attribute__((noinline, cold))
#define RPG_INLINE inline __attribute__((always_inline))
#define RPG_LIKELY(condition) __builtin_expect(condition, 1)
#define RPG_UNREACHABLE() __builtin_unreachable()
/* Without the empty statement, GCC takes a function that only prefetches for one that does nothing.
 */
#define RPG_PREFETCH(address)                                                                      \
  do {                                                                                             \
    __builtin_prefetch(address);                                                                   \
    __asm__ volatile("");                                                                          \
  } while (0)
#else
#define RPG_OUT_OF_LINE
#define RPG_RARE
#define RPG_INLINE inline
#define RPG_LIKELY(condition) (condition)
#define RPG_UNREACHABLE() ((void)0)
#define RPG_PREFETCH(address) ((void)(address))
#endif

/* For a definition whose callers are in other files. Only GCC takes that without a warning. */
#if defined(__GNUC__) && !defined(__clang__)
#define RPG_INLINE_AT_LINK RPG_INLINE
#else
#define RPG_INLINE_AT_LINK
#endif

enum { RPG_CACHE_LINE = 64 };

/* A large world does not fit the cache, but a step knows its work in advance: it asks for what it
 * will need this many items ahead, and for what that points to when it is half as far. */
enum { RPG_LOOK_AHEAD = 8 };

/* `block` may be null, or end sooner, and then C allows no pointer arithmetic. */
static inline void rpg_prefetch_beyond(const void *block, size_t distance) {
  RPG_PREFETCH((const void *)((uintptr_t)block + distance)); /* NOLINT(performance-no-int-to-ptr) */
}

static inline void rpg_prefetch(const void *block, size_t size) {
  for (size_t at = 0; at < size; at += RPG_CACHE_LINE)
    rpg_prefetch_beyond(block, at);
}

/* For a long block whose size is not a constant. It may ask for three lines too many. */
static inline void rpg_prefetch_in_fours(const void *block, size_t size) {
  for (size_t at = 0; at < size; at += (size_t)4 * RPG_CACHE_LINE)
    for (size_t line = 0; line < 4; line++)
      rpg_prefetch_beyond(block, at + line * RPG_CACHE_LINE);
}

#endif
