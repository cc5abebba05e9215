#include "sim/combat/steps.h"

#include "sim/combat/parts.h"

RPG_OUT_OF_LINE static void change_parts(rpg_context *of_part, rpg_event_instance *hit,
                                         const rpg_event_changes *changes) {
  rpg_number *parts = rpg_event_instance_parts(hit);
  const rpg_type_span types = rpg_types_of(hit, changes->type);
  for (uint32_t i = types.first; i < types.end; i++) {
    /* Naming a type lets a step add damage of one that the hit lacks. */
    if (parts[i] > 0 || changes->type != NULL) {
      rpg_consider_part(of_part, rpg_damage_type_at(of_part->world, i), parts[i]);
      parts[i] = rpg_max(0, rpg_run_in(of_part, changes->part));
      if (hit->work->portions.count > 0) {
        of_part->amount = 0; /* what it would give for nothing was not converted from anything */
        rpg_reweigh_portions(of_part->world, hit->work, i, parts[i],
                             rpg_run_in(of_part, changes->part));
      }
    }
  }
}

void rpg_change_event(rpg_context *context, rpg_event_instance *instance,
                      const rpg_event_changes *changes) {
  rpg_world *world = context->world;
  rpg_event *event = &instance->event;
  instance->revised = true;
  if (changes->roll_min != NULL) {
    rpg_roll_parts(context, instance, changes);
    rpg_event_instance_sum_parts(world, instance);
  }
  if (changes->tags != NULL) {
    const rpg_tags *tags = instance->tags;
    rpg_report_status(world, rpg_tags_add_names(world, &tags, rpg_tags_list(changes->tags)),
                      "tagging a hit", context->entity);
    rpg_event_instance_set_tags(instance, tags);
  }
  if (changes->convert != NULL || changes->extra != NULL)
    rpg_convert_parts(context, instance, changes);
  if (changes->part != NULL) {
    change_parts(context, instance, changes);
    rpg_event_instance_sum_parts(world, instance);
  }
  if (changes->amount != NULL) {
    context->situation.tags = rpg_tags_of_whole(world, instance);
    const rpg_number amount = rpg_max(0, rpg_run_in(context, changes->amount));
    if (event->shape == RPG_EVENT_HIT)
      rpg_event_instance_set_amount(world, instance, amount);
    else
      event->amount = amount;
  }
  if (changes->duration != NULL && event->duration != RPG_NONE)
    event->duration = rpg_run_in(context, changes->duration);
  event->cancel |= changes->cancel;
}
