/* The one reader of UTF-8, for the engine and the layers above it. */
#ifndef RPG_UTF8_H
#define RPG_UTF8_H

#include <stdint.h>

/* Above every code point: a byte that is not part of a well-formed character is this plus it. */
#define RPG_UTF8_MALFORMED 0x110000u

/* Reads the character at `*cursor`, which is before `end`, and steps over it. */
uint32_t rpg_utf8_next(const char **cursor, const char *end);
/* As rpg_utf8_next(), but gives the ASCII character for the spaces, digits and punctuation that
 * Chinese and Japanese keyboards type in its place. Letters stay as they are. */
uint32_t rpg_utf8_next_narrow(const char **cursor, const char *end);

#endif
