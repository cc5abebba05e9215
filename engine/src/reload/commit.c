/* A commit has two halves, as an effect's coming has. The first changes every structure and runs no
 * script. The second tells the scripts, which see only the new definitions. */
#include "reload/reload.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/activity.h"
#include "sim/effects/tag_index.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/change_log.h"
#include "sim/entities/defining.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/running_totals.h"
#include "sim/stats/settle.h"

#include <stdio.h>

static void warn_of_staying(rpg_world *world, const rpg_definition *definition) {
  char warning[RPG_MESSAGE_SIZE];
  (void)snprintf(warning, sizeof warning,
                 "module '%s' no longer declares %s '%s', which stays until the world starts over",
                 definition->module->text, definition->noun, definition->symbol->text);
  rpg_warn(world, warning);
}

/* What the module left out: `pinned` ones stay, and others are known until their effects go. */
static void show_dropped(rpg_world *world, const rpg_reload *reload, bool pinned_only) {
  for (uint32_t i = 0; i < reload->outdated.count; i++) {
    rpg_definition *old = reload->outdated.items[i];
    if (old->successor != NULL)
      continue;
    old->symbol->definitions[old->kind] = !pinned_only || rpg_is_pinned(old->kind) ? old : NULL;
    if (pinned_only && rpg_is_pinned(old->kind)) {
      old->outdated = false;
      warn_of_staying(world, old);
    }
  }
}

static void retire_outdated(rpg_world *world, const rpg_reload *reload) {
  rpg_definitions *definitions = &world->definitions;
  for (uint32_t i = 0; i < reload->outdated.count; i++)
    if (!rpg_is_pinned(reload->outdated.items[i]->kind))
      RPG_PUSH(definitions->zone, definitions->retired, reload->outdated.items[i]);
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    rpg_definition *staged = reload->staged.items[i];
    staged->predecessor = NULL;
    if (staged->outdated) { /* it has the contents of the pinned one that it was written over */
      RPG_PUSH(definitions->zone, definitions->retired, staged);
    } else if (staged->kind == RPG_DEFINITION_RULE) {
      rpg_rule *rule = (rpg_rule *)staged;
      if (rule->on == NULL && !rule->each.given)
        (void)rpg_rule_instance_create(world, rule, world->entities.world, NULL);
    }
  }
}

static void change_structures(rpg_world *world, rpg_changeover *change) {
  const rpg_reload *reload = world->definitions.reload;
  RPG_TRACE(world, world->entities.world, "rule", "module '%s' reloaded", reload->module->text);
  rpg_reload_splice(world, reload);
  show_dropped(world, reload, false);
  rpg_reload_dismiss_rules(world, change);
  rpg_reload_unplug_effects(world, change);
  show_dropped(world, reload, true);
  rpg_reload_overwrite(world, reload, change);
  rpg_definitions_put_in_order(world, &(rpg_definition_array){0});
  rpg_reload_renumber_rules(world, change);
  rpg_reload_retype_effects(world, change);
  retire_outdated(world, reload);
  rpg_reload_restore_true_rules(world, change);
  rpg_reload_carry_runs(world, change);
  rpg_reload_end(world);
}

static void enrol(rpg_world *world, rpg_entity *entity, void *unused) {
  (void)unused;
  if (rpg_is_world(entity))
    rpg_resources_enrol(world, entity);
  else
    rpg_entity_enrol(world, entity, NULL);
  rpg_resources_fill(world, entity, NULL, true);
}

/* A resource's formulas may have other inputs, and its maximum may have moved without any. */
static void unsettle(rpg_world *world, rpg_entity *entity) {
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    const rpg_value *resource = world->definitions.resources.items[i];
    rpg_take_interest(entity, RPG_CHANNEL_SETTLE, rpg_resource_settle_inputs(world, resource));
  }
  rpg_motions_redefine(world, entity);
  rpg_cooldowns_catch_up(world, entity);
  rpg_mark(world, entity, RPG_CHANNEL_SETTLE, RPG_MASK_ALL);
  if (entity->interest[RPG_CHANNEL_LIVE] != 0) /* a buff may only now have come to follow it */
    rpg_mark(world, entity, RPG_CHANNEL_LIVE, RPG_MASK_ALL);
}

