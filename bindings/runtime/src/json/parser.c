/* Parses JSON text (RFC 8259) into a document.
 *
 * No part of a file is needed again once it has been passed, so a buffer of fixed size serves for
 * any length of file or string. */
#include "bytes.h"
#include "json/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 2048, MAX_NUMBER_LENGTH = 511, EXACT_DIGITS = 15 };

typedef struct parser {
  rpg_document *document;
  rpg_json_verdict verdict; /* of the first failure */
  FILE *stream;
  char *buffer;
  const char *at, *end;
  uint64_t size_read, size_limit; /* the first is up to `end` */
  uint64_t line, line_start;
  rpg_json_fault suspected; /* what any flaw means, from how the text begins */
} parser;

/* ---- Bytes ---- */

static int refill(parser *in) {
  if (!in->stream || in->verdict.fault != RPG_JSON_SOUND)
    return EOF;
  const size_t size = fread(in->buffer, 1, RPG_JSON_BUFFER_SIZE, in->stream);
  in->size_read += size;
  if (ferror(in->stream))
    in->verdict = (rpg_json_verdict){.fault = RPG_JSON_STREAM_FAILED, .cause = errno};
  else if (in->size_read > in->size_limit)
    in->verdict.fault = RPG_JSON_TOO_LARGE;
  in->at = in->buffer;
  in->end = in->buffer + size;
  return size > 0 ? (unsigned char)*in->at : EOF;
}

static inline int peek(parser *in) {
  return in->at < in->end ? (unsigned char)*in->at : refill(in);
}

static inline bool take(parser *in, int byte) {
  const bool is_there = peek(in) == byte;
  in->at += is_there;
  return is_there;
}

static uint64_t position(const parser *in) { return in->size_read - (uint64_t)(in->end - in->at); }

/* Gives the byte after it. */
static inline int skip_space(parser *in) {
  for (;; in->at++) {
    const char *at = in->at;
    while (at < in->end && *at == ' ')
      at++;
    in->at = at;
    const int byte = peek(in);
    if (byte == '\n') {
      in->line++;
      in->line_start = position(in) + 1;
    } else if (byte != ' ' && byte != '\t' && byte != '\r') {
      return byte;
    }
  }
}

/* Always false. */
static bool reject(parser *in, const char *flaw) {
  const rpg_json_fault fault = in->suspected != RPG_JSON_SOUND ? in->suspected
                               : peek(in) == EOF               ? RPG_JSON_TRUNCATED
                                                               : RPG_JSON_INVALID;
  if (in->verdict.fault == RPG_JSON_SOUND && !in->document->is_out_of_memory) {
    in->verdict = (rpg_json_verdict){fault, 0, in->line, position(in) - in->line_start + 1, ""};
    snprintf(in->verdict.flaw, sizeof in->verdict.flaw, "%s", flaw);
  }
  return false;
}

/* ---- Strings ---- */

/* The four digits of a \u escape; below 0 if they are not there. */
static int32_t take_code_unit(parser *in) {
  static const char digits[] = "0123456789abcdefABCDEF";
  int32_t unit = 0;
  for (int i = 0; i < 4; i++, in->at++) {
    const char *digit = memchr(digits, peek(in), sizeof digits - 1);
    if (!digit)
      return -1;
    unit = unit * 16 + (int32_t)(digit - digits < 16 ? digit - digits : digit - digits - 6);
  }
  return unit;
}

static bool parse_unicode_escape(parser *in) {
  int32_t code = take_code_unit(in);
  if (code >= 0xD800 && code < 0xE000) {
    const int32_t low = code < 0xDC00 && take(in, '\\') && take(in, 'u') ? take_code_unit(in) : -1;
    code = low >= 0xDC00 && low < 0xE000 ? 0x10000 + (code - 0xD800) * 0x400 + (low - 0xDC00) : -1;
  }
  if (code <= 0)
    return reject(in, code == 0 ? "\\u0000 is not allowed" : "invalid Unicode escape");
  static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
  const size_t continuations = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  uint8_t bytes[4];
  for (size_t i = continuations; i > 0; i--, code >>= 6)
    bytes[i] = (uint8_t)(0x80 | (code & 0x3F));
  bytes[0] = (uint8_t)(leads[continuations] | code);
  rpg_document_append(in->document, bytes, continuations + 1);
  return true;
}

static bool parse_escape(parser *in) {
  static const char letters[] = "\"\\/bfnrt";
  static const char bytes[] = "\"\\/\b\f\n\r\t";
  if (take(in, 'u'))
    return parse_unicode_escape(in);
  const char *letter = memchr(letters, peek(in), sizeof letters - 1);
  if (!letter)
    return reject(in, "invalid escape");
  rpg_document_append(in->document, &bytes[letter - letters], 1);
  in->at++;
  return true;
}

