/* Taking and restoring snapshots. */
#include "snapshot/snapshot.h"

#include "sim/stats/evaluate.h"

#include <assert.h>

void rpg_set_script_busy_flag(rpg_world *world, const bool *is_busy) {
  if (world != NULL)
    world->host->script_is_busy = is_busy;
}

static rpg_status need_whole_world(rpg_world *world, const char *action) {
  RPG_TRY(rpg_need_rest(world, action));
  const rpg_host *host = world->host;
  if (host->script_is_busy != NULL && *host->script_is_busy)
    return rpg_fail(world, RPG_ERROR_STATE, "cannot %s while a script is running", action);
  if (host->script.release != NULL && rpg_zone_bytes(world->script_zone) == 0) {
    return rpg_fail(world, RPG_ERROR_STATE,
                    "cannot %s: this world's scripts live in the host's own Lua state", action);
  }
  return RPG_OK;
}

static rpg_status fail_for_memory(rpg_world *world) {
  return rpg_fail(world, RPG_ERROR_LIMIT, "not enough memory for a snapshot");
}

/* The world is most like the image that it last was, so that is the one to share pages with. */
static void remember_image(rpg_host *host, rpg_image *image) {
  rpg_image_retain(image);
  rpg_image_release(host->latest_image);
  host->latest_image = image;
}

bool rpg_has_taken_snapshot(const rpg_world *world) { return world->host->latest_image != NULL; }

/* ---- Bringing stats up to date ---- */

/* Views work motions out for themselves, so that taking a snapshot writes to none of their pages.
 */
static void read_stale_stats(rpg_world *world, rpg_entity *entity) {
  const rpg_definitions *definitions = &world->definitions;
  for (uint32_t i = 0; i < definitions->shown_values.count; i++) {
    rpg_value *value = rpg_value_at(world, definitions->shown_values.items[i]);
    if (rpg_is_derived(value) && !rpg_has_initial(entity, value))
      (void)rpg_read(world, entity, value);
  }
  /* A read may add cells, which only moves the others further on. */
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell cell = entity->cells[i];
    rpg_value *value = rpg_cell_value(world, &cell);
    if (rpg_is_derived(value) && (cell.flags & RPG_CELL_STALE) != 0 && cell.key == value->key)
      (void)rpg_read(world, entity, value);
    if (value->ability != NULL && cell.key == value->key)
      rpg_read_for_ability_view(world, entity, value);
  }
}

/* At the memory limit the rest stay as they are: a collection would disturb the scripts. */
static void read_all_stale_stats(rpg_world *world) {
  if (rpg_heap_admit(world->heap))
    read_stale_stats(world, world->entities.world);
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world) {
    if (!rpg_heap_admit(world->heap))
      return;
    read_stale_stats(world, entity);
  }
}

/* ---- Taking ---- */

rpg_status rpg_take_snapshot(rpg_world *world, rpg_snapshot_kind kind, rpg_snapshot **snapshot) {
  RPG_TRY(need_whole_world(world, "take a snapshot"));
  RPG_TRY(rpg_need_choice(world, kind, RPG_SNAPSHOT_BARE, "the kind of snapshot"));
  RPG_TRY(rpg_need_pointer(world, snapshot != NULL, "the place for the snapshot"));
  if (kind == RPG_SNAPSHOT_READABLE)
    read_all_stale_stats(world);
  rpg_snapshot *taken = rpg_host_alloc(rpg_allocator_of(world), 1, sizeof *taken);
  rpg_image *image = taken == NULL ? NULL : rpg_image_take(world->heap, world->host->latest_image);
  if (image == NULL) {
    rpg_host_free(taken);
    return fail_for_memory(world);
  }
  atomic_init(&taken->references, 1);
  taken->image = image;
  taken->world = world;
  taken->now = world->now;
  remember_image(world->host, image);
  *snapshot = taken;
  return RPG_OK;
}

rpg_snapshot *rpg_snapshot_retain(rpg_snapshot *snapshot) {
  if (snapshot != NULL)
    atomic_fetch_add_explicit(&snapshot->references, 1, memory_order_relaxed);
  return snapshot;
}

void rpg_snapshot_release(rpg_snapshot *snapshot) {
  if (snapshot != NULL &&
      atomic_fetch_sub_explicit(&snapshot->references, 1, memory_order_acq_rel) == 1) {
    rpg_image_release(snapshot->image);
    rpg_host_free(snapshot);
  }
}

int64_t rpg_snapshot_now(const rpg_snapshot *snapshot) {
  return snapshot == NULL ? 0 : snapshot->now;
}

size_t rpg_snapshot_bytes(const rpg_snapshot *snapshot, const rpg_snapshot *other) {
  return snapshot == NULL
             ? 0
             : rpg_image_bytes_beyond(snapshot->image, other == NULL ? NULL : other->image);
}

/* ---- Restoring ---- */

static rpg_status list_entity_changes(rpg_world *world, const rpg_snapshot *from,
                                      const rpg_snapshot *to, rpg_restoration *restoration) {
  rpg_pairing pair;
  rpg_pairing_begin(&pair, from, to, NULL);
  const size_t most_to_go = (size_t)pair.before.world.entities.count + 1;
  const size_t most_to_come = (size_t)pair.after.world.entities.count + 1;
  rpg_entity_key *went = rpg_host_resize(rpg_allocator_of(world), world->host->restoration_keys,
                                         (most_to_go + most_to_come) * sizeof *went);
  if (went == NULL)
    return fail_for_memory(world);
  world->host->restoration_keys = went;
  rpg_entity_key *came_back = went + most_to_go;
  *restoration = (rpg_restoration){.went = went, .came_back = came_back};
  while (rpg_pairing_next(&pair))
    if (pair.is == NULL)
      went[restoration->went_count++] = pair.was->key;
    else if (pair.was == NULL)
      came_back[restoration->came_back_count++] = pair.is->key;
  return RPG_OK;
}

rpg_status rpg_restore(rpg_world *world, const rpg_snapshot *snapshot,
                       rpg_restoration *restoration) {
  RPG_TRY(need_whole_world(world, "restore a snapshot"));
  RPG_TRY(rpg_need_pointer(world, snapshot != NULL, "the snapshot"));
  if (!rpg_image_is_of(snapshot->image, world->heap))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "the snapshot is of another world");
  if (restoration != NULL) {
    rpg_snapshot *present = NULL;
    RPG_TRY(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &present));
    const rpg_status status = list_entity_changes(world, present, snapshot, restoration);
    rpg_snapshot_release(present);
    RPG_TRY(status);
  }
  rpg_host *host = world->host;
  if (host->most_ticks_run < world->ticks_run)
    host->most_ticks_run = world->ticks_run;
  (void)rpg_image_restore(snapshot->image, world->heap);
  assert(world->host == host && world->now == snapshot->now);
  remember_image(host, snapshot->image);
  return RPG_OK;
}
