/* Building the host's notices of events, displays and values. */
#include "sim/events/notices.h"

#include "sim/rules/display.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/resource.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* ---- Keys. They hash texts and entities' numbers, on which peers agree, and never ids. ---- */

static uint64_t mix_number(uint64_t hash, uint64_t number) { return XXH64("", 0, hash ^ number); }

static uint64_t mix_text(uint64_t hash, const char *text) {
  return text == NULL ? hash : XXH64(text, strlen(text), hash);
}

static rpg_notice begin_notice(rpg_world *world, rpg_notice_kind kind, const rpg_entity *subject,
                               const rpg_symbol *name) {
  const uint64_t topic = mix_text(kind, name->text);
  return (rpg_notice){.kind = kind,
                      .resimulating = rpg_is_resimulating(world),
                      .key = mix_number(mix_number(topic, subject->number), (uint64_t)world->now),
                      .tick = world->now,
                      .name = name->name,
                      .entity = RPG_ID(rpg_entity_id, world, subject),
                      .user_id = subject->user_id,
                      .position = rpg_position_of(world, subject),
                      .new_value = RPG_NONE,
                      .old_value = RPG_NONE};
}

/* Notices with the same key in one tick are numbered, so that unrelated notices cannot shift their
 * keys. */
static void post_numbered(rpg_world *world, rpg_notice *notice, bool lost) {
  rpg_noticing *noticing = &world->noticing;
  if (noticing->repeats_tick != world->now) {
    rpg_map_free(world->zone, &noticing->repeats);
    noticing->repeats_tick = world->now;
  }
  lost = lost || !rpg_heap_admit(world->heap);
  if (!lost) {
    const uint64_t repeat = rpg_map_put(world->zone, &noticing->repeats, notice->key | 1U)->count++;
    notice->key = mix_number(notice->key, repeat);
  }
  rpg_mailbox_add(&world->host->mailbox, notice, lost);
}

#define ENCLOSE(world, items, count, lost)                                                         \
  rpg_mailbox_copy_payload(&(world)->host->mailbox, items, (count) * sizeof *(items), lost)

static const char *enclose_text(rpg_world *world, const char *text, bool *lost) {
  return text == NULL ? NULL : ENCLOSE(world, text, strlen(text) + 1, lost);
}

/* ---- Events ---- */

/* The fields of an event that a script made are in its attachment. */
static rpg_field_list enclose_fields(rpg_world *world, const rpg_event *event, bool *lost) {
  const rpg_script *script = &world->host->script;
  size_t count = event->fields.count;
  rpg_field *fields = NULL;
  if (event->shape == RPG_EVENT_PLAIN && event->attachment != 0 && script->plain_fields != NULL) {
    world->calls.frozen++;
    count = script->plain_fields(script->context, event, NULL, 0);
    fields = ENCLOSE(world, fields, count, lost);
    count = fields == NULL ? 0 : script->plain_fields(script->context, event, fields, count);
    world->calls.frozen--;
  } else {
    fields = ENCLOSE(world, event->fields.items, count, lost);
  }
  for (size_t i = 0; fields != NULL && i < count; i++)
    fields[i].text = enclose_text(world, fields[i].text, lost);
  return (rpg_field_list){fields, fields == NULL ? 0 : count};
}

static uint64_t mix_entity(const rpg_world *world, uint64_t hash, rpg_entity_id id) {
  const rpg_entity *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  return mix_number(hash, entity == NULL ? 0 : entity->number);
}

static uint64_t mix_event(const rpg_world *world, uint64_t hash, const rpg_event *event) {
  uint64_t texts = 0; /* a sum, since fields come in no promised order */
  for (size_t i = 0; i < event->fields.count; i++) {
    const rpg_field *field = &event->fields.items[i];
    if (field->type == RPG_FIELD_TEXT)
      texts += mix_text(mix_text(0, rpg_borrow_text(world, field->name)), field->text);
  }
  hash = mix_entity(world, mix_entity(world, hash, event->source), event->target);
  return mix_number(mix_text(hash, rpg_borrow_text(world, event->name)), texts);
}

void rpg_notice_event(rpg_world *world, const rpg_entity *subject, const rpg_symbol *name,
                      const rpg_event *event) {
  if (!rpg_is_subscribed(&world->host->mailbox, RPG_NOTICE_EVENT, name->text))
    return;
  bool lost = false;
  rpg_event copy = *event;
  copy.open = false;
  copy.attachment = 0;
  copy.tags.items = ENCLOSE(world, event->tags.items, event->tags.count, &lost);
  copy.parts = ENCLOSE(world, event->parts, event->part_count, &lost);
  copy.fields = enclose_fields(world, event, &lost);
  rpg_notice notice = begin_notice(world, RPG_NOTICE_EVENT, subject, name);
  notice.event = ENCLOSE(world, &copy, 1, &lost);
  notice.key = mix_event(world, notice.key, &copy);
  post_numbered(world, &notice, lost);
}

