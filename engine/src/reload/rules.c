/* Rules and their runs through a reload.
 * The module's new rules take over the old ones' queue entries, and remember where those were
 * true. The rules of other modules go on under new numbers. */
#include "reload/reload.h"
#include "rpg/internal/sorting.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"
#include "sim/rules/wait.h"

/* ---- Matching old rules with new ---- */

/* An effect's rules go by name, and by place where they have none or share one. */
static rpg_rule *successor_of(const rpg_rule *rule) {
  if (rule->effect == NULL)
    return (rpg_rule *)rule->definition.successor;
  const rpg_effect_type *type = rpg_successor_of(rule->effect);
  if (type == NULL)
    return NULL;
  const rpg_symbol *name = rule->definition.symbol;
  const ptrdiff_t place = rule - rule->effect->rules;
  if (place < (ptrdiff_t)type->rule_count && type->rules[place].definition.symbol == name)
    return &type->rules[place];
  for (uint32_t i = 0; name != NULL && i < type->rule_count; i++)
    if (type->rules[i].definition.symbol == name)
      return &type->rules[i];
  return NULL;
}

/* Runs and entries outlast their subject's tag, so only a change of `each` can leave them behind.
 */
static bool keeps_subject(const rpg_rule *old, const rpg_rule *rule, const rpg_entity *subject) {
  if (old->each.given == rule->each.given && old->each.tag == rule->each.tag)
    return true;
  return rule->each.given ? rpg_each_selects(rule->each, subject)
                          : rule->on != NULL || rpg_is_world(subject);
}

/* The new rule that takes over an outdated one's runs and queue entries on this subject; null if
 * there is none, or if the script cannot carry runs from the one to the other. */
static rpg_rule *rule_heir(rpg_world *world, const rpg_rule *rule, const rpg_entity *subject) {
  rpg_rule *heir = successor_of(rule);
  const bool fits = world->host->script.carry_run != NULL && heir != NULL && !rule->site.off &&
                    heir->on == rule->on && keeps_subject(rule, heir, subject) &&
                    rpg_is_script_callback(world, rule->run) &&
                    rpg_is_script_callback(world, heir->run);
  return fits ? heir : NULL;
}

/* The rule instance of a new ongoing rule, which is made if need be; null if the subject is to have
 * none. */
static rpg_rule_instance *ensure_instance(rpg_world *world, const rpg_trigger_context *context) {
  const rpg_effect *effect = context->effect;
  if (effect != NULL)
    return effect->object.live && effect->active ? rpg_rule_instance_for(context) : NULL;
  if (rpg_rule_instance_for(context) == NULL)
    rpg_rule_instance_if_selected(world, context->subject, context->rule);
  return rpg_rule_instance_for(context);
}

/* ---- Waiting runs and held triggers ----
 * The runs of outdated rules leave their run lists, and join the lists of the new rules if the
 * script can carry runs; the rest end. Any rule's run may stand in the reloaded code, so the script
 * is asked about each. One whose resume point is gone is left as a load would leave it, and starts
 * again. */

static void note_run_list(rpg_world *world, rpg_list list, rpg_changeover *change) {
  RPG_EACH (rpg_run, run, list, in_subject) {
    rpg_rule *rule = run->trigger_context.rule;
    if (rpg_rule_is_outdated(rule) ? rule_heir(world, rule, run->trigger_context.subject) != NULL
                                   : rpg_is_script_callback(world, rule->run)) {
      RPG_PUSH(world->zone, change->kept_runs,
               (rpg_kept_run){.run = run,
                              .rule = rule,
                              .state = run->state,
                              .had_rule_instance =
                                  run->rule_instance != NULL && run->rule_instance->object.live});
    }
  }
}

/* Precedes the dismissal of the subject's rule instances. */
static void note_runs(rpg_world *world, const rpg_entity *subject, rpg_changeover *change) {
  if (world->host->script.carry_run != NULL)
    RPG_EACH_ENTRY (entry, subject, RPG_LIST_RUNS)
      note_run_list(world, entry->list, change);
}

