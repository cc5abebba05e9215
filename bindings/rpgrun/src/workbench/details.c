/* The details of the selected entity: its values, abilities, effects, equipment and rules. */
#include "rpg/abilities.h"
#include "support.h"
#include "workbench/workbench.h"

#include <ctype.h>
#include <stdlib.h>

/* ---- Values ---- */

/* So many entities stand for all, where a slider needs to know how large a value gets. */
enum { ENTITIES_SAMPLED = 64 };

static rpg_number largest_on_others(rpg_world *world, rpg_name name) {
  rpg_entity_list entities = {0};
  rpg_number values[ENTITIES_SAMPLED] = {0};
  rpg_number largest = 0;
  rpg_list_entities(world, (rpg_name){0}, &entities);
  entities.count = entities.count < ENTITIES_SAMPLED ? entities.count : ENTITIES_SAMPLED;
  rpg_get_many(world, entities, name, values);
  for (size_t i = 0; i < entities.count; i++)
    if (values[i] != RPG_NONE && llabs(values[i]) > largest)
      largest = llabs(values[i]);
  return largest;
}

static json_t *describe_value(rpg_world *world, rpg_entity_id entity, const rpg_value_view *value) {
  static const char *const kinds[] = {[RPG_VALUE_STAT] = "stat",
                                      [RPG_VALUE_FLAG] = "stat",
                                      [RPG_VALUE_RESOURCE] = "resource",
                                      [RPG_VALUE_VARIABLE] = "variable",
                                      [RPG_VALUE_BUILT_IN] = "builtIn"};
  const rpg_name name = rpg_intern(world, value->name);
  rpg_explanation explanation = {.base = value->value};
  rpg_stat_info stat = {.min = RPG_NONE, .max = value->max};
  if (value->kind == RPG_VALUE_STAT || value->kind == RPG_VALUE_FLAG) {
    rpg_inspect_stat(world, entity, name, &stat);
    rpg_explain(world, entity, name, NULL, &explanation);
  }
  json_t *described = json_pack(
      "{s:o, s:s, s:o, s:o, s:o, s:o, s:b, s:o, s:b, s:o}", "name", text_as_json(value->name),
      "kind", kinds[value->kind], "value", value_as_json(value->value, value->is_boolean), "base",
      value_as_json(explanation.base, value->is_boolean), "min", number_as_json(stat.min), "max",
      number_as_json(stat.max), "isWhole", stat.is_whole, "formula", text_as_json(stat.formula),
      "hasOwnBase", stat.has_own_base, "explanation", text_as_json(explanation.text));
  rpg_number size = llabs(explanation.base != 0 ? explanation.base : value->value);
  if (size == 0 && !value->is_boolean && value->kind != RPG_VALUE_BUILT_IN)
    size = largest_on_others(world, name);
  json_object_set_new(described, "size", number_as_json(size));
  return described;
}

/* ---- Abilities ---- */

/* A game may have thousands that are open to all, and each poll would carry them. */
enum { MOST_SHOWN = 40 };

/* What the names of its values begin with: "ice nova" gives "ice_nova_". */
static char *prefix_of(const char *ability) {
  char *prefix = format_text("%s%s_", isdigit((unsigned char)*ability) ? "_" : "", ability);
  for (unsigned char *at = (unsigned char *)prefix; *at; at++)
    *at = *at < 0x80 && (isspace(*at) || ispunct(*at)) ? '_' : *at;
  return prefix;
}

/* Takes `name`, and adds nothing unless it is a stat's. */
static void add_stat(json_t *stats, rpg_world *world, rpg_entity_id entity, char *name) {
  const rpg_name stat = rpg_intern(world, name);
  rpg_value_view view = {name, RPG_VALUE_STAT, .max = RPG_NONE};
  rpg_value_info info;
  if (rpg_inspect_value(world, stat, &info) == RPG_OK && info.kind == RPG_VALUE_STAT &&
      rpg_get(world, entity, stat, &view.value) == RPG_OK)
    json_array_append_new(stats, describe_value(world, entity, &view));
  free(name);
}

