/* The words for statuses and reasons, which scripts compare against. */
#include "base/array.h"
#include "rpg/events.h"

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