/* Follows that dismissal. */
static void withdraw_runs(rpg_world *world, rpg_entity *subject, rpg_changeover *change) {
  rpg_sort_buffer runs = {0};
  rpg_runs_gather(world, subject, RPG_LIST_RUNS, &runs);
  for (uint32_t i = 0; i < runs.count; i++) {
    rpg_run *run = runs.items[i].item;
    if (rpg_rule_is_outdated(run->trigger_context.rule)) {
      rpg_keyed_list_leave(subject,
                           rpg_runs_key(run->trigger_context.rule, run->trigger_context.effect),
                           &run->in_subject);
      run->enrolled = false;
      RPG_PUSH(world->zone, change->runs, runs.items[i]);
    }
  }
  RPG_ARRAY_FREE(world->zone, runs);
}

/* ---- Moving runs to the new rules ---- */

static bool has_acting_effect(const rpg_run *run) {
  const rpg_effect *effect = run->trigger_context.effect;
  return effect == NULL || (effect->object.live && effect->active);
}

static void transfer_run(rpg_world *world, const rpg_kept_run *kept) {
  rpg_run *run = kept->run;
  const rpg_trigger_context *context = &run->trigger_context;
  rpg_wait_change_rule(world, run, rule_heir(world, kept->rule, context->subject));
  rpg_release(world, run->rule_instance);
  run->rule_instance = kept->had_rule_instance ? rpg_retain(ensure_instance(world, context)) : NULL;
  rpg_keyed_list_join(world, context->subject, rpg_runs_key(context->rule, context->effect),
                      &run->in_subject);
  run->enrolled = true;
}

static void warn_of_lost_place(rpg_world *world, const rpg_rule *rule, const char *reason) {
  rpg_warn_format(world, "%s cannot go on where it waited before the reload (%.*s), so %s",
                  rule->site.label, (int)rpg_utf8_clip(reason, RPG_MESSAGE_SIZE / 2), reason,
                  rule->on_load == RPG_ON_LOAD_DROP ? "its run is dropped" : "it starts again");
}

/* Null if the run goes on; otherwise the reason why it cannot. */
static const char *carry(rpg_world *world, rpg_run *run, bool has_new_rule) {
  const rpg_script *script = &world->host->script;
  if (has_new_rule && run->trigger_context.effect != NULL && run->wait == RPG_WAIT_UNTIL &&
      rpg_wait_recompile(world, run) != RPG_OK)
    return rpg_error_message(world);
  return script->carry_run(script->context, run->trigger_context.rule->run,
                           rpg_event_instance_show(world, run->trigger_context.instance),
                           &run->state);
}

static void find_resume_point(rpg_world *world, rpg_kept_run *kept) {
  rpg_run *run = kept->run;
  const rpg_rule *rule = run->trigger_context.rule;
  const bool has_new_rule = rule != kept->rule;
  const bool obeys_on_load = has_new_rule && rule->on_load != RPG_ON_LOAD_DEFAULT;
  const char *reason = obeys_on_load ? NULL : carry(world, run, has_new_rule);
  if (reason != NULL)
    warn_of_lost_place(world, rule, reason);
  kept->lost_place = obeys_on_load || reason != NULL;
  if (kept->lost_place)
    rpg_wait_lose_place(world, run);
}

static int compare_ages(const void *left, const void *right) {
  const uint64_t a = ((const rpg_kept_run *)left)->run->serial;
  const uint64_t b = ((const rpg_kept_run *)right)->run->serial;
  return (a > b) - (a < b);
}

/* Runs were noted in the order of their lists, and so rejoin them in it. The script hears of them
 * oldest wait first, which owes nothing to the order of a map. */
