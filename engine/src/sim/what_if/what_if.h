/* What-ifs (rpg/what_if.h), by an undo log.
 *
 * A what-if makes only the first half of each change (sim/effects/effect.h), and of that only what
 * a read can see: no timer, watcher, rule or aura target. An effect that leaves is hidden, not
 * ended. Meanwhile the world is frozen and the entity's channels are muted, so nothing hears of it.
 * Undoing runs backwards, and so finds each list as it left it. */
#ifndef RPG_WHAT_IF_PRIVATE_H
#define RPG_WHAT_IF_PRIVATE_H

#include "sim/effects/effect.h"

/* One what-if in progress. */
typedef struct rpg_supposition {
  struct rpg_supposition *outer;
  rpg_entity *entity;
  uint32_t first_undo, first_cell; /* its part of the world's two arrays */
  bool is_predicting;              /* a `predictable` hook is running */
  bool has_switched_aura;
  rpg_region region;
} rpg_supposition;

typedef enum rpg_undo_kind {
  RPG_UNDO_ADD_EFFECT,
  RPG_UNDO_HIDE_EFFECT,
  RPG_UNDO_SWITCH_EFFECT,
  RPG_UNDO_UPDATE_EFFECT,
  RPG_UNDO_ADD_GEAR,
  RPG_UNDO_HIDE_GEAR,
  RPG_UNDO_ADD_MODIFIERS,
  RPG_UNDO_WRITE_RESOURCE
} rpg_undo_kind;

/* What was done to `subject`, and what it was before. */
typedef struct rpg_undo {
  rpg_undo_kind kind;
  void *subject; /* an effect, gear, loose modifiers, or a resource's rpg_value */
  union {
    struct {
      rpg_node *in_owner, *in_instances; /* its predecessors */
    } place;
    struct {
      bool active, condition_holds;
    } activity;
    struct {
      const rpg_number *numbers;
      int32_t stacks, max_stacks;
      rpg_number shield, strength;
    } instance;
    bool borrows_attachment;
    rpg_cell cell;
  };
} rpg_undo;

static inline bool rpg_is_fresh(const rpg_cell *cell) {
  return (cell->flags & (RPG_CELL_KNOWN | RPG_CELL_STALE)) == RPG_CELL_KNOWN;
}

/* ---- Comparing the entity's cells with the copies that were made as the what-if began ---- */

typedef struct rpg_cell_change {
  rpg_cell *cell;      /* null if it has been shed */
  const rpg_cell *was; /* null if it is new */
  uint32_t next_cell, next_copy;
} rpg_cell_change;

/* From all zeros, moves to the next cell that differs from its copy. Both are in order of key. */
bool rpg_next_cell_change(const rpg_world *world, const rpg_supposition *self,
                          rpg_cell_change *change);

/* ---- changes.c: these are for the innermost what-if ---- */

rpg_status rpg_suppose(rpg_world *world, const rpg_change *change);
/* Has conditions, auras and resources follow what has been supposed. */
void rpg_settle_supposed(rpg_world *world);
void rpg_undo_supposed(rpg_world *world);

static inline bool rpg_is_predicting_for(const rpg_world *world, rpg_entity_id entity) {
  const rpg_supposition *self = world == NULL ? NULL : world->what_ifs.innermost;
  return self != NULL && self->is_predicting &&
         RPG_LOOK_UP(world, entity, RPG_OBJECT_ENTITY) == self->entity;
}

/* ---- differences.c ---- */

/* Lists every stat that may differ, in `differences`, with its value now as `after`. */
void rpg_differences_begin(rpg_world *world);
/* Once all is undone: adds `before`, and keeps those that do differ. */
void rpg_differences_end(rpg_world *world, rpg_entity *entity);

#endif
