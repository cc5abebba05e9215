/* Text for players: rpg.label and rpg.describe. */
#include "api/api.h"

#include <stddef.h>
#include <string.h>

#include "api/definitions.h"
#include "api/effects.h"
#include "api/entities.h"

/* ---- Options ---- */

typedef struct text_options {
  rpg_describe_def def;
  bool keys, base;
} text_options;

static void read_locale(rpgl_frame *frame, rpgl_input input, void *options) {
  ((text_options *)options)->def.locale = rpgl_text(frame, input);
}

static void read_switch(rpgl_frame *frame, rpgl_input input, void *member) {
  *(bool *)member = rpgl_boolean(frame, input);
}

static void read_entity(rpgl_frame *frame, rpgl_input input, void *member) {
  *(rpg_entity_id *)member = rpgl_entity(frame, input);
}

static void read_stacks(rpgl_frame *frame, rpgl_input input, void *options) {
  ((text_options *)options)->def.stacks = (int32_t)rpgl_integer(frame, input, 0, INT32_MAX);
}

static void read_params(rpgl_frame *frame, rpgl_input input, void *options) {
  ((text_options *)options)->def.params = rpgl_named_numbers(frame, input);
}

// clang-format off
static const rpgl_schema label_schema = {"label option", .fields = (const rpgl_field[]){
  {"locale", .read = read_locale}, {0}}};

static const rpgl_schema line_schema = {"describe option", .parent = &label_schema,
  .fields = (const rpgl_field[]){{"keys", offsetof(text_options, keys), .read = read_switch}, {0}}};

static const rpgl_schema item_schema = {"describe option", .parent = &line_schema,
  .fields = (const rpgl_field[]){{"base", offsetof(text_options, base), .read = read_switch}, {0}}};

static const rpgl_schema definition_schema = {"describe option", .parent = &line_schema,
  .fields = (const rpgl_field[]){
    {"of", offsetof(text_options, def.of), .read = read_entity},
    {"source", offsetof(text_options, def.source), .read = read_entity},
    {"stacks", .read = read_stacks},
    {"params", .read = read_params}, {0}}};
// clang-format on

static text_options read_options(rpgl_frame *frame, int index, const rpgl_schema *schema) {
  text_options options = {.def = rpg_default_describe_def()};
  rpgl_read_fields(frame, rpgl_argument(frame, index, "options"), schema, &options);
  return options;
}

/* ---- A definition, by its kind and name ---- */

typedef struct definition_id {
  rpg_definition_kind kind;
  rpg_name name;
} definition_id;

/* The standard library keeps a definition of these kinds in a trait, "KIND: NAME". */
static const char *const library_kinds[] = {"rarity", "set", "drop table", "proc", NULL};

static rpg_name find_in_library(rpgl_frame *frame, const char *kind, rpgl_input name) {
  const char *text = rpgl_text(frame, name);
  lua_pushfstring(frame->lua, "%s: %s", kind, text);
  const rpg_name holder = rpgl_name(frame, rpgl_top(frame, "name"));
  if (!rpg_is_defined(frame->world, RPG_DEFINITION_TRAIT, holder))
    rpgl_fail(frame, "unknown %s '%s'", kind, text);
  return holder;
}

/* Reads arguments 1 and 2. */
static definition_id read_definition(rpgl_frame *frame) {
  const rpgl_input name = rpgl_argument(frame, 2, "name");
  const char *word = rpgl_text(frame, rpgl_argument(frame, 1, "kind"));
  if (strcmp(word, "cooldown") == 0)
    return (definition_id){RPG_DEFINITION_ABILITY, rpgl_name(frame, name)};
  if (strcmp(word, "unique") == 0)
    return (definition_id){RPG_DEFINITION_AFFIX, rpgl_name(frame, name)};
  for (const char *const *kind = library_kinds; *kind; kind++)
    if (strcmp(word, *kind) == 0)
      return (definition_id){RPG_DEFINITION_TRAIT, find_in_library(frame, word, name)};
  const rpg_definition_kind kind = rpgl_definition_kind(frame, rpgl_argument(frame, 1, "kind"));
  return (definition_id){kind, rpgl_name(frame, name)};
}

static int label(rpgl_frame *frame) {
  const definition_id id = read_definition(frame);
  const text_options options = read_options(frame, 3, &label_schema);
  const char *text = NULL;
  rpgl_check(frame, rpg_label(frame->world, id.kind, id.name, options.def.locale, &text));
  lua_pushstring(frame->lua, text);
  return 1;
}

/* ---- Lines ---- */

