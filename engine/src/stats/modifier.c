#include "stats/modifier.h"

#include "effects/effect.h"
#include "stats/change.h"
#include "stats/loose.h"
#include "stats/pooled.h"
#include "world/entering.h"

static const char *const OPERATION_NAMES[RPG_OPERATIONS] = {"base",  "add",      "inc",     "more",
                                                            "final", "at_least", "at_most", "set"};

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

/* ---- Compiling ---- */

static rpg_status compile_target(rpg_world *world, const rpg_modifier_def *def,
                                 rpg_modifier_spec *spec) {
  if ((def->stat == NULL) == (def->tag == NULL)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a modifier names either a stat or a tag");
  }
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
  if (on_flag && (operation != RPG_OP_SET || def->part != RPG_PART_WHOLE)) {
    return "a flag takes only `set`";
  }
  if (on_flag && def->formula == NULL) {
    return "a flag is set to a boolean, not a number";
  }
  if (def->part != RPG_PART_WHOLE && operation != RPG_OP_MORE && operation != RPG_OP_SET) {
    return "`part` goes only with `more` and `set`";
  }
  if (!def->item_scope) {
    return NULL;
  }
  if ((operation != RPG_OP_INC && operation != RPG_OP_MORE) || def->part != RPG_PART_WHOLE) {
    return "scope \"item\" goes only with a plain `inc` or `more`";
  }
  const bool on_item = setting->effect != NULL && setting->effect->kind >= RPG_EFFECT_ITEM;
  return on_item ? NULL : "scope \"item\" is only for items and affixes";
}

static void note_inputs(const rpg_world *world, rpg_modifier_spec *spec,
                        const rpg_formula *formula) {
  spec->inputs |= rpg_inputs_of(formula);
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    if (input.source <= RPG_INPUT_WORLD && rpg_is_derived(rpg_value_at(world, input.index))) {
      spec->newest_input = (uint16_t)rpg_max(spec->newest_input, input.index + 1);
    }
  }
}

RPG_OUT_OF_LINE static rpg_status compile_formulas(rpg_world *world, const rpg_setting *setting,
                                                   const rpg_modifier_def *def, bool on_flag,
                                                   rpg_modifier_spec *spec) {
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

static rpg_status compile_operation(rpg_world *world, const rpg_setting *setting,
                                    const rpg_modifier_def *def, rpg_modifier_spec *spec) {
  RPG_TRY(rpg_need_choice(world, def->operation, RPG_OP_SET, "the operation"));
  RPG_TRY(rpg_need_choice(world, def->part, RPG_PART_INC, "the part"));
  RPG_TRY(rpg_need_number(world, def->value, "the value"));
  RPG_TRY(rpg_need_number(world, def->priority, "the priority"));
  const bool on_flag = spec->stat != NULL && spec->stat->is_boolean;
  const char *objection = objection_to(setting, def, on_flag);
  if (objection != NULL) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "%s", objection);
  }
  spec->operation = def->operation;
  spec->part = def->part;
  spec->item_scope = def->item_scope;
  spec->priority = def->priority;
  spec->constant = def->value;
  if (def->formula != NULL || def->when != NULL) {
    RPG_TRY(compile_formulas(world, setting, def, on_flag, spec));
  }
  spec->is_plain = (def->operation == RPG_OP_ADD || def->operation == RPG_OP_INC) &&
                   spec->formula == NULL && spec->when == NULL && def->only.count == 0 &&
                   !def->item_scope;
  return def->only.count == 0 ? RPG_OK : rpg_tags_from_texts(world, def->only, &spec->only);
}

rpg_status rpg_modifiers_compile_into(rpg_world *world, const rpg_setting *setting,
                                      rpg_modifier_list defs, rpg_modifier_spec *items,
                                      rpg_modifier_specs *specs) {
  *specs = (rpg_modifier_specs){.items = items, .count = (uint32_t)defs.count};
  for (size_t i = 0; i < defs.count; i++) {
    const rpg_modifier_def *def = &defs.items[i];
    RPG_NEED_DEF(world, def);
    RPG_TRY(compile_target(world, def, &items[i]));
    const rpg_status status = compile_operation(world, setting, def, &items[i]);
    if (status != RPG_OK) {
      return rpg_fail_within(world, status, "modifier of '%s'", def->stat ? def->stat : def->tag);
    }
    specs->by_tag |= def->tag != NULL;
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

static void note_structure(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier) {
  if (modifier->spec->newest_input != 0) {
    rpg_cycles_may_have_changed(world, entity, modifier->spec->inputs);
  }
}

static void link_one(rpg_world *world, rpg_entity *entity, rpg_modifier *modifier, rpg_value *stat,
                     bool pooled) {
  modifier->stat = rpg_offset_to(modifier, stat);
  rpg_cell *cell = rpg_invalidate(world, entity, stat);
  if (pooled && rpg_can_be_pooled(modifier->spec)) {
    rpg_pooled_link(world, entity, cell, modifier);
    return;
  }
  rpg_list_append(&cell->modifiers, &modifier->node);
  entity->backward_modifiers += rpg_modifier_is_backward(modifier);
  note_structure(world, entity, modifier);
}

RPG_OUT_OF_LINE static uint32_t count_links_by_tag(const rpg_world *world,
                                                   rpg_modifier_specs specs) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < specs.count; i++) {
    if (specs.items[i].tag == NULL) {
      count++;
      continue;
    }
    RPG_EACH (rpg_tagged_stat, tagged, rpg_stats_tagged(world, specs.items[i].tag), node) {
      count++;
    }
  }
  return count;
}

