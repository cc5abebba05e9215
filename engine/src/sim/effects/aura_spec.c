#include "sim/effects/effect_type.h"

#include <string.h>

static const rpg_effect_type *buff_named(const rpg_symbol *name) {
  return (const rpg_effect_type *)name->definitions[RPG_DEFINITION_BUFF];
}

/* No ring exists yet, so following the grants from a new buff ends, at it or elsewhere. */
static rpg_status refuse_ring(rpg_world *world, const rpg_effect_type *type) {
  const rpg_symbol *last = type->definition.symbol;
  for (const rpg_symbol *next = type->aura.buff; next != type->definition.symbol;
       next = buff_named(next)->aura.buff) {
    if (next == NULL || buff_named(next) == NULL)
      return RPG_OK;
    rpg_charge(world, 1);
    last = next;
  }
  return rpg_fail(world, RPG_ERROR_ARGUMENT,
                  "auras would grant each other in a ring: this grants '%s', and '%s' grants this",
                  type->aura.buff->text, last->text);
}

static rpg_status compile_params(rpg_world *world, rpg_effect_type *type, const rpg_aura_def *def) {
  rpg_aura_spec *aura = &type->aura;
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
  rpg_aura_spec *aura = &type->aura;
  const rpg_setting setting = rpg_effect_setting(type);
  RPG_TRY(rpg_symbol_from_text(world, def->buff, "the aura's buff", &aura->buff));
  RPG_TRY(rpg_need_pointer(world, def->radius != NULL, "the aura's radius"));
  RPG_TRY(rpg_compile(world, &setting, def->radius, RPG_TYPE_NUMBER, "radius", &aura->radius));
  RPG_TRY(rpg_need_choice(world, def->affects, RPG_AFFECTS_ALL, "affects"));
  RPG_TRY(rpg_need_not_negative(world, def->linger, "linger"));
  rpg_each each;
  RPG_TRY(rpg_each_from_text(world, def->each, &each));
  aura->each = each.tag;
  aura->affects = def->affects;
  aura->linger = def->linger;
  aura->inputs = rpg_inputs_of(aura->radius);
  RPG_TRY(compile_params(world, type, def));
  RPG_TRY(type->kind == RPG_EFFECT_BUFF ? refuse_ring(world, type) : RPG_OK);
  return buff_named(aura->buff) == NULL ? RPG_OK : rpg_aura_check(world, type);
}

rpg_status rpg_aura_check(rpg_world *world, const rpg_effect_type *type) {
  const rpg_aura_spec *aura = &type->aura;
  if (aura->buff == NULL)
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
