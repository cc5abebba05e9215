/* The words and helpers that writing and reading the scripts' state share. */
#include "persist/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *const rpgl_root_keys[RPG_SAVED_LISTS] = {[RPG_SAVED_ENTITIES] = "entity",
                                                     [RPG_SAVED_GEAR] = "gear",
                                                     [RPG_SAVED_EFFECTS] = "effect",
                                                     [RPG_SAVED_EVENTS] = "event",
                                                     [RPG_SAVED_WATCHERS] = "watcher"};

const char *const rpgl_route_words[] = {"library",   "module", "definition", "local",
                                        "class",     "field",  "item",       "upvalue",
                                        "metatable", "value",  NULL};

const char *const rpgl_forwarding_words[] = {"first", "three", "negation", NULL};

/* Empty unless it is a string that a message can hold. */
static const char *text_of(rpgv_value value) {
  const bool is_text = rpgv_type(value) == LUA_TSTRING &&
                       rpg_tree_takes_text(value.as.string->text, rpgv_length(value.as.string));
  return is_text ? value.as.string->text : "";
}

static void describe_key(char *end, size_t room, rpgv_value key) {
  if (*text_of(key) != '\0') {
    snprintf(end, room, ".%.64s", text_of(key));
  } else if (key.tag == RPGV_INTEGER) {
    snprintf(end, room, "[%" PRId64 "]", (int64_t)key.as.integer);
  } else if (key.tag == RPGV_FLOAT) {
    snprintf(end, room, "[%g]", key.as.real);
  } else {
    snprintf(end, room, "[%s]",
             key.tag == RPGV_TRUE      ? "true"
             : key.tag == LUA_TBOOLEAN ? "false"
                                       : "?");
  }
}

void rpgl_describe_step(char *text, size_t size, rpgl_path step) {
  char *end = text + strlen(text);
  const size_t room = size - strlen(text);
  const char *scope = text_of(step.scope);
  const char *key = text_of(step.key);
  switch (step.route) {
  case RPGL_BY_LIBRARY:
    snprintf(end, room, "%.64s", key);
    break;
  case RPGL_BY_MODULE:
    snprintf(end, room, "require('%.64s')", key);
    break;
  case RPGL_BY_DEFINITION:
    snprintf(end, room, "%.64s '%.64s'", scope, key);
    break;
  case RPGL_BY_LOCAL:
  case RPGL_BY_CLASS:
    snprintf(end, room, "%.64s's local %.64s", *scope ? scope : "the main script", key);
    break;
  case RPGL_BY_FIELD:
  case RPGL_BY_ITEM:
    describe_key(end, room, step.key);
    break;
  case RPGL_BY_UPVALUE:
    snprintf(end, room, "'s local %.64s", key);
    break;
  case RPGL_BY_METATABLE:
    snprintf(end, room, "'s metatable");
    break;
  default: /* a variable goes by the same words as its value */
    break;
  }
}
