/* Defining abilities and cooldowns, with the values and buffs that are named after them. */
#include "sim/abilities/ability.h"

#include "rpg/internal/sorting.h"
#include "sim/abilities/cast.h"
#include "sim/entities/defining.h"
#include "sim/events/event.h"
#include "sim/stats/scope.h"

#include <string.h>

static const char *const EVENT_NAMES[RPG_ABILITY_EVENTS] = {"cast_started", "ability_used",
                                                            "ability_interrupted"};

rpg_cooldown_def rpg_default_cooldown_def(void) {
  return (rpg_cooldown_def){.size = sizeof(rpg_cooldown_def)};
}

rpg_ability_def rpg_default_ability_def(void) {
  return (rpg_ability_def){.size = sizeof(rpg_ability_def)};
}

bool rpg_is_ability_event(const char *name) {
  bool is_one = false;
  for (size_t i = 0; i < RPG_COUNT(EVENT_NAMES); i++)
    is_one |= strcmp(name, EVENT_NAMES[i]) == 0;
  return is_one;
}

static const char *text_of(const rpg_formula *formula) {
  return formula == NULL ? NULL : formula->text;
}

rpg_ability_part rpg_ability_part_named(const rpg_world *world, rpg_definition_kind kind,
                                        const char *text) {
  const rpg_symbol *symbol = rpg_names_look_up(world->names, text, strlen(text));
  if (symbol == NULL || rpg_definition_of(symbol, kind) == NULL)
    return (rpg_ability_part){0};
  const rpg_value *value = rpg_value_of(symbol);
  if (kind == RPG_DEFINITION_VALUE && value->comes_with_abilities) {
    return (rpg_ability_part){symbol->name, rpg_tags_list(value->tags),
                              .base = text_of(value->base), .min = text_of(value->min),
                              .round = value->round};
  }
  const rpg_effect_type *buff = (rpg_effect_type *)rpg_definition_of(symbol, RPG_DEFINITION_BUFF);
  if (kind == RPG_DEFINITION_BUFF && buff->cast_phase != NULL) {
    return (rpg_ability_part){symbol->name, rpg_tags_list(buff->tags),
                              .duration = text_of(buff->duration),
                              .period = text_of(rpg_period_formula(buff))};
  }
  const bool is_event = kind == RPG_DEFINITION_EVENT && rpg_is_ability_event(text);
  return (rpg_ability_part){.name = is_event ? symbol->name : (rpg_name){0}};
}

void rpg_ability_release_callbacks(rpg_world *world, const rpg_ability *ability) {
  rpg_release_callback(world, ability->on_use.callback);
  rpg_release_callback(world, ability->on_channel.callback);
}

/* ---- Values that are named after it. save/load_names.c lists their roles too. ---- */

typedef struct family {
  rpg_world *world;
  rpg_region *scratch;
  const char *place;
  const char *prefix; /* the name, as formulas can read it */
  rpg_symbol *symbol;
  const rpg_tags *tags;
} family;

static const char *identifier(rpg_world *world, rpg_region *scratch, const char *name) {
  rpg_text text = {0};
  rpg_text_append_identifier(world->zone, &text, name);
  const char *copy = rpg_region_text(scratch, text.bytes);
  rpg_text_free(world->zone, &text);
  return copy;
}

static rpg_status begin_family(family *self, const char *name, rpg_text_list tags) {
  RPG_TRY(rpg_symbol_from_text(self->world, name, "the name", &self->symbol));
  self->prefix = identifier(self->world, self->scratch, name);
  return rpg_tags_from_texts(self->world, tags, &self->tags);
}

static const char *member_name(const family *self, const char *role) {
  return rpg_region_format(self->scratch, "%s_%s", self->prefix, role);
}

static rpg_status name_member(const family *self, const char *role, const rpg_symbol **symbol) {
  rpg_symbol *found = NULL;
  const rpg_status status =
      rpg_symbol_from_text(self->world, member_name(self, role), "the name of a value", &found);
  *symbol = found;
  return status;
}

/* The name of `def.stat` is the role. */
static rpg_status define_member(const family *self, rpg_ability_value_def def, rpg_value **value) {
  def.stat.name = member_name(self, def.stat.name);
  def.stat.place = self->place;
  def.ability = self->symbol;
  def.implied_tags = self->tags;
  RPG_TRY(rpg_define_ability_value(self->world, &def));
  RPG_OUT(value, rpg_value_of(rpg_symbol_of(self->world, def.stat.name)));
  return RPG_OK;
}

