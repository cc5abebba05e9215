/* Reading through the cache: a stat's cells for plain reads, and its variants for the others. */
#include "sim/stats/cell.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/summed.h"
#include "sim/stats/tag_cells.h"

#include <string.h>

/* ---- Variants: the cache of reads with tags ----
 * A stat's cell holds its plain value. Its values for other tags are kept in one block for the
 * stat, which is emptied whenever that cell becomes stale. */

typedef struct rpg_variant_key {
  uint32_t tags;   /* rpg_serial_for_filters(); 0 for none */
  uint16_t facet;  /* RPG_FACETS: the stat's modifiers as gathered, for a read from any base */
  uint16_t target; /* whether the read has one */
} rpg_variant_key;

typedef struct rpg_variant {
  rpg_variant_key key;
  uint16_t distance, size; /* of its contents, in bytes; the first is from here */
  /* 0; or, if it depends on the target, the one outermost read for which it holds. */
  uint32_t read;
} rpg_variant;

/* Their contents follow the last one, so that a search reads nothing but keys. */
typedef struct rpg_variants {
  uint16_t count;
  uint16_t used, room; /* bytes */
  _Alignas(rpg_number) rpg_variant items[];
} rpg_variants;

static inline void *rpg_variant_contents(const rpg_variant *variant) {
  return (char *)variant + variant->distance;
}

static inline rpg_number *rpg_variant_number(const rpg_variant *variant) {
  return rpg_variant_contents(variant);
}

static inline rpg_list_key rpg_variants_key(const rpg_cell *cell) {
  return rpg_key(RPG_KEPT_VARIANTS, (uint32_t)cell->key / RPG_FACETS, 0);
}

/* Null if there is none. */
static RPG_INLINE rpg_variant *rpg_variant_find(const rpg_entity *entity, const rpg_cell *cell,
                                                rpg_variant_key key) {
  if ((cell->flags & RPG_CELL_HAS_VARIANTS) == 0)
    return NULL;
  rpg_variants *all = rpg_map_get(&entity->keyed_lists, rpg_variants_key(cell));
  for (rpg_variant *variant = all->items; variant < all->items + all->count; variant++)
    if (memcmp(&variant->key, &key, sizeof key) == 0)
      return variant;

  return NULL;
}

/* A look-up walks the block, so one that has grown this large starts over. */
enum { MOST_BYTES = 8192, MOST_BYTES_OF_ONE = UINT16_MAX - MOST_BYTES };

/* Makes room for one with `size` bytes of contents, in place of any with that key. The stat's
 * others may be dropped for it. Null if it is too large to keep. */
static rpg_variant *rpg_variant_add(rpg_world *world, rpg_entity *entity, rpg_cell *cell,
                                    rpg_variant_key key, size_t size) {
  rpg_variant *outdated = rpg_variant_find(entity, cell, key);
  if (outdated != NULL && outdated->size >= size)
    return outdated;
  if (size > MOST_BYTES_OF_ONE)
    return NULL;
  const size_t added = sizeof(rpg_variant) + size;
  rpg_map_entry *entry = rpg_keyed_list_entry(world, entity, rpg_variants_key(cell));
  rpg_variants *all = entry->pointer;
  const bool keeps_others = (cell->flags & RPG_CELL_HAS_VARIANTS) != 0 && outdated == NULL &&
                            all->used + added <= MOST_BYTES;
  const size_t used = keeps_others ? all->used : 0;
  const size_t count = keeps_others ? all->count : 0;
  if (all == NULL || used + added > all->room) {
    all = entry->pointer = rpg_resize(world->zone, all, all == NULL ? 0 : sizeof *all + all->room,
                                      sizeof *all + used + added);
    all->room = (uint16_t)(used + added);
  }
  rpg_variant *variant = &all->items[count];
  const size_t earlier_contents = used - count * sizeof *variant;
  memmove(variant + 1, variant, earlier_contents);
  for (size_t i = 0; i < count; i++)
    all->items[i].distance += (uint16_t)sizeof *variant;
  *variant = (rpg_variant){key, (uint16_t)(sizeof *variant + earlier_contents), (uint16_t)size, 0};
  all->count = (uint16_t)(count + 1);
  all->used = (uint16_t)(used + added);
  cell->flags |= RPG_CELL_HAS_VARIANTS;
  return variant;
}

