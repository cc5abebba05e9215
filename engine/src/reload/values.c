/* Pinned definitions are written over, and entities follow. */
#include "reload/reload.h"
#include "stats/change.h"
#include "stats/loose.h"

static void exchange(rpg_definition *a, rpg_definition *b) {
  unsigned char *first = (unsigned char *)a;
  unsigned char *second = (unsigned char *)b;
  for (size_t i = 0, size = a->definer->size; i < size; i++) {
    const unsigned char byte = first[i];
    first[i] = second[i];
    second[i] = byte;
  }
}

static void untag(rpg_world *world, const rpg_value *stat) {
  for (uint32_t i = 0; i < stat->tags->count; i++) {
    const rpg_symbol *tag = rpg_names_find(world->names, stat->tags->names[i]);
    RPG_EACH (rpg_tagged_stat, tagged, rpg_stats_tagged(world, tag), node) {
      if (tagged->stat == stat) {
        rpg_map_unlist(&world->definitions.stats_by_tag, (uint64_t)tag->name.index + 1,
                       &tagged->node);
      }
    }
  }
}

static bool reads_newer_value(const rpg_value *stat) {
  const rpg_formula *const formulas[] = {stat->base, stat->min, stat->max};
  for (size_t i = 0; rpg_is_derived(stat) && i < RPG_COUNT(formulas); i++) {
    for (uint32_t j = 0; formulas[i] != NULL && j < formulas[i]->input_count; j++) {
      const rpg_input input = formulas[i]->inputs[j];
      if (input.source <= RPG_INPUT_WORLD && input.index > stat->definition.index) {
        return true;
      }
    }
  }
  return false;
}

/* Once a stat's own formula reads a newer one, any modifier that reads a stat may close a cycle. */
static void rank_stats(rpg_world *world, const rpg_changeover *change) {
  const uint32_t count = rpg_definition_count(world, RPG_DEFINITION_VALUE);
  bool in_order = true;
  for (uint32_t i = 0; i < count; i++) {
    in_order &= !reads_newer_value(rpg_value_at(world, i));
  }
  for (uint32_t i = 0; i < count; i++) {
    rpg_value_at(world, i)->rank = in_order ? (uint16_t)i : 0;
  }
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_entity *entity = change->entities.items[i].item;
    entity->backward_modifiers = 0;
    for (unsigned j = 0; j < entity->cell_count; j++) {
      RPG_EACH (rpg_modifier, modifier, entity->cells[j].modifiers, node) {
        entity->backward_modifiers += rpg_modifier_is_backward(modifier);
      }
    }
    entity->cycles_stale = true;
  }
}

static void relink_modifiers(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_entity *entity = change->entities.items[i].item;
    RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
      if (!effect->type->definition.outdated) {
        rpg_modifiers_unlink(world, entity, &effect->modifiers);
        rpg_modifiers_link(world, entity, effect->type->modifiers, &effect->object,
                           &effect->modifiers);
      }
    }
    RPG_EACH (rpg_loose_modifiers, loose, rpg_roster_of(entity, RPG_ROSTER_MODIFIERS), in_entity) {
      rpg_modifiers_unlink(world, entity, &loose->links);
      rpg_modifiers_link(world, entity, loose->specs, &loose->object, &loose->links);
    }
  }
}

/* Any stat may be computed otherwise now, and any variable have another default. */
static void forget_values(rpg_world *world, rpg_entity *entity) {
  for (uint32_t i = RPG_BUILT_IN_VALUES; i < rpg_definition_count(world, RPG_DEFINITION_VALUE);
       i++) {
    rpg_value *value = rpg_value_at(world, i);
    if (rpg_is_derived(value) && rpg_cell_of(entity, value) != NULL) {
      (void)rpg_invalidate(world, entity, value);
    } else {
      rpg_note_change(world, entity, value);
    }
  }
  rpg_note_effects_change(world, entity);
}

static void take_in(rpg_world *world, rpg_value *value, bool is_new) {
  if (rpg_is_derived(value)) {
    rpg_stat_enlist(world, value);
  } else if (is_new && value->kind == RPG_VALUE_RESOURCE) {
    rpg_resource_enlist(world, value);
  }
}

void rpg_reload_overwrite(rpg_world *world, const rpg_reload *reload,
                          const rpg_changeover *change) {
  bool tags_changed = false;
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    rpg_definition *staged = reload->staged.items[i];
    rpg_definition *kept = staged->predecessor != NULL ? staged->predecessor : staged;
    const rpg_tags *old_tags = world->names->no_tags;
    if (kept != staged && kept->kind == RPG_DEFINITION_VALUE) {
      old_tags = ((rpg_value *)kept)->tags;
      untag(world, (rpg_value *)kept);
    }
    if (kept != staged && rpg_is_pinned(staged->kind)) {
      exchange(kept, staged);
      kept->predecessor = NULL;
    }
    if (kept->kind == RPG_DEFINITION_VALUE) {
      take_in(world, (rpg_value *)kept, kept == staged);
      tags_changed |= ((rpg_value *)kept)->tags != old_tags;
    }
  }
  rank_stats(world, change);
  if (tags_changed) {
    relink_modifiers(world, change);
  }
  for (uint32_t i = 0; i < change->entities.count; i++) {
    forget_values(world, change->entities.items[i].item);
  }
}
