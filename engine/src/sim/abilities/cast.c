/* Starting, interrupting and completing casts and channels. */
#include "sim/abilities/cast.h"

#include "sim/abilities/cooldown.h"
#include "sim/effects/apply.h"
#include "sim/effects/timing.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"

#include <string.h>

static rpg_cast *cast_of(const rpg_effect *phase) { return rpg_extra(phase)->cast; }

/* Null once a reload has dropped it. */
static rpg_ability *ability_of(const rpg_effect *phase) {
  return (rpg_ability *)rpg_definition_of(phase->type->cast_phase->ability.symbol,
                                          RPG_DEFINITION_ABILITY);
}

/* ---- Events and callbacks ---- */

void rpg_raise_ability_event(rpg_world *world, rpg_entity *caster,
                             const rpg_ability_identity *ability, rpg_ability_event which,
                             const rpg_aim *aim, const char *reason) {
  static const char *const AXES[] = {"x", "y", "z"};
  const rpg_event_type *type = ability->events[which];
  if (!rpg_is_valid(caster) || !rpg_has_listeners(world, caster, type))
    return;
  rpg_field fields[3 + RPG_COUNT(AXES)];
  size_t count = 0;
  fields[count++] =
      (rpg_field){world->names->ability, RPG_FIELD_TEXT, .text = ability->symbol->text};
  if (aim->entity != NULL) {
    fields[count++] = (rpg_field){world->names->target, RPG_FIELD_ENTITY,
                                  .entity = RPG_ID(rpg_entity_id, world, aim->entity)};
  }
  const rpg_number point[] = {aim->point.x, aim->point.y, aim->point.z};
  for (size_t i = 0; aim->is_point && aim->holder == NULL && i < RPG_COUNT(AXES); i++)
    fields[count++] = (rpg_field){rpg_symbol_of(world, AXES[i])->name, .number = point[i]};
  if (reason != NULL) {
    fields[count++] =
        (rpg_field){rpg_symbol_of(world, "reason")->name, RPG_FIELD_TEXT, .text = reason};
  }
  rpg_event_instance *instance =
      rpg_event_instance_of_fields(world, (rpg_field_list){fields, count}, 0);
  rpg_event_instance_set_parties(world, instance, NULL, aim->entity, ability->tags);
  const rpg_script *script = &world->host->script;
  if (aim->holder != NULL && script->share_target != NULL) {
    world->calls.frozen++;
    script->share_target(script->context, &instance->event, aim->holder->event.attachment);
    world->calls.frozen--;
  }
  (void)rpg_emit_instance(world, caster, type, instance);
  rpg_event_instance_release(world, instance);
}

rpg_target rpg_aim_as_target(const rpg_world *world, const rpg_aim *aim) {
  return (rpg_target){RPG_ID(rpg_entity_id, world, aim->entity), aim->is_point, aim->point,
                      aim->holder == NULL ? 0 : aim->holder->event.attachment};
}

void rpg_call_ability(rpg_world *world, rpg_entity *caster, rpg_hook *hook, const rpg_aim *aim) {
  if (hook->callback.handler == 0 || hook->site.off)
    return;
  const rpg_target target = rpg_aim_as_target(world, aim);
  rpg_frame frame = {.site = &hook->site, .entity = caster};
  rpg_call call = {.kind = RPG_CALL_ABILITY, .target = &target};
  rpg_invoke_nested(world, &frame, hook->callback, &call);
}

/* ---- Beginning ---- */

static rpg_cast *create_cast(rpg_world *world, rpg_effect *buff) {
  rpg_cast *cast = rpg_extra(buff)->cast = rpg_alloc(world->zone, sizeof *cast);
  cast->buff = buff;
  return cast;
}

void rpg_cast_take_aim(rpg_world *world, rpg_cast *cast, const rpg_aim *aim) {
  cast->aim = *aim;
  rpg_retain(aim->entity);
  rpg_event_instance_retain(aim->holder);
  cast->is_listed = rpg_is_valid(aim->entity);
  if (cast->is_listed) {
    cast->target_deaths = aim->entity->deaths;
    rpg_keyed_list_join(world, aim->entity, rpg_key(RPG_LIST_CASTS_AT, 0, 0), &cast->in_target);
  }
}

