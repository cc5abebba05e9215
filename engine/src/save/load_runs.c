/* Loading waiting runs and held triggers, with their waits and their order. */
#include "save/loading.h"
#include "sim/entities/lifecycle.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/wait.h"
#include "world/post_load.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* ---- Which runs resume ----
 * A resumable run is loaded without its place in the script's code, which only the script can find
 * again. The script gives each such run its state or refuses it, unless the load's options restart
 * or drop it. */

static bool has_rule_called(const rpg_effect_type *type, const char *name) {
  for (uint32_t i = 0; i < type->rule_count; i++)
    if (strcmp(rpg_rule_public_name(&type->rules[i])->text, name) == 0)
      return true;
  return false;
}

static bool is_rule_or_effect(const rpg_world *world, const char *name) {
  bool found = rpg_definition_called(world, RPG_DEFINITION_RULE, name) != NULL;
  for (rpg_definition_kind kind = RPG_DEFINITION_BUFF; kind <= RPG_DEFINITION_AFFIX; kind++) {
    found |= rpg_definition_called(world, kind, name) != NULL;
    for (uint32_t i = 0; !found && i < rpg_definition_count(world, kind); i++)
      found = has_rule_called(rpg_definition_at(world, kind, i), name);
  }
  return found;
}

static rpg_status check_rule_names(rpg_world *world, rpg_text_list names, const char *verb) {
  for (size_t i = 0; i < names.count; i++) {
    if (!is_rule_or_effect(world, names.items[i])) {
      return rpg_fail(world, RPG_ERROR_UNKNOWN,
                      "the load cannot %s the runs of '%.*s': no rule or effect has this name",
                      verb, (int)rpg_utf8_clip(names.items[i], RPG_MAX_NAME_LENGTH),
                      names.items[i]);
    }
  }
  return RPG_OK;
}

rpg_status rpg_check_run_options(rpg_world *world, const rpg_load_def *def) {
  RPG_TRY(check_rule_names(world, def->restart_runs, "restart"));
  return check_rule_names(world, def->drop_runs, "drop");
}

static bool rule_is_listed(const rpg_rule *rule, rpg_text_list names) {
  for (size_t i = 0; i < names.count; i++)
    if (strcmp(names.items[i], rpg_rule_public_name(rule)->text) == 0)
      return true;
  return false;
}

/* ---- The script's answers ---- */

static bool set_function_conditions(const rpg_branch *position, const rpg_run *run,
                                    const rpg_callback *callbacks, size_t count) {
  const rpg_conditions conditions =
      run->wait == RPG_WAIT_UNTIL ? run->extra->until->conditions : (rpg_conditions){0};
  size_t functions = 0;
  for (uint32_t i = 0; i < conditions.count; i++)
    functions += conditions.items[i].formula == NULL;
  if (!rpg_branch_expect(position, functions == count,
                         "its run waits for another number of functions"))
    return false;
  for (uint32_t i = 0; i < conditions.count; i++) {
    rpg_condition *condition = (rpg_condition *)&conditions.items[i];
    if (condition->formula != NULL)
      continue;
    if (!rpg_branch_try(position,
                        rpg_need_callback(position->loading->world, *callbacks, "a condition")))
      return false;
    condition->callback = *callbacks++;
  }
  return true;
}

bool rpg_loading_resume_run(rpg_branch position, uint64_t state, const rpg_callback *conditions,
                            size_t count) {
  rpg_run *run = rpg_branch_object(position, RPG_SAVED_RUNS);
  rpg_loaded_run *loaded =
      run == NULL ? NULL : &position.loading->runs.items[position.value.integer];
  if (loaded == NULL || !loaded->awaits_place) {
    rpg_branch_reject(&position, "its run does not await a place");
    return false;
  }
  if (!set_function_conditions(&position, run, conditions, count))
    return false;
  loaded->awaits_place = false;
  run->state = state;
  return true;
}

