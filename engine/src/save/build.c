/* Building a state of play from a tree, list by list. */
#include "core/clock.h"
#include "core/each_index.h"
#include "save/loading.h"
#include "sim/abilities/ability.h"
#include "sim/abilities/cast.h"
#include "sim/effects/activity.h"
#include "sim/effects/trait.h"
#include "sim/entities/relations.h"
#include "sim/events/event.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/motion.h"
#include "sim/stats/resource.h"
#include "sim/stats/watcher.h"
#include "world/outcome.h"
#include "world/post_load.h"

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
  if (!rpg_is_valid(entity) || !rpg_loading_builds(loading, entity))
    return;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    effect->reported_active = effect->active;
  add_new_traits(world, entity, saved);
  bool moving = true;
  for (int round = 0; round < MAX_ROUNDS && moving; round++) {
    settle_conditions(world, entity);
    rpg_resources_fill(world, entity, NULL, true);
    moving = bound_resources(world, entity, true) || round == 0;
  }
  (void)bound_resources(world, entity, false);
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
  if (!rpg_is_valid(entity) || !rpg_loading_builds(loading, entity))
    return;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    /* An import goes on to tell those that the new world's values have switched. */
    if (!rpg_loading_is_import(loading) || !effect->started)
      effect->reported_active = effect->active;
    if (effect->type->cast_phase != NULL)
      rpg_cast_listen(world, effect); /* effects that came after it have made its flags stale */
    const bool has_left_carrier = rpg_loading_is_import(loading) && !rpg_is_valid(effect->source);
    if (effect->by_aura && (has_left_carrier || !is_granted_by_aura(effect))) {
      effect->by_aura = false;
      rpg_orphan(world, &effect->object);
    }
  }
  RPG_EACH (rpg_watcher, watcher, rpg_keyed_list_of(entity, RPG_LIST_WATCHERS), in_entity) {
    watcher->last = rpg_read(world, entity, watcher->value);
    rpg_observe(world, entity, watcher->value);
  }
  rpg_load_watched(entity, saved);
  rpg_cooldowns_catch_up(world, entity);
  rpg_motions_wake(world, entity, RPG_MASK_ALL);
  if (entity->interest[RPG_CHANNEL_LIVE] != 0)
    rpg_mark(world, entity, RPG_CHANNEL_LIVE, RPG_MASK_ALL);
  if (entity->interest[RPG_CHANNEL_DISPLAYS] != 0)
    rpg_mark(world, entity, RPG_CHANNEL_DISPLAYS, RPG_MASK_ALL);
}

/* ---- Checking the options and the header ---- */

static rpg_status check_names(rpg_world *world, rpg_text_list names, const char *all,
                              const char *one) {
  RPG_TRY(rpg_need_items(world, names.items, names.count, all));
  for (size_t i = 0; i < names.count; i++)
    RPG_TRY(rpg_need_pointer(world, names.items[i] != NULL, one));
  return RPG_OK;
}

rpg_status rpg_check_load_def(rpg_world *world, const rpg_load_def *def) {
  RPG_TRY(rpg_need_items(world, def->renamings, def->renaming_count, "renamings"));
  for (size_t i = 0; i < def->renaming_count; i++) {
    const rpg_renaming *renaming = &def->renamings[i];
    RPG_TRY(rpg_need_pointer(world, renaming->from && renaming->to, "a renaming's name"));
    if (strlen(renaming->to) > RPG_MAX_NAME_LENGTH) {
      return rpg_fail(world, RPG_ERROR_ARGUMENT, "the new name of '%.255s' is too long",
                      renaming->from);
    }
  }
  RPG_TRY(check_names(world, def->drop, "names to drop", "a name to drop"));
  RPG_TRY(check_names(world, def->restart_runs, "rules", "a rule's name"));
  return check_names(world, def->drop_runs, "rules", "a rule's name");
}

static rpg_status check_format(const rpg_loading *loading, const rpg_branch *root) {
  const rpg_format *format = loading->format;
  const rpg_format *other = rpg_loading_is_import(loading) ? &rpg_save_format : &rpg_export_format;
  const rpg_tree_value given = root->value.kind == RPG_TREE_OBJECT
                                   ? rpg_branch_member(root, "format").value
                                   : (rpg_tree_value){0};
  const char *name = given.kind == RPG_TREE_TEXT ? given.text : "";
  if (strcmp(name, other->name) == 0) {
    return rpg_fail(loading->world, RPG_ERROR_FILE, "this is not %s but %s: %s it instead",
                    format->with_article, other->with_article, other->verb);
  }
  if (strcmp(name, format->name) != 0) {
    return rpg_fail(loading->world, RPG_ERROR_FILE, "this is not %s: its \"format\" is not \"%s\"",
                    format->with_article, format->name);
  }
  return RPG_OK;
}

static rpg_status check_head(rpg_loading *loading, const rpg_branch *root) {
  rpg_world *world = loading->world;
  const rpg_format *format = loading->format;
  RPG_TRY(check_format(loading, root));
  const int64_t version = rpg_require_integer(root, "version", format->first_version, INT64_MAX);
  if (version > RPG_SAVE_VERSION) {
    return rpg_fail(world, RPG_ERROR_FILE,
                    "the %s is from a newer release: its format version is %" PRId64
                    ", and this release reads up to version %d",
                    format->noun, version, RPG_SAVE_VERSION);
  }
  (void)rpg_branch_has_only(root, format->keys);
  const rpg_number tick_rate = rpg_require_number(root, "tick_rate");
  RPG_TRY(loading->status);
  if (tick_rate != world->settings.tick_rate) {
    return rpg_fail(world, RPG_ERROR_FILE,
                    "the %s was made at a tick rate of %s, and this world's is %s: start the "
                    "world at the %s's tick rate",
                    format->noun, rpg_digits_of(tick_rate).text,
                    rpg_digits_of(world->settings.tick_rate).text, format->noun);
  }
  loading->saved_tick = rpg_require_integer(root, "tick", 0, RPG_NEVER / 4);
  return loading->status;
}

