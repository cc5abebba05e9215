/* From the engine to the table. The way back is event_changes.c. */
#include "api/event_tables.h"

#include "api/api.h"
#include "api/effects.h"
#include "api/entities.h"
#include "api/items.h"

/* The fields of a hit that has landed, the largest event. */
enum { MOST_FIELDS = 8 };

/* ---- ev.parts ---- */

size_t rpgl_part_position(rpgl_frame *frame, rpg_name_list types, int key) {
  const rpg_name name = rpgl_name(frame, rpgl_argument(frame, key, "damage type"));
  for (size_t i = 0; i < types.count; i++) {
    if (RPG_SAME(types.items[i], name)) {
      return i;
    }
  }
  rpg_speller speller = rpg_speller_start(rpg_name_text(frame->world, name));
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

/* Whether the value on top is a table of parts that the binding made. */
static bool is_own_parts(rpgl_frame *frame) {
  if (!lua_getmetatable(frame->lua, -1)) {
    return false;
  }
  rpgl_push_ref(frame->lua, frame->binding->parts_metatable_ref);
  const bool is_own = lua_rawequal(frame->lua, -1, -2);
  lua_pop(frame->lua, 2);
  return is_own;
}

/* A table that a script has put in its place may be a shared constant, and is not written to. */
static void write_parts(rpgl_frame *frame, const rpg_event *event, bool is_new) {
  lua_State *lua = frame->lua;
  const int table = lua_gettop(lua);
  if (is_new || rpgl_get_field(frame, table, WORD_PARTS) != LUA_TTABLE || !is_own_parts(frame)) {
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
  if (is_new) {
    lua_rawset(lua, table);
  } else {
    lua_pop(lua, 1);
  }
}

/* ---- The members. Each function writes into the table on top. ---- */

static void write_entity(rpgl_frame *frame, rpgl_word word, rpg_entity_id entity) {
  rpgl_push_word(frame, word);
  rpgl_push_entity(frame, entity);
  lua_rawset(frame->lua, -3);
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
    if (field->type == RPG_FIELD_TEXT) {
      lua_pushstring(frame->lua, field->text);
    } else if (field->type == RPG_FIELD_ENTITY) {
      rpgl_push_entity(frame, field->entity);
    } else {
      rpgl_push_value(frame->lua, field->number, field->type == RPG_FIELD_BOOLEAN);
    }
    lua_rawset(frame->lua, -3);
  }
}

static void write_hit_or_heal(rpgl_frame *frame, const rpg_event *event, bool is_new) {
  const bool is_hit = event->shape == RPG_EVENT_HIT;
  if (is_new) {
    write_entity(frame, WORD_SOURCE, event->source);
    write_entity(frame, WORD_TARGET, event->target);
  }
  if (is_new || event->tags.count > 0) {
    write_tags(frame, event, is_new);
  }
  rpgl_set_number(frame, WORD_AMOUNT, event->amount);
  if (is_hit) {
    rpgl_set_name(frame, WORD_TYPE, event->type);
    write_parts(frame, event, is_new);
  }
  if (event->landed) {
    rpgl_set_number(frame, is_hit ? WORD_OVERKILL : WORD_OVERHEAL, event->excess);
  }
  if (event->landed && is_hit) {
    rpgl_set_number(frame, WORD_ABSORBED, event->absorbed);
  }
}

static void write_buff(rpgl_frame *frame, const rpg_event *event, bool is_new) {
  rpgl_set_name(frame, WORD_NAME, event->name);
  write_entity(frame, WORD_SOURCE, event->source);
  write_tags(frame, event, is_new);
  if (event->shape == RPG_EVENT_NEW_BUFF) {
    rpgl_set_number(frame, WORD_DURATION, event->duration);
    rpgl_set_number(frame, WORD_STACKS, RPG_INT(event->stacks));
    return;
  }
  rpgl_push_effect(frame, event->buff);
  rpgl_set_field(frame, WORD_BUFF);
  lua_pushstring(frame->lua, rpg_reason_name(event->reason));
  rpgl_set_field(frame, WORD_REASON);
  write_entity(frame, WORD_DISPELLER, event->dispeller);
}

static void write_members(rpgl_frame *frame, const rpg_event *event, bool is_new) {
  switch (event->shape) {
  case RPG_EVENT_PLAIN:
    if (is_new) {
      write_plain_fields(frame, event->fields);
    }
    break;
  case RPG_EVENT_HIT:
  case RPG_EVENT_HEAL:
    write_hit_or_heal(frame, event, is_new);
    break;
  case RPG_EVENT_NEW_BUFF:
  case RPG_EVENT_BUFF:
    write_buff(frame, event, is_new);
    break;
  case RPG_EVENT_GEAR:
    rpgl_push_gear(frame, event->gear);
    rpgl_set_field(frame, WORD_ITEM);
    rpgl_set_name(frame, WORD_SLOT, event->name);
    break;
  }
}

void rpgl_push_event(rpgl_frame *frame, const rpg_event *event) {
  if (!event) {
    lua_pushnil(frame->lua);
  } else if (event->attachment != 0) {
    rpgl_push_ref(frame->lua, event->attachment);
  } else {
    const bool is_plain = event->shape == RPG_EVENT_PLAIN;
    lua_createtable(frame->lua, 0, is_plain ? rpgl_size_hint(event->fields.count) : MOST_FIELDS);
    write_members(frame, event, true);
    rpg_attach_to_event(event, rpgl_anchor(frame, -1));
  }
}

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
}
