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

/* The most memory that the holes of a text take, beside the code of their formulas: to compile it,
 * and to fill it in with a name. A text of 16 KiB can have thousands. */
size_t rpg_template_cost_to_compile(const char *text);
size_t rpg_template_cost_to_fill(const char *text, const char *name);

/* Null, with the cause in `scope->message`, if it does not compile. */
rpg_template *rpg_template_compile(rpg_region *region, const char *text, rpg_scope *scope);
/* Appends it to `out`, with `name` in each {name}. */
void rpg_template_render(const rpg_template *source, rpg_reader *reader, const char *name,
                         rpg_zone *zone, rpg_text *out);

/* ---- Translations: other texts around the same holes. The template's text is their key. ---- */

/* Whether its braces are sound and hold only {name} and the key's formulas. If not, the cause is in
 * `scope->message`, which is all that these two use of a scope. */
bool rpg_template_accepts(const char *key, const char *translation, rpg_scope *scope);
/* Whether it has every hole of the key. */
bool rpg_template_is_covered(const char *key, const char *translation, rpg_scope *scope);

typedef struct rpg_filling {
  const rpg_number *numbers; /* one for each of the template's formulas */
  const char *name;
} rpg_filling;

/* Appends the template to `out`, or an accepted translation of it if that is not null. A hole of
 * the translation that has no format takes the template's. */
void rpg_template_fill(const rpg_template *source, const char *translation, rpg_filling filling,
                       rpg_zone *zone, rpg_text *out);
/* The reverse of rendering, as far as `text` fits the template. Later numbers stay as they are. */
void rpg_template_read_back(const rpg_template *source, const char *text, const char *name,
                            rpg_number *numbers);

#endif
