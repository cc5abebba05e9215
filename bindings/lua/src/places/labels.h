/* What the source calls the things in a function's bytecode. A label has names in it, but no number
 * or text, since a patch may change those. */
#ifndef RPGL_LABELS_H
#define RPGL_LABELS_H

#include "vm/bytecode.h"

/* A longer one is cut. */
typedef struct rpgl_label {
  char text[64];
} rpgl_label;

rpgl_label rpgl_join_labels(const char *first, const char *second, const char *third);

/* Of what the register holds when `pc` is reached: "boss.hp", "rpg.now()", or "?". Instructions
 * before `first` are not looked at. */
rpgl_label rpgl_label_of_value(const rpgv_proto *proto, int first, int pc, int reg);
/* Of the field or variable that the instruction reads or assigns, without its table. */
rpgl_label rpgl_label_of_key(const rpgv_proto *proto, int pc);
/* Of the function that the instruction makes, by where it goes: "Purse.add", "in hero.watch()". */
rpgl_label rpgl_label_of_function(const rpgv_proto *proto, int pc);

/* Lua keeps the state of a `for` in locals without names. Their place among those of the loop, from
 * 0; or -1 for any other local. */
int rpgl_place_in_loop_state(const rpgv_proto *proto, const rpgv_local *local);
/* Its name; or for a loop's state, that of the loop's variable and its role: "stage (step)". */
rpgl_label rpgl_label_of_local(const rpgv_proto *proto, const rpgv_local *local);

#endif
