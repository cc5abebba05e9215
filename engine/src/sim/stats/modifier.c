/* Compiling modifiers, and linking them into cells. */
#include "sim/stats/modifier.h"

#include "rpg/internal/options.h"
#include "sim/effects/effect.h"
#include "sim/entities/api_entry.h"
#include "sim/stats/cell.h"
#include "sim/stats/change.h"
#include "sim/stats/cycles.h"
#include "sim/stats/running_totals.h"
#include "sim/stats/settle.h"
#include "sim/stats/summed.h"
#include <string.h>

#define NAME(constant, name, notation, description) [RPG_OP_##constant] = (name),
static const char *const OPERATION_NAMES[RPG_OPERATIONS] = {RPG_EACH_OPERATION(NAME)};

const char *rpg_operation_name(rpg_operation operation) {
  return (unsigned)operation < RPG_OPERATIONS ? OPERATION_NAMES[operation] : NULL;
}

rpg_modifier_def rpg_default_modifier_def(void) {
  return (rpg_modifier_def){.size = sizeof(rpg_modifier_def), .operation = RPG_OP_ADD};
}

uint64_t rpg_modifier_serial(const rpg_modifier *modifier) {
  const rpg_effect *effect = rpg_modifier_effect(modifier);
  return effect != NULL ? effect->serial
                        : ((const rpg_loose_modifiers *)rpg_modifier_holder(modifier))->serial;
}

/* One holder's specs lie in the order in which they were written. */
static bool is_newer(const rpg_modifier *modifier, const rpg_modifier *other) {
  const uint64_t serial = rpg_modifier_serial(modifier);
  const uint64_t other_serial = rpg_modifier_serial(other);
  return serial != other_serial ? serial > other_serial : modifier->spec > other->spec;
}

bool rpg_modifier_wins(const rpg_modifier *modifier, bool is_unlike_base,
                       const rpg_modifier *best) {
  const rpg_modifier_spec *spec = modifier->spec;
  if (spec->priority != best->spec->priority)
    return spec->priority > best->spec->priority;
  return spec->stat != NULL && spec->stat->is_boolean ? is_unlike_base : is_newer(modifier, best);
}

/* ---- Compiling ---- */

static rpg_status compile_target(rpg_world *world, const rpg_modifier_def *def,
                                 rpg_modifier_spec *spec) {
  if ((def->stat == NULL) == (def->tag == NULL))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a modifier names either a stat or a tag");
  if (def->tag != NULL) {
    rpg_symbol *tag = NULL;
    RPG_TRY(rpg_symbol_from_text(world, def->tag, "the tag", &tag));
    spec->tag = tag;
    return RPG_OK;
  }
  RPG_FIND_TEXT(spec->stat, world, RPG_DEFINITION_VALUE, def->stat);
  return rpg_is_derived(spec->stat) ? RPG_OK : rpg_need_kind(world, spec->stat, RPG_VALUE_STAT);
}

static const char *objection_to(const rpg_setting *setting, const rpg_modifier_def *def,
                                bool on_flag) {
  const rpg_operation operation = def->operation;
  if (on_flag && (operation != RPG_OP_SET || def->part != RPG_PART_WHOLE))
    return "a flag takes only `set`";
  if (on_flag && def->formula == NULL)
    return "a flag is set to a boolean, not a number";
  if (def->part != RPG_PART_WHOLE && operation != RPG_OP_MORE && operation != RPG_OP_SET)
    return "`part` goes only with `more` and `set`";
  if (!def->item_scope)
    return NULL;
  if ((operation != RPG_OP_INC && operation != RPG_OP_MORE) || def->part != RPG_PART_WHOLE)
    return "scope \"item\" goes only with a plain `inc` or `more`";
  const bool on_item = setting->effect != NULL && setting->effect->kind >= RPG_EFFECT_ITEM;
  return on_item ? NULL : "scope \"item\" is only for items and affixes";
}

static void note_inputs(rpg_world *world, rpg_modifier_spec *spec, const rpg_formula *formula) {
  spec->inputs |= rpg_inputs_of(formula);
  rpg_note_stat_inputs(world, spec->stat, formula);
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    if (input.source > RPG_INPUT_WORLD)
      continue;
    rpg_value *value = rpg_value_at(world, input.index);
    value->readers.has_modifiers = true;
    if (rpg_is_derived(value))
      spec->newest_input = (uint32_t)rpg_max(spec->newest_input, input.index + 1);
  }
}

