/* Everything that the engine says: error messages, reports, warnings and the trace. */
#include "base/process.h"
#include "core/world.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* ---- The words for statuses and reasons, which scripts compare against ---- */

static const char *const STATUS_NAMES[] = {
    [RPG_OK] = "ok",
    [RPG_REFUSED_GONE] = "gone",
    [RPG_REFUSED_DEAD] = "dead",
    [RPG_REFUSED_ALIVE] = "alive",
    [RPG_REFUSED_IMMUNE] = "immune",
    [RPG_REFUSED_CANCELLED] = "cancelled",
    [RPG_REFUSED_CLEARING] = "clearing",
    [RPG_REFUSED_EXPIRED] = "expired",
    [RPG_REFUSED_PROTECTED] = "protected",
    [RPG_REFUSED_LOOP] = "loop",
    [RPG_REFUSED_OVERLOAD] = "overload",
    [RPG_REFUSED_BLOCKED] = "blocked",
    [RPG_REFUSED_CASTING] = "casting",
    [RPG_REFUSED_UNLEARNED] = "unlearned",
    [RPG_REFUSED_UNAVAILABLE] = "unavailable",
    [RPG_REFUSED_COOLDOWN] = "cooldown",
    [RPG_REFUSED_COST] = "cost",
    [RPG_REFUSED_TARGET] = "target",
    [RPG_REFUSED_RANGE] = "range",
    [RPG_REFUSED_IDLE] = "idle",
    [RPG_REFUSED_FULL] = "full",
    [RPG_REFUSED_BUSY] = "busy",
    [RPG_ERROR_ARGUMENT] = "argument",
    [RPG_ERROR_UNKNOWN] = "unknown",
    [RPG_ERROR_DUPLICATE] = "duplicate",
    [RPG_ERROR_FORMULA] = "formula",
    [RPG_ERROR_STALE] = "stale",
    [RPG_ERROR_STATE] = "state",
    [RPG_ERROR_FILE] = "file",
    [RPG_ERROR_SCRIPT] = "script",
    [RPG_ERROR_BUDGET] = "budget",
    [RPG_ERROR_LOOP] = "loop",
    [RPG_ERROR_OVERLOAD] = "overload",
    [RPG_ERROR_LIMIT] = "limit",
    [RPG_ERROR_DESYNC] = "desync",
};

static const char *const REASON_NAMES[] = {
    [RPG_REASON_EXPIRED] = "expired",     [RPG_REASON_REMOVED] = "removed",
    [RPG_REASON_DISPELLED] = "dispelled", [RPG_REASON_CLEARED] = "cleared",
    [RPG_REASON_CONSUMED] = "consumed",   [RPG_REASON_REPLACED] = "replaced",
    [RPG_REASON_DEATH] = "death",         [RPG_REASON_DESPAWN] = "despawn",
    [RPG_REASON_REVOKED] = "revoked",     [RPG_REASON_UNEQUIPPED] = "unequipped",
};

const char *rpg_status_name(rpg_status status) {
  const char *name = (size_t)status < RPG_COUNT(STATUS_NAMES) ? STATUS_NAMES[status] : NULL;
  return name == NULL ? "invalid" : name;
}

const char *rpg_reason_name(rpg_reason reason) {
  return (size_t)reason < RPG_COUNT(REASON_NAMES) ? REASON_NAMES[reason] : NULL;
}

/* ---- Messages, warnings, reports and the trace ---- */

/* Scripts choose their errors' text, and reports lie outside the memory limit. */
enum { MAX_REPORT_SIZE = 16384 };

static const char OVERFLOW_MESSAGE[] = "further errors, too many to list";

const char *rpg_error_message(const rpg_world *world) {
  if (world == NULL) {
    const char *cause = rpg_process_creation_error();
    return cause != NULL ? cause : "the world is null";
  }
  return world->host->long_message != NULL ? world->host->long_message : world->host->message;
}

void rpg_set_message(rpg_world *world, const char *format, ...) {
  char message[RPG_MESSAGE_SIZE]; /* an argument may be the message that this replaces */
  RPG_FORMAT_INTO(message, format);
  memcpy(world->host->message, message, strlen(message) + 1);
  rpg_host_free(world->host->long_message);
  world->host->long_message = NULL;
}

void rpg_prefix_message(rpg_world *world, const char *format, ...) {
  char prefix[RPG_MESSAGE_SIZE];
  RPG_FORMAT_INTO(prefix, format);
  rpg_set_message(world, "%s: %s", prefix, world->host->message);
}

