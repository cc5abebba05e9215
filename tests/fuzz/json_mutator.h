/* Most changes to the bytes of JSON only break its syntax, so this mostly changes its tree. */
#ifndef RPG_TEST_JSON_MUTATOR_H
#define RPG_TEST_JSON_MUTATOR_H

#include "fuzz.h"

#include <jansson.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

typedef struct json_place {
  json_t *parent, *value;
  const char *key; /* null in an array */
  size_t index;
} json_place;

typedef struct json_picker {
  uint64_t state;
  size_t seen;
  json_place picked;
} json_picker;

static size_t random_below(json_picker *picker, size_t bound) {
  picker->state = picker->state * UINT64_C(6364136223846793005) + 1;
  return (size_t)(picker->state >> 33) % bound;
}

/* Leaves one of the places below `parent` in `picked`, each as likely as the next. */
static void pick_below(json_picker *picker, json_t *parent) {
  void *member = json_object_iter(parent);
  for (size_t i = 0; i < json_array_size(parent) || member != NULL; i++) {
    const json_place place = {parent,
                              member ? json_object_iter_value(member) : json_array_get(parent, i),
                              json_object_iter_key(member), i};
    picker->picked = random_below(picker, ++picker->seen) == 0 ? place : picker->picked;
    pick_below(picker, place.value);
    member = json_object_iter_next(parent, member);
  }
}

static json_place pick_place(json_picker *picker, json_t *root) {
  picker->seen = 0;
  pick_below(picker, root);
  return picker->picked;
}

static json_t *odd_value(json_picker *picker) {
  static const char *const VALUES[] = {"0",
                                       "1",
                                       "2",
                                       "3",
                                       "-1",
                                       "0.5",
                                       "4294967296",
                                       "9000000000000",
                                       "-9000000000000",
                                       "1e99",
                                       "[]",
                                       "{}",
                                       "true",
                                       "false",
                                       "null",
                                       "\"\"",
                                       "\"9e12\"",
                                       "9223372036854775807"};
  return json_loads(VALUES[random_below(picker, sizeof VALUES / sizeof *VALUES)], JSON_DECODE_ANY,
                    NULL);
}

static void mutate_tree(json_picker *picker, json_t *root) {
  const json_place place = pick_place(picker, root);
  const size_t choice = random_below(picker, 6);
  json_place other = pick_place(picker, root);
  for (int tries = 0; tries < 8 && json_typeof(other.value) != json_typeof(place.value); tries++)
    other = pick_place(picker, root);
  if (choice == 0) {
    (void)(place.key ? json_object_del(place.parent, place.key)
                     : json_array_remove(place.parent, place.index));
  } else if (choice == 1) {
    (void)(place.key ? json_object_set_new(place.parent, other.key, json_deep_copy(other.value))
                     : json_array_append_new(place.parent, json_deep_copy(place.value)));
  } else {
    json_t *value = choice < 4 ? odd_value(picker) : json_deep_copy(other.value);
    (void)(place.key ? json_object_set_new(place.parent, place.key, value)
                     : json_array_set_new(place.parent, place.index, value));
  }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  json_picker picker = {.state = seed};
  json_t *root = seed % 8 == 0 ? NULL : json_loadb((const char *)data, size, 0, NULL);
  char *text = NULL;
  if (pick_place(&picker, root).parent != NULL) {
    mutate_tree(&picker, root);
    text = json_dumps(root, JSON_COMPACT);
  }
  const size_t length = text == NULL ? SIZE_MAX : strlen(text);
  for (size_t i = 0; length <= max_size && i < length; i++)
    data[i] = (uint8_t)text[i];
  free(text);
  json_decref(root);
  return length <= max_size ? length : LLVMFuzzerMutate(data, size, max_size);
}

#endif
