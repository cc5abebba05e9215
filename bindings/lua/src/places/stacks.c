/* Taking a waiting coroutine's frames apart, and building them again. */
#include "places/stacks.h"

#include <string.h>

#include "api/event_tables.h"

#include "vm/threads.h"

/* The register of a rule's `ev`. A run that never mentions it may have been given nil in its place
 * (base/callbacks.h), so it is not saved then, and comes from the engine if a patch uses it. */
enum { EV = 1 };

/* ---- Taking a stack ---- */

static bool is_of_lua(const rpgv_call *call) { return call->function->tag == RPGV_CLOSURE; }

static const rpgv_proto *proto_of(const rpgv_call *call) {
  return call->function->as.closure->proto;
}

static bool is_protected_call(const rpgl_binding *binding, const rpgv_call *call) {
  const rpgv_value function = rpgv_read(call->function);
  return rpgv_is_same(function, binding->content.pcall) ||
         rpgv_is_same(function, binding->content.xpcall);
}

/* Counts the frame's variables that are left to close from a register up, and lists them too,
 * oldest first, unless `values` has none. */
static size_t list_closing(const rpgv_thread *thread, const rpgv_call *call, int first,
                           rpgl_values values) {
  size_t count = 0;
  for (const rpgv_slot *slot = NULL;
       (slot = rpgv_next_closable(thread, slot)) != NULL && slot > call->function + first;)
    if (slot < call->callee->function && ++count <= values.count)
      values.items[values.count - count] = rpgv_read(slot);
  return count;
}

static rpgl_values take_closing(const rpgl_workspace *work, const rpgv_thread *thread,
                                const rpgv_call *call, int first) {
  const size_t count = list_closing(thread, call, first, (rpgl_values){0});
  const rpgl_values closing = {RPGL_WORK_NEW(work, rpgv_value, count), count};
  list_closing(thread, call, first, closing);
  return closing;
}

static bool is_stock_pairs(const rpgl_binding *binding, const rpgv_call *call) {
  return rpgv_is_same(rpgv_read(call->function), binding->content.stock_pairs);
}

static bool is_forwarded(const rpgl_binding *binding, const rpgv_call *call) {
  return call->continuation == rpg_finish_forwarding || is_stock_pairs(binding, call);
}

bool rpgl_can_take_stack(const rpgl_binding *binding, lua_State *thread) {
  bool can = true;
  for (const rpgv_call *call = rpgv_thread_of(thread)->call->caller; can && call->caller;
       call = call->caller) {
    can = rpgv_is_plain_call(call) &&
          (is_of_lua(call) ? !rpgv_is_stripped(proto_of(call))
                           : is_forwarded(binding, call) || is_protected_call(binding, call));
  }
  return can;
}

static rpgl_values copy_slots(const rpgl_workspace *work, const rpgv_slot *slots, int count) {
  const rpgl_values values = {RPGL_WORK_NEW(work, rpgv_value, (size_t)count), (size_t)count};
  for (int i = 0; i < count; i++)
    values.items[i] = rpgv_read(&slots[i]);
  return values;
}

static bool mentions_event(const rpgv_proto *proto) {
  for (int pc = 0; proto->parameter_count > EV && pc < proto->code_size; pc++)
    if (rpgv_reads(proto, pc, EV) || rpgv_writes(proto, pc, EV))
      return true;
  return false;
}

static void take_registers(const rpgl_workspace *work, const rpgv_call *call,
                           rpgl_stack_frame *frame) {
  const rpgl_place *place = frame->place;
  rpgl_named_value *next = RPGL_WORK_NEW(work, rpgl_named_value, (size_t)place->register_count);
  const bool is_of_rule = !call->caller->caller && !frame->is_tail_call;
  for (int reg = 0; reg < place->register_count; reg++) {
    const rpgl_register *self = &place->registers[reg];
    const rpgv_slot *slot = call->function + 1 + reg;
    if (self->role == RPGL_LITERAL ||
        (is_of_rule && reg == EV && place->proto->parameter_count > EV && !self->is_read_later &&
         !mentions_event(place->proto)))
      continue;
    rpgl_named_values *list = self->role == RPGL_LOCAL ? &frame->locals : &frame->pending;
    list->items = list->count++ == 0 ? next : list->items;
    *next++ =
        (rpgl_named_value){self->label.text, rpgv_read(slot), .is_spent = !self->is_read_later,
                           .variable = self->is_captured ? slot : NULL};
  }
}

/* A sandbox's `xpcall` wraps it, and Lua's own leaves it among its arguments. */
static rpgv_value handler_of(const rpgl_frame *frame, const rpgv_call *call) {
  const rpgv_slot *slots = call->function + 1;
  if (!rpgv_is_same(rpgv_read(call->function), frame->binding->content.xpcall))
    return RPGV_NIL;
  return frame->is_sandbox ? slots[0].as.c_closure->upvalues[0] : rpgv_read(&slots[1]);
}

