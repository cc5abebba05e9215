#include "combat/steps.h"

#include "combat/explain.h"
#include "effects/hooks.h"
#include "stats/evaluate.h"

#include <string.h>

/* Turns the context to one part of its hit. */
static RPG_INLINE void consider_part(rpg_context *context, rpg_damage_type *type,
                                     rpg_number amount) {
  context->type = type;
  context->amount = amount;
  context->situation.tags = rpg_typed_tags(context->world, type, context->event->tags);
}

/* The owner's value that is all there is to the formula, for that type. `*value` is null if the
 * type has no such value. False if there is more to the formula. */
static RPG_INLINE bool is_one_value(rpg_world *world, const rpg_formula *formula,
                                    rpg_damage_type *type, rpg_value **value) {
  if (formula->code_length != 1) {
    return false;
  }
  const rpg_input input = formula->inputs[0];
  if (input.source == (RPG_INPUT_OWN | RPG_INPUT_BY_TYPE)) {
    *value = rpg_type_value(world, type, input.index);
    return true;
  }
  *value = input.source == RPG_INPUT_OWN ? rpg_value_at(world, input.index) : NULL;
  return input.source == RPG_INPUT_OWN;
}

/* For the context's part and type. Most of these formulas are one name, and are not run. */
static RPG_INLINE rpg_number run_by_part(rpg_context *of_part, const rpg_formula *formula) {
  rpg_value *value = NULL;
  if (!is_one_value(of_part->world, formula, of_part->type, &value)) {
    return rpg_run_in(of_part, formula);
  }
  return value == NULL ? 0 : rpg_read_in(of_part->world, of_part->entity, value, of_part->situation);
}

typedef struct type_span {
  uint32_t first, end;
} type_span;

static type_span types_of(const rpg_record *hit, const rpg_damage_type *only) {
  const uint32_t count = (uint32_t)hit->event.part_count;
  if (only == NULL) {
    return (type_span){0, count};
  }
  return (type_span){only->definition.index, (uint32_t)rpg_min(only->definition.index + 1, count)};
}

rpg_number rpg_sum_by_part(const rpg_context *context, const rpg_formula *formula) {
  const rpg_event *hit = &context->event->event;
  rpg_context of_part = *context;
  rpg_number sum = 0;
  for (size_t i = 0; i < hit->part_count; i++) {
    if (hit->parts[i] > 0) {
      consider_part(&of_part, rpg_damage_type_at(context->world, i), hit->parts[i]);
      sum = rpg_add(sum, rpg_run_in(&of_part, formula));
    }
  }
  return sum;
}

static void change_parts(rpg_context of_part, rpg_record *hit, const rpg_event_changes *changes) {
  rpg_number *parts = rpg_record_parts(hit);
  const type_span types = types_of(hit, changes->type);
  for (uint32_t i = types.first; i < types.end; i++) {
    /* Naming a type lets a step add damage of one that the hit lacks. */
    if (parts[i] > 0 || changes->type != NULL) {
      consider_part(&of_part, rpg_damage_type_at(of_part.world, i), parts[i]);
      parts[i] = rpg_max(0, rpg_run_in(&of_part, changes->part));
    }
  }
}

/* ---- Rolling ---- */

static rpg_number roll_between(rpg_world *world, rpg_number low, rpg_number high) {
  if (low >= high) {
    return rpg_max(0, low);
  }
  const bool is_whole = low % RPG_ONE == 0 && high % RPG_ONE == 0;
  return rpg_max(0, is_whole ? RPG_INT(rpg_random_between(world, low / RPG_ONE, high / RPG_ONE))
                             : rpg_random_between(world, low, high));
}

/* Marks the type's given range as taken. Both ends are RPG_NONE if the hit was given no ranges, or
 * if another step has taken this one. */
static rpg_damage_range take_range(rpg_hit_work *work, const rpg_damage_type *type) {
  const rpg_hit *given = work->given;
  const uint32_t index = type->definition.index;
  const uint64_t bit = UINT64_C(1) << index % 64;
  if (given->ranges == NULL || (work->rolled[index / 64] & bit) != 0) {
    return (rpg_damage_range){.low = RPG_NONE, .high = RPG_NONE};
  }
  work->rolled[index / 64] |= bit;
  rpg_damage_range sum = {0};
  for (size_t i = 0; i < given->range_count; i++) {
    if (given->ranges[i].type.index == type->definition.symbol->name.index) {
      sum.low = rpg_add(sum.low, given->ranges[i].low);
      sum.high = rpg_add(sum.high, given->ranges[i].high);
    }
  }
  return sum;
}

