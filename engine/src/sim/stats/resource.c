/* Assigning and filling resources, and making them follow their maximum. */
#include "sim/stats/resource.h"

#include "sim/abilities/cooldown.h"
#include "sim/combat/death.h"
#include "sim/stats/motion.h"
#include "sim/stats/settle.h"

static rpg_status assign_resource(rpg_world *world, rpg_entity *entity, rpg_value *resource,
                                  rpg_number number) {
  if (rpg_is_life_of_corpse(entity, resource))
    return RPG_REFUSED_DEAD;
  rpg_cell *cell = rpg_resource_cell(world, entity, resource);
  if (cell == NULL)
    return RPG_OK;
  /* A maximum that has dipped in the middle of a call takes nothing before the call settles. */
  rpg_number bounded = rpg_max(number, 0);
  if (bounded > cell->maximum) {
    const rpg_number maximum = rpg_maximum(world, entity, resource);
    cell = rpg_cell_of(entity, resource);
    bounded = rpg_min(bounded, rpg_max(maximum, cell->maximum));
  }
  rpg_hold(entity);
  rpg_resource_write(world, entity, resource, cell, bounded);
  if (resource->is_life && bounded == 0)
    rpg_die_if_out_of_life(world, entity);
  rpg_unhold(world, entity);
  return RPG_OK;
}

rpg_status rpg_assign(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_number number) {
  if (value->kind == RPG_VALUE_RESOURCE)
    return assign_resource(world, entity, value, number);
  if (value->cooldown != NULL)
    rpg_cooldown_assign(world, entity, value, number);
  else
    rpg_store(world, entity, value, number);
  return RPG_OK;
}

/* ---- Filling ---- */

/* Regeneration also wakes when the resource is spent, and when its owner is revived. */
rpg_mask rpg_resource_settle_inputs(const rpg_world *world, const rpg_value *resource) {
  const rpg_mask wakers = resource->bit | rpg_built_in(world, RPG_VALUE_ALIVE)->bit;
  return resource->inputs | (resource->regen == NULL ? 0 : wakers);
}

void rpg_resources_enrol(rpg_world *world, rpg_entity *entity) {
  rpg_charge_walk(world, world->definitions.resources.count);
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_value *resource = world->definitions.resources.items[i];
    const bool wanted = !resource->each.given || rpg_each_selects(resource->each, entity);
    rpg_cell *cell = rpg_resource_cell(world, entity, resource);
    if (wanted && cell == NULL) {
      const rpg_number maximum = rpg_maximum(world, entity, resource);
      cell = rpg_cell_open(world, entity, resource->key, 0);
      cell->maximum = maximum;
      cell->flags |= RPG_CELL_PRESENT | RPG_CELL_UNFILLED;
      rpg_take_interest(entity, RPG_CHANNEL_SETTLE, rpg_resource_settle_inputs(world, resource));
    } else if (!wanted && cell != NULL) {
      rpg_resource_write(world, entity, resource, cell, 0);
      rpg_cell_clear(cell, RPG_CELL_PRESENT);
      RPG_EACH (rpg_motion, motion, cell->motions, in_cell) {
        rpg_motion_resume_steps(world, motion);
        if (motion->kind == RPG_MOTION_REGENERATION)
          rpg_motion_end(world, motion);
      }
    }
  }
}

static rpg_number starting_value(const rpg_value *resource, const rpg_number_list *given,
                                 rpg_number maximum) {
  for (size_t i = given == NULL ? 0 : given->count; i > 0; i--)
    if (given->items[i - 1].name.index == resource->definition.symbol->name.index)
      return given->items[i - 1].value;
  if (resource->initial != RPG_NONE)
    return resource->initial;
  return resource->max == NULL ? 0 : maximum;
}

