/* Applying a load's `rename` and `drop` to the names in scripts' tables.
 *
 * Items are plain data, so those in a save's tables must follow `rename` and `drop` too, and have
 * their names checked as worn ones do.
 *
 * Any table with a text as `base` follows a renaming. Only one that also has a table as `affixes`
 * is surely an item, and can fail a load or be dropped. An item is *outdated* if it names what is
 * not defined even when it is saved, as after a reload. It fails no load, or the world that was
 * saved could not be loaded. */
#include <string.h>

#include "base/outputs.h"
#include "persist/persist.h"
#include "persist/writer.h"

/* ---- Saving ---- */

/* Null unless it is a string. */
static const char *text_of(rpgv_value value) {
  return rpgv_type(value) == LUA_TSTRING ? value.as.string->text : NULL;
}

static rpgv_value field_of(const rpgl_writer *out, rpgv_value table, rpgl_word word) {
  rpgl_push_word(out->frame, word);
  const rpgv_value key = rpgv_pop(out->frame->lua);
  return table.tag == RPGV_TABLE ? rpgv_get(out->frame->lua, table.as.table, key) : RPGV_NIL;
}

static bool is_outdated_affix(const rpgl_writer *out, rpgv_value affix) {
  const char *name = text_of(affix.tag == RPGV_TABLE ? field_of(out, affix, WORD_NAME) : affix);
  const rpgv_value params = field_of(out, affix, WORD_PARAMS);
  bool is_outdated = name && !rpg_saving_defines(out->saving, RPG_DEFINITION_AFFIX, name);
  if (name && params.tag == RPGV_TABLE) {
    RPGV_EACH_PAIR (pair, params.as.table) {
      const char *param = text_of(pair.at.key);
      is_outdated |= param && !rpg_saving_defines_param(out->saving, name, param);
    }
  }
  return is_outdated;
}

bool rpgl_is_outdated_item(const rpgl_writer *out, rpgv_table *table) {
  const char *base = text_of(field_of(out, rpgv_of_table(table), WORD_BASE));
  const rpgv_value affixes = base ? field_of(out, rpgv_of_table(table), WORD_AFFIXES) : RPGV_NIL;
  if (affixes.tag != RPGV_TABLE)
    return false;
  bool is_outdated = !rpg_saving_defines(out->saving, RPG_DEFINITION_ITEM, base);
  RPGV_EACH_PAIR (pair, affixes.as.table)
    is_outdated |= is_outdated_affix(out, pair.at.value);
  return is_outdated;
}

/* ---- Loading. Each function is for the value on top. ---- */

/* New keys wait on the stack, since a walk must not add any, and one may be another's old name. */
void rpgl_rename_keys(lua_State *lua, rpgl_rename_fn *rename, void *context) {
  const int table = lua_gettop(lua);
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
    const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
    const char *renamed = name ? rename(context, name) : NULL;
    if (renamed == name)
      continue;
    luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_rawset(lua, table);
    if (renamed) {
      lua_pushstring(lua, renamed);
      lua_pushvalue(lua, -2);
      lua_rotate(lua, -4, 2);
    }
  }
  while (lua_gettop(lua) > table)
    lua_rawset(lua, table);
}

typedef struct updater {
  rpgl_frame *frame;
  rpg_loading *loading;
  /* On the stack: whether each table that has been updated is kept. Items can share their parts,
   * which must not be renamed twice. */
  int verdicts;
  bool is_checked; /* the current item's names have been checked */
  bool has_dropped;
} updater;

static bool is_dropped(const updater *self, int index) {
  lua_State *lua = self->frame->lua;
  lua_pushvalue(lua, index);
  const bool dropped = lua_rawget(lua, self->verdicts) == LUA_TBOOLEAN && !lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return dropped;
}

static void set_verdict(const updater *self, int table, bool is_kept) {
  lua_pushvalue(self->frame->lua, table);
  lua_pushboolean(self->frame->lua, is_kept);
  lua_rawset(self->frame->lua, self->verdicts);
}

static bool is_first_visit(const updater *self, int table) {
  lua_State *lua = self->frame->lua;
  lua_pushvalue(lua, table);
  const bool is_first = lua_rawget(lua, self->verdicts) == LUA_TNIL;
  lua_pop(lua, 1);
  if (is_first)
    set_verdict(self, table, true);
  return is_first;
}

/* Replaces the string with its new name. False, leaving it, if it is dropped. */
static bool rename_top(const updater *self, rpg_definition_kind kind) {
  lua_State *lua = self->frame->lua;
  const char *name = lua_tostring(lua, -1);
  const char *renamed = rpg_loading_rename(self->loading, kind, name);
  if (renamed && self->is_checked)
    rpg_loading_require(self->loading, kind, renamed);
  if (renamed && renamed != name) {
    lua_pop(lua, 1);
    lua_pushstring(lua, renamed);
  }
  return renamed != NULL;
}

static bool rename_field(const updater *self, rpgl_word word, rpg_definition_kind kind) {
  rpgl_frame *frame = self->frame;
  if (rpgl_get_field(frame, lua_gettop(frame->lua), word) != LUA_TSTRING) {
    lua_pop(frame->lua, 1);
    return true;
  }
  const bool is_kept = rename_top(self, kind);
  rpgl_set_field(frame, word);
  return is_kept;
}

