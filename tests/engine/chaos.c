/* The definitions and random actions of the chaos world. */
#include "chaos.h"

#include <rpg/internal/script.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(self, array) ((array)[roll(self, COUNT(array))])

enum { REF_OTHER, REF_START, REF_FINISH };
/* An effect's attachment says how far through its life its hooks have seen it. */
enum { UNSEEN, STARTED, FINISHED };

static const char *const BUFFS[] = {"plain",  "stacking", "each",   "many",   "strong",
                                    "weak",   "ward",     "shield", "banner", "glow",
                                    "beacon", "tethered", "soul",   "bare",   "fixed"};
static const char *const TRAITS[] = {"talent", "frail"};
static const char *const SLOTS[] = {"hand", "neck"};
static const char *const TAGS[] = {"good", "bad", "bad.worse"};
static const char *const STATS[] = {"max_hp", "attack", "armor"};
static const char *const FORMULAS[] = {
    "5", "-40", "0.1 * armor", "0.2 * attack", "world.power", "0.01 * max_hp", "hp / 50"};
static const char *const CONDITIONS[] = {"hp < 50", "attack > 12", "has('bad')", "world.power > 2"};
static const char *const VALUES[] = {"hp",   "mana",         "power",    "x",
                                     "team", "jab_ready_in", "jab_spent"};
static const char *const TYPES[] = {"untyped", "fire", "cold"};
static const char *const HIT_TAGS[] = {"spell", "fire", "elemental", "vs.bad"};
static const char *const ABILITIES[] = {"jab", "bolt", "drain", "stance"};

static int64_t roll(chaos *self, size_t sides) {
  if (self->choice_count > 0) {
    self->choice_count--;
    return (int64_t)(*self->choices++ % sides);
  }
  return rpg_random_between(self->world, 0, (int64_t)sides - 1);
}

static rpg_name named(chaos *self, const char *text) { return rpg_intern(self->world, text); }

static void expect(chaos *self, bool holds, const char *promise) {
  self->fault = holds || self->fault != NULL ? self->fault : promise;
}

static rpg_status checked(chaos *self, rpg_status status) {
  expect(self, !RPG_IS_ERROR(status) || status == RPG_ERROR_STALE || status == RPG_ERROR_LIMIT,
         "what play can cause is not an error");
  return status;
}

static rpg_entity_id anyone(chaos *self) {
  rpg_entity_list all = {0};
  checked(self, rpg_list_entities(self->world, (rpg_name){0}, &all));
  const size_t at = (size_t)roll(self, all.count + 1);
  return at == all.count ? rpg_world_entity(self->world) : all.items[at];
}

#define KEEP(self, id) ((self)->handles[roll(self, CHAOS_HANDLES)] = RPG_HANDLE(id))

/* ---- Actions ---- */

static void spawn(chaos *self, rpg_entity_id unused) {
  (void)unused;
  rpg_entity_list all = {0};
  checked(self, rpg_list_entities(self->world, (rpg_name){0}, &all));
  const rpg_name tag = named(self, "unit");
  const rpg_name buff = named(self, PICK(self, BUFFS));
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = "unit";
  def.tags = (rpg_name_list){&tag, (size_t)roll(self, 2)};
  def.buffs = (rpg_name_list){&buff, 1};
  if (all.count < 6)
    checked(self, rpg_spawn(self->world, &def, NULL));
}

static void despawn(chaos *self, rpg_entity_id entity) {
  if (roll(self, 3) == 0 && checked(self, rpg_despawn(self->world, entity)) == RPG_OK)
    expect(self, !rpg_is_live(self->world, RPG_HANDLE(entity)), "despawning is at once");
}

static void apply(chaos *self, rpg_entity_id entity) {
  rpg_apply_def def = rpg_default_apply_def();
  rpg_effect_id buff = {0};
  def.source = roll(self, 3) == 0 ? (rpg_entity_id){0} : anyone(self);
  def.duration = roll(self, 2) == 0 ? RPG_NONE : RPG_INT(roll(self, 5));
  checked(self, rpg_apply(self->world, entity, named(self, PICK(self, BUFFS)), &def, &buff));
  KEEP(self, buff);
}

static void remove_something(chaos *self, rpg_entity_id entity) {
  const rpg_handle handle = PICK(self, self->handles);
  checked(self, rpg_remove(self->world, handle));
  expect(self, !rpg_is_live(self->world, handle), "finishing is never put off");
  if (roll(self, 2) == 0)
    checked(self, rpg_remove_buff(self->world, entity, named(self, PICK(self, BUFFS)), NULL));
}