RPG_OUT_OF_LINE static rpg_status compile_formulas(rpg_world *world, rpg_setting in_modifier,
                                                   const rpg_modifier_def *def, bool on_flag,
                                                   rpg_modifier_spec *spec) {
  in_modifier.has_target = in_modifier.of_stat_or_condition = true;
  const rpg_setting *setting = &in_modifier;
  RPG_TRY(rpg_compile(world, setting, def->formula, on_flag ? RPG_TYPE_BOOLEAN : RPG_TYPE_NUMBER,
                      OPERATION_NAMES[def->operation], &spec->formula));
  RPG_TRY(rpg_compile(world, setting, def->when, RPG_TYPE_BOOLEAN, "when", &spec->when));
  if (spec->formula != NULL && spec->formula->is_constant) {
    spec->constant = spec->formula->constant;
    spec->formula = NULL;
  }
  note_inputs(world, spec, spec->formula);
  note_inputs(world, spec, spec->when);
  return RPG_OK;
}

static rpg_status compile_names(rpg_world *world, rpg_region *region, rpg_text_list texts,
                                rpg_name_list *names) {
  RPG_TRY(rpg_need_items(world, texts.items, texts.count, "tags"));
  RPG_TRY(texts.count == 0 ? RPG_OK : rpg_admit(world));
  rpg_name *items = RPG_REGION_NEW(region, rpg_name, texts.count);
  for (size_t i = 0; i < texts.count; i++) {
    rpg_symbol *tag = NULL;
    RPG_TRY(rpg_symbol_from_text(world, texts.items[i], "a tag", &tag));
    items[i] = tag->name;
  }
  *names = (rpg_name_list){items, texts.count};
  return RPG_OK;
}

RPG_OUT_OF_LINE static rpg_status compile_filter(rpg_world *world, rpg_region *region,
                                                 const rpg_modifier_def *def, bool needs_target,
                                                 rpg_modifier_spec *spec) {
  rpg_modifier_filter *filter = RPG_REGION_NEW(region, rpg_modifier_filter, 1);
  spec->filter = filter;
  filter->needs_target = needs_target;
  RPG_TRY(compile_names(world, region, def->any_of, &filter->any_of));
  RPG_TRY(compile_names(world, region, def->none_of, &filter->none_of));
  RPG_TRY(rpg_tags_from_texts(world, def->only, &filter->only));
  rpg_note_filter_tags(world->names, rpg_tags_list(filter->only));
  rpg_note_filter_tags(world->names, filter->any_of);
  rpg_note_filter_tags(world->names, filter->none_of);
  return RPG_OK;
}

static rpg_status compile_operation(rpg_world *world, const rpg_setting *setting,
                                    const rpg_modifier_def *def, rpg_modifier_spec *spec) {
  RPG_TRY(rpg_need_choice(world, def->operation, RPG_OPERATIONS - 1, "the operation"));
  RPG_TRY(rpg_need_choice(world, def->part, RPG_PART_INC, "the part"));
  RPG_TRY(rpg_need_number(world, def->value, "the value"));
  RPG_TRY(rpg_need_number(world, def->priority, "the priority"));
  const bool on_flag = spec->stat != NULL && spec->stat->is_boolean;
  const char *objection = objection_to(setting, def, on_flag);
  if (objection != NULL)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "%s", objection);
  spec->operation = def->operation;
  spec->part = def->part;
  spec->item_scope = def->item_scope;
  spec->priority = def->priority;
  spec->constant = def->value;
  if (def->formula != NULL || def->when != NULL)
    RPG_TRY(compile_formulas(world, *setting, def, on_flag, spec));
  const bool needs_target = rpg_formula_reads(spec->formula, RPG_INPUT_TARGET) ||
                            rpg_formula_reads(spec->when, RPG_INPUT_TARGET);
  if (needs_target || (def->only.count | def->any_of.count | def->none_of.count) != 0)
    return compile_filter(world, setting->region, def, needs_target, spec);
  return RPG_OK;
}

rpg_status rpg_modifiers_compile_into(rpg_world *world, const rpg_setting *setting,
                                      rpg_modifier_list defs, rpg_modifier_spec *items,
                                      rpg_modifier_specs *specs) {
  *specs = (rpg_modifier_specs){.items = items, .count = (uint32_t)defs.count};
  for (size_t i = 0; i < defs.count; i++) {
    RPG_ACCEPT_DEF_AT(world, modifier, def, defs.items, i);
    RPG_TRY(compile_target(world, def, &items[i]));
    const rpg_status status = compile_operation(world, setting, def, &items[i]);
    if (status != RPG_OK)
      return rpg_fail_within(world, status, "modifier of '%s'", def->stat ? def->stat : def->tag);
  }
  return RPG_OK;
}

