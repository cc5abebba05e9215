/* Finding an entity's buffs and traits by tag.
 *
 * An entity with few effects is searched linearly. One with many gets an index at its first
 * look-up, and keeps it until a reload or the end of its last effect. */
#ifndef RPG_TAG_INDEX_H
#define RPG_TAG_INDEX_H

#include "sim/effects/effect.h"

/* Fills an empty sort buffer with the newest `most` effects that have the tag and a serial below
 * `older_than`, newest first, with their serials as keys. `kind` is that of buffs or of traits. */
void rpg_effects_tagged(rpg_world *world, rpg_entity *entity, rpg_effect_kind kind,
                        const rpg_symbol *tag, uint64_t older_than, size_t most,
                        rpg_sort_buffer *found);
/* Whether it has a buff or a trait with the tag. */
bool rpg_has_effect_tagged(rpg_world *world, rpg_entity *entity, const rpg_symbol *tag);

/* For an effect that has just joined or left an owner that `indexes_effects`. */
RPG_RARE void rpg_tag_index_add(rpg_world *world, rpg_effect *effect);
RPG_RARE void rpg_tag_index_remove(rpg_world *world, const rpg_effect *effect);
/* Before its effects change their types. */
void rpg_tag_index_drop(rpg_world *world, rpg_entity *entity);

bool rpg_tag_index_is_sound(const rpg_world *world, const rpg_entity *entity);

#endif