/* A stat that modifiers reach by its role, alone or with a tag: "cooldown", "cooldown.fire". `also`
 * is a second role, or null. */
static rpg_status define_number(const family *self, rpg_stat_def stat, const char *also,
                                rpg_value **value) {
  const char *const roles[] = {stat.name, also};
  const char **tags =
      RPG_REGION_NEW(self->scratch, const char *, 2 * ((size_t)self->tags->count + 1));
  stat.tags.items = tags;
  for (size_t i = 0; i < RPG_COUNT(roles) && roles[i] != NULL; i++) {
    tags[stat.tags.count++] = roles[i];
    for (uint32_t j = 0; j < self->tags->count; j++) {
      tags[stat.tags.count++] = rpg_region_format(
          self->scratch, "%s.%s", roles[i], rpg_borrow_text(self->world, self->tags->names[j]));
    }
  }
  stat.min = "0";
  return define_member(self, (rpg_ability_value_def){.kind = RPG_VALUE_STAT, .stat = stat}, value);
}

static rpg_status define_plain_number(const family *self, const char *role, const char *base,
                                      rpg_value **value) {
  return define_number(self, (rpg_stat_def){.name = role, .base = base}, NULL, value);
}

/* One that all abilities share. The game's own serves, if it has defined one. */
static rpg_status provide(const family *self, rpg_value_kind kind, rpg_stat_def stat,
                          rpg_symbol **symbol) {
  *symbol = rpg_symbol_of(self->world, stat.name);
  stat.place = self->place;
  const rpg_ability_value_def def = {kind, stat, .implied_tags = self->world->names->no_tags};
  return rpg_value_of(*symbol) != NULL ? RPG_OK : rpg_define_ability_value(self->world, &def);
}

/* ---- Cooldowns ---- */

/* Fills in the ability's `own`, `cooldown` and `max_charges`. */
static rpg_status define_charges(const family *self, const rpg_cooldown_def *def,
                                 rpg_ability *ability) {
  rpg_cooldown cooldown = {.starts_with_cast = def->starts_with_cast};
  RPG_TRY(provide(self, RPG_VALUE_STAT,
                  (rpg_stat_def){.name = "cooldown_rate", .base = "1", .min = "0"},
                  &self->world->definitions.cooldown_rate));
  RPG_TRY(name_member(self, "cooldown", &cooldown.duration));
  RPG_TRY(name_member(self, "spent", &cooldown.spent));
  RPG_TRY(name_member(self, "ready_in", &cooldown.ready_in));
  RPG_TRY(name_member(self, "charges", &cooldown.charges));
  ability->own = cooldown;
  const rpg_stat_def duration = {
      .name = "cooldown", .base = def->duration, .label = def->label, .text = def->text};
  RPG_TRY(define_number(self, duration, NULL, &ability->cooldown));
  const rpg_stat_def most = {
      .name = "max_charges", .base = def->charges ? def->charges : "1", .round = RPG_ROUND_FLOOR};
  RPG_TRY(define_number(self, most, NULL, &ability->max_charges));
  rpg_ability_value_def variable = {RPG_VALUE_VARIABLE, {.name = "spent"}, .cooldown = &cooldown};
  RPG_TRY(define_member(self, variable, NULL));
  variable.stat.name = "ready_in";
  RPG_TRY(define_member(self, variable, NULL));
  const char *available =
      rpg_region_format(self->scratch, "%s_max_charges - %s_spent", self->prefix, self->prefix);
  return define_member(
      self,
      (rpg_ability_value_def){RPG_VALUE_STAT,
                              .stat = {.name = "charges", .base = available, .min = "0"}},
      NULL);
}

static rpg_status define_cooldown(rpg_world *world, const void *given) {
  const rpg_cooldown_def *def = given;
  rpg_region scratch = {world->zone, NULL};
  family self = {world, &scratch, .place = def->place};
  rpg_status status = begin_family(&self, def->name, def->tags);
  status = status == RPG_OK ? define_charges(&self, def, &(rpg_ability){0}) : status;
  rpg_region_free(scratch);
  return status == RPG_OK || self.symbol == NULL
             ? status
             : rpg_fail_within(world, status, "cooldown '%s'", def->name);
}

rpg_status rpg_define_cooldown(rpg_world *world, const rpg_cooldown_def *def) {
  RPG_ACCEPT_DEF(world, cooldown, def);
  return rpg_define_together(world, define_cooldown, def);
}

