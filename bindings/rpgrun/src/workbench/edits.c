#include "workbench/edits.h"

#include "rpg/inputs.h"
#include "rpg/internal/script.h"
#include "text.h"
#include "workbench/json_values.h"

#include <stdlib.h>
#include <string.h>

#define ENTITY "local e = rpg.entity($entity) or error('refused: gone', 0) "

/* Each $name stands for that member of the edit, as a Lua constant. */
static const struct {
  const char *kind, *code;
} scripted_edits[] = {
    {"move", ENTITY "e.x, e.y = $x, $y"},
    {"apply", ENTITY "local _, why = e:apply($buff) if why then error('refused: ' .. why, 0) end"},
    {"remove", ENTITY "e:remove_buff($buff)"},
    {"equip", ENTITY "e:equip(rpg.roll($item, { level = $level, affixes = $affixes }))"},
    {"unequip", ENTITY "e:unequip($slot)"},
    {"use",
     ENTITY "local target = $target and (rpg.entity($target) or error('refused: target', 0)) "
            "local _, why = rpg.use_ability(e, $ability, target) "
            "if why then error('refused: ' .. why, 0) end"},
    {"learn", ENTITY "rpg.learn_ability(e, $ability, $level)"},
    {"spawn", "rpg.spawn($name, { archetype = $archetype, team = $team, x = $x, y = $y })"},
    {"despawn", ENTITY "e:despawn()"},
    {"reload", "rpg.reload($module)"},
};

static void append_constant(char **code, const json_t *value) {
  char *constant = NULL;
  if (json_is_string(value))
    constant = quoted_for_lua(json_string_value(value), json_string_length(value));
  else if (json_is_number(value))
    constant = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
  append_text(code, "%s", constant ? constant : "nil");
  free(constant);
}

static char *fill_in(const char *pattern, const json_t *edit) {
  char *code = format_text("local rpg = require 'rpg' ");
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

static rpg_status assign(rpg_runtime *runtime, const json_t *edit) {
  const json_t *value = json_object_get(edit, "value");
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_ASSIGNMENT;
  input.entity = (uint64_t)whole_member(edit, "entity");
  input.name = text_member(edit, "name");
  input.value = json_is_true(value) ? RPG_ONE : rpg_number_of(json_number_value(value));
  if (!json_is_number(value) && !json_is_boolean(value))
    return rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_ARGUMENT, "that is not a number");
  return rpg_runtime_apply_input(runtime, &input);
}

rpg_status apply_edit(rpg_runtime *runtime, const json_t *edit) {
  const char *kind = text_member(edit, "kind");
  if (strcmp(kind, "set") == 0)
    return assign(runtime, edit);
  for (size_t i = 0; i < sizeof scripted_edits / sizeof *scripted_edits; i++)
    if (strcmp(scripted_edits[i].kind, kind) == 0) {
      char *code = fill_in(scripted_edits[i].code, edit);
      rpg_input_def input = rpg_default_input_def();
      input.kind = RPG_INPUT_CODE;
      input.code = code;
      rpg_status status = rpg_runtime_apply_input(runtime, &input);
      free(code);
      return status;
    }
  return rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_ARGUMENT, "there is no such edit");
}
