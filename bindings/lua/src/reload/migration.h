/* A reload carries the state of the old module over to the new one, as a save and a load would: by
 * the names of content, and by the places of closures and waiting runs. But it works in place, so
 * that all else keeps its identity. These are for rpg_script; their context is the binding. */
#ifndef RPGL_MIGRATION_H
#define RPGL_MIGRATION_H

#include "base/binding.h"

void rpgl_commit_reload(void *context);
const char *rpgl_carry_run(void *context, rpg_callback run, const rpg_event *event,
                           uint64_t *state);
/* Once the engine has done. It neither allocates nor raises. */
void rpgl_end_reload(rpgl_binding *binding);

/* Adds rpg.reload. */
void rpgl_open_reload(rpgl_frame *frame);

#endif
