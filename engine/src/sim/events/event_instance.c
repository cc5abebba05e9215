/* Creating and freeing event instances, and the changes that hooks may make to them. */
#include "sim/events/event.h"
#include "sim/items/gear.h"

#include <assert.h>
#include <string.h>

enum { MAX_FIELD_TEXT = 4096 };

/* ---- Making ---- */

rpg_event_instance *rpg_event_instance_create(rpg_world *world, rpg_event_shape shape,
                                              size_t trailing_size) {
  rpg_event_instance *instance = rpg_alloc(world->zone, sizeof *instance + trailing_size);
  instance->event.shape = shape;
  instance->references = 1;
  instance->size = (uint32_t)(sizeof *instance + trailing_size);
  instance->tags = world->names->no_tags;
  return instance;
}

void rpg_event_instance_set_tags(rpg_event_instance *instance, const rpg_tags *tags) {
  instance->typed_tags = NULL;
  instance->tags = tags;
  instance->event.tags = rpg_tags_list(tags);
}

void rpg_event_instance_set_parties(rpg_world *world, rpg_event_instance *instance,
                                    rpg_entity *source, rpg_entity *target, const rpg_tags *tags) {
  instance->source = rpg_retain(source);
  instance->target = rpg_retain(target);
  instance->event.source = RPG_ID(rpg_entity_id, world, source);
  instance->event.target = RPG_ID(rpg_entity_id, world, target);
  rpg_event_instance_set_tags(instance, tags);
}

static rpg_name type_name(const rpg_world *world, size_t index) {
  const rpg_definition *type =
      rpg_definition_at(world, RPG_DEFINITION_DAMAGE_TYPE, (uint32_t)index);
  return type->symbol->name;
}

rpg_event_instance *rpg_event_instance_of_hit(rpg_world *world, rpg_entity *source,
                                              rpg_entity *target, const rpg_tags *tags) {
  const size_t count = rpg_definition_count(world, RPG_DEFINITION_DAMAGE_TYPE);
  rpg_event_instance *hit =
      rpg_event_instance_create(world, RPG_EVENT_HIT, count * sizeof(rpg_number));
  rpg_event_instance_set_parties(world, hit, source, target, tags);
  hit->event.parts = rpg_event_instance_parts(hit);
  hit->event.part_count = count;
  hit->part_bits = UINT64_MAX;
  hit->event.type = type_name(world, 0);
  return hit;
}

rpg_event_instance *rpg_event_instance_of_buff(rpg_world *world, rpg_effect *buff,
                                               rpg_entity *dispeller) {
  rpg_event_instance *instance = rpg_event_instance_create(world, RPG_EVENT_BUFF, 0);
  rpg_event_instance_set_parties(world, instance, buff->source, NULL, buff->type->tags);
  instance->thing = rpg_retain(buff);
  instance->dispeller = rpg_retain(dispeller);
  instance->event.buff = RPG_ID(rpg_effect_id, world, buff);
  instance->event.dispeller = RPG_ID(rpg_entity_id, world, dispeller);
  instance->event.name = buff->type->definition.symbol->name;
  instance->event.reason = buff->reason;
  return instance;
}

rpg_event_instance *rpg_event_instance_of_gear(rpg_world *world, rpg_gear *gear) {
  rpg_event_instance *instance = rpg_event_instance_create(world, RPG_EVENT_GEAR, 0);
  instance->thing = rpg_retain(gear);
  instance->event.gear = RPG_ID(rpg_gear_id, world, gear);
  instance->event.name = gear->slot->name;
  return instance;
}

static size_t size_of_fields(rpg_field_list fields) {
  size_t size = fields.count * (sizeof(rpg_field) + sizeof(rpg_entity *));
  for (size_t i = 0; i < fields.count; i++)
    size += fields.items[i].type == RPG_FIELD_TEXT ? strlen(fields.items[i].text) + 1 : 0;
  return size;
}

rpg_status rpg_fields_check(rpg_world *world, rpg_field_list fields) {
  RPG_TRY(rpg_need_items(world, fields.items, fields.count, "fields"));
  for (size_t i = 0; i < fields.count; i++) {
    const rpg_field *field = &fields.items[i];
    rpg_symbol *name = NULL;
    RPG_TRY(rpg_symbol_from_name(world, field->name, "a field", &name));
    RPG_TRY(rpg_need_choice(world, field->type, RPG_FIELD_ENTITY, "a field's type"));
    RPG_TRY(rpg_need_number(world, field->number, name->text));
    if (field->type == RPG_FIELD_TEXT &&
        (field->text == NULL || strlen(field->text) > MAX_FIELD_TEXT ||
         !rpg_is_utf8(field->text, strlen(field->text)))) {
      return rpg_fail(world, RPG_ERROR_ARGUMENT,
                      "field '%s' must be UTF-8 text of at most %d bytes", name->text,
                      MAX_FIELD_TEXT);
    }
  }
  return rpg_admit_block(world, size_of_fields(fields));
}

