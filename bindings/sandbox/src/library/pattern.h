/* Lua's patterns, by a matcher that pays for each step and knows no locale. */
#ifndef RPG_SANDBOX_LIBRARY_PATTERN_H
#define RPG_SANDBOX_LIBRARY_PATTERN_H

#include "budget/budget.h"

#define RPG_MAX_CAPTURES 32

/* Private to pattern.c; here so that callers can provide the room. */
typedef struct rpg_pattern_item {
  unsigned char kind;
  unsigned char repeat;        /* 0, '?', '*', '+' or '-' */
  unsigned char first, second; /* a byte, a class, a capture's index, or the two ends of %b */
  rpg_bytes set;               /* what stands between the brackets; a mistake's message */
  /* While matching: where this item ended, and the earliest end that it can go back to. */
  const char *reached, *shortest;
} rpg_pattern_item;

typedef struct rpg_capture {
  const char *start, *end; /* a position capture has no end */
} rpg_capture;

typedef struct rpg_matcher {
  rpg_meter meter;
  const char *subject, *subject_end;
  rpg_pattern_item *items;
  int capture_count;
  uint32_t unfinished_captures; /* a bit for each that lacks its ")": an error to read */
  rpg_capture captures[RPG_MAX_CAPTURES];
} rpg_matcher;

/* `items` has room for one more than the pattern has bytes. The strings and the items must outlive
 * the matcher. A '^' is an ordinary byte. As in Lua, a mistake is an error once a match gets to it.
 */
void rpg_matcher_start(rpg_matcher *matcher, lua_State *lua, rpg_bytes subject, rpg_bytes pattern,
                       rpg_pattern_item *items);
/* The end of a match that begins exactly at `start`, or null. */
const char *rpg_match_at(rpg_matcher *matcher, const char *start);

#endif
