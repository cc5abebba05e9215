/* Cast phases: the cast and the channel of an ability's use, and the use itself.
 *
 * Each phase is a buff, so that it has a duration, can be shown and saved, and ends in all the ways
 * that a buff can. The functions here take the place of that buff's hooks. */
#ifndef RPG_CAST_H
#define RPG_CAST_H

#include "sim/abilities/ability.h"
#include "sim/effects/effect.h"

/* Kept in the buff's type. */
typedef struct rpg_cast_phase {
  rpg_ability_identity ability;
  bool is_channel;
} rpg_cast_phase;

/* An rpg_target, as the engine keeps it. */
typedef struct rpg_aim {
  rpg_entity *entity;
  rpg_event_instance
      *holder; /* of the attachment, if there is one: saves know how to keep an event instance's */
  bool is_point;
  rpg_point point;
} rpg_aim;

/* Kept in the buff. It holds references to what it aims at. */
struct rpg_cast {
  rpg_node in_target;
  rpg_effect *buff;
  rpg_aim aim;
  rpg_number
      ends_early;  /* in exact ticks, before its expiry; until it is adopted, its carry-over */
  rpg_text reason; /* why it was interrupted, if it was */
  uint16_t target_deaths;
  bool is_listed;
};

/* ---- For abilities ---- */

/* Null if there is none. */
rpg_effect *rpg_cast_in_progress(rpg_world *world, const rpg_entity *caster);
/* Hooks run as the buff is applied, and may interrupt the cast before this returns: then
 * `*goes_on`, which may be null, is false. */
rpg_status rpg_cast_begin(rpg_world *world, rpg_entity *caster, rpg_effect_type *type,
                          const rpg_aim *aim, rpg_number carry_over, bool *goes_on);
void rpg_cast_interrupt(rpg_world *world, rpg_effect *phase, const char *reason);
/* `reason` may be null. */
void rpg_raise_ability_event(rpg_world *world, rpg_entity *caster,
                             const rpg_ability_identity *ability, rpg_ability_event which,
                             const rpg_aim *aim, const char *reason);
rpg_target rpg_aim_as_target(const rpg_world *world, const rpg_aim *aim);
void rpg_call_ability(rpg_world *world, rpg_entity *caster, rpg_hook *hook, const rpg_aim *aim);

/* ---- For the buff's life ---- */

/* Gives a new buff a copy of `wanted`, and shortens its duration by the carry-over. */
void rpg_cast_adopt(rpg_world *world, const rpg_cast *wanted, rpg_effect *buff,
                    rpg_number exact_ticks);
/* For one that has no aim yet. */
void rpg_cast_take_aim(rpg_world *world, rpg_cast *cast, const rpg_aim *aim);
/* Ignores null. */
void rpg_cast_free(rpg_world *world, rpg_cast *cast);
void rpg_cast_listen(rpg_world *world, rpg_effect *phase);
void rpg_cast_pulse(rpg_world *world, rpg_effect *channel);
void rpg_cast_withdraw(const rpg_effect *phase);
/* An rpg_deferred_fn. */
void rpg_cast_conclude(rpg_world *world, void *object, void *unused);

/* ---- For what interrupts ---- */

void rpg_casts_check_flags(rpg_world *world, rpg_entity *caster);
/* It has died, or been despawned. */
void rpg_casts_lose_target(rpg_world *world, rpg_entity *target);

/* ---- Using an ability (use.c) ---- */

typedef struct rpg_use {
  rpg_world *world;
  rpg_entity *caster;
  rpg_ability *ability;
  const rpg_aim *aim;
  bool has_been_cast;       /* so what only keeps it from starting no longer counts */
  const rpg_value *blocker; /* set with RPG_REFUSED_BLOCKED */
} rpg_use;

/* The refusal, or RPG_OK. */
rpg_status rpg_check_use(rpg_use *use);
/* The part of that which concerns the target. */
rpg_status rpg_check_aim(const rpg_use *use);
/* Pays, and does what the ability does. `carry_over` is in exact ticks. */
rpg_status rpg_take_effect(const rpg_use *use, rpg_number carry_over);

#endif
