/* The engine's tree as JSON text. */
#include "bytes.h"
#include "rpg/internal/script.h"
#include "rpg/internal/tree.h"
#include "rpg/save_files.h"
#include "saves/migration.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LAYOUT (JSON_INDENT(1) | JSON_REAL_PRECISION(15))
#define MESSAGE_SIZE 512

/* ---- Writing ---- */

typedef struct builder {
  json_t *open[RPG_TREE_MAX_DEPTH]; /* the root first */
  size_t depth;
  bool has_failed;
} builder;

static json_t *new_node(const rpg_tree_value *value) {
  switch (value->kind) {
  case RPG_TREE_BOOLEAN:
    return json_boolean(value->integer);
  case RPG_TREE_INTEGER:
    return json_integer(value->integer);
  case RPG_TREE_REAL:
    return json_real(value->real);
  case RPG_TREE_TEXT:
    return json_stringn(value->text, value->size);
  case RPG_TREE_ARRAY:
    return json_array();
  default:
    return json_object();
  }
}

static void put(void *context, const char *key, const rpg_tree_value *value) {
  builder *tree = context;
  if (tree->has_failed)
    return;
  if (value->kind == RPG_TREE_NOTHING) {
    tree->depth--;
    return;
  }
  json_t *node = new_node(value);
  json_t *parent = tree->depth > 0 ? tree->open[tree->depth - 1] : NULL;
  if (parent)
    tree->has_failed =
        (key ? json_object_set_new(parent, key, node) : json_array_append_new(parent, node)) != 0;
  tree->has_failed |= !node || tree->depth == RPG_TREE_MAX_DEPTH;
  if (!tree->has_failed && value->kind >= RPG_TREE_ARRAY)
    tree->open[tree->depth++] = node;
}

typedef struct output {
  rpg_saved *saved;
  size_t capacity;
  bool has_failed; /* Jansson takes no notice of a failure in the middle of a key */
} output;

static int append(const char *bytes, size_t size, void *context) {
  output *out = context;
  rpg_saved *saved = out->saved;
  if (saved->size + size >= out->capacity || out->has_failed) {
    out->capacity = 2 * (saved->size + size + 1);
    char *text = out->has_failed ? NULL : realloc(saved->text, out->capacity);
    out->has_failed = !text;
    if (!text)
      return -1;
    saved->text = text;
  }
  memcpy(saved->text + saved->size, bytes, size);
  saved->size += size;
  saved->text[saved->size] = '\0';
  return 0;
}

rpg_status rpg_save(rpg_world *world, rpg_saved *saved) {
  if (!saved)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "there is nowhere to put the save");
  *saved = (rpg_saved){0};
  builder tree = {0};
  output out = {.saved = saved};
  rpg_status status = rpg_write_state(world, &(rpg_tree_writer){&tree, put}, &saved->waiting_rules);
  if (status == RPG_OK &&
      (tree.has_failed || json_dump_callback(tree.open[0], append, &out, LAYOUT) != 0 ||
       append("\n", 1, &out) != 0))
    status = rpg_set_error(world, RPG_ERROR_LIMIT, "the process has run out of memory");
  json_decref(tree.open[0]);
  if (status != RPG_OK)
    rpg_saved_free(saved);
  return status;
}

/* ---- Reading ---- */

static rpg_tree_value value_of(const void *node) {
  const json_t *json = node;
  switch (json_typeof(json)) {
  case JSON_OBJECT:
    return (rpg_tree_value){.kind = RPG_TREE_OBJECT, .size = json_object_size(json)};
  case JSON_ARRAY:
    return (rpg_tree_value){.kind = RPG_TREE_ARRAY, .size = json_array_size(json)};
  case JSON_STRING:
    return (rpg_tree_value){
        .kind = RPG_TREE_TEXT, .text = json_string_value(json), .size = json_string_length(json)};
  case JSON_INTEGER:
    return (rpg_tree_value){.kind = RPG_TREE_INTEGER, .integer = json_integer_value(json)};
  case JSON_REAL:
    return (rpg_tree_value){.kind = RPG_TREE_REAL, .real = json_real_value(json)};
  case JSON_NULL:
    return (rpg_tree_value){.kind = RPG_TREE_NOTHING};
  default:
    return (rpg_tree_value){.kind = RPG_TREE_BOOLEAN, .integer = json_is_true(json)};
  }
}

static const void *item_of(const void *array, size_t index) { return json_array_get(array, index); }

static const void *member_of(const void *object, const char *key) {
  return json_object_get(object, key);
}

static const char *next_key_of(const void *object, const char *key) {
  json_t *json = (json_t *)object;
  return json_object_iter_key(key ? json_object_iter_next(json, json_object_key_to_iter(key))
                                  : json_object_iter(json));
}

static const char *diagnose(rpg_bytes text, const json_error_t *error) {
  size_t start = 0;
  while (start < text.size && text.data[start] != '\0' && strchr(" \t\r\n", text.data[start]))
    start++;
  if (start == text.size)
    return "the save is empty";
  if (rpg_has_utf16_mark(text))
    return "the save is UTF-16, and must be UTF-8";
  if (text.data[start] != '{')
    return "this is not a save, which is a JSON object";
  if (json_error_code(error) == json_error_premature_end_of_input ||
      (size_t)error->position >= text.size)
    return "the save is truncated, or is not valid JSON";
  return "the save is not valid JSON";
}

rpg_status rpg_load(rpg_world *world, const char *text, size_t size, const rpg_load_def *def) {
  if (!text)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the save is null");
  rpg_bytes json = rpg_skip_utf8_mark((rpg_bytes){text, size});
  json_error_t error;
  json_t *root = json_loadb(json.data, json.size, JSON_REJECT_DUPLICATES, &error);
  if (!root) {
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s (line %d, column %d: %s)", diagnose(json, &error),
             error.line, error.column, error.text);
    return rpg_set_error(world, RPG_ERROR_FILE, message);
  }
  json_t *obsolete = json_object();
  rpg_tree_reader reader = {root, value_of, item_of, member_of, next_key_of, obsolete};
  rpg_status status =
      obsolete && rpg_migrate_save(root, obsolete)
          ? rpg_read_state(world, &reader, def)
          : rpg_set_error(world, RPG_ERROR_LIMIT, "the process has run out of memory");
  json_decref(obsolete);
  json_decref(root);
  return status;
}
