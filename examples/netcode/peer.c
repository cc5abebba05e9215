#include "peer.h"

#include <stdio.h>
#include <stdlib.h>

static void check(const peer *self, rpg_status status) {
  if (status != RPG_OK) {
    fprintf(stderr, "netcode: %s\n", rpg_error_message(self->world));
    exit(EXIT_FAILURE);
  }
}

void open_peer(peer *self, const char *script, uint32_t player) {
  *self = (peer){.player = player};
  check(self, rpg_runtime_create(NULL, &self->runtime));
  self->world = rpg_runtime_world(self->runtime);
  check(self, rpg_runtime_run_file(self->runtime, script));
  check(self, rpg_subscribe(self->world, RPG_NOTICE_EVENT, rpg_intern(self->world, "sound")));
}

void close_peer(peer *self) {
  for (int i = 0; i < WINDOW; i++)
    rpg_snapshot_release(self->before[i]);
  rpg_runtime_destroy(self->runtime);
}

uint64_t checksum_of(const peer *self) {
  uint64_t checksum = 0;
  check(self, rpg_checksum(self->world, &checksum));
  return checksum;
}

/* ---- Sounds ---- */

size_t times_played(const peer *self, uint64_t key) {
  size_t times = 0;
  for (size_t i = 0; i < self->played_count; i++)
    times += self->played[i] == key;
  return times;
}

/* A tick that is run again brings its old sounds, but may bring new ones: the key tells which. */
static void play_sounds(peer *self) {
  rpg_notice_list notices;
  check(self, rpg_poll(self->world, &notices));
  for (size_t i = 0; i < notices.count; i++) {
    const rpg_notice *sound = &notices.items[i];
    if (sound->resimulating && times_played(self, sound->key) > 0) {
      self->suppressed++;
    } else if (self->played_count < MAX_SOUNDS) {
      self->played[self->played_count++] = sound->key;
      self->played_late += sound->resimulating;
    }
  }
}

/* ---- Inputs ---- */

/* The runtime keeps it, and applies it whenever that tick is run. */
static void set_pad(peer *self, uint32_t player, int64_t tick, pad pressed) {
  const rpg_input_field fields[] = {
      {"walk", {.type = RPG_PLAIN_NUMBER, .number = RPG_INT(pressed.walk)}},
      {"strike", {.type = RPG_PLAIN_BOOLEAN, .number = pressed.strike}}};
  rpg_input_def input = rpg_default_input_def();
  input.tick = tick;
  input.player = player;
  input.entity = player + 1;
  input.name = "pad";
  input.fields = fields;
  input.field_count = sizeof fields / sizeof *fields;
  check(self, rpg_runtime_remove_inputs(self->runtime, tick, player));
  check(self, rpg_runtime_add_input(self->runtime, &input));
}

void receive_pad(peer *self, pad remote) {
  const int64_t tick = ++self->confirmed;
  const pad guess = self->guesses[tick % WINDOW];
  const bool was_run = tick <= rpg_now(self->world);
  if (was_run && self->first_wrong == 0 &&
      (guess.walk != remote.walk || guess.strike != remote.strike))
    self->first_wrong = tick;
  self->latest = remote;
  set_pad(self, 1 - self->player, tick, remote);
}

/* ---- Time ---- */

static void run_tick(peer *self) {
  const int64_t tick = rpg_now(self->world) + 1;
  if (tick > self->confirmed) { /* the guess: they still hold what they last held */
    self->guesses[tick % WINDOW] = self->latest;
    set_pad(self, 1 - self->player, tick, self->latest);
  }
  rpg_snapshot_release(self->before[tick % WINDOW]);
  check(self, rpg_take_snapshot(self->world, RPG_SNAPSHOT_BARE, &self->before[tick % WINDOW]));
  check(self, rpg_runtime_tick(self->runtime));
  play_sounds(self);
}

void repair_past(peer *self) {
  const int64_t present = rpg_now(self->world);
  if (self->first_wrong != 0) {
    check(self, rpg_restore(self->world, self->before[self->first_wrong % WINDOW], NULL));
    self->first_wrong = 0;
    self->rollbacks++;
  }
  while (rpg_now(self->world) < present)
    run_tick(self);
}

void advance_peer(peer *self, pad local) {
  repair_past(self);
  const int64_t tick = rpg_now(self->world) + 1;
  set_pad(self, self->player, tick, local);
  run_tick(self);
  check(self, rpg_runtime_forget_inputs(self->runtime, tick - WINDOW));
}

/* ---- Joining late ---- */

rpg_saved save_of(const peer *self) {
  rpg_saved save;
  check(self, rpg_save(self->world, &save));
  return save;
}

void receive_pads(peer *self, int64_t tick, pad first, pad second) {
  set_pad(self, 0, tick, first);
  set_pad(self, 1, tick, second);
  self->confirmed = tick;
}

void load_peer(peer *self, const rpg_saved *save) {
  check(self, rpg_load(self->world, save->text, save->size, NULL));
}

void catch_up(peer *self) {
  while (rpg_now(self->world) < self->confirmed)
    run_tick(self);
  check(self, rpg_runtime_forget_inputs(self->runtime, self->confirmed));
}
