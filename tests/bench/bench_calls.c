/* Single calls from C over 10,000 entities, beside the least that a game could write for itself. */
#include "measure.h"

#include <stdlib.h>
#include <string.h>

enum { ENTITIES = 10000, MODIFIERS = 8, PASSES = 300 };

/* The hand-written entity. */
typedef struct plain_entity {
  double attack, base;
  int modifier_count;
  struct {
    rpg_operation operation;
    double value;
  } modifiers[MODIFIERS + 1];
} plain_entity;

typedef struct scene {
  rpg_runtime *runtime;
  rpg_world *world;
  rpg_name attack, buff;
  rpg_entity_id entities[ENTITIES];
  rpg_number values[ENTITIES];
  plain_entity plain[ENTITIES];
  volatile double sink;
} scene;

static void read_one_by_one(void *context) {
  scene *self = context;
  rpg_number sum = 0;
  for (int i = 0; i < ENTITIES; i++) {
    rpg_number value = 0;
    (void)rpg_get(self->world, self->entities[i], self->attack, &value);
    sum += value;
  }
  self->sink = (double)sum;
}

static void read_in_bulk(void *context) {
  scene *self = context;
  (void)rpg_get_many(self->world, (rpg_entity_list){self->entities, ENTITIES}, self->attack,
                     self->values);
}

static void read_plain(void *context) {
  scene *self = context;
  for (int i = 0; i < ENTITIES; i++)
    self->sink = self->plain[i].attack;
}

static void toggle_modifier(void *context) {
  scene *self = context;
  rpg_modifier_def def = rpg_default_modifier_def();
  def.stat = "attack";
  def.value = RPG_INT(3);
  for (int i = 0; i < ENTITIES; i++) {
    rpg_modifier_id modifier = {0};
    (void)rpg_modify(self->world, self->entities[i], (rpg_modifier_list){&def, 1}, NULL, &modifier);
    (void)rpg_get(self->world, self->entities[i], self->attack, &self->values[i]);
    (void)rpg_remove(self->world, RPG_HANDLE(modifier));
    (void)rpg_get(self->world, self->entities[i], self->attack, &self->values[i]);
  }
}

static double recompute(plain_entity *entity) {
  double add = entity->base;
  double inc = 1;
  for (int i = 0; i < entity->modifier_count; i++)
    *(entity->modifiers[i].operation == RPG_OP_ADD ? &add : &inc) += entity->modifiers[i].value;
  return entity->attack = add * inc;
}

static void toggle_plain(void *context) {
  scene *self = context;
  for (plain_entity *entity = self->plain; entity < self->plain + ENTITIES; entity++) {
    entity->modifiers[entity->modifier_count].operation = RPG_OP_ADD;
    entity->modifiers[entity->modifier_count++].value = 3;
    self->sink = recompute(entity);
    entity->modifier_count--;
    self->sink = recompute(entity);
  }
}

static void apply_to_all(void *context) {
  scene *self = context;
  for (int i = 0; i < ENTITIES; i++)
    (void)rpg_apply(self->world, self->entities[i], self->buff, NULL, NULL);
}

static void damage_all(void *context) {
  scene *self = context;
  rpg_hit_def hit = rpg_default_hit_def();
  hit.amount = RPG_INT(5);
  for (int i = 0; i < ENTITIES; i++)
    (void)rpg_damage(self->world, self->entities[i], &hit, NULL);
}

static void tick_a_second(void *context) { bench_ticks(((scene *)context)->runtime, 60); }

static double time_new_buffs(scene *self) {
  double best = 0;
  for (int pass = 0; pass < PASSES; pass++) {
    for (int i = 0; i < ENTITIES; i++)
      bench_must(self->world, rpg_remove_buff(self->world, self->entities[i], self->buff, NULL));
    const double start = bench_now();
    apply_to_all(self);
    const double taken = (bench_now() - start) * 1e9 / ENTITIES;
    best = pass == 0 || taken < best ? taken : best;
  }
  return best;
}

int main(void) {
  rpg_runtime *runtime = bench_runtime(
      "rpg.stat('attack', { base = 10 })\n"
      "rpg.resource('hp', { max = 1e9, life = true })\n"
      "rpg.buff('poison', { duration = 1e6, period = 1, damage = { amount = 5 } })\n"
      "for _ = 1, 10000 do\n"
      "  local e = rpg.spawn('unit')\n"
      "  for _ = 1, 4 do e:modify { 'attack', add = 2 }; e:modify { 'attack', inc = 0.1 } end\n"
      "end\n");
  scene *self = calloc(1, sizeof *self);
  rpg_entity_list all = {0};
  if (self == NULL)
    return 2;
  self->runtime = runtime;
  self->world = rpg_runtime_world(runtime);
  self->attack = rpg_intern(self->world, "attack");
  self->buff = rpg_intern(self->world, "poison");
  bench_must(self->world, rpg_list_entities(self->world, (rpg_name){0}, &all));
  memcpy(self->entities, all.items, sizeof self->entities);
  for (plain_entity *entity = self->plain; entity < self->plain + ENTITIES; entity++) {
    for (entity->base = 10; entity->modifier_count < MODIFIERS; entity->modifier_count++) {
      const bool adds = entity->modifier_count % 2 == 0;
      entity->modifiers[entity->modifier_count].operation = adds ? RPG_OP_ADD : RPG_OP_INC;
      entity->modifiers[entity->modifier_count].value = adds ? 2 : 0.1;
    }
  }

#define OVER_ALL(function) ((bench_case){function, self, ENTITIES})
  bench_ratio("cached stat, rpg_get / plain array", OVER_ALL(read_one_by_one), OVER_ALL(read_plain),
              3);
  bench_ratio("cached stat, rpg_get_many / plain array", OVER_ALL(read_in_bulk),
              OVER_ALL(read_plain), 3);
  bench_ratio("a modifier on and off among 8 / hand-written", OVER_ALL(toggle_modifier),
              OVER_ALL(toggle_plain), 2);
  bench_figure("instant damage", bench_time(OVER_ALL(damage_all)), "ns", 0);
  bench_figure("a new buff", time_new_buffs(self), "ns", 0);
  bench_figure("a refresh", bench_time(OVER_ALL(apply_to_all)), "ns", 0);
  bench_figure("a tick with a periodic buff on each",
               bench_time((bench_case){tick_a_second, self, 60}) / 1000, "us", 0);
  /* Had the buffs run out, the ticks would have been idle ones. */
  bench_run(runtime, "for _, e in ipairs(rpg.entities()) do assert(e:buff('poison')) end");
  rpg_runtime_destroy(runtime);
  free(self);
  return bench_verdict();
}
