/* Capturing values from a buff's source, and keeping live buffs up to date. */
#include "sim/effects/source.h"

#include "sim/combat/damage.h"
#include "sim/entities/api_entry.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"

#include <assert.h>

rpg_situation rpg_periodic_situation(rpg_world *world, const rpg_effect *effect) {
  const rpg_periodic_spec *periodic = effect->type->periodic;
  const rpg_tags *tags = rpg_hit_tags(world, effect->source, effect->owner, periodic->damage_tags);
  rpg_damage_type *type = rpg_damage_type_at(world, periodic->damage_type->definition.index);
  return (rpg_situation){rpg_typed_tags(world, type, tags), effect->owner};
}

/* Whether the value, which has just been read, is for the buff's damage and can differ from one hit
 * to another. */
static bool depends_on_hit(const rpg_effect_type *type, const rpg_entity *origin, uint32_t at) {
  rpg_value *value = type->captures[at];
  if (type->periodic == NULL || (type->periodic->damage_captures >> at & 1) == 0 ||
      !rpg_is_derived(value))
    return false;
  const rpg_cell *cell = rpg_cell_of(origin, value);
  return origin->cache_shed || (cell != NULL && (cell->flags & RPG_CELL_BY_SITUATION) != 0);
}

rpg_number rpg_source_read(rpg_world *world, const rpg_effect *buff, rpg_entity *origin,
                           uint32_t at) {
  rpg_value *value = buff->type->captures[at];
  const rpg_number plain = rpg_read(world, origin, value);
  return depends_on_hit(buff->type, origin, at)
             ? rpg_read_in(world, origin, value, rpg_periodic_situation(world, buff))
             : plain;
}

/* A value that depends on the hit can change with the buff's owner, and the source is not notified
 * of that. So a live buff polls it in every tick. */
static void poll_if_need_be(rpg_world *world, const rpg_effect_type *type, rpg_entity *origin,
                            uint32_t at) {
  if (depends_on_hit(type, origin, at))
    rpg_mark(world, origin, RPG_CHANNEL_LIVE, type->captures[at]->bit);
}

void rpg_source_capture(rpg_world *world, const rpg_effect *buff, rpg_entity *origin,
                        rpg_number *captured) {
  const rpg_effect_type *type = buff->type;
  for (uint32_t i = 0; i < type->capture_count; i++) {
    captured[i] = rpg_source_read(world, buff, origin, i);
    if (type->live) {
      rpg_observe(world, origin, type->captures[i]);
      poll_if_need_be(world, type, origin, i);
    }
  }
}

static rpg_mask live_inputs(const rpg_effect_type *type) {
  rpg_mask inputs = 0;
  for (uint32_t i = 0; type->live && i < type->capture_count; i++)
    inputs |= rpg_keen_bit(type->captures[i]);
  return inputs;
}

void rpg_source_follow(const rpg_effect *buff) {
  rpg_take_interest(rpg_effect_origin(buff), RPG_CHANNEL_LIVE, live_inputs(buff->type));
}

/* Lists each capture that differs or is polled: the buff, which capture, and the new value. */
static void recapture(rpg_world *world, rpg_node *member, rpg_mask changed) {
  rpg_effect *buff = RPG_CONTAINER(rpg_link, node, member)->effect;
  const rpg_effect_type *type = buff->type;
  if (!rpg_is_valid(rpg_effect_origin(buff)) || (live_inputs(type) & changed) == 0)
    return;
  for (uint32_t i = 0; i < type->capture_count; i++) {
    const rpg_number value = rpg_source_read(world, buff, rpg_effect_origin(buff), i);
    rpg_observe(world, rpg_effect_origin(buff), type->captures[i]);
    if (value != buff->numbers[type->param_count + i] ||
        depends_on_hit(type, rpg_effect_origin(buff), i))
      RPG_PUSH(world->zone, world->due, (rpg_sort_item){buff, {i, (uint64_t)value}});
  }
}

void rpg_live_buffs_step(rpg_world *world) {
  if (world->changes[RPG_CHANNEL_LIVE].count == 0)
    return;
  assert(world->due.count == 0);
  /* All read before any is written, so that their order makes no difference. */
  rpg_begin_work(world);
  rpg_channel_drain(world, RPG_CHANNEL_LIVE, RPG_LIST_DEPENDANTS, recapture);
  for (uint32_t i = 0; i < world->due.count; i++) {
    const rpg_sort_item *update = &world->due.items[i];
    rpg_effect *buff = update->item;
    const uint32_t at = (uint32_t)update->keys[0];
    rpg_number *captured = &buff->numbers[buff->type->param_count + at];
    poll_if_need_be(world, buff->type, rpg_effect_origin(buff), at);
    if (*captured != (rpg_number)update->keys[1]) {
      *captured = (rpg_number)update->keys[1];
      rpg_effect_note_change(world, buff);
    }
  }
  world->due.count = 0;
  (void)rpg_leave(world, RPG_OK);
}

void rpg_source_is_lost(rpg_world *world, rpg_entity *source) {
  rpg_sort_buffer ending = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(source, RPG_LIST_DEPENDANTS), node) {
    rpg_charge(world, 1);
    if (link->effect->type->ends_with_source && link->effect->source == source)
      RPG_PUSH(world->zone, ending, (rpg_sort_item){link->effect, {link->effect->serial}});
  }
  rpg_sort(world->zone, &ending);
  for (uint32_t i = 0; i < ending.count; i++) {
    rpg_effect *buff = ending.items[i].item;
    if (buff->source == source)
      (void)rpg_effect_finish(world, buff, RPG_REASON_REMOVED);
  }
  rpg_return_sort_buffer(world, ending);
}
