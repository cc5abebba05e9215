/* Reading a tree, with a check on every value. */
#include "save/loading.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { PATH_SIZE = 512, HEX_DIGITS = 16 };

bool rpg_branch_is_sound(const rpg_branch *branch) { return branch->loading->status == RPG_OK; }

static void write_path(const rpg_branch *branch, char *path) {
  if (branch->parent == NULL)
    return;
  write_path(branch->parent, path);
  const size_t length = strlen(path);
  if (branch->key != NULL) {
    (void)snprintf(path + length, PATH_SIZE - length, "%s%.*s", length > 0 ? "." : "",
                   (int)rpg_utf8_clip(branch->key, 64), branch->key);
  } else {
    (void)snprintf(path + length, PATH_SIZE - length, "[%" PRIu64 "]", (uint64_t)branch->index);
  }
}

void rpg_branch_reject(const rpg_branch *branch, const char *flaw) {
  if (rpg_branch_is_sound(branch)) {
    char path[PATH_SIZE] = "";
    write_path(branch, path);
    branch->loading->status =
        rpg_fail(branch->loading->world, RPG_ERROR_FILE, "the %s is damaged: %s%s%s",
                 branch->loading->format->noun, path, *path ? ": " : "", flaw);
  }
}

void rpg_loading_fail(rpg_loading *loading, rpg_status status, const char *message) {
  if (loading->status == RPG_OK)
    loading->status = rpg_set_error(loading->world, status, message);
}

bool rpg_branch_expect(const rpg_branch *branch, bool holds, const char *flaw) {
  if (!holds)
    rpg_branch_reject(branch, flaw);
  return holds && rpg_branch_is_sound(branch);
}

bool rpg_branch_try(const rpg_branch *branch, rpg_status status) {
  if (status == RPG_ERROR_LIMIT && rpg_branch_is_sound(branch))
    branch->loading->status = status;
  return rpg_branch_expect(branch, status == RPG_OK, rpg_error_message(branch->loading->world));
}

/* An engine call that fails sets the message, so none is made once the load has one. */
bool rpg_branch_admit(const rpg_branch *branch) {
  return rpg_branch_is_sound(branch) && rpg_branch_try(branch, rpg_admit(branch->loading->world));
}

static bool is_kind(const rpg_branch *branch, rpg_tree_kind kind) {
  static const char *const FLAWS[] = {[RPG_TREE_BOOLEAN] = "it must be true or false",
                                      [RPG_TREE_INTEGER] = "it must be a whole number",
                                      [RPG_TREE_REAL] = "it must be a number, in range",
                                      [RPG_TREE_TEXT] = "it must be a string",
                                      [RPG_TREE_ARRAY] = "it must be an array",
                                      [RPG_TREE_OBJECT] = "it must be an object"};
  return branch->value.kind == kind
             ? rpg_branch_is_sound(branch)
             : rpg_branch_expect(branch, false, branch->node ? FLAWS[kind] : "it is missing");
}

/* ---- Objects and arrays ---- */

static inline rpg_branch child_of(const rpg_branch *parent, const char *key, size_t index,
                                  const void *node) {
  if (node == NULL)
    return (rpg_branch){parent->loading, parent, key, index, NULL, {0}};
  return (rpg_branch){parent->loading, parent, key,
                      index,           node,   parent->loading->reader->value(node)};
}

static RPG_INLINE const void *find_member(const rpg_branch *object, const char *key) {
  if (object->value.kind == RPG_TREE_OBJECT && (object->value.integer & rpg_key_bit(key)) == 0)
    return NULL;
  return is_kind(object, RPG_TREE_OBJECT) ? object->loading->reader->member(object->node, key)
                                          : NULL;
}

RPG_INLINE_AT_LINK rpg_branch rpg_branch_member(const rpg_branch *object, const char *key) {
  return child_of(object, key, 0, find_member(object, key));
}

