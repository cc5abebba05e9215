/* Testing a trigger's conditions, and running its actions. */
#include "sim/effects/trigger.h"

#include "core/clock.h"
#include "sim/combat/damage.h"
#include "sim/combat/expected.h"
#include "sim/combat/outcomes.h"
#include "sim/combat/steps.h"
#include "sim/effects/apply.h"
#include "sim/entities/api_entry.h"

#include <stdio.h>

enum { NOTE_SIZE = 2 * RPG_MAX_NAME_LENGTH };

RPG_OUT_OF_LINE const rpg_tags *rpg_add_tags_of_parts(rpg_world *world,
                                                      rpg_event_instance *instance) {
  const rpg_tags *tags = instance->tags;
  for (size_t i = 0; i < instance->event.part_count; i++)
    if (instance->event.parts[i] > 0)
      tags = rpg_typed_tags(world, rpg_damage_type_at(world, i), tags);
  return instance->typed_tags = tags;
}

/* ---- Whether it fires ---- */

/* For a dry run. */
RPG_RARE static void note_skipped(rpg_context *context, const rpg_hook *hook, const char *why,
                                  const char *detail) {
  if (rpg_dry_run_of(context->event)->averager != NULL) {
    rpg_average_trigger(context, hook, false);
    return;
  }
  char note[NOTE_SIZE];
  (void)snprintf(note, sizeof note, "%s%.400s", why, detail);
  rpg_note_skipped_step(context->world, context->event, hook->trigger->name, context->effect, note);
}

static bool is_cooling_down(const rpg_context *context, const rpg_trigger_spec *trigger,
                            const rpg_dry_run *dry_run) {
  return context->world->now < (int64_t)rpg_tally(context->entity, trigger->cooldown_key) ||
         (dry_run != NULL &&
          rpg_has_dry_cooldown(context->world, dry_run, context->entity, trigger->cooldown_key));
}

typedef struct screener {
  rpg_reader reader;
  rpg_context *context;
  bool needs_more;
} screener;

static rpg_number read_to_screen(rpg_reader *reader, rpg_input input, rpg_number level) {
  screener *self = (screener *)reader;
  self->needs_more |= input.source != RPG_INPUT_EVENT_TAG && input.source != RPG_INPUT_EVENT_PARTY;
  return self->needs_more ? 0 : rpg_context_read(&self->context->reader, input, level);
}

RPG_RARE static rpg_screening screen(rpg_context *context, rpg_trigger_spec *trigger) {
  const uint32_t key =
      rpg_screening_key(context->situation.tags, rpg_parties_of(context->event, context->entity));
  screener self = {{read_to_screen}, context, false};
  const bool holds = rpg_formula_run(trigger->when, &self.reader) != 0;
  const rpg_screening screening = self.needs_more ? RPG_UNDECIDED
                                  : holds         ? RPG_RULED_IN
                                                  : RPG_RULED_OUT;
  *rpg_screening_slot(trigger, key) = key | screening;
  return screening;
}

static RPG_INLINE bool condition_holds(rpg_context *context, rpg_trigger_spec *trigger,
                                       rpg_screening screening) {
  screening = screening == RPG_UNSCREENED ? screen(context, trigger) : screening;
  return screening == RPG_UNDECIDED ? rpg_run_in(context, trigger->when) != 0
                                    : screening == RPG_RULED_IN;
}

/* Damage that a hit triggers is a hit too. Were it to set off its owner's other triggers on that
 * event, ten of them would deal millions of hits. */
static bool is_caused_by_sibling(const rpg_world *world, const rpg_entity *owner,
                                 const rpg_trigger_spec *trigger) {
  const rpg_frame *frame = world->calls.frame;
  while (frame != NULL && (frame->trigger == NULL || frame->entity != owner ||
                           frame->trigger->kind != trigger->kind))
    frame = frame->caller;
  return frame != NULL;
}

/* For a chance below 1. A mean does not branch on a trigger that leaves the hit as it is: that one
 * fires if it can, to be listed as not counted. */
RPG_RARE static bool passes_dry_chance(rpg_context *context, const rpg_hook *hook,
                                       rpg_number chance) {
  rpg_outcomes *outcomes = rpg_dry_run_of(context->event)->outcomes;
  if (chance > 0 &&
      (outcomes == NULL ? rpg_chance(context->world, chance)
                        : !hook->trigger->changes_event || rpg_outcome_of_chance(outcomes, chance)))
    return true;
  note_skipped(context, hook, "missed its chance of ",
               outcomes == NULL ? rpg_digits_of(rpg_max(0, chance)).text : "");
  return false;
}

