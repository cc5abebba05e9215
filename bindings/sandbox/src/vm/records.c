/* Laying out the nodes of a new table. */
#include "vm/records.h"

/* A table with 2^`log2` nodes, which hold anything yet. */
static inline rpgv_table *push_with_nodes(lua_State *lua, unsigned char log2) {
  rpgv_thread *thread = rpgv_thread_of(lua);
  rpgv_shared_state *shared = thread->shared_state;
  const size_t count = (size_t)1 << log2;
  lua_createtable(lua, 0, 0);
  rpgv_node *nodes = shared->allocate(shared->context, NULL, 0, count * sizeof *nodes);
  if (!nodes) { /* Lua collects its garbage and tries again, or raises the error. */
    lua_pop(lua, 1);
    lua_createtable(lua, 0, (int)count);
    return thread->top[-1].as.table;
  }
  shared->debt += (ptrdiff_t)(count * sizeof *nodes);
  rpgv_table *table = thread->top[-1].as.table;
  table->log2_of_node_count = log2;
  table->nodes = nodes;
  table->last_free = nodes + count;
  return table;
}

static rpgv_node node_of(const rpgv_pair *field, int next) {
  return (rpgv_node){field->value.as, field->value.tag, field->key.tag, next, field->key.as};
}

/* Each chain begins at the node of its keys' hash, so the keys that begin one are placed first. */
rpgv_table *rpgv_push_record(lua_State *lua, const rpgv_pair *fields, size_t count) {
  unsigned char log2 = 0;
  while ((size_t)1 << log2 < count)
    log2++;
  rpgv_table *table = push_with_nodes(lua, log2);
  rpgv_node *nodes = table->nodes;
  const size_t mask = ((size_t)1 << log2) - 1;
  table->flags = 0; /* they cache the absence of metamethods */
  for (size_t i = 0; i <= mask; i++)
    nodes[i] = (rpgv_node){.value_tag = RPGV_EMPTY};
  size_t placed = 0;
  for (const rpgv_pair *field = fields; field < fields + count; field++) {
    rpgv_node *first = &nodes[field->key.as.string->hash & mask];
    if (first->key_tag == LUA_TNIL && field->key.tag == RPGV_SHORT_STRING) {
      *first = node_of(field, 0);
      placed++;
    }
  }
  for (const rpgv_pair *field = fields; placed < count; field++) {
    rpgv_node *first = &nodes[field->key.as.string->hash & mask];
    if (field->key.tag != RPGV_SHORT_STRING) { /* a long string, which Lua has yet to hash */
      rpgv_set(lua, table, field->key, field->value);
      placed++;
    } else if (first->key.string != field->key.as.string) {
      while ((--table->last_free)->key_tag != LUA_TNIL) {
      }
      rpgv_node *spare = table->last_free;
      *spare = node_of(field, first->next == 0 ? 0 : (int)(first + first->next - spare));
      first->next = (int)(spare - first);
      placed++;
    }
  }
  return table;
}

rpgv_table *rpgv_push_record_like(lua_State *lua, const rpgv_table *model) {
  rpgv_table *table = push_with_nodes(lua, model->log2_of_node_count);
  rpgv_node *node = table->nodes;
  for (const rpgv_node *from = model->nodes; node < table->last_free; from++)
    *node++ = *from;
  table->last_free = table->nodes + (model->last_free - model->nodes);
  table->flags = model->flags;
  return table;
}
