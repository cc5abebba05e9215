/* A load builds a second state of play beside the first, and then discards one of them. */
#include "save/loading.h"
#include "sim/events/notices.h"
#include "sim/rules/display.h"

#include <assert.h>

/* Some overhead follows the size of the scripts' heap, so a load leaves no more garbage than this.
 */
enum { LARGE_HEAP = 8 << 20 };

static rpg_status prepare_script(rpg_loading *loading, const rpg_branch *root) {
  const rpg_script *script = &loading->world->host->script;
  if (script->prepare_load == NULL)
    return RPG_OK;
  const rpg_branch branch = rpg_branch_member(root, "script");
  const rpg_status status = script->prepare_load(script->context, &branch);
  return loading->status == RPG_OK ? status : loading->status;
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
  const size_t script_bytes = rpg_zone_bytes(world->script_zone);
  const rpg_world before = rpg_begin_second_play(world, false);
  world->calls.entries++;
  const bool has_script = rpg_loading_build(loading, root);
  const bool keeps_switched_off = rpg_load_keeps_switched_off(world, root);
  rpg_loading_end(loading);
  world->post_load.pending = true;
  loading->status = loading->status == RPG_OK ? check_size(world, script_bytes) : loading->status;
  world->calls.entries--;
  assert(world->calls.entries == 0 && world->calls.frozen == 0);

  const bool succeeded = loading->status == RPG_OK;
  const rpg_world kept = succeeded ? *world : before;
  if (succeeded) {
    *world = before;
    notice_displays(world, true);
  }
  rpg_discard_play(world, &kept);
  if (has_script)
    script->end_load(script->context, succeeded ? RPG_LOAD_REPLACED_PLAY : RPG_LOAD_DISCARDED);
  if (succeeded) {
    world->clock_rewinds += world->now < before.now;
    rpg_load_switched_off(world, root, keeps_switched_off);
    notice_displays(world, false);
    if (script_bytes > LARGE_HEAP)
      rpg_reclaim(world);
    rpg_budget_end_load(&world->calls.budget);
  }
  return loading->status;
}

rpg_status rpg_read_state(rpg_world *world, const rpg_tree_reader *reader,
                          const rpg_load_def *def) {
  rpg_loading loading = {.world = world, .reader = reader, .format = &rpg_save_format};
  rpg_branch root;
  RPG_TRY(rpg_loading_begin(&loading, def, &root));
  RPG_TRY(prepare_script(&loading, &root));
  RPG_TRY(rpg_check_run_options(world, &loading.def)); /* the script may just have defined them */
  if (rpg_heap_room(world->heap) < world->settings.limits.memory / 2)
    rpg_reclaim(world); /* two full worlds leave the range no room for garbage */
  rpg_heap_raise_limit(world->heap);
  rpg_status status = rpg_admit(world);
  status = status == RPG_OK ? replace_play(&loading, &root) : status;
  rpg_heap_restore_limit(world->heap);
  return status;
}
