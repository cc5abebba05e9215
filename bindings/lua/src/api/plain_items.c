/* Reading an item straight from the nodes of its tables, at a fifth of the cost of Lua's API.
 *
 * This takes the plain tables that rpg.make gives, with any fields of a script's own. It leaves
 * everything else to the reader of items.c, and so every mistake too. */
#include "api/api.h"

#include <string.h>

#include "base/options.h"
#include "base/stack.h"

/* A table with more is left to a reader that charges for its empty slots. */
enum { MOST_SLOTS = 64 };

/* The two readers charge alike, since which one is used depends on the tables' layout. */
typedef struct reading {
  rpgl_frame *frame;
  size_t cost, table_count;
} reading;

/* Null unless it is a small table without a metatable. */
static const rpgv_table *plain_table(rpgv_value value) {
  const rpgv_table *table = value.tag == RPGV_TABLE ? value.as.table : NULL;
  const bool is_plain =
      table && !table->metatable && table->limit + rpgv_node_count(table) <= MOST_SLOTS;
  return is_plain ? table : NULL;
}

/* The same for one that has no array. */
static const rpgv_table *plain_record(rpgv_value value) {
  const rpgv_table *table = plain_table(value);
  return table && !table->array ? table : NULL;
}

static rpgv_value value_at(const rpgv_node *node) {
  return (rpgv_value){node->value, node->value_tag};
}

/* NO_WORD for a key that is no string, too. */
static rpgl_word word_at(const rpgl_frame *frame, const rpgv_node *node) {
  return node->key_tag == RPGV_SHORT_STRING
             ? (rpgl_word)rpgl_probe(frame->binding, node->key.string)->word
             : NO_WORD;
}

RPGL_OUT_OF_LINE static const rpgl_symbol *intern(rpgl_frame *frame, rpgv_value string) {
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  rpgv_push(frame->lua, string);
  const rpgl_symbol *symbol = rpgl_intern(frame, -1);
  lua_pop(frame->lua, 1);
  return symbol;
}

static inline bool read_name(rpgl_frame *frame, rpgv_value value, rpg_name *name) {
  if (value.tag != RPGV_SHORT_STRING)
    return false;
  const rpgl_symbol *symbol = rpgl_probe(frame->binding, value.as.string);
  symbol = symbol->address ? symbol : intern(frame, value);
  if (symbol)
    *name = symbol->name;
  return symbol != NULL;
}

static bool read_number(rpgv_value value, rpg_number *number) {
  if (value.tag == RPGV_INTEGER)
    return rpgl_number_from_integer(value.as.integer, number);
  return value.tag == RPGV_FLOAT && rpg_number_from_double(value.as.real, number);
}

/* In order of their names, as rpgl_named_numbers() gives them. */
static bool read_params(reading *self, const rpgv_table *table, rpg_number_list *params) {
  if (!table)
    return false;
  const size_t node_count = rpgv_node_count(table);
  rpg_named_number *items = RPGL_SCRATCH(self->frame, rpg_named_number, node_count);
  *params = (rpg_number_list){items, 0};
  for (const rpgv_node *node = table->nodes; node < table->nodes + node_count; node++) {
    rpg_named_number param;
    if (rpgv_is_nil(value_at(node)))
      continue;
    if (!read_name(self->frame, (rpgv_value){node->key, node->key_tag}, &param.name) ||
        !read_number(value_at(node), &param.value))
      return false;
    size_t at = params->count++;
    for (; at > 0 && strcmp(node->key.string->text,
                            rpg_borrow_text(self->frame->world, items[at - 1].name)) < 0;
         at--)
      items[at] = items[at - 1];
    items[at] = param;
  }
  self->cost += params->count > 1 ? params->count : 0;
  return true;
}

static bool read_affix(reading *self, rpgv_value value, rpg_item_affix *affix) {
  const rpgv_table *table = plain_record(value);
  *affix = (rpg_item_affix){0};
  if (!table)
    return read_name(self->frame, value, &affix->name);
  self->table_count++;
  const rpgv_node *const end = table->nodes + rpgv_node_count(table);
  for (const rpgv_node *node = table->nodes; node < end; node++) {
    const rpgv_value field = value_at(node);
    if (rpgv_is_nil(field))
      continue;
    const rpgl_word word = word_at(self->frame, node);
    if (word == WORD_NAME
            ? !read_name(self->frame, field, &affix->name)
            : word != WORD_PARAMS || !read_params(self, plain_record(field), &affix->params))
      return false;
  }
  return !RPG_IS_NULL(affix->name);
}

static bool read_affixes(reading *self, const rpgv_table *list, rpg_item *item) {
  if (!list || rpgv_node_count(list) > 0)
    return false;
  size_t count = rpgv_array_size(list);
  while (count > 0 && rpgv_is_nil(list->array[count - 1]))
    count--;
  rpg_item_affix *affixes = RPGL_SCRATCH(self->frame, rpg_item_affix, count);
  item->affixes = affixes;
  item->affix_count = count;
  self->cost += count;
  for (size_t i = 0; i < count; i++)
    if (!read_affix(self, list->array[i], &affixes[i]))
      return false;
  return true;
}

static bool read_field(reading *self, const rpgv_node *node, rpg_item *item) {
  switch (word_at(self->frame, node)) {
  case WORD_BASE:
    return read_name(self->frame, value_at(node), &item->base);
  case WORD_LEVEL:
    return read_number(value_at(node), &item->level);
  case WORD_AFFIXES:
    return read_affixes(self, plain_table(value_at(node)), item);
  default:
    self->cost++;
    return node->key_tag == RPGV_SHORT_STRING && rpgl_is_own_item_field(node->key.string->text);
  }
}

bool rpgl_read_plain_item(rpgl_frame *frame, int index, rpg_item *item) {
  const rpgv_table *table =
      frame->is_sandbox ? plain_record(rpgv_read(rpgv_slot_at(frame->lua, index))) : NULL;
  if (!table)
    return false;
  reading self = {frame, .table_count = 1};
  *item = (rpg_item){.level = RPG_ONE};
  const rpgv_node *const end = table->nodes + rpgv_node_count(table);
  for (const rpgv_node *node = table->nodes; node < end; node++)
    if (!rpgv_is_nil(value_at(node)) && !read_field(&self, node, item))
      return false;
  if (RPG_IS_NULL(item->base))
    return false;
  rpg_charge(frame->world, self.cost);
  *frame->binding->tick_surcharge += self.table_count * RPGL_TABLE_SURCHARGE;
  return true;
}
