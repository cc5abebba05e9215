/* Prefixes of a text, and the byte-order marks that editors on Windows put there. */
#ifndef RPG_RUNTIME_BYTES_H
#define RPG_RUNTIME_BYTES_H

#include "rpg/runtime.h"

#include <string.h>

static inline bool rpg_starts_with(rpg_bytes text, const char *prefix) {
  return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

static inline rpg_bytes rpg_skip_bytes(rpg_bytes text, size_t count) {
  return (rpg_bytes){text.data + count, text.size - count};
}

static inline rpg_bytes rpg_skip_utf8_mark(rpg_bytes text) {
  static const char mark[] = "\xEF\xBB\xBF";
  return rpg_starts_with(text, mark) ? rpg_skip_bytes(text, strlen(mark)) : text;
}

static inline bool rpg_has_utf16_mark(rpg_bytes text) {
  return rpg_starts_with(text, "\xFF\xFE") || rpg_starts_with(text, "\xFE\xFF");
}

#endif
