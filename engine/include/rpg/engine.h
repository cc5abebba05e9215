/* The whole engine, for a game that needs no scripts. */
#ifndef RPG_ENGINE_H
#define RPG_ENGINE_H

#include "rpg/abilities.h"
#include "rpg/allocators.h"
#include "rpg/base.h"
#include "rpg/callbacks.h"
#include "rpg/combat.h"
#include "rpg/components.h"
#include "rpg/displays.h"
#include "rpg/effects.h"
#include "rpg/entities.h"
#include "rpg/events.h"
#include "rpg/frames.h"
#include "rpg/history.h"
#include "rpg/items.h"
#include "rpg/notices.h"
#include "rpg/reload.h"
#include "rpg/rules.h"
#include "rpg/saves.h"
#include "rpg/snapshots.h"
#include "rpg/text.h"
#include "rpg/triggers.h"
#include "rpg/values.h"
#include "rpg/what_if.h"
#include "rpg/world.h"

#endif
