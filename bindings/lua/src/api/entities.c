/* The fields of an entity's handle. */
#include "api/entities.h"

#include <string.h>

#include "api/api.h"
#include "rpg/internal/tree.h"

typedef struct entity_handle {
  rpgl_handle handle;
  uint64_t number;
  bool is_elsewhere; /* rpg_is_elsewhere(), for when the engine has forgotten the entity */
} entity_handle;

enum { NAME_VALUE = 1, DATA_VALUE = RPGL_ENTITY_DATA, USER_VALUES = RPGL_ENTITY_VALUES };

/* Beside these, x, y, z and team are values. */
static const rpgl_word fields[] = {WORD_ID,   WORD_NAME, WORD_VALID, WORD_ALIVE,
                                   WORD_DATA, WORD_TAGS, NO_WORD};

/* A key of the metatable, for those who have no binding at hand. */
enum { ENTITY_MARK = 0x72706765 };

void rpgl_push_entity_handle(rpgl_frame *frame, rpg_handle id, uint64_t number, const char *name) {
  entity_handle *handle = rpgl_new_handle(frame, RPGL_ENTITY, sizeof *handle, USER_VALUES);
  *handle = (entity_handle){{id}, number, false};
  lua_pushstring(frame->lua, name);
  lua_setiuservalue(frame->lua, -2, NAME_VALUE);
}

void rpgl_copy_entity_handle(lua_State *lua, int from, int to) {
  *(entity_handle *)lua_touserdata(lua, to) = *(const entity_handle *)lua_touserdata(lua, from);
  for (int user_value = 1; user_value <= USER_VALUES; user_value++) {
    lua_getiuservalue(lua, from, user_value);
    lua_setiuservalue(lua, to, user_value);
  }
}

/* Makes the handle on top, which stays there, the one handle of that entity. */
static void adopt_top(rpgl_frame *frame, rpg_handle id, uint64_t number) {
  rpgl_push_ref(frame->lua, frame->binding->entity_handles_ref);
  lua_pushvalue(frame->lua, -2);
  lua_rawseti(frame->lua, -2, (lua_Integer)number);
  lua_pop(frame->lua, 1);
  rpgl_attach_top(frame, id);
}

void rpgl_push_entity(rpgl_frame *frame, rpg_entity_id entity) {
  const rpg_handle id = {entity.index, entity.generation};
  if (!RPG_IS_NULL(id) && rpgl_push_attachment(frame, id))
    return;
  rpg_entity_info info;
  if (RPG_IS_NULL(id) || rpg_inspect_entity(frame->world, entity, &info) != RPG_OK) {
    lua_pushnil(frame->lua);
    return;
  }
  rpgl_push_entity_handle(frame, id, info.number, info.name ? info.name : "");
  adopt_top(frame, id, info.number);
}

void rpgl_push_entity_name(rpgl_frame *frame, int index) {
  lua_getiuservalue(frame->lua, index, NAME_VALUE);
}

rpg_entity_id rpgl_entity(rpgl_frame *frame, rpgl_input input) {
  const rpgl_handle *handle =
      input.type == LUA_TUSERDATA ? rpgl_to_handle(frame, input.index, RPGL_ENTITY) : NULL;
  if (!handle && input.type == LUA_TSTRING) { /* most likely the arguments are out of order */
    rpgl_fail(frame, "'%s' must be an entity, not '%s'", input.name,
              lua_tostring(frame->lua, input.index));
  }
  if (!handle)
    rpgl_fail_type(frame, input, "an entity");
  return RPGL_ID(rpg_entity_id, handle);
}

