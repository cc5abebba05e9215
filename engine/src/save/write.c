/* The walk from its top, and its two uses. */
#include "save/saving.h"

#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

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
    if (rpg_queue_entry_is_pending(entry)) {
      rpg_put_object(saving, NULL);
      rpg_write_queue_entry(saving, entry);
      rpg_put_end(saving);
    }
  }
  rpg_put_end(saving);
}

static void write_outcome(rpg_saving *saving) {
  const rpg_world *world = saving->world;
  rpg_put_flag(saving, "stopped", world->stopped);
  rpg_put_text(saving, "outcome", world->outcome);
  rpg_put_array(saving, "metrics");
  for (uint32_t i = 0; i < world->metrics.count; i++) {
    rpg_put_object(saving, NULL);
    rpg_put_name(saving, "name", world->metrics.items[i].name);
    rpg_put_number(saving, "value", world->metrics.items[i].value);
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

static void write_world(rpg_saving *saving) {
  rpg_world *world = saving->world;
  rpg_catalogue_build(saving);
  rpg_put_object(saving, NULL);
  if (!saving->is_checksum) {
    rpg_put_text(saving, "format", RPG_SAVE_FORMAT);
    rpg_put_integer(saving, "version", RPG_SAVE_VERSION);
    write_defaults(saving);
  }
  rpg_put_number(saving, "tick_rate", world->settings.tick_rate);
  rpg_put_integer(saving, "tick", world->now);
  rpg_put_array(saving, "generator");
  for (size_t i = 0; i < RPG_COUNT(world->generator); i++)
    rpg_put_bits(saving, NULL, world->generator[i]);
  rpg_put_end(saving);
  write_outcome(saving);
  rpg_put_integer(saving, "last_id", (int64_t)world->entities.last_number);
  write_list(saving, "entities", RPG_SAVED_ENTITIES, rpg_write_entity);
  write_list(saving, "gear", RPG_SAVED_GEAR, rpg_write_gear);
  write_list(saving, "effects", RPG_SAVED_EFFECTS, rpg_write_effect);
  write_list(saving, "chases", RPG_SAVED_CHASES, rpg_write_chase);
  write_list(saving, "displays", RPG_SAVED_DISPLAYS, rpg_write_display);
  if (saving->lists[RPG_SAVED_WATCHERS].count > 0)
    write_list(saving, "watchers", RPG_SAVED_WATCHERS, rpg_write_watcher);
  write_list(saving, "events", RPG_SAVED_EVENTS, rpg_write_event);
  write_list(saving, "timers", RPG_SAVED_TIMERS, rpg_write_timer);
  write_list(saving, "true_rules", RPG_SAVED_TRUE_RULES, rpg_write_true_rule);
  write_list(saving, "runs", RPG_SAVED_RUNS, rpg_write_run);
  write_queue(saving);
  rpg_write_backlog(saving);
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

/* ---- Saves ---- */

static void warn_of_restart(rpg_world *world, const rpg_rule *rule) {
  char warning[RPG_MESSAGE_SIZE];
  (void)snprintf(warning, sizeof warning,
                 "%s was waiting at a save; a load starts it again, which repeats what it did: say "
                 "`on_load = \"restart\"` if this is meant, or `on_load = \"drop\"`",
                 rule->site.label);
  rpg_warn(world, warning);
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

rpg_status rpg_write_state(rpg_world *world, const rpg_tree_writer *writer,
                           rpg_name_list *waiting_rules) {
  RPG_TRY(rpg_need_rest(world, "save"));
  RPG_TRY(rpg_need_pointer(world, writer != NULL && writer->put != NULL, "the writer"));
  rpg_saving saving = {.world = world, .writer = *writer};
  write_world(&saving);
  if (saving.status == RPG_OK && waiting_rules != NULL) {
    list_waiting_rules(&saving);
    *waiting_rules = (rpg_name_list){world->results.names.items, world->results.names.count};
  }
  return rpg_saving_end(&saving);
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
  XXH64_state_t state;
  (void)XXH64_reset(&state, 0);
  rpg_saving saving = {.world = world, .writer = {&state, hash_value}, .is_checksum = true};
  write_world(&saving);
  RPG_TRY(rpg_saving_end(&saving));
  RPG_OUT(checksum, XXH64_digest(&state));
  return RPG_OK;
}
