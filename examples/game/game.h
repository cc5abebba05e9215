/* The Crypt's simulation: a runtime, the keys that go into it, and the past to rewind to. */
#ifndef CRYPT_GAME_H
#define CRYPT_GAME_H

#include <rpg/rpg.h>

enum { MAP_WIDTH = 24, MAP_HEIGHT = 14, REWIND_TICKS = 10 * 60 };
enum { HERO = 1 }; /* its number: it is spawned first */

typedef struct keys {
  bool left, right, up, down, attack, take, rewind;
} keys;

/* The latest hit on an entity. It is a component, so its flash and its number rewind too. */
typedef struct wound {
  int64_t tick;
  rpg_number amount;
} wound;

typedef struct game {
  rpg_runtime *runtime;
  rpg_world *world;
  struct {
    rpg_name hp, wound;
  } names;
  rpg_snapshot *past[REWIND_TICKS]; /* the world after tick t is at t % REWIND_TICKS */
  bool is_rewinding;
  struct rpg_workbench *workbench; /* tuning.h; or null */
} game;

/* Ends the program, with the world's message, if `status` is an error. */
void check(const game *crypt, rpg_status status);

void open_game(game *crypt, const char *script);
void close_game(game *crypt);
void forget_past(game *crypt);
/* One tick forwards or, while the key is held, two back. */
void step_game(game *crypt, keys held);
bool is_wall(int column, int row);

#endif
