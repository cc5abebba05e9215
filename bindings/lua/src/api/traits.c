/* Traits, and grants of them. */
#include "api/api.h"
#include "api/effect_definitions.h"
#include "api/entities.h"

static int define_trait(rpgl_frame *frame) {
  rpg_trait_def def = rpg_default_trait_def();
  rpgl_definition given;
  rpgl_begin_effect(frame, "trait option", RPGL_WORD_LIST(WORD_EACH, WORD_GROUP), &given,
                    &def.effect);
  def.each = rpgl_each(frame, rpgl_option(&given.options, WORD_EACH));
  def.group = rpgl_text_or(frame, rpgl_option(&given.options, WORD_GROUP), NULL);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_trait(frame->world, &def));
}

static int grant(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "grant option", .words = RPGL_WORD_LIST(WORD_PARAMS)};
  const rpg_name trait = rpgl_name(frame, rpgl_argument(frame, 2, "trait"));
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  const rpg_number_list params = rpgl_named_numbers(frame, rpgl_option(&options, WORD_PARAMS));
  rpgl_handle *handle = rpgl_new_removable(frame, RPGL_GRANT);
  rpg_grant_id id;
  const rpg_status status = rpg_grant(frame->world, rpgl_self(frame), trait, params, &id);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  handle->id = RPG_HANDLE(id);
  return 1;
}

static int revoke_grants(rpgl_frame *frame) {
  const rpg_name trait = rpgl_name(frame, rpgl_argument(frame, 2, "trait"));
  bool finished = false;
  const rpg_status status = rpg_revoke(frame->world, rpgl_self(frame), trait, &finished);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  lua_pushboolean(frame->lua, finished);
  return 1;
}

void rpgl_open_traits(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"trait", define_trait, 2}, {0}};
  static const rpgl_function methods[] = {{"grant", grant, 3}, {"revoke", revoke_grants, 2}, {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
