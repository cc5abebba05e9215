/* Rollback netcode: two peers play a duel over a pretended network that is late and uneven. A third
 * world gets every pad in time. Both peers must end as it does, and play its every sound once.
 * In mid-fight a spectator joins from a save of that world, and must end the same too. */
#include "peer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t scramble(int64_t tick, uint32_t player) {
  const uint32_t mixed = (uint32_t)(tick * PLAYERS + player) * 2654435761U;
  return (mixed ^ mixed >> 15) * 2654435761U >> 16;
}

/* A player who changes their mind every few ticks. */
static pad pad_of(uint32_t player, int64_t tick) {
  const uint32_t whim = scramble(tick / (7 + 4 * player), player);
  return (pad){.walk = (int)(whim % 3) - 1, .strike = whim / 3 % 3 == 0};
}

/* From 3 to 10 ticks after it was sent. */
static int64_t arrival_of(uint32_t player, int64_t tick) {
  return tick + 3 + scramble(tick, player) % 8;
}

static void deliver(peer *receiver, int64_t now) {
  const uint32_t sender = 1 - receiver->player;
  while (receiver->confirmed < TICKS && arrival_of(sender, receiver->confirmed + 1) <= now)
    receive_pad(receiver, pad_of(sender, receiver->confirmed + 1));
}

enum { JOIN_TICK = 500, SAVE_DELAY = 45 };

typedef struct spectator {
  peer peer;
  rpg_saved save;
  int64_t saved_at; /* 0 until then */
} spectator;

/* The save must come from a world that has guessed no pad. Any tick would do; this takes one with a
 * sound, because the rule that made the sound is then in mid-wait. */
static void serve(spectator *self, const peer *truth, int64_t now, bool has_sound) {
  if (self->saved_at == 0) {
    if (now >= JOIN_TICK && has_sound) {
      self->save = save_of(truth);
      self->saved_at = now;
    }
    return;
  }
  receive_pads(&self->peer, now, pad_of(0, now), pad_of(1, now));
  if (now == self->saved_at + SAVE_DELAY) {
    load_peer(&self->peer, &self->save);
    rpg_saved_free(&self->save);
    printf("spectator: the save of tick %" PRId64 " comes after the pads of %" PRId64 " more\n",
           rpg_now(self->peer.world), self->peer.confirmed - rpg_now(self->peer.world));
  }
  if (now >= self->saved_at + SAVE_DELAY)
    catch_up(&self->peer);
}

static bool agrees(const peer *self, const peer *truth) {
  size_t once = 0;
  for (size_t i = 0; i < truth->played_count; i++)
    once += times_played(self, truth->played[i]) == 1;
  printf("peer %" PRIu32 ": checksum %016" PRIx64 " after %zu rollbacks\n", self->player,
         checksum_of(self), self->rollbacks);
  printf("  %zu of %zu sounds played once, %zu of all late; %zu repeats suppressed; %zu played on "
         "a wrong guess\n",
         once, truth->played_count, self->played_late, self->suppressed, self->played_count - once);
  return checksum_of(self) == checksum_of(truth) && once == truth->played_count &&
         rpg_reports(self->world).count == 0;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: netcode examples/netcode/duel.lua\n", stderr);
    return EXIT_FAILURE;
  }
  peer peers[PLAYERS];
  peer truth;
  spectator late = {0};
  open_peer(&truth, argv[1], 0);
  open_peer(&late.peer, argv[1], 0);
  for (uint32_t player = 0; player < PLAYERS; player++)
    open_peer(&peers[player], argv[1], player);

  for (int64_t tick = 1; tick <= TICKS; tick++) {
    const size_t sounds = truth.played_count;
    receive_pad(&truth, pad_of(1, tick));
    advance_peer(&truth, pad_of(0, tick));
    serve(&late, &truth, tick, truth.played_count > sounds);
    for (uint32_t player = 0; player < PLAYERS; player++) {
      deliver(&peers[player], tick);
      advance_peer(&peers[player], pad_of(player, tick));
    }
  }

  printf("no lag: checksum %016" PRIx64 "\n", checksum_of(&truth));
  printf("spectator: checksum %016" PRIx64 "\n", checksum_of(&late.peer));
  bool all_agree =
      checksum_of(&late.peer) == checksum_of(&truth) && rpg_reports(late.peer.world).count == 0;
  close_peer(&late.peer);
  for (uint32_t player = 0; player < PLAYERS; player++) {
    deliver(&peers[player], TICKS + WINDOW);
    repair_past(&peers[player]);
    all_agree &= agrees(&peers[player], &truth);
    close_peer(&peers[player]);
  }
  close_peer(&truth);
  puts(all_agree ? "in sync" : "OUT OF SYNC");
  return all_agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
