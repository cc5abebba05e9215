/* The values that the walk writes, in the forms that docs/saves.md gives them. */
#include "save/saving.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A number of fewer steps has at most 15 digits. */
#define REAL_LIMIT INT64_C(1000000000000000)

static void put(rpg_saving *saving, const char *key, rpg_tree_value value) {
  if (saving->status == RPG_OK)
    saving->writer.put(saving->writer.context, key, &value);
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
  if (value)
    rpg_put_boolean(saving, key, true);
}

void rpg_put_integer(rpg_saving *saving, const char *key, int64_t value) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_INTEGER, .integer = value});
}

void rpg_put_text(rpg_saving *saving, const char *key, const char *text) {
  if (text != NULL)
    put(saving, key, (rpg_tree_value){.kind = RPG_TREE_TEXT, .text = text, .size = strlen(text)});
}

void rpg_put_bits(rpg_saving *saving, const char *key, uint64_t bits) {
  char digits[2 * sizeof bits + 1];
  (void)snprintf(digits, sizeof digits, "%016" PRIx64, bits);
  rpg_put_text(saving, key, digits);
}

void rpg_put_number(rpg_saving *saving, const char *key, rpg_number number) {
  if (number == RPG_NONE)
    return;
  if (number % RPG_ONE == 0)
    rpg_put_integer(saving, key, number / RPG_ONE);
  else if (rpg_magnitude(number) < REAL_LIMIT)
    put(saving, key, (rpg_tree_value){.kind = RPG_TREE_REAL, .real = rpg_number_to_double(number)});
  else
    rpg_put_text(saving, key, rpg_digits_of(number).text);
}

void rpg_put_value(rpg_saving *saving, const char *key, rpg_number number, bool is_boolean) {
  if (is_boolean)
    rpg_put_boolean(saving, key, number != 0);
  else
    rpg_put_number(saving, key, number);
}

void rpg_put_name(rpg_saving *saving, const char *key, rpg_name name) {
  rpg_put_text(saving, key, rpg_borrow_text(saving->world, name));
}

void rpg_put_names(rpg_saving *saving, const char *key, rpg_name_list names) {
  if (names.count == 0)
    return;
  rpg_put_array(saving, key);
  for (size_t i = 0; i < names.count; i++)
    rpg_put_name(saving, NULL, names.items[i]);
  rpg_put_end(saving);
}

void rpg_put_numbers(rpg_saving *saving, const char *key, rpg_number_list numbers) {
  if (numbers.count == 0)
    return;
  rpg_put_object(saving, key);
  for (size_t i = 0; i < numbers.count; i++) {
    /* A host may name an aura's param twice in a row, but a key stands once. The last counts. */
    if (!saving->is_checksum && i + 1 < numbers.count &&
        numbers.items[i].name.index == numbers.items[i + 1].name.index)
      continue;
    rpg_put_number(saving, rpg_borrow_text(saving->world, numbers.items[i].name),
                   numbers.items[i].value);
  }
  rpg_put_end(saving);
}

void rpg_put_formula(rpg_saving *saving, const char *key, const rpg_formula *formula) {
  rpg_put_text(saving, key, formula == NULL ? NULL : formula->text);
}

void rpg_put_entity(rpg_saving *saving, const char *key, const rpg_entity *entity) {
  if (entity != NULL)
    rpg_put_integer(saving, key, (int64_t)entity->number);
}

void rpg_put_position(rpg_saving *saving, const char *key, const void *member) {
  if (member != NULL)
    rpg_put_integer(saving, key, rpg_catalogue_position(saving, member));
}

bool rpg_tree_takes_text(const char *bytes, size_t size) { return rpg_is_utf8(bytes, size); }

bool rpg_tree_takes_real(double real, rpg_number *number) {
  return rpg_number_from_double(real, number) && rpg_magnitude(*number) < REAL_LIMIT &&
         rpg_number_to_double(*number) == real;
}
