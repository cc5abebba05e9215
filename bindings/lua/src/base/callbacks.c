/* Anchoring callbacks, and finding their usage of `ev`. */
#include "base/callbacks.h"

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

static rpgl_usage usage_of(rpgl_frame *frame, int index) {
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

void rpgl_forget_usage(rpgl_binding *binding, uint32_t anchor) {
  rpgl_usage *usage = rpgl_usage_at(binding, anchor);
  if (usage)
    usage->only_reads = false;
}

rpg_callback rpgl_plain_callback(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TFUNCTION)
    rpgl_fail_type(frame, input, "a function");
  const uint32_t anchor = rpgl_anchor(frame, input.index);
  rpgl_forget_usage(frame->binding, anchor);
  return rpgl_callback_to(frame, anchor);
}

rpg_callback rpgl_callback(rpgl_frame *frame, rpgl_input input) {
  rpgl_binding *binding = frame->binding;
  const rpg_callback callback = rpgl_plain_callback(frame, input);
  /* Outside a sandbox, the debug library reaches any parameter. */
  if (binding->host.is_sandbox) {
    const rpgl_usage usage = usage_of(frame, input.index);
    rpgl_reserve(frame->lua, &binding->usages, ((size_t)callback.ref + 1) * sizeof usage);
    ((rpgl_usage *)binding->usages.data)[callback.ref] = usage;
  }
  return callback;
}
