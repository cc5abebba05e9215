/* Adding a buff, or refreshing the instance that an entity already has. */
#include "sim/effects/apply.h"

#include "core/backlog.h"
#include "sim/abilities/cast.h"
#include "sim/effects/activity.h"
#include "sim/effects/hooks.h"
#include "sim/effects/timing.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/stats/settle.h"

#include <assert.h>

static uint64_t instance_count(const rpg_entity *entity, const rpg_effect_type *type) {
  return rpg_tally(entity, rpg_key(RPG_TALLY_INSTANCES, type->index, 0));
}

/* ---- Refusals ---- */

RPG_OUT_OF_LINE static bool is_immune(rpg_world *world, const rpg_entity *entity,
                                      const rpg_tags *tags) {
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_IMMUNITIES), node) {
    const rpg_effect_type *immunity = link->effect->type;
    rpg_charge(world, immunity->immune_count);
    for (uint32_t i = 0; link->effect->active && i < immunity->immune_count; i++)
      if (rpg_tags_have(tags, immunity->immune[i]))
        return true;
  }
  return false;
}

static RPG_INLINE rpg_status refusal_of(rpg_world *world, const rpg_entity *entity,
                                        const rpg_application *application) {
  const rpg_effect_type *type = application->type;
  if (!rpg_is_valid(entity))
    return RPG_REFUSED_GONE;
  if (!entity->alive && !type->keep_on_death)
    return RPG_REFUSED_DEAD;
  if (rpg_tally(entity, rpg_key(RPG_TALLY_CLEARED, type->index, 0)) != 0)
    return RPG_REFUSED_CLEARING;
  if (type->tags->count > 0 && is_immune(world, entity, type->tags))
    return RPG_REFUSED_IMMUNE;
  const bool source_is_lost = application->source != NULL && !application->source->alive;
  return type->ends_with_source && source_is_lost ? RPG_REFUSED_EXPIRED : RPG_OK;
}

/* ---- The draft, and the receiving_buff hooks ---- */

/* `existing` is null for a new instance. */
static RPG_INLINE void draft_buff(rpg_world *world, rpg_entity *entity,
                                  const rpg_application *application, const rpg_effect *existing,
                                  rpg_draft *draft) {
  rpg_effect_type *type = application->type;
  rpg_draft_begin(world, draft, entity, type, existing, application->source, application->params);
  rpg_effect *buff = &draft->effect;
  if (type->max_stacks == NULL) {
    buff->stacks = buff->max_stacks = 1;
    return;
  }
  const int64_t stacks = (int64_t)(existing == NULL ? 0 : existing->stacks) + application->stacks;
  buff->stacks = (int32_t)rpg_min(stacks, RPG_MAX_STACKS);
  const rpg_number most = rpg_effect_evaluate(world, buff, type->max_stacks, RPG_ONE);
  buff->max_stacks = (int32_t)rpg_clamp(most / RPG_ONE, 1, RPG_MAX_STACKS);
  buff->stacks = (int32_t)rpg_min(stacks, buff->max_stacks);
}

rpg_status rpg_buff_draft(rpg_world *world, rpg_entity *entity, const rpg_application *application,
                          const rpg_effect *existing, rpg_draft *draft) {
  RPG_TRY(refusal_of(world, entity, application));
  draft_buff(world, entity, application, existing, draft);
  return RPG_OK;
}

RPG_OUT_OF_LINE static rpg_status run_hooks(rpg_world *world, rpg_entity *entity,
                                            rpg_application *application) {
  rpg_event_instance *instance = rpg_event_instance_create(world, RPG_EVENT_NEW_BUFF, 0);
  rpg_event_instance_set_parties(world, instance, application->source, NULL,
                                 application->type->tags);
  rpg_event *event = &instance->event;
  event->name = application->type->definition.symbol->name;
  event->duration = application->duration;
  event->stacks = application->stacks;
  event->open = true;
  rpg_dispatch(world, entity, rpg_built_in_event(world, RPG_ON_RECEIVING_BUFF), instance);
  event->open = false;
  application->duration = application->by_aura ? RPG_NONE : event->duration;
  application->stacks = event->stacks;
  const bool cancelled = event->cancel || event->stacks < 1;
  rpg_event_instance_release(world, instance);
  return cancelled ? RPG_REFUSED_CANCELLED : refusal_of(world, entity, application);
}

