/* Beginning, abandoning and committing a reload. */
#include "reload/reload.h"

#include "sim/abilities/cooldown.h"
#include "sim/combat/damage.h"
#include "sim/effects/activity.h"
#include "sim/effects/tag_index.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/change_log.h"
#include "sim/entities/defining.h"
#include "sim/events/event.h"
#include "sim/rules/rule_instance.h"
#include "sim/stats/change.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/running_totals.h"
#include "sim/stats/settle.h"

#include <assert.h>
#include <string.h>

/* ---- The order of definitions, which decides that of rules, traits and affixes in a roll ---- */

/* Gives the staged definitions the positions that a fresh start would. */
static void assign_positions(rpg_world *world, const rpg_reload *reload) {
  uint32_t position = world->definitions.position_count;
  for (uint32_t i = 0; i < reload->outdated.count; i++)
    position = (uint32_t)rpg_min(position, reload->outdated.items[i]->position);
  /* Each follows the one staged before it, and whatever its predecessor followed. */
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    rpg_definition *definition = reload->staged.items[i];
    if (definition->predecessor != NULL && definition->predecessor->position > position)
      position = definition->predecessor->position;
    definition->position = position;
    definition->tiebreak = i;
  }
}

static void add_all(rpg_world *world, rpg_sort_buffer *all, const rpg_definition_array *definitions,
                    bool pinned_too) {
  for (uint32_t i = 0; i < definitions->count; i++) {
    rpg_definition *definition = definitions->items[i];
    if (pinned_too || !rpg_is_pinned(definition->kind)) {
      RPG_PUSH(world->zone, *all,
               (rpg_sort_item){definition, {definition->position, definition->tiebreak}});
    }
  }
}

static void empty_lists(rpg_world *world) {
  rpg_definitions *definitions = &world->definitions;
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_EVENT); i++)
    ((rpg_event_type *)rpg_definition_at(world, RPG_DEFINITION_EVENT, i))->rules.count = 0;
  for (rpg_definition_kind kind = RPG_DEFINITION_BUFF; kind < RPG_DEFINITION_KINDS; kind++)
    definitions->by_kind[kind].count = 0;
  for (uint32_t i = 0; i < world->names->symbols.count; i++)
    world->names->symbols.items[i]->tags_effect = world->names->symbols.items[i]->is_piece = false;
  rpg_age_index_free(definitions->zone, &definitions->bonuses_by_piece);
  definitions->automatic_traits.count = 0;
  rpg_age_index_free(definitions->zone, &definitions->by_each);
  definitions->rule_count = definitions->position_count = 0;
}

static void enlist(rpg_world *world, rpg_definition *definition) {
  rpg_definitions *definitions = &world->definitions;
  definition->position = definitions->position_count++;
  definition->tiebreak = 0;
  if (rpg_is_pinned(definition->kind))
    return;
  definition->index = definitions->by_kind[definition->kind].count;
  RPG_PUSH(definitions->zone, definitions->by_kind[definition->kind], definition);
  if (definition->kind == RPG_DEFINITION_RULE)
    rpg_rule_enlist(world, (rpg_rule *)definition);
  else if (rpg_is_effect_kind(definition->kind))
    rpg_effect_type_enlist(world, (rpg_effect_type *)definition);
}

/* Lists the definitions that are in force and those in `also`, by position, and numbers them. */
static void sort_definitions(rpg_world *world, const rpg_definition_array *also) {
  rpg_sort_buffer all = {0};
  for (rpg_definition_kind kind = 0; kind < RPG_DEFINITION_KINDS; kind++)
    add_all(world, &all, &world->definitions.by_kind[kind], true);
  add_all(world, &all, also, false);
  rpg_sort(world->zone, &all);
  empty_lists(world);
  for (uint32_t i = 0; i < all.count; i++)
    enlist(world, all.items[i].item);
  RPG_ARRAY_FREE(world->zone, all);
}

/* ---- Beginning and abandoning ---- */

rpg_status rpg_set_module(rpg_world *world, const char *module) {
  RPG_TRY(rpg_need_world(world));
  return rpg_optional_symbol_from_text(world, module, "the module", &world->definitions.module);
}

bool rpg_is_reloading(const rpg_world *world) {
  return world != NULL && world->definitions.reload != NULL;
}

static void hide_module(rpg_world *world, rpg_reload *reload, rpg_definition_kind kind) {
  rpg_zone *zone = world->definitions.zone;
  rpg_definition_array *listed = &world->definitions.by_kind[kind];
  uint32_t kept = 0;
  for (uint32_t i = 0; i < listed->count; i++) {
    rpg_definition *definition = listed->items[i];
    if (definition->module == reload->module) {
      definition->outdated = true;
      rpg_symbol_bind(definition->symbol, kind, NULL);
      RPG_PUSH(zone, reload->outdated, definition);
      rpg_map_put(zone, &reload->outdated_by_name, rpg_definition_key(kind, definition->symbol))
          ->pointer = definition;
    }
    if (!definition->outdated || rpg_is_pinned(kind))
      listed->items[kept++] = definition;
  }
  listed->count = reload->counts[kind] = kept;
}