void rpg_variants_free(rpg_world *world, rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_VARIANTS) {
    const rpg_variants *all = entry->pointer;
    rpg_free(world->zone, entry->pointer, all == NULL ? 0 : sizeof *all + all->room);
    entry->pointer = NULL;
  }
  for (uint32_t i = 0; i < entity->cell_count; i++)
    rpg_cell_clear(&entity->cells[i], RPG_CELL_HAS_VARIANTS);
}

/* Deeper chains of stats are worked from the far end, so the C stack stays small. */
enum { MAX_DEPTH = 24 };

typedef struct rpg_pending_stat {
  rpg_entity *entity;
  rpg_value *stat;
  rpg_facet facet;
  rpg_situation situation;
} rpg_pending_stat;

/* ---- Keeping results ---- */

static RPG_INLINE void note_known(rpg_entity *entity, rpg_cell *cell, unsigned met,
                                  rpg_mask inputs) {
  cell->flags |= RPG_CELL_KNOWN;
  if ((met & RPG_MET_FILTER) != 0)
    cell->flags |= RPG_CELL_BY_SITUATION;
  cell->inputs = inputs;
  entity->stat_inputs |= inputs;
  entity->any_interest |= inputs;
}

static RPG_INLINE void keep_in_cell(rpg_world *world, const rpg_pending_stat *wanted,
                                    rpg_mask inputs, rpg_number number) {
  rpg_entity *entity = wanted->entity;
  rpg_cell *cell = rpg_cell_of(entity, wanted->stat);
  if (cell == NULL)
    cell = rpg_cell_open(world, entity, wanted->stat->key, RPG_CELL_STALE);
  note_known(entity, cell, world->evaluator.met, inputs);
  if (wanted->facet != RPG_FACET_VALUE)
    cell = rpg_cell_open(world, entity, wanted->stat->key + wanted->facet, 0);
  cell->value = number;
  rpg_cell_clear(cell, RPG_CELL_STALE);
}

static RPG_INLINE rpg_variant_key key_of(rpg_world *world, rpg_situation situation,
                                         unsigned facet) {
  return (rpg_variant_key){
      situation.tags == NULL ? 0 : rpg_serial_for_filters(world, world->names, situation.tags),
      (uint16_t)facet, situation.target != NULL};
}

/* Null also if the stat's cell, through which a change would reach the variant, has been shed. */
static rpg_variant *add_variant(rpg_world *world, const rpg_pending_stat *wanted, size_t size) {
  rpg_cell *cell = rpg_cell_of(wanted->entity, wanted->stat);
  if (cell == NULL || (cell->flags & RPG_CELL_KNOWN) == 0)
    return NULL;
  rpg_variant *variant = rpg_variant_add(world, wanted->entity, cell,
                                         key_of(world, wanted->situation, wanted->facet), size);
  if (variant != NULL)
    variant->read = (world->evaluator.met & RPG_MET_TARGET) != 0 ? world->evaluator.read : 0;
  return variant;
}

/* ---- Computing what is missing ---- */

static RPG_INLINE rpg_evaluation evaluation_for(const rpg_pending_stat *wanted, rpg_number base) {
  rpg_evaluation evaluation = {.situation = wanted->situation, .base = base};
  if (wanted->facet >= RPG_FACET_UNCONVERTED) {
    evaluation.unconverted = wanted->facet % RPG_FACET_UNCONDITIONAL >= RPG_FACET_UNCONVERTED;
    evaluation.unconditional = wanted->facet >= RPG_FACET_UNCONDITIONAL;
  }
  return evaluation;
}

