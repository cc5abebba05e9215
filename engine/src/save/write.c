/* Writing a save, an export or a checksum: events, rules, runs, the backlog, and the world as a
 * whole. */
#include "core/backlog.h"
#include "core/clock.h"
#include "save/saving.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/rules/rule_instance.h"
#include "sim/stats/motion.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* ---- Events, timers, rule instances and the queue ---- */

static void write_fields(rpg_saving *saving, rpg_field_list fields) {
  rpg_put_array(saving, "fields");
  for (const rpg_field *field = fields.items; field < fields.items + fields.count; field++) {
    rpg_put_object(saving, NULL);
    rpg_put_name(saving, "name", field->name);
    if (field->type == RPG_FIELD_TEXT) {
      rpg_put_text(saving, "text", field->text);
    } else if (field->type == RPG_FIELD_ENTITY) {
      rpg_put_entity(saving, "entity",
                     RPG_LOOK_UP(saving->world, field->entity, RPG_OBJECT_ENTITY));
    } else {
      rpg_put_value(saving, "value", field->number, field->type == RPG_FIELD_BOOLEAN);
    }
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

static void write_parts(rpg_saving *saving, const rpg_event *hit) {
  rpg_put_name(saving, "type", hit->type);
  rpg_put_number(saving, "absorbed", hit->absorbed);
  rpg_put_object(saving, "parts");
  for (uint32_t i = 0; i < hit->part_count; i++) {
    const rpg_definition *type = rpg_definition_at(saving->world, RPG_DEFINITION_DAMAGE_TYPE, i);
    rpg_put_unless_zero(saving, type->symbol->text, hit->parts[i]);
  }
  rpg_put_end(saving);
}

static void write_event(rpg_saving *saving, const void *member) {
  const rpg_event_instance *instance = member;
  const rpg_event *event = &instance->event;
  rpg_put_text(saving, "shape", rpg_shape_words[event->shape]);
  rpg_put_entity(saving, "source", instance->source);
  rpg_put_entity(saving, "target", instance->target);
  rpg_put_entity(saving, "dispeller", instance->dispeller);
  rpg_put_position(saving, event->shape == RPG_EVENT_GEAR ? "gear" : "buff", instance->thing);
  rpg_put_text(saving, "reason", rpg_reason_name(event->reason));
  rpg_put_flag(saving, "cancelled", event->cancel);
  rpg_put_flag(saving, "revised", instance->revised && event->attachment != 0);
  if (event->shape != RPG_EVENT_BUFF) /* which has its buff's */
    rpg_put_names(saving, "tags", rpg_tags_list(instance->tags));
  rpg_put_flag(saving, "of_ability", event->shape == RPG_EVENT_PLAIN && event->tags.items != NULL);
  if (event->shape == RPG_EVENT_HIT || event->shape == RPG_EVENT_HEAL) {
    rpg_put_number(saving, "amount", event->amount);
    rpg_put_number(saving, "excess", event->excess);
  }
  if (event->shape == RPG_EVENT_HIT)
    write_parts(saving, event);
  if (event->fields.count > 0)
    write_fields(saving, event->fields);
}

/* Leaves out RPG_NEVER. */
static void write_ticks_left(rpg_saving *saving, int64_t due) {
  if (due != RPG_NEVER)
    rpg_put_integer(saving, "ticks_left", rpg_max(1, due - saving->world->now));
}

static void write_timer(rpg_saving *saving, const void *member) {
  const rpg_delay *delay = member;
  rpg_put_entity(saving, "subject", delay->entity);
  rpg_put_text(saving, "name", delay->type->definition.symbol->text);
  rpg_put_position(saving, "event", delay->instance);
  write_ticks_left(saving, rpg_timer_due(&delay->timer));
}

/* An effect's rule without a name goes by its number, from 1. */
static void write_trigger_context(rpg_saving *saving, rpg_trigger_context context) {
  const rpg_rule *rule = context.rule;
  if (rule->definition.symbol != NULL)
    rpg_put_text(saving, "rule", rule->definition.symbol->text);
  if (rule->effect != NULL) {
    rpg_put_position(saving, "effect", context.effect);
    rpg_put_integer(saving, "number", rule - rule->effect->rules + 1);
  }
  rpg_put_entity(saving, "subject", context.subject);
  rpg_put_position(saving, "event", context.instance);
}

static void write_true_rule(rpg_saving *saving, const void *member) {
  const rpg_rule_instance *instance = member;
  write_trigger_context(
      saving, (rpg_trigger_context){instance->rule, instance->subject, instance->effect, NULL});
}

static void write_queue_entry(rpg_saving *saving, const void *member) {
  const rpg_queue_entry *entry = member;
  rpg_put_text(saving, "turn", rpg_queue_entry_words[entry->kind]);
  switch (entry->kind) {
  case RPG_ENTRY_TRIGGER:
    write_trigger_context(
        saving, (rpg_trigger_context){entry->rule, entry->subject, entry->effect, entry->instance});
    break;
  case RPG_ENTRY_ONGOING:
    write_true_rule(saving, entry->subject);
    break;
  case RPG_ENTRY_AWAITED:
    rpg_put_entity(saving, "subject", entry->subject);
    rpg_put_text(saving, "name", entry->event_type->definition.symbol->text);
    rpg_put_position(saving, "event", entry->instance);
    break;
  case RPG_ENTRY_RESUME:
    rpg_put_position(saving, "run", entry->subject);
    if (rpg_catalogue_is_resumable(saving, entry->subject))
      rpg_put_position(saving, "event", entry->instance);
    break;
  case RPG_ENTRY_DEPARTURE:
    rpg_put_entity(saving, "subject", entry->subject);
    break;
  }
}

/* ---- Waiting runs and held triggers. Where a run waits is for the script to write. ---- */

static void write_owned_object(rpg_saving *saving, const rpg_object *object) {
  static const char *const KEYS[RPG_OBJECT_KINDS] = {
      [RPG_OBJECT_EFFECT] = "effect",   [RPG_OBJECT_MODIFIERS] = "effect",
      [RPG_OBJECT_GRANT] = "grant",     [RPG_OBJECT_DELAY] = "timer",
      [RPG_OBJECT_DISPLAY] = "display", [RPG_OBJECT_WATCHER] = "watcher"};
  rpg_put_object(saving, NULL);
  rpg_put_position(saving, KEYS[object->kind], object);
  rpg_put_end(saving);
}

static void write_owned(rpg_saving *saving, const rpg_run *run) {
  rpg_put_array(saving, "owns");
  for (uint32_t i = 0; i < rpg_owned_count(run); i++) {
    const rpg_object *owned = run->extra->owned.items[i];
    const bool is_held = owned->kind == RPG_OBJECT_EFFECT
                             ? rpg_saving_holds_effect(saving, (const rpg_effect *)owned)
                             : owned->live;
    if (is_held && rpg_catalogue_claim(saving, owned))
      write_owned_object(saving, owned);
  }
  rpg_put_end(saving);
}

/* What belongs to a run that an export leaves behind, or that the last load has left out. */
static void write_orphans(rpg_saving *saving) {
  static const int LISTS[] = {RPG_SAVED_EFFECTS, RPG_SAVED_GRANTS, RPG_SAVED_TIMERS,
                              RPG_SAVED_DISPLAYS, RPG_SAVED_WATCHERS};
  rpg_put_array(saving, "orphans");
  for (size_t list = 0; list < RPG_COUNT(LISTS); list++) {
    const rpg_catalogue_list *members = &saving->lists[LISTS[list]];
    for (size_t i = 0; i < members->count; i++)
      if (rpg_catalogue_is_orphan(&members->items[i]))
        write_owned_object(saving, members->items[i].item);
  }
  rpg_put_end(saving);
}

static void write_mode(rpg_saving *saving, const rpg_run *run) {
  if (run->wait == RPG_WAIT_TIME_OR_ABORT || run->wait == RPG_WAIT_TIME_OR_RESTART)
    rpg_put_text(saving, "mode", rpg_wait_mode_words[run->wait - RPG_WAIT_TIME]);
}

static void write_conditions(rpg_saving *saving, const rpg_conditions *conditions) {
  rpg_put_array(saving, "until");
  for (uint32_t i = 0; i < conditions->count; i++) {
    rpg_put_object(saving, NULL);
    rpg_put_formula(saving, "formula", conditions->items[i].formula);
    rpg_put_flag(saving, "function", conditions->items[i].formula == NULL);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

static void write_whole_wait(rpg_saving *saving, const rpg_run *run) {
  rpg_put_flag(saving, "resumable", true);
  /* A wait that is over has no timer: it has an entry in the queue. */
  write_ticks_left(saving, rpg_timer_is_set(&run->timer) ? rpg_run_due(run) : RPG_NEVER);
  write_mode(saving, run);
  if (run->wait == RPG_WAIT_UNTIL) {
    write_conditions(saving, &run->extra->until->conditions);
    rpg_put_flag(saving, "satisfied", run->satisfied);
  } else if (run->wait == RPG_WAIT_EVENT) {
    rpg_put_object(saving, "awaits");
    rpg_put_text(saving, "name", run->extra->awaited_event->definition.symbol->text);
    rpg_put_entity(saving, "entity", run->extra->awaited_entity);
    rpg_put_end(saving);
  }
  rpg_put_flag(saving, "resumed", run->resumed);
  const uint64_t ahead = rpg_catalogue_runs_ahead(saving, run);
  if (ahead > 0)
    rpg_put_integer(saving, "ahead", (int64_t)ahead);
}

static void write_run(rpg_saving *saving, const void *member) {
  const rpg_run *run = member;
  write_trigger_context(saving, run->trigger_context);
  rpg_put_flag(saving, "ongoing", run->rule_instance != NULL && run->rule_instance->object.live);
  if (run->phase == RPG_RUN_HELD) {
    rpg_put_flag(saving, "held", true);
    return;
  }
  if (rpg_catalogue_is_resumable(saving, run)) {
    write_whole_wait(saving, run);
  } else {
    /* What the run waited for is lost with its place, unless that was time. */
    write_ticks_left(saving, run->wait < RPG_WAIT_UNTIL ? rpg_run_due(run) : saving->world->now);
    write_mode(saving, run);
  }
  write_owned(saving, run);
}

/* ---- What an overload has put off (core/backlog.h) ---- */

typedef struct backlog_writer {
  rpg_saving *saving;
  bool is_open; /* the list is left out until it has an entry */
} backlog_writer;

/* False unless the object is put off. The caller says which object it is, and ends the entry. */
static bool begin_entry(backlog_writer *self, rpg_saved_work work, const rpg_object *object) {
  rpg_saving *saving = self->saving;
  const unsigned kind = work == RPG_WORK_AURA ? RPG_BACKLOG_AURAS : object->kind;
  const int64_t since = rpg_backlog_since(saving->world, kind, object);
  if (since < 0 || !object->live)
    return false;
  if (!self->is_open) {
    self->is_open = true;
    rpg_put_array(saving, "backlog");
  }
  rpg_put_object(saving, NULL);
  rpg_put_text(saving, "work", rpg_work_words[work]);
  rpg_put_integer(saving, "since", since);
  return true;
}

static void write_members(backlog_writer *self, rpg_saved_work work, int list, const char *key) {
  const rpg_catalogue_list *members = &self->saving->lists[list];
  for (size_t i = 0; i < members->count; i++) {
    const bool is_held =
        list != RPG_SAVED_ENTITIES || rpg_saving_holds(self->saving, members->items[i].item);
    if (is_held && begin_entry(self, work, members->items[i].item)) {
      rpg_put_position(self->saving, key, members->items[i].item);
      rpg_put_end(self->saving);
    }
  }
}

static void write_motion(backlog_writer *self, const rpg_motion *motion) {
  const rpg_saved_work work = motion->kind == RPG_MOTION_REGENERATION ? RPG_WORK_REGENERATION
                              : motion->kind == RPG_MOTION_COOLDOWN   ? RPG_WORK_COOLDOWN
                                                                      : RPG_WORK_CHASE;
  if (begin_entry(self, work, &motion->object)) {
    rpg_put_entity(self->saving, "subject", motion->entity);
    rpg_put_text(self->saving, "value", rpg_value_name(motion->value));
    rpg_put_integer(self->saving, "steps", motion->steps_owed);
    rpg_put_end(self->saving);
  }
}

static void write_motions(backlog_writer *self) {
  const rpg_catalogue_list *lists = self->saving->lists;
  const rpg_definitions *definitions = &self->saving->world->definitions;
  for (size_t i = 0; i < lists[RPG_SAVED_CHASES].count; i++)
    write_motion(self, lists[RPG_SAVED_CHASES].items[i].item);
  for (size_t i = 0; i < lists[RPG_SAVED_ENTITIES].count; i++) {
    for (uint32_t at = 0; at < definitions->resources.count; at++) {
      const rpg_motion *motion =
          rpg_motion_on(lists[RPG_SAVED_ENTITIES].items[i].item, definitions->resources.items[at],
                        RPG_MOTION_REGENERATION);
      if (motion != NULL && rpg_saving_holds(self->saving, motion->entity))
        write_motion(self, motion);
    }
  }
}

static void write_rules(backlog_writer *self) {
  rpg_saving *saving = self->saving;
  const rpg_sort_buffer *listed = &saving->world->rule_instances_to_test;
  for (uint32_t i = 0; i < listed->count; i++) {
    rpg_rule_instance *instance = listed->items[i].item;
    if (instance->object.live && rpg_saving_holds(saving, instance->subject))
      rpg_catalogue_add_rule(saving, RPG_SAVED_UNTESTED_RULES, instance);
  }
  rpg_saving_sort(saving, RPG_SAVED_UNTESTED_RULES);
  for (size_t i = 0; i < saving->lists[RPG_SAVED_UNTESTED_RULES].count; i++) {
    const rpg_rule_instance *instance = saving->lists[RPG_SAVED_UNTESTED_RULES].items[i].item;
    if (begin_entry(self, RPG_WORK_RULE, &instance->object)) {
      write_true_rule(saving, instance);
      rpg_put_end(saving);
    }
  }
}

/* Not in a checksum, since a read can make auras stale, by ending a chase's sleep. */
static void write_aura_fingerprint(rpg_saving *saving) {
  if (!saving->is_checksum && !rpg_saving_is_export(saving))
    rpg_put_unless_zero(saving, "auras", RPG_INT(rpg_auras_fingerprint(saving->world)));
}

/* Writes nothing unless an overload has put work off. */
static void write_backlog(rpg_saving *saving) {
  const rpg_world *world = saving->world;
  if (world->queue.intake > 0 && !rpg_saving_is_export(saving))
    rpg_put_integer(saving, "queue_intake", world->queue.intake);
  bool has_any = false;
  for (unsigned kind = 0; kind < RPG_BACKLOGS; kind++)
    has_any |= rpg_has_backlog(world, kind);
  if (!has_any)
    return;
  backlog_writer self = {.saving = saving};
  write_motions(&self);
  write_members(&self, RPG_WORK_AURA, RPG_SAVED_EFFECTS, "effect");
  write_members(&self, RPG_WORK_GRANTS, RPG_SAVED_ENTITIES, "subject");
  write_members(&self, RPG_WORK_EFFECT, RPG_SAVED_EFFECTS, "effect");
  write_members(&self, RPG_WORK_TIMER, RPG_SAVED_TIMERS, "timer");
  write_members(&self, RPG_WORK_WAIT, RPG_SAVED_RUNS, "run");
  write_rules(&self);
  if (self.is_open)
    rpg_put_end(saving);
}

/* ---- The world ---- */

static void write_list(rpg_saving *saving, const char *key, int list, rpg_write_fn *write) {
  rpg_put_array(saving, key);
  for (size_t i = 0; i < saving->lists[list].count; i++) {
    rpg_put_object(saving, NULL);
    write(saving, saving->lists[list].items[i].item);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

static void write_queue(rpg_saving *saving) {
  rpg_put_array(saving, "queue");
  for (uint32_t i = 0; i < rpg_catalogue_queue_length(saving->world); i++) {
    const rpg_queue_entry *entry = &saving->world->queue.entries.items[i];
    if (rpg_saving_holds_entry(saving, entry)) {
      rpg_put_object(saving, NULL);
      write_queue_entry(saving, entry);
      rpg_put_end(saving);
    }
  }
  rpg_put_end(saving);
}

static void write_outcome(rpg_saving *saving) {
  const rpg_world *world = saving->world;
  rpg_put_flag(saving, "stopped", world->stopped);
  rpg_put_text(saving, "outcome", world->outcome);
  rpg_put_number_array(saving, "metrics",
                       (rpg_number_list){world->metrics.items, world->metrics.count});
}

/* Writes nothing while every team has its default relations. */
static void write_relations(rpg_saving *saving) {
  const rpg_world *world = saving->world;
  if (world->relations.count == 0)
    return;
  rpg_put_array(saving, "relations");
  for (uint32_t i = 0; i < world->relations.count; i++) {
    const rpg_team_pair *pair = &world->relations.items[i];
    rpg_put_object(saving, NULL);
    rpg_put_number(saving, "team", pair->low);
    rpg_put_number(saving, "other", pair->high);
    rpg_put_text(saving, "relation", rpg_relation_words[pair->relation]);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

/* Entities list only the variables that differ from these, which a patch may change. They are the
 * scripts', not the state's, so a checksum leaves them out. */
static void write_defaults(rpg_saving *saving) {
  rpg_put_object(saving, "defaults");
  for (uint32_t i = 0; i < rpg_definition_count(saving->world, RPG_DEFINITION_VALUE); i++) {
    const rpg_value *value = rpg_value_at(saving->world, i);
    if (value->kind == RPG_VALUE_VARIABLE && value->ability == NULL)
      rpg_put_value(saving, rpg_value_name(value), value->initial, value->is_boolean);
  }
  rpg_put_end(saving);
}

static void write_world_state(rpg_saving *saving) {
  const rpg_world *world = saving->world;
  rpg_put_array(saving, "generator");
  for (size_t i = 0; i < RPG_COUNT(world->generator); i++)
    rpg_put_bits(saving, NULL, world->generator[i]);
  rpg_put_end(saving);
  write_outcome(saving);
  write_relations(saving);
  rpg_write_switched_off(saving);
  rpg_put_integer(saving, "last_id", (int64_t)world->entities.last_number);
}

static void write_exported_ids(rpg_saving *saving) {
  rpg_put_array(saving, "exported");
  for (size_t i = 0; i < saving->exported.count; i++)
    rpg_put_entity(saving, NULL,
                   RPG_LOOK_UP(saving->world, saving->exported.items[i], RPG_OBJECT_ENTITY));
  rpg_put_end(saving);
}

static void write_world(rpg_saving *saving) {
  rpg_world *world = saving->world;
  const bool is_export = rpg_saving_is_export(saving);
  rpg_end_scripts_loading(world);
  rpg_catalogue_build(saving);
  rpg_put_object(saving, NULL);
  if (!saving->is_checksum) {
    rpg_put_text(saving, "format", (is_export ? rpg_export_format : rpg_save_format).name);
    rpg_put_integer(saving, "version", RPG_SAVE_VERSION);
    write_defaults(saving);
  }
  rpg_put_number(saving, "tick_rate", world->settings.tick_rate);
  rpg_put_integer(saving, "tick", world->now);
  (is_export ? write_exported_ids : write_world_state)(saving);
  write_list(saving, "entities", RPG_SAVED_ENTITIES, rpg_write_entity);
  write_list(saving, "gear", RPG_SAVED_GEAR, rpg_write_gear);
  write_list(saving, "effects", RPG_SAVED_EFFECTS, rpg_write_effect);
  write_list(saving, "chases", RPG_SAVED_CHASES, rpg_write_chase);
  write_list(saving, "displays", RPG_SAVED_DISPLAYS, rpg_write_display);
  if (saving->lists[RPG_SAVED_WATCHERS].count > 0)
    write_list(saving, "watchers", RPG_SAVED_WATCHERS, rpg_write_watcher);
  write_list(saving, "events", RPG_SAVED_EVENTS, write_event);
  write_list(saving, "timers", RPG_SAVED_TIMERS, write_timer);
  write_list(saving, "true_rules", RPG_SAVED_TRUE_RULES, write_true_rule);
  write_list(saving, "runs", RPG_SAVED_RUNS, write_run);
  if (is_export || (!saving->is_checksum && world->post_load.orphans.count > 0))
    write_orphans(saving);
  write_queue(saving);
  write_aura_fingerprint(saving);
  write_backlog(saving);
  const rpg_script *script = &world->host->script;
  if (script->save != NULL && saving->status == RPG_OK) {
    world->calls.frozen++;
    rpg_heap_raise_limit(world->heap); /* the binding's stack grows, in a full world too */
    script->save(script->context, saving);
    rpg_heap_restore_limit(world->heap);
    world->calls.frozen--;
  }
  rpg_put_end(saving);
}

/* ---- Saves and exports ---- */

static void warn_of_restart(rpg_world *world, const rpg_rule *rule) {
  rpg_warn_format(
      world,
      "%s was waiting at a save; a load starts it again, which repeats what it did: say "
      "`on_load = \"restart\"` if this is meant, or `on_load = \"drop\"`",
      rule->site.label);
}

/* Where no run can resume, an ongoing rule is expected to start again. */
static bool restarts_unasked(rpg_saving *saving, const rpg_run *run) {
  rpg_world *world = saving->world;
  const rpg_rule *rule = run->trigger_context.rule;
  return rule->on_load == RPG_ON_LOAD_DEFAULT && !rpg_catalogue_is_resumable(saving, run) &&
         (rule->on != NULL ||
          (world->host->script.can_resume != NULL && rpg_is_script_callback(world, rule->run)));
}

static bool is_first_mention(rpg_saving *saving, const void *address) {
  void **note = rpg_saving_note(saving, address);
  const bool is_first = note != NULL && *note == NULL;
  RPG_OUT(note, saving);
  return is_first;
}

/* In the order of their oldest waits. */
static void list_waiting_rules(rpg_saving *saving) {
  rpg_world *world = saving->world;
  world->results.names.count = 0;
  for (size_t i = 0; i < saving->lists[RPG_SAVED_RUNS].count; i++) {
    const rpg_run *run = saving->lists[RPG_SAVED_RUNS].items[i].item;
    const rpg_rule *rule = run->trigger_context.rule;
    if (run->phase != RPG_RUN_WAITING)
      continue;
    if (is_first_mention(saving, rule))
      RPG_PUSH(world->zone, world->results.names, rpg_rule_public_name(rule)->name);
    if (restarts_unasked(saving, run) && is_first_mention(saving, &rule->on_load))
      warn_of_restart(world, rule);
  }
}

static rpg_status write_tree(rpg_world *world, rpg_entity_list exported,
                             const rpg_tree_writer *writer, rpg_name_list *waiting_rules) {
  RPG_TRY(rpg_need_pointer(world, writer != NULL && writer->put != NULL, "the writer"));
  rpg_saving saving = {.world = world,
                       .arena.allocator = rpg_allocator_of(world),
                       .writer = *writer,
                       .exported = exported};
  write_world(&saving);
  if (saving.status == RPG_OK && waiting_rules != NULL) {
    list_waiting_rules(&saving);
    *waiting_rules = (rpg_name_list){world->results.names.items, world->results.names.count};
  }
  return rpg_saving_end(&saving);
}

rpg_status rpg_write_state(rpg_world *world, const rpg_tree_writer *writer,
                           rpg_name_list *waiting_rules) {
  RPG_TRY(rpg_need_rest(world, "save"));
  return write_tree(world, (rpg_entity_list){0}, writer, waiting_rules);
}

rpg_status rpg_write_export(rpg_world *world, rpg_entity_list entities,
                            const rpg_tree_writer *writer, rpg_name_list *waiting_rules) {
  RPG_TRY(rpg_need_rest(world, "export"));
  if (entities.count == 0)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "there is no entity to export");
  RPG_TRY(rpg_need_pointer(world, entities.items != NULL, "the list of entities"));
  for (size_t i = 0; i < entities.count; i++) {
    RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(entities.items[i]), "an entity"));
    const rpg_entity *entity = RPG_LOOK_UP(world, entities.items[i], RPG_OBJECT_ENTITY);
    if (!rpg_is_valid(entity))
      return rpg_fail(world, RPG_ERROR_STALE, "cannot export an entity that was despawned");
    if (rpg_is_world(entity))
      return rpg_fail(world, RPG_ERROR_ARGUMENT,
                      "cannot export the world's entity; save the world");
  }
  return write_tree(world, entities, writer, waiting_rules);
}

/* ---- Checksums ---- */

/* Inlined over a short array, xxHash draws a false warning about bounds from GCC. */
RPG_OUT_OF_LINE static void hash_bytes(void *state, const void *bytes, size_t size) {
  (void)XXH64_update(state, bytes, size);
}

static void hash_value(void *state, const char *key, const rpg_tree_value *value) {
  uint64_t bits = value->kind == RPG_TREE_TEXT ? value->size : (uint64_t)value->integer;
  if (value->kind == RPG_TREE_REAL)
    memcpy(&bits, &value->real, sizeof bits);
  unsigned char head[1 + sizeof bits] = {(unsigned char)(value->kind * 2 + (key != NULL))};
  for (size_t i = 0; i < sizeof bits; i++)
    head[1 + i] = (unsigned char)(bits >> (8 * i));
  hash_bytes(state, head, sizeof head);
  if (key != NULL)
    hash_bytes(state, key, strlen(key) + 1);
  if (value->kind == RPG_TREE_TEXT)
    hash_bytes(state, value->text, value->size);
}

rpg_status rpg_checksum(rpg_world *world, uint64_t *checksum) {
  RPG_TRY(rpg_need_world(world));
  if (rpg_in_what_if(world))
    return rpg_fail(world, RPG_ERROR_STATE, "cannot take a checksum inside what_if");
  XXH64_state_t state;
  (void)XXH64_reset(&state, 0);
  rpg_saving saving = {.world = world,
                       .arena.allocator = rpg_allocator_of(world),
                       .writer = {&state, hash_value},
                       .is_checksum = true};
  write_world(&saving);
  RPG_TRY(rpg_saving_end(&saving));
  RPG_OUT(checksum, XXH64_digest(&state));
  return RPG_OK;
}