void rpg_resources_fill(rpg_world *world, rpg_entity *entity, const rpg_number_list *given,
                        bool final) {
  if (entity->spawning && given == NULL)
    return; /* the spawn that is in progress knows what was given */
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_value *resource = world->definitions.resources.items[i];
    const rpg_cell *unfilled = rpg_resource_cell(world, entity, resource);
    if (unfilled == NULL || (unfilled->flags & RPG_CELL_UNFILLED) == 0)
      continue;
    const rpg_number maximum = rpg_maximum(world, entity, resource);
    const bool is_corpse = rpg_is_life_of_corpse(entity, resource);
    const rpg_number start = is_corpse ? 0 : starting_value(resource, given, maximum);
    rpg_cell *cell = rpg_cell_of(entity, resource);
    cell->maximum = maximum;
    rpg_resource_write(world, entity, resource, cell, rpg_clamp(start, 0, maximum));
    if (!final)
      cell->flags |= RPG_CELL_UNFILLED;
    if (resource->regen != NULL || cell->value == 0)
      rpg_mark(world, entity, RPG_CHANNEL_SETTLE, resource->bit);
  }
}

void rpg_resources_catch_up(rpg_world *world, rpg_entity *entity, void *unused) {
  (void)unused;
  rpg_resources_enrol(world, entity);
  rpg_resources_fill(world, entity, NULL, true);
}

/* ---- Following ---- */

rpg_number rpg_resource_following(const rpg_value *resource, const rpg_cell *cell,
                                  rpg_number maximum) {
  const rpg_number value = cell->value;
  switch (resource->on_max_change) {
  case RPG_FOLLOW_RATIO: /* rounding alone never empties it */
    return rpg_max(rpg_scale(value, maximum, cell->maximum), rpg_min(value, 1));
  case RPG_FOLLOW_SHIFT:
    return rpg_max(rpg_add(value, maximum - cell->maximum), rpg_min(value, RPG_ONE));
  default:
    return value;
  }
}

static void follow(rpg_world *world, rpg_entity *entity, rpg_value *resource, rpg_cell *cell,
                   rpg_number maximum) {
  rpg_number value = cell->value;
  if ((cell->flags & RPG_CELL_CLAMPED) != 0) {
    rpg_set_message(world, "the maximum of '%s' keeps moving as '%s' follows it",
                    rpg_value_name(resource), rpg_value_name(resource));
    rpg_file_report(world, RPG_ERROR_LOOP, NULL, entity, rpg_error_message(world), NULL);
  } else if ((cell->flags & RPG_CELL_FOLLOWED) != 0 || rpg_is_life_of_corpse(entity, resource)) {
    value = rpg_min(value, maximum);
    cell->flags |= (cell->flags & RPG_CELL_FOLLOWED) != 0 ? RPG_CELL_CLAMPED : RPG_CELL_FOLLOWED;
  } else {
    value = rpg_min(rpg_resource_following(resource, cell, maximum), maximum);
    cell->flags |= RPG_CELL_FOLLOWED;
  }
  cell->maximum = maximum;
  rpg_resource_write(world, entity, resource, cell, value);
  rpg_cell_clear(cell, RPG_CELL_OVERFULL);
  if (value > maximum)
    cell->flags |= RPG_CELL_OVERFULL;
}

bool rpg_resources_follow(rpg_world *world, rpg_entity *entity, rpg_mask changed) {
  bool moved = false;
  rpg_charge_cache_miss(world, world->definitions.resources.count);
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_value *resource = world->definitions.resources.items[i];
    /* A reload can move a maximum that has no inputs. */
    if (((rpg_inputs_of(resource->max) | RPG_MASK_POLLED) & changed) == 0 ||
        !rpg_has_resource(entity, resource))
      continue;
    const rpg_number maximum = rpg_maximum(world, entity, resource);
    rpg_cell *cell = rpg_current_cell(world, entity, resource);
    if (maximum != cell->maximum) {
      follow(world, entity, resource, cell, maximum);
      moved = true;
    } else if (cell->value > maximum &&
               (cell->flags & (RPG_CELL_CLAMPED | RPG_CELL_OVERFULL)) == 0) {
      /* It was filled while the maximum stood higher, in the middle of the call. */
      rpg_resource_write(world, entity, resource, cell, maximum);
    }
  }
  return moved;
}

void rpg_resources_end_following(rpg_world *world, rpg_entity *entity) {
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_cell *cell = rpg_cell_of(entity, world->definitions.resources.items[i]);
    if (cell != NULL)
      rpg_cell_clear(cell, RPG_CELL_FOLLOWED | RPG_CELL_CLAMPED);
  }
}
