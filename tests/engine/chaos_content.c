/* The definitions of the chaos world. */
#include "chaos_parts.h"

#include <rpg/internal/script.h>
#include <string.h>

static void define_values(chaos *self) {
  rpg_variable_def power = rpg_default_variable_def();
  power.name = "power";
  checked(self, rpg_define_variable(self->world, &power));
  static const char *const BASES[] = {"100", "10 + power", "attack / 2"};
  for (size_t i = 0; i < COUNT(STATS); i++) {
    rpg_stat_def stat = rpg_default_stat_def();
    stat.name = STATS[i];
    stat.base = BASES[i];
    checked(self, rpg_define_stat(self->world, &stat));
  }
  rpg_resource_def resource = rpg_default_resource_def();
  resource.name = "hp";
  resource.max = "max_hp";
  resource.life = true;
  resource.on_max_change = (rpg_follow)roll(self, 3);
  checked(self, rpg_define_resource(self->world, &resource));
  resource.name = "mana";
  resource.life = false;
  resource.regen = "armor";
  resource.each = "unit";
  checked(self, rpg_define_resource(self->world, &resource));
  checked(self, rpg_define_event(self->world, "ping", NULL));
}

static void define_damage_types(chaos *self) {
  static const char *const BASES[][2] = {{"fire_min", "3"}, {"to_cold", "power / 8"}};
  for (size_t i = 1; i < COUNT(TYPES); i++) {
    rpg_damage_type_def type = rpg_default_damage_type_def();
    type.name = TYPES[i];
    type.scale = roll(self, 2) == 0 ? "attack" : NULL;
    type.taken = roll(self, 2) == 0 ? "amount - armor + source.power" : NULL;
    type.tags = (rpg_text_list){&HIT_TAGS[2], 1};
    checked(self, rpg_define_damage_type(self->world, &type));
  }
  for (size_t i = 0; i < COUNT(BASES); i++) {
    rpg_stat_def stat = rpg_default_stat_def();
    stat.name = BASES[i][0];
    stat.base = BASES[i][1];
    checked(self, rpg_define_stat(self->world, &stat));
  }
  checked(self, rpg_tag_hits_against(self->world, named(self, "bad"), NULL));
}

static void define_abilities(chaos *self) {
  static const char *const FLAGS[] = {"dazed"};
  static const char *const SHARED[] = {"global"};
  static const char *const TIMES[] = {NULL, "0.4", "1.5", "2", "power / 2"};
  static const rpg_named_formula COSTS[] = {{"hp", "5"}, {"mana", "2 + power"}};
  rpg_flag_def flag = rpg_default_flag_def();
  flag.name = FLAGS[0];
  flag.base = roll(self, 2) == 0 ? "mana < 3 and power > 2" : "hp < 30";
  checked(self, rpg_define_flag(self->world, &flag));
  rpg_cooldown_def global = rpg_default_cooldown_def();
  global.name = SHARED[0];
  global.duration = "1.2";
  global.starts_with_cast = roll(self, 2) == 0;
  checked(self, rpg_define_cooldown(self->world, &global));
  for (size_t i = 0; i < COUNT(ABILITIES); i++) {
    rpg_ability_def def = rpg_default_ability_def();
    def.name = ABILITIES[i];
    def.tags = (rpg_text_list){HIT_TAGS, (size_t)roll(self, 2)};
    def.costs = COSTS;
    def.cost_count = (size_t)roll(self, 3);
    def.cooldown = PICK(self, TIMES);
    def.charges = roll(self, 2) == 0 ? "2" : NULL;
    def.shares = (rpg_text_list){SHARED, (size_t)roll(self, 2)};
    def.cast_time = i == 1 ? "2.5" : PICK(self, TIMES);
    def.range = roll(self, 3) == 0 ? "3" : NULL;
    *(roll(self, 2) == 0 ? &def.blocked_by : &def.interrupted_by) = (rpg_text_list){FLAGS, 1};
    def.learned = i >= 2;
    def.channel_time = i == 2 ? "1 + drain_level" : NULL;
    def.on_channel = i == 2 ? self->callback : def.on_channel;
    def.toggle = i == 3 ? PICK(self, BUFFS) : NULL;
    def.on_use = self->callback;
    checked(self, rpg_define_ability(self->world, &def));
  }
}

static rpg_trigger_def random_step(chaos *self) {
  static const char *const EVENTS[] = {"dealing_damage", "incoming_damage", "taking_damage"};
  static const rpg_event_changes_def CHANGES[] = {
      {.roll_min = "TYPE_min", .roll_max = "TYPE_min + power"},
      {.tags = {HIT_TAGS, 1}},
      {.convert = "to_TYPE"},
      {.convert = "0.5", .extra = "to_TYPE", .type = "fire", .order = {TYPES, COUNT(TYPES)}},
      {.part = "amount + armor / 2"},
      {.amount = "ev.amount - 4"},
      {.cancel = true}};
  rpg_trigger_def step = rpg_default_trigger_def();
  step.changes = PICK(self, CHANGES);
  step.on = step.changes.roll_min != NULL ? NULL : PICK(self, EVENTS);
  step.when = roll(self, 3) == 0 ? "not ev.tags.spell and ev.target.hp > 20" : NULL;
  step.chance = step.changes.cancel || roll(self, 3) == 0 ? "0.3" : NULL;
  return step;
}

