/* Running formulas: reading the number that each input stands for. */
#include "formula/interpreter.h"
#include "sim/combat/damage.h"
#include "sim/effects/pool.h"
#include "sim/events/event.h"
#include "sim/stats/change.h"
#include "sim/stats/cycles.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/motion.h"
#include "sim/stats/scope.h"

#include <string.h>

/* Any value of any entity, for the context's situation. */
static RPG_INLINE rpg_number read_of(const rpg_context *context, rpg_entity *entity,
                                     rpg_value *value) {
  if (entity == NULL || !entity->readable || value == NULL)
    return 0;
  return rpg_read_in(context->world, entity, value, context->situation);
}

RPG_OUT_OF_LINE static rpg_number read_own_stat(const rpg_context *context, rpg_value *stat,
                                                rpg_facet facet) {
  if (rpg_has_cycle(context->without))
    facet += rpg_facet_without(context->entity, stat, context->without);
  return rpg_read_facet_in(context->world, context->entity, stat, facet, context->situation);
}

RPG_OUT_OF_LINE static rpg_number read_stored(const rpg_context *context, rpg_value *value,
                                              rpg_number level) {
  rpg_world *world = context->world;
  rpg_cell *cell = rpg_cell_of(context->entity, value);
  if (cell == NULL)
    return rpg_read(world, context->entity, value);
  const rpg_number number = (cell->flags & RPG_CELL_STALE) == 0
                                ? cell->value
                                : rpg_read_stale(world, context->entity, value, cell);
  if (!context->is_one_off) {
    rpg_no_notify_narrow(&cell->no_notify, number, level);
    if (cell->motions.first != NULL)
      rpg_motion_narrow(world, rpg_first_motion(cell), number, level);
  }
  return number;
}

static rpg_number read_world(const rpg_context *context, rpg_value *value) {
  rpg_world *world = context->world;
  if (rpg_is_world(context->entity) && rpg_is_derived(value))
    return read_own_stat(context, value, RPG_FACET_VALUE);
  if (!context->is_one_off)
    rpg_note_world_read(world, context->entity, value);
  return read_of(context, world->entities.world, value);
}

static const rpg_symbol *symbol_at(const rpg_context *context, uint32_t index) {
  return context->world->names->symbols.items[index];
}

/* Whose value an input is, where that is not the context's own entity. */
static rpg_entity *holder_of(const rpg_context *context, uint32_t source) {
  switch (source) {
  case RPG_INPUT_ATTACKER:
    return rpg_is_valid(context->attacker) ? context->attacker : NULL;
  case RPG_INPUT_EFFECT_SOURCE:
    return rpg_effect_origin(context->effect);
  case RPG_INPUT_EVENT_SOURCE:
    return context->event->source;
  case RPG_INPUT_EVENT_TARGET:
    return context->event->target;
  case RPG_INPUT_WORLD:
    return context->world->entities.world;
  default:
    return context->entity;
  }
}

static rpg_number read_event_number(const rpg_event_instance *instance, uint32_t offset) {
  rpg_number number = 0;
  memcpy(&number, (const char *)&instance->event + offset, sizeof number);
  return number == RPG_NONE ? 0 : number;
}

/* A step or trigger sees those that it reads stats with, and so a hit's types too. */
static const rpg_tags *tags_of_event(const rpg_context *context) {
  return context->situation.tags != NULL ? context->situation.tags : context->event->tags;
}

/* Whether it is a value that is not the context's own, or that depends on its damage type. */
static RPG_INLINE bool is_held(rpg_input input) { return input.source >= RPG_INPUT_ATTACKER; }

RPG_OUT_OF_LINE static rpg_number read_held(const rpg_context *context, rpg_input input) {
  rpg_world *world = context->world;
  return read_of(context, holder_of(context, input.source & ~RPG_INPUT_BY_TYPE),
                 (input.source & RPG_INPUT_BY_TYPE) != 0
                     ? rpg_type_value(world, context->type, input.index)
                     : rpg_value_at(world, input.index));
}

