/* The kinds of C closure that a save can hold: the binding's own, and the host's. */
#ifndef RPGL_NATIVES_H
#define RPGL_NATIVES_H

#include "base/binding.h"

/* Both are null if there is no such kind. */
const rpg_native_closure *rpgl_native_of(const rpgl_binding *binding, rpgv_value function);
const rpg_native_closure *rpgl_native_named(const rpgl_binding *binding, const char *name);

#endif