static rpg_trigger_def random_trigger(chaos *self) {
  static const char *const EVENTS[] = {"taking_damage", "took_damage", "dealt_damage", "killed"};
  rpg_trigger_def trigger = rpg_default_trigger_def();
  trigger.on = PICK(self, EVENTS);
  trigger.to = (rpg_recipient)roll(self, 3);
  trigger.when = roll(self, 3) == 0 ? PICK(self, CONDITIONS) : NULL;
  trigger.chance = roll(self, 2) == 0 ? "0.5" : NULL;
  trigger.cooldown = roll(self, 2) == 0 ? "2.5" : NULL;
  const int64_t actions = 1 + roll(self, 31);
  trigger.damage.amount = actions & 1 ? "amount / 2" : NULL;
  trigger.damage.type = PICK(self, TYPES);
  trigger.heal.amount = actions & 2 ? "4" : NULL;
  trigger.apply.buff = actions & 4 ? PICK(self, BUFFS) : NULL;
  trigger.emit = actions & 8 ? "ping" : NULL;
  trigger.run = actions & 16 ? self->callback : trigger.run;
  return trigger;
}

static rpg_rule_def random_rule(chaos *self, rpg_condition_def *condition) {
  static const char *const EVENTS[] = {NULL,        NULL,          "ping",     "died",
                                       "lost_buff", "took_damage", "despawned"};
  rpg_rule_def rule = rpg_default_rule_def();
  *condition = (rpg_condition_def){roll(self, 4) ? PICK(self, CONDITIONS) : NULL, self->callback};
  rule.on = PICK(self, EVENTS);
  rule.when = (rpg_condition_list){condition, (size_t)roll(self, 2)};
  rule.busy = (rpg_busy)roll(self, 5);
  rule.loop = rule.on == NULL && roll(self, 2) == 0;
  rule.run = self->callback;
  return rule;
}

/* What an rpg_effect_def points to. */
typedef struct effect_parts {
  rpg_named_callback hooks[7], watch;
  rpg_modifier_def modifier;
  rpg_rule_def rule;
  rpg_condition_def condition;
  rpg_trigger_def triggers[2];
  const char *tag;
} effect_parts;

static void fill_effect(chaos *self, const char *name, rpg_effect_def *def, effect_parts *parts) {
  static const char *const HOOKS[][4] = {
      {"activate", "deactivate", "ping", "spawned"},
      {"dealing_damage", "incoming_damage", "taking_damage", "took_damage"},
      {"dying", "died", "killed", "despawned"},
      {"receiving_buff", "gained_buff", "lost_buff", "taking_heal"},
      {"equipped", "unequipped", "revived", "tick"}};
  parts->hooks[0] = (rpg_named_callback){"start", {self->callback.handler, REF_START}};
  parts->hooks[1] = (rpg_named_callback){"finish", {self->callback.handler, REF_FINISH}};
  for (size_t i = 0; i < COUNT(HOOKS); i++)
    parts->hooks[2 + i] = (rpg_named_callback){PICK(self, HOOKS[i]), self->callback};
  parts->watch = (rpg_named_callback){PICK(self, STATS), self->callback};
  parts->modifier = rpg_default_modifier_def();
  parts->modifier.stat = PICK(self, STATS);
  parts->modifier.formula = roll(self, 3) ? PICK(self, FORMULAS) : "stacks + source.attack / 9";
  parts->rule = random_rule(self, &parts->condition);
  parts->tag = PICK(self, TAGS);
  def->name = name;
  def->hooks = parts->hooks;
  def->hook_count = COUNT(parts->hooks);
  def->watches = &parts->watch;
  def->watch_count = (size_t)roll(self, 2);
  def->rules = &parts->rule;
  def->rule_count = (size_t)roll(self, 2);
  parts->triggers[0] = random_step(self);
  parts->triggers[1] = random_trigger(self);
  def->triggers = parts->triggers;
  def->trigger_count = (size_t)roll(self, 3);
  def->modifiers = (rpg_modifier_list){&parts->modifier, 1};
  def->tags = (rpg_text_list){&parts->tag, 1};
  def->priority = RPG_INT(roll(self, 3));
  def->reentrant = roll(self, 2) == 0;
  def->when = roll(self, 5) == 0 ? PICK(self, CONDITIONS) : NULL;
  def->period = "2";
  def->damage.amount = roll(self, 3) == 0 ? "7" : NULL;
}

