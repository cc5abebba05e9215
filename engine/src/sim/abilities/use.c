/* Checking, using, learning and listing abilities. */
#include "sim/abilities/cast.h"
#include "sim/abilities/cooldown.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/resource.h"

/* For one of the ability's own values, which know its tags. */
static rpg_number number(const rpg_use *use, rpg_value *value) {
  return rpg_read_without_caching(use->world, use->caster, value);
}

static bool holds(const rpg_use *use, rpg_value *flag) {
  return rpg_read_in(use->world, use->caster, flag,
                     (rpg_situation){.tags = use->ability->ready->implied_tags}) != 0;
}

/* The buff of a toggle that is on; else null. */
static rpg_effect *toggled_buff(const rpg_use *use) {
  const rpg_symbol *toggle = use->ability->toggle;
  const rpg_definition *buff =
      toggle == NULL ? NULL : rpg_definition_of(toggle, RPG_DEFINITION_BUFF);
  return buff == NULL ? NULL : rpg_oldest_instance(use->caster, (const rpg_effect_type *)buff);
}

static bool starts_with_cast(rpg_charge_source source) {
  return source.ready_in->cooldown != NULL && source.ready_in->cooldown->starts_with_cast;
}

/* ---- Checking a use ---- */

static bool is_available(const rpg_use *use) {
  rpg_context context = rpg_context_of(use->world, use->caster, NULL);
  context.is_one_off = true;
  context.situation.tags = use->ability->ready->implied_tags;
  return use->ability->when == NULL || rpg_run_in(&context, use->ability->when) != 0;
}

static bool can_afford(const rpg_use *use) {
  for (uint32_t i = 0; i < use->ability->cost_count; i++) {
    const rpg_cost cost = use->ability->costs[i];
    const rpg_number spare =
        rpg_read(use->world, use->caster, cost.resource) - number(use, cost.amount);
    if (spare < (cost.resource->is_life ? 1 : 0)) /* paying never kills */
      return false;
  }
  return true;
}

/* The terms of NAME_ready, one by one. `*waived` is set if one fails that no longer counts. */
static rpg_status check_needs(rpg_use *use, bool *waived) {
  const rpg_ability *ability = use->ability;
  if (!use->caster->alive)
    return RPG_REFUSED_DEAD;
  for (uint32_t i = 0; i < ability->blocker_count; i++) {
    if (holds(use, ability->blockers[i].flag)) {
      if (ability->blockers[i].interrupts || !use->has_been_cast) {
        use->blocker = ability->blockers[i].flag;
        return RPG_REFUSED_BLOCKED;
      }
      *waived = true;
    }
  }
  if (toggled_buff(use) != NULL && !use->has_been_cast)
    return RPG_OK;
  if (holds(use, ability->casting))
    return RPG_REFUSED_CASTING;
  if (ability->learned != NULL && number(use, ability->learned) <= 0)
    return RPG_REFUSED_UNLEARNED;
  if (!is_available(use))
    return RPG_REFUSED_UNAVAILABLE;
  for (uint32_t i = 0; i < ability->cooldown_count; i++) {
    if (number(use, ability->cooldowns[i].charges) < RPG_ONE) {
      if (!use->has_been_cast || !starts_with_cast(ability->cooldowns[i]))
        return RPG_REFUSED_COOLDOWN;
      *waived = true;
    }
  }
  return can_afford(use) ? RPG_OK : RPG_REFUSED_COST;
}

rpg_status rpg_check_aim(const rpg_use *use) {
  const rpg_aim *aim = use->aim;
  if (aim->entity != NULL && !rpg_is_valid(aim->entity))
    return RPG_REFUSED_TARGET;
  if (use->ability->range == NULL || (aim->entity == NULL && !aim->is_point))
    return RPG_OK;
  const rpg_point there =
      aim->entity == NULL ? aim->point : rpg_position_of(use->world, aim->entity);
  const rpg_number distance = rpg_distance(rpg_position_of(use->world, use->caster), there);
  return distance <= number(use, use->ability->range) ? RPG_OK : RPG_REFUSED_RANGE;
}

/* NAME_ready decides, since modifiers can set it. Without a cell it has no modifiers, and is not
 * given a cell only for this. */
static rpg_status check_readiness(rpg_use *use) {
  rpg_value *ready = use->ability->ready;
  const bool asks_flag = rpg_cell_of(use->caster, ready) != NULL;
  if (asks_flag && rpg_read(use->world, use->caster, ready) != 0)
    return RPG_OK;
  bool waived = false;
  RPG_TRY(check_needs(use, &waived));
  return asks_flag && !waived ? RPG_REFUSED_UNAVAILABLE : RPG_OK;
}

