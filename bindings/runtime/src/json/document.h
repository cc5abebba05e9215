/* A parsed file: a tree of JSON values, packed into one block about as large as the file.
 *
 * A node is the distance to its next sibling, a kind, its terminated key (empty in an array) and a
 * payload, with no padding. Nodes are only ever appended, so every distance points forwards. An
 * object with many members also has an index: their distances from it, sorted by key. One with few
 * has a Bloom filter of their keys instead, since a load mostly asks for absent ones. */
#ifndef RPG_RUNTIME_JSON_DOCUMENT_H
#define RPG_RUNTIME_JSON_DOCUMENT_H

#include "rpg/internal/host_memory.h"
#include "rpg/internal/tree.h"

#include <string.h>

/* A node's offset in the block, which moves as it grows. 0 is no node. */
typedef uint32_t rpg_offset;

/* But for its allocator, it starts as all zeros. The owner frees `bytes`, with rpg_host_free(). */
typedef struct rpg_document {
  const rpg_allocator *allocator;
  char *bytes;
  size_t size, capacity;
  bool is_out_of_memory; /* from then on nothing is added */
} rpg_document;

/* ---- Building ---- */

/* Makes room for `size` more bytes. */
bool rpg_document_reserve(rpg_document *document, size_t size);

/* Adds to the key or the text that is being built. */
static inline void rpg_document_append(rpg_document *document, const void *bytes, size_t size) {
  if (size <= document->capacity - document->size || rpg_document_reserve(document, size)) {
    memcpy(document->bytes + document->size, bytes, size);
    document->size += size;
  }
}

/* Begins a child of `parent` after its `last` one; either may be 0. The caller appends the key and
 * its terminator, and then gives the value. 0 if memory is out. */
rpg_offset rpg_document_begin_node(rpg_document *document, rpg_offset parent, rpg_offset last);
/* An array or object starts empty. So does a text, whose bytes the caller then appends. */
void rpg_document_put_value(rpg_document *document, rpg_offset node, const rpg_tree_value *value);
void rpg_document_end_text(rpg_document *document, rpg_offset node);
/* Due once an object has gained members. Gives a key that it has twice, or null. */
const char *rpg_document_end_object(rpg_document *document, rpg_offset object);
/* All the steps for one node. Neither `key` nor a text may lie in the document. */
rpg_offset rpg_document_add(rpg_document *document, rpg_offset parent, rpg_offset last,
                            const char *key, rpg_tree_value value);
/* For a node that holds a 32-bit integer already. */
void rpg_document_set_integer(rpg_document *document, rpg_offset node, int32_t integer);

/* ---- Reading. No node, or one of the wrong kind, gives nothing. ---- */

rpg_tree_value rpg_document_value(const rpg_document *document, rpg_offset node);
const char *rpg_document_key(const rpg_document *document, rpg_offset node);
rpg_offset rpg_document_first(const rpg_document *document, rpg_offset parent);
rpg_offset rpg_document_next(const rpg_document *document, rpg_offset node);
rpg_offset rpg_document_member(const rpg_document *document, rpg_offset object, const char *key);
/* Good until the document grows. */
rpg_tree_reader rpg_document_reader(const rpg_document *document, rpg_offset root);

#endif
