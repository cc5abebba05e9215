#include "workbench/json_values.h"

json_t *number_as_json(rpg_number number) {
  if (number == RPG_NONE)
    return json_null();
  return number % RPG_ONE == 0 ? json_integer(number / RPG_ONE)
                               : json_real(rpg_number_to_double(number));
}

json_t *value_as_json(rpg_number number, bool is_boolean) {
  return is_boolean ? json_boolean(number != 0) : number_as_json(number);
}

const char *text_member(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

int64_t whole_member(const json_t *object, const char *key) {
  const json_t *member = json_object_get(object, key);
  return json_is_integer(member) ? json_integer_value(member) : -1;
}
