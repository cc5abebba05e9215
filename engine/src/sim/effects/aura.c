/* Compiling auras, finding their targets, and granting their buffs. */
#include "sim/effects/aura.h"

#include "core/backlog.h"
#include "core/clock.h"
#include "core/growth.h"
#include "sim/effects/activity.h"
#include "sim/effects/apply.h"
#include "sim/effects/effect.h"
#include "sim/effects/effect_type.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/grid.h"
#include "sim/entities/relations.h"
#include "sim/stats/change.h"
#include "sim/stats/motion.h"
#include "sim/stats/settle.h"

#include <assert.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static rpg_effect_type *buff_named(const rpg_symbol *name) {
  return (rpg_effect_type *)rpg_definition_of(name, RPG_DEFINITION_BUFF);
}

/* ---- Compiling ---- */

/* The buffs defined so far form no cycle, so following the grants from a new one ends, at that buff
 * or elsewhere. */
static rpg_status refuse_cycle(rpg_world *world, const rpg_effect_type *type) {
  const rpg_symbol *last = type->definition.symbol;
  for (const rpg_symbol *next = type->aura->buff; next != type->definition.symbol;
       next = rpg_aura_buff(buff_named(next))) {
    if (next == NULL || buff_named(next) == NULL)
      return RPG_OK;
    rpg_charge(world, 1);
    last = next;
  }
  return rpg_fail(world, RPG_ERROR_ARGUMENT,
                  "auras would grant each other in a ring: this grants '%s', and '%s' grants this",
                  type->aura->buff->text, last->text);
}

static rpg_status compile_params(rpg_world *world, rpg_effect_type *type, const rpg_aura_def *def,
                                 rpg_aura_spec *aura) {
  const rpg_setting setting = rpg_effect_setting(type);
  RPG_TRY(rpg_need_items(world, def->params, def->param_count, "aura params"));
  RPG_TRY(rpg_need_room(world, def->param_count, RPG_MAX_PARAMS + 1, "aura params"));
  aura->param_names = RPG_REGION_NEW(setting.region, rpg_name, def->param_count);
  aura->params = RPG_REGION_NEW(setting.region, const rpg_formula *, def->param_count);
  for (; aura->param_count < def->param_count; aura->param_count++) {
    const rpg_named_formula param = def->params[aura->param_count];
    rpg_symbol *name = NULL;
    const rpg_formula *formula = NULL;
    RPG_TRY(rpg_symbol_from_text(world, param.name, "an aura param's name", &name));
    RPG_TRY(rpg_need_pointer(world, param.formula != NULL, "an aura param's formula"));
    RPG_TRY(rpg_compile(world, &setting, param.formula, RPG_TYPE_NUMBER, param.name, &formula));
    uint32_t at = aura->param_count;
    for (; at > 0 && strcmp(rpg_borrow_text(world, aura->param_names[at - 1]), name->text) > 0;
         at--) {
      aura->param_names[at] = aura->param_names[at - 1];
      aura->params[at] = aura->params[at - 1];
    }
    aura->param_names[at] = name->name;
    aura->params[at] = formula;
    aura->inputs |= rpg_inputs_of(formula);
  }
  return RPG_OK;
}

rpg_status rpg_aura_compile(rpg_world *world, rpg_effect_type *type, const rpg_aura_def *def) {
  if (def->buff == NULL && def->radius == NULL)
    return RPG_OK;
  const rpg_setting setting = rpg_effect_setting(type);
  rpg_aura_spec *aura = RPG_REGION_NEW(setting.region, rpg_aura_spec, 1);
  type->aura = aura;
  RPG_TRY(rpg_symbol_from_text(world, def->buff, "the aura's buff", &aura->buff));
  RPG_TRY(rpg_need_pointer(world, def->radius != NULL, "the aura's radius"));
  RPG_TRY(rpg_compile(world, &setting, def->radius, RPG_TYPE_NUMBER, "radius", &aura->radius));
  RPG_TRY(rpg_need_choice(world, def->affects, RPG_AFFECTS_NEUTRAL, "affects"));
  RPG_TRY(rpg_need_not_negative(world, def->linger, "linger"));
  rpg_each each;
  RPG_TRY(rpg_each_from_text(world, def->each, &each));
  aura->each = each.tag;
  aura->affects = def->affects;
  aura->linger = def->linger;
  aura->inputs = rpg_inputs_of(aura->radius);
  RPG_TRY(compile_params(world, type, def, aura));
  RPG_TRY(type->kind == RPG_EFFECT_BUFF ? refuse_cycle(world, type) : RPG_OK);
  return buff_named(aura->buff) == NULL ? RPG_OK : rpg_aura_check(world, type);
}

