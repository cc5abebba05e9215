/* Dealing hits and heals. Numbers in comments are the steps of a hit, as the manual lists them. */
#include "sim/combat/damage.h"

#include "sim/combat/death.h"
#include "sim/combat/explain.h"
#include "sim/combat/steps.h"
#include "sim/effects/hooks.h"
#include "sim/effects/trigger.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/resource.h"
#include "sim/stats/settle.h"

/* A hook that kills the target stops the hit, even if it revives it too. */
static rpg_status refuse_if_killed(const rpg_world *world, const rpg_entity *target,
                                   uint16_t earlier_deaths) {
  RPG_TRY(rpg_refuse_life_change(world, target));
  return target->deaths == earlier_deaths ? RPG_OK : RPG_REFUSED_DEAD;
}

static inline rpg_status run_hooks(rpg_world *world, rpg_entity *entity,
                                   rpg_built_in_event_type which, rpg_event_instance *hit) {
  const rpg_list hooks = rpg_hooks_for(entity, which);
  if (hooks.first == NULL)
    return RPG_OK;
  const uint16_t deaths = hit->target->deaths;
  rpg_dispatch_list(world, hooks, hit);
  RPG_TRY(refuse_if_killed(world, hit->target, deaths));
  return hit->event.cancel ? RPG_REFUSED_CANCELLED : RPG_OK;
}

/* 2. Scales one part by the source's stat. */
RPG_OUT_OF_LINE static rpg_number scaled(rpg_world *world, rpg_entity *source, rpg_entity *target,
                                         const rpg_tags *tags, rpg_damage_type *type,
                                         rpg_number part) {
  if (type->scale == NULL)
    return part;
  const rpg_situation situation = {rpg_typed_tags(world, type, tags), target};
  return rpg_max(0, rpg_read_from_base(world, source, type->scale, part, situation));
}

/* The same for a part that was converted in order: each portion has the tags of the types that it
 * has been. All are scaled from the whole part and then weighed, so that an `add` counts once. */
RPG_OUT_OF_LINE static rpg_number scaled_by_origin(rpg_world *world, const rpg_event_instance *hit,
                                                   rpg_damage_type *type, rpg_number part) {
  const rpg_hit_work *work = hit->work;
  const rpg_number whole = rpg_weight_of_type(work, type->definition.index);
  rpg_number sum = 0;
  for (uint32_t i = 0; whole > 0 && i < work->portions.count; i++) {
    const rpg_portion portion = work->portions.items[i];
    if (portion.type == type->definition.index && portion.weight > 0) {
      const rpg_tags *tags = hit->tags;
      rpg_report_status(world, rpg_tags_add_names(world, &tags, rpg_tags_list(portion.origins)),
                        "tagging a hit", hit->source);
      sum = rpg_add(sum, rpg_scale(scaled(world, hit->source, hit->target, tags, type, part),
                                   portion.weight, whole));
    }
  }
  return whole > 0 ? sum : scaled(world, hit->source, hit->target, hit->tags, type, part);
}

/* 3. Applies the type's `taken` formula to one part. */
RPG_OUT_OF_LINE static rpg_number mitigated(rpg_world *world, rpg_entity *source,
                                            rpg_entity *target, const rpg_tags *tags,
                                            rpg_damage_type *type, rpg_number part) {
  if (type->taken == NULL)
    return part;
  rpg_context context = rpg_context_of(world, target, NULL);
  context.attacker = source;
  context.amount = part;
  context.type = type;
  context.situation = (rpg_situation){rpg_typed_tags(world, type, tags), target};
  context.is_one_off = true;
  return rpg_max(0, rpg_run_in(&context, type->taken));
}

static RPG_INLINE rpg_number scaled_part(rpg_world *world, const rpg_event_instance *hit,
                                         rpg_damage_type *type, rpg_number part) {
  return hit->work->portions.count > 0
             ? scaled_by_origin(world, hit, type, part)
             : scaled(world, hit->source, hit->target, hit->tags, type, part);
}

