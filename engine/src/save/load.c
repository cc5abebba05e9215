/* A load builds a second state of play beside the first, and then discards one of them. */
#include "core/clock.h"
#include "core/each_index.h"
#include "save/loading.h"
#include "sim/abilities/ability.h"
#include "sim/abilities/cast.h"
#include "sim/effects/activity.h"
#include "sim/effects/trait.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/relations.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/events/notices.h"
#include "sim/rules/display.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/watcher.h"
#include "world/creation.h"
#include "world/outcome.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* ---- Catching up ----
 * Bringing a loaded world into line with definitions that may have changed since the save. With
 * the same definitions, none of this changes anything. */

enum { MAX_ROUNDS = 64 };

static rpg_entity *entity_at(const rpg_loading *loading, const rpg_branch *saved) {
  assert(saved->index < loading->lists[RPG_SAVED_ENTITIES].count);
  return loading->lists[RPG_SAVED_ENTITIES].items[saved->index];
}

static void add_new_traits(rpg_world *world, rpg_entity *entity, const rpg_branch *at) {
  rpg_sort_buffer types = rpg_borrow_sort_buffer(world);
  rpg_each_index_gather(world, (rpg_each_list){RPG_EACH_TRAITS, 0}, entity->tags, &types);
  for (uint32_t i = 0; i < types.count; i++) {
    rpg_effect_type *type = types.items[i].item;
    rpg_effect *trait = NULL;
    if (rpg_trait_selects(world, type, entity) && rpg_oldest_instance(entity, type) == NULL &&
        rpg_branch_is_sound(at) &&
        rpg_branch_try(at, rpg_trait_add(world, entity, type, (rpg_number_list){0}, &trait))) {
      trait->by_each = true;
      trait->started = type->own_hooks[RPG_HOOK_START] == NULL;
    }
  }
  rpg_return_sort_buffer(world, types);
}

static bool test_conditions(rpg_world *world, const rpg_entity *entity) {
  bool switched = false;
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_CONDITIONAL), node) {
    rpg_effect *effect = link->effect;
    /* Evaluated even if it is unsettled, so that the next change of its inputs is heard. */
    const bool holds = rpg_effect_evaluate(world, effect, effect->type->when, 0) != 0;
    if (holds != effect->condition_holds && !effect->unsettled) {
      (void)rpg_effect_set_condition(world, effect, !effect->condition_holds);
      switched = true;
    }
  }
  return switched;
}

/* Effects that switch one another for ever are put back as they were saved: a patch may have made
 * them do so, and version 1 does not mark those that play left unsettled. */
static void settle_conditions(rpg_world *world, const rpg_entity *entity) {
  rpg_sort_buffer before = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_CONDITIONAL), node)
    RPG_PUSH(world->zone, before, (rpg_sort_item){link->effect, {link->effect->condition_holds}});
  bool switching = true;
  for (int round = 0; round < MAX_ROUNDS && switching; round++)
    switching = test_conditions(world, entity);
  for (uint32_t i = 0; i < before.count && switching; i++) {
    rpg_effect *effect = before.items[i].item;
    if (effect->condition_holds != before.items[i].keys[0])
      (void)rpg_effect_set_condition(world, effect, !effect->condition_holds);
  }
  rpg_return_sort_buffer(world, before);
}

/* A maximum that will not stop moving leaves its resource overfull, as it does in play. */
static bool bound_resources(rpg_world *world, rpg_entity *entity, bool may_write) {
  bool moved = false;
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_value *resource = world->definitions.resources.items[i];
    if (!rpg_has_resource(entity, resource))
      continue;
    const rpg_number maximum = rpg_maximum(world, entity, resource);
    const bool is_corpse = rpg_is_life_of_corpse(entity, resource);
    const rpg_number most = is_corpse ? 0 : maximum;
    rpg_cell *cell = rpg_cell_of(entity, resource);
    if ((cell->flags & RPG_CELL_OVERFULL) != 0 && maximum == cell->maximum && !is_corpse)
      continue; /* as it was saved */
    cell->maximum = maximum;
    if (cell->value > most && may_write) {
      rpg_resource_write(world, entity, resource, cell, most);
      moved = true;
    } else if (cell->value > most) {
      cell->flags |= RPG_CELL_OVERFULL;
    }
  }
  return moved;
}

