/* Inputs and plain values as JSON, the form in which they are scheduled and recorded. */
#ifndef RPG_RUNTIME_REPLAY_ENCODING_H
#define RPG_RUNTIME_REPLAY_ENCODING_H

#include "rpg/inputs.h"

#include <jansson.h>

/* Every number that is written as a real has at most this many digits. */
#define RPG_RECORDING_PRECISION JSON_REAL_PRECISION(15)

/* Null, or what is wrong with it. */
const char *rpg_plain_fault(const rpg_plain *value);

/* Each takes what has no fault, and gives null if a text is not UTF-8 or memory is out. */
json_t *rpg_encode_number(rpg_number number);
json_t *rpg_encode_plains(const rpg_plain *values, size_t count);
json_t *rpg_encode_input(const rpg_input_def *input);

/* Its fields are in order of name. */
typedef struct rpg_decoded_input {
  rpg_input_def def;
  rpg_input_field fields[RPG_MAX_INPUT_FIELDS];
} rpg_decoded_input;

/* Each gives false if the JSON is no such thing. Texts point into the JSON. */
bool rpg_decode_number(const json_t *json, rpg_number *number);
bool rpg_decode_input(const json_t *json, rpg_decoded_input *input);
/* Fills in the call's results or its error. */
bool rpg_decode_answer(const json_t *json, rpg_host_call *call);

#endif
