/* Adding guards to compiled functions, and finding the operator behind one. */
#include "vm/guards.h"

#include "vm/threads.h"

#include <assert.h>
#include <lauxlib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { BIAS_OF_IMMEDIATE = 127, BIAS_OF_JUMP = 0xFFFFFF, LARGEST_BX = 0x1FFFF };
enum { JUMPS_IF_TRUE = 1 << 15 };
/* How far before a `..` the loading of a literal operand is sought. */
enum { NEARBY = 32 };

/* An instruction's line is kept as the difference from the one before. A large difference, and
 * every so many, is a mark instead, which stands for an entry in a list of absolute lines. */
enum { ABSOLUTE_MARK = -128, ABSOLUTE_PERIOD = 128 };

typedef struct absolute_line {
  int pc, line;
} absolute_line;

/* ---- Writing a function's code anew ---- */

/* One for each of the old instructions, and one for their end. */
typedef struct origin {
  int start; /* where its guards, or else it, will be */
  bool is_jump_target;
} origin;

/* It only counts while `code` is null. */
typedef struct writer {
  const rpgv_proto *old;
  origin *origins;
  bool guards_order;
  int size, absolute_count;
  int line, previous_line;
  bool has_long_loop;
  uint32_t *code;
  signed char *lines;
  absolute_line *absolute_lines;
} writer;

static void emit(writer *self, uint32_t instruction) {
  const int difference = self->line - self->previous_line;
  const bool is_absolute =
      abs(difference) >= -ABSOLUTE_MARK || (self->size > 0 && self->size % ABSOLUTE_PERIOD == 0);
  if (self->code) {
    self->code[self->size] = instruction;
    self->lines[self->size] = (signed char)(is_absolute ? ABSOLUTE_MARK : difference);
    if (is_absolute)
      self->absolute_lines[self->absolute_count] = (absolute_line){self->size, self->line};
  }
  self->absolute_count += is_absolute;
  self->previous_line = self->line;
  self->size++;
}

static uint32_t jump_by(int distance) {
  return (uint32_t)OP_JMP | (uint32_t)(distance + BIAS_OF_JUMP) << 7;
}

/* Where any instruction with a distance in it leads, or -1. */
static int destination(const rpgv_proto *proto, int pc) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  return at.op == OP_FORPREP || at.op == OP_TFORPREP ? pc + 1 + at.bx : rpgv_jump_target(proto, pc);
}

static uint32_t relocated(writer *self, int pc) {
  const uint32_t instruction = self->old->code[pc];
  const int op = rpgv_decode(self->old, pc).op;
  const int target = destination(self->old, pc);
  if (target < 0 || op == OP_LFALSESKIP)
    return instruction;
  const int distance = self->origins[target].start - (self->size + 1);
  if (op == OP_JMP)
    return jump_by(distance);
  /* Each loop ends in a jump backwards, whose distance is known while counting. */
  self->has_long_loop |= target <= pc && -distance > LARGEST_BX;
  return (instruction & 0x7FFF) | (uint32_t)abs(distance) << 15;
}

static bool is_literal_string(const writer *self, int pc, int reg) {
  const int write = rpgv_last_write(self->old, pc - NEARBY, pc, reg);
  rpgv_value literal;
  if (write < 0 || !rpgv_literal_at(self->old, write, &literal))
    return false;
  for (int later = write + 1; later <= pc; later++)
    if (self->origins[later].is_jump_target)
      return false;
  return rpgv_type(literal) == LUA_TSTRING;
}

static bool is_less_or_equal(rpgv_instruction at) {
  return at.op == OP_LE || at.op == OP_LEI || at.op == OP_GEI;
}

static void emit_call(writer *self, int operand, rpgv_guard_kind kind) {
  emit(self, rpgv_encode(OP_MMBINI, operand, (int)kind, RPGV_GUARD_EVENT));
}

static void emit_guards(writer *self, int pc) {
  const rpgv_instruction at = rpgv_decode(self->old, pc);
  const int spare = self->old->register_count;
  for (int reg = at.a; at.op == OP_CONCAT && reg < at.a + at.b; reg++) {
    if (!is_literal_string(self, pc, reg)) {
      emit(self, rpgv_encode(OP_ADDI, spare, reg, BIAS_OF_IMMEDIATE));
      emit(self, jump_by(1));
      emit_call(self, reg, RPGV_GUARDS_CONCATENATION);
    }
  }
  if (self->guards_order && is_less_or_equal(at)) {
    emit(self, rpgv_encode(OP_ADD, spare, at.a, at.op == OP_LE ? at.b : at.a));
    emit_call(self, at.a, RPGV_GUARDS_ORDER);
  }
  if (at.op == OP_LEN) {
    emit(self, rpgv_encode(OP_NOT, spare, at.b, 0));
    emit_call(self, at.b, RPGV_GUARDS_LENGTH);
    emit(self, rpgv_encode(OP_TEST, spare, 0, 0) | JUMPS_IF_TRUE);
    emit(self, jump_by(1));
  }
}

