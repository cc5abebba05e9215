/* Does the same random things to the engine and to the naive model, and compares the two. */
#include "reference.h"

#include "core/definitions.h"
#include "sim/stats/change.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { STEPS_PER_WORLD = 250, VARIABLES = 2, FLAG_EVERY = 7, ITEMS = 2, RECENT_READS = 8 };

static const char *const TAGS[] = {"fire", "spell", "fire.blue"};
static const model_tags TAG_WITH_PARENTS[] = {1, 2, 4 | 1};
static const char *const SLOTS[] = {NULL, "hand", "neck"};

/* The tags are bits, by their place in TAGS. The world as a target stands for none. */
typedef struct situated_read {
  int who, value, tags, target;
  rpg_number base;
} situated_read;

typedef struct trial {
  model model;
  situated_read recent_reads[RECENT_READS]; /* made again and again, to be served from the cache */
  rpg_world *world;
  rpg_entity_id ids[MODEL_ENTITIES];
  rpg_callback callback;
  model_modifiers buffs[MODEL_BUFFS], items[ITEMS], affixes[ITEMS];
  model_calls calls; /* those that the engine made in this tick */
  bool is_chain;     /* each stat reads the one before it */
  uint64_t seed, call_counts[RPG_CALL_ABORT + 1];
  int step;
} trial;

/* What a formula may name, beyond the values; each includes those before it. */
typedef enum reach { IN_STAT, IN_MODIFIER, IN_EFFECT, IN_RULE } reach;

static int roll(trial *self, int sides) {
  return (int)rpg_random_between(self->world, 0, sides - 1);
}

static void must(const trial *self, rpg_status status) {
  if (status != RPG_OK) {
    fail_msg("seed %d, step %d: %s: %s", (int)self->seed, self->step, rpg_status_name(status),
             rpg_error_message(self->world));
  }
}

#define TEXT(self, ...) rpg_region_format(&(self)->model.region, __VA_ARGS__)

static rpg_name name_of(trial *self, char letter, int number) {
  char text[16];
  snprintf(text, sizeof text, "%c%d", letter, number);
  return rpg_intern(self->world, text);
}

static const char *text_of(const rpg_formula *formula) { return formula ? formula->text : NULL; }

/* ---- Random formulas ---- */

/* Half of all picks are among the first few, so that modifiers meet. */
static int any_value(trial *self, bool flag) {
  for (;;) {
    const int count = self->model.value_count;
    const int value = roll(self, count > 9 && roll(self, 2) ? 9 : count);
    if ((self->model.values[value].kind == RPG_VALUE_FLAG) == flag)
      return value;
  }
}

static int any_stat(trial *self) {
  const int value = any_value(self, false);
  return value < VARIABLES ? VARIABLES : value;
}

static rpg_number any_number(trial *self) {
  return roll(self, 100) == 0 ? RPG_NUMBER_MAX : (roll(self, 31) - 10) * (RPG_ONE / 3);
}

static const char *operand(trial *self, reach where) {
  const int choice = roll(self, 12);
  if (choice < 2 && where == IN_EFFECT)
    return choice == 0 ? "stacks" : "p";
  if (choice < 2 && where == IN_RULE)
    return "pool";
  if (choice == 2 && where != IN_STAT)
    return TEXT(self, "stacks_of('b%d')", roll(self, MODEL_BUFFS));
  if (choice == 3 && self->model.value_count > VARIABLES) {
    const int stat = any_stat(self);
    return TEXT(self, "%s('v%d')", roll(self, 2) ? "flat" : "inc", stat);
  }
  if (choice < 6)
    return TEXT(self, "%d.25", roll(self, 4));
  const int value = any_value(self, false);
  const bool of_target = choice == 7 && (where == IN_MODIFIER || where == IN_EFFECT);
  return TEXT(self, "%sv%d", choice == 6 ? "world." : of_target ? "target." : "", value);
}

static const char *condition(trial *self, reach where) {
  const int choice = roll(self, 6);
  if (choice == 0 && where != IN_STAT)
    return TEXT(self, "has('b%d')", roll(self, MODEL_BUFFS));
  if (choice == 1 && self->model.value_count > FLAG_EVERY)
    return TEXT(self, "not v%d", any_value(self, true));
  if (choice == 2)
    return TEXT(self, "%s or v0 > 2", condition(self, where));
  /* What is stored has a no-notify range (sim/stats/cell.h), so it is compared often, and in
   * every way.
   */
  static const char *const COMPARISONS[] = {"<", "<=", ">", ">=", "==", "~="};
  const char *stored =
      where == IN_RULE && roll(self, 4) ? "pool" : TEXT(self, "v%d", roll(self, VARIABLES));
  const char *left = choice < 5 ? stored : operand(self, where);
  const char *comparison = COMPARISONS[roll(self, RPG_COUNT(COMPARISONS))];
  return TEXT(self, "%s %s %s", left, comparison, operand(self, where));
}

