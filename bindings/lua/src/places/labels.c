/* Working out from bytecode what the source calls a value. */
#include "places/labels.h"

#include <string.h>

/* How far a chain such as a.b().c is followed. */
enum { MOST_LINKS = 8 };
/* A table that is made further back is not named, or a long constructor would take quadratic time.
 */
enum { NEARBY = 64 };

rpgl_label rpgl_join_labels(const char *first, const char *second, const char *third) {
  const char *const parts[] = {first, second, third};
  rpgl_label label = {""};
  size_t length = 0;
  for (int i = 0; i < 3; i++)
    for (const char *at = parts[i]; *at != '\0' && length + 1 < sizeof label.text; at++)
      label.text[length++] = *at;
  return label;
}

static rpgl_label label_of(const char *text) { return rpgl_join_labels(text, "", ""); }

static rpgl_label label_of_literal_key(rpgv_value key) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  const bool is_name = rpgv_type(key) == LUA_TSTRING &&
                       strspn(key.as.string->text, letters) == rpgv_length(key.as.string);
  return label_of(is_name ? key.as.string->text : "?");
}

/* A name goes through a register once a function has more than 255 constants. */
static rpgl_label label_of_key_in(const rpgv_proto *proto, int pc, int reg) {
  rpgv_value key = {0};
  const int write = rpgv_local_in(proto, pc, reg) ? -1 : rpgv_last_write(proto, 0, pc, reg);
  return write >= 0 && rpgv_literal_at(proto, write, &key) ? label_of_literal_key(key)
                                                           : label_of("?");
}

rpgl_label rpgl_label_of_key(const rpgv_proto *proto, int pc) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  switch (at.op) {
  case OP_GETUPVAL:
  case OP_SETUPVAL:
    return label_of(proto->captures[at.b].name->text);
  case OP_GETTABUP:
  case OP_GETFIELD:
    return label_of_literal_key(proto->constants[at.c]);
  case OP_SETTABUP:
  case OP_SETFIELD:
    return label_of_literal_key(proto->constants[at.b]);
  case OP_SELF:
    return at.k ? label_of_literal_key(proto->constants[at.c]) : label_of_key_in(proto, pc, at.c);
  case OP_GETTABLE:
  case OP_SETTABLE:
    return label_of_key_in(proto, pc, at.op == OP_GETTABLE ? at.c : at.b);
  default:
    return label_of("?");
  }
}

static rpgl_label label_of_field(rpgl_label table, rpgl_label key) {
  return strcmp(table.text, "_ENV") == 0 ? key : rpgl_join_labels(table.text, ".", key.text);
}

static rpgl_label follow(const rpgv_proto *proto, int first, int pc, int reg, int links) {
  const rpgv_local *local = rpgv_local_in(proto, pc, reg);
  const int write = local || links == 0 ? -1 : rpgv_last_write(proto, first, pc, reg);
  if (write < 0)
    return label_of(local ? local->name->text : "?");
  const rpgv_instruction at = rpgv_decode(proto, write);
  if (at.op == OP_MOVE || (at.op == OP_SELF && reg > at.a))
    return follow(proto, first, write, at.b, links - 1);
  if (rpgv_is_among(at.op, OP_GETTABUP, OP_GETFIELD) || at.op == OP_SELF) {
    return label_of_field(at.op == OP_GETTABUP ? label_of(proto->captures[at.b].name->text)
                                               : follow(proto, first, write, at.b, links - 1),
                          rpgl_label_of_key(proto, write));
  }
  if (at.op == OP_CALL)
    return rpgl_join_labels(follow(proto, first, write, at.a, links - 1).text, "()", "");
  return at.op == OP_GETUPVAL ? rpgl_label_of_key(proto, write) : label_of("?");
}

rpgl_label rpgl_label_of_value(const rpgv_proto *proto, int first, int pc, int reg) {
  return follow(proto, first, pc, reg, MOST_LINKS);
}

rpgl_label rpgl_label_of_function(const rpgv_proto *proto, int pc) {
  const int reg = rpgv_decode(proto, pc).a;
  int use = pc + 1;
  while (use + 1 < proto->code_size && !rpgv_local_in(proto, use, reg) &&
         !rpgv_reads(proto, use, reg))
    use++;
  const rpgv_instruction at = rpgv_decode(proto, use);
  if (rpgv_local_in(proto, use, reg) || at.op == OP_MOVE)
    return rpgl_label_of_value(proto, use, use, rpgv_local_in(proto, use, reg) ? reg : at.a);
  if (at.op == OP_CALL || at.op == OP_TAILCALL)
    return rpgl_join_labels("in ", rpgl_label_of_value(proto, 0, use, at.a).text, "()");
  if (!rpgv_is_among(at.op, OP_SETTABUP, OP_SETFIELD) && at.op != OP_SETUPVAL)
    return label_of("?");
  const rpgl_label key = rpgl_label_of_key(proto, use);
  const rpgl_label table = at.op == OP_SETTABUP || at.op == OP_SETUPVAL
                               ? label_of("?")
                               : rpgl_label_of_value(proto, use - NEARBY, use, at.a);
  return strcmp(table.text, "?") == 0 ? key : label_of_field(table, key);
}

int rpgl_place_in_loop_state(const rpgv_proto *proto, const rpgv_local *local) {
  int place = -1;
  for (const rpgv_local *at = local; at->name->text[0] == '(' && at->start == local->start; at--) {
    place++;
    if (at == proto->locals)
      break;
  }
  return place;
}

rpgl_label rpgl_label_of_local(const rpgv_proto *proto, const rpgv_local *local) {
  static const char *const numeric[] = {" (counter)", " (limit)", " (step)", ""};
  static const char *const generic[] = {" (iterator)", " (state)", " (control)", " (closing)"};
  const int place = rpgl_place_in_loop_state(proto, local);
  if (place < 0)
    return label_of(local->name->text);
  const bool is_numeric = rpgv_decode(proto, local->start).op == OP_FORPREP;
  const rpgv_local *variable = local - place + (is_numeric ? 3 : 4);
  return rpgl_join_labels(variable->name->text, (is_numeric ? numeric : generic)[place & 3], "");
}