rpg_number rpg_scale_part(rpg_world *world, const rpg_event_instance *hit, rpg_damage_type *type,
                          rpg_number part) {
  return scaled_part(world, hit, type, part);
}

rpg_number rpg_mitigate_part(rpg_world *world, const rpg_event_instance *hit, rpg_damage_type *type,
                             rpg_number part) {
  return mitigated(world, hit->source, hit->target, hit->tags, type, part);
}

static void scale_parts(rpg_world *world, rpg_event_instance *hit) {
  rpg_number *parts = rpg_event_instance_parts(hit);
  for (size_t i = 0; i < hit->event.part_count; i++)
    if (parts[i] > 0)
      parts[i] = scaled_part(world, hit, rpg_damage_type_at(world, i), parts[i]);
  rpg_event_instance_sum_parts(world, hit);
  rpg_note_stage(world, hit, RPG_STAGE_SCALE);
}

static void mitigate_parts(rpg_world *world, rpg_event_instance *hit) {
  rpg_number *parts = rpg_event_instance_parts(hit);
  for (size_t i = 0; i < hit->event.part_count; i++) {
    if (parts[i] > 0) {
      parts[i] = mitigated(world, hit->source, hit->target, hit->tags, rpg_damage_type_at(world, i),
                           parts[i]);
    }
  }
  rpg_event_instance_sum_parts(world, hit);
  rpg_note_stage(world, hit, RPG_STAGE_TAKEN);
}

/* Takes up to `capacity` from the parts that the shield is good against. Gives what it took. */
static rpg_number absorb(rpg_event_instance *hit, const rpg_shield_spec *shield,
                         rpg_number capacity) {
  rpg_number *parts = rpg_event_instance_parts(hit);
  rpg_number taken = 0;
  for (size_t i = 0; i < hit->event.part_count; i++) {
    if (shield->type == NULL || shield->type->definition.index == i) {
      const rpg_number share = rpg_min(parts[i], capacity - taken);
      parts[i] -= share;
      taken += share;
    }
  }
  hit->event.absorbed = rpg_add(hit->event.absorbed, taken);
  return taken;
}

static void absorb_with_resource(rpg_world *world, rpg_event_instance *hit,
                                 const rpg_shield_spec *shield) {
  rpg_cell *cell = rpg_resource_cell(world, hit->target, shield->resource);
  const size_t type = shield->type == NULL ? 0 : shield->type->definition.index;
  if (cell != NULL && type < hit->event.part_count) {
    const rpg_number exposed = shield->type == NULL ? hit->event.amount : hit->event.parts[type];
    const rpg_number capacity = rpg_min(cell->value, rpg_multiply(exposed, shield->share));
    const rpg_number left = cell->value - absorb(hit, shield, capacity);
    if (rpg_dry_run_of(hit) == NULL)
      rpg_resource_write(world, hit->target, shield->resource, cell, left);
  }
}

/* 5. Shields absorb what they can. */
static rpg_status apply_shields(rpg_world *world, rpg_event_instance *hit) {
  const uint64_t newest = world->serial;
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(hit->target, RPG_LIST_SHIELDS), node) {
    rpg_effect *effect = link->effect;
    const rpg_shield_spec *shield = &effect->type->shield;
    if (hit->event.amount == 0)
      break;
    rpg_charge(world, 1);
    (void)rpg_tags_of_whole(world, hit); /* cache the tags before a part is absorbed to 0 */
    if (!effect->object.live || !effect->active || effect->serial > newest)
      continue;
    if (shield->resource != NULL) {
      absorb_with_resource(world, hit, shield);
    } else {
      const rpg_number taken = absorb(hit, shield, rpg_extra(effect)->shield);
      rpg_extra(effect)->shield -= rpg_dry_run_of(hit) == NULL ? taken : 0;
    }
    rpg_event_instance_sum_parts(world, hit);
    RPG_NOTE_STEP(world, hit, "shield", effect, NULL);
    if (rpg_dry_run_of(hit) == NULL && shield->resource == NULL && rpg_extra(effect)->shield == 0 &&
        effect->type->kind == RPG_EFFECT_BUFF) {
      const uint16_t deaths = hit->target->deaths;
      (void)rpg_effect_finish(world, effect, RPG_REASON_CONSUMED);
      RPG_TRY(refuse_if_killed(world, hit->target, deaths));
    }
  }
  return RPG_OK;
}

