/* --profile: timing calls, and printing the table. */
#include "platform.h"
#include "rpg/callbacks.h"
#include "support.h"
#include "tools/tools.h"

#include <assert.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define MILLISECONDS 1e3
#define MICROSECONDS 1e6

typedef struct account {
  char *name;
  uint64_t calls;
  double own, total; /* seconds: without the calls that it caused, and with them */
  unsigned depth;    /* calls in progress, of which only the outermost counts towards `total` */
} account;

typedef struct open_call {
  size_t account;
  double began, in_callees;
} open_call;

struct profiler {
  rpg_world *world;
  /* By site, for conditions and for the rest: an index in `accounts`. Sites are looked up by their
   * text, since a reload or a restore can put another at the same address. */
  json_t *indexes[2];
  account *accounts;
  size_t account_count;
  open_call *stack;
  size_t depth;
};

static size_t account_of(profiler *profiling, const char *site, bool is_condition) {
  json_t *index = json_object_get(profiling->indexes[is_condition], site);
  if (index)
    return (size_t)json_integer_value(index);
  size_t added = profiling->account_count;
  PUSH(profiling->accounts, profiling->account_count,
       (account){.name = format_text("%s%s", is_condition ? "conditions of " : "", site)});
  json_object_set_new_nocheck(profiling->indexes[is_condition], site,
                              json_integer((json_int_t)added));
  return added;
}

static void note_call(void *context, const char *site, rpg_call_kind kind, bool has_returned) {
  profiler *profiling = context;
  if (!has_returned) {
    size_t index = account_of(profiling, site, kind == RPG_CALL_CONDITION);
    profiling->accounts[index].depth++;
    PUSH(profiling->stack, profiling->depth, (open_call){index, clock_seconds(), 0});
    return;
  }
  assert(profiling->depth > 0);
  const open_call *call = &profiling->stack[--profiling->depth];
  double spent = clock_seconds() - call->began;
  account *charged = &profiling->accounts[call->account];
  charged->calls++;
  charged->own += spent - call->in_callees;
  charged->total += --charged->depth == 0 ? spent : 0;
  if (profiling->depth > 0)
    profiling->stack[profiling->depth - 1].in_callees += spent;
}

profiler *open_profiler(rpg_world *world) {
  profiler *profiling = allocate(sizeof *profiling);
  *profiling = (profiler){.world = world, .indexes = {json_object(), json_object()}};
  rpg_set_profiler(world, note_call, profiling);
  return profiling;
}

static int compare_accounts(const void *left, const void *right) {
  const account *a = left;
  const account *b = right;
  return a->own > b->own ? -1 : a->own < b->own ? 1 : strcmp(a->name, b->name);
}

static void print_json(const account *row) {
  json_t *line =
      json_pack("{so sI sf sf}", "site", text_as_json(row->name), "calls", (json_int_t)row->calls,
                "own_ms", row->own * MILLISECONDS, "total_ms", row->total * MILLISECONDS);
  if (json_dumpf(line, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6)) == 0)
    putchar('\n');
  json_decref(line);
}

static void print_row(const account *row) {
  printf("%10" PRIu64 " %10.3f %10.3f %10.2f  %s\n", row->calls, row->own * MILLISECONDS,
         row->total * MILLISECONDS, row->own * MICROSECONDS / (double)row->calls, row->name);
}

void close_profiler(profiler *profiling, bool as_json) {
  if (!profiling)
    return;
  rpg_set_profiler(profiling->world, NULL, NULL);
  if (profiling->account_count == 0) {
    complain("nothing to profile: no rule, condition or hook was called");
  } else {
    qsort(profiling->accounts, profiling->account_count, sizeof(account), compare_accounts);
    if (!as_json)
      printf("%10s %10s %10s %10s\n", "calls", "own ms", "total ms", "us a call");
  }
  for (size_t i = 0; i < profiling->account_count; i++) {
    (as_json ? print_json : print_row)(&profiling->accounts[i]);
    free(profiling->accounts[i].name);
  }
  json_decref(profiling->indexes[0]);
  json_decref(profiling->indexes[1]);
  free(profiling->accounts);
  free(profiling->stack);
  free(profiling);
}