/* ---- Refreshing an instance ---- */

static RPG_INLINE int64_t refreshed_ticks(rpg_refresh policy, int64_t duration, int64_t left) {
  switch (policy) {
  case RPG_REFRESH_RESTART:
    return duration;
  case RPG_REFRESH_KEEP:
    return left;
  case RPG_REFRESH_EXTEND:
    return left + duration;
  case RPG_REFRESH_PANDEMIC:
    return duration + rpg_min(left, (duration * 3 + 9) / 10);
  default:
    return rpg_max(left, duration);
  }
}

/* What refreshed_ticks() does, in exact ticks. */
static RPG_INLINE void refresh_exact_end(rpg_world *world, rpg_effect *buff, rpg_refresh policy,
                                         int64_t duration, rpg_number exact) {
  const rpg_number left = rpg_exact_ticks_left(world, buff);
  if (policy == RPG_REFRESH_KEEP || (policy == RPG_REFRESH_LONGEST && left >= exact))
    return;
  if (policy == RPG_REFRESH_EXTEND || policy == RPG_REFRESH_PANDEMIC) {
    exact = rpg_add(
        exact, policy == RPG_REFRESH_EXTEND ? left : rpg_clamp(left, 0, rpg_scale(exact, 3, 10)));
    duration = rpg_whole_ticks(exact);
    rpg_add_drift(rpg_period_of(buff), rpg_rounding_error(world));
  }
  rpg_set_time_left(world, buff, duration, exact);
}

RPG_INLINE_AT_LINK void rpg_refresh_end(rpg_world *world, rpg_effect *buff, int64_t duration,
                                        rpg_number exact) {
  /* What an aura granted has no time of its own to keep: it becomes a direct copy. */
  const rpg_refresh policy = buff->by_aura ? RPG_REFRESH_RESTART : buff->type->refresh;
  if (rpg_is_periodic(buff))
    refresh_exact_end(world, buff, policy, duration, exact);
  else
    rpg_set_ticks_left(world, buff, refreshed_ticks(policy, duration, rpg_ticks_left(world, buff)));
}

static RPG_INLINE void refresh_timers(rpg_world *world, rpg_effect *buff, int64_t duration,
                                      rpg_number exact) {
  const rpg_effect_type *type = buff->type;
  rpg_refresh_end(world, buff, duration, exact);
  buff->by_aura = false;
  if (rpg_is_periodic(buff)) {
    if (type->reset_period && rpg_is_put_off(world, RPG_OBJECT_EFFECT, buff))
      rpg_timing_restart_late_next_firing(world, buff);
    else
      rpg_timing_set_period(world, buff, type->reset_period);
  }
  rpg_timing_schedule(world, buff);
}

static void refresh(rpg_world *world, rpg_effect *buff, const rpg_effect *draft,
                    rpg_number exact_ticks) {
  assert(buff->object.live && buff->owner->holds > 0);
  const rpg_effect_type *type = buff->type;
  rpg_handover handover = {0};
  rpg_effect_update(world, buff, draft);
  refresh_timers(world, buff, rpg_whole_ticks(exact_ticks), exact_ticks);
  if (type->has_extra) {
    rpg_extra(buff)->duration = rpg_stack_duration(buff, exact_ticks);
    rpg_extra(buff)->shield = rpg_max(0, rpg_effect_evaluate(world, buff, type->shield.amount, 0));
  }
  if (type->group != NULL) {
    handover = rpg_effect_rerank(world, buff);
    rpg_timing_pass_on_next_firing(world, handover);
  }
  RPG_TRACE(world, buff->owner, "effect", "buff '%s' refreshed, stacks %d", rpg_effect_name(buff),
            (int)buff->stacks);
  if (type->own_hooks[RPG_HOOK_REFRESH] != NULL)
    (void)rpg_call_own_hook(world, buff, RPG_HOOK_REFRESH);
  rpg_handover_run_hooks(world, handover);
}

/* ---- Adding an instance ---- */