/* 5. The rest comes off life. True if none is left. */
static bool take_life(rpg_world *world, rpg_event_instance *hit) {
  rpg_event *event = &hit->event;
  rpg_cell *life = rpg_life_cell(world, hit->target);
  event->excess = rpg_max(0, event->amount - life->value);
  if (event->excess > 0)
    rpg_event_instance_set_amount(world, hit, life->value);
  event->landed = true;
  hit->revised = true;
  const rpg_number left = life->value - event->amount;
  if (rpg_dry_run_of(hit) != NULL)
    return left == 0;
  rpg_resource_write(world, hit->target, world->definitions.life, life, left);
  if (hit->work->account != NULL)
    rpg_close_account(world, hit, RPG_OK);
  RPG_TRACE(world, hit->target, "damage", "took %s %s damage%s%s, %s absorbed, %s life left",
            rpg_digits_of(event->amount).text, rpg_borrow_text(world, event->type),
            hit->source ? " from " : "", hit->source ? hit->source->name : "",
            rpg_digits_of(event->absorbed).text, rpg_digits_of(left).text);
  return left == 0;
}

/* 0 to 5, up to the shields. */
static rpg_status run_pipeline(rpg_world *world, rpg_event_instance *hit, const rpg_hit *given) {
  rpg_entity *target = hit->target;
  hit->event.open = true;
  rpg_note_stage(world, hit, RPG_STAGE_GIVEN);
  if (given->compound != NULL && given->compound->roll)
    rpg_roll_hit(world, hit); /* 0. */
  if (!given->raw && rpg_is_valid(hit->source))
    RPG_TRY(run_hooks(world, hit->source, RPG_ON_DEALING_DAMAGE, hit)); /* 1. */
  if (!given->raw && rpg_is_valid(hit->source))
    scale_parts(world, hit);
  RPG_TRY(run_hooks(world, target, RPG_ON_INCOMING_DAMAGE, hit));
  mitigate_parts(world, hit);
  RPG_TRY(run_hooks(world, target, RPG_ON_TAKING_DAMAGE, hit)); /* 4. */
  hit->event.open = false;
  return apply_shields(world, hit);
}

static void land_and_raise(rpg_world *world, rpg_event_instance *hit) {
  rpg_entity *target = hit->target;
  const bool is_fatal = take_life(world, hit);
  if (hit->event.amount == 0 && hit->event.absorbed == 0)
    return;
  if (rpg_dry_run_of(hit) != NULL) {
    rpg_explain_landing(world, hit, is_fatal);
    return;
  }
  const bool died = is_fatal && rpg_begin_death(world, target, hit); /* 6. */
  rpg_raise_hit_event(world, target, RPG_ON_TOOK_DAMAGE, hit);       /* 7. */
  rpg_raise_hit_event(world, hit->source, RPG_ON_DEALT_DAMAGE, hit);
  if (died)
    rpg_finish_death(world, target, hit); /* 8. */
}

static void add_parts(rpg_world *world, rpg_event_instance *hit, rpg_number_list given) {
  rpg_number *parts = rpg_event_instance_parts(hit);
  for (size_t i = 0; i < given.count; i++) {
    const rpg_definition *type =
        rpg_definition_named(world->names, RPG_DEFINITION_DAMAGE_TYPE, given.items[i].name);
    parts[type->index] = rpg_add(parts[type->index], rpg_max(0, given.items[i].value));
  }
  rpg_event_instance_sum_parts(world, hit);
}