rpg_status rpg_find_cooldown(rpg_world *world, const char *name, const rpg_cooldown **cooldown) {
  RPG_TRY(rpg_need_pointer(world, name != NULL, "the name of a cooldown"));
  rpg_text text = {0};
  rpg_text_append_identifier(world->zone, &text, name);
  rpg_text_format(world->zone, &text, "_ready_in");
  const rpg_symbol *symbol = rpg_names_look_up(world->names, text.bytes, text.length);
  rpg_text_free(world->zone, &text);
  const rpg_value *ready_in = symbol == NULL ? NULL : rpg_value_of(symbol);
  *cooldown = ready_in == NULL ? NULL : ready_in->cooldown;
  if (*cooldown == NULL) {
    (void)rpg_fail_unknown(world, RPG_DEFINITION_ABILITY, NULL, name);
    return RPG_ERROR_UNKNOWN;
  }
  return RPG_OK;
}

/* ---- The parts of an ability. Its lists lie in scratch memory until it is compiled. ---- */

static rpg_status list_cooldowns(const family *self, const rpg_ability_def *def,
                                 rpg_ability *ability) {
  RPG_TRY(rpg_need_items(self->world, def->shares.items, def->shares.count, "shared cooldowns"));
  ability->cooldowns = RPG_REGION_NEW(self->scratch, rpg_charge_source, def->shares.count + 1);
  for (size_t i = 0; i <= def->shares.count; i++) {
    const rpg_cooldown *cooldown = &ability->own;
    RPG_TRY(i == 0 ? RPG_OK : rpg_find_cooldown(self->world, def->shares.items[i - 1], &cooldown));
    const rpg_charge_source source = {rpg_value_of(cooldown->ready_in),
                                      rpg_value_of(cooldown->charges)};
    bool is_listed = false;
    for (uint32_t j = 0; j < ability->cooldown_count; j++)
      is_listed |= ability->cooldowns[j].ready_in == source.ready_in;
    ability->cooldowns[ability->cooldown_count] = source;
    ability->cooldown_count += !is_listed;
  }
  return RPG_OK;
}

static int compare_costs(const void *a, const void *b) {
  return strcmp(rpg_value_name(((const rpg_cost *)a)->resource),
                rpg_value_name(((const rpg_cost *)b)->resource));
}

static rpg_status define_costs(const family *self, const rpg_ability_def *def,
                               rpg_ability *ability) {
  rpg_world *world = self->world;
  RPG_TRY(rpg_need_items(world, def->costs, def->cost_count, "costs"));
  RPG_TRY(rpg_need_room(world, def->cost_count, RPG_MAX_COSTS + 1, "costs"));
  ability->costs = RPG_REGION_NEW(self->scratch, rpg_cost, def->cost_count + 1);
  for (size_t i = 0; i < def->cost_count; i++) {
    rpg_cost *cost = &ability->costs[ability->cost_count++];
    RPG_FIND_TEXT(cost->resource, world, RPG_DEFINITION_VALUE, def->costs[i].name);
    RPG_TRY(rpg_need_kind(world, cost->resource, RPG_VALUE_RESOURCE));
    const rpg_stat_def stat = {.name =
                                   rpg_region_format(self->scratch, "%s_cost", def->costs[i].name),
                               .base = def->costs[i].formula};
    RPG_TRY(define_number(self, stat, "cost", &cost->amount));
  }
  rpg_stable_sort(ability->costs, ability->cost_count, sizeof(rpg_cost), compare_costs);
  return RPG_OK;
}

static rpg_status list_blockers(const family *self, const rpg_ability_def *def,
                                rpg_ability *ability) {
  rpg_world *world = self->world;
  const rpg_text_list lists[] = {def->interrupted_by, def->blocked_by};
  RPG_TRY(rpg_need_items(world, lists[0].items, lists[0].count, "flags"));
  RPG_TRY(rpg_need_items(world, lists[1].items, lists[1].count, "flags"));
  ability->blockers = RPG_REGION_NEW(self->scratch, rpg_blocker, lists[0].count + lists[1].count);
  for (size_t list = 0; list < RPG_COUNT(lists); list++) {
    for (size_t i = 0; i < lists[list].count; i++) {
      rpg_value *flag = NULL;
      RPG_FIND_TEXT(flag, world, RPG_DEFINITION_VALUE, lists[list].items[i]);
      RPG_TRY(flag->is_boolean ? RPG_OK : rpg_need_kind(world, flag, RPG_VALUE_FLAG));
      ability->blockers[ability->blocker_count++] = (rpg_blocker){flag, list == 0};
      world->definitions.interrupting_flags |= list == 0 ? rpg_keen_bit(flag) : 0;
    }
  }
  return RPG_OK;
}