void rpg_cast_adopt(rpg_world *world, const rpg_cast *wanted, rpg_effect *buff,
                    rpg_number exact_ticks) {
  rpg_cast *cast = create_cast(world, buff);
  rpg_cast_take_aim(world, cast, &wanted->aim);
  if (buff->expiry == RPG_NEVER)
    return;
  const rpg_number carry_over = wanted->ends_early;
  const int64_t ticks = rpg_whole_ticks(exact_ticks - carry_over);
  const rpg_number early = RPG_INT(ticks) - (exact_ticks - carry_over);
  cast->ends_early = early <= RPG_TICK_TOLERANCE ? 0 : rpg_min(early, RPG_ONE - 1);
  rpg_set_time_left(world, buff, ticks, exact_ticks - carry_over);
  if (carry_over > 0 && rpg_is_periodic(buff))
    rpg_timing_backdate(world, buff, carry_over);
}

/* The flag that interrupts the phase, or null. Reading the flags also subscribes to their next
 * change. */
static const rpg_value *interrupting_flag(rpg_world *world, const rpg_effect *phase) {
  const rpg_ability *ability = ability_of(phase);
  const rpg_situation situation = {.tags = phase->type->cast_phase->ability.tags};
  for (uint32_t i = 0; ability != NULL && i < ability->blocker_count; i++) {
    const rpg_blocker blocker = ability->blockers[i];
    if (blocker.interrupts && rpg_read_in(world, phase->owner, blocker.flag, situation) != 0)
      return blocker.flag;
  }
  return NULL;
}

void rpg_cast_listen(rpg_world *world, rpg_effect *phase) {
  if (cast_of(phase) == NULL)
    (void)create_cast(world, phase);
  rpg_take_interest(phase->owner, RPG_CHANNEL_SETTLE, world->definitions.interrupting_flags);
  (void)interrupting_flag(world, phase);
}

/* Every cast phase sets the flag `casting`, so its buff is found among that flag's few modifiers.
 */
rpg_effect *rpg_cast_in_progress(rpg_world *world, const rpg_entity *caster) {
  const rpg_symbol *name = world->definitions.casting;
  rpg_value *flag = name == NULL ? NULL : rpg_value_of(name);
  const rpg_cell *cell = flag == NULL ? NULL : rpg_cell_of(caster, flag);
  RPG_EACH (rpg_modifier, modifier,
            cell == NULL ? (rpg_list){NULL} : rpg_cell_modifiers(world, cell), node) {
    const rpg_effect *effect = rpg_modifier_effect(modifier);
    if (effect != NULL && effect->type->cast_phase != NULL)
      return (rpg_effect *)effect;
    rpg_charge_overhead(world, 1, 1); /* a settle may be what asks */
  }
  return NULL;
}

rpg_status rpg_cast_begin(rpg_world *world, rpg_entity *caster, rpg_effect_type *type,
                          const rpg_aim *aim, rpg_number carry_over, bool *goes_on) {
  const uint16_t deaths = aim->entity == NULL ? 0 : aim->entity->deaths;
  const rpg_application application = {.type = type,
                                       .stacks = 1,
                                       .duration = RPG_NONE,
                                       .cast = &(rpg_cast){.aim = *aim, .ends_early = carry_over}};
  RPG_TRY(rpg_buff_apply(world, caster, &application));
  rpg_effect *phase = rpg_oldest_instance(caster, type);
  if (phase != NULL) {
    const rpg_value *flag = interrupting_flag(world, phase);
    if (flag != NULL)
      rpg_cast_interrupt(world, phase, rpg_value_name(flag));
    else if (rpg_cast_in_progress(world, caster) != phase)
      rpg_cast_interrupt(world, phase, rpg_status_name(RPG_REFUSED_CASTING));
    else if (aim->entity != NULL && (!rpg_is_valid(aim->entity) || aim->entity->deaths != deaths))
      rpg_cast_interrupt(world, phase, rpg_status_name(RPG_REFUSED_TARGET));
  }
  RPG_OUT(goes_on, phase != NULL && phase->object.live);
  return RPG_OK;
}

/* ---- Going on ---- */

