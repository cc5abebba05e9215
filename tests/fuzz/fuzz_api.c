/* Random API calls, whose callbacks call back in (engine/chaos.h), as the input chooses.
 *
 * Between them come calls with outlandish arguments, and spells without memory. */
#include "../engine/chaos.h"
#include "fuzz.h"

#include "core/world.h"

#include <string.h>

enum { MOST_STEPS = 200, FORMULA_SIZE = 32 };
/* The integrity check takes longer than many steps, and drops the running totals. */
enum { STEPS_PER_CHECK = 16 };

static uint8_t next_byte(chaos *self) {
  if (self->choice_count == 0)
    return 0;
  self->choice_count--;
  return *self->choices++;
}

#define ANY(self, array) ((array)[next_byte(self) % RPG_COUNT(array)])

static rpg_number any_number(chaos *self) {
  static const rpg_number NUMBERS[] = {
      0,         1,        -1,         RPG_ONE,        -RPG_ONE,       RPG_INT(3),
      INT64_MAX, RPG_NONE, RPG_INT(9), RPG_NUMBER_MAX, RPG_NUMBER_MIN, RPG_NUMBER_MAX / 2};
  return ANY(self, NUMBERS);
}

static int32_t any_count(chaos *self) {
  static const int32_t COUNTS[] = {1, 0, -1, 2, INT32_MAX, INT32_MIN};
  return ANY(self, COUNTS);
}

/* A name of any kind, or one that is stale. */
static rpg_name any_name(chaos *self) {
  const uint32_t index = next_byte(self);
  const rpg_names *names = self->world->names;
  return index < names->symbols.count ? names->symbols.items[index]->name : (rpg_name){index, 77};
}

static rpg_name any_ability(chaos *self) {
  static const char *const ABILITIES[] = {"jab", "bolt", "drain", "stance", "global"};
  return rpg_intern(self->world, ANY(self, ABILITIES));
}

/* An object of any kind, live or not. */
static rpg_handle any_handle(chaos *self) {
  const rpg_objects *objects = &self->world->objects;
  const uint32_t index = next_byte(self) % (rpg_slots_end(objects) + 1);
  const rpg_object *object = rpg_object_in_slot(objects, index);
  return object != NULL ? rpg_objects_handle(objects, object)
                        : (rpg_handle){index, next_byte(self) % 2U};
}

static rpg_entity_id any_entity(chaos *self) {
  const rpg_handle handle = any_handle(self);
  const rpg_entity_id entity = rpg_entity_by_number(self->world, next_byte(self) % 8);
  return RPG_IS_NULL(entity) ? (rpg_entity_id){handle.index, handle.generation} : entity;
}

static const char *any_formula(chaos *self, char text[FORMULA_SIZE]) {
  static const char *const FORMULAS[] = {"9e12", "-9e12", "0.000001", "attack ^ armor", "x", NULL};
  const char *formula = ANY(self, FORMULAS);
  size_t length = 0;
  while (formula == NULL && length < FORMULA_SIZE - 1 && (text[length] = (char)next_byte(self)))
    length++;
  text[length] = '\0';
  return formula == NULL ? text : formula;
}

static void strain_effect(chaos *self) {
  static rpg_status (*const SETTERS[])(rpg_world *, rpg_effect_id, rpg_number) = {
      rpg_set_remaining, rpg_set_period, rpg_set_shield};
  const rpg_handle handle = any_handle(self);
  const rpg_effect_id effect = {handle.index, handle.generation};
  const rpg_number number = any_number(self);
  rpg_effect_info info;
  (void)ANY(self, SETTERS)(self->world, effect, number);
  (void)rpg_add_stacks(self->world, effect, any_count(self));
  (void)rpg_inspect_effect(self->world, effect, &info);
}

