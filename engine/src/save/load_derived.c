/* Derived names follow the name that they are made from, through `rename` and `drop`.
 *
 * An ability, a cooldown or one of the standard library's procs is the *owner* of values called
 * OWNER_ROLE, and of effects whose names are a prefix and the owner's name. A save holds only these
 * derived names, and a designer knows only the owner's. */
#include "save/loading.h"

#include <string.h>

#define COST "_cost"

/* Beside these, an ability has a role RESOURCE_cost for each of its costs. */
static const char *const ABILITY_ROLES[] = {
    "cooldown", "max_charges", "spent",        "ready_in",       "charges", "ready", "learned",
    "level",    "cast_time",   "channel_time", "channel_period", "range",   NULL};
static const char *const PROC_ROLES[] = {"proc_chance", "procs_per_minute", "proc_cooldown", NULL};

static const struct {
  rpg_definition_kind kind;
  const char *prefix;
} EFFECTS[] = {{RPG_DEFINITION_BUFF, "casting "},
               {RPG_DEFINITION_BUFF, "channelling "},
               {RPG_DEFINITION_TRAIT, "proc: "},
               {RPG_DEFINITION_TRAIT, "sets "}};

static bool is_among(const char *const *words, const char *word) {
  while (*words != NULL && strcmp(*words, word) != 0)
    words++;
  return *words != NULL;
}

/* Null unless the name is the owner's, as an identifier, then an underscore and the result. */
static const char *role_in(const char *name, const char *owner) {
  if (*owner >= '0' && *owner <= '9' && *name++ != '_')
    return NULL;
  for (; *owner != '\0'; owner++, name++)
    if (*name != (rpg_is_separator(*owner) ? '_' : *owner))
      return NULL;
  return *name == '_' ? name + 1 : NULL;
}

static bool is_cost_in(const char *role, const char *resource) {
  const size_t length = strlen(resource);
  return strncmp(role, resource, length) == 0 && strcmp(role + length, COST) == 0;
}

/* Where the role begins, if the name is that of some owner's cost in this resource; else null. */
static const char *cost_role_in(const char *name, const char *resource) {
  const size_t length = strlen(name);
  const size_t role_length = strlen(resource) + strlen(COST);
  const char *role = length > role_length ? name + length - role_length : NULL;
  return role != NULL && role[-1] == '_' && is_cost_in(role, resource) ? role : NULL;
}

static bool names_effect_of(const char *name, const char *prefix, const char *owner) {
  const size_t length = strlen(prefix);
  return strncmp(name, prefix, length) == 0 && strcmp(name + length, owner) == 0;
}

static bool is_owned_by(const rpg_value *value, const char *owner) {
  return value != NULL && value->ability != NULL && strcmp(value->ability->text, owner) == 0;
}

/* A game may have a buff of its own that is named like a stage. */
static bool is_derived_effect(const rpg_effect_type *type) {
  return type->kind == RPG_EFFECT_TRAIT || type->cast_phase != NULL;
}

/* ---- Renaming ---- */

/* Frees the name. */
static void *look_up(const rpg_loading *loading, rpg_definition_kind kind, rpg_text *name) {
  void *definition = rpg_definition_called(loading->world, kind, name->bytes);
  rpg_text_free(loading->world->zone, name);
  return definition;
}

static const rpg_value *value_for(const rpg_loading *loading, const char *owner, const char *role,
                                  const char *suffix) {
  rpg_text name = {0};
  rpg_text_append_identifier(loading->world->zone, &name, owner);
  rpg_text_format(loading->world->zone, &name, "_%s%s", role, suffix);
  return look_up(loading, RPG_DEFINITION_VALUE, &name);
}

static const rpg_value *value_of_new_owner(const rpg_loading *loading, const char *owner,
                                           const char *role) {
  for (size_t i = 0; i < loading->def->renaming_count; i++) {
    const rpg_renaming *resource = &loading->def->renamings[i];
    const rpg_value *cost =
        is_cost_in(role, resource->from) ? value_for(loading, owner, resource->to, COST) : NULL;
    if (is_owned_by(cost, owner))
      return cost;
  }
  const rpg_value *value = value_for(loading, owner, role, "");
  return is_owned_by(value, owner) || is_among(PROC_ROLES, role) ? value : NULL;
}

