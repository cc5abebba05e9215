/* Set bonuses: traits that are granted while enough different pieces of a set are worn. */
#ifndef RPG_SETS_H
#define RPG_SETS_H

#include "sim/items/gear.h"

typedef struct rpg_set_spec {
  uint32_t pieces_needed, piece_count;
  const rpg_symbol *pieces[]; /* bases and affixes */
} rpg_set_spec;

/* Leaves the trait's `set` null if the def has no pieces. */
rpg_status rpg_set_compile(rpg_world *world, rpg_effect_type *trait, const rpg_trait_def *def);
/* Lists the bonus under each of its pieces. */
void rpg_set_enlist(rpg_world *world, rpg_effect_type *bonus);

/* The piece that a checked item is, or null: an affix, as a unique has, before its base. */
const rpg_symbol *rpg_piece_of(const rpg_world *world, const rpg_item *item);
/* The bonuses that count the piece, in order of definition; null past the last, or for no piece. */
rpg_effect_type *rpg_bonus_at(const rpg_world *world, const rpg_symbol *piece, uint32_t index);
/* Whether the entity would wear enough, without `leaving` and with `coming`. Both may be null. */
bool rpg_earns_bonus(rpg_world *world, const rpg_entity *entity, const rpg_effect_type *bonus,
                     const rpg_gear *leaving, const rpg_symbol *coming);

/* The gear has been put on or taken off: grants and revokes the bonuses that count it. */
void rpg_update_bonuses(rpg_world *world, const rpg_gear *gear);

#endif
