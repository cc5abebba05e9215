/* Item bases and affixes; items as plain tables; equipment. */
#include "api/api.h"

#include <string.h>

#include "api/definitions.h"
#include "api/entities.h"
#include "api/option_writers.h"

/* ---- Definitions ---- */

static int define_item(rpgl_frame *frame) {
  rpg_item_def def = rpg_default_item_def();
  rpgl_begin_effect(frame, &rpgl_item_schema, &def);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_item(frame->world, &def));
}

static int define_affix(rpgl_frame *frame) {
  rpg_affix_def def = rpg_default_affix_def();
  rpgl_begin_effect(frame, &rpgl_affix_schema, &def);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_affix(frame->world, &def));
}

/* ---- Affixes from other files than scripts ---- */

static int return_objection(rpgl_frame *frame, rpg_status status) {
  if (status == RPG_ERROR_LIMIT || status == RPG_ERROR_STATE) /* no fault of an affix */
    rpgl_fail_status(frame, status);
  lua_pushstring(frame->lua, status == RPG_OK ? NULL : rpg_error_message(frame->world));
  return 1;
}

static int check_affix(rpgl_frame *frame) {
  return return_objection(frame, rpg_check_affix(frame->world, lua_touserdata(frame->lua, 1)));
}

static int define_affixes(rpgl_frame *frame) {
  rpgl_begin_batch(frame);
  const rpg_status status = rpg_define_affixes(frame->world, lua_touserdata(frame->lua, 3));
  rpgl_end_batch(frame, status);
  return return_objection(frame, status);
}

void rpg_lua_push_affix_functions(lua_State *lua, int module) {
  static const rpgl_function definer = {"affix", define_affixes, 3};
  static const rpgl_function checker = {"affix", check_affix, 1};
  rpgl_frame frame = {.lua = lua, .binding = rpgl_binding_of_module(lua, module, definer.name)};
  rpgl_push_function(&frame, &definer, RPGL_NO_CLASS);
  rpgl_push_function(&frame, &checker, RPGL_NO_CLASS);
}

void rpg_lua_push_affix_options(lua_State *lua, const rpg_affix_def *def) {
  rpgl_push_options(lua, &rpgl_affix_schema, def);
}

/* ---- From tables ---- */

static const rpgl_word item_fields[] = {WORD_BASE, WORD_LEVEL, WORD_AFFIXES, NO_WORD};

/* Scripts may keep fields of their own in an item, but one letter from a real field is a typo. That
 * leaves the first letter or the last, which is far quicker to test. */
bool rpgl_is_own_item_field(const char *key) {
  enum { LOWER_CASE = 'a' - 'A' };
  static const rpg_bytes FIELDS[] = {{"base", 4}, {"level", 5}, {"affixes", 7}};
  const size_t length = strlen(key);
  rpg_speller speller = rpg_speller_start(key);
  for (size_t i = 0; length > 0 && i < RPGL_COUNT(FIELDS); i++) {
    const char *field = FIELDS[i].data;
    if ((key[0] | LOWER_CASE) == field[0] ||
        (key[length - 1] | LOWER_CASE) == field[FIELDS[i].size - 1])
      rpg_speller_offer(&speller, field);
  }
  return !speller.best || speller.distance > 1;
}

static bool is_own_field(rpgl_frame *frame, int key) {
  return rpgl_is_own_item_field(lua_tostring(frame->lua, key));
}

static void read_affix(rpgl_frame *frame, rpgl_input input, void *result) {
  rpg_item_affix *affix = result;
  if (input.type != LUA_TTABLE) {
    *affix = (rpg_item_affix){.name = rpgl_name(frame, input)};
    return;
  }
  const rpgl_schema schema = {.kind = "affix field",
                              .words = RPGL_WORD_LIST(WORD_NAME, WORD_PARAMS)};
  rpgl_options options;
  rpgl_read_options(frame, input, &schema, &options);
  affix->name = rpgl_name(frame, rpgl_option(&options, WORD_NAME));
  affix->params = rpgl_named_numbers(frame, rpgl_option(&options, WORD_PARAMS));
}

