#include "effects/source.h"

#include "stats/change.h"
#include "stats/evaluate.h"
#include "world/entering.h"

void rpg_source_capture(rpg_world *world, const rpg_effect_type *type, rpg_entity *origin,
                        rpg_number *captured) {
  for (uint32_t i = 0; i < type->capture_count; i++) {
    captured[i] = rpg_read(world, origin, type->captures[i]);
    if (type->live) {
      rpg_observe(world, origin, type->captures[i]);
    }
  }
}

static rpg_mask live_inputs(const rpg_effect_type *type) {
  rpg_mask inputs = 0;
  for (uint32_t i = 0; type->live && i < type->capture_count; i++) {
    inputs |= type->captures[i]->bit;
  }
  return inputs;
}

void rpg_source_follow(const rpg_effect *buff) {
  rpg_take_interest(rpg_effect_origin(buff), RPG_CHANNEL_LIVE, live_inputs(buff->type));
}

/* Lists one number that differs: the buff, which of its numbers, and the new value. */
static void read_afresh(rpg_world *world, rpg_node *member, rpg_mask changed) {
  rpg_effect *buff = RPG_CONTAINER(rpg_link, node, member)->effect;
  const rpg_effect_type *type = buff->type;
  if (!rpg_is_valid(rpg_effect_origin(buff)) || (live_inputs(type) & changed) == 0) {
    return;
  }
  for (uint32_t i = 0; i < type->capture_count; i++) {
    const rpg_number value = rpg_read(world, rpg_effect_origin(buff), type->captures[i]);
    rpg_observe(world, rpg_effect_origin(buff), type->captures[i]);
    if (value != buff->numbers[type->param_count + i]) {
      RPG_PUSH(world->zone, world->due,
               (rpg_ranked){buff, {type->param_count + i, (uint64_t)value}});
    }
  }
}

void rpg_live_buffs_step(rpg_world *world) {
  if (world->changes[RPG_CHANNEL_LIVE].count == 0) {
    return;
  }
  /* All read before any is written, so that their order makes no difference. */
  rpg_begin_work(world);
  rpg_channel_drain(world, RPG_CHANNEL_LIVE, RPG_ROSTER_DEPENDANTS, read_afresh);
  for (uint32_t i = 0; i < world->due.count; i++) {
    const rpg_ranked *update = &world->due.items[i];
    rpg_effect *buff = update->item;
    buff->numbers[update->keys[0]] = (rpg_number)update->keys[1];
    rpg_note_effects_change(world, buff->owner);
  }
  world->due.count = 0;
  (void)rpg_leave(world, RPG_OK);
}

void rpg_source_is_lost(rpg_world *world, rpg_entity *source) {
  rpg_ranking ending = rpg_borrow_ranking(world);
  RPG_EACH (rpg_link, link, rpg_roster_of(source, RPG_ROSTER_DEPENDANTS), node) {
    rpg_charge(world, 1);
    if (link->effect->type->ends_with_source && link->effect->source == source) {
      RPG_PUSH(world->zone, ending, (rpg_ranked){link->effect, {link->effect->serial}});
    }
  }
  rpg_ranking_sort(world->zone, &ending);
  for (uint32_t i = 0; i < ending.count; i++) {
    rpg_effect *buff = ending.items[i].item;
    if (buff->source == source) {
      (void)rpg_effect_finish(world, buff, RPG_REASON_REMOVED);
    }
  }
  rpg_return_ranking(world, ending);
}
