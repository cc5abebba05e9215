/* Making tables of options from defs. */
#include "api/option_writers.h"

#include <string.h>

#include "base/outputs.h"

void rpgl_write_boolean(lua_State *lua, const void *member) {
  if (*(const bool *)member)
    lua_pushboolean(lua, true);
  else
    lua_pushnil(lua);
}

void rpgl_write_number(lua_State *lua, const void *member) {
  rpgl_push_number(lua, *(const rpg_number *)member);
}

void rpgl_write_text(lua_State *lua, const void *member) {
  lua_pushstring(lua, *(const char *const *)member);
}

void rpgl_write_texts(lua_State *lua, const void *member) {
  const rpg_text_list *texts = member;
  if (texts->count == 0)
    lua_pushnil(lua);
  else
    RPGL_PUSH_LIST(lua, texts->count, i, lua_pushstring(lua, texts->items[i]));
}

static void set(lua_State *lua, const char *key, rpgl_option_writer *write, const void *member) {
  write(lua, member);
  lua_setfield(lua, -2, key);
}

/* ---- Options with a form of their own ---- */

static void push_operand(lua_State *lua, const rpg_modifier_def *def) {
  if (!def->formula)
    rpgl_push_number(lua, def->value);
  else if (strcmp(def->formula, "true") == 0 || strcmp(def->formula, "false") == 0)
    lua_pushboolean(lua, def->formula[0] == 't');
  else
    lua_pushstring(lua, def->formula);
}

static void push_modifier(lua_State *lua, const rpg_modifier_def *def) {
  static const char *const parts[] = {[RPG_PART_FLAT] = "flat", [RPG_PART_INC] = "inc"};
  RPGL_PUSH_LIST(lua, 1, i, lua_pushstring(lua, def->stat));
  push_operand(lua, def);
  lua_setfield(lua, -2, rpg_operation_name(def->operation));
  rpgl_set_text(lua, "tag", def->tag);
  rpgl_set_text(lua, "when", def->when);
  rpgl_set_text(lua, "part", parts[def->part]);
  rpgl_set_text(lua, "scope", def->item_scope ? "item" : NULL);
  rpgl_set_value(lua, "priority", def->priority != 0 ? def->priority : RPG_NONE, false);
  set(lua, "only", rpgl_write_texts, &def->only);
  set(lua, "any_of", rpgl_write_texts, &def->any_of);
  set(lua, "none_of", rpgl_write_texts, &def->none_of);
}

void rpgl_write_modifiers(lua_State *lua, const void *member) {
  const rpg_modifier_list *modifiers = member;
  RPGL_PUSH_LIST(lua, modifiers->count, i, push_modifier(lua, &modifiers->items[i]));
}

void rpgl_write_params(lua_State *lua, const void *member) {
  const rpg_effect_def *def = member;
  lua_newtable(lua);
  for (size_t at = 0; at < def->param_count; at++) {
    const rpg_param_def *param = &def->params[at];
    if (param->is_range) {
      RPGL_PUSH_LIST(lua, 2, i, rpgl_push_number(lua, i == 0 ? param->value : param->high));
      rpgl_set_value(lua, "step", param->step, false);
    } else {
      rpgl_push_number(lua, param->value);
    }
    lua_setfield(lua, -2, param->name);
  }
}

void rpgl_write_buff_params(lua_State *lua, const void *member) {
  const rpg_buff_action_def *def = member;
  if (def->param_count == 0) {
    lua_pushnil(lua);
    return;
  }
  lua_newtable(lua);
  for (size_t i = 0; i < def->param_count; i++)
    rpgl_set_text(lua, def->params[i].name, def->params[i].formula);
}

static void push_tag_weight(lua_State *lua, const rpg_tag_weight *weight) {
  lua_createtable(lua, 2, 0);
  lua_pushstring(lua, weight->tag);
  lua_rawseti(lua, -2, 1);
  rpgl_push_number(lua, weight->weight);
  lua_rawseti(lua, -2, 2);
}

void rpgl_write_weight(lua_State *lua, const void *member) {
  const rpg_affix_def *def = member;
  if (def->weight_count == 0)
    rpgl_push_number(lua, def->weight);
  else
    RPGL_PUSH_LIST(lua, def->weight_count, i, push_tag_weight(lua, &def->weights[i]));
}

/* ---- Whole defs ---- */

/* A nested def is in use if its first member is, unless a flag says whether it is. */
static bool is_in_use(lua_State *lua, const rpgl_field *field, const char *def) {
  if (field->given_offset != 0)
    return *(const bool *)(def + field->given_offset);
  if (!field->nested)
    return field->write || field->choices;
  const rpgl_field *first = field->nested->fields;
  first->write(lua, def + field->offset + first->offset);
  const bool is_given = !lua_isnil(lua, -1);
  lua_pop(lua, 1);
  return is_given;
}

static void push_field(lua_State *lua, const rpgl_field *field, const char *member) {
  if (field->write) {
    field->write(lua, member);
  } else if (field->choices) {
    int choice = 0;
    memcpy(&choice, member, sizeof choice);
    lua_pushstring(lua, field->choices[choice]);
  } else {
    rpgl_push_options(lua, field->nested, member);
  }
}

void rpgl_push_options(lua_State *lua, const rpgl_schema *schema, const void *def) {
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  lua_newtable(lua);
  for (const char *part = def; schema; part += schema->parent_offset, schema = schema->parent) {
    for (const rpgl_field *field = schema->fields; field && field->name; field++) {
      if (is_in_use(lua, field, part)) {
        push_field(lua, field, part + field->offset);
        lua_setfield(lua, -2, field->name);
      }
    }
  }
}
