/* The host's sheets of translations.
 *
 * They lie outside the world's block, so that peers with different languages have the same state
 * and the same room under the memory limit, and a rollback keeps a language that was just loaded.
 */
#ifndef RPG_TRANSLATIONS_H
#define RPG_TRANSLATIONS_H

#include "core/host.h"

/* A translation that is not broken, or else null. Good until a sheet is next set. */
const char *rpg_find_translation(const rpg_host *host, const char *key, const char *locale);
void rpg_translations_free(rpg_host *host);

#endif
