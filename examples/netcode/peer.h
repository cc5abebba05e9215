/* One player's machine: it guesses the other's pad, and rolls back when it guessed wrong. */
#ifndef NETCODE_PEER_H
#define NETCODE_PEER_H

#include <rpg/rpg.h>

enum { PLAYERS = 2, TICKS = 1200, WINDOW = 16, MAX_SOUNDS = 1024 };

typedef struct pad {
  int walk;
  bool strike;
} pad;

typedef struct peer {
  rpg_runtime *runtime;
  rpg_world *world;
  uint32_t player;
  rpg_snapshot *before[WINDOW]; /* tick t began from the one at t % WINDOW */
  pad guesses[WINDOW];          /* what tick t was run with for the other player, likewise */
  int64_t confirmed;            /* the last tick for which the other's pad has come */
  pad latest;                   /* that pad */
  int64_t first_wrong;          /* the first tick that was run with a wrong guess, or 0 */

  uint64_t played[MAX_SOUNDS]; /* keys; a real game forgets those older than WINDOW */
  size_t played_count, played_late, suppressed, rollbacks;
} peer;

/* Each ends the program, with a message, on an error. */
void open_peer(peer *self, const char *script, uint32_t player);
void close_peer(peer *self);
/* The other player's pad for the tick after `confirmed`. */
void receive_pad(peer *self, pad remote);
/* Runs again the ticks that were guessed wrong. */
void repair_past(peer *self);
/* Runs the next tick. It may be no more than WINDOW ticks ahead of `confirmed`. */
void advance_peer(peer *self, pad local);

/* For a peer that only watches: it is sent both pads, and guesses nothing. */
void receive_pads(peer *self, int64_t tick, pad first, pad second);
/* Keeps the pads that have come, since it does not set the clock back. */
void load_peer(peer *self, const rpg_saved *save);
/* Runs each tick whose pads have come. */
void catch_up(peer *self);

/* The caller frees it with rpg_saved_free(). */
rpg_saved save_of(const peer *self);
size_t times_played(const peer *self, uint64_t key);
uint64_t checksum_of(const peer *self);

#endif
