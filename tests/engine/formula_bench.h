/* What formulas need around them, without a world: memory, a scope of a few names, and a reader. */
#ifndef FORMULA_BENCH_H
#define FORMULA_BENCH_H

#include "formula/template.h"

#include <stdio.h>
#include <string.h>

static const struct {
  const char *path, *argument;
  rpg_type type;
  rpg_number value;
} bench_names[] = {
    {"hp", "", RPG_TYPE_NUMBER, RPG_INT(30)},
    {"max_hp", "", RPG_TYPE_NUMBER, RPG_INT(120)},
    {"haste", "", RPG_TYPE_NUMBER, 125000},
    {"x", "", RPG_TYPE_NUMBER, RPG_INT(1)},
    {"y", "", RPG_TYPE_NUMBER, RPG_INT(2)},
    {"z", "", RPG_TYPE_NUMBER, RPG_INT(12)},
    {"min", "", RPG_TYPE_NUMBER, RPG_INT(7)},
    {"攻击力", "", RPG_TYPE_NUMBER, RPG_INT(25)},
    {"source.attack", "", RPG_TYPE_NUMBER, RPG_INT(10)},
    {"alive", "", RPG_TYPE_BOOLEAN, RPG_ONE},
    {"stunned", "", RPG_TYPE_BOOLEAN, 0},
    {"ev.tags.not", "", RPG_TYPE_BOOLEAN, RPG_ONE},
    {"ev.five", "", RPG_TYPE_ANY, RPG_INT(5)},
    {"ev.zero", "", RPG_TYPE_ANY, 0},
    {"has", "burning", RPG_TYPE_BOOLEAN, RPG_ONE},
    {"has", "it's {a}: \\", RPG_TYPE_BOOLEAN, 0},
    {"stacks_of", "burning", RPG_TYPE_NUMBER, RPG_INT(3)},
    {"flat", "armor", RPG_TYPE_NUMBER, RPG_INT(40)},
    {"inc", "armor", RPG_TYPE_NUMBER, RPG_ONE / 2},
};

typedef struct formula_bench {
  rpg_reader reader; /* first, so that it leads back here */
  int reads;
  rpg_scope scope;
  rpg_heap *heap;
  rpg_region region;
} formula_bench;

static inline bool bench_resolve(rpg_scope *scope, rpg_reference reference, rpg_input *input,
                                 rpg_type *type) {
  const char *argument = reference.argument == NULL ? "" : reference.argument;
  for (uint32_t i = 0; i < sizeof bench_names / sizeof *bench_names; i++) {
    if (strcmp(bench_names[i].path, reference.path) == 0 &&
        strcmp(bench_names[i].argument, argument) == 0) {
      /* Over both members, as neither alone tells inputs apart. */
      *input = (rpg_input){i % 2, i / 2};
      *type = bench_names[i].type;
      return true;
    }
  }
  snprintf(scope->message, sizeof scope->message, "unknown name '%s'",
           reference.argument == NULL ? reference.path : argument);
  return false;
}

static inline rpg_number bench_read(rpg_reader *reader, rpg_input input, rpg_number level) {
  (void)level;
  ((formula_bench *)reader)->reads++;
  return bench_names[input.index * 2 + input.source].value;
}

static inline formula_bench bench_open(void) {
  formula_bench bench = {.reader = {bench_read}, .scope = {.resolve = bench_resolve}};
  bench.heap = rpg_heap_create((uint64_t)16 << 20, NULL);
  bench.region.zone = rpg_zone_create(bench.heap);
  return bench;
}

/* False if anything was left outside the region. */
static inline bool bench_close(formula_bench *bench) {
  rpg_region_free(bench->region);
  const bool is_clean = rpg_zone_bytes(bench->region.zone) == 0;
  rpg_heap_destroy(bench->heap);
  return is_clean;
}

#endif
