/* Compiling and matching Lua's patterns.
 *
 * A pattern has no alternatives, so it compiles to a row of items and every match passes through
 * each once. An item can therefore keep its own place to go back to, and matching needs no stack.
 *  */
#include "library/pattern.h"

#include <assert.h>
#include <string.h>

enum item_kind {
  /* These match one byte, and can be repeated. */
  ITEM_BYTE,
  ITEM_ANY,
  ITEM_CLASS,
  ITEM_SET,

  ITEM_BALANCE,
  ITEM_FRONTIER,
  ITEM_REFERENCE,
  ITEM_OPEN,
  ITEM_CLOSE,
  ITEM_SUBJECT_END,
  ITEM_MISTAKE,
  ITEM_DONE
};

/* ---- Sets of bytes ---- */

static bool is_between(unsigned byte, unsigned low, unsigned high) {
  return byte - low <= high - low;
}

static bool is_letter(unsigned byte) { return is_between(byte | 0x20, 'a', 'z'); }
static bool is_digit(unsigned byte) { return is_between(byte, '0', '9'); }

/* What follows a '%': a class in lower case, its complement in upper case, or else itself. */
static bool is_in_class(unsigned byte, unsigned name) {
  const bool wants_member = name >= 'a';
  switch (is_letter(name) ? name | 0x20 : 0) {
  case 'a':
    return is_letter(byte) == wants_member;
  case 'c':
    return (byte < ' ' || byte == 0x7f) == wants_member;
  case 'd':
    return is_digit(byte) == wants_member;
  case 'g':
    return is_between(byte, '!', '~') == wants_member;
  case 'l':
    return is_between(byte, 'a', 'z') == wants_member;
  case 'p':
    return (is_between(byte, '!', '~') && !is_letter(byte) && !is_digit(byte)) == wants_member;
  case 's':
    return (byte == ' ' || is_between(byte, '\t', '\r')) == wants_member;
  case 'u':
    return is_between(byte, 'A', 'Z') == wants_member;
  case 'w':
    return (is_letter(byte) || is_digit(byte)) == wants_member;
  case 'x':
    return (is_digit(byte) || is_between(byte | 0x20, 'a', 'f')) == wants_member;
  case 'z':
    return (byte == 0) == wants_member;
  default:
    return byte == name;
  }
}

static bool is_in_set(unsigned byte, rpg_bytes set) {
  const unsigned char *at = (const unsigned char *)set.data;
  const unsigned char *end = at + set.size;
  bool is_complement = *at == '^';
  bool is_listed = false;
  for (at += is_complement; at < end && !is_listed;) {
    if (*at == '%') {
      is_listed = is_in_class(byte, at[1]);
      at += 2;
    } else if (end - at > 2 && at[1] == '-') {
      is_listed = at[0] <= byte && byte <= at[2];
      at += 3;
    } else {
      is_listed = *at++ == byte;
    }
  }
  return is_listed != is_complement;
}

/* ---- Compiling ---- */

typedef struct compiler {
  const char *at, *end;
  int capture_count;
  uint32_t open_captures; /* a bit for each */
} compiler;

static rpg_pattern_item plain_item(enum item_kind kind, int first) {
  return (rpg_pattern_item){.kind = (unsigned char)kind, .first = (unsigned char)first};
}

/* The message may hold one %c, for `first`. */
static rpg_pattern_item mistake(const char *message, int first) {
  rpg_pattern_item item = plain_item(ITEM_MISTAKE, first);
  item.set.data = message;
  return item;
}

static bool take(compiler *pattern, char byte) {
  bool is_next = pattern->at < pattern->end && *pattern->at == byte;
  pattern->at += is_next;
  return is_next;
}

/* After its '['. The first member may be a ']'. */
static rpg_pattern_item read_set(compiler *pattern, enum item_kind kind) {
  const char *start = pattern->at;
  take(pattern, '^');
  do {
    take(pattern, '%');
    if (pattern->at == pattern->end)
      return mistake("malformed pattern (missing ']')", 0);
    pattern->at++;
  } while (!take(pattern, ']'));
  rpg_pattern_item item = plain_item(kind, 0);
  item.set = (rpg_bytes){start, (size_t)(pattern->at - 1 - start)};
  return item;
}