rpg_status rpg_aura_check(rpg_world *world, const rpg_effect_type *type) {
  const rpg_aura_spec *aura = type->aura;
  if (aura == NULL)
    return RPG_OK;
  const rpg_effect_type *buff = buff_named(aura->buff);
  rpg_status status =
      buff != NULL ? RPG_OK : rpg_fail_unknown(world, RPG_DEFINITION_BUFF, NULL, aura->buff->text);
  for (uint32_t i = 0; status == RPG_OK && buff != NULL && i < aura->param_count; i++) {
    const rpg_named_number param = {aura->param_names[i], 0};
    status = rpg_params_check(world, buff, (rpg_number_list){&param, 1});
  }
  return status == RPG_OK ? RPG_OK
                          : rpg_fail_within(world, status, "the aura of %s '%s'",
                                            type->definition.noun, type->definition.symbol->text);
}

/* ---- Attaching ---- */

enum { FEW_AURA_TARGETS = 8 };

static const rpg_aura_spec *spec_of(const rpg_aura *aura) { return aura->effect->type->aura; }

static rpg_effect_type *buff_of(const rpg_aura *aura) { return buff_named(spec_of(aura)->buff); }

static rpg_list_key targets_key(const rpg_effect_type *buff) {
  return rpg_key(RPG_LIST_AURA_TARGETS, buff->index, 0);
}

static rpg_list targets_on(const rpg_entity *entity, const rpg_effect_type *buff) {
  return rpg_keyed_list_at(entity, targets_key(buff));
}

static size_t params_size(const rpg_aura *aura) {
  return spec_of(aura)->param_count * sizeof *aura->params;
}

void rpg_aura_attach(rpg_world *world, rpg_effect *effect) {
  rpg_aura *aura = &rpg_extra(effect)->aura;
  aura->effect = effect;
  const uint32_t param_count = spec_of(aura)->param_count;
  aura->params = param_count == 0 ? NULL : rpg_alloc(world->zone, params_size(aura));
  for (uint32_t i = 0; i < param_count; i++)
    aura->params[i].name = spec_of(aura)->param_names[i];
  rpg_list_append(&world->auras.all, &aura->in_world);
  rpg_take_interest(effect->owner, RPG_CHANNEL_SETTLE, spec_of(aura)->inputs);
  world->auras.stale = true;
}

void rpg_aura_free_params(rpg_world *world, rpg_aura *aura, const rpg_aura_spec *spec) {
  rpg_free(world->zone, aura->params, spec->param_count * sizeof *aura->params);
  aura->params = NULL;
}

void rpg_auras_note_withdrawal(rpg_world *world, rpg_effect *effect) {
  if (effect->type->aura != NULL) {
    rpg_list_remove(&world->auras.all, &rpg_extra(effect)->aura.in_world);
    rpg_backlog_forget(world, RPG_BACKLOG_AURAS, effect);
  }
  world->auras.stale |= targets_on(effect->owner, effect->type).first != NULL;
}

void rpg_auras_notice(rpg_world *world, const rpg_entity *carrier, rpg_mask changed) {
  uint64_t visited = 0;
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(carrier, RPG_LIST_AURAS), node) {
    visited++;
    world->auras.stale |= (link->effect->type->aura->inputs & changed) != 0;
  }
  rpg_charge_cache_miss(world, visited);
}

/* ---- Aura targets ---- */

