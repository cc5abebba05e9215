/* Good and bad arguments, chosen by a parameter's type and name. */
#include "bad_input.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool is_among(const char *word, const char *words) {
  char padded[128];
  snprintf(padded, sizeof padded, " %s ", word);
  return strstr(words, padded) != NULL;
}

static bool is(parameter given, const char *type) { return strcmp(given.type, type) == 0; }

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* Stores the value if the parameter has its type. */
#define OFFER(type, ...)                                                                           \
  (is(given, #type) ? (void)memcpy(given.value, (type[]){__VA_ARGS__}, given.size) : (void)0)

/* ---- Good ---- */

static const char *good_name(const trial *attempt, parameter given) {
  static const char *const by_parameter[][2] = {{" buff name_or_tag ", "rage"},
                                                {" trait ", "calm"},
                                                {" event ", "sound"},
                                                {" base ", "sword"},
                                                {" slot ", "hand"},
                                                {" ability ", "dash"},
                                                {" type ", "untyped"}};
  for (size_t i = 0; i < sizeof by_parameter / sizeof *by_parameter; i++)
    if (is_among(given.name, by_parameter[i][0]))
      return by_parameter[i][1];
  if (is_among(attempt->function, " rpg_subscribe rpg_unsubscribe "))
    return "sound";
  if (is_among(attempt->function, " rpg_reset_cooldown "))
    return "dash";
  return ends_with(attempt->function, "_base") ? "attack" : "hp";
}

static const char *good_text(parameter given) {
  if (is_among(given.name, " path folder "))
    return "no/such/folder/file";
  return is_among(given.name, " formula ") ? "hp" : "fresh";
}

#define WITH_DEF(type, statement)                                                                  \
  if (is(given, "const " #type " *")) {                                                            \
    type *def = given.def; /* NOLINT(bugprone-macro-parentheses) */                                \
    statement;                                                                                     \
  }

static void complete_def(const scene *from, parameter given) {
  WITH_DEF(rpg_stat_def, def->name = "fresh")
  WITH_DEF(rpg_flag_def, def->name = "fresh")
  WITH_DEF(rpg_resource_def, def->name = "fresh")
  WITH_DEF(rpg_variable_def, def->name = "fresh")
  WITH_DEF(rpg_damage_type_def, def->name = "fresh")
  WITH_DEF(rpg_ability_def, def->name = "fresh")
  WITH_DEF(rpg_cooldown_def, def->name = "fresh")
  WITH_DEF(rpg_event_def, def->name = "fresh")
  WITH_DEF(rpg_spawn_def, def->name = "fresh")
  WITH_DEF(rpg_buff_def, def->effect.name = "fresh")
  WITH_DEF(rpg_trait_def, def->effect.name = "fresh")
  WITH_DEF(rpg_item_def, def->effect.name = "fresh")
  WITH_DEF(rpg_affix_def, def->effect.name = "fresh")
  WITH_DEF(rpg_rule_def, (def->name = "fresh", def->run = from->callback))
  WITH_DEF(rpg_chase_def, (def->target = "1", def->rate = "1"))
  WITH_DEF(rpg_equip_def, def->item.base = rpg_intern(from->world, "sword"))
  WITH_DEF(rpg_input_def, def->name = "sound")
}

static void give_good_pointer(trial *attempt, parameter given) {
  const scene *from = attempt->from;
  void *pointer = attempt->outputs[given.index];
  if (given.def != NULL) {
    complete_def(from, given);
    pointer = given.def;
  } else if (is(given, "const rpg_item *")) {
    ((rpg_item *)pointer)->base = rpg_intern(from->world, "sword");
  } else if (ends_with(given.type, "**") || is(given, "rpg_saved *")) {
    attempt->made_type = given.type;
    attempt->made = pointer;
  }
  const bool is_opaque = is_among(given.name, " recording ") && !ends_with(given.type, "**");
  if (!is_opaque && !ends_with(given.type, "_fn *"))
    memcpy(given.value, (void *)&pointer, given.size);
}

static void give_good(trial *attempt, parameter given) {
  const scene *from = attempt->from;
  if (ends_with(given.type, "*"))
    give_good_pointer(attempt, given);
  OFFER(rpg_world *, from->world);
  OFFER(const rpg_world *, from->world);
  OFFER(rpg_runtime *, from->runtime);
  OFFER(const rpg_runtime *, from->runtime);
  OFFER(rpg_history *, from->history);
  OFFER(const rpg_history *, from->history);
  OFFER(const rpg_snapshot *, from->start);
  OFFER(rpg_snapshot *, NULL);
  OFFER(rpg_cache *, NULL);
  OFFER(const rpg_event *, from->event);
  OFFER(const char *, good_text(given));
  OFFER(rpg_bytes, {"return", 6});
  if (is_among(attempt->function, " rpg_load_strings "))
    OFFER(rpg_bytes, {"key,de", 6});
  OFFER(rpg_entity_id, from->hero);
  OFFER(rpg_entity_list, {&from->hero, 1});
  OFFER(rpg_effect_id, from->buff);
  OFFER(rpg_gear_id, from->gear);
  OFFER(rpg_display_id, from->display);
  OFFER(rpg_handle, RPG_HANDLE(from->buff));
  OFFER(rpg_callback, from->callback);
  OFFER(rpg_name, rpg_intern(from->world, good_name(attempt, given)));
  OFFER(rpg_number, RPG_ONE);
  OFFER(size_t, is_among(given.name, " step ") ? 0 : 1);
  if (is_among(attempt->function, " rpg_buffer_allocator "))
    OFFER(size_t, sizeof attempt->outputs[0]);
  OFFER(double, 1.0 / 60);
}

/* ---- Bad ---- */

static bool is_id(parameter given) {
  return ends_with(given.type, "_id") || is(given, "rpg_handle");
}

static bool may_be_null(const trial *attempt, parameter given) {
  if (given.def != NULL)
    return is_among(given.name, " query ") ||
           is_among(attempt->function,
                    " rpg_world_create rpg_runtime_create rpg_history_create rpg_cache_create"
                    " rpg_apply rpg_emit rpg_emit_after rpg_load rpg_load_file rpg_import "
                    "rpg_describe ");
  if (is_among(given.name, " tag "))
    return is_among(attempt->function,
                    " rpg_list_buffs rpg_list_traits rpg_list_entities rpg_near ");
  if (is_among(given.name, " reason "))
    return is_among(attempt->function, " rpg_interrupt ");
  return is_among(given.name,
                  " place label locale outcome dispeller except viewer of before context ") ||
         is_among(attempt->function,
                  " rpg_subscribe rpg_set_module rpg_world_destroy rpg_runtime_destroy ") ||
         is(given, "const rpg_target *");
}

static void give_null(trial *attempt, parameter given) {
  const bool is_input = strncmp(given.type, "const ", 6) == 0 || given.index == 0;
  const bool is_needed = (is_input && ends_with(given.type, "*")) || is_id(given) ||
                         is(given, "rpg_name") || is(given, "rpg_callback");
  attempt->must_fail = is_needed && !may_be_null(attempt, given);
  memset(given.value, 0, given.size);
}

static void give_stale(trial *attempt, parameter given) {
  if (is_id(given)) {
    memcpy(given.value, &attempt->from->despawned, given.size);
    attempt->must_fail = !is_among(given.name, " dispeller except ");
  } else if (is(given, "rpg_name")) {
    OFFER(rpg_name, rpg_intern(attempt->from->world, "unheard of"));
    /* Tags, slots, metrics and components are not declared. */
    attempt->must_fail = !is_among(given.name, " tag slot name_or_tag ") &&
                         !is_among(attempt->function, " rpg_add_metric rpg_set_component ");
  }
}

static void give_garbage(trial *attempt, parameter given) {
  attempt->must_fail = true;
  if (given.def != NULL) {
    memset(given.def, 0, sizeof(uint32_t));
  } else if (ends_with(given.type, "_list")) {
    memcpy(given.value, &(rpg_name_list){NULL, 1}, given.size);
  } else if (is(given, "double")) {
    OFFER(double, (double)NAN);
  } else if (is(given, "rpg_number") || is(given, "rpg_point") || is(given, "rpg_name") ||
             is(given, "rpg_callback") || is_id(given) || ends_with(given.type, "_kind") ||
             ends_with(given.type, "_mode")) {
    memset(given.value, 0x7F, given.size);
    attempt->must_fail = !is_among(given.name, " dispeller except ");
  } else {
    attempt->must_fail = false;
  }
}

void fill(trial *attempt, parameter given) {
  memset(given.value, 0, given.size);
  give_good(attempt, given);
  const bool is_victim = given.index == attempt->victim;
  if (given.index == 0)
    attempt->has_world = is_among(given.name, " world runtime history ") &&
                         !(is_victim && attempt->fault == FAULT_NULL);
  if (!is_victim)
    return;
  attempt->victim_name = given.name;
  if (attempt->fault == FAULT_NULL)
    give_null(attempt, given);
  else if (attempt->fault == FAULT_STALE)
    give_stale(attempt, given);
  else if (attempt->fault == FAULT_GARBAGE)
    give_garbage(attempt, given);
}

void tidy_up(trial *attempt) {
  const parameter given = {.type = attempt->made_type == NULL ? "" : attempt->made_type};
  void *made = attempt->made == NULL ? NULL : *(void **)attempt->made;
  if (is(given, "rpg_world **"))
    rpg_world_destroy(made);
  else if (is(given, "rpg_runtime **"))
    rpg_runtime_destroy(made);
  else if (is(given, "rpg_history **"))
    rpg_history_destroy(made);
  else if (is(given, "rpg_cache **"))
    rpg_cache_release(made);
  else if (is(given, "rpg_snapshot **"))
    rpg_snapshot_release(made);
  else if (is(given, "rpg_entity_view **"))
    rpg_entity_view_free(made);
  else if (is(given, "rpg_diff **"))
    rpg_diff_free(made);
  else if (is(given, "rpg_saved *"))
    rpg_saved_free(attempt->made);
}