bool rpg_branch_has(const rpg_branch *object, const char *key) {
  return find_member(object, key) != NULL;
}

rpg_branch rpg_branch_item(const rpg_branch *array, size_t index, const void *node) {
  return child_of(array, NULL, index, node);
}

static const void *node_after(const rpg_branch *parent, const rpg_branch *child) {
  const rpg_tree_reader *reader = parent->loading->reader;
  return child->parent == NULL ? reader->first(parent->node) : reader->next(child->node);
}

bool rpg_branch_next_item(const rpg_branch *array, rpg_branch *child) {
  const size_t index = child->parent == NULL ? 0 : child->index + 1;
  if (array->node == NULL || !is_kind(array, RPG_TREE_ARRAY) || index >= array->value.size)
    return false;
  *child = child_of(array, NULL, index, node_after(array, child));
  return true;
}

bool rpg_branch_next_member(const rpg_branch *object, rpg_branch *child) {
  if (object->node == NULL || !is_kind(object, RPG_TREE_OBJECT))
    return false;
  const void *node = node_after(object, child);
  if (node != NULL)
    *child = child_of(object, object->loading->reader->key(node), 0, node);
  return node != NULL;
}

/* The space that follows the key among `keys`, or null. */
static const char *find_key(const char *key, const char *keys) {
  for (const char *at = keys; *at != '\0'; at++) {
    if (at[0] != ' ' || at[1] != key[0])
      continue;
    size_t length = 0;
    while (key[length] == at[1 + length] && key[length] > ' ')
      length++;
    if (key[length] == '\0' && at[1 + length] == ' ')
      return at + 1 + length;
  }
  return NULL;
}

/* Keys mostly come in the order in which they are listed, so each is first sought after the last.
 */
bool rpg_branch_has_only(const rpg_branch *object, const char *keys) {
  const rpg_tree_reader *reader = object->loading->reader;
  const void *node = is_kind(object, RPG_TREE_OBJECT) ? reader->first(object->node) : NULL;
  for (const char *last = keys; node != NULL; node = reader->next(node)) {
    last = find_key(reader->key(node), last);
    last = last == NULL ? find_key(reader->key(node), keys) : last;
    if (last == NULL)
      break;
  }
  if (node != NULL) {
    const rpg_branch member = child_of(object, reader->key(node), 0, node);
    rpg_branch_reject(&member, "no such key belongs here");
  }
  return rpg_branch_is_sound(object);
}

/* ---- Values ---- */

bool rpg_branch_flag(rpg_branch branch) {
  return branch.node != NULL && is_kind(&branch, RPG_TREE_BOOLEAN) && branch.value.integer != 0;
}

int64_t rpg_branch_integer(rpg_branch branch, int64_t low, int64_t high) {
  if (!is_kind(&branch, RPG_TREE_INTEGER))
    return low;
  if (branch.value.integer >= low && branch.value.integer <= high)
    return branch.value.integer;
  char flaw[PATH_SIZE];
  (void)snprintf(flaw, sizeof flaw, "%" PRId64 " is not from %" PRId64 " to %" PRId64,
                 branch.value.integer, low, high);
  rpg_branch_reject(&branch, flaw);
  return low;
}

const char *rpg_branch_text(rpg_branch branch) {
  const bool is_text = is_kind(&branch, RPG_TREE_TEXT) &&
                       rpg_branch_expect(&branch, rpg_is_utf8(branch.value.text, branch.value.size),
                                         "it must be UTF-8, without a zero byte");
  return is_text ? branch.value.text : "";
}

uint64_t rpg_branch_bits(rpg_branch branch) {
  static const char DIGITS[] = "0123456789abcdef";
  const char *text = rpg_branch_text(branch);
  uint64_t bits = 0;
  if (rpg_branch_expect(&branch, strlen(text) == HEX_DIGITS && strspn(text, DIGITS) == HEX_DIGITS,
                        "it must be 16 hexadecimal digits"))
    for (; *text != '\0'; text++)
      bits = bits << 4 | (uint64_t)(strchr(DIGITS, *text) - DIGITS);
  return bits;
}

