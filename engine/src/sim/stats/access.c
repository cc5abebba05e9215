/* The API's reads and assignments. */
#include "rpg/internal/inspection.h"
#include "sim/entities/api_entry.h"
#include "sim/stats/cell.h"
#include "sim/stats/change.h"
#include "sim/stats/cycles.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/resource.h"
#include "sim/stats/settle.h"
#include "sim/what_if/deferral.h"

rpg_query_def rpg_default_query_def(void) {
  return (rpg_query_def){.size = sizeof(rpg_query_def), .base = RPG_NONE};
}

/* Reading a computed stat for the first time gives the entity a cell for it. */
static RPG_INLINE bool needs_cell(const rpg_entity *entity, rpg_value *value) {
  return !rpg_has_initial(entity, value) && rpg_is_derived(value) &&
         rpg_cell_of(entity, value) == NULL;
}

static rpg_status find_to_read(rpg_world *world, rpg_entity_id id, rpg_name name,
                               rpg_entity **entity, rpg_value **value) {
  RPG_TRY(rpg_entity_to_read(world, id, entity));
  RPG_FIND_NAME(*value, world, RPG_DEFINITION_VALUE, name);
  return needs_cell(*entity, *value) ? rpg_admit(world) : RPG_OK;
}

RPG_OUT_OF_LINE static rpg_status get_slowly(rpg_world *world, rpg_entity_id id, rpg_name name,
                                             rpg_number *number) {
  if (world->what_ifs.make_deferred != NULL)
    return rpg_get_projected(world, id, name, number);
  rpg_entity *entity = NULL;
  rpg_value *value = NULL;
  RPG_TRY(find_to_read(world, id, name, &entity, &value));
  const rpg_number read = rpg_read(world, entity, value);
  RPG_OUT(number, read);
  return RPG_OK;
}

rpg_status rpg_get(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_number *number) {
  if (world == NULL)
    return RPG_ERROR_ARGUMENT;
  rpg_value *value = rpg_definition_named(world->names, RPG_DEFINITION_VALUE, name);
  const rpg_cell *cell =
      value == NULL || number == NULL ? NULL : rpg_indexed_cell(world, id, value);
  if (RPG_LIKELY(cell != NULL)) {
    *number = cell->value;
    return RPG_OK;
  }
  return get_slowly(world, id, name, number);
}

rpg_status rpg_evaluation_from_query(rpg_world *world, const rpg_value *value,
                                     const rpg_query_def *query, rpg_evaluation *evaluation) {
  *evaluation = rpg_plain_evaluation();
  if (query == NULL)
    return RPG_OK;
  RPG_ACCEPT_DEF(world, query, query);
  if (query->base != RPG_NONE) {
    RPG_TRY(rpg_is_derived(value) ? RPG_OK : rpg_need_kind(world, value, RPG_VALUE_STAT));
    RPG_TRY(rpg_need_fitting(world, value, query->base));
  }
  evaluation->base = query->base;
  evaluation->situation.tags = world->names->no_tags;
  if (!RPG_IS_NULL(query->target))
    RPG_TRY(rpg_entity_to_read(world, query->target, &evaluation->situation.target));
  return rpg_tags_add_names(world, &evaluation->situation.tags, query->tags);
}

rpg_status rpg_get_with(rpg_world *world, rpg_entity_id id, rpg_name name,
                        const rpg_query_def *query, rpg_number *number) {
  rpg_entity *entity = NULL;
  rpg_value *value = NULL;
  rpg_evaluation evaluation;
  RPG_TRY(find_to_read(world, id, name, &entity, &value));
  RPG_TRY(rpg_evaluation_from_query(world, value, query, &evaluation));
  const rpg_number read =
      evaluation.base == RPG_NONE
          ? rpg_read_in(world, entity, value, evaluation.situation)
          : rpg_read_from_base(world, entity, value, evaluation.base, evaluation.situation);
  RPG_OUT(number, read);
  return RPG_OK;
}

rpg_status rpg_get_base(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_number *number) {
  rpg_entity *entity = NULL;
  rpg_value *stat = NULL;
  RPG_TRY(find_to_read(world, id, name, &entity, &stat));
  RPG_TRY(rpg_is_derived(stat) ? RPG_OK : rpg_need_kind(world, stat, RPG_VALUE_STAT));
  const rpg_cell *cell = rpg_cell_of(entity, stat);
  const bool has_base = cell != NULL && (cell->flags & RPG_CELL_HAS_BASE) != 0;
  RPG_OUT(number, has_base ? cell->base : rpg_evaluate(world, entity, NULL, stat->base, 0));
  return RPG_OK;
}

