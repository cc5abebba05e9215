/* Rollback netcode: two peers play a duel over a pretended network that is late and uneven. A third
 * world gets every pad in time. Both peers must end as it does, and play its every sound once. */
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
  while (receiver->confirmed < TICKS && arrival_of(sender, receiver->confirmed + 1) <= now) {
    receive_pad(receiver, pad_of(sender, receiver->confirmed + 1));
  }
}

static bool agrees(const peer *self, const peer *truth) {
  size_t once = 0;
  for (size_t i = 0; i < truth->played_count; i++) {
    once += times_played(self, truth->played[i]) == 1;
  }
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
  open_peer(&truth, argv[1], 0);
  for (uint32_t player = 0; player < PLAYERS; player++) {
    open_peer(&peers[player], argv[1], player);
  }

  for (int64_t tick = 1; tick <= TICKS; tick++) {
    receive_pad(&truth, pad_of(1, tick));
    advance_peer(&truth, pad_of(0, tick));
    for (uint32_t player = 0; player < PLAYERS; player++) {
      deliver(&peers[player], tick);
      advance_peer(&peers[player], pad_of(player, tick));
    }
  }

  printf("no lag: checksum %016" PRIx64 "\n", checksum_of(&truth));
  bool all_agree = true;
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