static void note_refused_rule(rpg_loading *loading, const rpg_rule *rule, const char *reason) {
  static const char MORE[] = "; and more";
  enum { LONGEST_REASON = 400 }; /* with the longest label, the first entry still fits */
  char *list = loading->refused;
  const size_t length = strlen(list);
  const bool is_full = length >= strlen(MORE) && strcmp(list + length - strlen(MORE), MORE) == 0;
  const uint64_t key = (uint64_t)rule->order + 1;
  if (is_full || rpg_map_put(loading->world->zone, &loading->refused_rules, key)->count++ > 0)
    return;
  char entry[RPG_MESSAGE_SIZE];
  (void)snprintf(entry, sizeof entry, "%s%s (%.*s)", length > 0 ? "; " : "", rule->site.label,
                 (int)rpg_utf8_clip(reason, LONGEST_REASON), reason);
  const char *added =
      length + strlen(entry) + sizeof MORE <= sizeof loading->refused ? entry : MORE;
  memcpy(list + length, added, strlen(added) + 1);
}

void rpg_loading_refuse_run(rpg_branch position, const char *reason) {
  const rpg_run *run = rpg_branch_object(position, RPG_SAVED_RUNS);
  if (run != NULL && run->phase == RPG_RUN_WAITING && !run->lost_place) {
    position.loading->runs.items[position.value.integer].awaits_place = false;
    note_refused_rule(position.loading, run->trigger_context.rule, reason);
  }
}

void rpg_check_places(rpg_loading *loading, const rpg_branch *runs) {
  if (loading->status == RPG_OK && loading->refused[0] != '\0') {
    loading->status = rpg_fail(loading->world, RPG_ERROR_UNKNOWN,
                               "the %s has runs whose place is gone from the scripts: %s; the %s "
                               "option `on_load` can restart or drop a rule's runs",
                               loading->format->noun, loading->refused, loading->format->verb);
  }
  RPG_EACH_ITEM (saved, runs) {
    (void)rpg_branch_expect(&saved, !loading->runs.items[saved.index].awaits_place,
                            "it is resumable, but its place is missing");
  }
}

#define WAIT_KEYS RPG_TRIGGER_CONTEXT_KEYS "ongoing ticks_left mode owns "

/* ---- Waits. Each reader is false if the wait cannot be had again. ---- */

static bool read_conditions(rpg_loading *loading, const rpg_branch *list, rpg_run *run) {
  const rpg_rule *rule = run->trigger_context.rule;
  const size_t count = list->value.size;
  if (!rpg_branch_expect(list, count > 0 && count <= RPG_MAX_LIST_LENGTH,
                         "it is empty or too long"))
    return false;
  rpg_condition_def *defs = RPG_REGION_NEW(&loading->scratch, rpg_condition_def, count);
  bool dropped = false;
  RPG_EACH_ITEM (saved, list) {
    rpg_condition_def *def = &defs[saved.index];
    (void)rpg_branch_has_only(&saved, " formula function ");
    def->formula = rpg_load_condition(&saved, "formula", rule, &dropped);
    (void)rpg_branch_expect(&saved, rpg_read_flag(&saved, "function") == (def->formula == NULL),
                            "it must be a formula or a function");
    if (def->formula == NULL)
      def->callback = rule->run; /* a stand-in, until rpg_loading_resume_run() */
  }
  if (dropped || !rpg_branch_is_sound(list))
    return false;
  const rpg_status status =
      rpg_wait_set_conditions(loading->world, run, (rpg_condition_list){defs, count});
  if (status == RPG_ERROR_FORMULA) {
    /* A patch can do this to a sound file, as when a value that it reads changes its type. */
    note_refused_rule(loading, rule, rpg_error_message(loading->world));
    return false;
  }
  return rpg_load_compiled(list, status);
}

static bool read_awaited_event(rpg_world *world, const rpg_branch *saved, rpg_run *run) {
  (void)rpg_branch_has_only(saved, " name entity ");
  rpg_entity *entity = rpg_require_object(saved, "entity", RPG_SAVED_ENTITIES);
  const rpg_event_type *type = rpg_require_definition(saved, "name", RPG_DEFINITION_EVENT);
  if (type == NULL || !rpg_branch_try(saved, rpg_need_queued_event(world, type)))
    return false;
  rpg_run_open_extra(world, run)->awaited_event = type;
  run->extra->awaited_entity = rpg_retain(entity);
  return true;
}

static bool may_resume(const rpg_loading *loading, const rpg_rule *rule) {
  const rpg_script *script = &loading->world->host->script;
  return script->can_resume != NULL && rule->on_load == RPG_ON_LOAD_DEFAULT &&
         (script->owns_callback == NULL || rpg_is_script_callback(loading->world, rule->run)) &&
         !rule_is_listed(rule, loading->def.restart_runs);
}

