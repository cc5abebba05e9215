/* Diagnostics, and the one failure that the program does not go on from. */
#ifndef RPGRUN_MESSAGES_H
#define RPGRUN_MESSAGES_H

#include <stddef.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(place, first) __attribute__((format(printf, place, first)))
#else
#define PRINTF_LIKE(place, first)
#endif

/* Writes a line to standard error, after whatever standard output still holds. */
PRINTF_LIKE(1, 2) void complain(const char *format, ...);

/* These end the program if memory is out. The caller frees what they return. */
void *allocate(size_t size); /* zeroed */
void *reallocate(void *block, size_t size);

#endif
