/* Loading gear, effects and loose modifiers. */
#include "save/loading.h"
#include "sim/abilities/cast.h"
#include "sim/effects/activity.h"
#include "sim/effects/apply.h"
#include "sim/effects/timing.h"
#include "sim/effects/trait.h"
#include "sim/items/gear.h"
#include "sim/items/item.h"
#include "sim/stats/modifier.h"

#include <assert.h>
#include <string.h>

enum { MAX_GRANTS = 1000000 };

/* What has ended is kept only for an event to show, and a reload may have dropped its definition or
 * params in the very world that was saved. */
static void excuse_missing_names(rpg_loading *loading, size_t length_before) {
  loading->missing[length_before] = '\0';
}

/* ---- Gear ---- */

static rpg_item read_item(rpg_loading *loading, const rpg_branch *saved) {
  const rpg_branch list = rpg_branch_member(saved, "affixes");
  rpg_item_affix *affixes = RPG_REGION_NEW(&loading->scratch, rpg_item_affix, RPG_MAX_AFFIXES);
  rpg_item item = {.level = rpg_require_number(saved, "level"), .affixes = affixes};
  (void)rpg_branch_expect(&list, list.value.size <= RPG_MAX_AFFIXES, "it is too long");
  RPG_EACH_ITEM (affix, &list) {
    (void)rpg_branch_has_only(&affix, " name params ");
    const rpg_branch params = rpg_branch_member(&affix, "params");
    const rpg_effect_type *type = rpg_require_definition(&affix, "name", RPG_DEFINITION_AFFIX);
    if (type != NULL) {
      affixes[item.affix_count++] =
          (rpg_item_affix){type->definition.symbol->name, rpg_load_params(&params, type)};
    }
  }
  return item;
}

void *rpg_load_gear(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  (void)rpg_branch_has_only(saved, " owner slot base level affixes ");
  const bool worn = rpg_branch_has(saved, "owner");
  rpg_entity *owner = worn ? rpg_require_holder(saved, "owner") : world->entities.world;
  rpg_symbol *slot = rpg_names_find(world->names, rpg_require_name(saved, "slot"));
  const size_t missing_before = strlen(loading->missing);
  const rpg_definition *base = rpg_require_definition(saved, "base", RPG_DEFINITION_ITEM);
  rpg_item item = read_item(loading, saved);
  if (!worn)
    excuse_missing_names(loading, missing_before);
  if (!rpg_branch_expect(saved, rpg_is_valid(owner), "its owner was despawned") || base == NULL ||
      !rpg_branch_expect(saved, !worn || rpg_gear_in(world, owner, slot) == NULL,
                         "its slot is taken"))
    return NULL;
  item.base = base->symbol->name;
  rpg_gear *gear = rpg_gear_create(world, owner, slot, &item);
  if (!worn)
    rpg_gear_leave_slot(world, gear);
  return gear;
}

void rpg_load_check_gear(rpg_loading *loading, const rpg_branch *saved) {
  const rpg_gear *gear = loading->lists[RPG_SAVED_GEAR].items[saved->index];
  for (size_t i = 0; gear != NULL && gear->object.live && i <= gear->item.affix_count; i++)
    (void)rpg_branch_expect(saved, gear->effects[i] != NULL, "one of its effects is missing");
}

/* The first place in the gear that wants such an effect; past the last if there is none. */
static size_t vacancy_in(const rpg_world *world, const rpg_gear *gear,
                         const rpg_effect_type *type) {
  size_t place = 0;
  while (place <= gear->item.affix_count &&
         (gear->effects[place] != NULL || rpg_item_part(world, &gear->item, place) != type))
    place++;
  return place;
}

/* ---- Loose modifiers ---- */

static rpg_operation read_operation(const rpg_branch *saved) {
  const char *words[RPG_OPERATIONS + 1];
  for (rpg_operation operation = 0; operation <= RPG_OPERATIONS; operation++)
    words[operation] = rpg_operation_name(operation);
  return rpg_require_choice(saved, "op", words);
}