static rpg_pattern_item read_balance(compiler *pattern) {
  if (pattern->end - pattern->at < 2)
    return mistake("malformed pattern (missing arguments to '%%b')", 0);
  rpg_pattern_item item = plain_item(ITEM_BALANCE, *pattern->at++);
  item.second = (unsigned char)*pattern->at++;
  return item;
}

static rpg_pattern_item read_escape(compiler *pattern) {
  if (pattern->at == pattern->end)
    return mistake("malformed pattern (ends with '%%')", 0);
  unsigned char name = (unsigned char)*pattern->at++;
  if (name == 'b')
    return read_balance(pattern);
  if (name == 'f')
    return take(pattern, '[') ? read_set(pattern, ITEM_FRONTIER)
                              : mistake("missing '[' after '%%f' in pattern", 0);
  if (!is_digit(name))
    return plain_item(is_letter(name) ? ITEM_CLASS : ITEM_BYTE, name);
  int capture = name - '1';
  if (capture < 0 || capture >= pattern->capture_count || (pattern->open_captures >> capture & 1))
    return mistake("invalid capture index %%%c in pattern", name);
  return plain_item(ITEM_REFERENCE, capture);
}

static rpg_pattern_item open_capture(compiler *pattern) {
  if (pattern->capture_count == RPG_MAX_CAPTURES)
    return mistake("too many captures", 0);
  if (!take(pattern, ')'))
    pattern->open_captures |= (uint32_t)1 << pattern->capture_count;
  return plain_item(ITEM_OPEN, pattern->capture_count++);
}

static rpg_pattern_item close_capture(compiler *pattern) {
  for (int capture = pattern->capture_count - 1; capture >= 0; capture--)
    if (pattern->open_captures >> capture & 1) {
      pattern->open_captures ^= (uint32_t)1 << capture;
      return plain_item(ITEM_CLOSE, capture);
    }
  return mistake("invalid pattern capture", 0);
}

static rpg_pattern_item read_item(compiler *pattern) {
  if (pattern->at == pattern->end)
    return plain_item(ITEM_DONE, 0);
  char byte = *pattern->at++;
  switch (byte) {
  case '(':
    return open_capture(pattern);
  case ')':
    return close_capture(pattern);
  case '%':
    return read_escape(pattern);
  case '[':
    return read_set(pattern, ITEM_SET);
  case '.':
    return plain_item(ITEM_ANY, 0);
  default:
    return plain_item(byte == '$' && pattern->at == pattern->end ? ITEM_SUBJECT_END : ITEM_BYTE,
                      byte);
  }
}

void rpg_matcher_start(rpg_matcher *matcher, lua_State *lua, rpg_bytes subject, rpg_bytes pattern,
                       rpg_pattern_item *items) {
  matcher->meter = (rpg_meter){.lua = lua};
  matcher->subject = subject.data;
  matcher->subject_end = subject.data + subject.size;
  matcher->items = items;
  rpg_meter_add(&matcher->meter, pattern.size);
  compiler source = {.at = pattern.data, .end = pattern.data + pattern.size};
  for (rpg_pattern_item *item = items;; item++) {
    assert((size_t)(item - items) <= pattern.size);
    *item = read_item(&source);
    if (item->kind >= ITEM_MISTAKE)
      break;
    if (item->kind <= ITEM_SET &&
        (take(&source, '*') || take(&source, '+') || take(&source, '-') || take(&source, '?')))
      item->repeat = (unsigned char)source.at[-1];
  }
  matcher->capture_count = source.capture_count;
  matcher->unfinished_captures = source.open_captures;
}

/* ---- Matching ---- */

static inline bool matches_byte(rpg_matcher *matcher, const rpg_pattern_item *item,
                                const char *at) {
  if (at == matcher->subject_end)
    return false;
  unsigned char byte = (unsigned char)*at;
  switch (item->kind) {
  case ITEM_BYTE:
    return byte == item->first;
  case ITEM_CLASS:
    return is_in_class(byte, item->first);
  case ITEM_SET:
    rpg_meter_add(&matcher->meter, item->set.size / RPG_BYTES_READ_PER_INSTRUCTION);
    return is_in_set(byte, item->set);
  default:
    return true;
  }
}

