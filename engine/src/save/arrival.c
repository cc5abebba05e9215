/* What happens to imported entities once they are whole. Scripts run here, and any of them may
 * despawn an entity. */
#include "core/clock.h"
#include "save/loading.h"
#include "sim/abilities/cast.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/activity.h"
#include "sim/effects/source.h"
#include "sim/effects/timing.h"
#include "sim/events/event.h"
#include "sim/events/notices.h"
#include "sim/rules/display.h"
#include "sim/rules/wait.h"
#include "sim/stats/change.h"
#include "sim/stats/settle.h"
#include "world/post_load.h"

/* What the export only refers to is as good as despawned just now. */
static void let_go_of_outsiders(const rpg_loading *loading) {
  rpg_world *world = loading->world;
  for (uint32_t i = 0; i < loading->lists[RPG_SAVED_ENTITIES].count; i++) {
    rpg_entity *entity = loading->lists[RPG_SAVED_ENTITIES].items[i];
    rpg_effect *phase =
        rpg_is_valid(entity) && !rpg_is_world(entity) ? rpg_cast_in_progress(world, entity) : NULL;
    const rpg_entity *target = phase == NULL ? NULL : rpg_extra(phase)->cast->aim.entity;
    if (target != NULL && !target->readable)
      rpg_cast_interrupt(world, phase, rpg_status_name(RPG_REFUSED_TARGET));
    if (!entity->readable) {
      rpg_source_is_lost(world, entity);
      rpg_waits_abandon(world, entity);
    }
  }
}

/* The build has switched effects to suit the new world's values, and told nobody. */
static void tell_of_changes(rpg_world *world, rpg_entity *entity) {
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    if (effect->object.live && effect->reported_active != effect->active)
      rpg_effect_run_activity_hook(world, effect);
  rpg_mark(world, entity, RPG_CHANNEL_SETTLE, RPG_MASK_ALL);
}

/* ---- Time away. It passes only for what was running in the export, and so is reckoned before any
 * script runs. The build has shortened the waits already. ---- */

typedef struct absence {
  rpg_sort_buffer spent_buffs, cooldowns;
} absence;

static void skip_durations(const rpg_loading *loading, const rpg_entity *entity, absence *away) {
  rpg_world *world = loading->world;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    const rpg_sort_item by_end = {effect, {(uint64_t)effect->expiry, effect->serial}};
    if (rpg_timing_skip(world, effect, loading->elapsed))
      RPG_PUSH(world->zone, away->spent_buffs, by_end);
  }
  RPG_EACH (rpg_motion, motion, rpg_keyed_list_of(entity, RPG_LIST_COOLDOWNS), in_entity)
    RPG_PUSH(world->zone, away->cooldowns, (rpg_sort_item){motion, {0}});
}

/* Buffs end first, since they may change a cooldown's rate. */
static void end_absence(const rpg_loading *loading, absence *away) {
  rpg_world *world = loading->world;
  rpg_sort(world->zone, &away->spent_buffs);
  for (uint32_t i = 0; i < away->spent_buffs.count; i++) {
    rpg_effect *buff = away->spent_buffs.items[i].item;
    if (buff->object.live && rpg_ticks_left(world, buff) == 0)
      (void)rpg_effect_finish(world, buff, RPG_REASON_EXPIRED);
  }
  for (uint32_t i = 0; i < away->cooldowns.count; i++) {
    const rpg_motion *motion = away->cooldowns.items[i].item;
    if (motion->object.live)
      rpg_cooldown_skip(world, motion, rpg_seconds(world, RPG_INT(loading->elapsed)));
  }
  RPG_ARRAY_FREE(world->zone, away->spent_buffs);
  RPG_ARRAY_FREE(world->zone, away->cooldowns);
}

/* ---- The arrival ---- */

/* The event is the game's to declare, so that its name can clash with none of the game's own. */
static void raise_imported(const rpg_loading *loading, rpg_entity *entity) {
  rpg_world *world = loading->world;
  const rpg_event_type *type = rpg_definition_called(world, RPG_DEFINITION_EVENT, "imported");
  if (type == NULL || !rpg_is_valid(entity))
    return;
  const rpg_number shift = RPG_INT(rpg_loading_shift(loading));
  const rpg_field fields[] = {{.name = rpg_symbol_of(world, "elapsed")->name,
                               .type = RPG_FIELD_NUMBER,
                               .number = rpg_seconds(world, RPG_INT(loading->elapsed))},
                              {.name = rpg_symbol_of(world, "shift")->name,
                               .type = RPG_FIELD_NUMBER,
                               .number = rpg_seconds(world, shift)},
                              {.name = rpg_symbol_of(world, "shift_ticks")->name,
                               .type = RPG_FIELD_NUMBER,
                               .number = shift}};
  rpg_event_instance *instance =
      rpg_event_instance_of_fields(world, (rpg_field_list){fields, RPG_COUNT(fields)}, 0);
  rpg_raise(world, entity, type, instance);
  rpg_event_instance_release(world, instance);
}

void rpg_arrive(const rpg_loading *loading, rpg_sort_buffer entities, uint32_t older_orphans) {
  rpg_world *world = loading->world;
  absence away = {0};
  for (uint32_t i = 0; i < loading->lists[RPG_SAVED_DISPLAYS].count; i++)
    if (loading->lists[RPG_SAVED_DISPLAYS].items[i] != NULL)
      rpg_notice_display(world, loading->lists[RPG_SAVED_DISPLAYS].items[i]);
  for (uint32_t i = 0; i < entities.count && loading->elapsed > 0; i++)
    skip_durations(loading, entities.items[i].item, &away);
  for (uint32_t i = 0; i < entities.count; i++)
    tell_of_changes(world, entities.items[i].item);
  let_go_of_outsiders(loading);
  rpg_orphans_remove(world, older_orphans);
  end_absence(loading, &away);
  for (uint32_t i = 0; i < entities.count; i++)
    rpg_finish_catching_up(world, entities.items[i].item);
  rpg_settle_all(world);
  for (uint32_t i = 0; i < entities.count; i++)
    raise_imported(loading, entities.items[i].item);
  rpg_settle_all(world);
}
