#include "replay/journal.h"

#include <stdlib.h>

static bool make_room(rpg_timeline *timeline) {
  rpg_journal_entry *journal = rpg_timeline_grow(timeline->journal, timeline->journal_count,
                                                 &timeline->journal_capacity, sizeof *journal);
  if (journal)
    timeline->journal = journal;
  return journal != NULL;
}

void rpg_journal_add(rpg_runtime *runtime, rpg_journal_list list, json_t *item) {
  rpg_timeline *timeline = &runtime->timeline;
  rpg_timeline_place *place = &runtime->play->timeline;
  place->has_begun = true;
  if (timeline->is_recording && item && make_room(timeline)) {
    timeline->journal[timeline->journal_count++] =
        (rpg_journal_entry){place->journal_head, place->ticks, list, item};
    place->journal_head = timeline->journal_count;
    return;
  }
  if (timeline->is_recording)
    timeline->recording_fault = "a text was not UTF-8, or memory ran out";
  json_decref(item);
}

void rpg_journal_close(rpg_timeline *timeline) {
  for (size_t i = 0; i < timeline->journal_count; i++)
    json_decref(timeline->journal[i].item);
  free(timeline->journal);
}
