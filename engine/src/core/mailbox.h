/* The mailbox: the host's subscriptions, and the notices that wait for it. */
#ifndef RPG_MAILBOX_H
#define RPG_MAILBOX_H

#include "base/host_memory.h"
#include "core/types.h"

/* A restore can give a name's index to another name, so these go by its text. */
typedef struct rpg_subscription {
  struct rpg_subscription *next;
  rpg_notice_kind kind;
  char text[]; /* empty: all of the kind */
} rpg_subscription;

/* Notices, and the copies that they point to. */
typedef struct rpg_batch {
  rpg_notice *items;
  size_t count, capacity, dropped, bytes;
  rpg_arena payloads;
} rpg_batch;

typedef struct rpg_mailbox {
  rpg_subscription *subscriptions;
  uint32_t kinds;    /* a bit for each kind that has a subscription */
  uint32_t revision; /* of the subscriptions to values */
  rpg_batch waiting, polled;
  rpg_listener_fn *listener;
  void *listener_context;
} rpg_mailbox;

static inline bool rpg_mailbox_takes(const rpg_mailbox *mailbox, rpg_notice_kind kind) {
  return (mailbox->kinds >> kind & 1U) != 0;
}

bool rpg_is_subscribed(const rpg_mailbox *mailbox, rpg_notice_kind kind, const char *text);

/* Copies a payload of the next notice, which lasts as long as that notice. Null for size 0, and if
 * memory is out, which sets `lost`. */
void *rpg_mailbox_enclose(rpg_mailbox *mailbox, const void *bytes, size_t size, bool *lost);
/* Adds the notice, or counts it as dropped. */
void rpg_mailbox_post(rpg_mailbox *mailbox, const rpg_notice *notice, bool lost);
/* Hands what waits to the listener, if there is one. */
void rpg_mailbox_deliver(rpg_world *world);
void rpg_batch_free(rpg_batch *batch);
void rpg_mailbox_free(rpg_mailbox *mailbox);

#endif
