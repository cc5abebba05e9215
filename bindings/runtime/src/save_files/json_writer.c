/* The engine's tree as JSON text, with one value on each line and one space for each level. */
#include "rpg/internal/script.h"
#include "save_files/json.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
  const rpg_allocator *allocator;
  FILE *stream;
  char *text; /* all of it, or what the stream has yet to get */
  size_t size, capacity;
  uint64_t flushed, size_limit;
  enum { SOUND, OUT_OF_MEMORY, TOO_LARGE, STREAM_FAILED, NOT_UTF8 } state;
  int cause; /* the stream's errno */
  size_t depth;
  bool is_empty; /* the innermost array or object, so far */
  char closers[RPG_TREE_MAX_DEPTH];
} writer;

/* ---- Bytes ---- */

static void flush(writer *out) {
  if (out->state == SOUND && out->flushed + out->size > out->size_limit)
    out->state = TOO_LARGE;
  if (out->state != SOUND || !out->stream)
    return;
  if (fwrite(out->text, 1, out->size, out->stream) != out->size) {
    out->state = STREAM_FAILED;
    out->cause = errno;
  }
  out->flushed += out->size;
  out->size = 0;
}

static bool make_room(writer *out) {
  flush(out);
  if (out->state == SOUND && out->size == out->capacity) {
    const size_t capacity = out->capacity + out->capacity / 4 + RPG_JSON_BUFFER_SIZE;
    char *text = rpg_host_resize(out->allocator, out->text, capacity + 1);
    out->state = text ? SOUND : OUT_OF_MEMORY;
    out->capacity = text ? capacity : out->capacity;
    out->text = text ? text : out->text;
  }
  return out->state == SOUND;
}

static void write_in_pieces(writer *out, const char *bytes, size_t size) {
  while (size > 0 && (out->size < out->capacity || make_room(out))) {
    const size_t piece = size < out->capacity - out->size ? size : out->capacity - out->size;
    memcpy(out->text + out->size, bytes, piece);
    out->size += piece;
    bytes += piece;
    size -= piece;
  }
}

static inline void write_bytes(writer *out, const char *bytes, size_t size) {
  if (size > out->capacity - out->size) {
    write_in_pieces(out, bytes, size);
    return;
  }
  memcpy(out->text + out->size, bytes, size);
  out->size += size;
}

/* ---- Values ---- */

