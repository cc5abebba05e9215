/* Symbols: what is known of a Lua string, found by its address.
 *
 * Lua keeps one copy of each short string, and a symbol keeps its string alive, so an address that
 * is found is that string. Long strings take the slow way, through the engine's names. */
#ifndef RPGL_SYMBOLS_H
#define RPGL_SYMBOLS_H

#include "base/stack.h"

typedef enum rpgl_value_type { RPGL_NO_VALUE, RPGL_NUMBER, RPGL_BOOLEAN } rpgl_value_type;

/* A pointer to one is good until the next symbol is made, or names are collected. */
typedef struct rpgl_symbol {
  const void *address;
  rpg_name name;         /* a word has none until it is used as a name */
  int entity_method_ref; /* or 0 */
  uint8_t word;          /* an rpgl_word */
  uint8_t value_type;    /* an rpgl_value_type, once it is known to name a value */
  bool takes_modifiers;  /* a stat or a flag */
  bool may_be_shadowed;  /* the method is one whose name a value may take */
} rpgl_symbol;

/* The symbol with this address, or else the empty slot where it belongs. */
static inline rpgl_symbol *rpgl_probe(const rpgl_binding *binding, const void *address) {
  rpgl_symbol *symbols = binding->symbols.data;
  size_t slot = (size_t)(((uint64_t)(uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15)) >> 32U);
  for (;; slot++) {
    rpgl_symbol *symbol = &symbols[slot & binding->symbol_mask];
    if (symbol->address == address || !symbol->address)
      return symbol;
  }
}

/* For any value. All zeros, if it is not a short string that has a symbol. */
static inline const rpgl_symbol *rpgl_peek_symbol(const rpgl_frame *frame, int index) {
  return rpgl_probe(frame->binding, rpgl_address_at(frame, index));
}

static inline rpgl_word rpgl_word_at(const rpgl_frame *frame, int index) {
  return (rpgl_word)rpgl_peek_symbol(frame, index)->word;
}

static inline void rpgl_push_word(const rpgl_frame *frame, rpgl_word word) {
  rpgl_push_ref_quickly(frame->binding, frame->lua, frame->binding->word_refs[word]);
}

void rpgl_open_symbols(rpgl_frame *frame);
/* For a string. Null, with the engine's message, if it cannot be a name. */
rpgl_symbol *rpgl_intern(rpgl_frame *frame, int index);
/* For any value. Null unless it names a declared value. */
const rpgl_symbol *rpgl_find_value(rpgl_frame *frame, int index);
/* For when the declarations have gone. */
void rpgl_forget_values(rpgl_binding *binding);
/* After the engine has collected its names. It neither allocates nor raises. */
void rpgl_forget_freed_names(rpgl_binding *binding);
/* For a name that has none. */
void rpgl_add_symbol(rpgl_frame *frame, rpg_name name);

/* A name's string, and the ref that keeps it. */
typedef struct rpgl_string {
  union {
    const void *address;
    rpgv_string *string; /* in a sandbox */
  };
  int ref;
} rpgl_string;

static inline rpgl_string rpgl_string_of(rpgl_frame *frame, rpg_name name) {
  const rpgl_buffer *strings = &frame->binding->name_refs;
  if (name.index * sizeof(rpgl_string) >= strings->size ||
      ((const rpgl_string *)strings->data)[name.index].ref == 0)
    rpgl_add_symbol(frame, name);
  return ((const rpgl_string *)strings->data)[name.index];
}

/* In a sandbox. */
static inline rpgv_string *rpgl_string_of_word(const rpgl_frame *frame, rpgl_word word) {
  return (rpgv_string *)frame->binding->word_addresses[word];
}

/* Nil for a null name. */
void rpgl_push_name(rpgl_frame *frame, rpg_name name);

#endif