rpg_entity_id rpgl_source(rpgl_frame *frame, rpgl_input input) {
  rpg_entity_id id = rpgl_optional_entity(frame, input);
  if (RPG_IS_NULL(id) || rpg_is_live(frame->world, RPG_HANDLE(id)))
    return id;
  lua_State *lua = frame->lua;
  entity_handle *handle = lua_touserdata(lua, input.index);
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  rpgl_push_entity_name(frame, input.index);
  const rpg_status status = rpg_recall_entity(frame->world, handle->number, lua_tostring(lua, -1),
                                              handle->is_elsewhere, &id);
  lua_pop(lua, 1);
  if (status == RPG_OK && !RPG_SAME(id, handle->handle.id)) {
    handle->handle.id = RPG_HANDLE(id);
    lua_pushvalue(lua, input.index);
    adopt_top(frame, handle->handle.id, handle->number);
    lua_pop(lua, 1);
  }
  return id;
}

bool rpg_lua_entity_number(lua_State *lua, int index, uint64_t *number) {
  if (lua_type(lua, index) != LUA_TUSERDATA || !lua_checkstack(lua, 2))
    return false;
  const entity_handle *handle = lua_touserdata(lua, index);
  if (!lua_getmetatable(lua, index))
    return false;
  const bool is_entity = lua_rawgeti(lua, -1, ENTITY_MARK) != LUA_TNIL;
  lua_pop(lua, 2);
  if (is_entity && number)
    *number = handle->number;
  return is_entity;
}

bool rpgl_is_elsewhere(const rpgl_frame *frame, int index) {
  const entity_handle *handle = lua_touserdata(frame->lua, index);
  return handle->is_elsewhere ||
         rpg_is_elsewhere(frame->world, RPGL_ID(rpg_entity_id, &handle->handle));
}

void rpgl_mark_elsewhere(const rpgl_frame *frame, int index) {
  ((entity_handle *)lua_touserdata(frame->lua, index))->is_elsewhere = true;
}

static _Noreturn void fail_despawned(rpgl_frame *frame, int index) {
  const entity_handle *handle = lua_touserdata(frame->lua, index);
  const char *fate = rpgl_is_elsewhere(frame, index) ? "is in another world" : "was despawned";
  rpgl_push_entity_name(frame, index);
  rpgl_fail(frame, "entity '%s' (id %I) %s: only its id, name, valid and alive can be read",
            lua_tostring(frame->lua, -1), (lua_Integer)handle->number, fate);
}

void rpgl_check_read(rpgl_frame *frame, int index, rpg_status status) {
  if (status == RPG_ERROR_STALE || status == RPG_REFUSED_GONE)
    fail_despawned(frame, index);
  rpgl_check(frame, status);
}

bool rpgl_is_reserved_member(rpgl_frame *frame, int index) {
  /* Scripts may have taken these names before the methods did. */
  static const char *const yielding[] = {"max",        "equipment",      "add_tag",
                                         "remove_tag", "explain_damage", "what_if"};
  for (size_t i = 0; i < RPGL_COUNT(yielding); i++)
    if (strcmp(lua_tostring(frame->lua, index), yielding[i]) == 0)
      return false;
  rpgl_push_ref(frame->lua, frame->binding->classes[RPGL_ENTITY].methods_ref);
  lua_pushvalue(frame->lua, index);
  const bool is_method = lua_rawget(frame->lua, -2) != LUA_TNIL;
  lua_pop(frame->lua, 2);
  return is_method || rpgl_has_word(fields, rpgl_word_at(frame, index));
}

/* ---- Fields ---- */

/* All zeros once the engine has forgotten the entity. */
static rpg_entity_info inspect_self(rpgl_frame *frame) {
  rpg_entity_info info;
  if (rpg_inspect_entity(frame->world, rpgl_self(frame), &info) != RPG_OK)
    memset(&info, 0, sizeof info);
  return info;
}

static rpg_entity_info inspect_readable_self(rpgl_frame *frame) {
  const rpg_entity_info info = inspect_self(frame);
  rpgl_check_read(frame, 1, info.readable ? RPG_OK : RPG_ERROR_STALE);
  return info;
}

