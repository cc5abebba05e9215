/* Waiting runs and held triggers through a reload.
 *
 * Those of outdated rules leave their lines, and join the lines of the new rules if the script can
 * carry runs; the rest end. Any rule's run may stand in the reloaded code, so the script is asked
 * about each. One whose place is gone is left as a load would leave it, and starts again. */
#include "reload/reload.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/wait.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- Leaving the old rules ---- */

static void note_line(rpg_world *world, rpg_list line, rpg_changeover *change) {
  RPG_EACH (rpg_run, run, line, in_subject) {
    rpg_rule *rule = run->trigger_context.rule;
    if (rpg_rule_is_outdated(rule)
            ? rpg_rule_heir(world, rule, run->trigger_context.subject) != NULL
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

void rpg_reload_note_runs(rpg_world *world, const rpg_entity *subject, rpg_changeover *change) {
  for (uint32_t i = 0; world->host->script.carry_run != NULL && i < subject->keyed_lists.capacity;
       i++) {
    const rpg_map_entry *entry = &subject->keyed_lists.entries[i];
    if (rpg_kind_of_key(entry->key) == RPG_LIST_RUNS)
      note_line(world, entry->list, change);
  }
}

void rpg_reload_withdraw_runs(rpg_world *world, rpg_entity *subject, rpg_changeover *change) {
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

/* ---- Joining the new ones ---- */

static bool has_acting_effect(const rpg_run *run) {
  const rpg_effect *effect = run->trigger_context.effect;
  return effect == NULL || (effect->object.live && effect->active);
}

static void hand_over(rpg_world *world, const rpg_kept_run *kept) {
  rpg_run *run = kept->run;
  const rpg_trigger_context *trigger_context = &run->trigger_context;
  rpg_wait_change_rule(world, run, rpg_rule_heir(world, kept->rule, trigger_context->subject));
  rpg_release(world, run->rule_instance);
  run->rule_instance =
      kept->had_rule_instance ? rpg_retain(rpg_reload_station(world, trigger_context)) : NULL;
  rpg_keyed_list_join(world, trigger_context->subject,
                      rpg_runs_key(trigger_context->rule, trigger_context->effect),
                      &run->in_subject);
  run->enrolled = true;
}

static void warn_of_lost_place(rpg_world *world, const rpg_rule *rule, const char *reason) {
  char warning[RPG_MESSAGE_SIZE];
  (void)snprintf(warning, sizeof warning,
                 "%s cannot go on where it waited before the reload (%.*s), so %s",
                 rule->site.label, (int)rpg_utf8_clip(reason, RPG_MESSAGE_SIZE / 2), reason,
                 rule->on_load == RPG_ON_LOAD_DROP ? "its run is dropped" : "it starts again");
  rpg_warn(world, warning);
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

static void find_place(rpg_world *world, rpg_kept_run *kept) {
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

/* Runs were noted in the order of their lines, and so rejoin them in it. The script hears of them
 * oldest wait first, which owes nothing to the order of a map. */
void rpg_reload_carry_runs(rpg_world *world, rpg_changeover *change) {
  rpg_kept_run *kept = change->kept_runs.items;
  const uint32_t count = change->kept_runs.count;
  for (uint32_t i = 0; i < count; i++)
    if (rpg_rule_is_outdated(kept[i].rule) && has_acting_effect(kept[i].run))
      hand_over(world, &kept[i]);
  if (count > 1)
    qsort(kept, count, sizeof *kept, compare_ages);
  for (uint32_t i = 0; i < count; i++) {
    const rpg_run *run = kept[i].run;
    if (run->phase == RPG_RUN_WAITING && !run->lost_place && has_acting_effect(run))
      find_place(world, &kept[i]);
  }
}

/* ---- Telling the scripts ---- */

/* The run itself stays, with what it owns, until it starts again. */
static void abort_state(rpg_world *world, const rpg_kept_run *kept) {
  const rpg_trigger_context *trigger_context = &kept->run->trigger_context;
  rpg_frame frame = {.site = &kept->rule->site,
                     .entity = trigger_context->subject,
                     .effect = trigger_context->effect};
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