static rpg_number read_level(rpgl_frame *frame, const rpgl_options *options) {
  return rpgl_number_or(frame, rpgl_option(options, WORD_LEVEL), RPG_ONE);
}

static rpg_item read_item_fields(rpgl_frame *frame, rpgl_input base, const rpgl_options *options) {
  rpg_item item = {.base = rpgl_name(frame, base)};
  item.level = read_level(frame, options);
  item.affixes = rpgl_list(frame, rpgl_option(options, WORD_AFFIXES), sizeof(rpg_item_affix),
                           read_affix, &item.affix_count);
  return item;
}

void rpgl_read_item(rpgl_frame *frame, rpgl_input input, void *result) {
  static const rpgl_schema schema = {
      .kind = "item field", .words = item_fields, .allows = is_own_field};
  rpg_item *item = result;
  if (input.type == LUA_TSTRING) {
    *item = (rpg_item){.base = rpgl_name(frame, input), .level = RPG_ONE};
    return;
  }
  if (input.type != LUA_TTABLE)
    rpgl_fail_type(frame, input, "an item, as rpg.make and rpg.roll give");
  if (rpgl_read_plain_item(frame, input.index, item))
    return;
  rpgl_options options;
  rpgl_read_options(frame, input, &schema, &options);
  *item = read_item_fields(frame, rpgl_option(&options, WORD_BASE), &options);
}

/* ---- To tables ---- */

static void push_item(rpgl_frame *frame, const rpg_item *item) {
  lua_State *lua = frame->lua;
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  lua_createtable(lua, 0, 3);
  rpgl_set_name(frame, WORD_BASE, item->base);
  rpgl_set_number(frame, WORD_LEVEL, item->level);
  rpg_create_list(lua, rpgl_size_hint(item->affix_count));
  for (size_t i = 0; i < item->affix_count; i++) {
    const rpg_item_affix *affix = &item->affixes[i];
    lua_createtable(lua, 0, 2);
    rpgl_set_name(frame, WORD_NAME, affix->name);
    lua_createtable(lua, 0, rpgl_size_hint(affix->params.count));
    rpgl_set_named_numbers(frame, affix->params);
    rpgl_set_field(frame, WORD_PARAMS);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  rpgl_set_field(frame, WORD_AFFIXES);
}

void rpgl_push_gear(rpgl_frame *frame, rpg_gear_id gear) {
  if (rpgl_push_attachment(frame, RPG_HANDLE(gear)))
    return;
  rpg_item item;
  if (RPG_IS_NULL(gear) || rpg_inspect_gear(frame->world, gear, &item, NULL) != RPG_OK) {
    lua_pushnil(frame->lua);
    return;
  }
  push_item(frame, &item);
  rpgl_attach_top(frame, RPG_HANDLE(gear));
}

/* ---- Comparing with tables. Each function looks at the value on top. ---- */

static bool is_plain_table(rpgl_frame *frame, size_t size) {
  lua_State *lua = frame->lua;
  if (!lua_istable(lua, -1) || lua_getmetatable(lua, -1))
    return false;
  size_t count = 0;
  rpgl_charge_slots(frame, -1);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
    count++;
  return count == size;
}

static bool is_name(const rpgl_frame *frame, int index, rpg_name name) {
  const char *text = rpg_borrow_text(frame->world, name);
  return lua_type(frame->lua, index) == LUA_TSTRING &&
         lua_rawlen(frame->lua, index) == strlen(text) &&
         strcmp(lua_tostring(frame->lua, index), text) == 0;
}

static bool is_number(lua_State *lua, rpg_number number) {
  rpgl_push_number(lua, number);
  const bool is_same =
      lua_rawequal(lua, -1, -2) && lua_isinteger(lua, -1) == lua_isinteger(lua, -2);
  lua_pop(lua, 1);
  return is_same;
}

static bool is_affix(rpgl_frame *frame, const rpg_item_affix *affix) {
  lua_State *lua = frame->lua;
  const int table = lua_gettop(lua);
  if (!is_plain_table(frame, 2) || !rpgl_get_field(frame, table, WORD_NAME) ||
      !is_name(frame, -1, affix->name) || !rpgl_get_field(frame, table, WORD_PARAMS) ||
      !is_plain_table(frame, affix->params.count))
    return false;
  size_t matches = 0;
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    for (size_t i = 0; i < affix->params.count; i++) {
      matches += is_name(frame, -2, affix->params.items[i].name) &&
                 is_number(lua, affix->params.items[i].value);
    }
  }
  return matches == affix->params.count;
}