void rpg_reload_carry_runs(rpg_world *world, rpg_changeover *change) {
  rpg_kept_run *kept = change->kept_runs.items;
  const uint32_t count = change->kept_runs.count;
  for (uint32_t i = 0; i < count; i++)
    if (rpg_rule_is_outdated(kept[i].rule) && has_acting_effect(kept[i].run))
      transfer_run(world, &kept[i]);
  if (count > 1)
    rpg_stable_sort(kept, count, sizeof *kept, compare_ages);
  for (uint32_t i = 0; i < count; i++) {
    const rpg_run *run = kept[i].run;
    if (run->phase == RPG_RUN_WAITING && !run->lost_place && has_acting_effect(run))
      find_resume_point(world, &kept[i]);
  }
}

/* ---- Telling the scripts ---- */

/* The run itself stays, with what it owns, until it starts again. */
static void abort_state(rpg_world *world, const rpg_kept_run *kept) {
  const rpg_trigger_context *context = &kept->run->trigger_context;
  rpg_frame frame = {
      .site = &kept->rule->site, .entity = context->subject, .effect = context->effect};
  rpg_call call = {.kind = RPG_CALL_ABORT, .state = kept->state};
  rpg_invoke_nested(world, &frame, kept->rule->run, &call);
}

void rpg_reload_abort_runs(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->runs.count; i++) {
    rpg_run *run = change->runs.items[i].item;
    if (rpg_rule_is_outdated(run->trigger_context.rule))
      rpg_run_abort(world, run);
  }
  for (uint32_t i = 0; i < change->kept_runs.count; i++)
    if (change->kept_runs.items[i].lost_place)
      abort_state(world, &change->kept_runs.items[i]);
}

/* ---- Queue entries and rule instances ---- */

static void transfer_rule_instance(rpg_world *world, rpg_rule_instance *instance, uint32_t place,
                                   rpg_changeover *change) {
  if (!instance->object.live || !rpg_rule_is_outdated(instance->rule))
    return;
  if (rule_heir(world, instance->rule, instance->subject) != NULL) {
    RPG_PUSH(world->zone, change->queued, (rpg_sort_item){instance, {place}});
  } else {
    /* Its queue entry ends with it, so the new rule must turn true for itself. */
    instance->was_true = false;
  }
}

/* An event that has been raised is not lost: the new rule gets it, if it wants it too. */
static bool transfer_trigger(rpg_world *world, rpg_queue_entry *entry) {
  const rpg_rule *old = entry->rule;
  if (!rpg_rule_is_outdated(old))
    return true;
  rpg_rule *rule = entry->rule = successor_of(old);
  return rule != NULL && rule->on == old->on &&
         (entry->effect == NULL || entry->effect->object.live) &&
         (!rule->each.given || rpg_each_selects(rule->each, entry->subject) ||
          rule_heir(world, old, entry->subject) != NULL);
}

static void transfer_entries(rpg_world *world, rpg_changeover *change) {
  rpg_queue *queue = &world->queue;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < queue->entries.count; i++) {
    rpg_queue_entry entry = queue->entries.items[i];
    if (entry.kind == RPG_ENTRY_ONGOING)
      transfer_rule_instance(world, entry.subject, kept, change);
    if (entry.kind != RPG_ENTRY_TRIGGER || transfer_trigger(world, &entry))
      queue->entries.items[kept++] = entry;
    else
      rpg_queue_entry_release(world, &entry);
  }
  queue->entries.count = kept;
  for (size_t i = 0; i < RPG_TRAIL_LENGTH; i++)
    queue->trail[i] = NULL;
}

/* A rule whose run is cut short, by the reload or by its budget, starts again instead. So does one
 * that gains `loop` and has no run whose end would start it. */
