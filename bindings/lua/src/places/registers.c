/* Which registers are live at a call, and what they are called. */
#include "places/registers.h"

#include <stdio.h>
#include <string.h>

/* ---- Locals ---- */

static bool is_read_between(const rpgv_proto *proto, int first, int end, int reg, bool by_closure) {
  for (int pc = first; pc < end; pc++)
    if (rpgv_reads(proto, pc, reg) && (!by_closure || rpgv_decode(proto, pc).op == OP_CLOSURE))
      return true;
  return false;
}

/* The first instruction of the local's scope that can be reached from `pc` without leaving it. */
static int first_reachable(const rpgv_proto *proto, int pc, const rpgv_local *local) {
  int first = pc + 1;
  for (int at = local->end - 1; at >= first; at--) {
    const int target = rpgv_jump_target(proto, at);
    first = rpgv_is_among(target, local->start, first) ? target : first;
  }
  return first;
}

static rpgl_label unique_label(const rpgl_place *place, int reg) {
  const rpgl_label label = rpgl_label_of_local(place->proto, place->registers[reg].local);
  int count = 1;
  for (int i = 0; i < reg; i++)
    count += !strcmp(rpgl_label_of_local(place->proto, place->registers[i].local).text, label.text);
  /* A label is cut short of the suffix, so that long names stay apart. */
  rpgl_label unique;
  snprintf(unique.text, sizeof unique.text, "%.48s#%d", label.text, count);
  return count > 1 ? unique : label;
}

static void describe_local(const rpgl_place *place, int reg) {
  const rpgv_proto *proto = place->proto;
  rpgl_register *self = &place->registers[reg];
  const rpgv_local *local = self->local;
  const rpgv_instruction first = rpgv_decode(proto, local->start);
  const int in_loop = rpgl_place_in_loop_state(proto, local);
  self->label = unique_label(place, reg);
  /* A `local function` captures itself just before its scope begins. */
  self->is_captured =
      is_read_between(proto, local->start - (local->start > 0), local->end, reg, true);
  self->is_closable = (first.op == OP_TBC && first.a == reg) || in_loop == 3;
  self->begins_numeric_loop = in_loop == 0 && first.op == OP_FORPREP;
  self->is_read_later =
      self->is_closable || in_loop >= 0 ||
      is_read_between(proto, first_reachable(proto, place->pc, local), local->end, reg, false);
}

/* ---- Temporaries ---- */

/* As in `a or 1`: the last write before `pc` need not have run. */
static bool may_be_skipped(const rpgv_proto *proto, int write, int pc) {
  for (int at = 0; at < write; at++)
    if (rpgv_is_among(rpgv_jump_target(proto, at), write + 1, pc))
      return true;
  return false;
}

/* `pc` is where the interrupted operation begins. */
static void describe_temporary(const rpgv_proto *proto, int pc, int reg, rpgl_register *self) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  const int write = rpgv_last_write(proto, 0, pc, reg);
  self->role = RPGL_PENDING;
  self->label = (rpgl_label){"?"};
  if (at.op == OP_SELF && reg >= at.a) { /* the object is in place, and the method is to come */
    self->role = reg == at.a ? RPGL_LITERAL : RPGL_PENDING;
  } else if (write < 0 || may_be_skipped(proto, write, pc)) {
    return;
  } else if (rpgv_literal_at(proto, write, &self->literal)) {
    self->role = RPGL_LITERAL;
  } else {
    self->is_constructed_table = rpgv_decode(proto, write).op == OP_NEWTABLE;
    self->label =
        self->is_constructed_table ? (rpgl_label){"{}"} : rpgl_label_of_value(proto, 0, pc, reg);
  }
}

/* Expressions jump only forwards, so the first later use of a temporary decides. */
static bool is_pending_after(const rpgv_proto *proto, int pc, int reg) {
  while (++pc < proto->code_size) {
    if (rpgv_reads(proto, pc, reg) || rpgv_local_in(proto, pc, reg))
      return true;
    if (rpgv_writes(proto, pc, reg))
      break;
  }
  return false;
}

static int count_locals(const rpgv_proto *proto, int pc) {
  int count = 0;
  while (rpgv_local_in(proto, pc, count))
    count++;
  return count;
}

/* `start` is where the operation at `pc` begins. */
static int count_registers(const rpgv_proto *proto, int start, int pc) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  switch (at.op) {
  case OP_CALL:
  case OP_TAILCALL:
  case OP_CONCAT:
  case OP_CLOSE:
    return at.a;
  case OP_TFORCALL:
    return at.a + 4;
  case OP_SELF:
    return at.a + 2;
  case OP_RETURN:
    return 0;
  default:
    break;
  }
  const int locals = count_locals(proto, pc);
  int count = proto->register_count;
  while (count > locals &&
         (rpgv_writes(proto, start, count - 1) || !is_pending_after(proto, pc, count - 1)))
    count--;
  return count;
}

rpgl_place *rpgl_place_at(const rpgl_workspace *work, const rpgv_proto *proto, int pc) {
  rpgl_place *place = rpgl_recall(work, &proto->code[pc]);
  if (place)
    return place;
  /* Arithmetic leaves its metamethod to the instruction after it. */
  const int start = pc - rpgv_is_among(rpgv_decode(proto, pc).op, OP_MMBIN, OP_MMBINK);
  const int count = count_registers(proto, start, pc);
  place = RPGL_WORK_NEW(work, rpgl_place, 1);
  *place = (rpgl_place){proto, pc, rpgl_point_of_call(work, proto, pc),
                        RPGL_WORK_NEW(work, rpgl_register, (size_t)count), .register_count = count};
  for (int reg = 0; reg < count; reg++) {
    place->registers[reg].local = rpgv_local_in(proto, pc, reg);
    if (place->registers[reg].local)
      describe_local(place, reg);
    else
      describe_temporary(proto, start, reg, &place->registers[reg]);
  }
  rpgl_note(work, &proto->code[pc], place);
  return place;
}
