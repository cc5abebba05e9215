/* Reading what the user has typed into an edit, and applying the edit as an input. */
#include "workbench/edits.h"

#include "rpg/inputs.h"
#include "rpg/internal/script.h"
#include "rpg/internal/sheets.h"
#include "rpg/snapshots.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* The members of an edit that are entities' numbers. */
static const char *const PARTIES[] = {"entity", "source", "target"};
enum { PARTY_COUNT = sizeof PARTIES / sizeof *PARTIES };

/* Frees the message. */
static rpg_status fail(rpg_world *world, char *message) {
  rpg_set_error(world, RPG_ERROR_ARGUMENT, message);
  free(message);
  return RPG_ERROR_ARGUMENT;
}

static rpg_entity_id party_of(const rpg_world *world, const json_t *edit, const char *party) {
  return rpg_entity_by_number(world, (uint64_t)whole_member(edit, party));
}

/* ---- What was typed ---- */

/* As a sheet's cell, or else as a formula on the entity. Gives null, or why it is no number. */
static const char *read_number(rpg_world *world, rpg_entity_id entity, const char *text,
                               rpg_number *number) {
  const rpg_lone_cell cell = rpg_sheets_read_lone_cell(text, number);
  if (cell == RPG_LONE_AMBIGUOUS)
    return "its comma may mark decimals or thousands";
  if (cell != RPG_LONE_TEXT)
    return cell == RPG_LONE_NUMBER ? NULL : "it is out of range";
  if (!text[strspn(text, " ")])
    return "it is empty";
  bool is_boolean = false;
  if (rpg_eval(world, entity, text, number, &is_boolean) != RPG_OK)
    return rpg_error_message(world);
  return is_boolean ? "it is true or false" : NULL;
}

/* From a name, a number, or both as in "Grull #4". An empty text gives JSON's null. */
static json_t *read_entity(rpg_world *world, const char *text) {
  const char *digits = strrchr(text, '#') ? strrchr(text, '#') + 1 : text;
  rpg_entity_id entity = rpg_find_entity(world, text);
  rpg_entity_info info;
  if (!*text)
    return json_null();
  if (RPG_IS_NULL(entity) && *digits && !digits[strspn(digits, "0123456789")])
    entity = rpg_entity_by_number(world, strtoull(digits, NULL, 10));
  const bool is_found = !RPG_IS_NULL(entity) && rpg_inspect_entity(world, entity, &info) == RPG_OK;
  return is_found ? json_integer((json_int_t)info.number) : NULL;
}

/* Null, with the world's error set, if the text is not what its field takes. */
static json_t *read_field(rpg_world *world, rpg_entity_id entity, const json_t *field) {
  const char *name = text_member(field, "field");
  const char *typed = text_member(field, "typed");
  if (json_is_true(json_object_get(field, "isEntity"))) {
    json_t *party = read_entity(world, typed);
    if (!party)
      fail(world, format_text("%s: there is no entity '%s'", name, typed));
    return party;
  }
  rpg_number number = 0;
  const char *fault = read_number(world, entity, typed, &number);
  if (fault)
    fail(world, format_text("%s: cannot read '%s' as a number: %s", name, typed, fault));
  return fault ? NULL : number_as_json(number);
}

static bool read_fields(rpg_world *world, rpg_entity_id entity, json_t *object) {
  for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
    json_t *member = json_object_iter_value(at);
    const bool is_read =
        json_is_string(json_object_get(member, "typed"))
            ? json_object_iter_set_new(object, at, read_field(world, entity, member)) == 0
            : read_fields(world, entity, member);
    if (!is_read)
      return false;
  }
  return true;
}

/* ---- What an edit is about ---- */

/* A key is an age, which differs from run to run. */
static rpg_status place_buff(rpg_world *world, json_t *edit) {
  rpg_snapshot *snapshot = NULL;
  rpg_entity_view *owner = NULL;
  rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &snapshot);
  rpg_snapshot_view(snapshot, (uint64_t)whole_member(edit, "entity"), &owner);
  json_int_t place = 0;
  for (size_t i = 0; owner && i < owner->effect_count; i++) {
    const rpg_effect_view *effect = &owner->effects[i];
    if (effect->kind != RPG_EFFECT_BUFF || strcmp(effect->name, text_member(edit, "buff")) != 0)
      continue;
    place++;
    if ((int64_t)effect->key == whole_member(edit, "key"))
      json_object_set_new(edit, "place", json_integer(place));
  }
  rpg_entity_view_free(owner);
  rpg_snapshot_release(snapshot);
  return json_object_get(edit, "place") ? RPG_OK : fail(world, copy_text("that buff has ended"));
}

