/* Abilities and cooldowns. A target that is no entity travels in a table, { target = VALUE }, which
 * the engine keeps as an attachment. */
#include "api/api.h"

#include "api/definitions.h"
#include "api/entities.h"
#include "base/callbacks.h"

/* ---- Definitions ---- */

static int define_ability(rpgl_frame *frame) {
  rpg_ability_def def = rpg_default_ability_def();
  rpgl_begin_definition(frame, &rpgl_ability_schema, &def, &def.name, &def.place);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_ability(frame->world, &def));
}

/* It is nothing but its values, so rpg.definition has no such kind. */
static int define_cooldown(rpgl_frame *frame) {
  rpg_cooldown_def def = rpg_default_cooldown_def();
  rpgl_begin_definition(frame, &rpgl_cooldown_schema, &def, &def.name, &def.place);
  rpgl_check(frame, rpg_set_module(frame->world, rpgl_running_module(frame)));
  const rpg_status status = rpg_define_cooldown(frame->world, &def);
  rpg_set_module(frame->world, NULL);
  rpgl_check(frame, status);
  return 0;
}

/* ---- Targets ---- */

static rpg_number read_axis(rpgl_frame *frame, int table, rpgl_word axis, bool *is_given) {
  const bool is_number = rpgl_get_field(frame, table, axis) == LUA_TNUMBER;
  rpg_number number = 0;
  *is_given |= is_number && rpgl_to_number(frame->lua, -1, &number);
  lua_pop(frame->lua, 1);
  return number;
}

/* Leaves the attachment to the caller. */
static rpg_target read_target(rpgl_frame *frame, rpgl_input input) {
  rpg_target target = {0};
  const rpgl_handle *handle =
      input.type == LUA_TUSERDATA ? rpgl_to_handle(frame, input.index, RPGL_ENTITY) : NULL;
  if (handle) {
    target.entity = RPGL_ID(rpg_entity_id, handle);
  } else if (input.type == LUA_TTABLE) {
    target.point.x = read_axis(frame, input.index, WORD_X, &target.is_point);
    target.point.y = read_axis(frame, input.index, WORD_Y, &target.is_point);
    target.point.z = read_axis(frame, input.index, WORD_Z, &target.is_point);
  }
  return target;
}

void rpgl_push_target(rpgl_frame *frame, const rpg_target *target) {
  lua_State *lua = frame->lua;
  if (target->attachment != 0) {
    rpgl_push_ref(lua, target->attachment);
    rpgl_get_field(frame, lua_gettop(lua), WORD_TARGET);
    lua_remove(lua, -2);
  } else if (target->is_point) {
    lua_createtable(lua, 0, 3);
    rpgl_set_number(frame, WORD_X, target->point.x);
    rpgl_set_number(frame, WORD_Y, target->point.y);
    rpgl_set_number(frame, WORD_Z, target->point.z);
  } else {
    rpgl_push_entity(frame, target->entity);
  }
}

/* ---- Using ---- */

static rpg_entity_id read_caster(rpgl_frame *frame) {
  return rpgl_entity(frame, rpgl_argument(frame, 1, "caster"));
}

static rpg_name read_ability(rpgl_frame *frame) {
  return rpgl_name(frame, rpgl_argument(frame, 2, "ability"));
}

/* One that a flag blocks is refused in the name of that flag. */
static int return_readiness(rpgl_frame *frame, rpg_status status, rpg_name blocker) {
  if (status != RPG_REFUSED_BLOCKED)
    return rpgl_return_status(frame, status);
  lua_pushnil(frame->lua);
  rpgl_push_name(frame, blocker);
  return 2;
}

static int use_ability(rpgl_frame *frame) {
  const rpg_entity_id caster = read_caster(frame);
  const rpg_name ability = read_ability(frame);
  const rpgl_input given = rpgl_argument(frame, 3, "target");
  rpg_target target = read_target(frame, given);
  if (rpgl_given(given) && RPG_IS_NULL(target.entity)) {
    lua_createtable(frame->lua, 0, 1);
    lua_pushvalue(frame->lua, given.index);
    rpgl_set_field(frame, WORD_TARGET);
    target.attachment = rpgl_anchor(frame, -1);
  }
  rpg_name blocker = {0, 0};
  const rpg_status status = rpg_use_ability(frame->world, caster, ability, &target, &blocker);
  return return_readiness(frame, status, blocker);
}