rpg_status rpg_check_use(rpg_use *use) {
  RPG_TRY(check_readiness(use));
  return toggled_buff(use) != NULL && !use->has_been_cast ? RPG_OK : rpg_check_aim(use);
}

/* ---- Carrying it out ---- */

/* The time since the latest cast or cooldown that the use waited for ended, within this tick. */
static rpg_number carry_over_of(const rpg_use *use) {
  rpg_number least = rpg_carry_over_since_cast(use->world, use->caster);
  for (uint32_t i = 0; i < use->ability->cooldown_count; i++) {
    const rpg_cell *cell = rpg_cell_of(use->caster, use->ability->cooldowns[i].ready_in);
    const rpg_number carry_over =
        cell == NULL ? RPG_NONE : rpg_carry_over_since(use->world, cell->ended);
    least =
        least == RPG_NONE || (carry_over != RPG_NONE && carry_over < least) ? carry_over : least;
  }
  return least == RPG_NONE ? 0 : least;
}

static void spend_charges(const rpg_use *use, rpg_number carry_over, bool at_start, bool at_end) {
  for (uint32_t i = 0; i < use->ability->cooldown_count; i++) {
    const rpg_charge_source source = use->ability->cooldowns[i];
    if (source.ready_in->cooldown != NULL && (starts_with_cast(source) ? at_start : at_end))
      rpg_cooldown_spend(use->world, use->caster, source.ready_in->cooldown, carry_over);
  }
}

static void pay(const rpg_use *use, rpg_number carry_over) {
  const rpg_ability *ability = use->ability;
  const uint32_t count = ability->cost_count;
  rpg_number amounts[RPG_MAX_COSTS];
  /* All are read first: one may depend on another's resource. */
  for (uint32_t i = 0; i < count; i++)
    amounts[i] = number(use, ability->costs[i].amount);
  rpg_hold(use->caster);
  spend_charges(use, carry_over, !use->has_been_cast, true);
  for (uint32_t i = 0; i < count; i++) {
    rpg_value *resource = ability->costs[i].resource;
    (void)rpg_assign(use->world, use->caster, resource,
                     rpg_subtract(rpg_read(use->world, use->caster, resource), amounts[i]));
  }
  rpg_unhold(use->world, use->caster);
}

static rpg_status switch_on(const rpg_use *use) {
  rpg_world *world = use->world;
  rpg_apply_def def = rpg_default_apply_def();
  def.source = RPG_ID(rpg_entity_id, world, use->caster);
  return rpg_apply(world, def.source, use->ability->toggle->name, &def, NULL);
}

rpg_status rpg_take_effect(const rpg_use *use, rpg_number carry_over) {
  rpg_world *world = use->world;
  rpg_entity *caster = use->caster;
  rpg_ability *ability = use->ability;
  if (ability->toggle != NULL) { /* first, so that one that is refused costs nothing */
    RPG_TRY(switch_on(use));
    RPG_TRY(rpg_is_valid(caster) ? RPG_OK : RPG_REFUSED_GONE);
  }
  RPG_TRACE(world, caster, "ability", "used '%s'%s%s", ability->definition.symbol->text,
            use->aim->entity ? " on " : "", use->aim->entity ? use->aim->entity->name : "");
  pay(use, carry_over);
  if (ability->channel_buff != NULL && rpg_is_valid(caster) &&
      number(use, ability->channel_time) > 0) {
    rpg_report_status(
        world, rpg_cast_begin(world, caster, ability->channel_buff, use->aim, carry_over, NULL),
        ability->on_channel.site.label, caster);
  }
  rpg_call_ability(world, caster, &ability->on_use, use->aim);
  rpg_raise_ability_event(world, caster, &ability->identity, RPG_ON_ABILITY_USED, use->aim, NULL);
  return RPG_OK;
}

static rpg_status start_cast(const rpg_use *use, rpg_number carry_over) {
  rpg_world *world = use->world;
  const rpg_ability *ability = use->ability;
  bool goes_on = false;
  RPG_TRY(rpg_cast_begin(world, use->caster, ability->cast_buff, use->aim, carry_over, &goes_on));
  if (goes_on) {
    RPG_TRACE(world, use->caster, "ability", "began to cast '%s'%s%s",
              ability->definition.symbol->text, use->aim->entity ? " on " : "",
              use->aim->entity ? use->aim->entity->name : "");
    rpg_hold(use->caster);
    spend_charges(use, carry_over, true, false);
    rpg_unhold(world, use->caster);
    rpg_raise_ability_event(world, use->caster, &ability->identity, RPG_ON_CAST_STARTED, use->aim,
                            NULL);
  }
  return RPG_OK;
}

static void switch_off(const rpg_use *use) {
  RPG_TRACE(use->world, use->caster, "ability", "switched '%s' off",
            use->ability->definition.symbol->text);
  (void)rpg_effect_finish(use->world, toggled_buff(use), RPG_REASON_REMOVED);
}

