/* Reading the ages of objects, and the numbers that `tostring` has shown for them. */
#include "api/api.h"
#include "api/effects.h"
#include "persist/reader.h"
#include "vm/tables.h"

/* ---- Ages ---- */

/* `list` is RPG_SAVED_LISTS for objects. */
static void make_range(rpgl_loader *in, const rpg_branch *range, rpg_saved_list list, size_t first,
                       size_t count) {
  rpg_saved_member member;
  if (list == RPG_SAVED_LISTS ? first + count > in->count
                              : !rpg_loading_member(in->loading, list, first + count - 1, &member))
    rpg_branch_reject(range, "it goes past the end of its list");
  for (size_t i = first; i < first + count && rpg_branch_is_sound(range); i++) {
    if (list == RPG_SAVED_LISTS) {
      rpgl_push_unreached(in, i);
      lua_pop(in->frame->lua, 1);
    } else if (!rpg_loading_member(in->loading, list, i, &member) || RPG_IS_NULL(member.handle)) {
      continue;
    } else if (list == RPG_SAVED_GEAR) {
      rpgl_push_gear(in->frame, RPGL_ID_OF(rpg_gear_id, member));
      lua_pop(in->frame->lua, 1);
    } else if (in->is_import) {
      rpgl_push_effect(in->frame, RPGL_ID_OF(rpg_effect_id, member));
      lua_pop(in->frame->lua, 1);
    } else {
      rpgl_keep_age(in->frame, member.handle);
    }
  }
}

static rpg_saved_list list_of_range(const rpg_branch *range) {
  rpg_branch_has_only(range, " object gear effect count ");
  return rpg_branch_member(range, "gear").node     ? RPG_SAVED_GEAR
         : rpg_branch_member(range, "effect").node ? RPG_SAVED_EFFECTS
                                                   : RPG_SAVED_LISTS;
}

void rpgl_make_in_order_of_age(rpgl_loader *in, const rpg_branch *script) {
  const rpg_branch items = rpg_branch_member(script, "oldest_keys");
  size_t next_effect = 0;
  EACH_ITEM (item, &items) {
    const bool is_range = item.value.kind == RPG_TREE_OBJECT;
    const int64_t number = is_range ? 0 : rpg_branch_integer(item, -INT32_MAX, INT32_MAX);
    const rpg_saved_list list = is_range     ? list_of_range(&item)
                                : number < 0 ? RPG_SAVED_EFFECTS
                                             : RPG_SAVED_LISTS;
    size_t first = number < 0 ? next_effect : (size_t)number;
    size_t count = number < 0 ? (size_t)-number : 1;
    if (is_range) {
      const char *key = list == RPG_SAVED_LISTS ? "object" : rpgl_root_keys[list];
      first = (size_t)rpg_branch_integer(rpg_branch_member(&item, key), 0, INT32_MAX);
      count = (size_t)rpg_branch_integer(rpg_branch_member(&item, "count"), 1, INT32_MAX);
    }
    make_range(in, &item, list, first, count);
    next_effect = list == RPG_SAVED_EFFECTS ? first + count : next_effect;
  }
}

/* ---- Shown numbers ---- */

/* What only the main script holds keeps its number. Content has the save's, or none. */
void rpgl_read_shown_numbers(rpgl_loader *in, const rpg_branch *script) {
  lua_State *lua = in->frame->lua;
  rpgl_binding *binding = in->frame->binding;
  const rpg_branch last = rpg_branch_member(script, "last_shown");
  const rpg_branch list = rpg_branch_member(script, "shown");
  if (!rpg_branch_member(script, "has_variables").node)
    return;
  rpgv_table *numbers = rpgv_push_copy(lua, rpgl_table_in_ref(in->frame, binding->shown_ref));
  RPGV_EACH_PAIR (pair, numbers)
    if (rpgl_is_content(in->frame, pair.at.key))
      rpgv_set(lua, numbers, pair.at.key, RPGV_NIL);
  binding->loaded_last_shown = last.node ? rpg_branch_integer(last, 1, RPG_TREE_MAX_INTEGER) : 0;
  EACH_ITEM (item, &list) {
    size_t position = 0;
    rpg_branch_has_only(&item, " object number ");
    const int64_t number =
        rpg_branch_integer(rpg_branch_member(&item, "number"), 1, binding->loaded_last_shown);
    if (rpgl_read_position(in, rpg_branch_member(&item, "object"), &position)) {
      const bool is_there = rpgl_push_unreached(in, position) != LUA_TNIL;
      lua_pushinteger(lua, number);
      if (is_there)
        lua_rawset(lua, -3);
      else
        lua_pop(lua, 2);
    }
  }
  rpgl_store(lua, &binding->loaded_shown_ref);
}

static void empty(lua_State *lua, rpgl_buffer *buffer) {
  if (buffer->ref != 0) {
    lua_pushboolean(lua, false);
    rpgl_store(lua, &buffer->ref);
  }
  *buffer = (rpgl_buffer){.ref = buffer->ref};
}

void rpgl_end_identities(rpgl_binding *binding, bool succeeded) {
  lua_State *lua = binding->spare;
  if (succeeded) {
    const rpgl_buffer former = binding->effect_ages;
    binding->effect_ages = binding->loaded_effect_ages;
    binding->loaded_effect_ages = former;
  }
  empty(lua, &binding->loaded_effect_ages);
  if (rpgl_push_ref(lua, binding->loaded_shown_ref) == LUA_TTABLE && succeeded) {
    rpgl_store(lua, &binding->shown_ref);
    binding->last_shown = binding->loaded_last_shown;
  }
  lua_pushboolean(lua, false);
  rpgl_store(lua, &binding->loaded_shown_ref);
  lua_settop(lua, 0);
}