static const char *amount(trial *self, reach where) {
  const char *left = operand(self, where);
  const char *right = operand(self, where);
  switch (roll(self, 6)) {
  case 0:
    return TEXT(self, "%s - %s", left, right);
  case 1:
    return TEXT(self, "%s / 7 * min(%s, 3)", left, right);
  case 2:
    return TEXT(self, "pick(%s, %s, %s)", condition(self, where), left, right);
  case 3:
    return TEXT(self, "%d / 7", roll(self, 20) - 8);
  default:
    return left;
  }
}

static const rpg_formula *compiled(trial *self, const char *text) {
  const rpg_formula *formula = model_compile(&self->model, text);
  assert_non_null(formula);
  return formula;
}

/* ---- Random definitions ---- */

static void declare_value(trial *self) {
  const int index = self->model.value_count;
  const char *name = TEXT(self, "v%d", index);
  model_value value = {.kind = RPG_VALUE_STAT};
  if (index < VARIABLES) {
    value.kind = RPG_VALUE_VARIABLE;
    must(self,
         rpg_define_variable(self->world,
                             &(rpg_variable_def){.size = sizeof(rpg_variable_def), .name = name}));
  } else if (index % FLAG_EVERY == 0) {
    value.kind = RPG_VALUE_FLAG;
    value.base = compiled(self, roll(self, 2) ? "false" : condition(self, IN_STAT));
    must(self, rpg_define_flag(self->world, &(rpg_flag_def){.size = sizeof(rpg_flag_def),
                                                            .name = name,
                                                            .base = value.base->text}));
  } else {
    const int tag = roll(self, 12);
    const int previous = index - 1 - (index % FLAG_EVERY == 1);
    const char *base = amount(self, IN_STAT);
    value.base = compiled(self, self->is_chain ? TEXT(self, "v%d / 2 + %s", previous, base) : base);
    value.min = roll(self, 6) == 0 ? compiled(self, amount(self, IN_STAT)) : NULL;
    value.max = roll(self, 6) == 0 ? compiled(self, amount(self, IN_STAT)) : NULL;
    value.round = (rpg_rounding)(roll(self, 3) == 0 ? roll(self, 4) : 0);
    value.tags = tag < 3 ? TAG_WITH_PARENTS[tag] : 0;
    const rpg_stat_def def = {.size = sizeof def,
                              .name = name,
                              .base = value.base->text,
                              .min = text_of(value.min),
                              .max = text_of(value.max),
                              .round = value.round,
                              .tags = {&TAGS[tag % 3], tag < 3}};
    must(self, rpg_define_stat(self->world, &def));
  }
  self->model.values[self->model.value_count++] = value;
  for (int i = 0; i < MODEL_ENTITIES; i++)
    self->model.entities[i].stored[index] = index < VARIABLES ? 0 : RPG_NONE;
}

/* Mostly none; else one or two. */
static rpg_text_list any_filter(trial *self, int rarity, model_tags *tags) {
  const int first = roll(self, rarity);
  const int count = first > 2 ? 0 : 1 + (first < 2 && roll(self, 3) == 0);
  *tags = count == 0 ? 0 : ((1U << count) - 1) << first;
  return (rpg_text_list){&TAGS[first % 3], (size_t)count};
}