/* Gives the entity the traits that its tags now call for, and settles it without a script. */
static void catch_up_values(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  rpg_entity *entity = entity_at(loading, saved);
  if (!rpg_is_valid(entity))
    return;
  add_new_traits(world, entity, saved);
  bool moving = true;
  for (int round = 0; round < MAX_ROUNDS && moving; round++) {
    settle_conditions(world, entity);
    rpg_resources_fill(world, entity, NULL, true);
    moving = bound_resources(world, entity, true) || round == 0;
  }
  (void)bound_resources(world, entity, false);
}

void rpg_orphan(rpg_world *world, const rpg_object *object) {
  RPG_PUSH(world->zone, world->post_load.orphans, rpg_objects_handle(&world->objects, object));
}

static bool is_granted_by_aura(const rpg_effect *buff) {
  const rpg_list_key key = rpg_key(RPG_LIST_AURA_TARGETS, buff->type->index, 0);
  RPG_EACH (rpg_aura_target, target, rpg_keyed_list_at(buff->owner, key), in_entity)
    if (buff->type->instances == RPG_INSTANCES_ONE || target->aura->effect->owner == buff->source)
      return true;
  return false;
}

/* Makes sure that whatever may now have work is looked at in the next tick. */
static void catch_up_work(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  rpg_entity *entity = entity_at(loading, saved);
  (void)rpg_branch_expect(saved, !entity->readable || !entity->departure_handled,
                          "it was despawned, but its departure is not in the queue");
  if (!entity->readable)
    rpg_cells_free(world, entity);
  if (!rpg_is_valid(entity))
    return;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    effect->reported_active = effect->active;
    if (effect->type->cast_phase != NULL)
      rpg_cast_listen(world, effect); /* effects that came after it have made its flags stale */
    if (effect->by_aura && !is_granted_by_aura(effect)) {
      effect->by_aura = false;
      rpg_orphan(world, &effect->object);
    }
  }
  RPG_EACH (rpg_watcher, watcher, rpg_keyed_list_of(entity, RPG_LIST_WATCHERS), in_entity) {
    watcher->last = rpg_read(world, entity, watcher->value);
    rpg_observe(world, entity, watcher->value);
  }
  rpg_cooldowns_catch_up(world, entity);
  rpg_motions_wake(world, entity, RPG_MASK_ALL);
  if (entity->interest[RPG_CHANNEL_LIVE] != 0)
    rpg_mark(world, entity, RPG_CHANNEL_LIVE, RPG_MASK_ALL);
  if (entity->interest[RPG_CHANNEL_DISPLAYS] != 0)
    rpg_mark(world, entity, RPG_CHANNEL_DISPLAYS, RPG_MASK_ALL);
}

/* ---- What blew its budget ---- */

static void switch_on_hook(rpg_hook *hook) {
  if (hook != NULL)
    hook->site.off = false;
}

static void switch_on_effect_type(const rpg_effect_type *type) {
  for (size_t i = 0; i < RPG_OWN_HOOKS; i++)
    switch_on_hook(type->own_hooks[i]);
  for (uint32_t i = 0; i < type->link_count; i++)
    switch_on_hook(type->links[i].hook);
  for (uint32_t i = 0; i < type->watch_count; i++)
    switch_on_hook(&type->watches[i]);
  for (uint32_t i = 0; i < type->rule_count; i++)
    type->rules[i].site.off = false;
}

/* Definitions outlive a load, but a blown budget belongs to the play that the load has replaced. */
static void switch_on_callbacks(const rpg_world *world) {
  for (rpg_definition_kind kind = RPG_DEFINITION_BUFF; kind <= RPG_DEFINITION_AFFIX; kind++)
    for (uint32_t i = 0; i < rpg_definition_count(world, kind); i++)
      switch_on_effect_type(rpg_definition_at(world, kind, i));
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_RULE); i++) {
    rpg_rule *rule = rpg_definition_at(world, RPG_DEFINITION_RULE, i);
    rule->site.off = false;
  }
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_ABILITY); i++) {
    rpg_ability *ability = rpg_definition_at(world, RPG_DEFINITION_ABILITY, i);
    switch_on_hook(&ability->on_use);
    switch_on_hook(&ability->on_channel);
  }
}

/* ---- Checking the options and the header ---- */

