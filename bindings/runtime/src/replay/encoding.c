/* Encoding and decoding inputs and plain values. */
#include "replay/recording.h"

#include <stdlib.h>
#include <string.h>

/* In millionths. Below it, a double holds every digit. */
#define EXACT_AS_REAL INT64_C(1000000000000000)

const char *rpg_plain_fault(const rpg_plain *value) {
  if ((unsigned)value->type > RPG_PLAIN_ENTITY)
    return "has none of the plain types";
  if (value->type == RPG_PLAIN_TEXT && !value->text)
    return "is a null text";
  bool is_out_of_range = value->type == RPG_PLAIN_NUMBER
                             ? value->number < RPG_NUMBER_MIN || value->number > RPG_NUMBER_MAX
                             : value->type == RPG_PLAIN_ENTITY && value->entity > INT64_MAX;
  return is_out_of_range ? "is out of range" : NULL;
}

/* ---- Encoding ---- */

json_t *rpg_encode_number(rpg_number number) {
  if (number % RPG_ONE == 0)
    return json_integer(number / RPG_ONE);
  if (number > -EXACT_AS_REAL && number < EXACT_AS_REAL)
    return json_real(rpg_number_to_double(number));
  char digits[RPG_NUMBER_TEXT_SIZE];
  rpg_number_format(number, digits);
  return json_pack("{ss}", "number", digits);
}

static json_t *encode_plain(const rpg_plain *value) {
  switch (value->type) {
  case RPG_PLAIN_NUMBER:
    return rpg_encode_number(value->number);
  case RPG_PLAIN_BOOLEAN:
    return json_boolean(value->number != 0);
  case RPG_PLAIN_TEXT:
    return json_string(value->text);
  case RPG_PLAIN_ENTITY:
    return json_pack("{sI}", "entity", (json_int_t)value->entity);
  default:
    return json_null();
  }
}

static json_t *discard(json_t *json) {
  json_decref(json);
  return NULL;
}

json_t *rpg_encode_plains(const rpg_plain *values, size_t count) {
  json_t *array = json_array();
  for (size_t i = 0; i < count; i++)
    if (json_array_append_new(array, encode_plain(&values[i])) != 0)
      return discard(array);
  return array;
}

static json_t *encode_fields(const rpg_input_def *input) {
  json_t *fields = json_object();
  for (size_t i = 0; i < input->field_count; i++)
    if (json_object_set_new(fields, input->fields[i].name, encode_plain(&input->fields[i].value)))
      return discard(fields);
  return fields;
}

json_t *rpg_encode_input(const rpg_input_def *input) {
  json_int_t entity = (json_int_t)input->entity;
  if (input->kind == RPG_INPUT_EVENT)
    return json_pack("{sssIso}", "emit", input->name, "entity", entity, "fields",
                     encode_fields(input));
  if (input->kind == RPG_INPUT_ASSIGNMENT)
    return json_pack("{sssIso}", "set", input->name, "entity", entity, "value",
                     rpg_encode_number(input->value));
  if (input->kind == RPG_INPUT_IMPORT)
    return json_pack("{ssso}", "import", input->exported, "options",
                     rpg_encode_import_options(input->import_options));
  return json_pack("{ss}", "code", input->code);
}

/* ---- Decoding ---- */

bool rpg_decode_number(const json_t *json, rpg_number *number) {
  if (json_is_number(json))
    return rpg_number_from_double(json_number_value(json), number);
  const char *digits = json_string_value(json_object_get(json, "number"));
  return digits && rpg_number_parse(digits, strlen(digits), number);
}

static bool decode_entity(const json_t *holder, uint64_t *entity) {
  const json_t *number = json_object_get(holder, "entity");
  *entity = (uint64_t)json_integer_value(number);
  return json_is_integer(number) && json_integer_value(number) >= 0;
}

static bool decode_plain(const json_t *json, rpg_plain *value) {
  *value = (rpg_plain){.number = json_is_true(json) ? RPG_ONE : 0, .text = json_string_value(json)};
  value->type = json_is_null(json)                    ? RPG_PLAIN_NIL
                : json_is_boolean(json)               ? RPG_PLAIN_BOOLEAN
                : value->text                         ? RPG_PLAIN_TEXT
                : decode_entity(json, &value->entity) ? RPG_PLAIN_ENTITY
                                                      : RPG_PLAIN_NUMBER;
  return value->type != RPG_PLAIN_NUMBER || rpg_decode_number(json, &value->number);
}

static int compare_fields(const void *one, const void *other) {
  return strcmp(((const rpg_input_field *)one)->name, ((const rpg_input_field *)other)->name);
}

static bool decode_fields(json_t *fields, rpg_decoded_input *input) {
  if (!json_is_object(fields) || json_object_size(fields) > RPG_MAX_INPUT_FIELDS)
    return !fields;
  for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at)) {
    rpg_input_field *field = &input->fields[input->def.field_count++];
    field->name = json_object_iter_key(at);
    if (!decode_plain(json_object_iter_value(at), &field->value))
      return false;
  }
  qsort(input->fields, input->def.field_count, sizeof *input->fields, compare_fields);
  return true;
}

bool rpg_decode_input(const json_t *json, rpg_decoded_input *input) {
  rpg_input_def *def = &input->def;
  *def = rpg_default_input_def();
  def->fields = input->fields;
  def->exported = json_string_value(json_object_get(json, "import"));
  input->import_options = json_object_get(json, "options");
  if (def->exported) {
    def->kind = RPG_INPUT_IMPORT;
    return rpg_are_import_options(input->import_options);
  }
  def->code = json_string_value(json_object_get(json, "code"));
  const char *event = json_string_value(json_object_get(json, "emit"));
  def->name = event ? event : json_string_value(json_object_get(json, "set"));
  def->kind = def->code ? RPG_INPUT_CODE : event ? RPG_INPUT_EVENT : RPG_INPUT_ASSIGNMENT;
  if (def->code || !def->name || !decode_entity(json, &def->entity))
    return def->code != NULL;
  return event ? decode_fields(json_object_get(json, "fields"), input)
               : rpg_decode_number(json_object_get(json, "value"), &def->value);
}

bool rpg_decode_answer(const json_t *json, rpg_host_call *call) {
  const json_t *results = json_object_get(json, "results");
  call->error = json_string_value(json_object_get(json, "error"));
  call->result_count = 0;
  if (!json_is_array(results) || json_array_size(results) > RPG_MAX_HOST_VALUES)
    return call->error != NULL;
  for (; call->result_count < json_array_size(results); call->result_count++)
    if (!decode_plain(json_array_get(results, call->result_count),
                      &call->results[call->result_count]))
      return false;
  return true;
}
