#include "calls/usage.h"

#include <string.h>

#include "base/symbols.h"
#include "vm/bytecode.h"

enum { EV = 1 /* its register */ };

static rpgl_word word_of(rpgl_frame *frame, rpgv_value name) {
  rpgv_push(frame->lua, name);
  const rpgl_word word = rpgl_word_at(frame, -1);
  lua_pop(frame->lua, 1);
  return word;
}

/* For `R = ev.NAME`, which `next` follows. */
static bool note_read(rpgl_usage *usage, rpgl_word word, rpgv_instruction read,
                      rpgv_instruction next) {
  usage->is_unused = false;
  const bool is_replaced_by_its_field =
      next.op == OP_GETFIELD && next.a == read.a && next.b == read.a;
  if (word == WORD_PARTS || (word == WORD_TAGS && !is_replaced_by_its_field))
    return false;
  if (word == NO_WORD || memchr(usage->words, (int)word, usage->count) != NULL)
    return true;
  if (usage->count == RPGL_MOST_FIELDS_READ)
    return false;
  usage->words[usage->count++] = (uint8_t)word;
  return true;
}

rpgl_usage rpgl_usage_of(rpgl_frame *frame, int index) {
  const rpgv_value function = rpgv_at(frame->lua, index);
  if (function.tag != RPGV_CLOSURE || function.as.closure->proto->is_vararg)
    return (rpgl_usage){0};
  const rpgv_proto *proto = function.as.closure->proto;
  rpgl_usage usage = {.only_reads = true, .is_unused = true};
  for (int pc = 0; proto->parameter_count > EV && usage.only_reads && pc < proto->code_size; pc++) {
    const rpgv_instruction at = rpgv_decode(proto, pc);
    usage.only_reads = at.op == OP_GETFIELD && at.b == EV && at.a != EV
                           ? note_read(&usage, word_of(frame, proto->constants[at.c]), at,
                                       rpgv_decode(proto, pc + 1))
                           : !rpgv_reads(proto, pc, EV) && !rpgv_writes(proto, pc, EV);
  }
  return usage;
}