bool rpgl_is_item_of(rpgl_frame *frame, rpg_gear_id gear) {
  lua_State *lua = frame->lua;
  const int table = lua_gettop(lua);
  rpg_item item;
  bool is_same = rpg_inspect_gear(frame->world, gear, &item, NULL) == RPG_OK &&
                 is_plain_table(frame, 3) && rpgl_get_field(frame, table, WORD_BASE) &&
                 is_name(frame, -1, item.base) && rpgl_get_field(frame, table, WORD_LEVEL) &&
                 is_number(lua, item.level) && rpgl_get_field(frame, table, WORD_AFFIXES) &&
                 is_plain_table(frame, item.affix_count);
  const int affixes = lua_gettop(lua);
  for (size_t i = 0; is_same && i < item.affix_count; i++) {
    lua_rawgeti(lua, affixes, (lua_Integer)i + 1);
    is_same = is_affix(frame, &item.affixes[i]);
    lua_settop(lua, affixes);
  }
  lua_settop(lua, table);
  return is_same;
}

/* ---- Making items ---- */

static int make(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "item option",
                              .words = RPGL_WORD_LIST(WORD_LEVEL, WORD_AFFIXES)};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 2, "options"), &schema, &options);
  const rpg_item wanted = read_item_fields(frame, rpgl_argument(frame, 1, "base"), &options);
  rpg_item made;
  rpgl_check(frame, rpg_make_item(frame->world, &wanted, &made));
  push_item(frame, &made);
  return 1;
}

static uint32_t read_count(rpgl_frame *frame, rpgl_input input, uint32_t fallback) {
  return rpgl_given(input) ? (uint32_t)rpgl_integer(frame, input, 0, INT32_MAX) : fallback;
}

static rpg_roll_def read_roll_def(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "item option",
                              .words = RPGL_WORD_LIST(WORD_LEVEL, WORD_AFFIXES, WORD_MAX_PREFIXES,
                                                      WORD_MAX_SUFFIXES, WORD_TAGS, WORD_KEEP,
                                                      WORD_FORCE)};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 2, "options"), &schema, &options);
  rpg_roll_def def = rpg_default_roll_def();
  def.item.base = rpgl_name(frame, rpgl_argument(frame, 1, "base"));
  def.item.level = read_level(frame, &options);
  def.item.affixes = rpgl_list(frame, rpgl_option(&options, WORD_KEEP), sizeof(rpg_item_affix),
                               read_affix, &def.item.affix_count);
  def.max_prefixes = read_count(frame, rpgl_option(&options, WORD_MAX_PREFIXES), def.max_prefixes);
  def.max_suffixes = read_count(frame, rpgl_option(&options, WORD_MAX_SUFFIXES), def.max_suffixes);
  def.tags = rpgl_names(frame, rpgl_option(&options, WORD_TAGS));
  const rpgl_input force = rpgl_option(&options, WORD_FORCE);
  if (force.type == LUA_TSTRING)
    def.forced_tag = rpgl_name(frame, force);
  else if (rpgl_given(force) && force.type != LUA_TBOOLEAN)
    rpgl_fail_type(frame, force, "a tag or true");
  def.force = force.type == LUA_TSTRING || rpgl_boolean_or(frame, force, false);
  def.draws = read_count(frame, rpgl_option(&options, WORD_AFFIXES), def.force ? 1 : 0);
  return def;
}