/* A chance of 0 or 1 draws no random number. */
static RPG_INLINE bool passes(rpg_context *context, const rpg_hook *hook, rpg_screening screening) {
  rpg_trigger_spec *trigger = hook->trigger;
  const rpg_dry_run *dry_run = rpg_dry_run_of(context->event);
  if (!condition_holds(context, trigger, screening)) {
    if (dry_run != NULL)
      note_skipped(context, hook, "only when ", trigger->when->text);
    return false;
  }
  if (trigger->cooldown != NULL && is_cooling_down(context, trigger, dry_run)) {
    if (dry_run != NULL)
      note_skipped(context, hook, "cooling down", "");
    return false;
  }
  const rpg_number chance =
      trigger->chance == NULL ? RPG_ONE : rpg_run_in(context, trigger->chance);
  if (chance >= RPG_ONE)
    return true;
  return dry_run != NULL ? passes_dry_chance(context, hook, chance)
                         : chance > 0 && rpg_chance(context->world, chance);
}

static void start_cooldown(rpg_context *context, const rpg_trigger_spec *trigger) {
  rpg_world *world = context->world;
  const rpg_number seconds = rpg_run_in(context, trigger->cooldown);
  if (seconds <= 0)
    return;
  const int64_t end = rpg_tick_after(world, rpg_ticks(world, seconds));
  rpg_dry_run *dry_run = rpg_dry_run_of(context->event);
  if (dry_run == NULL)
    rpg_keyed_list_entry(world, context->entity, trigger->cooldown_key)->count = (uint64_t)end;
  else if (world->now < end)
    rpg_start_dry_cooldown(world, dry_run, context->entity, trigger->cooldown_key);
}

/* ---- What it does ---- */

typedef struct firing {
  rpg_context *context;
  const rpg_hook *hook;
  rpg_entity *recipient;
  rpg_number damage, heal;
} firing;

static rpg_number amount_of(rpg_context *context, const rpg_life_action *action) {
  if (action->amount == NULL)
    return 0;
  return action->by_part ? rpg_sum_by_part(context, action->amount)
                         : rpg_run_in(context, action->amount);
}

static rpg_status apply(const firing *self, const rpg_buff_action *action) {
  rpg_context *context = self->context;
  rpg_world *world = context->world;
  rpg_named_number params[RPG_MAX_PARAMS];
  rpg_apply_def def = rpg_default_apply_def();
  def.source = RPG_ID(rpg_entity_id, world, context->entity);
  def.params = (rpg_number_list){params, action->param_count};
  for (uint32_t i = 0; i < action->param_count; i++)
    params[i] = (rpg_named_number){action->param_names[i], rpg_run_in(context, action->params[i])};
  if (action->duration != NULL)
    def.duration = rpg_run_in(context, action->duration);
  if (action->stacks != NULL) {
    def.stacks =
        (int32_t)rpg_clamp(rpg_run_in(context, action->stacks) / RPG_ONE, 0, RPG_MAX_STACKS);
  }
  return def.stacks == 0 ? RPG_OK
                         : rpg_apply(world, RPG_ID(rpg_entity_id, world, self->recipient),
                                     action->buff->name, &def, NULL);
}

static void emit(const firing *self, const rpg_event_type *type) {
  rpg_world *world = self->context->world;
  const rpg_event *cause = &self->context->event->event;
  rpg_field fields[2];
  size_t count = 0;
  if (!RPG_IS_NULL(cause->source))
    fields[count++] = (rpg_field){world->names->source, RPG_FIELD_ENTITY, .entity = cause->source};
  if (!RPG_IS_NULL(cause->target))
    fields[count++] = (rpg_field){world->names->target, RPG_FIELD_ENTITY, .entity = cause->target};
  rpg_event_instance *instance =
      rpg_event_instance_of_fields(world, (rpg_field_list){fields, count}, 0);
  (void)rpg_emit_instance(world, self->recipient, type, instance);
  rpg_event_instance_release(world, instance);
}

/* An rpg_callback_fn. Each action may set off hooks that end the effect or the recipient. */
static void act(void *context, rpg_world *world, rpg_call *call) {
  (void)call;
  const firing *self = context;
  const rpg_trigger_spec *trigger = self->hook->trigger;
  rpg_entity *owner = self->context->entity;
  if (self->damage > 0) {
    const rpg_hit hit = {.amount = self->damage,
                         .type = trigger->damage.type,
                         .source = owner,
                         .tags = trigger->damage.tags,
                         .raw = trigger->damage.raw};
    (void)rpg_apply_damage(world, self->recipient, &hit, NULL);
  }
  if (self->heal > 0)
    (void)rpg_apply_heal(world, self->recipient, self->heal, owner, trigger->heal.tags, NULL);
  if (trigger->apply.buff != NULL)
    rpg_report_status(world, apply(self, &trigger->apply), self->hook->site.label, owner);
  if (trigger->emit != NULL && rpg_is_valid(self->recipient) &&
      rpg_has_listeners(world, self->recipient, trigger->emit))
    emit(self, trigger->emit);
}