rpg_status rpg_inspect_stat(rpg_world *world, rpg_entity_id id, rpg_name name,
                            rpg_stat_info *info) {
  rpg_entity *entity = NULL;
  rpg_value *stat = NULL;
  RPG_TRY(find_to_read(world, id, name, &entity, &stat));
  RPG_TRY(rpg_is_derived(stat) ? RPG_OK : rpg_need_kind(world, stat, RPG_VALUE_STAT));
  const rpg_cell *cell = rpg_cell_of(entity, stat);
  info->formula = rpg_is_fixed(stat->base) ? NULL : stat->base->text;
  info->has_own_base = cell != NULL && (cell->flags & RPG_CELL_HAS_BASE) != 0;
  info->is_whole = stat->round != RPG_ROUND_NONE;
  info->min = rpg_evaluate(world, entity, NULL, stat->min, RPG_NONE);
  info->max = rpg_evaluate(world, entity, NULL, stat->max, RPG_NONE);
  return RPG_OK;
}

rpg_status rpg_get_max(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_number *number) {
  rpg_entity *entity = NULL;
  rpg_value *resource = NULL;
  RPG_TRY(find_to_read(world, id, name, &entity, &resource));
  RPG_TRY(rpg_need_kind(world, resource, RPG_VALUE_RESOURCE));
  if (!rpg_has_resource(entity, resource))
    RPG_OUT(number, 0);
  else
    RPG_OUT(number, resource->max == NULL ? RPG_NONE : rpg_maximum(world, entity, resource));
  return RPG_OK;
}

rpg_status rpg_eval(rpg_world *world, rpg_entity_id id, const char *text, rpg_number *number,
                    bool *is_boolean) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_TRY(rpg_need_pointer(world, text != NULL, "the formula"));
  rpg_region region = {world->zone, NULL};
  const rpg_formula *formula = NULL;
  RPG_TRY(
      rpg_compile(world, &(rpg_setting){.region = &region}, text, RPG_TYPE_ANY, NULL, &formula));
  RPG_OUT(number, rpg_evaluate(world, entity, NULL, formula, 0));
  RPG_OUT(is_boolean, formula != NULL && formula->type == RPG_TYPE_BOOLEAN);
  rpg_region_free(region);
  return RPG_OK;
}

rpg_status rpg_need_assignable(rpg_world *world, const rpg_value *value) {
  if (rpg_is_derived(value)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "'%s' is a %s and cannot be assigned: use set_base or modify",
                    rpg_value_name(value), value->definition.noun);
  }
  if (value == rpg_built_in(world, RPG_VALUE_ALIVE)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "'alive' cannot be assigned: set life to 0, or use revive");
  }
  return RPG_OK;
}

static rpg_status set(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_number number) {
  rpg_entity *entity = NULL;
  rpg_value *value = NULL;
  RPG_FIND_NAME(value, world, RPG_DEFINITION_VALUE, name);
  RPG_TRY(rpg_need_assignable(world, value));
  RPG_TRY(rpg_need_fitting(world, value, number));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  if (value->kind == RPG_VALUE_VARIABLE && rpg_cell_of(entity, value) == NULL)
    RPG_TRY(rpg_admit(world));
  RPG_TRY(rpg_assign(world, entity, value, number));
  rpg_settle_directly(world, entity);
  return RPG_OK;
}

rpg_status rpg_set(rpg_world *world, rpg_entity_id entity, rpg_name name, rpg_number value) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, set(world, entity, name, value));
}

static rpg_status set_base(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_number base) {
  rpg_entity *entity = NULL;
  rpg_value *stat = NULL;
  RPG_FIND_NAME(stat, world, RPG_DEFINITION_VALUE, name);
  RPG_TRY(rpg_is_derived(stat) ? RPG_OK : rpg_need_kind(world, stat, RPG_VALUE_STAT));
  RPG_TRY(rpg_need_fitting(world, stat, base));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  rpg_store_base(world, entity, stat, base);
  rpg_settle_directly(world, entity);
  return RPG_OK;
}

rpg_status rpg_set_base(rpg_world *world, rpg_entity_id entity, rpg_name name, rpg_number value) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, set_base(world, entity, name, value));
}

static rpg_status reset_base(rpg_world *world, rpg_entity_id id, rpg_name name) {
  rpg_entity *entity = NULL;
  rpg_value *stat = NULL;
  RPG_FIND_NAME(stat, world, RPG_DEFINITION_VALUE, name);
  RPG_TRY(rpg_is_derived(stat) ? RPG_OK : rpg_need_kind(world, stat, RPG_VALUE_STAT));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  rpg_cell_clear(rpg_invalidate(world, entity, stat), RPG_CELL_HAS_BASE);
  rpg_cycles_may_have_changed(world, entity, stat->inputs);
  rpg_settle_directly(world, entity);
  return RPG_OK;
}

rpg_status rpg_reset_base(rpg_world *world, rpg_entity_id entity, rpg_name name) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, reset_base(world, entity, name));
}
