/* Loading: building a state of play from an untrusted tree.
 *
 * No script runs. The first flaw fails the load, and all that was built is then thrown away, so
 * a reader need only check its pointers for null. Whatever refers to a dropped or missing name
 * is left out; the missing names fail the load at its end, all in one message. */
#ifndef RPG_LOADING_H
#define RPG_LOADING_H

#include "save/format.h"
#include "sim/rules/run.h"

/* What a load knows of a run beyond the run itself. */
typedef struct rpg_loaded_run {
  bool awaits_place; /* the script has yet to resume or refuse it */
  bool is_queued;    /* in the queue */
  int64_t ahead;     /* the runs before it in its list; below 0 if the save does not say */
} rpg_loaded_run;

typedef struct rpg_loaded_entity {
  uint64_t saved_id;
  rpg_entity *entity;
} rpg_loaded_entity;

struct rpg_loading {
  rpg_world *world;
  const rpg_tree_reader *reader;
  const rpg_format *format;
  rpg_load_def def;
  rpg_status status;
  int64_t saved_tick;
  int64_t elapsed;       /* the ticks that an import takes off every wait */
  int64_t last_saved_id; /* of the entities that have been read */
  char missing[RPG_MESSAGE_SIZE * 3 / 4];
  char refused[RPG_MESSAGE_SIZE * 3 / 4];   /* the rules whose places are gone, with the reasons */
  rpg_map refused_rules;                    /* by order + 1 */
  RPG_ARRAY(void *) lists[RPG_SAVED_LISTS]; /* null for what is left out */
  rpg_sort_buffer unfinished_effects;       /* their nodes, with their positions as keys */
  RPG_ARRAY(rpg_loaded_run) runs;           /* by position */
  RPG_ARRAY(rpg_loaded_entity) entities;    /* in the order of their ids */
  RPG_ARRAY(rpg_named_number) old_defaults; /* of the variables whose default has changed */
  rpg_arena arena;                          /* the binding's working memory */
  size_t arena_bytes;                       /* at least what it has given out */
  rpg_region scratch;                       /* emptied after each member of a list */
};

/* An import leaves the world's entity as it is. */
static inline bool rpg_loading_builds(const rpg_loading *loading, const rpg_entity *entity) {
  return !rpg_is_world(entity) || !rpg_loading_is_import(loading);
}

#define RPG_EACH_ITEM(child, array)                                                                \
  for (rpg_branch child = {0}; rpg_branch_next_item(array, &(child));)
#define RPG_EACH_MEMBER(child, object)                                                             \
  for (rpg_branch child = {0}; rpg_branch_next_member(object, &(child));)

/* ---- branch.c ---- */

bool rpg_branch_has(const rpg_branch *object, const char *key);

/* Each is a member of `object`, and `otherwise` if that is missing. */
int64_t rpg_read_integer(const rpg_branch *object, const char *key, int64_t low, int64_t high,
                         int64_t otherwise);
rpg_number rpg_read_number(const rpg_branch *object, const char *key, rpg_number otherwise);
const char *rpg_read_text(const rpg_branch *object, const char *key);
bool rpg_read_flag(const rpg_branch *object, const char *key);
void *rpg_read_object(const rpg_branch *object, const char *key, int list);
/* An entity that something belongs to, and a flaw if it is missing. In an import that is never the
 * world's, which is there already. */
rpg_entity *rpg_require_holder(const rpg_branch *object, const char *key);
const rpg_tags *rpg_read_tags(const rpg_branch *object, const char *key);

/* Each is a member of `object`, and a flaw if that is missing. */
#define rpg_require_integer(object, key, low, high)                                                \
  rpg_branch_integer(rpg_branch_member(object, key), low, high)
#define rpg_require_number(object, key) rpg_branch_number(rpg_branch_member(object, key))
#define rpg_require_text(object, key) rpg_branch_text(rpg_branch_member(object, key))
#define rpg_require_name(object, key) rpg_branch_name(rpg_branch_member(object, key))
#define rpg_require_choice(object, key, words)                                                     \
  rpg_branch_choice(rpg_branch_member(object, key), words)
#define rpg_require_object(object, key, list)                                                      \
  rpg_branch_object(rpg_branch_member(object, key), list)
#define rpg_require_definition(object, key, kind)                                                  \
  rpg_load_definition(object, kind, rpg_require_text(object, key))

/* A number or a boolean, as `is_boolean` asks. */
rpg_number rpg_branch_value(rpg_branch branch, bool is_boolean);
/* From 0 to below 1. */
rpg_number rpg_branch_tick_fraction(rpg_branch branch);
/* RPG_REASON_NONE if it is missing. */
rpg_reason rpg_branch_reason(rpg_branch branch);
/* Null if it is left out. */
void *rpg_branch_object(rpg_branch branch, int list);
/* Each says whether the load is still sound. */
bool rpg_branch_expect(const rpg_branch *branch, bool holds, const char *flaw);
bool rpg_branch_try(const rpg_branch *branch, rpg_status status);
bool rpg_branch_admit(const rpg_branch *branch);

/* ---- load_names.c ---- */

