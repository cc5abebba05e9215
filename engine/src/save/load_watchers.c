/* Loading the scripts' watchers. Each is made without a callback, which the script then gives. */
#include "save/loading.h"
#include "sim/stats/watcher.h"

/* The serial of the newest of the first `count` effects that were not left out; or 0. */
static uint64_t newest_serial(const rpg_loading *loading, int64_t count) {
  void *const *effects = loading->lists[RPG_SAVED_EFFECTS].items;
  while (count > 0 && effects[count - 1] == NULL)
    count--;
  return count == 0 ? 0 : rpg_saved_effect_serial(effects[count - 1]);
}

void *rpg_load_watcher(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  (void)rpg_branch_has_only(saved, " entity value older_effects off ");
  const int64_t older_effects = rpg_branch_integer(rpg_branch_member(saved, "older_effects"), 0,
                                                   loading->lists[RPG_SAVED_EFFECTS].count);
  rpg_entity *entity = rpg_branch_object(rpg_branch_member(saved, "entity"), RPG_SAVED_ENTITIES);
  rpg_value *value = rpg_load_definition(saved, RPG_DEFINITION_VALUE,
                                         rpg_branch_text(rpg_branch_member(saved, "value")));
  if (!rpg_branch_expect(saved, rpg_is_valid(entity), "its entity was despawned") || value == NULL)
    return NULL;
  rpg_watcher *watcher = rpg_watcher_add(world, entity, value, (rpg_callback){0}, NULL, NULL);
  rpg_watcher_backdate(world, watcher, newest_serial(loading, older_effects));
  rpg_object_publish(world, &watcher->object);
  watcher->own_site.off = rpg_read_flag(saved, "off");
  return watcher;
}

bool rpg_loading_attach_watcher(rpg_branch position, rpg_callback callback, uint32_t attachment) {
  rpg_world *world = position.loading->world;
  rpg_watcher *watcher = rpg_branch_object(position, RPG_SAVED_WATCHERS);
  if (watcher == NULL ||
      !rpg_branch_expect(&position, watcher->callback.handler == 0,
                         "its watcher has a callback already") ||
      !rpg_branch_try(&position, rpg_need_callback(world, callback, "a watcher's callback")))
    return false;
  watcher->callback = callback;
  rpg_slot_at(&world->objects, watcher->object.slot)->attachment = attachment;
  return true;
}

void rpg_remove_unattached_watchers(rpg_loading *loading) {
  for (uint32_t i = 0; i < loading->lists[RPG_SAVED_WATCHERS].count; i++) {
    rpg_watcher *watcher = loading->lists[RPG_SAVED_WATCHERS].items[i];
    if (watcher != NULL && watcher->object.live && watcher->callback.handler == 0)
      rpg_watcher_remove(loading->world, &watcher->object);
  }
}