rpg_status rpg_begin_reload(rpg_world *world, const char *module) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_need_rest(world, "reload"));
  RPG_TRY(rpg_symbol_from_text(world, module, "the module", &symbol));
  RPG_TRY(rpg_admit(world));
  rpg_reload *reload = rpg_alloc(world->definitions.zone, sizeof *reload);
  reload->module = symbol;
  reload->effect_type_count = world->definitions.effect_type_count;
  reload->tagging_count = world->definitions.type_taggings.count;
  memcpy(reload->generator, world->generator, sizeof reload->generator);
  for (rpg_definition_kind kind = 0; kind < RPG_DEFINITION_KINDS; kind++)
    hide_module(world, reload, kind);
  world->definitions.reload = reload;
  world->calls.frozen++;
  rpg_budget_begin_reload(&world->calls.budget);
  return RPG_OK;
}

/* The world's too, and those that were despawned but are still referred to; oldest first. */
static rpg_sort_buffer all_entities(rpg_world *world) {
  rpg_sort_buffer entities = {0};
  for (uint32_t i = 0; i < rpg_slots_end(&world->objects); i++) {
    rpg_entity *entity = rpg_object_in_slot(&world->objects, i);
    if (entity != NULL && entity->object.kind == RPG_OBJECT_ENTITY)
      RPG_PUSH(world->zone, entities, (rpg_sort_item){entity, {entity->number}});
  }
  rpg_sort(world->zone, &entities);
  return entities;
}

/* Frees the reload, and rewinds the generator. */
static void end_reload(rpg_world *world) {
  assert(world->definitions.reload != NULL && world->calls.frozen > 0);
  rpg_zone *zone = world->definitions.zone;
  rpg_reload *reload = world->definitions.reload;
  memcpy(world->generator, reload->generator, sizeof world->generator);
  RPG_ARRAY_FREE(zone, reload->outdated);
  RPG_ARRAY_FREE(zone, reload->staged);
  rpg_map_free(zone, &reload->outdated_by_name);
  rpg_free(zone, reload, sizeof *reload);
  world->definitions.reload = NULL;
  world->calls.frozen--;
}

static bool is_of_dropped_value(const rpg_world *world, const rpg_cell *cell) {
  return (uint32_t)cell->key / RPG_FACETS >= rpg_definition_count(world, RPG_DEFINITION_VALUE);
}

/* The module may have read values: those that it added, and others while its buffs were hidden. */
static void forget_reads(rpg_world *world) {
  rpg_values_hide_dropped(world);
  rpg_sort_buffer entities = all_entities(world);
  for (uint32_t i = 0; i < entities.count; i++) {
    rpg_entity *entity = entities.items[i].item;
    rpg_cells_drop(world, entity, is_of_dropped_value);
    entity->cycles_stale = true;
  }
  /* Only now, since a change spreads from the world's entity into the cells of others. */
  for (uint32_t i = 0; i < entities.count; i++)
    rpg_note_effects_change(world, entities.items[i].item);
  RPG_ARRAY_FREE(world->zone, entities);
}

void rpg_abandon_reload(rpg_world *world) {
  if (!rpg_is_reloading(world))
    return;
  rpg_budget_end_reload(&world->calls.budget);
  rpg_definitions *definitions = &world->definitions;
  const rpg_reload *reload = definitions->reload;
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    rpg_definition *definition = reload->staged.items[i];
    rpg_symbol_bind(definition->symbol, definition->kind, NULL);
    rpg_definition_discard(world, definition);
  }
  for (uint32_t i = 0; i < reload->outdated.count; i++) {
    rpg_definition *old = reload->outdated.items[i];
    rpg_symbol_bind(old->symbol, old->kind, old);
    old->outdated = false;
    old->successor = NULL;
  }
  for (rpg_definition_kind kind = 0; kind < RPG_DEFINITION_KINDS; kind++)
    definitions->by_kind[kind].count = reload->counts[kind];
  definitions->effect_type_count = reload->effect_type_count;
  definitions->type_taggings.count = reload->tagging_count;
  sort_definitions(world, &reload->outdated);
  end_reload(world);
  rpg_begin_work(world);
  forget_reads(world);
  (void)rpg_leave(world, RPG_OK);
}

/* ---- Pinned definitions are written over, and entities follow ---- */

static void exchange(rpg_definition *a, rpg_definition *b) {
  unsigned char *first = (unsigned char *)a;
  unsigned char *second = (unsigned char *)b;
  for (size_t i = 0, size = a->definer->size; i < size; i++) {
    const unsigned char byte = first[i];
    first[i] = second[i];
    second[i] = byte;
  }
}