static rpgl_stack_frame take_c_frame(const rpgl_workspace *work, const rpgv_thread *thread,
                                     const rpgv_call *call) {
  const rpgv_slot *slots = call->function + 1;
  if (is_stock_pairs(work->frame->binding, call))
    return (rpgl_stack_frame){.is_forwarded = true, .forwarding = RPG_RETURN_THREE};
  if (is_forwarded(work->frame->binding, call))
    return (rpgl_stack_frame){.is_forwarded = true, .forwarding = (rpg_forwarding)call->context};
  rpgl_stack_frame frame = {.handler = handler_of(work->frame, call)};
  if (rpgv_is_unwinding(call)) { /* The error lies just below the `__close` that is running. */
    frame.operands = copy_slots(work, slots + rpgv_callee_register(call) - 1, 1);
    frame.closing = take_closing(work, thread, call, 0);
  }
  return frame;
}

static rpgl_stack_frame take_frame(const rpgl_workspace *work, const rpgv_thread *thread,
                                   const rpgv_call *call) {
  const rpgv_slot *registers = call->function + 1;
  const rpgv_proto *proto = proto_of(call);
  const rpgv_instruction at = rpgv_decode(proto, rpgv_pc_of(call));
  rpgl_stack_frame frame = {.function = rpgv_read(call->function),
                            .place = rpgl_place_at(work, proto, rpgv_pc_of(call)),
                            .is_tail_call = rpgv_is_tail_call(call),
                            .is_vararg = proto->is_vararg};
  take_registers(work, call, &frame);
  if (proto->is_vararg)
    frame.varargs = copy_slots(work, call->function - call->vararg_count, call->vararg_count);
  if (at.op == OP_CONCAT || at.op == OP_RETURN) {
    frame.operands =
        copy_slots(work, registers + at.a,
                   at.op == OP_RETURN ? call->return_count : rpgv_callee_register(call) - at.a);
  }
  if (at.op == OP_CLOSE || at.op == OP_RETURN)
    frame.closing = take_closing(work, thread, call, frame.place->register_count);
  return frame;
}

rpgl_stack rpgl_take_stack(const rpgl_workspace *work, lua_State *thread) {
  const rpgv_thread *self = rpgv_thread_of(thread);
  rpgl_stack stack = {.awaits = self->call->continuation ? (int)self->call->context : 0};
  for (const rpgv_call *call = self->call->caller; call->caller; call = call->caller)
    stack.count += 1 + rpgv_negates_callee(call);
  stack.frames = RPGL_WORK_NEW(work, rpgl_stack_frame, stack.count);
  size_t i = stack.count;
  for (const rpgv_call *call = self->call->caller; call->caller; call = call->caller) {
    if (rpgv_negates_callee(call)) /* Any Lua can do that through a forwarded call. */
      stack.frames[--i] =
          (rpgl_stack_frame){.is_forwarded = true, .forwarding = RPG_RETURN_NEGATION};
    stack.frames[--i] = (is_of_lua(call) ? take_frame : take_c_frame)(work, self, call);
  }
  return stack;
}

/* ---- Fitting a frame to today's code. Each function gives null, or what is wrong. ---- */

typedef struct fitting {
  const rpgl_workspace *work;
  const rpgl_stack_frame *saved;
  const rpgl_place *place;
  bool is_of_rule; /* the engine called it */
  const rpg_event *event;
  rpgv_register *registers;
  int count;
  size_t pending_taken;
  int shared_count;
} fitting;

static const char *const OTHER_STATEMENT = "its statement has changed";

static rpgl_named_value *local_named(const rpgl_stack_frame *saved, const char *name) {
  for (size_t i = 0; i < saved->locals.count; i++)
    if (strcmp(saved->locals.items[i].name, name) == 0)
      return &saved->locals.items[i];
  return NULL;
}

/* If a patch has changed how many locals share a name, nothing tells which is which. */
static bool has_same_namesakes(const fitting *self, const char *name) {
  const size_t length = strcspn(name, "#");
  int difference = 0;
  for (size_t i = 0; i < self->saved->locals.count; i++) {
    const char *other = self->saved->locals.items[i].name;
    difference += strcspn(other, "#") == length && strncmp(other, name, length) == 0;
  }
  for (int reg = 0; reg < self->count && self->place->registers[reg].local; reg++) {
    const char *other = self->place->registers[reg].label.text;
    difference -= strcspn(other, "#") == length && strncmp(other, name, length) == 0;
  }
  return difference == 0;
}

