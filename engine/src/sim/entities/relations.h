/* The relations between teams.
 *
 * A team is its own ally, and by default every other's enemy. The world lists only the pairs that
 * differ from that, in order of their teams, so equal relations give equal saves and checksums. */
#ifndef RPG_RELATIONS_H
#define RPG_RELATIONS_H

#include "core/world.h"

/* Enough for every pair of 181 teams. It bounds what one insertion can move. */
enum { RPG_MAX_TEAM_PAIRS = 1 << 14 };

/* Of two teams that differ. */
rpg_relation rpg_listed_relation(const rpg_world *world, rpg_number team, rpg_number other);

static inline rpg_relation rpg_relation_of(const rpg_world *world, rpg_number team,
                                           rpg_number other) {
  if (team == other)
    return RPG_RELATION_ALLIES;
  return world->relations.count == 0 ? RPG_RELATION_ENEMIES
                                     : rpg_listed_relation(world, team, other);
}

/* Whether an aura or query of `team` takes the members of `other`. */
static inline bool rpg_affects_team(const rpg_world *world, rpg_affects affects, rpg_number team,
                                    rpg_number other) {
  if (affects == RPG_AFFECTS_ALL)
    return true;
  return rpg_relation_of(world, team, other) == (affects == RPG_AFFECTS_ALLIES ? RPG_RELATION_ALLIES
                                                 : affects == RPG_AFFECTS_ENEMIES
                                                     ? RPG_RELATION_ENEMIES
                                                     : RPG_RELATION_NEUTRAL);
}

/* As rpg_set_relation(), inside a call. */
rpg_status rpg_relation_store(rpg_world *world, rpg_number team, rpg_number other,
                              rpg_relation relation);

#endif