static rpg_status begin(const rpg_use *use) {
  RPG_TRY(rpg_refuse_loops(use->world));
  if (toggled_buff(use) != NULL) {
    switch_off(use);
    return RPG_OK;
  }
  const rpg_number carry_over = carry_over_of(use);
  return number(use, use->ability->cast_time) > 0 ? start_cast(use, carry_over)
                                                  : rpg_take_effect(use, carry_over);
}

/* ---- The API ---- */

static rpg_status find_use(rpg_use *use, rpg_entity_id caster, rpg_name ability) {
  RPG_FIND_NAME(use->ability, use->world, RPG_DEFINITION_ABILITY, ability);
  return rpg_entity_to_change(use->world, caster, &use->caster);
}

static rpg_status check_target(rpg_world *world, const rpg_target *target) {
  if (target->is_point && !RPG_IS_NULL(target->entity))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a target is an entity or a point, not both");
  RPG_TRY(rpg_need_number(world, target->point.x, "the target's x"));
  RPG_TRY(rpg_need_number(world, target->point.y, "the target's y"));
  return rpg_need_number(world, target->point.z, "the target's z");
}

/* What rpg_can_use_ability() gives. Fills in the use and its aim, but for the holder. */
static rpg_status prepare(rpg_use *use, rpg_aim *aim, rpg_entity_id caster, rpg_name ability,
                          const rpg_target *target, rpg_name *blocker) {
  if (target != NULL) {
    RPG_TRY(check_target(use->world, target));
    aim->entity = RPG_LOOK_UP(use->world, target->entity, RPG_OBJECT_ENTITY);
    aim->is_point = target->is_point;
    aim->point = target->is_point ? target->point : aim->point;
  }
  RPG_TRY(find_use(use, caster, ability));
  const rpg_status status = rpg_check_use(use);
  if (status == RPG_REFUSED_BLOCKED && use->blocker != NULL)
    RPG_OUT(blocker, use->blocker->definition.symbol->name);
  const bool is_forgotten = target != NULL && !RPG_IS_NULL(target->entity) && aim->entity == NULL;
  return status == RPG_OK && is_forgotten && toggled_buff(use) == NULL ? RPG_REFUSED_TARGET
                                                                       : status;
}

rpg_status rpg_can_use_ability(rpg_world *world, rpg_entity_id caster, rpg_name ability,
                               const rpg_target *target, rpg_name *blocker) {
  RPG_TRY(rpg_need_world(world));
  rpg_aim aim = {0};
  return prepare(&(rpg_use){world, .aim = &aim}, &aim, caster, ability, target, blocker);
}

rpg_status rpg_use_ability(rpg_world *world, rpg_entity_id caster, rpg_name ability,
                           const rpg_target *target, rpg_name *blocker) {
  RPG_TRY(rpg_need_world(world));
  const uint32_t attachment = target == NULL ? 0 : target->attachment;
  rpg_status status = rpg_enter_to_grow(world);
  if (status != RPG_OK) {
    rpg_release_attachment(world, (rpg_handle){0}, attachment);
    return status;
  }
  rpg_aim aim = {.holder = attachment == 0 ? NULL
                                           : rpg_event_instance_of_fields(
                                                 world, (rpg_field_list){0}, attachment)};
  rpg_use use = {world, .aim = &aim};
  status = prepare(&use, &aim, caster, ability, target, blocker);
  status = status == RPG_OK ? begin(&use) : status;
  if (status != RPG_OK && !RPG_IS_ERROR(status) && use.caster != NULL) {
    RPG_TRACE(
        world, use.caster, "ability", "'%s' refused: %s", use.ability->definition.symbol->text,
        status == RPG_REFUSED_BLOCKED ? rpg_value_name(use.blocker) : rpg_status_name(status));
  }
  rpg_event_instance_release(world, aim.holder);
  return rpg_leave(world, status);
}

static rpg_status interrupt(rpg_world *world, rpg_entity_id id, const char *reason) {
  const rpg_field field = {rpg_symbol_of(world, "reason")->name, RPG_FIELD_TEXT, .text = reason};
  RPG_TRY(rpg_fields_check(world, (rpg_field_list){&field, 1}));
  rpg_entity *caster = NULL;
  RPG_TRY(rpg_entity_to_change(world, id, &caster));
  rpg_effect *phase = rpg_cast_in_progress(world, caster);
  if (phase == NULL)
    return RPG_REFUSED_IDLE;
  rpg_cast_interrupt(world, phase, reason);
  return RPG_OK;
}

rpg_status rpg_interrupt(rpg_world *world, rpg_entity_id caster, const char *reason) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, interrupt(world, caster, reason == NULL ? "interrupted" : reason));
}

