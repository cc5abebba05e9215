/* Reading through the cache: a stat's cells for plain reads, and its variants for the others. */
#include "sim/stats/cell.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/tally.h"

#include <assert.h>
#include <string.h>

/* ---- Variants: the cache of reads with tags ----
 * A stat's cell holds its plain value. Its values for other tags are kept in one block for the
 * stat, which is emptied whenever that cell becomes stale. */

enum { GATHERED = RPG_FACETS, TALLY, PASSING_TALLY };

typedef struct variant_key {
  uint32_t tags;   /* rpg_serial_for_filters(); 0 for none */
  uint16_t facet;  /* or one of those */
  uint16_t target; /* whether the read has one */
} variant_key;

typedef struct stat_variant {
  variant_key key;
  union {
    rpg_number number;
    rpg_gathered *gathered; /* which the block owns */
    rpg_kept_tally *tally;  /* likewise */
  };
  /* 0; or, if it depends on the target, the one outermost read for which it holds. */
  uint64_t read;
} stat_variant;

typedef struct variant_block {
  uint32_t count, room;
  stat_variant items[];
} variant_block;

/* A look-up walks the block, so one that has grown this large starts over. */
enum { MOST_VARIANTS = 340 };

static size_t block_size(const variant_block *all) {
  return all == NULL ? 0 : sizeof *all + all->room * sizeof *all->items;
}

static rpg_list_key block_key(const rpg_cell *cell) {
  return rpg_key(RPG_KEPT_VARIANTS, (uint32_t)cell->key / RPG_FACETS, 0);
}

/* Null if there is none. */
static RPG_INLINE stat_variant *find_variant(const rpg_entity *entity, const rpg_cell *cell,
                                             variant_key key) {
  if ((cell->flags & RPG_CELL_HAS_VARIANTS) == 0)
    return NULL;
  variant_block *all = rpg_map_get(&entity->keyed_lists, block_key(cell));
  for (stat_variant *variant = all->items; variant < all->items + all->count; variant++)
    if (memcmp(&variant->key, &key, sizeof key) == 0)
      return variant;
  return NULL;
}

static void empty_block(rpg_world *world, variant_block *all) {
  for (; all != NULL && all->count > 0; all->count--) {
    const stat_variant *last = &all->items[all->count - 1];
    if (last->key.facet == GATHERED)
      rpg_gathered_free(world, last->gathered);
    else if (last->key.facet > GATHERED)
      rpg_kept_tally_free(world, last->tally);
  }
}

static stat_variant *add_variant(rpg_world *world, rpg_entity *entity, rpg_cell *cell) {
  rpg_map_entry *entry = rpg_keyed_list_entry(world, entity, block_key(cell));
  variant_block *all = entry->pointer;
  if ((cell->flags & RPG_CELL_HAS_VARIANTS) == 0 || all->count == MOST_VARIANTS)
    empty_block(world, all);
  const uint32_t count = all == NULL ? 1 : all->count + 1;
  if (all == NULL || count > all->room) {
    all = entry->pointer =
        rpg_resize(world->zone, all, block_size(all), sizeof *all + count * sizeof *all->items);
    all->room = count;
  }
  all->count = count;
  cell->flags |= RPG_CELL_HAS_VARIANTS;
  return &all->items[count - 1];
}

