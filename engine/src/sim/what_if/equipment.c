/* Putting items on and taking them off in a what-if. */
#include "sim/items/gear.h"
#include "sim/items/item.h"
#include "sim/items/sets.h"
#include "sim/what_if/projection.h"
#include "sim/what_if/what_if.h"

/* ---- By the undo log ---- */

/* As rpg_update_bonuses(), and then the hooks. */
static rpg_status follow_gear(rpg_world *world, rpg_gear *gear, rpg_built_in_event_type which) {
  const rpg_symbol *piece = rpg_piece_of(world, &gear->item);
  const rpg_effect_type *bonus = NULL;
  for (uint32_t i = 0; (bonus = rpg_bonus_at(world, piece, i)) != NULL; i++) {
    const bool is_earned = rpg_earns_bonus(world, gear->owner, bonus, NULL, NULL);
    RPG_TRY(
        rpg_suppose(world, &(rpg_change){.kind = is_earned ? RPG_CHANGE_GRANT : RPG_CHANGE_REVOKE,
                                         .name = bonus->definition.symbol->name}));
  }
  rpg_run_predictable_hooks(world, gear, which);
  return RPG_OK;
}

static rpg_status take_off(rpg_world *world, rpg_entity *entity, const rpg_symbol *slot) {
  rpg_gear *gear = rpg_gear_in(world, entity, slot);
  if (gear == NULL)
    return RPG_OK;
  const rpg_list worn = rpg_keyed_list_of(entity, RPG_LIST_GEAR);
  rpg_log_undo(world, (rpg_undo){RPG_UNDO_HIDE_GEAR, gear,
                                 .place = {rpg_list_previous(worn, &gear->in_owner), NULL}});
  rpg_keyed_list_leave(entity, rpg_key(RPG_LIST_GEAR, 0, 0), &gear->in_owner);
  for (size_t i = 0; i <= gear->item.affix_count; i++)
    rpg_suppose_hidden(world, gear->effects[i]);
  return follow_gear(world, gear, RPG_ON_UNEQUIPPED);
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
  if (change->kind == RPG_CHANGE_UNEQUIP)
    return take_off(world, entity, slot);
  for (size_t i = 0; i <= change->item.affix_count; i++)
    RPG_TRY(rpg_aura_check(world, rpg_item_part(world, &change->item, i)));
  RPG_TRY(rpg_gear_admit(world, &change->item));
  RPG_TRY(take_off(world, entity, slot));
  rpg_gear *gear = rpg_gear_create(world, entity, slot, &change->item);
  rpg_slot_at(&world->objects, gear->object.slot)->attachment = change->attachment;
  rpg_log_undo(world,
               (rpg_undo){RPG_UNDO_ADD_GEAR, gear, .borrows_attachment = change->attachment != 0});
  for (size_t i = 0; i <= gear->item.affix_count; i++)
    rpg_suppose_added(world, rpg_gear_create_effect(world, gear, i));
  return follow_gear(world, gear, RPG_ON_EQUIPPED);
}

/* ---- By projection ---- */

/* Whether its modifiers always count, and nothing else of it can move a value. */
static bool only_modifies(const rpg_effect_type *type) {
  return type->when == NULL && type->aura == NULL && type->immune_count == 0 &&
         type->capture_count == 0 && !type->predictable;
}

static bool list_leaving(const rpg_gear *gear, rpg_moving_part *parts) {
  for (size_t i = 0; i <= gear->item.affix_count; i++) {
    rpg_effect *effect = gear->effects[i];
    if (!only_modifies(effect->type))
      return false;
    parts[i] = (rpg_moving_part){effect->type, effect->numbers, gear->object.slot,
                                 effect->scales_locally, effect};
  }
  return true;
}

/* As rpg_draft_numbers(), for params that have not been checked. */
static bool write_numbers(const rpg_effect_type *type, rpg_number_list given, rpg_number *numbers) {
  if (given.count > type->param_count || (given.count > 0 && given.items == NULL))
    return false;
  size_t found = 0;
  for (uint32_t param = 0; param < type->param_count; param++) {
    size_t at = 0;
    while (at < given.count && !RPG_SAME(given.items[at].name, type->param_names[param]))
      at++;
    found += at < given.count;
    numbers[param] = at < given.count ? given.items[at].value : type->params[param].value;
    if (!rpg_in_range(numbers[param]))
      return false;
  }
  return found == given.count;
}

