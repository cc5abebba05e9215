#include "rpg/world.h"
#include "workbench/json_values.h"
#include "workbench/sections.h"

#include <string.h>

static json_t *describe_displays(const rpg_entity_view *entity) {
  json_t *displays = json_array();
  for (size_t i = 0; i < entity->display_count; i++) {
    const rpg_display_view *display = &entity->displays[i];
    json_t *values = json_object();
    for (size_t j = 0; j < display->value_count; j++)
      json_object_set_new(values, display->values[j].name,
                          value_as_json(display->values[j].value, display->values[j].is_boolean));
    json_array_append_new(
        displays, json_pack("{s:I, s:o, s:o, s:b, s:o}", "key", (json_int_t)display->key, "kind",
                            text_as_json(display->kind), "text", text_as_json(display->text),
                            "isVisible", display->visible, "values", values));
  }
  return displays;
}

static json_t *summarize(const rpg_entity_view *entity) {
  json_t *summary = json_pack("{s:I, s:o}", "id", (json_int_t)entity->key.number, "name",
                              text_as_json(entity->name));
  for (size_t i = 0; i < entity->value_count; i++) {
    const rpg_value_view *value = &entity->values[i];
    if (value->kind == RPG_VALUE_BUILT_IN && strcmp(value->name, "z") != 0)
      json_object_set_new(summary, value->name, value_as_json(value->value, value->is_boolean));
    else if (value->max > 0 && !json_object_get(summary, "gauge"))
      json_object_set_new(summary, "gauge",
                          number_as_json(rpg_number_of((double)value->value / (double)value->max)));
  }
  if (entity->display_count > 0)
    json_object_set_new(summary, "displays", describe_displays(entity));
  return summary;
}

json_t *describe_changes(const rpg_snapshot *drawn, const rpg_snapshot *present) {
  rpg_diff *diff = NULL;
  if (rpg_snapshot_diff(drawn, present, &diff) != RPG_OK)
    return NULL;
  json_t *removed = json_array();
  json_t *updated = json_array();
  for (size_t i = 0; i < diff->count; i++) {
    const rpg_difference *difference = &diff->items[i];
    if (difference->part == RPG_DIFF_ENTITY && difference->kind == RPG_DIFF_REMOVED)
      json_array_append_new(removed, json_integer((json_int_t)difference->entity));
    else if (difference->part == RPG_DIFF_ENTITY)
      json_array_append_new(updated, summarize(difference->after.entity));
  }
  rpg_diff_free(diff);
  return json_pack("{s:b, s:o, s:o}", "isWhole", drawn == NULL, "removed", removed, "updated",
                   updated);
}

json_t *describe_auras(rpg_world *world) {
  json_t *circles = json_array();
  rpg_aura_list auras = {0};
  rpg_list_auras(world, &auras);
  for (size_t i = 0; i < auras.count; i++) {
    rpg_entity_info carrier = {0};
    rpg_inspect_entity(world, auras.items[i].carrier, &carrier);
    json_array_append_new(circles, json_pack("{s:I, s:o}", "carrier", (json_int_t)carrier.number,
                                             "radius", number_as_json(auras.items[i].radius)));
  }
  return circles;
}

static json_t *list_definitions(rpg_world *world, rpg_definition_kind kind) {
  json_t *list = json_array();
  rpg_name_list names = {0};
  rpg_list_definitions(world, kind, &names);
  for (size_t i = 0; i < names.count; i++)
    json_array_append_new(list, text_as_json(rpg_name_text(world, names.items[i])));
  return list;
}

json_t *describe_catalogue(rpg_world *world) {
  return json_pack("{s:o, s:o, s:o}", "buffs", list_definitions(world, RPG_DEFINITION_BUFF),
                   "items", list_definitions(world, RPG_DEFINITION_ITEM), "archetypes",
                   list_definitions(world, RPG_DEFINITION_ARCHETYPE));
}