static const char *name_of(rpg_world *world, rpg_entity_id entity) {
  rpg_entity_info info = {0};
  return !RPG_IS_NULL(entity) && rpg_inspect_entity(world, entity, &info) == RPG_OK ? info.name
                                                                                    : "";
}

json_t *resolve_edit(rpg_world *world, const json_t *edit) {
  json_t *resolved = json_is_object(edit) ? json_deep_copy(edit) : json_object();
  const rpg_entity_id entity = party_of(world, edit, "entity");
  const bool is_removal = strcmp(text_member(edit, "kind"), "remove") == 0;
  if (!read_fields(world, RPG_IS_NULL(entity) ? rpg_world_entity(world) : entity, resolved) ||
      (is_removal && place_buff(world, resolved) != RPG_OK)) {
    json_decref(resolved);
    return NULL;
  }
  json_t *names = json_object();
  for (size_t i = 0; i < PARTY_COUNT; i++)
    if (whole_member(resolved, PARTIES[i]) >= 0)
      json_object_set_new(names, PARTIES[i],
                          text_as_json(name_of(world, party_of(world, resolved, PARTIES[i]))));
  json_object_set_new(resolved, "names", names);
  return resolved;
}

/* A changed script may spawn in another order, so the name decides where the number disagrees. */
static rpg_status find_party(rpg_world *world, json_t *edit, const char *party) {
  const json_t *given = json_object_get(json_object_get(edit, "names"), party);
  const char *name = json_string_value(given);
  const rpg_entity_id numbered = party_of(world, edit, party);
  json_t *present = text_as_json(name_of(world, numbered));
  const bool agrees = !name || (!RPG_IS_NULL(numbered) && json_equal(present, given));
  json_decref(present);
  if (agrees)
    return RPG_OK;
  const rpg_entity_id named = rpg_find_entity(world, name);
  rpg_entity_info info;
  if (RPG_IS_NULL(named) || rpg_inspect_entity(world, named, &info) != RPG_OK)
    return fail(world, format_text("%s is gone", *name ? name : "the entity"));
  json_object_set_new(edit, party, json_integer((json_int_t)info.number));
  return RPG_OK;
}

/* ---- Applying ---- */

#define PRELUDE                                                                                    \
  "local rpg = require 'rpg' local function entity(id) return id and rpg.entity(id) end "          \
  "local function need(_, why) if why then error('refused: ' .. why, 0) end end "
#define PLACE_OF_CODE "(input):1: "

/* Each $name stands for that member of the edit, as a Lua constant. */
static const struct {
  const char *kind, *code;
} scripted_edits[] = {
    {"move", "local e = entity($entity) e.x, e.y = $x, $y"},
    {"reset", "need(rpg.reset_base(entity($entity), $name))"},
    {"apply", "need(entity($entity):apply($buff, "
              "{ source = entity($source), stacks = $stacks, params = $params }))"},
    {"remove", "local left = $place for _, buff in ipairs(entity($entity):buffs()) do "
               "if buff.name == $buff then left = left - 1 "
               "if left == 0 then return buff:remove() end end end need(nil, 'gone')"},
    {"equip", "local item = $item need(entity($entity):equip("
              "rpg.make(item.base, { level = item.level, affixes = item.affixes })))"},
    {"unequip", "need(entity($entity):unequip($slot))"},
    {"use", "need(rpg.use_ability(entity($entity), $ability, entity($target)))"},
    {"learn", "need(rpg.learn_ability(entity($entity), $ability, $level))"},
    {"spawn", "need(rpg.spawn($name, { archetype = $archetype, team = $team, x = $x, y = $y }))"},
    {"despawn", "need(entity($entity):despawn())"},
    {"load", "rpg.load($text)"},
};

