/* Reading values. A stat is always recomputed from its base and its live modifiers, or their
 * exact sums, so it cannot drift; the result is cached until something that it depends on changes.
 */
#ifndef RPG_EVALUATE_H
#define RPG_EVALUATE_H

#include "stats/modifier.h"

typedef enum rpg_verdict {
  RPG_VERDICT_ACTIVE,
  RPG_VERDICT_DORMANT,
  RPG_VERDICT_LACKS_TAG,
  RPG_VERDICT_SUSPENDED
} rpg_verdict;

typedef struct rpg_appraisal rpg_appraisal;
struct rpg_appraisal {
  /* The question. */
  const rpg_tags *tags; /* or null */
  rpg_number base;      /* RPG_NONE: the stat's own, which it then becomes */
  bool acyclic;
  /* Hears what became of each modifier: explanations come from the evaluator itself. */
  void (*witness)(rpg_appraisal *self, const rpg_modifier *modifier, rpg_verdict verdict,
                  rpg_number value);
  /* The answer. */
  rpg_number value, flat, inc;
  rpg_mask inputs;
};

static inline rpg_appraisal rpg_plain_appraisal(void) { return (rpg_appraisal){.base = RPG_NONE}; }

/* Computes a stat or flag, past its cache. */
void rpg_appraise(rpg_world *world, rpg_entity *entity, rpg_value *stat, rpg_appraisal *appraisal);
/* What rpg_read() does when it has no fresh cell. `cell` may be null. */
rpg_number rpg_read_anew(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_cell *cell);
/* The same for any facet. */
rpg_number rpg_read_facet(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_facet facet);

static inline rpg_number rpg_read(rpg_world *world, rpg_entity *entity, rpg_value *value) {
  rpg_cell *cell = rpg_cell_of(entity, value);
  if (cell == NULL ? value->is_constant : (cell->flags & RPG_CELL_STALE) == 0) {
    return cell == NULL ? value->initial : cell->value;
  }
  return rpg_read_anew(world, entity, value, cell);
}

/* The part of rpg_read() that calls nothing, for callers that are worth keeping as lean. */
static RPG_INLINE bool rpg_read_if_at_hand(const rpg_entity *entity, const rpg_value *value,
                                           rpg_number *number) {
  const rpg_cell *cell = rpg_cell_at_hint(entity, value);
  if (cell != NULL) {
    *number = cell->value;
    return (cell->flags & RPG_CELL_STALE) == 0;
  }
  *number = value->initial;
  return (entity->cell_bits & value->bit) == 0 && value->is_constant;
}

/* Fills in the question from the API's query, which may be null. */
rpg_status rpg_appraisal_from_query(rpg_world *world, const rpg_value *value,
                                    const rpg_query_def *query, rpg_appraisal *appraisal);

#endif
