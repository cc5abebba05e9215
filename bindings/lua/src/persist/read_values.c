/* Reading one value, and making the objects that values refer to. */
#include <string.h>

#include "api/entities.h"
#include "base/outputs.h"
#include "persist/reader.h"

/* ---- Objects ---- */

rpg_branch rpgl_saved_object(const rpgl_loader *in, size_t position) {
  return rpg_branch_item(&in->list, position, in->objects[position].node);
}

bool rpgl_read_position(const rpgl_loader *in, rpg_branch branch, size_t *position) {
  *position = (size_t)rpg_branch_integer(branch, 0, (int64_t)in->count - 1);
  return rpg_branch_is_sound(&branch);
}

void rpgl_report_missing(const rpgl_loader *in, const char *format, const char *name) {
  lua_State *lua = in->frame->lua;
  const char *what = lua_pushfstring(lua, format, name);
  if (in->run != 0) {
    const rpg_branch stack =
        rpg_branch_item(&in->stacks, in->run - 1, in->stack_nodes[in->run - 1]);
    rpg_loading_refuse_run(rpg_branch_member(&stack, "run"),
                           lua_pushfstring(lua, "it holds %s", what));
  } else {
    rpg_loading_fail(
        in->loading, RPG_ERROR_UNKNOWN,
        lua_pushfstring(lua, "the %s holds %s; put that back, or %s with `rename` or `drop`",
                        in->is_import ? "export" : "save", what,
                        in->is_import ? "import" : "load"));
  }
  lua_pop(lua, 2);
}

/* False, with nothing pushed, if its code is gone. */
static bool push_new_object(rpgl_loader *in, const rpg_branch *saved, const char **label) {
  if (in->objects[saved->index].is_plain) {
    const size_t item_count = rpg_branch_member(saved, "items").value.size;
    lua_createtable(in->frame->lua, rpgl_size_hint(item_count),
                    rpgl_size_hint(rpg_branch_member(saved, "fields").value.size));
    rpgl_set_default_hint(in->frame, item_count);
  } else if (rpg_branch_member(saved, "handle").node) {
    rpgl_push_saved_handle(in->frame, saved);
  } else if (rpg_branch_member(saved, "function").node || rpg_branch_member(saved, "native").node) {
    return rpgl_push_saved_function(in, saved, label);
  } else {
    rpgl_push_saved_table(in->frame, saved);
  }
  return true;
}

int rpgl_push_unreached(rpgl_loader *in, size_t position) {
  lua_State *lua = in->frame->lua;
  rpgl_object *object = &in->objects[position];
  const rpg_branch saved = rpgl_saved_object(in, position);
  if (object->state == RPGL_BEING_MADE || object->is_variable) {
    rpg_branch_reject(&saved, "it cannot be a value there");
  } else if (object->state == RPGL_UNMADE) {
    const char *label = NULL;
    object->state = RPGL_BEING_MADE;
    if (push_new_object(in, &saved, &label)) {
      object->state = RPGL_MADE;
    } else {
      object->state = rpg_loading_rename_any(in->loading, label) ? RPGL_MISSING : RPGL_DROPPED;
      lua_pushstring(lua, label);
    }
    lua_rawseti(lua, in->values, (lua_Integer)position + 1);
  }
  if (object->state != RPGL_MADE || object->is_variable) {
    lua_pushnil(lua);
    return LUA_TNIL;
  }
  return lua_rawgeti(lua, in->values, (lua_Integer)position + 1);
}

int rpgl_push_object(rpgl_loader *in, size_t position) {
  lua_State *lua = in->frame->lua;
  rpgl_object *object = &in->objects[position];
  const int type = rpgl_push_unreached(in, position);
  if (object->state == RPGL_MISSING) {
    const bool is_code = lua_rawgeti(lua, in->values, (lua_Integer)position + 1) == LUA_TSTRING;
    rpgl_report_missing(in,
                        is_code ? "the function '%s', which is gone from the scripts or cannot be "
                                  "told from others like it"
                        : in->is_import
                            ? "%s, which is gone from the scripts or no longer used there, or "
                              "whose module this world has not required yet"
                            : "%s, which is gone from the scripts or no longer used there",
                        is_code ? lua_tostring(lua, -1) : rpgl_push_saved_name(in, position));
    lua_pop(lua, is_code ? 1 : 2);
  } else if (type != LUA_TNIL && !object->is_reached) {
    object->is_reached = true;
    object->run = in->run;
    *(in->last_to_fill ? &in->objects[in->last_to_fill - 1].next_to_fill : &in->first_to_fill) =
        (uint32_t)position + 1;
    in->last_to_fill = (uint32_t)position + 1;
  }
  return type;
}

