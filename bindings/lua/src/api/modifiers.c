/* Modifiers, and the reads that take them into account. */
#include "api/api.h"

#include <string.h>

#include "api/entities.h"

#define WORD_OF_OPERATION(constant, name, notation, description)                                   \
  [RPG_OP_##constant] = WORD_##constant,
static const rpgl_word operations[] = {RPG_EACH_OPERATION(WORD_OF_OPERATION)[RPG_OPERATIONS] =
                                           NO_WORD};
static const char *const parts[] = {"", "flat", "inc", NULL};
static const char *const scopes[] = {"", "item", NULL};

typedef struct modifier_builder {
  rpg_modifier_def *items;
  size_t count, capacity;
} modifier_builder;

static void append(rpgl_frame *frame, modifier_builder *builder, const rpg_modifier_def *def) {
  if (builder->count == builder->capacity) {
    builder->capacity = (2 * builder->capacity) + 1;
    rpg_modifier_def *items = RPGL_SCRATCH(frame, rpg_modifier_def, builder->capacity);
    if (builder->count > 0)
      memcpy(items, builder->items, builder->count * sizeof *items);
    builder->items = items;
  }
  builder->items[builder->count++] = *def;
}

static void read_modifier(rpgl_frame *frame, rpgl_input input, modifier_builder *builder) {
  const rpgl_schema schema = {.kind = "modifier option",
                              .words = operations,
                              .shared_words = RPGL_WORD_LIST(WORD_TAG, WORD_WHEN, WORD_ONLY,
                                                             WORD_ANY_OF, WORD_NONE_OF, WORD_PART,
                                                             WORD_SCOPE, WORD_PRIORITY),
                              .positions = 1};
  if (input.type != LUA_TTABLE)
    rpgl_fail_type(frame, input, "a table such as { \"attack\", add = 5 }");
  rpgl_options options;
  rpgl_read_options(frame, input, &schema, &options);
  rpgl_input stat = rpgl_element(frame, input, 0);
  stat.name = "modifier[1]";
  if (rpgl_given(stat) && stat.type != LUA_TSTRING)
    rpgl_fail_type(frame, stat, "the name of a stat, as in { \"attack\", add = 5 }");
  rpg_modifier_def def = rpg_default_modifier_def();
  def.stat = rpgl_text_or(frame, stat, NULL);
  def.tag = rpgl_text_or(frame, rpgl_option(&options, WORD_TAG), NULL);
  def.when = rpgl_formula_or(frame, rpgl_option(&options, WORD_WHEN), def.when);
  def.only = rpgl_texts(frame, rpgl_option(&options, WORD_ONLY));
  def.any_of = rpgl_texts(frame, rpgl_option(&options, WORD_ANY_OF));
  def.none_of = rpgl_texts(frame, rpgl_option(&options, WORD_NONE_OF));
  def.part = rpgl_choice_or(frame, rpgl_option(&options, WORD_PART), parts, def.part);
  def.item_scope = rpgl_choice_or(frame, rpgl_option(&options, WORD_SCOPE), scopes, 0) != 0;
  def.priority = rpgl_number_or(frame, rpgl_option(&options, WORD_PRIORITY), def.priority);

  /* A bare value has no type, so what a flag is given goes as a formula, to be checked. */
  const rpgl_symbol *symbol = rpgl_find_value(frame, stat.index);
  const bool is_flag = symbol && symbol->value_type == RPGL_BOOLEAN;
  const size_t count_before = builder->count;
  for (int operation = 0; operation < RPG_OPERATIONS; operation++) {
    const rpgl_input operand = rpgl_option(&options, operations[operation]);
    if (rpgl_given(operand)) {
      const bool is_constant = operand.type == LUA_TNUMBER && !is_flag;
      def.operation = (rpg_operation)operation;
      def.formula = is_constant ? NULL : rpgl_formula(frame, operand);
      def.value = is_constant ? rpgl_number(frame, operand) : 0;
      append(frame, builder, &def);
    }
  }
  if (builder->count == count_before) {
    rpgl_fail(frame, "the modifier of '%s' has no operation: give it one of %s",
              def.stat  ? def.stat
              : def.tag ? def.tag
                        : "?",
              RPG_OPERATION_NAMES);
  }
}

static bool is_list_of_tables(rpgl_frame *frame, rpgl_input input) {
  lua_State *lua = frame->lua;
  rpgl_table(frame, input);
  const int top = lua_gettop(lua);
  const bool starts_with_table = lua_rawgeti(lua, input.index, 1) == LUA_TTABLE;
  lua_pushnil(lua);
  const bool is_empty = !lua_next(lua, input.index);
  lua_settop(lua, top);
  return starts_with_table || is_empty;
}

rpg_modifier_list rpgl_modifiers(rpgl_frame *frame, rpgl_input input) {
  modifier_builder builder = {NULL, 0, 0};
  const int top = lua_gettop(frame->lua);
  if (!rpgl_given(input) || is_list_of_tables(frame, input)) {
    const size_t length = rpgl_list_length(frame, input);
    for (size_t i = 0; i < length; i++) {
      read_modifier(frame, rpgl_element(frame, input, i), &builder);
      lua_settop(frame->lua, top);
    }
  } else {
    read_modifier(frame, input, &builder);
    lua_settop(frame->lua, top);
  }
  return (rpg_modifier_list){builder.items, builder.count};
}

static int modify(rpgl_frame *frame) {
  const rpgl_input given = rpgl_argument(frame, 2, "modifier");
  rpgl_table(frame, given);
  const rpg_modifier_list modifiers = rpgl_modifiers(frame, given);
  const char *label = rpgl_text_or(frame, rpgl_argument(frame, 3, "label"), NULL);
  rpgl_handle *handle = rpgl_new_removable(frame, RPGL_MODIFIER);
  rpg_modifier_id id;
  const rpg_status status = rpg_modify(frame->world, rpgl_self(frame), modifiers, label, &id);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  handle->id = RPG_HANDLE(id);
  return 1;
}

/* ---- Queries ---- */

static rpg_query_def read_query(rpgl_frame *frame, const rpgl_symbol *symbol) {
  const rpgl_schema schema = {.kind = "query option",
                              .words = RPGL_WORD_LIST(WORD_TAGS, WORD_BASE, WORD_TARGET)};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  rpg_query_def query = rpg_default_query_def();
  query.tags = rpgl_names(frame, rpgl_option(&options, WORD_TAGS));
  query.target = rpgl_optional_entity(frame, rpgl_option(&options, WORD_TARGET));
  const rpgl_input base = rpgl_option(&options, WORD_BASE);
  if (rpgl_given(base))
    query.base = rpgl_value(frame, base, symbol);
  return query;
}

static int get(rpgl_frame *frame) {
  const rpgl_symbol symbol = rpgl_value_name(frame, rpgl_argument(frame, 2, "name"));
  const rpg_query_def query = read_query(frame, &symbol);
  rpg_number value = 0;
  rpgl_check_read(frame, 1,
                  lua_isnil(frame->lua, 3)
                      ? rpg_get(frame->world, rpgl_self(frame), symbol.name, &value)
                      : rpg_get_with(frame->world, rpgl_self(frame), symbol.name, &query, &value));
  rpgl_push_value(frame->lua, value, symbol.value_type == RPGL_BOOLEAN);
  return 1;
}

static void push_explained_modifier(lua_State *lua, const rpg_explained_modifier *modifier,
                                    bool is_boolean) {
  lua_createtable(lua, 0, 4);
  rpgl_set_text(lua, "op", rpg_operation_name(modifier->operation));
  rpgl_set_value(lua, "value", modifier->value, is_boolean);
  rpgl_set_text(lua, "from", modifier->from);
  rpgl_set_value(lua, "active", modifier->active, true);
  rpgl_set_text(lua, "why", modifier->why);
  rpgl_set_text(lua, "cycle", modifier->cycle);
  rpgl_set_text(lua, "part", modifier->part != RPG_PART_WHOLE ? parts[modifier->part] : NULL);
  rpgl_set_text(lua, "scope", modifier->item_scope ? scopes[1] : NULL);
}

static int explain(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  const rpgl_symbol symbol = rpgl_value_name(frame, rpgl_argument(frame, 2, "name"));
  const rpg_query_def query = read_query(frame, &symbol);
  rpg_explanation explanation;
  rpgl_check_read(frame, 1,
                  rpg_explain(frame->world, rpgl_self(frame), symbol.name,
                              lua_isnil(lua, 3) ? NULL : &query, &explanation));
  lua_createtable(lua, 0, 3);
  rpgl_set_value(lua, "value", explanation.value, explanation.is_boolean);
  rpgl_set_value(lua, "base", explanation.base, explanation.is_boolean);
  RPGL_PUSH_LIST(lua, explanation.modifier_count, i,
                 push_explained_modifier(lua, &explanation.modifiers[i], explanation.is_boolean));
  rpgl_set_field(frame, WORD_MODIFIERS);
  rpgl_set_tostring(lua, explanation.text);
  return 1;
}

void rpgl_open_modifiers(rpgl_frame *frame) {
  static const rpgl_function methods[] = {
      {"modify", modify, 3}, {"get", get, 3}, {"explain", explain, 3}, {0}};
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