static void tell_scripts(rpg_world *world, const rpg_changeover *change) {
  rpg_reload_abort_runs(world, change);
  for (uint32_t i = 0; i < change->withdrawn.count; i++)
    rpg_effect_conclude(world, change->withdrawn.items[i].item, NULL);
  for (uint32_t i = 0; i < change->aura_targets.count; i++) {
    const rpg_lost_aura_target *lost = &change->aura_targets.items[i];
    rpg_definition *buff = lost->buff->definitions[RPG_DEFINITION_BUFF];
    if (buff != NULL)
      rpg_aura_reconcile(world, lost->entity, (rpg_effect_type *)buff, RPG_REASON_REMOVED, false);
  }
  for (uint32_t i = 0; i < change->entities.count; i++) {
    const rpg_entity *entity = change->entities.items[i].item;
    RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
      rpg_handover_run_hooks(world, (rpg_handover){effect, NULL});
  }
  rpg_visit_entities(world, enrol, NULL);
}

/* An effect that has finished keeps its type, for as long as an event or a run keeps the effect. */
static void free_retired(rpg_world *world) {
  rpg_definition_array *retired = &world->definitions.retired;
  rpg_map in_use = {0};
  rpg_objects_sweep(world);
  for (uint32_t i = 0; i < rpg_slots_end(&world->objects); i++) {
    const rpg_effect *effect = rpg_object_in_slot(&world->objects, i);
    if (effect != NULL && effect->object.kind == RPG_OBJECT_EFFECT && !effect->object.live)
      (void)rpg_map_put(world->zone, &in_use, (uintptr_t)effect->type);
  }
  uint32_t kept = 0;
  for (uint32_t i = 0; i < retired->count; i++)
    if (rpg_map_find(&in_use, (uintptr_t)retired->items[i]) != NULL)
      retired->items[kept++] = retired->items[i];
    else
      rpg_definition_discard(world, retired->items[i]);
  retired->count = kept;
  rpg_map_free(world->zone, &in_use);
}

static void commit(rpg_world *world) {
  const rpg_script *script = &world->host->script;
  if (script->commit_reload != NULL)
    script->commit_reload(script->context); /* the world is frozen until the reload ends */
  rpg_begin_work(world);
  rpg_changeover change = {.entities = rpg_all_entities(world)};
  for (uint32_t i = 0; i < change.entities.count; i++) {
    rpg_hold(change.entities.items[i].item);
    rpg_totals_drop(world, change.entities.items[i].item);
    rpg_tag_index_drop(world, change.entities.items[i].item);
  }
  change_structures(world, &change);
  tell_scripts(world, &change);
  for (uint32_t i = 0; i < change.entities.count; i++) {
    rpg_entity *entity = change.entities.items[i].item;
    if (rpg_is_valid(entity))
      unsettle(world, entity);
    rpg_unhold(world, entity);
  }
  world->auras.stale = true;
  rpg_change_log_forget(world);
  RPG_ARRAY_FREE(world->zone, change.entities);
  RPG_ARRAY_FREE(world->zone, change.runs);
  RPG_ARRAY_FREE(world->zone, change.withdrawn);
  RPG_ARRAY_FREE(world->zone, change.captures);
  RPG_ARRAY_FREE(world->zone, change.renewals);
  RPG_ARRAY_FREE(world->zone, change.rule_instance_entries);
  RPG_ARRAY_FREE(world->zone, change.kept_runs);
  RPG_ARRAY_FREE(world->zone, change.aura_targets);
  RPG_ARRAY_FREE(world->zone, change.stale_params);
  RPG_ARRAY_FREE(world->zone, change.true_rules);
  (void)rpg_leave(world, RPG_OK);
  free_retired(world);
}

rpg_status rpg_commit_reload(rpg_world *world) {
  RPG_TRY(rpg_need_world(world));
  if (!rpg_is_reloading(world))
    return rpg_fail(world, RPG_ERROR_STATE, "no reload has begun");
  rpg_budget_end_reload(&world->calls.budget);
  rpg_status status = rpg_admit(world);
  status = status == RPG_OK ? rpg_reload_check(world, world->definitions.reload) : status;
  if (status == RPG_OK)
    commit(world);
  else
    rpg_abandon_reload(world);
  return status;
}
