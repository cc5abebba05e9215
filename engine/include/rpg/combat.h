/* Damage, healing, death and revival. */
#ifndef RPG_COMBAT_H
#define RPG_COMBAT_H

#include "rpg/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_damage_type_def {
  uint32_t size;
  const char *name, *place;
  const char *scale;        /* a stat of the source */
  const char *taken;        /* a formula on the target, with `amount` and `source.NAME` */
  rpg_text_list tags;       /* that a part of this type has beside its name, such as "elemental" */
  const char *label, *text; /* rpg/text.h */
} rpg_damage_type_def;

RPG_API rpg_damage_type_def rpg_default_damage_type_def(void);
RPG_API rpg_status rpg_define_damage_type(rpg_world *world, const rpg_damage_type_def *def);

/* Gives more tags to a type that another module has defined. Like a definition, they belong to the
 * running module (rpg/reload.h). */
RPG_API rpg_status rpg_tag_damage_type(rpg_world *world, rpg_name type, rpg_name_list tags);
/* From now on, a hit with a source gets the tag "vs.TAG" if its target has `tag`, or an active buff
 * with it. Like a definition, this is not part of a save. */
RPG_API rpg_status rpg_tag_hits_against(rpg_world *world, rpg_name tag, rpg_name *hit_tag);

typedef struct rpg_damage_range {
  rpg_name type;
  rpg_number low, high;
} rpg_damage_range;

typedef struct rpg_hit_def {
  uint32_t size;
  rpg_number amount;
  rpg_name type;         /* of `amount`; null: "untyped" */
  rpg_number_list parts; /* further amounts, by damage type */
  rpg_entity_id source;  /* may be null, or gone */
  rpg_name_list tags;
  bool raw; /* skips the source's hooks and scaling */
  /* The source's steps that roll add to it. Refusal: gone, if the source is. */
  bool roll;
  /* With `roll`: unless null, these replace the bases of the stats that those steps roll between,
   * with 0 for the other types. A type that has no such step is rolled as it is. */
  const rpg_damage_range *ranges;
  size_t range_count;
} rpg_hit_def;

RPG_API rpg_hit_def rpg_default_hit_def(void);
/* Gives the life removed. Refusals: gone, dead, immune, cancelled. */
RPG_API rpg_status rpg_damage(rpg_world *world, rpg_entity_id target, const rpg_hit_def *def,
                              rpg_number *removed);

typedef struct rpg_explained_step {
  const char *name;
  const char *from; /* the effect; null for one of the engine's own steps */
  bool active;
  const char *note; /* what it did besides changing the amounts, or why it did nothing; or null */
  rpg_number before, after;
  const rpg_number *parts; /* after it, as in an rpg_event */
} rpg_explained_step;

typedef struct rpg_hit_explanation {
  rpg_status outcome; /* RPG_OK or RPG_REFUSED_CANCELLED */
  rpg_number removed;
  const rpg_explained_step *steps;
  size_t step_count, part_count;
  const char *text; /* all of it as a table for people */
} rpg_hit_explanation;

/* How rpg_damage() would go now, with the dice that it would roll. It changes nothing, and so runs
 * no callback: each hook is a step that is not active. Borrowed until the next explanation
 * or expectation. Refusals: gone, dead, immune. */
RPG_API rpg_status rpg_explain_damage(rpg_world *world, rpg_entity_id target,
                                      const rpg_hit_def *def, rpg_hit_explanation *explanation);

typedef struct rpg_hit_expectation {
  rpg_number amount;       /* before shields, and whatever life is left; a cancelled hit is 0 */
  const rpg_number *parts; /* as in an rpg_event; they add up to `amount` */
  size_t part_count;
  rpg_number hit_chance;   /* that no step cancels it */
  bool exact;              /* false if the dice had too many outcomes to visit each */
  rpg_text_list uncounted; /* the callbacks and actions that would run before it lands */
  const char *text;        /* a breakdown for people */
} rpg_hit_expectation;

/* The mean of the hit over all its dice. It draws no random number, changes nothing and runs no
 * callback, so it works where the world may only be read. Borrowed until the next explanation or
 * expectation. Refusals: gone, dead, immune. */
RPG_API rpg_status rpg_expected_damage(rpg_world *world, rpg_entity_id target,
                                       const rpg_hit_def *def, rpg_hit_expectation *expectation);

typedef struct rpg_heal_def {
  uint32_t size;
  rpg_number amount;
  rpg_entity_id source; /* may be null, or gone */
  rpg_name_list tags;
} rpg_heal_def;

RPG_API rpg_heal_def rpg_default_heal_def(void);
/* Gives the life restored. Refusals: gone, dead, immune, cancelled. */
RPG_API rpg_status rpg_heal(rpg_world *world, rpg_entity_id target, const rpg_heal_def *def,
                            rpg_number *restored);

/* `life` is above 0, or RPG_NONE for full. Refusals: gone, alive; dead, if its maximum is 0. */
RPG_API rpg_status rpg_revive(rpg_world *world, rpg_entity_id entity, rpg_number life);

#ifdef __cplusplus
}
#endif
#endif
