/* Queueing notices, and handing them to a poll or a listener. */
#include "core/mailbox.h"

#include "core/world.h"

#include <stdlib.h>
#include <string.h>

/* Notices lie outside the memory limit, and a host may never poll. */
#define MAX_WAITING_BYTES ((size_t)64 << 20)

/* ---- Subscriptions ---- */

bool rpg_is_subscribed(const rpg_mailbox *mailbox, rpg_notice_kind kind, const char *text) {
  for (const rpg_subscription *each = mailbox->subscriptions; each != NULL; each = each->next)
    if (each->kind == kind && (each->text[0] == '\0' || strcmp(each->text, text) == 0))
      return true;
  return false;
}

/* ---- Batches ---- */

static void empty(rpg_batch *batch) {
  rpg_arena_free(batch->payloads);
  *batch = (rpg_batch){.items = batch->items, .capacity = batch->capacity};
}

void *rpg_mailbox_enclose(rpg_mailbox *mailbox, const void *bytes, size_t size, bool *lost) {
  rpg_batch *batch = &mailbox->waiting;
  const bool wanted = size > 0 && !*lost && batch->bytes + size <= MAX_WAITING_BYTES;
  void *payload = wanted ? rpg_arena_alloc(&batch->payloads, 1, size) : NULL;
  if (payload == NULL) {
    *lost |= size > 0;
    return NULL;
  }
  batch->bytes += size;
  return bytes == NULL ? payload : memcpy(payload, bytes, size);
}

void rpg_mailbox_post(rpg_mailbox *mailbox, const rpg_notice *notice, bool lost) {
  rpg_batch *batch = &mailbox->waiting;
  rpg_notice *items =
      lost || batch->bytes + sizeof *notice > MAX_WAITING_BYTES
          ? NULL
          : rpg_room_for_one_more(batch->items, batch->count, &batch->capacity, sizeof *items);
  if (items == NULL) {
    batch->dropped++;
    return;
  }
  batch->items = items;
  batch->bytes += sizeof *notice;
  items[batch->count++] = *notice;
}

void rpg_batch_free(rpg_batch *batch) {
  empty(batch);
  free(batch->items);
}

void rpg_mailbox_free(rpg_mailbox *mailbox) {
  while (mailbox->subscriptions != NULL) {
    rpg_subscription *next = mailbox->subscriptions->next;
    free(mailbox->subscriptions);
    mailbox->subscriptions = next;
  }
  rpg_batch_free(&mailbox->waiting);
  rpg_batch_free(&mailbox->polled);
}

/* ---- Handing over ---- */

rpg_status rpg_poll(rpg_world *world, rpg_notice_list *notices) {
  RPG_TRY(rpg_need_rest(world, "poll"));
  rpg_mailbox *mailbox = &world->host->mailbox;
  const rpg_batch taken = mailbox->waiting;
  empty(&mailbox->polled);
  mailbox->waiting = mailbox->polled;
  mailbox->polled = taken;
  RPG_OUT(notices, (rpg_notice_list){taken.items, taken.count, taken.dropped});
  return RPG_OK;
}

void rpg_set_listener(rpg_world *world, rpg_listener_fn *listener, void *context) {
  if (world != NULL) {
    world->host->mailbox.listener = listener;
    world->host->mailbox.listener_context = context;
  }
}

void rpg_mailbox_deliver(rpg_world *world) {
  rpg_mailbox *mailbox = &world->host->mailbox;
  rpg_listener_fn *listener = mailbox->listener;
  void *context = mailbox->listener_context;
  if (listener == NULL)
    return;
  world->calls.frozen++;
  for (size_t i = 0; i < mailbox->waiting.count; i++)
    listener(context, world, &mailbox->waiting.items[i]);
  world->calls.frozen--;
  if (mailbox->waiting.dropped > 0)
    rpg_warn(world, "notices were dropped for lack of memory");
  empty(&mailbox->waiting);
}

const rpg_field *rpg_find_field(rpg_field_list fields, rpg_name name) {
  for (size_t i = 0; fields.items != NULL && i < fields.count; i++)
    if (RPG_SAME(fields.items[i].name, name))
      return &fields.items[i];
  return NULL;
}