/* The result counts only if nothing beneath it was postponed. */
static rpg_number refresh(rpg_world *world, rpg_pending_stat wanted) {
  rpg_evaluator *evaluator = &world->evaluator;
  rpg_evaluation evaluation = evaluation_for(&wanted, RPG_NONE);
  const unsigned met_before = evaluator->met;
  evaluator->met = 0;
  evaluator->refreshes++;
  evaluator->depth++;
  rpg_evaluate_stat(world, wanted.entity, wanted.stat, &evaluation);
  evaluator->depth--;
  const rpg_number facets[] = {evaluation.value, evaluation.flat, evaluation.inc};
  const rpg_number number = evaluator->postponed ? 0 : facets[wanted.facet % RPG_FACET_UNCONVERTED];
  if (!evaluator->postponed && wanted.situation.tags == NULL) {
    keep_in_cell(world, &wanted, evaluation.inputs, number);
  } else if (!evaluator->postponed) {
    rpg_variant *variant = add_variant(world, &wanted, sizeof number);
    if (variant != NULL)
      *rpg_variant_number(variant) = number;
  }
  evaluator->met |= met_before;
  return number;
}

/* A read cannot be refused in the middle of a change, but its results need not be kept. */
static RPG_INLINE void end_outermost_read(rpg_world *world, rpg_entity *entity, bool has_grown) {
  rpg_charge_walk(world, (uint64_t)world->evaluator.refreshes * 2);
  world->evaluator.refreshes = 0;
  if (has_grown && !rpg_heap_admit(world->heap))
    rpg_shed_cache(world, entity);
}

RPG_OUT_OF_LINE static rpg_number refresh_from_the_top(rpg_world *world, rpg_pending_stat wanted) {
  rpg_evaluator *evaluator = &world->evaluator;
  const unsigned cell_count = wanted.entity->cell_count;
  if (wanted.situation.target != NULL)
    evaluator->read += evaluator->read == UINT32_MAX ? 2 : 1;
  rpg_number value = refresh(world, wanted);
  while (evaluator->postponed) {
    while (evaluator->pending.count > 0) {
      evaluator->postponed = false;
      (void)refresh(world, evaluator->pending.items[evaluator->pending.count - 1]);
      evaluator->pending.count -= !evaluator->postponed;
    }
    value = refresh(world, wanted);
  }
  end_outermost_read(world, wanted.entity,
                     wanted.entity->cell_count > cell_count || wanted.situation.tags != NULL);
  return value;
}

static rpg_number compute(rpg_world *world, rpg_pending_stat wanted) {
  rpg_evaluator *evaluator = &world->evaluator;
  if (evaluator->depth == 0)
    return refresh_from_the_top(world, wanted);
  if (evaluator->depth == MAX_DEPTH && !evaluator->postponed) {
    RPG_PUSH(world->zone, evaluator->pending, wanted);
    evaluator->postponed = true;
  }
  return evaluator->postponed ? 0 : refresh(world, wanted);
}

/* ---- Plain reads ---- */

static RPG_INLINE bool is_unmodified(const rpg_entity *entity, const rpg_value *stat,
                                     const rpg_cell *cell) {
  return cell->modifiers.first == NULL && (cell->flags & RPG_CELL_HAS_SUMS) == 0 &&
         entity->backward_modifiers == 0 && rpg_tags_to_gather(entity, stat) == 0;
}

RPG_OUT_OF_LINE static rpg_number compute_plainly(rpg_world *world, rpg_entity *entity,
                                                  rpg_value *stat) {
  return compute(world, (rpg_pending_stat){.entity = entity, .stat = stat});
}

/* What compute() comes to for a stat that is nothing but its own formulas, as most conditions are.
 * It depends only on what it has read, unless another situation could have it read more. */
static RPG_INLINE rpg_number compute_unmodified(rpg_world *world, rpg_entity *entity,
                                                rpg_value *stat, rpg_cell *cell) {
  rpg_evaluator *evaluator = &world->evaluator;
  if (evaluator->depth >= MAX_DEPTH || evaluator->postponed)
    return compute_plainly(world, entity, stat);
  const uint32_t cell_count = entity->cell_count;
  const unsigned met_before = evaluator->met;
  evaluator->met = 0;
  evaluator->refreshes++;
  evaluator->depth++;
  rpg_mask inputs = 0;
  const rpg_number number = rpg_unmodified_value(world, entity, stat, cell, &inputs);
  evaluator->depth--;
  const unsigned met = evaluator->met;
  evaluator->met |= met_before;
  if (evaluator->postponed)
    return compute_plainly(world, entity, stat);
  /* Cells are shed only at the end of the outermost read, so it has moved only if more have come.
   */
  const bool has_grown = entity->cell_count != cell_count;
  cell = has_grown ? rpg_cell_of(entity, stat) : cell;
  note_known(entity, cell, met, met == 0 ? inputs & stat->inputs : stat->inputs);
  cell->value = number;
  rpg_cell_clear(cell, RPG_CELL_STALE);
  if (evaluator->depth == 0)
    end_outermost_read(world, entity, has_grown);
  return number;
}

