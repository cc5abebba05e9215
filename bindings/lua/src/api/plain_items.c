/* Reading an item whose tables are records (vm/records.h), at a fifth of the cost of Lua's API.
 *
 * This takes the plain tables that rpg.make gives, with any fields of a script's own. It leaves
 * everything else to the reader of items.c: every mistake, and a name that has no symbol yet. */
#include "api/api.h"

#include <string.h>

#include "base/options.h"
#include "base/stack.h"
#include "vm/records.h"

enum { USUAL_PARAMS = 16 }; /* of a whole item */

/* The two readers charge alike, since which one is used depends on the tables' layout. */
typedef struct reading {
  rpgl_frame *frame;
  size_t cost, table_count;
  rpg_named_number *params; /* room for so many that are still to come */
  size_t room;
} reading;

/* NO_WORD for a key that is no string, too. */
static inline rpgl_word word_of(const rpgl_frame *frame, rpgv_value key) {
  return key.tag == RPGV_SHORT_STRING ? (rpgl_word)rpgl_probe(frame->binding, key.as.string)->word
                                      : NO_WORD;
}

static inline bool read_name(const rpgl_binding *binding, rpgv_value value, rpg_name *name) {
  if (value.tag != RPGV_SHORT_STRING)
    return false;
  const rpgl_symbol *symbol = rpgl_probe(binding, value.as.string);
  *name = symbol->name;
  return !RPG_IS_NULL(symbol->name);
}

static inline bool read_number(rpgv_value value, rpg_number *number) {
  if (value.tag == RPGV_INTEGER)
    return rpgl_number_from_integer(value.as.integer, number);
  return value.tag == RPGV_FLOAT && rpg_number_from_double(value.as.real, number);
}

/* Into the order of their names, as rpgl_named_numbers() gives them. */
RPGL_OUT_OF_LINE static void sort_params(const rpg_world *world, rpg_named_number *params,
                                         size_t count) {
  for (size_t next = 1; next < count; next++) {
    const rpg_named_number param = params[next];
    const char *name = rpg_borrow_text(world, param.name);
    size_t at = next;
    for (; at > 0 && strcmp(name, rpg_borrow_text(world, params[at - 1].name)) < 0; at--)
      params[at] = params[at - 1];
    params[at] = param;
  }
}

static inline bool read_params(reading *self, rpgv_value value, rpg_number_list *params) {
  rpgv_fields fields;
  if (!rpgv_fields_of(value, &fields))
    return false;
  if (fields.most > self->room) {
    self->room = fields.most + USUAL_PARAMS;
    self->params = RPGL_SCRATCH(self->frame, rpg_named_number, self->room);
  }
  rpg_named_number *const items = self->params;
  rpg_named_number *next = items;
  for (rpgv_pair field; rpgv_next_field(&fields, &field); next++)
    if (!read_name(self->frame->binding, field.key, &next->name) ||
        !read_number(field.value, &next->value))
      return false;
  *params = (rpg_number_list){items, (size_t)(next - items)};
  self->params = next;
  self->room -= params->count;
  if (params->count > 1) {
    sort_params(self->frame->world, items, params->count);
    self->cost += params->count;
  }
  return true;
}

/* `keys` are "name" and "params". */
static inline bool read_affix(reading *self, rpgv_value value, rpgv_string *const keys[2],
                              rpg_item_affix *affix) {
  rpgv_value fields[2];
  affix->params = (rpg_number_list){0};
  if (!rpgv_read_two_fields(value, keys, fields))
    return read_name(self->frame->binding, value, &affix->name);
  self->table_count++;
  return read_name(self->frame->binding, fields[0], &affix->name) &&
         read_params(self, fields[1], &affix->params);
}

RPGL_OUT_OF_LINE static bool read_affixes(reading *self, rpgv_value value, rpg_item *item) {
  const rpgv_value *list = NULL;
  size_t count = 0;
  if (!rpgv_items_of(value, &list, &count))
    return false;
  rpg_item_affix *affixes = RPGL_SCRATCH(self->frame, rpg_item_affix, count);
  item->affixes = affixes;
  item->affix_count = count;
  self->cost += count;
  rpgv_string *const keys[] = {rpgl_string_of_word(self->frame, WORD_NAME),
                               rpgl_string_of_word(self->frame, WORD_PARAMS)};
  for (size_t i = 0; i < count; i++)
    if (!read_affix(self, list[i], keys, &affixes[i]))
      return false;
  return true;
}

static bool read_field(reading *self, rpgv_pair field, rpg_item *item) {
  switch (word_of(self->frame, field.key)) {
  case WORD_BASE:
    return read_name(self->frame->binding, field.value, &item->base);
  case WORD_LEVEL:
    return read_number(field.value, &item->level);
  case WORD_AFFIXES:
    return read_affixes(self, field.value, item);
  default:
    self->cost++;
    return field.key.tag == RPGV_SHORT_STRING &&
           rpgl_is_own_item_field(rpgv_bytes_of(field.key.as.string).data);
  }
}

static bool read_item(rpgl_frame *frame, rpgv_value value, rpg_item *item) {
  rpgv_fields fields;
  if (!rpgv_fields_of(value, &fields))
    return false;
  reading self = {frame, .table_count = 1};
  *item = (rpg_item){.level = RPG_ONE};
  for (rpgv_pair field; rpgv_next_field(&fields, &field);)
    if (!read_field(&self, field, item))
      return false;
  if (RPG_IS_NULL(item->base))
    return false;
  rpg_charge(frame->world, self.cost);
  *frame->binding->tick_surcharge += self.table_count * RPGL_TABLE_SURCHARGE;
  return true;
}

bool rpgl_read_plain_item(rpgl_frame *frame, int index, rpg_item *item) {
  return frame->is_sandbox && read_item(frame, rpgv_read(rpgv_slot_at(frame->lua, index)), item);
}

bool rpgl_read_plain_equip(rpgl_frame *frame, int index, rpg_change *change) {
  rpgv_fields fields;
  if (!frame->is_sandbox || !rpgv_fields_of(rpgv_read(rpgv_slot_at(frame->lua, index)), &fields))
    return false;
  rpgv_value item = RPGV_NIL;
  *change = (rpg_change){.kind = RPG_CHANGE_EQUIP};
  for (rpgv_pair field; rpgv_next_field(&fields, &field);) {
    const rpgl_word word = word_of(frame, field.key);
    if (word == WORD_EQUIP)
      item = field.value;
    else if (word != WORD_SLOT || !read_name(frame->binding, field.value, &change->name))
      return false;
  }
  if (!read_item(frame, item, &change->item))
    return false;
  *frame->binding->tick_surcharge += RPGL_TABLE_SURCHARGE;
  rpgv_push(frame->lua, item);
  change->attachment = rpgl_anchor(frame, -1);
  return true;
}