static const rpg_value *cost_in_new_resource(const rpg_loading *loading, const char *name,
                                             const rpg_renaming *resource) {
  const char *role = cost_role_in(name, resource->from);
  if (role == NULL)
    return NULL;
  rpg_text renamed = {0};
  rpg_text_format(loading->world->zone, &renamed, "%.*s%s" COST, (int)(role - name), name,
                  resource->to);
  const rpg_value *cost = look_up(loading, RPG_DEFINITION_VALUE, &renamed);
  return cost != NULL && cost->ability != NULL ? cost : NULL;
}

static const rpg_effect_type *effect_of_new_owner(const rpg_loading *loading, const char *name,
                                                  const rpg_renaming *owner) {
  for (size_t i = 0; i < RPG_COUNT(EFFECTS); i++) {
    if (names_effect_of(name, EFFECTS[i].prefix, owner->from)) {
      rpg_text renamed = {0};
      rpg_text_format(loading->world->zone, &renamed, "%s%s", EFFECTS[i].prefix, owner->to);
      const rpg_effect_type *type = look_up(loading, EFFECTS[i].kind, &renamed);
      return type != NULL && is_derived_effect(type) ? type : NULL;
    }
  }
  return NULL;
}

const char *rpg_rename_derived(const rpg_loading *loading, const char *name) {
  const rpg_value *cost = NULL; /* it stands unless its owner is renamed too */
  for (size_t i = 0; i < loading->def->renaming_count; i++) {
    const rpg_renaming *renaming = &loading->def->renamings[i];
    const char *role = role_in(name, renaming->from);
    const rpg_value *value = role == NULL ? NULL : value_of_new_owner(loading, renaming->to, role);
    const rpg_effect_type *type = effect_of_new_owner(loading, name, renaming);
    if (value != NULL || type != NULL)
      return value != NULL ? rpg_value_name(value) : type->definition.symbol->text;
    cost = cost != NULL ? cost : cost_in_new_resource(loading, name, renaming);
  }
  return cost == NULL ? NULL : rpg_value_name(cost);
}

/* ---- Dropping ---- */

/* The resource may be today's, or be renamed by this load. */
static bool is_cost_role(const rpg_loading *loading, const char *role) {
  const rpg_definitions *definitions = &loading->world->definitions;
  bool is_one = false;
  for (uint32_t i = 0; i < definitions->resources.count; i++)
    is_one |= is_cost_in(role, rpg_value_name(definitions->resources.items[i]));
  for (size_t i = 0; i < loading->def->renaming_count; i++)
    is_one |= is_cost_in(role, loading->def->renamings[i].from);
  return is_one;
}

/* A value that the game defines by itself stays, whatever it is called. */
static bool is_value_of(const rpg_loading *loading, const char *name, const char *dropped) {
  const char *role = role_in(name, dropped);
  const bool is_cost = cost_role_in(name, dropped) != NULL;
  if (role == NULL && !is_cost)
    return false;
  if (role != NULL && is_among(PROC_ROLES, role))
    return true;
  const rpg_value *value = rpg_definition_called(loading->world, RPG_DEFINITION_VALUE, name);
  return value != NULL ? is_owned_by(value, dropped)
                       : is_cost || is_among(ABILITY_ROLES, role) || is_cost_role(loading, role);
}

static bool is_effect_of(const rpg_loading *loading, const char *name, const char *dropped) {
  for (size_t i = 0; i < RPG_COUNT(EFFECTS); i++) {
    if (names_effect_of(name, EFFECTS[i].prefix, dropped)) {
      const rpg_effect_type *type = rpg_definition_called(loading->world, EFFECTS[i].kind, name);
      return type == NULL || is_derived_effect(type);
    }
  }
  return false;
}

bool rpg_is_derived_from_dropped(const rpg_loading *loading, const char *name) {
  for (size_t i = 0; i < loading->def->drop.count; i++) {
    const char *dropped = loading->def->drop.items[i];
    if (is_value_of(loading, name, dropped) || is_effect_of(loading, name, dropped))
      return true;
  }
  return false;
}
