#include "game.h"

#include <stdio.h>
#include <stdlib.h>

void check(const game *crypt, rpg_status status) {
  if (RPG_IS_ERROR(status)) {
    fprintf(stderr, "crypt: %s\n", rpg_error_message(crypt->world));
    rpg_runtime_destroy(crypt->runtime);
    exit(EXIT_FAILURE);
  }
}

/* ---- Walls: the one thing that scripts ask of the host ---- */

bool is_wall(int column, int row) {
  const bool is_pillar = (column == 6 || column == 17) && (row == 4 || row == 9);
  return is_pillar || column < 1 || column >= MAP_WIDTH - 1 || row < 1 || row >= MAP_HEIGHT - 1;
}

/* rpg.host.is_blocked(x, y): whether a body there would touch a wall. */
static void is_blocked(void *context, rpg_world *world, rpg_host_call *call) {
  (void)context, (void)world;
  const rpg_plain *at = call->arguments;
  if (call->argument_count != 2 || at[0].type != RPG_PLAIN_NUMBER ||
      at[1].type != RPG_PLAIN_NUMBER) {
    call->error = "is_blocked takes x and y";
    return;
  }
  const rpg_number radius = RPG_ONE * 2 / 5;
  bool blocked = false;
  for (int corner = 0; corner < 4; corner++) {
    blocked |= is_wall((int)((at[0].number + (corner < 2 ? radius : -radius)) / RPG_ONE),
                       (int)((at[1].number + (corner % 2 ? radius : -radius)) / RPG_ONE));
  }
  call->results[call->result_count++] = (rpg_plain){.type = RPG_PLAIN_BOOLEAN, .number = blocked};
}

/* ---- Beginning and end ---- */

static void print_log(void *context, rpg_log_level level, const char *message) {
  (void)context, (void)level;
  fprintf(stderr, "crypt: %s\n", message);
}

void open_game(game *crypt, const char *script) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.log = print_log;
  *crypt = (game){0};
  check(crypt, rpg_runtime_create(&def, &crypt->runtime));
  rpg_world *world = crypt->world = rpg_runtime_world(crypt->runtime);
  check(crypt, rpg_runtime_add_host_function(crypt->runtime, "is_blocked", is_blocked, NULL));
  check(crypt, rpg_runtime_run_file(crypt->runtime, script));
  /* Before the first snapshot, so that no restore goes back to when they were unknown. */
  crypt->names.hp = rpg_intern(world, "hp");
  crypt->names.wound = rpg_intern(world, "wound");
  check(crypt, rpg_subscribe(world, RPG_NOTICE_EVENT, rpg_intern(world, "took_damage")));
}

void forget_past(game *crypt) {
  for (int i = 0; i < REWIND_TICKS; i++) {
    rpg_snapshot_release(crypt->past[i]);
    crypt->past[i] = NULL;
  }
}

void close_game(game *crypt) {
  forget_past(crypt);
  rpg_runtime_destroy(crypt->runtime);
}

/* ---- Time ---- */

static rpg_input_field number_field(const char *name, int value) {
  return (rpg_input_field){name, {.type = RPG_PLAIN_NUMBER, .number = RPG_INT(value)}};
}

static void send_keys(game *crypt, keys held) {
  const rpg_input_field fields[] = {
      number_field("x", held.right - held.left), number_field("y", held.down - held.up),
      number_field("attack", held.attack), number_field("take", held.take)};
  rpg_input_def input = rpg_default_input_def();
  input.tick = rpg_now(crypt->world) + 1;
  input.entity = HERO;
  input.name = "keys";
  input.fields = fields;
  input.field_count = sizeof fields / sizeof *fields;
  check(crypt, rpg_runtime_add_input(crypt->runtime, &input));
}

static void mark_wounds(game *crypt) {
  rpg_notice_list notices;
  check(crypt, rpg_poll(crypt->world, &notices));
  for (size_t i = 0; i < notices.count; i++) {
    const rpg_notice *hit = &notices.items[i];
    const wound latest = {hit->tick, hit->event->amount};
    check(crypt,
          rpg_set_component(crypt->world, hit->entity, crypt->names.wound, &latest, sizeof latest));
  }
}

static void go_forwards(game *crypt, keys held) {
  rpg_snapshot **before = &crypt->past[rpg_now(crypt->world) % REWIND_TICKS];
  rpg_snapshot_release(*before);
  check(crypt, rpg_take_snapshot(crypt->world, RPG_SNAPSHOT_BARE, before));
  send_keys(crypt, held);
  check(crypt, rpg_runtime_tick(crypt->runtime));
  /* After a rewind the player presses new keys, so the old ones are not kept. */
  check(crypt, rpg_runtime_remove_inputs(crypt->runtime, rpg_now(crypt->world), 0));
  mark_wounds(crypt);
}

static void go_back(game *crypt) {
  const int64_t tick = rpg_now(crypt->world) - 1;
  const rpg_snapshot *earlier = tick < 0 ? NULL : crypt->past[tick % REWIND_TICKS];
  if (earlier != NULL && rpg_snapshot_now(earlier) == tick)
    check(crypt, rpg_restore(crypt->world, earlier, NULL));
}

void step_game(game *crypt, keys held) {
  crypt->is_rewinding = held.rewind;
  if (held.rewind) {
    go_back(crypt);
    go_back(crypt);
  } else {
    go_forwards(crypt, held);
  }
}
