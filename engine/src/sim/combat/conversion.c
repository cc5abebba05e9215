/* The steps that turn damage of one type into another, or add it as another. */
#include "sim/combat/parts.h"
#include "sim/combat/steps.h"

typedef struct conversion {
  rpg_context *of_part;
  rpg_event_instance *hit;
  const rpg_event_changes *changes;
  rpg_part_formula converted, extra;
  bool keeps_portions; /* this step or an earlier one has an order */
  uint32_t destination_count;
  uint8_t destinations[RPG_MAX_DAMAGE_TYPES]; /* the types for which either may be above 0 */
  /* By type: what has yet to be converted. The hit's own parts hold what is final. */
  rpg_number open[RPG_MAX_DAMAGE_TYPES];
} conversion;

/* From 1; 0 for a type that is not in the order. */
static uint32_t place_in_order(const rpg_event_changes *changes, uint32_t type) {
  uint32_t place = changes->order_count;
  while (place > 0 && changes->order[place - 1] != type)
    place--;
  return place;
}

void rpg_reweigh_portions(rpg_world *world, rpg_hit_work *work, uint32_t type, rpg_number part,
                          rpg_number added) {
  rpg_number whole = 0;
  for (uint32_t i = 0; i < work->portions.count; i++) {
    whole =
        rpg_add(whole, work->portions.items[i].type == type ? work->portions.items[i].weight : 0);
  }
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

static void hand_over(conversion *self, uint32_t from, uint32_t to, rpg_number amount) {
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

  rpg_consider_part(self->of_part, rpg_damage_type_at(world, from), whole);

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
    const rpg_number extra = rpg_run_by_part(self->of_part, self->extra);
    if (extra > 0)
      hand_over(self, from, to, rpg_multiply(whole, extra));
    shares[count].to = to;
    shares[count].share =
        to == from ? 0 : rpg_max(0, rpg_run_by_part(self->of_part, self->converted));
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
  for (uint32_t i = 0; self->keeps_portions && i < self->hit->work->portions.count; i++) {
    rpg_portion *portion = &self->hit->work->portions.items[i];
    portion->weight = portion->type == from && !portion->is_final ? 0 : portion->weight;
  }
}

RPG_OUT_OF_LINE void rpg_convert_parts(rpg_context *of_part, rpg_event_instance *hit,
                                       const rpg_event_changes *changes) {
  rpg_world *world = of_part->world;
  rpg_number *parts = rpg_event_instance_parts(hit);
  const uint32_t count = (uint32_t)hit->event.part_count;
  const rpg_part_formula converted = rpg_part_formula_of(changes->convert);
  const rpg_part_formula extra = rpg_part_formula_of(changes->extra);
  const rpg_type_span types = rpg_types_of(hit, changes->type);
  conversion self;
  uint32_t destination_count = 0;
  const bool *is_unused = rpg_unused_types_of(world, changes->not_gained, converted, extra);
  for (uint32_t i = types.first; i < types.end; i++)
    if (!is_unused[i])
      self.destinations[destination_count++] = (uint8_t)i;
  if (destination_count == 0)
    return;
  self.of_part = of_part;
  self.hit = hit;
  self.changes = changes;
  self.converted = converted;
  self.extra = extra;
  self.destination_count = destination_count;

  self.keeps_portions = changes->order_count > 0 || hit->work->portions.count > 0;
  for (uint32_t i = 0; i < count; i++) {
    self.open[i] = parts[i];
    parts[i] = 0;
    if (self.keeps_portions)
      rpg_reweigh_portions(world, hit->work, i, self.open[i], 0);
  }

  for (uint32_t from = 0; from < count; from++)
    if (self.open[from] > 0 && place_in_order(changes, from) == 0)
      convert_from(&self, from);
  for (uint32_t i = 0; i < changes->order_count; i++)
    if (changes->order[i] < count && self.open[changes->order[i]] > 0)
      convert_from(&self, changes->order[i]);
  rpg_event_instance_sum_parts(world, hit);
}
