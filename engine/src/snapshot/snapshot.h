/* A snapshot is an image of the world's block, and where in it the world lies. */
#ifndef RPG_SNAPSHOT_H
#define RPG_SNAPSHOT_H

#include "base/image.h"
#include "core/world.h"
#include "rpg/snapshots.h"

#include <stdatomic.h>

struct rpg_snapshot {
  atomic_size_t references;
  rpg_image *image;
  const rpg_world *world; /* an address in the image, never followed */
  int64_t now;
};

#endif