static int roll(rpgl_frame *frame) {
  const rpg_roll_def def = read_roll_def(frame);
  rpg_item rolled;
  const rpg_status status = rpg_roll_affixes(frame->world, &def, &rolled);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  push_item(frame, &rolled);
  return 1;
}

static int affix_odds(rpgl_frame *frame) {
  const rpg_roll_def def = read_roll_def(frame);
  rpg_affix_chance_list odds;
  const rpg_status status = rpg_affix_odds(frame->world, &def, &odds);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  lua_createtable(frame->lua, 0, rpgl_size_hint(odds.count));
  for (size_t i = 0; i < odds.count; i++) {
    rpgl_push_name(frame, odds.items[i].name);
    lua_pushnumber(frame->lua, odds.items[i].chance);
    lua_rawset(frame->lua, -3);
  }
  return 1;
}

/* ---- Equipment ---- */

static int return_gear(rpgl_frame *frame, rpg_status status, rpg_gear_id gear) {
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  rpgl_push_gear(frame, gear);
  return 1;
}

static int equip(rpgl_frame *frame) {
  const rpgl_input item = rpgl_argument(frame, 2, "item");
  rpg_equip_def def = rpg_default_equip_def();
  rpgl_read_item(frame, item, &def.item);
  def.slot = rpgl_optional_name(frame, rpgl_argument(frame, 3, "slot"));
  def.attachment = item.type == LUA_TTABLE ? rpgl_anchor(frame, item.index) : 0;
  rpg_gear_id displaced = {0, 0};
  const rpg_status status = rpg_equip(frame->world, rpgl_self(frame), &def, &displaced);
  if (status != RPG_OK)
    rpgl_drop_anchor(frame->binding, def.attachment);
  return return_gear(frame, status, displaced);
}

static int unequip(rpgl_frame *frame) {
  const rpg_name slot = rpgl_name(frame, rpgl_argument(frame, 2, "slot"));
  rpg_gear_id removed = {0, 0};
  const rpg_status status = rpg_unequip(frame->world, rpgl_self(frame), slot, &removed);
  return return_gear(frame, status, removed);
}

static void push_item_in(rpgl_frame *frame, rpg_name slot) {
  rpg_gear_id gear;
  rpgl_check_read(frame, 1, rpg_find_gear(frame->world, rpgl_self(frame), slot, &gear));
  rpgl_push_gear(frame, gear);
}

static int find_item(rpgl_frame *frame) {
  push_item_in(frame, rpgl_name(frame, rpgl_argument(frame, 2, "slot")));
  return 1;
}

static int list_equipment(rpgl_frame *frame) {
  rpg_name_list slots;
  rpgl_check_read(frame, 1, rpg_list_slots(frame->world, rpgl_self(frame), &slots));
  lua_createtable(frame->lua, 0, rpgl_size_hint(slots.count));
  for (size_t i = 0; i < slots.count; i++) {
    rpgl_push_name(frame, slots.items[i]);
    push_item_in(frame, slots.items[i]);
    lua_rawset(frame->lua, -3);
  }
  return 1;
}

void rpgl_open_items(rpgl_frame *frame) {
  static const rpgl_function functions[] = {
      {"item", define_item, 2}, {"affix", define_affix, 2},    {"make", make, 2},
      {"roll", roll, 2},        {"affix_odds", affix_odds, 2}, {0}};
  static const rpgl_function methods[] = {{"equip", equip, 3},
                                          {"unequip", unequip, 2},
                                          {"item", find_item, 2},
                                          {"equipment", list_equipment, 1},
                                          {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
