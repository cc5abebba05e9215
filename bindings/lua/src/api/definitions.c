/* What all definitions share; looking them up, and suggesting names. */
#include "api/definitions.h"

#include <string.h>

#include "api/api.h"
#include "base/guest.h"

/* Deeper than any options, and shallow enough for the C stack. */
enum { MAX_DEPTH = 32 };

/* The first four are in the order of rpg_value_kind. */
static const char *const kinds[] = {"stat",      "flag", "resource", "var",  "damage_type",
                                    "event",     "buff", "trait",    "item", "affix",
                                    "archetype", "rule", "ability",  NULL};
static const rpg_definition_kind engine_kinds[] = {
    RPG_DEFINITION_VALUE,  RPG_DEFINITION_VALUE,       RPG_DEFINITION_VALUE,
    RPG_DEFINITION_VALUE,  RPG_DEFINITION_DAMAGE_TYPE, RPG_DEFINITION_EVENT,
    RPG_DEFINITION_BUFF,   RPG_DEFINITION_TRAIT,       RPG_DEFINITION_ITEM,
    RPG_DEFINITION_AFFIX,  RPG_DEFINITION_ARCHETYPE,   RPG_DEFINITION_RULE,
    RPG_DEFINITION_ABILITY};

/* Replaces the value on top with a copy, and says whether there is a function in it. `copies` maps
 * the tables met so far to theirs. */
static bool copy_deeply(rpgl_frame *frame, int copies, int depth) {
  lua_State *lua = frame->lua;
  const rpgl_input original = rpgl_top(frame, "options");
  if (original.type != LUA_TTABLE)
    return original.type == LUA_TFUNCTION;
  bool has_function = false;
  if (depth > MAX_DEPTH)
    rpgl_fail(frame, "the options are nested more than %d tables deep", MAX_DEPTH);
  rpgl_table(frame, original);
  lua_pushvalue(lua, original.index);
  if (lua_rawget(lua, copies) == LUA_TNIL) {
    lua_pop(lua, 1);
    const size_t count = rpgl_count_entries(frame, original);
    const size_t items = lua_rawlen(lua, original.index) == count ? count : 0;
    lua_createtable(lua, rpgl_size_hint(items), rpgl_size_hint(count - items));
    lua_pushvalue(lua, original.index);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, copies);
    size_t slot = 0;
    for (lua_pushnil(lua); rpgl_next(frame, original.index, &slot); lua_pop(lua, 1)) {
      has_function |= copy_deeply(frame, copies, depth + 1);
      lua_pushvalue(lua, -2);
      lua_pushvalue(lua, -2);
      lua_rawset(lua, original.index + 1);
    }
  }
  lua_replace(lua, original.index);
  return has_function;
}

/* One table of copies serves each call in turn. It leaves its ref meanwhile, since an error would
 * leave it full. One that has grown is dropped, so that no call's charge depends on another. */
static bool push_copy(rpgl_frame *frame, int index) {
  enum { USUAL_TABLES = 4 };
  lua_State *lua = frame->lua;
  if (rpgl_push_ref(lua, frame->binding->copies_ref) != LUA_TTABLE) {
    lua_pop(lua, 1);
    lua_createtable(lua, 0, USUAL_TABLES);
  }
  const int copies = lua_gettop(lua);
  lua_pushboolean(lua, false);
  rpgl_store(lua, &frame->binding->copies_ref);
  lua_pushvalue(lua, index);
  const bool has_function = copy_deeply(frame, copies, 0);
  size_t count = 0;
  for (lua_pushnil(lua); lua_next(lua, copies); count++) {
    lua_copy(lua, -2, -1);
    lua_pushnil(lua);
    lua_rawset(lua, copies);
  }
  lua_insert(lua, copies);
  if (count <= USUAL_TABLES)
    rpgl_store(lua, &frame->binding->copies_ref);
  lua_settop(lua, copies);
  return has_function;
}

/* By name: the options or a function that gives them, or false while the engine has not taken
 * them. */
static void push_definitions_of(rpgl_frame *frame, const char *kind) {
  rpgl_push_ref(frame->lua, frame->binding->definitions_ref);
  luaL_getsubtable(frame->lua, -1, kind);
  lua_remove(frame->lua, -2);
}

void rpgl_forget_definitions(rpgl_frame *frame) {
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &frame->binding->definitions_ref);
}

void rpgl_keep_definitions(rpgl_frame *frame, int before) {
  lua_State *lua = frame->lua;
  const int top = lua_gettop(lua);
  for (size_t kind = 0; kinds[kind]; kind++) {
    push_definitions_of(frame, kinds[kind]);
    luaL_getsubtable(lua, before, kinds[kind]);
    for (lua_pushnil(lua); lua_next(lua, top + 2); lua_settop(lua, top + 3)) {
      const char *name = lua_tostring(lua, top + 3);
      lua_getfield(lua, top + 1, name);
      if (!lua_toboolean(lua, -1) &&
          rpg_is_defined(frame->world, engine_kinds[kind], rpg_intern(frame->world, name))) {
        lua_pushvalue(lua, top + 4);
        lua_setfield(lua, top + 1, name);
      }
    }
    lua_settop(lua, top);
  }
}