RPG_OUT_OF_LINE static rpg_number read_other(const rpg_context *context, rpg_input input) {
  rpg_world *world = context->world;
  rpg_entity *entity = context->entity;
  const rpg_event_instance *instance = context->event;
  switch (input.source) {
  case RPG_INPUT_EVENT_TAG:
    return rpg_truth(rpg_tags_have(tags_of_event(context), symbol_at(context, input.index)));
  case RPG_INPUT_EVENT_PARTY:
    return rpg_truth((rpg_parties_of(instance, entity) & input.index) != 0);
  case RPG_INPUT_FLAT:
    return read_own_stat(context, rpg_value_at(world, input.index), RPG_FACET_FLAT);
  case RPG_INPUT_INC:
    return read_own_stat(context, rpg_value_at(world, input.index), RPG_FACET_INC);
  case RPG_INPUT_WORLD:
    return read_world(context, rpg_value_at(world, input.index));
  case RPG_INPUT_HAS:
    return rpg_truth(rpg_has_buff_or_trait(world, entity, symbol_at(context, input.index)));
  case RPG_INPUT_STACKS_OF:
    return RPG_INT(rpg_count_stacks(world, entity, symbol_at(context, input.index)));
  case RPG_INPUT_TARGET:
    return rpg_read_of_target(world, context->situation.target, rpg_value_at(world, input.index));
  case RPG_INPUT_EVENT_NUMBER:
    return read_event_number(instance, input.index);
  case RPG_INPUT_EVENT_PART:
    return input.index < instance->event.part_count ? instance->event.parts[input.index] : 0;
  default:
    assert(input.source == RPG_INPUT_EVENT_FIELD);
    return rpg_event_instance_field(world, instance, symbol_at(context, input.index)->name);
  }
}

static RPG_INLINE rpg_number read_own_stored(const rpg_context *context, rpg_value *value,
                                             rpg_number level) {
  return value->definition.index == RPG_VALUE_ALIVE ? rpg_truth(context->entity->alive)
                                                    : read_stored(context, value, level);
}

/* For any input but RPG_INPUT_OWN. */
static RPG_INLINE rpg_number read_not_own(const rpg_context *context, rpg_input input) {
  switch (input.source) {
  case RPG_INPUT_AMOUNT:
    return context->amount;
  case RPG_INPUT_EFFECT_NUMBER:
    return context->effect->numbers[input.index];
  case RPG_INPUT_STACKS:
    return RPG_INT(context->effect->stacks);
  default:
    return is_held(input) ? read_held(context, input) : read_other(context, input);
  }
}

rpg_number rpg_context_read(rpg_reader *reader, rpg_input input, rpg_number level) {
  const rpg_context *context = (const rpg_context *)reader;
  if (input.source != RPG_INPUT_OWN)
    return read_not_own(context, input);
  rpg_value *value = rpg_value_at(context->world, input.index);
  return !rpg_is_derived(value) ? read_own_stored(context, value, level)
         : rpg_has_cycle(context->without)
             ? read_own_stat(context, value, RPG_FACET_VALUE)
             : rpg_read_in(context->world, context->entity, value, context->situation);
}

/* An rpg_operand_fn, for a context that leaves no cycle's modifiers out. */
static RPG_INLINE rpg_number read_operand(rpg_reader *reader, const rpg_instruction *step,
                                          rpg_number running) {
  const rpg_context *context = (const rpg_context *)reader;
  if (!RPG_LIKELY(step->operand.input.source == RPG_INPUT_OWN))
    return read_not_own(context, step->operand.input);
  rpg_value *value = rpg_value_at(context->world, step->operand.input.index);
  return rpg_is_derived(value)
             ? rpg_read_in(context->world, context->entity, value, context->situation)
             : read_own_stored(context, value, rpg_level_of(step, running));
}

RPG_OUT_OF_LINE static rpg_number interpret(rpg_context *context, const rpg_formula *formula) {
  return rpg_interpret(formula, &context->reader, read_operand);
}

rpg_number rpg_context_run(rpg_context *context, const rpg_formula *formula) {
  if (formula->is_one_input)
    return rpg_context_read(&context->reader, formula->inputs[0], RPG_NONE);
  return rpg_has_cycle(context->without) ? rpg_formula_run(formula, &context->reader)
                                         : interpret(context, formula);
}