void rpg_variants_free(rpg_world *world, rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_VARIANTS) {
    empty_block(world, entry->pointer);
    rpg_free(world->zone, entry->pointer, block_size(entry->pointer));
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

static RPG_INLINE void keep_in_cell(rpg_world *world, const rpg_pending_stat *wanted,
                                    rpg_mask inputs, rpg_number number) {
  rpg_entity *entity = wanted->entity;
  rpg_cell *cell = rpg_cell_of(entity, wanted->stat);
  if (cell == NULL)
    cell = rpg_cell_open(world, entity, wanted->stat->key, RPG_CELL_STALE);
  cell->flags |= RPG_CELL_KNOWN;
  if ((world->evaluator.met & RPG_MET_FILTER) != 0)
    cell->flags |= RPG_CELL_BY_SITUATION;
  cell->inputs = inputs;
  entity->stat_inputs |= inputs;
  entity->any_interest |= inputs;
  if (wanted->facet != RPG_FACET_VALUE)
    cell = rpg_cell_open(world, entity, wanted->stat->key + wanted->facet, 0);
  cell->value = number;
  rpg_cell_clear(cell, RPG_CELL_STALE);
}

static RPG_INLINE variant_key key_of(rpg_world *world, rpg_situation situation, unsigned facet) {
  return (variant_key){
      situation.tags == NULL ? 0 : rpg_serial_for_filters(world, world->names, situation.tags),
      (uint16_t)facet, situation.target != NULL};
}

static void keep_as_variant(rpg_world *world, const rpg_pending_stat *wanted, rpg_number number) {
  rpg_cell *cell = rpg_cell_of(wanted->entity, wanted->stat);
  if (cell == NULL || (cell->flags & RPG_CELL_KNOWN) == 0)
    return; /* the cell has been shed, so no change would reach the variant */
  const variant_key key = key_of(world, wanted->situation, wanted->facet);
  stat_variant *variant = find_variant(wanted->entity, cell, key);
  variant = variant != NULL ? variant : add_variant(world, wanted->entity, cell);
  *variant = (stat_variant){
      key, {number}, (world->evaluator.met & RPG_MET_TARGET) != 0 ? world->evaluator.read : 0};
}

/* ---- Computing what is missing ---- */

/* Computes the facet, past the cache. */
static RPG_INLINE rpg_number evaluate(rpg_world *world, const rpg_pending_stat *wanted,
                                      rpg_mask *inputs) {
  rpg_evaluation evaluation = {.situation = wanted->situation, .base = RPG_NONE};
  const unsigned part = wanted->facet % RPG_FACET_UNCONVERTED;
  if (wanted->facet >= RPG_FACET_UNCONVERTED) {
    evaluation.unconverted = wanted->facet % RPG_FACET_UNCONDITIONAL >= RPG_FACET_UNCONVERTED;
    evaluation.unconditional = wanted->facet >= RPG_FACET_UNCONDITIONAL;
  }
  rpg_evaluate_stat(world, wanted->entity, wanted->stat, &evaluation);
  RPG_OUT(inputs, evaluation.inputs);
  return part == RPG_FACET_VALUE  ? evaluation.value
         : part == RPG_FACET_FLAT ? evaluation.flat
                                  : evaluation.inc;
}

/* The result counts only if nothing beneath it was postponed. */
static RPG_INLINE rpg_number refresh(rpg_world *world, const rpg_pending_stat *wanted) {
  rpg_evaluator *evaluator = &world->evaluator;
  rpg_mask inputs = 0;
  const unsigned met_before = evaluator->met;
  evaluator->met = 0;
  evaluator->refreshes++;
  evaluator->depth++;
  const rpg_number number = evaluate(world, wanted, &inputs);
  evaluator->depth--;
  if (!evaluator->postponed && wanted->situation.tags == NULL)
    keep_in_cell(world, wanted, inputs, number);
  else if (!evaluator->postponed)
    keep_as_variant(world, wanted, number);
  evaluator->met |= met_before;
  return evaluator->postponed ? 0 : number;
}

RPG_RARE static rpg_number refresh_from_the_far_end(rpg_world *world,
                                                    const rpg_pending_stat *wanted) {
  rpg_evaluator *evaluator = &world->evaluator;
  for (;;) {
    const uint32_t count = evaluator->pending.count;
    const rpg_pending_stat next = count == 0 ? *wanted : evaluator->pending.items[count - 1];
    evaluator->postponed = false;
    const rpg_number value = refresh(world, &next);
    if (!evaluator->postponed && count == 0)
      return value;
    evaluator->pending.count -= !evaluator->postponed;
  }
}

static RPG_INLINE rpg_number compute(rpg_world *world, const rpg_pending_stat *wanted) {
  rpg_evaluator *evaluator = &world->evaluator;
  const bool is_outermost = evaluator->depth == 0;
  assert(!is_outermost || (!evaluator->postponed && evaluator->pending.count == 0));
  if (evaluator->depth == MAX_DEPTH && !evaluator->postponed) {
    RPG_PUSH(world->zone, evaluator->pending, *wanted);
    evaluator->postponed = true;
  }
  if (evaluator->postponed)
    return 0;
  if (is_outermost && wanted->situation.target != NULL)
    evaluator->read += evaluator->read == UINT32_MAX ? 2 : 1;
  const unsigned cell_count = wanted->entity->cell_count;
  rpg_number value = refresh(world, wanted);
  if (!is_outermost)
    return value;
  if (evaluator->postponed)
    value = refresh_from_the_far_end(world, wanted);
  rpg_charge_cache_miss(world, (uint64_t)evaluator->refreshes * 2);
  evaluator->refreshes = 0;
  /* A read cannot be refused in the middle of a change, but its results need not be kept. */
  const bool has_grown = wanted->entity->cell_count > cell_count || wanted->situation.tags != NULL;
  if (has_grown && !rpg_heap_admit(world->heap))
    rpg_shed_cache(world, wanted->entity);
  return value;
}

/* compute() is inline for the plain value alone, which leaves most of it out. */
RPG_OUT_OF_LINE static rpg_number compute_any(rpg_world *world, const rpg_pending_stat *wanted) {
  return compute(world, wanted);
}

/* ---- Plain reads ---- */

rpg_number rpg_read_stale(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_cell *cell) {
  assert(cell == NULL || (cell->flags & RPG_CELL_STALE) != 0);
  if (!rpg_is_derived(value)) {
    if (cell != NULL)
      rpg_cell_catch_up(world, cell);
    return value->kind == RPG_VALUE_BUILT_IN ? rpg_built_in_of(entity, value->definition.index)
           : cell == NULL                    ? 0
                                             : cell->value;
  }
  return compute(world, &(const rpg_pending_stat){.entity = entity, .stat = value});
}

static RPG_INLINE rpg_number read_facet(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                                        rpg_facet facet) {
  if (facet == RPG_FACET_VALUE)
    return rpg_read(world, entity, stat);
  const rpg_cell *cell = rpg_cell_search(entity, stat->key + facet);
  return cell != NULL && (cell->flags & RPG_CELL_STALE) == 0
             ? cell->value
             : compute_any(world,
                           &(rpg_pending_stat){.entity = entity, .stat = stat, .facet = facet});
}

rpg_number rpg_read_without_caching(rpg_world *world, rpg_entity *entity, rpg_value *value) {
  if (!rpg_is_derived(value) || rpg_has_initial(entity, value) ||
      rpg_cell_of(entity, value) != NULL)
    return rpg_read(world, entity, value);
  return evaluate(world, &(rpg_pending_stat){.entity = entity, .stat = value}, NULL);
}

/* ---- Reads in a situation ----
 * The plain value comes first. Computing it notes what the stat depends on, which is the same in
 * every situation, and shows whether the situation can matter at all. */

static RPG_INLINE rpg_number read_in(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                                     rpg_facet facet, rpg_situation situation) {
  rpg_evaluator *evaluator = &world->evaluator;
  const rpg_cell *cell = rpg_cell_of(entity, stat);
  rpg_number plain = cell == NULL ? 0 : cell->value;
  if (facet != RPG_FACET_VALUE || cell == NULL || (cell->flags & RPG_CELL_STALE) != 0) {
    plain = read_facet(world, entity, stat, facet);
    cell = rpg_cell_of(entity, stat);
  }
  const rpg_pending_stat wanted = {entity, stat, facet, situation};
  if (cell == NULL || (cell->flags & RPG_CELL_KNOWN) == 0) {
    const bool was_shed = entity->cache_shed && evaluator->depth == 0 && situation.tags != NULL;
    return was_shed ? evaluate(world, &wanted, NULL) : plain;
  }
  if ((cell->flags & RPG_CELL_BY_SITUATION) == 0)
    return plain;
  evaluator->met |= RPG_MET_FILTER;
  if (situation.tags == NULL)
    return plain;
  const stat_variant *variant = find_variant(entity, cell, key_of(world, situation, facet));
  if (variant == NULL ||
      (variant->read != 0 && (evaluator->depth == 0 || variant->read != evaluator->read)))
    return compute_any(world, &wanted);
  evaluator->met |= variant->read != 0 ? RPG_MET_TARGET : 0;
  return variant->number;
}

rpg_number rpg_read_facet_in(rpg_world *world, rpg_entity *entity, rpg_value *stat, rpg_facet facet,
                             rpg_situation situation) {
  return read_in(world, entity, stat, facet, situation);
}

RPG_OUT_OF_LINE rpg_number rpg_read_stat_in(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                                            rpg_situation situation) {
  return read_in(world, entity, stat, RPG_FACET_VALUE, situation);
}

/* ---- Reads from another base ----
 * Each has a base of its own, so what is cached is the gathered modifiers and the bounds. */

static variant_key gathered_key(rpg_world *world, const rpg_cell *cell, rpg_situation situation) {
  return key_of(world, (cell->flags & RPG_CELL_BY_SITUATION) != 0 ? situation : (rpg_situation){0},
                GATHERED);
}

static void keep_gathered(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                          rpg_situation situation, rpg_gathered *gathered) {
  const bool depends_on_target = (world->evaluator.met & RPG_MET_TARGET) != 0;
  (void)rpg_read(world, entity, stat); /* so that changes reach the cell */
  rpg_cell *cell = rpg_cell_of(entity, stat);
  if (depends_on_target || cell == NULL || (cell->flags & RPG_CELL_KNOWN) == 0) {
    rpg_gathered_free(world, gathered);
    return;
  }
  const stat_variant variant = {gathered_key(world, cell, situation), .gathered = gathered};
  *add_variant(world, entity, cell) = variant;
}

RPG_OUT_OF_LINE static rpg_number compute_from_base(rpg_world *world, rpg_entity *entity,
                                                    rpg_value *stat, rpg_number base,
                                                    rpg_situation situation) {
  rpg_evaluation evaluation = {.situation = situation,
                               .base = base,
                               .keeps_gathered = !stat->is_boolean && rpg_heap_admit(world->heap)};
  assert(world->evaluator.depth == 0); /* no stat is made of such a read */
  world->evaluator.met = 0;
  rpg_evaluate_stat(world, entity, stat, &evaluation);
  if (evaluation.gathered != NULL)
    keep_gathered(world, entity, stat, situation, evaluation.gathered);
  return evaluation.value;
}

rpg_number rpg_read_from_base(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                              rpg_number base, rpg_situation situation) {
  const rpg_cell *cell = rpg_cell_of(entity, stat);
  const stat_variant *variant =
      cell == NULL || (cell->flags & RPG_CELL_HAS_VARIANTS) == 0
          ? NULL
          : find_variant(entity, cell, gathered_key(world, cell, situation));
  return variant != NULL ? rpg_gathered_apply(variant->gathered, base)
                         : compute_from_base(world, entity, stat, base, situation);
}

/* ---- Reads of tallies ---- */

RPG_OUT_OF_LINE static const rpg_kept_tally *keep_tally(rpg_world *world, rpg_entity *entity,
                                                        rpg_value *stat, variant_key key) {
  rpg_evaluation evaluation = {.base = RPG_NONE, .keeps_tally = true};
  rpg_evaluate_stat(world, entity, stat, &evaluation);
  if (evaluation.tally == NULL) {
    const rpg_stat_tally empty = {
        .own_base = evaluation.base, .at_least = RPG_NUMBER_MIN, .at_most = RPG_NUMBER_MAX};
    evaluation.tally = rpg_tally_keep(world, &empty, NULL, 0);
  }
  rpg_cell *cell = rpg_cell_of(entity, stat);
  if (cell == NULL) { /* it has been shed */
    rpg_kept_tally_free(world, evaluation.tally);
    return NULL;
  }
  stat_variant *variant = find_variant(entity, cell, key);
  if (variant != NULL)
    rpg_kept_tally_free(world, variant->tally);
  else
    variant = add_variant(world, entity, cell);
  *variant = (stat_variant){key, .tally = evaluation.tally};
  return variant->tally;
}

RPG_INLINE_AT_LINK const rpg_kept_tally *rpg_read_tally(rpg_world *world, rpg_entity *entity,
                                                        rpg_value *stat, const rpg_cell *cell,
                                                        bool anew) {
  const variant_key key = {.facet = anew ? PASSING_TALLY : TALLY};
  const stat_variant *variant = anew ? NULL : find_variant(entity, cell, key);
  return variant != NULL ? variant->tally : keep_tally(world, entity, stat, key);
}

rpg_number rpg_read_of_target(rpg_world *world, rpg_entity *target, rpg_value *value) {
  world->evaluator.met |= RPG_MET_TARGET;
  return target != NULL && target->readable ? rpg_read(world, target, value) : 0;
}
