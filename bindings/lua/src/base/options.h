/* Reading tables of options. One walk checks every key against a schema. The options of a call are
 * then left on the stack, by word; those of a definition are read into its def, by a table of
 * fields. */
#ifndef RPGL_OPTIONS_H
#define RPGL_OPTIONS_H

#include "base/inputs.h"

/* The inverse of a reader: pushes the option, or nil if it need not be given. */
typedef void rpgl_option_writer(lua_State *lua, const void *member);

/* An option that is a member of a def. */
typedef struct rpgl_field {
  const char *name; /* null ends a table */
  size_t offset;
  rpgl_reader *read;
  rpgl_option_writer *write;  /* or null, if only a script can give it */
  const char *const *choices; /* the words of an enum, as rpgl_choice() takes them */
  const struct rpgl_schema *nested;
  bool has_shorthand; /* a value that is no table stands for the first field of `nested` */
  bool is_required;
  size_t given_offset; /* or 0: of a bool that says whether it was given */
  /* For editors: its LuaCATS type, if it has a `read` and is to be shown; and a sentence, or null.
   */
  const char *type, *description;
} rpgl_field;

typedef struct rpgl_schema {
  const char *kind; /* of key, for messages: "buff option" */
  const rpgl_word *words;
  const rpgl_word *shared_words; /* or null */
  lua_Integer positions;         /* the keys 1 to this are allowed, and left to the caller */
  /* Whether the string at `key` is allowed too, and left to the caller. May be null. */
  bool (*allows)(rpgl_frame *frame, int key);
  /* Offers such strings for a misspelt key. May be null. */
  void (*offer)(rpgl_frame *frame, rpg_speller *speller);

  const rpgl_field *fields;         /* or null */
  const struct rpgl_schema *parent; /* or null: has more fields, in the def at `parent_offset` */
  size_t parent_offset;
  const char *class_name, *description; /* for editors */
} rpgl_schema;

typedef struct rpgl_options {
  const rpgl_frame *frame;
  rpgl_input table;
  int base;
  uint64_t given[RPGL_WORD_COUNT / 64 + 1]; /* a bit for each word */
  uint8_t offsets[RPGL_WORD_COUNT];         /* of those that are given: from `base`, on the stack */
  uint64_t others; /* a Bloom filter of the strings that were left to the caller */
} rpgl_options;

/* For reading one, in instructions, for the tick alone. */
enum { RPGL_TABLE_SURCHARGE = 16 };

/* Nil has no options. */
void rpgl_read_options(rpgl_frame *frame, rpgl_input table, const rpgl_schema *schema,
                       rpgl_options *options);

/* Members whose options are not given keep their values. */
void rpgl_read_fields(rpgl_frame *frame, rpgl_input table, const rpgl_schema *schema, void *def);

static inline rpgl_input rpgl_option(const rpgl_options *options, rpgl_word word) {
  const bool is_given = (options->given[word / 64] >> word % 64 & 1) != 0;
  const int index = options->base + (is_given ? options->offsets[word] : 0);
  return (rpgl_input){index, is_given ? rpgl_type_at(options->frame, index) : LUA_TNIL,
                      rpgl_word_texts[word]};
}

static inline bool rpgl_has_word(const rpgl_word *words, rpgl_word word) {
  for (; words && *words != NO_WORD; words++)
    if (*words == word)
      return true;
  return false;
}

#endif
