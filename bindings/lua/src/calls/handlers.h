/* What the engine calls: hooks, watchers, conditions and runs, and the upkeep of attachments. */
#ifndef RPGL_HANDLERS_H
#define RPGL_HANDLERS_H

#include "base/binding.h"
#include "base/inputs.h"

/* Registers the handler of every callback. Returns the script interface, without the members for
 * saves and reloads. */
rpg_script rpgl_open_handlers(rpgl_frame *frame);

/* Pushes the function of a condition or run, then `e`, `ev` and, in an effect's rule, `self`.
 * Returns the number of arguments. */
int rpgl_push_rule_call(rpgl_frame *frame, const rpg_call *call);

/* As rpg_script's members of these names. */
void rpgl_run_places(void *binding, rpg_callback run, uint64_t state,
                     uintptr_t places[RPG_RUN_PLACES]);
void rpgl_attachment_footprint(void *binding, struct rpg_footprint *footprint, uint32_t attachment);

#endif
