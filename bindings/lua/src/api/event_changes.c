/* From the table back to the engine: what a hook has changed in `ev`. */
#include <string.h>

#include "api/event_tables.h"
#include "base/inputs.h"
#include "base/outputs.h"

/* All is read and checked before any of it is applied. */
typedef struct changes {
  rpg_name_list types;
  const rpg_number *parts; /* null unless they changed */
  rpg_number amount, duration;
  int32_t stacks;
  rpg_name_list tags;
  bool any;
} changes;

static rpgl_input push_field(rpgl_frame *frame, int table, rpgl_word word, const char *name) {
  const int type = rpgl_get_field(frame, table, word);
  return (rpgl_input){lua_gettop(frame->lua), type, name};
}

/* A float cannot hold every number, so one that is left alone must not be rounded anew. */
static bool is_unchanged(const rpgl_frame *frame, rpgl_input input, rpg_number before) {
  return input.type == LUA_TNUMBER && before != RPG_NONE &&
         lua_tonumber(frame->lua, input.index) == rpg_number_to_double(before);
}

static rpg_number read_number(rpgl_frame *frame, rpgl_input input, rpg_number before) {
  return is_unchanged(frame, input, before) ? before : rpgl_number(frame, input);
}

/* A damage type may have been declared since the hit began. */
static rpg_number part_of(const rpg_event *event, size_t position) {
  return position < event->part_count ? event->parts[position] : 0;
}

static void read_parts(rpgl_frame *frame, rpgl_input table, const rpg_event *event,
                       changes *found) {
  lua_State *lua = frame->lua;
  rpgl_table(frame, table);
  found->types = rpgl_damage_types(frame);
  rpg_number *parts = RPGL_SCRATCH(frame, rpg_number, found->types.count);
  memset(parts, 0, found->types.count * sizeof *parts);
  const int key = lua_gettop(lua) + 1;
  for (lua_pushnil(lua); lua_next(lua, table.index); lua_pop(lua, 1)) {
    const size_t i = rpgl_part_position(frame, found->types, key);
    rpgl_input part = rpgl_top(frame, NULL);
    parts[i] = part_of(event, i);
    if (!is_unchanged(frame, part, parts[i])) {
      part.name = lua_pushfstring(lua, "ev.parts.%s", lua_tostring(lua, key));
      parts[i] = rpgl_number(frame, part);
      lua_pop(lua, 1);
    }
  }
  for (size_t i = 0; i < found->types.count; i++) {
    if (parts[i] != part_of(event, i)) {
      found->parts = parts;
      found->any = true;
    }
  }
}

static bool has_tag(const rpg_event *event, rpg_name tag) {
  for (size_t i = 0; i < event->tags.count; i++)
    if (RPG_SAME(event->tags.items[i], tag))
      return true;
  return false;
}

static void read_tags(rpgl_frame *frame, rpgl_input set, const rpg_event *event, changes *found) {
  lua_State *lua = frame->lua;
  rpgl_table(frame, set);
  size_t kept = 0;
  bool has_new = false;
  for (lua_pushnil(lua); lua_next(lua, set.index); lua_pop(lua, 1)) {
    if (lua_type(lua, -2) != LUA_TSTRING || !lua_isboolean(lua, -1))
      rpgl_fail(frame, "ev.tags is a set: add to it as in ev.tags.crit = true");
    if (lua_toboolean(lua, -1)) {
      const bool is_old = has_tag(event, rpgl_peek_symbol(frame, -2)->name);
      kept += is_old;
      has_new |= !is_old;
    }
  }
  if (has_new)
    found->tags = rpgl_names(frame, set);
  found->any |= has_new || kept != event->tags.count;
}

static changes find_changes(rpgl_frame *frame, int table, const rpg_event *event) {
  changes found = {.amount = event->amount, .duration = event->duration, .stacks = event->stacks};
  if (event->shape == RPG_EVENT_HIT)
    read_parts(frame, push_field(frame, table, WORD_PARTS, "ev.parts"), event, &found);
  if (event->shape == RPG_EVENT_HIT || event->shape == RPG_EVENT_HEAL) {
    const rpgl_input amount = push_field(frame, table, WORD_AMOUNT, "ev.amount");
    found.amount = read_number(frame, amount, event->amount);
    read_tags(frame, push_field(frame, table, WORD_TAGS, "ev.tags"), event, &found);
  } else if (event->shape == RPG_EVENT_NEW_BUFF) {
    const rpgl_input duration = push_field(frame, table, WORD_DURATION, "ev.duration");
    found.duration =
        rpgl_given(duration) ? read_number(frame, duration, event->duration) : RPG_NONE;
    const rpgl_input stacks = push_field(frame, table, WORD_STACKS, "ev.stacks");
    found.stacks = (int32_t)rpgl_integer(frame, stacks, -INT32_MAX, INT32_MAX);
  }
  found.any |= found.amount != event->amount || found.duration != event->duration ||
               found.stacks != event->stacks;
  return found;
}

static rpg_status apply_changes(rpg_world *world, const rpg_event *event, const changes *found) {
  if (event->shape == RPG_EVENT_NEW_BUFF)
    return rpg_event_set_buff(world, event, found->duration, found->stacks);
  rpg_status status = RPG_OK;
  for (size_t i = 0; i < found->tags.count && status == RPG_OK; i++)
    status = rpg_event_add_tag(world, event, found->tags.items[i]);
  if (found->parts) {
    for (size_t i = 0; i < found->types.count && status == RPG_OK; i++)
      if (found->parts[i] != part_of(event, i))
        status = rpg_event_set_part(world, event, found->types.items[i], found->parts[i]);
  } else if (found->amount != event->amount && status == RPG_OK) {
    status = rpg_event_set_amount(world, event, found->amount);
  }
  return status;
}

static void read_cancel(rpgl_frame *frame, int table, const rpg_event *event) {
  rpgl_get_field(frame, table, WORD_CANCEL);
  if (!lua_toboolean(frame->lua, -1))
    return;
  rpgl_check(frame, rpg_event_cancel(frame->world, event));
  /* A hit or heal that has landed goes on to further stages, which this must not end as well. */
  if (!event->open && (event->shape == RPG_EVENT_HIT || event->shape == RPG_EVENT_HEAL)) {
    lua_pushvalue(frame->lua, table);
    rpgl_set_number(frame, WORD_CANCEL, RPG_NONE);
  }
}

void rpgl_read_event_changes(rpgl_frame *frame, const rpg_event *event) {
  rpgl_push_ref(frame->lua, event->attachment);
  const int table = lua_gettop(frame->lua);
  if (event->open) {
    const changes found = find_changes(frame, table, event);
    if (found.any) {
      frame->binding->reading_event = true;
      const rpg_status status = apply_changes(frame->world, event, &found);
      frame->binding->reading_event = false;
      rpgl_check(frame, status);
      rpgl_update_event(frame, event);
    }
  }
  read_cancel(frame, table, event);
}
