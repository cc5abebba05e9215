/* From the engine to the table. The way back is event_changes.c. */
#include "api/event_tables.h"

#include "api/api.h"
#include "api/effects.h"
#include "api/entities.h"
#include "base/handles.h"

/* ---- ev.parts ---- */

size_t rpgl_part_position(rpgl_frame *frame, rpg_name_list types, int key) {
  const rpg_name name = rpgl_name(frame, rpgl_argument(frame, key, "damage type"));
  for (size_t i = 0; i < types.count; i++)
    if (RPG_SAME(types.items[i], name))
      return i;
  rpg_speller speller = rpg_speller_start(rpg_borrow_text(frame->world, name));
  rpgl_offer_definitions(frame, &speller, RPG_DEFINITION_DAMAGE_TYPE);
  rpgl_fail_unknown(frame, "damage type", &speller);
}

rpg_name_list rpgl_damage_types(rpgl_frame *frame) {
  rpg_name_list types;
  rpgl_check(frame, rpg_list_definitions(frame->world, RPG_DEFINITION_DAMAGE_TYPE, &types));
  return types;
}

static int read_absent_part(rpgl_frame *frame) {
  rpgl_part_position(frame, rpgl_damage_types(frame), 2);
  lua_pushinteger(frame->lua, 0);
  return 1;
}

static int add_part(rpgl_frame *frame) {
  rpgl_table(frame, rpgl_argument(frame, 1, "parts"));
  rpgl_part_position(frame, rpgl_damage_types(frame), 2);
  lua_settop(frame->lua, 3);
  lua_rawset(frame->lua, 1);
  return 0;
}

bool rpgl_is_own_parts(rpgl_frame *frame) {
  if (!lua_getmetatable(frame->lua, -1))
    return false;
  rpgl_push_ref(frame->lua, frame->binding->parts_metatable_ref);
  const bool is_own = lua_rawequal(frame->lua, -1, -2);
  lua_pop(frame->lua, 2);
  return is_own;
}

/* A table that a script has put in its place may be a shared constant, and is not written to. */
static void write_parts(rpgl_frame *frame, const rpg_event *event, bool is_new) {
  lua_State *lua = frame->lua;
  const int table = lua_gettop(lua);
  if (is_new || rpgl_get_field(frame, table, WORD_PARTS) != LUA_TTABLE ||
      !rpgl_is_own_parts(frame)) {
    is_new = true;
    lua_settop(lua, table);
    rpgl_push_word(frame, WORD_PARTS);
    lua_createtable(lua, 0, 1);
    rpgl_push_ref(lua, frame->binding->parts_metatable_ref);
    lua_setmetatable(lua, -2);
  }
  const rpg_name_list types = rpgl_damage_types(frame);
  for (size_t i = 0; i < types.count; i++) {
    const rpg_number amount = i < event->part_count ? event->parts[i] : 0;
    if (amount != 0 || !is_new) {
      rpgl_push_name(frame, types.items[i]);
      rpgl_push_number(lua, amount != 0 ? amount : RPG_NONE);
      lua_rawset(lua, -3);
    }
  }
  if (is_new)
    lua_rawset(lua, table);
  else
    lua_pop(lua, 1);
}

/* ---- The members. Each `write_` function writes into the table on top. ---- */

static void push_member(rpgl_frame *frame, const rpg_event *event, rpgl_word word) {
  const rpgl_member member = rpgl_member_of(event, word);
  switch (member.kind) {
  case RPGL_MEMBER_NUMBER:
    rpgl_push_number(frame->lua, member.number);
    break;
  case RPGL_MEMBER_NAME:
    rpgl_push_name(frame, member.name);
    break;
  case RPGL_MEMBER_TEXT:
    lua_pushstring(frame->lua, member.text);
    break;
  case RPGL_MEMBER_ENTITY:
    rpgl_push_entity(frame, RPGL_ID(rpg_entity_id, &member));
    break;
  case RPGL_MEMBER_EFFECT:
    rpgl_push_effect(frame, event->buff);
    break;
  case RPGL_MEMBER_GEAR:
    rpgl_push_gear(frame, event->gear);
    break;
  }
}

