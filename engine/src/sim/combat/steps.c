/* Rolling, converting and changing the parts of a hit. */
#include "sim/combat/steps.h"

#include "sim/combat/explain.h"
#include "sim/combat/outcomes.h"
#include "sim/effects/hooks.h"
#include "sim/effects/trigger.h"
#include "sim/stats/evaluate.h"

#include <string.h>

/* ---- Formulas that are evaluated once for each part of a hit ---- */

/* Points the context at one part of its hit. */
static RPG_INLINE void consider_part(rpg_context *context, rpg_damage_type *type,
                                     rpg_number amount) {
  context->type = type;
  context->amount = amount;
  context->situation.tags = rpg_typed_tags(context->world, type, context->event->tags);
}

/* Whether the formula is nothing but the name of one of its owner's values, such as TYPE_min. */
static bool is_name(const rpg_formula *formula) {
  return formula->is_one_input && (formula->inputs[0].source & ~RPG_INPUT_BY_TYPE) == RPG_INPUT_OWN;
}

/* For a formula that is_name(). Null if the type has no such value. */
static rpg_value *named_value(rpg_world *world, const rpg_formula *name, rpg_damage_type *type) {
  const rpg_input input = name->inputs[0];
  return input.source == RPG_INPUT_OWN ? rpg_value_at(world, input.index)
                                       : rpg_type_value(world, type, input.index);
}

/* For the context's part and type. A null formula gives 0. */
static rpg_number run_by_part(rpg_context *of_part, const rpg_formula *formula) {
  return formula == NULL ? 0 : rpg_run_in(of_part, formula);
}

typedef struct type_span {
  uint32_t first, end;
} type_span;

static inline type_span types_of(const rpg_event_instance *hit, const rpg_damage_type *only) {
  const uint32_t count = (uint32_t)hit->event.part_count;
  if (only == NULL)
    return (type_span){0, count};
  return (type_span){only->definition.index, (uint32_t)rpg_min(only->definition.index + 1, count)};
}

/* Whether it is 0 on any entity and in any situation, from its own base or from a base of 0. */
static bool is_always_zero(rpg_world *world, const rpg_formula *term, rpg_damage_type *type) {
  if (term == NULL || !is_name(term))
    return term == NULL;
  const rpg_value *value = named_value(world, term, type);
  return value == NULL || (value->cell_bit == 0 && value->is_constant && !value->is_tagged &&
                           value->initial == 0 && value->base == NULL);
}

/* By damage type: whether both formulas are always 0. */
static const bool *unused_types_of(rpg_world *world, rpg_unused_types *types,
                                   const rpg_formula *one, const rpg_formula *other) {
  if (types->values_version == world->definitions.values_version)
    return types->is_unused;
  types->values_version = world->definitions.values_version;
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_DAMAGE_TYPE); i++) {
    rpg_damage_type *type = rpg_damage_type_at(world, i);
    types->is_unused[i] = is_always_zero(world, one, type) && is_always_zero(world, other, type);
  }
  return types->is_unused;
}

rpg_number rpg_sum_by_part(rpg_context *context, const rpg_formula *formula) {
  const rpg_event *hit = &context->event->event;
  const rpg_tags *of_whole = context->situation.tags;
  rpg_number sum = 0;
  for (size_t i = 0; i < hit->part_count; i++) {
    if (hit->parts[i] > 0) {
      consider_part(context, rpg_damage_type_at(context->world, i), hit->parts[i]);
      sum = rpg_add(sum, rpg_run_in(context, formula));
    }
  }
  context->situation.tags = of_whole;
  return sum;
}

rpg_number rpg_run_for_part(rpg_context *context, const rpg_formula *formula, rpg_damage_type *type,
                            rpg_number part) {
  consider_part(context, type, part);
  return rpg_run_in(context, formula);
}

/* ---- Rolling ---- */

static RPG_INLINE bool has_whole_ends(rpg_number low, rpg_number high) {
  return low % RPG_ONE == 0 && high % RPG_ONE == 0;
}

