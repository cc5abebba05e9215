/* The calling thread's locale, on Windows and POSIX.
 *
 * Lua orders strings and writes and reads numbers through the C library, which follows whatever the
 * host has given setlocale(). Only those two categories are switched, and only if they have been
 * set, so that the host's callbacks keep their language and their encoding. */
#define _POSIX_C_SOURCE                                                                            \
  200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "rpg/internal/sandbox.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

static bool is_plain(int category) {
  return strcmp(setlocale(category, NULL), "C") == 0; /* NOLINT(concurrency-mt-unsafe): a query */
}

#ifdef _WIN32

static void switch_locale(rpg_host_locale *host) {
  if (is_plain(LC_NUMERIC) && is_plain(LC_COLLATE))
    return;
  host->thread_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  host->locale = host->thread_mode == -1 ? NULL : _strdup(setlocale(LC_ALL, NULL));
  if (host->locale) {
    setlocale(LC_NUMERIC, "C");
    setlocale(LC_COLLATE, "C");
  }
}

static void restore_locale(const rpg_host_locale *host) {
  setlocale(LC_ALL, host->locale);
  _configthreadlocale(host->thread_mode);
  free(host->locale);
}

#else

static void switch_locale(rpg_host_locale *host) {
  locale_t current = uselocale((locale_t)0);
  if (current == LC_GLOBAL_LOCALE && is_plain(LC_NUMERIC) && is_plain(LC_COLLATE))
    return;
  locale_t copy = duplocale(current);
  locale_t plain = copy ? newlocale(LC_NUMERIC_MASK | LC_COLLATE_MASK, "C", copy) : copy;
  if (plain)
    host->locale = uselocale(plain);
  else if (copy)
    freelocale(copy);
}

static void restore_locale(const rpg_host_locale *host) { freelocale(uselocale(host->locale)); }

#endif

void rpg_set_scripts_locale(rpg_host_locale *host) {
  *host = (rpg_host_locale){.is_set_aside = true};
  switch_locale(host);
}

void rpg_restore_host_locale(rpg_host_locale *host) {
  if (host->locale)
    restore_locale(host);
  host->is_set_aside = false;
}