static rpg_entity *carrier_of(const rpg_aura_target *target) { return target->aura->effect->owner; }

/* Whether the target's entity has the aura's buff. */
static bool has_buff(const rpg_aura_target *target, const rpg_effect_type *buff) {
  if (buff->instances != RPG_INSTANCES_MANY)
    return rpg_instance_to_refresh(target->entity, buff, carrier_of(target)) != NULL;
  RPG_EACH (rpg_effect, instance, rpg_instances_of(target->entity, buff), in_instances)
    if (instance->by_aura && instance->source == carrier_of(target))
      return true;
  return false;
}

rpg_aura_target *rpg_aura_target_create(rpg_world *world, rpg_aura *aura, rpg_entity *entity) {
  rpg_aura_target *target = rpg_alloc(world->zone, sizeof *target);
  target->aura = aura;
  target->entity = rpg_retain(entity);
  rpg_list_append(&aura->aura_targets, &target->in_aura);
  rpg_keyed_list_join(world, entity, targets_key(buff_of(aura)), &target->in_entity);
  return target;
}

void rpg_aura_target_set_until(rpg_world *world, rpg_aura_target *target, int64_t until) {
  assert(target->until == 0 || world->auras.lingering > 0);
  world->auras.lingering += (uint32_t)(until != 0) - (uint32_t)(target->until != 0);
  target->until = until;
}

void rpg_aura_target_destroy(rpg_world *world, rpg_aura_target *target) {
  rpg_aura_target_set_until(world, target, 0);
  rpg_list_remove(&target->aura->aura_targets, &target->in_aura);
  rpg_keyed_list_leave(target->entity, targets_key(buff_of(target->aura)), &target->in_entity);
  rpg_release(world, target->entity);
  rpg_free(world->zone, target, sizeof *target);
}

/* Where many auras overlap, it lists the aura's targets by entity and looks there instead. */
static rpg_aura_target *find_target(rpg_world *world, const rpg_aura *aura,
                                    const rpg_entity *entity) {
  rpg_map *by_entity = &world->auras.aura_targets_by_entity;
  if (by_entity->count == 0) {
    const rpg_node *node = targets_on(entity, buff_of(aura)).first;
    for (int passed = 0; node != NULL && passed < FEW_AURA_TARGETS; passed++) {
      if (RPG_CONTAINER(rpg_aura_target, in_entity, node)->aura == aura)
        return RPG_CONTAINER(rpg_aura_target, in_entity, node);
      node = rpg_node_next(node);
    }
    if (node == NULL)
      return NULL;
    RPG_EACH (rpg_aura_target, target, aura->aura_targets, in_aura)
      rpg_map_put(world->zone, by_entity, target->entity->number)->pointer = target;
  }
  return rpg_map_get(by_entity, entity->number);
}

static void reconcile_after_drop(rpg_world *world, void *entity, void *buff) {
  rpg_aura_reconcile(world, entity, buff, RPG_REASON_REMOVED, false);
}

void rpg_aura_drop_targets(rpg_world *world, rpg_effect *effect) {
  rpg_aura *aura = &rpg_extra(effect)->aura;
  rpg_sort_buffer members = rpg_borrow_sort_buffer(world);
  while (aura->aura_targets.first != NULL) {
    rpg_aura_target *target = RPG_CONTAINER(rpg_aura_target, in_aura, aura->aura_targets.first);
    RPG_PUSH(world->zone, members, (rpg_sort_item){target->entity, {target->entity->number}});
    rpg_aura_target_destroy(world, target);
  }
  if (!effect->object.live)
    rpg_aura_free_params(world, aura, spec_of(aura));
  rpg_sort(world->zone, &members);
  for (uint32_t i = 0; i < members.count; i++)
    rpg_run_or_defer(world, reconcile_after_drop, members.items[i].item, buff_of(aura));
  rpg_return_sort_buffer(world, members);
}

bool rpg_aura_is_emitted(const rpg_effect *effect) {
  return effect->active && (effect->owner->alive || effect->type->kind == RPG_EFFECT_BUFF);
}

