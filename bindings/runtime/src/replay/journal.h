/* What a recording is made from. Entries are only ever added, each after the one that the world's
 * block names as its newest. They form a tree, and after any restore the path from that entry back
 * to the root is exactly what led to the world as it is. */
#ifndef RPG_RUNTIME_JOURNAL_H
#define RPG_RUNTIME_JOURNAL_H

#include "runtime_state.h"

#include <jansson.h>

typedef enum rpg_journal_list {
  RPG_JOURNAL_INPUTS,
  RPG_JOURNAL_RESULTS,
  RPG_JOURNAL_CHECKSUMS
} rpg_journal_list;

typedef struct rpg_journal_entry {
  size_t previous; /* as `journal_head` */
  int64_t ticks;   /* that had been run */
  rpg_journal_list list;
  json_t *item;
} rpg_journal_entry;

/* Takes `item` over. While recording, null is a fault that the recording's writer will hear of. */
void rpg_journal_add(rpg_runtime *runtime, rpg_journal_list list, json_t *item);
void rpg_journal_close(rpg_timeline *timeline);

#endif
