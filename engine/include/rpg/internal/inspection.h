/* What a tool that shows a world to people needs beyond the game's API. */
#ifndef RPG_INSPECTION_H
#define RPG_INSPECTION_H

#include "rpg/internal/script.h"

/* ---- Listening ---- */

/* A hit as it really went. */
typedef struct rpg_hit_account {
  const char *source; /* its name, or null */
  rpg_cause cause;
  const char *text; /* the table of rpg_explain_damage(), with its hooks; null for a death */
} rpg_hit_account;

/* Called just before the trace's line for a hit that has landed or was stopped, and for a death. It
 * may not call into the world. */
typedef void rpg_account_fn(void *context, const rpg_hit_account *account);

/* The functions of rpg_set_log() and rpg_set_trace(), so that a tool can stand in front of them. */
typedef struct rpg_listeners {
  rpg_log_fn *log;
  rpg_trace_fn *trace;
  rpg_account_fn *account;    /* only with `trace`, and with its context */
  const bool *skips_accounts; /* needed with `account`: while it is true, hits have none */
  void *log_context, *trace_context;
} rpg_listeners;

/* Gives those that it replaces. */
rpg_listeners rpg_swap_listeners(rpg_world *world, rpg_listeners listeners);

/* ---- Stats ---- */

typedef struct rpg_stat_info {
  const char *formula; /* of its declared base; null if that is a constant */
  bool has_own_base;   /* the entity's base has been set, and hides the declared one */
  bool is_whole;       /* it is rounded */
  rpg_number min, max; /* on this entity; RPG_NONE where it has none */
} rpg_stat_info;

/* For a stat or a flag. */
rpg_status rpg_inspect_stat(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_stat_info *info);
/* Takes back rpg_set_base(). Refusal: gone. */
rpg_status rpg_reset_base(rpg_world *world, rpg_entity_id entity, rpg_name name);

/* ---- Rules ---- */

/* As rpg_explain_rules(), for the rules whose `each` names a tag that the entity lacks. */
rpg_status rpg_explain_other_rules(rpg_world *world, rpg_entity_id entity,
                                   rpg_explained_rule_list *rules);

#endif
