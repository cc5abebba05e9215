/* Splits a script into segments, and writes a budget check before those that need one. */
#include "compiler/budget_checks.h"

#include "budget/memory.h"
#include "compiler/tokens.h"

#include <assert.h>
#include <string.h>

#define LEFT "_RPG_LEFT"
#define PAY "_RPG_PAY"
/* A budget check comes first in the body, so the counter is the function's first upvalue. */
#define PROLOGUE "local " LEFT "," PAY "=0,...return function(...)"
#define EPILOGUE " end"

typedef struct check_form {
  const char *before_cost, *after_cost;
} check_form;

static const check_form WITH_A_LOCAL = {";do local n=" LEFT "-",
                                        " " LEFT "=n if n<0 then " PAY "()end end "};
/* Lua allows a function 200 locals at a time, and 32,767 in all. */
static const check_form WITHOUT_A_LOCAL = {";" LEFT "=" LEFT "-",
                                           " if " LEFT "<0 then " PAY "()end "};

enum {
  TOKENS_PER_INSTRUCTION = 3,
  /* Beyond its tokens, `..` makes a string, and a round of a generic `for` calls its iterator. */
  TOKENS_PER_CONCATENATION = 36,
  TOKENS_PER_ITERATION = 6,
  /* Making a table or a closure, and collecting it again. */
  TOKENS_PER_OBJECT = 30,
  /* In instructions: compiling a chunk, and each of its tokens. */
  CHUNK_COST = 300,
  TOKEN_COST = 10,
  /* Statements share a budget check up to this length, though a branch or a `return` may skip some.
   */
  SHARED_TOKENS = 96,
  /* Lua gives up at 200. */
  MOST_OPEN_BLOCKS = 256,
  FIRST_CAPACITY = 64
};

#define NO_SEGMENT SIZE_MAX

/* A statement, or several, without the blocks inside. */
typedef struct segment {
  size_t start;
  size_t tokens;
  /* An earlier segment that always runs just before this one, so that its budget check can charge
   * for both. None at the top of a function or loop, and after a label. */
  size_t payer;
  bool is_while, is_generic_for;
} segment;

typedef struct block {
  size_t first;   /* its first segment; for a branch, the `if` */
  size_t latest;  /* the payer of the next */
  size_t growing; /* takes the tokens that come */
  size_t open_tables;
} block;

typedef struct analysis {
  lua_State *lua;
  segment *segments; /* a userdata, on top of the stack */
  size_t count, capacity;
  size_t token_count;
  block *top;
  block blocks[MOST_OPEN_BLOCKS];
  rpg_token previous;
  bool in_parameters, in_label, after_label;
} analysis;

static size_t add_segment(analysis *self, size_t start, size_t payer) {
  if (self->count == self->capacity) {
    self->capacity *= 2;
    segment *larger = lua_newuserdatauv(self->lua, self->capacity * sizeof *larger, 0);
    self->segments = memcpy(larger, self->segments, self->count * sizeof *larger);
    lua_replace(self->lua, -2);
  }
  self->segments[self->count] = (segment){.start = start, .payer = payer};
  return self->count++;
}

static void open_block(analysis *self, size_t first) {
  assert(self->top < self->blocks + MOST_OPEN_BLOCKS - 1);
  *++self->top = (block){first, first, first, 0};
}

static void open_body(analysis *self, size_t start) {
  open_block(self, add_segment(self, start, NO_SEGMENT));
}

/* A statement that this misses only makes the segment before it longer. */
static bool begins_statement(const analysis *self, rpg_token_kind kind) {
  rpg_token_kind previous = self->previous.kind;
  if (self->after_label || (previous == RPG_TOKEN_SEMICOLON && self->top->open_tables == 0))
    return kind == RPG_TOKEN_NAME || kind == RPG_TOKEN_FUNCTION || kind == RPG_TOKEN_DO ||
           kind >= RPG_TOKEN_OTHER;
  if (kind != RPG_TOKEN_NAME)
    return kind >= RPG_TOKEN_IF;
  /* Within a statement, no name can follow one of these. */
  return previous == RPG_TOKEN_NAME || previous == RPG_TOKEN_VALUE ||
         previous == RPG_TOKEN_CLOSING_PARENTHESIS || previous == RPG_TOKEN_CLOSING_BRACE ||
         previous == RPG_TOKEN_END || previous == RPG_TOKEN_THEN || previous == RPG_TOKEN_ELSE;
}

