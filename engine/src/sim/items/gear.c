/* Equipping and unequipping items. */
#include "sim/items/gear.h"

#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/items/item.h"
#include "sim/items/sets.h"
#include "sim/stats/settle.h"

/* ---- Slots ----
 * Gear is found by a walk. What is put on behind many others is also in the world's index, so that
 * the walk can stop there. A what-if hides gear and leaves the index alone. */

enum { LONGEST_WALK = 32 };

static uint64_t slot_key(const rpg_entity *entity, const rpg_symbol *slot) {
  return ((uint64_t)entity->object.slot + 1) << 32 | slot->name.index;
}

rpg_gear *rpg_gear_in(rpg_world *world, const rpg_entity *entity, const rpg_symbol *slot) {
  uint32_t passed = 0;
  RPG_EACH (rpg_gear, gear, rpg_keyed_list_of(entity, RPG_LIST_GEAR), in_owner) {
    rpg_charge(world, 1);
    if (gear->slot == slot)
      return gear;
    if (++passed == LONGEST_WALK && !rpg_in_what_if(world))
      return rpg_map_get(&world->gear_by_slot, slot_key(entity, slot));
  }
  return NULL;
}

/* A load also makes gear that has been taken off, whose slot may be in use. */
static void index_if_far(rpg_world *world, rpg_gear *gear) {
  const rpg_node *node = rpg_keyed_list_of(gear->owner, RPG_LIST_GEAR).first;
  for (uint32_t passed = 0; node != NULL && passed < LONGEST_WALK; passed++)
    node = rpg_node_next(node);
  if (node != NULL && !rpg_in_what_if(world)) {
    rpg_map_entry *entry =
        rpg_map_put(world->zone, &world->gear_by_slot, slot_key(gear->owner, gear->slot));
    entry->pointer = entry->pointer != NULL ? entry->pointer : gear;
  }
}

rpg_status rpg_gear_slot(rpg_world *world, const rpg_item *item, rpg_name wanted,
                         rpg_symbol **slot) {
  RPG_TRY(rpg_optional_symbol_from_name(world, wanted, "the slot", slot));
  *slot = *slot != NULL ? *slot : rpg_base_of(world, item)->slot;
  if (*slot == NULL) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "item '%s' has no slot of its own, and none was given",
                    rpg_borrow_text(world, item->base));
  }
  return RPG_OK;
}

rpg_effect_type *rpg_item_part(const rpg_world *world, const rpg_item *item, size_t index) {
  return index == 0 ? &rpg_base_of(world, item)->effect
                    : &rpg_affix_of(world, &item->affixes[index - 1])->effect;
}

/* Set bonuses come first, so that hooks and rules see them. */
static void raise_about(rpg_world *world, rpg_gear *gear, rpg_built_in_event_type which) {
  rpg_update_bonuses(world, gear);
  if (rpg_is_valid(gear->owner) && rpg_has_built_in_listeners(world, gear->owner, which)) {
    rpg_event_instance *instance = rpg_event_instance_of_gear(world, gear);
    rpg_raise(world, gear->owner, rpg_built_in_event(world, which), instance);
    rpg_event_instance_release(world, instance);
  }
}

/* ---- Unequipping: all of an item's effects are withdrawn before any hook runs ---- */

void rpg_gear_leave_slot(rpg_world *world, rpg_gear *gear) {
  rpg_keyed_list_leave(gear->owner, rpg_key(RPG_LIST_GEAR, 0, 0), &gear->in_owner);
  rpg_map_entry *entry = rpg_map_find(&world->gear_by_slot, slot_key(gear->owner, gear->slot));
  if (entry != NULL && entry->pointer == gear)
    rpg_map_erase(&world->gear_by_slot, entry);
  rpg_object_end(world, &gear->object);
}

static void withdraw(rpg_world *world, rpg_gear *gear) {
  rpg_gear_leave_slot(world, gear);
  for (size_t i = 0; i <= gear->item.affix_count; i++)
    (void)rpg_effect_withdraw(world, gear->effects[i], RPG_REASON_UNEQUIPPED);
}

static void conclude(rpg_world *world, rpg_gear *gear) {
  for (size_t i = 0; i <= gear->item.affix_count; i++)
    rpg_effect_conclude(world, gear->effects[i], NULL);
  raise_about(world, gear, RPG_ON_UNEQUIPPED);
}

static rpg_gear *take_off(rpg_world *world, rpg_entity *entity, const rpg_symbol *slot) {
  rpg_gear *gear = rpg_gear_in(world, entity, slot);
  if (gear != NULL) {
    withdraw(world, gear);
    conclude(world, gear);
  }
  return gear;
}

