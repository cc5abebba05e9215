/* Running each tick twice, to find what a restore does not bring back. */
#ifndef RPG_RUNTIME_SYNC_TEST_H
#define RPG_RUNTIME_SYNC_TEST_H

#include "runtime_state.h"

/* In place of rpg_timeline_step(). */
rpg_status rpg_sync_test_step(rpg_runtime *runtime);

#endif
