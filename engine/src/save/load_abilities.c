/* Loading cooldowns and casts. */
#include "save/loading.h"
#include "sim/abilities/cast.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/trigger.h"
#include "sim/events/event.h"

static rpg_number read_lead(rpg_branch saved) {
  const rpg_number lead = rpg_branch_number(saved);
  return rpg_branch_expect(&saved, lead >= 0 && lead < RPG_ONE, "it is no part of a tick") ? lead
                                                                                           : 0;
}

static void load_leads(rpg_world *world, rpg_entity *entity, const rpg_branch *saved) {
  const rpg_branch leads = rpg_branch_member(saved, "cooldown_leads");
  RPG_EACH_MEMBER (lead, &leads) {
    const rpg_value *ready_in = rpg_load_definition_if_any(&lead, RPG_DEFINITION_VALUE, lead.key);
    if (ready_in != NULL && ready_in->cooldown != NULL)
      rpg_cell_open(world, entity, ready_in->key, 0)->ended = RPG_INT(world->now) - read_lead(lead);
  }
  if (rpg_branch_has(saved, "cast_lead"))
    rpg_note_cast_end(world, entity, read_lead(rpg_branch_member(saved, "cast_lead")));
}

static void load_trigger_cooldowns(rpg_world *world, rpg_entity *entity, const rpg_branch *saved) {
  const rpg_branch list = rpg_branch_member(saved, "trigger_cooldowns");
  RPG_EACH_ITEM (cooldown, &list) {
    (void)rpg_branch_has_only(&cooldown, " kind name number ticks_left ");
    const int kind = rpg_branch_choice(rpg_branch_member(&cooldown, "kind"), rpg_effect_words);
    const int64_t number =
        rpg_branch_integer(rpg_branch_member(&cooldown, "number"), 1, RPG_MAX_LIST_LENGTH);
    const int64_t left =
        rpg_branch_integer(rpg_branch_member(&cooldown, "ticks_left"), 1, RPG_NEVER);
    const rpg_effect_type *type =
        rpg_load_definition_if_any(&cooldown, RPG_DEFINITION_BUFF + kind,
                                   rpg_branch_text(rpg_branch_member(&cooldown, "name")));
    if (type != NULL && rpg_branch_admit(&cooldown)) {
      rpg_keyed_list_entry(world, entity, rpg_trigger_key(type, (uint32_t)number))->count =
          (uint64_t)rpg_tick_after(world, left);
    }
  }
}

void rpg_load_entity_cooldowns(rpg_world *world, rpg_entity *entity, const rpg_branch *saved) {
  load_leads(world, entity, saved);
  load_trigger_cooldowns(world, entity, saved);
}

void rpg_load_cast(rpg_loading *loading, const rpg_branch *saved) {
  const rpg_effect *effect = loading->lists[RPG_SAVED_EFFECTS].items[saved->index];
  const rpg_branch branch = rpg_branch_member(saved, "cast");
  if (effect == NULL || effect->object.kind != RPG_OBJECT_EFFECT || !effect->object.live ||
      effect->type->cast_phase == NULL || branch.node == NULL ||
      !rpg_branch_has_only(&branch, " target event x y z ends_early "))
    return;
  const rpg_aim aim = {rpg_read_object(&branch, "target", RPG_SAVED_ENTITIES),
                       rpg_read_object(&branch, "event", RPG_SAVED_EVENTS),
                       rpg_branch_has(&branch, "x"),
                       {rpg_read_number(&branch, "x", 0), rpg_read_number(&branch, "y", 0),
                        rpg_read_number(&branch, "z", 0)}};
  const bool holder_fits = aim.holder == NULL || aim.holder->event.shape == RPG_EVENT_PLAIN;
  if (rpg_branch_expect(&branch, holder_fits, "its event has the wrong shape")) {
    rpg_cast *cast = rpg_extra(effect)->cast;
    rpg_cast_take_aim(loading->world, cast, &aim);
    if (rpg_branch_has(&branch, "ends_early"))
      cast->ends_early = read_lead(rpg_branch_member(&branch, "ends_early"));
  }
}
