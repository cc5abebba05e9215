/* The fields and methods of an effect's handle. */
#include "api/effects.h"

#include "api/api.h"
#include "api/entities.h"

/* It holds the effect's fields as last seen, and so stays readable when the effect is gone. */
typedef struct effect_handle {
  rpgl_handle handle;
  rpg_effect_kind kind;
  rpg_name name, slot;
  rpg_entity_id source;
  uint32_t resets;  /* the binding's count: `tags` is gone once that moves on */
  uint32_t reloads; /* the binding's count: a reload may change the params and tags */
  int32_t stacks;
  bool valid, active, paused;
  bool params_changed; /* since the params' table was filled */
  rpg_name_list tags;
  rpg_number remaining, period, shield;
  uint32_t param_count, param_capacity;
  rpg_named_number params[];
} effect_handle;

enum {
  OWNER_VALUE = 1,
  SOURCE_VALUE, /* only once it is frozen */
  DATA_VALUE = RPGL_EFFECT_DATA,
  PARAMS_VALUE,
  TAGS_VALUE,
  ITEM_VALUE = RPGL_EFFECT_ITEM,
  USER_VALUES = RPGL_EFFECT_VALUES
};

static const rpgl_word fields[] = {WORD_NAME,   WORD_OWNER,     WORD_SOURCE, WORD_DATA,
                                   WORD_VALID,  WORD_PARAMS,    WORD_STACKS, WORD_TAGS,
                                   WORD_ACTIVE, WORD_REMAINING, WORD_PERIOD, WORD_SHIELD,
                                   WORD_PAUSED, WORD_ITEM,      WORD_SLOT,   NO_WORD};

const char *const rpgl_effect_kinds[] = {"buff", "trait", "item", "affix", NULL};

const rpgl_kept_field rpgl_kept_fields[RPGL_KEPT_FIELD_COUNT] = {{WORD_OWNER, OWNER_VALUE},
                                                                 {WORD_SOURCE, SOURCE_VALUE},
                                                                 {WORD_ITEM, ITEM_VALUE},
                                                                 {WORD_DATA, DATA_VALUE}};

static void take_in(effect_handle *effect, const rpg_effect_info *info) {
  effect->source = info->source;
  effect->stacks = info->stacks;
  effect->valid = info->valid;
  effect->active = info->active;
  effect->paused = info->paused;
  effect->tags = info->tags;
  effect->remaining = info->remaining;
  effect->period = info->period;
  effect->shield = info->shield;
  effect->param_count = info->param_count < effect->param_capacity ? (uint32_t)info->param_count
                                                                   : effect->param_capacity;
  for (size_t i = 0; i < effect->param_count; i++) {
    effect->params_changed |= effect->params[i].value != info->params[i];
    effect->params[i] = (rpg_named_number){info->param_names[i], info->params[i]};
  }
}

static effect_handle *refresh(rpgl_frame *frame, rpgl_handle *handle) {
  effect_handle *effect = (effect_handle *)handle;
  rpg_effect_info info;
  if (rpg_inspect_effect(frame->world, RPGL_ID(rpg_effect_id, handle), &info) == RPG_OK)
    take_in(effect, &info);
  else
    effect->valid = effect->active = false;
  return effect;
}

static void push_new_handle(rpgl_frame *frame, rpg_handle id, const rpg_effect_info *info) {
  const size_t size = sizeof(effect_handle) + (info->param_count * sizeof(rpg_named_number));
  effect_handle *effect = rpgl_new_handle(frame, RPGL_EFFECT, size, USER_VALUES);
  if (rpgl_kept_age(frame->binding, id) != 0)
    frame->binding->host.set_age(frame->lua, -1, rpgl_kept_age(frame->binding, id));
  effect->handle.id = id;
  effect->kind = info->kind;
  effect->name = info->name;
  effect->resets = frame->binding->resets;
  effect->reloads = frame->binding->reloads;
  effect->param_capacity = (uint32_t)info->param_count;
  take_in(effect, info);
  rpgl_push_entity(frame, info->owner);
  lua_setiuservalue(frame->lua, -2, OWNER_VALUE);
  if (!RPG_IS_NULL(info->gear) &&
      rpg_inspect_gear(frame->world, info->gear, NULL, &effect->slot) == RPG_OK) {
    rpg_keep_name(frame->world, effect->slot);
    rpgl_push_gear(frame, info->gear);
    lua_setiuservalue(frame->lua, -2, ITEM_VALUE);
  }
  rpgl_attach_top(frame, id);
}