void rpg_cast_pulse(rpg_world *world, rpg_effect *channel) {
  const rpg_use use = {world, channel->owner, ability_of(channel), .aim = &cast_of(channel)->aim};
  const rpg_status status = rpg_check_aim(&use);
  if (status != RPG_OK)
    rpg_cast_interrupt(world, channel, rpg_status_name(status));
  else if (rpg_refuse_loops(world) == RPG_OK)
    rpg_call_ability(world, use.caster, &use.ability->on_channel, use.aim);
}

void rpg_casts_check_flags(rpg_world *world, rpg_entity *caster) {
  rpg_effect *oldest = rpg_cast_in_progress(world, caster);
  RPG_EACH (rpg_effect, effect, (rpg_list){oldest == NULL ? NULL : &oldest->in_owner}, in_owner) {
    rpg_charge_overhead(world, 1, 1);
    const rpg_value *flag =
        effect->type->cast_phase == NULL ? NULL : interrupting_flag(world, effect);
    if (flag != NULL)
      rpg_cast_interrupt(world, effect, rpg_value_name(flag));
  }
}

/* A cast that a hook aims at the corpse meanwhile goes on. */
void rpg_casts_lose_target(rpg_world *world, rpg_entity *target) {
  RPG_EACH (rpg_cast, cast, rpg_keyed_list_of(target, RPG_LIST_CASTS_AT), in_target)
    if (!rpg_is_valid(target) || cast->target_deaths != target->deaths)
      rpg_cast_interrupt(world, cast->buff, rpg_status_name(RPG_REFUSED_TARGET));
}

/* ---- Ending ---- */

void rpg_cast_interrupt(rpg_world *world, rpg_effect *phase, const char *reason) {
  if (phase->object.live) {
    rpg_text_append(world->zone, &cast_of(phase)->reason, reason, strlen(reason));
    (void)rpg_effect_finish(world, phase, RPG_REASON_REMOVED);
  }
}

static void leave_target(rpg_cast *cast) {
  if (cast->is_listed) {
    cast->is_listed = false;
    rpg_keyed_list_leave(cast->aim.entity, rpg_key(RPG_LIST_CASTS_AT, 0, 0), &cast->in_target);
  }
}

void rpg_cast_withdraw(const rpg_effect *phase) { leave_target(cast_of(phase)); }

/* Gives the reason if it fails after all, else null. */
static const char *complete(rpg_world *world, const rpg_effect *phase) {
  const rpg_cast *cast = cast_of(phase);
  rpg_use use = {world, phase->owner, ability_of(phase), &cast->aim, .has_been_cast = true};
  rpg_note_cast_end(world, use.caster, cast->ends_early);
  if (phase->type->cast_phase->is_channel)
    return NULL;
  rpg_status status = rpg_check_use(&use);
  status = status == RPG_OK ? rpg_take_effect(&use, cast->ends_early) : status;
  if (status == RPG_REFUSED_BLOCKED)
    return rpg_value_name(use.blocker);
  return status == RPG_OK ? NULL : rpg_status_name(status);
}

void rpg_cast_conclude(rpg_world *world, void *object, void *unused) {
  (void)unused;
  const rpg_effect *phase = object;
  const rpg_cast *cast = cast_of(phase);
  if (!rpg_is_valid(phase->owner))
    return;
  const char *reason = phase->reason == RPG_REASON_EXPIRED ? complete(world, phase)
                       : cast->reason.bytes != NULL        ? cast->reason.bytes
                       : phase->reason == RPG_REASON_DEATH ? rpg_status_name(RPG_REFUSED_DEAD)
                                                           : "interrupted";
  if (reason != NULL) {
    const rpg_ability_identity *ability = &phase->type->cast_phase->ability;
    RPG_TRACE(world, phase->owner, "ability", "'%s' interrupted: %s", ability->symbol->text,
              reason);
    rpg_raise_ability_event(world, phase->owner, ability, RPG_ON_ABILITY_INTERRUPTED, &cast->aim,
                            reason);
  }
}

void rpg_cast_free(rpg_world *world, rpg_cast *cast) {
  if (cast != NULL) {
    leave_target(cast);
    rpg_release(world, cast->aim.entity);
    rpg_event_instance_release(world, cast->aim.holder);
    rpg_text_free(world->zone, &cast->reason);
    rpg_free(world->zone, cast, sizeof *cast);
  }
}
