/* e:what_if. */
#include "api/api.h"
#include "api/entities.h"
#include "vm/records.h"

enum { CHANGES = 2, READ };

/* In the order of rpg_change_kind. */
static const rpgl_word kinds[] = {WORD_EQUIP, WORD_UNEQUIP, WORD_GRANT, WORD_REVOKE,
                                  WORD_APPLY, WORD_MODIFY,  NO_WORD};

static void check_option(rpgl_frame *frame, rpgl_input option, bool is_allowed,
                         rpgl_input subject) {
  if (rpgl_given(option) && !is_allowed)
    rpgl_fail(frame, "what_if: '%s' does not go with '%s'", option.name, subject.name);
}

static void read_change(rpgl_frame *frame, rpgl_input input, void *result) {
  const rpgl_schema schema = {.kind = "what_if change",
                              .words = kinds,
                              .shared_words =
                                  RPGL_WORD_LIST(WORD_SLOT, WORD_PARAMS, WORD_STACKS, WORD_SOURCE)};
  rpgl_options options;
  rpgl_read_options(frame, input, &schema, &options);
  rpg_change *change = result;
  rpgl_input subject = {.type = LUA_TNIL};
  for (int kind = 0; kinds[kind] != NO_WORD; kind++) {
    const rpgl_input option = rpgl_option(&options, kinds[kind]);
    if (rpgl_given(option)) {
      check_option(frame, subject, false, option);
      *change = (rpg_change){.kind = (rpg_change_kind)kind};
      subject = option;
    }
  }
  if (!rpgl_given(subject))
    rpgl_fail(frame,
              "what_if: a change needs one of equip, unequip, grant, revoke, apply and modify");

  const rpgl_input slot = rpgl_option(&options, WORD_SLOT);
  const rpgl_input params = rpgl_option(&options, WORD_PARAMS);
  const rpgl_input stacks = rpgl_option(&options, WORD_STACKS);
  const rpgl_input source = rpgl_option(&options, WORD_SOURCE);
  const bool is_buff = change->kind == RPG_CHANGE_APPLY;
  check_option(frame, slot, change->kind == RPG_CHANGE_EQUIP, subject);
  check_option(frame, params, is_buff || change->kind == RPG_CHANGE_GRANT, subject);
  check_option(frame, stacks, is_buff, subject);
  check_option(frame, source, is_buff, subject);
  if (change->kind == RPG_CHANGE_EQUIP) {
    rpgl_read_item(frame, subject, &change->item);
    change->name = rpgl_optional_name(frame, slot);
  } else if (change->kind == RPG_CHANGE_MODIFY) {
    rpgl_table(frame, subject);
    change->modifiers = rpgl_modifiers(frame, subject);
  } else {
    change->name = rpgl_name(frame, subject);
    change->params = rpgl_named_numbers(frame, params);
    change->stacks = rpgl_given(stacks) ? (int32_t)rpgl_integer(frame, stacks, 1, INT32_MAX) : 0;
    change->source = rpgl_source(frame, source);
  }
}

/* Worn items are the script's own tables, with the fields that it has added. They are anchored only
 * once all changes have proved good. */
static void anchor_items(rpgl_frame *frame, rpg_change *changes, size_t count, bool is_list) {
  lua_State *lua = frame->lua;
  const int top = lua_gettop(lua);
  for (size_t i = 0; i < count; i++, lua_settop(lua, top)) {
    if (changes[i].kind != RPG_CHANGE_EQUIP)
      continue;
    const int change =
        is_list ? rpgl_element(frame, rpgl_argument(frame, CHANGES, "change"), i).index : CHANGES;
    if (rpgl_get_field(frame, change, WORD_EQUIP) == LUA_TTABLE)
      changes[i].attachment = rpgl_anchor(frame, -1);
  }
}

static rpg_change_list read_changes(rpgl_frame *frame, rpg_change *sole) {
  lua_State *lua = frame->lua;
  if (rpgl_read_plain_equip(frame, CHANGES, sole))
    return (rpg_change_list){sole, 1};
  const rpgl_input given = rpgl_argument(frame, CHANGES, "change");
  if (given.type != LUA_TTABLE)
    rpgl_fail_type(frame, given, "a table such as { equip = item }, or a list of them");
  const int top = lua_gettop(lua);
  lua_pushnil(lua);
  const bool is_list = !lua_next(lua, CHANGES) || lua_rawlen(lua, CHANGES) > 0;
  size_t count = 1;
  rpg_change *changes =
      is_list ? rpgl_list(frame, given, sizeof *changes, read_change, &count) : sole;
  if (!is_list)
    read_change(frame, given, changes);
  lua_settop(lua, top);
  anchor_items(frame, changes, count, is_list);
  return (rpg_change_list){changes, count};
}

