/* Damage, healing and revival. */
#include "api/api.h"
#include "api/definitions.h"
#include "api/entities.h"

static int define_damage_type(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "damage type option",
                              .words = RPGL_WORD_LIST(WORD_SCALE, WORD_TAKEN)};
  rpgl_definition given;
  rpgl_begin_definition(frame, &schema, &given);
  rpg_damage_type_def def = rpg_default_damage_type_def();
  def.name = given.name;
  def.place = given.place;
  def.scale = rpgl_text_or(frame, rpgl_option(&given.options, WORD_SCALE), def.scale);
  def.taken = rpgl_formula_or(frame, rpgl_option(&given.options, WORD_TAKEN), def.taken);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_damage_type(frame->world, &def));
}

static int return_amount(rpgl_frame *frame, rpg_status status, rpg_number amount) {
  if (status != RPG_OK) {
    return rpgl_refuse(frame, status);
  }
  rpgl_push_number(frame->lua, amount);
  return 1;
}

static int take_damage(rpgl_frame *frame) {
  static const rpgl_word words[] = {WORD_SOURCE, WORD_TYPE, WORD_TAGS, WORD_RAW, NO_WORD};
  static const rpgl_schema schema = {.kind = "damage option", .words = words};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  rpg_hit_def def = rpg_default_hit_def();
  def.type = rpgl_optional_name(frame, rpgl_option(&options, WORD_TYPE));
  def.source = rpgl_source(frame, rpgl_option(&options, WORD_SOURCE));
  def.tags = rpgl_names(frame, rpgl_option(&options, WORD_TAGS));
  def.raw = rpgl_boolean_or(frame, rpgl_option(&options, WORD_RAW), def.raw);

  const rpgl_input amount = rpgl_argument(frame, 2, "amount");
  if (amount.type != LUA_TTABLE) {
    def.amount = rpgl_number(frame, amount);
  } else if (RPG_IS_NULL(def.type)) {
    def.parts = rpgl_named_numbers(frame, amount);
  } else {
    rpgl_fail(frame, "a hit that is given in parts takes no 'type'");
  }
  rpg_number removed = 0;
  const rpg_status status = rpg_damage(frame->world, rpgl_self(frame), &def, &removed);
  return return_amount(frame, status, removed);
}

static int heal(rpgl_frame *frame) {
  static const rpgl_word words[] = {WORD_SOURCE, WORD_TAGS, NO_WORD};
  static const rpgl_schema schema = {.kind = "heal option", .words = words};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  rpg_heal_def def = rpg_default_heal_def();
  def.amount = rpgl_number(frame, rpgl_argument(frame, 2, "amount"));
  def.source = rpgl_source(frame, rpgl_option(&options, WORD_SOURCE));
  def.tags = rpgl_names(frame, rpgl_option(&options, WORD_TAGS));
  rpg_number restored = 0;
  const rpg_status status = rpg_heal(frame->world, rpgl_self(frame), &def, &restored);
  return return_amount(frame, status, restored);
}

static int revive(rpgl_frame *frame) {
  const rpg_number life = rpgl_number_or(frame, rpgl_argument(frame, 2, "life"), RPG_NONE);
  return rpgl_return_status(frame, rpg_revive(frame->world, rpgl_self(frame), life));
}

void rpgl_open_combat(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"damage_type", define_damage_type, 2}, {0}};
  static const rpgl_function methods[] = {
      {"take_damage", take_damage, 3}, {"heal", heal, 3}, {"revive", revive, 2}, {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