static bool reads_newer_value(const rpg_value *stat) {
  const rpg_formula *const formulas[] = {stat->base, stat->min, stat->max};
  for (size_t i = 0; rpg_is_derived(stat) && i < RPG_COUNT(formulas); i++) {
    for (uint32_t j = 0; formulas[i] != NULL && j < formulas[i]->input_count; j++) {
      const rpg_input input = formulas[i]->inputs[j];
      if (input.source <= RPG_INPUT_WORLD && input.index > stat->definition.index)
        return true;
    }
  }
  return false;
}

/* Once a stat's own formula reads a newer one, any modifier that reads a stat may close a cycle. */
static void rank_stats(rpg_world *world, const rpg_changeover *change) {
  const uint32_t count = rpg_definition_count(world, RPG_DEFINITION_VALUE);
  bool in_order = true;
  for (uint32_t i = 0; i < count; i++)
    in_order &= !reads_newer_value(rpg_value_at(world, i));
  for (uint32_t i = 0; i < count; i++)
    rpg_value_at(world, i)->rank = in_order ? i : 0;
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_entity *entity = change->entities.items[i].item;
    entity->backward_modifiers = rpg_modifiers_count_backward(world, entity);
    entity->cycles_stale = true;
  }
}

/* Writes the pinned definitions over the old, whose contents the staged ones get. */
static void overwrite_pinned(rpg_world *world, const rpg_reload *reload,
                             const rpg_changeover *change) {
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    rpg_definition *staged = reload->staged.items[i];
    rpg_definition *kept = staged->predecessor != NULL ? staged->predecessor : staged;
    if (kept != staged && rpg_is_pinned(staged->kind)) {
      if (kept->kind == RPG_DEFINITION_VALUE) {
        ((rpg_value *)kept)->readers.has_keen |= ((rpg_value *)staged)->readers.has_keen;
        ((rpg_value *)staged)->readers = ((rpg_value *)kept)->readers;
        ((rpg_value *)staged)->cell_bit = ((rpg_value *)kept)->cell_bit;
      }
      staged->namesake = kept->namesake;
      exchange(kept, staged);
      kept->predecessor = NULL;
    }
    if (kept->kind == RPG_DEFINITION_VALUE)
      rpg_value_enlist(world, (rpg_value *)kept, kept == staged);
  }
  rpg_retag_damage_types(world, reload);
  rank_stats(world, change);
  /* Any stat may be computed otherwise now, and any variable have another default. */
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_invalidate_all(world, change->entities.items[i].item);
    rpg_note_effects_change(world, change->entities.items[i].item);
  }
}

/* ---- Committing ----
 * A commit has two halves. The first changes every structure and runs no script. The second
 * tells the scripts, which see only the new definitions. */

static void warn_of_staying(rpg_world *world, const rpg_definition *definition) {
  rpg_warn_format(world,
                  "module '%s' no longer declares %s '%s', which stays until the world starts over",
                  definition->module->text, definition->noun, definition->symbol->text);
}

/* Unhides the definitions that the module left out. All are needed while their effects are
 * withdrawn; with `pinned_only`, only the pinned ones stay, with a warning. */
static void show_dropped(rpg_world *world, const rpg_reload *reload, bool pinned_only) {
  for (uint32_t i = 0; i < reload->outdated.count; i++) {
    rpg_definition *old = reload->outdated.items[i];
    if (old->successor != NULL)
      continue;
    rpg_symbol_bind(old->symbol, old->kind, !pinned_only || rpg_is_pinned(old->kind) ? old : NULL);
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
  assign_positions(world, reload);
  show_dropped(world, reload, false);
  rpg_reload_dismiss_rules(world, change);
  rpg_reload_unplug_effects(world, change);
  show_dropped(world, reload, true);
  overwrite_pinned(world, reload, change);
  sort_definitions(world, &(rpg_definition_array){0});
  rpg_reload_renumber_rules(world, change);
  rpg_reload_retype_effects(world, change);
  retire_outdated(world, reload);
  rpg_reload_restore_true_rules(world, change);
  rpg_reload_carry_runs(world, change);
  end_reload(world);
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
static void mark_for_settling(rpg_world *world, rpg_entity *entity) {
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
    rpg_definition *buff = rpg_definition_of(lost->buff, RPG_DEFINITION_BUFF);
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
  rpg_changeover change = {.entities = all_entities(world)};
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
      mark_for_settling(world, entity);
    rpg_unhold(world, entity);
  }
  world->auras.stale = true;
  rpg_change_log_forget(world);
  RPG_ARRAY_FREE(world->zone, change.entities);
  RPG_ARRAY_FREE(world->zone, change.runs);
  RPG_ARRAY_FREE(world->zone, change.withdrawn);
  RPG_ARRAY_FREE(world->zone, change.captures);
  RPG_ARRAY_FREE(world->zone, change.renewals);
  RPG_ARRAY_FREE(world->zone, change.queued);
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
