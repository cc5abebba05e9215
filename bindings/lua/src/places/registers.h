/* What a function's registers hold while it stands at an instruction that has called another. */
#ifndef RPGL_REGISTERS_H
#define RPGL_REGISTERS_H

#include "places/outlines.h"

typedef enum rpgl_role {
  RPGL_LOCAL,
  RPGL_PENDING, /* a part of the statement that has been evaluated, such as an earlier argument */
  RPGL_LITERAL  /* such a part that stands in the code, and so is not saved */
} rpgl_role;

typedef struct rpgl_register {
  rpgl_role role;
  rpgl_label label; /* a second local of one name is "NAME#2" */
  rpgv_value literal;
  const rpgv_local *local;
  bool is_captured, is_closable;
  bool is_read_later; /* if not, the code can go on without the local's value */
  /* Lua takes these on trust. */
  bool begins_numeric_loop, is_constructed_table;
} rpgl_register;

typedef struct rpgl_place {
  const rpgv_proto *proto;
  int pc;
  rpgl_point point;
  /* They end where the operands of a concatenation begin, or the variables that are being closed.
   */
  rpgl_register *registers;
  int register_count;
  int64_t number; /* in the save that is being written, from 1 */
  struct rpgl_place *next;
} rpgl_place;

rpgl_place *rpgl_place_at(const rpgl_workspace *work, const rpgv_proto *proto, int pc);

#endif
