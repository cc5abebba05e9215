/* A tree as JSON text, with one value on each line. */
#include "json/json.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* ---- Bytes ---- */

static void flush(rpg_json_writer *out) {
  if (out->fault == RPG_JSON_SOUND && out->flushed + out->size > out->size_limit)
    out->fault = RPG_JSON_TOO_LARGE;
  if (out->fault != RPG_JSON_SOUND || !out->stream || out->size == 0)
    return;
  if (fwrite(out->text, 1, out->size, out->stream) != out->size) {
    out->fault = RPG_JSON_STREAM_FAILED;
    out->cause = errno;
  }
  out->flushed += out->size;
  out->size = 0;
}

static bool make_room(rpg_json_writer *out) {
  flush(out);
  if (out->fault == RPG_JSON_SOUND && out->size == out->capacity) {
    const size_t capacity = out->capacity + out->capacity / 4 + RPG_JSON_BUFFER_SIZE;
    char *text = rpg_host_resize(out->allocator, out->text, capacity + 1);
    out->fault = text ? RPG_JSON_SOUND : RPG_JSON_OUT_OF_MEMORY;
    out->capacity = text ? capacity : out->capacity;
    out->text = text ? text : out->text;
  }
  return out->fault == RPG_JSON_SOUND;
}

static void write_in_pieces(rpg_json_writer *out, const char *bytes, size_t size) {
  while (size > 0 && (out->size < out->capacity || make_room(out))) {
    const size_t piece = size < out->capacity - out->size ? size : out->capacity - out->size;
    memcpy(out->text + out->size, bytes, piece);
    out->size += piece;
    bytes += piece;
    size -= piece;
  }
}

static inline void write_bytes(rpg_json_writer *out, const char *bytes, size_t size) {
  if (size > out->capacity - out->size) {
    write_in_pieces(out, bytes, size);
    return;
  }
  memcpy(out->text + out->size, bytes, size);
  out->size += size;
}

/* ---- Values ---- */

static void write_escape(rpg_json_writer *out, char byte) {
  static const char bytes[] = "\"\\\b\f\n\r\t";
  static const char letters[] = "\"\\bfnrt";
  const char *found = memchr(bytes, byte, sizeof bytes - 1);
  char escape[sizeof "\\u0000"];
  if (found)
    write_bytes(out, (const char[]){'\\', letters[found - bytes]}, 2);
  else
    write_bytes(out, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04X", (uint8_t)byte));
}

static void write_text(rpg_json_writer *out, const char *text, size_t size) {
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
    out->fault = RPG_JSON_NOT_UTF8;
}

static void write_integer(rpg_json_writer *out, int64_t integer) {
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
static void write_real(rpg_json_writer *out, double real) {
  const rpg_number number = rpg_number_of(real);
  const int exponent = llabs(number) < 10 ? 6 : llabs(number) < 100 ? 5 : 0;
  const rpg_number scale = exponent == 6 ? RPG_ONE : exponent == 5 ? RPG_ONE / 10 : 1;
  char digits[RPG_NUMBER_TEXT_SIZE];
  write_bytes(out, digits, rpg_number_format(number * scale, digits));
  if (exponent > 0)
    write_bytes(out, exponent == 6 ? "e-6" : "e-5", 3);
}

static void begin_line(rpg_json_writer *out, bool has_comma) {
  static const char start[] = ",\n                                ";
  _Static_assert(sizeof start == sizeof ",\n" + (size_t)2 * RPG_TREE_MAX_DEPTH, "two for a level");
  write_bytes(out, start + !has_comma, has_comma + 1 + out->depth * out->indent);
}

static inline void begin_value(rpg_json_writer *out, const char *key) {
  if (out->depth > 0)
    begin_line(out, !out->is_empty);
  if (key) {
    write_text(out, key, strlen(key));
    write_bytes(out, ": ", 2);
  }
}

void rpg_json_put(void *writer, const char *key, const rpg_tree_value *value) {
  rpg_json_writer *out = writer;
  if (out->fault != RPG_JSON_SOUND)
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
  begin_value(out, key);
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
    out->fault = RPG_JSON_TOO_LARGE;
  }
}

void rpg_json_put_null(rpg_json_writer *out, const char *key) {
  if (out->fault != RPG_JSON_SOUND)
    return;
  begin_value(out, key);
  write_bytes(out, "null", 4);
  out->is_empty = false;
}

/* ---- The whole ---- */

rpg_json_writer rpg_json_begin(const rpg_allocator *allocator, FILE *stream, uint64_t size_limit) {
  rpg_json_writer out = {
      .allocator = allocator, .stream = stream, .size_limit = size_limit, .indent = 1};
  make_room(&out);
  return out;
}

void rpg_json_finish(rpg_json_writer *out) {
  if (out->fault != RPG_JSON_SOUND)
    return;
  write_bytes(out, "\n", 1);
  flush(out);
  assert(out->size <= out->capacity);
  out->text[out->size] = '\0';
}
