/* How a save names the code of a closure that was made in play: as a point among the functions that
 * are written in another function, or at the top of a file. */
#ifndef RPGL_CODE_H
#define RPGL_CODE_H

#include "content/content.h"
#include "places/outlines.h"

typedef struct rpgl_code {
  /* What it is written in: one of these three. */
  rpgl_content *function;
  struct rpgl_code *parent;
  rpgv_value module;
  rpgl_point point;

  /* What rpgl_find_code() has found. */
  bool is_sought;
  const rpgv_proto *proto; /* null if it is gone */
  rpgv_closure *origin;    /* a closure that it is written in, at any depth */

  int64_t number; /* in the save that is being written, from 1 */
  struct rpgl_code *next;
} rpgl_code;

/* Whether it is written in a script's file, or in a function of content. It does not allocate. */
bool rpgl_is_scripts_code(const rpgl_frame *frame, const rpgv_proto *proto);
/* Null if no file has it, as when `load` made it in play. */
rpgl_code *rpgl_name_code(const rpgl_workspace *work, const rpgv_proto *proto);
/* Seeks it in today's scripts. */
bool rpgl_find_code(const rpgl_workspace *work, rpgl_code *code);

/* A function of content that goes by its position in a list may be another once the list has
 * changed. The first gives the code of such a function, or null; the second finds it by that code,
 * or null. */
rpgl_code *rpgl_name_code_in_list(const rpgl_workspace *work, const rpgl_content *record);
rpgl_content *rpgl_find_moved_function(const rpgl_workspace *work, rpgl_code *code,
                                       rpgl_content *by_name);

/* From 1; 0 if it has none of that name. */
int rpgl_position_of_upvalue(const rpgv_proto *proto, const char *name);
/* Pushes a closure of code that has been found. Its implicit upvalues are set, and the rest nil. */
rpgv_closure *rpgl_push_closure_of(rpgl_frame *frame, const rpgl_code *code);
/* For an upvalue that a patch has given it: joins that to the local of its file, or returns false.
 */
bool rpgl_join_new_upvalue(rpgl_frame *frame, rpgv_closure *closure, int position);

#endif