void rpg_auras_note_death(rpg_world *world, const rpg_entity *carrier) {
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(carrier, RPG_LIST_AURAS), node)
    if (link->effect->object.live && !rpg_aura_is_emitted(link->effect))
      rpg_aura_drop_targets(world, link->effect);
}

/* ---- The step: first every aura target, which runs no script; then the buffs ---- */

static void queue_to_reconcile(rpg_world *world, const rpg_aura_target *target, rpg_reason reason) {
  const uint64_t buff_and_reason = (uint64_t)buff_of(target->aura)->definition.index << 8 | reason;
  RPG_PUSH(
      world->zone, world->due,
      (rpg_sort_item){target->entity,
                      {target->aura->effect->serial, target->entity->number, buff_and_reason}});
}

static bool affects(const rpg_world *world, const rpg_aura *aura, const rpg_entity *entity) {
  const rpg_aura_spec *spec = spec_of(aura);
  return rpg_affects_team(world, spec->affects, aura->effect->owner->team, entity->team) &&
         (spec->each == NULL || rpg_tags_have(entity->tags, spec->each));
}

bool rpg_aura_evaluate_params(rpg_world *world, rpg_aura *aura) {
  bool changed = false;
  for (uint32_t i = 0; i < spec_of(aura)->param_count; i++) {
    const rpg_number value = rpg_effect_evaluate(world, aura->effect, spec_of(aura)->params[i], 0);
    changed |= value != aura->params[i].value;
    aura->params[i].value = value;
  }
  return changed;
}

static void retry_later(rpg_world *world, const rpg_aura *aura, rpg_status status) {
  rpg_report_status(world, status, NULL, aura->effect->owner);
  world->auras.retrying = true;
}

static void add_targets_in_range(rpg_world *world, rpg_aura *aura) {
  const bool params_changed = rpg_aura_evaluate_params(world, aura);
  const rpg_number radius = rpg_effect_evaluate(world, aura->effect, spec_of(aura)->radius, 0);
  const rpg_sort_buffer *hits =
      rpg_grid_query(world, rpg_position_of(world, aura->effect->owner), radius);
  rpg_charge(world, (uint64_t)hits->count * RPG_CALL_COST);
  for (uint32_t i = 0; i < hits->count; i++) {
    const rpg_map *keyed_lists = &((const rpg_entity *)hits->items[i].item)->keyed_lists;
    rpg_prefetch(keyed_lists->entries,
                 rpg_lesser_size(keyed_lists->capacity * sizeof *keyed_lists->entries,
                                 2 * (size_t)RPG_CACHE_LINE));
  }
  rpg_growth growth = rpg_growth_begin(world);
  for (uint32_t i = 0; i < hits->count; i++) {
    rpg_entity *entity = hits->items[i].item;
    if (!affects(world, aura, entity))
      continue;
    rpg_aura_target *target = find_target(world, aura, entity);
    const bool is_new = target == NULL;
    if (is_new && !rpg_may_grow(world, &growth, 0))
      continue;
    target = is_new ? rpg_aura_target_create(world, aura, entity) : target;
    if (is_new || params_changed || target->until != 0 || !has_buff(target, buff_of(aura)))
      queue_to_reconcile(world, target, RPG_REASON_REMOVED);
    target->seen = world->auras.pass;
    rpg_aura_target_set_until(world, target, 0);
  }
  rpg_map_clear(world->zone, &world->auras.aura_targets_by_entity);
  if (growth.status != RPG_OK)
    retry_later(world, aura, growth.status);
}

