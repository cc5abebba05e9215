/* The engine's numbers as JSON, and the members of a request. */
#ifndef RPGRUN_WORKBENCH_JSON_VALUES_H
#define RPGRUN_WORKBENCH_JSON_VALUES_H

#include "rpg/base.h"

#include <jansson.h>

/* RPG_NONE gives JSON's null. */
json_t *number_as_json(rpg_number number);
json_t *value_as_json(rpg_number number, bool is_boolean);

/* Empty if it is missing, or no text. */
const char *text_member(const json_t *object, const char *key);
/* Below 0 if it is missing, or no whole number. */
int64_t whole_member(const json_t *object, const char *key);

#endif
