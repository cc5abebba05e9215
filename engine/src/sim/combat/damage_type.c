/* Defining damage types, with their tags and the value names that contain TYPE. */
#include "sim/combat/damage.h"

#include "sim/effects/effect.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"
#include "sim/stats/scope.h"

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
  type->declared_tags = type->tags;
  const rpg_setting setting = {.region = &definition->region, .taken_of = type, .by_part = true};
  return rpg_compile(world, &setting, def->taken, RPG_TYPE_NUMBER, "taken", &type->taken);
}

rpg_status rpg_define_damage_type(rpg_world *world, const rpg_damage_type_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_DAMAGE_TYPE, "damage type",
                                      sizeof(rpg_damage_type), compile_type, NULL};
  RPG_ACCEPT_DEF(world, damage_type, def);
  return rpg_define(world, &DEFINER, RPG_HEADING(def), def);
}

/* ---- Tags ---- */

const rpg_tags *rpg_add_type_tags(rpg_world *world, rpg_damage_type *type, const rpg_tags *tags) {
  const rpg_tags *wider = tags;
  const rpg_status status = rpg_tags_add_names(world, &wider, rpg_tags_list(type->tags));
  rpg_report_status(world, status, "tagging a hit", NULL);
  if (status == RPG_OK)
    type->recent[tags->serial % RPG_COUNT(type->recent)] = (struct rpg_typed_tags){tags, wider};
  return wider;
}

static void set_tags(rpg_damage_type *type, const rpg_tags *tags) {
  type->tags = tags;
  memset(type->recent, 0, sizeof type->recent);
}

/* The running module's tagging of the type, made if need be. A reload makes its own, since it may
 * be abandoned. */
static rpg_type_tagging *tagging_of(rpg_world *world, const rpg_damage_type *type) {
  rpg_definitions *definitions = &world->definitions;
  const rpg_reload *reload = definitions->reload;
  const rpg_type_tagging wanted = {
      definitions->module == NULL && reload != NULL ? reload->module : definitions->module,
      type->definition.index, world->names->no_tags};
  uint32_t at = reload == NULL ? 0 : reload->tagging_count;
  rpg_charge_walk(world, definitions->type_taggings.count);
  for (; at < definitions->type_taggings.count; at++) {
    rpg_type_tagging *tagging = &definitions->type_taggings.items[at];
    if (tagging->module == wanted.module && tagging->type == wanted.type)
      return tagging;
  }
  RPG_PUSH(definitions->zone, definitions->type_taggings, wanted);
  return &definitions->type_taggings.items[at];
}

static rpg_status tag_type(rpg_world *world, rpg_name name, rpg_name_list tags) {
  rpg_damage_type *type = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_DAMAGE_TYPE, name);
  const rpg_tags *wider = type->tags;
  RPG_TRY(rpg_tags_add_names(world, &wider, tags));
  rpg_type_tagging *tagging = tagging_of(world, type);
  const rpg_tags *given = tagging->tags;
  RPG_TRY(rpg_tags_add_names(world, &given, tags));
  tagging->tags = given;
  if (world->definitions.reload == NULL)
    set_tags(type, wider);
  return RPG_OK;
}

void rpg_retag_damage_types(rpg_world *world, const rpg_reload *reload) {
  rpg_definitions *definitions = &world->definitions;
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_DAMAGE_TYPE); i++)
    set_tags(rpg_damage_type_at(world, i), rpg_damage_type_at(world, i)->declared_tags);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < definitions->type_taggings.count; i++) {
    const rpg_type_tagging tagging = definitions->type_taggings.items[i];
    if (tagging.module != reload->module || i >= reload->tagging_count) {
      rpg_damage_type *type = rpg_damage_type_at(world, tagging.type);
      rpg_report_status(world, rpg_tags_add_names(world, &type->tags, rpg_tags_list(tagging.tags)),
                        "tagging a damage type", NULL);
      definitions->type_taggings.items[kept++] = tagging;
    }
  }
  definitions->type_taggings.count = kept;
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