static void drop_targets_out_of_range(rpg_world *world, rpg_aura *aura, bool emitting) {
  const rpg_number linger = spec_of(aura)->linger;
  for (rpg_node *node = aura->aura_targets.first; node != NULL;) {
    rpg_aura_target *target = RPG_CONTAINER(rpg_aura_target, in_aura, node);
    node = rpg_node_next(node);
    if (target->seen == world->auras.pass)
      continue;
    const bool may_linger = emitting && linger > 0 && target->entity->alive;
    if (may_linger && target->until == 0) {
      rpg_aura_target_set_until(world, target, rpg_tick_after(world, rpg_ticks(world, linger)));
      queue_to_reconcile(world, target, RPG_REASON_REMOVED);
    } else if (!may_linger || target->until <= world->now) {
      queue_to_reconcile(world, target, may_linger ? RPG_REASON_EXPIRED : RPG_REASON_REMOVED);
      rpg_aura_target_destroy(world, target);
    }
  }
}

static void update_targets(rpg_world *world, rpg_aura *aura) {
  const rpg_effect *effect = aura->effect;
  rpg_status status = rpg_aura_check(world, effect->type);
  status = status == RPG_OK ? rpg_admit(world) : status;
  if (status != RPG_OK) {
    retry_later(world, aura, status);
    return;
  }
  const bool emitting = rpg_aura_is_emitted(effect);
  if (emitting)
    add_targets_in_range(world, aura);
  drop_targets_out_of_range(world, aura, emitting);
}

static void update_all_targets(rpg_world *world) {
  rpg_sort_buffer carriers = rpg_borrow_sort_buffer(world);
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world)
    RPG_PUSH(world->zone, carriers, (rpg_sort_item){.item = aura->effect});
  rpg_backlog_sort(world, RPG_BACKLOG_AURAS, &carriers);
  rpg_begin_step(world, RPG_STEP_AURA_TARGETS);
  for (uint32_t i = 0; i < carriers.count; i++) {
    const rpg_effect *effect = carriers.items[i].item;
    if (rpg_has_time_for(world, RPG_BACKLOG_AURAS, effect)) {
      rpg_backlog_forget(world, RPG_BACKLOG_AURAS, effect);
      update_targets(world, &rpg_extra(effect)->aura);
    } else {
      world->auras.stale = world->auras.retrying = true;
    }
  }
  rpg_return_sort_buffer(world, carriers);
}

void rpg_auras_step(rpg_world *world) {
  rpg_auras *auras = &world->auras;
  if (!rpg_auras_have_work(auras) && !auras->retrying)
    return;
  auras->stale = auras->retrying = false;
  assert(world->due.count == 0);
  auras->pass++;
  rpg_begin_work(world);
  update_all_targets(world);
  rpg_sort_buffer *due = &world->due;
  rpg_sort(world->zone, due);
  rpg_backlog_sort(world, RPG_OBJECT_ENTITY, due);
  rpg_begin_step(world, RPG_STEP_AURA_GRANTS);
  for (uint32_t i = 0; i < due->count; i++) {
    const rpg_sort_item member = due->items[i];
    rpg_effect_type *buff =
        rpg_definition_at(world, RPG_DEFINITION_BUFF, (uint32_t)(member.keys[2] >> 8));
    /* Each aura that reaches the entity has listed it, and once is enough. */
    const uint64_t key =
        rpg_key(RPG_LIST_AURA_TARGETS, buff->index, ((rpg_object *)member.item)->slot);
    if (rpg_map_put(world->zone, &auras->reconciled, key)->count++ == 0)
      rpg_aura_reconcile(world, member.item, buff, (rpg_reason)(member.keys[2] & 0xFF), true);
  }
  rpg_map_clear(world->zone, &auras->reconciled);
  if (!auras->retrying)
    rpg_map_free(world->zone, &world->backlog[RPG_OBJECT_ENTITY]); /* they have left the range */
  due->count = 0;
  (void)rpg_leave(world, RPG_OK);
}

static uint32_t hash_of_aura(rpg_world *world, const rpg_aura *aura) {
  const rpg_aura_spec *spec = spec_of(aura);
  const rpg_number reach[] = {rpg_effect_evaluate(world, aura->effect, spec->radius, 0),
                              rpg_aura_is_emitted(aura->effect), spec->affects,
                              spec->buff->name.generation,
                              spec->each == NULL ? 0 : spec->each->name.generation};
  uint32_t hash = XXH32(reach, sizeof reach, 0);
  for (uint32_t i = 0; i < spec->param_count; i++) {
    const rpg_number param = rpg_effect_evaluate(world, aura->effect, spec->params[i], 0);
    hash = XXH32(&param, sizeof param, hash);
  }
  return hash;
}

