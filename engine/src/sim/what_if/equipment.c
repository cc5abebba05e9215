/* Putting items on and taking them off in a what-if. */
#include "sim/items/gear.h"
#include "sim/items/item.h"
#include "sim/what_if/projection.h"
#include "sim/what_if/what_if.h"

/* ---- By the undo log ---- */

static void take_off(rpg_world *world, rpg_entity *entity, const rpg_symbol *slot) {
  rpg_gear *gear = rpg_gear_in(world, entity, slot);
  if (gear == NULL)
    return;
  const rpg_list worn = rpg_keyed_list_of(entity, RPG_LIST_GEAR);
  rpg_log_undo(world, (rpg_undo){RPG_UNDO_HIDE_GEAR, gear,
                                 .place = {rpg_list_previous(worn, &gear->in_owner), NULL}});
  rpg_keyed_list_leave(entity, rpg_key(RPG_LIST_GEAR, 0, 0), &gear->in_owner);
  for (size_t i = 0; i <= gear->item.affix_count; i++)
    rpg_suppose_hidden(world, gear->effects[i]);
  rpg_run_predictable_hooks(world, gear, RPG_ON_UNEQUIPPED);
}

/* Checks a change of either kind. */
static rpg_status find_slot(rpg_world *world, const rpg_change *change, rpg_symbol **slot) {
  if (change->kind == RPG_CHANGE_UNEQUIP)
    return rpg_symbol_from_name(world, change->name, "the slot", slot);
  RPG_TRY(rpg_item_check(world, &change->item));
  return rpg_gear_slot(world, &change->item, change->name, slot);
}

rpg_status rpg_suppose_equipment(rpg_world *world, const rpg_change *change) {
  rpg_entity *entity = world->what_ifs.innermost->entity;
  rpg_symbol *slot = NULL;
  RPG_TRY(find_slot(world, change, &slot));
  if (change->kind == RPG_CHANGE_UNEQUIP) {
    take_off(world, entity, slot);
    return RPG_OK;
  }
  for (size_t i = 0; i <= change->item.affix_count; i++)
    RPG_TRY(rpg_aura_check(world, rpg_item_part(world, &change->item, i)));
  RPG_TRY(rpg_gear_admit(world, &change->item));
  take_off(world, entity, slot);
  rpg_gear *gear = rpg_gear_create(world, entity, slot, &change->item);
  rpg_slot_at(&world->objects, gear->object.slot)->attachment = change->attachment;
  rpg_log_undo(world,
               (rpg_undo){RPG_UNDO_ADD_GEAR, gear, .borrows_attachment = change->attachment != 0});
  for (size_t i = 0; i <= gear->item.affix_count; i++)
    rpg_suppose_added(world, rpg_gear_create_effect(world, gear, i));
  rpg_run_predictable_hooks(world, gear, RPG_ON_EQUIPPED);
  return RPG_OK;
}

/* ---- By projection ---- */

typedef struct moving_parts {
  rpg_moving_part items[2 * (RPG_MAX_AFFIXES + 1)];
  size_t count;
  rpg_number numbers[2 * RPG_MAX_PARAMS]; /* of those that come */
} moving_parts;

/* Whether its modifiers always count, and nothing else of it can move a value. */
static bool only_modifies(const rpg_effect_type *type) {
  return type->when == NULL && type->aura.buff == NULL && type->immune_count == 0 &&
         type->capture_count == 0 && !type->predictable;
}

static bool list_leaving(rpg_world *world, const rpg_gear *gear, moving_parts *parts) {
  for (size_t i = 0; i <= gear->item.affix_count; i++) {
    const rpg_effect *effect = gear->effects[i];
    if (!only_modifies(effect->type))
      return false;
    parts->items[parts->count++] = (rpg_moving_part){
        effect->type, effect->numbers, gear->object.slot, effect->scales_locally, true};
  }
  return !rpg_has_predictable_hooks(world, gear->owner, &gear->item, RPG_ON_UNEQUIPPED);
}

static bool list_coming(rpg_world *world, const rpg_entity *entity, const rpg_item *item,
                        moving_parts *parts) {
  const size_t first = parts->count;
  rpg_number *numbers = parts->numbers;
  bool has_item_scope = false;
  for (size_t i = 0; i <= item->affix_count; i++) {
    const rpg_effect_type *type = rpg_item_part(world, item, i);
    if (!only_modifies(type) ||
        type->param_count > (size_t)(parts->numbers + RPG_COUNT(parts->numbers) - numbers))
      return false;
    for (uint32_t param = 0; param < type->param_count; param++)
      numbers[param] = type->params[param].value;
    if (i > 0)
      rpg_params_write(type, item->affixes[i - 1].params, numbers);
    parts->items[parts->count++] = (rpg_moving_part){type, numbers, .gear = UINT32_MAX};
    numbers += type->param_count;
    has_item_scope |= type->has_item_scope;
  }
  for (size_t i = first; has_item_scope && i < parts->count; i++)
    parts->items[i].scales_locally = true;
  return !rpg_has_predictable_hooks(world, entity, item, RPG_ON_EQUIPPED);
}

bool rpg_project_equipment(rpg_world *world, rpg_entity *entity, const rpg_change *change) {
  rpg_symbol *slot = NULL;
  if ((change->kind != RPG_CHANGE_EQUIP && change->kind != RPG_CHANGE_UNEQUIP) ||
      rpg_budget_is_blown(&world->calls.budget) || find_slot(world, change, &slot) != RPG_OK)
    return false;
  moving_parts parts;
  parts.count = 0;
  const rpg_gear *worn = rpg_gear_in(world, entity, slot);
  if ((worn != NULL && !list_leaving(world, worn, &parts)) ||
      (change->kind == RPG_CHANGE_EQUIP && !list_coming(world, entity, &change->item, &parts)))
    return false;
  rpg_charge(world, (uint64_t)(parts.count + 1) * RPG_CALL_COST);
  return rpg_project(world, entity, parts.items, parts.count);
}