rpg_event_instance *rpg_event_instance_of_fields(rpg_world *world, rpg_field_list fields,
                                                 uint32_t attachment) {
  const size_t size = size_of_fields(fields);
  rpg_event_instance *instance = rpg_event_instance_create(world, RPG_EVENT_PLAIN, size);
  rpg_field *copies = (rpg_field *)(instance + 1);
  instance->event.attachment = attachment;
  instance->event.fields = (rpg_field_list){copies, fields.count};
  char *texts = (char *)(rpg_event_instance_entities(instance) + fields.count);
  for (size_t i = 0; i < fields.count; i++) {
    const rpg_field *field = &fields.items[i];
    copies[i] = (rpg_field){.name = field->name, .type = field->type};
    if (field->type == RPG_FIELD_TEXT) {
      copies[i].text = memcpy(texts, field->text, strlen(field->text) + 1);
      texts += strlen(texts) + 1;
    } else if (field->type == RPG_FIELD_ENTITY) {
      rpg_event_instance_entities(instance)[i] =
          rpg_retain(RPG_LOOK_UP(world, field->entity, RPG_OBJECT_ENTITY));
      copies[i].entity = RPG_ID(rpg_entity_id, world, rpg_event_instance_entities(instance)[i]);
    } else {
      copies[i].number =
          field->type == RPG_FIELD_BOOLEAN && field->number != 0 ? RPG_ONE : field->number;
    }
  }
  return instance;
}

void rpg_event_instance_free(rpg_world *world, rpg_event_instance *instance) {
  assert(instance->work == NULL);
  rpg_release_attachment(world, (rpg_handle){0}, instance->event.attachment);
  for (size_t i = 0; i < instance->event.fields.count; i++)
    rpg_release(world, rpg_event_instance_entities(instance)[i]);
  rpg_release(world, instance->source);
  rpg_release(world, instance->target);
  rpg_release(world, instance->dispeller);
  rpg_release(world, instance->thing);
  rpg_free(world->zone, instance, instance->size);
}

/* ---- The script's table for an event ---- */

void rpg_attach_to_event(const rpg_event *event, uint32_t attachment) {
  if (event != NULL)
    ((rpg_event *)event)->attachment = attachment;
}

void rpg_event_instance_refresh(rpg_world *world, const rpg_event_instance *instance) {
  const rpg_script *script = &world->host->script;
  if (script->refresh_event != NULL) {
    world->calls.frozen++;
    script->refresh_event(script->context, &instance->event);
    world->calls.frozen--;
  }
}

rpg_number rpg_event_instance_field(rpg_world *world, const rpg_event_instance *instance,
                                    rpg_name name) {
  const rpg_event *event = &instance->event;
  const rpg_script *script = &world->host->script;
  if (event->attachment != 0 && script->event_field != NULL) {
    world->calls.frozen++;
    const rpg_number number = script->event_field(script->context, event, name);
    world->calls.frozen--;
    return rpg_in_range(number) ? number : 0;
  }
  for (size_t i = 0; i < event->fields.count; i++)
    if (event->fields.items[i].name.index == name.index)
      return event->fields.items[i].number;
  return 0;
}

rpg_number rpg_event_part(const rpg_world *world, const rpg_event *event, const char *type) {
  const rpg_symbol *name =
      type == NULL ? NULL : rpg_names_look_up(world->names, type, strlen(type));
  const rpg_definition *definition =
      name == NULL ? NULL : rpg_definition_of(name, RPG_DEFINITION_DAMAGE_TYPE);
  return definition != NULL && definition->index < event->part_count
             ? event->parts[definition->index]
             : 0;
}

/* ---- Amounts ---- */

void rpg_event_instance_sum_parts(rpg_world *world, rpg_event_instance *hit) {
  rpg_event *event = &hit->event;
  const rpg_number *parts = event->parts;
  size_t largest = 0;
  uint64_t amount = 0; /* no part is below 0, so two numbers fit */
  uint64_t bits = 0;
  for (size_t i = 0, count = event->part_count; i < count; i++) {
    if (parts[i] != 0) {
      bits |= UINT64_C(1) << i % 64;
      amount = rpg_lesser(amount + (uint64_t)parts[i], RPG_NUMBER_MAX);
      largest = parts[i] > parts[largest] ? i : largest;
    }
  }
  event->amount = (rpg_number)amount;
  if (amount > 0)
    event->type = type_name(world, largest);
  if (event->open && (bits != hit->part_bits || event->part_count > 64))
    hit->typed_tags = NULL;
  hit->part_bits = bits;
  hit->revised = true;
}

