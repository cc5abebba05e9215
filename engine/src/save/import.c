/* An import adds an export's entities to the running world, whole or not at all.
 *
 * What has joined a running world cannot be taken out again without a trace. So the tree is first
 * built in a state of play of its own, as a dry run, which finds every flaw and measures the
 * memory, and is then discarded. The second build takes the same steps, and cannot fail. */
#include "core/clock.h"
#include "save/loading.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/components.h"

#include <assert.h>
#include <string.h>

/* The entities that were exported, in the order in which they were given. */
static rpg_sort_buffer read_exported(const rpg_branch *root) {
  rpg_world *world = root->loading->world;
  const rpg_branch ids = rpg_branch_member(root, "exported");
  rpg_sort_buffer entities = {0};
  rpg_map seen = {0};
  RPG_EACH_ITEM (id, &ids) {
    rpg_entity *entity = rpg_branch_object(id, RPG_SAVED_ENTITIES);
    if (rpg_branch_expect(&id, rpg_is_valid(entity) && !rpg_is_world(entity), "it was despawned") &&
        rpg_branch_expect(&id, rpg_map_put(world->zone, &seen, entity->number)->count++ == 0,
                          "it is there twice"))
      RPG_PUSH(world->zone, entities, (rpg_sort_item){entity, {0}});
  }
  rpg_map_free(world->zone, &seen);
  return entities;
}

/* ---- The dry run ---- */

/* The dry run starts with the running world's clock and counts, and so meets the same limits. */
static void copy_counts(rpg_world *world, const rpg_world *running) {
  world->now = running->now;
  world->entities.last_number = running->entities.last_number;
  world->entities.scripted_count = running->entities.scripted_count;
  world->waiting_runs = running->waiting_runs;
  world->held_triggers = running->held_triggers;
  memcpy(world->objects.live_counts, running->objects.live_counts,
         sizeof world->objects.live_counts);
}

typedef struct cost {
  size_t in_world, working_memory; /* in bytes */
} cost;

static rpg_status dry_run(rpg_loading loading, rpg_branch root, cost *measured) {
  rpg_world *world = loading.world;
  const rpg_script *script = &world->host->script;
  const size_t script_bytes = rpg_zone_bytes(world->script_zone);
  root.loading = &loading;
  rpg_world running = rpg_begin_second_play(world, true);
  copy_counts(world, &running);
  world->calls.entries++;
  const bool has_script = rpg_loading_build(&loading, &root);
  const uint32_t count = read_exported(&root).count;
  (void)rpg_branch_expect(&root, count > 0 && count == world->entities.count,
                          "`exported` must list its entities");
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    if (loading.status == RPG_OK)
      loading.status = rpg_need_free_user_id(&running, NULL, entity->user_id);
  const int64_t script_growth = (int64_t)rpg_zone_bytes(world->script_zone) - (int64_t)script_bytes;
  *measured =
      (cost){rpg_zone_bytes(world->zone) + (size_t)rpg_max(0, script_growth), loading.arena_bytes};
  rpg_loading_end(&loading);
  world->calls.entries--;
  rpg_discard_play(world, &running);
  if (has_script)
    script->end_load(script->context, RPG_LOAD_DISCARDED);
  return loading.status;
}

/* ---- The second build ---- */

static void join_play(rpg_loading *loading, const rpg_branch *root) {
  rpg_world *world = loading->world;
  const rpg_script *script = &world->host->script;
  const uint32_t older_orphans = world->post_load.orphans.count;
  rpg_begin_work(world);
  rpg_heap_raise_limit(world->heap);
  world->calls.is_admitted = true;
  const bool has_script = rpg_loading_build(loading, root);
  rpg_sort_buffer entities = read_exported(root);
  assert(loading->status == RPG_OK);
  world->calls.is_admitted = false;
  rpg_heap_restore_limit(world->heap);
  if (has_script)
    script->end_load(script->context, RPG_LOAD_JOINED_PLAY);

  rpg_arrive(loading, entities, older_orphans);
  world->results.entities.count = 0;
  for (uint32_t i = 0; i < entities.count; i++)
    RPG_PUSH(world->zone, world->results.entities,
             RPG_ID(rpg_entity_id, world, entities.items[i].item));
  RPG_ARRAY_FREE(world->zone, entities);
  rpg_loading_end(loading);
  (void)rpg_leave(world, RPG_OK);
}

/* ---- The API ---- */

rpg_status rpg_accept_import_def(rpg_world *world, const rpg_import_def *def,
                                 rpg_import_options *options) {
  *options = (rpg_import_options){rpg_default_import_def(), rpg_default_load_def()};
  def = def == NULL ? &options->def : def;
  RPG_ACCEPT_DEF(world, import, def);
  const rpg_load_def *patch = def->patch == NULL ? &options->patch : def->patch;
  RPG_ACCEPT_DEF(world, load, patch);
  *options = (rpg_import_options){*def, *patch};
  options->def.patch = &options->patch;
  RPG_TRY(rpg_need_number(world, def->elapsed, "'elapsed'"));
  if (def->elapsed < 0)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "'elapsed' is below 0");
  return rpg_check_load_def(world, patch);
}

rpg_status rpg_read_export(rpg_world *world, const rpg_tree_reader *reader,
                           const rpg_import_def *def, rpg_entity_list *entities) {
  rpg_import_options options;
  RPG_TRY(rpg_accept_import_def(world, def, &options));
  def = &options.def;
  const rpg_number exact =
      rpg_min(rpg_unrounded_ticks(world, def->elapsed), RPG_INT(RPG_NEVER / 2));
  rpg_loading loading = {.world = world,
                         .reader = reader,
                         .format = &rpg_export_format,
                         .elapsed = (exact + RPG_TICK_TOLERANCE) / RPG_ONE};
  rpg_branch root;
  RPG_TRY(rpg_loading_begin(&loading, def->patch, &root));
  RPG_TRY(rpg_check_run_options(world, &loading.def));
  RPG_TRY(rpg_admit(world));

  cost measured = {0};
  rpg_heap_raise_limit(world->heap);
  const rpg_status status = dry_run(loading, root, &measured);
  rpg_heap_restore_limit(world->heap);
  RPG_TRY(status);
  RPG_TRY(rpg_admit_block(world, measured.in_world));
  if (!rpg_arena_reserve(&loading.arena, measured.working_memory))
    return rpg_fail(world, RPG_ERROR_LIMIT, "the process has run out of memory");
  join_play(&loading, &root);
  RPG_OUT(entities,
          (rpg_entity_list){world->results.entities.items, world->results.entities.count});
  return loading.status;
}
