/* The format's words, and the look-ups that writing and loading share. */
#include "save/format.h"

#include "sim/effects/effect.h"
#include "sim/rules/run.h"
#include "sim/stats/modifier.h"

#include <string.h>

#define SHARED_KEYS                                                                                \
  " format version defaults tick_rate tick entities gear effects chases displays events watchers " \
  "timers true_rules runs orphans queue backlog script "

const rpg_format rpg_save_format = {
    "rpgrun save",
    1,
    SHARED_KEYS "generator stopped outcome metrics relations last_id queue_intake auras "
                "switched_off scripts_hash ",
    "save",
    "a save",
    "load"};
const rpg_format rpg_export_format = {"rpgrun export", 2,           SHARED_KEYS "exported ",
                                      "export",        "an export", "import"};

const char *const rpg_effect_words[] = {"buff", "trait", "item", "affix", NULL};
const char *const rpg_part_words[] = {"whole", "flat", "inc", NULL};
const char *const rpg_audience_words[] = {"all", "owner", "allies", "enemies", NULL};
const char *const rpg_relation_words[] = {"allies", "enemies", "neutral", NULL};
const char *const rpg_shape_words[] = {"plain", "hit", "heal", "new_buff", "buff", "gear", NULL};
const char *const rpg_queue_entry_words[] = {"trigger", "true_rule", "event",
                                             "run",     "departure", NULL};
const char *const rpg_wait_mode_words[] = {"plain", "abort_when_false", "restart_when_true", NULL};
const char *const rpg_work_words[] = {"effect", "aura",         "grants", "timer",    "wait",
                                      "rule",   "regeneration", "chase",  "cooldown", NULL};

rpg_saved_member rpg_saved_member_of(const rpg_world *world, rpg_saved_list list, size_t index,
                                     const void *member) {
  rpg_saved_member described = {.position = (int64_t)index};
  if (member != NULL && list == RPG_SAVED_EVENTS) {
    described.event = &((const rpg_event_instance *)member)->event;
  } else if (member != NULL && list == RPG_SAVED_RUNS) {
    const rpg_run *run = member;
    described.event =
        run->trigger_context.instance == NULL ? NULL : &run->trigger_context.instance->event;
    described.label = run->trigger_context.rule->site.label;
    described.awaits = run->wait == RPG_WAIT_UNTIL ? 1 : run->wait == RPG_WAIT_EVENT ? 2 : 0;
  } else if (member != NULL) {
    described.handle = rpg_objects_handle(&world->objects, member);
    if (list == RPG_SAVED_ENTITIES)
      described.position = (int64_t)((const rpg_entity *)member)->number;
  }
  return described;
}

uint64_t rpg_saved_effect_serial(const rpg_object *member) {
  return member->kind == RPG_OBJECT_MODIFIERS ? ((const rpg_loose_modifiers *)member)->serial
                                              : (uint64_t)((const rpg_effect *)member)->serial;
}

const rpg_symbol *rpg_rule_public_name(const rpg_rule *rule) {
  return rule->definition.symbol != NULL ? rule->definition.symbol
                                         : rule->effect->definition.symbol;
}

rpg_load_def rpg_default_load_def(void) { return (rpg_load_def){.size = sizeof(rpg_load_def)}; }

rpg_import_def rpg_default_import_def(void) {
  return (rpg_import_def){.size = sizeof(rpg_import_def)};
}

void rpg_saved_free(rpg_saved *saved) {
  if (saved != NULL) {
    rpg_host_free(saved->text);
    *saved = (rpg_saved){0};
  }
}

void *rpg_definition_called(const rpg_world *world, rpg_definition_kind kind, const char *name) {
  const rpg_symbol *symbol =
      name == NULL ? NULL : rpg_names_look_up(world->names, name, strlen(name));
  return symbol == NULL ? NULL : rpg_definition_of(symbol, kind);
}

uint32_t rpg_param_called(const rpg_world *world, const rpg_effect_type *type, const char *name) {
  uint32_t place = name == NULL ? type->param_count : 0;
  while (place < type->param_count &&
         strcmp(rpg_borrow_text(world, type->param_names[place]), name) != 0)
    place++;
  return place;
}