/* ---- Values ---- */

static void push_bytes(lua_State *lua, rpg_branch saved) {
  static const char digits[] = "0123456789abcdef";
  const char *text = rpg_branch_text(saved);
  size_t length = strlen(text);
  if (length % 2 != 0 || strspn(text, digits) != length) {
    rpg_branch_reject(&saved, "it must be pairs of hexadecimal digits");
    length = 0;
  }
  luaL_Buffer buffer;
  char *bytes = luaL_buffinitsize(lua, &buffer, length / 2);
  for (size_t i = 0; i < length; i += 2) {
    bytes[i / 2] =
        (char)((strchr(digits, text[i]) - digits) * 16 + (strchr(digits, text[i + 1]) - digits));
  }
  luaL_pushresultsize(&buffer, length / 2);
}

static void push_tagged(rpgl_loader *in, const rpg_branch *saved) {
  lua_State *lua = in->frame->lua;
  rpg_branch tagged = {0};
  size_t position = 0;
  if (!rpg_branch_has_only(saved, " nil integer float bytes entity object ") ||
      saved->value.size != 1 || !rpg_branch_next_member(saved, &tagged)) {
    rpg_branch_reject(saved, "it must have exactly one key");
    lua_pushnil(lua);
  } else if (strcmp(tagged.key, "integer") == 0 || strcmp(tagged.key, "float") == 0) {
    rpgv_push(lua, (rpgv_value){{.integer = (lua_Integer)rpg_branch_bits(tagged)},
                                tagged.key[0] == 'i' ? RPGV_INTEGER : RPGV_FLOAT});
  } else if (strcmp(tagged.key, "bytes") == 0) {
    push_bytes(lua, tagged);
  } else if (strcmp(tagged.key, "entity") == 0) {
    const rpg_saved_member entity = rpg_branch_reference(tagged, RPG_SAVED_ENTITIES);
    rpgl_push_entity(in->frame, RPGL_ID_OF(rpg_entity_id, entity));
  } else if (strcmp(tagged.key, "object") == 0 && rpgl_read_position(in, tagged, &position)) {
    rpgl_push_object(in, position);
  } else {
    rpg_branch_flag(tagged);
    lua_pushnil(lua);
  }
}

int rpgl_push_saved(rpgl_loader *in, rpg_branch saved) {
  lua_State *lua = in->frame->lua;
  if (saved.value.kind == RPG_TREE_BOOLEAN)
    lua_pushboolean(lua, saved.value.integer != 0);
  else if (saved.value.kind == RPG_TREE_INTEGER)
    lua_pushinteger(lua, saved.value.integer);
  else if (saved.value.kind == RPG_TREE_REAL)
    lua_pushnumber(lua, saved.value.real);
  else if (saved.value.kind == RPG_TREE_TEXT)
    lua_pushlstring(lua, saved.value.text, saved.value.size);
  else
    push_tagged(in, &saved);
  return lua_type(lua, -1);
}

/* Pops a string. Long ones with the same bytes are one key but several objects, so the first stands
 * for all. */
static rpgv_value keep_string(const rpgl_loader *in) {
  lua_State *lua = in->frame->lua;
  rpgv_table *kept = rpgv_at(lua, in->kept).as.table;
  const rpgv_value string = rpgv_at(lua, -1);
  if (rpgv_is_nil(rpgv_get(lua, kept, string)))
    rpgv_set(lua, kept, string, string);
  lua_pop(lua, 1);
  return rpgv_get(lua, kept, string);
}

rpgv_value rpgl_keep_text(rpgl_loader *in, const char *text) {
  lua_pushstring(in->frame->lua, text);
  return keep_string(in);
}

/* An object is kept by the list of them, and an entity's handle by the engine. */
rpgv_value rpgl_read_saved(rpgl_loader *in, rpg_branch saved) {
  return rpgl_push_saved(in, saved) == LUA_TSTRING ? keep_string(in) : rpgv_pop(in->frame->lua);
}