static model_modifier any_modifier(trial *self, reach where, bool on_item, rpg_modifier_def *def) {
  static const rpg_operation COMMON[] = {RPG_OP_ADD, RPG_OP_ADD, RPG_OP_INC, RPG_OP_MORE};
  const bool on_flag = roll(self, 8) == 0;
  const int tag = on_flag ? 3 : roll(self, 20);
  model_modifier made = {.tag = tag < 3 ? 1U << tag : 0};
  made.stat = on_flag   ? any_value(self, true)
              : on_item ? VARIABLES + roll(self, 2)
                        : any_stat(self);
  made.operation =
      roll(self, 2) ? COMMON[roll(self, 4)] : (rpg_operation)roll(self, RPG_OPERATIONS);
  made.operation = on_flag ? RPG_OP_SET : made.operation;
  made.item_scope =
      on_item && (made.operation == RPG_OP_INC || made.operation == RPG_OP_MORE) && roll(self, 3);
  if (!on_flag && !made.item_scope &&
      (made.operation == RPG_OP_MORE || made.operation == RPG_OP_SET))
    made.part = (rpg_part)roll(self, 3);
  made.formula = compiled(self, (on_flag ? condition : amount)(self, where));
  made.when = roll(self, 4) == 0 ? compiled(self, condition(self, where)) : NULL;
  made.priority = RPG_INT(roll(self, 4) == 0);
  *def = (rpg_modifier_def){.size = sizeof *def,
                            .stat = tag < 3 ? NULL : TEXT(self, "v%d", made.stat),
                            .tag = tag < 3 ? TAGS[tag] : NULL,
                            .operation = made.operation,
                            .formula = made.formula->text,
                            .when = text_of(made.when),
                            .part = made.part,
                            .item_scope = made.item_scope,
                            .priority = made.priority};
  def->only = any_filter(self, 16, &made.only);
  def->any_of = any_filter(self, 24, &made.any_of);
  def->none_of = any_filter(self, 24, &made.none_of);
  return made;
}

static rpg_modifier_list any_modifiers(trial *self, reach where, bool on_item,
                                       model_modifiers *list) {
  rpg_modifier_def *defs = RPG_REGION_NEW(&self->model.region, rpg_modifier_def, MODEL_MODIFIERS);
  list->count = on_item ? MODEL_MODIFIERS : 1 + roll(self, MODEL_MODIFIERS);
  for (int i = 0; i < list->count; i++)
    list->items[i] = any_modifier(self, where, on_item, &defs[i]);
  return (rpg_modifier_list){defs, (size_t)list->count};
}

static void fill_effect(trial *self, char letter, int number, rpg_effect_def *def,
                        model_modifiers *list) {
  static const rpg_param_def PARAM = {.size = sizeof PARAM, .name = "p", .value = RPG_ONE};
  def->name = TEXT(self, "%c%d", letter, number);
  def->params = &PARAM;
  def->param_count = 1;
  def->modifiers = any_modifiers(self, IN_EFFECT, letter != 'b', list);
}

static void define_effects(trial *self) {
  for (int i = 0; i < MODEL_BUFFS; i++) {
    rpg_buff_def buff = rpg_default_buff_def();
    fill_effect(self, 'b', i, &buff.effect, &self->buffs[i]);
    buff.max_stacks = TEXT(self, "%d", MODEL_MAX_STACKS);
    buff.refresh = RPG_REFRESH_RESTART;
    must(self, rpg_define_buff(self->world, &buff));
  }
  for (int i = 0; i < ITEMS; i++) {
    rpg_item_def item = rpg_default_item_def();
    rpg_affix_def affix = rpg_default_affix_def();
    fill_effect(self, 'i', i, &item.effect, &self->items[i]);
    fill_effect(self, 'a', i, &affix.effect, &self->affixes[i]);
    must(self, rpg_define_item(self->world, &item));
    must(self, rpg_define_affix(self->world, &affix));
  }
}

static void define_rule(trial *self) {
  const int index = self->model.rule_count++;
  model_rule *rule = &self->model.rules[index];
  rule->on_world = roll(self, 4) == 0;
  rule->loop = roll(self, 3) == 0;
  rule->when[0] = compiled(self, condition(self, IN_RULE));
  rule->when[1] = roll(self, 3) == 0 ? compiled(self, condition(self, IN_RULE)) : NULL;
  rule->until = compiled(self, condition(self, IN_RULE));
  rule->variable = roll(self, VARIABLES);
  rule->wait = (model_wait)roll(self, 4);
  rule->ticks = 1 + roll(self, 8);
  const rpg_condition_def when[] = {{.formula = text_of(rule->when[0])},
                                    {.formula = text_of(rule->when[1])}};
  rpg_rule_def def = rpg_default_rule_def();
  def.name = TEXT(self, "r%d", index);
  def.each = rule->on_world ? NULL : RPG_EVERY_ENTITY;
  def.when = (rpg_condition_list){when, rule->when[1] == NULL ? 1 : 2};
  def.loop = rule->loop;
  def.run = (rpg_callback){self->callback.handler, (uint32_t)index};
  must(self, rpg_define_rule(self->world, &def));
}