/* An event only ever gains tags. */
static void write_tags(rpgl_frame *frame, const rpg_event *event, bool is_new) {
  const int table = lua_gettop(frame->lua);
  if (!is_new && rpgl_get_field(frame, table, WORD_TAGS) == LUA_TTABLE) {
    rpgl_add_to_set(frame, event->tags);
    lua_pop(frame->lua, 1);
    return;
  }
  lua_settop(frame->lua, table);
  rpgl_push_word(frame, WORD_TAGS);
  rpgl_push_set(frame, event->tags);
  lua_rawset(frame->lua, table);
}

static void write_plain_fields(rpgl_frame *frame, rpg_field_list fields) {
  for (size_t i = 0; i < fields.count; i++) {
    const rpg_field *field = &fields.items[i];
    rpgl_push_name(frame, field->name);
    if (field->type == RPG_FIELD_TEXT)
      lua_pushstring(frame->lua, field->text);
    else if (field->type == RPG_FIELD_ENTITY)
      rpgl_push_entity(frame, field->entity);
    else
      rpgl_push_value(frame->lua, field->number, field->type == RPG_FIELD_BOOLEAN);
    lua_rawset(frame->lua, -3);
  }
}

static void write_members(rpgl_frame *frame, const rpg_event *event, bool is_new) {
  for (const rpgl_word *member = rpgl_members_of(event); *member != NO_WORD; member++) {
    const bool stays = *member == WORD_SOURCE || *member == WORD_TARGET;
    if ((is_new || !stays) && (event->landed || !rpgl_comes_with_landing(*member))) {
      rpgl_push_word(frame, *member);
      push_member(frame, event, *member);
      lua_rawset(frame->lua, -3);
    }
  }
  if (rpgl_event_has_tags(event) && (is_new || event->tags.count > 0))
    write_tags(frame, event, is_new);
  if (event->shape == RPG_EVENT_HIT)
    write_parts(frame, event, is_new);
  else if (event->shape == RPG_EVENT_PLAIN && is_new)
    write_plain_fields(frame, event->fields);
}

void rpgl_push_event(rpgl_frame *frame, const rpg_event *event) {
  if (!event) {
    lua_pushnil(frame->lua);
  } else if (event->attachment != 0) {
    rpgl_push_ref(frame->lua, event->attachment);
  } else {
    const bool is_plain = event->shape == RPG_EVENT_PLAIN;
    lua_createtable(frame->lua, 0,
                    is_plain ? rpgl_size_hint(event->fields.count) : RPGL_MOST_EVENT_FIELDS);
    write_members(frame, event, true);
    rpg_attach_to_event(event, rpgl_anchor(frame, -1));
  }
}

/* ---- Reused tables ---- */

/* The engine has one list for each set of tags, until it next collects them. */
static void push_reused_tags(rpgl_frame *frame, rpg_name_list tags) {
  lua_State *lua = frame->lua;
  rpgl_push_ref(lua, frame->binding->tag_sets_ref);
  if (lua_rawgetp(lua, -1, tags.items) == LUA_TNIL) {
    lua_pop(lua, 1);
    rpgl_push_set(frame, tags);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, -3, tags.items);
  }
  lua_replace(lua, -2);
}

void rpgl_forget_reused_tags(const rpgl_binding *binding) {
  lua_State *lua = binding->spare;
  rpgl_push_ref(lua, binding->tag_sets_ref);
  for (lua_pushnil(lua); lua_next(lua, -2);) {
    lua_pop(lua, 1);
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, -4);
  }
  lua_pop(lua, 1);
}

static void push_reused_table(rpgl_frame *frame) {
  rpgl_binding *binding = frame->binding;
  rpgl_reserve(frame->lua, &binding->reused_event_refs, (binding->depth + 1) * sizeof(int));
  int *ref = (int *)binding->reused_event_refs.data + binding->depth;
  if (*ref == 0) {
    lua_newtable(frame->lua);
    rpgl_store(frame->lua, ref);
  }
  rpgl_push_ref_quickly(binding, frame->lua, *ref);
}

