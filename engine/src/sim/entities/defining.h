/* Adding definitions to a world, or to a reload in progress. */
#ifndef RPG_DEFINING_H
#define RPG_DEFINING_H

#include "core/world.h"

/* What every kind of def has. Only the name may not be null. */
typedef struct rpg_heading {
  const char *name, *place, *label, *text;
} rpg_heading;

#define RPG_HEADING(def) ((rpg_heading){(def)->name, (def)->place, (def)->label, (def)->text})
#define RPG_EFFECT_HEADING(def)                                                                    \
  ((rpg_heading){(def)->effect.name, (def)->effect.place, (def)->label, (def)->text})

/* As rpg_enter_to_grow(), for definitions and the items that they name, which a reload lets
 * through. */
rpg_status rpg_enter_to_define(rpg_world *world);
/* The check of memory that this makes, for each further definition of a long batch. */
rpg_status rpg_admit_definition(rpg_world *world);
/* Compiles and installs a definition. An error's message gets the definition's name before it. */
rpg_status rpg_define(rpg_world *world, const rpg_definer *definer, rpg_heading heading,
                      const void *def);
/* The same inside rpg_enter_to_define(), for a definition that comes with others. */
rpg_status rpg_define_within(rpg_world *world, const rpg_definer *definer, rpg_heading heading,
                             const void *def);

typedef rpg_status rpg_define_all_fn(rpg_world *world, const void *def);
/* Calls `define_all`, which makes such definitions, of kinds that do not reach the entities. If it
 * fails, none of them stays. */
rpg_status rpg_define_together(rpg_world *world, rpg_define_all_fn *define_all, const void *def);
/* RPG_ERROR_DUPLICATE, with the first one's place, if the name is defined. */
rpg_status rpg_need_free_name(rpg_world *world, rpg_definition_kind kind, const char *name);
/* Compiles one in the same way, and throws it away. */
rpg_status rpg_try_definition(rpg_world *world, const rpg_definer *definer, rpg_heading heading,
                              const void *def);
/* Frees one that nothing refers to, and gives its callbacks back. */
void rpg_definition_discard(rpg_world *world, rpg_definition *definition);
/* For the engine's own definitions, which cannot fail. */
void rpg_define_built_in(rpg_world *world, const rpg_definer *definer, const char *name);

/* Ends the message of a change that a reload cannot make. */
#define RPG_START_OVER "in a running world; start the world over"

#endif