void rpgl_push_effect(rpgl_frame *frame, rpg_effect_id effect) {
  const rpg_handle id = {effect.index, effect.generation};
  if (!RPG_IS_NULL(id) && rpgl_push_attachment(frame, id))
    return;
  rpg_effect_info info;
  if (RPG_IS_NULL(id) || rpg_inspect_effect(frame->world, effect, &info) != RPG_OK)
    lua_pushnil(frame->lua);
  else
    push_new_handle(frame, id, &info);
}

void rpgl_keep_age(rpgl_frame *frame, rpg_handle effect) {
  rpgl_binding *binding = frame->binding;
  rpgl_buffer *kept =
      binding->is_loading_save ? &binding->loaded_effect_ages : &binding->effect_ages;
  if (binding->host.new_age) {
    rpgl_reserve(frame->lua, kept, ((size_t)effect.index + 1) * sizeof(rpgl_effect_age));
    ((rpgl_effect_age *)kept->data)[effect.index] =
        (rpgl_effect_age){binding->host.new_age(frame->lua), effect.generation};
  }
}

int rpgl_return_effect(rpgl_frame *frame, rpg_effect_id effect) {
  const rpg_handle id = RPG_HANDLE(effect);
  if (!frame->is_sandbox || !rpgv_results_are_dropped(frame->lua)) {
    rpgl_push_effect(frame, effect);
    return 1;
  }
  if (rpg_attachment(frame->world, id) == 0 && rpgl_kept_age(frame->binding, id) == 0)
    rpgl_keep_age(frame, id);
  return 0;
}

void rpgl_freeze_if_effect(rpgl_frame *frame) {
  rpgl_handle *handle = rpgl_to_handle(frame, -1, RPGL_EFFECT);
  if (handle && rpgl_push_attachment(frame, RPG_HANDLE(refresh(frame, handle)->source)))
    lua_setiuservalue(frame->lua, -2, SOURCE_VALUE);
}

rpgl_finished_effect rpgl_read_finished_effect(rpgl_frame *frame, int index) {
  const effect_handle *effect = refresh(frame, lua_touserdata(frame->lua, index));
  const bool has_tags = effect->resets == frame->binding->resets;
  return (rpgl_finished_effect){.kind = effect->kind,
                                .name = effect->name,
                                .slot = effect->slot,
                                .source = effect->source,
                                .stacks = effect->stacks,
                                .paused = effect->paused,
                                .remaining = effect->remaining,
                                .period = effect->period,
                                .shield = effect->shield,
                                .tags = has_tags ? effect->tags : (rpg_name_list){NULL, 0},
                                .params = {effect->params, effect->param_count}};
}

/* A save may name what today's content does not define, and so does not keep. */
static void keep_names(rpg_world *world, const rpgl_finished_effect *remains) {
  rpg_keep_name(world, remains->name);
  rpg_keep_name(world, remains->slot);
  for (size_t i = 0; i < remains->tags.count; i++)
    rpg_keep_name(world, remains->tags.items[i]);
  for (size_t i = 0; i < remains->params.count; i++)
    rpg_keep_name(world, remains->params.items[i].name);
}

void rpgl_push_finished_effect(rpgl_frame *frame, const rpgl_finished_effect *remains) {
  keep_names(frame->world, remains);
  const size_t size = sizeof(effect_handle) + (remains->params.count * sizeof(rpg_named_number)) +
                      (remains->tags.count * sizeof(rpg_name));
  effect_handle *effect = rpgl_new_handle(frame, RPGL_EFFECT, size, USER_VALUES);
  rpg_name *tags = (rpg_name *)(effect->params + remains->params.count);
  *effect = (effect_handle){.handle = {RPGL_STALE_ID},
                            .kind = remains->kind,
                            .name = remains->name,
                            .slot = remains->slot,
                            .resets = frame->binding->resets,
                            .stacks = remains->stacks,
                            .paused = remains->paused,
                            .tags = {tags, remains->tags.count},
                            .remaining = remains->remaining,
                            .period = remains->period,
                            .shield = remains->shield,
                            .param_count = (uint32_t)remains->params.count};
  for (size_t i = 0; i < remains->params.count; i++)
    effect->params[i] = remains->params.items[i];
  for (size_t i = 0; i < remains->tags.count; i++)
    tags[i] = remains->tags.items[i];
}

/* ---- Reading ---- */

/* The __index of the table behind `params`. */
static int fail_unknown_param(rpgl_frame *frame) {
  rpg_speller speller = rpg_speller_start(rpgl_text(frame, rpgl_argument(frame, 2, "param")));
  const rpgl_keys keys = rpgl_sorted_keys(frame, rpgl_argument(frame, 1, "params"));
  for (size_t i = 0; i < keys.count; i++)
    rpg_speller_offer(&speller, keys.items[i].text);
  rpgl_fail_unknown(frame, "param", &speller);
}