/* Null if it is dropped or missing. */
void *rpg_load_definition(const rpg_branch *at, rpg_definition_kind kind, const char *name);
/* The definition, if there is one, with no complaint if not. */
void *rpg_load_definition_if_any(const rpg_branch *at, rpg_definition_kind kind, const char *name);
/* In scratch memory, without those that are dropped or missing. */
rpg_number_list rpg_load_params(const rpg_branch *params, const rpg_effect_type *type);
/* The rule of that name, or else with that number; null if there is none. */
rpg_rule *rpg_load_effect_rule(const rpg_branch *at, rpg_effect_type *type, const char *name,
                               int64_t number);
/* A formula or template, with its names brought up to date; null if the member is missing. Sets
 * `*dropped` if it names something that is dropped. */
const char *rpg_load_formula(const rpg_branch *object, const char *key, bool is_template,
                             bool *dropped);
/* The same for a formula that a run of `rule` waits for, which may read its effect's params. A
 * dropped name counts in quotes too: the wait might otherwise never end. */
const char *rpg_load_condition(const rpg_branch *object, const char *key, const rpg_rule *rule,
                               bool *dropped);
/* For the status of compiling such: whether it went well. */
bool rpg_load_compiled(const rpg_branch *at, rpg_status status);

/* ---- The members of the lists. Each gives what it has made, or null. ---- */

typedef void *rpg_load_fn(rpg_loading *loading, const rpg_branch *saved);

/* load_entities.c */
rpg_load_fn rpg_load_entity, rpg_load_chase, rpg_load_display, rpg_load_watcher;
/* Of an export: has the entity's watchers remember what they saw in the old world. */
void rpg_load_watched(const rpg_entity *entity, const rpg_branch *saved);
/* Follows the script's part of the load. */
void rpg_remove_unattached_watchers(rpg_loading *loading);
void rpg_load_defaults(rpg_loading *loading, const rpg_branch *defaults);
/* switched_off.c. The first checks that part of the save. The second follows a load that has
 * succeeded, since definitions belong to both states of play. */
bool rpg_load_keeps_switched_off(const rpg_world *world, const rpg_branch *root);
void rpg_load_switched_off(rpg_world *world, const rpg_branch *root, bool keeps);
/* load_effects.c */
rpg_load_fn rpg_load_gear, rpg_load_effect;
/* These follow once every effect is there; the second, once it is known which of them act. */
void rpg_load_check_gear(rpg_loading *loading, const rpg_branch *saved);
void rpg_load_aura_targets(rpg_loading *loading, const rpg_branch *saved);
/* Follows catch_up_work(), which marks every effect as told whether it is active. */
void rpg_load_untold(rpg_loading *loading, const rpg_branch *saved);
/* Follows the events. */
void rpg_load_cast(rpg_loading *loading, const rpg_branch *saved);
/* load_rules.c. The backlog follows all that it can refer to. */
rpg_load_fn rpg_load_event, rpg_load_timer, rpg_load_true_rule, rpg_load_queue_entry,
    rpg_load_put_off;
#define RPG_TRIGGER_CONTEXT_KEYS " rule effect number subject event "
/* False if it is left out, as it also is when the rule has since come to take another kind of
 * event. */
bool rpg_read_trigger_context(const rpg_branch *saved, rpg_trigger_context *context);
/* From "ticks_left"; RPG_NEVER if that is missing. */
int64_t rpg_read_due(const rpg_branch *saved);
/* load_runs.c: the second follows the queue. */
rpg_load_fn rpg_load_run;
void rpg_load_run_order(rpg_loading *loading);
void rpg_load_orphans(const rpg_branch *root);
/* Checks that `restart_runs` and `drop_runs` name only rules and effects. */
rpg_status rpg_check_run_options(rpg_world *world, const rpg_load_def *def);
/* Fails the load if a run was refused, or still awaits its place. */
void rpg_check_places(rpg_loading *loading, const rpg_branch *runs);

/* ---- build.c: the steps of a load and of an import ---- */

/* Checks all that does not depend on the world's definitions. */
rpg_status rpg_check_load_def(rpg_world *world, const rpg_load_def *def);
/* Checks the options and the head of the tree. `*root` refers to `loading`. */
rpg_status rpg_loading_begin(rpg_loading *loading, const rpg_load_def *def, rpg_branch *root);
/* Adds all of the tree to the world's state of play, or fails half way. True if the script has had
 * its turn, and is owed `end_load`. */
bool rpg_loading_build(rpg_loading *loading, const rpg_branch *root);
/* Frees the working memory, while that state of play is still the world's. */
void rpg_loading_end(rpg_loading *loading);

/* ---- arrival.c ---- */

/* The last step of an import. The orphans from `older_orphans` on are its own. */
void rpg_arrive(const rpg_loading *loading, rpg_sort_buffer entities, uint32_t older_orphans);

/* ---- second_play.c ---- */

/* Gives the world an empty state of play, and returns the one that it had. `is_temporary` is as for
 * its zone. */
rpg_world rpg_begin_second_play(rpg_world *world, bool is_temporary);
/* Frees the world's state of play without running a script, and puts the other in its place. */
void rpg_discard_play(rpg_world *world, const rpg_world *kept);

#endif