RPG_OUT_OF_LINE static rpg_number read_unmodified_in(rpg_world *world, rpg_entity *entity,
                                                     rpg_value *stat, rpg_situation situation,
                                                     rpg_cell *cell) {
  const rpg_number plain = compute_unmodified(world, entity, stat, cell);
  const bool is_plain =
      situation.tags == NULL ||
      (world->evaluator.met == 0 && !world->evaluator.postponed && !entity->cache_shed);
  return is_plain ? plain : rpg_read_facet_in(world, entity, stat, RPG_FACET_VALUE, situation);
}

rpg_number rpg_read_stale(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_cell *cell) {
  if (!rpg_is_derived(value)) {
    if (cell != NULL)
      rpg_cell_catch_up(world, cell);
    return value->kind == RPG_VALUE_BUILT_IN ? rpg_built_in_of(entity, value->definition.index)
           : cell == NULL                    ? 0
                                             : cell->value;
  }
  if (cell != NULL && is_unmodified(entity, value, cell))
    return read_unmodified_in(world, entity, value, (rpg_situation){0}, cell);
  const rpg_cell *sum_cell = rpg_sum_cell_of(cell);
  if (cell == NULL || sum_cell == NULL || sum_cell->inputs != 0 ||
      (sum_cell->flags & RPG_CELL_SUMMED) == 0 || cell->modifiers.first != NULL ||
      !rpg_has_initial(entity, value))
    return compute_plainly(world, entity, value);
  /* It reads nothing else, and all its modifiers are in two sums. */
  cell->value = rpg_value_of_sums(world, value, cell, sum_cell->value, sum_cell->inc);
  cell->inputs = 0;
  cell->flags |= RPG_CELL_KNOWN;
  rpg_cell_clear(cell, RPG_CELL_STALE);
  return cell->value;
}

static rpg_number read_facet(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                             rpg_facet facet) {
  if (facet == RPG_FACET_VALUE)
    return rpg_read(world, entity, stat);
  const rpg_cell *cell = rpg_cell_search(entity, stat->key + facet);
  return cell != NULL && (cell->flags & RPG_CELL_STALE) == 0
             ? cell->value
             : compute(world, (rpg_pending_stat){.entity = entity, .stat = stat, .facet = facet});
}

rpg_number rpg_read_without_caching(rpg_world *world, rpg_entity *entity, rpg_value *value) {
  if (!rpg_is_derived(value) || rpg_has_initial(entity, value) ||
      rpg_cell_of(entity, value) != NULL)
    return rpg_read(world, entity, value);
  rpg_evaluation evaluation = rpg_plain_evaluation();
  rpg_evaluate_stat(world, entity, value, &evaluation);
  return evaluation.value;
}

/* ---- Reads in a situation ----
 * The plain value comes first. Computing it notes what the stat depends on, which is the same in
 * every situation, and shows whether the situation can matter at all. */

/* Past the cache, for a stat whose cell has just been shed for lack of memory. */
RPG_RARE static rpg_number evaluate(rpg_world *world, rpg_pending_stat wanted, rpg_number base) {
  rpg_evaluation evaluation = evaluation_for(&wanted, base);
  rpg_evaluate_stat(world, wanted.entity, wanted.stat, &evaluation);
  const rpg_number facets[] = {evaluation.value, evaluation.flat, evaluation.inc};
  return facets[wanted.facet % RPG_FACET_UNCONVERTED];
}

static bool is_unknown(const rpg_cell *cell) {
  return cell == NULL || (cell->flags & RPG_CELL_KNOWN) == 0;
}

