/* Finding the shape of a formula from its bytecode, and probing what the shape leaves open. */
#include "sim/combat/linearity.h"

#include "formula/code.h"
#include "sim/combat/steps.h"

#include <assert.h>

/* ---- Shapes ---- */

static bool is_amount(rpg_input input) {
  return input.source == RPG_INPUT_AMOUNT || input.source == RPG_INPUT_EVENT_NUMBER ||
         input.source == RPG_INPUT_EVENT_PART;
}

/* `formula` may be null. */
static bool reads_amounts(const rpg_formula *formula) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++)
    if (is_amount(formula->inputs[i]))
      return true;
  return false;
}

/* Of a sum, or of a choice between the two that no amount decides. */
static rpg_formula_shape either(rpg_formula_shape a, rpg_formula_shape b) {
  if (a == b)
    return a;
  return a == RPG_FORMULA_CURVED || b == RPG_FORMULA_CURVED ? RPG_FORMULA_CURVED
                                                            : RPG_FORMULA_AFFINE;
}

static rpg_formula_shape shape_of_result(rpg_opcode opcode, rpg_formula_shape value,
                                         rpg_formula_shape operand) {
  switch (opcode) {
  case RPG_CODE_LOAD:
  case RPG_CODE_PUSH:
    return operand;
  case RPG_CODE_ADD:
  case RPG_CODE_SUBTRACT:
    return either(value, operand);
  case RPG_CODE_NEGATE:
  case RPG_CODE_SKIP:
    return value;
  case RPG_CODE_MULTIPLY:
    if (value == RPG_FORMULA_CONSTANT)
      return operand;
    return operand == RPG_FORMULA_CONSTANT ? value : RPG_FORMULA_CURVED;
  case RPG_CODE_DIVIDE:
    return operand == RPG_FORMULA_CONSTANT ? value : RPG_FORMULA_CURVED;
  default:
    return value == RPG_FORMULA_CONSTANT && operand == RPG_FORMULA_CONSTANT ? value
                                                                            : RPG_FORMULA_CURVED;
  }
}

static rpg_formula_shape shape_of_input(rpg_input input, rpg_input_source variable) {
  if (input.source == variable &&
      (variable == RPG_INPUT_AMOUNT || input.index == offsetof(rpg_event, amount)))
    return RPG_FORMULA_PROPORTIONAL;
  return is_amount(input) ? RPG_FORMULA_CURVED : RPG_FORMULA_CONSTANT;
}

/* Interprets the code with shapes for numbers, through both sides of each `pick`. `variable` stands
 * for `amount` or for `ev.amount`. */
RPG_RARE static rpg_formula_shape find_shape(const rpg_formula *formula,
                                             rpg_input_source variable) {
  rpg_formula_shape stack[RPG_FORMULA_STACK_SIZE] = {0};
  struct {
    int64_t end;
    rpg_formula_shape first;
  } picks[RPG_FORMULA_STACK_SIZE] = {{0}};
  size_t height = 0;
  size_t open_picks = 0;
  rpg_formula_shape value = RPG_FORMULA_CONSTANT;
  for (uint32_t i = 0; i < formula->code_length; i++) {
    const rpg_instruction *step = &formula->code[i];
    rpg_formula_shape operand = RPG_FORMULA_CONSTANT;
    if (step->operand_kind == RPG_OPERAND_INPUT) {
      operand = shape_of_input(step->operand.input, variable);
    } else if (step->operand_kind == RPG_OPERAND_STACKED) {
      assert(height > 0);
      operand = value;
      value = stack[--height];
    }
    assert(height < RPG_COUNT(stack) || step->opcode != RPG_CODE_PUSH);
    assert(height > 0 || step->opcode != RPG_CODE_LENGTH);
    if (step->opcode == RPG_CODE_PUSH)
      stack[height++] = value;
    else if (step->opcode == RPG_CODE_LENGTH)
      value = either(value, stack[--height]);
    value = shape_of_result((rpg_opcode)step->opcode, value, operand);
    if (value == RPG_FORMULA_CURVED || (step->then != 0 && value != RPG_FORMULA_CONSTANT))
      return RPG_FORMULA_CURVED;
    if (step->opcode == RPG_CODE_SKIP) {
      assert(open_picks < RPG_COUNT(picks));
      picks[open_picks].end = i + step->operand.constant;
      picks[open_picks++].first = value;
    }
    while (open_picks > 0 && picks[open_picks - 1].end == i)
      value = either(value, picks[--open_picks].first);
  }
  assert(open_picks == 0);
  return value;
}

static rpg_formula_shape shape_of(const rpg_formula *formula, rpg_input_source variable,
                                  rpg_formula_shape *cache) {
  if (*cache == RPG_FORMULA_UNKNOWN)
    *cache = find_shape(formula, variable);
  return *cache;
}