static void begin_wait(rpg_loading *loading, const rpg_branch *saved, rpg_run *run) {
  rpg_world *world = loading->world;
  const rpg_branch mode = rpg_branch_member(saved, "mode");
  const rpg_branch until = rpg_branch_member(saved, "until");
  const rpg_branch awaits = rpg_branch_member(saved, "awaits");
  (void)rpg_branch_expect(saved,
                          (mode.node != NULL) + (until.node != NULL) + (awaits.node != NULL) <= 1,
                          "it has more than one kind of wait");
  bool resumes =
      rpg_read_flag(saved, "resumable") && may_resume(loading, run->trigger_context.rule);
  int64_t due = rpg_read_due(saved);
  int wait = RPG_WAIT_TIME + (mode.node != NULL ? rpg_branch_choice(mode, rpg_wait_mode_words) : 0);
  if (resumes && until.node != NULL && read_conditions(loading, &until, run)) {
    wait = RPG_WAIT_UNTIL;
  } else if (resumes && awaits.node != NULL && read_awaited_event(world, &awaits, run)) {
    wait = RPG_WAIT_EVENT;
  } else if (until.node != NULL || awaits.node != NULL) {
    resumes = false;
    due = rpg_tick_after(world, 1);
  }
  run->wait = (uint8_t)wait;
  run->lost_place = !resumes;
  rpg_timer_note_due(&run->timer, due);
  rpg_run_suspend(world, run);
  run->satisfied = rpg_read_flag(saved, "satisfied") && wait == RPG_WAIT_UNTIL;
  run->resumed = rpg_read_flag(saved, "resumed");
}

/* ---- Runs ---- */

/* `run` is null if it is left out. */
static void load_owned(rpg_world *world, const rpg_branch *saved, const char *key, rpg_run *run) {
  static const char *const KEYS[] = {[RPG_SAVED_EFFECTS] = "effect",
                                     [RPG_SAVED_GRANTS] = "grant",
                                     [RPG_SAVED_TIMERS] = "timer",
                                     [RPG_SAVED_DISPLAYS] = "display",
                                     [RPG_SAVED_WATCHERS] = "watcher"};
  const rpg_branch list = rpg_branch_member(saved, key);
  RPG_EACH_ITEM (owned, &list) {
    (void)rpg_branch_has_only(&owned, " effect grant timer display watcher ");
    for (int kind = RPG_SAVED_EFFECTS; kind <= RPG_SAVED_WATCHERS; kind++) {
      rpg_object *object = KEYS[kind] == NULL ? NULL : rpg_read_object(&owned, KEYS[kind], kind);
      if (object == NULL || !rpg_branch_admit(&owned) ||
          !rpg_branch_expect(&owned, rpg_object_is_removable(object), "it cannot be owned"))
        continue;
      if (run != NULL)
        rpg_run_own(world, run, object);
      else
        rpg_orphan(world, object);
    }
  }
}

void rpg_load_orphans(const rpg_branch *root) {
  load_owned(root->loading->world, root, "orphans", NULL);
}

static bool has_room_for_run(rpg_world *world, const rpg_branch *saved, bool held) {
  const rpg_limits *limits = &world->settings.limits;
  return rpg_branch_try(
      saved,
      held ? rpg_need_room(world, world->held_triggers, limits->held_triggers, "held triggers")
           : rpg_need_room(world, world->waiting_runs, limits->waiting_runs, "waiting runs"));
}

/* A rule with `loop` goes round again when its run ends, so it does when the run is dropped. */
static bool drop_if_asked(const rpg_loading *loading, const rpg_trigger_context *context) {
  const bool is_dropped = rule_is_listed(context->rule, loading->def.drop_runs);
  if (is_dropped && context->rule->loop)
    rpg_rule_instance_rearm(loading->world, rpg_rule_instance_for(context));
  return is_dropped;
}

