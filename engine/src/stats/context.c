/* Running: from an input to its number. */
#include "effects/pool.h"
#include "rules/event.h"
#include "stats/change.h"
#include "stats/evaluate.h"
#include "stats/scope.h"

#include <string.h>

static rpg_number read_own(const rpg_context *context, uint32_t index, rpg_facet facet) {
  rpg_value *value = rpg_value_at(context->world, index);
  if (context->cycle != 0 && rpg_is_derived(value) &&
      rpg_cycle_of(context->entity, value) == context->cycle) {
    facet += RPG_FACET_ACYCLIC;
  }
  return facet == RPG_FACET_VALUE ? rpg_read(context->world, context->entity, value)
                                  : rpg_read_facet(context->world, context->entity, value, facet);
}

RPG_OUT_OF_LINE static rpg_number read_stored(const rpg_context *context, rpg_value *value,
                                              rpg_number level) {
  rpg_cell *cell = rpg_cell_of(context->entity, value);
  if (cell == NULL) {
    return rpg_read(context->world, context->entity, value);
  }
  rpg_calm_narrow(&cell->calm, cell->value, level);
  return cell->value;
}

static rpg_number read_world(const rpg_context *context, uint32_t index) {
  rpg_world *world = context->world;
  if (rpg_is_world(context->entity)) {
    return read_own(context, index, RPG_FACET_VALUE);
  }
  rpg_value *value = rpg_value_at(world, index);
  rpg_note_world_read(world, context->entity, value);
  return rpg_read(world, world->entities.world, value);
}

static rpg_number read_other(rpg_world *world, rpg_entity *other, uint32_t index) {
  return other != NULL && other->readable ? rpg_read(world, other, rpg_value_at(world, index)) : 0;
}

static rpg_number read_event(const rpg_context *context, rpg_input input) {
  rpg_world *world = context->world;
  const rpg_record *record = context->event;
  rpg_number number = 0;
  switch (input.source) {
  case RPG_INPUT_EVENT_NUMBER:
    memcpy(&number, (const char *)&record->event + input.index, sizeof number);
    return number;
  case RPG_INPUT_EVENT_TAG:
    return rpg_tags_have(record->tags, world->names->symbols.items[input.index]) ? RPG_ONE : 0;
  case RPG_INPUT_EVENT_PART:
    return input.index < record->event.part_count ? record->event.parts[input.index] : 0;
  case RPG_INPUT_EVENT_SOURCE:
    return read_other(world, record->source, input.index);
  case RPG_INPUT_EVENT_TARGET:
    return read_other(world, record->target, input.index);
  default:
    return rpg_record_field(world, record, world->names->symbols.items[input.index]->name);
  }
}

RPG_OUT_OF_LINE static rpg_number read_any(const rpg_context *context, rpg_input input) {
  rpg_world *world = context->world;
  rpg_entity *entity = context->entity;
  switch (input.source) {
  case RPG_INPUT_OWN:
    return read_own(context, input.index, RPG_FACET_VALUE);
  case RPG_INPUT_FLAT:
    return read_own(context, input.index, RPG_FACET_FLAT);
  case RPG_INPUT_INC:
    return read_own(context, input.index, RPG_FACET_INC);
  case RPG_INPUT_WORLD:
    return read_world(context, input.index);
  case RPG_INPUT_HAS:
    return rpg_pool_has(world, entity, world->names->symbols.items[input.index]) ? RPG_ONE : 0;
  case RPG_INPUT_STACKS_OF:
    return RPG_INT(rpg_pool_stacks(world, entity, world->names->symbols.items[input.index]));
  case RPG_INPUT_ATTACKER:
    return read_other(world, rpg_is_valid(context->attacker) ? context->attacker : NULL,
                      input.index);
  case RPG_INPUT_EFFECT_SOURCE:
    return read_other(world, rpg_effect_origin(context->effect), input.index);
  default:
    return read_event(context, input);
  }
}

rpg_number rpg_context_read(rpg_reader *reader, rpg_input input, rpg_number level) {
  const rpg_context *context = (const rpg_context *)reader;
  if (input.source == RPG_INPUT_OWN) {
    rpg_value *value = rpg_value_at(context->world, input.index);
    rpg_number number = 0;
    if (!rpg_is_derived(value)) {
      return read_stored(context, value, level);
    }
    if (context->cycle == 0 && rpg_read_if_at_hand(context->entity, value, &number)) {
      return number;
    }
  }
  switch (input.source) {
  case RPG_INPUT_EFFECT_NUMBER:
    return context->effect->numbers[input.index];
  case RPG_INPUT_STACKS:
    return RPG_INT(context->effect->stacks);
  case RPG_INPUT_AMOUNT:
    return context->amount;
  default:
    return read_any(context, input);
  }
}
