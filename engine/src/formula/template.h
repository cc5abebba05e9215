/* Text with holes: "HP {hp}/{max_hp}", "{cooldown:.1f}", "{name}". {{ and }} are braces.
 * After a colon, each optional: `+` for a sign; `.N` for decimals; `f`, `%` or `d` (whole). */
#ifndef RPG_TEMPLATE_H
#define RPG_TEMPLATE_H

#include "base/text.h"
#include "formula/formula.h"

#define RPG_MAX_TEMPLATE_LENGTH 16384

typedef struct rpg_template {
  const char *text;
  rpg_formula **formulas; /* those of its holes */
  uint32_t formula_count;
  uint32_t piece_count;
  const struct rpg_template_piece *pieces;
} rpg_template;

/* Null, with the cause in `scope->message`, if it does not compile. */
rpg_template *rpg_template_compile(rpg_region *region, const char *text, rpg_scope *scope);
/* Appends it to `out`, with `name` in each {name}. */
void rpg_template_render(const rpg_template *source, rpg_reader *reader, const char *name,
                         rpg_zone *zone, rpg_text *out);

#endif
