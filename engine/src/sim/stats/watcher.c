/* Adding, ordering and running watchers. */
#include "sim/stats/watcher.h"

#include "sim/effects/effect.h"
#include "sim/entities/api_entry.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"

static bool runs_before(const rpg_watcher *a, const rpg_watcher *b) {
  return rpg_sort_item_precedes(
      &(rpg_sort_item){NULL, {a->value->key, a->newest_effect, a->serial}},
      &(rpg_sort_item){NULL, {b->value->key, b->newest_effect, b->serial}});
}

static void join_keyed_list(rpg_world *world, rpg_watcher *watcher) {
  rpg_list *watchers =
      rpg_keyed_list_open(world, watcher->entity, rpg_key(RPG_LIST_WATCHERS, 0, 0));
  rpg_node *anchor = rpg_list_last(*watchers);
  uint64_t passed = 0;
  for (; anchor != NULL && runs_before(watcher, RPG_CONTAINER(rpg_watcher, in_entity, anchor));
       passed++)
    anchor = rpg_list_previous(*watchers, anchor);
  rpg_list_insert_after(watchers, anchor, &watcher->in_entity);
  rpg_charge(world, passed);
}

rpg_watcher *rpg_watcher_add(rpg_world *world, rpg_entity *entity, rpg_value *value,
                             rpg_callback callback, rpg_effect *effect, rpg_site *site) {
  rpg_watcher *watcher = rpg_object_create(world, RPG_OBJECT_WATCHER, sizeof *watcher);
  watcher->entity = entity;
  watcher->effect = effect;
  watcher->value = value;
  watcher->last = rpg_read(world, entity, value);
  rpg_observe(world, entity, value);
  watcher->callback = callback;
  watcher->own_site.label = value->watcher_label;
  watcher->site = site != NULL ? site : &watcher->own_site;
  watcher->newest_effect = effect != NULL ? effect->serial : world->serial;
  watcher->serial = effect != NULL ? 0 : rpg_next_serial(world);
  join_keyed_list(world, watcher);
  rpg_take_interest(entity, RPG_CHANNEL_SETTLE, value->bit);
  return watcher;
}

void rpg_watcher_backdate(rpg_world *world, rpg_watcher *watcher, uint64_t newest_effect) {
  rpg_keyed_list_leave(watcher->entity, rpg_key(RPG_LIST_WATCHERS, 0, 0), &watcher->in_entity);
  watcher->newest_effect = newest_effect;
  join_keyed_list(world, watcher);
}

void rpg_watcher_remove(rpg_world *world, rpg_object *object) {
  rpg_watcher *watcher = (rpg_watcher *)object;
  rpg_keyed_list_leave(watcher->entity, rpg_key(RPG_LIST_WATCHERS, 0, 0), &watcher->in_entity);
  rpg_object_end(world, object);
}

static void run_if_changed(rpg_world *world, rpg_watcher *watcher) {
  const rpg_number old = watcher->last;
  watcher->last = rpg_read(world, watcher->entity, watcher->value);
  rpg_observe(world, watcher->entity, watcher->value);
  if (watcher->last == old || watcher->site->off || watcher->callback.handler == 0 ||
      (watcher->effect != NULL && !rpg_effect_is_acting(watcher->effect)) ||
      rpg_refuse_loops(world) != RPG_OK)
    return;
  rpg_frame frame = {.site = watcher->site, .entity = watcher->entity, .effect = watcher->effect};
  rpg_call call = {.kind = RPG_CALL_WATCH,
                   .new_value = watcher->last,
                   .old_value = old,
                   .is_boolean = watcher->value->is_boolean};
  RPG_TRACE(world, watcher->entity, "hook", "%s runs: from %s to %s", watcher->site->label,
            rpg_digits_of(old).text, rpg_digits_of(watcher->last).text);
  rpg_invoke_nested(world, &frame, watcher->callback, &call);
}

void rpg_watchers_run(rpg_world *world, rpg_entity *entity, rpg_mask changed) {
  uint64_t visited = 0;
  RPG_EACH (rpg_watcher, watcher, rpg_keyed_list_of(entity, RPG_LIST_WATCHERS), in_entity) {
    visited++;
    if (watcher->object.live && (watcher->value->bit & changed) != 0)
      run_if_changed(world, watcher);
  }
  rpg_charge_cache_miss(world, visited);
}

bool rpg_has_watcher_due(rpg_world *world, rpg_entity *entity) {
  uint64_t visited = 0;
  bool is_due = false;
  RPG_EACH (rpg_watcher, watcher, rpg_keyed_list_of(entity, RPG_LIST_WATCHERS), in_entity) {
    visited++;
    is_due = is_due || rpg_read(world, entity, watcher->value) != watcher->last;
  }
  rpg_charge_cache_miss(world, visited);
  return is_due;
}

static rpg_status watch(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_callback callback,
                        rpg_watcher_id *handle) {
  rpg_entity *entity = NULL;
  rpg_value *value = NULL;
  RPG_FIND_NAME(value, world, RPG_DEFINITION_VALUE, name);
  RPG_TRY(rpg_need_callback(world, callback, "the callback"));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  rpg_watcher *watcher = rpg_watcher_add(world, entity, value, callback, NULL, NULL);
  rpg_object_publish(world, &watcher->object);
  RPG_OUT(handle, RPG_ID(rpg_watcher_id, world, watcher));
  return RPG_OK;
}

rpg_status rpg_watch(rpg_world *world, rpg_entity_id entity, rpg_name name, rpg_callback callback,
                     rpg_watcher_id *watcher) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, watch(world, entity, name, callback, watcher));
}