static rpg_status define_numbers(const family *self, const rpg_ability_def *def,
                                 rpg_ability *ability) {
  if (def->learned) { /* first, so that the others can read the level */
    const rpg_ability_value_def learned = {RPG_VALUE_STAT, .stat = {.name = "learned", .min = "0"}};
    RPG_TRY(define_member(self, learned, &ability->learned));
    RPG_TRY(define_plain_number(self, "level", rpg_value_name(ability->learned), &ability->level));
  }
  RPG_TRY(define_charges(
      self, &(rpg_cooldown_def){.duration = def->cooldown, .charges = def->charges}, ability));
  RPG_TRY(define_plain_number(self, "cast_time", def->cast_time, &ability->cast_time));
  if (def->channel_time != NULL) {
    RPG_TRY(define_plain_number(self, "channel_time", def->channel_time, &ability->channel_time));
    RPG_TRY(define_plain_number(self, "channel_period",
                                def->channel_period ? def->channel_period : "1", NULL));
  }
  RPG_TRY(def->range == NULL ? RPG_OK
                             : define_plain_number(self, "range", def->range, &ability->range));
  return define_costs(self, def, ability);
}

/* The formula says what check_needs() in use.c tests. The likeliest obstacles come first, since the
 * terms after one that fails are not read. */
static rpg_status define_ready_flag(const family *self, const rpg_ability_def *def,
                                    rpg_ability *ability) {
  rpg_zone *zone = self->world->zone;
  rpg_text needs = {0};
  if (ability->toggle != NULL) {
    const char quote = strchr(def->toggle, '\'') == NULL ? '\'' : '"';
    rpg_text_format(zone, &needs, "(has(%c%s%c) or ", quote, def->toggle, quote);
  }
  if (ability->learned != NULL)
    rpg_text_format(zone, &needs, "%s > 0 and ", rpg_value_name(ability->learned));
  for (uint32_t i = 0; i < ability->cooldown_count; i++)
    rpg_text_format(zone, &needs, "%s >= 1 and ", rpg_value_name(ability->cooldowns[i].charges));
  for (const rpg_cost *cost = ability->costs; cost < ability->costs + ability->cost_count; cost++) {
    rpg_text_format(zone, &needs, "%s %s %s and ", rpg_value_name(cost->resource),
                    cost->resource->is_life ? ">" : ">=", rpg_value_name(cost->amount));
  }
  if (def->when != NULL)
    rpg_text_format(zone, &needs, "(%s) and ", def->when);
  rpg_text_format(zone, &needs, "not casting%s", ability->toggle != NULL ? ")" : "");
  for (uint32_t i = 0; i < ability->blocker_count; i++)
    rpg_text_format(zone, &needs, " and not %s", rpg_value_name(ability->blockers[i].flag));
  rpg_text_format(zone, &needs, " and alive");

  const rpg_status status = define_member(
      self, (rpg_ability_value_def){RPG_VALUE_FLAG, .stat = {.name = "ready", .base = needs.bytes}},
      &ability->ready);
  rpg_text_free(zone, &needs);
  return status;
}

static rpg_status define_cast_phase(const family *self, const rpg_ability *ability, bool is_channel,
                                    rpg_effect_type **buff) {
  static const char *const TAGS[] = {"casting"};
  rpg_modifier_def sets_flag = rpg_default_modifier_def();
  sets_flag.stat = "casting";
  sets_flag.operation = RPG_OP_SET;
  sets_flag.formula = "true";
  rpg_buff_def def = rpg_default_buff_def();
  def.effect.name = rpg_region_format(self->scratch, "%s %s",
                                      is_channel ? "channelling" : "casting", self->symbol->text);
  def.effect.place = self->place;
  def.effect.tags = (rpg_text_list){TAGS, RPG_COUNT(TAGS)};
  def.effect.modifiers = (rpg_modifier_list){&sets_flag, 1};
  def.effect.period = is_channel ? member_name(self, "channel_period") : NULL;
  def.duration = rpg_value_name(is_channel ? ability->channel_time : ability->cast_time);
  RPG_TRY(
      rpg_define_cast_buff(self->world, &def, &(rpg_cast_phase){ability->identity, is_channel}));
  RPG_FIND_TEXT(*buff, self->world, RPG_DEFINITION_BUFF, def.effect.name);
  return RPG_OK;
}