/* An entity's view leaves its abilities' stats out, unless their names have been looked up. */
static json_t *describe_stats(rpg_world *world, const rpg_entity_view *entity,
                              const char *ability) {
  static const char *const roles[] = {"learned",      "cooldown",       "max_charges", "cast_time",
                                      "channel_time", "channel_period", "range"};
  json_t *stats = json_array();
  char *prefix = prefix_of(ability);
  for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
    add_stat(stats, world, entity->key.id, format_text("%s%s", prefix, roles[i]));
  for (size_t i = 0; i < entity->value_count; i++)
    if (entity->values[i].kind == RPG_VALUE_RESOURCE)
      add_stat(stats, world, entity->key.id,
               format_text("%s%s_cost", prefix, entity->values[i].name));
  free(prefix);
  return stats;
}

static json_t *describe_ability(rpg_world *world, const rpg_entity_view *entity,
                                const rpg_ability_info *ability) {
  const char *name = rpg_name_text(world, ability->name);
  const char *refusal = ability->readiness == RPG_REFUSED_BLOCKED
                            ? rpg_name_text(world, ability->blocker)
                        : ability->readiness == RPG_OK ? NULL
                                                       : rpg_status_name(ability->readiness);
  return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:b, s:o}", "name", text_as_json(name),
                   "refusal", text_as_json(refusal), "level", number_as_json(ability->level),
                   "charges", number_as_json(ability->charges), "maxCharges",
                   number_as_json(ability->max_charges), "cooldown",
                   number_as_json(ability->cooldown), "readyIn", number_as_json(ability->ready_in),
                   "isCasting", ability->is_casting, "isOn", ability->is_on, "stats",
                   describe_stats(world, entity, name));
}

static bool is_in_play(const rpg_ability_info *ability) {
  return ability->level != RPG_NONE || ability->ready_in > 0 || ability->is_casting ||
         ability->is_on;
}

/* Of a long list, those that it has learned or is using are the last to be left out. */
static json_t *describe_abilities(rpg_world *world, const rpg_entity_view *entity) {
  rpg_ability_list abilities = {0};
  if (entity->key.number > 0)
    rpg_list_abilities(world, entity->key.id, &abilities);
  size_t room_for_idle = MOST_SHOWN;
  for (size_t i = 0; i < abilities.count && room_for_idle > 0; i++)
    room_for_idle -= is_in_play(&abilities.items[i]);
  json_t *shown = json_array();
  for (size_t i = 0; i < abilities.count && json_array_size(shown) < MOST_SHOWN; i++) {
    const bool is_idle = !is_in_play(&abilities.items[i]);
    if (is_idle && room_for_idle == 0)
      continue;
    room_for_idle -= is_idle;
    json_array_append_new(shown, describe_ability(world, entity, &abilities.items[i]));
  }
  return json_pack("{s:o, s:I}", "shown", shown, "count", (json_int_t)abilities.count);
}

/* ---- The rest of the entity ---- */

json_t *texts_as_json(rpg_text_list texts) {
  json_t *list = json_array();
  for (size_t i = 0; i < texts.count; i++)
    json_array_append_new(list, text_as_json(texts.items[i]));
  return list;
}

static json_t *describe_values(rpg_world *world, const rpg_entity_view *entity) {
  json_t *values = json_array();
  for (size_t i = 0; i < entity->value_count; i++)
    json_array_append_new(values, describe_value(world, entity->key.id, &entity->values[i]));
  return values;
}

static json_t *describe_effects(rpg_world *world, const rpg_entity_view *entity,
                                rpg_effect_kind kind) {
  json_t *effects = json_array();
  for (size_t i = 0; i < entity->effect_count; i++) {
    const rpg_effect_view *effect = &entity->effects[i];
    rpg_effect_info info;
    if (effect->kind != kind || rpg_inspect_effect(world, effect->id, &info) != RPG_OK)
      continue;
    rpg_entity_info source = {0};
    if (!RPG_IS_NULL(info.source))
      rpg_inspect_entity(world, info.source, &source);
    json_array_append_new(
        effects, json_pack("{s:I, s:o, s:o, s:i, s:o, s:o, s:b, s:b}", "key",
                           (json_int_t)effect->key, "name", text_as_json(effect->name), "source",
                           text_as_json(source.name), "stacks", (int)effect->stacks, "remaining",
                           number_as_json(info.remaining), "shield", number_as_json(effect->shield),
                           "isActive", effect->active, "isPaused", effect->paused));
  }
  return effects;
}