uint32_t rpg_auras_fingerprint(rpg_world *world) {
  if (world->auras.all.first == NULL || world->auras.stale || world->auras.retrying)
    return 0;
  uint32_t sum = 0;
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world)
    sum += hash_of_aura(world, aura);
  return sum | 1;
}

/* ---- The API ---- */

rpg_status rpg_list_auras(rpg_world *world, rpg_aura_list *auras) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_admit(world));
  size_t count = 0;
  for (const rpg_node *node = world->auras.all.first; node != NULL; node = rpg_node_next(node))
    count++;
  rpg_region *region = rpg_results_reuse(world, &world->results.explanation);
  rpg_aura_info *items = RPG_REGION_NEW(region, rpg_aura_info, count);
  count = 0;
  RPG_EACH (rpg_aura, aura, world->auras.all, in_world) {
    if (aura->effect->active) {
      items[count++] =
          (rpg_aura_info){RPG_ID(rpg_effect_id, world, aura->effect),
                          RPG_ID(rpg_entity_id, world, aura->effect->owner),
                          rpg_effect_evaluate(world, aura->effect, spec_of(aura)->radius, 0)};
    }
  }
  RPG_OUT(auras, (rpg_aura_list){items, count});
  return RPG_OK;
}

/* ---- Granting. Targets are freed at once, so none is kept across a hook. ---- */

static rpg_number_list params_of(const rpg_aura_target *target) {
  return (rpg_number_list){target->aura->params, target->aura->effect->type->aura->param_count};
}

static void draft_for(rpg_world *world, const rpg_aura_target *target, rpg_effect_type *buff,
                      rpg_draft *draft) {
  rpg_draft_begin(world, draft, target->entity, buff, NULL, carrier_of(target), params_of(target));
}

int rpg_aura_compare_drafts(rpg_world *world, const rpg_draft *first, const rpg_draft *second) {
  const rpg_effect_type *buff = first->effect.type;
  rpg_number mine = rpg_effect_evaluate(world, &first->effect, buff->strength, 0);
  rpg_number theirs = rpg_effect_evaluate(world, &second->effect, buff->strength, 0);
  for (uint32_t i = 0; buff->strength == NULL && mine == theirs && i < buff->param_count; i++) {
    mine = first->numbers[i];
    theirs = second->numbers[i];
  }
  return (mine > theirs) - (mine < theirs);
}

static int compare_strength(rpg_world *world, const rpg_aura_target *a, const rpg_aura_target *b,
                            rpg_effect_type *buff) {
  rpg_draft first = {0};
  rpg_draft second = {0};
  draft_for(world, a, buff, &first);
  draft_for(world, b, buff, &second);
  return rpg_aura_compare_drafts(world, &first, &second);
}

static bool outranks(rpg_world *world, const rpg_aura_target *a, const rpg_aura_target *b,
                     rpg_effect_type *buff) {
  const int stronger = compare_strength(world, a, b, buff);
  if (stronger != 0)
    return stronger > 0;
  if ((a->until == 0) != (b->until == 0))
    return a->until == 0;
  return a->aura->effect->serial < b->aura->effect->serial;
}

/* The best of the aura targets that one instance stands for: all, or else one carrier's. */
static rpg_aura_target *best_target(rpg_world *world, const rpg_entity *entity,
                                    rpg_effect_type *buff, const rpg_entity *carrier) {
  rpg_aura_target *best = NULL;
  RPG_EACH (rpg_aura_target, target, targets_on(entity, buff), in_entity) {
    rpg_charge(world, 4);
    const bool counts = target->aura->effect->object.live &&
                        (buff->instances == RPG_INSTANCES_ONE || carrier_of(target) == carrier);
    if (counts && (best == NULL || outranks(world, target, best, buff)))
      best = target;
  }
  return best;
}

