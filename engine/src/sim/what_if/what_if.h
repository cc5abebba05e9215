/* What-ifs (rpg/what_if.h), by an undo log.
 *
 * A what-if makes only the first half of each change (sim/effects/effect.h), and of that only what
 * a read can see: no timer, watcher, rule or aura target. An effect that leaves is hidden, not
 * ended. Meanwhile the world is frozen and the entity's channels are muted, so nothing hears of it.
 * Undoing runs backwards, and so finds each list as it left it.
 *
 * The commonest question, what one item would make of the stats, mostly needs none of that: see
 * sim/what_if/projection.h and deferral.h. */
#ifndef RPG_WHAT_IF_PRIVATE_H
#define RPG_WHAT_IF_PRIVATE_H

#include "sim/effects/apply.h"
#include "sim/effects/effect.h"
#include "sim/events/event.h"

/* What would hear of the entity's changes, were it not muted. */
typedef struct rpg_muting {
  rpg_mask interest[RPG_CHANNELS];
  rpg_mask unsettled, logged_inputs;
  bool has_tag_modifiers, has_shed_cache;
} rpg_muting;

/* The changes to one entity. A what-if has one for its own, and inside that one for each entity
 * that follows its auras. */
typedef struct rpg_supposition {
  struct rpg_supposition *outer;
  rpg_entity *entity;
  uint32_t first_undo, first_cell; /* its part of the world's two arrays */
  bool has_begun;                  /* its cache is copied, and its entity muted */
  bool is_predicting;              /* a `predictable` hook is running */
  bool has_switched_aura;          /* since its own buffs last followed them */
  bool has_changed_aura;           /* at all */
  rpg_region region;
  /* As they were when it began. */
  rpg_muting muting;
  uint64_t serial;
  uint32_t buried;
} rpg_supposition;

typedef enum rpg_undo_kind {
  RPG_UNDO_ADD_EFFECT,
  RPG_UNDO_HIDE_EFFECT,
  RPG_UNDO_SWITCH_EFFECT,
  RPG_UNDO_UPDATE_EFFECT,
  RPG_UNDO_ADD_GEAR,
  RPG_UNDO_HIDE_GEAR,
  RPG_UNDO_ADD_MODIFIERS,
  RPG_UNDO_WRITE_RESOURCE,
  RPG_UNDO_MOVE_EXPIRY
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
    struct {
      int64_t expiry;
      rpg_period_state period; /* if it has one */
    } timing;
    bool borrows_attachment;
    rpg_cell cell;
  };
} rpg_undo;

static inline void rpg_log_undo(rpg_world *world, rpg_undo undo) {
  RPG_PUSH(world->zone, world->what_ifs.undo_log, undo);
}

static inline bool rpg_is_fresh(const rpg_cell *cell) {
  return (cell->flags & (RPG_CELL_KNOWN | RPG_CELL_STALE)) == RPG_CELL_KNOWN;
}

/* ---- Comparing the entity's cells with the copies that were made as the what-if began ---- */

typedef struct rpg_cell_change {
  rpg_cell *cell;      /* null if it has been shed */
  const rpg_cell *was; /* null if it is new */
  rpg_cell *next_cell, *cells_end;
  const rpg_cell *next_copy, *copies_end;
} rpg_cell_change;

/* Good until the entity gets another cell. */
static inline rpg_cell_change rpg_first_cell_change(const rpg_world *world,
                                                    const rpg_supposition *self) {
  rpg_cell *cells = self->entity->cells;
  const rpg_cell *copies = world->what_ifs.cells.items;
  return (rpg_cell_change){.next_cell = cells,
                           .cells_end = cells == NULL ? NULL : cells + self->entity->cell_count,
                           .next_copy = copies + self->first_cell,
                           .copies_end = copies + world->what_ifs.cells.count};
}

/* Moves to the next cell that differs from its copy. Both are in order of key. */
static RPG_INLINE bool rpg_next_cell_change(rpg_cell_change *change) {
  rpg_cell *cell = change->next_cell;
  const rpg_cell *was = change->next_copy;
  for (; cell != change->cells_end && was != change->copies_end; cell++, was++)
    if (cell->key != was->key || cell->flags != was->flags || cell->value != was->value)
      break;
  const bool has_cell = cell != change->cells_end;
  const bool has_copy = was != change->copies_end;
  change->cell = has_cell && (!has_copy || cell->key <= was->key) ? cell : NULL;
  change->was = has_copy && (!has_cell || was->key <= cell->key) ? was : NULL;
  change->next_cell = change->cell != NULL ? cell + 1 : cell;
  change->next_copy = change->was != NULL ? was + 1 : was;
  return has_cell || has_copy;
}

/* ---- what_if.c ---- */