static _Noreturn void fail_field(rpgl_frame *frame) {
  inspect_readable_self(frame);
  rpg_speller speller = rpgl_spell_member(frame, RPGL_ENTITY, fields);
  const rpg_speller members = speller;
  speller = rpg_speller_start(members.word);
  rpgl_offer_definitions(frame, &speller, RPG_DEFINITION_VALUE);
  if (members.best)
    rpg_speller_offer(&speller, members.best);
  rpgl_fail_unknown(frame, "stat, field or method", &speller);
}

/* A declared value comes before a method of the same name. */
static int return_value_or_method(rpgl_frame *frame) {
  const rpgl_symbol *found = rpgl_find_value(frame, 2);
  if (found) {
    rpg_number value = 0;
    rpgl_check_read(frame, 1, rpg_get(frame->world, rpgl_self(frame), found->name, &value));
    rpgl_push_value(frame->lua, value, found->value_type == RPGL_BOOLEAN);
    return 1;
  }
  if (!rpgl_push_method(frame, RPGL_ENTITY))
    fail_field(frame);
  const bool is_reserved = rpgl_is_reserved_member(frame, 2);
  lua_pushvalue(frame->lua, -1);
  rpgl_symbol *method = rpgl_intern(frame, 2);
  method->may_be_shadowed = !is_reserved;
  rpg_keep_name(frame->world, method->name);
  rpgl_store(frame->lua, &method->entity_method_ref);
  return 1;
}

static int index_entity(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  switch (rpgl_word_at(frame, 2)) {
  case WORD_ID:
    lua_pushinteger(lua, (lua_Integer)((const entity_handle *)frame->self)->number);
    return 1;
  case WORD_NAME:
    rpgl_push_entity_name(frame, 1);
    return 1;
  case WORD_VALID:
    lua_pushboolean(lua, inspect_self(frame).valid);
    return 1;
  case WORD_ALIVE:
    lua_pushboolean(lua, inspect_self(frame).alive);
    return 1;
  case WORD_DATA:
    inspect_readable_self(frame);
    return rpgl_return_data(frame, DATA_VALUE);
  case WORD_TAGS:
    rpgl_push_set(frame, inspect_readable_self(frame).tags);
    rpgl_wrap_in_view(frame, "an entity's tags are read-only: use e:add_tag and e:remove_tag");
    return 1;
  default:
    return return_value_or_method(frame);
  }
}

RPGL_OUT_OF_LINE static int index_field_quickly(lua_State *lua, const rpgl_binding *binding,
                                                rpgl_word word) {
  const entity_handle *self = rpgl_sandbox_self(lua);
  const bool is_live = word != WORD_ID && rpg_is_live(binding->world, self->handle.id);
  if (word == WORD_ID) {
    lua_pushinteger(lua, (lua_Integer)self->number);
    return 1;
  }
  if (word == WORD_VALID) {
    lua_pushboolean(lua, is_live);
    return 1;
  }
  if (word == WORD_DATA && is_live && lua_getiuservalue(lua, 1, DATA_VALUE) == LUA_TTABLE)
    return 1;
  lua_settop(lua, 2);
  return rpgl_dispatch(lua);
}

/* The short cut for fields, and for values and methods that have been read before. */
static int index_entity_quickly(lua_State *lua) {
  const rpgl_binding *binding = rpgl_sandbox_binding(lua);
  *binding->tick_surcharge += RPGL_READ_SURCHARGE;
  const rpgl_symbol *symbol = rpgl_probe(binding, rpgv_address_at(lua, 2));
  if (symbol->entity_method_ref != 0 &&
      !(symbol->may_be_shadowed &&
        rpg_is_defined(binding->world, RPG_DEFINITION_VALUE, symbol->name))) {
    rpgv_push_registered(lua, symbol->entity_method_ref);
    return 1;
  }
  if (symbol->value_type == RPGL_NO_VALUE)
    return index_field_quickly(lua, binding, (rpgl_word)symbol->word);
  const rpgl_handle *handle = rpgl_sandbox_self(lua);
  const bool is_boolean = symbol->value_type == RPGL_BOOLEAN;
  rpg_number value = 0;
  if (rpg_get(binding->world, RPGL_ID(rpg_entity_id, handle), symbol->name, &value) != RPG_OK)
    return rpgl_dispatch(lua);
  rpgl_push_value(lua, value, is_boolean);
  return 1;
}