static rpg_text_list read_texts(const rpg_branch *saved, const char *key) {
  const rpg_branch list = rpg_branch_member(saved, key);
  if (!rpg_branch_expect(&list, list.value.size <= RPG_MAX_TAGS, "it is too long"))
    return (rpg_text_list){0};
  const char **texts = RPG_REGION_NEW(&saved->loading->scratch, const char *, list.value.size);
  size_t count = 0;
  RPG_EACH_ITEM (text, &list)
    texts[count++] = rpg_branch_text(text);
  return (rpg_text_list){texts, count};
}

/* False if it is left out. */
static bool read_modifier(const rpg_branch *saved, rpg_modifier_def *def) {
  (void)rpg_branch_has_only(saved,
                            " stat tag op formula value when only any_of none_of part priority ");
  bool dropped = false;
  *def = rpg_default_modifier_def();
  def->tag = rpg_read_text(saved, "tag");
  def->operation = read_operation(saved);
  def->formula = rpg_load_formula(saved, "formula", false, &dropped);
  def->when = rpg_load_formula(saved, "when", false, &dropped);
  def->priority = rpg_read_number(saved, "priority", 0);
  if (rpg_branch_has(saved, "part"))
    def->part = rpg_require_choice(saved, "part", rpg_part_words);
  const rpg_branch value = rpg_branch_member(saved, "value");
  if (value.value.kind == RPG_TREE_BOOLEAN)
    def->formula = rpg_branch_flag(value) ? "true" : "false";
  else if (def->formula == NULL)
    def->value = rpg_branch_number(value);
  def->only = read_texts(saved, "only");
  def->any_of = read_texts(saved, "any_of");
  def->none_of = read_texts(saved, "none_of");
  const char *name = rpg_read_text(saved, "stat");
  const rpg_value *stat = name ? rpg_load_definition(saved, RPG_DEFINITION_VALUE, name) : NULL;
  def->stat = stat == NULL ? NULL : rpg_value_name(stat);
  return !dropped && (name == NULL || stat != NULL);
}

static void *load_loose_modifiers(rpg_loading *loading, const rpg_branch *saved) {
  (void)rpg_branch_has_only(saved, " owner label modifiers ");
  const rpg_branch list = rpg_branch_member(saved, "modifiers");
  if (!rpg_branch_expect(&list, list.value.size <= RPG_MAX_LIST_LENGTH, "it is too long"))
    return NULL;
  rpg_modifier_def *defs = RPG_REGION_NEW(&loading->scratch, rpg_modifier_def, list.value.size);
  size_t count = 0;
  RPG_EACH_ITEM (modifier, &list)
    count += read_modifier(&modifier, &defs[count]);
  const char *label = rpg_read_text(saved, "label");
  rpg_entity *owner = rpg_require_holder(saved, "owner");
  if (owner == NULL || !rpg_branch_expect(saved, owner->readable, "its owner is forgotten"))
    return NULL;
  /* A despawned entity takes no new modifiers, but keeps its old ones for as long as its values. */
  rpg_loose_modifiers *loose = NULL;
  const bool valid = owner->object.live;
  owner->object.live = true;
  const rpg_status status = rpg_loose_modifiers_add(
      loading->world, owner, (rpg_modifier_list){defs, count}, label, &loose);
  owner->object.live = valid;
  return rpg_load_compiled(saved, status) ? loose : NULL;
}

/* ---- Effects ---- */

static void read_captures(const rpg_branch *captured, rpg_draft *draft) {
  const rpg_effect_type *type = draft->effect.type;
  RPG_EACH_MEMBER (saved, captured) {
    const rpg_value *value = rpg_load_definition_if_any(&saved, RPG_DEFINITION_VALUE, saved.key);
    for (uint32_t i = 0; i < type->capture_count; i++)
      if (type->captures[i] == value)
        draft->numbers[type->param_count + i] = rpg_branch_number(saved);
  }
}

static void read_stacks(rpg_world *world, const rpg_branch *saved, rpg_effect *draft) {
  const rpg_formula *limit = draft->type->max_stacks;
  const int64_t fewest = rpg_branch_has(saved, "finished") ? 0 : 1;
  draft->stacks = (int32_t)rpg_read_integer(saved, "stacks", fewest, RPG_MAX_STACKS, 1);
  int64_t most =
      rpg_clamp(rpg_effect_evaluate(world, draft, limit, RPG_ONE) / RPG_ONE, 1, RPG_MAX_STACKS);
  if (limit != NULL && !limit->is_constant)
    most = rpg_read_integer(saved, "max_stacks", 1, RPG_MAX_STACKS, most);
  draft->max_stacks = (int32_t)most;
  draft->stacks = (int32_t)rpg_min(draft->stacks, most);
}

