/* Saving and loading the declarations that were made in play: api/late_declarations.h. */
#include "api/late_declarations.h"
#include "base/protected_calls.h"
#include "persist/reader.h"
#include "persist/writer.h"

static const char *const KINDS[] = {"against", "tag_damage_type", "rule", NULL};

/* An export has only the tags for hits, which its modifiers may ask for. */
void rpgl_write_declarations(const rpgl_writer *out) {
  lua_State *lua = out->frame->lua;
  bool is_begun = false;
  rpgl_push_ref(lua, out->frame->binding->content.declared_ref);
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
    const rpgl_declaration declaration = rpgl_declaration_in(rpgv_pop(lua).as.string->text);
    if (out->is_export && declaration.kind != RPGL_DECLARES_AGAINST)
      continue;
    if (!is_begun)
      rpg_put_array(out->saving, "declared");
    is_begun = true;
    rpg_put_object(out->saving, NULL);
    rpg_put_text(out->saving, "by", KINDS[declaration.kind]);
    rpg_put_text(out->saving, "name", declaration.name);
    rpg_put_text(out->saving, "tag", declaration.tag[0] != '\0' ? declaration.tag : NULL);
    rpg_put_end(out->saving);
  }
  if (is_begun)
    rpg_put_end(out->saving);
  lua_pop(lua, 2);
}

/* Its name is null if the load drops it. */
static rpgl_declaration read_declaration(const rpg_branch *saved) {
  rpg_branch_has_only(saved, " by name tag ");
  const rpg_branch name = rpg_branch_member(saved, "name");
  rpgl_declaration declaration = {rpg_branch_choice(rpg_branch_member(saved, "by"), KINDS),
                                  rpg_branch_text(name), ""};
  rpg_branch_name(name);
  if (declaration.kind != RPGL_DECLARES_AGAINST && rpg_loading_is_import(saved->loading))
    rpg_branch_reject(saved, "an export declares only tags for hits");
  if (declaration.kind == RPGL_DECLARES_DAMAGE_TAG) {
    rpg_branch_name(rpg_branch_member(saved, "tag"));
    declaration.tag = rpg_branch_text(rpg_branch_member(saved, "tag"));
  }
  if (declaration.kind != RPGL_DECLARES_AGAINST && rpg_branch_is_sound(saved)) {
    const rpg_definition_kind kind =
        declaration.kind == RPGL_DECLARES_RULE ? RPG_DEFINITION_RULE : RPG_DEFINITION_DAMAGE_TYPE;
    declaration.name = rpg_loading_rename(saved->loading, kind, declaration.name);
    if (declaration.name)
      rpg_loading_require(saved->loading, kind, declaration.name);
  }
  return declaration;
}

void rpgl_read_declarations(rpgl_frame *frame, const rpg_branch *script) {
  const rpg_branch list = rpg_branch_member(script, "declared");
  lua_newtable(frame->lua);
  EACH_ITEM (saved, &list) {
    const rpgl_declaration declaration = read_declaration(&saved);
    if (declaration.name && rpg_branch_is_sound(&saved))
      rpgl_add_declaration(frame->lua, declaration);
  }
  rpgl_store(frame->lua, &frame->binding->content.loaded_declared_ref);
}

static void declare(rpgl_frame *frame, rpgl_declaration declaration) {
  const rpg_name name = rpg_intern(frame->world, declaration.name);
  rpg_status status = RPG_OK;
  if (declaration.kind == RPGL_DECLARES_AGAINST) {
    status = rpg_tag_hits_against(frame->world, name, NULL);
  } else if (declaration.kind == RPGL_DECLARES_DAMAGE_TAG) {
    const rpg_name tag = rpg_intern(frame->world, declaration.tag);
    status = rpg_tag_damage_type(frame->world, name, (rpg_name_list){&tag, 1});
  }
  rpg_report_error(frame->world, status, "a load");
}

/* Whether the list at `index` has the string on top. */
static bool has_item(lua_State *lua, int index) {
  lua_pushvalue(lua, -1);
  const bool has = lua_rawget(lua, index) != LUA_TNIL;
  lua_pop(lua, 1);
  return has;
}

/* A tag for hits does nothing until it is used, and then `rpg.against` has been called again. */
static void warn_of_later(rpgl_frame *frame, rpgl_declaration declaration) {
  if (declaration.kind == RPGL_DECLARES_AGAINST)
    return;
  const char *what = declaration.kind == RPGL_DECLARES_RULE ? "rule" : "a tag of the damage type";
  rpg_warn(frame->world, lua_pushfstring(frame->lua,
                                         "%s '%s' was defined after the game was saved, and a load "
                                         "does not take it back; define it before the first tick",
                                         what, declaration.name));
  lua_pop(frame->lua, 1);
}

static void merge_declarations(rpgl_frame *frame, void *outcome) {
  const bool has_replaced = *(rpg_load_outcome *)outcome == RPG_LOAD_REPLACED_PLAY;
  lua_State *lua = frame->lua;
  const int loaded = lua_gettop(lua) + 1;
  const int own = loaded + 1;
  luaL_checkstack(lua, 2 * RPGL_WORKING_SLOTS, NULL);
  if (rpgl_push_ref(lua, frame->binding->content.loaded_declared_ref) != LUA_TTABLE)
    return;
  rpgl_push_ref(lua, frame->binding->content.declared_ref);
  for (lua_Integer i = 1; lua_rawgeti(lua, own, i) != LUA_TNIL; i++, lua_settop(lua, own))
    if (has_replaced && !has_item(lua, loaded))
      warn_of_later(frame, rpgl_declaration_in(lua_tostring(lua, -1)));
  for (lua_Integer i = 1; lua_rawgeti(lua, loaded, i) != LUA_TNIL; i++, lua_settop(lua, own)) {
    const rpgl_declaration declaration = rpgl_declaration_in(lua_tostring(lua, -1));
    if (!has_item(lua, own))
      declare(frame, declaration);
    lua_pushvalue(lua, own);
    rpgl_add_declaration(lua, declaration);
  }
}

void rpgl_end_declarations(rpgl_binding *binding, rpg_load_outcome outcome) {
  if (outcome != RPG_LOAD_DISCARDED && !rpgl_try(binding, merge_declarations, &outcome))
    rpg_warn(binding->world, "there was not enough memory for the tags that the save declares");
  lua_pushboolean(binding->spare, false);
  rpgl_store(binding->spare, &binding->content.loaded_declared_ref);
}
