/* What scripts have declared in play, and running their files again would not bring back.
 *
 * A save lists these. A load makes the tags again, and checks that the rules are there. Other
 * definitions need no list: they do nothing until something in the world uses them. */
#ifndef RPGL_LATE_DECLARATIONS_H
#define RPGL_LATE_DECLARATIONS_H

#include "base/binding.h"

typedef enum rpgl_declaration_kind {
  RPGL_DECLARES_AGAINST,
  RPGL_DECLARES_DAMAGE_TAG,
  RPGL_DECLARES_RULE
} rpgl_declaration_kind;

typedef struct rpgl_declaration {
  rpgl_declaration_kind kind;
  const char *name;
  const char *tag; /* for a damage type; else empty */
} rpgl_declaration;

/* A list of declarations has each as a string, which is also a key. This adds to the one on top. */
void rpgl_add_declaration(lua_State *lua, rpgl_declaration declaration);
/* It is good while the string is. */
rpgl_declaration rpgl_declaration_in(const char *item);
/* Adds to the binding's list. A tag is left out while a file loads; a rule, outside a callback. */
void rpgl_note_declaration(rpgl_frame *frame, rpgl_declaration declaration);

#endif
