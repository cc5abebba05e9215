/* What a buff or an item would change, before it is applied or equipped: a what-if of each. */
#include "rpg/what_if.h"
#include "support.h"
#include "workbench/edits.h"
#include "workbench/workbench.h"

#include <stdlib.h>

#define MOST_PARAMS 64

static json_t *describe_error(const rpg_world *world) {
  return json_pack("{s:o}", "error", text_as_json(rpg_error_message(world)));
}

static rpg_entity_id entity_of(const rpg_world *world, const json_t *edit, const char *party) {
  return rpg_entity_by_number(world, (uint64_t)whole_member(edit, party));
}

/* Gives {changes}, or {error}. */
static json_t *describe_what_if(rpg_world *world, rpg_entity_id entity, const rpg_change *change) {
  rpg_stat_difference_list differences = {0};
  if (RPG_IS_ERROR(rpg_what_if(world, entity, (rpg_change_list){change, 1}, &differences)))
    return describe_error(world);
  json_t *changes = json_array();
  for (size_t i = 0; i < differences.count; i++) {
    const rpg_stat_difference *stat = &differences.items[i];
    json_array_append_new(changes,
                          json_pack("{s:o, s:o, s:o}", "name",
                                    text_as_json(rpg_borrow_text(world, stat->name)), "before",
                                    value_as_json(stat->before, stat->is_boolean), "after",
                                    value_as_json(stat->after, stat->is_boolean)));
  }
  return json_pack("{s:o}", "changes", changes);
}

static rpg_status need_count(rpg_world *world, const json_t *edit, const char *field, int least) {
  const int64_t count = whole_member(edit, field);
  char *message = format_text("%s: it must be a whole number, from %d on", field, least);
  const rpg_status status = count >= least && count <= INT32_MAX
                                ? RPG_OK
                                : rpg_set_error(world, RPG_ERROR_ARGUMENT, message);
  free(message);
  return status;
}

/* ---- Buffs ---- */

typedef struct buff_reading {
  rpg_name buff;
  json_t *found; /* null if the entity would not have it */
} buff_reading;

/* Of the newest instance. */
static void read_buff(void *context, rpg_world *world, rpg_entity_id entity) {
  buff_reading *reading = context;
  rpg_effect_list buffs = {0};
  rpg_list_buffs(world, entity, (rpg_name){0}, &buffs);
  for (size_t i = buffs.count; i-- > 0 && !reading->found;) {
    rpg_effect_info info;
    if (rpg_inspect_effect(world, buffs.items[i], &info) != RPG_OK ||
        !RPG_SAME(info.name, reading->buff))
      continue;
    json_t *params = json_object();
    for (size_t j = 0; j < info.param_count; j++)
      json_object_set_new(params, rpg_borrow_text(world, info.param_names[j]),
                          number_as_json(info.params[j]));
    reading->found = json_pack("{s:o, s:o, s:b}", "params", params, "shield",
                               number_as_json(info.shield), "isActive", info.active);
  }
}

static json_t *suppose_buff(rpg_world *world, rpg_entity_id entity, const rpg_change *change) {
  buff_reading reading = {change->name, NULL};
  rpg_read_what_if(world, entity, (rpg_change_list){change, 1}, read_buff, &reading);
  return reading.found ? reading.found : json_null();
}

static void read_options(rpg_world *world, const json_t *edit, rpg_change *change,
                         rpg_named_number params[MOST_PARAMS]) {
  json_t *given = json_object_get(edit, "params");
  change->source = entity_of(world, edit, "source");
  change->stacks = (int32_t)whole_member(edit, "stacks");
  change->params.items = params;
  for (void *at = json_object_iter(given); at && change->params.count < MOST_PARAMS;
       at = json_object_iter_next(given, at))
    params[change->params.count++] =
        (rpg_named_number){rpg_intern(world, json_object_iter_key(at)),
                           rpg_number_of(json_number_value(json_object_iter_value(at)))};
}

/* Its `buff` is there even after an error, since the page needs the params for its fields. */
json_t *describe_buff_offer(rpg_world *world, const json_t *offer) {
  const rpg_entity_id entity = entity_of(world, offer, "entity");
  if (RPG_IS_NULL(entity))
    return json_null();
  rpg_change change = {RPG_CHANGE_APPLY, .name = rpg_intern(world, text_member(offer, "buff"))};
  rpg_named_number params[MOST_PARAMS];
  json_t *edit = resolve_edit(world, offer);
  const bool is_read = edit && need_count(world, edit, "stacks", 1) == RPG_OK;
  if (is_read)
    read_options(world, edit, &change, params);
  json_t *described = is_read ? describe_what_if(world, entity, &change) : describe_error(world);
  if (json_object_get(described, "error"))
    change = (rpg_change){RPG_CHANGE_APPLY, .name = change.name};
  json_object_set_new(described, "buff", suppose_buff(world, entity, &change));
  json_decref(edit);
  return described;
}

/* ---- Items ---- */

json_t *item_as_json(rpg_world *world, const rpg_item *item) {
  json_t *affixes = json_array();
  for (size_t i = 0; i < item->affix_count; i++) {
    const rpg_number_list rolled = item->affixes[i].params;
    json_t *params = json_object();
    for (size_t j = 0; j < rolled.count; j++)
      json_object_set_new(params, rpg_borrow_text(world, rolled.items[j].name),
                          number_as_json(rolled.items[j].value));
    json_array_append_new(affixes,
                          json_pack("{s:o, s:o}", "name",
                                    text_as_json(rpg_borrow_text(world, item->affixes[i].name)),
                                    "params", params));
  }
  json_t *made =
      json_pack("{s:o, s:o, s:o}", "base", text_as_json(rpg_borrow_text(world, item->base)),
                "level", number_as_json(item->level), "affixes", affixes);
  rpg_text_list lines = {0};
  rpg_describe_item(world, item, &lines);
  json_object_set_new(made, "lines", texts_as_json(lines));
  return made;
}

/* The roll has a seed of its own, so the item stays while the world plays, and equipping it leaves
 * the world's dice as they were. */
static rpg_status roll(rpg_world *world, const json_t *edit, rpg_item *item) {
  const rpg_number level = rpg_number_of(json_number_value(json_object_get(edit, "level")));
  const rpg_status status = need_count(world, edit, "affixes", 0);
  rpg_random_seed(world, (uint64_t)whole_member(edit, "seed"));
  return status == RPG_OK ? rpg_roll_item(world, rpg_intern(world, text_member(edit, "base")),
                                          level, (size_t)whole_member(edit, "affixes"), item)
                          : status;
}

json_t *describe_item_offer(rpg_world *world, const json_t *offer) {
  const rpg_entity_id entity = entity_of(world, offer, "entity");
  if (RPG_IS_NULL(entity))
    return json_null();
  rpg_change change = {.kind = RPG_CHANGE_EQUIP};
  json_t *edit = resolve_edit(world, offer);
  const bool is_rolled = edit && roll(world, edit, &change.item) == RPG_OK;
  json_decref(edit);
  if (!is_rolled)
    return describe_error(world);
  json_t *item = item_as_json(world, &change.item);
  json_t *described = describe_what_if(world, entity, &change);
  json_object_set_new(described, "item", item);
  return described;
}