static void dispel(chaos *self, rpg_entity_id entity) {
  const rpg_name tag = named(self, PICK(self, TAGS));
  const size_t most = (size_t)roll(self, 4);
  checked(self, rpg_dispel(self->world, entity, tag, most, anyone(self), NULL));
}

static void clear(chaos *self, rpg_entity_id entity) {
  rpg_effect_list left = {0};
  if (checked(self, rpg_clear_buffs(self->world, entity, (rpg_name_list){0}, NULL)) == RPG_OK &&
      !RPG_SAME(entity, rpg_world_entity(self->world)))
    checked(self, rpg_list_buffs(self->world, entity, (rpg_name){0}, &left));
  expect(self, left.count == 0, "a clear leaves nothing behind");
}

static void tinker(chaos *self, rpg_entity_id entity) {
  rpg_effect_id buff = {0};
  checked(self, rpg_find_buff(self->world, entity, named(self, PICK(self, BUFFS)), &buff));
  const int64_t choice = RPG_IS_NULL(buff) ? -1 : roll(self, 3);
  const int64_t amount = roll(self, 3);
  if (choice == 0)
    checked(self, rpg_add_stacks(self->world, buff, (int32_t)amount - 1));
  else if (choice == 1)
    checked(self, rpg_set_remaining(self->world, buff, RPG_INT(amount)));
  else if (choice == 2)
    checked(self, rpg_set_paused(self->world, buff, amount == 0));
}

static void hurt(chaos *self, rpg_entity_id entity) {
  rpg_hit_def hit = rpg_default_hit_def();
  hit.amount = RPG_INT(roll(self, 4) == 0 ? 500 : 20);
  hit.source = anyone(self);
  checked(self, rpg_damage(self->world, entity, &hit, NULL));
}

static void strike(chaos *self, rpg_entity_id entity) {
  const rpg_name tag = named(self, PICK(self, HIT_TAGS));
  const rpg_damage_range range = {named(self, PICK(self, TYPES)), RPG_INT(5), RPG_INT(25)};
  rpg_hit_def hit = rpg_default_hit_def();
  hit.source = anyone(self);
  hit.tags = (rpg_name_list){&tag, (size_t)roll(self, 2)};
  hit.roll = true;
  hit.range_count = (size_t)roll(self, 2);
  hit.ranges = hit.range_count == 0 ? NULL : &range;
  checked(self, rpg_expected_damage(self->world, entity, &hit, NULL));
  checked(self, roll(self, 4) == 0 ? rpg_explain_damage(self->world, entity, &hit, NULL)
                                   : rpg_damage(self->world, entity, &hit, NULL));
}

static void use(chaos *self, rpg_entity_id entity) {
  const rpg_name ability = named(self, PICK(self, ABILITIES));
  rpg_target target = {.is_point = roll(self, 4) == 0};
  target.entity = target.is_point ? target.entity : anyone(self);
  const rpg_status foretold =
      checked(self, rpg_can_use_ability(self->world, entity, ability, &target, NULL));
  const rpg_status status =
      checked(self, rpg_use_ability(self->world, entity, ability, &target, NULL));
  expect(self, foretold == RPG_OK || status == foretold || RPG_IS_ERROR(status),
         "what cannot be used is refused, for the same reason");
}

static void train(chaos *self, rpg_entity_id entity) {
  const int64_t choice = roll(self, 6);
  if (choice == 0) {
    checked(self, rpg_interrupt(self->world, entity, NULL));
  } else if (choice == 1) {
    checked(self, rpg_reset_cooldown(self->world, entity, named(self, PICK(self, ABILITIES))));
  } else if (choice == 2) {
    checked(self, rpg_list_abilities(self->world, entity, NULL));
  } else {
    const rpg_name learned = named(self, ABILITIES[2 + roll(self, 2)]);
    checked(self, rpg_learn_ability(self->world, entity, learned, RPG_INT(roll(self, 4))));
  }
}

static void heal(chaos *self, rpg_entity_id entity) {
  rpg_heal_def def = rpg_default_heal_def();
  def.amount = RPG_INT(30);
  if (checked(self, rpg_heal(self->world, entity, &def, NULL)) == RPG_REFUSED_DEAD)
    checked(self, rpg_revive(self->world, entity, RPG_NONE));
}

