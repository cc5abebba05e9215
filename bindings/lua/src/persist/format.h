/* What the two directions of the binding's branch agree on. docs/saves.md describes the format. */
#ifndef RPGL_FORMAT_H
#define RPGL_FORMAT_H

#include "content/content.h"
#include "rpg/internal/tree.h"

/* The keys of the lists whose members have an object of the scripts'; null for the others. */
extern const char *const rpgl_root_keys[RPG_SAVED_LISTS];
/* By rpgl_route; null ends it. */
extern const char *const rpgl_route_words[];
/* By rpg_forwarding; null ends it. */
extern const char *const rpgl_forwarding_words[];

/* A site is written as its label, a space, and its digest in hexadecimal digits. Those of its
 * branch are left out if it is in none. */
enum { RPGL_DIGEST_DIGITS = 16, RPGL_BRANCH_DIGITS = 4 };

/* For messages: appends one step of a name to the `size` bytes at `text`. */
void rpgl_describe_step(char *text, size_t size, rpgl_path step);

#endif
