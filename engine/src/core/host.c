/* Registering the host's callbacks, calling the binding's, kept names, and the mailbox of
 * notices. */
#include "core/host.h"

#include "base/image.h"
#include "core/translations.h"
#include "core/world.h"

#include <string.h>

rpg_callback rpg_register_callback(rpg_world *world, rpg_callback_fn *function, void *context) {
  if (world == NULL || rpg_need_pointer(world, function != NULL, "the function") != RPG_OK)
    return (rpg_callback){0};
  rpg_host *host = world->host;
  for (uint32_t i = 0; i < host->handler_count; i++)
    if (host->handlers[i].function == function && host->handlers[i].context == context)
      return (rpg_callback){i + 1, 0};
  rpg_handler *handlers = rpg_host_resize(&host->allocator, host->handlers,
                                          (host->handler_count + 1) * sizeof *handlers);
  if (handlers == NULL) {
    rpg_set_message(world, "out of memory");
    return (rpg_callback){0};
  }
  host->handlers = handlers;
  handlers[host->handler_count++] = (rpg_handler){function, context};
  return (rpg_callback){host->handler_count, 0};
}

const rpg_allocator *rpg_allocator_of(const rpg_world *world) {
  return world == NULL ? NULL : &world->host->allocator;
}

void rpg_set_script(rpg_world *world, const rpg_script *script) {
  if (world != NULL)
    world->host->script = script == NULL ? (rpg_script){0} : *script;
}

void rpg_set_owner(rpg_world *world, rpg_owner owner) {
  if (world == NULL)
    return;
  world->host->owner = owner;
  world->host->stack.reserve =
      owner == RPG_OWNER_HOST ? RPG_STACK_RESERVE : RPG_STACK_RESERVE_FOR_SCRIPTS;
}

rpg_status rpg_need_no_runtime(rpg_world *world) {
  RPG_TRY(rpg_need_world(world));
  if (world->host->owner == RPG_OWNER_RUNTIME) {
    return rpg_fail(world, RPG_ERROR_STATE,
                    "a runtime owns this world: use rpg_runtime_tick or rpg_runtime_advance");
  }
  return RPG_OK;
}

void rpg_set_observer(rpg_world *world, rpg_observer_fn *observer, void *context) {
  if (world != NULL) {
    world->host->observer = observer;
    world->host->observer_context = context;
  }
}

void rpg_set_trace(rpg_world *world, rpg_trace_fn *trace, void *context) {
  if (world != NULL) {
    world->host->trace = trace;
    world->host->account = NULL;
    world->host->trace_context = context;
  }
}

rpg_listeners rpg_swap_listeners(rpg_world *world, rpg_listeners listeners) {
  rpg_host *host = world->host;
  const rpg_listeners replaced = {host->log,         host->trace,
                                  host->account,     host->skips_accounts,
                                  host->log_context, host->trace_context};
  rpg_set_log(world, listeners.log, listeners.log_context);
  rpg_set_trace(world, listeners.trace, listeners.trace_context);
  host->account = listeners.account;
  host->skips_accounts = listeners.skips_accounts;
  return replaced;
}

void rpg_set_profiler(rpg_world *world, rpg_profiler_fn *profiler, void *context) {
  if (world != NULL) {
    world->host->profiler = profiler;
    world->host->profiler_context = context;
  }
}

void rpg_set_log(rpg_world *world, rpg_log_fn *log, void *context) {
  if (world != NULL) {
    world->host->log = log;
    world->host->log_context = context;
  }
}

void rpg_release_attachment(rpg_world *world, rpg_handle handle, uint32_t attachment) {
  const rpg_script *script = &world->host->script;
  if (attachment != 0 && script->release != NULL)
    RPG_FROZEN(world, script->release(script->context, handle, attachment));
}

void rpg_call_reader(rpg_world *world, rpg_reader_fn *reader, void *context) {
  RPG_FROZEN(world, reader(context, world));
}

bool rpg_is_script_callback(rpg_world *world, rpg_callback callback) {
  const rpg_script *script = &world->host->script;
  bool is_owned = false;
  if (script->owns_callback != NULL)
    RPG_FROZEN(world, is_owned = script->owns_callback(script->context, callback));
  return is_owned;
}

