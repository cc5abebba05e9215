/* Writes the graph as a flat list, in the order in which its nodes are reached from the roots. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "saves/graph.h"
#include "saves/saves.h"

enum { MESSAGE_SIZE = 1024, PATH_STEPS_SHOWN = 12 };

typedef struct writer {
  rpgl_frame *frame;
  rpg_saving *saving;
  rpgl_node *first, *last;
  size_t key_count;
  /* Where the values that are being written stand. */
  const rpgl_root *root;
  rpgl_node *parent;
  const rpgl_datum *key;
} writer;

/* ---- What cannot be saved ---- */

#define APPEND(message, ...)                                                                       \
  snprintf((message) + strlen(message), MESSAGE_SIZE - strlen(message), __VA_ARGS__)

static void describe_root(const writer *out, const rpgl_root *root, char *message) {
  rpg_world *world = out->frame->world;
  const rpg_handle id = root->member.handle;
  rpg_entity_id owner = {id.index, id.generation};
  rpg_effect_info effect;
  rpg_entity_info entity;
  rpg_item item;
  if (root->list == RPG_SAVED_EVENTS) {
    APPEND(message, "a pending event: ev");
    return;
  }
  if (rpg_inspect_gear(world, (rpg_gear_id){id.index, id.generation}, &item, NULL) == RPG_OK) {
    APPEND(message, "the worn '%s': item", rpg_name_text(world, item.base));
    return;
  }
  if (rpg_inspect_effect(world, (rpg_effect_id){id.index, id.generation}, &effect) == RPG_OK) {
    APPEND(message, "'%s' on ", rpg_name_text(world, effect.name));
    owner = effect.owner;
  }
  if (rpg_inspect_entity(world, owner, &entity) == RPG_OK) {
    APPEND(message, "%s (id %" PRIu64 "): data", entity.name, entity.number);
  }
}

static void describe_key(const rpgl_datum *key, char *message) {
  if (key->kind == RPGL_DATUM_STRING && rpg_tree_takes_text(key->text, key->length)) {
    APPEND(message, ".%.64s", key->text);
  } else if (key->kind == RPGL_DATUM_INTEGER) {
    APPEND(message, "[%" PRId64 "]", key->integer);
  } else if (key->kind == RPGL_DATUM_ENTITY) {
    APPEND(message, "[entity %" PRId64 "]", key->integer);
  } else if (key->kind == RPGL_DATUM_FLOAT) {
    APPEND(message, "[%g]", key->real);
  } else if (key->kind == RPGL_DATUM_BOOLEAN) {
    APPEND(message, "[%s]", key->integer ? "true" : "false");
  } else {
    APPEND(message, "[?]");
  }
}

static void describe_path(const rpgl_node *node, int steps, char *message) {
  if (node->parent && steps == 0) {
    APPEND(message, "...");
  } else if (node->parent) {
    describe_path(node->parent, steps - 1, message);
    describe_key(node->key_in_parent, message);
  }
}

/* `key` is null if the flaw is the table's own. */
static void refuse(const writer *out, const rpgl_node *table, const rpgl_datum *key,
                   const char *verb, const char *what) {
  char message[MESSAGE_SIZE] = "cannot save ";
  describe_root(out, table->root, message);
  describe_path(table, PATH_STEPS_SHOWN, message);
  if (key) {
    describe_key(key, message);
  }
  APPEND(message, " %s %s", verb, what);
  rpg_saving_fail(out->saving, RPG_ERROR_ARGUMENT, message);
}

/* Leaves only the pairs that can be saved. */
static void sift(const writer *out, rpgl_node *node) {
  const bool is_strict = !rpg_saving_is_checksum(out->saving);
  if (is_strict && node->has_metatable) {
    refuse(out, node, NULL, "has", "a metatable");
  }
  size_t kept = 0;
  for (size_t i = 0; i < node->pair_count; i++) {
    const rpgl_pair *pair = &node->pairs[i];
    if (rpgl_is_savable(pair)) {
      node->pairs[kept++] = *pair;
    } else if (is_strict && pair->key.kind == RPGL_DATUM_UNSAVABLE) {
      refuse(out, node, NULL, "has a key that is", pair->key.text);
    } else if (is_strict) {
      refuse(out, node, &pair->key, "is", pair->value.text);
    }
  }
  node->pair_count = kept;
}

/* ---- Values ---- */

static int64_t reach(writer *out, rpgl_node *node) {
  if (node->number == 0) {
    node->number = out->last ? out->last->number + 1 : 1;
    node->root = out->root;
    node->parent = out->parent;
    node->key_in_parent = out->key;
    *(out->last ? &out->last->next : &out->first) = node;
    out->last = node;
  }
  return node->number - 1;
}