static void run_rule(void *context, rpg_world *world, rpg_call *call) {
  trial *self = context;
  const model_rule *rule = &self->model.rules[call->ref];
  rpg_entity_info subject;
  must(self, rpg_inspect_entity(world, call->entity, &subject));
  assert_true(self->calls.count < MODEL_CALLS);
  self->calls.items[self->calls.count++] =
      (model_call){(int)call->ref, (int)subject.number, call->kind, call->result};
  self->call_counts[call->kind]++;
  if (call->kind != RPG_CALL_START)
    return;
  must(self, rpg_set(world, call->entity, name_of(self, 'v', rule->variable),
                     RPG_INT(rpg_now(world) % 5)));
  if (rule->wait == MODEL_WAIT_UNTIL) {
    const rpg_condition_def until = {.formula = rule->until->text};
    must(self, rpg_wait_until(world, (rpg_condition_list){&until, 1}, RPG_INT(rule->ticks), NULL));
  } else if (rule->wait != MODEL_NO_WAIT) {
    must(self, rpg_wait(world, RPG_INT(rule->ticks), (rpg_wait_mode)(rule->wait - MODEL_WAIT)));
  }
}

/* ---- Steps: each changes both, and leaves the model to be settled ---- */

static model_holder *add_holder(trial *self, model_entity *entity, const model_modifiers *list) {
  model_holder *holder = &entity->holders[entity->holder_count++];
  *holder = (model_holder){.modifiers = *list,
                           .buff = -1,
                           .stacks = 1,
                           .param = RPG_ONE,
                           .serial = ++self->model.serial};
  return holder;
}

static void assign(trial *self, model_entity *entity, rpg_entity_id id) {
  const int value = roll(self, 2) ? roll(self, VARIABLES) : any_stat(self);
  const rpg_number number = any_number(self);
  if (roll(self, 3) == 0) {
    entity->pool = number;
    must(self, rpg_set(self->world, id, rpg_intern(self->world, "pool"), number));
    return;
  }
  entity->stored[value] = number;
  must(self, (value < VARIABLES ? rpg_set : rpg_set_base)(self->world, id,
                                                          name_of(self, 'v', value), number));
}

static void modify(trial *self, model_entity *entity, rpg_entity_id id) {
  model_modifiers list;
  rpg_modifier_id made;
  must(self,
       rpg_modify(self->world, id, any_modifiers(self, IN_MODIFIER, false, &list), NULL, &made));
  add_holder(self, entity, &list)->handle = RPG_HANDLE(made);
}

static void apply(trial *self, model_entity *entity, rpg_entity_id id) {
  const int buff = roll(self, MODEL_BUFFS);
  const int ticks = 1 + roll(self, 12);
  const rpg_named_number param = {rpg_intern(self->world, "p"), any_number(self)};
  rpg_apply_def def = rpg_default_apply_def();
  rpg_effect_id made;
  def.duration = RPG_INT(ticks);
  def.params = (rpg_number_list){&param, (size_t)roll(self, 2)};
  must(self, rpg_apply(self->world, id, name_of(self, 'b', buff), &def, &made));
  model_holder *holder = entity->holders;
  while (holder < entity->holders + entity->holder_count && holder->buff != buff)
    holder++;
  if (holder == entity->holders + entity->holder_count)
    add_holder(self, entity, &self->buffs[buff])->buff = buff;
  else if (holder->stacks < MODEL_MAX_STACKS)
    holder->stacks++;
  holder->param = def.params.count > 0 ? param.value : holder->param;
  holder->expiry = self->model.now + ticks;
  holder->handle = RPG_HANDLE(made);
}

static void change_gear(trial *self, model_entity *entity, rpg_entity_id id) {
  const int slot = 1 + roll(self, 2);
  const int base = roll(self, ITEMS + 1);
  const int affix_number = roll(self, ITEMS);
  const rpg_named_number param = {rpg_intern(self->world, "p"), any_number(self)};
  const rpg_item_affix affix = {name_of(self, 'a', affix_number), {&param, 1}};
  rpg_equip_def def = rpg_default_equip_def();
  def.item = (rpg_item){name_of(self, 'i', base), RPG_ONE, &affix, 1};
  def.slot = rpg_intern(self->world, SLOTS[slot]);
  for (int held = entity->holder_count - 1; held >= 0; held--)
    if (entity->holders[held].slot == slot)
      model_remove_holder(entity, held);
  if (base == ITEMS) {
    must(self, rpg_unequip(self->world, id, def.slot, NULL));
    return;
  }
  must(self, rpg_equip(self->world, id, &def, NULL));
  add_holder(self, entity, &self->items[base])->slot = slot;
  model_holder *holder = add_holder(self, entity, &self->affixes[affix_number]);
  holder->slot = slot;
  holder->param = param.value;
}

