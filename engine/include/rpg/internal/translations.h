/* What the reader of sheets needs of the engine's translations. */
#ifndef RPG_INTERNAL_TRANSLATIONS_H
#define RPG_INTERNAL_TRANSLATIONS_H

#include "rpg/text.h"

#define RPG_TRANSLATION_MESSAGE_SIZE 768

typedef enum rpg_translation_verdict {
  RPG_TRANSLATION_SOUND,
  RPG_TRANSLATION_INCOMPLETE, /* usable, but it leaves out a hole of its key */
  RPG_TRANSLATION_BROKEN
} rpg_translation_verdict;

/* Unless it is sound, `message` gets the cause. */
rpg_translation_verdict rpg_check_translation(const char *key, const char *text,
                                              char message[RPG_TRANSLATION_MESSAGE_SIZE]);
/* As strcmp(), without regard to letter case, and with `_` and a space as `-`. */
int rpg_compare_locales(const char *left, const char *right);
/* As rpg_set_translations(), for a script's sheet, which a reset forgets. */
rpg_status rpg_set_script_translations(rpg_world *world, const char *sheet,
                                       rpg_translation_list translations);

#endif
