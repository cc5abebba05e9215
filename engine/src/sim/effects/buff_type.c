/* Defining a buff. */
#include "core/clock.h"
#include "sim/abilities/cast.h"
#include "sim/effects/effect_type.h"
#include "sim/entities/defining.h"

rpg_buff_def rpg_default_buff_def(void) {
  return (rpg_buff_def){.size = sizeof(rpg_buff_def), .effect.shield.share = RPG_ONE};
}

static int64_t fixed_ticks_of(const rpg_world *world, const rpg_effect_type *buff) {
  const bool is_fixed = rpg_is_fixed(buff->duration) && rpg_is_fixed(rpg_period_formula(buff)) &&
                        buff->max_stacks == NULL && buff->param_count + buff->capture_count == 0 &&
                        !buff->has_extra && buff->own_hooks[RPG_HOOK_REFRESH] == NULL;
  if (!is_fixed || (buff->duration != NULL && buff->duration->constant <= 0))
    return 0;
  return rpg_ticks(world, buff->duration == NULL ? RPG_NONE : buff->duration->constant);
}

#define COMPILE_FORMULA(name, description)                                                         \
  RPG_TRY(rpg_compile(world, &setting, def->name, RPG_TYPE_NUMBER, #name, &buff->name));
#define COPY_BOOLEAN(name, description) buff->name = def->name;
#define COPY_CHOICE(name, type, description, ...)                                                  \
  RPG_TRY(rpg_need_choice(world, def->name,                                                        \
                          sizeof(const char *[]){__VA_ARGS__} / sizeof(char *) - 1, #name));       \
  buff->name = def->name;

static rpg_status compile_buff(rpg_world *world, rpg_definition *definition, const void *given) {
  const rpg_buff_def *def = given;
  rpg_effect_type *buff = (rpg_effect_type *)definition;
  const rpg_setting setting = rpg_effect_setting(buff);
  RPG_TRY(rpg_effect_type_begin(world, buff, RPG_EFFECT_BUFF, &def->effect));
  RPG_EACH_BUFF_OPTION(COMPILE_FORMULA, COPY_BOOLEAN, COPY_CHOICE)
  buff->expire_one = def->expire_one;
  RPG_TRY(rpg_optional_symbol_from_text(world, def->group, "group", &buff->group));
  if (buff->max_stacks != NULL && buff->max_stacks->is_constant &&
      buff->max_stacks->constant < RPG_ONE)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "max_stacks must be at least 1");
  RPG_TRY(rpg_effect_type_end(world, buff, &def->effect));
  buff->fixed_ticks = fixed_ticks_of(world, buff);
  buff->fixed_exact_ticks =
      rpg_unrounded_ticks(world, buff->duration == NULL ? RPG_NONE : buff->duration->constant);
  return RPG_OK;
}

rpg_status rpg_define_buff(rpg_world *world, const rpg_buff_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_BUFF, "buff", sizeof(rpg_effect_type),
                                      compile_buff, rpg_effect_type_install};
  RPG_ACCEPT_DEF(world, buff, def);
  return rpg_define(world, &DEFINER, RPG_EFFECT_HEADING(def), def);
}

typedef struct cast_phase_def {
  const rpg_buff_def *buff;
  const rpg_cast_phase *cast_phase;
} cast_phase_def;

static rpg_status compile_cast_phase(rpg_world *world, rpg_definition *definition,
                                     const void *given) {
  const cast_phase_def *def = given;
  ((rpg_effect_type *)definition)->cast_phase =
      rpg_region_copy(&definition->region, def->cast_phase, sizeof *def->cast_phase);
  return compile_buff(world, definition, def->buff);
}

rpg_status rpg_define_cast_buff(rpg_world *world, const rpg_buff_def *def,
                                const rpg_cast_phase *cast_phase) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_BUFF, "buff", sizeof(rpg_effect_type),
                                      compile_cast_phase, rpg_effect_type_install};
  return rpg_define_within(world, &DEFINER, RPG_EFFECT_HEADING(def),
                           &(cast_phase_def){def, cast_phase});
}