rpg_status rpg_modifiers_compile(rpg_world *world, const rpg_setting *setting,
                                 rpg_modifier_list defs, rpg_modifier_specs *specs) {
  RPG_TRY(rpg_need_items(world, defs.items, defs.count, "modifiers"));
  rpg_modifier_spec *items = RPG_REGION_NEW(setting->region, rpg_modifier_spec, defs.count);
  return rpg_modifiers_compile_into(world, setting, defs, items, specs);
}

/* ---- Linking ---- */

/* For a modifier that is linked. The closer look pays only where a search would be long. */
static RPG_INLINE bool may_change_cycles(const rpg_world *world, const rpg_entity *entity,
                                         const rpg_modifier_spec *spec) {
  return spec->newest_input != 0 && (entity->backward_modifiers < RPG_LEAST_FOR_TOTALS ||
                                     rpg_may_be_in_cycle(world, entity, spec));
}

/* Running totals spare only the search. What is invalidated may not depend on a cache. */
static void note_structure(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier,
                           bool keeps_cycles) {
  const bool was_stale = entity->cycles_stale;
  rpg_cycles_may_have_changed(world, entity, modifier->spec->inputs);
  entity->cycles_stale = keeps_cycles ? was_stale : entity->cycles_stale;
}

/* Gives the cell that the modifier is linked to. */
static RPG_INLINE rpg_cell *invalidate_target(rpg_world *world, rpg_entity *entity,
                                              const rpg_modifier_spec *spec) {
  return spec->stat != NULL ? rpg_invalidate(world, entity, spec->stat)
                            : rpg_invalidate_tag(world, entity, spec->tag);
}

static rpg_modifier *items_of(const rpg_modifier_links *links) {
  return rpg_offset_target(links, links->items);
}

void rpg_modifiers_link(rpg_world *world, rpg_entity *entity, rpg_modifier_specs specs,
                        rpg_object *holder, rpg_modifier_links *links, rpg_modifier *items) {
  if (specs.count == 0)
    return;
  rpg_charge(world, specs.count);
  *links = (rpg_modifier_links){rpg_offset_to(links, items), specs.count & (UINT32_MAX >> 1),
                                rpg_sums_modifiers_of(entity, holder)};
  for (uint32_t i = 0; i < specs.count; i++) {
    rpg_modifier *modifier = &items[i];
    *modifier = (rpg_modifier){.spec = &specs.items[i], .holder = rpg_offset_to(modifier, holder)};
    rpg_cell *cell = invalidate_target(world, entity, modifier->spec);
    if (links->summed && rpg_can_be_summed(modifier->spec)) {
      rpg_summed_link(world, entity, cell, modifier);
      continue;
    }
    rpg_list_append(&cell->modifiers, &modifier->node);
    entity->backward_modifiers += rpg_modifier_is_backward(modifier);
    const bool keeps_cycles = entity->has_totals && rpg_totals_link(world, entity, modifier);
    if (may_change_cycles(world, entity, modifier->spec))
      note_structure(world, entity, modifier, keeps_cycles);
  }
}

void rpg_modifiers_unlink(rpg_world *world, rpg_entity *entity, rpg_modifier_links *links) {
  for (uint32_t i = 0; i < links->count; i++) {
    rpg_modifier *modifier = &items_of(links)[i];
    rpg_cell *cell = invalidate_target(world, entity, modifier->spec);
    if (links->summed && rpg_can_be_summed(modifier->spec)) {
      rpg_summed_unlink(cell, modifier);
      continue;
    }
    const bool changes_cycles = may_change_cycles(world, entity, modifier->spec);
    rpg_list_remove(&cell->modifiers, &modifier->node);
    const rpg_list left = cell->modifiers;
    const bool keeps_cycles = entity->has_totals && rpg_totals_unlink(world, entity, modifier);
    if (changes_cycles)
      note_structure(world, entity, modifier, keeps_cycles);
    if (entity->has_totals)
      rpg_totals_drop_if_few(world, entity, modifier, left);
    entity->backward_modifiers -= rpg_modifier_is_backward(modifier);
  }
  *links = (rpg_modifier_links){0};
}

void rpg_modifiers_switch(rpg_world *world, rpg_entity *entity, const rpg_modifier_links *links) {
  for (uint32_t i = 0; i < links->count; i++) {
    const rpg_modifier *modifier = &items_of(links)[i];
    (void)invalidate_target(world, entity, modifier->spec);
    const bool is_summed = links->summed && rpg_can_be_summed(modifier->spec);
    const bool keeps_cycles =
        entity->has_totals && !is_summed && rpg_totals_switch(world, entity, modifier);
    if (may_change_cycles(world, entity, modifier->spec))
      note_structure(world, entity, modifier, keeps_cycles);
  }
}