/* A given end replaces the base of a stat, and is added to anything else. */
static rpg_number end_of_range(rpg_context *of_part, const rpg_formula *formula, rpg_number given) {
  rpg_value *stat = NULL;
  if (given != RPG_NONE && is_one_value(of_part->world, formula, of_part->type, &stat) &&
      stat != NULL && stat->kind == RPG_VALUE_STAT) {
    return rpg_read_from_base(of_part->world, of_part->entity, stat, given, of_part->situation);
  }
  return rpg_add(given == RPG_NONE ? 0 : given, run_by_part(of_part, formula));
}

/* With a base of 0 in place of its own, only a stat that nothing touches is sure to be 0. */
static RPG_INLINE bool is_untouched(const rpg_context *context, const rpg_formula *formula,
                                    rpg_damage_type *type) {
  rpg_value *stat = NULL;
  return is_one_value(context->world, formula, type, &stat) &&
         (stat == NULL || (rpg_has_initial(context->entity, stat) && stat->initial == 0 &&
                           stat->base == NULL && !rpg_may_have_cell(context->entity, stat)));
}

static void roll(rpg_context of_part, rpg_record *hit, const rpg_event_changes *changes) {
  rpg_world *world = of_part.world;
  rpg_number *parts = rpg_record_parts(hit);
  const type_span types = types_of(hit, changes->type);
  for (uint32_t i = types.first; i < types.end; i++) {
    rpg_damage_type *type = rpg_damage_type_at(world, i);
    const rpg_damage_range given = take_range(hit->work, type);
    const bool is_nothing = given.low == RPG_NONE || (given.low == 0 && given.high == 0);
    if (is_nothing && is_untouched(&of_part, changes->roll_min, type) &&
        is_untouched(&of_part, changes->roll_max, type)) {
      continue;
    }
    consider_part(&of_part, type, parts[i]);
    const rpg_number low = end_of_range(&of_part, changes->roll_min, given.low);
    const rpg_number high = end_of_range(&of_part, changes->roll_max, given.high);
    parts[i] = rpg_add(parts[i], roll_between(world, low, high));
  }
}

void rpg_roll_hit(rpg_world *world, rpg_record *hit) {
  rpg_dispatch_roster(world, hit->source, RPG_ROLL_ROSTER, hit);
  const rpg_hit *given = hit->work->given;
  bool has_rolled = false;
  for (uint32_t i = 0; given->range_count > 0 && i < hit->event.part_count; i++) {
    const rpg_damage_range range = take_range(hit->work, rpg_damage_type_at(world, i));
    if (range.low != RPG_NONE && range.high != 0) {
      rpg_number *part = &rpg_record_parts(hit)[i];
      *part = rpg_add(*part, roll_between(world, range.low, range.high));
      has_rolled = true;
    }
  }
  if (has_rolled) {
    rpg_record_sum_parts(world, hit);
    RPG_NOTE_STEP(world, hit, "range", NULL, NULL);
  }
}

/* ---- Converting ---- */

typedef struct conversion {
  rpg_context of_part;
  rpg_record *hit;
  const rpg_event_changes *changes;
  /* By type: what has yet to be converted. The hit's own parts hold what is final. */
  rpg_number open[RPG_MAX_DAMAGE_TYPES];
} conversion;

/* From 1; 0 for a type that is not in the order. */
static uint32_t place_in_order(const rpg_event_changes *changes, uint32_t type) {
  uint32_t place = changes->order_count;
  while (place > 0 && changes->order[place - 1] != type) {
    place--;
  }
  return place;
}

static RPG_INLINE rpg_number share_of(conversion *self, const rpg_formula *formula, rpg_damage_type *to) {
  self->of_part.type = to;
  return formula == NULL ? 0 : rpg_max(0, run_by_part(&self->of_part, formula));
}

/* Gives the type `to` a share of each open portion of `from`, which together are `whole`. */
static void split_portions(conversion *self, uint32_t from, rpg_number whole, rpg_portion to) {
  rpg_world *world = self->of_part.world;
  rpg_hit_work *work = self->hit->work;
  for (uint32_t i = 0, count = work->portions.count; i < count; i++) {
    const rpg_portion portion = work->portions.items[i];
    if (portion.type == from && !portion.is_final) {
      const rpg_tags *origins =
          rpg_typed_tags(world, rpg_damage_type_at(world, from), portion.origins);
      RPG_PUSH(world->zone, work->portions,
               (rpg_portion){to.type, to.is_final, rpg_scale(portion.weight, to.weight, whole),
                             origins});
    }
  }
  rpg_charge_walk(world, work->portions.count);
}

static void hand_over(conversion *self, uint32_t from, uint32_t to, rpg_number amount) {
  const bool goes_on = place_in_order(self->changes, to) > place_in_order(self->changes, from);
  rpg_number *sum = goes_on ? &self->open[to] : &rpg_record_parts(self->hit)[to];
  *sum = rpg_add(*sum, amount);
  if (self->changes->order_count > 0) {
    split_portions(self, from, self->open[from], (rpg_portion){to, !goes_on, amount, NULL});
  }
}

