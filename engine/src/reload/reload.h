/* A reload in progress.
 *
 * Values, events and damage types are *pinned*: formulas and the state of play know them by address
 * and index, so a new one is written over the old. All other definitions are known by name, so a
 * new one takes the old one's symbol, and the old one is retired. */
#ifndef RPG_RELOAD_PRIVATE_H
#define RPG_RELOAD_PRIVATE_H

#include "effects/effect.h"
#include "rpg/reload.h"
#include "rules/rule.h"

typedef struct rpg_reload {
  rpg_symbol *module;
  rpg_definition_array outdated; /* the module's, in order */
  rpg_definition_array staged;   /* in order */
  rpg_map outdated_by_name;
  /* As they were at the beginning. */
  uint32_t counts[RPG_DEFINITION_KINDS], effect_type_count, tagging_count;
  uint64_t generator[4];
} rpg_reload;

static inline bool rpg_is_pinned(rpg_definition_kind kind) { return kind <= RPG_DEFINITION_EVENT; }

static inline bool rpg_is_effect_kind(rpg_definition_kind kind) {
  return kind >= RPG_DEFINITION_BUFF && kind <= RPG_DEFINITION_AFFIX;
}

/* Null if the module no longer defines it. */
static inline rpg_effect_type *rpg_successor_of(const rpg_effect_type *type) {
  return (rpg_effect_type *)type->definition.successor;
}

/* ---- staging.c ---- */

/* The hidden definition that a new one of this name would replace, or null. */
rpg_definition *rpg_reload_predecessor(const rpg_world *world, rpg_definition_kind kind,
                                       const rpg_symbol *symbol);
/* Takes a definition that has compiled. */
void rpg_reload_stage(rpg_world *world, rpg_definition *definition);
/* The world's too, and those that were despawned but are still referred to; oldest first. */
rpg_ranking rpg_all_entities(rpg_world *world);
/* Frees the reload, and rewinds the generator. */
void rpg_reload_end(rpg_world *world);

/* ---- order.c ---- */

/* Lists the definitions that are in force and those in `also`, by position, and numbers them. */
void rpg_definitions_put_in_order(rpg_world *world, const rpg_definition_array *also);
/* Gives the staged definitions the positions that a fresh start would. */
void rpg_reload_splice(rpg_world *world, const rpg_reload *reload);

/* ---- validation.c ---- */

/* Whether a new value can be written over the old. */
rpg_status rpg_reload_check_value(rpg_world *world, const rpg_value *old, const rpg_value *value);
/* Whether other definitions and the state of play can do with the staged definitions. */
rpg_status rpg_reload_check(rpg_world *world, const rpg_reload *reload);

/* ---- The parts of a commit. None runs a script: what scripts must hear of is left here. ---- */

typedef struct rpg_lost_cover {
  rpg_effect *aura;
  rpg_entity *entity;
  rpg_symbol *buff;
  int64_t until;
} rpg_lost_cover;

typedef struct rpg_changeover {
  rpg_ranking entities;  /* held throughout */
  rpg_ranking runs;      /* to abort */
  rpg_ranking withdrawn; /* effects to conclude */
  rpg_ranking captures;  /* buffs, each with the place of a value that it did not capture before */
  RPG_ARRAY(rpg_lost_cover) covers;
  RPG_ARRAY(rpg_occasion) true_rules; /* of the new rules, which take over from true ones */
} rpg_changeover;

/* rules.c: takes the outdated rules out of play; and after they are renumbered, follows suit. */
void rpg_reload_dismiss_rules(rpg_world *world, rpg_changeover *change);
void rpg_reload_renumber_rules(rpg_world *world, const rpg_changeover *change);
/* Once the new rules of effects and of the world are stationed. */
void rpg_reload_restore_true_rules(rpg_world *world, const rpg_changeover *change);

/* effects.c, in this order. */
void rpg_reload_unplug_effects(rpg_world *world, rpg_changeover *change);
void rpg_reload_retype_effects(rpg_world *world, rpg_changeover *change);

/* values.c: writes the pinned definitions over the old, whose contents the staged ones get. */
void rpg_reload_overwrite(rpg_world *world, const rpg_reload *reload, const rpg_changeover *change);

#endif