uint32_t rpg_modifiers_count_links(const rpg_world *world, rpg_modifier_specs specs) {
  return specs.by_tag ? count_links_by_tag(world, specs) : specs.count;
}

static rpg_modifier *items_of(const rpg_modifier_links *links) {
  return rpg_offset_target(links, links->items);
}

void rpg_modifiers_link_in(rpg_world *world, rpg_entity *entity, rpg_modifier_specs specs,
                           rpg_object *holder, rpg_modifier_links *links, rpg_modifier *room) {
  const uint32_t count = rpg_modifiers_count_links(world, specs);
  if (count == 0) {
    return;
  }
  rpg_charge(world, count);
  const bool are_apart = room == NULL || count > specs.count;
  rpg_modifier *next = are_apart ? rpg_alloc(world->zone, count * sizeof *next) : room;
  *links = (rpg_modifier_links){rpg_offset_to(links, next), count & (UINT32_MAX >> 2),
                                rpg_pools_modifiers_of(entity, holder), are_apart};
  for (const rpg_modifier_spec *spec = specs.items; spec < specs.items + specs.count; spec++) {
    if (spec->tag == NULL) {
      *next = (rpg_modifier){.spec = spec, .holder = rpg_offset_to(next, holder)};
      link_one(world, entity, next++, spec->stat, links->pooled);
      continue;
    }
    RPG_EACH (rpg_tagged_stat, tagged, rpg_stats_tagged(world, spec->tag), node) {
      *next = (rpg_modifier){.spec = spec, .holder = rpg_offset_to(next, holder)};
      link_one(world, entity, next++, tagged->stat, links->pooled);
    }
  }
}

void rpg_modifiers_link(rpg_world *world, rpg_entity *entity, rpg_modifier_specs specs,
                        rpg_object *holder, rpg_modifier_links *links) {
  rpg_modifiers_link_in(world, entity, specs, holder, links, NULL);
}

void rpg_modifiers_unlink(rpg_world *world, rpg_entity *entity, rpg_modifier_links *links) {
  for (uint32_t i = 0; i < links->count; i++) {
    rpg_modifier *modifier = &items_of(links)[i];
    rpg_cell *cell = rpg_invalidate(world, entity, rpg_modifier_stat(modifier));
    if (links->pooled && rpg_can_be_pooled(modifier->spec)) {
      rpg_pooled_unlink(world, cell, modifier);
      continue;
    }
    rpg_list_remove(&cell->modifiers, &modifier->node);
    note_structure(world, entity, modifier);
    entity->backward_modifiers -= rpg_modifier_is_backward(modifier);
  }
  if (links->are_apart) {
    rpg_free(world->zone, items_of(links), links->count * sizeof(rpg_modifier));
  }
  *links = (rpg_modifier_links){0};
}

void rpg_modifiers_switch(rpg_world *world, rpg_entity *entity, const rpg_modifier_links *links) {
  for (uint32_t i = 0; i < links->count; i++) {
    const rpg_modifier *modifier = &items_of(links)[i];
    (void)rpg_invalidate(world, entity, rpg_modifier_stat(modifier));
    note_structure(world, entity, modifier);
  }
}

static void relink_if_short(rpg_world *world, rpg_entity *entity, rpg_modifier_specs specs,
                            rpg_object *holder, rpg_modifier_links *links) {
  rpg_charge_walk(world, (uint64_t)specs.count + links->count);
  if (rpg_modifiers_count_links(world, specs) == links->count) {
    return;
  }
  if (rpg_admit_or_report(world, entity)) {
    rpg_modifiers_unlink(world, entity, links);
    rpg_modifiers_link(world, entity, specs, holder, links);
  } else {
    world->behind = true;
  }
}

void rpg_modifiers_reach_new_stat(rpg_world *world, rpg_entity *entity, void *stat) {
  (void)stat;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    relink_if_short(world, entity, effect->type->modifiers, &effect->object, &effect->modifiers);
  }
  RPG_EACH (rpg_loose_modifiers, loose, rpg_roster_of(entity, RPG_ROSTER_MODIFIERS), in_entity) {
    relink_if_short(world, entity, loose->specs, &loose->object, &loose->links);
  }
}
