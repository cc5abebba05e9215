/* The walk's status and working memory. */
#include "save/saving.h"

#include <stdio.h>
#include <stdlib.h>

/* A small table grows fourfold, to save time; a large one twofold, to save memory. */
enum { FIRST_NOTE_CAPACITY = 64, LARGE_NOTE_CAPACITY = 65536 };

typedef struct rpg_note {
  const void *address;
  void *value;
} rpg_note;

bool rpg_saving_is_checksum(const rpg_saving *saving) { return saving->is_checksum; }

void rpg_saving_fail(rpg_saving *saving, rpg_status status, const char *message) {
  if (saving->status == RPG_OK) {
    saving->status = status;
    (void)snprintf(saving->message, sizeof saving->message, "%s", message);
  }
}

static void *checked(rpg_saving *saving, void *memory) {
  if (memory == NULL)
    rpg_saving_fail(saving, RPG_ERROR_LIMIT, "the process has run out of memory");
  return memory;
}

void *rpg_saving_alloc(rpg_saving *saving, size_t count, size_t size) {
  return checked(saving, rpg_arena_alloc(&saving->arena, count, size));
}

/* A walk meets objects much as they lie in memory, so those of one page get notes near each other.
 */
static rpg_note *probe(rpg_note *notes, size_t capacity, const void *address) {
  const uint64_t bits = (uintptr_t)address;
  size_t at = (rpg_map_home(bits >> 12, (uint32_t)capacity) + (bits >> 5 & 127)) & (capacity - 1);
  while (notes[at].address != NULL && notes[at].address != address)
    at = (at + 1) & (capacity - 1);
  return &notes[at];
}

static bool grow_notes(rpg_saving *saving) {
  const size_t growth = saving->note_capacity < LARGE_NOTE_CAPACITY ? 4 : 2;
  const size_t capacity =
      saving->note_capacity == 0 ? FIRST_NOTE_CAPACITY : saving->note_capacity * growth;
  rpg_note *notes = checked(saving, calloc(capacity, sizeof *notes));
  if (notes == NULL)
    return false;
  for (size_t i = 0; i < saving->note_capacity; i++)
    if (saving->notes[i].address != NULL)
      *probe(notes, capacity, saving->notes[i].address) = saving->notes[i];
  free(saving->notes);
  saving->notes = notes;
  saving->note_capacity = capacity;
  return true;
}

void **rpg_saving_note(rpg_saving *saving, const void *address) {
  if (saving->note_count >= saving->note_capacity / 2 && !grow_notes(saving))
    return NULL;
  rpg_note *note = probe(saving->notes, saving->note_capacity, address);
  saving->note_count += note->address == NULL;
  note->address = address;
  return &note->value;
}

void *rpg_saving_recall(const rpg_saving *saving, const void *address) {
  return saving->notes == NULL ? NULL : probe(saving->notes, saving->note_capacity, address)->value;
}

void rpg_saving_push(rpg_saving *saving, int list, rpg_sort_item member) {
  rpg_catalogue_list *members = &saving->lists[list];
  rpg_sort_item *items =
      rpg_room_for_one_more(members->items, members->count, &members->capacity, sizeof *items);
  if (checked(saving, items) != NULL) {
    members->items = items;
    items[members->count++] = member;
  }
}

static int compare_members(const void *left, const void *right) {
  return (int)rpg_sort_item_precedes(right, left) - (int)rpg_sort_item_precedes(left, right);
}

/* Not rpg_sort(), which would allocate in the world. */
void rpg_saving_sort(rpg_saving *saving, int list) {
  const rpg_catalogue_list *members = &saving->lists[list];
  size_t sorted = 1;
  while (sorted < members->count &&
         !rpg_sort_item_precedes(&members->items[sorted], &members->items[sorted - 1]))
    sorted++;
  if (sorted < members->count)
    qsort(members->items, members->count, sizeof(rpg_sort_item), compare_members);
}

rpg_status rpg_saving_end(rpg_saving *saving) {
  for (int list = 0; list < RPG_CATALOGUE_LISTS; list++)
    free(saving->lists[list].items);
  free(saving->notes);
  rpg_arena_free(saving->arena);
  return saving->status == RPG_OK ? RPG_OK
                                  : rpg_set_error(saving->world, saving->status, saving->message);
}

bool rpg_saving_defines(const rpg_saving *saving, rpg_definition_kind kind, const char *name) {
  return rpg_definition_called(saving->world, kind, name) != NULL;
}

bool rpg_saving_defines_param(const rpg_saving *saving, const char *affix, const char *name) {
  const rpg_effect_type *type = rpg_definition_called(saving->world, RPG_DEFINITION_AFFIX, affix);
  return type != NULL && rpg_param_called(saving->world, type, name) < type->param_count;
}