void rpg_gear_drop_all(rpg_world *world, rpg_entity *entity) {
  RPG_EACH (rpg_gear, gear, rpg_keyed_list_of(entity, RPG_LIST_GEAR), in_owner)
    rpg_gear_leave_slot(world, gear);
}

void rpg_gear_free(rpg_world *world, rpg_object *object) {
  rpg_region_free(((rpg_gear *)object)->region);
  rpg_free(world->zone, object, sizeof(rpg_gear));
}

/* ---- Equipping ---- */

rpg_gear *rpg_gear_create(rpg_world *world, rpg_entity *owner, rpg_symbol *slot,
                          const rpg_item *item) {
  rpg_gear *gear = rpg_object_create(world, RPG_OBJECT_GEAR, sizeof *gear);
  rpg_object_publish(world, &gear->object);
  gear->owner = owner;
  gear->slot = slot;
  gear->region.zone = world->zone;
  gear->item = rpg_item_complete(world, &gear->region, item, false);
  gear->effects = RPG_REGION_NEW(&gear->region, rpg_effect *, item->affix_count + 1);
  for (size_t i = 0; i <= item->affix_count; i++)
    gear->has_item_scope |= rpg_item_part(world, item, i)->has_item_scope;
  rpg_keyed_list_join(world, owner, rpg_key(RPG_LIST_GEAR, 0, 0), &gear->in_owner);
  index_if_far(world, gear);
  return gear;
}

void rpg_gear_adopt(rpg_gear *gear, size_t index, rpg_effect *effect) {
  gear->effects[index] = effect;
  rpg_extra(effect)->gear = rpg_retain(gear);
  effect->scales_locally = gear->has_item_scope;
}

rpg_effect *rpg_gear_create_effect(rpg_world *world, rpg_gear *gear, size_t index) {
  const rpg_number_list params =
      index == 0 ? (rpg_number_list){0} : gear->item.affixes[index - 1].params;
  rpg_draft draft;
  rpg_draft_begin(world, &draft, gear->owner, rpg_item_part(world, &gear->item, index), NULL, NULL,
                  params);
  rpg_gear_adopt(gear, index, rpg_effect_create(world, &draft.effect));
  return gear->effects[index];
}

static rpg_gear *put_on(rpg_world *world, rpg_entity *entity, rpg_symbol *slot,
                        const rpg_item *item, uint32_t attachment) {
  rpg_gear *gear = rpg_gear_create(world, entity, slot, item);
  rpg_slot_at(&world->objects, gear->object.slot)->attachment = attachment;
  RPG_TRACE(world, entity, "effect", "equipped '%s' as %s", rpg_borrow_text(world, item->base),
            slot->text);
  for (size_t i = 0; i <= item->affix_count; i++)
    (void)rpg_effect_attach(world, rpg_gear_create_effect(world, gear, i));
  return gear;
}

/* `item` is a copy that no hook can reach. */
static rpg_status swap_in(rpg_world *world, rpg_entity *entity, rpg_symbol *slot,
                          const rpg_item *item, uint32_t attachment, rpg_gear **displaced) {
  *displaced = take_off(world, entity, slot);
  if (!rpg_is_valid(entity))
    return RPG_REFUSED_GONE;
  /* What a hook has put in the slot meanwhile gives way too, and has no second chance. */
  rpg_gear *intruder = rpg_gear_in(world, entity, slot);
  if (intruder != NULL)
    withdraw(world, intruder);
  rpg_gear *gear = put_on(world, entity, slot, item, attachment);
  if (intruder != NULL)
    conclude(world, intruder);
  for (size_t i = 0; i <= item->affix_count && gear->object.live; i++)
    rpg_effect_start(world, gear->effects[i]);
  if (gear->object.live)
    raise_about(world, gear, RPG_ON_EQUIPPED);
  return RPG_OK;
}

rpg_status rpg_gear_admit(rpg_world *world, const rpg_item *item) {
  enum { BYTES_FOR_A_RULE_OR_WATCHER = 192 };
  size_t size = 0;
  for (size_t i = 0; i <= item->affix_count; i++) {
    const rpg_effect_type *part = rpg_item_part(world, item, i);
    size += part->parts_size +
            (size_t)(part->rule_count + part->watch_count) * BYTES_FOR_A_RULE_OR_WATCHER;
  }
  return rpg_admit_block(world, size);
}

