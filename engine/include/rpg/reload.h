/* Replacing a module's definitions in a world that is in play.
 *
 * A reload is a transaction: begin it, make the module's definitions again, then commit or abandon
 * it. In between, the module's old definitions are hidden, so that it is defined as it was the
 * first time, and calls that change the world fail with RPG_ERROR_STATE. */
#ifndef RPG_RELOAD_H
#define RPG_RELOAD_H

#include "rpg/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The definitions that follow belong to `module`, which is any name. With null they belong to
 * none; or during a reload, to the module that is being reloaded. */
RPG_API rpg_status rpg_set_module(rpg_world *world, const char *module);

/* RPG_ERROR_STATE inside a callback or another reload. */
RPG_API rpg_status rpg_begin_reload(rpg_world *world, const char *module);
/* Ends the reload by putting the new definitions in force. If that is an error, such as dropping an
 * item that is worn, the reload has been abandoned.
 *
 * Live effects keep their ids, timers and stacks, and neither finish nor start. Buffs and traits
 * that are no longer defined finish. A script's waiting runs go on where their places are found.
 * The module's other waiting runs end, and its other true rules stay true. Values, events and
 * damage types keep their kind, and stay even if left out. */
RPG_API rpg_status rpg_commit_reload(rpg_world *world);
/* Ends the reload, if there is one, and leaves the old definitions in force. */
RPG_API void rpg_abandon_reload(rpg_world *world);
RPG_API bool rpg_is_reloading(const rpg_world *world);

#ifdef __cplusplus
}
#endif
#endif
