/* Laying out the nodes of a new table. */
#include "vm/records.h"

#include "rpg/internal/sandbox.h"

#include <string.h>

/* Makes each block a table that the collector knows, with its 2^`log2` nodes. */
static inline void adopt(lua_State *lua, void *const *tables, void *const *nodes, size_t count,
                         unsigned char log2) {
  rpgv_shared_state *shared = rpgv_thread_of(lua)->shared_state;
  const unsigned char white = shared->white;
  void *newest = shared->newest_object;
  for (size_t i = 0; i < count; i++) {
    rpgv_table *table = tables[i];
    rpgv_node *first = nodes[i];
    table->next_object = newest;
    table->tag = LUA_TTABLE;
    table->marked = white;
    table->flags = 0; /* they cache the absence of metamethods */
    table->log2_of_node_count = log2;
    table->limit = 0;
    table->array = NULL;
    table->nodes = first;
    table->last_free = first + ((size_t)1 << log2);
    table->metatable = NULL;
    newest = table;
  }
  shared->newest_object = newest;
  shared->debt += (ptrdiff_t)(count * (sizeof(rpgv_table) + (sizeof(rpgv_node) << log2)));
}

/* The second key takes the node that is left. It is chained to the first's if that is its own too.
 */
bool rpgv_make_records(lua_State *lua, rpgv_string *first_key, rpgv_string *second_key,
                       size_t count, rpgv_record_batch *batch) {
  const size_t home = batch->first_node = first_key->hash & 1;
  rpgv_node model[2] = {{.value_tag = RPGV_TRUE, .key_tag = RPGV_SHORT_STRING},
                        {.value_tag = RPGV_TRUE, .key_tag = RPGV_SHORT_STRING}};
  model[home].key.string = first_key;
  model[home].next = (second_key->hash & 1) != home ? 0 : home == 0 ? 1 : -1;
  model[1 - home].key.string = second_key;
  const size_t made = batch->count =
      rpg_allocate_tables(lua, sizeof model, batch->tables, batch->nodes, count);
  for (size_t i = 0; i < made; i++)
    memcpy(batch->nodes[i], model, sizeof model);
  adopt(lua, batch->tables, batch->nodes, made, 1);
  return made == count;
}

static inline void write_node(rpgv_node *node, rpgv_string *key, void *record) {
  node->value.object = record;
  node->value_tag = RPGV_TABLE;
  node->key_tag = RPGV_SHORT_STRING;
  node->key.string = key;
}

/* Each chain begins at the node of its keys' hash, so the keys that begin one are placed first. */
static void place(rpgv_table *table, rpgv_string *const *keys, void *const *records, size_t count) {
  rpgv_node *const nodes = table->nodes;
  rpgv_node *spare = table->last_free;
  const size_t mask = (size_t)(spare - nodes) - 1;
  for (rpgv_node *node = nodes; node < spare; node++)
    *node = (rpgv_node){.value_tag = RPGV_EMPTY};
  size_t colliding[RPGV_MOST_PLAIN_SLOTS];
  size_t collisions = 0;
  for (size_t i = 0; i < count; i++) {
    rpgv_node *first = &nodes[keys[i]->hash & mask];
    if (first->key_tag == LUA_TNIL)
      write_node(first, keys[i], records[i]);
    else
      colliding[collisions++] = i;
  }
  for (const size_t *i = colliding; i < colliding + collisions; i++) {
    rpgv_node *first = &nodes[keys[*i]->hash & mask];
    while ((--spare)->key_tag != LUA_TNIL) {
    }
    write_node(spare, keys[*i], records[*i]);
    spare->next = first->next == 0 ? 0 : (int)(first + first->next - spare);
    first->next = (int)(spare - first);
  }
  table->last_free = spare;
}

bool rpgv_push_records(lua_State *lua, rpgv_string *const *keys, const rpgv_record_batch *batch) {
  unsigned char log2 = 0;
  while ((size_t)1 << log2 < batch->count)
    log2++;
  void *table = NULL;
  void *nodes = NULL;
  if (rpg_allocate_tables(lua, sizeof(rpgv_node) << log2, &table, &nodes, 1) == 0)
    return false;
  adopt(lua, &table, &nodes, 1, log2);
  place(table, keys, batch->tables, batch->count);
  rpgv_push(lua, rpgv_of_table(table));
  lua_concat(lua, 1); /* which leaves one value as it is, and lets the collector catch up */
  return true;
}