static void follow_blocks(analysis *self, rpg_token token) {
  block *top = self->top;
  switch (token.kind) {
  case RPG_TOKEN_FUNCTION:
    self->segments[top->growing].tokens += TOKENS_PER_OBJECT;
    self->in_parameters = true;
    break;
  case RPG_TOKEN_CLOSING_PARENTHESIS:
    if (self->in_parameters)
      open_body(self, token.end);
    self->in_parameters = false;
    break;
  case RPG_TOKEN_OPENING_BRACE:
    self->segments[top->growing].tokens += TOKENS_PER_OBJECT;
    top->open_tables++;
    break;
  case RPG_TOKEN_CLOSING_BRACE:
    top->open_tables--;
    break;
  case RPG_TOKEN_LABEL_MARK:
    self->after_label = self->in_label;
    self->in_label = !self->in_label;
    break;
  case RPG_TOKEN_WHILE:
    self->segments[top->growing].is_while = true;
    break;
  case RPG_TOKEN_IN:
    self->segments[top->growing].is_generic_for = true;
    break;
  case RPG_TOKEN_CONCATENATION:
    self->segments[top->growing].tokens += TOKENS_PER_CONCATENATION;
    break;
  case RPG_TOKEN_DO:
  case RPG_TOKEN_REPEAT:
    open_body(self, token.end);
    if (self->segments[top->growing].is_while) /* each round tests the condition */
      self->segments[self->top->first].tokens = self->segments[top->growing].tokens;
    if (self->segments[top->growing].is_generic_for)
      self->segments[self->top->first].tokens = TOKENS_PER_ITERATION;
    self->segments[top->growing].is_while = self->segments[top->growing].is_generic_for = false;
    break;
  case RPG_TOKEN_IF:
    open_block(self, top->growing);
    break;
  case RPG_TOKEN_ELSE:
  case RPG_TOKEN_ELSEIF:
    top->latest = top->growing = top->first;
    self->after_label = false;
    break;
  case RPG_TOKEN_UNTIL:
  case RPG_TOKEN_END:
    self->top--;
    self->after_label = false;
    if (token.kind == RPG_TOKEN_UNTIL) /* each round tests the condition */
      self->top->growing = top->first;
    break;
  default:
    break;
  }
}

/* Pushes the segments. False if the blocks do not nest, or the text has a name of the budget
 * checks. */
static bool find_segments(analysis *self, rpg_bytes text) {
  self->capacity = FIRST_CAPACITY;
  self->segments = lua_newuserdatauv(self->lua, self->capacity * sizeof(segment), 0);
  self->top = self->blocks; /* a sentinel below the outermost block */
  open_body(self, 0);
  for (rpg_token token = rpg_next_token(text, 0); token.kind != RPG_TOKEN_NONE;
       token = rpg_next_token(text, token.end)) {
    block *top = self->top;
    if (top == self->blocks || top == self->blocks + MOST_OPEN_BLOCKS - 1 ||
        rpg_is_spelt(text, token, LEFT) || rpg_is_spelt(text, token, PAY))
      return false;
    if (begins_statement(self, token.kind)) {
      top->latest = top->growing =
          add_segment(self, token.start, self->after_label ? NO_SEGMENT : top->latest);
      self->after_label = false;
    }
    self->segments[top->growing].tokens++;
    self->token_count++;
    follow_blocks(self, token);
    self->previous = token;
  }
  return true;
}

/* Moves costs to the payers. Afterwards, each segment without a payer needs a budget check. */
static void share_checks(segment *segments, size_t count) {
  for (segment *next = segments; next < segments + count; next++) {
    if (next->payer == NO_SEGMENT)
      continue;
    if (segments[next->payer].payer != NO_SEGMENT)
      next->payer = segments[next->payer].payer;
    if (segments[next->payer].tokens + next->tokens <= SHARED_TOKENS)
      segments[next->payer].tokens += next->tokens;
    else
      next->payer = NO_SEGMENT;
  }
}

static void add_text(luaL_Buffer *buffer, const char *text) {
  rpg_buffer_add(buffer, text, strlen(text));
}

static void push_with_checks(const analysis *found, rpg_bytes text, check_form check) {
  lua_State *lua = found->lua;
  luaL_Buffer checked;
  luaL_buffinit(lua, &checked);
  add_text(&checked, PROLOGUE);
  size_t copied = 0;
  for (const segment *next = found->segments; next < found->segments + found->count; next++) {
    if (next->payer != NO_SEGMENT)
      continue;
    rpg_buffer_add(&checked, text.data + copied, next->start - copied);
    copied = next->start;
    add_text(&checked, check.before_cost);
    size_t cost = next->tokens / TOKENS_PER_INSTRUCTION;
    lua_pushinteger(lua, cost > 0 ? (lua_Integer)cost : 1);
    rpg_buffer_add_value(&checked);
    add_text(&checked, check.after_cost);
  }
  /* The chunk ends on the line of its last token, before any comment. */
  size_t end = found->previous.end;
  rpg_buffer_add(&checked, text.data + copied, end - copied);
  add_text(&checked, EPILOGUE);
  rpg_buffer_add(&checked, text.data + end, text.size - end);
  luaL_pushresult(&checked);
}

static int compile_with_checks(lua_State *lua, rpg_bytes text, const char *chunk_name,
                               check_form check, uint64_t *bill) {
  analysis found = {.lua = lua};
  bool is_analysed = find_segments(&found, text);
  const uint64_t cost = CHUNK_COST + (uint64_t)found.token_count * TOKEN_COST;
  if (bill)
    *bill += cost;
  else
    rpg_spend(lua, cost);
  if (!is_analysed) {
    lua_pop(lua, 1);
    lua_pushliteral(lua, "the names " LEFT " and " PAY " are reserved");
    return LUA_ERRSYNTAX;
  }
  share_checks(found.segments, found.count);
  push_with_checks(&found, text, check);
  size_t size = 0;
  const char *checked = lua_tolstring(lua, -1, &size);
  int result = luaL_loadbufferx(lua, checked, size, chunk_name, "t");
  lua_replace(lua, -3);
  lua_pop(lua, 1);
  return result;
}

int rpg_compile_with_budget_checks(lua_State *lua, rpg_bytes text, const char *chunk_name,
                                   uint64_t *bill) {
  int result = compile_with_checks(lua, text, chunk_name, WITH_A_LOCAL, bill);
  if (result == LUA_OK || result == LUA_ERRMEM)
    return result;
  lua_pop(lua, 1);
  return compile_with_checks(lua, text, chunk_name, WITHOUT_A_LOCAL, bill);
}
