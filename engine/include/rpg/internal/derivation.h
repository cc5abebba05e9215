/* Work on a file's bytes whose result depends on no world, and so can be shared between worlds. */
#ifndef RPG_DERIVATION_H
#define RPG_DERIVATION_H

#include "rpg/base.h"

/* Memory outside any world, which lasts as long as the result that lies in it. */
typedef struct rpg_result_memory {
  /* Zeroed. Null if there is none, or the result would be larger than the world's limit. */
  void *(*allocate)(void *context, size_t size);
  void *context;
} rpg_result_memory;

typedef struct rpg_derivation {
  /* Gives the result, which points only into `memory` and at constants, and is never changed again;
   * or null if memory is out. */
  const void *(*derive)(const struct rpg_derivation *self, rpg_result_memory memory);
  rpg_bytes input;
  rpg_bytes options; /* all else that the result depends on, but for the world's limits */
  void *context;
} rpg_derivation;

#endif