/* Appends what stands between the quotes, of which the first has been taken. */
static bool parse_string(parser *in) {
  rpg_document *document = in->document;
  const size_t start = document->size;
  unsigned all_bits = 0;
  for (;;) {
    const char *at = in->at;
    for (; at < in->end && (unsigned char)*at >= ' ' && *at != '"' && *at != '\\'; at++)
      all_bits |= (unsigned char)*at;
    rpg_document_append(document, in->at, (size_t)(at - in->at));
    in->at = at;
    if (document->is_out_of_memory)
      return false;
    if (take(in, '"'))
      break;
    if (peek(in) < ' ')
      return reject(in, "'\"' expected");
    if (take(in, '\\') && !parse_escape(in))
      return false;
  }
  return all_bits < 0x80 || rpg_tree_takes_text(document->bytes + start, document->size - start) ||
         reject(in, "the string is not UTF-8");
}

/* ---- Numbers and words ---- */

/* The forms that saves have. Their digits and a power of ten are exact as doubles, so one division
 * rounds correctly. */
static bool read_short_number(const char *text, rpg_tree_value *value) {
  const bool is_negative = *text == '-';
  const char *first = text + is_negative;
  const char *point = NULL;
  const char *at = first;
  int64_t digits = 0;
  int64_t divisor = 1;
  for (; *at != '\0' && at - first < EXACT_DIGITS; at++) {
    if (*at == '.' && !point && at > first && at[1] != '\0') {
      point = at;
    } else if (*at >= '0' && *at <= '9') {
      digits = digits * 10 + (*at - '0');
      divisor *= point ? 10 : 1;
    } else {
      return false;
    }
  }
  digits = is_negative ? -digits : digits;
  *value = point ? (rpg_tree_value){.kind = RPG_TREE_REAL, .real = (double)digits / (double)divisor}
                 : (rpg_tree_value){.kind = RPG_TREE_INTEGER, .integer = digits};
  return *at == '\0' && at > first && (*first != '0' || first + 1 == (point ? point : at));
}

static size_t count_digits(const char *text) { return strspn(text, "0123456789"); }

/* Any number. strtod() gets it without its point, since that goes by the locale. */
static bool read_any_number(parser *in, const char *text, rpg_tree_value *value) {
  enum { MOST_EXPONENT = 100000 };
  const char *first = text + (*text == '-');
  const char *point = first + count_digits(first);
  const size_t decimals = *point == '.' ? count_digits(point + 1) : 0;
  const char *letter = decimals > 0 ? point + 1 + decimals : point;
  const bool has_exponent = *letter == 'e' || *letter == 'E';
  const char *power = has_exponent ? letter + 1 + (letter[1] == '-' || letter[1] == '+') : letter;
  if (point == first || (*first == '0' && point > first + 1) ||
      has_exponent != (count_digits(power) > 0) || power[count_digits(power)] != '\0')
    return reject(in, "invalid token");
  if (*point == '\0') {
    errno = 0;
    *value = (rpg_tree_value){.kind = RPG_TREE_INTEGER, .integer = strtoll(text, NULL, 10)};
    return errno == 0 || reject(in, "too big integer");
  }
  const double exponent = has_exponent ? strtod(letter + 1, NULL) : 0;
  char plain[MAX_NUMBER_LENGTH + sizeof "e-2147483648"];
  snprintf(plain, sizeof plain, "%.*s%.*se%d", (int)(point - text), text, (int)decimals, point + 1,
           (int)fmax(-MOST_EXPONENT, fmin(exponent, MOST_EXPONENT)) - (int)decimals);
  *value = (rpg_tree_value){.kind = RPG_TREE_REAL, .real = strtod(plain, NULL)};
  return isfinite(value->real) || reject(in, "real number overflow");
}

static bool is_in_scalar(int byte) {
  return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') || byte == '.' ||
         byte == '-' || byte == '+' || byte == 'E';
}

static bool parse_scalar(parser *in, rpg_offset node) {
  char text[MAX_NUMBER_LENGTH + 1];
  size_t length = 0;
  for (; is_in_scalar(peek(in)); in->at++) {
    if (length == MAX_NUMBER_LENGTH)
      return reject(in, "the number is too long");
    text[length++] = *in->at;
  }
  text[length] = '\0';
  if (length == 0)
    return reject(in, "a value expected");
  rpg_tree_value value = {.kind = RPG_TREE_BOOLEAN, .integer = *text == 't'};
  const bool is_boolean = *text >= 'f' && strcmp(text, value.integer ? "true" : "false") == 0;
  if (*text == 'n' && strcmp(text, "null") == 0)
    value.kind = RPG_TREE_NOTHING;
  else if (!is_boolean && !read_short_number(text, &value) && !read_any_number(in, text, &value))
    return false;
  if (value.kind == RPG_TREE_REAL && fabs(value.real) <= (double)RPG_TREE_MAX_INTEGER &&
      value.real == (double)(int64_t)value.real)
    value = (rpg_tree_value){.kind = RPG_TREE_INTEGER, .integer = (int64_t)value.real};
  rpg_document_put_value(in->document, node, &value);
  return true;
}

/* ---- Arrays and objects ---- */

static bool parse_key(parser *in) {
  skip_space(in);
  if (!take(in, '"'))
    return reject(in, "a key expected");
  if (!parse_string(in))
    return false;
  skip_space(in);
  return take(in, ':') || reject(in, "':' expected");
}