rpg_status rpg_loading_begin(rpg_loading *loading, const rpg_load_def *def, rpg_branch *root) {
  const rpg_tree_reader *reader = loading->reader;
  RPG_TRY(rpg_need_rest(loading->world, loading->format->verb));
  RPG_TRY(rpg_need_pointer(loading->world, reader != NULL && reader->root != NULL, "the tree"));
  loading->arena.allocator = rpg_allocator_of(loading->world);
  const rpg_load_def defaults = rpg_default_load_def();
  def = def == NULL ? &defaults : def;
  RPG_ACCEPT_DEF(loading->world, load, def);
  loading->def = *def;
  RPG_TRY(rpg_check_load_def(loading->world, def));
  *root =
      (rpg_branch){.loading = loading, .node = reader->root, .value = reader->value(reader->root)};
  return check_head(loading, root);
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
  world->now = root->loading->saved_tick;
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
       (effect->object.kind == RPG_OBJECT_EFFECT && effect->type->aura != NULL))) {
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
        rpg_branch_item(&effects, (size_t)noted->items[i].keys[0], noted->items[i].item);
    if (rpg_branch_admit(&saved))
      visit(root->loading, &saved);
  }
}

/* Building has left changes to settle, which would run watchers; catching up has done the rest. */
static void mark_settled(rpg_world *world, uint32_t listed_before) {
  rpg_entity_array *listed = &world->changes[RPG_CHANNEL_SETTLE];
  for (; listed->count > listed_before; listed->count--) {
    rpg_entity *entity = listed->items[listed->count - 1];
    entity->changed[RPG_CHANNEL_SETTLE] = 0;
    entity->settle_listed = false;
    rpg_release(world, entity);
  }
}

/* What a save has, and an export lacks. */
static void load_world_state(rpg_world *world, const rpg_branch *root) {
  load_clock_and_generator(world, root);
  load_list(root, "metrics", UNLISTED, load_metric);
  if (rpg_branch_has(root, "relations"))
    load_list(root, "relations", UNLISTED, load_relation);
}

static void load_aura_staleness(const rpg_loading *loading, const rpg_branch *root) {
  rpg_world *world = loading->world;
  const int64_t saved = rpg_read_integer(root, "auras", 1, UINT32_MAX, 0);
  const bool is_as_saved = saved != 0 && loading->status == RPG_OK &&
                           loading->def.renaming_count == 0 && loading->def.drop.count == 0;
  world->auras.stale = false;
  world->auras.stale = !is_as_saved || saved != rpg_auras_fingerprint(world);
}

static void build(rpg_loading *loading, const rpg_branch *root) {
  rpg_world *world = loading->world;
  const uint32_t unsettled = world->changes[RPG_CHANNEL_SETTLE].count;
  const rpg_branch defaults = rpg_branch_member(root, "defaults");
  if (!rpg_loading_is_import(loading))
    load_world_state(world, root);
  rpg_load_defaults(loading, &defaults);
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
  rpg_load_orphans(root);
  load_list(root, "queue", UNLISTED, rpg_load_queue_entry);
  rpg_load_run_order(loading);
  revisit(root, "entities", catch_up_work);
  revisit_effects(root, rpg_load_untold);
  world->queue.intake =
      (uint32_t)rpg_read_integer(root, "queue_intake", 1, RPG_MAX_INTAKE, world->queue.intake);
  if (rpg_branch_has(root, "backlog"))
    load_list(root, "backlog", UNLISTED, rpg_load_put_off);
  mark_settled(world, unsettled);
  load_aura_staleness(loading, root);
}

static void refuse_missing_names(rpg_loading *loading) {
  if (loading->status == RPG_OK && loading->missing[0] != '\0') {
    loading->status = rpg_fail(loading->world, RPG_ERROR_UNKNOWN,
                               "the %s has names that are not defined: %s; define them, or %s "
                               "with `rename` or `drop`",
                               loading->format->noun, loading->missing, loading->format->verb);
  }
}

void rpg_loading_end(rpg_loading *loading) {
  rpg_world *world = loading->world;
  RPG_ARRAY_FREE(world->zone, loading->unfinished_effects);
  for (uint32_t i = 0; i < loading->lists[RPG_SAVED_EVENTS].count; i++)
    rpg_event_instance_release(world, loading->lists[RPG_SAVED_EVENTS].items[i]);
  for (int list = 0; list < RPG_SAVED_LISTS; list++)
    RPG_ARRAY_FREE(world->zone, loading->lists[list]);
  RPG_ARRAY_FREE(world->zone, loading->runs);
  rpg_map_free(world->zone, &loading->refused_rules);
  RPG_ARRAY_FREE(world->zone, loading->entities);
  rpg_arena_free(loading->arena);
  RPG_ARRAY_FREE(world->zone, loading->old_defaults);
}

bool rpg_loading_build(rpg_loading *loading, const rpg_branch *root) {
  const rpg_script *script = &loading->world->host->script;
  assert(loading->world->calls.entries > 0); /* nothing is swept, and no other load can begin */
  loading->scratch.zone = loading->world->zone;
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
  return has_script;
}