static void forget_views_if_reloaded(rpgl_frame *frame) {
  effect_handle *effect = (effect_handle *)frame->self;
  if (effect->reloads != frame->binding->reloads) {
    effect->reloads = frame->binding->reloads;
    lua_pushnil(frame->lua);
    lua_setiuservalue(frame->lua, 1, PARAMS_VALUE);
    lua_pushnil(frame->lua);
    lua_setiuservalue(frame->lua, 1, TAGS_VALUE);
  }
}

/* Those that a reload has added do not fit in the handle. The view is on top of the stack. */
static void add_later_params(rpgl_frame *frame, const effect_handle *effect) {
  rpg_effect_info info;
  if (rpg_inspect_effect(frame->world, RPGL_ID(rpg_effect_id, frame->self), &info) != RPG_OK)
    return;
  for (size_t i = effect->param_count; i < info.param_count; i++) {
    const rpg_named_number param = {info.param_names[i], info.params[i]};
    lua_pushvalue(frame->lua, -1);
    rpgl_unwrap_view(frame->lua, lua_gettop(frame->lua));
    rpgl_set_named_numbers(frame, (rpg_number_list){&param, 1});
    lua_pop(frame->lua, 1);
  }
}

static void push_params(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  effect_handle *effect = refresh(frame, frame->self);
  forget_views_if_reloaded(frame);
  if (lua_getiuservalue(lua, 1, PARAMS_VALUE) == LUA_TNIL) {
    lua_createtable(lua, 0, rpgl_size_hint(effect->param_count));
    rpgl_push_ref(lua, frame->binding->params_metatable_ref);
    lua_setmetatable(lua, -2);
    rpgl_wrap_in_view(frame, "params are read-only: use self:set_params{ ... }");
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, 1, PARAMS_VALUE);
    effect->params_changed = true;
  }
  if (effect->params_changed) {
    lua_pushvalue(lua, -1);
    rpgl_unwrap_view(lua, lua_gettop(lua));
    rpgl_set_named_numbers(frame, (rpg_number_list){effect->params, effect->param_count});
    lua_pop(lua, 1);
    effect->params_changed = false;
  }
  if (effect->reloads != 0)
    add_later_params(frame, effect);
}

static void push_tags(rpgl_frame *frame) {
  forget_views_if_reloaded(frame);
  if (lua_getiuservalue(frame->lua, 1, TAGS_VALUE) == LUA_TNIL) {
    const effect_handle *effect = refresh(frame, frame->self);
    const bool has_tags = effect->resets == frame->binding->resets;
    rpgl_push_set(frame, has_tags ? effect->tags : (rpg_name_list){NULL, 0});
    rpgl_wrap_in_view(frame, "an effect's tags are read-only");
    lua_pushvalue(frame->lua, -1);
    lua_setiuservalue(frame->lua, 1, TAGS_VALUE);
  }
}

static int index_effect(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  const effect_handle *effect = (const effect_handle *)frame->self;
  switch (rpgl_word_at(frame, 2)) {
  case WORD_NAME:
    rpgl_push_name(frame, effect->name);
    return 1;
  case WORD_OWNER:
    lua_getiuservalue(lua, 1, OWNER_VALUE);
    return 1;
  case WORD_SOURCE:
    if (lua_getiuservalue(lua, 1, SOURCE_VALUE) == LUA_TNIL)
      rpgl_push_entity(frame, refresh(frame, frame->self)->source);
    return 1;
  case WORD_DATA:
    return rpgl_return_data(frame, DATA_VALUE);
  case WORD_PARAMS:
    push_params(frame);
    return 1;
  case WORD_TAGS:
    push_tags(frame);
    return 1;
  case WORD_ITEM:
    lua_getiuservalue(lua, 1, ITEM_VALUE);
    return 1;
  case WORD_SLOT:
    rpgl_push_name(frame, effect->slot);
    return 1;
  case WORD_VALID:
    lua_pushboolean(lua, refresh(frame, frame->self)->valid);
    return 1;
  case WORD_ACTIVE:
    lua_pushboolean(lua, refresh(frame, frame->self)->active);
    return 1;
  case WORD_PAUSED:
    lua_pushboolean(lua, refresh(frame, frame->self)->paused);
    return 1;
  case WORD_STACKS:
    lua_pushinteger(lua, refresh(frame, frame->self)->stacks);
    return 1;
  case WORD_REMAINING:
    rpgl_push_number(lua, refresh(frame, frame->self)->remaining);
    return 1;
  case WORD_PERIOD:
    rpgl_push_number(lua, refresh(frame, frame->self)->period);
    return 1;
  case WORD_SHIELD:
    rpgl_push_number(lua, refresh(frame, frame->self)->shield);
    return 1;
  default:
    return rpgl_return_method(frame, RPGL_EFFECT, fields);
  }
}