void rpg_modifiers_reread(rpg_world *world, const rpg_entity *entity,
                          const rpg_modifier_links *links) {
  for (uint32_t i = 0; i < links->count; i++)
    rpg_totals_reread(world, entity, &items_of(links)[i]);
}

static uint32_t count_backward(rpg_list modifiers) {
  uint32_t count = 0;
  RPG_EACH (rpg_modifier, modifier, modifiers, node)
    count += rpg_modifier_is_backward(modifier);
  return count;
}

uint32_t rpg_modifiers_count_backward(const rpg_world *world, const rpg_entity *entity) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < entity->cell_count; i++)
    count += count_backward(rpg_cell_modifiers(world, &entity->cells[i]));
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TAG_CELLS)
    count += count_backward(((const rpg_cell *)entry->pointer)->modifiers);
  return count;
}

/* ---- Loose modifiers ---- */

static size_t size_for(size_t count) {
  return sizeof(rpg_loose_modifiers) + count * (sizeof(rpg_modifier) + sizeof(rpg_modifier_spec));
}

static rpg_modifier *room_in(rpg_loose_modifiers *loose) { return (rpg_modifier *)(loose + 1); }

static rpg_status compile(rpg_world *world, const rpg_entity *entity, rpg_modifier_list defs,
                          rpg_loose_modifiers *loose) {
  rpg_modifier_spec *specs = (rpg_modifier_spec *)(room_in(loose) + defs.count);
  loose->region.zone = world->zone;
  RPG_TRY(rpg_modifiers_compile_into(world, &(rpg_setting){.region = &loose->region}, defs, specs,
                                     &loose->specs));
  return rpg_is_valid(entity) ? RPG_OK : RPG_REFUSED_GONE;
}

rpg_status rpg_loose_modifiers_add(rpg_world *world, rpg_entity *entity, rpg_modifier_list defs,
                                   const char *label, rpg_loose_modifiers **added) {
  if (label != NULL &&
      (strlen(label) > RPG_MAX_NAME_LENGTH || !rpg_is_utf8(label, strlen(label)))) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a label must be UTF-8 text of at most %d bytes",
                    RPG_MAX_NAME_LENGTH);
  }
  RPG_TRY(rpg_need_items(world, defs.items, defs.count, "modifiers"));
  rpg_loose_modifiers *loose = rpg_alloc(world->zone, size_for(defs.count));
  const rpg_status status = compile(world, entity, defs, loose);
  if (status != RPG_OK) {
    rpg_loose_modifiers_free(world, &loose->object);
    return status;
  }
  rpg_object_begin(world, &loose->object, RPG_OBJECT_MODIFIERS);
  rpg_object_publish(world, &loose->object);
  loose->entity = entity;
  loose->serial = rpg_next_serial(world);
  loose->label = rpg_region_text(&loose->region, label);
  rpg_list_prepend(rpg_keyed_list_open(world, entity, rpg_key(RPG_LIST_MODIFIERS, 0, 0)),
                   &loose->in_entity);
  rpg_modifiers_link(world, entity, loose->specs, &loose->object, &loose->links, room_in(loose));
  *added = loose;
  return RPG_OK;
}

static rpg_status modify(rpg_world *world, rpg_entity_id id, rpg_modifier_list defs,
                         const char *label, rpg_modifier_id *handle) {
  RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(id), "the entity"));
  rpg_loose_modifiers *loose = NULL;
  RPG_TRY(rpg_loose_modifiers_add(world, RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY), defs, label,
                                  &loose));
  RPG_OUT(handle, RPG_ID(rpg_modifier_id, world, loose));
  rpg_settle_directly(world, loose->entity);
  return RPG_OK;
}

rpg_status rpg_modify(rpg_world *world, rpg_entity_id entity, rpg_modifier_list modifiers,
                      const char *label, rpg_modifier_id *id) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, modify(world, entity, modifiers, label, id));
}

void rpg_loose_modifiers_remove(rpg_world *world, rpg_object *object) {
  rpg_loose_modifiers *loose = (rpg_loose_modifiers *)object;
  rpg_modifiers_unlink(world, loose->entity, &loose->links);
  rpg_keyed_list_leave(loose->entity, rpg_key(RPG_LIST_MODIFIERS, 0, 0), &loose->in_entity);
  rpg_object_end(world, object);
  rpg_settle_directly(world, loose->entity);
}

void rpg_loose_modifiers_free(rpg_world *world, rpg_object *object) {
  const rpg_loose_modifiers *loose = (rpg_loose_modifiers *)object;
  rpg_region_free(loose->region);
  rpg_free(world->zone, object, size_for(loose->specs.count));
}
