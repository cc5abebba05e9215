/* Propagating changes of values.
 *
 * Writing a value marks the cached stats that depend on it as stale, and lists the entity on each
 * channel that is interested in it. Nothing is evaluated here, and no script runs: stats are
 * computed when they are read, and each channel is drained at its own point in the tick. */
#ifndef RPG_CHANGE_H
#define RPG_CHANGE_H

#include "sim/stats/cell.h"
#include "sim/stats/motion.h"

#include <assert.h>

/* `bit` is the value's, or with a null `value` one of those of the effects. */
void rpg_spread_change(rpg_world *world, rpg_entity *entity, const rpg_value *value, rpg_mask bit);

static inline void rpg_note_change(rpg_world *world, rpg_entity *entity, const rpg_value *value) {
  if ((entity->any_interest & value->bit) != 0)
    rpg_spread_change(world, entity, value, value->bit);
}

/* Whether the channel has listeners other than formulas, which must be notified even within a
 * no-notify range. */
static inline bool rpg_channel_wants_every_change(rpg_channel channel) {
  return channel != RPG_CHANNEL_WAITS && channel != RPG_CHANNEL_RULES;
}

void rpg_spread_write(rpg_world *world, rpg_entity *entity, const rpg_value *value, rpg_cell *cell);

/* Writes the cell of a resource or variable, which has caught up with its motion. */
static RPG_INLINE void rpg_cell_write(rpg_world *world, rpg_entity *entity, const rpg_value *value,
                                      rpg_cell *cell, rpg_number number) {
  assert(!rpg_is_derived(value) && cell->key == value->key);
  if (cell->value == number)
    return;
  cell->value = number;
  if ((cell->flags & RPG_CELL_STALE) != 0)
    rpg_motion_resume_steps(world, rpg_first_motion(cell));
  if ((entity->any_interest & value->bit) != 0 &&
      (((entity->keen_interest & value->bit) != 0 && value->readers.has_keen) ||
       !rpg_no_notify_includes(cell->no_notify, number)))
    rpg_spread_write(world, entity, value, cell);
}

/* For when the entity has gained or lost an effect. */
static inline void rpg_note_effect_list_change(rpg_world *world, rpg_entity *entity) {
  if ((entity->any_interest & RPG_MASK_EFFECT_LIST) != 0)
    rpg_spread_change(world, entity, NULL, RPG_MASK_EFFECT_LIST);
}

/* For when the stacks or numbers of one of the entity's effects have changed. Running totals must
 * have been told, as rpg_effect_note_change() does, or dropped. */
static inline void rpg_note_effects_change(rpg_world *world, rpg_entity *entity) {
  if ((entity->any_interest & RPG_MASK_EFFECTS) != 0)
    rpg_spread_change(world, entity, NULL, RPG_MASK_EFFECTS);
}

/* The stat's base or modifiers have changed. Gives its cell, which is made if need be. */
rpg_cell *rpg_invalidate(rpg_world *world, rpg_entity *entity, rpg_value *stat);

/* Anything of the entity's may have changed. */
void rpg_invalidate_all(rpg_world *world, rpg_entity *entity);
/* Gives back the cells that hold nothing but results. Its next change then counts as a change of
 * everything. The world's entity keeps its own. */
void rpg_shed_cache(rpg_world *world, rpg_entity *entity);

/* Interest is never withdrawn: a visit too many finds nothing to do. */
static inline void rpg_take_interest(rpg_entity *entity, rpg_channel channel, rpg_mask inputs) {
  entity->interest[channel] |= inputs;
  entity->any_interest |= inputs;
  entity->keen_interest |= rpg_channel_wants_every_change(channel) ? inputs : 0;
}

/* Has the channel visit the entity, as though these inputs had changed. */
void rpg_mark(rpg_world *world, rpg_entity *entity, rpg_channel channel, rpg_mask inputs);

/* Gives what has changed on the channel's `at`th entity, and lets go of it. Whoever takes them all
 * empties the list. */
static inline rpg_mask rpg_channel_take(rpg_world *world, rpg_channel channel, uint32_t at) {
  rpg_entity *entity = world->changes[channel].items[at];
  const rpg_mask changed = entity->changed[channel];
  entity->changed[channel] = 0;
  rpg_release(world, entity);
  return changed;
}

typedef void rpg_changed_fn(rpg_world *world, rpg_node *member, rpg_mask changed);
/* Visits the members of `kind` on the channel's entities, which come in no promised order.
 * `visit` may run no script. */
void rpg_channel_drain(rpg_world *world, rpg_channel channel, rpg_list_kind kind,
                       rpg_changed_fn *visit);

/* One of the entity's formulas has read this value of the world's. */
void rpg_note_world_read(rpg_world *world, rpg_entity *entity, const rpg_value *value);

/* Writes a coordinate or team, and notifies no formula. False if it has that number already. */
bool rpg_store_built_in(rpg_world *world, rpg_entity *entity, uint32_t which, rpg_number number);
/* Writes a variable, coordinate or team. */
void rpg_store(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_number number);
void rpg_store_base(rpg_world *world, rpg_entity *entity, rpg_value *stat, rpg_number base);

#endif