static rpg_status check_def(rpg_world *world, const rpg_load_def *def) {
  RPG_NEED_DEF(world, def);
  RPG_TRY(rpg_need_items(world, def->renamings, def->renaming_count, "renamings"));
  RPG_TRY(rpg_need_items(world, def->drop.items, def->drop.count, "names to drop"));
  for (size_t i = 0; i < def->renaming_count; i++) {
    const rpg_renaming *renaming = &def->renamings[i];
    RPG_TRY(rpg_need_pointer(world, renaming->from && renaming->to, "a renaming's name"));
    if (strlen(renaming->to) > RPG_MAX_NAME_LENGTH) {
      return rpg_fail(world, RPG_ERROR_ARGUMENT, "the new name of '%.255s' is too long",
                      renaming->from);
    }
  }
  for (size_t i = 0; i < def->drop.count; i++)
    RPG_TRY(rpg_need_pointer(world, def->drop.items[i] != NULL, "a name to drop"));
  return RPG_OK;
}

static rpg_status check_head(rpg_loading *loading, const rpg_branch *root) {
  rpg_world *world = loading->world;
  const rpg_tree_value format = root->value.kind == RPG_TREE_OBJECT
                                    ? rpg_branch_member(root, "format").value
                                    : (rpg_tree_value){0};
  if (format.kind != RPG_TREE_TEXT || strcmp(format.text, RPG_SAVE_FORMAT) != 0) {
    return rpg_fail(world, RPG_ERROR_FILE, "this is not a save: its \"format\" is not \"%s\"",
                    RPG_SAVE_FORMAT);
  }
  const int64_t version = rpg_require_integer(root, "version", 1, INT64_MAX);
  if (version > RPG_SAVE_VERSION) {
    return rpg_fail(world, RPG_ERROR_FILE,
                    "the save is from a newer release: its format version is %" PRId64
                    ", and this release reads up to version %d",
                    version, RPG_SAVE_VERSION);
  }
  (void)rpg_branch_has_only(
      root, " format version defaults tick_rate tick generator stopped outcome "
            "metrics relations last_id entities gear effects chases displays events "
            "watchers timers true_rules runs queue queue_intake backlog script ");
  const rpg_number tick_rate = rpg_require_number(root, "tick_rate");
  RPG_TRY(loading->status);
  if (tick_rate != world->settings.tick_rate) {
    return rpg_fail(world, RPG_ERROR_FILE,
                    "the save was made at a tick rate of %s, and this world's is %s: start the "
                    "world at the save's tick rate",
                    rpg_digits_of(tick_rate).text, rpg_digits_of(world->settings.tick_rate).text);
  }
  return RPG_OK;
}

static rpg_status prepare_script(rpg_loading *loading, const rpg_branch *root) {
  const rpg_script *script = &loading->world->host->script;
  if (script->prepare_load == NULL)
    return RPG_OK;
  const rpg_branch branch = rpg_branch_member(root, "script");
  const rpg_status status = script->prepare_load(script->context, &branch);
  return loading->status == RPG_OK ? status : loading->status;
}

/* ---- Building ---- */

static void *load_metric(rpg_loading *loading, const rpg_branch *saved) {
  (void)rpg_branch_has_only(saved, " name value ");
  const rpg_name name = rpg_require_name(saved, "name");
  const rpg_number value = rpg_require_number(saved, "value");
  if (rpg_branch_is_sound(saved))
    (void)rpg_branch_try(saved, rpg_metric_add(loading->world, name, value));
  return NULL;
}

static void *load_relation(rpg_loading *loading, const rpg_branch *saved) {
  (void)rpg_branch_has_only(saved, " team other relation ");
  const rpg_number team = rpg_require_number(saved, "team");
  const rpg_number other = rpg_require_number(saved, "other");
  const rpg_relation relation =
      (rpg_relation)rpg_require_choice(saved, "relation", rpg_relation_words);
  if (rpg_branch_is_sound(saved))
    (void)rpg_branch_try(saved, rpg_relation_store(loading->world, team, other, relation));
  return NULL;
}

static void load_clock_and_generator(rpg_world *world, const rpg_branch *root) {
  world->now = rpg_require_integer(root, "tick", 0, RPG_NEVER / 4);
  world->entities.last_number =
      (uint64_t)rpg_require_integer(root, "last_id", 0, RPG_TREE_MAX_INTEGER / 2);
  world->stopped = rpg_read_flag(root, "stopped");
  if (rpg_branch_has(root, "outcome"))
    world->outcome = rpg_borrow_text(world, rpg_require_name(root, "outcome"));
  const rpg_branch words = rpg_branch_member(root, "generator");
  uint64_t any_bits = 0;
  (void)rpg_branch_expect(&words, words.value.size == RPG_COUNT(world->generator),
                          "it must have 4 words");
  RPG_EACH_ITEM (word, &words)
    any_bits |= world->generator[word.index] = rpg_branch_bits(word);
  (void)rpg_branch_expect(&words, any_bits != 0, "it may not be all zeros");
}

