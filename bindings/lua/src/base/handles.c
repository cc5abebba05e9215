/* Classes of handles, and their attachment to objects of the engine. */
#include "base/handles.h"

#include <string.h>

#include "base/options.h"

const char *rpgl_class_name(rpgl_class handle_class) {
  static const char *const names[RPGL_CLASS_COUNT] = {
      [RPGL_ENTITY] = "entity",   [RPGL_EFFECT] = "effect", [RPGL_MODIFIER] = "modifier",
      [RPGL_WATCHER] = "watcher", [RPGL_GRANT] = "grant",   [RPGL_TIMER] = "timer",
      [RPGL_DISPLAY] = "display"};
  return names[handle_class];
}

void rpgl_define_class(rpgl_frame *frame, rpgl_class handle_class,
                       const rpgl_function *metamethods) {
  enum { ENTITY_METHODS = 64 };
  lua_State *lua = frame->lua;
  rpgl_push_metatable(frame, metamethods, handle_class);
  lua_pushfstring(lua, "rpg.%s", rpgl_class_name(handle_class));
  lua_setfield(lua, -2, "__name");
  frame->binding->classes[handle_class].metatable = lua_topointer(lua, -1);
  lua_createtable(lua, 0, handle_class == RPGL_ENTITY ? ENTITY_METHODS : 0);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -3, "__methods");
  rpgl_store(lua, &frame->binding->classes[handle_class].methods_ref);
  rpgl_store(lua, &frame->binding->classes[handle_class].metatable_ref);
}

void *rpgl_new_handle(rpgl_frame *frame, rpgl_class handle_class, size_t size, int user_values) {
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  void *handle = lua_newuserdatauv(frame->lua, size, user_values);
  memset(handle, 0, size);
  rpgl_push_ref(frame->lua, frame->binding->classes[handle_class].metatable_ref);
  lua_setmetatable(frame->lua, -2);
  return handle;
}

bool rpgl_push_attachment(rpgl_frame *frame, rpg_handle id) {
  const uint32_t anchor = rpg_attachment(frame->world, id);
  if (anchor != 0)
    rpgl_push_ref_quickly(frame->binding, frame->lua, anchor);
  return anchor != 0;
}

void rpgl_attach_top(rpgl_frame *frame, rpg_handle id) {
  const uint32_t anchor = rpgl_anchor(frame, -1);
  const rpg_status status = rpg_attach(frame->world, id, anchor);
  if (status != RPG_OK) {
    rpgl_drop_anchor(frame->binding, anchor);
    rpgl_check(frame, status);
  }
}

/* ---- Members ---- */

bool rpgl_push_method(rpgl_frame *frame, rpgl_class handle_class) {
  rpgl_push_ref(frame->lua, frame->binding->classes[handle_class].methods_ref);
  lua_pushvalue(frame->lua, 2);
  return lua_rawget(frame->lua, -2) != LUA_TNIL;
}

rpg_speller rpgl_spell_member(rpgl_frame *frame, rpgl_class handle_class, const rpgl_word *fields) {
  rpg_speller speller = rpg_speller_start(rpgl_text(frame, rpgl_argument(frame, 2, "field")));
  rpgl_offer_words(&speller, fields);
  rpgl_push_ref(frame->lua, frame->binding->classes[handle_class].methods_ref);
  const rpgl_keys methods = rpgl_sorted_keys(frame, rpgl_top(frame, "methods"));
  for (size_t i = 0; i < methods.count; i++)
    rpg_speller_offer(&speller, methods.items[i].text);
  return speller;
}

void rpgl_fail_member(rpgl_frame *frame, rpgl_class handle_class, const rpg_speller *speller) {
  rpgl_fail_unknown(frame, lua_pushfstring(frame->lua, "%s field", rpgl_class_name(handle_class)),
                    speller);
}

int rpgl_return_method(rpgl_frame *frame, rpgl_class handle_class, const rpgl_word *fields) {
  if (!rpgl_push_method(frame, handle_class)) {
    const rpg_speller speller = rpgl_spell_member(frame, handle_class, fields);
    rpgl_fail_member(frame, handle_class, &speller);
  }
  return 1;
}

void rpgl_fail_assignment(rpgl_frame *frame, rpgl_class handle_class, const rpgl_word *fields) {
  if (!rpgl_has_word(fields, rpgl_word_at(frame, 2)))
    rpgl_return_method(frame, handle_class, fields);
  rpgl_fail(frame, "cannot assign the %s's '%s': it is read-only", rpgl_class_name(handle_class),
            lua_tostring(frame->lua, 2));
}

int rpgl_return_data(rpgl_frame *frame, int user_value) {
  if (lua_getiuservalue(frame->lua, 1, user_value) == LUA_TNIL) {
    lua_newtable(frame->lua);
    lua_pushvalue(frame->lua, -1);
    lua_setiuservalue(frame->lua, 1, user_value);
  }
  return 1;
}

void rpgl_assign_data(rpgl_frame *frame, int user_value) {
  const rpgl_input data = rpgl_argument(frame, 3, "data");
  if (data.type != LUA_TTABLE)
    rpgl_fail_type(frame, data, "a table");
  lua_pushvalue(frame->lua, data.index);
  lua_setiuservalue(frame->lua, 1, user_value);
}

/* ---- Removables ---- */

static const rpgl_word removable_fields[] = {WORD_VALID, NO_WORD};

static rpgl_class class_of_self(const rpgl_frame *frame) {
  return rpgl_running_receiver(frame->lua)->self_class;
}

static int remove_object(rpgl_frame *frame) {
  const rpg_status status = rpg_remove(frame->world, frame->self->id);
  rpgl_check(frame, status);
  lua_pushboolean(frame->lua, status == RPG_OK);
  return 1;
}

static int index_removable(rpgl_frame *frame) {
  if (rpgl_word_at(frame, 2) != WORD_VALID)
    return rpgl_return_method(frame, class_of_self(frame), removable_fields);
  lua_pushboolean(frame->lua, rpg_is_live(frame->world, frame->self->id));
  return 1;
}

static int assign_removable(rpgl_frame *frame) {
  rpgl_fail_assignment(frame, class_of_self(frame), removable_fields);
}

static int removable_to_string(rpgl_frame *frame) {
  lua_pushstring(frame->lua, rpgl_class_name(class_of_self(frame)));
  return 1;
}

void rpgl_add_remove_method(rpgl_frame *frame, rpgl_class handle_class) {
  static const rpgl_function methods[] = {{"remove", remove_object, 1}, {0}};
  rpgl_add_methods(frame, handle_class, methods);
}

void rpgl_open_removables(rpgl_frame *frame) {
  static const rpgl_class classes[] = {RPGL_MODIFIER, RPGL_WATCHER, RPGL_GRANT, RPGL_TIMER};
  static const rpgl_function metamethods[] = {{"__index", index_removable, 2},
                                              {"__newindex", assign_removable, 3},
                                              {"__tostring", removable_to_string, 1},
                                              {0}};
  for (size_t i = 0; i < RPGL_COUNT(classes); i++) {
    rpgl_define_class(frame, classes[i], metamethods);
    rpgl_add_remove_method(frame, classes[i]);
  }
}
