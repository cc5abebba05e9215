/* Tells AddressSanitizer which bytes of the range belong to no block. */
#ifndef RPG_HEAP_POISON_H
#define RPG_HEAP_POISON_H

#if defined(__SANITIZE_ADDRESS__)
#define RPG_POISONING
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define RPG_POISONING
#endif
#endif

#ifdef RPG_POISONING
#include <sanitizer/asan_interface.h>
#define RPG_READS_POISON __attribute__((no_sanitize_address))
#define RPG_POISON(start, size) __asan_poison_memory_region(start, size)
#define RPG_UNPOISON(start, size) __asan_unpoison_memory_region(start, size)
#else
#define RPG_READS_POISON
#define RPG_POISON(start, size) ((void)(start), (void)(size))
#define RPG_UNPOISON(start, size) ((void)(start), (void)(size))
#endif

#endif