rpg_number rpg_branch_number(rpg_branch branch) {
  const rpg_tree_value value = branch.value;
  if (value.kind == RPG_TREE_INTEGER)
    return RPG_INT(rpg_branch_integer(branch, RPG_NUMBER_MIN / RPG_ONE, RPG_NUMBER_MAX / RPG_ONE));
  rpg_number number = 0;
  if (value.kind == RPG_TREE_TEXT
          ? rpg_number_parse(value.text, value.size, &number)
          : value.kind == RPG_TREE_REAL && rpg_number_from_double(value.real, &number))
    return number;
  branch.value.kind = RPG_TREE_NOTHING;
  (void)is_kind(&branch, RPG_TREE_REAL);
  return 0;
}

rpg_number rpg_branch_value(rpg_branch branch, bool is_boolean) {
  if (!is_boolean)
    return rpg_branch_number(branch);
  return rpg_truth(is_kind(&branch, RPG_TREE_BOOLEAN) && branch.value.integer != 0);
}

rpg_number rpg_branch_tick_fraction(rpg_branch branch) {
  const rpg_number fraction = rpg_branch_number(branch);
  return rpg_branch_expect(&branch, fraction >= 0 && fraction < RPG_ONE, "it is no part of a tick")
             ? fraction
             : 0;
}

rpg_name rpg_branch_name(rpg_branch branch) {
  const char *text = rpg_branch_text(branch);
  rpg_name name = {0};
  if (rpg_branch_is_sound(&branch)) {
    (void)rpg_branch_try(&branch,
                         rpg_borrow_name(branch.loading->world, text, strlen(text), &name));
  }
  return name;
}

int rpg_branch_choice(rpg_branch branch, const char *const *choices) {
  const char *text = rpg_branch_text(branch);
  for (int i = 0; choices[i] != NULL; i++)
    if (strcmp(choices[i], text) == 0)
      return i;
  char flaw[PATH_SIZE];
  (void)snprintf(flaw, sizeof flaw, "'%.*s' is none of the words that can stand here",
                 (int)rpg_utf8_clip(text, 64), text);
  rpg_branch_reject(&branch, flaw);
  return 0;
}

rpg_reason rpg_branch_reason(rpg_branch branch) {
  const char *words[RPG_REASON_UNEQUIPPED + 1] = {0};
  for (rpg_reason reason = RPG_REASON_EXPIRED; reason <= RPG_REASON_UNEQUIPPED; reason++)
    words[reason - 1] = rpg_reason_name(reason);
  return branch.node == NULL ? RPG_REASON_NONE : rpg_branch_choice(branch, words) + 1;
}

/* ---- References ---- */

/* Ids rise from 0, so an entity's position is its id, less at most the number of ids that are not
 * in use. */