static RPG_INLINE rpg_number draw_between(rpg_world *world, rpg_number low, rpg_number high) {
  return has_whole_ends(low, high)
             ? RPG_INT(rpg_random_between(world, low / RPG_ONE, high / RPG_ONE))
             : rpg_random_between(world, low, high);
}

RPG_RARE static rpg_number roll_dry(rpg_world *world, rpg_outcomes *outcomes, rpg_number low,
                                    rpg_number high) {
  return outcomes == NULL
             ? draw_between(world, low, high)
             : rpg_outcome_of_range(outcomes, low, high, has_whole_ends(low, high) ? RPG_ONE : 1);
}

static RPG_INLINE rpg_number roll_between(rpg_world *world, const rpg_hit_work *work,
                                          rpg_number low, rpg_number high) {
  if (low >= high)
    return rpg_max(0, low);
  return rpg_max(0, work->dry_run == NULL ? draw_between(world, low, high)
                                          : roll_dry(world, work->dry_run->outcomes, low, high));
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
static RPG_INLINE rpg_number end_of_range(rpg_context *of_part, const rpg_formula *end,
                                          rpg_number given) {
  if (given == RPG_NONE)
    return run_by_part(of_part, end);
  rpg_value *stat = is_name(end) ? named_value(of_part->world, end, of_part->type) : NULL;
  return stat != NULL && stat->kind == RPG_VALUE_STAT
             ? rpg_read_from_base(of_part->world, of_part->entity, stat, given, of_part->situation)
             : rpg_add(given, run_by_part(of_part, end));
}

RPG_OUT_OF_LINE static void roll_parts(rpg_context *of_part, rpg_event_instance *hit,
                                       const rpg_event_changes *changes) {
  rpg_world *world = of_part->world;
  rpg_number *parts = rpg_event_instance_parts(hit);
  rpg_range *const ranges = hit->work->ranges;
  const type_span types = types_of(hit, changes->type);
  const bool *is_unused =
      unused_types_of(world, changes->not_rolled, changes->roll_min, changes->roll_max);
  for (uint32_t i = types.first; i < types.end; i++) {
    const rpg_range given = take_range(ranges, i);
    if (is_unused[i] && (given.low == RPG_NONE || (given.low | given.high) == 0))
      continue;
    consider_part(of_part, rpg_damage_type_at(world, i), parts[i]);

    const rpg_number low = end_of_range(of_part, changes->roll_min, given.low);
    const rpg_number high = end_of_range(of_part, changes->roll_max, given.high);
    parts[i] = rpg_add(parts[i], roll_between(world, hit->work, low, high));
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
      parts[i] = rpg_add(parts[i], roll_between(world, hit->work, ranges[i].low, ranges[i].high));
      has_rolled = true;
    }
  }
  if (has_rolled) {
    rpg_event_instance_sum_parts(world, hit);
    rpg_note_stage(world, hit, RPG_STAGE_RANGE);
  }
}

void rpg_roll_hit(rpg_world *world, rpg_event_instance *hit) {
  const rpg_list steps = rpg_keyed_list_at(hit->source, RPG_ROLL_LIST);
  if (hit->work->given->compound->ranges != NULL)
    roll_with_given_ranges(world, steps, hit);
  else
    rpg_dispatch_list(world, steps, hit);
}

/* ---- Converting damage to another type, or adding it as another ---- */

typedef struct conversion {
  rpg_context *of_part;
  rpg_event_instance *hit;
  const rpg_event_changes *changes;
  bool keeps_portions; /* this step or an earlier one has an order */
  uint32_t destination_count;
  uint8_t destinations[RPG_MAX_DAMAGE_TYPES]; /* the types for which either may be above 0 */
  /* By type: what has yet to be converted. The hit's own parts hold what is final. */
  rpg_number open[RPG_MAX_DAMAGE_TYPES];
} conversion;

/* The type's position in the conversion order, from 1; 0 if it is not in the order. */
static uint32_t place_in_order(const rpg_event_changes *changes, uint32_t type) {
  uint32_t place = changes->order_count;
  while (place > 0 && changes->order[place - 1] != type)
    place--;
  return place;
}

