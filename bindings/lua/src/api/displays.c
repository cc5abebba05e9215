/* Displays, and their handles. */
#include "api/api.h"

#include <string.h>

#include "api/definition_options.h"
#include "api/entities.h"

static const rpgl_word fields[] = {WORD_TEXT, WORD_VALUES, WORD_VISIBLE,  WORD_VALID,
                                   WORD_KIND, WORD_OF,     WORD_AUDIENCE, NO_WORD};

void rpgl_push_display(rpgl_frame *frame, rpg_display_id display) {
  const rpg_handle id = RPG_HANDLE(display);
  if (!rpgl_push_attachment(frame, id)) {
    rpgl_new_removable(frame, RPGL_DISPLAY)->id = id;
    rpgl_attach_top(frame, id);
  }
}

static int add_display(rpgl_frame *frame) {
  rpg_display_def def = rpg_default_display_def();
  rpgl_read_fields(frame, rpgl_argument(frame, 1, "options"), &rpgl_display_schema, &def);
  rpg_display_id display;
  const rpg_status status = rpg_add_display(frame->world, &def, &display);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  rpgl_push_display(frame, display);
  return 1;
}

static int list_displays(rpgl_frame *frame) {
  const rpg_entity_id viewer = rpgl_optional_entity(frame, rpgl_argument(frame, 1, "viewer"));
  rpg_display_list displays;
  rpgl_check(frame, rpg_list_displays(frame->world, viewer, &displays));
  RPGL_PUSH_LIST(frame->lua, displays.count, i, rpgl_push_display(frame, displays.items[i]));
  return 1;
}

/* One that has been removed shows nothing. */
static rpg_display_info inspect_self(rpgl_frame *frame) {
  rpg_display_info info;
  if (rpg_inspect_display(frame->world, RPGL_ID(rpg_display_id, frame->self), &info) != RPG_OK ||
      !info.valid)
    memset(&info, 0, sizeof info);
  return info;
}

static void push_values(rpgl_frame *frame, const rpg_display_info *info) {
  lua_createtable(frame->lua, 0, rpgl_size_hint(info->value_count));
  for (size_t i = 0; i < info->value_count; i++) {
    rpgl_push_name(frame, info->values[i].name);
    rpgl_push_value(frame->lua, info->values[i].value, info->values[i].is_boolean);
    lua_rawset(frame->lua, -3);
  }
}

static int index_display(rpgl_frame *frame) {
  const rpg_display_info info = inspect_self(frame);
  switch (rpgl_word_at(frame, 2)) {
  case WORD_TEXT:
    lua_pushstring(frame->lua, info.text);
    return 1;
  case WORD_VALUES:
    push_values(frame, &info);
    return 1;
  case WORD_VISIBLE:
    lua_pushboolean(frame->lua, info.visible);
    return 1;
  case WORD_VALID:
    lua_pushboolean(frame->lua, info.valid);
    return 1;
  case WORD_KIND:
    rpgl_push_name(frame, info.kind);
    return 1;
  case WORD_OF:
    rpgl_push_entity(frame, info.of);
    return 1;
  case WORD_AUDIENCE:
    lua_pushstring(frame->lua, info.valid ? rpgl_audiences[info.audience] : NULL);
    return 1;
  default:
    return rpgl_return_method(frame, RPGL_DISPLAY, fields);
  }
}

static int assign_display(rpgl_frame *frame) { rpgl_fail_assignment(frame, RPGL_DISPLAY, fields); }

static int display_to_string(rpgl_frame *frame) {
  const char *text = inspect_self(frame).text;
  lua_pushfstring(frame->lua, text ? "display '%s'" : "display", text);
  return 1;
}

void rpgl_open_displays(rpgl_frame *frame) {
  static const rpgl_function functions[] = {
      {"display", add_display, 1}, {"displays", list_displays, 1}, {0}};
  static const rpgl_function metamethods[] = {{"__index", index_display, 2},
                                              {"__newindex", assign_display, 3},
                                              {"__tostring", display_to_string, 1},
                                              {0}};
  rpgl_add_functions(frame, functions);
  rpgl_define_class(frame, RPGL_DISPLAY, metamethods);
  rpgl_add_remove_method(frame, RPGL_DISPLAY);
}
