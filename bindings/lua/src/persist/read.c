/* The reading from its roots, and the steps of a load that the engine calls. */
#include "api/effects.h"
#include "api/entities.h"
#include "base/callbacks.h"
#include "base/outputs.h"
#include "base/protected_calls.h"
#include "calls/runs.h"
#include "content/loading.h"
#include "persist/persist.h"
#include "persist/reader.h"

/* ---- Hanging objects on the engine's state ---- */

/* Takes the table on top. */
static void attach_table(rpgl_frame *frame, rpg_saved_list list, rpg_saved_member member) {
  lua_State *lua = frame->lua;
  const uint32_t anchor =
      member.event ? member.event->attachment : rpg_attachment(frame->world, member.handle);
  if (list == RPG_SAVED_ENTITIES) {
    rpgl_load_entity_data(frame, RPGL_ID_OF(rpg_entity_id, member));
  } else if (list == RPG_SAVED_EFFECTS) {
    rpgl_push_effect(frame, RPGL_ID_OF(rpg_effect_id, member));
    if (!lua_isnil(lua, -1)) {
      lua_insert(lua, -2);
      lua_setiuservalue(lua, -2, RPGL_EFFECT_DATA);
    }
  } else if (anchor != 0) {
    lua_rawseti(lua, LUA_REGISTRYINDEX, anchor);
  } else if (member.event) {
    rpg_attach_to_event(member.event, rpgl_anchor(frame, -1));
  } else if (!RPG_IS_NULL(member.handle)) {
    rpgl_attach_top(frame, member.handle);
  }
}

/* For the handle on top, which is both the callback's ref and the attachment. */
static void attach_watcher(rpgl_frame *frame, rpg_branch position) {
  const uint32_t anchor = rpgl_anchor(frame, -1);
  if (!rpg_loading_attach_watcher(position, rpgl_callback_to(frame, anchor), anchor))
    rpgl_drop_anchor(frame->binding, anchor);
}

static void read_member_root(rpgl_loader *in, const rpg_branch *saved, rpg_saved_list list) {
  const rpg_branch position = rpg_branch_member(saved, rpgl_root_keys[list]);
  const rpg_saved_member member = rpg_branch_reference(position, list);
  const bool is_left_out = RPG_IS_NULL(member.handle) && !member.event;
  size_t object = 0;
  if (!rpgl_read_position(in, rpg_branch_member(saved, "object"), &object) || is_left_out)
    return;
  if (in->is_import && list == RPG_SAVED_ENTITIES && member.position == 0)
    rpg_branch_reject(&position, "an export holds nothing of the world's");
  const int type = rpgl_push_object(in, object);
  const rpgl_handle *watcher = rpgl_to_handle(in->frame, -1, RPGL_WATCHER);
  if (list == RPG_SAVED_WATCHERS && watcher && RPG_SAME(watcher->id, member.handle)) {
    attach_watcher(in->frame, position);
  } else if (list != RPG_SAVED_WATCHERS && type == LUA_TTABLE) {
    attach_table(in->frame, list, member);
  } else {
    rpg_branch_reject(saved, list == RPG_SAVED_WATCHERS ? "its object is not that watcher"
                                                        : "its object is not a table");
  }
}

/* The `data` of an effect that had finished, which is empty but shared. */
static void read_finished_root(rpgl_loader *in, const rpg_branch *saved) {
  size_t effect = 0;
  size_t table = 0;
  if (rpgl_read_position(in, rpg_branch_member(saved, "finished"), &effect) &&
      rpgl_read_position(in, rpg_branch_member(saved, "object"), &table) &&
      rpgl_push_unreached(in, effect) == LUA_TUSERDATA &&
      rpgl_to_handle(in->frame, -1, RPGL_EFFECT) && rpgl_push_object(in, table) == LUA_TTABLE)
    lua_setiuservalue(in->frame->lua, -2, RPGL_EFFECT_DATA);
}

static void read_roots(rpgl_loader *in, const rpg_branch *roots) {
  const int top = lua_gettop(in->frame->lua);
  EACH_ITEM (root, roots) {
    rpg_branch_has_only(&root, " entity gear effect event watcher finished object ");
    for (rpg_saved_list list = 0; list < RPG_SAVED_LISTS; list++) {
      if (rpgl_root_keys[list] && rpg_branch_member(&root, rpgl_root_keys[list]).node) {
        read_member_root(in, &root, list);
        lua_settop(in->frame->lua, top);
      }
    }
    if (rpg_branch_member(&root, "finished").node) {
      read_finished_root(in, &root);
      lua_settop(in->frame->lua, top);
    }
  }
}

