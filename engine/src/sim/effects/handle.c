/* The API calls that inspect or change one effect through its id. */
#include "sim/effects/timing.h"
#include "sim/entities/api_entry.h"
#include "sim/stats/change.h"
#include "sim/stats/settle.h"

rpg_status rpg_inspect_effect(rpg_world *world, rpg_effect_id id, rpg_effect_info *info) {
  RPG_TRY(rpg_need_world(world));
  const rpg_effect *effect = RPG_LOOK_UP(world, id, RPG_OBJECT_EFFECT);
  if (effect == NULL)
    return rpg_fail(world, RPG_ERROR_STALE, "the effect has finished");
  const rpg_effect_type *type = effect->type;
  const rpg_gear *gear = rpg_effect_gear(effect);
  const int64_t left = rpg_ticks_left(world, effect);
  RPG_OUT(info,
          (rpg_effect_info){
              .kind = type->kind,
              .name = type->definition.symbol->name,
              .owner = RPG_ID(rpg_entity_id, world, effect->owner),
              .source = RPG_ID(rpg_entity_id, world, effect->source),
              .gear = RPG_ID(rpg_gear_id, world, gear),
              .tags = rpg_tags_list(type->tags),
              .param_names = type->param_names,
              .params = effect->numbers,
              .param_count = type->param_count,
              .valid = effect->object.live,
              .active = effect->active,
              .paused = effect->paused,
              .stacks = effect->stacks,
              .remaining = left == RPG_NEVER ? RPG_NONE : rpg_seconds(world, RPG_INT(left)),
              .period = rpg_is_periodic(effect) ? rpg_seconds(world, rpg_period_of(effect)->period)
                                                : RPG_NONE,
              .shield = type->shield.amount == NULL ? RPG_NONE : rpg_extra(effect)->shield,
          });
  return RPG_OK;
}

typedef rpg_status change_fn(rpg_world *world, rpg_effect *effect, const void *argument);

static rpg_status change(rpg_world *world, rpg_effect_id id, change_fn *action,
                         const void *argument) {
  RPG_TRY(rpg_enter(world));
  rpg_effect *effect = RPG_LOOK_UP(world, id, RPG_OBJECT_EFFECT);
  rpg_status status = rpg_need_pointer(world, !RPG_IS_NULL(id), "the effect");
  if (status == RPG_OK) {
    const bool live = effect != NULL && effect->object.live;
    status = live ? action(world, effect, argument) : RPG_REFUSED_GONE;
  }
  if (status == RPG_OK && effect != NULL)
    rpg_settle_directly(world, effect->owner);
  return rpg_leave(world, status);
}

static rpg_status need(rpg_world *world, const rpg_effect *effect, bool has, const char *what) {
  return has ? RPG_OK
             : rpg_fail(world, RPG_ERROR_ARGUMENT, "%s '%s' has no %s",
                        effect->type->definition.noun, rpg_effect_name(effect), what);
}

static rpg_status set_params(rpg_world *world, rpg_effect *effect, const void *argument) {
  const rpg_number_list *params = argument;
  RPG_TRY(rpg_params_check(world, effect->type, *params));
  rpg_params_write(effect->type, *params, effect->numbers);
  rpg_effect_note_change(world, effect);
  return RPG_OK;
}

rpg_status rpg_set_params(rpg_world *world, rpg_effect_id effect, rpg_number_list params) {
  return change(world, effect, set_params, &params);
}

static rpg_status add_stacks(rpg_world *world, rpg_effect *buff, const void *argument) {
  RPG_TRY(need(world, buff, buff->type->kind == RPG_EFFECT_BUFF, "stacks"));
  const int64_t stacks = (int64_t)buff->stacks + *(const int32_t *)argument;
  buff->stacks = (int32_t)rpg_clamp(stacks, 0, buff->max_stacks);
  rpg_effect_note_change(world, buff);
  if (buff->stacks == 0)
    (void)rpg_effect_finish(world, buff, RPG_REASON_CONSUMED);
  return RPG_OK;
}

rpg_status rpg_add_stacks(rpg_world *world, rpg_effect_id buff, int32_t stacks) {
  return change(world, buff, add_stacks, &stacks);
}

static rpg_status set_remaining(rpg_world *world, rpg_effect *buff, const void *argument) {
  const rpg_number seconds = *(const rpg_number *)argument;
  RPG_TRY(need(world, buff, buff->type->kind == RPG_EFFECT_BUFF, "duration"));
  RPG_TRY(rpg_need_number_or_none(world, seconds, "remaining"));
  if (seconds != RPG_NONE && seconds <= 0) {
    rpg_timing_cut_short(world, buff);
  } else {
    rpg_set_time_left(world, buff, rpg_ticks(world, seconds), rpg_unrounded_ticks(world, seconds));
    rpg_timing_schedule(world, buff);
  }
  return RPG_OK;
}

rpg_status rpg_set_remaining(rpg_world *world, rpg_effect_id buff, rpg_number seconds) {
  return change(world, buff, set_remaining, &seconds);
}

static rpg_status set_period(rpg_world *world, rpg_effect *effect, const void *argument) {
  const rpg_number seconds = *(const rpg_number *)argument;
  RPG_TRY(need(world, effect, rpg_is_periodic(effect), "period"));
  RPG_TRY(rpg_need_number(world, seconds, "period"));
  rpg_period_of(effect)->period = rpg_period_ticks(world, seconds);
  return RPG_OK;
}

rpg_status rpg_set_period(rpg_world *world, rpg_effect_id effect, rpg_number seconds) {
  return change(world, effect, set_period, &seconds);
}

static rpg_status set_shield(rpg_world *world, rpg_effect *effect, const void *argument) {
  const rpg_number points = *(const rpg_number *)argument;
  RPG_TRY(need(world, effect, effect->type->shield.amount != NULL, "shield points"));
  RPG_TRY(rpg_need_number(world, points, "shield"));
  rpg_extra(effect)->shield = rpg_max(0, points);
  if (points <= 0 && effect->type->kind == RPG_EFFECT_BUFF)
    (void)rpg_effect_finish(world, effect, RPG_REASON_CONSUMED);
  return RPG_OK;
}

rpg_status rpg_set_shield(rpg_world *world, rpg_effect_id effect, rpg_number points) {
  return change(world, effect, set_shield, &points);
}

static rpg_status set_paused(rpg_world *world, rpg_effect *effect, const void *argument) {
  effect->paused = *(const bool *)argument;
  (effect->paused ? rpg_timing_stop : rpg_timing_restart)(world, effect);
  return RPG_OK;
}

rpg_status rpg_set_paused(rpg_world *world, rpg_effect_id effect, bool paused) {
  return change(world, effect, set_paused, &paused);
}