static int can_use_ability(rpgl_frame *frame) {
  const rpg_entity_id caster = read_caster(frame);
  const rpg_name ability = read_ability(frame);
  const rpg_target target = read_target(frame, rpgl_argument(frame, 3, "target"));
  rpg_name blocker = {0, 0};
  const rpg_status status = rpg_can_use_ability(frame->world, caster, ability, &target, &blocker);
  return return_readiness(frame, status, blocker);
}

static int interrupt(rpgl_frame *frame) {
  const rpg_entity_id caster = read_caster(frame);
  const char *reason = rpgl_text_or(frame, rpgl_argument(frame, 2, "reason"), NULL);
  return rpgl_return_status(frame, rpg_interrupt(frame->world, caster, reason));
}

static int reset_cooldown(rpgl_frame *frame) {
  const rpg_entity_id caster = read_caster(frame);
  return rpgl_return_status(frame, rpg_reset_cooldown(frame->world, caster, read_ability(frame)));
}

static int set_level(rpgl_frame *frame, rpg_number level) {
  const rpg_entity_id caster = read_caster(frame);
  return rpgl_return_status(frame,
                            rpg_learn_ability(frame->world, caster, read_ability(frame), level));
}

static int learn_ability(rpgl_frame *frame) {
  return set_level(frame, rpgl_number_or(frame, rpgl_argument(frame, 3, "level"), RPG_ONE));
}

static int forget_ability(rpgl_frame *frame) { return set_level(frame, 0); }

/* ---- Listing ---- */

static void push_info(rpgl_frame *frame, const rpg_ability_info *info) {
  lua_State *lua = frame->lua;
  lua_newtable(lua);
  rpgl_set_name(frame, WORD_NAME, info->name);
  rpgl_set_value(lua, "ready", info->readiness == RPG_OK, true);
  rpgl_set_text(lua, "reason",
                info->readiness == RPG_REFUSED_BLOCKED
                    ? rpg_borrow_text(frame->world, info->blocker)
                : info->readiness == RPG_OK ? NULL
                                            : rpg_status_name(info->readiness));
  rpgl_set_value(lua, "level", info->level, false);
  rpgl_set_value(lua, "charges", info->charges, false);
  rpgl_set_value(lua, "max_charges", info->max_charges, false);
  rpgl_set_value(lua, "cooldown", info->cooldown, false);
  rpgl_set_value(lua, "ready_in", info->ready_in, false);
  rpgl_set_value(lua, "casting", info->is_casting, true);
  rpgl_set_value(lua, "on", info->is_on, true);
  rpgl_push_target(frame, &info->target);
  rpgl_set_field(frame, WORD_TARGET);
}

static int inspect_ability(rpgl_frame *frame) {
  const rpg_entity_id caster = read_caster(frame);
  rpg_ability_info info;
  rpgl_check_read(frame, 1, rpg_inspect_ability(frame->world, caster, read_ability(frame), &info));
  push_info(frame, &info);
  return 1;
}

static int list_abilities(rpgl_frame *frame) {
  rpg_ability_list list;
  rpgl_check_read(frame, 1, rpg_list_abilities(frame->world, read_caster(frame), &list));
  RPGL_PUSH_LIST(frame->lua, list.count, i, push_info(frame, &list.items[i]));
  return 1;
}

void rpgl_open_abilities(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"ability", define_ability, 2},
                                            {"cooldown", define_cooldown, 2},
                                            {"use_ability", use_ability, 3},
                                            {"can_use_ability", can_use_ability, 3},
                                            {"interrupt", interrupt, 2},
                                            {"reset_cooldown", reset_cooldown, 2},
                                            {"learn_ability", learn_ability, 3},
                                            {"forget_ability", forget_ability, 2},
                                            {"inspect_ability", inspect_ability, 2},
                                            {"list_abilities", list_abilities, 1},
                                            {0}};
  rpgl_add_functions(frame, functions);
}