static void read_exact_times(const rpg_branch *saved, rpg_effect *effect) {
  rpg_period_state *period_state = rpg_period_of(effect);
  const rpg_number early = rpg_read_number(saved, "ends_early", 0);
  const rpg_number stack_early = rpg_read_number(saved, "stack_ends_early", 0);
  const rpg_number drift = rpg_read_number(saved, "drift", 0);
  const rpg_number interval = rpg_read_number(saved, "interval", period_state->period);
  if (!rpg_branch_expect(saved,
                         early >= -RPG_TICK_TOLERANCE && stack_early >= -RPG_TICK_TOLERANCE &&
                             stack_early < RPG_ONE && drift >= 0 && drift <= INT32_MAX &&
                             interval >= RPG_ONE,
                         "its exact end, drift or interval is out of range"))
    return;
  rpg_set_ends_early(effect, early);
  period_state->drift = (int32_t)drift;
  rpg_set_interval(effect, interval);
  if (effect->type->expire_one) {
    rpg_extra(effect)->duration =
        rpg_stack_duration(effect, rpg_extra(effect)->duration - stack_early);
  }
}

static void read_clocks(rpg_world *world, const rpg_branch *saved, rpg_effect *effect) {
  const rpg_effect_type *type = effect->type;
  if (type->kind == RPG_EFFECT_BUFF) {
    const int64_t left = rpg_read_integer(saved, "ticks_left", 0, RPG_NEVER, RPG_NEVER);
    const int64_t overdue =
        rpg_read_integer(saved, "overdue", 0, left == 0 ? saved->loading->saved_tick : 0, 0);
    rpg_set_ticks_left(world, effect, left - rpg_min(overdue, world->now));
  }
  if (type->expire_one) {
    const int64_t usual =
        rpg_ticks(world, rpg_effect_evaluate(world, effect, type->duration, RPG_NONE));
    rpg_extra(effect)->duration =
        RPG_INT(rpg_read_integer(saved, "ticks_per_stack", 1, RPG_NEVER, usual));
  }
  if (rpg_is_periodic(effect)) {
    rpg_period_of(effect)->period = rpg_read_number(saved, "period", rpg_period_of(effect)->period);
    const rpg_number next = rpg_read_number(saved, "next_firing", rpg_period_of(effect)->period);
    if (rpg_branch_expect(saved,
                          rpg_period_of(effect)->period >= RPG_ONE && next > RPG_NUMBER_MIN / 2,
                          "its period or next firing is out of range")) {
      rpg_period_of(effect)->next_firing = rpg_add(RPG_INT(world->now), next);
      read_exact_times(saved, effect);
    }
  }
  effect->paused = rpg_read_flag(saved, "paused");
}

static rpg_effect *create_effect(rpg_world *world, const rpg_branch *saved, rpg_effect_type *type,
                                 rpg_entity *owner, rpg_entity *source) {
  const rpg_branch params = rpg_branch_member(saved, "params");
  const rpg_branch captured = rpg_branch_member(saved, "captured");
  rpg_draft draft;
  rpg_draft_begin(world, &draft, owner, type, NULL, source, rpg_load_params(&params, type));
  read_captures(&captured, &draft);
  read_stacks(world, saved, &draft.effect);
  rpg_effect *effect = rpg_effect_create(world, &draft.effect);
  effect->started = !rpg_read_flag(saved, "unstarted");
  read_clocks(world, saved, effect);
  if (type->shield.amount != NULL) {
    rpg_extra(effect)->shield =
        rpg_max(0, rpg_read_number(saved, "shield", rpg_extra(effect)->shield));
  }
  if (type->strength != NULL && !type->strength->is_constant)
    rpg_extra(effect)->strength = rpg_read_number(saved, "strength", rpg_extra(effect)->strength);
  return effect;
}

/* A finished buff is saved only because an event refers to it. */
static void finish_unattached(rpg_world *world, const rpg_branch *saved, rpg_effect *buff) {
  buff->reason = rpg_branch_reason(rpg_branch_member(saved, "finished")) & 15U;
  buff->started = true;
  rpg_timing_stop(world, buff);
  rpg_object_end(world, &buff->object);
}

