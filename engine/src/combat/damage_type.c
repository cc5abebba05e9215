#include "combat/damage.h"

#include "effects/effect.h"
#include "stats/scope.h"
#include "world/entering.h"

#include <stdio.h>
#include <string.h>

rpg_damage_type_def rpg_default_damage_type_def(void) {
  return (rpg_damage_type_def){.size = sizeof(rpg_damage_type_def)};
}

static rpg_status compile_type(rpg_world *world, rpg_definition *definition, const void *given) {
  const rpg_damage_type_def *def = given;
  rpg_damage_type *type = (rpg_damage_type *)definition;
  RPG_TRY(rpg_need_room(world, definition->index, RPG_MAX_DAMAGE_TYPES, "damage types"));
  if (def->scale != NULL) {
    RPG_FIND_TEXT(type->scale, world, RPG_DEFINITION_VALUE, def->scale);
    RPG_TRY(rpg_need_kind(world, type->scale, RPG_VALUE_STAT));
  }
  RPG_TRY(rpg_tags_from_texts(world, def->tags, &type->tags));
  RPG_TRY(rpg_tags_add(world, &type->tags, definition->symbol));
  const rpg_setting setting = {.region = &definition->region, .in_hit = true, .by_part = true};
  return rpg_compile(world, &setting, def->taken, RPG_TYPE_NUMBER, "taken", &type->taken);
}

rpg_status rpg_define_damage_type(rpg_world *world, const rpg_damage_type_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_DAMAGE_TYPE, "damage type",
                                      sizeof(rpg_damage_type), compile_type, NULL};
  RPG_NEED_DEF(world, def);
  return rpg_define(world, &DEFINER, def->name, def->place, def);
}

/* ---- Tags ---- */

const rpg_tags *rpg_add_type_tags(rpg_world *world, rpg_damage_type *type, const rpg_tags *tags) {
  const rpg_tags *wider = tags;
  const rpg_status status = rpg_tags_add_names(world, &wider, rpg_tags_list(type->tags));
  rpg_report_status(world, status, "tagging a hit", NULL);
  if (status == RPG_OK) {
    type->recent[tags->serial % RPG_COUNT(type->recent)] = (struct rpg_typed_tags){tags, wider};
  }
  return wider;
}

static rpg_status tag_type(rpg_world *world, rpg_name name, rpg_name_list tags) {
  rpg_damage_type *type = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_DAMAGE_TYPE, name);
  if (type->definition.successor != NULL) {
    type = (rpg_damage_type *)type->definition.successor; /* a reload is about to replace it */
  }
  const rpg_tags *wider = type->tags;
  RPG_TRY(rpg_tags_add_names(world, &wider, tags));
  type->tags = wider;
  memset(type->recent, 0, sizeof type->recent);
  return RPG_OK;
}

rpg_status rpg_tag_damage_type(rpg_world *world, rpg_name type, rpg_name_list tags) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, tag_type(world, type, tags));
}

static rpg_status tag_hits_against(rpg_world *world, rpg_name name, rpg_name *hit_tag) {
  rpg_symbol *tag = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, "the tag", &tag));
  char text[sizeof "vs." + RPG_MAX_NAME_LENGTH];
  (void)snprintf(text, sizeof text, "vs.%s", tag->text);
  rpg_symbol *against = NULL;
  RPG_TRY(rpg_symbol_from_text(world, text, "the tag", &against));
  tag->against = against;
  world->definitions.tags_targets = true;
  RPG_OUT(hit_tag, against->name);
  return RPG_OK;
}

rpg_status rpg_tag_hits_against(rpg_world *world, rpg_name tag, rpg_name *hit_tag) {
  RPG_TRY(rpg_enter_to_define(world));
  return rpg_leave(world, tag_hits_against(world, tag, hit_tag));
}

static void add_against(rpg_world *world, const rpg_tags *borne, const rpg_tags **tags) {
  for (uint32_t i = 0; i < borne->count; i++) {
    const rpg_symbol *against = world->names->symbols.items[borne->names[i].index]->against;
    if (against != NULL) {
      rpg_report_status(world, rpg_tags_add(world, tags, against), "tagging a hit", NULL);
    }
  }
}

const rpg_tags *rpg_add_tags_against(rpg_world *world, const rpg_entity *target,
                                     const rpg_tags *tags) {
  add_against(world, target->tags, &tags);
  rpg_charge_walk(world, target->effect_count);
  RPG_EACH (rpg_effect, effect, target->effects, in_owner) {
    if (effect->active && effect->type->kind == RPG_EFFECT_BUFF) {
      add_against(world, effect->type->tags, &tags);
    }
  }
  return tags;
}

/* ---- Names with TYPE in them ---- */

rpg_symbol *rpg_name_for_type(rpg_world *world, rpg_damage_type *type, uint32_t pattern) {
  const char *rest = world->names->symbols.items[pattern]->text;
  const char *mark = strstr(rest, RPG_TYPE_PLACEHOLDER);
  rpg_text text = {0};
  rpg_text_append(world->zone, &text, rest, (size_t)(mark - rest));
  rpg_text_append_identifier(world->zone, &text, type->definition.symbol->text);
  rest = mark + strlen(RPG_TYPE_PLACEHOLDER);
  rpg_text_append(world->zone, &text, rest, strlen(rest));
  rpg_symbol *name = rpg_symbol_of(world, text.bytes);
  rpg_text_free(world->zone, &text);
  rpg_map_put(world->definitions.zone, &type->values, (uint64_t)pattern + 1)->pointer = name;
  return name;
}

rpg_status rpg_need_type_values(rpg_world *world, const rpg_symbol *pattern) {
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_DAMAGE_TYPE); i++) {
    RPG_TRY(rpg_admit(world));
    if (rpg_type_value(world, rpg_damage_type_at(world, i), pattern->name.index) != NULL) {
      return RPG_OK;
    }
  }
  return rpg_fail(world, RPG_ERROR_UNKNOWN, "no damage type has a value named '%s'", pattern->text);
}

/* ---- Built in ---- */

void rpg_define_built_in_damage(rpg_world *world) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_DAMAGE_TYPE, "damage type",
                                      sizeof(rpg_damage_type), NULL, NULL};
  rpg_define_built_in(world, &DEFINER, RPG_UNTYPED);
  world->definitions.periodic_tags = world->names->no_tags;
  /* The sets are made once, with the world, when memory cannot be short. */
  rpg_damage_type *untyped = rpg_damage_type_at(world, 0);
  untyped->tags = world->names->no_tags;
  (void)rpg_tags_add(world, &untyped->tags, untyped->definition.symbol);
  (void)rpg_tags_add(world, &world->definitions.periodic_tags, rpg_symbol_of(world, RPG_PERIODIC));
}