static void push_line(rpgl_frame *frame, const rpg_line *line, bool with_key) {
  lua_State *lua = frame->lua;
  if (!with_key) {
    lua_pushstring(lua, line->text);
    return;
  }
  lua_createtable(lua, 0, 4);
  rpgl_set_text(lua, "key", line->key);
  rpgl_set_text(lua, "text", line->text);
  rpgl_set_text(lua, "name", line->name);
  lua_createtable(lua, 0, rpgl_size_hint(line->value_count));
  for (size_t i = 0; i < line->value_count; i++)
    rpgl_set_value(lua, line->values[i].formula, line->values[i].value, line->values[i].is_boolean);
  rpgl_set_field(frame, WORD_VALUES);
}

static int return_lines(rpgl_frame *frame, rpg_line_list lines, const text_options *options) {
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  RPGL_PUSH_LIST(frame->lua, lines.count, i, push_line(frame, &lines.items[i], options->keys));
  return 1;
}

static int describe_definition(rpgl_frame *frame) {
  const definition_id id = read_definition(frame);
  const text_options options = read_options(frame, 3, &definition_schema);
  rpg_line line;
  rpgl_check(frame, rpg_describe(frame->world, id.kind, id.name, &options.def, &line));
  return return_lines(frame, (rpg_line_list){&line, 1}, &options);
}

static int describe_item(rpgl_frame *frame) {
  rpg_item item;
  rpgl_read_item(frame, rpgl_argument(frame, 1, "item"), &item);
  const text_options options = read_options(frame, 2, &item_schema);
  rpg_line_list lines;
  rpgl_check(frame, rpg_describe_item_lines(frame->world, &item, options.def.locale, &lines));
  return return_lines(
      frame, options.base ? lines : (rpg_line_list){lines.items + 1, lines.count - 1}, &options);
}

static rpg_entity_id if_live(const rpgl_frame *frame, rpg_entity_id entity) {
  return rpg_is_live(frame->world, RPG_HANDLE(entity)) ? entity : (rpg_entity_id){0, 0};
}

/* From what its handle keeps, since the engine may or may not still have the effect. */
static rpg_status describe_finished_effect(rpgl_frame *frame, rpg_describe_def def,
                                           rpg_line *line) {
  static const rpg_definition_kind kinds[] = {[RPG_EFFECT_BUFF] = RPG_DEFINITION_BUFF,
                                              [RPG_EFFECT_TRAIT] = RPG_DEFINITION_TRAIT,
                                              [RPG_EFFECT_ITEM] = RPG_DEFINITION_ITEM,
                                              [RPG_EFFECT_AFFIX] = RPG_DEFINITION_AFFIX};
  const rpgl_finished_effect remains = rpgl_read_finished_effect(frame, 1);
  lua_getfield(frame->lua, 1, "owner");
  def.of = if_live(frame, rpgl_optional_entity(frame, rpgl_top(frame, "owner")));
  lua_getfield(frame->lua, 1, "source");
  def.source = if_live(frame, rpgl_optional_entity(frame, rpgl_top(frame, "source")));
  def.stacks = remains.stacks;
  def.params = remains.params;
  def.remaining = remains.remaining == RPG_NONE ? 0 : remains.remaining;
  return rpg_describe(frame->world, kinds[remains.kind], remains.name, &def, line);
}

static int describe_effect(rpgl_frame *frame, const rpgl_handle *effect) {
  const text_options options = read_options(frame, 2, &line_schema);
  rpg_line line;
  rpgl_check(frame, rpg_is_live(frame->world, effect->id)
                        ? rpg_describe_effect(frame->world, RPGL_ID(rpg_effect_id, effect),
                                              options.def.locale, &line)
                        : describe_finished_effect(frame, options.def, &line));
  return return_lines(frame, (rpg_line_list){&line, 1}, &options);
}

/* One that has been removed shows nothing. */
static int describe_display(rpgl_frame *frame, const rpgl_handle *display) {
  const text_options options = read_options(frame, 2, &line_schema);
  rpg_line line = {0};
  if (rpg_is_live(frame->world, display->id)) {
    rpgl_check(frame, rpg_describe_display(frame->world, RPGL_ID(rpg_display_id, display),
                                           options.def.locale, &line));
  }
  return return_lines(frame, (rpg_line_list){&line, line.text != NULL}, &options);
}

static int describe(rpgl_frame *frame) {
  if (lua_type(frame->lua, 1) == LUA_TSTRING && lua_type(frame->lua, 2) == LUA_TSTRING)
    return describe_definition(frame);
  if (!lua_isnil(frame->lua, 3))
    rpgl_fail(frame, "the options come second, unless a kind and a name stand before them");
  const rpgl_handle *effect = rpgl_to_handle(frame, 1, RPGL_EFFECT);
  const rpgl_handle *display = rpgl_to_handle(frame, 1, RPGL_DISPLAY);
  return effect    ? describe_effect(frame, effect)
         : display ? describe_display(frame, display)
                   : describe_item(frame);
}

void rpgl_open_text(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"label", label, 3}, {"describe", describe, 3}, {0}};
  rpgl_add_functions(frame, functions);
}