/* Whether its `when` holds is restored, not evaluated: it may depend on the effect itself. */
static void attach(rpg_world *world, const rpg_branch *saved, rpg_effect *effect) {
  effect->by_aura = effect->type->kind == RPG_EFFECT_BUFF && rpg_read_flag(saved, "by_aura");
  (void)rpg_effect_attach(world, effect);
  if (effect->paused)
    rpg_timing_stop(world, effect);
  const bool holds = effect->type->when == NULL || !rpg_read_flag(saved, "suspended");
  (void)rpg_effect_set_condition(world, effect, holds);
  effect->unsettled = effect->type->when != NULL && rpg_read_flag(saved, "unsettled");
}

/* False for what the definitions, as they are now, could not have left on the owner. */
static bool may_stay(rpg_world *world, const rpg_effect_type *type, const rpg_entity *owner,
                     const rpg_entity *source, int64_t grants) {
  if (type->kind == RPG_EFFECT_TRAIT) {
    return (grants > 0 || rpg_trait_selects(world, type, owner)) &&
           rpg_oldest_instance(owner, type) == NULL;
  }
  return type->kind != RPG_EFFECT_BUFF || ((owner->alive || type->keep_on_death) &&
                                           rpg_instance_to_refresh(owner, type, source) == NULL);
}

static rpg_effect *load_live_effect(rpg_world *world, const rpg_branch *saved,
                                    rpg_effect_type *type, rpg_entity *owner, rpg_entity *source,
                                    int64_t grants) {
  rpg_gear *gear = NULL;
  size_t place = 0;
  if (type->kind >= RPG_EFFECT_ITEM) {
    gear = rpg_require_object(saved, "gear", RPG_SAVED_GEAR);
    place = gear == NULL ? 0 : vacancy_in(world, gear, type);
    if (gear == NULL || !rpg_branch_expect(saved,
                                           gear->object.live && gear->owner == owner &&
                                               place <= gear->item.affix_count,
                                           "it is no part of its gear"))
      return NULL;
  }
  if (!rpg_branch_expect(saved, rpg_is_valid(owner), "its owner was despawned") ||
      !may_stay(world, type, owner, source, grants) ||
      !rpg_branch_try(saved, rpg_need_effect_room(world, owner, 1)))
    return NULL;
  rpg_effect *effect = create_effect(world, saved, type, owner, source);
  effect->by_each = type->kind == RPG_EFFECT_TRAIT && rpg_trait_selects(world, type, owner);
  if (gear != NULL)
    rpg_gear_adopt(gear, place, effect);
  attach(world, saved, effect);
  return effect;
}

void *rpg_load_effect(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  if (rpg_branch_has(saved, "modifiers"))
    return load_loose_modifiers(loading, saved);
  (void)rpg_branch_has_only(saved, " kind name owner source gear params captured stacks max_stacks "
                                   "shield strength ticks_left ticks_per_stack period next_firing "
                                   "paused finished suspended unsettled unstarted by_aura grants "
                                   "aura_params covers ends_early stack_ends_early drift "
                                   "interval cast untold overdue ");
  const int kind = rpg_require_choice(saved, "kind", rpg_effect_words);
  const int64_t grants =
      kind == RPG_EFFECT_TRAIT ? rpg_read_integer(saved, "grants", 0, MAX_GRANTS, 0) : 0;
  const bool has_finished = rpg_branch_has(saved, "finished");
  rpg_entity *owner = has_finished ? rpg_require_object(saved, "owner", RPG_SAVED_ENTITIES)
                                   : rpg_require_holder(saved, "owner");
  rpg_entity *source =
      kind == RPG_EFFECT_BUFF ? rpg_read_object(saved, "source", RPG_SAVED_ENTITIES) : NULL;
  const size_t missing_before = strlen(loading->missing);
  rpg_effect_type *type = rpg_require_definition(saved, "name", RPG_DEFINITION_BUFF + kind);
  rpg_effect *effect = NULL;
  if (type != NULL && owner != NULL && !has_finished) {
    effect = load_live_effect(world, saved, type, owner, source, grants);
  } else if (type != NULL && owner != NULL &&
             rpg_branch_expect(saved, kind == RPG_EFFECT_BUFF,
                               "only a buff is kept once finished")) {
    effect = create_effect(world, saved, type, owner, source);
    finish_unattached(world, saved, effect);
  }
  /* The buff of an aura that stayed behind is about to go, and this world need not know it. */
  if (has_finished ||
      (rpg_loading_is_import(loading) && !rpg_is_valid(source) && rpg_read_flag(saved, "by_aura")))
    excuse_missing_names(loading, missing_before);
  for (int64_t i = 0; i < grants && rpg_branch_admit(saved); i++) {
    void *grant = effect == NULL ? NULL : rpg_grant_create(world, effect);
    RPG_PUSH(world->zone, loading->lists[RPG_SAVED_GRANTS], grant);
  }
  return effect;
}

