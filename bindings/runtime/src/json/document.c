/* Reading and building the nodes of a parsed file. */
#include "json/document.h"

#include "rpg/internal/sorting.h"

#include <assert.h>
#include <string.h>

enum {
  /* Where the parts of a node begin. */
  NEXT = 0,
  KIND = 4,
  KEY = 5,
  /* Where the parts of a payload begin. INDEX, which may be a filter, is for objects. */
  SIZE = 0,
  TEXT = 4,
  FIRST = 4,
  INDEX = 8,

  SMALL_INTEGER = RPG_TREE_OBJECT + 1, /* a kind: an integer in four bytes */
  MOST_WITHOUT_INDEX = 16,
  LEAST_GROWTH = 4096
};

static uint32_t word_at(const char *place) {
  uint32_t word = 0;
  memcpy(&word, place, sizeof word);
  return word;
}

static void set_word(char *place, size_t value) {
  const uint32_t word = (uint32_t)value;
  memcpy(place, &word, sizeof word);
}

/* ---- Nodes by address ---- */

/* Most objects are items of arrays, and have no key to measure. */
static size_t payload_of(const char *node) {
  return KEY + (node[KEY] == '\0' ? 0 : strlen(node + KEY)) + 1;
}

static const char *follow(const char *node, size_t link) {
  const uint32_t distance = word_at(node + link);
  return distance ? node + distance : NULL;
}

static const void *first_of(const void *parent) {
  return follow(parent, payload_of(parent) + FIRST);
}

static const void *next_of(const void *node) { return follow(node, NEXT); }

static const char *key_of(const void *node) { return (const char *)node + KEY; }

static rpg_tree_value value_of(const void *address) {
  const char *node = address;
  const char *payload = node + payload_of(node);
  rpg_tree_value value = {.kind = (rpg_tree_kind)node[KIND]};
  switch (node[KIND]) {
  case RPG_TREE_NOTHING:
    break;
  case RPG_TREE_BOOLEAN:
    value.integer = *payload != 0;
    break;
  case SMALL_INTEGER:
    value.kind = RPG_TREE_INTEGER;
    value.integer = (int32_t)word_at(payload);
    break;
  case RPG_TREE_INTEGER:
    memcpy(&value.integer, payload, sizeof value.integer);
    break;
  case RPG_TREE_REAL:
    memcpy(&value.real, payload, sizeof value.real);
    break;
  default:
    value.size = word_at(payload + SIZE);
    value.text = value.kind == RPG_TREE_TEXT ? payload + TEXT : NULL;
    if (value.kind == RPG_TREE_OBJECT)
      value.integer = value.size <= MOST_WITHOUT_INDEX ? word_at(payload + INDEX) : UINT32_MAX;
  }
  return value;
}

static bool has_key(const char *node, const char *key) {
  const char *own = node + KEY;
  for (; *own == *key && *key != '\0'; key++)
    own++;
  return *own == *key;
}

