/* A resumable run is loaded without its place, which only the script can find again. The script
 * gives each such run its state or refuses it, unless the load's options have settled its fate. */
#include "save/loading.h"

#include <stdio.h>
#include <string.h>

/* ---- The options ---- */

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
  RPG_TRY(rpg_need_items(world, names.items, names.count, "rules"));
  for (size_t i = 0; i < names.count; i++) {
    RPG_TRY(rpg_need_pointer(world, names.items[i] != NULL, "a rule's name"));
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

bool rpg_rule_is_listed(const rpg_rule *rule, rpg_text_list names) {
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

void rpg_note_refused_rule(rpg_loading *loading, const rpg_rule *rule, const char *reason) {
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
    rpg_note_refused_rule(position.loading, run->trigger_context.rule, reason);
  }
}

void rpg_check_places(rpg_loading *loading, const rpg_branch *runs) {
  if (loading->status == RPG_OK && loading->refused[0] != '\0') {
    loading->status =
        rpg_fail(loading->world, RPG_ERROR_UNKNOWN,
                 "the save has runs whose place is gone from the scripts: %s; the load "
                 "option `on_load` can restart or drop a rule's runs",
                 loading->refused);
  }
  RPG_EACH_ITEM (saved, runs) {
    (void)rpg_branch_expect(&saved, !loading->runs.items[saved.index].awaits_place,
                            "it is resumable, but the save lacks its place");
  }
}
