/* The walk's working memory, and the values that it writes. */
#include "history/saves/saving.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_WORDS = 4096, FIRST_CAPACITY = 64 };

/* A number of fewer steps has at most 15 digits. */
#define REAL_LIMIT INT64_C(1000000000000000)

typedef struct rpg_scratch_block {
  struct rpg_scratch_block *next;
  size_t used, capacity;
  uint64_t words[];
} rpg_scratch_block;

typedef struct rpg_note {
  const void *address;
  void *value;
} rpg_note;

bool rpg_saving_is_checksum(const rpg_saving *saving) { return saving->is_checksum; }

void rpg_saving_fail(rpg_saving *saving, rpg_status status, const char *message) {
  if (saving->status == RPG_OK) {
    saving->status = rpg_set_error(saving->world, status, message);
  }
}

static void *checked(rpg_saving *saving, void *memory) {
  if (memory == NULL) {
    rpg_saving_fail(saving, RPG_ERROR_LIMIT, "the process has run out of memory");
  }
  return memory;
}

/* ---- Working memory ---- */

void *rpg_saving_alloc(rpg_saving *saving, size_t count, size_t size) {
  if (size != 0 && count > SIZE_MAX / 2 / size) {
    return checked(saving, NULL);
  }
  const size_t words = (count * size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
  rpg_scratch_block *block = saving->blocks;
  if (block == NULL || words > block->capacity - block->used) {
    const size_t capacity = words > BLOCK_WORDS ? words : BLOCK_WORDS;
    block = checked(saving, malloc(sizeof *block + capacity * sizeof(uint64_t)));
    if (block == NULL) {
      return NULL;
    }
    *block = (rpg_scratch_block){saving->blocks, 0, capacity};
    saving->blocks = block;
  }
  block->used += words;
  return memset(block->words + block->used - words, 0, words * sizeof(uint64_t));
}

static rpg_note *probe(rpg_note *notes, size_t capacity, const void *address) {
  size_t at = rpg_map_home((uint64_t)(uintptr_t)address, (uint32_t)capacity);
  while (notes[at].address != NULL && notes[at].address != address) {
    at = (at + 1) & (capacity - 1);
  }
  return &notes[at];
}

static bool grow_notes(rpg_saving *saving) {
  const size_t capacity = saving->note_capacity == 0 ? FIRST_CAPACITY : saving->note_capacity * 4;
  rpg_note *notes = checked(saving, calloc(capacity, sizeof *notes));
  if (notes == NULL) {
    return false;
  }
  for (size_t i = 0; i < saving->note_capacity; i++) {
    if (saving->notes[i].address != NULL) {
      *probe(notes, capacity, saving->notes[i].address) = saving->notes[i];
    }
  }
  free(saving->notes);
  saving->notes = notes;
  saving->note_capacity = capacity;
  return true;
}

void **rpg_saving_note(rpg_saving *saving, const void *address) {
  if (saving->note_count >= saving->note_capacity / 2 && !grow_notes(saving)) {
    return NULL;
  }
  rpg_note *note = probe(saving->notes, saving->note_capacity, address);
  saving->note_count += note->address == NULL;
  note->address = address;
  return &note->value;
}

void rpg_saving_push(rpg_saving *saving, int list, rpg_ranked member) {
  rpg_catalogue_list *members = &saving->lists[list];
  if (members->count == members->capacity) {
    const size_t capacity = members->capacity == 0 ? FIRST_CAPACITY : members->capacity * 2;
    rpg_ranked *items = checked(saving, realloc(members->items, capacity * sizeof *items));
    if (items == NULL) {
      return;
    }
    members->items = items;
    members->capacity = capacity;
  }
  members->items[members->count++] = member;
}

static int compare_members(const void *left, const void *right) {
  const rpg_ranked *a = left;
  const rpg_ranked *b = right;
  size_t key = 0;
  while (key + 1 < RPG_COUNT(a->keys) && a->keys[key] == b->keys[key]) {
    key++;
  }
  return (a->keys[key] > b->keys[key]) - (a->keys[key] < b->keys[key]);
}

void rpg_saving_sort(rpg_saving *saving, int list) {
  if (saving->lists[list].count > 1) {
    qsort(saving->lists[list].items, saving->lists[list].count, sizeof(rpg_ranked),
          compare_members);
  }
}

void rpg_saving_free(rpg_saving *saving) {
  for (int list = 0; list < RPG_CATALOGUE_LISTS; list++) {
    free(saving->lists[list].items);
  }
  free(saving->notes);
  while (saving->blocks != NULL) {
    rpg_scratch_block *block = saving->blocks;
    saving->blocks = block->next;
    free(block);
  }
}

/* ---- Values ---- */

static void put(rpg_saving *saving, const char *key, rpg_tree_value value) {
  if (saving->status == RPG_OK) {
    saving->writer.put(saving->writer.context, key, &value);
  }
}

void rpg_put_object(rpg_saving *saving, const char *key) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_OBJECT});
}