/* ---- Objects ---- */

static void list_objects(rpgl_loader *in) {
  in->objects = RPGL_WORK_NEW(&in->work, rpgl_object, in->list.value.size);
  EACH_ITEM (saved, &in->list) {
    const bool is_plain =
        saved.value.size == (size_t)(rpg_branch_member(&saved, "fields").node != NULL) +
                                (rpg_branch_member(&saved, "items").node != NULL);
    in->objects[in->count++] = (rpgl_object){
        .node = saved.node,
        .is_plain = is_plain,
        .is_variable = !is_plain && rpg_branch_flag(rpg_branch_member(&saved, "variable"))};
  }
}

/* Content is a root: the scripts reach it by their own ways. */
static void fill_content(rpgl_loader *in) {
  for (size_t i = 0; i < in->count && rpg_branch_is_sound(&in->list); i++) {
    if (in->objects[i].content) {
      const rpg_branch saved = rpgl_saved_object(in, i);
      rpgl_fill_content(in, &saved, in->objects[i].content);
    }
  }
}

static void fill_reached(rpgl_loader *in) {
  lua_State *lua = in->frame->lua;
  for (uint32_t next = in->first_to_fill; next != 0 && rpg_branch_is_sound(&in->list);
       next = in->objects[next - 1].next_to_fill) {
    const rpg_branch saved = rpgl_saved_object(in, next - 1);
    in->run = in->objects[next - 1].run;
    const int type = lua_rawgeti(lua, in->values, next);
    if (type == LUA_TTABLE)
      rpgl_fill_table(in, &saved);
    else if (type == LUA_TUSERDATA)
      rpgl_fill_handle(in, &saved);
    else if (!lua_iscfunction(lua, -1))
      rpgl_fill_closure(in, &saved);
    lua_pop(lua, 1);
  }
  in->run = 0;
}

static void follow_renamings(rpgl_loader *in, const rpg_branch *roots) {
  lua_State *lua = in->frame->lua;
  const int top = lua_gettop(lua);
  lua_pushvalue(lua, in->values);
  rpgl_update_items(in->frame, &in->list, in->count);
  EACH_ITEM (root, roots) {
    size_t position = 0;
    if (rpg_branch_member(&root, rpgl_root_keys[RPG_SAVED_ENTITIES]).node &&
        rpgl_read_position(in, rpg_branch_member(&root, "object"), &position) &&
        rpgl_push_unreached(in, position) == LUA_TTABLE &&
        !(in->is_import && in->objects[position].content))
      rpgl_update_library_state(lua, in->loading);
    lua_settop(lua, top);
  }
  lua_settop(lua, top);
}

static void read_objects(rpgl_frame *frame, const rpg_branch *script) {
  lua_State *lua = frame->lua;
  const rpg_branch roots = rpg_branch_member(script, "tables");

  rpgl_loader in = {rpgl_push_workspace(frame, script->loading),
                    frame,
                    script->loading,
                    rpg_branch_member(script, "objects"),
                    .stacks = rpg_branch_member(script, "stacks"),
                    .is_import = rpg_loading_is_import(script->loading)};
  list_objects(&in);
  lua_createtable(lua, rpgl_size_hint(in.count), 0);
  in.values = lua_gettop(lua);
  lua_newtable(lua);
  in.kept = lua_gettop(lua);
  rpgl_read_code_lists(&in, script);
  rpgl_find_saved_content(&in);
  rpgl_place_code(&in, script);
  rpgl_make_in_order_of_age(&in, script);
  const bool has_variables = rpg_branch_flag(rpg_branch_member(script, "has_variables"));
  if (has_variables || rpg_branch_member(script, "declared").node)
    rpgl_read_declarations(frame, script);
  if (has_variables)
    rpgl_revert_content(frame);
  read_roots(&in, &roots);
  rpgl_update_items_of_effects(&in);
  if (!in.is_import) {
    fill_content(&in);
    rpgl_replace_placeholders(frame);
  }
  rpgl_read_stacks(&in); /* before any closure is filled, since those may share the runs' locals */
  fill_reached(&in);
  follow_renamings(&in, &roots);
  rpgl_read_shown_numbers(&in, script);
}

/* ---- The engine's calls ---- */

