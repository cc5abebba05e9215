/* The allocation check for a call that grows by rounds, and can take far more than the world holds:
 * an explanation has a line for each use of a definition. */
#ifndef RPG_GROWTH_H
#define RPG_GROWTH_H

#include "base/region.h"
#include "base/text.h"

typedef struct rpg_growth {
  size_t unchecked_end; /* the zone may reach this many bytes on the headroom alone */
  rpg_status status;    /* RPG_ERROR_LIMIT from the first refusal on */
} rpg_growth;

rpg_growth rpg_growth_begin(const rpg_world *world);
/* Whether another round may run. `size` is what it takes, if that can be more than the headroom.
 * The first 64 KiB are never refused, so an ordinary call is done whole even at the limit. */
bool rpg_may_grow(rpg_world *world, rpg_growth *growth, size_t size);
/* Moves a text into the region, and frees it. "" if that is refused. */
const char *rpg_keep_text(rpg_world *world, rpg_growth *growth, rpg_region *region, rpg_text *text);
/* Gives the status. After a refusal it empties the region, which holds the unfinished result. */
rpg_status rpg_end_result(rpg_world *world, const rpg_growth *growth, rpg_region *region);

#endif
