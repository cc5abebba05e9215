/* A copy of the scripts' part of the state: tables and handles, as a graph in the walk's own
 * memory. Making it runs no script, raises no error and makes no Lua object. */
#ifndef RPGL_GRAPH_H
#define RPGL_GRAPH_H

#include "api/effects.h"
#include "rpg/internal/tree.h"

/* In the order in which keys are written. */
typedef enum rpgl_datum_kind {
  RPGL_DATUM_INTEGER,
  RPGL_DATUM_FLOAT,
  RPGL_DATUM_STRING,
  RPGL_DATUM_BOOLEAN,
  RPGL_DATUM_ENTITY, /* one that the save holds */
  RPGL_DATUM_NODE,
  RPGL_DATUM_UNSAVABLE
} rpgl_datum_kind;

typedef struct rpgl_datum {
  rpgl_datum_kind kind;
  size_t length; /* of a string */
  union {
    int64_t integer; /* also a boolean, and an entity's number */
    double real;
    const char *text; /* also what an unsavable value is: "a function" */
    struct rpgl_node *node;
  };
} rpgl_datum;

typedef struct rpgl_pair {
  rpgl_datum key, value;
} rpgl_pair;

typedef struct rpgl_node {
  rpgl_class handle_class; /* none: a table */
  bool is_parts, has_metatable, is_key;
  uint64_t age;
  size_t references;
  rpgl_pair *pairs; /* by key. A finished effect's are the fields that hold Lua values */
  size_t pair_count;
  int64_t position;       /* of a handle's object in the save, or below 0 */
  uint64_t entity_number; /* of an entity that the save does not hold */
  const char *entity_name;
  rpgl_effect_remains *remains; /* of an effect that it does not hold */

  /* The writer's. */
  int64_t number; /* from 1; 0 until it is reached */
  struct rpgl_node *next, *parent;
  const rpgl_datum *key_in_parent;
  const struct rpgl_root *root;
} rpgl_node;

/* Where a table hangs on the engine's state: as `data`, as an item or as an event's table. */
typedef struct rpgl_root {
  rpg_saved_list list;
  rpg_saved_member member;
  rpgl_node *table; /* null if it need not be saved, or cannot be */
  bool is_as_made;  /* it holds only what the binding would put in a new one */
  struct rpgl_root *next;
} rpgl_root;

/* The keys of the lists whose members have tables; null for the others. */
extern const char *const rpgl_root_keys[RPG_SAVED_LISTS];

/* The first root. The frame's stack is left as it was. */
rpgl_root *rpgl_copy_graph(rpgl_frame *frame, rpg_saving *saving);

/* Whether the table is an item that names what the world does not define. */
bool rpgl_is_outdated_item(const rpg_saving *saving, const rpgl_node *table);

/* A checksum takes no notice of what cannot be saved. */
static inline bool rpgl_is_savable(const rpgl_pair *pair) {
  return pair->key.kind != RPGL_DATUM_UNSAVABLE && pair->value.kind != RPGL_DATUM_UNSAVABLE;
}

#endif