typedef struct affix_updater {
  const updater *item;
  const char *name;
} affix_updater;

static const char *rename_param(void *context, const char *name) {
  const affix_updater *affix = context;
  const char *renamed = rpg_loading_rename_param(affix->item->loading, affix->name, name);
  if (renamed && affix->item->is_checked)
    rpg_loading_require_param(affix->item->loading, affix->name, renamed);
  return renamed;
}

static void rename_params(const updater *self) {
  lua_State *lua = self->frame->lua;
  const int entry = lua_gettop(lua);
  if (rpgl_get_field(self->frame, entry, WORD_NAME) == LUA_TSTRING &&
      rpgl_get_field(self->frame, entry, WORD_PARAMS) == LUA_TTABLE &&
      is_first_visit(self, entry + 2))
    rpgl_rename_keys(lua, rename_param, &(affix_updater){self, lua_tostring(lua, entry + 1)});
  lua_settop(lua, entry);
}

/* For an entry of `affixes`. False if it is dropped. */
static bool update_affix(const updater *self, int type) {
  if (type != LUA_TTABLE)
    return type != LUA_TSTRING || rename_top(self, RPG_DEFINITION_AFFIX);
  const int entry = lua_gettop(self->frame->lua);
  if (!is_first_visit(self, entry))
    return !is_dropped(self, entry);
  const bool is_kept = rename_field(self, WORD_NAME, RPG_DEFINITION_AFFIX);
  if (is_kept)
    rename_params(self);
  set_verdict(self, entry, is_kept);
  return is_kept;
}

static bool is_kept_element(const updater *self, int type) {
  return type != LUA_TTABLE || !is_dropped(self, -1);
}

/* Closes the gaps. `keeps` may replace the element. */
static void filter_list(const updater *self, bool (*keeps)(const updater *, int type)) {
  lua_State *lua = self->frame->lua;
  const int list = lua_gettop(lua);
  lua_Integer kept = 0;
  lua_Integer count = 0;
  for (int type = 0; (type = lua_rawgeti(lua, list, count + 1)) != LUA_TNIL; count++) {
    if (keeps(self, type))
      lua_rawseti(lua, list, ++kept);
    lua_settop(lua, list);
  }
  lua_settop(lua, list);
  for (; count > kept; count--) {
    lua_pushnil(lua);
    lua_rawseti(lua, list, count);
  }
}

/* rpg.loot gives a unique item the name of its own affix, by which sets know it. */
static void rename_unique(const updater *self, int item) {
  lua_State *lua = self->frame->lua;
  lua_pushliteral(lua, "unique");
  lua_pushvalue(lua, -1);
  const char *name = lua_rawget(lua, item) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
  const char *renamed = name ? rpg_loading_rename(self->loading, RPG_DEFINITION_AFFIX, name) : NULL;
  lua_pop(lua, 1);
  if (renamed && renamed != name) {
    lua_pushstring(lua, renamed);
    lua_rawset(lua, item);
  } else {
    lua_pop(lua, 1);
  }
}

/* It may leave more values on the stack. */
static void update_if_item(updater *self, const rpg_branch *saved) {
  lua_State *lua = self->frame->lua;
  const int item = lua_gettop(lua);
  /* Content has today's names already. */
  if (rpgl_get_field(self->frame, item, WORD_BASE) != LUA_TSTRING ||
      rpgl_content_of(self->frame, rpgv_at(lua, item)))
    return;
  const bool is_outdated = rpg_branch_flag(rpg_branch_member(saved, "outdated"));
  const bool has_affixes = rpgl_get_field(self->frame, item, WORD_AFFIXES) == LUA_TTABLE;
  self->is_checked = has_affixes && !is_outdated;
  lua_pushvalue(lua, item);
  const bool is_kept = rename_field(self, WORD_BASE, RPG_DEFINITION_ITEM);
  lua_pop(lua, 1);
  if (has_affixes)
    rename_unique(self, item);
  if (has_affixes && !is_kept) {
    set_verdict(self, item, false);
    self->has_dropped = true;
  } else if (has_affixes && is_first_visit(self, item + 2)) {
    filter_list(self, update_affix);
  }
}

static void remove_dropped(const updater *self) {
  lua_State *lua = self->frame->lua;
  const int table = lua_gettop(lua);
  filter_list(self, is_kept_element);
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
    if (is_dropped(self, -2) || is_dropped(self, -1)) {
      lua_pushvalue(lua, -2);
      lua_pushnil(lua);
      lua_rawset(lua, table);
    }
  }
}

void rpgl_update_items(rpgl_frame *frame, const rpg_branch *list, size_t count) {
  lua_State *lua = frame->lua;
  const int objects = lua_gettop(lua);
  lua_newtable(lua);
  updater self = {frame, .verdicts = objects + 1};
  self.loading = list->loading;
  for (rpg_branch saved = {0}; rpg_branch_next_item(list, &saved);) {
    if (lua_rawgeti(lua, objects, (lua_Integer)saved.index + 1) == LUA_TTABLE)
      update_if_item(&self, &saved);
    lua_settop(lua, self.verdicts);
  }
  for (size_t i = 0; i < count && self.has_dropped; i++) {
    if (lua_rawgeti(lua, objects, (lua_Integer)i + 1) == LUA_TTABLE)
      remove_dropped(&self);
    lua_settop(lua, self.verdicts);
  }
  lua_settop(lua, objects);
}