static void start(rpg_world *world, rpg_effect *buff) {
  if (!rpg_has_built_in_listeners(world, buff->owner, RPG_ON_GAINED_BUFF) &&
      buff->type->own_hooks[RPG_HOOK_START] == NULL) {
    buff->started = true;
    return;
  }
  /* Rules get `gained_buff` before any event that on_start causes, `lost_buff` included. */
  const rpg_event_type *gained = rpg_built_in_event(world, RPG_ON_GAINED_BUFF);
  rpg_event_instance *instance = rpg_event_instance_of_buff(world, buff, NULL);
  rpg_announce(world, buff->owner, gained, instance);
  rpg_effect_start(world, buff);
  if (buff->object.live)
    rpg_dispatch(world, buff->owner, gained, instance);
  rpg_event_instance_release(world, instance);
}

RPG_OUT_OF_LINE static rpg_status add(rpg_world *world, const rpg_effect *draft,
                                      rpg_number exact_ticks, const rpg_application *application,
                                      rpg_effect **added) {
  const bool by_aura = application->by_aura;
  rpg_entity *owner = draft->owner;
  assert(owner->holds > 0);
  const uint64_t most = (uint64_t)draft->max_stacks;
  if (by_aura && instance_count(owner, draft->type) >= most)
    return RPG_REFUSED_CANCELLED; /* two auras would replace each other's every tick */
  RPG_TRY(rpg_need_effect_room(world, owner, 1));
  rpg_effect *buff = rpg_effect_create(world, draft);
  buff->by_aura = by_aura;
  rpg_set_time_left(world, buff, rpg_whole_ticks(exact_ticks), exact_ticks);
  if (buff->type->has_extra)
    rpg_extra(buff)->duration = rpg_stack_duration(buff, exact_ticks);
  if (application->cast != NULL)
    rpg_cast_adopt(world, application->cast, buff, exact_ticks);
  const rpg_handover handover = rpg_effect_attach(world, buff);
  rpg_timing_pass_on_next_firing(world, handover);
  RPG_TRACE(world, owner, "effect", "gained buff '%s'%s%s%s", rpg_effect_name(buff),
            buff->source ? " from " : "", buff->source ? buff->source->name : "",
            buff->active ? "" : ", dormant");
  while (instance_count(owner, buff->type) > most)
    (void)rpg_effect_finish(world, rpg_oldest_instance(owner, buff->type), RPG_REASON_REPLACED);
  rpg_handover_run_hooks(world, handover);
  if (buff->object.live)
    start(world, buff);
  *added = buff;
  return RPG_OK;
}

/* `*applied` is the instance that it would add to, as things stand. */
RPG_OUT_OF_LINE static rpg_status apply_in_full(rpg_world *world, rpg_entity *entity,
                                                rpg_application application, rpg_effect **applied) {
  if (*applied != NULL && (*applied)->ends_with_death) {
    /* A death hook has revived the entity. The old instance is about to end with that death, and
     * must not take this application with it. */
    (void)rpg_effect_finish(world, *applied, RPG_REASON_DEATH);
    *applied = rpg_instance_to_refresh(entity, application.type, application.source);
    RPG_TRY(refusal_of(world, entity, &application));
  }
  rpg_draft draft;
  draft_buff(world, entity, &application, *applied, &draft);
  if (application.duration == RPG_NONE && !application.by_aura) {
    application.duration =
        rpg_effect_evaluate(world, &draft.effect, application.type->duration, RPG_NONE);
  }
  if (rpg_has_hooks(entity, RPG_ON_RECEIVING_BUFF)) {
    RPG_TRY(run_hooks(world, entity, &application));
    *applied = rpg_instance_to_refresh(entity, application.type, application.source);
    draft_buff(world, entity, &application, *applied, &draft);
  }
  if (application.duration != RPG_NONE && application.duration <= 0)
    return RPG_REFUSED_EXPIRED;
  const rpg_number duration = rpg_unrounded_ticks(world, application.duration);
  if (*applied == NULL)
    return add(world, &draft.effect, duration, &application, applied);
  if (!application.by_aura)
    refresh(world, *applied, &draft.effect, duration);
  return RPG_OK;
}