static void strain_entity(chaos *self) {
  rpg_world *world = self->world;
  const rpg_entity_id entity = any_entity(self);
  const rpg_entity_id other = any_entity(self);
  const rpg_name name = any_name(self);
  const rpg_number number = any_number(self);
  char text[FORMULA_SIZE];
  switch (next_byte(self) % 15) {
  case 0:
    (void)rpg_set(world, entity, name, number);
    break;
  case 1:
    (void)rpg_set_base(world, entity, name, number);
    break;
  case 2:
    (void)rpg_apply(world, entity, name,
                    &(rpg_apply_def){.size = sizeof(rpg_apply_def),
                                     .source = other,
                                     .stacks = any_count(self),
                                     .duration = number},
                    NULL);
    break;
  case 3:
    (void)rpg_damage(world, entity,
                     &(rpg_hit_def){.size = sizeof(rpg_hit_def), .amount = number, .source = other},
                     NULL);
    break;
  case 4:
    (void)rpg_heal(world, entity,
                   &(rpg_heal_def){.size = sizeof(rpg_heal_def), .amount = number, .source = other},
                   NULL);
    break;
  case 5:
    (void)rpg_revive(world, entity, number);
    break;
  case 6:
    (void)rpg_emit_after(world, entity, number, name, NULL, NULL);
    break;
  case 7:
    (void)rpg_chase(world, entity, name,
                    &(rpg_chase_def){.size = sizeof(rpg_chase_def),
                                     .target = any_formula(self, text),
                                     .rate = number == RPG_NONE ? "9e12" : NULL,
                                     .duration = number});
    break;
  case 8: {
    rpg_modifier_def def = rpg_default_modifier_def();
    def.stat = rpg_name_text(world, name);
    def.operation = (rpg_operation)(next_byte(self) % (RPG_OPERATIONS + 1));
    def.part = (rpg_part)(next_byte(self) % 4);
    def.formula = any_formula(self, text);
    def.priority = number;
    (void)rpg_modify(world, entity, (rpg_modifier_list){&def, 1}, NULL, NULL);
    break;
  }
  case 9:
    (void)rpg_near(world, (rpg_point){.x = any_number(self)}, number, (rpg_name){0}, other, NULL);
    break;
  case 10:
    (void)rpg_eval(world, entity, any_formula(self, text), NULL, NULL);
    (void)rpg_explain(world, entity, name, NULL, NULL);
    break;
  case 11:
    (void)rpg_use_ability(world, entity, any_ability(self),
                          number == 0 ? &(rpg_target){.entity = other}
                                      : &(rpg_target){.is_point = true, .point.x = number},
                          NULL);
    break;
  case 12:
    (void)rpg_learn_ability(world, entity, any_ability(self), number);
    (void)rpg_reset_cooldown(world, other, name);
    break;
  case 13: {
    const rpg_damage_range range = {rpg_intern(world, "fire"), number, any_number(self)};
    const rpg_hit_def hit = {
        .size = sizeof hit, .source = other, .roll = true, .ranges = &range, .range_count = 1};
    (void)rpg_explain_damage(world, entity, &hit, NULL);
    (void)rpg_expected_damage(world, entity, &hit, NULL);
    (void)rpg_damage(world, entity, &hit, NULL);
    break;
  }
  default:
    (void)rpg_remove(world, any_handle(self));
  }
}

static void take_step(chaos *self) {
  const uint8_t choice = next_byte(self) % 16;
  if (choice < 6) {
    chaos_act(self);
  } else if (choice < 9) {
    REQUIRE(rpg_tick(self->world) == RPG_OK);
  } else if (choice < 14) {
    strain_entity(self);
  } else if (choice == 14) {
    strain_effect(self);
  } else {
    const uint8_t allocations = next_byte(self);
    (void)rpg_heap_exhaust_after(self->world->heap, allocations < 64 ? allocations : 0);
  }
}

static void require_whole(const chaos *self) {
  require_that(self->fault == NULL, self->fault);
  require_that(rpg_world_check(self->world) == RPG_OK, rpg_error_message(self->world));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  chaos self = {.choices = data, .choice_count = size};
  rpg_world_def def = rpg_default_world_def();
  def.seed = next_byte(&self);
  def.tick_rate = RPG_ONE;
  def.limits.memory = 16 << 20;
  def.limits.nesting = 1 + next_byte(&self) % 8U;
  def.limits.cascade_calls = 100;
  def.limits.generations = 4;
  def.limits.tick_events = 60;
  def.limits.tick_instructions = (uint64_t)(next_byte(&self) % 4) * 1000;
  def.limits.effects_per_entity = def.limits.waiting_runs = 24;
  def.limits.held_triggers = def.limits.timers = def.limits.displays = 8;
  REQUIRE(rpg_world_create(&def, &self.world) == RPG_OK);

  /* The content comes from the seed, which leaves the input to the play. */
  const size_t choice_count = self.choice_count;
  self.choice_count = 0;
  chaos_begin(&self);
  self.choice_count = choice_count;
  self.eagerness = next_byte(&self) % 40;
  for (int step = 0; step < MOST_STEPS && self.choice_count > 0; step++) {
    take_step(&self);
    if (step % STEPS_PER_CHECK == STEPS_PER_CHECK - 1)
      require_whole(&self);
  }
  require_whole(&self);
  (void)rpg_heap_exhaust_after(self.world->heap, 0);
  chaos_end(&self);
  require_whole(&self);
  REQUIRE(self.starts == self.finishes);
  rpg_world_destroy(self.world);
  return 0;
}
