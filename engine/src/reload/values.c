/* Pinned definitions are written over, and entities follow. */
#include "reload/reload.h"
#include "sim/combat/damage.h"
#include "sim/stats/change.h"
#include "sim/stats/loose.h"

static void exchange(rpg_definition *a, rpg_definition *b) {
  unsigned char *first = (unsigned char *)a;
  unsigned char *second = (unsigned char *)b;
  for (size_t i = 0, size = a->definer->size; i < size; i++) {
    const unsigned char byte = first[i];
    first[i] = second[i];
    second[i] = byte;
  }
}

static bool reads_newer_value(const rpg_value *stat) {
  const rpg_formula *const formulas[] = {stat->base, stat->min, stat->max};
  for (size_t i = 0; rpg_is_derived(stat) && i < RPG_COUNT(formulas); i++) {
    for (uint32_t j = 0; formulas[i] != NULL && j < formulas[i]->input_count; j++) {
      const rpg_input input = formulas[i]->inputs[j];
      if (input.source <= RPG_INPUT_WORLD && input.index > stat->definition.index)
        return true;
    }
  }
  return false;
}

/* Once a stat's own formula reads a newer one, any modifier that reads a stat may close a cycle. */
static void rank_stats(rpg_world *world, const rpg_changeover *change) {
  const uint32_t count = rpg_definition_count(world, RPG_DEFINITION_VALUE);
  bool in_order = true;
  for (uint32_t i = 0; i < count; i++)
    in_order &= !reads_newer_value(rpg_value_at(world, i));
  for (uint32_t i = 0; i < count; i++)
    rpg_value_at(world, i)->rank = in_order ? i : 0;
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_entity *entity = change->entities.items[i].item;
    entity->backward_modifiers = rpg_modifiers_count_backward(world, entity);
    entity->cycles_stale = true;
  }
}

void rpg_reload_overwrite(rpg_world *world, const rpg_reload *reload,
                          const rpg_changeover *change) {
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    rpg_definition *staged = reload->staged.items[i];
    rpg_definition *kept = staged->predecessor != NULL ? staged->predecessor : staged;
    if (kept != staged && rpg_is_pinned(staged->kind)) {
      if (kept->kind == RPG_DEFINITION_VALUE) {
        ((rpg_value *)staged)->readers = ((rpg_value *)kept)->readers;
        ((rpg_value *)staged)->cell_bit = ((rpg_value *)kept)->cell_bit;
      }
      exchange(kept, staged);
      kept->predecessor = NULL;
    }
    if (kept->kind == RPG_DEFINITION_VALUE)
      rpg_value_enlist(world, (rpg_value *)kept, kept == staged);
  }
  rpg_retag_damage_types(world, reload);
  rank_stats(world, change);
  /* Any stat may be computed otherwise now, and any variable have another default. */
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_invalidate_all(world, change->entities.items[i].item);
    rpg_note_effects_change(world, change->entities.items[i].item);
  }
}