/* Whether it would change nothing but the instance's timers: no hook runs, and no formula. */
static RPG_INLINE bool only_refreshes_timers(const rpg_world *world, const rpg_effect *buff,
                                             const rpg_application *application) {
  return application->type->fixed_ticks != 0 && application->duration == RPG_NONE &&
         !application->by_aura && !buff->ends_with_death &&
         (application->source == NULL || application->source == buff->source) &&
         world->host->trace == NULL && !rpg_has_hooks(buff->owner, RPG_ON_RECEIVING_BUFF);
}

static RPG_INLINE rpg_status apply_held(rpg_world *world, rpg_entity *entity,
                                        const rpg_application *application, rpg_effect **applied) {
  rpg_effect_type *type = application->type;
  RPG_TRY(refusal_of(world, entity, application));
  RPG_TRY(rpg_refuse_loops(world));
  rpg_effect *buff = *applied = rpg_instance_to_refresh(entity, type, application->source);
  if (buff == NULL || !only_refreshes_timers(world, buff, application))
    return apply_in_full(world, entity, *application, applied);
  refresh_timers(world, buff, type->fixed_ticks, type->fixed_exact_ticks);
  return RPG_OK;
}

static RPG_INLINE rpg_status apply_buff(rpg_world *world, rpg_entity *entity,
                                        const rpg_application *application, rpg_effect **applied) {
  rpg_effect *buff = NULL;
  rpg_hold(entity);
  const rpg_status status = apply_held(world, entity, application, &buff);
  if (status != RPG_OK) {
    RPG_TRACE(world, entity, "effect", "buff '%s' refused: %s",
              application->type->definition.symbol->text, rpg_status_name(status));
  }
  rpg_unhold(world, entity);
  RPG_OUT(applied, buff);
  return status;
}

rpg_status rpg_buff_apply(rpg_world *world, rpg_entity *entity,
                          const rpg_application *application) {
  return apply_buff(world, entity, application, NULL);
}

/* ---- The API ---- */

rpg_apply_def rpg_default_apply_def(void) {
  return (rpg_apply_def){.size = sizeof(rpg_apply_def), .stacks = 1, .duration = RPG_NONE};
}

static RPG_INLINE rpg_status check_options(rpg_world *world, const rpg_effect_type *type,
                                           const rpg_apply_def *def) {
  RPG_TRY(def->params.count == 0 ? RPG_OK : rpg_params_check(world, type, def->params));
  RPG_TRY(type->aura == NULL ? RPG_OK : rpg_aura_check(world, type));
  RPG_TRY(rpg_need_number_or_none(world, def->duration, "duration"));
  if (def->stacks < 1)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "stacks must be at least 1");
  if (def->stacks > 1 && type->max_stacks == NULL) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "buff '%s' does not stack: give it max_stacks",
                    type->definition.symbol->text);
  }
  return RPG_OK;
}

rpg_status rpg_buff_check(rpg_world *world, const rpg_effect_type *type, const rpg_apply_def *def) {
  return check_options(world, type, def);
}

static RPG_INLINE rpg_status apply(rpg_world *world, rpg_entity_id id, rpg_name name,
                                   const rpg_apply_def *def, rpg_effect_id *handle) {
  rpg_effect_type *type = NULL;
  RPG_ACCEPT_DEF(world, apply, def);
  RPG_FIND_NAME(type, world, RPG_DEFINITION_BUFF, name);
  RPG_TRY(check_options(world, type, def));
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  const rpg_application application = {.type = type,
                                       .source = RPG_LOOK_UP(world, def->source, RPG_OBJECT_ENTITY),
                                       .stacks = def->stacks,
                                       .duration = def->duration,
                                       .params = def->params};
  rpg_effect *buff = NULL;
  RPG_TRY(apply_buff(world, entity, &application, &buff));
  RPG_OUT(handle, RPG_ID(rpg_effect_id, world, buff));
  return RPG_OK;
}

rpg_status rpg_apply(rpg_world *world, rpg_entity_id entity, rpg_name buff,
                     const rpg_apply_def *def, rpg_effect_id *effect) {
  const rpg_apply_def defaults = rpg_default_apply_def();
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, apply(world, entity, buff, def == NULL ? &defaults : def, effect));
}
