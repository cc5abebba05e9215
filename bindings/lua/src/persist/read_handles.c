/* Reading handles: of what the save holds, and of what had ended before it. */
#include "api/api.h"
#include "api/effects.h"
#include "api/entities.h"
#include "base/callbacks.h"
#include "persist/reader.h"

static rpg_number optional_number(const rpg_branch *saved, const char *key) {
  const rpg_branch member = rpg_branch_member(saved, key);
  return member.node ? rpg_branch_number(member) : RPG_NONE;
}

static void push_finished_effect(rpgl_frame *frame, const rpg_branch *saved) {
  const rpg_branch tags = rpg_branch_member(saved, "tags");
  const rpg_branch params = rpg_branch_member(saved, "params");
  const rpg_branch slot = rpg_branch_member(saved, "slot");
  rpg_name *names = RPGL_SCRATCH(frame, rpg_name, tags.value.size);
  rpg_named_number *numbers = RPGL_SCRATCH(frame, rpg_named_number, params.value.size);
  rpgl_finished_effect remains = {
      .kind = rpg_branch_choice(rpg_branch_member(saved, "kind"), rpgl_effect_kinds),
      .name = rpg_branch_name(rpg_branch_member(saved, "name")),
      .slot = slot.node ? rpg_branch_name(slot) : (rpg_name){0, 0},
      .stacks = (int32_t)rpg_branch_integer(rpg_branch_member(saved, "stacks"), 0, INT32_MAX),
      .paused = rpg_branch_flag(rpg_branch_member(saved, "paused")),
      .remaining = optional_number(saved, "remaining"),
      .period = optional_number(saved, "period"),
      .shield = optional_number(saved, "shield"),
      .tags = {names, 0},
      .params = {numbers, 0}};
  EACH_ITEM (tag, &tags)
    names[remains.tags.count++] = rpg_branch_name(tag);
  EACH_ITEM (param, &params) {
    rpg_branch_has_only(&param, " name value ");
    const rpg_name name = rpg_branch_name(rpg_branch_member(&param, "name"));
    numbers[remains.params.count++] =
        (rpg_named_number){name, rpg_branch_number(rpg_branch_member(&param, "value"))};
  }
  rpgl_push_finished_effect(frame, &remains);
}

static rpgl_class class_of(const rpg_branch *saved) {
  const char *words[RPGL_CLASS_COUNT] = {NULL};
  for (int candidate = RPGL_ENTITY; candidate < RPGL_CLASS_COUNT; candidate++)
    words[candidate - RPGL_ENTITY] = rpgl_class_name((rpgl_class)candidate);
  return (rpgl_class)(RPGL_ENTITY + rpg_branch_choice(rpg_branch_member(saved, "handle"), words));
}

static void push_member(rpgl_frame *frame, const rpg_branch *saved, rpgl_class handle_class) {
  static const rpg_saved_list lists[RPGL_CLASS_COUNT] = {
      [RPGL_EFFECT] = RPG_SAVED_EFFECTS,   [RPGL_MODIFIER] = RPG_SAVED_EFFECTS,
      [RPGL_WATCHER] = RPG_SAVED_WATCHERS, [RPGL_GRANT] = RPG_SAVED_GRANTS,
      [RPGL_TIMER] = RPG_SAVED_TIMERS,     [RPGL_DISPLAY] = RPG_SAVED_DISPLAYS};
  const bool is_watcher = handle_class == RPGL_WATCHER;
  rpg_branch_has_only(saved, is_watcher ? " handle of callback " : " handle of ");
  const rpg_branch of = rpg_branch_member(saved, "of");
  const rpg_saved_member member =
      of.node ? rpg_branch_reference(of, lists[handle_class]) : (rpg_saved_member){0};
  if (handle_class == RPGL_EFFECT) {
    rpgl_push_effect(frame, RPGL_ID_OF(rpg_effect_id, member));
  } else if (handle_class == RPGL_DISPLAY && !RPG_IS_NULL(member.handle)) {
    rpgl_push_display(frame, RPGL_ID_OF(rpg_display_id, member));
  } else {
    rpgl_handle *handle = rpgl_new_handle(frame, handle_class, sizeof *handle, is_watcher);
    handle->id = member.handle;
  }
}