static bool stays_true(rpg_world *world, const rpg_rule_instance *instance, const rpg_rule *rule) {
  if (!instance->was_true || instance->rule->site.off || rule == NULL || rule->on != NULL)
    return false;
  const bool is_busy =
      rpg_keyed_list_at(instance->subject, rpg_runs_key(instance->rule, instance->effect)).first !=
      NULL;
  if (rule_heir(world, instance->rule, instance->subject) != NULL)
    return is_busy || !rule->loop || instance->rule->loop;
  return !rule->loop && (!is_busy || rule->on_load == RPG_ON_LOAD_DROP);
}

static void dismiss_rule_instance(rpg_world *world, rpg_rule_instance *instance,
                                  rpg_changeover *change) {
  rpg_rule *rule = successor_of(instance->rule);
  if (stays_true(world, instance, rule)) {
    RPG_PUSH(world->zone, change->true_rules,
             (rpg_trigger_context){rule, instance->subject, instance->effect, NULL});
  }
  rpg_rule_instance_dismiss(world, instance);
}

void rpg_reload_dismiss_rules(rpg_world *world, rpg_changeover *change) {
  transfer_entries(world, change);
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_entity *entity = change->entities.items[i].item;
    note_runs(world, entity, change);
    RPG_EACH (rpg_rule_instance, instance, rpg_keyed_list_of(entity, RPG_LIST_RULE_INSTANCES),
              in_subject)
      if (rpg_rule_is_outdated(instance->rule))
        dismiss_rule_instance(world, instance, change);
    withdraw_runs(world, entity, change);
  }
  rpg_sort(world->zone, &change->runs);
}

static void renumber_runs(rpg_world *world, rpg_entity *subject) {
  rpg_sort_buffer lists = {0};
  RPG_EACH_ENTRY (entry, subject, RPG_LIST_RUNS)
    RPG_PUSH(world->zone, lists, (rpg_sort_item){entry->list.first, {entry->key}});
  for (uint32_t i = 0; i < lists.count; i++) {
    rpg_map_erase(&subject->keyed_lists,
                  rpg_map_find(&subject->keyed_lists, lists.items[i].keys[0]));
  }
  for (uint32_t i = 0; i < lists.count; i++) {
    rpg_node *first = lists.items[i].item;
    const rpg_trigger_context *context =
        &RPG_CONTAINER(rpg_run, in_subject, first)->trigger_context;
    rpg_keyed_list_open(world, subject, rpg_runs_key(context->rule, context->effect))->first =
        first;
  }
  RPG_ARRAY_FREE(world->zone, lists);
}

void rpg_reload_renumber_rules(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->entities.count; i++)
    renumber_runs(world, change->entities.items[i].item);
  rpg_sort_buffer *listed = &world->rule_instances_to_test;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < listed->count; i++) {
    rpg_rule_instance *instance = listed->items[i].item;
    if (instance->object.live) {
      listed->items[kept] = listed->items[i];
      listed->items[kept++].keys[0] = instance->rule->order;
    } else {
      rpg_release(world, instance);
    }
  }
  listed->count = kept;
}

/* An entry whose rule instance has no successor keeps the dismissed one, and lapses. */
static void restore_rule_instance_entry(rpg_world *world, rpg_rule_instance *old,
                                        rpg_queue_entry *entry) {
  const rpg_trigger_context context = {successor_of(old->rule), old->subject, old->effect, NULL};
  rpg_rule_instance *instance = ensure_instance(world, &context);
  if (instance != NULL) {
    instance->was_true = old->was_true;
    entry->subject = rpg_retain(instance);
    rpg_release(world, old);
  }
}

void rpg_reload_restore_true_rules(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->true_rules.count; i++) {
    rpg_rule_instance *instance = ensure_instance(world, &change->true_rules.items[i]);
    if (instance != NULL)
      instance->was_true = true;
  }
  for (uint32_t i = 0; i < change->queued.count; i++) {
    const rpg_sort_item *noted = &change->queued.items[i];
    restore_rule_instance_entry(world, noted->item, &world->queue.entries.items[noted->keys[0]]);
  }
}
