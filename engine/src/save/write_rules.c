/* Writing events, timers, what rules remember, and the queue. */
#include "core/clock.h"
#include "save/saving.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/rules/rule_instance.h"

static void write_fields(rpg_saving *saving, rpg_field_list fields) {
  rpg_put_array(saving, "fields");
  for (const rpg_field *field = fields.items; field < fields.items + fields.count; field++) {
    rpg_put_object(saving, NULL);
    rpg_put_name(saving, "name", field->name);
    if (field->type == RPG_FIELD_TEXT) {
      rpg_put_text(saving, "text", field->text);
    } else if (field->type == RPG_FIELD_ENTITY) {
      rpg_put_entity(saving, "entity",
                     RPG_LOOK_UP(saving->world, field->entity, RPG_OBJECT_ENTITY));
    } else {
      rpg_put_value(saving, "value", field->number, field->type == RPG_FIELD_BOOLEAN);
    }
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

static void write_parts(rpg_saving *saving, const rpg_event *hit) {
  rpg_put_name(saving, "type", hit->type);
  rpg_put_number(saving, "absorbed", hit->absorbed);
  rpg_put_object(saving, "parts");
  for (uint32_t i = 0; i < hit->part_count; i++) {
    const rpg_definition *type = rpg_definition_at(saving->world, RPG_DEFINITION_DAMAGE_TYPE, i);
    rpg_put_number(saving, type->symbol->text, hit->parts[i] == 0 ? RPG_NONE : hit->parts[i]);
  }
  rpg_put_end(saving);
}

void rpg_write_event(rpg_saving *saving, const void *member) {
  const rpg_event_instance *instance = member;
  const rpg_event *event = &instance->event;
  rpg_put_text(saving, "shape", rpg_shape_words[event->shape]);
  rpg_put_entity(saving, "source", instance->source);
  rpg_put_entity(saving, "target", instance->target);
  rpg_put_entity(saving, "dispeller", instance->dispeller);
  rpg_put_position(saving, event->shape == RPG_EVENT_GEAR ? "gear" : "buff", instance->thing);
  rpg_put_text(saving, "reason", rpg_reason_name(event->reason));
  rpg_put_flag(saving, "cancelled", event->cancel);
  rpg_put_flag(saving, "revised", instance->revised && event->attachment != 0);
  if (event->shape != RPG_EVENT_BUFF) /* which has its buff's */
    rpg_put_names(saving, "tags", rpg_tags_list(instance->tags));
  rpg_put_flag(saving, "of_ability", event->shape == RPG_EVENT_PLAIN && event->tags.items != NULL);
  if (event->shape == RPG_EVENT_HIT || event->shape == RPG_EVENT_HEAL) {
    rpg_put_number(saving, "amount", event->amount);
    rpg_put_number(saving, "excess", event->excess);
  }
  if (event->shape == RPG_EVENT_HIT)
    write_parts(saving, event);
  if (event->fields.count > 0)
    write_fields(saving, event->fields);
}

void rpg_write_ticks_left(rpg_saving *saving, int64_t due) {
  if (due != RPG_NEVER)
    rpg_put_integer(saving, "ticks_left", rpg_max(1, due - saving->world->now));
}

void rpg_write_timer(rpg_saving *saving, const void *member) {
  const rpg_delay *delay = member;
  rpg_put_entity(saving, "subject", delay->entity);
  rpg_put_text(saving, "name", delay->type->definition.symbol->text);
  rpg_put_position(saving, "event", delay->instance);
  rpg_write_ticks_left(saving, rpg_timer_due(&delay->timer));
}

/* An effect's rule without a name goes by its number, from 1. */
void rpg_write_trigger_context(rpg_saving *saving, rpg_trigger_context trigger_context) {
  const rpg_rule *rule = trigger_context.rule;
  if (rule->definition.symbol != NULL)
    rpg_put_text(saving, "rule", rule->definition.symbol->text);
  if (rule->effect != NULL) {
    rpg_put_position(saving, "effect", trigger_context.effect);
    rpg_put_integer(saving, "number", rule - rule->effect->rules + 1);
  }
  rpg_put_entity(saving, "subject", trigger_context.subject);
  rpg_put_position(saving, "event", trigger_context.instance);
}

void rpg_write_true_rule(rpg_saving *saving, const void *member) {
  const rpg_rule_instance *rule_instance = member;
  rpg_write_trigger_context(saving,
                            (rpg_trigger_context){rule_instance->rule, rule_instance->subject,
                                                  rule_instance->effect, NULL});
}

void rpg_write_queue_entry(rpg_saving *saving, const void *member) {
  const rpg_queue_entry *entry = member;
  rpg_put_text(saving, "turn", rpg_queue_entry_words[entry->kind]);
  switch (entry->kind) {
  case RPG_ENTRY_TRIGGER:
    rpg_write_trigger_context(
        saving, (rpg_trigger_context){entry->rule, entry->subject, entry->effect, entry->instance});
    break;
  case RPG_ENTRY_ONGOING:
    rpg_write_true_rule(saving, entry->subject);
    break;
  case RPG_ENTRY_AWAITED:
    rpg_put_entity(saving, "subject", entry->subject);
    rpg_put_text(saving, "name", entry->event_type->definition.symbol->text);
    rpg_put_position(saving, "event", entry->instance);
    break;
  case RPG_ENTRY_RESUME:
    rpg_put_position(saving, "run", entry->subject);
    if (rpg_catalogue_is_resumable(saving, entry->subject))
      rpg_put_position(saving, "event", entry->instance);
    break;
  case RPG_ENTRY_DEPARTURE:
    rpg_put_entity(saving, "subject", entry->subject);
    break;
  }
}