static rpg_entity *entity_with_id(const rpg_loading *loading, uint64_t id) {
  const rpg_loaded_entity *entities = loading->entities.items;
  const uint64_t count = loading->entities.count;
  const uint64_t unused = count == 0 ? 0 : entities[count - 1].saved_id + 1 - count;
  uint64_t low = id > unused ? id - unused : 0;
  for (uint64_t high = rpg_lesser(id + 1, count); low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    if (entities[middle].saved_id == id)
      return entities[middle].entity;
    if (entities[middle].saved_id < id)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

void *rpg_branch_object(rpg_branch branch, int list) {
  assert(list >= 0 && list < RPG_SAVED_LISTS);
  const rpg_loading *loading = branch.loading;
  const uint64_t position = (uint64_t)rpg_branch_integer(branch, 0, RPG_TREE_MAX_INTEGER);
  if (list == RPG_SAVED_ENTITIES) {
    rpg_entity *entity = entity_with_id(loading, position);
    return rpg_branch_expect(&branch, entity != NULL, "no entity has this id") ? entity : NULL;
  }
  const bool found = position < loading->lists[list].count;
  return rpg_branch_expect(&branch, found, "it refers to nothing")
             ? loading->lists[list].items[position]
             : NULL;
}

static rpg_saved_member describe(const rpg_loading *loading, rpg_saved_list list, size_t index,
                                 const void *member) {
  rpg_saved_member described = rpg_saved_member_of(loading->world, list, index, member);
  described.state =
      list == RPG_SAVED_RUNS && member != NULL && loading->runs.items[index].awaits_place;
  return described;
}

rpg_saved_member rpg_branch_reference(rpg_branch branch, rpg_saved_list list) {
  return describe(branch.loading, list, (size_t)branch.value.integer,
                  rpg_branch_object(branch, list));
}

void *rpg_loading_alloc(rpg_loading *loading, size_t count, size_t size) {
  loading->arena_bytes += count * size + sizeof(uint64_t);
  return rpg_arena_alloc(&loading->arena, count, size);
}

bool rpg_loading_is_import(const rpg_loading *loading) {
  return loading->format == &rpg_export_format;
}

uint64_t rpg_loading_renumber(rpg_loading *loading, uint64_t saved) {
  return rpg_loading_is_import(loading) ? ++loading->world->entities.last_number : saved;
}

int64_t rpg_loading_shift(const rpg_loading *loading) {
  return loading->world->now - loading->saved_tick - loading->elapsed;
}

bool rpg_loading_member(const rpg_loading *loading, rpg_saved_list list, size_t index,
                        rpg_saved_member *member) {
  if (index >= loading->lists[list].count)
    return false;
  *member = describe(loading, list, index, loading->lists[list].items[index]);
  return true;
}

/* ---- Members that may be missing ---- */

int64_t rpg_read_integer(const rpg_branch *object, const char *key, int64_t low, int64_t high,
                         int64_t otherwise) {
  const void *node = find_member(object, key);
  return node == NULL ? otherwise : rpg_branch_integer(child_of(object, key, 0, node), low, high);
}

rpg_number rpg_read_number(const rpg_branch *object, const char *key, rpg_number otherwise) {
  const void *node = find_member(object, key);
  return node == NULL ? otherwise : rpg_branch_number(child_of(object, key, 0, node));
}

const char *rpg_read_text(const rpg_branch *object, const char *key) {
  const void *node = find_member(object, key);
  return node == NULL ? NULL : rpg_branch_text(child_of(object, key, 0, node));
}

bool rpg_read_flag(const rpg_branch *object, const char *key) {
  const void *node = find_member(object, key);
  return node != NULL && rpg_branch_flag(child_of(object, key, 0, node));
}

void *rpg_read_object(const rpg_branch *object, const char *key, int list) {
  const void *node = find_member(object, key);
  return node == NULL ? NULL : rpg_branch_object(child_of(object, key, 0, node), list);
}

rpg_entity *rpg_require_holder(const rpg_branch *object, const char *key) {
  const rpg_branch id = rpg_branch_member(object, key);
  rpg_entity *entity = rpg_branch_object(id, RPG_SAVED_ENTITIES);
  const bool is_foreign =
      entity != NULL && rpg_is_world(entity) && rpg_loading_is_import(object->loading);
  return rpg_branch_expect(&id, !is_foreign, "an export holds nothing of the world's") ? entity
                                                                                       : NULL;
}

const rpg_tags *rpg_read_tags(const rpg_branch *object, const char *key) {
  rpg_world *world = object->loading->world;
  const rpg_branch list = rpg_branch_member(object, key);
  const rpg_tags *tags = world->names->no_tags;
  RPG_EACH_ITEM (tag, &list) {
    const rpg_name name = rpg_branch_name(tag);
    if (rpg_branch_is_sound(&tag))
      (void)rpg_branch_try(&tag, rpg_tags_add_names(world, &tags, (rpg_name_list){&name, 1}));
  }
  return tags;
}
