/* Estimating how long scripts wait for memory, once their heap has outgrown the processor's cache.
 *
 * There an indexing can take a hundred times as long as it is charged. A sample
 * (budget/sampling.h) takes one for a miss if no recent one was on the same page, and stands for
 * all instructions up to the next. The estimate follows addresses, so it is overhead. */
#ifndef RPG_SANDBOX_BUDGET_CACHE_MISSES_H
#define RPG_SANDBOX_BUDGET_CACHE_MISSES_H

#include "state.h"

/* For each step of a sample. */
void rpg_watch_for_miss(const rpg_sandbox *sandbox, rpgv_indexing indexing);
/* For work in C, which no sample sees. Only the tick pays. */
void rpg_charge_scattered_work(const rpg_sandbox *sandbox, uint64_t misses);
/* As a sample begins: charges for the `instructions` since the last one began. */
void rpg_charge_misses(const rpg_sandbox *sandbox, uint64_t instructions);

#endif