static rpg_status reset_cooldown(rpg_world *world, rpg_entity_id id, rpg_name name) {
  rpg_symbol *symbol = NULL;
  const rpg_cooldown *cooldown = NULL;
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, "ability", &symbol));
  RPG_TRY(rpg_find_cooldown(world, symbol->text, &cooldown));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  (void)rpg_assign(world, entity, rpg_value_of(cooldown->spent), 0);
  rpg_settle_directly(world, entity);
  return RPG_OK;
}

rpg_status rpg_reset_cooldown(rpg_world *world, rpg_entity_id entity, rpg_name name) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, reset_cooldown(world, entity, name));
}

static rpg_status learn(rpg_use *use, rpg_entity_id id, rpg_name name, rpg_number level) {
  rpg_world *world = use->world;
  RPG_TRY(rpg_need_not_negative(world, level, "the level"));
  RPG_TRY(find_use(use, id, name));
  const rpg_ability *ability = use->ability;
  if (ability->learned == NULL) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "ability '%s' is open to all: define it with `learned = true`",
                    ability->definition.symbol->text);
  }
  rpg_hold(use->caster);
  rpg_store_base(world, use->caster, ability->learned, level);
  if (number(use, ability->learned) <= 0) {
    rpg_effect *phase = rpg_cast_in_progress(world, use->caster);
    if (phase != NULL && phase->type->cast_phase->ability.symbol == ability->definition.symbol)
      rpg_cast_interrupt(world, phase, rpg_status_name(RPG_REFUSED_UNLEARNED));
    if (toggled_buff(use) != NULL)
      switch_off(use);
  }
  rpg_unhold(world, use->caster);
  return RPG_OK;
}

rpg_status rpg_learn_ability(rpg_world *world, rpg_entity_id entity, rpg_name ability,
                             rpg_number level) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, learn(&(rpg_use){.world = world}, entity, ability, level));
}

/* ---- What an action bar shows. Listing gives the entity no cells. ---- */

static rpg_ability_info describe(rpg_world *world, rpg_entity *entity, rpg_ability *ability,
                                 const rpg_effect *phase) {
  rpg_use use = {world, entity, ability, .aim = &(rpg_aim){0}};
  const rpg_status readiness = rpg_is_valid(entity) ? rpg_check_use(&use) : RPG_REFUSED_GONE;
  const bool is_casting =
      phase != NULL && phase->type->cast_phase->ability.symbol == ability->definition.symbol;
  rpg_charge(world, RPG_CALL_COST);
  return (rpg_ability_info){
      .name = ability->definition.symbol->name,
      .readiness = readiness,
      .blocker = use.blocker == NULL ? (rpg_name){0} : use.blocker->definition.symbol->name,
      .level = ability->level == NULL ? RPG_NONE
                                      : rpg_read_without_caching(world, entity, ability->level),
      .charges = rpg_read_without_caching(world, entity, ability->cooldowns[0].charges),
      .max_charges = rpg_read_without_caching(world, entity, ability->max_charges),
      .cooldown = rpg_read_without_caching(world, entity, ability->cooldown),
      .ready_in = rpg_read(world, entity, ability->cooldowns[0].ready_in),
      .is_casting = is_casting,
      .is_on = toggled_buff(&use) != NULL,
      .target = is_casting ? rpg_aim_as_target(world, &rpg_extra(phase)->cast->aim)
                           : (rpg_target){.is_point = false}};
}

rpg_status rpg_inspect_ability(rpg_world *world, rpg_entity_id id, rpg_name name,
                               rpg_ability_info *info) {
  rpg_entity *entity = NULL;
  rpg_ability *ability = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_FIND_NAME(ability, world, RPG_DEFINITION_ABILITY, name);
  RPG_OUT(info, describe(world, entity, ability, rpg_cast_in_progress(world, entity)));
  return RPG_OK;
}

rpg_status rpg_list_abilities(rpg_world *world, rpg_entity_id id, rpg_ability_list *abilities) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  const uint32_t count = rpg_definition_count(world, RPG_DEFINITION_ABILITY);
  RPG_TRY(rpg_admit(world));
  const rpg_effect *phase = rpg_cast_in_progress(world, entity);
  rpg_results *results = &world->results;
  results->abilities.count = 0;
  rpg_charge_walk(world, count);
  for (uint32_t i = 0; i < count; i++) {
    rpg_ability *ability = rpg_definition_at(world, RPG_DEFINITION_ABILITY, i);
    if (ability->learned == NULL || rpg_read_without_caching(world, entity, ability->learned) > 0) {
      const rpg_ability_info info = describe(world, entity, ability, phase);
      RPG_PUSH(world->zone, results->abilities, info);
    }
  }
  RPG_OUT(abilities, (rpg_ability_list){results->abilities.items, results->abilities.count});
  return RPG_OK;
}
