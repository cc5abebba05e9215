/* Reading the ages of objects, and the numbers that `tostring` has shown for them. */
#include "api/effects.h"
#include "api/items.h"
#include "saves/reader.h"
#include "vm/tables.h"

/* ---- Ages ---- */

static void make(rpgl_loader *in, rpg_saved_list list, size_t position) {
  rpg_saved_member member = {0};
  if (list == RPG_SAVED_LISTS) {
    rpgl_push_unreached(in, position);
  } else if (!rpg_loading_member(in->loading, list, position, &member) ||
             RPG_IS_NULL(member.handle)) {
    return;
  } else if (list == RPG_SAVED_GEAR) {
    rpgl_push_gear(in->frame, RPGL_ID_OF(rpg_gear_id, member));
  } else {
    rpgl_push_effect(in->frame, RPGL_ID_OF(rpg_effect_id, member));
  }
  lua_pop(in->frame->lua, 1);
}

static void make_range(rpgl_loader *in, const rpg_branch *range) {
  rpg_branch_has_only(range, " object gear effect count ");
  const rpg_saved_list list = rpg_branch_member(range, "gear").node     ? RPG_SAVED_GEAR
                              : rpg_branch_member(range, "effect").node ? RPG_SAVED_EFFECTS
                                                                        : RPG_SAVED_LISTS;
  const rpg_branch start =
      rpg_branch_member(range, list == RPG_SAVED_LISTS ? "object" : rpgl_root_keys[list]);
  const size_t first = (size_t)rpg_branch_integer(start, 0, INT32_MAX);
  const size_t end =
      first + (size_t)rpg_branch_integer(rpg_branch_member(range, "count"), 1, INT32_MAX);
  rpg_saved_member last;
  if (list == RPG_SAVED_LISTS ? end > in->count
                              : !rpg_loading_member(in->loading, list, end - 1, &last)) {
    rpg_branch_reject(range, "it goes past the end of its list");
  }
  for (size_t i = first; i < end && rpg_branch_is_sound(range); i++) {
    make(in, list, i);
  }
}

void rpgl_make_in_order_of_age(rpgl_loader *in, const rpg_branch *script) {
  const rpg_branch list = rpg_branch_member(script, "oldest_keys");
  EACH_ITEM (item, &list) {
    size_t position = 0;
    if (item.value.kind == RPG_TREE_OBJECT) {
      make_range(in, &item);
    } else if (rpgl_read_position(in, item, &position)) {
      make(in, RPG_SAVED_LISTS, position);
    }
  }
}

/* ---- Shown numbers ---- */

/* What only the main script holds keeps its number. Content has the save's, or none. */
void rpgl_read_shown_numbers(rpgl_loader *in, const rpg_branch *script) {
  lua_State *lua = in->frame->lua;
  rpgl_binding *binding = in->frame->binding;
  const rpg_branch last = rpg_branch_member(script, "last_shown");
  const rpg_branch list = rpg_branch_member(script, "shown");
  if (!rpg_branch_member(script, "has_variables").node) {
    return;
  }
  rpgv_table *numbers = rpgv_push_copy(lua, rpgl_table_in_ref(in->frame, binding->shown_ref));
  RPGV_EACH_PAIR (pair, numbers) {
    if (rpgl_content_of(in->frame, pair.at.key)) {
      rpgv_set(lua, numbers, pair.at.key, RPGV_NIL);
    }
  }
  binding->loaded_last_shown = last.node ? rpg_branch_integer(last, 1, RPG_TREE_MAX_INTEGER) : 0;
  EACH_ITEM (item, &list) {
    size_t position = 0;
    rpg_branch_has_only(&item, " object number ");
    const int64_t number =
        rpg_branch_integer(rpg_branch_member(&item, "number"), 1, binding->loaded_last_shown);
    if (rpgl_read_position(in, rpg_branch_member(&item, "object"), &position)) {
      const bool is_there = rpgl_push_unreached(in, position) != LUA_TNIL;
      lua_pushinteger(lua, number);
      if (is_there) {
        lua_rawset(lua, -3);
      } else {
        lua_pop(lua, 2);
      }
    }
  }
  rpgl_store(lua, &binding->loaded_shown_ref);
}

void rpgl_end_shown_numbers(rpgl_binding *binding, bool succeeded) {
  lua_State *lua = binding->spare;
  if (rpgl_push_ref(lua, binding->loaded_shown_ref) == LUA_TTABLE && succeeded) {
    rpgl_store(lua, &binding->shown_ref);
    binding->last_shown = binding->loaded_last_shown;
  }
  lua_pushboolean(lua, false);
  rpgl_store(lua, &binding->loaded_shown_ref);
  lua_settop(lua, 0);
}
