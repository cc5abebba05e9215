/* The least that a game does: load the rules, spawn, apply a buff, tick, and read a value. */
#include <rpg/rpg.h>

#include <stdio.h>
#include <stdlib.h>

static void show_log(void *context, rpg_log_level level, const char *message) {
  (void)context;
  fprintf(stderr, "%s: %s\n", level == RPG_LOG_ERROR ? "error" : "warning", message);
}

/* A refusal, such as a target that is immune, is part of play and no error. */
static void check(const rpg_runtime *runtime, rpg_status status) {
  if (RPG_IS_ERROR(status)) {
    fprintf(stderr, "%s\n", rpg_runtime_error_message(runtime));
    exit(EXIT_FAILURE);
  }
}

int main(int argc, char **argv) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.tick_rate = RPG_INT(1);
  def.log = show_log;
  rpg_runtime *runtime = NULL;
  check(NULL, rpg_runtime_create(&def, &runtime));
  check(runtime, rpg_runtime_run_file(runtime, argc > 1 ? argv[1] : "rules.lua"));

  rpg_world *world = rpg_runtime_world(runtime);
  const rpg_name hp = rpg_intern(world, "hp");
  const rpg_name attack = rpg_intern(world, "attack");

  rpg_spawn_def spawn = rpg_default_spawn_def();
  spawn.name = "Brenna";
  spawn.archetype = rpg_intern(world, "knight");
  rpg_entity_id hero;
  check(runtime, rpg_spawn(world, &spawn, &hero));
  check(runtime, rpg_apply(world, hero, rpg_intern(world, "poisoned"), NULL, NULL));

  for (int second = 1; second <= 5; second++) {
    check(runtime, rpg_runtime_tick(runtime));
    double life = 0, power = 0;
    check(runtime, rpg_get_double(world, hero, hp, &life));
    check(runtime, rpg_get_double(world, hero, attack, &power));
    printf("%ds: hp %g, attack %g\n", second, life, power);
  }

  rpg_runtime_destroy(runtime);
  return EXIT_SUCCESS;
}