static const void *member_of(const void *address, const char *key) {
  const char *object = address;
  const size_t payload = payload_of(object);
  const size_t count = word_at(object + payload + SIZE);
  if (count <= MOST_WITHOUT_INDEX) {
    const bool may_have = (word_at(object + payload + INDEX) & rpg_key_bit(key)) != 0;
    const char *member = may_have ? follow(object, payload + FIRST) : NULL;
    while (member && !has_key(member, key))
      member = next_of(member);
    return member;
  }
  const char *index = object + word_at(object + payload + INDEX);
  for (size_t low = 0, high = count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    const char *member = object + word_at(index + middle * sizeof(uint32_t));
    const int order = strcmp(key, key_of(member));
    if (order == 0)
      return member;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

rpg_tree_reader rpg_document_reader(const rpg_document *document, rpg_offset root) {
  return (rpg_tree_reader){.root = root ? document->bytes + root : NULL,
                           .value = value_of,
                           .key = key_of,
                           .first = first_of,
                           .next = next_of,
                           .member = member_of};
}

/* ---- Nodes by offset ---- */

static rpg_offset offset_of(const rpg_document *document, const char *node) {
  return node ? (rpg_offset)(node - document->bytes) : 0;
}

/* Once memory is out, the newest node may lack its payload. */
static bool is_readable(const rpg_document *document, rpg_offset node) {
  return node && !document->is_out_of_memory;
}

rpg_tree_value rpg_document_value(const rpg_document *document, rpg_offset node) {
  return is_readable(document, node) ? value_of(document->bytes + node) : (rpg_tree_value){0};
}

const char *rpg_document_key(const rpg_document *document, rpg_offset node) {
  return is_readable(document, node) ? key_of(document->bytes + node) : "";
}

rpg_offset rpg_document_first(const rpg_document *document, rpg_offset parent) {
  const bool is_parent = rpg_document_value(document, parent).kind >= RPG_TREE_ARRAY;
  return is_parent ? offset_of(document, first_of(document->bytes + parent)) : 0;
}

rpg_offset rpg_document_next(const rpg_document *document, rpg_offset node) {
  return is_readable(document, node) ? offset_of(document, next_of(document->bytes + node)) : 0;
}

rpg_offset rpg_document_member(const rpg_document *document, rpg_offset object, const char *key) {
  const bool is_object =
      is_readable(document, object) && document->bytes[object + KIND] == RPG_TREE_OBJECT;
  return is_object ? offset_of(document, member_of(document->bytes + object, key)) : 0;
}

/* ---- Building ---- */

bool rpg_document_reserve(rpg_document *document, size_t size) {
  if (size <= document->capacity - document->size)
    return true;
  const uint64_t wanted = (uint64_t)document->size + size + document->size / 4 + LEAST_GROWTH;
  const size_t capacity = wanted < UINT32_MAX ? (size_t)wanted : UINT32_MAX;
  char *bytes = document->is_out_of_memory || size > capacity - document->size
                    ? NULL
                    : rpg_host_resize(document->allocator, document->bytes, capacity);
  document->is_out_of_memory = !bytes;
  document->capacity = bytes ? capacity : document->size;
  document->bytes = bytes ? bytes : document->bytes;
  return bytes != NULL;
}

rpg_offset rpg_document_begin_node(rpg_document *document, rpg_offset parent, rpg_offset last) {
  if (document->size == 0)
    rpg_document_append(document, "", 1);
  const rpg_offset node = (rpg_offset)document->size;
  rpg_document_append(document, (const char[KEY]){0}, KEY);
  if (document->is_out_of_memory)
    return 0;
  assert(parent < node && last < node); /* distances point forwards */
  if (parent) {
    char *payload = document->bytes + parent + payload_of(document->bytes + parent);
    set_word(payload + SIZE, word_at(payload + SIZE) + 1);
    set_word(last ? document->bytes + last + NEXT : payload + FIRST, node - (last ? last : parent));
  }
  return node;
}

void rpg_document_put_value(rpg_document *document, rpg_offset node, const rpg_tree_value *value) {
  static const char empty[INDEX + sizeof(uint32_t)] = {0};
  const bool is_small =
      value->kind == RPG_TREE_INTEGER && value->integer >= INT32_MIN && value->integer <= INT32_MAX;
  if (is_small)
    rpg_document_append(document, &(int32_t){(int32_t)value->integer}, sizeof(int32_t));
  else if (value->kind == RPG_TREE_INTEGER)
    rpg_document_append(document, &value->integer, sizeof value->integer);
  else if (value->kind == RPG_TREE_REAL)
    rpg_document_append(document, &value->real, sizeof value->real);
  else if (value->kind == RPG_TREE_BOOLEAN)
    rpg_document_append(document, &(char){(char)value->integer}, 1);
  else if (value->kind == RPG_TREE_TEXT)
    rpg_document_append(document, empty, TEXT);
  else if (value->kind == RPG_TREE_ARRAY)
    rpg_document_append(document, empty, INDEX);
  else if (value->kind == RPG_TREE_OBJECT)
    rpg_document_append(document, empty, sizeof empty);
  if (!document->is_out_of_memory)
    document->bytes[node + KIND] = (char)(is_small ? SMALL_INTEGER : (int)value->kind);
}

void rpg_document_end_text(rpg_document *document, rpg_offset node) {
  rpg_document_append(document, "", 1);
  if (!document->is_out_of_memory) {
    const size_t payload = node + payload_of(document->bytes + node);
    set_word(document->bytes + payload + SIZE, document->size - 1 - (payload + TEXT));
  }
}

static int compare_keys(const void *left, const void *right) {
  return strcmp(key_of(*(const void *const *)left), key_of(*(const void *const *)right));
}

static const char *add_index(rpg_document *document, rpg_offset offset, size_t count) {
  const bool has_room = rpg_document_reserve(document, count * sizeof(uint32_t));
  const char **members =
      has_room ? rpg_host_alloc(document->allocator, count, sizeof *members) : NULL;
  if (!members) {
    document->is_out_of_memory = true;
    return NULL;
  }
  char *object = document->bytes + offset;
  bool is_sorted = true;
  members[0] = first_of(object);
  for (size_t i = 1; i < count; i++) {
    members[i] = next_of(members[i - 1]);
    is_sorted = is_sorted && compare_keys(&members[i - 1], &members[i]) < 0;
  }
  if (!is_sorted)
    rpg_stable_sort((void *)members, count, sizeof *members, compare_keys);
  set_word(object + payload_of(object) + INDEX, document->size - offset);
  const char *repeated = NULL;
  for (size_t i = 0; i < count; i++, document->size += sizeof(uint32_t)) {
    set_word(document->bytes + document->size, (size_t)(members[i] - object));
    if (!is_sorted && i > 0 && compare_keys(&members[i - 1], &members[i]) == 0)
      repeated = key_of(members[i]);
  }
  rpg_host_free((void *)members);
  return repeated;
}

const char *rpg_document_end_object(rpg_document *document, rpg_offset object) {
  if (!is_readable(document, object))
    return NULL;
  char *node = document->bytes + object;
  const size_t payload = payload_of(node);
  const size_t count = word_at(node + payload + SIZE);
  if (count > MOST_WITHOUT_INDEX)
    return add_index(document, object, count);
  const char *first = follow(node, payload + FIRST);
  uint32_t filter = 0;
  for (const char *member = first; member; member = next_of(member)) {
    const uint32_t bit = rpg_key_bit(key_of(member));
    for (const char *other = first; (filter & bit) && other != member; other = next_of(other))
      if (has_key(other, key_of(member)))
        return key_of(member);
    filter |= bit;
  }
  set_word(node + payload + INDEX, filter);
  return NULL;
}

rpg_offset rpg_document_add(rpg_document *document, rpg_offset parent, rpg_offset last,
                            const char *key, rpg_tree_value value) {
  const rpg_offset node = rpg_document_begin_node(document, parent, last);
  if (!node)
    return 0;
  rpg_document_append(document, key, strlen(key) + 1);
  rpg_document_put_value(document, node, &value);
  if (value.kind == RPG_TREE_TEXT) {
    rpg_document_append(document, value.text, value.size);
    rpg_document_end_text(document, node);
  }
  return document->is_out_of_memory ? 0 : node;
}

void rpg_document_set_integer(rpg_document *document, rpg_offset node, int32_t integer) {
  if (is_readable(document, node))
    memcpy(document->bytes + node + payload_of(document->bytes + node), &integer, sizeof integer);
}