void rpg_release_callback(rpg_world *world, rpg_callback callback) {
  const rpg_script *script = &world->host->script;
  if (callback.handler != 0 && script->release_callback != NULL)
    RPG_FROZEN(world, script->release_callback(script->context, callback));
}

void *rpg_script_realloc(rpg_world *world, void *block, size_t old_size, size_t new_size) {
  return rpg_try_resize(world->script_zone, block, old_size, new_size);
}

RPG_INLINE_AT_LINK size_t rpg_script_alloc_many(rpg_world *world, size_t size, void **blocks,
                                                size_t count) {
  return rpg_try_alloc_many(world->script_zone, size, blocks, count);
}

bool rpg_script_has_room(rpg_world *world, size_t size) {
  return rpg_heap_admit_block(world->heap, size);
}

const void *rpg_block_start(const rpg_world *world) { return world->heap; }

void rpg_end_scripts_loading(rpg_world *world) {
  const rpg_script *script = &world->host->script;
  if (script->end_loading != NULL)
    script->end_loading(script->context);
}

bool rpg_note_for_saves(rpg_world *world, size_t (*note)(void *context), void *context) {
  rpg_heap_raise_limit(world->heap);
  const size_t bytes = note(context);
  rpg_heap_restore_limit(world->heap);
  const bool is_exempt = rpg_heap_exempt(world->heap, bytes);
  return rpg_admit(world) == RPG_OK || is_exempt; /* collects now what would hold up a tick */
}

void rpg_host_keep_name(rpg_host *host, rpg_name name) {
  const uint8_t bit = (uint8_t)(1U << name.index % 8);
  if (name.index / 8 < sizeof host->first_kept_names) {
    host->first_kept_names[name.index / 8] |= bit;
    return;
  }
  const size_t at = name.index / 8 - sizeof host->first_kept_names;
  if (at >= host->later_kept_names_size) {
    const size_t size = 2 * at + 1;
    uint8_t *bits = rpg_host_resize(&host->allocator, host->later_kept_names, size);
    if (bits == NULL) {
      host->keeps_all_names = true;
      return;
    }
    memset(bits + host->later_kept_names_size, 0, size - host->later_kept_names_size);
    host->later_kept_names = bits;
    host->later_kept_names_size = size;
  }
  host->later_kept_names[at] |= bit;
}

void rpg_host_release_name(rpg_host *host, rpg_name name) {
  const size_t at = name.index / 8;
  const size_t first = sizeof host->first_kept_names;
  const uint8_t others = (uint8_t) ~(1U << name.index % 8);
  if (at < first)
    host->first_kept_names[at] &= others;
  else if (at - first < host->later_kept_names_size)
    host->later_kept_names[at - first] &= others;
}

bool rpg_host_keeps_name(const rpg_host *host, rpg_name name) {
  const size_t at = name.index / 8;
  const size_t first = sizeof host->first_kept_names;
  const uint8_t bits = at < first ? host->first_kept_names[at]
                       : at - first < host->later_kept_names_size
                           ? host->later_kept_names[at - first]
                           : 0;
  return host->keeps_all_names || (bits >> name.index % 8 & 1U) != 0;
}

rpg_host *rpg_host_create(const rpg_world_def *def) {
  rpg_host *host = rpg_host_resize(&def->allocator, NULL, sizeof *host);
  if (host != NULL) {
    memset(host, 0, offsetof(rpg_host, reports.items));
    host->allocator = def->allocator;
    host->mailbox.allocator = &host->allocator;
    host->stack = (rpg_stack){RPG_STACK_NO_FLOOR, def->stack_size, RPG_STACK_RESERVE};
  }
  return host;
}

void rpg_host_destroy(rpg_host *host) {
  rpg_host_free(host->later_kept_names);
  rpg_translations_free(host);
  rpg_mailbox_free(&host->mailbox);
  rpg_image_release(host->latest_image);
  rpg_host_free(host->restoration_keys);
  rpg_host_free(host->handlers);
  rpg_host_free(host->long_message);
  rpg_host_free(host);
}

