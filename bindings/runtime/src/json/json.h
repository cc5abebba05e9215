/* Writing and parsing the JSON of saves and recordings.
 *
 * Both go a piece at a time, in the host's memory. The usual libraries have one allocator for the
 * whole process, and work on trees that take ten times the memory of their text. */
#ifndef RPG_RUNTIME_JSON_JSON_H
#define RPG_RUNTIME_JSON_JSON_H

#include "rpg/runtime.h"
#include "json/document.h"

#include <stdio.h>

#define RPG_JSON_BUFFER_SIZE ((size_t)64 << 10)
/* The document of what a writer writes is under twice as large, and has 32-bit offsets. */
#define RPG_JSON_MOST_TEXT ((uint64_t)2 << 30)

typedef enum rpg_json_fault {
  RPG_JSON_SOUND,
  RPG_JSON_OUT_OF_MEMORY,
  RPG_JSON_TOO_LARGE,
  RPG_JSON_STREAM_FAILED,
  RPG_JSON_NOT_UTF8, /* only a writer's */
  /* The rest are flaws of a text that is parsed. */
  RPG_JSON_EMPTY,
  RPG_JSON_UTF16,
  RPG_JSON_NO_OBJECT,
  RPG_JSON_TRUNCATED,
  RPG_JSON_INVALID
} rpg_json_fault;

/* ---- Writing ---- */

typedef struct rpg_json_writer {
  const rpg_allocator *allocator;
  FILE *stream;
  char *text; /* all of it, or what the stream has yet to get */
  size_t size, capacity;
  uint64_t flushed, size_limit;
  rpg_json_fault fault; /* after the first, nothing is written */
  int cause;            /* the stream's errno */
  size_t indent;        /* spaces for each level: 1, unless the caller makes it 2 */
  size_t depth;
  bool is_empty; /* the innermost array or object, so far */
  char closers[RPG_TREE_MAX_DEPTH];
} rpg_json_writer;

/* Writes to `stream`, or to `text` if that is null. The caller frees `text`, with rpg_host_free(),
 * in either case and after a fault too. */
rpg_json_writer rpg_json_begin(const rpg_allocator *allocator, FILE *stream, uint64_t size_limit);
/* As an rpg_tree_writer's `put`. */
void rpg_json_put(void *writer, const char *key, const rpg_tree_value *value);
void rpg_json_put_null(rpg_json_writer *out, const char *key);
/* Ends the last line, flushes it, and terminates `text`. */
void rpg_json_finish(rpg_json_writer *out);

static inline void rpg_json_put_object(rpg_json_writer *out, const char *key) {
  rpg_json_put(out, key, &(rpg_tree_value){.kind = RPG_TREE_OBJECT});
}

static inline void rpg_json_put_array(rpg_json_writer *out, const char *key) {
  rpg_json_put(out, key, &(rpg_tree_value){.kind = RPG_TREE_ARRAY});
}

static inline void rpg_json_put_end(rpg_json_writer *out) {
  rpg_json_put(out, NULL, &(rpg_tree_value){.kind = RPG_TREE_NOTHING});
}

static inline void rpg_json_put_integer(rpg_json_writer *out, const char *key, int64_t integer) {
  rpg_json_put(out, key, &(rpg_tree_value){.kind = RPG_TREE_INTEGER, .integer = integer});
}

static inline void rpg_json_put_text(rpg_json_writer *out, const char *key, const char *text) {
  rpg_json_put(out, key, &(rpg_tree_value){RPG_TREE_TEXT, .text = text, .size = strlen(text)});
}

/* ---- Parsing ---- */

typedef struct rpg_json_verdict {
  rpg_json_fault fault;
  int cause; /* the stream's errno */
  /* Of a flaw in the text. */
  uint64_t line, column;
  char flaw[128];
} rpg_json_verdict;

/* Parses an object or an array from `stream`, or from `text` if that is null. For a stream,
 * `text.size` is its size, or 0 if that is unknown. A fault gives no root: an object that was
 * never closed has no index to be searched by. */
rpg_json_verdict rpg_json_parse(FILE *stream, rpg_bytes text, uint64_t size_limit,
                                rpg_document *document, rpg_offset *root);

#endif