static void push_difference(rpgl_frame *frame, const rpg_stat_difference *difference) {
  lua_State *lua = frame->lua;
  lua_createtable(lua, 0, 2);
  rpgl_push_word(frame, WORD_BEFORE);
  rpgl_push_value(lua, difference->before, difference->is_boolean);
  lua_rawset(lua, -3);
  rpgl_push_word(frame, WORD_AFTER);
  rpgl_push_value(lua, difference->after, difference->is_boolean);
  lua_rawset(lua, -3);
}

/* As rpgl_push_value() pushes it. */
static inline rpgv_value number_value(rpg_number number, bool is_boolean) {
  if (is_boolean)
    return (rpgv_value){.tag = number != 0 ? RPGV_TRUE : LUA_TBOOLEAN};
  return number % RPG_ONE == 0 ? rpgv_of_integer(number / RPG_ONE)
                               : (rpgv_value){{.real = rpg_number_to_double(number)}, RPGV_FLOAT};
}

/* The same tables in a third of the time. False if a name is long, or memory is short. */
static bool push_as_records(rpgl_frame *frame, rpg_stat_difference_list differences) {
  lua_State *lua = frame->lua;
  rpgv_string *names[RPGV_MOST_PLAIN_SLOTS];
  for (size_t i = 0; i < differences.count;
       i++) { /* first, since a new one may run the collector */
    names[i] = rpgl_string_of(frame, differences.items[i].name).string;
    if (!rpgv_can_be_key(names[i]))
      return false;
  }
  rpgv_record_batch batch;
  if (!rpgv_make_records(lua, rpgl_string_of_word(frame, WORD_BEFORE),
                         rpgl_string_of_word(frame, WORD_AFTER), differences.count, &batch))
    return false;
  for (size_t i = 0; i < differences.count; i++) {
    const rpg_stat_difference it = differences.items[i];
    rpgv_fill_record(&batch, i, number_value(it.before, it.is_boolean),
                     number_value(it.after, it.is_boolean));
  }
  return rpgv_push_records(lua, names, &batch);
}

static void push_differences(rpgl_frame *frame, rpg_stat_difference_list differences) {
  lua_State *lua = frame->lua;
  if (frame->is_sandbox && differences.count > 0 && differences.count <= RPGV_MOST_PLAIN_SLOTS &&
      push_as_records(frame, differences))
    return;
  lua_createtable(lua, 0, rpgl_size_hint(differences.count));
  for (size_t i = 0; i < differences.count; i++) {
    rpgl_push_name(frame, differences.items[i].name);
    push_difference(frame, &differences.items[i]);
    lua_rawset(lua, -3);
  }
}

typedef struct reading {
  lua_State *lua;
  int status;
} reading;

/* Protected, since no error may unwind through the engine. */
static void call_read(void *context, rpg_world *world, rpg_entity_id entity) {
  (void)world;
  (void)entity;
  reading *self = context;
  lua_pushvalue(self->lua, READ);
  lua_pushvalue(self->lua, 1);
  self->status = lua_pcall(self->lua, 1, LUA_MULTRET, 0);
}

static int what_if(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  const rpgl_input read = rpgl_argument(frame, READ, "read");
  if (rpgl_given(read) && read.type != LUA_TFUNCTION)
    rpgl_fail_type(frame, read, "a function");
  rpg_change sole;
  const rpg_change_list changes = read_changes(frame, &sole);
  const int top = lua_gettop(lua);
  reading result = {lua, LUA_OK};
  rpg_stat_difference_list differences = {NULL, 0};
  const rpg_status status =
      rpgl_given(read)
          ? rpg_read_what_if(frame->world, rpgl_self(frame), changes, call_read, &result)
          : rpg_what_if(frame->world, rpgl_self(frame), changes, &differences);
  for (size_t i = 0; i < changes.count; i++)
    rpgl_drop_anchor(frame->binding, changes.items[i].attachment);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  if (result.status != LUA_OK)
    return lua_error(lua);
  if (rpgl_given(read))
    return lua_gettop(lua) - top;
  push_differences(frame, differences);
  return 1;
}

void rpgl_open_what_if(rpgl_frame *frame) {
  static const rpgl_function methods[] = {{"what_if", what_if, 3}, {0}};
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
