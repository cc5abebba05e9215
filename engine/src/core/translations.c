/* Storing translations, and finding one by its key and locale. */
#include "core/translations.h"

#include "core/world.h"
#include "formula/template.h"
#include "rpg/internal/sorting.h"
#include "rpg/internal/translations.h"

#include <string.h>

/* It lies in its own arena, with all its texts. */
typedef struct rpg_string_sheet {
  struct rpg_string_sheet *older;
  rpg_arena arena;
  const char *name;
  bool is_scripts;
  uint64_t resets;       /* the host's count when it was set */
  struct entry *entries; /* by key, then by locale, then in the order given */
  size_t count;
} rpg_string_sheet;

typedef struct entry {
  rpg_translation translation;
  size_t position;
} entry;

/* ---- Locales ---- */

static int fold(char letter) {
  if (letter == '_' || letter == ' ')
    return '-';
  return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

/* Compares the first `length` bytes of `left` with all of `right`. */
static int compare_locale_start(const char *left, size_t length, const char *right) {
  for (size_t i = 0; i < length; i++)
    if (fold(left[i]) != fold(right[i]))
      return fold(left[i]) - fold(right[i]);
  return -fold(right[length]);
}

int rpg_compare_locales(const char *left, const char *right) {
  return compare_locale_start(left, strlen(left), right);
}

/* The length of "de" in "de-AT"; 0 for "de". */
static size_t parent_length(const char *locale, size_t length) {
  while (length > 0 && fold(locale[length - 1]) != '-')
    length--;
  return length > 0 ? length - 1 : 0;
}

/* ---- Finding ---- */

static bool is_forgotten(const rpg_host *host, const rpg_string_sheet *sheet) {
  return sheet->is_scripts && sheet->resets != host->resets;
}

static const char *find_in(const rpg_string_sheet *sheet, const char *key, const char *locale,
                           size_t length) {
  const char *found = NULL;
  for (size_t low = 0, high = sheet->count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    const rpg_translation *candidate = &sheet->entries[middle].translation;
    int order = strcmp(key, candidate->key);
    order = order != 0 ? order : compare_locale_start(locale, length, candidate->locale);
    found = order == 0 ? candidate->text : found;
    if (order > 0)
      low = middle + 1;
    else
      high = middle;
  }
  return found;
}

const char *rpg_find_translation(const rpg_host *host, const char *key, const char *locale) {
  /* POSIX names such as "de_AT.UTF-8" and "de_DE@euro" end in what is no part of the language. */
  size_t length = locale == NULL ? 0 : strcspn(locale, ".@");
  for (; length > 0; length = parent_length(locale, length)) {
    for (const rpg_string_sheet *sheet = host->strings; sheet != NULL; sheet = sheet->older) {
      const char *text = is_forgotten(host, sheet) ? NULL : find_in(sheet, key, locale, length);
      if (text != NULL)
        return text;
    }
  }
  return NULL;
}

/* ---- Storing ---- */

rpg_translation_verdict rpg_check_translation(const char *key, const char *text,
                                              char message[RPG_TRANSLATION_MESSAGE_SIZE]) {
  rpg_scope scope = {0};
  const rpg_translation_verdict verdict =
      !rpg_template_accepts(key, text, &scope)      ? RPG_TRANSLATION_BROKEN
      : !rpg_template_is_covered(key, text, &scope) ? RPG_TRANSLATION_INCOMPLETE
                                                    : RPG_TRANSLATION_SOUND;
  (void)snprintf(message, RPG_TRANSLATION_MESSAGE_SIZE, "%s", scope.message);
  return verdict;
}

static int compare_entries(const void *left_entry, const void *right_entry) {
  const entry *left = left_entry;
  const entry *right = right_entry;
  int order = strcmp(left->translation.key, right->translation.key);
  order =
      order != 0 ? order : rpg_compare_locales(left->translation.locale, right->translation.locale);
  return order != 0 ? order
                    : (left->position > right->position) - (left->position < right->position);
}

static const char *copy_text(rpg_arena *arena, const char *text) {
  const size_t size = strlen(text) + 1;
  char *copy = rpg_arena_alloc(arena, size, 1);
  return copy == NULL ? NULL : memcpy(copy, text, size);
}

static bool is_usable(rpg_world *world, const char *sheet, const rpg_translation *given) {
  rpg_scope scope = {0};
  if (rpg_template_accepts(given->key, given->text, &scope))
    return *given->text != '\0';
  rpg_warn_format(world, "%.255s: the '%.35s' translation of '%.*s' is left out: %s", sheet,
                  given->locale, (int)rpg_utf8_clip(given->key, RPG_MAX_NAME_LENGTH), given->key,
                  scope.message);
  return false;
}

/* Null if memory is out. */
static rpg_string_sheet *copy_sheet(rpg_world *world, const char *name,
                                    rpg_translation_list translations) {
  rpg_arena arena = {.allocator = rpg_allocator_of(world)};
  rpg_string_sheet *sheet = rpg_arena_alloc(&arena, 1, sizeof *sheet);
  entry *entries = rpg_arena_alloc(&arena, translations.count + 1, sizeof *entries);
  size_t count = 0;
  for (size_t i = 0; i < translations.count && !arena.failed; i++) {
    const rpg_translation *given = &translations.items[i];
    if (!is_usable(world, name, given))
      continue;
    entry *copy = &entries[count++];
    copy->translation.key = copy_text(&arena, given->key);
    copy->translation.locale = copy_text(&arena, given->locale);
    copy->translation.text = copy_text(&arena, given->text);
    copy->position = i;
  }
  name = copy_text(&arena, name);
  if (arena.failed || name == NULL) {
    rpg_arena_free(arena);
    return NULL;
  }
  rpg_stable_sort(entries, count, sizeof *entries, compare_entries);
  *sheet = (rpg_string_sheet){.arena = arena, .name = name, .entries = entries, .count = count};
  return sheet;
}

static void drop_sheet(rpg_string_sheet **link) {
  const rpg_string_sheet *sheet = *link;
  *link = sheet->older;
  rpg_arena_free(sheet->arena);
}

/* A sheet that is read again keeps its rank, so that a reload gives what a fresh start does. */
static void insert_sheet(rpg_host *host, rpg_string_sheet *sheet) {
  rpg_string_sheet **place = &host->strings;
  for (rpg_string_sheet **link = &host->strings; *link != NULL;) {
    if (is_forgotten(host, *link)) {
      drop_sheet(link);
    } else if (strcmp((*link)->name, sheet->name) == 0) {
      drop_sheet(link);
      place = link;
    } else {
      link = &(*link)->older;
    }
  }
  sheet->older = *place;
  *place = sheet;
}

static rpg_status set_sheet(rpg_world *world, const char *name, rpg_translation_list translations,
                            bool is_scripts) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_pointer(world, name != NULL, "the sheet's name"));
  RPG_TRY(rpg_need_pointer(world, translations.items != NULL || translations.count == 0,
                           "the list of translations"));
  for (size_t i = 0; i < translations.count; i++) {
    const rpg_translation *given = &translations.items[i];
    RPG_TRY(rpg_need_pointer(world, given->key && given->locale && given->text,
                             "a translation's key, locale or text"));
  }
  rpg_string_sheet *sheet = copy_sheet(world, name, translations);
  if (sheet == NULL)
    return rpg_fail(world, RPG_ERROR_LIMIT, "not enough memory for the translations");
  sheet->is_scripts = is_scripts;
  sheet->resets = world->host->resets;
  insert_sheet(world->host, sheet);
  return RPG_OK;
}

rpg_status rpg_set_translations(rpg_world *world, const char *sheet,
                                rpg_translation_list translations) {
  return set_sheet(world, sheet, translations, false);
}

rpg_status rpg_set_script_translations(rpg_world *world, const char *sheet,
                                       rpg_translation_list translations) {
  return set_sheet(world, sheet, translations, true);
}

void rpg_translations_free(rpg_host *host) {
  while (host->strings != NULL)
    drop_sheet(&host->strings);
}