void rpgl_begin_definition(rpgl_frame *frame, const rpgl_schema *schema, void *def,
                           const char **name, const char **place) {
  *name = rpgl_text(frame, rpgl_argument(frame, 1, "name"));
  *place = rpgl_definition_place(frame);
  rpgl_read_fields(frame, rpgl_argument(frame, 2, "options"), schema, def);
}

void rpgl_begin_effect(rpgl_frame *frame, const rpgl_schema *schema, void *def) {
  rpg_effect_def *effect = (void *)((char *)def + schema->parent_offset);
  rpgl_begin_definition(frame, schema, def, &effect->name, &effect->place);
  rpgl_read_hooks(frame, rpgl_argument(frame, 2, "options"), effect);
}

/* The name is on top, above the definitions. Storing its options will then allocate nothing. */
static void reserve_name(lua_State *lua) {
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, -3) == LUA_TNIL) {
    lua_pushvalue(lua, -2);
    lua_pushboolean(lua, false);
    lua_rawset(lua, -5);
  }
  lua_pop(lua, 1);
}

static void note_running_files(rpgl_frame *frame, bool is_definition) {
  if (frame->binding->guest)
    frame->binding->guest->note_running_files(frame, is_definition);
}

void rpgl_copy_definition(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  note_running_files(frame, true);
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  push_definitions_of(frame, frame->function);
  lua_pushvalue(lua, 1);
  reserve_name(lua);
  const char *module = rpgl_running_module(frame);
  if (lua_isnil(lua, 2))
    lua_newtable(lua);
  else if (push_copy(frame, 2))
    rpgl_note_definition(frame, module);
  rpgl_check(frame, rpg_set_module(frame->world, module));
}

int rpgl_end_definition(rpgl_frame *frame, rpg_status status) {
  rpg_set_module(frame->world, NULL);
  rpgl_check(frame, status);
  lua_rawset(frame->lua, -3);
  return 0;
}

void rpgl_begin_batch(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  note_running_files(frame, true);
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  push_definitions_of(frame, frame->function);
  for (lua_Integer i = 1; lua_rawgeti(lua, 1, i) != LUA_TNIL; i++) {
    reserve_name(lua);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  rpgl_check(frame, rpg_set_module(frame->world, rpgl_running_module(frame)));
}

void rpgl_end_batch(rpgl_frame *frame, rpg_status status) {
  lua_State *lua = frame->lua;
  const int definitions = lua_gettop(lua);
  rpg_set_module(frame->world, NULL);
  for (lua_Integer i = 1; status == RPG_OK && lua_rawgeti(lua, 1, i) != LUA_TNIL; i++) {
    lua_pushvalue(lua, 2);
    lua_rawset(lua, definitions);
  }
  lua_settop(lua, definitions - 1);
}

bool rpgl_find_definition_kind(const char *word, rpg_definition_kind *kind) {
  for (size_t i = 0; kinds[i]; i++) {
    if (strcmp(kinds[i], word) == 0) {
      *kind = engine_kinds[i];
      return true;
    }
  }
  return false;
}

rpg_definition_kind rpgl_definition_kind(rpgl_frame *frame, rpgl_input word) {
  return engine_kinds[rpgl_choice(frame, word, kinds)];
}

static bool is_of_kind(rpgl_frame *frame, rpg_name name, int kind) {
  rpg_value_info info;
  return engine_kinds[kind] != RPG_DEFINITION_VALUE ||
         (rpg_inspect_value(frame->world, name, &info) == RPG_OK && (int)info.kind == kind);
}

static int list_definitions(rpgl_frame *frame) {
  const int kind = rpgl_choice(frame, rpgl_argument(frame, 1, "kind"), kinds);
  rpg_name_list names;
  rpgl_check(frame, rpg_list_definitions(frame->world, engine_kinds[kind], &names));
  rpg_charge(frame->world, names.count);
  lua_newtable(frame->lua);
  lua_Integer length = 0;
  for (size_t i = 0; i < names.count; i++) {
    if (is_of_kind(frame, names.items[i], kind)) {
      rpgl_push_name(frame, names.items[i]);
      lua_rawseti(frame->lua, -2, ++length);
    }
  }
  return 1;
}

/* A formula that is only a number is shown as one, since that is how scripts give it. */
static void set_formula(rpgl_frame *frame, rpgl_word word, const char *text) {
  if (text == NULL)
    return;
  if (lua_stringtonumber(frame->lua, text) == 0)
    lua_pushstring(frame->lua, text);
  rpgl_set_field(frame, word);
}

/* No script has given options to what comes with an ability, so they are read from the engine. */
static void push_options_of_part(rpgl_frame *frame, const rpg_ability_part *part, int kind) {
  lua_State *lua = frame->lua;
  lua_newtable(lua);
  set_formula(frame, WORD_BASE, part->base);
  set_formula(frame, WORD_MIN, part->min);
  set_formula(frame, WORD_DURATION, part->duration);
  set_formula(frame, WORD_PERIOD, part->period);
  rpgl_set_text(lua, "round", part->round == RPG_ROUND_FLOOR ? "floor" : NULL);
  rpgl_set_value(lua, "default", kind == RPG_VALUE_VARIABLE ? 0 : RPG_NONE, false);
  if (part->tags.count > 0) {
    RPGL_PUSH_LIST(lua, part->tags.count, i, rpgl_push_name(frame, part->tags.items[i]));
    rpgl_set_field(frame, WORD_TAGS);
  }
}

static int find_definition(rpgl_frame *frame) {
  const int kind = rpgl_choice(frame, rpgl_argument(frame, 1, "kind"), kinds);
  const char *name = rpgl_text(frame, rpgl_argument(frame, 2, "name"));
  push_definitions_of(frame, kinds[kind]);
  if (lua_getfield(frame->lua, -1, name) == LUA_TFUNCTION) {
    lua_pushstring(frame->lua, name);
    lua_call(frame->lua, 1, 1);
  }
  if (lua_istable(frame->lua, -1)) {
    push_copy(frame, lua_gettop(frame->lua));
    return 1;
  }
  const rpg_ability_part part = rpg_ability_part_named(frame->world, engine_kinds[kind], name);
  if (!RPG_IS_NULL(part.name) && is_of_kind(frame, part.name, kind))
    push_options_of_part(frame, &part, kind);
  else
    lua_pushnil(frame->lua);
  return 1;
}

static void offer_candidate(rpgl_frame *frame, rpgl_input input, rpg_speller *speller) {
  if (input.type != LUA_TSTRING)
    rpgl_fail_type(frame, input, "a list of strings");
  rpg_charge(frame->world, strlen(speller->word));
  rpg_speller_offer(speller,
                    lua_tostring(frame->lua, input.index)); /* The list keeps the string. */
}

static int suggest(rpgl_frame *frame) {
  rpg_speller speller = rpg_speller_start(rpgl_text(frame, rpgl_argument(frame, 1, "word")));
  const rpgl_input known = rpgl_argument(frame, 2, "known");
  const size_t count = rpgl_list_length(frame, known);
  for (size_t i = 0; i < count; i++) {
    offer_candidate(frame, rpgl_element(frame, known, i), &speller);
    lua_pop(frame->lua, 1);
  }
  if (!lua_pushstring(frame->lua, speller.best))
    return 1;
  lua_pushinteger(frame->lua, (lua_Integer)speller.distance);
  return 2;
}

void rpgl_open_definitions(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"definitions", list_definitions, 1},
                                            {"definition", find_definition, 2},
                                            {"suggest", suggest, 2},
                                            {0}};
  rpgl_add_functions(frame, functions);
  lua_pushboolean(frame->lua, false);
  rpgl_store(frame->lua, &frame->binding->copies_ref);
}