/* `delivered` is its amount after step 5, or RPG_NONE if it has yet to get there. */
RPG_OUT_OF_LINE static rpg_status damage_with_event(rpg_world *world, rpg_entity *target,
                                                    const rpg_hit *given, const rpg_tags *tags,
                                                    rpg_number delivered, rpg_number *removed) {
  if (given->source != NULL && !given->raw)
    given->source->last_hit = target->object.slot;
  rpg_event_instance *hit = rpg_event_instance_of_hit(world, given->source, target, tags);
  hit->event.amount = delivered == RPG_NONE ? rpg_max(0, given->amount) : delivered;
  hit->event.type = given->type->definition.symbol->name;
  rpg_event_instance_parts(hit)[given->type->definition.index] = hit->event.amount;
  if (given->compound != NULL && given->compound->parts.count > 0)
    add_parts(world, hit, given->compound->parts);
  rpg_hit_work work = {.given = given, .dry_run = given->dry_run};
  hit->work = &work;
  if (world->host->account != NULL && given->dry_run == NULL && !*world->host->skips_accounts)
    rpg_open_account(world, &work);
  rpg_hold(target);
  const rpg_status status = delivered == RPG_NONE ? run_pipeline(world, hit, given) : RPG_OK;
  hit->event.open = false;
  if (status != RPG_OK && work.account != NULL)
    rpg_close_account(world, hit, status);
  if (status == RPG_OK)
    land_and_raise(world, hit);
  else if (given->dry_run == NULL)
    RPG_TRACE(world, target, "damage", "a hit was stopped: %s", rpg_status_name(status));
  RPG_OUT(removed, status == RPG_OK ? hit->event.amount : 0);
  hit->work = NULL;
  if (work.portions.items != NULL)
    RPG_ARRAY_FREE(world->zone, work.portions);
  (void)rpg_event_instance_show(world, hit); /* a script may have kept its table */
  rpg_event_instance_release(world, hit);
  rpg_unhold(world, target);
  return status;
}

/* Whether steps 1 to 5 are arithmetic on one number, which needs no event instance. */
static RPG_INLINE bool is_unopposed(const rpg_hit *given, const rpg_entity *source,
                                    const rpg_entity *target) {
  return given->compound == NULL && given->dry_run == NULL &&
         !(source != NULL && !given->raw && rpg_has_hooks(source, RPG_ON_DEALING_DAMAGE)) &&
         !rpg_has_hooks(target, RPG_ON_INCOMING_DAMAGE) &&
         !rpg_has_hooks(target, RPG_ON_TAKING_DAMAGE) &&
         rpg_keyed_list_of(target, RPG_LIST_SHIELDS).first == NULL;
}

rpg_status rpg_apply_damage(rpg_world *world, rpg_entity *target, const rpg_hit *given,
                            rpg_number *removed) {
  rpg_cell *life = target->alive ? rpg_life_cell(world, target) : NULL;
  if (life == NULL)
    return rpg_refuse_life_change(world, target);
  rpg_entity *source = rpg_is_valid(given->source) ? given->source : NULL;
  const rpg_tags *tags = rpg_hit_tags(world, given->source, target, given->tags);

  if (!is_unopposed(given, source, target) || world->host->trace != NULL)
    return damage_with_event(world, target, given, tags, RPG_NONE, removed);
  rpg_number amount = rpg_max(0, given->amount);
  const bool is_scaled = given->type->scale != NULL && !given->raw && source != NULL;
  if (amount > 0 && (is_scaled || given->type->taken != NULL)) {
    rpg_damage_type *type = rpg_damage_type_at(world, given->type->definition.index);
    amount = is_scaled ? scaled(world, source, target, tags, type, amount) : amount;
    amount = amount > 0 ? mitigated(world, given->source, target, tags, type, amount) : 0;
    life = rpg_life_cell(world, target); /* a read may have moved it */
  }
  if (amount >= life->value || rpg_has_built_in_listeners(world, target, RPG_ON_TOOK_DAMAGE) ||
      (source != NULL && rpg_has_built_in_listeners(world, source, RPG_ON_DEALT_DAMAGE)))
    return damage_with_event(world, target, given, tags, amount, removed);
  rpg_hold(target);
  rpg_resource_write(world, target, world->definitions.life, life, life->value - amount);
  rpg_unhold(world, target);
  RPG_OUT(removed, amount);
  return RPG_OK;
}