/* Makes it the innermost, and freezes the world. */
void rpg_open_supposition(rpg_world *world, rpg_supposition *self, rpg_entity *entity);
/* Makes the changes of the innermost, once. With `has_neighbours`, the others follow its auras
 * and live buffs too. */
rpg_status rpg_suppose_all(rpg_world *world, rpg_change_list changes, bool has_neighbours);
/* Takes back its changes, and those of all inside it. */
void rpg_close_supposition(rpg_world *world, const rpg_supposition *self);

/* ---- changes.c: these are for the innermost what-if ---- */

rpg_status rpg_suppose(rpg_world *world, const rpg_change *change);
/* Has conditions, auras and resources follow what has been supposed. */
void rpg_settle_supposed(rpg_world *world);
/* What a settle makes of the resource, whose maximum has moved. `cell` is up to date. */
rpg_number rpg_supposed_resource(const rpg_entity *entity, const rpg_value *resource,
                                 const rpg_cell *cell, rpg_number maximum);
void rpg_undo_supposed(rpg_world *world);
/* The effect has been created, and is not attached. */
void rpg_suppose_added(rpg_world *world, rpg_effect *effect);
void rpg_suppose_hidden(rpg_world *world, rpg_effect *effect);
/* Gives it the draft's numbers and stacks. Its source and its timers stay. */
void rpg_suppose_updated(rpg_world *world, rpg_effect *effect, const rpg_effect *draft);
/* The same for its numbers alone. */
void rpg_suppose_numbers(rpg_world *world, rpg_effect *effect, const rpg_number *numbers);
void rpg_suppose_applied(rpg_world *world, rpg_entity *entity, const rpg_application *application);

/* ---- auras.c ---- */

/* Whether one has come, gone or changed its params since the last tick; or reaches nobody. */
bool rpg_auras_may_be_behind(rpg_world *world, const rpg_entity *carrier);
/* One round of a settle: has the buffs that the entity's auras give to itself follow them. */
void rpg_follow_own_auras(rpg_world *world, rpg_mask changed);
/* The others that the carrier's auras reach or have reached, oldest first, each once. */
rpg_sort_buffer rpg_list_aura_neighbours(rpg_world *world, const rpg_entity *carrier);
/* Has the buffs that the carrier's auras give to the innermost what-if's entity follow them. */
void rpg_follow_auras_of(rpg_world *world, const rpg_entity *carrier);

/* ---- live.c ---- */

/* A live buff's numbers, with what it would now capture from its source. */
typedef struct rpg_recapture {
  const struct rpg_recapture *next;
  rpg_effect *buff;
  rpg_number numbers[];
} rpg_recapture;

/* For one of an entity's dependants. */
bool rpg_follows_source(const rpg_effect *buff);
/* Whether one would read another number from the source than it has. */
bool rpg_live_buffs_are_behind(rpg_world *world, rpg_entity *source);
/* Lists those, for the innermost what-if's entity. The list lasts as long as that what-if. */
rpg_status rpg_list_recaptures(rpg_world *world, bool of_others_too, const rpg_recapture **first);

/* ---- equipment.c ---- */

/* For RPG_CHANGE_EQUIP and RPG_CHANGE_UNEQUIP. */
rpg_status rpg_suppose_equipment(rpg_world *world, const rpg_change *change);

/* ---- prediction.c ---- */

bool rpg_has_predictable_hooks(rpg_world *world, const rpg_entity *entity);
/* `which` is RPG_ON_EQUIPPED or RPG_ON_UNEQUIPPED. */
void rpg_run_predictable_hooks(rpg_world *world, rpg_gear *gear, rpg_built_in_event_type which);

static inline bool rpg_is_predicting_for(const rpg_world *world, rpg_entity_id entity) {
  const rpg_supposition *self = world == NULL ? NULL : world->what_ifs.innermost;
  return self != NULL && self->is_predicting &&
         RPG_LOOK_UP(world, entity, RPG_OBJECT_ENTITY) == self->entity;
}

/* ---- differences.c ---- */

/* The stats whose own formulas read the value, and those with the tag. Null for none. */
const rpg_age_list *rpg_stats_made_of(rpg_world *world, const rpg_value *value);
const rpg_age_list *rpg_stats_with_tag(rpg_world *world, const rpg_symbol *tag);

/* Lists every stat that may differ in `differences`, with its value now as `after`; and gives those
 * stats. */
rpg_sort_buffer rpg_differences_begin(rpg_world *world);
/* Once all is undone: adds `before`, and keeps those that do differ. */
void rpg_differences_end(rpg_world *world, rpg_entity *entity, rpg_sort_buffer stats);
/* Has `differences` start from where `others` end, in place of where both start. */
void rpg_differences_rebase(rpg_world *world, rpg_stat_difference_list others);

#endif