RPG_RARE static void note_fired(const firing *self) {
  const rpg_trigger_spec *trigger = self->hook->trigger;
  rpg_world *world = self->context->world;
  rpg_text note = {0};
  const char *whom = self->recipient == NULL ? "no one" : self->recipient->name;
  const rpg_tags *tags = trigger->changes.tags;
  for (uint32_t i = 0; tags != NULL && i < tags->count; i++)
    rpg_text_format(world->zone, &note, ", tags it %s", rpg_borrow_text(world, tags->names[i]));
  rpg_text_format(world->zone, &note, "%s", trigger->changes.cancel ? ", cancels it" : "");
  if (self->damage > 0)
    rpg_text_format(world->zone, &note, ", deals %s to %s", rpg_digits_of(self->damage).text, whom);
  if (self->heal > 0)
    rpg_text_format(world->zone, &note, ", heals %s by %s", whom, rpg_digits_of(self->heal).text);
  if (trigger->apply.buff != NULL)
    rpg_text_format(world->zone, &note, ", applies '%s' to %s", trigger->apply.buff->text, whom);
  const char *said = note.length == 0 ? NULL : note.bytes + sizeof ", " - 1;
  if (self->context->event->work != NULL) {
    rpg_note_step(world, self->context->event, trigger->name, self->context->effect, said);
  } else {
    RPG_TRACE(world, self->context->entity, "hook", "%s fires%s", self->hook->site.label,
              note.bytes);
  }
  rpg_text_free(world->zone, &note);
}

static rpg_entity *recipient_of(const rpg_context *context, rpg_recipient to) {
  return to == RPG_TO_OWNER    ? context->entity
         : to == RPG_TO_SOURCE ? context->event->source
                               : context->event->target;
}

RPG_OUT_OF_LINE static void take_action(rpg_context *context, rpg_effect *effect, rpg_hook *hook,
                                        rpg_event_instance *instance) {
  rpg_world *world = context->world;
  const rpg_trigger_spec *trigger = hook->trigger;
  firing self = {context, hook, recipient_of(context, trigger->to), 0, 0};
  context->situation.tags = rpg_tags_of_whole(world, instance);
  self.damage = amount_of(context, &trigger->damage);
  self.heal = amount_of(context, &trigger->heal);
  if (world->host->trace != NULL || rpg_dry_run_of(instance) != NULL)
    note_fired(&self);
  const bool has_work = self.damage > 0 || self.heal > 0 || trigger->apply.buff || trigger->emit;
  if (has_work && rpg_is_valid(self.recipient) && rpg_dry_run_of(instance) == NULL &&
      rpg_refuse_loops(world) == RPG_OK) {
    rpg_frame frame = {
        .site = &hook->site, .entity = effect->owner, .effect = effect, .trigger = trigger};
    rpg_call call = {.kind = RPG_CALL_HOOK};
    rpg_nest(world, &frame, &(rpg_handler){act, &self}, &call);
  }
}

bool rpg_trigger_fire_screened(rpg_world *world, rpg_effect *effect, rpg_hook *hook,
                               rpg_event_instance *instance, rpg_screening screening) {
  rpg_trigger_spec *trigger = hook->trigger;
  if (trigger->acts && !effect->type->reentrant &&
      is_caused_by_sibling(world, effect->owner, trigger))
    return false;
  rpg_context context = rpg_context_of(world, effect->owner, effect);
  context.event = instance;
  context.situation = (rpg_situation){
      instance->typed_tags,
      instance->event.shape == RPG_EVENT_NEW_BUFF ? effect->owner : instance->target};
  context.is_one_off = true;
  if (!passes(&context, hook, screening))
    return false;
  if (trigger->cooldown != NULL)
    start_cooldown(&context, trigger);
  if (trigger->changes_event)
    rpg_change_event(&context, instance, &trigger->changes);
  const rpg_dry_run *dry_run = rpg_dry_run_of(instance);
  if (dry_run != NULL && dry_run->averager != NULL)
    rpg_average_trigger(&context, hook, true);
  else if (dry_run != NULL || trigger->acts || world->host->trace != NULL)
    take_action(&context, effect, hook, instance);
  return hook->callback.handler != 0 && rpg_effect_is_acting(effect);
}

void rpg_forget_screenings(rpg_world *world) {
  for (rpg_definition_kind kind = 0; kind < RPG_DEFINITION_KINDS; kind++) {
    for (uint32_t i = 0; rpg_is_effect_kind(kind) && i < rpg_definition_count(world, kind); i++) {
      const rpg_effect_type *type = rpg_definition_at(world, kind, i);
      for (uint32_t link = 0; link < type->link_count; link++) {
        const rpg_hook *hook = type->links[link].hook;
        if (hook != NULL && hook->trigger != NULL)
          memset(hook->trigger->screenings, 0, sizeof hook->trigger->screenings);
      }
    }
  }
}