static void add_against(rpg_world *world, const rpg_tags *target_tags, const rpg_tags **tags) {
  for (uint32_t i = 0; i < target_tags->count; i++) {
    const rpg_symbol *against = world->names->symbols.items[target_tags->names[i].index]->against;
    if (against != NULL)
      rpg_report_status(world, rpg_tags_add(world, tags, against), "tagging a hit", NULL);
  }
}

const rpg_tags *rpg_add_tags_against(rpg_world *world, const rpg_entity *target,
                                     const rpg_tags *tags) {
  add_against(world, target->tags, &tags);
  rpg_charge_walk(world, target->effect_count);
  RPG_EACH (rpg_effect, effect, target->effects, in_owner)
    if (effect->active && effect->type->kind == RPG_EFFECT_BUFF)
      add_against(world, effect->type->tags, &tags);
  return tags;
}

/* ---- Names with TYPE in them ---- */

static void write_name(rpg_world *world, rpg_text *text, const rpg_symbol *pattern,
                       const rpg_damage_type *type) {
  const char *mark = strstr(pattern->text, RPG_TYPE_PLACEHOLDER);
  rpg_text_format(world->zone, text, "%.*s", (int)(mark - pattern->text), pattern->text);
  rpg_text_append_identifier(world->zone, text, type->definition.symbol->text);
  rpg_text_format(world->zone, text, "%s", mark + strlen(RPG_TYPE_PLACEHOLDER));
}

RPG_RARE void rpg_fill_in_patterns(rpg_world *world, rpg_damage_type *type) {
  const rpg_definitions *definitions = &world->definitions;
  while (type->names.count < definitions->type_patterns.count) {
    rpg_text text = {0};
    write_name(world, &text, definitions->type_patterns.items[type->names.count], type);
    const rpg_symbol *name = rpg_symbol_of(world, text.bytes);
    RPG_PUSH(definitions->zone, type->names, name);
    rpg_text_free(world->zone, &text);
  }
}

/* `unlisted` is a type that is being defined, or null. */
static bool names_a_value(rpg_world *world, const rpg_symbol *pattern,
                          const rpg_damage_type *unlisted) {
  const uint32_t count = rpg_definition_count(world, RPG_DEFINITION_DAMAGE_TYPE);
  bool is_found = false;
  for (uint32_t i = 0; !is_found && i < count + (unlisted != NULL); i++) {
    rpg_text text = {0};
    write_name(world, &text, pattern, i < count ? rpg_damage_type_at(world, i) : unlisted);
    const rpg_symbol *name = rpg_names_look_up(world->names, text.bytes, text.length);
    is_found = name != NULL && name->value != NULL;
    rpg_text_free(world->zone, &text);
  }
  return is_found;
}

rpg_status rpg_add_type_pattern(rpg_world *world, const rpg_symbol *pattern,
                                const rpg_damage_type *unlisted, uint32_t *index) {
  rpg_definitions *definitions = &world->definitions;
  if (!names_a_value(world, pattern, unlisted)) {
    return rpg_fail(world, RPG_ERROR_UNKNOWN, "no damage type has a value named '%s'",
                    pattern->text);
  }
  *index = 0;
  while (*index < definitions->type_patterns.count &&
         definitions->type_patterns.items[*index] != pattern)
    ++*index;
  if (*index == definitions->type_patterns.count) {
    RPG_TRY(rpg_need_room(world, *index, RPG_MAX_TYPE_PATTERNS, "names with TYPE in them"));
    RPG_PUSH(definitions->zone, definitions->type_patterns, pattern);
  }
  return RPG_OK;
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
  untyped->declared_tags = untyped->tags;
  (void)rpg_tags_add(world, &world->definitions.periodic_tags, rpg_symbol_of(world, RPG_PERIODIC));
}
