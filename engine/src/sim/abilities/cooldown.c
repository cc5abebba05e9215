/* Spending a cooldown's charges, and bringing them back. */
#include "sim/abilities/cooldown.h"

#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"

/* A change is spread by a walk over the cells, so an entity that goes through hundreds of abilities
 * does not keep those of each. */
enum { MANY_CELLS = 64 };

rpg_number rpg_cooldown_rate(rpg_world *world, rpg_entity *entity, const rpg_value *ready_in) {
  rpg_value *rate = rpg_cooldown_rate_stat(world);
  rpg_observe(world, entity, rate);
  return rpg_read_in(world, entity, rate, (rpg_situation){.tags = ready_in->implied_tags});
}

static rpg_number read(rpg_world *world, rpg_entity *entity, const rpg_symbol *value) {
  return rpg_read_without_caching(world, entity, rpg_value_of(value));
}

static bool is_idle(const rpg_world *world, const rpg_cell *cell) {
  return cell->value == 0 && rpg_cell_value(world, cell)->cooldown != NULL &&
         cell->motions.first == NULL && rpg_carry_over_since(world, cell->ended) == RPG_NONE;
}

/* Stores the state, and starts or ends the motion. A `left` of 0 or less brings the next charge
 * back, and the rest of it goes on to the charges after that one. */
static void store(rpg_world *world, rpg_entity *entity, const rpg_cooldown *cooldown,
                  rpg_number spent, rpg_number left) {
  rpg_value *ready_in = rpg_value_of(cooldown->ready_in);
  if (spent > 0 && left <= 0) {
    const rpg_number duration = spent > RPG_ONE ? read(world, entity, cooldown->duration) : 0;
    const rpg_number back =
        duration <= 0 ? spent : RPG_INT(rpg_min(-left / duration, RPG_NEVER - 1) + 1);
    left = duration <= 0 ? 0 : duration - -left % duration;
    spent -= back;
    RPG_TRACE(world, entity, "ability", "'%s' has a charge back", ready_in->ability->text);
  }
  rpg_motion *motion = rpg_motion_on(entity, ready_in, RPG_MOTION_COOLDOWN);
  const bool starts = spent > 0 && motion == NULL;
  if (starts) {
    if (entity->cell_count > MANY_CELLS && entity->spare_cells < 2)
      rpg_cells_drop(world, entity, is_idle);
    motion = rpg_motion_create(world, entity, ready_in, RPG_MOTION_COOLDOWN);
  } else if (spent <= 0 && motion != NULL) {
    rpg_motion_end(world, motion);
  }
  rpg_store(world, entity, ready_in, spent > 0 ? left : 0);
  rpg_store(world, entity, rpg_value_of(cooldown->spent), rpg_max(0, spent));
  if (starts)
    rpg_motion_start(world, motion);
}

/* Starts the clock, unless it is running. */
static void set_spent(rpg_world *world, rpg_entity *entity, const rpg_cooldown *cooldown,
                      rpg_number spent, rpg_number carry_over) {
  rpg_value *ready_in = rpg_value_of(cooldown->ready_in);
  rpg_number left = rpg_read(world, entity, ready_in);
  if (left <= 0 && spent > 0) {
    left = read(world, entity, cooldown->duration);
    if (carry_over > 0 && left > 0) {
      const rpg_number rate = rpg_max(0, rpg_cooldown_rate(world, entity, ready_in));
      /* It takes a tick at least, as every time does. */
      left = rpg_max(1, left - rpg_scale(rate, carry_over, world->settings.tick_rate));
    }
  }
  store(world, entity, cooldown, left > 0 ? spent : 0, left);
}

void rpg_cooldown_spend(rpg_world *world, rpg_entity *entity, const rpg_cooldown *cooldown,
                        rpg_number carry_over) {
  set_spent(world, entity, cooldown, rpg_add(read(world, entity, cooldown->spent), RPG_ONE),
            carry_over);
}

void rpg_cooldown_arrive(rpg_world *world, rpg_motion *motion, rpg_number overshoot) {
  rpg_entity *entity = motion->entity;
  const rpg_cooldown *cooldown = motion->value->cooldown;
  const rpg_number carry_over =
      overshoot == 0 ? 0 : rpg_divide(overshoot, rpg_max(1, motion->stride));
  rpg_cell_of(entity, motion->value)->ended =
      RPG_INT(world->now) - rpg_min(carry_over, RPG_ONE - 1);
  motion->remainder = 0;
  store(world, entity, cooldown, read(world, entity, cooldown->spent), -overshoot);
}

void rpg_cooldown_assign(rpg_world *world, rpg_entity *entity, rpg_value *value,
                         rpg_number number) {
  const rpg_cooldown *cooldown = value->cooldown;
  if (value->definition.symbol == cooldown->spent) {
    set_spent(world, entity, cooldown, number, 0);
    return;
  }
  /* Time on the clock is a charge on its way back. */
  const rpg_number spent = read(world, entity, cooldown->spent);
  store(world, entity, cooldown, spent <= 0 && number > 0 ? RPG_ONE : spent, number);
}

void rpg_cooldown_skip(rpg_world *world, const rpg_motion *motion, rpg_number seconds) {
  rpg_entity *entity = motion->entity;
  const rpg_number rate = rpg_max(0, rpg_cooldown_rate(world, entity, motion->value));
  const rpg_number left = rpg_read(world, entity, motion->value);
  rpg_cooldown_assign(world, entity, motion->value,
                      rpg_subtract(left, rpg_multiply(seconds, rate)));
}

bool rpg_cooldown_is_consistent(rpg_world *world, rpg_entity *entity,
                                const rpg_cooldown *cooldown) {
  const rpg_number spent = read(world, entity, cooldown->spent);
  const rpg_number left = read(world, entity, cooldown->ready_in);
  return rpg_motion_on(entity, rpg_value_of(cooldown->ready_in), RPG_MOTION_COOLDOWN) == NULL
             ? spent == 0 && left == 0
             : spent > 0 && left > 0;
}

void rpg_cooldowns_catch_up(rpg_world *world, rpg_entity *entity) {
  for (uint32_t i = 0; i < entity->cell_count; i++) {
    const rpg_cooldown *cooldown = rpg_cell_value(world, &entity->cells[i])->cooldown;
    if (cooldown != NULL && !rpg_cooldown_is_consistent(world, entity, cooldown)) {
      set_spent(world, entity, cooldown, read(world, entity, cooldown->spent), 0);
      i = UINT32_MAX; /* that may have moved the cells, so start over */
    }
  }
}