enum { UNLISTED = -1 };

static void load_list(const rpg_branch *root, const char *key, int list, rpg_load_fn *load) {
  rpg_loading *loading = root->loading;
  const rpg_branch members = rpg_branch_member(root, key);
  (void)rpg_branch_expect(&members, members.node != NULL, "it is missing");
  RPG_EACH_ITEM (saved, &members) {
    void *member = rpg_branch_admit(&saved) ? load(loading, &saved) : NULL;
    if (list != UNLISTED)
      RPG_PUSH(loading->world->zone, loading->lists[list], member);
    rpg_region_free(loading->scratch);
    loading->scratch.blocks = NULL;
  }
}

static void revisit(const rpg_branch *root, const char *key,
                    void (*visit)(rpg_loading *, const rpg_branch *)) {
  const rpg_branch members = rpg_branch_member(root, key);
  RPG_EACH_ITEM (saved, &members)
    if (rpg_branch_admit(&saved))
      visit(root->loading, &saved);
}

/* Few effects have parts that must wait for later lists, so those few are noted. */
static void *load_effect(rpg_loading *loading, const rpg_branch *saved) {
  rpg_effect *effect = rpg_load_effect(loading, saved);
  if (effect != NULL &&
      (rpg_branch_has(saved, "cast") || rpg_branch_has(saved, "untold") ||
       (effect->object.kind == RPG_OBJECT_EFFECT && effect->type->aura.buff != NULL))) {
    RPG_PUSH(loading->world->zone, loading->unfinished_effects,
             (rpg_sort_item){(void *)saved->node, {saved->index}});
  }
  return effect;
}

static void revisit_effects(const rpg_branch *root,
                            void (*visit)(rpg_loading *, const rpg_branch *)) {
  const rpg_branch effects = rpg_branch_member(root, "effects");
  const rpg_sort_buffer *noted = &root->loading->unfinished_effects;
  for (uint32_t i = 0; i < noted->count; i++) {
    const rpg_branch saved =
        rpg_branch_item(&effects, noted->items[i].keys[0], noted->items[i].item);
    if (rpg_branch_admit(&saved))
      visit(root->loading, &saved);
  }
}

/* Building has left changes to settle, which would run watchers; catching up has done the rest. */
static void mark_all_settled(rpg_world *world) {
  rpg_entity_array *listed = &world->changes[RPG_CHANNEL_SETTLE];
  for (; listed->count > 0; listed->count--) {
    rpg_entity *entity = listed->items[listed->count - 1];
    entity->changed[RPG_CHANNEL_SETTLE] = 0;
    entity->settle_listed = false;
    rpg_release(world, entity);
  }
}

static void build(rpg_loading *loading, const rpg_branch *root) {
  rpg_world *world = loading->world;
  const rpg_branch defaults = rpg_branch_member(root, "defaults");
  load_clock_and_generator(world, root);
  rpg_load_defaults(loading, &defaults);
  load_list(root, "metrics", UNLISTED, load_metric);
  if (rpg_branch_has(root, "relations"))
    load_list(root, "relations", UNLISTED, load_relation);
  load_list(root, "entities", RPG_SAVED_ENTITIES, rpg_load_entity);
  (void)rpg_branch_expect(root, loading->entities.count > 0, "it lacks the world's entity");
  load_list(root, "gear", RPG_SAVED_GEAR, rpg_load_gear);
  load_list(root, "effects", RPG_SAVED_EFFECTS, load_effect);
  revisit(root, "gear", rpg_load_check_gear);
  revisit(root, "entities", catch_up_values);
  revisit_effects(root, rpg_load_aura_targets);
  load_list(root, "chases", UNLISTED, rpg_load_chase);
  load_list(root, "displays", RPG_SAVED_DISPLAYS, rpg_load_display);
  if (rpg_branch_has(root, "watchers"))
    load_list(root, "watchers", RPG_SAVED_WATCHERS, rpg_load_watcher);
  load_list(root, "events", RPG_SAVED_EVENTS, rpg_load_event);
  revisit_effects(root, rpg_load_cast);
  load_list(root, "timers", RPG_SAVED_TIMERS, rpg_load_timer);
  load_list(root, "true_rules", UNLISTED, rpg_load_true_rule);
  load_list(root, "runs", RPG_SAVED_RUNS, rpg_load_run);
  load_list(root, "queue", UNLISTED, rpg_load_queue_entry);
  rpg_load_run_order(loading);
  revisit(root, "entities", catch_up_work);
  revisit_effects(root, rpg_load_untold);
  world->queue.intake = (uint32_t)rpg_read_integer(root, "queue_intake", 1, RPG_MAX_INTAKE, 0);
  if (rpg_branch_has(root, "backlog"))
    load_list(root, "backlog", UNLISTED, rpg_load_put_off);
  mark_all_settled(world);
  world->auras.stale = true;
  world->post_load.pending = true;
}

