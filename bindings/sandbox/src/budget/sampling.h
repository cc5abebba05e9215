/* Sampling: charging the instructions whose cost grows with their operands.
 *
 * A budget check knows only the source, where `a == b` or `t[k]` looks the same for any operands.
 * Looking at those takes Lua's hook, which is slow. So the hook is on for a few dozen instructions
 * in every 16,000 that are charged, and each of these is charged what it really costs. A costly one
 * keeps the hook on for several times its cost, so a loop that spends its time in such instructions
 * is soon charged for each of them. An ordinary script pays nothing.
 *
 * Samples go by the budget's meter, and start afresh in each tick, so they are repeatable. But
 * their period follows the heap, and what they see follows hashes, so they charge overhead. */
#ifndef RPG_SANDBOX_BUDGET_SAMPLING_H
#define RPG_SANDBOX_BUDGET_SAMPLING_H

#include "state.h"

void rpg_sampling_open(lua_State *lua);
/* The instructions from one sample to the next. */
int64_t rpg_sample_period(const rpg_sandbox_state *state);
/* `ahead` is how many instructions the latest budget check has counted in advance. */
void rpg_begin_sample(lua_State *lua, uint64_t ahead);
/* For a function of C that has just raised an error, in case a sample saw its call. */
void rpg_charge_for_failure(lua_State *lua);

/* For the allocator. `change` is 1 or -1. */
#define RPG_HUGE_STRING ((size_t)1 << 20)
void rpg_count_huge_string(rpg_sandbox_state *state, size_t size, int change);

/* What each element that a function of C reads or writes in this argument costs: at least 1. */
uint64_t rpg_cost_of_element(lua_State *lua, int argument);

#endif