/* The register of the table whose items the instruction has stored, or -1. A single item cannot
 * make a hole. */
static int filled_table(const rpgv_proto *proto, int pc) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  if (at.op == OP_EXTRAARG) {
    const rpgv_instruction extended = rpgv_decode(proto, pc - 1);
    return extended.op == OP_SETLIST ? extended.a : -1;
  }
  return at.op == OP_SETLIST && !at.k && (at.b != 1 || at.c != 0) ? at.a : -1;
}

static void emit_guard_after(writer *self, int pc) {
  const int table = filled_table(self->old, pc);
  if (table >= 0) {
    emit(self, rpgv_encode(OP_NOT, self->old->register_count, table, 0));
    emit_call(self, table, RPGV_GUARDS_CONSTRUCTOR);
  }
}

static void write_code(writer *self) {
  const rpgv_proto *old = self->old;
  const signed char *differences = old->lines;
  const absolute_line *absolute = old->absolute_lines;
  self->size = self->absolute_count = 0;
  self->line = self->previous_line = old->first_line;
  for (int pc = 0; pc < old->code_size; pc++) {
    self->line =
        differences[pc] == ABSOLUTE_MARK ? (absolute++)->line : self->line + differences[pc];
    self->origins[pc].start = self->size;
    emit_guards(self, pc);
    emit(self, relocated(self, pc));
    emit_guard_after(self, pc);
  }
  self->origins[old->code_size].start = self->size;
}

/* ---- Replacing it ---- */

/* Lua frees these arrays as its own, so they must be on its account. */
static void *resize(lua_State *lua, const void *block, size_t old_size, size_t size) {
  rpgv_shared_state *shared = rpgv_thread_of(lua)->shared_state;
  void *result = shared->allocate(shared->context, (void *)block, old_size, size);
  if (!result && size > 0) {
    lua_gc(lua, LUA_GCCOLLECT);
    result = shared->allocate(shared->context, (void *)block, old_size, size);
  }
  if (result || size == 0)
    shared->debt += (ptrdiff_t)size - (ptrdiff_t)old_size;
  return result;
}

static void free_arrays(lua_State *lua, const rpgv_proto *proto) {
  const size_t size = (size_t)proto->code_size;
  resize(lua, proto->code, proto->code ? size * sizeof *proto->code : 0, 0);
  resize(lua, proto->lines, proto->lines ? size : 0, 0);
  resize(lua, proto->absolute_lines,
         proto->absolute_lines ? (size_t)proto->absolute_line_count * sizeof(absolute_line) : 0, 0);
}

static bool replace_code(lua_State *lua, rpgv_proto *proto, writer *self) {
  rpgv_proto guarded = *proto;
  guarded.code = self->code = resize(lua, NULL, 0, (size_t)self->size * sizeof *self->code);
  guarded.lines = self->lines = resize(lua, NULL, 0, (size_t)self->size);
  guarded.absolute_lines = self->absolute_lines =
      resize(lua, NULL, 0, (size_t)self->absolute_count * sizeof(absolute_line));
  guarded.code_size = self->size;
  guarded.absolute_line_count = self->absolute_count;
  if (!self->code || !self->lines || (!self->absolute_lines && self->absolute_count > 0)) {
    free_arrays(lua, &guarded);
    return false;
  }
  write_code(self);
  free_arrays(lua, proto);
  proto->code = self->code;
  proto->lines = self->lines;
  proto->absolute_lines = self->absolute_lines;
  proto->code_size = proto->line_count = self->size;
  proto->absolute_line_count = self->absolute_count;
  proto->register_count++;
  rpgv_local *locals = (rpgv_local *)proto->locals;
  for (int i = 0; i < proto->local_count; i++) {
    locals[i].start = self->origins[locals[i].start].start;
    locals[i].end = self->origins[locals[i].end].start;
  }
  return true;
}

static int longest_code(const rpgv_proto *proto) {
  int longest = proto->code_size;
  for (int i = 0; i < proto->child_count; i++) {
    const int of_child = longest_code(proto->children[i]);
    longest = of_child > longest ? of_child : longest;
  }
  return longest;
}