static void append_quoted(char **code, const char *bytes, size_t length) {
  char *quoted = quoted_for_lua(bytes, length);
  append_text(code, "%s", quoted);
  free(quoted);
}

static void append_constant(char **code, json_t *value) {
  if (json_is_string(value)) {
    append_quoted(code, json_string_value(value), json_string_length(value));
  } else if (json_is_number(value)) {
    char *digits = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    append_text(code, "%s", digits ? digits : "nil");
    free(digits);
  } else if (json_is_array(value) || json_is_object(value)) {
    append_text(code, "{");
    for (size_t i = 0; i < json_array_size(value); i++) {
      append_constant(code, json_array_get(value, i));
      append_text(code, ",");
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
      append_text(code, "[");
      append_quoted(code, json_object_iter_key(at), strlen(json_object_iter_key(at)));
      append_text(code, "]=");
      append_constant(code, json_object_iter_value(at));
      append_text(code, ",");
    }
    append_text(code, "}");
  } else {
    append_text(code, "nil");
  }
}

static char *fill_in(const char *pattern, const json_t *edit) {
  char *code = copy_text(PRELUDE);
  for (const char *mark; (mark = strchr(pattern, '$')) != NULL;) {
    append_text(&code, "%.*s", (int)(mark - pattern), pattern);
    size_t length = strspn(mark + 1, "abcdefghijklmnopqrstuvwxyz");
    char *key = format_text("%.*s", (int)length, mark + 1);
    append_constant(&code, json_object_get(edit, key));
    free(key);
    pattern = mark + 1 + length;
  }
  append_text(&code, "%s", pattern);
  return code;
}

/* The user has not seen the code, so a message does not point into it. */
static rpg_status run_pattern(rpg_runtime *runtime, const char *pattern, const json_t *edit) {
  rpg_input_def input = rpg_default_input_def();
  char *code = fill_in(pattern, edit);
  input.kind = RPG_INPUT_CODE;
  input.code = code;
  const rpg_status status = rpg_runtime_apply_input(runtime, &input);
  const char *message = rpg_runtime_error_message(runtime);
  free(code);
  if (status == RPG_OK || strncmp(message, PLACE_OF_CODE, strlen(PLACE_OF_CODE)) != 0)
    return status;
  return fail(rpg_runtime_world(runtime), copy_text(message + strlen(PLACE_OF_CODE)));
}

static rpg_status assign(rpg_runtime *runtime, const json_t *edit) {
  rpg_world *world = rpg_runtime_world(runtime);
  const json_t *value = json_object_get(edit, "value");
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_ASSIGNMENT;
  input.entity = (uint64_t)whole_member(edit, "entity");
  input.name = text_member(edit, "name");
  input.value = json_is_true(value) ? RPG_ONE : rpg_number_of(json_number_value(value));
  if (!json_is_number(value) && !json_is_boolean(value))
    return fail(world, format_text("%s: that is not a number", input.name));
  const rpg_status status = rpg_runtime_apply_input(runtime, &input);
  if (status == RPG_OK)
    return RPG_OK;
  return fail(world, RPG_IS_ERROR(status)
                         ? format_text("%s: %s", input.name, rpg_error_message(world))
                         : format_text("%s: refused: %s", input.name, rpg_status_name(status)));
}

static rpg_status apply_by_kind(rpg_runtime *runtime, const json_t *edit) {
  const char *kind = text_member(edit, "kind");
  if (strcmp(kind, "set") == 0)
    return assign(runtime, edit);
  for (size_t i = 0; i < sizeof scripted_edits / sizeof *scripted_edits; i++)
    if (strcmp(scripted_edits[i].kind, kind) == 0)
      return run_pattern(runtime, scripted_edits[i].code, edit);
  return fail(rpg_runtime_world(runtime), copy_text("there is no such edit"));
}

rpg_status apply_edit(rpg_runtime *runtime, const json_t *edit) {
  json_t *found = json_copy((json_t *)edit);
  rpg_status status = RPG_OK;
  for (size_t i = 0; status == RPG_OK && i < PARTY_COUNT; i++)
    status = find_party(rpg_runtime_world(runtime), found, PARTIES[i]);
  if (status == RPG_OK)
    status = apply_by_kind(runtime, found);
  json_decref(found);
  return status;
}