/* ---- What the running files define ---- */

const char *rpgl_running_module(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  const int top = lua_gettop(lua);
  const char *name = NULL;
  lua_Debug record;
  for (int level = 1; !name && lua_getstack(lua, level, &record); level++) {
    lua_getinfo(lua, "f", &record);
    const lua_CFunction function = lua_tocfunction(lua, -1);
    if (function && function == frame->binding->host.require && lua_getlocal(lua, &record, 1))
      name = lua_tostring(lua, -1);
    lua_settop(lua, top);
  }
  return name;
}

void rpgl_push_modules(rpgl_frame *frame) {
  const rpg_lua_host *host = &frame->binding->host;
  if (host->push_modules)
    host->push_modules(host->context, frame->lua);
  else
    luaL_getsubtable(frame->lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
}

/* Takes the two values on top. What a rule defines in play is not made again by running the files.
 */
static void add_unnamed(rpgl_frame *frame, const char *module) {
  lua_State *lua = frame->lua;
  rpgl_content_set *content = &frame->binding->content;
  const int top = lua_gettop(lua);
  if (content->is_tracked && !content->is_incomplete &&
      (module || !rpg_in_callback(frame->world))) {
    luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
    const bool is_of_module = module && content->is_loading; /* or it has let time pass */
    lua_pushstring(lua, is_of_module ? module : "");
    rpgv_push(lua, rpgv_of_table(rpgl_subtable(frame, content->unnamed_ref, rpgv_at(lua, -1))));
    const lua_Integer length = (lua_Integer)(lua_rawlen(lua, -1) / 2 * 2);
    for (int i = 1; i <= 2; i++) {
      lua_pushvalue(lua, top - 2 + i);
      lua_rawseti(lua, -2, length + i);
    }
    content->has_unnamed |= !is_of_module;
  }
  lua_settop(lua, top - 2);
}

void rpgl_note_definition(rpgl_frame *frame, const char *module) {
  lua_pushstring(frame->lua, frame->function);
  lua_pushvalue(frame->lua, 1);
  add_unnamed(frame, module);
}

void rpgl_note_callback(rpgl_frame *frame, int index) {
  note_running_files(frame, false);
  if (!frame->binding->content.is_loading) { /* A loading ends by walking all callbacks. */
    lua_pushvalue(frame->lua, index);
    lua_pushboolean(frame->lua, false);
    add_unnamed(frame, NULL);
  }
}