static bool may_need_guards(const rpgv_proto *proto, bool guards_order) {
  for (int pc = 0; pc < proto->code_size; pc++) {
    const rpgv_instruction at = rpgv_decode(proto, pc);
    if (at.op == OP_CONCAT || at.op == OP_LEN || filled_table(proto, pc) >= 0 ||
        (guards_order && is_less_or_equal(at)))
      return true;
  }
  return false;
}

/* A function with a loop that guards would make too long for Lua's jumps stays as it is. */
static bool guard_own(lua_State *lua, const rpgv_proto *proto, origin *origins, bool guards_order) {
  assert(proto->register_count < UCHAR_MAX && proto->line_count == proto->code_size);
  memset(origins, 0, ((size_t)proto->code_size + 1) * sizeof *origins);
  for (int pc = 0; pc < proto->code_size; pc++)
    if (destination(proto, pc) >= 0)
      origins[destination(proto, pc)].is_jump_target = true;
  writer self = {.old = proto, .origins = origins, .guards_order = guards_order};
  write_code(&self);
  return self.size == proto->code_size || self.has_long_loop ||
         replace_code(lua, (rpgv_proto *)proto, &self);
}

static bool guard(lua_State *lua, const rpgv_proto *proto, origin *origins, bool guards_order) {
  bool has_memory =
      !may_need_guards(proto, guards_order) || guard_own(lua, proto, origins, guards_order);
  for (int i = 0; has_memory && i < proto->child_count; i++)
    has_memory = guard(lua, proto->children[i], origins, guards_order);
  return has_memory;
}

bool rpgv_add_guards(lua_State *lua, bool guards_order) {
  const rpgv_proto *proto = rpgv_proto_at(lua, -1);
  origin *origins = lua_newuserdatauv(lua, ((size_t)longest_code(proto) + 1) * sizeof *origins, 0);
  const bool has_memory = guard(lua, proto, origins, guards_order);
  lua_pop(lua, 1);
  return has_memory;
}

/* ---- Whether Lua itself tries `__lt` for `<=` ---- */

static int return_nothing(lua_State *lua) {
  (void)lua;
  return 0;
}

static int compare_with_only_less_than(lua_State *lua) {
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, return_nothing);
  lua_setfield(lua, 1, "__lt");
  lua_pushvalue(lua, 1);
  lua_setmetatable(lua, 1);
  lua_compare(lua, 1, 1, LUA_OPLE);
  return 0;
}

bool rpgv_needs_order_guards(lua_State *lua) {
  lua_pushcfunction(lua, compare_with_only_less_than);
  const int status = lua_pcall(lua, 0, 0, 0);
  if (status == LUA_ERRMEM)
    lua_error(lua);
  lua_pop(lua, status != LUA_OK);
  return status != LUA_OK;
}

/* ---- Inside the metamethod ---- */

static const rpgv_call *guarded_call(lua_State *lua) { return rpgv_thread_of(lua)->call->caller; }

rpgv_guarded rpgv_guarded_operator(lua_State *lua) {
  const rpgv_call *call = guarded_call(lua);
  const rpgv_proto *proto = call->function->as.closure->proto;
  int pc = rpgv_pc_of(call);
  const rpgv_instruction guard_call = rpgv_decode(proto, pc++);
  rpgv_guarded guarded = {.kind = (rpgv_guard_kind)guard_call.b, .first = guard_call.a};
  if (guarded.kind == RPGV_GUARDS_LENGTH) {
    guarded.second = rpgv_decode(proto, pc + 2).a;
  } else if (guarded.kind == RPGV_GUARDS_ORDER) {
    const rpgv_instruction at = rpgv_decode(proto, pc);
    guarded.second = at.op == OP_LE ? at.b : at.a;
  } else if (guarded.kind == RPGV_GUARDS_CONCATENATION) {
    while (rpgv_decode(proto, pc).op == OP_ADDI)
      pc += 3;
    guarded.first = rpgv_decode(proto, pc).a;
    guarded.count = rpgv_decode(proto, pc).b;
  }
  return guarded;
}

rpgv_slot *rpgv_guarded_register(lua_State *lua, int reg) {
  return guarded_call(lua)->function + 1 + reg;
}

/* Lua stores the result in the register that the instruction before the call names. For a jump that
 * is one in use, so the result is what it holds. */
int rpgv_leave_guard(lua_State *lua) {
  const rpgv_call *call = guarded_call(lua);
  const int reg = rpgv_decode(call->function->as.closure->proto, rpgv_pc_of(call) - 1).a;
  rpgv_push(lua, rpgv_read(rpgv_guarded_register(lua, reg)));
  return 1;
}