/* The names of the gear's base and affixes whose `when` is false. */
static json_t *list_dormant_parts(rpg_world *world, const rpg_entity_view *entity,
                                  rpg_gear_id gear) {
  json_t *names = json_array();
  for (size_t i = 0; i < entity->effect_count; i++) {
    rpg_effect_info info;
    if (!entity->effects[i].active &&
        rpg_inspect_effect(world, entity->effects[i].id, &info) == RPG_OK &&
        RPG_SAME(info.gear, gear))
      json_array_append_new(names, text_as_json(entity->effects[i].name));
  }
  return names;
}

static json_t *describe_equipment(rpg_world *world, const rpg_entity_view *entity) {
  json_t *equipment = json_array();
  rpg_name_list slots = {0};
  rpg_list_slots(world, entity->key.id, &slots);
  for (size_t i = 0; i < slots.count; i++) {
    rpg_gear_id gear;
    rpg_item item;
    if (rpg_find_gear(world, entity->key.id, slots.items[i], &gear) != RPG_OK ||
        rpg_inspect_gear(world, gear, &item, NULL) != RPG_OK)
      continue;
    json_t *worn = item_as_json(world, &item);
    json_array_append_new(equipment,
                          json_pack("{s:o, s:o, s:o}", "slot",
                                    text_as_json(rpg_borrow_text(world, slots.items[i])), "item",
                                    worn, "dormant", list_dormant_parts(world, entity, gear)));
  }
  return equipment;
}

/* ---- Rules ---- */

static json_t *list_rules(rpg_explained_rule_list rules, const json_t *last_runs) {
  static const char *const states[] = {[RPG_RULE_IDLE] = "idle",
                                       [RPG_RULE_DUE] = "due",
                                       [RPG_RULE_WAITING] = "waiting",
                                       [RPG_RULE_OFF] = "off"};
  json_t *list = json_array();
  for (size_t i = 0; i < rules.count; i++) {
    const rpg_explained_rule *rule = &rules.items[i];
    const int64_t last_run = whole_member(last_runs, rule->label);
    json_array_append_new(list,
                          json_pack("{s:o, s:o, s:s, s:o, s:o}", "label", text_as_json(rule->label),
                                    "place", text_as_json(rule->place), "state",
                                    states[rule->state], "why", text_as_json(rule->why), "lastRun",
                                    last_run < 0 ? json_null() : json_integer(last_run)));
  }
  return list;
}

static json_t *describe_rules(const edit_session *editing, rpg_entity_key entity) {
  int64_t since = -1;
  json_t *last_runs = find_last_runs(&editing->frames, entity.number, &since);
  rpg_explained_rule_list own = {0};
  rpg_explained_rule_list others = {0};
  rpg_explain_rules(editing->world, entity.id, &own);
  json_t *rules = json_pack("{s:o, s:o}", "own", list_rules(own, last_runs), "since",
                            since < 0 ? json_null() : json_integer(since));
  if (entity.number > 0)
    rpg_explain_other_rules(editing->world, entity.id, &others);
  json_object_set_new(rules, "others", list_rules(others, last_runs));
  json_decref(last_runs);
  return rules;
}

json_t *describe_entity(const edit_session *editing, int64_t number) {
  rpg_world *world = editing->world;
  rpg_entity_view *entity = NULL;
  if (number < 0 || rpg_snapshot_view(editing->present, (uint64_t)number, &entity) != RPG_OK)
    return json_null();
  json_t *details = json_pack(
      "{s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "id", (json_int_t)number, "name",
      text_as_json(entity->name), "tags", texts_as_json(entity->tags), "values",
      describe_values(world, entity), "buffs", describe_effects(world, entity, RPG_EFFECT_BUFF),
      "traits", describe_effects(world, entity, RPG_EFFECT_TRAIT), "equipment",
      describe_equipment(world, entity), "rules", describe_rules(editing, entity->key), "abilities",
      describe_abilities(world, entity));
  rpg_entity_view_free(entity);
  return details;
}
