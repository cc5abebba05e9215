/* Loading a save in a run that is being recorded. */
#ifndef RPGRUN_RECORDED_LOAD_H
#define RPGRUN_RECORDED_LOAD_H

#include "rpg/runtime.h"

/* Loads the save through an input, so that the recording holds it. */
rpg_status load_as_input(rpg_runtime *runtime, const char *path);

#endif