static void refuse_missing_names(rpg_loading *loading) {
  if (loading->status == RPG_OK && loading->missing[0] != '\0') {
    loading->status = rpg_fail(loading->world, RPG_ERROR_UNKNOWN,
                               "the save has names that are not defined: %s; define them, or load "
                               "with `rename` or `drop`",
                               loading->missing);
  }
}

static void free_loading(rpg_loading *loading) {
  rpg_world *world = loading->world;
  RPG_ARRAY_FREE(world->zone, loading->unfinished_effects);
  for (uint32_t i = 0; i < loading->lists[RPG_SAVED_EVENTS].count; i++)
    rpg_event_instance_release(world, loading->lists[RPG_SAVED_EVENTS].items[i]);
  for (int list = 0; list < RPG_SAVED_LISTS; list++)
    RPG_ARRAY_FREE(world->zone, loading->lists[list]);
  RPG_ARRAY_FREE(world->zone, loading->runs);
  rpg_map_free(world->zone, &loading->refused_rules);
  rpg_map_free(world->zone, &loading->entities);
  rpg_arena_free(loading->arena);
  RPG_ARRAY_FREE(world->zone, loading->old_defaults);
}

/* ---- Discarding a state of play, without running a script ---- */

static void release_table(rpg_world *world, rpg_event_instance *instance) {
  if (instance != NULL) {
    rpg_release_attachment(world, (rpg_handle){0}, instance->event.attachment);
    instance->event.attachment = 0;
  }
}

static void release_runs(rpg_world *world, const rpg_entity *entity) {
  rpg_sort_buffer runs = {0};
  rpg_runs_gather(world, entity, RPG_LIST_RUNS, &runs);
  for (uint32_t i = 0; i < runs.count; i++) {
    const rpg_run *run = runs.items[i].item;
    run->trigger_context.rule->restartable_runs -= run->wait == RPG_WAIT_TIME_OR_RESTART;
    release_table(world, run->trigger_context.instance);
  }
  RPG_ARRAY_FREE(world->zone, runs);
}

/* Releasing an effect's handle reads its source's handle, so entities are released last. */
static void release_objects(rpg_world *world, unsigned table) {
  for (uint32_t i = table; i < rpg_slots_end(&world->objects); i += RPG_ID_TABLES) {
    rpg_object *object = rpg_object_in_slot(&world->objects, i);
    if (object == NULL)
      continue;
    const rpg_object_slot slot = *rpg_slot_at(&world->objects, i);
    if (object->kind == RPG_OBJECT_ENTITY) {
      release_runs(world, (rpg_entity *)object);
    } else if (object->kind == RPG_OBJECT_DELAY) {
      release_table(world, ((rpg_delay *)object)->instance);
    } else if (object->kind == RPG_OBJECT_EFFECT &&
               ((rpg_effect *)object)->type->cast_phase != NULL) {
      const rpg_cast *cast = rpg_extra((rpg_effect *)object)->cast;
      release_table(world, cast == NULL ? NULL : cast->aim.holder);
    }
    rpg_release_attachment(world, (rpg_handle){i, slot.generation}, slot.attachment);
  }
}