void rpg_put_array(rpg_saving *saving, const char *key) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_ARRAY});
}

void rpg_put_end(rpg_saving *saving) {
  put(saving, NULL, (rpg_tree_value){.kind = RPG_TREE_NOTHING});
}

void rpg_put_boolean(rpg_saving *saving, const char *key, bool value) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_BOOLEAN, .integer = value});
}

void rpg_put_flag(rpg_saving *saving, const char *key, bool value) {
  if (value) {
    rpg_put_boolean(saving, key, true);
  }
}

void rpg_put_integer(rpg_saving *saving, const char *key, int64_t value) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_INTEGER, .integer = value});
}

void rpg_put_text(rpg_saving *saving, const char *key, const char *text) {
  if (text != NULL) {
    put(saving, key, (rpg_tree_value){.kind = RPG_TREE_TEXT, .text = text, .size = strlen(text)});
  }
}

void rpg_put_bits(rpg_saving *saving, const char *key, uint64_t bits) {
  char digits[2 * sizeof bits + 1];
  (void)snprintf(digits, sizeof digits, "%016" PRIx64, bits);
  rpg_put_text(saving, key, digits);
}

void rpg_put_number(rpg_saving *saving, const char *key, rpg_number number) {
  if (number == RPG_NONE) {
    return;
  }
  if (number % RPG_ONE == 0) {
    rpg_put_integer(saving, key, number / RPG_ONE);
  } else if (rpg_magnitude(number) < REAL_LIMIT) {
    put(saving, key, (rpg_tree_value){.kind = RPG_TREE_REAL, .real = rpg_number_to_double(number)});
  } else {
    rpg_put_text(saving, key, rpg_digits_of(number).text);
  }
}

void rpg_put_value(rpg_saving *saving, const char *key, rpg_number number, bool is_boolean) {
  if (is_boolean) {
    rpg_put_boolean(saving, key, number != 0);
  } else {
    rpg_put_number(saving, key, number);
  }
}

void rpg_put_name(rpg_saving *saving, const char *key, rpg_name name) {
  rpg_put_text(saving, key, rpg_name_text(saving->world, name));
}

void rpg_put_names(rpg_saving *saving, const char *key, rpg_name_list names) {
  if (names.count == 0) {
    return;
  }
  rpg_put_array(saving, key);
  for (size_t i = 0; i < names.count; i++) {
    rpg_put_name(saving, NULL, names.items[i]);
  }
  rpg_put_end(saving);
}

void rpg_put_numbers(rpg_saving *saving, const char *key, rpg_number_list numbers) {
  if (numbers.count == 0) {
    return;
  }
  rpg_put_object(saving, key);
  for (size_t i = 0; i < numbers.count; i++) {
    rpg_put_number(saving, rpg_name_text(saving->world, numbers.items[i].name),
                   numbers.items[i].value);
  }
  rpg_put_end(saving);
}

void rpg_put_formula(rpg_saving *saving, const char *key, const rpg_formula *formula) {
  rpg_put_text(saving, key, formula == NULL ? NULL : formula->text);
}

void rpg_put_entity(rpg_saving *saving, const char *key, const rpg_entity *entity) {
  if (entity != NULL) {
    rpg_put_integer(saving, key, (int64_t)entity->number);
  }
}

void rpg_put_position(rpg_saving *saving, const char *key, const void *member) {
  if (member != NULL) {
    rpg_put_integer(saving, key, rpg_catalogue_position(saving, member));
  }
}

bool rpg_tree_takes_text(const char *bytes, size_t size) { return rpg_is_utf8(bytes, size); }

bool rpg_tree_takes_real(double real, rpg_number *number) {
  return rpg_number_from_double(real, number) && rpg_magnitude(*number) < REAL_LIMIT &&
         rpg_number_to_double(*number) == real;
}
