/* It reads what lua_dump() writes, which is the same for every release of Lua 5.4. Whatever it does
 * not understand counts as doing anything. */
#include "calls/usage.h"

#include <string.h>

#include "base/symbols.h"

/* Enough for the code and constants of any function that is worth the trouble. */
enum { DUMP_SIZE = 8192, MOST_CONSTANTS = 256, EV = 1 /* its register */ };

/* ---- The dump ---- */

typedef struct dump {
  unsigned char bytes[DUMP_SIZE];
  size_t size, at; /* `at` is past `size` once the dump has proved too short */
} dump;

typedef struct constant {
  const char *text; /* null unless it is a string */
  size_t length;
} constant;

typedef struct function {
  int parameters;
  bool has_varargs;
  const unsigned char *code;
  size_t code_length;
  constant constants[MOST_CONSTANTS];
} function;

static int keep_start(lua_State *lua, const void *piece, size_t size, void *context) {
  (void)lua;
  dump *self = context;
  const size_t kept = size < DUMP_SIZE - self->size ? size : DUMP_SIZE - self->size;
  if (kept > 0) {
    memcpy(self->bytes + self->size, piece, kept);
  }
  self->size += kept;
  return kept < size;
}

static const unsigned char *skip(dump *self, size_t size) {
  const bool fits = self->at <= self->size && size <= self->size - self->at;
  const unsigned char *start = self->bytes + (fits ? self->at : 0);
  self->at = fits ? self->at + size : SIZE_MAX;
  return start;
}

static int read_byte(dump *self) { return *skip(self, 1); }

/* Seven bits at a time; the last byte has the eighth set. */
static size_t read_size(dump *self) {
  size_t size = 0;
  for (int byte = 0; byte < 0x80 && self->at <= self->size;) {
    byte = read_byte(self);
    size = size << 7 | (byte & 0x7F);
  }
  return size;
}

static constant read_constant(dump *self) {
  const int tag = read_byte(self);
  if ((tag & 0xF) == LUA_TNUMBER) {
    skip(self, tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number));
  } else if ((tag & 0xF) == LUA_TSTRING) {
    const size_t length = read_size(self) - 1;
    return (constant){(const char *)skip(self, length), length};
  }
  return (constant){0};
}

static bool read_function(dump *self, function *found) {
  static const char header[] = LUA_SIGNATURE "\x54\x00\x19\x93\r\n\x1a\n\x04";
  if (self->size < sizeof header ||
      memcmp(skip(self, sizeof header - 1), header, sizeof header - 1) != 0) {
    return false;
  }
  /* The sizes of an integer and a float, a sample of each, and the number of upvalues. */
  skip(self, 2 + sizeof(lua_Integer) + sizeof(lua_Number) + 1);
  const size_t source_size = read_size(self);
  (void)read_size(self); /* its first line */
  (void)read_size(self); /* and its last */
  found->parameters = read_byte(self);
  found->has_varargs = read_byte(self) != 0;
  skip(self, 1); /* the size of its frame */
  found->code_length = read_size(self);
  found->code = skip(self, found->code_length * sizeof(uint32_t));
  const size_t count = read_size(self);
  for (size_t i = 0; i < MOST_CONSTANTS; i++) {
    found->constants[i] = i < count ? read_constant(self) : (constant){0};
  }
  return source_size == 0 && self->at <= self->size;
}

/* ---- The code ---- */

/* The opcodes that matter here. Those from a FIRST to a LAST take their operands alike. */
enum {
  MOVE = 0,
  GET_TABLE = 12,
  GET_FIELD = 14,
  SET_GLOBAL = 15,
  SET_TABLE = 16,
  SET_FIELD = 18,
  SELF = 20,
  FIRST_OF_TWO_REGISTERS = 34,
  LAST_OF_TWO_REGISTERS = 45,
  METAMETHOD = 46,
  FIRST_UNARY = 49,
  LAST_UNARY = 52,
  JUMP = 56,
  FIRST_COMPARISON = 57,
  LAST_COMPARISON = 59,
  TEST_SET = 67,
  CLOSURE = 79,
  EXTRA_ARGUMENT = 82
};

typedef struct instruction {
  unsigned op, a, b, c;
  bool c_is_constant;
} instruction;

static instruction instruction_at(const function *self, size_t position) {
  uint32_t bits = 0;
  memcpy(&bits, self->code + position * sizeof bits, sizeof bits);
  return (instruction){bits & 0x7F, bits >> 7 & 0xFF, bits >> 16 & 0xFF, bits >> 24,
                       (bits >> 15 & 1) != 0};
}

static bool is_among(unsigned op, unsigned first, unsigned last) {
  return op >= first && op <= last;
}

/* Calls, returns and the like take runs of registers, but those lie above the parameters. */
static bool touches_ev(instruction step) {
  const unsigned op = step.op;
  const bool a_is_register = op != SET_GLOBAL && op != JUMP && op != EXTRA_ARGUMENT;
  const bool b_is_register = op == MOVE || is_among(op, GET_TABLE, GET_FIELD) || op == SET_TABLE ||
                             is_among(op, SELF, METAMETHOD) ||
                             is_among(op, FIRST_UNARY, LAST_UNARY) ||
                             is_among(op, FIRST_COMPARISON, LAST_COMPARISON) || op == TEST_SET;
  const bool c_is_register =
      op == GET_TABLE || is_among(op, FIRST_OF_TWO_REGISTERS, LAST_OF_TWO_REGISTERS) ||
      (!step.c_is_constant && (is_among(op, SET_GLOBAL, SET_FIELD) || op == SELF));
  return op == CLOSURE || (a_is_register && step.a == EV) || (b_is_register && step.b == EV) ||
         (c_is_register && step.c == EV);
}

static rpgl_word word_of(rpgl_frame *frame, constant name) {
  lua_pushlstring(frame->lua, name.text, name.length);
  const rpgl_word word = rpgl_word_at(frame, -1);
  lua_pop(frame->lua, 1);
  return word;
}

/* For `R = ev.NAME`, which `next` follows. */
static bool note_read(rpgl_usage *usage, rpgl_word word, instruction read, instruction next) {
  usage->is_unused = false;
  const bool is_replaced_by_its_field =
      next.op == GET_FIELD && next.a == read.a && next.b == read.a;
  if (word == WORD_PARTS || (word == WORD_TAGS && !is_replaced_by_its_field)) {
    return false;
  }
  if (word == NO_WORD || memchr(usage->words, (int)word, usage->count) != NULL) {
    return true;
  }
  if (usage->count == RPGL_MOST_FIELDS_READ) {
    return false;
  }
  usage->words[usage->count++] = (uint8_t)word;
  return true;
}

rpgl_usage rpgl_usage_of(rpgl_frame *frame, int index) {
  dump bytes = {.size = 0};
  function found;
  lua_pushvalue(frame->lua, index);
  (void)lua_dump(frame->lua, keep_start, &bytes, true);
  lua_pop(frame->lua, 1);
  if (!read_function(&bytes, &found) || found.has_varargs) {
    return (rpgl_usage){0};
  }
  rpgl_usage usage = {.only_reads = true, .is_unused = true};
  /* The last instruction is a `return` of nothing. */
  for (size_t i = 0; found.parameters > EV && usage.only_reads && i + 1 < found.code_length; i++) {
    const instruction step = instruction_at(&found, i);
    usage.only_reads = step.op == GET_FIELD && step.b == EV && step.a != EV
                           ? note_read(&usage, word_of(frame, found.constants[step.c]), step,
                                       instruction_at(&found, i + 1))
                           : !touches_ev(step);
  }
  return usage;
}