static rpg_status check_def(rpg_world *world, const rpg_ability_def *def) {
  RPG_TRY(def->on_use.handler == 0 ? RPG_OK : rpg_need_callback(world, def->on_use, "on_use"));
  RPG_TRY(def->on_channel.handler == 0 ? RPG_OK
                                       : rpg_need_callback(world, def->on_channel, "on_channel"));
  if (def->channel_time == NULL && (def->channel_period != NULL || def->on_channel.handler != 0))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "it needs a 'channel_time' to channel");
  return RPG_OK;
}

static rpg_status define_parts(const family *self, const rpg_ability_def *def,
                               rpg_ability *ability) {
  rpg_world *world = self->world;
  RPG_TRY(check_def(world, def));
  ability->identity = (rpg_ability_identity){.symbol = self->symbol, .tags = self->tags};
  for (size_t i = 0; i < RPG_COUNT(EVENT_NAMES); i++)
    RPG_TRY(rpg_provide_event(world, EVENT_NAMES[i], def->place, &ability->identity.events[i]));

  RPG_TRY(provide(self, RPG_VALUE_FLAG, (rpg_stat_def){.name = "casting"},
                  &world->definitions.casting));
  ability->casting = rpg_value_of(world->definitions.casting);
  if (def->toggle != NULL) {
    const rpg_definition *buff = NULL;
    RPG_FIND_TEXT(buff, world, RPG_DEFINITION_BUFF, def->toggle);
    ability->toggle = buff->symbol;
  }
  RPG_TRY(list_blockers(self, def, ability));
  RPG_TRY(define_numbers(self, def, ability));
  RPG_TRY(list_cooldowns(self, def, ability));
  /* By itself first, so that a mistake in it is shown in the words of its author. */
  RPG_TRY(rpg_compile(world, &(rpg_setting){.region = self->scratch}, def->when, RPG_TYPE_BOOLEAN,
                      "when", &ability->when));
  RPG_TRY(define_ready_flag(self, def, ability));
  RPG_TRY(define_cast_phase(self, ability, false, &ability->cast_buff));
  return def->channel_time == NULL ? RPG_OK
                                   : define_cast_phase(self, ability, true, &ability->channel_buff);
}

/* ---- The ability itself ---- */

typedef struct draft {
  const rpg_ability_def *def;
  rpg_ability parts;
} draft;

static rpg_hook hook_of(rpg_definition *ability, const char *option, rpg_callback callback) {
  const char *label =
      rpg_region_format(&ability->region, "ability '%s' %s", ability->symbol->text, option);
  return (rpg_hook){callback, .site = {.label = label, .name = ability->symbol}};
}

static rpg_status compile_ability(rpg_world *world, rpg_definition *definition, const void *given) {
  const draft *self = given;
  rpg_ability *ability = (rpg_ability *)definition;
  rpg_region *region = &definition->region;
  const rpg_definition head = *definition;
  *ability = self->parts;
  ability->definition = head;
  ability->blockers =
      rpg_region_copy(region, ability->blockers, ability->blocker_count * sizeof(rpg_blocker));
  ability->costs = rpg_region_copy(region, ability->costs, ability->cost_count * sizeof(rpg_cost));
  ability->cooldowns = rpg_region_copy(region, ability->cooldowns,
                                       ability->cooldown_count * sizeof(rpg_charge_source));
  ability->on_use = hook_of(definition, "on_use", self->def->on_use);
  ability->on_channel = hook_of(definition, "on_channel", self->def->on_channel);
  return rpg_compile(world, &(rpg_setting){.region = region}, self->def->when, RPG_TYPE_BOOLEAN,
                     "when", &ability->when);
}

static rpg_status define_ability(rpg_world *world, const void *given) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_ABILITY, "ability", sizeof(rpg_ability),
                                      compile_ability, NULL};
  const rpg_ability_def *def = given;
  RPG_TRY(rpg_need_free_name(world, RPG_DEFINITION_ABILITY, def->name));
  rpg_region scratch = {world->zone, NULL};
  family self = {world, &scratch, .place = def->place};
  draft made = {.def = def};
  rpg_status status = begin_family(&self, def->name, def->tags);
  status = status == RPG_OK ? define_parts(&self, def, &made.parts) : status;
  status = status == RPG_OK ? rpg_define_within(world, &DEFINER, RPG_HEADING(def), &made)
                            : rpg_fail_within(world, status, "ability '%s'", def->name);
  rpg_region_free(scratch);
  return status;
}

rpg_status rpg_define_ability(rpg_world *world, const rpg_ability_def *def) {
  RPG_ACCEPT_DEF(world, ability, def);
  return rpg_define_together(world, define_ability, def);
}
