/* Compiling, updating and listing displays. */
#include "sim/rules/display.h"

#include "sim/entities/api_entry.h"
#include "sim/entities/relations.h"
#include "sim/events/notices.h"
#include "sim/stats/change.h"

rpg_display_def rpg_default_display_def(void) {
  return (rpg_display_def){.size = sizeof(rpg_display_def), .kind = "hud", .live = true};
}

static void evaluate(rpg_world *world, rpg_display *display) {
  rpg_context context = rpg_context_of(world, display->entity, NULL);
  display->visible = display->when == NULL || rpg_run_in(&context, display->when) != 0;
  for (size_t i = 0; i < display->value_count; i++)
    display->values[i].value = rpg_run_in(&context, display->formulas[i]);
  if (display->source != NULL) {
    display->text.length = 0;
    rpg_text_append(world->zone, &display->text, "", 0);
    rpg_template_render(display->source, &context.reader, display->entity->name, world->zone,
                        &display->text);
  }
}

static void update_if_affected(rpg_world *world, rpg_node *member, rpg_mask changed) {
  rpg_display *display = RPG_CONTAINER(rpg_display, in_entity, member);
  if (display->live && (display->inputs & changed) != 0) {
    const uint64_t before = rpg_display_fingerprint(world, display);
    evaluate(world, display);
    if (rpg_display_fingerprint(world, display) != before)
      rpg_notice_display(world, display);
  }
}

void rpg_displays_step(rpg_world *world) {
  rpg_channel_drain(world, RPG_CHANNEL_DISPLAYS, RPG_LIST_DISPLAYS, update_if_affected);
}

/* ---- Adding and removing ---- */

static rpg_status compile(rpg_world *world, const rpg_display_def *def, rpg_display *display) {
  const rpg_setting setting = {.region = &display->region};
  rpg_symbol *name = NULL;
  RPG_TRY(rpg_symbol_from_text(world, def->kind, "the kind", &name));
  RPG_TRY(rpg_need_choice(world, def->audience, RPG_AUDIENCE_ENEMIES, "the audience"));
  RPG_TRY(rpg_need_items(world, def->values, def->value_count, "values"));
  display->kind = name->name;
  display->audience = def->audience;
  display->live = def->live;
  RPG_TRY(rpg_compile_template(world, &setting, def->text, &display->source, &display->inputs));
  RPG_TRY(rpg_compile(world, &setting, def->when, RPG_TYPE_BOOLEAN, "when", &display->when));
  display->inputs |= rpg_inputs_of(display->when);
  display->value_count = def->value_count;
  display->values = RPG_REGION_NEW(setting.region, rpg_display_value, def->value_count);
  display->formulas = RPG_REGION_NEW(setting.region, const rpg_formula *, def->value_count);
  for (size_t i = 0; i < def->value_count; i++) {
    const rpg_named_formula value = def->values[i];
    RPG_TRY(rpg_symbol_from_text(world, value.name, "a value's name", &name));
    RPG_TRY(rpg_compile(world, &setting, value.formula, RPG_TYPE_ANY, value.name,
                        &display->formulas[i]));
    RPG_TRY(rpg_need_pointer(world, display->formulas[i] != NULL, "a value's formula"));
    display->values[i] =
        (rpg_display_value){name->name, 0, display->formulas[i]->type == RPG_TYPE_BOOLEAN};
    display->inputs |= display->formulas[i]->mask;
  }
  if (def->text != NULL && rpg_is_valid(display->entity))
    RPG_TRY(rpg_admit_block(world, rpg_template_cost_to_fill(def->text, display->entity->name)));
  return rpg_need_room(world, world->objects.live_counts[RPG_OBJECT_DISPLAY],
                       world->settings.limits.displays, "displays");
}