static rpg_run *load_run(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  const bool held = rpg_read_flag(saved, "held");
  (void)rpg_branch_has_only(saved, held ? RPG_TRIGGER_CONTEXT_KEYS "ongoing held "
                                   : rpg_read_flag(saved, "resumable") ? WAIT_KEYS
                                       "resumable until satisfied awaits resumed ahead "
                                                                       : WAIT_KEYS);
  rpg_trigger_context context;
  if (!rpg_read_trigger_context(saved, &context) ||
      (context.effect != NULL && !context.effect->active) ||
      (!held && drop_if_asked(loading, &context)) || !has_room_for_run(world, saved, held)) {
    load_owned(world, saved, "owns", NULL);
    return NULL;
  }
  rpg_run *run = rpg_run_create(
      world, context, rpg_read_flag(saved, "ongoing") ? rpg_rule_instance_for(&context) : NULL);
  if (held) {
    rpg_run_hold(world, run);
  } else {
    begin_wait(loading, saved, run);
    load_owned(world, saved, "owns", run);
  }
  return run;
}

void *rpg_load_run(rpg_loading *loading, const rpg_branch *saved) {
  assert(loading->runs.count == loading->lists[RPG_SAVED_RUNS].count);
  rpg_run *run = load_run(loading, saved);
  const rpg_loaded_run loaded = {.awaits_place = run != NULL && run->phase == RPG_RUN_WAITING &&
                                                 !run->lost_place,
                                 .ahead = rpg_read_flag(saved, "resumable")
                                              ? rpg_read_integer(saved, "ahead", 0, UINT32_MAX, 0)
                                              : -1};
  RPG_PUSH(loading->world->zone, loading->runs, loaded);
  return run;
}

/* ---- Run lists: the runs of one rule on one subject ---- */

static rpg_list_key list_key(const rpg_run *run) {
  return rpg_runs_key(run->trigger_context.rule, run->trigger_context.effect);
}

/* `members` are of one list, and ordered by their last key, the number of runs ahead of them. The
 * list's other runs fill the gaps. */
static void order_run_list(rpg_world *world, const rpg_sort_item *members, uint32_t count) {
  const rpg_run *first = members[0].item;
  rpg_list *list = rpg_keyed_list_open(world, first->trigger_context.subject, list_key(first));
  for (uint32_t i = 0; i < count; i++)
    rpg_list_remove(list, &((rpg_run *)members[i].item)->in_subject);
  rpg_node *anchor = NULL;
  rpg_node *next = list->first;
  uint64_t passed = 0;
  for (uint32_t i = 0; i < count; i++, passed++) {
    for (; passed < members[i].keys[2] && next != NULL; passed++) {
      anchor = next;
      next = rpg_node_next(next);
    }
    rpg_node *node = &((rpg_run *)members[i].item)->in_subject;
    rpg_list_insert_after(list, anchor, node);
    anchor = node;
  }
}

/* Runs are saved by the age of their waits, but a list ends its runs in the order they started. */
static void order_run_lists(const rpg_loading *loading) {
  rpg_world *world = loading->world;
  rpg_sort_buffer runs = {0};
  for (uint32_t i = 0; i < loading->runs.count; i++) {
    rpg_run *run = loading->lists[RPG_SAVED_RUNS].items[i];
    const int64_t ahead = loading->runs.items[i].ahead;
    if (run != NULL && ahead >= 0) {
      RPG_PUSH(world->zone, runs,
               (rpg_sort_item){
                   run, {run->trigger_context.subject->number, list_key(run), (uint64_t)ahead}});
    }
  }
  rpg_sort(world->zone, &runs);
  for (uint32_t start = 0, end = 0; start < runs.count; start = end) {
    const uint64_t *keys = runs.items[start].keys;
    while (end < runs.count && runs.items[end].keys[0] == keys[0] &&
           runs.items[end].keys[1] == keys[1])
      end++;
    order_run_list(world, &runs.items[start], end - start);
  }
  RPG_ARRAY_FREE(world->zone, runs);
}

/* A held trigger whose list has lost the run before it would otherwise stay for ever. */
static void queue_unblocked_runs(const rpg_loading *loading) {
  for (uint32_t i = 0; i < loading->runs.count; i++) {
    rpg_run *run = loading->lists[RPG_SAVED_RUNS].items[i];
    if (run != NULL && run->phase == RPG_RUN_HELD && !loading->runs.items[i].is_queued &&
        rpg_keyed_list_at(run->trigger_context.subject, list_key(run)).first == &run->in_subject)
      rpg_run_queue(loading->world, run, NULL);
  }
}

void rpg_load_run_order(rpg_loading *loading) {
  order_run_lists(loading);
  queue_unblocked_runs(loading);
}
