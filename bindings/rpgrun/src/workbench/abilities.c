#include "rpg/abilities.h"

#include "text.h"
#include "workbench/json_values.h"
#include "workbench/sections.h"

#include <ctype.h>
#include <stdlib.h>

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

/* A view leaves these out, unless their names have been looked up. */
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
  return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:b, s:o}", "name", text_as_json(name),
                   "refusal", text_as_json(refusal), "level", number_as_json(ability->level),
                   "charges", number_as_json(ability->charges), "maxCharges",
                   number_as_json(ability->max_charges), "readyIn",
                   number_as_json(ability->ready_in), "isCasting", ability->is_casting, "isOn",
                   ability->is_on, "stats", describe_stats(world, entity, name));
}

static bool is_in_play(const rpg_ability_info *ability) {
  return ability->level != RPG_NONE || ability->ready_in > 0 || ability->is_casting ||
         ability->is_on;
}

json_t *describe_abilities(rpg_world *world, const rpg_entity_view *entity) {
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