/* Makes the weights of a type's portions add up to `part`, of which `added` is a new portion that
 * has been no other type. */
static void reweigh_portions(rpg_world *world, rpg_hit_work *work, uint32_t type, rpg_number part,
                             rpg_number added) {
  const rpg_number whole = rpg_weight_of_type(work, type);
  added = whole == 0 ? part : rpg_clamp(added, 0, part);
  for (uint32_t i = 0; i < work->portions.count; i++) {
    rpg_portion *portion = &work->portions.items[i];
    if (portion->type == type) {
      portion->weight = rpg_scale(portion->weight, part - added, whole);
      portion->is_final = false;
    }
  }
  if (added > 0)
    RPG_PUSH(world->zone, work->portions, (rpg_portion){type, false, added, world->names->no_tags});
  rpg_charge_walk(world, work->portions.count);
}

/* Gives the type `to` a share of each open portion of `from`, which together are `whole`. */
static void split_portions(conversion *self, uint32_t from, rpg_number whole, rpg_portion to) {
  rpg_world *world = self->of_part->world;
  rpg_hit_work *work = self->hit->work;
  for (uint32_t i = 0, count = work->portions.count; i < count; i++) {
    const rpg_portion portion = work->portions.items[i];
    if (portion.type == from && !portion.is_final) {
      const rpg_tags *origins =
          to.type == from || self->changes->order_count > 0
              ? rpg_typed_tags(world, rpg_damage_type_at(world, from), portion.origins)
              : world->names->no_tags;
      RPG_PUSH(world->zone, work->portions,
               (rpg_portion){to.type, to.is_final, rpg_scale(portion.weight, to.weight, whole),
                             origins});
    }
  }
  rpg_charge_walk(world, work->portions.count);
}

static void transfer(conversion *self, uint32_t from, uint32_t to, rpg_number amount) {
  const bool goes_on = place_in_order(self->changes, to) > place_in_order(self->changes, from);
  rpg_number *sum = goes_on ? &self->open[to] : &rpg_event_instance_parts(self->hit)[to];
  *sum = rpg_add(*sum, amount);
  if (self->keeps_portions)
    split_portions(self, from, self->open[from], (rpg_portion){to, !goes_on, amount, NULL});
}

static void convert_from(conversion *self, uint32_t from) {
  const rpg_event_changes *changes = self->changes;
  rpg_world *world = self->of_part->world;
  const rpg_number whole = self->open[from];
  const uint32_t place = place_in_order(changes, from);

  consider_part(self->of_part, rpg_damage_type_at(world, from), whole);

  struct {
    uint32_t to;
    rpg_number share;
  } shares[RPG_MAX_DAMAGE_TYPES];
  uint32_t count = 0;
  rpg_number total = 0;
  for (uint32_t i = 0; i < self->destination_count; i++) {
    const uint32_t to = self->destinations[i];
    const uint32_t its_place = place == 0 ? 0 : place_in_order(changes, to);
    if (its_place != 0 && its_place < place)
      continue;
    self->of_part->type = rpg_damage_type_at(world, to);
    const rpg_number extra = run_by_part(self->of_part, changes->extra);
    if (extra > 0)
      transfer(self, from, to, rpg_multiply(whole, extra));
    shares[count].to = to;
    shares[count].share = to == from ? 0 : rpg_max(0, run_by_part(self->of_part, changes->convert));
    total = rpg_add(total, shares[count].share);
    count += shares[count].share > 0;
  }
  /* Scaling the running total, not each share, makes the shares add up exactly. */
  rpg_number running = 0;
  rpg_number moved = 0;
  for (uint32_t i = 0; i < count; i++) {
    running = rpg_add(running, shares[i].share);
    const rpg_number amount =
        (total > RPG_ONE ? rpg_scale(whole, running, total) : rpg_multiply(whole, running)) - moved;
    transfer(self, from, shares[i].to, amount);
    moved += amount;
  }
  transfer(self, from, from, whole - moved);
  for (uint32_t i = 0; self->keeps_portions && i < self->hit->work->portions.count; i++) {
    rpg_portion *portion = &self->hit->work->portions.items[i];
    portion->weight = portion->type == from && !portion->is_final ? 0 : portion->weight;
  }
}

