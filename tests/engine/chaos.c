/* The random actions of the chaos world, and the callbacks that take them. */
#include "chaos_parts.h"

#include <rpg/internal/script.h>
#include <string.h>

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

static void read_value(void *context, rpg_world *world, rpg_entity_id entity) {
  rpg_named_number *wanted = context;
  (void)rpg_get(world, entity, wanted->name, &wanted->value);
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
  const rpg_change_list list = {changes, roll(self, 2) == 0 ? 1 : COUNT(changes)};
  const rpg_name attack = named(self, "attack");
  uint64_t before = 0;
  uint64_t after = 0;
  rpg_named_number supposed = {attack, 0};
  rpg_named_number listed = {attack, 0};
  rpg_stat_difference_list differences = {0};
  if (RPG_SAME(entity, rpg_world_entity(self->world)) ||
      checked(self, rpg_checksum(self->world, &before)) != RPG_OK ||
      checked(self, rpg_read_what_if(self->world, entity, list, read_value, &supposed)) != RPG_OK ||
      checked(self, rpg_read_what_if(self->world, entity, (rpg_change_list){0}, read_value,
                                     &listed)) != RPG_OK ||
      checked(self, rpg_what_if(self->world, entity, list, &differences)) != RPG_OK)
    return;
  for (size_t i = 0; i < differences.count; i++)
    if (RPG_SAME(differences.items[i].name, attack))
      listed.value = differences.items[i].after;
  expect(self, listed.value == supposed.value, "a what-if lists the stats that would differ");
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

/* ---- Beginning and ending ---- */

void chaos_begin(chaos *self) {
  self->callback = rpg_register_callback(self->world, call_back, self);
  chaos_define(self);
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