static void assign(chaos *self, rpg_entity_id entity) {
  const rpg_name value = named(self, PICK(self, VALUES));
  checked(self, rpg_set(self->world, entity, value, RPG_INT(roll(self, 6))));
}

static void modify(chaos *self, rpg_entity_id entity) {
  rpg_modifier_def def = rpg_default_modifier_def();
  rpg_modifier_id modifier = {0};
  def.stat = PICK(self, STATS);
  def.formula = PICK(self, FORMULAS);
  def.when = roll(self, 2) == 0 ? NULL : PICK(self, CONDITIONS);
  rpg_text_list *const filters[] = {&def.only, &def.any_of, &def.none_of};
  const int64_t choice = roll(self, 12);
  if (choice < 3) {
    *filters[choice] = (rpg_text_list){&PICK(self, HIT_TAGS), 1};
  } else if (choice == 3) {
    def.formula = "target.armor / 4";
  } else if (choice == 4) {
    def.stat = NULL;
    def.tag = roll(self, 2) == 0 ? "cooldown" : "cost.spell";
  } else if (choice == 5) {
    def.stat = "cooldown_rate";
  }
  checked(self, rpg_modify(self->world, entity, (rpg_modifier_list){&def, 1}, NULL, &modifier));
  KEEP(self, modifier);
}

static void equip(chaos *self, rpg_entity_id entity) {
  const rpg_item_affix affix = {.name = named(self, "keen")};
  rpg_equip_def def = rpg_default_equip_def();
  def.item = (rpg_item){named(self, "sword"), RPG_ONE, &affix, (size_t)roll(self, 2)};
  def.slot = named(self, PICK(self, SLOTS));
  checked(self, roll(self, 3) == 0 ? rpg_unequip(self->world, entity, def.slot, NULL)
                                   : rpg_equip(self->world, entity, &def, NULL));
}

static void grant(chaos *self, rpg_entity_id entity) {
  const rpg_name trait = named(self, PICK(self, TRAITS));
  rpg_grant_id made = {0};
  checked(self, roll(self, 3) == 0
                    ? rpg_revoke(self->world, entity, trait, NULL)
                    : rpg_grant(self->world, entity, trait, (rpg_number_list){0}, &made));
  KEEP(self, made);
}

static void retag(chaos *self, rpg_entity_id entity) {
  checked(self, (roll(self, 2) == 0 ? rpg_add_tag : rpg_remove_tag)(self->world, entity,
                                                                    named(self, "unit")));
}

static void emit(chaos *self, rpg_entity_id entity) {
  const rpg_field field = {
      .name = named(self, "who"), .type = RPG_FIELD_ENTITY, .entity = anyone(self)};
  rpg_emit_def def = rpg_default_emit_def();
  rpg_timer_id timer = {0};
  def.fields = (rpg_field_list){&field, 1};
  if (roll(self, 2) == 0) {
    checked(self, rpg_emit(self->world, entity, named(self, "ping"), &def));
  } else {
    checked(self,
            rpg_emit_after(self->world, entity, RPG_INT(2), named(self, "ping"), &def, &timer));
    KEEP(self, timer);
  }
}

static void observe(chaos *self, rpg_entity_id entity) {
  const rpg_name stat = named(self, PICK(self, STATS));
  const int64_t choice = roll(self, 4);
  if (choice == 0) {
    rpg_watcher_id watcher = {0};
    checked(self, rpg_watch(self->world, entity, stat, self->callback, &watcher));
    KEEP(self, watcher);
  } else if (choice == 1) {
    rpg_display_def def = rpg_default_display_def();
    rpg_display_id display = {0};
    def.of = entity;
    def.text = "{hp} {attack}";
    checked(self, rpg_add_display(self->world, &def, &display));
    KEEP(self, display);
  } else if (choice == 2) {
    rpg_chase_def def = rpg_default_chase_def();
    def.target = PICK(self, FORMULAS);
    def.rate = "3";
    def.follow = roll(self, 2) == 0;
    checked(self, rpg_chase(self->world, entity, named(self, VALUES[roll(self, 4)]), &def));
  } else {
    checked(self, rpg_explain(self->world, entity, stat, NULL, NULL));
  }
}

