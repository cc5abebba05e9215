/* Everything that a game needs: the engine, and the runtime that runs its scripts. */
#ifndef RPG_RPG_H
#define RPG_RPG_H

#include "rpg/cache.h"
#include "rpg/engine.h"
#include "rpg/inputs.h"
#include "rpg/recordings.h"
#include "rpg/runtime.h"
#include "rpg/save_files.h"
#include "rpg/strings.h"

#endif