/* ---- Probes ---- */

/* Whether `middle` is halfway between the two, but for rounding. */
static bool is_halfway(rpg_number first, rpg_number middle, rpg_number last) {
  const rpg_number bend = rpg_subtract(rpg_subtract(last, middle), rpg_subtract(middle, first));
  return last < RPG_NUMBER_MAX && rpg_magnitude(bend) <= 16 + (rpg_magnitude(middle) >> 24);
}

bool rpg_fires_regardless_of_amounts(const rpg_trigger_spec *trigger) {
  return !reads_amounts(trigger->when) && !reads_amounts(trigger->chance) &&
         !reads_amounts(trigger->cooldown);
}

/* An affine formula bends only where its result is raised to 0. */
static bool part_was_affine(rpg_context *context, rpg_trigger_spec *step,
                            const rpg_number *before) {
  const rpg_event_changes *changes = &step->changes;
  const rpg_formula_shape shape = shape_of(changes->part, RPG_INPUT_AMOUNT, &step->part_shape);
  if (shape != RPG_FORMULA_AFFINE)
    return shape != RPG_FORMULA_CURVED;
  if (changes->roll_min != NULL || changes->convert != NULL || changes->extra != NULL)
    return false; /* the formula did not see `before` */
  for (uint32_t i = 0; i < context->event->event.part_count; i++) {
    rpg_damage_type *type = rpg_damage_type_at(context->world, i);
    if (before[i] > 0 && (changes->type == NULL || changes->type == type) &&
        (rpg_run_for_part(context, changes->part, type, 0) < 0 ||
         rpg_run_for_part(context, changes->part, type, rpg_add(before[i], before[i])) < 0))
      return false;
  }
  return true;
}

bool rpg_step_was_affine(rpg_context *context, rpg_trigger_spec *step, const rpg_number *before) {
  const rpg_event_changes *changes = &step->changes;
  if (reads_amounts(changes->roll_min) || reads_amounts(changes->roll_max) ||
      reads_amounts(changes->convert) || reads_amounts(changes->extra))
    return false;
  /* A roll leaves the weights of the portions as they were, out of proportion to their part. */
  if (changes->roll_min != NULL && context->event->work->portions.count > 0)
    return false;
  /* Any other new amount is shared out by the parts' proportions, which vary. */
  if (changes->amount != NULL && shape_of(changes->amount, RPG_INPUT_EVENT_NUMBER,
                                          &step->amount_shape) != RPG_FORMULA_PROPORTIONAL)
    return false;
  return changes->part == NULL || part_was_affine(context, step, before);
}

/* A stat is affine in its base between a floor and a cap. Three points could lie on a line with one
 * at each of those, but four cannot. */
static bool scale_was_affine(rpg_world *world, const rpg_event_instance *hit, rpg_damage_type *type,
                             rpg_number part) {
  if (type->scale->round != RPG_ROUND_NONE)
    return false;
  const rpg_number at_zero = rpg_scale_part(world, hit, type, 0);
  const rpg_number at_mean = hit->event.parts[type->definition.index];
  /* What is added to a portion counts by that portion's share of the part, which varies. */
  return (at_zero == 0 || hit->work->portions.count == 0) &&
         is_halfway(at_zero, at_mean, rpg_scale_part(world, hit, type, rpg_add(part, part))) &&
         is_halfway(at_zero, rpg_scale_part(world, hit, type, part / 2), at_mean);
}

bool rpg_scaling_was_affine(rpg_world *world, const rpg_event_instance *hit,
                            const rpg_number *before) {
  for (uint32_t i = 0; i < hit->event.part_count; i++) {
    rpg_damage_type *type = rpg_damage_type_at(world, i);
    if (before[i] > 0 && type->scale != NULL && !scale_was_affine(world, hit, type, before[i]))
      return false;
  }
  return true;
}

bool rpg_mitigation_was_affine(rpg_world *world, const rpg_event_instance *hit,
                               const rpg_number *before) {
  for (uint32_t i = 0; i < hit->event.part_count; i++) {
    rpg_damage_type *type = rpg_damage_type_at(world, i);
    if (before[i] == 0 || type->taken == NULL)
      continue;
    const rpg_formula_shape shape = shape_of(type->taken, RPG_INPUT_AMOUNT, &type->taken_shape);
    if (shape == RPG_FORMULA_CURVED ||
        (shape == RPG_FORMULA_AFFINE &&
         !is_halfway(rpg_mitigate_part(world, hit, type, 0), hit->event.parts[i],
                     rpg_mitigate_part(world, hit, type, rpg_add(before[i], before[i])))))
      return false;
  }
  return true;
}