static void pay_for_bytes(rpg_matcher *matcher, const char *from, const char *to) {
  rpg_meter_add(&matcher->meter, (size_t)(to - from) / RPG_BYTES_READ_PER_INSTRUCTION);
}

static const char *match_bytes(rpg_matcher *matcher, rpg_pattern_item *item, const char *at) {
  if (item->repeat == 0 || item->repeat == '+') {
    if (!matches_byte(matcher, item, at))
      return NULL;
    at++;
  }
  item->shortest = at;
  if (item->repeat == '?') {
    at += matches_byte(matcher, item, at);
  } else if (item->repeat == '*' || item->repeat == '+') {
    while (matches_byte(matcher, item, at))
      at++;
    pay_for_bytes(matcher, item->shortest, at);
  }
  item->reached = at;
  return at;
}

static const char *match_balance(rpg_matcher *matcher, const rpg_pattern_item *item,
                                 const char *start) {
  if (start == matcher->subject_end || (unsigned char)*start != item->first)
    return NULL;
  size_t depth = 1;
  const char *at = start + 1;
  for (; depth > 0 && at < matcher->subject_end; at++)
    if ((unsigned char)*at == item->second)
      depth--;
    else if ((unsigned char)*at == item->first)
      depth++;
  pay_for_bytes(matcher, start, at);
  return depth == 0 ? at : NULL;
}

static bool is_at_frontier(rpg_matcher *matcher, const rpg_pattern_item *item, const char *at) {
  unsigned char before = at == matcher->subject ? 0 : (unsigned char)at[-1];
  unsigned char after = at == matcher->subject_end ? 0 : (unsigned char)*at;
  rpg_meter_add(&matcher->meter, item->set.size / RPG_BYTES_READ_PER_INSTRUCTION);
  return !is_in_set(before, item->set) && is_in_set(after, item->set);
}

static const char *match_reference(rpg_matcher *matcher, rpg_capture capture, const char *at) {
  if (!capture.end || matcher->subject_end - at < capture.end - capture.start)
    return NULL;
  size_t length = (size_t)(capture.end - capture.start);
  rpg_meter_add(&matcher->meter, length / RPG_BYTES_COPIED_PER_INSTRUCTION);
  return memcmp(at, capture.start, length) == 0 ? at + length : NULL;
}

/* Where the item's first way to match ends, or null. */
static const char *match_item(rpg_matcher *matcher, rpg_pattern_item *item, const char *at) {
  switch (item->kind) {
  case ITEM_BALANCE:
    return match_balance(matcher, item, at);
  case ITEM_FRONTIER:
    return is_at_frontier(matcher, item, at) ? at : NULL;
  case ITEM_REFERENCE:
    return match_reference(matcher, matcher->captures[item->first], at);
  case ITEM_OPEN:
    matcher->captures[item->first] = (rpg_capture){at, NULL};
    return at;
  case ITEM_CLOSE:
    matcher->captures[item->first].end = at;
    return at;
  case ITEM_SUBJECT_END:
    return at == matcher->subject_end ? at : NULL;
  case ITEM_MISTAKE:
    luaL_error(matcher->meter.lua, item->set.data, item->first);
    return NULL;
  default:
    return match_bytes(matcher, item, at);
  }
}

/* Where its next way ends, or null. */
static const char *retry_item(rpg_matcher *matcher, rpg_pattern_item *item) {
  if (item->repeat == '-')
    return matches_byte(matcher, item, item->reached) ? ++item->reached : NULL;
  return item->repeat != 0 && item->reached > item->shortest ? --item->reached : NULL;
}

const char *rpg_match_at(rpg_matcher *matcher, const char *start) {
  assert(start >= matcher->subject && start <= matcher->subject_end);
  const char *at = start;
  rpg_meter_add(&matcher->meter, 1);
  for (rpg_pattern_item *item = matcher->items; item->kind != ITEM_DONE; item++) {
    at = match_item(matcher, item, at);
    while (!at) {
      if (item == matcher->items)
        return NULL;
      at = retry_item(matcher, --item);
    }
    rpg_meter_add(&matcher->meter, 1);
  }
  return at;
}