static void write_bytes(rpg_saving *saving, const rpgl_datum *string) {
  static const char digits[] = "0123456789abcdef";
  char *text = rpg_saving_alloc(saving, string->length + 1, 2);
  for (size_t i = 0; text && i < string->length; i++) {
    text[2 * i] = digits[(unsigned char)string->text[i] >> 4U];
    text[2 * i + 1] = digits[(unsigned char)string->text[i] & 15U];
  }
  rpg_put_text(saving, "bytes", text);
}

/* Processors differ in the bits of a NaN. */
static void write_float(rpg_saving *saving, double real) {
  uint64_t bits = UINT64_C(0x7FF8000000000000);
  if (!isnan(real)) {
    memcpy(&bits, &real, sizeof bits);
  }
  rpg_put_bits(saving, "float", bits);
}

static bool is_text(const rpgl_datum *datum) {
  return datum->kind == RPGL_DATUM_STRING && rpg_tree_takes_text(datum->text, datum->length);
}

/* False if the tree's own values cannot stand for it. A whole number always means an integer. */
static bool write_plain(rpg_saving *saving, const char *key, const rpgl_datum *datum) {
  rpg_number number = 0;
  if (datum->kind == RPGL_DATUM_BOOLEAN) {
    rpg_put_boolean(saving, key, datum->integer != 0);
  } else if (datum->kind == RPGL_DATUM_INTEGER && datum->integer <= RPG_TREE_MAX_INTEGER &&
             datum->integer >= -RPG_TREE_MAX_INTEGER) {
    rpg_put_integer(saving, key, datum->integer);
  } else if (datum->kind == RPGL_DATUM_FLOAT && rpg_tree_takes_real(datum->real, &number) &&
             number % RPG_ONE != 0) {
    rpg_put_number(saving, key, number);
  } else if (is_text(datum)) {
    rpg_put_text(saving, key, datum->text);
  } else {
    return false;
  }
  return true;
}

static void write_datum(writer *out, const char *key, const rpgl_datum *datum) {
  rpg_saving *saving = out->saving;
  if (write_plain(saving, key, datum)) {
    return;
  }
  rpg_put_object(saving, key);
  if (datum->kind == RPGL_DATUM_INTEGER) {
    rpg_put_bits(saving, "integer", (uint64_t)datum->integer);
  } else if (datum->kind == RPGL_DATUM_FLOAT) {
    write_float(saving, datum->real);
  } else if (datum->kind == RPGL_DATUM_STRING) {
    write_bytes(saving, datum);
  } else if (datum->kind == RPGL_DATUM_ENTITY) {
    rpg_put_integer(saving, "entity", datum->integer);
  } else {
    rpg_put_integer(saving, "object", reach(out, datum->node));
  }
  rpg_put_end(saving);
}

/* ---- Nodes ---- */

typedef enum section { ITEMS, FIELDS, ENTRIES, SECTIONS } section;

static void write_pair(writer *out, const rpgl_pair *pair, section part) {
  out->key = &pair->key;
  if (part != ENTRIES) {
    write_datum(out, part == FIELDS ? pair->key.text : NULL, &pair->value);
    return;
  }
  if (pair->key.kind == RPGL_DATUM_NODE && !pair->key.node->is_key) {
    pair->key.node->is_key = true;
    out->key_count++;
  }
  rpg_put_object(out->saving, NULL);
  write_datum(out, "key", &pair->key);
  write_datum(out, "value", &pair->value);
  rpg_put_end(out->saving);
}

static void write_section(writer *out, const rpgl_node *node, section part) {
  static const char *const keys[SECTIONS] = {"items", "fields", "entries"};
  bool begun = false;
  int64_t next_item = 1;
  for (size_t i = 0; i < node->pair_count; i++) {
    const rpgl_datum *key = &node->pairs[i].key;
    const bool is_item = key->kind == RPGL_DATUM_INTEGER && key->integer == next_item;
    next_item += is_item;
    if (part != (is_item ? ITEMS : is_text(key) ? FIELDS : ENTRIES)) {
      continue;
    }
    if (!begun) {
      (part == FIELDS ? rpg_put_object : rpg_put_array)(out->saving, keys[part]);
      begun = true;
    }
    write_pair(out, &node->pairs[i], part);
  }
  if (begun) {
    rpg_put_end(out->saving);
  }
}

/* Whether the table is one that merely reading `data` would have made. */
static bool is_blank(const writer *out, const rpgl_node *table) {
  const bool is_strict = !rpg_saving_is_checksum(out->saving);
  bool has_contents = table->is_parts || (is_strict && table->has_metatable);
  for (size_t i = 0; i < table->pair_count && !has_contents; i++) {
    has_contents = is_strict || rpgl_is_savable(&table->pairs[i]);
  }
  return !has_contents && table->references == 1;
}