rpg_hit_def rpg_default_hit_def(void) { return (rpg_hit_def){.size = sizeof(rpg_hit_def)}; }

static rpg_status check_ranges(rpg_world *world, const rpg_hit_def *def) {
  RPG_TRY(rpg_need_items(world, def->ranges, def->range_count, "ranges"));
  if (def->ranges != NULL && !def->roll)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "only a hit that is rolled has ranges");
  for (size_t i = 0; i < def->range_count; i++) {
    const rpg_damage_type *type = NULL;
    RPG_FIND_NAME(type, world, RPG_DEFINITION_DAMAGE_TYPE, def->ranges[i].type);
    RPG_TRY(rpg_need_number(world, def->ranges[i].low, "a range"));
    RPG_TRY(rpg_need_number(world, def->ranges[i].high, "a range"));
    if (def->ranges[i].high < def->ranges[i].low) {
      return rpg_fail(world, RPG_ERROR_ARGUMENT, "the range of '%s' runs backwards",
                      type->definition.symbol->text);
    }
  }
  RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(def->source), "the source of a hit that is rolled"));
  return rpg_is_valid(RPG_LOOK_UP(world, def->source, RPG_OBJECT_ENTITY)) ? RPG_OK
                                                                          : RPG_REFUSED_GONE;
}

RPG_INLINE_AT_LINK rpg_status rpg_hit_from_def(rpg_world *world, const rpg_hit_def *def,
                                               rpg_hit *hit) {
  *hit = (rpg_hit){.amount = def->amount,
                   .type = rpg_damage_type_at(world, 0),
                   .compound = def->parts.count > 0 || def->roll ? def : NULL,
                   .source = RPG_LOOK_UP(world, def->source, RPG_OBJECT_ENTITY),
                   .tags = world->names->no_tags,
                   .raw = def->raw};
  RPG_TRY(rpg_need_number(world, def->amount, "the amount"));
  if (!RPG_IS_NULL(def->type))
    RPG_FIND_NAME(hit->type, world, RPG_DEFINITION_DAMAGE_TYPE, def->type);
  RPG_TRY(rpg_need_items(world, def->parts.items, def->parts.count, "parts"));
  for (size_t i = 0; i < def->parts.count; i++) {
    const rpg_damage_type *type = NULL;
    RPG_FIND_NAME(type, world, RPG_DEFINITION_DAMAGE_TYPE, def->parts.items[i].name);
    RPG_TRY(rpg_need_number(world, def->parts.items[i].value, "a part"));
  }
  RPG_TRY(def->tags.count == 0 ? RPG_OK : rpg_tags_add_names(world, &hit->tags, def->tags));
  return def->roll || def->ranges != NULL ? check_ranges(world, def) : RPG_OK;
}

static rpg_status damage(rpg_world *world, rpg_entity_id id, const rpg_hit_def *def,
                         rpg_number *removed) {
  rpg_hit hit;
  rpg_entity *target = NULL;
  RPG_TRY(rpg_hit_from_def(world, def, &hit));
  RPG_TRY(rpg_entity_to_change(world, id, &target));
  return rpg_apply_damage(world, target, &hit, removed);
}

rpg_status rpg_damage(rpg_world *world, rpg_entity_id target, const rpg_hit_def *def,
                      rpg_number *removed) {
  RPG_ACCEPT_DEF(world, hit, def);
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, damage(world, target, def, removed));
}

/* What a hit sets off has returned whenever the hit raises an event, so the innermost callback is
 * the one that dealt it. */