rpg_status rpg_display_create(rpg_world *world, rpg_entity *entity, const rpg_display_def *def,
                              rpg_display **made) {
  rpg_display compiled = {.entity = entity, .region = {world->zone, NULL}};
  const rpg_status status = compile(world, def, &compiled);
  if (status != RPG_OK || !rpg_is_valid(entity)) {
    rpg_region_free(compiled.region);
    return status != RPG_OK ? status : RPG_REFUSED_GONE;
  }
  rpg_display *display = rpg_object_create(world, RPG_OBJECT_DISPLAY, sizeof *display);
  compiled.object = display->object;
  *display = compiled;
  display->serial = rpg_next_serial(world);
  rpg_retain(entity);
  rpg_object_publish(world, &display->object);
  rpg_list_append(&world->displays, &display->in_world);
  rpg_keyed_list_join(world, entity, rpg_key(RPG_LIST_DISPLAYS, 0, 0), &display->in_entity);
  rpg_take_interest(entity, RPG_CHANNEL_DISPLAYS, display->live ? display->inputs : 0);
  evaluate(world, display);
  *made = display;
  return RPG_OK;
}

void rpg_display_remove(rpg_world *world, rpg_object *object) {
  rpg_display *display = (rpg_display *)object;
  rpg_list_remove(&world->displays, &display->in_world);
  rpg_keyed_list_leave(display->entity, rpg_key(RPG_LIST_DISPLAYS, 0, 0), &display->in_entity);
  display->visible = false;
  rpg_object_end(world, object);
  rpg_notice_display(world, display);
}

void rpg_display_free(rpg_world *world, rpg_object *object) {
  rpg_display *display = (rpg_display *)object;
  rpg_release(world, display->entity);
  rpg_text_free(world->zone, &display->text);
  rpg_region_free(display->region);
  rpg_free(world->zone, display, sizeof *display);
}

/* ---- The API ---- */

rpg_status rpg_add_display(rpg_world *world, const rpg_display_def *def, rpg_display_id *id) {
  RPG_ACCEPT_DEF(world, display, def);
  RPG_TRY(rpg_enter_to_grow(world));
  rpg_entity *entity =
      RPG_IS_NULL(def->of) ? world->entities.world : RPG_LOOK_UP(world, def->of, RPG_OBJECT_ENTITY);
  rpg_display *display = NULL;
  const rpg_status status = rpg_display_create(world, entity, def, &display);
  if (display != NULL)
    rpg_notice_display(world, display);
  RPG_OUT(id, RPG_ID(rpg_display_id, world, display));
  return rpg_leave(world, status);
}

rpg_status rpg_inspect_display(rpg_world *world, rpg_display_id id, rpg_display_info *info) {
  RPG_TRY(rpg_need_world(world));
  const rpg_display *display = RPG_LOOK_UP(world, id, RPG_OBJECT_DISPLAY);
  if (display == NULL)
    return rpg_fail(world, RPG_ERROR_STALE, "the display was removed");
  RPG_OUT(info, (rpg_display_info){.kind = display->kind,
                                   .of = RPG_ID(rpg_entity_id, world, display->entity),
                                   .audience = display->audience,
                                   .text = display->text.bytes,
                                   .values = display->values,
                                   .value_count = display->value_count,
                                   .valid = display->object.live,
                                   .visible = display->visible});
  return RPG_OK;
}

static bool is_shown_to(const rpg_world *world, const rpg_display *display,
                        const rpg_entity *viewer) {
  switch (viewer == NULL ? RPG_AUDIENCE_ALL : display->audience) {
  case RPG_AUDIENCE_OWNER:
    return viewer == display->entity;
  case RPG_AUDIENCE_ALLIES:
    return rpg_relation_of(world, viewer->team, display->entity->team) == RPG_RELATION_ALLIES;
  case RPG_AUDIENCE_ENEMIES:
    return rpg_relation_of(world, viewer->team, display->entity->team) == RPG_RELATION_ENEMIES;
  default:
    return true;
  }
}

rpg_status rpg_list_displays(rpg_world *world, rpg_entity_id viewer_id,
                             rpg_display_list *displays) {
  rpg_entity *viewer = NULL;
  RPG_TRY(RPG_IS_NULL(viewer_id) ? rpg_need_world(world)
                                 : rpg_entity_to_read(world, viewer_id, &viewer));
  rpg_results *results = &world->results;
  results->displays.count = 0;
  RPG_EACH (rpg_display, display, world->displays, in_world)
    if (is_shown_to(world, display, viewer))
      RPG_PUSH(world->zone, results->displays, RPG_ID(rpg_display_id, world, display));
  rpg_charge(world, world->objects.live_counts[RPG_OBJECT_DISPLAY]);
  RPG_OUT(displays, (rpg_display_list){results->displays.items, results->displays.count});
  return RPG_OK;
}