static void take_away(trial *self, model_entity *entity, rpg_entity_id id) {
  (void)id;
  const int held = roll(self, entity->holder_count);
  if (entity->holder_count > 0 && entity->holders[held].slot == 0) {
    must(self, rpg_remove(self->world, entity->holders[held].handle));
    model_remove_holder(entity, held);
  }
}

static void tick(trial *self) {
  self->calls.count = 0;
  must(self, rpg_tick(self->world));
  const model_calls expected = model_tick(&self->model);
  bool agree = expected.count == self->calls.count;
  for (int i = 0; agree && i < expected.count; i++) {
    const model_call a = expected.items[i];
    const model_call b = self->calls.items[i];
    agree = a.rule == b.rule && a.entity == b.entity && a.kind == b.kind && a.result == b.result;
  }
  if (!agree)
    fail_msg("seed %d, step %d: the runs differ", (int)self->seed, self->step);
}

static void take_step(trial *self) {
  static void (*const CHANGES[])(trial *, model_entity *, rpg_entity_id) = {
      assign, assign, assign, modify, modify, apply, apply, change_gear, take_away, take_away};
  const int choice = roll(self, 40);
  const int who = roll(self, MODEL_ENTITIES);
  model_entity *entity = &self->model.entities[who];
  if (choice < 12) {
    tick(self);
  } else if (choice == 12 && self->model.value_count < MODEL_VALUES) {
    declare_value(self);
  } else if (choice == 14 && self->seed % 3 == 0) {
    /* As a lack of memory would; it must not show. */
    rpg_shed_cache(self->world, RPG_LOOK_UP(self->world, self->ids[who], RPG_OBJECT_ENTITY));
  } else if (choice == 13 && self->model.rule_count < MODEL_RULES) {
    define_rule(self);
  } else {
    const bool is_full = entity->holder_count > MODEL_HOLDERS - 2;
    (is_full ? take_away : CHANGES[roll(self, RPG_COUNT(CHANGES))])(self, entity, self->ids[who]);
  }
  model_settle(&self->model);
}

/* ---- Comparing ---- */

static void expect(const trial *self, const char *name, rpg_number actual, rpg_number expected) {
  if (actual != expected) {
    fail_msg("seed %d, step %d: %s is %f, not %f", (int)self->seed, self->step, name,
             rpg_number_to_double(actual), rpg_number_to_double(expected));
  }
}

static void compare_situated(trial *self, situated_read read, bool explains) {
  const rpg_name name = name_of(self, 'v', read.value);
  rpg_name names[RPG_COUNT(TAGS)];
  model_tags tags = 0;
  rpg_query_def query = rpg_default_query_def();
  query.tags.items = names;
  for (size_t i = 0; i < RPG_COUNT(TAGS); i++) {
    if ((read.tags >> i & 1) != 0) {
      names[query.tags.count++] = rpg_intern(self->world, TAGS[i]);
      tags |= TAG_WITH_PARENTS[i];
    }
  }
  query.base = read.base;
  query.target = read.target == 0 ? query.target : self->ids[read.target];
  model_entity *entities = self->model.entities;
  const rpg_number expected =
      model_get(&self->model, &entities[read.who], read.value, tags, read.base,
                read.target == 0 ? NULL : &entities[read.target]);
  rpg_number actual = 0;
  must(self, rpg_get_with(self->world, self->ids[read.who], name, &query, &actual));
  expect(self, rpg_name_text(self->world, name), actual, expected);
  if (explains) {
    rpg_explanation explanation;
    must(self, rpg_explain(self->world, self->ids[read.who], name, &query, &explanation));
    expect(self, rpg_name_text(self->world, name), explanation.value, expected);
  }
}

static situated_read any_situation(trial *self, int who, int value) {
  situated_read read = {who, value, roll(self, 1 << RPG_COUNT(TAGS)), 0, RPG_NONE};
  read.target = roll(self, 2) * roll(self, MODEL_ENTITIES);
  if (self->model.values[value].kind == RPG_VALUE_STAT && roll(self, 3) == 0)
    read.base = RPG_INT(7 * roll(self, 3));
  return read;
}