static const char *fit_local(fitting *self, int reg) {
  rpgl_frame *frame = self->work->frame;
  const rpgl_register *today = &self->place->registers[reg];
  rpgl_named_value *saved = local_named(self->saved, today->label.text);
  rpgv_register *target = &self->registers[reg];
  if (!saved && self->is_of_rule && reg == EV && self->place->proto->parameter_count > EV) {
    if (today->is_read_later) {
      rpgl_push_event(frame, self->event); /* The event keeps this table. */
      target->value = rpgv_pop(frame->lua);
    }
    return NULL;
  }
  if (today->is_read_later && (!saved || !has_same_namesakes(self, today->label.text))) {
    return lua_pushfstring(frame->lua, "the code after it needs the local '%s', which is new",
                           today->label.text);
  }
  if (saved) {
    target->value = saved->value;
    target->is_closable =
        today->is_closable && !rpgv_is_nil(saved->value) && saved->value.tag != LUA_TBOOLEAN;
    target->is_shared = saved->variable && today->is_captured;
    saved->upvalue = target->is_shared ? ++self->shared_count : 0;
  }
  return NULL;
}

static const char *fit_temporary(fitting *self, int reg) {
  const rpgl_register *today = &self->place->registers[reg];
  const rpgl_named_values *pending = &self->saved->pending;
  if (today->role == RPGL_LITERAL) {
    self->registers[reg].value = today->literal;
    return NULL;
  }
  if (self->pending_taken == pending->count)
    return OTHER_STATEMENT;
  const rpgl_named_value *saved = &pending->items[self->pending_taken++];
  self->registers[reg].value = saved->value;
  const bool fits = strcmp(saved->name, today->label.text) == 0 &&
                    (!today->is_constructed_table || saved->value.tag == RPGV_TABLE);
  return fits ? NULL : OTHER_STATEMENT;
}

static const char *check_loops(const fitting *self) {
  for (int reg = 0; reg < self->count; reg++) {
    const rpgv_register *state = &self->registers[reg];
    if (self->place->registers[reg].begins_numeric_loop &&
        (rpgv_type(state->value) != LUA_TNUMBER || state[1].value.tag != state->value.tag ||
         state[2].value.tag != state->value.tag))
      return "the state of a loop is damaged";
  }
  return NULL;
}

/* Operands have their registers. What is left to close takes the first that are free. */
static const char *fit_operands(fitting *self) {
  const rpgv_instruction at = rpgv_decode(self->place->proto, self->place->pc);
  const rpgl_values operands = self->saved->operands;
  const rpgl_values closing = self->saved->closing;
  const size_t count = operands.count;
  const bool fits = at.op == OP_CONCAT   ? count >= 2 && count <= (size_t)at.b && !closing.count
                    : at.op == OP_RETURN ? at.b == 0 || count == (size_t)at.b - 1
                                         : count == 0 && (at.op == OP_CLOSE || !closing.count);
  const int start = at.op == OP_RETURN ? at.a : self->count;
  if (!fits)
    return OTHER_STATEMENT;
  const int end = start + (int)count;
  int reg = self->count;
  for (size_t i = 0; i < closing.count; i++, reg++) {
    reg = rpgv_is_among(reg, start, end - 1) ? end : reg;
    self->registers[reg] = (rpgv_register){closing.items[i], .is_closable = true};
  }
  for (size_t i = 0; i < count; i++)
    self->registers[(size_t)start + i].value = operands.items[i];
  self->count = reg > end ? reg : end;
  return NULL;
}

static const char *fit_registers(fitting *self) {
  const char *fault = NULL;
  const rpgv_instruction at = rpgv_decode(self->place->proto, self->place->pc);
  self->count = self->place->register_count;
  self->registers = RPGL_WORK_NEW(self->work, rpgv_register,
                                  (size_t)(at.op == OP_RETURN ? at.a : self->count) +
                                      self->saved->operands.count + self->saved->closing.count);
  if (self->place->proto->is_vararg && !self->saved->is_vararg)
    return "its function now takes '...'";
  for (int reg = 0; reg < self->count && !fault; reg++)
    fault = (self->place->registers[reg].local ? fit_local : fit_temporary)(self, reg);
  if (!fault && self->pending_taken < self->saved->pending.count)
    return OTHER_STATEMENT;
  fault = fault ? fault : check_loops(self);
  return fault ? fault : fit_operands(self);
}

static const rpgl_site *find_call(const rpgl_workspace *work, rpgl_call_point *call,
                                  const rpgv_proto *proto) {
  if (call->sought_in != proto) {
    const char *label = rpgl_site_at(call->point)->label.text;
    const rpgl_site *site =
        rpgl_find_point(work, call->point, rpgl_outline_of_calls(work, proto, label));
    call->sought_in = proto;
    call->found = site && rpgl_can_call(rpgv_decode(proto, site->pc)) ? site : NULL;
  }
  return call->found;
}

