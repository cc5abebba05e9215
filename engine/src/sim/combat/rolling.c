/* The steps that roll a hit's amounts. */
#include "sim/combat/explain.h"
#include "sim/combat/parts.h"
#include "sim/combat/steps.h"
#include "sim/effects/hooks.h"

#include <string.h>

static rpg_number roll_between(rpg_world *world, rpg_number low, rpg_number high) {
  if (low >= high)
    return rpg_max(0, low);
  const bool is_whole = low % RPG_ONE == 0 && high % RPG_ONE == 0;
  return rpg_max(0, is_whole ? RPG_INT(rpg_random_between(world, low / RPG_ONE, high / RPG_ONE))
                             : rpg_random_between(world, low, high));
}

/* What a hit was given for one type. Both ends are RPG_NONE once a step has taken it. */
typedef struct rpg_range {
  rpg_number low, high;
} rpg_range;

static const rpg_range NO_RANGE = {RPG_NONE, RPG_NONE};

static RPG_INLINE rpg_range take_range(rpg_range *ranges, uint32_t type) {
  if (ranges == NULL)
    return NO_RANGE;
  const rpg_range range = ranges[type];
  ranges[type] = NO_RANGE;
  return range;
}

/* A given end replaces the base of a stat, and is added to anything else. */
static RPG_INLINE rpg_number end_of_range(rpg_context *of_part, rpg_part_formula end,
                                          rpg_number given) {
  if (given == RPG_NONE)
    return rpg_run_by_part(of_part, end);
  rpg_value *stat = end.is_name ? rpg_named_value(of_part->world, end, of_part->type) : NULL;
  return stat != NULL && stat->kind == RPG_VALUE_STAT
             ? rpg_read_from_base(of_part->world, of_part->entity, stat, given, of_part->situation)
             : rpg_add(given, rpg_run_by_part(of_part, end));
}

RPG_OUT_OF_LINE void rpg_roll_parts(rpg_context *of_part, rpg_event_instance *hit,
                                    const rpg_event_changes *changes) {
  rpg_world *world = of_part->world;
  rpg_number *parts = rpg_event_instance_parts(hit);
  rpg_range *const ranges = hit->work->ranges;
  const rpg_part_formula least = rpg_part_formula_of(changes->roll_min);
  const rpg_part_formula most = rpg_part_formula_of(changes->roll_max);
  const rpg_type_span types = rpg_types_of(hit, changes->type);
  const bool *is_unused = rpg_unused_types_of(world, changes->not_rolled, least, most);
  for (uint32_t i = types.first; i < types.end; i++) {
    const rpg_range given = take_range(ranges, i);
    if (is_unused[i] && (given.low == RPG_NONE || (given.low | given.high) == 0))
      continue;
    rpg_consider_part(of_part, rpg_damage_type_at(world, i), parts[i]);

    const rpg_number low = end_of_range(of_part, least, given.low);
    const rpg_number high = end_of_range(of_part, most, given.high);
    parts[i] = rpg_add(parts[i], roll_between(world, low, high));
  }
}

RPG_OUT_OF_LINE static void roll_with_given_ranges(rpg_world *world, rpg_list steps,
                                                   rpg_event_instance *hit) {
  const rpg_hit_def *given = hit->work->given->compound;
  rpg_range ranges[RPG_MAX_DAMAGE_TYPES];
  memset(ranges, 0, hit->event.part_count * sizeof *ranges);
  for (size_t i = 0; i < given->range_count; i++) {
    const rpg_definition *type =
        rpg_definition_named(world->names, RPG_DEFINITION_DAMAGE_TYPE, given->ranges[i].type);
    rpg_range *sum = &ranges[type->index];
    *sum = (rpg_range){rpg_add(sum->low, given->ranges[i].low),
                       rpg_add(sum->high, given->ranges[i].high)};
  }
  hit->work->ranges = ranges;
  rpg_dispatch_list(world, steps, hit);
  hit->work->ranges = NULL;
  rpg_number *parts = rpg_event_instance_parts(hit);
  bool has_rolled = false;
  for (uint32_t i = 0; i < hit->event.part_count; i++) {
    if (ranges[i].low != RPG_NONE && ranges[i].high != 0) {
      parts[i] = rpg_add(parts[i], roll_between(world, ranges[i].low, ranges[i].high));
      has_rolled = true;
    }
  }
  if (has_rolled) {
    rpg_event_instance_sum_parts(world, hit);
    RPG_NOTE_STEP(world, hit, "range", NULL, NULL);
  }
}

void rpg_roll_hit(rpg_world *world, rpg_event_instance *hit) {
  const rpg_list steps = rpg_keyed_list_at(hit->source, RPG_ROLL_LIST);
  if (hit->work->given->compound->ranges != NULL)
    roll_with_given_ranges(world, steps, hit);
  else
    rpg_dispatch_list(world, steps, hit);
}