static void discard_play(rpg_world *world) {
  rpg_objects_sweep(world);
  for (uint32_t i = 0; i < world->queue.entries.count; i++) {
    const rpg_queue_entry *entry = &world->queue.entries.items[i];
    release_table(world, entry->instance);
    if (entry->kind == RPG_ENTRY_RESUME)
      release_table(world, ((rpg_run *)entry->subject)->trigger_context.instance);
  }
  for (uint32_t i = 0; i < world->waits_to_test.count; i++)
    release_table(world, ((rpg_run *)world->waits_to_test.items[i].item)->trigger_context.instance);
  release_objects(world, RPG_OTHER_IDS);
  release_objects(world, RPG_ENTITY_IDS);
  rpg_zone_destroy(world->zone);
}

/* A host that follows displays hears that the old ones have gone, and of the new. */
static void notice_displays(rpg_world *world, bool going) {
  RPG_EACH (rpg_display, display, world->displays, in_world) {
    display->object.live = !going;
    display->visible &= !going;
    rpg_notice_display(world, display);
  }
}

static size_t bytes_of_play(const rpg_world *world) {
  return rpg_zone_bytes(world->zone) + rpg_zone_bytes(world->script_zone);
}

/* The limit is raised while a load lasts, but what it leaves must fit. The eighth is for a world
 * that was saved when its last step had taken it past the limit. */
static rpg_status check_size(rpg_world *world, size_t script_bytes_before) {
  const uint64_t limit = world->settings.limits.memory;
  const uint64_t most = script_bytes_before + limit + limit / 8;
  if (bytes_of_play(world) > most)
    rpg_reclaim(world);
  return bytes_of_play(world) <= most ? RPG_OK : rpg_fail_memory_limit(world);
}

static rpg_status replace_play(rpg_loading *loading, const rpg_branch *root) {
  rpg_world *world = loading->world;
  const rpg_script *script = &world->host->script;
  const rpg_world before = *world;
  const size_t script_bytes = rpg_zone_bytes(world->script_zone);
  rpg_zone_keep_headroom(before.zone, false);
  rpg_world_begin_play(world);
  loading->scratch.zone = world->zone;
  world->calls.entries++; /* nothing is swept, and no other load can begin */
  build(loading, root);
  const bool has_script = loading->status == RPG_OK && script->load != NULL;
  if (has_script) {
    const rpg_branch branch = rpg_branch_member(root, "script");
    const rpg_status status = script->load(script->context, &branch);
    loading->status = loading->status == RPG_OK ? status : loading->status;
  }
  refuse_missing_names(loading);
  const rpg_branch runs = rpg_branch_member(root, "runs");
  rpg_check_places(loading, &runs);
  rpg_remove_unattached_watchers(loading);
  free_loading(loading);
  loading->status = loading->status == RPG_OK ? check_size(world, script_bytes) : loading->status;
  world->calls.entries--;
  assert(world->calls.entries == 0 && world->calls.frozen == 0);

  const bool succeeded = loading->status == RPG_OK;
  const rpg_world kept = succeeded ? *world : before;
  if (succeeded) {
    *world = before;
    notice_displays(world, true);
  }
  discard_play(world);
  *world = kept;
  rpg_zone_keep_headroom(world->zone, true);
  if (has_script)
    script->end_load(script->context, succeeded);
  if (succeeded) {
    world->clock_rewinds += world->now < before.now;
    switch_on_callbacks(world);
    notice_displays(world, false);
  }
  return loading->status;
}

rpg_status rpg_read_state(rpg_world *world, const rpg_tree_reader *reader,
                          const rpg_load_def *def) {
  const rpg_load_def defaults = rpg_default_load_def();
  RPG_TRY(rpg_need_rest(world, "load"));
  RPG_TRY(rpg_need_pointer(world, reader != NULL && reader->root != NULL, "the tree"));
  rpg_loading loading = {.world = world, .reader = reader, .def = def == NULL ? &defaults : def};
  loading.arena.allocator = rpg_allocator_of(world);
  RPG_TRY(check_def(world, loading.def));
  const rpg_branch root = {
      .loading = &loading, .node = reader->root, .value = reader->value(reader->root)};
  RPG_TRY(check_head(&loading, &root));
  RPG_TRY(prepare_script(&loading, &root));
  RPG_TRY(rpg_check_run_options(world, loading.def)); /* the script may just have defined them */
  if (rpg_heap_room(world->heap) < world->settings.limits.memory / 2)
    rpg_reclaim(world); /* two full worlds leave the range no room for garbage */
  rpg_heap_raise_limit(world->heap);
  rpg_status status = rpg_admit(world);
  status = status == RPG_OK ? replace_play(&loading, &root) : status;
  rpg_heap_restore_limit(world->heap);
  return status;
}
