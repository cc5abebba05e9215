/* Setting and reading the relations between teams. */
#include "sim/entities/relations.h"

#include "sim/entities/api_entry.h"

#include <assert.h>
#include <string.h>

enum { PAIRS_MOVED_PER_INSTRUCTION = 4 };

/* Whether the pair is listed. `*place` is where it is, or belongs. */
static bool find_pair(const rpg_world *world, rpg_number team, rpg_number other, uint32_t *place) {
  assert(team != other);
  const rpg_number low = rpg_min(team, other);
  const rpg_number high = rpg_max(team, other);
  *place = 0;
  for (uint32_t end = world->relations.count; *place < end;) {
    const uint32_t middle = (*place + end) / 2;
    const rpg_team_pair *pair = &world->relations.items[middle];
    if (pair->low == low && pair->high == high) {
      *place = middle;
      return true;
    }
    if (pair->low != low ? pair->low < low : pair->high < high)
      *place = middle + 1;
    else
      end = middle;
  }
  return false;
}

rpg_relation rpg_listed_relation(const rpg_world *world, rpg_number team, rpg_number other) {
  uint32_t place = 0;
  return find_pair(world, team, other, &place) ? world->relations.items[place].relation
                                               : RPG_RELATION_ENEMIES;
}

/* Moves the end of the list, which makes or closes a gap. */
static void move_pairs(rpg_world *world, uint32_t from, uint32_t to) {
  const uint32_t count = world->relations.count - from;
  RPG_RESERVE(world->zone, world->relations, (size_t)to + count);
  rpg_team_pair *pairs = world->relations.items;
  memmove(pairs + to, pairs + from, count * sizeof *pairs);
  world->relations.count = to + count;
  rpg_charge_walk(world, count / PAIRS_MOVED_PER_INSTRUCTION);
}

static rpg_status need_teams(rpg_world *world, rpg_number team, rpg_number other) {
  RPG_TRY(rpg_need_number(world, team, "the team"));
  return rpg_need_number(world, other, "the other team");
}

rpg_status rpg_relation_store(rpg_world *world, rpg_number team, rpg_number other,
                              rpg_relation relation) {
  RPG_TRY(need_teams(world, team, other));
  RPG_TRY(rpg_need_choice(world, relation, RPG_RELATION_NEUTRAL, "the relation"));
  if (relation == rpg_relation_of(world, team, other))
    return RPG_OK;
  if (team == other) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "a team is always its own ally: give its members teams of their own");
  }
  uint32_t place = 0;
  if (!find_pair(world, team, other, &place)) {
    RPG_TRY(rpg_need_room(world, world->relations.count, RPG_MAX_TEAM_PAIRS,
                          "pairs of allied or neutral teams"));
    move_pairs(world, place, place + 1);
  }
  if (relation == RPG_RELATION_ENEMIES) {
    move_pairs(world, place + 1, place);
  } else {
    world->relations.items[place] =
        (rpg_team_pair){rpg_min(team, other), rpg_max(team, other), relation};
  }
  world->auras.stale = true;
  return RPG_OK;
}

rpg_status rpg_set_relation(rpg_world *world, rpg_number team, rpg_number other,
                            rpg_relation relation) {
  RPG_TRY(relation == RPG_RELATION_ENEMIES ? rpg_enter(world) : rpg_enter_to_grow(world));
  return rpg_leave(world, rpg_relation_store(world, team, other, relation));
}

rpg_status rpg_get_relation(rpg_world *world, rpg_number team, rpg_number other,
                            rpg_relation *relation) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(need_teams(world, team, other));
  RPG_OUT(relation, rpg_relation_of(world, team, other));
  return RPG_OK;
}
