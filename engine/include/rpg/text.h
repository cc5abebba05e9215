/* Text for players: labels, descriptions and their translations.
 *
 * A definition's `label` is its shown name, and its `text` a line with {formula}s. Each is its own
 * key in a sheet of strings. A `locale` such as "de-AT" falls back to "de" and then to the source
 * text, which a null or empty one asks for. Letter case does not count, and `_` stands for `-`.
 *
 * Lines are borrowed until the next description. */
#ifndef RPG_PLAYER_TEXT_H
#define RPG_PLAYER_TEXT_H

#include "rpg/items.h"
#include "rpg/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Translations. They are the host's: no save, snapshot or checksum holds them. ---- */

typedef struct rpg_translation {
  const char *key; /* the source text */
  const char *locale;
  const char *text; /* its braces may hold only formulas that the key has, in any format */
} rpg_translation;

typedef struct rpg_translation_list {
  const rpg_translation *items;
  size_t count;
} rpg_translation_list;

/* Copies the translations, in place of those that were last given under the name `sheet`. A later
 * sheet goes before an earlier, and within one the first entry counts. An empty entry is left out;
 * so is one with broken braces, with a warning. rpg/strings.h reads them from CSV. */
RPG_API rpg_status rpg_set_translations(rpg_world *world, const char *sheet,
                                        rpg_translation_list translations);

/* ---- Labels and lines. RPG_DEFINITION_ABILITY finds shared cooldowns too. ---- */

/* Its label, or else its name, in the locale. */
RPG_API rpg_status rpg_label(rpg_world *world, rpg_definition_kind kind, rpg_name name,
                             const char *locale, const char **label);

typedef struct rpg_line_value {
  const char *formula; /* as the key has it, without its format */
  rpg_number value;
  bool is_boolean;
} rpg_line_value;

/* A definition's line is its text, or else its label. */
typedef struct rpg_line {
  const char *text;             /* in the locale, with its numbers */
  const char *key;              /* the source text */
  const char *name;             /* what {name} stands for: the label, or a display's entity */
  const rpg_line_value *values; /* one for each {formula} of the key */
  size_t value_count;
} rpg_line;

typedef struct rpg_line_list {
  const rpg_line *items;
  size_t count;
} rpg_line_list;

typedef struct rpg_describe_def {
  uint32_t size;
  const char *locale;
  rpg_entity_id of; /* whose values the text reads; null: the world's */
  /* These are an effect's. With none of them, a trait that `of` has is described as it is. */
  rpg_entity_id source;
  int32_t stacks; /* default 1 */
  rpg_number_list params;
  rpg_number remaining; /* RPG_NONE: its whole duration */
} rpg_describe_def;

RPG_API rpg_describe_def rpg_default_describe_def(void);

/* `def` may be null. */
RPG_API rpg_status rpg_describe(rpg_world *world, rpg_definition_kind kind, rpg_name name,
                                const rpg_describe_def *def, rpg_line *line);
/* A buff, trait, item or affix at work, with its present numbers. */
RPG_API rpg_status rpg_describe_effect(rpg_world *world, rpg_effect_id effect, const char *locale,
                                       rpg_line *line);
/* The base's line, then one for each affix. */
RPG_API rpg_status rpg_describe_item_lines(rpg_world *world, const rpg_item *item,
                                           const char *locale, rpg_line_list *lines);
/* With the numbers that rpg_inspect_display() shows. All zeros if it has no text. */
RPG_API rpg_status rpg_describe_display(rpg_world *world, rpg_display_id display,
                                        const char *locale, rpg_line *line);

#ifdef __cplusplus
}
#endif
#endif
