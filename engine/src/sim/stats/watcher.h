/* Watchers: callbacks on a value that has really changed. */
#ifndef RPG_WATCHER_H
#define RPG_WATCHER_H

#include "sim/stats/value.h"

struct rpg_watcher {
  rpg_object object;
  rpg_node in_entity;
  rpg_entity *entity;
  rpg_effect *effect; /* or null */
  rpg_value *value;
  rpg_number
      last; /* the value at its last run, so that each call's `old` is the last one's `new` */
  /* The newest effect serial when the watcher was made. An effect's watcher has that effect's
   * serial, so that it keeps its place in the order when a load or reload makes it anew. */
  uint64_t newest_effect;
  uint64_t serial;       /* 0 for an effect's */
  rpg_callback callback; /* none while a load has yet to give it one */
  rpg_site *site;
  rpg_site own_site; /* for one that is no effect's */
};

/* `effect` and `site` are both null, or both an effect's. */
rpg_watcher *rpg_watcher_add(rpg_world *world, rpg_entity *entity, rpg_value *value,
                             rpg_callback callback, rpg_effect *effect, rpg_site *site);
/* Moves a watcher that is no effect's to where it would be, had it been made right after the effect
 * with this serial. */
void rpg_watcher_backdate(rpg_world *world, rpg_watcher *watcher, uint64_t newest_effect);
void rpg_watcher_remove(rpg_world *world, rpg_object *object);
/* In the order the values were declared, then oldest first. */
void rpg_watchers_run(rpg_world *world, rpg_entity *entity, rpg_mask changed);
/* Whether some value differs from what its watcher saw last. */
bool rpg_has_watcher_due(rpg_world *world, rpg_entity *entity);

#endif