static void write_escape(writer *out, char byte) {
  static const char bytes[] = "\"\\\b\f\n\r\t";
  static const char letters[] = "\"\\bfnrt";
  const char *found = memchr(bytes, byte, sizeof bytes - 1);
  char escape[sizeof "\\u0000"];
  if (found)
    write_bytes(out, (const char[]){'\\', letters[found - bytes]}, 2);
  else
    write_bytes(out, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04X", (uint8_t)byte));
}

static void write_text(writer *out, const char *text, size_t size) {
  size_t written = 0;
  unsigned all_bits = 0;
  write_bytes(out, "\"", 1);
  for (size_t i = 0; i < size; i++) {
    const unsigned char byte = (unsigned char)text[i];
    all_bits |= byte;
    if (byte < ' ' || byte == '"' || byte == '\\') {
      write_bytes(out, text + written, i - written);
      write_escape(out, text[i]);
      written = i + 1;
    }
  }
  write_bytes(out, text + written, size - written);
  write_bytes(out, "\"", 1);
  if (all_bits >= 0x80 && !rpg_tree_takes_text(text, size))
    out->state = NOT_UTF8;
}

static void write_integer(writer *out, int64_t integer) {
  char digits[sizeof "-9223372036854775808"];
  size_t start = sizeof digits;
  uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
  do
    digits[--start] = (char)('0' + rest % 10);
  while ((rest /= 10) > 0);
  if (integer < 0)
    digits[--start] = '-';
  write_bytes(out, digits + start, sizeof digits - start);
}

/* A tree's reals are fixed-point numbers. As with "%g", one below 0.0001 has an exponent. */
static void write_real(writer *out, double real) {
  const rpg_number number = rpg_number_of(real);
  const int exponent = llabs(number) < 10 ? 6 : llabs(number) < 100 ? 5 : 0;
  const rpg_number scale = exponent == 6 ? RPG_ONE : exponent == 5 ? RPG_ONE / 10 : 1;
  char digits[RPG_NUMBER_TEXT_SIZE];
  write_bytes(out, digits, rpg_number_format(number * scale, digits));
  if (exponent > 0)
    write_bytes(out, exponent == 6 ? "e-6" : "e-5", 3);
}

static void begin_line(writer *out, bool has_comma) {
  static const char start[] = ",\n                ";
  _Static_assert(sizeof start == sizeof ",\n" + RPG_TREE_MAX_DEPTH, "a space for each level");
  write_bytes(out, start + !has_comma, has_comma + 1 + out->depth);
}

static void put(void *context, const char *key, const rpg_tree_value *value) {
  writer *out = context;
  if (out->state != SOUND)
    return;
  if (value->kind == RPG_TREE_NOTHING) {
    assert(out->depth > 0);
    out->depth--;
    if (!out->is_empty)
      begin_line(out, false);
    write_bytes(out, &out->closers[out->depth], 1);
    out->is_empty = false;
    return;
  }
  if (out->depth > 0)
    begin_line(out, !out->is_empty);
  if (key) {
    write_text(out, key, strlen(key));
    write_bytes(out, ": ", 2);
  }
  out->is_empty = value->kind >= RPG_TREE_ARRAY;
  if (value->kind == RPG_TREE_BOOLEAN) {
    write_bytes(out, value->integer ? "true" : "false", value->integer ? 4 : 5);
  } else if (value->kind == RPG_TREE_INTEGER) {
    write_integer(out, value->integer);
  } else if (value->kind == RPG_TREE_REAL) {
    write_real(out, value->real);
  } else if (value->kind == RPG_TREE_TEXT) {
    write_text(out, value->text, value->size);
  } else if (out->depth < RPG_TREE_MAX_DEPTH) {
    write_bytes(out, value->kind == RPG_TREE_ARRAY ? "[" : "{", 1);
    out->closers[out->depth++] = value->kind == RPG_TREE_ARRAY ? ']' : '}';
  } else {
    out->state = TOO_LARGE;
  }
}

rpg_status rpg_write_json(rpg_world *world, const rpg_entity_list *exported, FILE *stream,
                          rpg_saved *saved) {
  writer out = {.allocator = rpg_allocator_of(world),
                .stream = stream,
                .size_limit = rpg_save_size_limit(world)};
  out.text = saved->text = rpg_host_resize(out.allocator, NULL, RPG_JSON_BUFFER_SIZE + 1);
  if (!out.text)
    return rpg_fail_for_memory(world);
  out.capacity = RPG_JSON_BUFFER_SIZE;
  const rpg_tree_writer tree = {&out, put};
  const rpg_status status = exported
                                ? rpg_write_export(world, *exported, &tree, &saved->waiting_rules)
                                : rpg_write_state(world, &tree, &saved->waiting_rules);
  if (status == RPG_OK) {
    write_bytes(&out, "\n", 1);
    flush(&out);
  }
  assert(out.size <= out.capacity);
  out.text[out.size] = '\0';
  saved->text = out.text;
  saved->size = out.size;
  switch (status == RPG_OK ? out.state : SOUND) {
  case OUT_OF_MEMORY:
    return rpg_fail_for_memory(world);
  case TOO_LARGE:
    return rpg_refuse_large_save(world);
  case STREAM_FAILED:
    return rpg_set_error(world, RPG_ERROR_FILE, strerror(out.cause));
  case NOT_UTF8:
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "cannot save a name that is not UTF-8");
  default:
    return status;
  }
}