static const char *fit_frame(const rpgl_workspace *work, const rpgl_stack_frame *saved,
                             bool is_outermost, const rpg_event *event, rpgv_frame *frame) {
  const rpgv_proto *proto = saved->function.as.closure->proto;
  const rpgl_site *site = find_call(work, saved->point, proto);
  if (!site)
    return "that is gone, or cannot be told from others like it";
  fitting self = {work, saved, rpgl_place_at(work, proto, site->pc),
                  .is_of_rule = is_outermost && !saved->is_tail_call, .event = event};
  const char *fault = fit_registers(&self);
  if (fault)
    return fault;
  *frame = (rpgv_frame){.function = saved->function,
                        .pc = site->pc,
                        .registers = self.registers,
                        .register_count = self.count,
                        .varargs = saved->varargs.items,
                        .vararg_count = proto->is_vararg ? (int)saved->varargs.count : 0,
                        .is_tail_call = saved->is_tail_call,
                        .return_count = (int)saved->operands.count};
  return NULL;
}

/* ---- Making a thread ---- */

static rpgv_frame make_c_frame(const rpgl_workspace *work, const rpgl_stack_frame *saved) {
  const rpgl_content_set *content = &work->frame->binding->content;
  if (saved->is_forwarded) {
    lua_pushcfunction(work->frame->lua, rpg_forward_again);
    return (rpgv_frame){.function = rpgv_pop(work->frame->lua),
                        .argument = {{.integer = saved->forwarding}, RPGV_INTEGER}};
  }
  const size_t count = saved->operands.count > 0 ? saved->closing.count + 1 : 0;
  rpgv_register *registers = RPGL_WORK_NEW(work, rpgv_register, count);
  for (size_t i = 0; i < count; i++) {
    registers[i].is_closable = i < saved->closing.count;
    registers[i].value =
        registers[i].is_closable ? saved->closing.items[i] : saved->operands.items[0];
  }
  return (rpgv_frame){.function = rpgv_is_nil(saved->handler) ? content->pcall : content->xpcall,
                      .argument = saved->handler,
                      .registers = registers,
                      .register_count = (int)count};
}

static const char *push_reason(lua_State *lua, const rpgl_stack_frame *frame, const char *fault) {
  lua_Debug function;
  rpgv_push(lua, frame->function);
  lua_getinfo(lua, ">S", &function);
  return lua_pushfstring(lua, "it waits at '%s' in the function at %s:%d, but %s",
                         rpgl_site_at(frame->point->point)->label.text, function.short_src,
                         function.linedefined, fault);
}

static void note_holders(lua_State *lua, const rpgl_stack *stack) {
  for (size_t i = 0; i < stack->count; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i + 1);
    const rpgv_value holder = rpgv_pop(lua);
    const rpgl_named_values *locals = &stack->frames[i].locals;
    for (size_t n = 0; n < locals->count; n++)
      locals->items[n].holder = locals->items[n].upvalue > 0 ? holder.as.closure : NULL;
  }
}

const char *rpgl_push_thread(const rpgl_workspace *work, int stubs, const rpgl_stack *stack,
                             const rpg_event *event) {
  lua_State *lua = work->frame->lua;
  const rpgl_binding *binding = work->frame->binding;
  const int top = lua_gettop(lua);
  rpgv_frame *frames = RPGL_WORK_NEW(work, rpgv_frame, stack->count);
  for (size_t i = 0; i < stack->count; i++) {
    const rpgl_stack_frame *saved = &stack->frames[i];
    if (rpgv_is_nil(saved->function)) {
      frames[i] = make_c_frame(work, saved);
      continue;
    }
    const char *fault = fit_frame(work, saved, i == 0, event, &frames[i]);
    if (fault) {
      const char *reason = push_reason(lua, saved, fault);
      lua_copy(lua, -1, top + 1);
      lua_settop(lua, top + 1);
      return reason;
    }
  }
  lua_State *thread = lua_newthread(lua);
  rpgl_push_ref(lua, binding->restored_wait_ref);
  lua_pushinteger(lua, stack->awaits);
  rpgv_build_thread(lua, stubs, thread, frames, stack->count);
  note_holders(lua, stack);
  return NULL;
}

void rpgl_supply_event(rpgl_frame *frame, lua_State *old, lua_State *thread,
                       const rpg_event *event) {
  const rpgv_call *before = rpgv_outermost_call(rpgv_thread_of(old));
  const rpgv_call *call = rpgv_outermost_call(rpgv_thread_of(thread));
  if (is_of_lua(call) && !rpgv_is_tail_call(call) && !mentions_event(proto_of(before)) &&
      mentions_event(proto_of(call)) && rpgv_callee_register(call) > EV &&
      rpgv_decode(proto_of(call), rpgv_pc_of(call)).op != OP_RETURN) {
    rpgl_push_event(frame, event);
    rpgv_write(call->function + 1 + EV, rpgv_pop(frame->lua));
  }
}