rpg_cause rpg_cause_of_hit(const rpg_world *world, const rpg_event *hit) {
  const rpg_hit_work *work = ((const rpg_event_instance *)hit)->work;
  const rpg_frame *frame = world->calls.frame;
  const rpg_effect *effect = frame == NULL ? NULL : frame->effect;
  if (work != NULL && work->given->periodic != NULL)
    effect = work->given->periodic;
  if (effect != NULL)
    return (rpg_cause){effect->type->definition.noun, effect->type->definition.symbol->text};
  if (frame == NULL || frame->site->name == NULL)
    return (rpg_cause){0};
  return (rpg_cause){frame->kind == RPG_CALL_ABILITY ? "ability" : "rule", frame->site->name->text};
}

/* ---- Healing ---- */

static rpg_status run_heal(rpg_world *world, rpg_event_instance *heal) {
  rpg_entity *target = heal->target;
  rpg_event *event = &heal->event;
  const rpg_list hooks = rpg_hooks_for(target, RPG_ON_TAKING_HEAL);
  if (hooks.first != NULL) {
    event->open = true;
    rpg_dispatch_list(world, hooks, heal);
    event->open = false;
    RPG_TRY(rpg_refuse_life_change(world, target));
    RPG_TRY(event->cancel ? RPG_REFUSED_CANCELLED : RPG_OK);
  }

  const rpg_number maximum = rpg_maximum(world, target, world->definitions.life);
  rpg_cell *life = rpg_life_cell(world, target);
  const rpg_number restored = rpg_clamp(maximum - life->value, 0, event->amount);
  event->excess = event->amount - restored;
  event->amount = restored;
  event->landed = true;
  heal->revised = true;
  rpg_resource_write(world, target, world->definitions.life, life, life->value + restored);
  RPG_TRACE(world, target, "heal", "healed by %s%s%s", rpg_digits_of(restored).text,
            heal->source ? " from " : "", heal->source ? heal->source->name : "");
  rpg_raise_hit_event(world, target, RPG_ON_TOOK_HEAL, heal);
  rpg_raise_hit_event(world, heal->source, RPG_ON_DEALT_HEAL, heal);
  return RPG_OK;
}

rpg_status rpg_apply_heal(rpg_world *world, rpg_entity *target, rpg_number amount,
                          rpg_entity *source, const rpg_tags *tags, rpg_number *restored) {
  RPG_TRY(rpg_refuse_life_change(world, target));
  rpg_event_instance *heal = rpg_event_instance_create(world, RPG_EVENT_HEAL, 0);
  rpg_event_instance_set_parties(world, heal, source, target, tags);
  heal->event.amount = rpg_max(0, amount);
  rpg_hold(target);
  const rpg_status status = run_heal(world, heal);
  RPG_OUT(restored, status == RPG_OK ? heal->event.amount : 0);
  (void)rpg_event_instance_show(world, heal); /* a script may have kept its table */
  rpg_event_instance_release(world, heal);
  rpg_unhold(world, target);
  return status;
}

rpg_heal_def rpg_default_heal_def(void) { return (rpg_heal_def){.size = sizeof(rpg_heal_def)}; }

static rpg_status heal(rpg_world *world, rpg_entity_id id, const rpg_heal_def *def,
                       rpg_number *restored) {
  const rpg_tags *tags = world->names->no_tags;
  rpg_entity *target = NULL;
  RPG_TRY(rpg_need_number(world, def->amount, "the amount"));
  RPG_TRY(rpg_tags_add_names(world, &tags, def->tags));
  RPG_TRY(rpg_entity_to_change(world, id, &target));
  return rpg_apply_heal(world, target, def->amount,
                        RPG_LOOK_UP(world, def->source, RPG_OBJECT_ENTITY), tags, restored);
}

rpg_status rpg_heal(rpg_world *world, rpg_entity_id target, const rpg_heal_def *def,
                    rpg_number *restored) {
  RPG_ACCEPT_DEF(world, heal, def);
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, heal(world, target, def, restored));
}
