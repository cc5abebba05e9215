/* A simulation's results: whether it has stopped, its outcome and its metrics. */
#include "world/outcome.h"
#include "core/world.h"
#include "sim/entities/api_entry.h"

static rpg_status stop(rpg_world *world, const char *outcome) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_optional_symbol_from_text(world, outcome, "the outcome", &symbol));
  if (!world->stopped) {
    world->stopped = true;
    world->outcome = symbol == NULL ? NULL : symbol->text;
  }
  return RPG_OK;
}

rpg_status rpg_stop(rpg_world *world, const char *outcome) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, stop(world, outcome));
}

bool rpg_is_stopped(const rpg_world *world) { return world != NULL && world->stopped; }

const char *rpg_outcome(const rpg_world *world) { return world == NULL ? NULL : world->outcome; }

rpg_status rpg_metric_add(rpg_world *world, rpg_name name, rpg_number amount) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, "the metric", &symbol));
  RPG_TRY(rpg_need_number(world, amount, "the amount"));
  rpg_map_entry *place = rpg_map_put(world->zone, &world->metric_places, (uint64_t)name.index + 1);
  if (place->count == 0) {
    RPG_PUSH(world->zone, world->metrics, (rpg_named_number){name, 0});
    place->count = world->metrics.count;
  }
  rpg_named_number *metric = &world->metrics.items[place->count - 1];
  metric->value = rpg_add(metric->value, amount);
  return RPG_OK;
}

rpg_status rpg_add_metric(rpg_world *world, rpg_name name, rpg_number amount) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, rpg_metric_add(world, name, amount));
}

rpg_number_list rpg_metrics(const rpg_world *world) {
  return world == NULL ? (rpg_number_list){0}
                       : (rpg_number_list){world->metrics.items, world->metrics.count};
}