static void relate(chaos *self, rpg_entity_id unused) {
  (void)unused;
  const int64_t team = roll(self, 3);
  const int64_t other = team + 1 + roll(self, 3);
  const rpg_relation wanted = (rpg_relation)roll(self, 3);
  rpg_relation found = wanted;
  if (checked(self, rpg_set_relation(self->world, RPG_INT(team), RPG_INT(other), wanted)) == RPG_OK)
    checked(self, rpg_get_relation(self->world, RPG_INT(other), RPG_INT(team), &found));
  expect(self, found == wanted, "a relation holds at once, and both ways");
}

static void query(chaos *self, rpg_entity_id entity) {
  rpg_area_def def = rpg_default_area_def();
  def.from = entity;
  def.radius = RPG_INT(roll(self, 6));
  def.toward.x = roll(self, 2) == 0 ? RPG_ONE : -RPG_ONE;
  *(roll(self, 2) == 0 ? &def.angle : &def.width) = RPG_INT(90);
  def.affects = (rpg_affects)roll(self, 4);
  def.limit = (size_t)roll(self, 4);
  rpg_entity_list found = {0};
  checked(self, rpg_query_area(self->world, &def, &found));
  expect(self, found.count <= def.limit, "a query keeps to its limit");
  for (size_t i = 0; i < found.count; i++) {
    expect(self,
           rpg_is_live(self->world, RPG_HANDLE(found.items[i])) &&
               !RPG_SAME(found.items[i], entity),
           "a query finds neither the despawned nor its origin");
  }
}

static void read_attack(void *attack, rpg_world *world, rpg_entity_id entity) {
  (void)rpg_get(world, entity, rpg_intern(world, "attack"), attack);
}

static void ask_what_if(chaos *self, rpg_entity_id entity) {
  const rpg_item_affix affix = {.name = named(self, "keen")};
  rpg_modifier_def modifier = rpg_default_modifier_def();
  modifier.stat = roll(self, 4) == 0 ? NULL : PICK(self, STATS);
  modifier.tag = modifier.stat == NULL ? "cooldown" : NULL;
  modifier.formula = PICK(self, FORMULAS);
  rpg_change changes[3];
  for (size_t i = 0; i < COUNT(changes); i++) {
    const rpg_change_kind kind = (rpg_change_kind)roll(self, RPG_CHANGE_MODIFY + 1);
    const char *name = kind <= RPG_CHANGE_UNEQUIP  ? PICK(self, SLOTS)
                       : kind <= RPG_CHANGE_REVOKE ? PICK(self, TRAITS)
                                                   : PICK(self, BUFFS);
    changes[i] = (rpg_change){.kind = kind, .name = named(self, name), .modifiers = {&modifier, 1}};
    changes[i].item = (rpg_item){named(self, "sword"), RPG_ONE, &affix, (size_t)roll(self, 2)};
    changes[i].source = anyone(self);
  }
  const rpg_change_list list = {changes, COUNT(changes)};
  const rpg_name attack = named(self, "attack");
  uint64_t before = 0;
  uint64_t after = 0;
  rpg_number supposed = 0;
  rpg_number listed = 0;
  rpg_stat_difference_list differences = {0};
  if (RPG_SAME(entity, rpg_world_entity(self->world)) ||
      checked(self, rpg_checksum(self->world, &before)) != RPG_OK ||
      checked(self, rpg_read_what_if(self->world, entity, list, read_attack, &supposed)) !=
          RPG_OK ||
      checked(self, rpg_get(self->world, entity, attack, &listed)) != RPG_OK ||
      checked(self, rpg_what_if(self->world, entity, list, &differences)) != RPG_OK)
    return;
  for (size_t i = 0; i < differences.count; i++)
    listed = RPG_SAME(differences.items[i].name, attack) ? differences.items[i].after : listed;
  expect(self, listed == supposed, "a what-if lists the stats that would differ");
  if (checked(self, rpg_checksum(self->world, &after)) == RPG_OK)
    expect(self, after == before, "a what-if leaves no trace");
}

static void act_on(chaos *self, rpg_entity_id entity) {
  static void (*const ACTIONS[])(chaos *, rpg_entity_id) = {spawn,
                                                            despawn,
                                                            apply,
                                                            apply,
                                                            apply,
                                                            apply,
                                                            remove_something,
                                                            remove_something,
                                                            dispel,
                                                            clear,
                                                            tinker,
                                                            hurt,
                                                            hurt,
                                                            heal,
                                                            heal,
                                                            assign,
                                                            assign,
                                                            modify,
                                                            equip,
                                                            grant,
                                                            retag,
                                                            emit,
                                                            observe,
                                                            strike,
                                                            use,
                                                            use,
                                                            use,
                                                            train,
                                                            relate,
                                                            query,
                                                            ask_what_if};
  PICK(self, ACTIONS)(self, entity);
}