void rpgl_push_reused_event(rpgl_frame *frame, const rpg_event *event, const uint8_t *words,
                            size_t count) {
  push_reused_table(frame);
  for (size_t i = 0; i < count; i++) {
    const rpgl_word word = (rpgl_word)words[i];
    rpgl_push_word(frame, word);
    if (rpgl_has_word(rpgl_members_of(event), word))
      push_member(frame, event, word);
    else if (word == WORD_TAGS && rpgl_event_has_tags(event))
      push_reused_tags(frame, event->tags);
    else
      lua_pushnil(frame->lua);
    lua_rawset(frame->lua, -3);
  }
}

/* ---- Keeping in step ---- */

void rpgl_update_event(rpgl_frame *frame, const rpg_event *event) {
  rpgl_push_ref(frame->lua, event->attachment);
  write_members(frame, event, false);
  lua_pop(frame->lua, 1);
}

void rpgl_restore_event(rpgl_frame *frame, const rpg_event *event) {
  rpgl_push_ref(frame->lua, event->attachment);
  write_members(frame, event, true);
  rpgl_set_number(frame, WORD_CANCEL, RPG_NONE);
  lua_pop(frame->lua, 1);
}

rpg_number rpgl_event_field(rpgl_frame *frame, const rpg_event *event, rpg_name field) {
  rpgl_push_event(frame, event);
  rpgl_push_name(frame, field);
  switch (lua_rawget(frame->lua, -2)) {
  case LUA_TBOOLEAN:
    return lua_toboolean(frame->lua, -1) ? RPG_ONE : 0;
  case LUA_TNUMBER:
    return rpgl_number(frame, rpgl_top(frame, "field"));
  default:
    return 0;
  }
}

void rpgl_open_event_tables(rpgl_frame *frame) {
  static const rpgl_function metamethods[] = {
      {"__index", read_absent_part, 2}, {"__newindex", add_part, 3}, {0}};
  rpgl_push_metatable(frame, metamethods, RPGL_NO_CLASS);
  rpgl_store(frame->lua, &frame->binding->parts_metatable_ref);
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &frame->binding->tag_sets_ref);
}

/* ---- The plain fields of a script's event, for the host. Listing them allocates nothing in Lua,
 * so a host that listens runs the same scripts as one that does not. ---- */

static bool read_value(rpgl_frame *frame, rpg_field *field) {
  lua_State *lua = frame->lua;
  switch (lua_type(lua, -1)) {
  case LUA_TBOOLEAN:
    field->type = RPG_FIELD_BOOLEAN;
    field->number = lua_toboolean(lua, -1) ? RPG_ONE : 0;
    return true;
  case LUA_TNUMBER:
    field->type = RPG_FIELD_NUMBER;
    return rpg_number_from_double(lua_tonumber(lua, -1), &field->number);
  case LUA_TSTRING:
    field->type = RPG_FIELD_TEXT;
    field->text = lua_tostring(lua, -1);
    return true;
  default:
    break;
  }
  const rpgl_handle *handle = rpgl_to_handle(frame, -1, RPGL_ENTITY);
  if (handle) {
    field->type = RPG_FIELD_ENTITY;
    field->entity = RPGL_ID(rpg_entity_id, handle);
  }
  return handle != NULL;
}

static bool read_name(rpgl_frame *frame, rpg_field *field) {
  size_t length = 0;
  const char *text =
      lua_type(frame->lua, -2) == LUA_TSTRING ? lua_tolstring(frame->lua, -2, &length) : NULL;
  return text && rpg_borrow_name(frame->world, text, length, &field->name) == RPG_OK;
}

size_t rpgl_plain_fields(void *binding, const rpg_event *event, rpg_field *fields, size_t room) {
  rpgl_frame frame;
  rpgl_begin(&frame, ((rpgl_binding *)binding)->spare, binding, 0);
  lua_State *lua = frame.lua;
  size_t count = 0;
  rpgl_push_ref(lua, event->attachment);
  for (lua_pushnil(lua); (!fields || count < room) && lua_next(lua, -2); lua_pop(lua, 1)) {
    rpg_field field = {0};
    if (read_value(&frame, &field) && read_name(&frame, &field)) {
      if (fields)
        fields[count] = field;
      count++;
    }
  }
  lua_settop(lua, 0);
  return count;
}
