/* --realtime: keeps ticks to the clock, and shows displays between them. A terminal has them in a
 * panel below the output; anything else gets a line for each change. */
#ifndef RPGRUN_PACER_H
#define RPGRUN_PACER_H

#include "rpg/world.h"

typedef struct pacer pacer;

pacer *open_pacer(rpg_world *world);
/* Returns when the next tick is due. All three ignore null. */
void keep_pace(pacer *pacing);
/* No tick follows for now: shows the displays as they stand, and leaves them on the screen. */
void rest_pacer(pacer *pacing);
void close_pacer(pacer *pacing);

#endif
