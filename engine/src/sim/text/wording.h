/* A definition's wording: its label and its text. */
#ifndef RPG_WORDING_H
#define RPG_WORDING_H

#include "sim/stats/scope.h"

#define RPG_MAX_LABEL_LENGTH 1024

typedef struct rpg_wording {
  const char *label;        /* or null */
  const rpg_template *text; /* or null */
} rpg_wording;

/* What only the text of a buff or trait can name: the `index` of an RPG_INPUT_TEXT_ONLY. */
typedef enum rpg_text_input {
  RPG_TEXT_DURATION,
  RPG_TEXT_REMAINING,
  RPG_TEXT_PERIOD,
  RPG_TEXT_MAX_STACKS,
  RPG_TEXT_INPUTS
} rpg_text_input;

/* For a definition whose other parts have compiled. `label` and `text` may be null. */
rpg_status rpg_wording_compile(rpg_world *world, rpg_definition *definition, const char *label,
                               const char *text);
/* For one that has been compiled without a text. The lender has the same kind and params. */
void rpg_wording_borrow_text(rpg_definition *definition, const rpg_definition *lender);

#endif
