/* The integrity check. It finds every object from the world's roots, counting the references to
 * each on the way, and then asks of each what must be true between calls. */
#ifndef RPG_CHECK_H
#define RPG_CHECK_H

#include "core/world.h"

typedef struct rpg_checker {
  rpg_world *world;
  const char *fault; /* the first */
  const rpg_entity *entity, *faulty_entity;
  rpg_map references; /* an object's or event instance's address -> those found to it */
  RPG_ARRAY(rpg_object *) objects; /* in order of discovery */
  RPG_ARRAY(rpg_event_instance *) records;
  size_t timers, waiting_runs, held_triggers, lingering_aura_targets, auras;
} rpg_checker;

static inline void rpg_expect(rpg_checker *checker, bool holds, const char *invariant) {
  if (!holds && checker->fault == NULL) {
    checker->fault = invariant;
    checker->faulty_entity = checker->entity;
  }
}

/* Its length, having checked that its links agree in both directions. */
size_t rpg_check_list(rpg_checker *checker, rpg_list list);
/* A reference to an object or an event instance has been found. Both ignore null. */
void rpg_check_reference(rpg_checker *checker, void *object);
void rpg_check_event_instance(rpg_checker *checker, rpg_event_instance *instance);

/* check_entity.c: each counts the references that the object holds. */
void rpg_check_entity(rpg_checker *checker, rpg_entity *entity);
void rpg_check_effect(rpg_checker *checker, const rpg_effect *effect);
void rpg_check_run(rpg_checker *checker, const rpg_run *run);

#endif
