/* Buffs and the buff pool; traits, and grants of them. */
#include "api/api.h"
#include "api/definitions.h"
#include "api/effects.h"
#include "api/entities.h"
#include "rpg/internal/host_memory.h"

static int define_buff(rpgl_frame *frame) {
  rpg_buff_def def = rpg_default_buff_def();
  rpgl_begin_effect(frame, &rpgl_buff_schema, &def);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_buff(frame->world, &def));
}

static rpg_name read_buff(rpgl_frame *frame) {
  return rpgl_name(frame, rpgl_argument(frame, 2, "buff"));
}

/* ---- Changing the pool ---- */

static int apply(rpgl_frame *frame) {
  static const rpgl_word words[] = {WORD_SOURCE, WORD_STACKS, WORD_DURATION, WORD_PARAMS, NO_WORD};
  static const rpgl_schema schema = {.kind = "apply option", .words = words};
  const rpg_name buff = read_buff(frame);
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  rpg_apply_def def = rpg_default_apply_def();
  def.source = rpgl_source(frame, rpgl_option(&options, WORD_SOURCE));
  def.duration = rpgl_number_or(frame, rpgl_option(&options, WORD_DURATION), def.duration);
  def.params = rpgl_named_numbers(frame, rpgl_option(&options, WORD_PARAMS));
  const rpgl_input stacks = rpgl_option(&options, WORD_STACKS);
  if (rpgl_given(stacks))
    def.stacks = (int32_t)rpgl_integer(frame, stacks, 1, INT32_MAX);
  rpg_effect_id effect;
  const rpg_status status = rpg_apply(frame->world, rpgl_self(frame), buff, &def, &effect);
  return status == RPG_OK ? rpgl_return_effect(frame, effect) : rpgl_refuse(frame, status);
}

static int return_count(rpgl_frame *frame, rpg_status status, size_t count) {
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  lua_pushinteger(frame->lua, (lua_Integer)count);
  return 1;
}

static int remove_buff(rpgl_frame *frame) {
  size_t finished = 0;
  const rpg_status status =
      rpg_remove_buff(frame->world, rpgl_self(frame), read_buff(frame), &finished);
  return return_count(frame, status, finished);
}

static int dispel(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "dispel option", .words = RPGL_WORD_LIST(WORD_SOURCE)};
  const rpg_name tag = rpgl_name(frame, rpgl_argument(frame, 2, "tag"));
  const rpgl_input count = rpgl_argument(frame, 3, "count");
  const uint64_t asked =
      rpgl_given(count) ? (uint64_t)rpgl_integer(frame, count, 0, LUA_MAXINTEGER) : UINT64_MAX;
  const size_t most = rpg_saturated_size(asked);
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 4, "options"), &schema, &options);
  const rpg_entity_id dispeller = rpgl_source(frame, rpgl_option(&options, WORD_SOURCE));
  size_t finished = 0;
  const rpg_status status =
      rpg_dispel(frame->world, rpgl_self(frame), tag, most, dispeller, &finished);
  return return_count(frame, status, finished);
}

static int clear_buffs(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "clear_buffs option", .words = RPGL_WORD_LIST(WORD_KEEP)};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 2, "options"), &schema, &options);
  const rpg_name_list keep = rpgl_names(frame, rpgl_option(&options, WORD_KEEP));
  size_t finished = 0;
  const rpg_status status = rpg_clear_buffs(frame->world, rpgl_self(frame), keep, &finished);
  return return_count(frame, status, finished);
}

/* ---- Reading it ---- */

static int find_buff(rpgl_frame *frame) {
  rpg_effect_id effect;
  rpgl_check_read(frame, 1,
                  rpg_find_buff(frame->world, rpgl_self(frame), read_buff(frame), &effect));
  rpgl_push_effect(frame, effect);
  return 1;
}

static int return_effects(rpgl_frame *frame, rpg_status (*list)(rpg_world *, rpg_entity_id,
                                                                rpg_name, rpg_effect_list *)) {
  const rpg_name tag = rpgl_optional_name(frame, rpgl_argument(frame, 2, "tag"));
  rpg_effect_list effects;
  rpgl_check_read(frame, 1, list(frame->world, rpgl_self(frame), tag, &effects));
  RPGL_PUSH_LIST(frame->lua, effects.count, i, rpgl_push_effect(frame, effects.items[i]));
  return 1;
}

static int list_buffs(rpgl_frame *frame) { return return_effects(frame, rpg_list_buffs); }

static int list_traits(rpgl_frame *frame) { return return_effects(frame, rpg_list_traits); }

static int has_effect(rpgl_frame *frame) {
  const rpg_name name = rpgl_name(frame, rpgl_argument(frame, 2, "name"));
  bool has = false;
  rpgl_check_read(frame, 1, rpg_has(frame->world, rpgl_self(frame), name, &has));
  lua_pushboolean(frame->lua, has);
  return 1;
}

static int count_stacks(rpgl_frame *frame) {
  int64_t stacks = 0;
  rpgl_check_read(frame, 1, rpg_stacks(frame->world, rpgl_self(frame), read_buff(frame), &stacks));
  lua_pushinteger(frame->lua, stacks);
  return 1;
}

/* ---- Traits ---- */

static int define_trait(rpgl_frame *frame) {
  rpg_trait_def def = rpg_default_trait_def();
  rpgl_begin_effect(frame, &rpgl_trait_schema, &def);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_trait(frame->world, &def));
}

static int grant(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "grant option", .words = RPGL_WORD_LIST(WORD_PARAMS)};
  const rpg_name trait = rpgl_name(frame, rpgl_argument(frame, 2, "trait"));
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  const rpg_number_list params = rpgl_named_numbers(frame, rpgl_option(&options, WORD_PARAMS));
  rpgl_handle *handle = rpgl_new_removable(frame, RPGL_GRANT);
  rpg_grant_id id;
  const rpg_status status = rpg_grant(frame->world, rpgl_self(frame), trait, params, &id);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  handle->id = RPG_HANDLE(id);
  return 1;
}

static int revoke_grants(rpgl_frame *frame) {
  const rpg_name trait = rpgl_name(frame, rpgl_argument(frame, 2, "trait"));
  bool finished = false;
  const rpg_status status = rpg_revoke(frame->world, rpgl_self(frame), trait, &finished);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  lua_pushboolean(frame->lua, finished);
  return 1;
}

void rpgl_open_buffs(rpgl_frame *frame) {
  static const rpgl_function functions[] = {
      {"buff", define_buff, 2}, {"trait", define_trait, 2}, {0}};
  static const rpgl_function methods[] = {
      {"apply", apply, 3},          {"remove_buff", remove_buff, 2},
      {"dispel", dispel, 4},        {"clear_buffs", clear_buffs, 2},
      {"buff", find_buff, 2},       {"buffs", list_buffs, 2},
      {"has", has_effect, 2},       {"stacks", count_stacks, 2},
      {"traits", list_traits, 2},   {"grant", grant, 3},
      {"revoke", revoke_grants, 2}, {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
