/* Stats, flags, resources and variables: declaring, reading, watching and chasing them. */
#include "api/api.h"
#include "api/definitions.h"
#include "api/entities.h"
#include "base/callbacks.h"
#include "rpg/internal/inspection.h"

/* ---- Declarations ---- */

static void begin_declaration(rpgl_frame *frame, const rpgl_schema *schema, void *def,
                              const char **name, const char **place) {
  rpgl_begin_definition(frame, schema, def, name, place);
  if (rpgl_is_reserved_member(frame, 1) ||
      rpgl_has_word(rpgl_spawn_options, rpgl_word_at(frame, 1))) {
    rpgl_fail(frame,
              "'%s' is reserved: a %s may not take the name of an entity's field, method or "
              "spawn option",
              *name, frame->function);
  }
}

static int declare_stat(rpgl_frame *frame) {
  rpg_stat_def def = rpg_default_stat_def();
  begin_declaration(frame, &rpgl_stat_schema, &def, &def.name, &def.place);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_stat(frame->world, &def));
}

static int declare_flag(rpgl_frame *frame) {
  rpg_flag_def def = rpg_default_flag_def();
  begin_declaration(frame, &rpgl_flag_schema, &def, &def.name, &def.place);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_flag(frame->world, &def));
}

static int declare_resource(rpgl_frame *frame) {
  rpg_resource_def def = rpg_default_resource_def();
  begin_declaration(frame, &rpgl_resource_schema, &def, &def.name, &def.place);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_resource(frame->world, &def));
}

static int declare_variable(rpgl_frame *frame) {
  rpg_variable_def def = rpg_default_variable_def();
  const rpgl_input initial = rpgl_argument(frame, 2, "default");
  def.is_boolean = initial.type == LUA_TBOOLEAN;
  if (def.is_boolean)
    def.initial = rpgl_boolean(frame, initial) ? RPG_ONE : 0;
  else if (initial.type == LUA_TNUMBER || !rpgl_given(initial))
    def.initial = rpgl_number_or(frame, initial, 0);
  else
    rpgl_fail_type(frame, initial, "a number or a boolean");

  /* Its options come third, and rpg.definition gives them with `default`. */
  lua_copy(frame->lua, 3, 2);
  begin_declaration(frame, &rpgl_variable_schema, &def, &def.name, &def.place);
  rpgl_copy_definition(frame);
  rpgl_push_value(frame->lua, def.initial, def.is_boolean);
  lua_setfield(frame->lua, -2, "default");
  return rpgl_end_definition(frame, rpg_define_variable(frame->world, &def));
}

/* ---- Reading and assigning ---- */

static rpgl_symbol read_name(rpgl_frame *frame) {
  return rpgl_value_name(frame, rpgl_argument(frame, 2, "name"));
}

typedef rpg_status getter(rpg_world *world, rpg_entity_id entity, rpg_name name, rpg_number *value);

static int return_read(rpgl_frame *frame, getter *get) {
  const rpgl_symbol symbol = read_name(frame);
  rpg_number value = 0;
  rpgl_check_read(frame, 1, get(frame->world, rpgl_self(frame), symbol.name, &value));
  rpgl_push_value(frame->lua, value, symbol.value_type == RPGL_BOOLEAN);
  return 1;
}

static int get_base(rpgl_frame *frame) { return return_read(frame, rpg_get_base); }

static int get_max(rpgl_frame *frame) { return return_read(frame, rpg_get_max); }

static int set_base(rpgl_frame *frame) {
  const rpgl_symbol symbol = read_name(frame);
  const rpg_number value =
      rpgl_value(frame, rpgl_argument(frame, 3, lua_tostring(frame->lua, 2)), &symbol);
  return rpgl_return_status(frame,
                            rpg_set_base(frame->world, rpgl_self(frame), symbol.name, value));
}

static int reset_base(rpgl_frame *frame) {
  const rpg_entity_id entity = rpgl_entity(frame, rpgl_argument(frame, 1, "entity"));
  return rpgl_return_status(frame, rpg_reset_base(frame->world, entity, read_name(frame).name));
}

static int evaluate(rpgl_frame *frame) {
  const char *formula = rpgl_formula(frame, rpgl_argument(frame, 2, "formula"));
  rpg_number value = 0;
  bool is_boolean = false;
  rpgl_check_read(frame, 1, rpg_eval(frame->world, rpgl_self(frame), formula, &value, &is_boolean));
  rpgl_push_value(frame->lua, value, is_boolean);
  return 1;
}

/* ---- Watchers and chases ---- */

/* The handle is both the callback's ref and the watcher's attachment, so its release lets go of
 * the function. */
static int watch(rpgl_frame *frame) {
  const rpgl_symbol symbol = read_name(frame);
  const rpgl_input function = rpgl_argument(frame, 3, "callback");
  if (function.type != LUA_TFUNCTION)
    rpgl_fail_type(frame, function, "a function");
  rpgl_note_callback(frame, function.index);
  rpgl_handle *handle = rpgl_new_handle(frame, RPGL_WATCHER, sizeof *handle, 1);
  lua_pushvalue(frame->lua, function.index);
  lua_setiuservalue(frame->lua, -2, RPGL_WATCHER_FUNCTION);
  const uint32_t anchor = rpgl_anchor(frame, -1);
  rpg_watcher_id watcher;
  rpg_status status = rpg_watch(frame->world, rpgl_self(frame), symbol.name,
                                rpgl_callback_to(frame, anchor), &watcher);
  if (status == RPG_OK) {
    handle->id = RPG_HANDLE(watcher);
    status = rpg_attach(frame->world, handle->id, anchor);
    if (status == RPG_OK)
      return 1;
    rpg_remove(frame->world, handle->id);
  }
  rpgl_drop_anchor(frame->binding, anchor);
  return rpgl_refuse(frame, status);
}

static int chase(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "chase option",
                              .words = RPGL_WORD_LIST(WORD_RATE, WORD_DURATION, WORD_FOLLOW)};
  const rpgl_symbol symbol = read_name(frame);
  rpg_chase_def def = rpg_default_chase_def();
  def.target = rpgl_formula(frame, rpgl_argument(frame, 3, "target"));
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 4, "options"), &schema, &options);
  def.rate = rpgl_formula_or(frame, rpgl_option(&options, WORD_RATE), def.rate);
  def.duration = rpgl_number_or(frame, rpgl_option(&options, WORD_DURATION), def.duration);
  def.follow = rpgl_boolean_or(frame, rpgl_option(&options, WORD_FOLLOW), def.follow);
  return rpgl_return_status(frame, rpg_chase(frame->world, rpgl_self(frame), symbol.name, &def));
}

static int stop_chase(rpgl_frame *frame) {
  const rpgl_symbol symbol = read_name(frame);
  return rpgl_return_status(frame, rpg_stop_chase(frame->world, rpgl_self(frame), symbol.name));
}

void rpgl_open_values(rpgl_frame *frame) {
  static const rpgl_function functions[] = {
      {"stat", declare_stat, 2},         {"flag", declare_flag, 2},
      {"resource", declare_resource, 2}, {"var", declare_variable, 3},
      {"reset_base", reset_base, 2},     {0}};
  static const rpgl_function methods[] = {{"base", get_base, 2},         {"max", get_max, 2},
                                          {"set_base", set_base, 3},     {"eval", evaluate, 2},
                                          {"watch", watch, 3},           {"chase", chase, 4},
                                          {"stop_chase", stop_chase, 2}, {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
