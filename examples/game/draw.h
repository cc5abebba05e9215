/* Drawing the Crypt. It reads the world and keeps nothing, so a rewind needs no help from it. */
#ifndef CRYPT_DRAW_H
#define CRYPT_DRAW_H

#include "game.h"

#include <SDL.h>

enum {
  TILE = 20,
  SCREEN_WIDTH = MAP_WIDTH * TILE,
  FLOOR_HEIGHT = MAP_HEIGHT * TILE,
  SCREEN_HEIGHT = FLOOR_HEIGHT + 30
};

void draw_game(SDL_Renderer *renderer, const game *crypt);

#endif