/* ---- Displays ---- */

uint64_t rpg_display_fingerprint(const rpg_world *world, const rpg_display *display) {
  if (!rpg_mailbox_takes(&world->host->mailbox, RPG_NOTICE_DISPLAY))
    return 0;
  uint64_t hash = mix_text(display->visible, display->text.bytes);
  for (size_t i = 0; i < display->value_count; i++)
    hash = mix_number(hash, (uint64_t)display->values[i].value);
  return hash;
}

void rpg_notice_display(rpg_world *world, const rpg_display *display) {
  const rpg_symbol *kind = rpg_names_find(world->names, display->kind);
  if (!rpg_is_subscribed(&world->host->mailbox, RPG_NOTICE_DISPLAY, kind->text))
    return;
  bool lost = false;
  rpg_notice notice = begin_notice(world, RPG_NOTICE_DISPLAY, display->entity, kind);
  notice.display = RPG_ID(rpg_display_id, world, display);
  rpg_display_info shown = {0};
  (void)rpg_inspect_display(world, notice.display, &shown);
  shown.text = enclose_text(world, shown.text, &lost);
  shown.values = ENCLOSE(world, shown.values, shown.value_count, &lost);
  notice.shown = ENCLOSE(world, &shown, 1, &lost);
  notice.key = mix_number(notice.key, shown.valid);
  post_numbered(world, &notice, lost);
}

/* ---- Values ---- */

void rpg_notice_new_entity(rpg_world *world, rpg_entity *entity) {
  if (world->noticing.values.count > 0)
    rpg_mark(world, entity, RPG_CHANNEL_NOTICES, RPG_MASK_ALL);
}

static void notice_value(rpg_world *world, rpg_entity *entity, rpg_value *value) {
  const rpg_list_key key = rpg_key(RPG_KEPT_NOTICED, value->definition.index, 0);
  const rpg_map_entry *known = rpg_map_find(&entity->keyed_lists, key);
  const rpg_number old = known == NULL ? RPG_NONE : (rpg_number)known->count;
  rpg_take_interest(entity, RPG_CHANNEL_NOTICES, rpg_keen_bit(value));
  if (known == NULL && value->kind == RPG_VALUE_RESOURCE && !rpg_has_resource(entity, value))
    return;
  if (known == NULL && !rpg_heap_admit(world->heap)) {
    rpg_mailbox_add(&world->host->mailbox, NULL, true);
    return;
  }
  const rpg_number now = rpg_read(world, entity, value);
  rpg_observe(world, entity, value);
  if (now != old) {
    rpg_keyed_list_entry(world, entity, key)->count = (uint64_t)now;
    rpg_notice notice = begin_notice(world, RPG_NOTICE_VALUE, entity, value->definition.symbol);
    notice.new_value = now;
    notice.old_value = old;
    rpg_mailbox_add(&world->host->mailbox, &notice, false);
  }
}

static void notice_values(rpg_world *world, rpg_entity *entity, rpg_mask changed) {
  for (uint32_t i = 0; entity->readable && i < world->noticing.values.count; i++) {
    rpg_value *value = rpg_value_at(world, world->noticing.values.items[i]);
    if ((value->bit & changed) != 0)
      notice_value(world, entity, value);
  }
}

/* A new subscription, and a restore, load or reset, all show as a list that is out of date. */
static void follow_subscribed_values(rpg_world *world) {
  rpg_noticing *noticing = &world->noticing;
  const rpg_mailbox *mailbox = &world->host->mailbox;
  const uint32_t value_count = rpg_definition_count(world, RPG_DEFINITION_VALUE);
  if (noticing->revision == mailbox->revision && noticing->value_count == value_count)
    return;
  noticing->revision = mailbox->revision;
  noticing->value_count = value_count;
  noticing->values.count = 0;
  for (uint32_t i = 0; i < value_count; i++)
    if (rpg_is_subscribed(mailbox, RPG_NOTICE_VALUE, rpg_value_name(rpg_value_at(world, i))))
      RPG_PUSH(world->zone, noticing->values, i);
  rpg_notice_new_entity(world, world->entities.world);
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    rpg_notice_new_entity(world, entity);
}

void rpg_notices_step(rpg_world *world) {
  if (world->host->mailbox.revision != 0) {
    follow_subscribed_values(world);
    rpg_entity_array *listed = &world->changes[RPG_CHANNEL_NOTICES];
    for (uint32_t i = 0; i < listed->count; i++)
      notice_values(world, listed->items[i], rpg_channel_take(world, RPG_CHANNEL_NOTICES, i));
    listed->count = 0;
  }
  rpg_mailbox_deliver(world);
}