void rpgl_push_saved_handle(rpgl_frame *frame, const rpg_branch *saved) {
  const rpgl_class handle_class = class_of(saved);
  if (handle_class == RPGL_ENTITY) {
    rpg_branch_has_only(saved, " handle id name elsewhere ");
    const int64_t number = rpg_branch_integer(rpg_branch_member(saved, "id"), 0, INT64_MAX);
    rpgl_push_entity_handle(frame, RPGL_STALE_ID,
                            rpg_loading_renumber(saved->loading, (uint64_t)number),
                            rpg_branch_text(rpg_branch_member(saved, "name")));
    if (rpg_branch_flag(rpg_branch_member(saved, "elsewhere")))
      rpgl_mark_elsewhere(frame, -1);
  } else if (handle_class == RPGL_EFFECT && !rpg_branch_member(saved, "of").node) {
    rpg_branch_has_only(saved, " handle kind name slot tags params stacks paused remaining period "
                               "shield fields ");
    push_finished_effect(frame, saved);
  } else {
    push_member(frame, saved, handle_class);
  }
}

static void fill_effect(rpgl_loader *in, const rpg_branch *saved) {
  const rpg_branch fields = rpg_branch_member(saved, "fields");
  for (int i = 0; fields.node && i < RPGL_KEPT_FIELD_COUNT; i++) {
    const rpgl_word word = rpgl_kept_fields[i].word;
    const rpg_branch field = rpg_branch_member(&fields, rpgl_word_texts[word]);
    if (!field.node)
      continue;
    if (rpgl_push_saved(in, field) !=
        (word == WORD_OWNER || word == WORD_SOURCE ? LUA_TUSERDATA : LUA_TTABLE))
      rpg_branch_reject(&field, "it is of the wrong type");
    lua_setiuservalue(in->frame->lua, -2, rpgl_kept_fields[i].user_value);
  }
}

void rpgl_update_items_of_effects(const rpgl_loader *in) {
  rpgl_frame *frame = in->frame;
  rpg_saved_member effect;
  const bool has_gear = rpg_loading_member(in->loading, RPG_SAVED_GEAR, 0, &effect);
  for (size_t i = 0; has_gear && rpg_loading_member(in->loading, RPG_SAVED_EFFECTS, i, &effect);
       i++) {
    rpg_effect_info info;
    if (!RPG_IS_NULL(effect.handle) && rpgl_push_attachment(frame, effect.handle)) {
      if (rpg_inspect_effect(frame->world, RPGL_ID_OF(rpg_effect_id, effect), &info) == RPG_OK &&
          !RPG_IS_NULL(info.gear)) {
        rpgl_push_gear(frame, info.gear);
        lua_setiuservalue(frame->lua, -2, RPGL_EFFECT_ITEM);
      }
      lua_pop(frame->lua, 1);
    }
  }
}

/* A watcher whose function the load drops stays, and does nothing. */
static void fill_watcher(rpgl_loader *in, const rpg_branch *saved) {
  const rpg_branch callback = rpg_branch_member(saved, "callback");
  if (callback.node) {
    const int type = rpgl_push_saved(in, callback);
    if (type != LUA_TFUNCTION && type != LUA_TNIL)
      rpg_branch_reject(&callback, "it is no function");
    if (type == LUA_TFUNCTION && in->frame->binding->guest) /* for the globals that it mentions */
      rpgl_adopt(in->frame);
    lua_setiuservalue(in->frame->lua, -2, RPGL_WATCHER_FUNCTION);
  }
}

void rpgl_fill_handle(rpgl_loader *in, const rpg_branch *saved) {
  const rpgl_handle *watcher = rpgl_to_handle(in->frame, -1, RPGL_WATCHER);
  if (watcher && !RPG_IS_NULL(watcher->id))
    fill_watcher(in, saved);
  else if (rpgl_to_handle(in->frame, -1, RPGL_EFFECT))
    fill_effect(in, saved);
}