rpg_status rpg_refuse_def(rpg_world *world, const void *def) {
  RPG_TRY(rpg_need_pointer(world, def != NULL, "the definition"));
  return rpg_fail(world, RPG_ERROR_ARGUMENT,
                  "a definition must start from its rpg_default_ function, of this release or an "
                  "earlier one");
}

rpg_status rpg_need_callback(rpg_world *world, rpg_callback callback, const char *what) {
  const bool known = callback.handler != 0 && callback.handler <= world->host->handler_count;
  return rpg_need_pointer(world, known, what);
}

bool rpg_is_resimulating(const rpg_world *world) {
  return world != NULL && world->ticks_run < world->host->most_ticks_run;
}

/* Notices lie outside the memory limit, and a host may never poll. */
#define MAX_WAITING_BYTES ((size_t)64 << 20)

/* ---- The mailbox ---- */

bool rpg_is_subscribed(const rpg_mailbox *mailbox, rpg_notice_kind kind, const char *text) {
  for (const rpg_subscription *each = mailbox->subscriptions; each != NULL; each = each->next)
    if (each->kind == kind && (each->text[0] == '\0' || strcmp(each->text, text) == 0))
      return true;
  return false;
}

static void empty_batch(rpg_batch *batch) {
  rpg_arena_free(batch->payloads);
  *batch = (rpg_batch){.items = batch->items, .capacity = batch->capacity};
}

void *rpg_mailbox_copy_payload(rpg_mailbox *mailbox, const void *bytes, size_t size, bool *lost) {
  rpg_batch *batch = &mailbox->waiting;
  batch->payloads.allocator = mailbox->allocator;
  const bool wanted = size > 0 && !*lost && batch->bytes + size <= MAX_WAITING_BYTES;
  void *payload = wanted ? rpg_arena_alloc(&batch->payloads, 1, size) : NULL;
  if (payload == NULL) {
    *lost |= size > 0;
    return NULL;
  }
  batch->bytes += size;
  return bytes == NULL ? payload : memcpy(payload, bytes, size);
}

void rpg_mailbox_add(rpg_mailbox *mailbox, const rpg_notice *notice, bool lost) {
  rpg_batch *batch = &mailbox->waiting;
  rpg_notice *items = lost || batch->bytes + sizeof *notice > MAX_WAITING_BYTES
                          ? NULL
                          : rpg_room_for_one_more(mailbox->allocator, batch->items, batch->count,
                                                  &batch->capacity, sizeof *items);
  if (items == NULL) {
    batch->dropped++;
    return;
  }
  batch->items = items;
  batch->bytes += sizeof *notice;
  items[batch->count++] = *notice;
}

void rpg_batch_free(rpg_batch *batch) {
  empty_batch(batch);
  rpg_host_free(batch->items);
}

void rpg_mailbox_free(rpg_mailbox *mailbox) {
  while (mailbox->subscriptions != NULL) {
    rpg_subscription *next = mailbox->subscriptions->next;
    rpg_host_free(mailbox->subscriptions);
    mailbox->subscriptions = next;
  }
  rpg_batch_free(&mailbox->waiting);
  rpg_batch_free(&mailbox->polled);
}

rpg_status rpg_poll(rpg_world *world, rpg_notice_list *notices) {
  RPG_TRY(rpg_need_rest(world, "poll"));
  rpg_mailbox *mailbox = &world->host->mailbox;
  const rpg_batch taken = mailbox->waiting;
  empty_batch(&mailbox->polled);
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
  for (size_t i = 0; i < mailbox->waiting.count; i++)
    RPG_FROZEN(world, listener(context, world, &mailbox->waiting.items[i]));
  if (mailbox->waiting.dropped > 0)
    rpg_warn(world, "notices were dropped for lack of memory");
  empty_batch(&mailbox->waiting);
}

const rpg_field *rpg_find_field(rpg_field_list fields, rpg_name name) {
  for (size_t i = 0; fields.items != NULL && i < fields.count; i++)
    if (RPG_SAME(fields.items[i].name, name))
      return &fields.items[i];
  return NULL;
}