RPG_OUT_OF_LINE rpg_number rpg_read_facet_in(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                                             rpg_facet facet, rpg_situation situation) {
  rpg_evaluator *evaluator = &world->evaluator;
  const rpg_number plain = read_facet(world, entity, stat, facet);
  const rpg_cell *cell = rpg_cell_of(entity, stat);
  const rpg_pending_stat wanted = {entity, stat, facet, situation};
  if (is_unknown(cell)) {
    const bool was_shed = entity->cache_shed && evaluator->depth == 0 && situation.tags != NULL;
    return was_shed ? evaluate(world, wanted, RPG_NONE) : plain;
  }
  if ((cell->flags & RPG_CELL_BY_SITUATION) == 0)
    return plain;
  evaluator->met |= RPG_MET_FILTER;
  if (situation.tags == NULL)
    return plain;
  const rpg_variant *variant = rpg_variant_find(entity, cell, key_of(world, situation, facet));
  if (variant == NULL ||
      (variant->read != 0 && (evaluator->depth == 0 || variant->read != evaluator->read)))
    return compute(world, wanted);
  evaluator->met |= variant->read != 0 ? RPG_MET_TARGET : 0;
  return *rpg_variant_number(variant);
}

rpg_number rpg_read_stat_in(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                            rpg_situation situation) {
  rpg_cell *cell = rpg_cell_at_hint(entity, stat);
  if (cell == NULL || (cell->flags & RPG_CELL_STALE) != 0) {
    return cell != NULL && is_unmodified(entity, stat, cell)
               ? read_unmodified_in(world, entity, stat, situation, cell)
               : rpg_read_facet_in(world, entity, stat, RPG_FACET_VALUE, situation);
  }
  const rpg_variant *variant =
      rpg_variant_find(entity, cell, key_of(world, situation, RPG_FACET_VALUE));
  if (variant == NULL || variant->read != 0)
    return rpg_read_facet_in(world, entity, stat, RPG_FACET_VALUE, situation);
  world->evaluator.met |= RPG_MET_FILTER;
  return *rpg_variant_number(variant);
}

typedef struct gathering {
  rpg_world *world;
  rpg_pending_stat wanted;
  const rpg_variant *kept;
} gathering;

static void *keep_gathered(void *context, size_t size) {
  gathering *self = context;
  rpg_variant *variant =
      rpg_heap_admit(self->world->heap) ? add_variant(self->world, &self->wanted, size) : NULL;
  self->kept = variant;
  if (variant != NULL && (self->world->evaluator.met & RPG_MET_TARGET) != 0)
    variant->read = UINT32_MAX; /* the count of reads may not have begun */
  return variant == NULL ? NULL : rpg_variant_contents(variant);
}

rpg_number rpg_read_from_base(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                              rpg_number base, rpg_situation situation) {
  const rpg_cell *cell = rpg_cell_of(entity, stat);
  if (cell == NULL && rpg_tags_to_gather(entity, stat) == 0)
    return rpg_value_from_base(world, entity, stat, NULL, base, situation);
  if (cell == NULL || (cell->flags & (RPG_CELL_KNOWN | RPG_CELL_STALE)) != RPG_CELL_KNOWN) {
    (void)rpg_read(world, entity, stat);
    cell = rpg_cell_of(entity, stat);
  }
  const rpg_variant *variant = NULL;
  if (!is_unknown(cell) && !stat->is_boolean) {
    if ((cell->flags & RPG_CELL_BY_SITUATION) == 0)
      situation = (rpg_situation){0};
    variant = rpg_variant_find(entity, cell, key_of(world, situation, RPG_FACETS));
    if (variant == NULL || variant->read != 0) {
      gathering self = {world, {entity, stat, RPG_FACETS, situation}, NULL};
      world->evaluator.met = 0;
      rpg_gather(world, entity, stat, situation, keep_gathered, &self);
      variant = self.kept;
    }
  }
  return variant == NULL
             ? evaluate(world, (rpg_pending_stat){entity, stat, RPG_FACET_VALUE, situation}, base)
             : rpg_value_from_base(world, entity, stat, rpg_variant_contents(variant), base,
                                   situation);
}

rpg_number rpg_read_of_target(rpg_world *world, rpg_entity *target, rpg_value *value) {
  world->evaluator.met |= RPG_MET_TARGET;
  return target != NULL && target->readable ? rpg_read(world, target, value) : 0;
}
