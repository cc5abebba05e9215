/* Adding to, removing from and searching an age index. */
#include "base/age_index.h"

#include <assert.h>

uint32_t rpg_age_list_place(const rpg_age_list *list, uint64_t age) {
  uint32_t low = list->first;
  uint32_t high = list->members.count;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (list->members.items[middle].age < age)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void rpg_age_index_add(rpg_zone *zone, rpg_age_index *index, uint64_t key, rpg_aged member) {
  rpg_map_entry *entry = rpg_map_put(zone, &index->lists, key);
  if (entry->pointer == NULL)
    entry->pointer = rpg_alloc(zone, sizeof(rpg_age_list));
  rpg_age_list *list = entry->pointer;
  RPG_PUSH(zone, list->members, member);
  list->count++;
}

static void free_list(rpg_zone *zone, rpg_age_list *list) {
  RPG_ARRAY_FREE(zone, list->members);
  rpg_free(zone, list, sizeof *list);
}

static void close_gaps(rpg_age_list *list) {
  uint32_t count = 0;
  for (uint32_t i = list->first; i < list->members.count; i++)
    if (list->members.items[i].item != NULL)
      list->members.items[count++] = list->members.items[i];
  list->first = 0;
  list->members.count = count;
}

void rpg_age_index_remove(rpg_zone *zone, rpg_age_index *index, uint64_t key, uint64_t age) {
  rpg_map_entry *entry = rpg_map_find(&index->lists, key);
  rpg_age_list *list = entry->pointer;
  if (--list->count == 0) {
    free_list(zone, list);
    rpg_map_erase(&index->lists, entry);
    return;
  }
  rpg_aged *members = list->members.items;
  const uint32_t at = rpg_age_list_place(list, age);
  assert(at < list->members.count && members[at].age == age && members[at].item != NULL);
  members[at].item = NULL;
  while (members[list->first].item == NULL)
    list->first++;
  while (members[list->members.count - 1].item == NULL)
    list->members.count--;
  if (list->members.count / 2 > list->count)
    close_gaps(list);
}

void rpg_age_index_free(rpg_zone *zone, rpg_age_index *index) {
  for (uint32_t i = 0; i < index->lists.capacity; i++)
    if (index->lists.entries[i].key != 0)
      free_list(zone, index->lists.entries[i].pointer);
  rpg_map_free(zone, &index->lists);
}

bool rpg_age_index_has(const rpg_age_index *index, uint64_t key, rpg_aged member) {
  const rpg_age_list *list = rpg_age_index_find(index, key);
  const uint32_t at = list == NULL ? 0 : rpg_age_list_place(list, member.age);
  return list != NULL && at < list->members.count && list->members.items[at].item == member.item;
}

size_t rpg_age_index_count(const rpg_age_index *index) {
  size_t count = 0;
  for (uint32_t i = 0; i < index->lists.capacity; i++)
    if (index->lists.entries[i].key != 0)
      count += ((const rpg_age_list *)index->lists.entries[i].pointer)->count;
  return count;
}