static void convert_from(conversion *self, uint32_t from) {
  const rpg_event_changes *changes = self->changes;
  rpg_world *world = self->of_part.world;
  const rpg_number whole = self->open[from];
  const uint32_t place = place_in_order(changes, from);
  const type_span types = types_of(self->hit, changes->type);
  consider_part(&self->of_part, rpg_damage_type_at(world, from), whole);

  struct {
    uint32_t to;
    rpg_number share;
  } shares[RPG_MAX_DAMAGE_TYPES];
  uint32_t count = 0;
  rpg_number total = 0;
  for (uint32_t to = types.first; to < types.end; to++) {
    const uint32_t its_place = place == 0 ? 0 : place_in_order(changes, to);
    if (its_place != 0 && its_place < place) {
      continue;
    }
    rpg_damage_type *type = rpg_damage_type_at(world, to);
    const rpg_number extra = share_of(self, changes->extra, type);
    if (extra > 0) {
      hand_over(self, from, to, rpg_multiply(whole, extra));
    }
    shares[count].to = to;
    shares[count].share = to == from ? 0 : share_of(self, changes->convert, type);
    total = rpg_add(total, shares[count].share);
    count += shares[count].share > 0;
  }
  /* Scaling the running total, not each share, leaves no rounding over. */
  rpg_number running = 0;
  rpg_number moved = 0;
  for (uint32_t i = 0; i < count; i++) {
    running = rpg_add(running, shares[i].share);
    const rpg_number amount =
        (total > RPG_ONE ? rpg_scale(whole, running, total) : rpg_multiply(whole, running)) - moved;
    hand_over(self, from, shares[i].to, amount);
    moved += amount;
  }
  hand_over(self, from, from, whole - moved);
  for (uint32_t i = 0; changes->order_count > 0 && i < self->hit->work->portions.count; i++) {
    rpg_portion *portion = &self->hit->work->portions.items[i];
    portion->weight = portion->type == from && !portion->is_final ? 0 : portion->weight;
  }
}

RPG_OUT_OF_LINE static void convert(const rpg_context *context, rpg_record *hit,
                                    const rpg_event_changes *changes) {
  rpg_world *world = context->world;
  rpg_number *parts = rpg_record_parts(hit);
  const uint32_t count = (uint32_t)hit->event.part_count;
  conversion self;
  self.of_part = *context;
  self.hit = hit;
  self.changes = changes;
  if (changes->order_count > 0) {
    hit->work->portions.count = 0;
  }
  for (uint32_t i = 0; i < count; i++) {
    self.open[i] = parts[i];
    parts[i] = 0;
    if (changes->order_count > 0 && self.open[i] > 0) {
      RPG_PUSH(world->zone, hit->work->portions,
               (rpg_portion){i, false, self.open[i], world->names->no_tags});
    }
  }
  for (uint32_t from = 0; from < count; from++) {
    if (self.open[from] > 0 && place_in_order(changes, from) == 0) {
      convert_from(&self, from);
    }
  }
  for (uint32_t i = 0; i < changes->order_count; i++) {
    if (changes->order[i] < count && self.open[changes->order[i]] > 0) {
      convert_from(&self, changes->order[i]);
    }
  }
}

/* ---- All the changes of a step ---- */

void rpg_change_event(rpg_context *context, rpg_record *record, const rpg_event_changes *changes) {
  rpg_world *world = context->world;
  rpg_event *event = &record->event;
  record->revised = true;
  if (changes->roll_min != NULL) {
    roll(*context, record, changes);
    rpg_record_sum_parts(world, record);
  }
  if (changes->tags != NULL) {
    const rpg_tags *tags = record->tags;
    rpg_report_status(world, rpg_tags_add_names(world, &tags, rpg_tags_list(changes->tags)),
                      "tagging a hit", context->entity);
    rpg_record_set_tags(record, tags);
  }
  if (changes->convert != NULL || changes->extra != NULL) {
    convert(context, record, changes);
    rpg_record_sum_parts(world, record);
  }
  if (changes->part != NULL) {
    change_parts(*context, record, changes);
    rpg_record_sum_parts(world, record);
  }
  if (changes->amount != NULL) {
    context->situation.tags = rpg_tags_of_whole(world, record);
    const rpg_number amount = rpg_max(0, rpg_run_in(context, changes->amount));
    if (event->shape == RPG_EVENT_HIT) {
      rpg_record_set_amount(world, record, amount);
    } else {
      event->amount = amount;
    }
  }
  if (changes->duration != NULL && event->duration != RPG_NONE) {
    event->duration = rpg_run_in(context, changes->duration);
  }
  event->cancel |= changes->cancel;
}