static void define_buff(chaos *self, const char *name) {
  rpg_buff_def buff = rpg_default_buff_def();
  effect_parts parts;
  fill_effect(self, name, &buff.effect, &parts);
#define IS(word) (strcmp(name, word) == 0)
  buff.duration = roll(self, 2) == 0 ? (roll(self, 2) == 0 ? "5" : "4.6") : NULL;
  buff.refresh = (rpg_refresh)roll(self, 5);
  buff.live = roll(self, 2) == 0;
  buff.max_stacks = IS("stacking") || IS("many") ? "3" : NULL;
  buff.expire_one = IS("stacking");
  buff.instances = IS("each") ? RPG_INSTANCES_PER_SOURCE : IS("many") ? RPG_INSTANCES_MANY : 0;
  buff.instances = IS("glow") ? (rpg_instances)roll(self, 3) : buff.instances;
  buff.group = IS("strong") || IS("weak") || IS("each") || IS("glow") ? "rivals" : NULL;
  buff.strength = "source.attack";
  buff.keep_on_death = IS("soul");
  buff.ends_with_source = IS("tethered");
  buff.effect.immune = (rpg_text_list){&TAGS[2], IS("ward")};
  buff.effect.shield.amount = IS("shield") ? "25" : NULL;
  if (IS("banner") || IS("beacon")) {
    buff.effect.aura =
        (rpg_aura_def){.buff = IS("banner") ? "glow" : "banner", .radius = "1 + power"};
    buff.effect.aura.linger = RPG_INT(roll(self, 3));
    buff.effect.aura.affects = roll(self, 2) == 0 ? RPG_AFFECTS_ALLIES : (rpg_affects)roll(self, 4);
  }
  if (IS("bare") || IS("fixed")) { /* these take the short cuts */
    buff.live = false;
    buff.reset_period = roll(self, 2) == 0;
    buff.instances = (rpg_instances)(roll(self, 2) * roll(self, 3));
    buff.strength = NULL;
    buff.effect.period = roll(self, 2) == 0 ? "2" : NULL;
    buff.effect.damage.amount = buff.effect.period == NULL ? NULL : "3";
    buff.effect.hook_count = 2;
    parts.modifier.formula = PICK(self, FORMULAS);
  }
  if (IS("bare")) {
    buff.effect.watch_count = buff.effect.rule_count = buff.effect.trigger_count = 0;
    buff.effect.when = NULL;
  }
  buff.effect.partial = buff.effect.period != NULL && roll(self, 2) == 0;
  checked(self, rpg_define_buff(self->world, &buff));
}

void chaos_define(chaos *self) {
  effect_parts parts;
  /* A new name needs memory, which play may find gone. */
  static const char *const LATE_NAMES[] = {"hand", "neck", "good", "bad.worse", "who", "spell"};
  for (size_t i = 0; i < COUNT(LATE_NAMES); i++)
    (void)named(self, LATE_NAMES[i]);
  define_values(self);
  define_damage_types(self);
  for (size_t i = 0; i < COUNT(BUFFS); i++)
    define_buff(self, BUFFS[i]);
  define_abilities(self);
  for (size_t i = 0; i < COUNT(TRAITS); i++) {
    rpg_trait_def trait = rpg_default_trait_def();
    fill_effect(self, TRAITS[i], &trait.effect, &parts);
    trait.each = i == 0 ? "unit" : NULL;
    trait.effect.shield.resource = i == 0 ? "mana" : NULL;
    checked(self, rpg_define_trait(self->world, &trait));
  }
  rpg_item_def item = rpg_default_item_def();
  fill_effect(self, "sword", &item.effect, &parts);
  checked(self, rpg_define_item(self->world, &item));
  rpg_affix_def affix = rpg_default_affix_def();
  fill_effect(self, "keen", &affix.effect, &parts);
  affix.effect.aura = (rpg_aura_def){.buff = "glow", .radius = "2", .affects = RPG_AFFECTS_ALL};
  checked(self, rpg_define_affix(self->world, &affix));
  static const char *const RULES[] = {"first", "second", "third", "fourth"};
  for (size_t i = 0; i < COUNT(RULES); i++) {
    rpg_rule_def rule = random_rule(self, &parts.condition);
    rule.name = RULES[i];
    rule.each = i % 2 == 0 ? "unit" : RPG_EVERY_ENTITY;
    checked(self, rpg_define_rule(self->world, &rule));
  }
  rpg_rule_def eager = random_rule(self, &parts.condition);
  eager.name = "eager";
  eager.each = "unit";
  eager.on = roll(self, 2) == 0 ? NULL : "ability_interrupted";
  eager.loop = false;
  parts.condition.formula = "jab_ready";
  checked(self, rpg_define_rule(self->world, &eager));
}
