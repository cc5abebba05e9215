/* Version 1 to 2. In version 1 abilities were a script's: a cooldown was a chase and the trait
 * "recharging NAME", and the target of a cast lay in the `data` of its buff. */
#include "saves/migration.h"

#include <ctype.h>
#include <string.h>

#define READY_IN "_ready_in"

/* What follows `prefix` in the object's text of that key, or null. */
static const char *text_after(const json_t *object, const char *key, const char *prefix) {
  const char *text = json_string_value(json_object_get(object, key));
  return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool has_text(const json_t *object, const char *key, const char *text) {
  const char *rest = text_after(object, key, text);
  return rest && *rest == '\0';
}

/* Whether `value` is the ability's NAME_ready_in, in which spaces and punctuation are underscores.
 */
static bool is_clock_of(const char *value, const char *ability) {
  value += isdigit((unsigned char)*ability) && *value == '_';
  for (; *ability != '\0'; ability++, value++) {
    const unsigned char byte = (unsigned char)*ability;
    if (*value != (byte >= 0x80 || isalnum(byte) ? *ability : '_'))
      return false;
  }
  return strcmp(value, READY_IN) == 0;
}

/* The engine goes on with a plain chase if the value turns out to be no cooldown's. */
static bool mark_cooldowns(const json_t *save) {
  size_t index = 0;
  json_t *chase = NULL;
  json_array_foreach(json_object_get(save, "chases"), index, chase) {
    if (has_text(chase, "rate", "cooldown_rate") && has_text(chase, "target", "0") &&
        json_object_set_new(chase, "cooldown", json_true()) != 0)
      return false;
  }
  return true;
}

static bool drop_recharging_trait(const json_t *save, const json_t *effect, json_t *obsolete) {
  const char *ability =
      has_text(effect, "kind", "trait") ? text_after(effect, "name", "recharging ") : NULL;
  const char *name = text_after(effect, "name", "");
  if (!ability || json_object_get(obsolete, name))
    return true;
  const char *variable = NULL;
  json_t *initial = NULL;
  json_object_foreach(json_object_get(save, "defaults"), variable, initial) {
    if (is_clock_of(variable, ability))
      return json_object_set_new(obsolete, name, json_true()) == 0;
  }
  return true;
}

/* `root` says which effect has which table as its `data`. A target that is no entity stays in that
 * table, which becomes the attachment of an event, as version 2 keeps it. */
static bool move_cast_target(const json_t *save, const json_t *root) {
  const json_t *script = json_object_get(save, "script");
  const json_t *position = json_object_get(root, "effect");
  json_t *object = json_object_get(root, "object");
  json_t *effect =
      json_array_get(json_object_get(save, "effects"), (size_t)json_integer_value(position));
  const json_t *data =
      json_array_get(json_object_get(script, "objects"), (size_t)json_integer_value(object));
  const json_t *target = json_object_get(json_object_get(data, "fields"), "target");
  json_t *events = json_object_get(save, "events");
  if (!position || !target || !json_is_array(events) ||
      !(text_after(effect, "name", "casting ") || text_after(effect, "name", "channelling ")))
    return true;
  json_t *entity = json_object_get(target, "entity");
  if (entity && json_object_size(target) == 1)
    return json_object_set_new(effect, "cast", json_pack("{sO}", "target", entity)) == 0;
  const json_int_t event = (json_int_t)json_array_size(events);
  return json_array_append_new(events, json_pack("{ss}", "shape", "plain")) == 0 &&
         json_array_append_new(json_object_get(script, "tables"),
                               json_pack("{sIsO}", "event", event, "object", object)) == 0 &&
         json_object_set_new(effect, "cast", json_pack("{sI}", "event", event)) == 0;
}

bool rpg_migrate_save(json_t *save, json_t *obsolete) {
  if (json_integer_value(json_object_get(save, "version")) != 1)
    return true;
  bool has_memory = mark_cooldowns(save);
  size_t index = 0;
  json_t *member = NULL;
  json_array_foreach(json_object_get(save, "effects"), index, member) {
    has_memory &= drop_recharging_trait(save, member, obsolete);
  }
  json_array_foreach(json_object_get(json_object_get(save, "script"), "tables"), index, member) {
    has_memory &= move_cast_target(save, member);
  }
  return has_memory && json_object_set_new(save, "version", json_integer(2)) == 0;
}