static void retarget(rpg_world *world, rpg_effect *instance, const rpg_aura_target *target) {
  rpg_effect_type *buff = instance->type;
  rpg_draft draft;
  draft_for(world, target, buff, &draft);
  draft.effect.stacks = instance->stacks;
  draft.effect.max_stacks = instance->max_stacks;
  if (instance->source == carrier_of(target)) {
    /* What it captured stands, and so do params that the aura does not give. */
    for (uint32_t i = 0; i < rpg_number_count(buff); i++)
      draft.numbers[i] = instance->numbers[i];
    rpg_params_write(buff, params_of(target), draft.numbers);
  }
  rpg_effect_update(world, instance, &draft.effect);
  if (buff->group != NULL)
    rpg_handover_run_hooks(world, rpg_effect_rerank(world, instance));
}

/* Applies the buff for one aura target that lacks it. False when there is none left to try. */
static bool grant_next(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff) {
  rpg_aura_target *lacking = NULL;
  RPG_EACH (rpg_aura_target, target, targets_on(entity, buff), in_entity)
    if (target->tried != world->auras.pass && target->until == 0 && !has_buff(target, buff) &&
        (lacking == NULL || target->aura->effect->serial < lacking->aura->effect->serial))
      lacking = target;
  const rpg_aura_target *best =
      lacking ? best_target(world, entity, buff, carrier_of(lacking)) : NULL;
  if (best == NULL)
    return false;
  RPG_EACH (rpg_aura_target, target, targets_on(entity, buff), in_entity)
    if (buff->instances == RPG_INSTANCES_ONE || carrier_of(target) == carrier_of(best))
      target->tried = world->auras.pass;
  rpg_named_number params[RPG_MAX_PARAMS]; /* a hook may finish the aura, and free its own */
  const size_t param_count = params_of(best).count;
  for (size_t i = 0; i < param_count; i++)
    params[i] = best->aura->params[i];
  const rpg_application application = {
      buff, carrier_of(best), 1, RPG_NONE, {params, param_count}, true, NULL};
  rpg_status status = rpg_admit(world);
  status = status == RPG_OK ? rpg_buff_apply(world, entity, &application) : status;
  rpg_report_status(world, status, buff->definition.symbol->text, entity);
  world->auras.retrying |= status != RPG_OK;
  return true;
}

static void follow_targets(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff,
                           rpg_reason reason) {
  RPG_EACH (rpg_effect, instance, rpg_instances_of(entity, buff), in_instances) {
    if (!instance->object.live || !instance->by_aura)
      continue;
    const rpg_aura_target *best = best_target(world, entity, buff, instance->source);
    if (best == NULL)
      (void)rpg_effect_finish(world, instance, reason);
    else
      retarget(world, instance, best);
  }
}

static bool has_time_to_grant(rpg_world *world, const rpg_entity *entity) {
  if (!rpg_has_time_for(world, RPG_OBJECT_ENTITY, entity)) {
    world->auras.stale = world->auras.retrying = true;
    return false;
  }
  rpg_backlog_forget(world, RPG_OBJECT_ENTITY, entity);
  return true;
}

void rpg_aura_reconcile(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff,
                        rpg_reason reason, bool may_grant) {
  rpg_hold(entity);
  follow_targets(world, entity, buff, reason);
  bool granted = false;
  while (may_grant && has_time_to_grant(world, entity) && grant_next(world, entity, buff))
    granted = true;
  if (granted) {
    /* A receiving_buff hook may have ended the aura before its buff was there to end with it. */
    follow_targets(world, entity, buff, RPG_REASON_REMOVED);
  }
  rpg_unhold(world, entity);
}

void rpg_auras_replace_expired(rpg_world *world, const rpg_effect *buff) {
  if (!buff->object.live && buff->owner->alive &&
      targets_on(buff->owner, buff->type).first != NULL) {
    world->auras.pass++; /* so that no aura target counts as tried */
    rpg_aura_reconcile(world, buff->owner, buff->type, RPG_REASON_REMOVED, true);
  }
}