static bool end_object(parser *in, rpg_offset object) {
  const char *repeated = rpg_document_end_object(in->document, object);
  if (!repeated)
    return true;
  enum { SHOWN = 64 };
  int length = 0;
  while (repeated[length] != '\0' && (length < SHOWN || (repeated[length] & 0xC0) == 0x80))
    length++;
  char flaw[sizeof in->verdict.flaw];
  snprintf(flaw, sizeof flaw, "duplicate key \"%.*s\" in the object that ends here", length,
           repeated);
  return reject(in, flaw);
}

/* The arrays and objects that are open. They are not left to recursion, which would take more stack
 * than a small thread has. */
typedef struct nesting {
  rpg_offset nodes[MAX_DEPTH];
  char closers[MAX_DEPTH];
  int depth;
} nesting;

/* Ends the node's key first. An array or object is only opened. */
static bool begin_value(parser *in, nesting *open, rpg_offset node) {
  rpg_document_append(in->document, "", 1);
  const int byte = skip_space(in);
  if (byte != '{' && byte != '[' && byte != '"')
    return parse_scalar(in, node);
  in->at++;
  if (byte == '"') {
    rpg_document_put_value(in->document, node, &(rpg_tree_value){.kind = RPG_TREE_TEXT});
    const bool is_sound = parse_string(in);
    rpg_document_end_text(in->document, node);
    return is_sound;
  }
  if (open->depth == MAX_DEPTH)
    return reject(in, "maximum parsing depth reached");
  rpg_document_put_value(in->document, node,
                         &(rpg_tree_value){.kind = byte == '{' ? RPG_TREE_OBJECT : RPG_TREE_ARRAY});
  open->nodes[open->depth] = node;
  open->closers[open->depth++] = byte == '{' ? '}' : ']';
  return true;
}

static bool parse_tree(parser *in, rpg_offset root) {
  nesting open;
  open.depth = 0;
  if (!begin_value(in, &open, root))
    return false;
  /* `latest` has just been opened, or is the last child so far of the innermost that is open. */
  for (rpg_offset latest = root; open.depth > 0;) {
    const rpg_offset parent = open.nodes[open.depth - 1];
    const rpg_offset last = latest == parent ? 0 : latest;
    const bool is_object = open.closers[open.depth - 1] == '}';
    if (skip_space(in) == open.closers[open.depth - 1]) {
      if (is_object && last && !end_object(in, parent))
        return false;
      in->at++;
      open.depth--;
      latest = parent;
    } else if (last && !take(in, ',')) {
      return reject(in, is_object ? "',' or '}' expected" : "',' or ']' expected");
    } else {
      latest = rpg_document_begin_node(in->document, parent, last);
      if (!latest || (is_object && !parse_key(in)) || !begin_value(in, &open, latest))
        return false;
    }
  }
  return true;
}

static rpg_offset parse_root(parser *in, size_t expected_size) {
  peek(in);
  const rpg_bytes head = {in->at, (size_t)(in->end - in->at)};
  const bool is_utf16 = rpg_has_utf16_mark(head);
  in->at = rpg_skip_utf8_mark(head).data;
  in->line_start = position(in);
  const int first = skip_space(in);
  in->suspected = first == '{'   ? RPG_JSON_SOUND
                  : first == EOF ? RPG_JSON_EMPTY
                  : is_utf16     ? RPG_JSON_UTF16
                                 : RPG_JSON_NO_OBJECT;
  if (first != '{' && first != '[') {
    reject(in, "'{' expected");
    return 0;
  }
  /* Most documents then never move, which would take the memory of two. */
  rpg_document_reserve(in->document, expected_size + expected_size / 8);
  const rpg_offset root = rpg_document_begin_node(in->document, 0, 0);
  if (root && parse_tree(in, root) && skip_space(in) != EOF)
    reject(in, "end of file expected");
  return root;
}

rpg_json_verdict rpg_json_parse(FILE *stream, rpg_bytes text, uint64_t size_limit,
                                rpg_document *document, rpg_offset *root) {
  if (text.size > size_limit)
    return (rpg_json_verdict){.fault = RPG_JSON_TOO_LARGE};
  parser in = {.document = document, .stream = stream, .size_limit = size_limit, .line = 1};
  in.buffer = stream ? rpg_host_resize(document->allocator, NULL, RPG_JSON_BUFFER_SIZE) : NULL;
  if (stream && !in.buffer)
    return (rpg_json_verdict){.fault = RPG_JSON_OUT_OF_MEMORY};
  in.size_read = stream ? 0 : text.size;
  in.at = stream ? in.buffer : text.data;
  in.end = in.at + in.size_read;
  const rpg_offset parsed = parse_root(&in, text.size);
  rpg_host_free(in.buffer);
  if (in.verdict.fault == RPG_JSON_SOUND && document->is_out_of_memory)
    in.verdict.fault = RPG_JSON_OUT_OF_MEMORY;
  *root = in.verdict.fault == RPG_JSON_SOUND ? parsed : 0;
  return in.verdict;
}
