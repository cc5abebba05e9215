/* Lua's share of a run's footprint: the memory that the engine fetches before it resumes the run.
 */
#ifndef RPGL_FOOTPRINTS_H
#define RPGL_FOOTPRINTS_H

#include "base/binding.h"

/* As rpg_script's members of these names. */
void rpgl_run_places(void *binding, rpg_callback run, uint64_t state,
                     uintptr_t places[RPG_RUN_PLACES]);
void rpgl_attachment_footprint(void *binding, struct rpg_footprint *footprint, uint32_t attachment);

#endif