static rpg_status wear(rpg_world *world, rpg_entity *entity, const rpg_equip_def *def, bool roll,
                       rpg_gear **displaced) {
  rpg_symbol *slot = NULL;
  RPG_TRY(rpg_gear_slot(world, &def->item, def->slot, &slot));
  const rpg_gear *worn = rpg_gear_in(world, entity, slot);
  const size_t leaving = worn == NULL ? 0 : worn->item.affix_count + 1;
  if (def->item.affix_count + 1 > leaving)
    RPG_TRY(rpg_need_effect_room(world, entity, def->item.affix_count + 1 - leaving));
  RPG_TRY(rpg_gear_admit(world, &def->item));
  rpg_region region = {world->zone, NULL};
  const rpg_item item = rpg_item_complete(world, &region, &def->item, roll);
  rpg_hold(entity);
  const rpg_status status = swap_in(world, entity, slot, &item, def->attachment, displaced);
  rpg_unhold(world, entity);
  rpg_region_free(region);
  return status;
}

rpg_status rpg_gear_issue(rpg_world *world, rpg_entity *entity, const rpg_item *item) {
  rpg_gear *displaced = NULL;
  RPG_TRY(rpg_admit(world));
  return wear(world, entity, &(rpg_equip_def){.item = *item}, true, &displaced);
}

/* ---- The API ---- */

rpg_equip_def rpg_default_equip_def(void) {
  return (rpg_equip_def){.size = sizeof(rpg_equip_def), .item.level = RPG_ONE};
}

static rpg_status equip(rpg_world *world, rpg_entity_id id, const rpg_equip_def *def,
                        rpg_gear_id *handle) {
  rpg_entity *entity = NULL;
  rpg_gear *displaced = NULL;
  RPG_TRY(rpg_item_check(world, &def->item));
  for (size_t i = 0; i <= def->item.affix_count; i++)
    RPG_TRY(rpg_aura_check(world, rpg_item_part(world, &def->item, i)));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  RPG_TRY(rpg_refuse_loops(world));
  RPG_TRY(wear(world, entity, def, false, &displaced));
  RPG_OUT(handle, RPG_ID(rpg_gear_id, world, displaced));
  return RPG_OK;
}

rpg_status rpg_equip(rpg_world *world, rpg_entity_id entity, const rpg_equip_def *def,
                     rpg_gear_id *displaced) {
  RPG_ACCEPT_DEF(world, equip, def);
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, equip(world, entity, def, displaced));
}

static rpg_status unequip(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_gear_id *handle) {
  rpg_entity *entity = NULL;
  rpg_symbol *slot = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, "the slot", &slot));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  rpg_hold(entity);
  const rpg_gear *removed = take_off(world, entity, slot);
  rpg_unhold(world, entity);
  RPG_OUT(handle, RPG_ID(rpg_gear_id, world, removed));
  return RPG_OK;
}

rpg_status rpg_unequip(rpg_world *world, rpg_entity_id entity, rpg_name slot,
                       rpg_gear_id *removed) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, unequip(world, entity, slot, removed));
}

rpg_status rpg_find_gear(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_gear_id *handle) {
  rpg_entity *entity = NULL;
  rpg_symbol *slot = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_TRY(rpg_symbol_from_name(world, name, "the slot", &slot));
  const rpg_gear *gear = rpg_gear_in(world, entity, slot);
  RPG_OUT(handle, RPG_ID(rpg_gear_id, world, gear));
  return RPG_OK;
}

rpg_status rpg_list_slots(rpg_world *world, rpg_entity_id id, rpg_name_list *slots) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  rpg_results *results = &world->results;
  results->names.count = 0;
  RPG_EACH (rpg_gear, gear, rpg_keyed_list_of(entity, RPG_LIST_GEAR), in_owner)
    RPG_PUSH(world->zone, results->names, gear->slot->name);
  rpg_charge(world, results->names.count);
  RPG_OUT(slots, (rpg_name_list){results->names.items, results->names.count});
  return RPG_OK;
}

rpg_status rpg_inspect_gear(rpg_world *world, rpg_gear_id id, rpg_item *item, rpg_name *slot) {
  RPG_TRY(rpg_need_world(world));
  const rpg_gear *gear = RPG_LOOK_UP(world, id, RPG_OBJECT_GEAR);
  if (gear == NULL)
    return rpg_fail(world, RPG_ERROR_STALE, "the item is no longer worn");
  RPG_OUT(item, gear->item);
  RPG_OUT(slot, gear->slot->name);
  return RPG_OK;
}