void rpg_event_instance_set_amount(rpg_world *world, rpg_event_instance *hit, rpg_number amount) {
  rpg_number *parts = rpg_event_instance_parts(hit);
  const rpg_number whole = hit->event.amount;
  /* Scaling the running total, not each part, makes the parts add up exactly. */
  rpg_number before = 0;
  rpg_number dealt_out = 0;
  for (size_t i = 0; i < hit->event.part_count; i++) {
    if (whole == 0) {
      parts[i] = type_name(world, i).index == hit->event.type.index ? amount : 0;
    } else if (parts[i] > 0) {
      before = rpg_add(before, parts[i]);
      parts[i] = rpg_scale(before, amount, whole) - dealt_out;
      dealt_out += parts[i];
    }
  }
  rpg_event_instance_sum_parts(world, hit);
}

/* ---- What hooks may change ---- */

static rpg_status open_instance(rpg_world *world, const rpg_event *event, bool has_member,
                                rpg_event_instance **instance) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_pointer(world, event != NULL, "the event"));
  if (!event->open || !has_member || world->calls.frozen > 0)
    return rpg_fail(world, RPG_ERROR_STATE, "that cannot be changed in this event");
  *instance = (rpg_event_instance *)event;
  (*instance)->revised = true;
  return RPG_OK;
}

static bool is_shaped(const rpg_event *event, rpg_event_shape shape) {
  return event != NULL && event->shape == shape;
}

rpg_status rpg_event_cancel(rpg_world *world, const rpg_event *event) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_pointer(world, event != NULL, "the event"));
  if (world->calls.frozen > 0)
    return rpg_fail(world, RPG_ERROR_STATE, "an event cannot be cancelled from here");
  ((rpg_event *)event)->cancel = true;
  return RPG_OK;
}

rpg_status rpg_event_set_amount(rpg_world *world, const rpg_event *event, rpg_number amount) {
  rpg_event_instance *instance = NULL;
  RPG_TRY(open_instance(world, event, !is_shaped(event, RPG_EVENT_NEW_BUFF), &instance));
  RPG_TRY(rpg_need_number(world, amount, "the amount"));
  if (event->shape == RPG_EVENT_HIT)
    rpg_event_instance_set_amount(world, instance, rpg_max(0, amount));
  else
    instance->event.amount = rpg_max(0, amount);
  return RPG_OK;
}

rpg_status rpg_event_set_part(rpg_world *world, const rpg_event *event, rpg_name type,
                              rpg_number amount) {
  rpg_event_instance *hit = NULL;
  const rpg_definition *definition = NULL;
  RPG_TRY(open_instance(world, event, is_shaped(event, RPG_EVENT_HIT), &hit));
  RPG_TRY(rpg_need_number(world, amount, "the amount"));
  RPG_FIND_NAME(definition, world, RPG_DEFINITION_DAMAGE_TYPE, type);
  if (definition->index >= event->part_count) {
    return rpg_fail(world, RPG_ERROR_STATE, "damage type '%s' was declared after this hit began",
                    definition->symbol->text);
  }
  rpg_event_instance_parts(hit)[definition->index] = rpg_max(0, amount);
  rpg_event_instance_sum_parts(world, hit);
  return RPG_OK;
}

rpg_status rpg_event_add_tag(rpg_world *world, const rpg_event *event, rpg_name tag) {
  rpg_event_instance *instance = NULL;
  RPG_TRY(open_instance(world, event, !is_shaped(event, RPG_EVENT_NEW_BUFF), &instance));
  const rpg_tags *tags = instance->tags;
  RPG_TRY(rpg_tags_add_names(world, &tags, (rpg_name_list){&tag, 1}));
  rpg_event_instance_set_tags(instance, tags);
  return RPG_OK;
}

rpg_status rpg_event_set_buff(rpg_world *world, const rpg_event *event, rpg_number duration,
                              int32_t stacks) {
  rpg_event_instance *instance = NULL;
  RPG_TRY(open_instance(world, event, is_shaped(event, RPG_EVENT_NEW_BUFF), &instance));
  RPG_TRY(rpg_need_number_or_none(world, duration, "the duration"));
  instance->event.duration = duration;
  instance->event.stacks = stacks;
  return RPG_OK;
}
