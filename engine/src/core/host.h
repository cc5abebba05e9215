/* What belongs to the host, and so lies outside the world's block: a restore leaves it alone. */
#ifndef RPG_HOST_H
#define RPG_HOST_H

#include "base/hints.h"
#include "base/host_memory.h"
#include "base/stack.h"
#include "base/text.h"
#include "core/types.h"
#include "rpg/internal/inspection.h"

/* ---- The mailbox: the host's subscriptions, and the notices that wait for it ---- */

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
  const rpg_allocator *allocator;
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
void *rpg_mailbox_copy_payload(rpg_mailbox *mailbox, const void *bytes, size_t size, bool *lost);
/* Adds the notice, or counts it as dropped. */
void rpg_mailbox_add(rpg_mailbox *mailbox, const rpg_notice *notice, bool lost);
/* Hands what waits to the listener, if there is one. */
void rpg_mailbox_deliver(rpg_world *world);
void rpg_batch_free(rpg_batch *batch);
void rpg_mailbox_free(rpg_mailbox *mailbox);

/* ---- The host ---- */

#define RPG_MESSAGE_SIZE 1536
/* Distinct reports and warnings that are kept. Further reports are counted as one. */
#define RPG_MAX_REPORTS 256
#define RPG_MAX_WARNINGS 1024

typedef struct rpg_handler {
  rpg_callback_fn *function;
  void *context;
} rpg_handler;

typedef struct rpg_report_log {
  size_t count;
  rpg_report items[RPG_MAX_REPORTS];
  uint64_t keys[RPG_MAX_REPORTS]; /* hashes, to find repeats */
} rpg_report_log;

typedef struct rpg_host {
  rpg_stack stack;
  rpg_handler *handlers; /* handler n is at n - 1 */
  uint32_t handler_count;
  rpg_script script;
  rpg_owner owner;
  rpg_observer_fn *observer;
  void *observer_context;
  rpg_trace_fn *trace;
  rpg_account_fn *account;
  const bool *skips_accounts;
  void *trace_context;
  uint64_t resets; /* for the trace */
  rpg_profiler_fn *profiler;
  void *profiler_context;
  rpg_log_fn *log;
  void *log_context;
  rpg_allocator allocator;
  rpg_mailbox mailbox;
  double tick_fraction, catch_up; /* host/frames.c */
  const bool *script_is_busy;
  struct rpg_image *latest_image;          /* the one last taken or restored */
  struct rpg_entity_key *restoration_keys; /* the lists of the last rpg_restoration */
  uint64_t most_ticks_run;                 /* before any restore */
  /* A bit for the index of each name that the host may hold. A restore must not forget them. */
  uint8_t first_kept_names[1024]; /* so that most games' look-ups allocate nothing */
  uint8_t *later_kept_names;
  size_t later_kept_names_size;
  bool keeps_all_names; /* there was no memory for a bit */
  char message[RPG_MESSAGE_SIZE];
  char *long_message; /* all of it, if a layer above set one that does not fit; else null */
  struct rpg_string_sheet *strings; /* the newest: core/translations.h */
  size_t warning_count;
  /* These come last, and are not zeroed, so that they take no memory until they are used. */
  rpg_report_log reports;
  uint64_t warning_keys[RPG_MAX_WARNINGS];
} rpg_host;

/* Sets the error message. */
RPG_RARE RPG_PRINTF(2, 3) void rpg_set_message(rpg_world *world, const char *format, ...);
/* Says where the error arose, before the message that is there. */
RPG_RARE RPG_PRINTF(2, 3) void rpg_prefix_message(rpg_world *world, const char *format, ...);

/* As rpg_warn(). */
RPG_RARE RPG_PRINTF(2, 3) void rpg_warn_format(rpg_world *world, const char *format, ...);

/* Both give `status`. They are macros so that static analysis sees that too. */
#define rpg_fail(world, status, ...) (rpg_set_message(world, __VA_ARGS__), (status))
#define rpg_fail_within(world, status, ...) (rpg_prefix_message(world, __VA_ARGS__), (status))

/* Files a report as "SITE, on ENTITY, tick N: MESSAGE". One with the same code, site and message
 * is a repeat. `site`, `entity` and `detail`, which follows on lines of its own, may be null. */
RPG_RARE void rpg_file_report(rpg_world *world, rpg_status code, const char *site,
                              const rpg_entity *entity, const char *message, const char *detail);
/* Files the latest error, where there is no call to return it from. Other statuses are ignored. */
void rpg_report_status(rpg_world *world, rpg_status status, const char *site,
                       const rpg_entity *entity);

RPG_RARE RPG_PRINTF(4, 5) void rpg_write_trace(rpg_world *world, const rpg_entity *entity,
                                               const char *topic, const char *format, ...);

/* Its arguments cost nothing while no one is listening. */
#define RPG_TRACE(world, ...)                                                                      \
  ((world)->host->trace == NULL ? (void)0 : rpg_write_trace(world, __VA_ARGS__))

static inline void rpg_probe(const rpg_host *host, const char *site, rpg_call_kind kind,
                             bool has_returned) {
  if (host->profiler != NULL)
    host->profiler(host->profiler_context, site, kind, has_returned);
}

typedef struct rpg_digits {
  char text[RPG_NUMBER_TEXT_SIZE];
} rpg_digits;

/* For messages: rpg_digits_of(number).text lasts to the end of the statement. */
static inline rpg_digits rpg_digits_of(rpg_number number) {
  rpg_digits digits;
  (void)rpg_number_format(number, digits.text);
  return digits;
}

void rpg_release_attachment(rpg_world *world, rpg_handle handle, uint32_t attachment);
void rpg_release_callback(rpg_world *world, rpg_callback callback);
/* False if the script has no way to tell. */
bool rpg_is_script_callback(rpg_world *world, rpg_callback callback);
/* Calls the script's `end_loading`, if it has one. */
void rpg_end_scripts_loading(rpg_world *world);
void rpg_host_keep_name(rpg_host *host, rpg_name name);
void rpg_host_release_name(rpg_host *host, rpg_name name);
bool rpg_host_keeps_name(const rpg_host *host, rpg_name name);
/* Null if memory is out. */
rpg_host *rpg_host_create(const rpg_world_def *def);
void rpg_host_destroy(rpg_host *host);
/* RPG_ERROR_STATE if a runtime owns the world, and so must do the ticking. */
rpg_status rpg_need_no_runtime(rpg_world *world);

#endif