RPG_OUT_OF_LINE static void convert_parts(rpg_context *of_part, rpg_event_instance *hit,
                                          const rpg_event_changes *changes) {
  rpg_world *world = of_part->world;
  rpg_number *parts = rpg_event_instance_parts(hit);
  const uint32_t count = (uint32_t)hit->event.part_count;
  const type_span types = types_of(hit, changes->type);
  conversion self;
  uint32_t destination_count = 0;
  const bool *is_unused =
      unused_types_of(world, changes->not_gained, changes->convert, changes->extra);
  for (uint32_t i = types.first; i < types.end; i++)
    if (!is_unused[i])
      self.destinations[destination_count++] = (uint8_t)i;
  if (destination_count == 0)
    return;
  self.of_part = of_part;
  self.hit = hit;
  self.changes = changes;
  self.destination_count = destination_count;

  self.keeps_portions = changes->order_count > 0 || hit->work->portions.count > 0;
  for (uint32_t i = 0; i < count; i++) {
    self.open[i] = parts[i];
    parts[i] = 0;
    if (self.keeps_portions)
      reweigh_portions(world, hit->work, i, self.open[i], 0);
  }

  for (uint32_t from = 0; from < count; from++)
    if (self.open[from] > 0 && place_in_order(changes, from) == 0)
      convert_from(&self, from);
  for (uint32_t i = 0; i < changes->order_count; i++)
    if (changes->order[i] < count && self.open[changes->order[i]] > 0)
      convert_from(&self, changes->order[i]);
  rpg_event_instance_sum_parts(world, hit);
}

/* ---- Applying a step ---- */

RPG_OUT_OF_LINE static void change_parts(rpg_context *of_part, rpg_event_instance *hit,
                                         const rpg_event_changes *changes) {
  rpg_number *parts = rpg_event_instance_parts(hit);
  const type_span types = types_of(hit, changes->type);
  for (uint32_t i = types.first; i < types.end; i++) {
    /* Naming a type lets a step add damage of one that the hit lacks. */
    if (parts[i] > 0 || changes->type != NULL) {
      consider_part(of_part, rpg_damage_type_at(of_part->world, i), parts[i]);
      parts[i] = rpg_max(0, rpg_run_in(of_part, changes->part));
      if (hit->work->portions.count > 0) {
        of_part->amount = 0; /* what the formula gives for 0 is added damage, not converted */
        reweigh_portions(of_part->world, hit->work, i, parts[i],
                         rpg_run_in(of_part, changes->part));
      }
    }
  }
}

void rpg_change_event(rpg_context *context, rpg_event_instance *instance,
                      const rpg_event_changes *changes) {
  rpg_world *world = context->world;
  rpg_event *event = &instance->event;
  instance->revised = true;
  if (changes->roll_min != NULL) {
    roll_parts(context, instance, changes);
    rpg_event_instance_sum_parts(world, instance);
  }
  if (changes->tags != NULL) {
    const rpg_tags *tags = instance->tags;
    rpg_report_status(world, rpg_tags_add_names(world, &tags, rpg_tags_list(changes->tags)),
                      "tagging a hit", context->entity);
    rpg_event_instance_set_tags(instance, tags);
  }
  if (changes->convert != NULL || changes->extra != NULL)
    convert_parts(context, instance, changes);
  if (changes->part != NULL) {
    change_parts(context, instance, changes);
    rpg_event_instance_sum_parts(world, instance);
  }
  if (changes->amount != NULL) {
    context->situation.tags = rpg_tags_of_whole(world, instance);
    const rpg_number amount = rpg_max(0, rpg_run_in(context, changes->amount));
    if (event->shape == RPG_EVENT_HIT)
      rpg_event_instance_set_amount(world, instance, amount);
    else
      event->amount = amount;
  }
  if (changes->duration != NULL && event->duration != RPG_NONE)
    event->duration = rpg_run_in(context, changes->duration);
  event->cancel |= changes->cancel;
}