static void write_remains(const writer *out, rpgl_node *node) {
  const rpgl_effect_remains *remains = node->remains;
  rpg_saving *saving = out->saving;
  rpg_put_text(saving, "kind", rpgl_effect_kinds[remains->kind]);
  rpg_put_name(saving, "name", remains->name);
  rpg_put_name(saving, "slot", remains->slot);
  rpg_put_names(saving, "tags", remains->tags);
  rpg_put_array(saving, "params");
  for (size_t i = 0; i < remains->params.count; i++) {
    rpg_put_object(saving, NULL);
    rpg_put_name(saving, "name", remains->params.items[i].name);
    rpg_put_number(saving, "value", remains->params.items[i].value);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
  rpg_put_integer(saving, "stacks", remains->stacks);
  rpg_put_flag(saving, "paused", remains->paused);
  rpg_put_number(saving, "remaining", remains->remaining);
  rpg_put_number(saving, "period", remains->period);
  rpg_put_number(saving, "shield", remains->shield);
  /* `data` is the last of its fields. */
  const rpgl_pair *last = node->pair_count > 0 ? &node->pairs[node->pair_count - 1] : NULL;
  node->pair_count -= last && last->key.text == rpgl_word_texts[WORD_DATA] &&
                      last->value.kind == RPGL_DATUM_NODE && is_blank(out, last->value.node);
}

static void write_node(writer *out, rpgl_node *node) {
  rpg_saving *saving = out->saving;
  out->root = node->root;
  out->parent = node;
  sift(out, node);
  rpg_put_object(saving, NULL);
  rpg_put_text(saving, "handle", rpgl_class_name(node->handle_class));
  rpg_put_flag(saving, "parts", node->is_parts);
  rpg_put_flag(saving, "outdated",
               !rpg_saving_is_checksum(saving) && rpgl_is_outdated_item(saving, node));
  if (node->handle_class == RPGL_ENTITY) {
    rpg_put_integer(saving, "id", (int64_t)node->entity_number);
    rpg_put_text(saving, "name", node->entity_name);
  } else if (node->remains) {
    write_remains(out, node);
  } else if (node->handle_class != RPGL_NO_CLASS && node->position >= 0) {
    rpg_put_integer(saving, "of", node->position);
  }
  for (section part = ITEMS; part < SECTIONS; part++) {
    write_section(out, node, part);
  }
  rpg_put_end(saving);
}

static int compare_ages(const void *left, const void *right) {
  const rpgl_node *a = *(const rpgl_node *const *)left;
  const rpgl_node *b = *(const rpgl_node *const *)right;
  return (a->age > b->age) - (a->age < b->age);
}

/* `pairs` takes objects oldest first, so a load must make those that are keys in their order. */
static void write_key_order(const writer *out) {
  const rpgl_node **keys = rpg_saving_alloc(out->saving, out->key_count, sizeof(rpgl_node *));
  if (!keys || out->key_count < 2) {
    return;
  }
  size_t count = 0;
  for (const rpgl_node *node = out->first; node; node = node->next) {
    if (node->is_key) {
      keys[count++] = node;
    }
  }
  qsort((void *)keys, count, sizeof(rpgl_node *), compare_ages);
  rpg_put_array(out->saving, "oldest_keys");
  for (size_t i = 0; i < count; i++) {
    rpg_put_integer(out->saving, NULL, keys[i]->number - 1);
  }
  rpg_put_end(out->saving);
}

static bool is_worth_saving(const writer *out, const rpgl_root *root) {
  if (root->list == RPG_SAVED_GEAR) {
    return !root->is_as_made || root->table->references > 1;
  }
  return root->list == RPG_SAVED_EVENTS || !is_blank(out, root->table);
}

void rpgl_save_tables(void *context, rpg_saving *saving) {
  rpgl_binding *binding = context;
  rpgl_frame frame;
  rpgl_begin(&frame, binding->spare, binding, 0);
  writer out = {.frame = &frame, .saving = saving};
  const rpgl_root *roots = rpgl_copy_graph(&frame, saving);
  lua_settop(frame.lua, 0);

  rpg_put_object(saving, "script");
  rpg_put_array(saving, "tables");
  for (out.root = roots; out.root; out.root = out.root->next) {
    if (out.root->table && is_worth_saving(&out, out.root)) {
      rpg_put_object(saving, NULL);
      rpg_put_integer(saving, rpgl_root_keys[out.root->list], out.root->member.position);
      rpg_put_integer(saving, "object", reach(&out, out.root->table));
      rpg_put_end(saving);
    }
  }
  rpg_put_end(saving);
  rpg_put_array(saving, "objects");
  for (rpgl_node *node = out.first; node; node = node->next) {
    write_node(&out, node);
  }
  rpg_put_end(saving);
  write_key_order(&out);
  rpg_put_end(saving);
}
