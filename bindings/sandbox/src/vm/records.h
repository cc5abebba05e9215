/* Records, which are small tables with strings for keys: reading and making them node by node, at a
 * fraction of the cost of Lua's API. */
#ifndef RPG_SANDBOX_VM_RECORDS_H
#define RPG_SANDBOX_VM_RECORDS_H

#include "vm/values.h"

/* ---- Reading ---- */

/* A table with more is left to a reader that charges for its empty slots. */
enum { RPGV_MOST_PLAIN_SLOTS = 64 };

/* Those of a record that are still to come. There are no more than `most`. */
typedef struct rpgv_fields {
  const rpgv_node *next;
  size_t most;
} rpgv_fields;

/* False unless it is a small table with no array and no metatable. */
static inline bool rpgv_fields_of(rpgv_value value, rpgv_fields *fields) {
  const rpgv_table *table = value.as.table;
  if (value.tag != RPGV_TABLE || table->metatable || table->array)
    return false;
  /* A table without nodes of its own shares one that is empty. */
  *fields = (rpgv_fields){table->nodes, (size_t)1 << table->log2_of_node_count};
  return fields->most <= RPGV_MOST_PLAIN_SLOTS;
}

static inline bool rpgv_next_field(rpgv_fields *fields, rpgv_pair *field) {
  for (; fields->most > 0; fields->most--, fields->next++) {
    const rpgv_node *node = fields->next;
    *field = (rpgv_pair){{node->key, node->key_tag}, {node->value, node->value_tag}};
    if (!rpgv_is_nil(field->value)) {
      *fields = (rpgv_fields){node + 1, fields->most - 1};
      return true;
    }
  }
  return false;
}

/* False unless it is a record of two nodes, which have these keys. Either value may be nil. */
static inline bool rpgv_read_two_fields(rpgv_value value, rpgv_string *const keys[2],
                                        rpgv_value values[2]) {
  const rpgv_table *table = value.as.table;
  if (value.tag != RPGV_TABLE || table->metatable || table->array || table->log2_of_node_count != 1)
    return false;
  const bool is_first = table->nodes->key.string == keys[0];
  const rpgv_node *first = table->nodes + !is_first;
  const rpgv_node *second = table->nodes + is_first;
  values[0] = (rpgv_value){first->value, first->value_tag};
  values[1] = (rpgv_value){second->value, second->value_tag};
  return first->key_tag == RPGV_SHORT_STRING && first->key.string == keys[0] &&
         second->key_tag == RPGV_SHORT_STRING && second->key.string == keys[1];
}

/* False unless it is a small table with no nodes and no metatable. The last item is not nil. */
static inline bool rpgv_items_of(rpgv_value value, const rpgv_value **items, size_t *count) {
  const rpgv_table *table = value.as.table;
  if (value.tag != RPGV_TABLE || table->metatable || rpgv_node_count(table) > 0 ||
      table->limit > RPGV_MOST_PLAIN_SLOTS)
    return false;
  *items = table->array;
  for (*count = rpgv_array_size(table); *count > 0 && rpgv_is_nil((*items)[*count - 1]);)
    --*count;
  return true;
}

/* ---- Making a record of records ----
 * The collector must not run from rpgv_make_records() to rpgv_push_records(), since nothing anchors
 * them. The keys of a record are all different. */

static inline bool rpgv_can_be_key(const rpgv_string *string) { return string->tag == LUA_TSTRING; }

/* New records with the same two keys, whose values are yet to be set. */
typedef struct rpgv_record_batch {
  size_t count;
  size_t first_node; /* where the first key lies in each */
  void *tables[RPGV_MOST_PLAIN_SLOTS], *nodes[RPGV_MOST_PLAIN_SLOTS];
} rpgv_record_batch;

/* False if memory is short. */
bool rpgv_make_records(lua_State *lua, rpgv_string *first_key, rpgv_string *second_key,
                       size_t count, rpgv_record_batch *batch);

/* The values are no objects. */
static inline void rpgv_fill_record(const rpgv_record_batch *batch, size_t which, rpgv_value first,
                                    rpgv_value second) {
  rpgv_node *first_node = (rpgv_node *)batch->nodes[which] + batch->first_node;
  rpgv_node *second_node = (rpgv_node *)batch->nodes[which] + (1 - batch->first_node);
  first_node->value = first.as;
  first_node->value_tag = first.tag;
  second_node->value = second.as;
  second_node->value_tag = second.tag;
}

/* A record with those of a batch under these keys, of which there is one at least. False, with
 * nothing pushed, if memory is short. */
bool rpgv_push_records(lua_State *lua, rpgv_string *const *keys, const rpgv_record_batch *batch);

#endif
