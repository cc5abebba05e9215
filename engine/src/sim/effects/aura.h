/* Auras, which grant a buff to the entities in range.
 *
 * An aura keeps an rpg_aura_target for each such entity, and each entity's buffs are then
 * reconciled with its targets. Keeping the two apart lets a buff pass from one carrier to another
 * without finishing. */
#ifndef RPG_AURA_H
#define RPG_AURA_H

#include "base/map.h"
#include "base/sort_buffer.h"
#include "core/world.h"
#include "formula/formula.h"

typedef struct rpg_aura_spec {
  rpg_symbol *buff;
  const rpg_formula *radius;
  rpg_affects affects;
  rpg_number linger;
  rpg_symbol *each;
  uint32_t param_count;
  rpg_name *param_names; /* in bytewise order, which decides the strongest */
  const rpg_formula **params;
  rpg_mask inputs;
} rpg_aura_spec;

/* The part of an effect that is its aura. */
typedef struct rpg_aura {
  rpg_node in_world;
  rpg_effect *effect;
  rpg_list aura_targets;
  rpg_named_number *params; /* as last evaluated on the carrier */
} rpg_aura;

typedef struct rpg_aura_target {
  rpg_node in_aura, in_entity;
  rpg_aura *aura;
  rpg_entity *entity;
  uint64_t seen;  /* the last pass that found the entity in range */
  uint64_t tried; /* the last pass in which the buff was applied for it */
  int64_t until;  /* when it stops lingering; 0 while in range */
} rpg_aura_target;

static inline bool rpg_auras_have_work(const rpg_auras *auras) {
  return auras->all.first != NULL && (auras->stale || auras->lingering > 0);
}

/* ---- Definitions ---- */

rpg_status rpg_aura_compile(rpg_world *world, rpg_effect_type *type, const rpg_aura_def *def);
/* Checks that the aura's buff, if there is one, is defined by now and takes the aura's params. */
rpg_status rpg_aura_check(rpg_world *world, const rpg_effect_type *type);

/* ---- Aura targets ---- */

struct rpg_draft;

/* A dead entity's gear and traits emit no aura; a buff that survives death does. */
bool rpg_aura_is_emitted(const rpg_effect *effect);
/* Which of two auras gives the stronger buff: above 0 for the first, and 0 for neither. */
int rpg_aura_compare_drafts(rpg_world *world, const struct rpg_draft *first,
                            const struct rpg_draft *second);

void rpg_aura_attach(rpg_world *world, rpg_effect *effect);
rpg_aura_target *rpg_aura_target_create(rpg_world *world, rpg_aura *aura, rpg_entity *entity);
void rpg_aura_target_set_until(rpg_world *world, rpg_aura_target *target, int64_t until);
/* Leaves what it granted to be reconciled. */
void rpg_aura_target_destroy(rpg_world *world, rpg_aura_target *target);
/* On the carrier. True if any has changed. */
bool rpg_aura_evaluate_params(rpg_world *world, rpg_aura *aura);
void rpg_aura_free_params(rpg_world *world, rpg_aura *aura, const rpg_aura_spec *spec);
/* Any effect has been withdrawn: an aura, or a buff that one may want to grant again. */
void rpg_auras_note_withdrawal(rpg_world *world, rpg_effect *effect);
/* Finishes what it granted, unless another carrier grants it too. */
void rpg_aura_drop_targets(rpg_world *world, rpg_effect *effect);
/* The same for the auras of a corpse's gear and traits, which are never taken off. */
void rpg_auras_note_death(rpg_world *world, const rpg_entity *carrier);
/* Grants the aura's buff at once when a directly applied instance expires. Expiries come after the
 * aura step, so the entity would otherwise lack the buff for a tick. */
void rpg_auras_replace_expired(rpg_world *world, const rpg_effect *buff);
/* From a settle: a radius or param of the entity's auras may have changed. */
void rpg_auras_notice(rpg_world *world, const rpg_entity *carrier, rpg_mask changed);
void rpg_auras_step(rpg_world *world);
/* 0 if there are no auras or they are stale; else a hash of what the scripts say of their reach. A
 * pass takes instructions and offers refused buffs again, so a loaded world starts with one only if
 * this is 0 or has changed. It reads the radii and params, so that changes to them are noticed. */
uint32_t rpg_auras_fingerprint(rpg_world *world);

/* Brings the entity's instances of the buff into line with its aura targets. It applies new ones
 * only if `may_grant`, and finishes for `reason` those that have no target left. */
void rpg_aura_reconcile(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff,
                        rpg_reason reason, bool may_grant);

#endif