static void compare(trial *self, int who, int value) {
  model_entity *entity = &self->model.entities[who];
  const rpg_name name = name_of(self, 'v', value);
  const char *text = rpg_name_text(self->world, name);
  rpg_number actual = 0;
  must(self, rpg_get(self->world, self->ids[who], rpg_intern(self->world, "pool"), &actual));
  expect(self, "pool", actual, entity->pool);
  must(self, rpg_get(self->world, self->ids[who], name, &actual));
  expect(self, text, actual, model_get(&self->model, entity, value, 0, RPG_NONE, NULL));
  if (self->model.values[value].kind == RPG_VALUE_STAT && roll(self, 3) == 0)
    compare_situated(self, any_situation(self, who, value), true);
}

/* Mostly only a few values are read, so that changes also meet stale and missing caches. */
static void compare_some(trial *self) {
  const int values = self->model.value_count;
  const bool all = roll(self, 30) == 0;
  for (int left = all ? values * MODEL_ENTITIES : roll(self, 4); left > 0; left--) {
    const int which = all ? left - 1 : roll(self, values * MODEL_ENTITIES);
    compare(self, which / values, which % values);
  }
  for (int left = roll(self, 4); left > 0; left--) {
    situated_read *read = &self->recent_reads[roll(self, RECENT_READS)];
    if (read->value < VARIABLES || roll(self, 12) == 0) {
      const int who = roll(self, MODEL_ENTITIES);
      *read = any_situation(self, who, roll(self, 8) ? any_stat(self) : any_value(self, true));
    }
    compare_situated(self, *read, false);
  }
  must(self, all ? rpg_world_check(self->world) : RPG_OK);
}

static void populate(trial *self) {
  self->callback = rpg_register_callback(self->world, run_rule, self);
  self->is_chain = self->seed % 4 == 0;
  while (self->model.value_count < (self->is_chain ? MODEL_VALUES - 6 : 9))
    declare_value(self);
  rpg_resource_def pool = rpg_default_resource_def();
  /* Many stats are 0 or less, and a pool that is always empty crosses no level. */
  self->model.pool_max =
      compiled(self, TEXT(self, "v%d + %d", any_stat(self), self->seed % 5 ? 8 : 0));
  pool.name = "pool";
  pool.max = self->model.pool_max->text;
  pool.start = 0;
  must(self, rpg_define_resource(self->world, &pool));
  define_effects(self);
  rpg_spawn_def spawn = rpg_default_spawn_def();
  spawn.name = "unit";
  self->ids[0] = rpg_world_entity(self->world);
  for (int i = 1; i < MODEL_ENTITIES; i++) {
    define_rule(self);
    must(self, rpg_spawn(self->world, &spawn, &self->ids[i]));
  }
  model_settle(&self->model);
}

/* RPG_REFERENCE_STEPS asks for a longer run. */
static void the_engine_agrees_with_the_model(void **state) {
  (void)state;
  const char *wanted = getenv("RPG_REFERENCE_STEPS");
  const uint64_t steps = wanted == NULL ? 10000 : strtoull(wanted, NULL, 10);
  trial *self = test_malloc(sizeof *self);
  rpg_heap *heap = rpg_heap_create((uint64_t)16 << 20, NULL);
  uint64_t cyclic_reads = 0;
  uint64_t resumes = 0;
  uint64_t aborts = 0;
  for (uint64_t seed = 1; (seed - 1) * STEPS_PER_WORLD < steps; seed++) {
    rpg_world_def def = rpg_default_world_def();
    def.seed = seed;
    def.tick_rate = RPG_ONE;
    *self = (trial){.seed = seed, .model.region.zone = rpg_zone_create(heap)};
    assert_int_equal(rpg_world_create(&def, &self->world), RPG_OK);
    populate(self);
    for (; self->step < STEPS_PER_WORLD; self->step++) {
      take_step(self);
      compare_some(self);
    }
    assert_int_equal(rpg_reports(self->world).count, 0);
    cyclic_reads += self->model.cyclic_reads;
    resumes += self->call_counts[RPG_CALL_RESUME];
    aborts += self->call_counts[RPG_CALL_ABORT];
    rpg_world_destroy(self->world);
    rpg_zone_destroy(self->model.region.zone);
  }
  assert_true(cyclic_reads > steps && resumes > steps / 100 && aborts > steps / 1000);
  rpg_heap_destroy(heap);
  test_free(self);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_engine_agrees_with_the_model)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