static void transfer_handles(rpgl_frame *frame, const rpg_loading *loading) {
  rpgl_begin_handle_transfer(frame);
  rpg_saved_member entity;
  for (size_t i = 0; rpg_loading_member(loading, RPG_SAVED_ENTITIES, i, &entity); i++)
    rpgl_transfer_handle(frame, RPGL_ID_OF(rpg_entity_id, entity), (uint64_t)entity.position);
}

#define SHARED_KEYS " stacks objects tables oldest_keys functions places outlines declared "

static void read_script(rpgl_frame *frame, void *argument) {
  const rpg_branch *script = argument;
  const bool is_import = rpg_loading_is_import(script->loading);
  luaL_checkstack(frame->lua, 4 * LUA_MINSTACK, NULL);
  if (frame->binding->guest)
    frame->binding->guest->fetch_globals(frame, NULL);
  if (!is_import)
    transfer_handles(frame, script->loading);
  if (script->node && rpg_branch_has_only(script, is_import ? SHARED_KEYS
                                                            : SHARED_KEYS
                                                      "has_variables modules shown last_shown "))
    read_objects(frame, script);
}

static rpg_status try_to_load(rpgl_binding *binding, rpgl_step *step, const rpg_branch *script) {
  if (!binding->content.is_tracked)
    return rpg_set_error(binding->world, RPG_ERROR_STATE,
                         "cannot restore the scripts' state: " RPGL_UNKNOWN_LUA);
  if (rpgl_try_undisturbed(binding, step, (void *)script) || !rpg_branch_is_sound(script))
    return RPG_OK;
  return rpg_set_error(binding->world, RPG_ERROR_LIMIT,
                       rpg_loading_is_import(script->loading)
                           ? "not enough memory to import"
                           : "not enough memory to load the save");
}

/* The game had required these in play, and this process may not have come to that. */
static void require_modules(rpgl_frame *frame, void *argument) {
  const rpg_branch *script = argument;
  lua_State *lua = frame->lua;
  const rpg_branch modules = rpg_branch_member(script, "modules");
  EACH_ITEM (saved, &modules) {
    const char *name = rpg_loading_rename_any(script->loading, rpg_branch_text(saved));
    rpgl_push_ref(lua, frame->binding->require_ref);
    lua_pushstring(lua, name);
    if (name && rpg_branch_is_sound(script) && lua_pcall(lua, 1, 0, 0) != LUA_OK) {
      rpg_loading_fail(
          script->loading, RPG_ERROR_UNKNOWN,
          lua_pushfstring(lua, "the save needs the module '%s', unless `drop` lists it: %s", name,
                          lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "it failed"));
    }
    lua_settop(lua, frame->scratch_slot);
  }
  if (frame->binding->guest) /* It has not seen the ends of those that define nothing. */
    rpgl_end_loading(frame->binding, NULL);
}

rpg_status rpgl_prepare_load(void *context, const rpg_branch *script) {
  rpgl_binding *binding = context;
  const bool has_variables =
      script->node && rpg_branch_flag(rpg_branch_member(script, "has_variables"));
  if (!has_variables)
    return RPG_OK;
  if (binding->content.is_incomplete)
    return rpg_set_error(binding->world, RPG_ERROR_LIMIT, "not enough memory to load the save");
  return try_to_load(binding, require_modules, script);
}

rpg_status rpgl_load_script(void *context, const rpg_branch *script) {
  rpgl_binding *binding = context;
  binding->is_loading_save = true;
  const rpg_status status = try_to_load(binding, read_script, script);
  binding->is_loading_save = false;
  return status;
}

void rpgl_end_load(void *context, rpg_load_outcome outcome) {
  rpgl_binding *binding = context;
  const bool has_replaced = outcome == RPG_LOAD_REPLACED_PLAY;
  rpgl_end_handle_transfer(binding, has_replaced);
  rpgl_end_content_load(binding, has_replaced);
  rpgl_end_identities(binding, has_replaced);
  rpgl_end_loading_runs(binding, outcome);
  if (has_replaced && binding->guest && !rpgl_try(binding, binding->guest->store_globals, NULL))
    rpg_warn(binding->world, "there was not enough memory to give the globals their saved values");
  binding->content.has_played |= outcome != RPG_LOAD_DISCARDED;
  rpgl_end_adoptions(binding, has_replaced);
  rpgl_end_declarations(binding, outcome);
}
