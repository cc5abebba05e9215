/* A reloaded module's new rules take over the old ones' entries, and remember where those were
 * true. The rules of other modules go on under new numbers. */
#include "reload/reload.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"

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

rpg_rule *rpg_rule_heir(rpg_world *world, const rpg_rule *rule, const rpg_entity *subject) {
  rpg_rule *heir = successor_of(rule);
  const bool fits = world->host->script.carry_run != NULL && heir != NULL && !rule->site.off &&
                    heir->on == rule->on && keeps_subject(rule, heir, subject) &&
                    rpg_is_script_callback(world, rule->run) &&
                    rpg_is_script_callback(world, heir->run);
  return fits ? heir : NULL;
}

static void hand_on_rule_instance(rpg_world *world, rpg_rule_instance *rule_instance,
                                  uint32_t place, rpg_changeover *change) {
  if (!rule_instance->object.live || !rpg_rule_is_outdated(rule_instance->rule))
    return;
  if (rpg_rule_heir(world, rule_instance->rule, rule_instance->subject) != NULL) {
    RPG_PUSH(world->zone, change->rule_instance_entries, (rpg_sort_item){rule_instance, {place}});
  } else {
    rule_instance->was_true =
        false; /* its entry ends with it, so the new rule must turn true for itself */
  }
}

/* An event that has been raised is not lost: the new rule gets it, if it wants it too. */
static bool hand_on_trigger(rpg_world *world, rpg_queue_entry *entry) {
  const rpg_rule *old = entry->rule;
  if (!rpg_rule_is_outdated(old))
    return true;
  rpg_rule *rule = entry->rule = successor_of(old);
  return rule != NULL && rule->on == old->on &&
         (entry->effect == NULL || entry->effect->object.live) &&
         (!rule->each.given || rpg_each_selects(rule->each, entry->subject) ||
          rpg_rule_heir(world, old, entry->subject) != NULL);
}

static void hand_on_entries(rpg_world *world, rpg_changeover *change) {
  rpg_queue *queue = &world->queue;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < queue->entries.count; i++) {
    rpg_queue_entry entry = queue->entries.items[i];
    if (entry.kind == RPG_ENTRY_ONGOING)
      hand_on_rule_instance(world, entry.subject, kept, change);
    if (entry.kind != RPG_ENTRY_TRIGGER || hand_on_trigger(world, &entry))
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
static bool stays_true(rpg_world *world, const rpg_rule_instance *rule_instance,
                       const rpg_rule *rule) {
  if (!rule_instance->was_true || rule_instance->rule->site.off || rule == NULL || rule->on != NULL)
    return false;
  const bool is_busy = rpg_keyed_list_at(rule_instance->subject,
                                         rpg_runs_key(rule_instance->rule, rule_instance->effect))
                           .first != NULL;
  if (rpg_rule_heir(world, rule_instance->rule, rule_instance->subject) != NULL)
    return is_busy || !rule->loop || rule_instance->rule->loop;
  return !rule->loop && (!is_busy || rule->on_load == RPG_ON_LOAD_DROP);
}

static void dismiss_rule_instance(rpg_world *world, rpg_rule_instance *rule_instance,
                                  rpg_changeover *change) {
  rpg_rule *rule = successor_of(rule_instance->rule);
  if (stays_true(world, rule_instance, rule)) {
    RPG_PUSH(world->zone, change->true_rules,
             (rpg_trigger_context){rule, rule_instance->subject, rule_instance->effect, NULL});
  }
  rpg_rule_instance_dismiss(world, rule_instance);
}

void rpg_reload_dismiss_rules(rpg_world *world, rpg_changeover *change) {
  hand_on_entries(world, change);
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_entity *entity = change->entities.items[i].item;
    rpg_reload_note_runs(world, entity, change);
    RPG_EACH (rpg_rule_instance, rule_instance, rpg_keyed_list_of(entity, RPG_LIST_RULE_INSTANCES),
              in_subject)
      if (rpg_rule_is_outdated(rule_instance->rule))
        dismiss_rule_instance(world, rule_instance, change);
    rpg_reload_withdraw_runs(world, entity, change);
  }
  rpg_sort(world->zone, &change->runs);
}

static void renumber_runs(rpg_world *world, rpg_entity *subject) {
  rpg_sort_buffer keyed_lists = {0};
  for (uint32_t i = 0; i < subject->keyed_lists.capacity; i++) {
    const rpg_map_entry *entry = &subject->keyed_lists.entries[i];
    if (rpg_kind_of_key(entry->key) == RPG_LIST_RUNS)
      RPG_PUSH(world->zone, keyed_lists, (rpg_sort_item){entry->list.first, {entry->key}});
  }
  for (uint32_t i = 0; i < keyed_lists.count; i++) {
    rpg_map_erase(&subject->keyed_lists,
                  rpg_map_find(&subject->keyed_lists, keyed_lists.items[i].keys[0]));
  }
  for (uint32_t i = 0; i < keyed_lists.count; i++) {
    rpg_node *first = keyed_lists.items[i].item;
    const rpg_trigger_context *trigger_context =
        &RPG_CONTAINER(rpg_run, in_subject, first)->trigger_context;
    rpg_keyed_list_open(world, subject,
                        rpg_runs_key(trigger_context->rule, trigger_context->effect))
        ->first = first;
  }
  RPG_ARRAY_FREE(world->zone, keyed_lists);
}

void rpg_reload_renumber_rules(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->entities.count; i++)
    renumber_runs(world, change->entities.items[i].item);
  rpg_sort_buffer *listed = &world->rule_instances_to_test;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < listed->count; i++) {
    rpg_rule_instance *rule_instance = listed->items[i].item;
    if (rule_instance->object.live) {
      listed->items[kept] = listed->items[i];
      listed->items[kept++].keys[0] = rule_instance->rule->order;
    } else {
      rpg_release(world, rule_instance);
    }
  }
  listed->count = kept;
}

rpg_rule_instance *rpg_reload_station(rpg_world *world,
                                      const rpg_trigger_context *trigger_context) {
  const rpg_effect *effect = trigger_context->effect;
  if (effect != NULL)
    return effect->object.live && effect->active ? rpg_rule_instance_for(trigger_context) : NULL;
  if (rpg_rule_instance_for(trigger_context) == NULL)
    rpg_rule_instance_if_selected(world, trigger_context->subject, trigger_context->rule);
  return rpg_rule_instance_for(trigger_context);
}

/* An entry whose rule instance has no successor keeps the dismissed one, and lapses. */
static void restore_rule_instance_entry(rpg_world *world, rpg_rule_instance *old,
                                        rpg_queue_entry *entry) {
  const rpg_trigger_context trigger_context = {successor_of(old->rule), old->subject, old->effect,
                                               NULL};
  rpg_rule_instance *rule_instance = rpg_reload_station(world, &trigger_context);
  if (rule_instance != NULL) {
    rule_instance->was_true = old->was_true;
    entry->subject = rpg_retain(rule_instance);
    rpg_release(world, old);
  }
}

void rpg_reload_restore_true_rules(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->true_rules.count; i++) {
    rpg_rule_instance *rule_instance = rpg_reload_station(world, &change->true_rules.items[i]);
    if (rule_instance != NULL)
      rule_instance->was_true = true;
  }
  for (uint32_t i = 0; i < change->rule_instance_entries.count; i++) {
    const rpg_sort_item *noted = &change->rule_instance_entries.items[i];
    restore_rule_instance_entry(world, noted->item, &world->queue.entries.items[noted->keys[0]]);
  }
}