static bool list_coming(const rpg_names *names, const rpg_effect_type *base, const rpg_item *item,
                        rpg_moving_part *parts, rpg_number *numbers) {
  const rpg_number *const end = numbers + RPG_MOST_MOVING_PARTS;
  bool has_item_scope = false;
  for (size_t i = 0; i <= item->affix_count; i++) {
    const rpg_item_affix affix = i > 0 ? item->affixes[i - 1] : (rpg_item_affix){0};
    const rpg_effect_type *type =
        i > 0 ? rpg_definition_named(names, RPG_DEFINITION_AFFIX, affix.name) : base;
    if (type == NULL || !only_modifies(type) || type->param_count > (size_t)(end - numbers) ||
        !write_numbers(type, affix.params, numbers))
      return false;
    parts[i] = (rpg_moving_part){type, numbers, .gear = UINT32_MAX};
    numbers += type->param_count;
    has_item_scope |= type->has_item_scope;
  }
  for (size_t i = 0; has_item_scope && i <= item->affix_count; i++)
    parts[i].scales_locally = true;
  return true;
}

/* Whether a formula may see the trait come or go. */
static bool is_asked_for(const rpg_world *world, const rpg_effect_type *trait) {
  bool is_asked = trait->definition.symbol->is_asked_for;
  for (uint32_t i = 0; i < trait->tags->count; i++)
    is_asked |= rpg_names_find(world->names, trait->tags->names[i])->is_asked_for;
  return is_asked;
}

/* Lists the bonus if the swap moves it. One with params may be reset even if it stays. */
static bool list_bonus(rpg_world *world, const rpg_entity *entity, const rpg_effect_type *bonus,
                       const rpg_symbol *coming, rpg_swap *swap) {
  rpg_effect *held = rpg_oldest_instance(entity, bonus);
  if (bonus->param_count > 0)
    return false;
  if (rpg_earns_bonus(world, entity, bonus, swap->worn, coming) == (held != NULL))
    return true;
  if (!only_modifies(bonus) || bonus->each.given || is_asked_for(world, bonus) ||
      swap->count == RPG_MOST_MOVING_PARTS)
    return false;
  swap->parts[swap->count++] = (rpg_moving_part){bonus, .leaving = held};
  return true;
}

static bool counts_piece(const rpg_world *world, const rpg_effect_type *bonus,
                         const rpg_symbol *piece) {
  const rpg_effect_type *listed = NULL;
  for (uint32_t i = 0; listed != bonus && (listed = rpg_bonus_at(world, piece, i)) != NULL;)
    i++;
  return listed != NULL;
}

/* `item` may be null. */
static bool list_bonuses(rpg_world *world, const rpg_entity *entity, const rpg_item *item,
                         rpg_swap *swap) {
  const rpg_symbol *going = swap->worn == NULL ? NULL : rpg_piece_of(world, &swap->worn->item);
  const rpg_symbol *coming = item == NULL ? NULL : rpg_piece_of(world, item);
  const rpg_effect_type *bonus = NULL;
  for (uint32_t i = 0; (bonus = rpg_bonus_at(world, coming, i)) != NULL; i++)
    if (!list_bonus(world, entity, bonus, coming, swap))
      return false;
  for (uint32_t i = 0; going != coming && (bonus = rpg_bonus_at(world, going, i)) != NULL; i++)
    if (!counts_piece(world, bonus, coming) && !list_bonus(world, entity, bonus, coming, swap))
      return false;
  return true;
}

/* Null unless the item can be listed. */
static const rpg_base_type *base_of(const rpg_world *world, const rpg_item *item) {
  const bool is_sound = rpg_in_range(item->level) && item->affix_count < RPG_MOST_MOVING_PARTS &&
                        (item->affix_count == 0 || item->affixes != NULL);
  return is_sound ? rpg_definition_named(world->names, RPG_DEFINITION_ITEM, item->base) : NULL;
}

/* A mistake is left to the undo log, which names it. */
bool rpg_swap_of(rpg_world *world, const rpg_entity *entity, const rpg_change *change,
                 rpg_swap *swap) {
  const rpg_item *item = &change->item;
  const rpg_base_type *base = change->kind == RPG_CHANGE_EQUIP ? base_of(world, item) : NULL;
  if ((base == NULL && change->kind != RPG_CHANGE_UNEQUIP) ||
      rpg_budget_is_blown(&world->calls.budget))
    return false;
  const rpg_symbol *slot = base != NULL && RPG_IS_NULL(change->name)
                               ? base->slot
                               : rpg_names_find(world->names, change->name);
  if (slot == NULL)
    return false;
  rpg_gear *worn = swap->worn = rpg_gear_in(world, entity, slot);
  const size_t leaving = worn == NULL ? 0 : worn->item.affix_count + 1;
  swap->count = (uint32_t)(leaving + (base == NULL ? 0 : item->affix_count + 1));
  if (swap->count > RPG_MOST_MOVING_PARTS || rpg_has_predictable_hooks(world, entity) ||
      (worn != NULL && !list_leaving(worn, swap->parts)) ||
      (base != NULL &&
       !list_coming(world->names, &base->effect, item, swap->parts + leaving, swap->numbers)) ||
      !list_bonuses(world, entity, base == NULL ? NULL : item, swap))
    return false;
  rpg_charge(world, (uint64_t)(swap->count + 1) * RPG_CALL_COST);
  return true;
}
