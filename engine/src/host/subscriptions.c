/* Subscribing to notices, and unsubscribing. */
#include "sim/events/event.h"

#include <string.h>

/* The link to that subscription, or the null one at the end. */
static rpg_subscription **link_to(rpg_mailbox *mailbox, rpg_notice_kind kind, const char *text) {
  rpg_subscription **link = &mailbox->subscriptions;
  while (*link != NULL && ((*link)->kind != kind || strcmp((*link)->text, text) != 0))
    link = &(*link)->next;
  return link;
}

static void revise(rpg_mailbox *mailbox, rpg_notice_kind changed) {
  mailbox->revision += changed == RPG_NOTICE_VALUE;
  mailbox->kinds = 0;
  for (const rpg_subscription *each = mailbox->subscriptions; each != NULL; each = each->next)
    mailbox->kinds |= 1U << each->kind;
}

static rpg_status topic_text(rpg_world *world, rpg_notice_kind kind, rpg_name name,
                             const char **text) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_choice(world, kind, RPG_NOTICE_DISPLAY, "the kind of notice"));
  RPG_TRY(rpg_optional_symbol_from_name(world, name, "the name", &symbol));
  *text = symbol == NULL ? "" : symbol->text;
  return RPG_OK;
}

rpg_status rpg_subscribe(rpg_world *world, rpg_notice_kind kind, rpg_name name) {
  const char *text = NULL;
  RPG_TRY(topic_text(world, kind, name, &text));
  if (kind == RPG_NOTICE_VALUE) {
    RPG_TRY(rpg_inspect_value(world, name, NULL));
  } else if (kind == RPG_NOTICE_EVENT && !RPG_IS_NULL(name)) {
    const rpg_event_type *type = NULL;
    RPG_FIND_NAME(type, world, RPG_DEFINITION_EVENT, name);
    RPG_TRY(rpg_need_queued_event(world, type));
  }
  rpg_mailbox *mailbox = &world->host->mailbox;
  rpg_subscription **link = link_to(mailbox, kind, text);
  if (*link == NULL) {
    *link = rpg_host_alloc(rpg_allocator_of(world), 1, sizeof **link + strlen(text) + 1);
    if (*link == NULL)
      return rpg_fail(world, RPG_ERROR_LIMIT, "not enough memory for a subscription");
    (*link)->kind = kind;
    memcpy((*link)->text, text, strlen(text) + 1);
    revise(mailbox, kind);
  }
  return RPG_OK;
}

rpg_status rpg_unsubscribe(rpg_world *world, rpg_notice_kind kind, rpg_name name) {
  const char *text = NULL;
  RPG_TRY(topic_text(world, kind, name, &text));
  rpg_mailbox *mailbox = &world->host->mailbox;
  rpg_subscription **link = link_to(mailbox, kind, text);
  rpg_subscription *ended = *link;
  if (ended == NULL)
    return RPG_REFUSED_GONE;
  *link = ended->next;
  rpg_host_free(ended);
  revise(mailbox, kind);
  return RPG_OK;
}