/* The short cut for what hooks read most. */
static int index_effect_quickly(lua_State *lua) {
  const rpgl_binding *binding = rpgl_sandbox_binding(lua);
  *binding->tick_surcharge += RPGL_READ_SURCHARGE;
  const int word = rpgl_probe(binding, rpgv_address_at(lua, 2))->word;
  if ((word == WORD_DATA || word == WORD_OWNER) &&
      lua_getiuservalue(lua, 1, word == WORD_DATA ? DATA_VALUE : OWNER_VALUE) != LUA_TNIL)
    return 1;
  return rpgl_dispatch(lua);
}

static int effect_to_string(rpgl_frame *frame) {
  const effect_handle *effect = (const effect_handle *)frame->self;
  lua_pushfstring(frame->lua, "%s '%s'", rpgl_effect_kinds[effect->kind],
                  rpg_borrow_text(frame->world, effect->name));
  return 1;
}

/* ---- Changing ---- */

static rpg_status assign(rpgl_frame *frame, rpgl_word word) {
  const rpg_effect_id effect = RPGL_ID(rpg_effect_id, frame->self);
  const rpgl_input value = rpgl_argument(frame, 3, rpgl_word_texts[word]);
  switch (word) {
  case WORD_REMAINING:
    return rpg_set_remaining(frame->world, effect, rpgl_number_or(frame, value, RPG_NONE));
  case WORD_PERIOD:
    return rpg_set_period(frame->world, effect, rpgl_number(frame, value));
  case WORD_SHIELD:
    return rpg_set_shield(frame->world, effect, rpgl_number(frame, value));
  case WORD_PAUSED:
    return rpg_set_paused(frame->world, effect, rpgl_boolean(frame, value));
  case WORD_DATA:
    rpgl_assign_data(frame, DATA_VALUE);
    return RPG_OK;
  case WORD_STACKS:
    rpgl_fail(frame, "cannot assign 'stacks': it is read-only; use add_stacks");
  case WORD_PARAMS:
    rpgl_fail(frame, "cannot assign 'params': it is read-only; use set_params");
  default:
    rpgl_fail_assignment(frame, RPGL_EFFECT, fields);
  }
}

static int assign_effect(rpgl_frame *frame) {
  rpgl_check(frame, assign(frame, rpgl_word_at(frame, 2)));
  return 0;
}

static int set_params(rpgl_frame *frame) {
  const rpgl_input given = rpgl_argument(frame, 2, "params");
  rpgl_table(frame, given);
  const rpg_status status = rpg_set_params(frame->world, RPGL_ID(rpg_effect_id, frame->self),
                                           rpgl_named_numbers(frame, given));
  if (status == RPG_OK && lua_getiuservalue(frame->lua, 1, PARAMS_VALUE) != LUA_TNIL)
    push_params(frame); /* for a script that has kept the view */
  return rpgl_return_status(frame, status);
}

static int add_stacks(rpgl_frame *frame) {
  const lua_Integer stacks =
      rpgl_integer(frame, rpgl_argument(frame, 2, "stacks"), -INT32_MAX, INT32_MAX);
  return rpgl_return_status(
      frame, rpg_add_stacks(frame->world, RPGL_ID(rpg_effect_id, frame->self), (int32_t)stacks));
}

void rpgl_open_effects(rpgl_frame *frame) {
  static const rpgl_function metamethods[] = {{"__index", index_effect, 2},
                                              {"__newindex", assign_effect, 3},
                                              {"__tostring", effect_to_string, 1},
                                              {0}};
  static const rpgl_function methods[] = {
      {"set_params", set_params, 2}, {"add_stacks", add_stacks, 2}, {0}};
  static const rpgl_function params_metamethods[] = {{"__index", fail_unknown_param, 2}, {0}};
  rpgl_define_class(frame, RPGL_EFFECT, metamethods);
  rpgl_add_methods(frame, RPGL_EFFECT, methods);
  rpgl_add_remove_method(frame, RPGL_EFFECT);
  rpgl_push_ref(frame->lua, frame->binding->classes[RPGL_EFFECT].metatable_ref);
  rpgl_add_short_cut(frame, "__index", index_effect_quickly);
  rpgl_push_metatable(frame, params_metamethods, RPGL_NO_CLASS);
  rpgl_store(frame->lua, &frame->binding->params_metatable_ref);
}