rpg_status rpg_set_error(rpg_world *world, rpg_status status, const char *message) {
  RPG_TRY(rpg_need_world(world));
  const char *text = message == NULL ? rpg_status_name(status) : message;
  char *whole =
      strlen(text) >= RPG_MESSAGE_SIZE ? rpg_host_copy_text(rpg_allocator_of(world), text) : NULL;
  rpg_set_message(world, "%s", text);
  world->host->long_message = whole;
  return status;
}

rpg_status rpg_fail_creation(rpg_status status, const char *message) {
  rpg_process_set_creation_error(message);
  return status;
}

static void write_log(rpg_world *world, rpg_log_level level, const char *message) {
  if (world->host->log != NULL)
    RPG_FROZEN(world, world->host->log(world->host->log_context, level, message));
}

static uint64_t hash_text(const char *text, uint64_t seed) {
  return text == NULL ? seed : XXH64(text, strlen(text), seed);
}

static size_t index_of(const uint64_t *keys, size_t count, uint64_t key) {
  size_t at = 0;
  while (at < count && keys[at] != key)
    at++;
  return at;
}

void rpg_warn(rpg_world *world, const char *message) {
  if (world == NULL || message == NULL)
    return;
  rpg_host *host = world->host;
  const uint64_t key = hash_text(message, 0);
  if (host->warning_count < RPG_MAX_WARNINGS &&
      index_of(host->warning_keys, host->warning_count, key) == host->warning_count) {
    host->warning_keys[host->warning_count++] = key;
    write_log(world, RPG_LOG_WARNING, message);
  }
}

void rpg_warn_format(rpg_world *world, const char *format, ...) {
  char message[RPG_MESSAGE_SIZE];
  RPG_FORMAT_INTO(message, format);
  rpg_warn(world, message);
}

static const char *compose(const rpg_world *world, const char *site, const rpg_entity *entity,
                           const char *message, const char *detail) {
  char whom[RPG_MAX_NAME_LENGTH + 48] = "";
  if (entity != NULL)
    (void)snprintf(whom, sizeof whom, "on %s (id %" PRIu64 "), ", entity->name, entity->number);
  char *text = rpg_host_resize(rpg_allocator_of(world), NULL, MAX_REPORT_SIZE);
  if (text == NULL)
    return OVERFLOW_MESSAGE;
  (void)snprintf(text, MAX_REPORT_SIZE, "%s%s%stick %" PRId64 ": %.8000s%s%s", site ? site : "",
                 site ? ", " : "", whom, world->now, message, detail ? "\n" : "",
                 detail ? detail : "");
  return text;
}

void rpg_file_report(rpg_world *world, rpg_status code, const char *site, const rpg_entity *entity,
                     const char *message, const char *detail) {
  rpg_host *host = world->host;
  const uint64_t key = hash_text(message, hash_text(site, (uint64_t)code));
  size_t at = index_of(host->reports.keys, host->reports.count, key);
  if (at == RPG_MAX_REPORTS) {
    at--;
  } else if (at == host->reports.count) {
    const bool is_last = at == RPG_MAX_REPORTS - 1;
    const char *text = is_last ? OVERFLOW_MESSAGE : compose(world, site, entity, message, detail);
    host->reports.keys[at] = key;
    host->reports.items[host->reports.count++] = (rpg_report){code, text, 0};
    write_log(world, RPG_LOG_ERROR, text);
  }
  host->reports.items[at].count++;
}

void rpg_report_status(rpg_world *world, rpg_status status, const char *site,
                       const rpg_entity *entity) {
  if (RPG_IS_ERROR(status)) {
    const rpg_status code = status == RPG_ERROR_LIMIT ? RPG_ERROR_LIMIT : RPG_ERROR_SCRIPT;
    rpg_file_report(world, code, site, entity, world->host->message, NULL);
  }
}

void rpg_report_error(rpg_world *world, rpg_status status, const char *site) {
  rpg_report_status(world, status, site, NULL);
}

rpg_report_list rpg_reports(const rpg_world *world) {
  return world == NULL ? (rpg_report_list){0}
                       : (rpg_report_list){world->host->reports.items, world->host->reports.count};
}

void rpg_clear_reports(rpg_world *world) {
  while (world != NULL && world->host->reports.count > 0) {
    const char *message = world->host->reports.items[--world->host->reports.count].message;
    if (message != OVERFLOW_MESSAGE)
      rpg_host_free((char *)message);
  }
}

void rpg_write_trace(rpg_world *world, const rpg_entity *entity, const char *topic,
                     const char *format, ...) {
  char text[RPG_MESSAGE_SIZE];
  RPG_FORMAT_INTO(text, format);
  const rpg_trace_line line = {world->now, entity->number, entity->name,
                               topic,      text,           world->host->resets};
  RPG_FROZEN(world, world->host->trace(world->host->trace_context, &line));
}