void chaos_act(chaos *self) { act_on(self, anyone(self)); }

/* ---- Callbacks ---- */

static void follow_life_of_effect(chaos *self, const rpg_call *call) {
  const rpg_handle effect = RPG_HANDLE(call->effect);
  const uint32_t seen = rpg_attachment(self->world, effect);
  expect(self,
         seen == (call->ref == REF_START ? UNSEEN : STARTED) ||
             (seen == UNSEEN && self->was_loaded),
         "on_start comes first and on_finish last, once each");
  expect(self, call->ref != REF_OTHER || rpg_is_live(self->world, effect),
         "a finished effect is not visited");
  if (call->ref != REF_OTHER) {
    checked(self, rpg_attach(self->world, effect, call->ref == REF_START ? STARTED : FINISHED));
    ++*(call->ref == REF_START ? &self->starts : &self->finishes);
  }
}

/* Whether the run waits. */
static bool wait_at_random(chaos *self) {
  const rpg_condition_def until = {roll(self, 2) ? PICK(self, CONDITIONS) : NULL, self->callback};
  const rpg_number seconds = RPG_INT(roll(self, 4));
  bool holds = false;
  checked(self, rpg_own(self->world, PICK(self, self->handles)));
  switch (self->eagerness == 0 ? 0 : roll(self, 5)) {
  case 1:
    return checked(self, rpg_wait(self->world, seconds, (rpg_wait_mode)roll(self, 3))) == RPG_OK;
  case 2:
    return checked(self, rpg_wait_until(self->world, (rpg_condition_list){&until, 1}, seconds,
                                        &holds)) == RPG_OK &&
           !holds;
  case 3:
    return checked(self, rpg_wait_event(self->world, named(self, "ping"), anyone(self), seconds)) ==
           RPG_OK;
  default:
    return false;
  }
}

static void call_back(void *context, rpg_world *world, rpg_call *call) {
  chaos *self = context;
  self->calls++;
  self->deepest = ++self->depth > self->deepest ? self->depth : self->deepest;
  if (call->kind <= RPG_CALL_WATCH && !RPG_IS_NULL(call->effect))
    follow_life_of_effect(self, call);
  while (roll(self, 100) < self->eagerness)
    act_on(self, roll(self, 3) == 0 ? anyone(self) : call->entity);
  if (call->kind == RPG_CALL_HOOK && call->event != NULL && roll(self, 20) == 0)
    checked(self, rpg_event_cancel(world, call->event));
  call->result = roll(self, 2) == 0;
  self->runs_begun += call->kind == RPG_CALL_START;
  self->uses += call->kind == RPG_CALL_ABILITY;
  if (call->kind >= RPG_CALL_START && call->kind <= RPG_CALL_ABORT)
    self->runs_ended += call->kind == RPG_CALL_ABORT || !wait_at_random(self);
  self->depth--;
}

/* ---- Content ---- */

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

void chaos_begin(chaos *self) {
  effect_parts parts;
  self->callback = rpg_register_callback(self->world, call_back, self);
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

void chaos_end(chaos *self) {
  rpg_world *world = self->world;
  const rpg_entity_id global = rpg_world_entity(world);
  self->eagerness = 0;
  for (rpg_entity_list all = {0};
       rpg_list_entities(world, (rpg_name){0}, &all) == RPG_OK && all.count > 0;)
    checked(self, rpg_despawn(world, all.items[0]));
  checked(self, rpg_clear_buffs(world, global, (rpg_name_list){0}, NULL));
  for (size_t i = 0; i < 2; i++) {
    checked(self, rpg_unequip(world, global, named(self, SLOTS[i]), NULL));
    checked(self, rpg_revoke(world, global, named(self, TRAITS[i]), NULL));
  }
  /* Work that an overload has put off takes further ticks. */
  for (int quiet = 0, tick = 0; quiet < 10 && tick < 10000; tick++) {
    rpg_clear_reports(world);
    checked(self, rpg_tick(world));
    quiet = rpg_reports(world).count == 0 ? quiet + 1 : 0;
  }
}
