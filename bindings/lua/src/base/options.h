/* Option tables: one walk checks every key, and leaves the values on the stack. */
#ifndef RPGL_OPTIONS_H
#define RPGL_OPTIONS_H

#include "base/inputs.h"

typedef struct rpgl_schema {
  const char *kind; /* of key, for messages: "buff option" */
  const rpgl_word *words;
  const rpgl_word *shared_words; /* or null */
  lua_Integer positions;         /* the keys 1 to this are allowed, and left to the caller */
  /* Whether the string at `key` is allowed too, and left to the caller. May be null. */
  bool (*allows)(rpgl_frame *frame, int key);
  /* Offers such strings for a misspelt key. May be null. */
  void (*offer)(rpgl_frame *frame, rpg_speller *speller);
} rpgl_schema;

typedef struct rpgl_options {
  lua_State *lua;
  rpgl_input table;
  int base;
  uint64_t given[RPGL_WORD_COUNT / 64 + 1]; /* a bit for each word */
  uint8_t offsets[RPGL_WORD_COUNT];         /* of those that are given: from `base`, on the stack */
} rpgl_options;

/* Nil has no options. */
void rpgl_read_options(rpgl_frame *frame, rpgl_input table, const rpgl_schema *schema,
                       rpgl_options *options);

static inline rpgl_input rpgl_option(const rpgl_options *options, rpgl_word word) {
  const bool is_given = (options->given[word / 64] >> word % 64 & 1) != 0;
  const int index = options->base + (is_given ? options->offsets[word] : 0);
  return (rpgl_input){index, is_given ? lua_type(options->lua, index) : LUA_TNIL,
                      rpgl_word_texts[word]};
}

static inline bool rpgl_has_word(const rpgl_word *words, rpgl_word word) {
  for (; words && *words != NO_WORD; words++)
    if (*words == word)
      return true;
  return false;
}

#endif