/* ---- Auras ---- */

/* Null if it was left out, has finished, or is loose modifiers. */
static rpg_effect *live_effect_at(const rpg_loading *loading, const rpg_branch *saved) {
  assert(saved->index < loading->lists[RPG_SAVED_EFFECTS].count);
  rpg_object *object = loading->lists[RPG_SAVED_EFFECTS].items[saved->index];
  const bool is_live = object != NULL && object->kind == RPG_OBJECT_EFFECT && object->live;
  return is_live ? (rpg_effect *)object : NULL;
}

static void load_aura_params(const rpg_world *world, const rpg_branch *params, rpg_aura *aura) {
  RPG_EACH_MEMBER (param, params) {
    for (uint32_t i = 0; i < aura->effect->type->aura->param_count; i++)
      if (strcmp(rpg_borrow_text(world, aura->params[i].name), param.key) == 0)
        aura->params[i].value = rpg_branch_number(param);
  }
}

void rpg_load_aura_targets(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  const rpg_effect *effect = live_effect_at(loading, saved);
  if (effect == NULL || effect->type->aura == NULL)
    return;
  rpg_aura *aura = &rpg_extra(effect)->aura;
  const rpg_branch params = rpg_branch_member(saved, "aura_params");
  const rpg_branch aura_targets = rpg_branch_member(saved, "covers");
  load_aura_params(world, &params, aura);
  if (!effect->active || !rpg_branch_is_sound(saved) ||
      rpg_aura_check(world, effect->type) != RPG_OK)
    return;
  uint64_t previous = 0;
  RPG_EACH_ITEM (target, &aura_targets) {
    (void)rpg_branch_has_only(&target, " entity ticks_left ");
    rpg_entity *entity = rpg_require_object(&target, "entity", RPG_SAVED_ENTITIES);
    const int64_t left = rpg_read_integer(&target, "ticks_left", 0, RPG_NEVER, -1);
    if (entity != NULL &&
        rpg_branch_expect(&target, entity->number > previous, "it is out of order") &&
        rpg_branch_admit(&target)) {
      previous = entity->number;
      rpg_aura_target_set_until(
          world, rpg_aura_target_create(world, aura, entity),
          left < 0 ? 0 : rpg_max(1, rpg_tick_after(world, rpg_max(0, left - loading->elapsed))));
    }
  }
}

void rpg_load_untold(rpg_loading *loading, const rpg_branch *saved) {
  rpg_effect *effect = live_effect_at(loading, saved);
  if (rpg_read_flag(saved, "untold") && effect != NULL && rpg_loading_is_import(loading))
    effect->reported_active = !effect->reported_active;
  else if (rpg_read_flag(saved, "untold") && effect != NULL &&
           effect->type->own_hooks[effect->active ? RPG_HOOK_ACTIVATE : RPG_HOOK_DEACTIVATE] !=
               NULL)
    effect->reported_active = !effect->active;
}

/* ---- Casts ---- */

void rpg_load_cast(rpg_loading *loading, const rpg_branch *saved) {
  const rpg_effect *effect = live_effect_at(loading, saved);
  const rpg_branch branch = rpg_branch_member(saved, "cast");
  if (effect == NULL || effect->type->cast_phase == NULL || branch.node == NULL ||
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
      cast->ends_early = rpg_branch_tick_fraction(rpg_branch_member(&branch, "ends_early"));
  }
}