static void assign_value(rpgl_frame *frame, const rpgl_symbol *symbol) {
  const char *name = lua_tostring(frame->lua, 2);
  if (symbol->takes_modifiers) {
    rpgl_fail(frame, "cannot assign the %s '%s': use e:set_base(\"%s\", value) or e:modify",
              symbol->value_type == RPGL_BOOLEAN ? "flag" : "stat", name, name);
  }
  const rpg_number value = rpgl_value(frame, rpgl_argument(frame, 3, name), symbol);
  rpgl_check(frame, rpg_set(frame->world, rpgl_self(frame), symbol->name, value));
}

static int assign_entity(rpgl_frame *frame) {
  /* Were this to do nothing, a script would take from the entity what it still has. */
  if (rpgl_is_elsewhere(frame, 1))
    fail_despawned(frame, 1);
  const rpgl_symbol *symbol = rpgl_peek_symbol(frame, 2);
  if (symbol->word == WORD_DATA) {
    rpgl_assign_data(frame, DATA_VALUE);
    rpg_note_script_change(frame->world, rpgl_self(frame));
    return 0;
  }
  if (rpgl_has_word(fields, (rpgl_word)symbol->word))
    rpgl_fail_assignment(frame, RPGL_ENTITY, fields);
  if (symbol->value_type == RPGL_NO_VALUE)
    symbol = rpgl_find_value(frame, 2);
  if (symbol) {
    assign_value(frame, symbol);
    return 0;
  }
  if (!rpgl_push_method(frame, RPGL_ENTITY))
    fail_field(frame);
  rpgl_fail_assignment(frame, RPGL_ENTITY, fields);
}

/* The short cut for a number and a value that takes it. */
static int assign_entity_quickly(lua_State *lua) {
  rpgl_binding *binding = rpgl_sandbox_binding(lua);
  const rpgl_handle *handle = rpgl_sandbox_self(lua);
  const rpgl_symbol *symbol = rpgl_probe(binding, rpgv_address_at(lua, 2));
  rpg_number value = 0;
  if (symbol->value_type != RPGL_NUMBER || symbol->takes_modifiers ||
      !rpgl_to_number(lua, 3, &value))
    return rpgl_dispatch(lua);
  const rpg_status status =
      rpg_set(binding->world, RPGL_ID(rpg_entity_id, handle), symbol->name, value);
  if (RPG_IS_ERROR(status)) {
    rpgl_frame frame;
    rpgl_begin(&frame, lua, binding, 0);
    rpgl_fail_status(&frame, status);
  }
  return status == RPG_REFUSED_GONE ? rpgl_dispatch(lua) : 0;
}

static int entity_to_string(rpgl_frame *frame) {
  rpgl_push_entity_name(frame, 1);
  lua_pushfstring(frame->lua, "%s#%I", lua_tostring(frame->lua, -1),
                  (lua_Integer)((const entity_handle *)frame->self)->number);
  return 1;
}

void rpgl_open_entities(rpgl_frame *frame) {
  static const rpgl_function metamethods[] = {{"__index", index_entity, 2},
                                              {"__newindex", assign_entity, 3},
                                              {"__tostring", entity_to_string, 1},
                                              {0}};
  rpgl_define_class(frame, RPGL_ENTITY, metamethods);
  rpgl_push_ref(frame->lua, frame->binding->classes[RPGL_ENTITY].metatable_ref);
  rpgl_add_short_cut(frame, "__index", index_entity_quickly);
  rpgl_add_short_cut(frame, "__newindex", assign_entity_quickly);
  lua_pushboolean(frame->lua, true);
  lua_rawseti(frame->lua, -2, ENTITY_MARK);
}
