/* The Crypt's pictures, by the name of an entity or a buff. */
#ifndef CRYPT_SPRITES_H
#define CRYPT_SPRITES_H

#include <SDL.h>

/* Centred on (x, y), with pixels `scale` wide. Where `tint` is not null, it is their one colour. */
void draw_sprite(SDL_Renderer *renderer, const char *name, int x, int y, int scale,
                 const SDL_Color *tint);

#endif
